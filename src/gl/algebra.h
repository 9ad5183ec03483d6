// The little vector arithmetic that the public API does not offer.
#ifndef INGOT_GL_ALGEBRA_H
#define INGOT_GL_ALGEBRA_H

#include <math.h>

#include "ingot/model.h"

// a + b * factor
static inline ingot_vec3 add_scaled(ingot_vec3 a, ingot_vec3 b, float factor) {
    return (ingot_vec3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline ingot_vec3 scaled(ingot_vec3 v, float factor) {
    return add_scaled((ingot_vec3){0, 0, 0}, v, factor);
}

static inline float dot(ingot_vec3 a, ingot_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ingot_vec3 cross(ingot_vec3 a, ingot_vec3 b) {
    return (ingot_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float length(ingot_vec3 v) {
    return hypotf(hypotf(v.x, v.y), v.z);
}

static inline ingot_vec3 unit(ingot_vec3 v, ingot_vec3 fallback) {
    float size = length(v);
    return size > 0 && isfinite(size) ? (ingot_vec3){v.x / size, v.y / size, v.z / size} : fallback;
}

static inline ingot_vec3 column(const ingot_mat4 *matrix, size_t index) {
    return (ingot_vec3){matrix->m[4 * index], matrix->m[4 * index + 1], matrix->m[4 * index + 2]};
}

static inline ingot_vec3 turned(const ingot_mat4 *matrix, ingot_vec3 v) {
    return add_scaled(add_scaled(scaled(column(matrix, 0), v.x), column(matrix, 1), v.y), column(matrix, 2), v.z);
}

static inline ingot_vec3 placed(const ingot_mat4 *matrix, ingot_vec3 point) {
    return add_scaled(turned(matrix, point), column(matrix, 3), 1);
}

static inline bool reflects(const ingot_mat4 *matrix) {
    return dot(column(matrix, 0), cross(column(matrix, 1), column(matrix, 2))) < 0;
}

static inline ingot_vec3 center_of(ingot_box box) {
    return add_scaled(scaled(box.min, 0.5F), box.max, 0.5F);
}

// From a model's axes back to glTF's.
static inline ingot_mat4 to_gltf_axes(const ingot_space *space) {
    const ingot_axis axes[3] = {space->x, space->y, space->z};
    ingot_mat4 matrix = {.m[15] = 1};
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t axis = axes[i] == INGOT_AXIS_SAME ? 2 * i : (uint32_t)axes[i] - INGOT_AXIS_POSITIVE_X;
        matrix.m[4 * i + axis / 2 % 3] = axis % 2 ? -1.0F : 1.0F;
    }
    return matrix;
}

#endif
