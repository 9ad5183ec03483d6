// Matrices as the transforms that glTF allows.
#ifndef INGOT_GLTF_WRITE_TRANSFORMS_H
#define INGOT_GLTF_WRITE_TRANSFORMS_H

#include "ingot/base.h"

// How far a matrix is from what its parts compose to: the sum over its elements. 0 if they are equal.
float ingot__recomposition_error(const ingot_mat4 *matrix, const ingot_transform *parts);

// Any affine matrix is `outer` after a rotation, which this returns.
ingot_quat ingot__split_shear(ingot_transform *outer, const ingot_mat4 *matrix);

// Parts that come out the same if the importer composes them and they are taken apart again.
ingot_transform ingot__stable_parts(const ingot_mat4 *matrix);

#endif
