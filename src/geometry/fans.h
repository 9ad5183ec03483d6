// Fans: the corners that lie side by side around a vertex. Smooth normals and tangents are both sums over fans.
// Every step takes linear time, however many triangles meet at a vertex or an edge.
#ifndef INGOT_GEOMETRY_FANS_H
#define INGOT_GEOMETRY_FANS_H

#include "geometry/sorting.h"
#include "geometry/surface.h"

// Its arrays are in the job's workspace.
typedef struct fans {
    const surface *mesh;
    uint8_t *kinds;      // For each triangle.
    ingot_vec3 *shares;  // For each corner, as are the next three. A group's vector replaces its own corner's share.
    uint32_t *after, *before;  // The neighbours in its fan, or INGOT_NONE.
    uint32_t *groups;
    uint32_t *welded;  // For each vertex: the first that is the same in every stream.
    uint32_t *spare_for_vertices, *spare_for_corners;
} fans;

// Takes the shares, and links corners whose triangles have an edge in common once the vertices are welded. Where more
// than two have it, they pair off in their order.
bool ingot__fans_link(job *work, fans *around, const surface *mesh, share_function share, const weld_stream *streams,
                      size_t stream_count);

// Groups the linked corners of one kind, and gives each group the direction of its sum, or else zero.
void ingot__fans_sum(fans *around);

// Gives each vertex its groups' vectors, appending a copy for each further one that differs. With `signed_vectors`
// they have a w, of -1 for a mirrored group. A vertex that no group reaches gets zero, with a w of 1.
bool ingot__fans_split(job *work, shaded_surface *shaded, const fans *around, bool signed_vectors);

#endif
