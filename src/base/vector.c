// The larger operations of vector.h, and the public matrix functions.
#include "base/vector.h"

ingot_mat4 ingot_matrix_multiply(const ingot_mat4 *a, const ingot_mat4 *b) {
    float4x4 left = matrix_load(a);
    const float *m = b->m;
    ingot_mat4 product;
    for (size_t i = 0; i < 16; i += 4) {
        float4_store(product.m + i, float4_add_scaled(matrix_turn(left, m[i], m[i + 1], m[i + 2]), left.w, m[i + 3]));
    }
    return product;
}

ingot_mat4 ingot_matrix_from_transform(const ingot_transform *transform) {
    ingot_mat4 matrix;
    matrix_compose(&matrix, transform);
    return matrix;
}

bool ingot_matrix_invert_affine(ingot_mat4 *inverse, const ingot_mat4 *matrix) {
    const float *m = matrix->m;
    double determinant = matrix_determinant(matrix);
    ingot_mat4 result = IDENTITY_MATRIX;
    for (size_t row = 0; determinant != 0 && row < 3; row++) {
        // A row of the inverse is the cross product of the other two columns, over the determinant.
        const float *a = m + 4 * ((row + 1) % 3), *b = m + 4 * ((row + 2) % 3);
        double translation = 0;
        for (size_t k = 0; k < 3; k++) {
            size_t i = (k + 1) % 3, j = (k + 2) % 3;
            double element = ((double)a[i] * (double)b[j] - (double)a[j] * (double)b[i]) / determinant;
            result.m[4 * k + row] = (float)element;
            translation -= element * (double)m[12 + k];
        }
        result.m[12 + row] = (float)translation;
    }
    bool invertible = determinant != 0 && matrix_is_finite(&result);
    *inverse = invertible ? result : IDENTITY_MATRIX;
    return invertible;
}

ingot_quat ingot__quat_normalize(ingot_quat q) {
    double x = q.x, y = q.y, z = q.z, w = q.w;
    double length = sqrt(x * x + y * y + z * z + w * w);
    if (!(length > 0 && length <= DBL_MAX)) return IDENTITY_ROTATION;
    return (ingot_quat){(float)(x / length), (float)(y / length), (float)(z / length), (float)(w / length)};
}

// Shepperd's method, without the square root: the largest of the four candidates, normalised.
static ingot_quat rotation_from_axes(ingot_vec3 x, ingot_vec3 y, ingot_vec3 z) {
    ingot_quat q;
    if (x.x + y.y + z.z > 0) {
        q = (ingot_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    } else if (x.x >= y.y && x.x >= z.z) {
        q = (ingot_quat){1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y};
    } else if (y.y >= z.z) {
        q = (ingot_quat){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z};
    } else {
        q = (ingot_quat){x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x};
    }
    return ingot__quat_normalize(q);
}

// An axis that was scaled to zero has no direction of its own, so it is taken from the others.
static void complete_axes(ingot_vec3 axes[3], const float scale[3]) {
    for (size_t i = 0; i < 3; i++) {
        if (scale[i] != 0) continue;
        ingot_vec3 next = axes[(i + 1) % 3], last = axes[(i + 2) % 3];
        ingot_vec3 normal = vec3_normalize(vec3_cross(next, last), (ingot_vec3){0});
        if (vec3_dot(normal, normal) == 0) {
            ingot_vec3 known = vec3_dot(next, next) > 0 ? next : last;
            ingot_vec3 own = {i == 0, i == 1, i == 2}, other = {i == 2, i == 0, i == 1};
            ingot_vec3 guess = fabsf(vec3_dot(own, known)) < 0.9F ? own : other;
            normal = vec3_normalize(vec3_reject(guess, known), own);
        }
        axes[i] = normal;
    }
}

bool ingot__matrix_decompose(ingot_transform *parts, const ingot_mat4 *matrix) {
    ingot_vec3 axes[3];
    float scale[3];
    for (size_t i = 0; i < 3; i++) {
        scale[i] = (float)MIN(vec3_length(matrix_column(matrix, i)), (double)FLT_MAX);
        axes[i] = vec3_normalize(matrix_column(matrix, i), (ingot_vec3){0});
    }
    if (matrix_determinant(matrix) < 0) {
        scale[0] = -scale[0];
        axes[0] = vec3_scale(axes[0], -1);
    }
    // Exporters write as few as four digits, so a small skew is only rounding.
    const float most_skew = 1e-3F;
    bool is_exact = fabsf(vec3_dot(axes[0], axes[1])) <= most_skew && fabsf(vec3_dot(axes[1], axes[2])) <= most_skew &&
                    fabsf(vec3_dot(axes[2], axes[0])) <= most_skew;
    complete_axes(axes, scale);
    *parts = (ingot_transform){
        matrix_column(matrix, 3), rotation_from_axes(axes[0], axes[1], axes[2]), {scale[0], scale[1], scale[2]}};
    return is_exact;
}

// Arvo's method: each column adds the smaller and the larger of its products with the box's two ends.
ingot_box ingot__box_transform(const ingot_mat4 *matrix, ingot_box box) {
    if (box_is_empty(box)) return EMPTY_BOX;
    const float lows[3] = {box.min.x, box.min.y, box.min.z}, highs[3] = {box.max.x, box.max.y, box.max.z};
    float4 low = float4_all(0), high = low, translation = float4_load(matrix->m + 12);
    for (size_t i = 0; i < 3; i++) {
        float4 column = float4_load(matrix->m + 4 * i), a = float4_scale(column, lows[i]),
               b = float4_scale(column, highs[i]);
        low = float4_add(low, float4_min(a, b));
        high = float4_add(high, float4_max(a, b));
    }
    return (ingot_box){vec3_from_lanes(float4_add(low, translation)), vec3_from_lanes(float4_add(high, translation))};
}

void ingot__sine_and_cosine(double *sine, double *cosine, double radians) {
    double turn = fmod(radians, 2 * PI);
    double quarters = floor(turn / (PI / 2) + 0.5);
    double x = turn - quarters * (PI / 2);
    // Taylor series, in Horner's form, which reach double precision within an eighth of a turn.
    double s = 1, c = 1;
    for (int n = 18; n > 0; n -= 2) {
        s = 1 - s * x * x / (n * (n + 1));
        c = 1 - c * x * x / (n * (n - 1));
    }
    s *= x;
    const double by_quarter[] = {s, c, -s, -c, s};
    size_t quarter = quarters >= -4 && quarters <= 4 ? (size_t)(quarters + 4) % 4 : 0;
    *sine = by_quarter[quarter];
    *cosine = by_quarter[quarter + 1];
}
