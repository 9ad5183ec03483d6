// Checks the options of a load before any file is read, and notes them in the model.
#include "load/options.h"

#include "base/vector.h"
#include "process/recorded_options.h"
#include "process/steps.h"

static const char *find_option_fault(const ingot_load_options *options) {
    const ingot_file_access *files = &options->files;
    if (!files->open != !files->read || !files->open != !files->close)
        return "file access needs all three of its functions";
    if ((uint32_t)options->tangents > INGOT_TANGENTS_ALWAYS) return "`tangents` is no ingot_tangent_mode";
    if (options->crease_angle_is_set && !(options->crease_angle >= 0 && is_finite(options->crease_angle))) {
        return "the crease angle must be finite and not negative";
    }
    for (uint32_t i = 0; i < options->claimed_extension_count; i++) {
        if (!options->claimed_extensions || !options->claimed_extensions[i]) return "a claimed extension is NULL";
    }
    return NULL;
}

bool ingot__apply_options(model_builder *builder) {
    builder->model->space = builder->options->space;
    if (!ingot__complete_space(builder->work, &builder->model->space)) return false;
    const char *fault = find_option_fault(builder->options);
    if (fault) return FAIL(builder->work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "in the options, %s", fault);
    builder->recorded_options = "";
    return ingot__record_options(builder, builder->options);
}
