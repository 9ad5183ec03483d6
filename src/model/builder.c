#include "model/builder.h"

#include "base/vector.h"

// What ingot_free finds behind a model. It lives in the blocks that it lists.
typedef struct owned_model {
    ingot_model model;
    holdings memory;
} owned_model;

bool ingot__builder_start(model_builder *builder, job *work, const ingot_load_options *options) {
    static const ingot_load_options defaults = {0};
    if (!options) options = &defaults;
    *builder = (model_builder){.work = work,
                               .report = {.work = work},
                               .options = options,
                               .limits = ingot__limits_with_defaults(&options->limits)};
    owned_model *owned = NEW(&work->result, owned_model, 1);
    if (!owned) return false;
    owned->model = (ingot_model){
        .asset = {"", "", "", "", ""},
        .extras = "",
        .extensions = "",
        .space = {INGOT_AXIS_POSITIVE_X, INGOT_AXIS_POSITIVE_Y, INGOT_AXIS_POSITIVE_Z, .unit_scale = 1},
        .bounds = EMPTY_BOX,
        .default_material = INGOT_NONE,
        .default_sampler = INGOT_NONE,
    };
    builder->model = &owned->model;
    return true;
}

const ingot_model *ingot__builder_finish(model_builder *builder) {
    ((owned_model *)builder->model)->memory = ingot__job_take_result(builder->work);
    return builder->model;
}

void ingot_free(const ingot_model *model) {
    if (model) ingot__holdings_release(((const owned_model *)model)->memory);
}
