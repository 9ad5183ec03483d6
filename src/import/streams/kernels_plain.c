#include "base/vector.h"
#include "import/streams/kernels.h"

static bool are_finite(const float *values, size_t count) {
    unsigned faults = 0;
    for (size_t i = 0; i < count; i++) faults |= !is_finite(values[i]);
    return faults == 0;
}

static bool measure_floats(float_range *range, const float *values, size_t count, size_t width) {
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
    return are_finite(values, count);
}

static float farthest_squared(const ingot_vec3 *points, size_t count, ingot_vec3 center) {
    float farthest = 0;
    for (size_t i = 0; i < count; i++) {
        ingot_vec3 offset = vec3_subtract(points[i], center);
        farthest = MAX(farthest, vec3_dot(offset, offset));
    }
    return farthest;
}

static bool are_unit_vectors(const ingot_vec3 *vectors, size_t count) {
    unsigned faults = 0;
    for (size_t i = 0; i < count; i++)
        faults |= !(fabsf(vec3_dot(vectors[i], vectors[i]) - 1) <= SQUARED_LENGTH_TOLERANCE);
    return faults == 0;
}

static bool keeps_rule(ingot_vec4 q, quad_rule rule) {
    if (rule == QUAD_WEIGHTS) {
        return fabsf((q.x + q.y) + (q.z + q.w) - 1) <= WEIGHT_SUM_TOLERANCE && MIN(MIN(q.x, q.y), MIN(q.z, q.w)) >= 0 &&
               MAX(MAX(q.x, q.y), MAX(q.z, q.w)) <= 1;
    }
    float last = rule == QUAD_ROTATION ? q.w * q.w : 0;
    return fabsf((q.x * q.x + q.y * q.y) + (q.z * q.z + last) - 1) <= SQUARED_LENGTH_TOLERANCE &&
           (rule == QUAD_ROTATION || fabsf(q.w) == 1);
}

static bool keep_quad_rule(const ingot_vec4 *quads, size_t count, quad_rule rule) {
    for (size_t i = 0; i < count; i++) {
        if (!keeps_rule(quads[i], rule)) return false;
    }
    return true;
}

static index_range measure_indices(const uint32_t *indices, size_t count) {
    index_range range = {UINT32_MAX, 0};
    for (size_t i = 0; i < count; i++) range = (index_range){MIN(range.min, indices[i]), MAX(range.max, indices[i])};
    return range;
}

static index_range widen_indices(uint32_t *wide, const uint16_t *narrow, size_t count) {
    for (size_t i = 0; i < count; i++) wide[i] = narrow[i];
    return measure_indices(wide, count);
}

const kernels ingot__plain_kernels = {are_finite,     measure_floats,  farthest_squared, are_unit_vectors,
                                      keep_quad_rule, measure_indices, widen_indices};
