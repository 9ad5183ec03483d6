// Adding morph targets to vertices.
#ifndef INGOT_POSE_MORPH_H
#define INGOT_POSE_MORPH_H

#include "ingot/pose.h"

// Morphs into `room` whichever of its arrays the placement's weights move, and points `primitive` at those.
void ingot__morph_vertices(const ingot_vertices *room, ingot_primitive *primitive, const ingot_placement *placement);

// The morphed positions of some vertices, in any order.
void ingot__morph_chosen_positions(ingot_vec3 *positions, const ingot_primitive *primitive, const float *weights,
                                   const uint32_t *vertices, size_t count);

// What applying the weights, which may be NULL, counts as against the limit on morph work.
uint64_t ingot__morphing_work(const ingot_primitive *primitive, const float *weights);

#endif
