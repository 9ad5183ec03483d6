// Reads one shape of a physics extension. The two families have the same keys, and differ in their defaults.
#include "gltf/physics_shapes.h"

#include "base/vector.h"

const physics_names ingot__physics_names[PHYSICS_FAMILY_COUNT] = {
    [PHYSICS_OMI] = {"OMI_physics_shape", "OMI_physics_body"},
    [PHYSICS_KHR] = {"KHR_implicit_shapes", "KHR_physics_rigid_bodies"}};

typedef struct shape_row {
    const char *name;
    physics_family family;
    ingot_shape_type type;
    float radius, height;  // The defaults.
} shape_row;

static const shape_row SHAPE_ROWS[] = {
    {"box", PHYSICS_OMI, INGOT_SHAPE_BOX, 0, 0},
    {"sphere", PHYSICS_OMI, INGOT_SHAPE_SPHERE, 0.5F, 0},
    {"capsule", PHYSICS_OMI, INGOT_SHAPE_CAPSULE, 0.5F, 1},
    {"cylinder", PHYSICS_OMI, INGOT_SHAPE_CYLINDER, 0.5F, 2},
    {"convex", PHYSICS_OMI, INGOT_SHAPE_CONVEX, 0, 0},
    {"trimesh", PHYSICS_OMI, INGOT_SHAPE_MESH, 0, 0},
    {"box", PHYSICS_KHR, INGOT_SHAPE_BOX, 0, 0},
    {"sphere", PHYSICS_KHR, INGOT_SHAPE_SPHERE, 0.5F, 0},
    {"capsule", PHYSICS_KHR, INGOT_SHAPE_CAPSULE, 0.25F, 0.5F},
    {"cylinder", PHYSICS_KHR, INGOT_SHAPE_CYLINDER, 0.25F, 0.5F},
};

// Returns whether the shape gives it. If not, `values` stay as they are.
static bool read_measure(physics_shape *shape, const char *key, float *values, uint32_t count) {
    ingot_json json = ingot_json_member(shape->measures, key);
    if (json.type == INGOT_JSON_ABSENT) return false;
    bool is_sound = count == 1 ? ingot_json_read_float(json, values) : ingot_json_read_floats(json, values, count);
    for (uint32_t i = 0; i < count; i++) is_sound &= values[i] >= 0 && is_finite(values[i]);
    if (!is_sound) shape->bad_key = key;
    return true;
}

static void read_radii_and_height(physics_shape *shape, physics_family family) {
    bool has_ends = read_measure(shape, "radiusBottom", &shape->radius_bottom, 1);
    has_ends |= read_measure(shape, "radiusTop", &shape->radius_top, 1);
    shape->has_one_radius = family == PHYSICS_OMI && !has_ends && read_measure(shape, "radius", &shape->radius_top, 1);
    if (shape->has_one_radius) {
        shape->radius_bottom = shape->radius_top;
        shape->height = 2;
    }
    read_measure(shape, "height", &shape->height, 1);
}

physics_shape ingot__read_physics_shape(ingot_json json, physics_family family) {
    ingot_json type = ingot_json_member(json, "type");
    const shape_row *row = SHAPE_ROWS, *end = SHAPE_ROWS + COUNT_OF(SHAPE_ROWS);
    while (row < end && !(row->family == family && ingot_json_string_equals(type, row->name))) row++;
    if (row == end) return (physics_shape){.type = INGOT_SHAPE_NONE};

    physics_shape shape = {.type = row->type,
                           .name = row->name,
                           .measures = ingot_json_member(json, row->name),
                           .size = {1, 1, 1},
                           .radius_bottom = row->radius,
                           .radius_top = row->radius,
                           .height = row->height};
    // OMI's first form had the measures beside the type, and Godot still reads that.
    if (shape.measures.type == INGOT_JSON_ABSENT && family == PHYSICS_OMI) shape.measures = json;
    if (shape.measures.type != INGOT_JSON_ABSENT && shape.measures.type != INGOT_JSON_OBJECT) shape.bad_key = row->name;
    if (shape.type == INGOT_SHAPE_BOX) read_measure(&shape, "size", shape.size, 3);
    if (shape.type == INGOT_SHAPE_SPHERE && read_measure(&shape, "radius", &shape.radius_top, 1))
        shape.radius_bottom = shape.radius_top;
    if (shape.type == INGOT_SHAPE_CAPSULE || shape.type == INGOT_SHAPE_CYLINDER) read_radii_and_height(&shape, family);
    return shape;
}
