// Conservative boxes for morphed and skinned meshes at rest, found without touching a vertex.
#ifndef INGOT_MODEL_REST_BOUNDS_H
#define INGOT_MODEL_REST_BOUNDS_H

#include "base/job.h"
#include "ingot/model.h"

// A mesh's box in its own space, apart for the primitives without influences and those with.
typedef struct rest_shape {
    ingot_box rigid, skinned;
    uint32_t joint_count;  // That the second need.
} rest_shape;

// What is worked out once for each mesh and skin, so that an instance costs little however many there are.
typedef struct rest_tables {
    const ingot_model *model;
    struct mesh_summary *meshes;
    struct skin_summary *skins;
} rest_tables;

// For a model whose world matrices are set.
bool ingot__rest_tables_build(job *work, rest_tables *tables, const ingot_model *model);

// For a mesh that has morph targets, or any mesh if the model has skins.
rest_shape ingot__rest_shape(const rest_tables *tables, uint32_t mesh, const float *weights);

// The world box of a shape's skinned part.
ingot_box ingot__skinned_rest_bounds(const rest_tables *tables, uint32_t skin, const rest_shape *shape);
bool ingot__skinned_rest_mirrors(const rest_tables *tables, uint32_t skin, uint32_t mesh);

#endif
