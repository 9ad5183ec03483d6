// What the generators of normals and tangents take and give.
#ifndef INGOT_GEOMETRY_SURFACE_H
#define INGOT_GEOMETRY_SURFACE_H

#include "base/job.h"

// Indexed triangles with finite values. A corner is a place in `indices`. Vertices and corners together are under 2^31.
typedef struct surface {
    const uint32_t *indices;
    const ingot_vec3 *positions;
    const ingot_vec3 *normals;  // These two only for tangents.
    const ingot_vec2 *uvs;
    uint32_t corner_count, vertex_count;
} surface;

// A surface with a new unit vector at each vertex, and vertices split where their corners need different ones. The
// vector is the direction of a sum: each corner of a group adds its share.
typedef struct shaded_surface {
    bool keep_groups;  // Set by the caller.
    bool is_faceted;   // Each corner is a group, and has a vertex, of its own.
    uint32_t vertex_count;
    void *vectors;            // In the job's result: ingot_vec3 for normals, ingot_vec4 for tangents.
    const uint32_t *indices;  // In the result too; the surface's own if nothing was split.
    const uint32_t *sources;  // In scratch: the old vertex of each new one; NULL if nothing was split.
    // In scratch, if kept: the group that each corner adds to and that each new vertex takes from. A group is named by
    // one of its corners, and may be INGOT_NONE.
    const uint32_t *corner_groups, *vertex_groups;
} shaded_surface;

// Which triangles may share a vector.
typedef enum triangle_kind {
    TRIANGLE_PLAIN,
    TRIANGLE_MIRRORED,   // Its texture is mirrored.
    TRIANGLE_UNMAPPED,   // It has no direction of its own, and takes the kind of the first group that reaches it.
    TRIANGLE_COLLAPSED,  // It has no area, and is in no group.
} triangle_kind;

// Writes a finite share for each corner and a triangle_kind for each triangle.
typedef void (*share_function)(ingot_vec3 *shares, uint8_t *kinds, const surface *mesh);

#endif
