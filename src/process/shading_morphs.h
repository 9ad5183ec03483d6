// Normals and tangents that were generated follow the morph targets.
#ifndef INGOT_PROCESS_SHADING_MORPHS_H
#define INGOT_PROCESS_SHADING_MORPHS_H

#include "geometry/surface.h"
#include "ingot/mesh.h"

// Gives each target the deltas of `semantic`, NORMAL or TANGENT, that turn the primitive's vectors into those of its
// morphed surface. `shaded` has kept its groups, and the primitive is already split as it says. A target costs time and
// memory only for the triangles that it moves. Uses the job's workspace.
bool ingot__morph_generated_vectors(job *work, ingot_primitive *primitive, const shaded_surface *shaded,
                                    ingot_semantic semantic, uint32_t uv_set);

// Its way for flat normals, which needs every POSITION delta to be dense.
bool ingot__moves_densely(const ingot_primitive *primitive);
bool ingot__morph_facets(job *work, ingot_primitive *primitive);

// Whether `count` deltas take less room as a dense array than with a list of their vertices.
static inline bool is_dense_smaller(uint32_t count, uint32_t vertex_count) {
    return (uint64_t)count * 4 >= (uint64_t)vertex_count * 3;
}

// The primitive's targets as a copy that may be changed; NULL on failure.
ingot_morph_target *ingot__writable_targets(job *work, ingot_primitive *primitive);

// Replaces a target's NORMAL or TANGENT delta, in a new array. A count of 0 only removes it.
bool ingot__target_put_delta(job *work, ingot_morph_target *target, ingot_semantic semantic, const uint32_t *vertices,
                             const float *values, uint32_t count);

#endif
