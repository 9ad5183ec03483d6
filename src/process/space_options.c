// Reads and checks an ingot_space that a caller gave.
#include "base/vector.h"
#include "model/axes.h"
#include "process/steps.h"

static bool are_axes(const ingot_axis axes[3]) {
    for (size_t i = 0; i < 3; i++) {
        if (axes[i] < INGOT_AXIS_POSITIVE_X || axes[i] > INGOT_AXIS_NEGATIVE_Z) return false;
    }
    return has_three_axes(&(ingot_space){.x = axes[0], .y = axes[1], .z = axes[2]});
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

// docs/engines.md names the code that each row was read from.
bool ingot_space_parse_engine(ingot_space *space, const char *name) {
    static const struct {
        const char *name, *axes;
        float unit_scale;
        bool uv_origin_bottom_left, reverse_winding;
    } engines[] = {{"unity", "unity", 1, true, false},
                   {"unreal", "unreal", 100, false, true},
                   {"blender", "blender", 1, true, false},
                   {"godot", "gltf", 1, false, true}};
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        if (strcmp(name, engines[i].name) != 0) continue;
        space->unit_scale = engines[i].unit_scale;
        space->uv_origin_bottom_left = engines[i].uv_origin_bottom_left;
        space->reverse_winding = engines[i].reverse_winding;
        return ingot_space_parse_axes(space, engines[i].axes);
    }
    return false;
}

static const char *find_space_fault(const ingot_space *space) {
    if (!are_axes((ingot_axis[]){space->x, space->y, space->z})) return "the axes must name each of x, y and z once";
    if (!(space->unit_scale > 0) || !is_finite(space->unit_scale)) return "the unit scale must be positive and finite";
    for (size_t i = 0; i < 3; i++) {
        if (!(fabs(space->origin[i]) <= (double)FLT_MAX)) return "the origin must be finite";
    }
    return NULL;
}

bool ingot__complete_space(job *work, ingot_space *space) {
    if (space->x == INGOT_AXIS_SAME) space->x = INGOT_AXIS_POSITIVE_X;
    if (space->y == INGOT_AXIS_SAME) space->y = INGOT_AXIS_POSITIVE_Y;
    if (space->z == INGOT_AXIS_SAME) space->z = INGOT_AXIS_POSITIVE_Z;
    if (space->unit_scale == 0) space->unit_scale = 1;
    const char *fault = find_space_fault(space);
    return !fault || FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "in the options, %s", fault);
}
