// The kernels for AVX2. Each gathers its faults in a mask and tests that once, since most data has none.
#include "model/kernels/kernels.h"

#ifdef HAVE_X86_KERNELS
#include <float.h>
#include <immintrin.h>

#define KERNEL static TARGET_AVX2
#define HELPER ALWAYS_INLINE TARGET_AVX2

HELPER __m256 magnitude(__m256 values) {
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), values);
}

// True for NaN.
HELPER __m256 exceeds(__m256 values, float limit) {
    return _mm256_cmp_ps(magnitude(values), _mm256_set1_ps(limit), _CMP_NLE_UQ);
}

HELPER __m256 differs_from_one(__m256 values, float tolerance) {
    return exceeds(_mm256_sub_ps(values, _mm256_set1_ps(1)), tolerance);
}

// Eight vectors as their x, y and z, in an order that the three share.
typedef struct triples {
    __m256 x, y, z;
} triples;

HELPER triples load_triples(const float *values) {
    __m256 a = _mm256_loadu_ps(values), b = _mm256_loadu_ps(values + 8), c = _mm256_loadu_ps(values + 16);
    __m256 y = _mm256_blend_ps(_mm256_blend_ps(c, a, 0x92), b, 0x24),
           z = _mm256_blend_ps(_mm256_blend_ps(b, c, 0x92), a, 0x24);
    return (triples){_mm256_blend_ps(_mm256_blend_ps(a, b, 0x92), c, 0x24),
                     _mm256_permutevar8x32_ps(y, _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0)),
                     _mm256_permutevar8x32_ps(z, _mm256_setr_epi32(2, 3, 4, 5, 6, 7, 0, 1))};
}

HELPER __m256 squared_lengths(__m256 x, __m256 y, __m256 z) {
    return _mm256_add_ps(_mm256_add_ps(_mm256_mul_ps(x, x), _mm256_mul_ps(y, y)), _mm256_mul_ps(z, z));
}

HELPER float highest_lane(__m256 values) {
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(values), _mm256_extractf128_ps(values, 1));
    half = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_max_ss(half, _mm_movehdup_ps(half)));
}

HELPER float lowest_lane(__m256 values) {
    return -highest_lane(_mm256_xor_ps(values, _mm256_set1_ps(-0.0F)));
}

KERNEL bool are_finite(const float *values, size_t count) {
    if (count < 8) return ingot__plain_kernels.are_finite(values, count);
    __m256 faults = _mm256_setzero_ps();
    FOR_BLOCKS(i, count, 8) faults = _mm256_or_ps(faults, exceeds(_mm256_loadu_ps(values + i), FLT_MAX));
    return _mm256_testz_ps(faults, faults);
}

KERNEL bool measure_floats(float_range *range, const float *values, size_t count, size_t width) {
    // 24 values are whole elements of every width, so each lane always sees the same component.
    if (count < 24) return ingot__plain_kernels.measure_floats(range, values, count, width);
    __m256 low[3], high[3], faults = _mm256_setzero_ps();
    for (size_t k = 0; k < 3; k++) low[k] = high[k] = _mm256_loadu_ps(values + 8 * k);
    FOR_BLOCKS(i, count, 24) {
        UNROLLED for (size_t k = 0; k < 3; k++) {
            __m256 lanes = _mm256_loadu_ps(values + i + 8 * k);
            low[k] = _mm256_min_ps(low[k], lanes);
            high[k] = _mm256_max_ps(high[k], lanes);
            faults = _mm256_or_ps(faults, exceeds(lanes, FLT_MAX));
        }
    }
    float lows[24], highs[24];
    for (size_t k = 0; k < 3; k++) {
        _mm256_storeu_ps(lows + 8 * k, low[k]);
        _mm256_storeu_ps(highs + 8 * k, high[k]);
    }
    if (width == 3) {
        triples a = load_triples(lows), b = load_triples(highs);
        *range = (float_range){{lowest_lane(a.x) + 0.0F, lowest_lane(a.y) + 0.0F, lowest_lane(a.z) + 0.0F},
                               {highest_lane(b.x) + 0.0F, highest_lane(b.y) + 0.0F, highest_lane(b.z) + 0.0F}};
    } else {
        float_range of_highs;
        ingot__plain_kernels.measure_floats(range, lows, 24, width);
        ingot__plain_kernels.measure_floats(&of_highs, highs, 24, width);
        for (size_t k = 0; k < width; k++) range->max[k] = of_highs.max[k];
    }
    return _mm256_testz_ps(faults, faults);
}

KERNEL float farthest_squared(const ingot_vec3 *points, size_t count, ingot_vec3 center) {
    if (count < 8) return ingot__plain_kernels.farthest_squared(points, count, center);
    __m256 x = _mm256_set1_ps(center.x), y = _mm256_set1_ps(center.y), z = _mm256_set1_ps(center.z);
    __m256 farthest = _mm256_setzero_ps();
    FOR_BLOCKS(i, count, 8) {
        triples p = load_triples(&points[i].x);
        farthest = _mm256_max_ps(farthest,
                                 squared_lengths(_mm256_sub_ps(p.x, x), _mm256_sub_ps(p.y, y), _mm256_sub_ps(p.z, z)));
    }
    return highest_lane(farthest);
}

KERNEL bool are_unit_vectors(const ingot_vec3 *vectors, size_t count, tolerances allowed) {
    if (count < 8) return ingot__plain_kernels.are_unit_vectors(vectors, count, allowed);
    __m256 faults = _mm256_setzero_ps();
    FOR_BLOCKS(i, count, 8) {
        triples v = load_triples(&vectors[i].x);
        faults = _mm256_or_ps(faults, differs_from_one(squared_lengths(v.x, v.y, v.z), allowed.squared_length));
    }
    return _mm256_testz_ps(faults, faults);
}

// (x + y) + (z + w) in every lane of its quad.
HELPER __m256 quad_sums(__m256 quads) {
    __m256 pairs = _mm256_add_ps(quads, _mm256_permute_ps(quads, 0xb1));
    return _mm256_add_ps(pairs, _mm256_permute_ps(pairs, 0x4e));
}

HELPER __m256 quad_faults(__m256 quads, quad_rule rule, tolerances allowed) {
    const __m256 zero = _mm256_setzero_ps();
    if (rule == QUAD_WEIGHTS) {
        __m256 outside = _mm256_or_ps(_mm256_cmp_ps(quads, zero, _CMP_LT_OQ), exceeds(quads, allowed.largest_weight));
        return _mm256_or_ps(outside, differs_from_one(quad_sums(quads), allowed.weight_sum));
    }
    __m256 squares = _mm256_mul_ps(quads, quads);
    if (rule == QUAD_ROTATION) return differs_from_one(quad_sums(squares), allowed.squared_length);
    __m256 lengths = differs_from_one(quad_sums(_mm256_blend_ps(squares, zero, 0x88)), allowed.squared_length);
    return _mm256_blend_ps(lengths, differs_from_one(magnitude(quads), 0), 0x88);
}

HELPER bool keep_rule(const ingot_vec4 *quads, size_t count, quad_rule rule, tolerances allowed) {
    __m256 faults = _mm256_setzero_ps();
    FOR_BLOCKS(i, count, 2) faults = _mm256_or_ps(faults, quad_faults(_mm256_loadu_ps(&quads[i].x), rule, allowed));
    return _mm256_testz_ps(faults, faults);
}

KERNEL bool keep_quad_rule(const ingot_vec4 *quads, size_t count, quad_rule rule, tolerances allowed) {
    if (count < 2) return ingot__plain_kernels.keep_quad_rule(quads, count, rule, allowed);
    if (rule == QUAD_ROTATION) return keep_rule(quads, count, QUAD_ROTATION, allowed);
    return rule == QUAD_TANGENT ? keep_rule(quads, count, QUAD_TANGENT, allowed)
                                : keep_rule(quads, count, QUAD_WEIGHTS, allowed);
}

HELPER index_range range_of_lanes(__m256i low, __m256i high) {
    // The highest is the complement of the lowest complement, so one reduction finds both.
    __m256i flipped = _mm256_xor_si256(high, _mm256_set1_epi32(-1));
    __m256i both =
        _mm256_min_epu32(_mm256_permute2x128_si256(low, flipped, 0x20), _mm256_permute2x128_si256(low, flipped, 0x31));
    both = _mm256_min_epu32(both, _mm256_shuffle_epi32(both, 0x4e));
    both = _mm256_min_epu32(both, _mm256_shuffle_epi32(both, 0xb1));
    return (index_range){(uint32_t)_mm256_extract_epi32(both, 0), ~(uint32_t)_mm256_extract_epi32(both, 4)};
}

KERNEL index_range measure_indices(const uint32_t *indices, size_t count) {
    if (count < 16) return ingot__plain_kernels.measure_indices(indices, count);
    __m256i low = _mm256_set1_epi32(-1), high = _mm256_setzero_si256();
    FOR_BLOCKS(i, count, 16) {
        const __m256i *lanes = (const __m256i *)(const void *)(indices + i);
        __m256i a = _mm256_loadu_si256(lanes), b = _mm256_loadu_si256(lanes + 1);
        low = _mm256_min_epu32(low, _mm256_min_epu32(a, b));
        high = _mm256_max_epu32(high, _mm256_max_epu32(a, b));
    }
    return range_of_lanes(low, high);
}

KERNEL index_range widen_indices(uint32_t *wide, const uint16_t *narrow, size_t count) {
    if (count < 8) return ingot__plain_kernels.widen_indices(wide, narrow, count);
    __m256i low = _mm256_set1_epi32(-1), high = _mm256_setzero_si256();
    FOR_BLOCKS(i, count, 8) {
        __m256i lanes = _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)(const void *)(narrow + i)));
        _mm256_storeu_si256((__m256i *)(void *)(wide + i), lanes);
        low = _mm256_min_epu32(low, lanes);
        high = _mm256_max_epu32(high, lanes);
    }
    return range_of_lanes(low, high);
}

const kernels ingot__vector_kernels = {are_finite,     measure_floats,  farthest_squared, are_unit_vectors,
                                       keep_quad_rule, measure_indices, widen_indices};
#endif
