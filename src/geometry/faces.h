// What follows from each triangle alone: its normal, and that normal's share at each corner. Lengths are taken in
// doubles, in which no face of finite floats is too small or too large.
#ifndef INGOT_GEOMETRY_FACES_H
#define INGOT_GEOMETRY_FACES_H

#include "geometry/surface.h"

#define DEFAULT_NORMAL ((ingot_vec3){0, 0, 1})

// A delta of a unit vector with no component above this is rounding error.
#define NEGLIGIBLE_DELTA 1e-6F

typedef struct flat_face {
    ingot_vec3 normal;  // DEFAULT_NORMAL if it has no area.
    uint32_t has_area;
} flat_face;

// Writes a face for each triangle. `faces` needs room for three more.
void ingot__flat_faces(flat_face *faces, const surface *mesh);

// The share_function of generated normals: the face's normal times the corner's angle.
void ingot__normal_shares(ingot_vec3 *shares, uint8_t *kinds, const surface *mesh);

// For a surface whose corners each have a vertex of their own, and whose positions have moved away from its normals.
// Writes at each such vertex what turns its normal into the direction of its share, or zero where that is negligible or
// the triangle has collapsed. Returns how many are not zero.
uint32_t ingot__facet_deltas(ingot_vec3 *deltas, const surface *moved);

#endif
