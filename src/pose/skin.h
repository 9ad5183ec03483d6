// Moving vertices by blended matrices: a plain version that takes anything, and a vector kernel for the usual cases.
#ifndef INGOT_POSE_SKIN_H
#define INGOT_POSE_SKIN_H

#include "base/vector.h"
#include "ingot/pose.h"

// Reads the primitive's positions, normals and tangents, which may be the output arrays themselves. Without influence
// sets, every vertex follows palette[0].
typedef struct skinning {
    ingot_vertices out;  // NULL for what is not wanted, or not there.
    const ingot_primitive *primitive;
    const ingot_mat4 *palette;
} skinning;

// What a joint does to normals: its inverse transpose, scaled so that it equals the joint's own matrix if that keeps
// angles. It stays finite where the joint flattens or collapses the mesh.
ingot_mat4 ingot__normal_matrix(const ingot_mat4 *joint);

// The weighted sum of the matrices of a vertex's joints.
ingot_mat4 ingot__vertex_matrix(const ingot_primitive *primitive, const ingot_mat4 *palette, size_t vertex);

void ingot__skin_plain(const skinning *task, size_t begin, size_t end);

// Does whole groups of four vertices, and returns how many vertices that was. Joint values index the palettes directly,
// whatever the joint map. `normal_palette` may be the palette itself; `handedness` is -1 if the joints mirror.
size_t ingot__skin_vector(const skinning *task, const ingot_mat4 *normal_palette, float handedness, bool portable);

#endif
