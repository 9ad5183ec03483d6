// Appends the clips of libraries. Each library is converted to the model's space and bound to it, and what the bound
// clips borrow from it is copied, so that the result does not depend on it.
#include "model/schema/array_lengths.h"
#include "pose/clip_texts.h"
#include "pose/library/binding.h"
#include "process/steps.h"

// Keys that several channels share stay shared.
static bool own_keys(job *work, keyed_list *copies, const float **keys, uint64_t count) {
    uint64_t key[2] = {(uintptr_t)*keys, count};
    const float **copy = KEYED_ITEM(&work->scratch, copies, const float *, key, sizeof key, NULL);
    if (!copy) return false;
    if (!*copy) *copy = NEW_COPY(&work->result, float, *keys, count);
    *keys = *copy;
    return *copy && job_pace(work, 100 + count);
}

static bool own_clip(job *work, keyed_list *copies, ingot_clip *clip) {
    if (!own_clip_texts(work, clip)) return false;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        ingot_channel *channel = WRITABLE(ingot_channel, clip->channels) + i;
        if (!own_keys(work, copies, &channel->times, channel->key_count) ||
            !own_keys(work, copies, &channel->values, channel_element_count(channel) * channel->component_count)) {
            return false;
        }
    }
    return true;
}

static bool append_library(model_builder *builder, const ingot_clip_library *library) {
    job *work = builder->work;
    ingot_model *model = builder->model;
    ingot_bound_clips bound;
    if (!ingot__bind_library(&bound, &builder->report, model, library)) return false;
    ingot_clip *clips = NEW(&work->result, ingot_clip, (uint64_t)model->clip_count + bound.clip_count);
    if (!clips) return false;
    if (model->clip_count) memcpy(clips, model->clips, model->clip_count * sizeof *clips);
    model->clips = clips;
    keyed_list copies = {0};
    for (uint32_t i = 0; i < bound.clip_count; i++) {
        clips[model->clip_count] = bound.clips[i];
        if (!own_clip(work, &copies, &clips[model->clip_count++])) return false;
    }
    return true;
}

static bool add_library(model_builder *builder, ingot_clip_library library) {
    job *work = builder->work;
    if (ingot__same_clip_space(&library.model->space, &builder->model->space)) return append_library(builder, &library);
    ingot_process_options conversion = {.host = work->root->host, .space = &builder->model->space};
    conversion.host.progress = ingot__job_nested_progress(work);
    library.model = ingot_process(library.model, &conversion, work->error);
    bool added = library.model && append_library(builder, &library);
    ingot_free(library.model);
    return added;
}

static bool note_repeated_clip_names(model_builder *builder, uint32_t first_added) {
    const ingot_model *model = builder->model;
    table names = {0};
    for (uint32_t i = 0; i < model->clip_count; i++) {
        const char *name = model->clips[i].name;
        uint32_t *first = ingot__table_entry(&builder->work->scratch, &names, name, strlen(name) + 1);
        if (!first) return false;
        if (*first != INGOT_NONE && i >= first_added && *name) {
            NOTE(&builder->report, REPORT_CLIP_NAME_REPEATED, AT("/animations/#", i), .detail = name);
        }
        *first = i;
    }
    return true;
}

bool ingot__check_clip_libraries(job *work, const ingot_clip_library *libraries, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (libraries && libraries[i].model) continue;
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "clip library %u has no model", i);
    }
    return true;
}

bool ingot__add_clips(model_builder *builder, const ingot_clip_library *libraries, uint32_t count) {
    if (count == 0) return true;
    if (!ingot__job_stage(builder->work, "clips")) return false;
    uint32_t first_added = builder->model->clip_count;
    for (uint32_t i = 0; i < count; i++) {
        if (!add_library(builder, libraries[i])) return false;
    }
    return note_repeated_clip_names(builder, first_added);
}
