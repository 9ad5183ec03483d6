// Undoes the meshopt filters by the formulas of appendix B of KHR_meshopt_compression. meshoptimizer has filters too,
// but their last bit depends on whether it was built with SIMD, and so would the model's hash.
//
// The formulas are rearranged to divide once, which stays within the one unit that the appendix allows. Only exactly
// rounded operations are used, in one order here and in meshopt_filters_avx2.c. Where the appendix leaves the result of
// invalid data open, it is kept finite, so that it too is the same everywhere.
#include "codec/meshopt_filters.h"

#include <assert.h>
#include <math.h>

#include "base/checked.h"

// To the nearest integer, and away from zero at a half.
ALWAYS_INLINE int32_t round_filtered(float value) {
    return (int32_t)(value + copysignf(0.5F, value));
}

// `components` has x, y, the number that stands for 1, and a fourth that stays. The vector is normalised anyway, so
// it is not divided by that 1 first.
ALWAYS_INLINE void unfilter_octahedral(int32_t components[4], float largest) {
    float x = (float)components[0], y = (float)components[1], z = (float)components[2] - fabsf(x) - fabsf(y);
    float fold = MIN(z, 0);
    x -= copysignf(fold, x);
    y -= copysignf(fold, y);
    float squared = x * x + y * y + z * z, scale = largest / sqrtf(MAX(squared, 1));
    components[0] = round_filtered(x * scale);
    components[1] = round_filtered(y * scale);
    components[2] = round_filtered(z * scale);
}

ALWAYS_INLINE void unfilter_quaternion(int32_t components[4]) {
    uint32_t omitted = (uint32_t)components[3] & 3;
    float scale = QUATERNION_RANGE / (float)(components[3] | 3);
    float x = (float)components[0] * scale, y = (float)components[1] * scale, z = (float)components[2] * scale;
    float rest = 1 - x * x - y * y - z * z;
    components[omitted] = round_filtered(sqrtf(MAX(rest, 0)) * INT16_MAX);
    components[(omitted + 1) % 4] = round_filtered(x * INT16_MAX);
    components[(omitted + 2) % 4] = round_filtered(y * INT16_MAX);
    components[(omitted + 3) % 4] = round_filtered(z * INT16_MAX);
}

// From luma, two signed chromas, and an alpha whose highest bit tells how many bits they all have.
ALWAYS_INLINE void unfilter_color(int32_t components[4], int32_t largest) {
    int32_t luma = components[0] & largest, orange = components[1], green = components[2];
    int32_t alpha = components[3] & largest, one = alpha | 1;
    for (int shift = 1; shift < 16; shift *= 2) one |= one >> shift;
    alpha &= one >> 1;
    const int32_t rgba[] = {luma + orange - green, luma + green, luma - orange - green, alpha << 1 | (alpha & 1)};
    float scale = (float)largest / (float)one;
    for (size_t k = 0; k < 4; k++) components[k] = (int32_t)((float)MIN(MAX(rgba[k], 0), one) * scale + 0.5F);
}

// A signed exponent of 8 bits above a signed mantissa of 24.
ALWAYS_INLINE float unfilter_exponential(uint32_t bits) {
    int32_t exponent = (int32_t)(bits >> 24 ^ 0x80) - 0x80,
            mantissa = (int32_t)((bits & 0xffffff) ^ 0x800000) - 0x800000;
    uint32_t power = (uint32_t)MAX(exponent + 127, 0) << 23;
    return load_float(&power) * (float)mantissa;
}

// For the filters whose elements are four components, of one byte each or of two.
ALWAYS_INLINE void unfilter_quads(void *elements, size_t count, bool is_wide, meshopt_filter filter) {
    int8_t *bytes = elements;
    int16_t *shorts = elements;
    for (size_t i = 0; i < 4 * count; i += 4) {
        int32_t components[4];
        for (size_t k = 0; k < 4; k++) components[k] = is_wide ? shorts[i + k] : bytes[i + k];
        if (filter == MESHOPT_FILTER_OCTAHEDRAL) unfilter_octahedral(components, is_wide ? INT16_MAX : INT8_MAX);
        if (filter == MESHOPT_FILTER_QUATERNION) unfilter_quaternion(components);
        if (filter == MESHOPT_FILTER_COLOR) unfilter_color(components, is_wide ? UINT16_MAX : UINT8_MAX);
        for (size_t k = 0; k < 4; k++) {
            if (is_wide) ((uint16_t *)elements)[i + k] = (uint16_t)components[k];
            if (!is_wide) ((uint8_t *)elements)[i + k] = (uint8_t)components[k];
        }
    }
}

void ingot__meshopt_unfilter(void *elements, size_t count, size_t stride, meshopt_filter filter, bool vectors) {
    if (filter == MESHOPT_FILTER_NONE) return;
    if (filter == MESHOPT_FILTER_EXPONENTIAL) {
        count *= stride / sizeof(float);
        stride = sizeof(float);
    }
    assert(stride == 8 || (stride == 4 && filter != MESHOPT_FILTER_QUATERNION));
    uint8_t *next = elements;
#ifdef HAVE_X86_KERNELS
    size_t done = vectors ? ingot__meshopt_unfilter_avx2(next, count, stride, filter) : 0;
    next += done * stride;
    count -= done;
#else
    (void)vectors;
#endif
    // Each call has constant arguments, so that the compiler makes a loop without branches of it.
    switch (filter) {
    case MESHOPT_FILTER_QUATERNION: unfilter_quads(next, count, true, MESHOPT_FILTER_QUATERNION); break;
    case MESHOPT_FILTER_OCTAHEDRAL:
        if (stride == 8) unfilter_quads(next, count, true, MESHOPT_FILTER_OCTAHEDRAL);
        if (stride == 4) unfilter_quads(next, count, false, MESHOPT_FILTER_OCTAHEDRAL);
        break;
    case MESHOPT_FILTER_COLOR:
        if (stride == 8) unfilter_quads(next, count, true, MESHOPT_FILTER_COLOR);
        if (stride == 4) unfilter_quads(next, count, false, MESHOPT_FILTER_COLOR);
        break;
    default:
        for (size_t i = 0; i < count; i++)
            memcpy(next + 4 * i, &(float){unfilter_exponential(load_u32(next + 4 * i))}, 4);
    }
}
