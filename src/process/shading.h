// Generated normals and tangents, for one primitive at a time.
#ifndef INGOT_PROCESS_SHADING_H
#define INGOT_PROCESS_SHADING_H

#include "model/builder.h"

// What a primitive's normals and tangents need.
typedef struct shading_request {
    bool has_zero_normals, has_zero_tangents;  // Zero vectors mark those to rebuild; all others are already unit.
    bool is_placeholder;                       // Those zeros are an accessor without data, which is valid.
    bool tangents_are_unused;                  // No material needs them, so rebuilding them deserves no warning.
    bool wants_tangents;                       // The options and its materials ask for them, if it has none.
    uint32_t tangent_uv_set;
    const ingot_load_options *options;
    place where;
} shading_request;

// Gives triangles without normals some, rebuilds zero vectors, converts legacy tangents and generates missing ones,
// for the morph targets too, and notes all that. It never writes to the arrays that the primitive came with, and its
// time does not grow with vertices that the primitive does not use. Runs within a task, or alone for a large primitive.
bool ingot__complete_shading(report_builder *report, ingot_primitive *primitive, const shading_request *request);

// The UV set of the first normal map among the primitive's materials, or else the first set; as an import chooses.
// INGOT_NONE if it has no UVs.
uint32_t ingot__tangent_uv_set(const ingot_model *model, const ingot_primitive *primitive);

#endif
