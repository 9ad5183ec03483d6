// Normals from the faces. A vertex without a face that has an area gets +Z. The generators use the job's workspace.
#ifndef INGOT_GEOMETRY_NORMALS_H
#define INGOT_GEOMETRY_NORMALS_H

#include "geometry/faces.h"

// A vertex gets a copy for each direction among its faces, in order of first use. The copies are adjacent, in the old
// vertices' order, and unused vertices stay. With `keep_groups`, which is for faces that will move, every corner gets
// its own.
bool ingot__generate_flat_normals(job *work, shaded_surface *shaded, const surface *mesh);

// Averages, by corner angle, the faces around each position, as far as the edges where they meet at more than
// `crease_angle` radians. The old vertices keep their numbers, and copies follow them.
bool ingot__generate_smooth_normals(job *work, shaded_surface *shaded, const surface *mesh, float crease_angle);

// Replaces each zero in `normals` by the average of its vertex's faces. The surface may have no corners.
bool ingot__rebuild_zero_normals(job *work, ingot_vec3 *normals, const surface *mesh);

#endif
