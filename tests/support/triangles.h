// Seeded meshes, and comparing lists of triangles whatever their order.
#ifndef INGOT_TESTS_TRIANGLES_H
#define INGOT_TESTS_TRIANGLES_H

#include "support/document.h"

// A number below `count`.
uint32_t random_below(uint64_t *seed, uint32_t count);

// Summed over a list, it tells which triangles there are, and how they are wound.
uint64_t triangle_digest(uint32_t a, uint32_t b, uint32_t c);
uint64_t digest_of_triangles(const uint32_t *indices, uint32_t index_count);

// The triangles of a square grid with `side` vertices a side, on every `step`th row and column. Free them with free().
uint32_t *grid_triangles(uint32_t *index_count, uint32_t side, uint32_t step);

// One primitive: such a grid, bent into a bumpy tube of radius `size`, with normals and UVs.
const ingot_model *load_tube(uint32_t side, float size, const ingot_load_options *options);

#endif
