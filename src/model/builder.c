// Starts and finishes models, and frees them. A model made from another shares arrays with it, so each counts the
// references to it: its user's, and one for each model that was made from it.
#include "model/builder.h"

#include "base/vector.h"
#include "model/derive.h"
#include "model/schema/fields.h"

// What lies behind a finished model. It lives in the blocks that it lists.
typedef struct counted_model {
    ingot_model model;
    block_list memory;
    ingot_limits limits;
    const char *recorded_options;
    struct counted_model *source;  // NULL for a model that was loaded.
    shared_number references;
} counted_model;

static counted_model *counted(const ingot_model *model) {
    return (counted_model *)WRITABLE(ingot_model, model);
}

bool ingot__builder_start(model_builder *builder, job *work, const ingot_load_options *options) {
    static const ingot_load_options defaults = {0};
    if (!options) options = &defaults;
    *builder = (model_builder){
        .work = work, .report = {.work = work}, .options = options, .limits = ingot__limits_or(&options->limits, NULL)};
    counted_model *self = NEW(&work->result, counted_model, 1);
    if (!self) return false;
    self->source = NULL;
    self->model = (ingot_model){
        .asset = {"", "", "", "", ""},
        .extras = "",
        .extensions = "",
        .space = GLTF_SPACE,
        .bounds = EMPTY_BOX,
        .default_material = INGOT_NONE,
        .default_sampler = INGOT_NONE,
    };
    builder->model = &self->model;
    return true;
}

// Gives a record its own copy of each list that it points to.
static bool copy_lists(job *work, void *record, const record_type *type) {
    for (const field *member = type->fields; member < type->end; member++) {
        if (member->kind != FIELD_LIST) continue;
        const void *copy = ingot__arena_copy(&work->result, field_pointer(record, member), field_count(record, member),
                                             member->child->size);
        if (!copy) return false;
        memcpy((uint8_t *)record + member->offset, (const void *)&copy, sizeof copy);
    }
    return true;
}

static bool copy_records(job *work, ingot_model *model) {
    model->primitives = NEW_COPY(&work->result, ingot_primitive, model->primitives, model->primitive_count);
    if (!model->primitives || !copy_lists(work, model, &ingot__model_type)) return false;
    ingot__link_primitives(model);
    ingot_clip *clips = WRITABLE(ingot_clip, model->clips);
    for (uint32_t i = 0; i < model->clip_count; i++) {
        clips[i].channels = NEW_COPY(&work->result, ingot_channel, clips[i].channels, clips[i].channel_count);
        if (!clips[i].channels) return false;
    }
    return true;
}

bool ingot__builder_start_from(model_builder *builder, job *work, const ingot_model *source,
                               const ingot_limits *limits) {
    if (!ingot__builder_start(builder, work, NULL)) return false;
    builder->limits = ingot__limits_or(limits, ingot__limits_of(source));
    ingot__job_limit(work, &builder->limits);
    builder->recorded_options = ingot__recorded_options(source);
    *builder->model = *source;
    builder->model->identity = NULL;
    builder->model->meshlet_set_count = 0;
    counted(builder->model)->source = counted(source);
    return copy_records(work, builder->model);
}

const ingot_model *ingot__builder_finish(model_builder *builder) {
    counted_model *self = counted(builder->model);
    self->memory = ingot__job_take_result(builder->work);
    self->limits = builder->limits;
    self->limits.memory = builder->work->root->heap.limit;
    self->limits.morph_work = builder->work->root->morph_work.limit;
    self->model.limits = &self->limits;
    self->recorded_options = builder->recorded_options;
    shared_set(&self->references, 1);
    if (self->source) shared_add(&self->source->references, 1);
    return builder->model;
}

const ingot_limits *ingot__limits_of(const ingot_model *model) {
    return &counted(model)->limits;
}

const char *ingot__recorded_options(const ingot_model *model) {
    return counted(model)->recorded_options;
}

void ingot_free(const ingot_model *model) {
    counted_model *self = counted(model);
    while (self && shared_add(&self->references, -1) == 1) {
        counted_model *source = self->source;
        ingot__block_list_release(self->memory);
        self = source;
    }
}
