// The steps of an import that work on the model alone, in the order in which they run.
#ifndef INGOT_PROCESS_STEPS_H
#define INGOT_PROCESS_STEPS_H

#include "model/builder.h"

// What a primitive's normals and tangents need.
typedef struct shading_request {
    bool has_zero_normals, has_zero_tangents;  // Zero vectors mark those to rebuild; all others are already unit.
    bool is_placeholder;                       // Those zeros are an accessor without data, which is valid.
    bool wants_tangents;                       // The options and its materials ask for them, if it has none.
    uint32_t tangent_uv_set;
    const ingot_load_options *options;
    place where;
} shading_request;

// Gives triangles without normals some, rebuilds zero vectors, converts legacy tangents and generates missing ones,
// for the morph targets too, and notes all that. It never writes to the arrays that the primitive came with, and its
// time does not grow with vertices that the primitive does not use. Runs within a task, or alone for a large primitive.
bool ingot__complete_shading(report_builder *report, ingot_primitive *primitive, const shading_request *request);

// Applies max_influences and max_joints_per_draw. Called only if one is set, with meshes and skins complete.
bool ingot__limit_influences(model_builder *builder);

// Converts everything to model->space, which is valid, has its defaults filled in and is not glTF's own. The origin is
// already subtracted; world matrices and instances are not yet derived.
bool ingot__convert_space(model_builder *builder);

// Sets the model's colliders from its nodes' extras. Runs last.
bool ingot__fit_colliders(model_builder *builder);

#endif
