// The kernels in plain C. Their loops never leave early, so that a compiler can vectorise them.
#include "base/vector.h"
#include "model/kernels/kernels.h"

static bool plain_are_finite(const float *values, size_t count) {
    unsigned faults = 0;
    for (size_t i = 0; i < count; i++) faults |= !is_finite(values[i]);
    return faults == 0;
}

static bool plain_measure_floats(float_range *range, const float *values, size_t count, size_t width) {
    *range = (float_range){0};
    for (size_t k = 0; k < width; k++) {
        float low = values[k], high = values[k];
        for (size_t i = k; i < count; i += width) {
            low = MIN(low, values[i]);
            high = MAX(high, values[i]);
        }
        range->min[k] = low + 0.0F;
        range->max[k] = high + 0.0F;
    }
    return plain_are_finite(values, count);
}

static float plain_farthest_squared(const ingot_vec3 *points, size_t count, ingot_vec3 center) {
    float farthest = 0;
    for (size_t i = 0; i < count; i++) {
        ingot_vec3 offset = vec3_subtract(points[i], center);
        farthest = MAX(farthest, vec3_dot(offset, offset));
    }
    return farthest;
}

static bool plain_are_unit_vectors(const ingot_vec3 *vectors, size_t count, tolerances allowed) {
    unsigned faults = 0;
    for (size_t i = 0; i < count; i++)
        faults |= !(fabsf(vec3_dot(vectors[i], vectors[i]) - 1) <= allowed.squared_length);
    return faults == 0;
}

static bool plain_keep_quad_rule(const ingot_vec4 *quads, size_t count, quad_rule rule, tolerances allowed) {
    unsigned faults = 0;
    for (size_t i = 0; rule == QUAD_WEIGHTS && i < count; i++) {
        ingot_vec4 q = quads[i];
        faults |= !(fabsf((q.x + q.y) + (q.z + q.w) - 1) <= allowed.weight_sum);
        faults |= MIN(MIN(q.x, q.y), MIN(q.z, q.w)) < 0;
        faults |= MAX(MAX(q.x, q.y), MAX(q.z, q.w)) > allowed.largest_weight;
    }
    for (size_t i = 0; rule == QUAD_ROTATION && i < count; i++) {
        ingot_vec4 q = quads[i];
        faults |= !(fabsf((q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w) - 1) <= allowed.squared_length);
    }
    for (size_t i = 0; rule == QUAD_TANGENT && i < count; i++) {
        ingot_vec4 q = quads[i];
        faults |= !(fabsf((q.x * q.x + q.y * q.y) + q.z * q.z - 1) <= allowed.squared_length);
        faults |= fabsf(q.w) != 1;
    }
    return faults == 0;
}

static index_range plain_measure_indices(const uint32_t *indices, size_t count) {
    index_range range = {UINT32_MAX, 0};
    for (size_t i = 0; i < count; i++) range = (index_range){MIN(range.min, indices[i]), MAX(range.max, indices[i])};
    return range;
}

static index_range plain_widen_indices(uint32_t *wide, const uint16_t *narrow, size_t count) {
    for (size_t i = 0; i < count; i++) wide[i] = narrow[i];
    return plain_measure_indices(wide, count);
}

const kernels ingot__plain_kernels = {plain_are_finite,       plain_measure_floats, plain_farthest_squared,
                                      plain_are_unit_vectors, plain_keep_quad_rule, plain_measure_indices,
                                      plain_widen_indices};
