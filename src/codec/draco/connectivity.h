// How the faces of an Edgebreaker mesh are joined, as a corner table (Rossignac, "3D compression made simple").
//
// Face f has corners 4f, 4f + 1 and 4f + 2, counter-clockwise: a stride of four spares a division at every step. A
// corner also stands for the edge that it faces, and its *opposite* is the corner that faces that edge from the other
// side. The corners around a vertex are its *fan*.
#ifndef INGOT_CODEC_DRACO_CONNECTIVITY_H
#define INGOT_CODEC_DRACO_CONNECTIVITY_H

#include "codec/draco/entropy.h"

enum {
    // The opposite of an edge on the mesh's boundary. It is the unused number of face 0, so it can index any table.
    DRACO_NO_CORNER = 3
};

static inline uint32_t draco_next(uint32_t corner) {
    return corner & 2 ? corner - 2 : corner + 1;
}

static inline uint32_t draco_previous(uint32_t corner) {
    return corner & 3 ? corner - 1 : corner + 2;
}

// A corner's place in the indices, which have three entries for each face.
static inline uint32_t draco_index_of(uint32_t corner) {
    return corner - corner / 4;
}

typedef struct draco_vertex {
    uint32_t corner;   // The leftmost of its fan, or one of a closed fan. DRACO_NO_CORNER once it has been merged.
    uint32_t valence;  // How many edges it has so far.
} draco_vertex;

// Two vertices that turned out to be one.
typedef struct draco_merge {
    uint32_t lost, kept;
} draco_merge;

// The edges across which the attributes that use this set are not continuous. They divide a vertex's fan into *wedges*,
// and such an attribute has one value for each wedge. A wedge goes by the number of one of its points.
typedef struct draco_seams {
    draco_bits bits;     // One for each inner edge.
    uint64_t *is_seam;   // Those bits, decoded.
    uint8_t *is_cut;     // For each corner, whether its edge is a seam. Also set for DRACO_NO_CORNER.
    uint8_t *cuts_at;    // For each vertex, how many seams end there, up to 2.
    uint32_t *wedge_of;  // For each point.
    uint32_t wedge_count;
} draco_seams;

typedef struct draco_connectivity {
    uint32_t face_count, vertex_count, merge_count;
    uint32_t *opposite;  // For each corner.
    uint32_t *indices;   // Vertices at first, merged ones included; points in the end.
    draco_vertex *vertices;
    uint8_t *is_inner;  // For each vertex, whether its fan is closed.
    draco_merge *merges;

    draco_seams whole;    // The set with no seams, whose wedges are the vertices.
    draco_seams *listed;  // The stream's sets.
    draco_seams **sets;   // For each of those, the first one that is equal to it, which may be `whole`.
    uint32_t point_count;
    uint32_t *vertex_of;  // For each point.
} draco_connectivity;

// The symbols that build the faces, opened but not decoded.
typedef struct draco_edgebreaker draco_edgebreaker;

// Also opens the bits of the seams, which lie among the symbols. NULL on failure.
draco_edgebreaker *ingot__draco_open_edgebreaker(draco_decoder *decoder, draco_connectivity *mesh);
// Fills in the corner table and the vertices.
bool ingot__draco_build_faces(job *work, draco_edgebreaker *symbols);

// Fills in all of `whole` that needs no points. The next two need that.
bool ingot__draco_start_whole(draco_decoder *decoder, draco_connectivity *mesh);

// The built faces as a mesh whose points are its vertices, which can be walked before or while the real points are
// numbered. For the latter it gets indices of its own.
bool ingot__draco_view_vertices(draco_decoder *decoder, draco_connectivity *view, const draco_connectivity *mesh);

// Cuts the mesh along its decoded seams, numbers its points and finds each set's wedges.
bool ingot__draco_assign_points(draco_decoder *decoder, draco_connectivity *mesh);

typedef enum draco_traversal_method {
    DRACO_DEPTH_FIRST,
    DRACO_BY_PREDICTION_DEGREE,
    DRACO_TRAVERSAL_METHOD_COUNT
} draco_traversal_method;

// A walk over the faces that does not cross seams. An attribute's values are stored in the order in which it meets the
// wedges.
typedef struct draco_traversal {
    const draco_connectivity *mesh;
    const draco_seams *seams;
    draco_traversal_method method;
    uint32_t *value_of;   // For each point. Until the walk ends, this is its stack.
    uint32_t *corner_of;  // For each value, where it was met.
    uint8_t *is_blocked;  // For each corner, whether the walk may not enter its face by its edge.
    uint32_t *value_of_wedge;
    uint32_t value_count;  // How many wedges the walk has met.
    bool is_by_vertex;     // It was walked on the view of the vertices, so those are its wedges.
} draco_traversal;

// Allocates a traversal, which can then be run as a task. NULL on failure.
draco_traversal *ingot__draco_plan_traversal(draco_decoder *decoder, const draco_connectivity *mesh,
                                             const draco_seams *seams, draco_traversal_method method);
// Only walks. It fails only if it is cancelled.
bool ingot__draco_walk(job *work, draco_traversal *traversal);
// Makes a finished walk over the view of the vertices a traversal of the real mesh.
bool ingot__draco_adopt_walk(draco_decoder *decoder, draco_traversal *traversal, const draco_connectivity *mesh);
// Walks, unless the walk was adopted, and gives each point its value.
bool ingot__draco_traverse(job *work, const draco_decoder *decoder, draco_traversal *traversal);

#endif
