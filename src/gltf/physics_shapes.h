// The shapes that a document lists in OMI_physics_shape or KHR_implicit_shapes. They stay JSON, so the import and the
// writer both read them from there.
#ifndef INGOT_GLTF_PHYSICS_SHAPES_H
#define INGOT_GLTF_PHYSICS_SHAPES_H

#include "ingot/extras.h"
#include "ingot/model.h"

typedef enum physics_family {
    PHYSICS_OMI,
    PHYSICS_KHR,
    PHYSICS_FAMILY_COUNT
} physics_family;

// The names of a family's two extensions.
typedef struct physics_names {
    const char *shapes, *bodies;
} physics_names;

extern const physics_names ingot__physics_names[PHYSICS_FAMILY_COUNT];

// In the file's own terms, with the defaults filled in.
typedef struct physics_shape {
    ingot_shape_type type;  // None if ingot does not know it.
    const char *name;       // Of that type, which is also the key of its measures.
    const char *bad_key;    // A measure that is no length, or NULL.
    ingot_json measures;    // The object that holds them; may be absent.
    float size[3];
    float radius_bottom, radius_top;  // Both are a sphere's.
    float height;
    // OMI's earlier form, which Godot writes: one "radius", and a capsule's height takes in its caps.
    bool has_one_radius;
} physics_shape;

physics_shape ingot__read_physics_shape(ingot_json json, physics_family family);

#endif
