// Tangents by the method of MikkTSpace (Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008), which glTF asks
// for. Vertices equal in position, normal and UV count as one. Around each, neighbouring triangles whose textures are
// mirrored alike share a tangent: the sum, weighted by corner angle, of their U directions across the normal.
#ifndef INGOT_GEOMETRY_TANGENTS_H
#define INGOT_GEOMETRY_TANGENTS_H

#include "geometry/surface.h"

// Every tangent is of length 1, lies across its normal, and has the sign for glTF's downward V. The old vertices keep
// their numbers, and copies follow them. Uses the job's workspace.
bool ingot__generate_tangents(job *work, shaded_surface *shaded, const surface *mesh);

// Its share_function.
void ingot__tangent_shares(ingot_vec3 *shares, uint8_t *kinds, const surface *mesh);

// The unit vector across a unit normal that is nearest to `wanted`; any of them if none is.
ingot_vec3 ingot__across_normal(ingot_vec3 wanted, ingot_vec3 normal);

#endif
