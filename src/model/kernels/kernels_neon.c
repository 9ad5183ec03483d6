// The kernels for NEON. Each gathers its results in a mask and tests that once, since most data is sound.
#include "model/kernels/kernels.h"

#ifdef HAVE_NEON_KERNELS
#include <arm_neon.h>
#include <float.h>

#define ALL_TRUE vdupq_n_u32(UINT32_MAX)

// False for NaN.
static inline uint32x4_t is_within(float32x4_t values, float limit) {
    return vcaleq_f32(values, vdupq_n_f32(limit));
}

static inline uint32x4_t is_near_one(float32x4_t values, float tolerance) {
    return is_within(values - 1.0F, tolerance);
}

static bool are_finite(const float *values, size_t count) {
    if (count < 4) return ingot__plain_kernels.are_finite(values, count);
    uint32x4_t sound = ALL_TRUE;
    FOR_BLOCKS(i, count, 4) sound &= is_within(vld1q_f32(values + i), FLT_MAX);
    return vminvq_u32(sound) != 0;
}

static bool measure_floats(float_range *range, const float *values, size_t count, size_t width) {
    // 12 values are whole elements of every width, so each lane always sees the same component.
    if (count < 12) return ingot__plain_kernels.measure_floats(range, values, count, width);
    float lows[12], highs[12];
    float32x4_t low[3], high[3];
    uint32x4_t sound = ALL_TRUE;
    for (size_t k = 0; k < 3; k++) low[k] = high[k] = vld1q_f32(values + 4 * k);
    FOR_BLOCKS(i, count, 12) {
        for (size_t k = 0; k < 3; k++) {
            float32x4_t lanes = vld1q_f32(values + i + 4 * k);
            low[k] = vminq_f32(low[k], lanes);
            high[k] = vmaxq_f32(high[k], lanes);
            sound &= is_within(lanes, FLT_MAX);
        }
    }
    for (size_t k = 0; k < 3; k++) {
        vst1q_f32(lows + 4 * k, low[k]);
        vst1q_f32(highs + 4 * k, high[k]);
    }
    float_range of_highs;
    ingot__plain_kernels.measure_floats(range, lows, 12, width);
    ingot__plain_kernels.measure_floats(&of_highs, highs, 12, width);
    for (size_t k = 0; k < width; k++) range->max[k] = of_highs.max[k];
    return vminvq_u32(sound) != 0;
}

static inline float32x4_t squared_distances(const ingot_vec3 *points, ingot_vec3 center) {
    float32x4x3_t p = vld3q_f32(&points->x);
    float32x4_t x = p.val[0] - center.x, y = p.val[1] - center.y, z = p.val[2] - center.z;
    return x * x + y * y + z * z;
}

static float farthest_squared(const ingot_vec3 *points, size_t count, ingot_vec3 center) {
    if (count < 4) return ingot__plain_kernels.farthest_squared(points, count, center);
    float32x4_t farthest = vdupq_n_f32(0);
    FOR_BLOCKS(i, count, 4) farthest = vmaxq_f32(farthest, squared_distances(points + i, center));
    return vmaxvq_f32(farthest);
}

static bool are_unit_vectors(const ingot_vec3 *vectors, size_t count, tolerances allowed) {
    if (count < 4) return ingot__plain_kernels.are_unit_vectors(vectors, count, allowed);
    uint32x4_t sound = ALL_TRUE;
    FOR_BLOCKS(i, count, 4)
    sound &= is_near_one(squared_distances(vectors + i, (ingot_vec3){0, 0, 0}), allowed.squared_length);
    return vminvq_u32(sound) != 0;
}

static inline uint32x4_t keeps_rule(float32x4x4_t quads, quad_rule rule, tolerances allowed) {
    float32x4_t x = quads.val[0], y = quads.val[1], z = quads.val[2], w = quads.val[3];
    if (rule == QUAD_ROTATION) return is_near_one((x * x + y * y) + (z * z + w * w), allowed.squared_length);
    if (rule == QUAD_TANGENT)
        return is_near_one((x * x + y * y) + z * z, allowed.squared_length) & is_near_one(vabsq_f32(w), 0);
    return is_near_one((x + y) + (z + w), allowed.weight_sum) &
           vcgezq_f32(vminq_f32(vminq_f32(x, y), vminq_f32(z, w))) &
           is_within(vmaxq_f32(vmaxq_f32(x, y), vmaxq_f32(z, w)), allowed.largest_weight);
}

static bool keep_quad_rule(const ingot_vec4 *quads, size_t count, quad_rule rule, tolerances allowed) {
    if (count < 4) return ingot__plain_kernels.keep_quad_rule(quads, count, rule, allowed);
    uint32x4_t sound = ALL_TRUE;
    FOR_BLOCKS(i, count, 4) sound &= keeps_rule(vld4q_f32(&quads[i].x), rule, allowed);
    return vminvq_u32(sound) != 0;
}

static index_range measure_indices(const uint32_t *indices, size_t count) {
    if (count < 4) return ingot__plain_kernels.measure_indices(indices, count);
    uint32x4_t low = ALL_TRUE, high = vdupq_n_u32(0);
    FOR_BLOCKS(i, count, 4) {
        low = vminq_u32(low, vld1q_u32(indices + i));
        high = vmaxq_u32(high, vld1q_u32(indices + i));
    }
    return (index_range){vminvq_u32(low), vmaxvq_u32(high)};
}

static index_range widen_indices(uint32_t *wide, const uint16_t *narrow, size_t count) {
    if (count < 8) return ingot__plain_kernels.widen_indices(wide, narrow, count);
    uint16x8_t low = vdupq_n_u16(UINT16_MAX), high = vdupq_n_u16(0);
    FOR_BLOCKS(i, count, 8) {
        uint16x8_t lanes = vld1q_u16(narrow + i);
        vst1q_u32(wide + i, vmovl_u16(vget_low_u16(lanes)));
        vst1q_u32(wide + i + 4, vmovl_high_u16(lanes));
        low = vminq_u16(low, lanes);
        high = vmaxq_u16(high, lanes);
    }
    return (index_range){vminvq_u16(low), vmaxvq_u16(high)};
}

const kernels ingot__vector_kernels = {are_finite,     measure_floats,  farthest_squared, are_unit_vectors,
                                       keep_quad_rule, measure_indices, widen_indices};
#endif
