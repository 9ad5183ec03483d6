// glTF has no shear, and no matrices for GPU instances. These functions take matrices apart, with exactly rounded
// operations only, so the results are the same everywhere.
#include "gltf/write/transforms.h"

#include "base/vector.h"

enum {
    JACOBI_SWEEPS = 12,
    MOST_ROUND_TRIPS = 8,
    GRID_BITS = 19  // A round trip moves a number by far less than half a step of this grid.
};

float ingot__recomposition_error(const ingot_mat4 *matrix, const ingot_transform *parts) {
    ingot_mat4 composed = ingot_matrix_from_transform(parts);
    float sum = 0;
    for (size_t i = 0; i < 16; i++) sum += fabsf(composed.m[i] - matrix->m[i]);
    return sum;
}

static void turn_columns(double a[3], double b[3], double cosine, double sine) {
    for (size_t k = 0; k < 3; k++) {
        double old = a[k];
        a[k] = cosine * old - sine * b[k];
        b[k] = sine * old + cosine * b[k];
    }
}

// The singular value decomposition, by Hestenes' method: pairs of columns are turned until all are perpendicular. Then
// M V is a rotation and a scale, and V is the product of the turns.
ingot_quat ingot__split_shear(ingot_transform *outer, const ingot_mat4 *matrix) {
    double columns[3][3], turns[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (size_t i = 0; i < 9; i++) columns[i / 3][i % 3] = matrix->m[i / 3 * 4 + i % 3];
    for (size_t step = 0; step < 3 * (size_t)JACOBI_SWEEPS; step++) {
        size_t i = step % 3, j = (step + 1) % 3;
        double difference = 0, product = 0;
        for (size_t k = 0; k < 3; k++) {
            difference += columns[j][k] * columns[j][k] - columns[i][k] * columns[i][k];
            product += columns[i][k] * columns[j][k];
        }
        if (product == 0) continue;
        double ratio = difference / (2 * product);
        double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(1 + ratio * ratio));
        double cosine = 1 / sqrt(1 + tangent * tangent);
        turn_columns(columns[i], columns[j], cosine, cosine * tangent);
        turn_columns(turns[i], turns[j], cosine, cosine * tangent);
    }
    ingot_mat4 square = *matrix, inverse_turn = IDENTITY_MATRIX;
    for (size_t i = 0; i < 9; i++) {
        square.m[i / 3 * 4 + i % 3] = (float)MIN(MAX(columns[i / 3][i % 3], -(double)FLT_MAX), (double)FLT_MAX);
        inverse_turn.m[i / 3 * 4 + i % 3] = (float)turns[i % 3][i / 3];
    }
    ingot_transform inner;
    (void)ingot__matrix_decompose(outer, &square);
    (void)ingot__matrix_decompose(&inner, &inverse_turn);
    return inner.rotation;
}

static ingot_mat4 composed_as_imported(ingot_transform parts) {
    parts.rotation = ingot__quat_normalize(parts.rotation);
    return ingot_matrix_from_transform(&parts);
}

static ingot_transform parts_of(ingot_mat4 matrix) {
    ingot_transform parts;
    (void)ingot__matrix_decompose(&parts, &matrix);
    return parts;
}

static float scale_on_grid(float scale) {
    int exponent;
    float steps = roundf(ldexpf(frexpf(scale, &exponent), GRID_BITS)), rounded = ldexpf(steps, exponent - GRID_BITS);
    return is_finite(rounded) ? rounded : scale;
}

// The rotation is rounded as the ratios to its largest component, which normalising does not change.
static ingot_transform parts_on_grid(ingot_transform parts) {
    float q[] = {parts.rotation.w, parts.rotation.x, parts.rotation.y, parts.rotation.z}, largest = 0, sign = 0;
    for (size_t k = 0; k < 4; k++) largest = MAX(largest, fabsf(q[k]));
    for (size_t k = 0; k < 4; k++) {
        q[k] = roundf(ldexpf(q[k] / largest, GRID_BITS));
        if (sign == 0 && q[k] != 0) sign = copysignf(1, q[k]);
    }
    parts.rotation = ingot__quat_normalize((ingot_quat){sign * q[1], sign * q[2], sign * q[3], sign * q[0]});
    parts.scale =
        (ingot_vec3){scale_on_grid(parts.scale.x), scale_on_grid(parts.scale.y), scale_on_grid(parts.scale.z)};
    return parts;
}

static bool gives_matrix(ingot_transform parts, const ingot_mat4 *matrix) {
    parts.rotation = ingot__quat_normalize(parts.rotation);
    return ingot__recomposition_error(matrix, &parts) == 0;
}

// A round trip changes last bits. Most matrices soon come to one that it leaves alone; the others go to the grid.
ingot_transform ingot__stable_parts(const ingot_mat4 *matrix) {
    ingot_mat4 next = *matrix;
    for (uint32_t step = 0; step < MOST_ROUND_TRIPS; step++) {
        ingot_transform parts = parts_of(next), coarse = parts_on_grid(parts);
        if (gives_matrix(coarse, &next)) return coarse;
        if (gives_matrix(parts, &next)) return parts;
        next = composed_as_imported(parts);
    }
    return parts_on_grid(parts_of(*matrix));
}
