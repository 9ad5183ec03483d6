// Welding, ordering and levels of detail. Built only with meshoptimizer.
#ifndef INGOT_COMPILER_OPTIMIZE_H
#define INGOT_COMPILER_OPTIMIZE_H

#include "base/job.h"
#include "ingot/compile.h"

// Gives the model new meshes and primitives, if the options ask for any change. It never writes to the old ones.
bool ingot__optimize_model(job *work, ingot_model *model, const ingot_compile_options *options);

// Rewrites each index as that of the first vertex that equals it in every attribute and morph delta.
bool ingot__weld_indices(job *work, uint32_t *indices, const ingot_primitive *primitive);

typedef struct triangle_list {
    const uint32_t *indices;
    uint32_t index_count;
} triangle_list;

// The largest distance from a vertex of `full` to the surface of `simple`. Neither is empty.
bool ingot__measure_deviation(job *work, float *deviation, triangle_list full, triangle_list simple,
                              const ingot_vec3 *positions, uint32_t vertex_count);

#endif
