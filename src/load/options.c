#include "load/options.h"

#include "base/vector.h"
#include "process/steps.h"

static const char *find_nonsense(const ingot_load_options *options) {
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
    const char *nonsense = find_nonsense(builder->options);
    return !nonsense || FAIL(builder->work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "in the options, %s", nonsense);
}

static bool has_other_axes(const ingot_space *space) {
    return space->x != INGOT_AXIS_POSITIVE_X || space->y != INGOT_AXIS_POSITIVE_Y || space->z != INGOT_AXIS_POSITIVE_Z;
}

const char *ingot__changing_option(const model_builder *builder) {
    const ingot_load_options *options = builder->options;
    const ingot_space *space = &builder->model->space;
    const struct {
        bool is_set;
        const char *name;
    } changes[] = {
        {options->scene_is_set, "scene"},
        {has_other_axes(space), "axes"},
        {space->unit_scale != 1, "unit scale"},
        {space->origin[0] != 0 || space->origin[1] != 0 || space->origin[2] != 0, "origin"},
        {space->uv_origin_bottom_left, "UV origin"},
        {options->tangents != INGOT_TANGENTS_WHERE_NEEDED, "tangents"},
        {options->smooth_normals || options->crease_angle_is_set, "smooth normals"},
        {options->max_influences != 0, "max influences"},
        {options->max_joints_per_draw != 0, "max joints per draw"},
        {options->skip_images, "skip images"},
        {options->keep_accessors, "keep accessors"},
        {options->claimed_extension_count != 0, "claimed extensions"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        if (changes[i].is_set) return changes[i].name;
    }
    return NULL;
}
