// Vectors, quaternions, matrices and boxes. Only operations that IEEE 754 rounds exactly, in a fixed order, so that
// results have the same bits everywhere.
#ifndef INGOT_BASE_VECTOR_H
#define INGOT_BASE_VECTOR_H

#include <float.h>

#include "base/lanes.h"
#include "ingot/base.h"

#define PI 3.14159265358979323846
#define IDENTITY_MATRIX ((ingot_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}})
#define IDENTITY_ROTATION ((ingot_quat){0, 0, 0, 1})
#define IDENTITY_TRANSFORM ((ingot_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})
#define EMPTY_BOX ((ingot_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

static inline bool is_finite(float value) {
    return fabsf(value) <= FLT_MAX;
}

static inline ingot_vec3 vec3_add(ingot_vec3 a, ingot_vec3 b) {
    return (ingot_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline ingot_vec3 vec3_subtract(ingot_vec3 a, ingot_vec3 b) {
    return (ingot_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline ingot_vec3 vec3_scale(ingot_vec3 v, float factor) {
    return (ingot_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline float vec3_dot(ingot_vec3 a, ingot_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ingot_vec3 vec3_cross(ingot_vec3 a, ingot_vec3 b) {
    return (ingot_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// `v` without its part along a unit vector.
static inline ingot_vec3 vec3_reject(ingot_vec3 v, ingot_vec3 unit) {
    return vec3_subtract(v, vec3_scale(unit, vec3_dot(unit, v)));
}

static inline ingot_vec3 vec3_min(ingot_vec3 a, ingot_vec3 b) {
    return (ingot_vec3){MIN(a.x, b.x), MIN(a.y, b.y), MIN(a.z, b.z)};
}

static inline ingot_vec3 vec3_max(ingot_vec3 a, ingot_vec3 b) {
    return (ingot_vec3){MAX(a.x, b.x), MAX(a.y, b.y), MAX(a.z, b.z)};
}

static inline bool vec3_is_finite(ingot_vec3 v) {
    return is_finite(v.x) && is_finite(v.y) && is_finite(v.z);
}

// In doubles, so that neither tiny nor huge vectors leave the range.
static inline double vec3_length_squared(ingot_vec3 v) {
    return (double)v.x * (double)v.x + (double)v.y * (double)v.y + (double)v.z * (double)v.z;
}

static inline double vec3_length(ingot_vec3 v) {
    return sqrt(vec3_length_squared(v));
}

// `fallback` for a vector that is zero or not finite.
static inline ingot_vec3 vec3_normalize(ingot_vec3 v, ingot_vec3 fallback) {
    double length = vec3_length(v);
    if (!(length > 0 && length <= DBL_MAX)) return fallback;
    return (ingot_vec3){(float)((double)v.x / length), (float)((double)v.y / length), (float)((double)v.z / length)};
}

static inline float quat_dot(ingot_quat a, ingot_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// The identity for a quaternion that is zero or not finite.
ingot_quat ingot__quat_normalize(ingot_quat q);

ALWAYS_INLINE ingot_vec3 vec3_from_lanes(float4 v) {
    return (ingot_vec3){float4_lane(v, 0), float4_lane(v, 1), float4_lane(v, 2)};
}

ALWAYS_INLINE float4x4 matrix_load(const ingot_mat4 *matrix) {
    const float *m = matrix->m;
    return (float4x4){float4_load(m), float4_load(m + 4), float4_load(m + 8), float4_load(m + 12)};
}

// The matrix times the direction (x, y, z, 0).
ALWAYS_INLINE float4 matrix_turn(float4x4 matrix, float x, float y, float z) {
    return float4_add_scaled(float4_add_scaled(float4_scale(matrix.x, x), matrix.y, y), matrix.z, z);
}

// `b` must be affine: its last row is taken as 0, 0, 0, 1. The product may be either operand.
static inline void affine_multiply(ingot_mat4 *product, const ingot_mat4 *a, const ingot_mat4 *b) {
    float4x4 left = matrix_load(a);
    const float *m = b->m;
    UNROLLED for (size_t i = 0; i < 12; i += 4)
        float4_store(product->m + i, matrix_turn(left, m[i], m[i + 1], m[i + 2]));
    float4_store(product->m + 12, float4_add(matrix_turn(left, m[12], m[13], m[14]), left.w));
}

static inline void matrix_compose(ingot_mat4 *matrix, const ingot_transform *parts) {
    ingot_quat q = parts->rotation;
    float x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    float xx = q.x * x2, xy = q.x * y2, xz = q.x * z2, yy = q.y * y2, yz = q.y * z2, zz = q.z * z2;
    float wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    ingot_vec3 t = parts->translation;
    float4_store(matrix->m, float4_scale(float4_of(1 - (yy + zz), xy + wz, xz - wy, 0), parts->scale.x));
    float4_store(matrix->m + 4, float4_scale(float4_of(xy - wz, 1 - (xx + zz), yz + wx, 0), parts->scale.y));
    float4_store(matrix->m + 8, float4_scale(float4_of(xz + wy, yz - wx, 1 - (xx + yy), 0), parts->scale.z));
    float4_store(matrix->m + 12, float4_of(t.x, t.y, t.z, 1));
}

static inline ingot_vec3 matrix_column(const ingot_mat4 *matrix, size_t column) {
    return (ingot_vec3){matrix->m[4 * column], matrix->m[4 * column + 1], matrix->m[4 * column + 2]};
}

static inline ingot_vec3 transform_direction(const ingot_mat4 *matrix, ingot_vec3 v) {
    return vec3_from_lanes(matrix_turn(matrix_load(matrix), v.x, v.y, v.z));
}

static inline ingot_vec3 transform_point(const ingot_mat4 *matrix, ingot_vec3 v) {
    return vec3_add(transform_direction(matrix, v), matrix_column(matrix, 3));
}

// Of the upper 3x3, in doubles so that the sign survives any scale.
static inline double matrix_determinant(const ingot_mat4 *matrix) {
    double a = matrix->m[0], b = matrix->m[1], c = matrix->m[2], d = matrix->m[4], e = matrix->m[5], f = matrix->m[6];
    double g = matrix->m[8], h = matrix->m[9], i = matrix->m[10];
    return a * (e * i - f * h) + b * (f * g - d * i) + c * (d * h - e * g);
}

// A matrix that flattens space does not mirror, whichever sign the rounding of its elements gave its determinant.
static inline bool matrix_mirrors(const ingot_mat4 *matrix) {
    double determinant = matrix_determinant(matrix);
    if (LIKELY(!(determinant < 0))) return false;
    double m[11];
    for (size_t i = 0; i < COUNT_OF(m); i++) m[i] = fabs((double)matrix->m[i]);
    double terms =
        m[0] * (m[5] * m[10] + m[6] * m[9]) + m[1] * (m[6] * m[8] + m[4] * m[10]) + m[2] * (m[4] * m[9] + m[5] * m[8]);
    return -determinant > 1e-6 * terms;
}

static inline bool matrix_is_finite(const ingot_mat4 *matrix) {
    // Only a finite number times zero is zero.
    float4x4 columns = matrix_load(matrix);
    return mask4_all(float4_equal(float4_add_scaled(matrix_turn(columns, 0, 0, 0), columns.w, 0), float4_all(0)));
}

// Splits an affine matrix; a reflection goes into scale.x. False if it shears, so that the parts only approximate it.
bool ingot__matrix_decompose(ingot_transform *parts, const ingot_mat4 *matrix);

static inline bool box_is_empty(ingot_box box) {
    return box.min.x > box.max.x;
}

static inline bool box_is_finite(ingot_box box) {
    return vec3_is_finite(box.min) && vec3_is_finite(box.max);
}

static inline ingot_box box_with_point(ingot_box box, ingot_vec3 point) {
    return (ingot_box){vec3_min(box.min, point), vec3_max(box.max, point)};
}

static inline ingot_box box_union(ingot_box a, ingot_box b) {
    return (ingot_box){vec3_min(a.min, b.min), vec3_max(a.max, b.max)};
}

static inline ingot_vec3 box_center(ingot_box box) {
    return vec3_add(vec3_scale(box.min, 0.5F), vec3_scale(box.max, 0.5F));
}

// The box around a transformed box. An empty one stays empty.
ingot_box ingot__box_transform(const ingot_mat4 *matrix, ingot_box box);

// In place of libm's, whose last bits differ between platforms.
void ingot__sine_and_cosine(double *sine, double *cosine, double radians);

#endif
