// The parts of optimize.c that other files have or use. All but the first two need a build with meshoptimizer.
#ifndef INGOT_PROCESS_OPTIMIZE_H
#define INGOT_PROCESS_OPTIMIZE_H

#include "base/job.h"
#include "ingot/mesh.h"

// Rewrites each index as that of the first vertex that equals it in every attribute and morph delta.
bool ingot__weld_indices(job *work, uint32_t *indices, const ingot_primitive *primitive);

typedef struct renumbering {
    uint32_t *sources;  // The old number of each vertex. The caller gives room for as many as can be in use.
    uint32_t count;
} renumbering;

// Numbers vertices in the order of their first use, in place and in time that does not depend on how many there are.
bool ingot__renumber_vertices(job *work, renumbering *map, uint32_t *indices, uint32_t index_count,
                              uint32_t vertex_count);

typedef struct triangle_list {
    const uint32_t *indices;
    uint32_t index_count;
} triangle_list;

// Tells whether a method that scans all of a vertex's triangles for each of them would take too long.
bool ingot__find_large_hubs(job *work, bool *has_hubs, triangle_list triangles, uint32_t vertex_count);

// Orders triangles for the vertex cache, in place and in linear time.
bool ingot__order_triangles(job *work, uint32_t *indices, uint32_t index_count, uint32_t vertex_count);

// Puts the triangles that the simplifier must not see at the end of the list, which may become a copy, and gives the
// number of indices before them. In nearly all meshes there are none.
bool ingot__set_hubs_aside(job *work, triangle_list *triangles, uint32_t *free_count, const ingot_vec3 *positions,
                           uint32_t vertex_count);

// The seams that the simplifier must respect: of every attribute, of UVs, colours and custom ones, or none of those.
typedef enum kept_seams {
    SEAMS_OF_ALL,
    SEAMS_OF_COLOR,
    SEAMS_OF_NONE
} kept_seams;

// A mesh whose other seams are welded shut. Each of its points stands for the vertices from vertices[starts[point]] to
// before vertices[starts[point + 1]]; those two are NULL if nothing was welded.
typedef struct closed_mesh {
    const uint32_t *indices;
    const ingot_vec3 *positions;
    uint32_t point_count;
    const uint32_t *starts, *vertices;
} closed_mesh;

bool ingot__close_seams(job *work, closed_mesh *closed, const ingot_primitive *geometry, triangle_list triangles,
                        kept_seams seams);

// Turns triangles of such a mesh's points into triangles of the vertices that suit them best.
bool ingot__reopen_seams(job *work, uint32_t *indices, size_t index_count, const closed_mesh *closed,
                         const ingot_primitive *geometry);

// The largest distance from a vertex of `full` to the surface of `simple`. Neither is empty. Where triangles overlap
// so much that the search would take quadratic time, it may be too large, but it is never too small.
bool ingot__measure_deviation(job *work, float *deviation, triangle_list full, triangle_list simple,
                              const ingot_vec3 *positions, uint32_t vertex_count);

#endif
