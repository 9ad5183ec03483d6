#include "load/options.h"

#include "base/vector.h"

static bool are_axes(const ingot_axis axes[3]) {
    uint32_t sources = 0;
    for (size_t i = 0; i < 3; i++) {
        if (axes[i] < INGOT_AXIS_POSITIVE_X || axes[i] > INGOT_AXIS_NEGATIVE_Z) return false;
        sources |= 1U << (axes[i] - INGOT_AXIS_POSITIVE_X) / 2;
    }
    return sources == 7;
}

bool ingot_space_parse_axes(ingot_space *space, const char *text) {
    static const char *const presets[][2] = {
        {"gltf", "x,y,z"}, {"unity", "-x,y,z"}, {"blender", "x,-z,y"}, {"unreal", "x,z,y"}};
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        if (strcmp(text, presets[i][0]) == 0) text = presets[i][1];
    }
    ingot_axis axes[3];
    for (size_t i = 0; i < 3; i++) {
        bool is_negative = *text == '-';
        text += *text == '-' || *text == '+';
        int letter = *text | 0x20;
        if (letter < 'x' || letter > 'z' || text[1] != (i < 2 ? ',' : 0)) return false;
        axes[i] = (ingot_axis)(INGOT_AXIS_POSITIVE_X + 2 * (letter - 'x') + is_negative);
        text += 2;
    }
    if (!are_axes(axes)) return false;
    space->x = axes[0];
    space->y = axes[1];
    space->z = axes[2];
    return true;
}

static const char *find_nonsense(const ingot_load_options *options, const ingot_space *space) {
    const ingot_file_access *files = &options->files;
    if (!files->open != !files->read || !files->open != !files->close)
        return "file access needs all three of its functions";
    if (!are_axes((ingot_axis[]){space->x, space->y, space->z})) return "the axes must name each of x, y and z once";
    if (!(space->unit_scale > 0) || !is_finite(space->unit_scale)) return "the unit scale must be positive and finite";
    for (size_t i = 0; i < 3; i++) {
        if (!(fabs(space->origin[i]) <= (double)FLT_MAX)) return "the origin must be finite";
    }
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
    ingot_space space = builder->options->space;
    if (space.x == INGOT_AXIS_SAME) space.x = INGOT_AXIS_POSITIVE_X;
    if (space.y == INGOT_AXIS_SAME) space.y = INGOT_AXIS_POSITIVE_Y;
    if (space.z == INGOT_AXIS_SAME) space.z = INGOT_AXIS_POSITIVE_Z;
    if (space.unit_scale == 0) space.unit_scale = 1;
    builder->model->space = space;
    const char *nonsense = find_nonsense(builder->options, &space);
    return !nonsense || FAIL(builder->work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "in the options, %s", nonsense);
}

static bool has_other_axes(const ingot_space *space) {
    return space->x != INGOT_AXIS_POSITIVE_X || space->y != INGOT_AXIS_POSITIVE_Y || space->z != INGOT_AXIS_POSITIVE_Z;
}

bool ingot__space_converts(const ingot_space *space) {
    return has_other_axes(space) || space->unit_scale != 1 || space->uv_origin_bottom_left;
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
