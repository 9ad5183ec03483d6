// Flat normals give a vertex a copy for each direction of its faces: up to six times the vertices, and triangles that
// no longer touch. A compressed artifact stores the vertices as they were before, which are called sources here, the
// triangles over those, and which copy each corner takes.
#ifndef INGOT_ARTIFACT_SPLIT_VERTICES_H
#define INGOT_ARTIFACT_SPLIT_VERTICES_H

#include "artifact/elements.h"

typedef struct vertex_split {
    // For each vertex. Sources are numbered in the order of their first copies, so none is above its vertex.
    const uint32_t *sources;
    uint32_t vertex_count, source_count;
} vertex_split;

// Takes the vertices that are equal in all the primitive's attributes and deltas for copies of one source.
bool ingot__find_vertex_split(job *work, vertex_split *split, const ingot_primitive *primitive);

// One element for each source, in scratch memory; NULL on failure.
const void *ingot__elements_of_sources(job *work, const vertex_split *split, const void *elements, size_t size);
// The other way, in place.
void ingot__copy_from_sources(void *elements, size_t size, const vertex_split *split);

// These two use the job's workspace. The decoder leaves `split->sources` in scratch memory.
bool ingot__encode_split_triangles(job *work, coded_elements *coded, const vertex_split *split, const uint32_t *indices,
                                   uint32_t count);
bool ingot__decode_split_triangles(job *work, column_reader *in, vertex_split *split, uint32_t *indices,
                                   uint32_t count);

#endif
