// The meshopt filters on eight elements at a time. A group is spread into a vector for each component, goes through the
// operations of meshopt_filters.c in the same order, and is packed again.
#include "codec/meshopt_filters.h"

#ifdef HAVE_X86_KERNELS
#include <immintrin.h>

#define FILTER_STEP ALWAYS_INLINE TARGET_AVX2

// The four components of eight elements, each widened with its sign.
typedef struct filter_group {
    __m256i x, y, z, w;
} filter_group;

FILTER_STEP __m256i signed_bits(__m256i words, int first, int count) {
    return _mm256_srai_epi32(_mm256_slli_epi32(words, 32 - first - count), 32 - count);
}

// Wide elements come out in the order 0 1 4 5 2 3 6 7, which storing undoes.
FILTER_STEP filter_group load_filter_group(const uint8_t *elements, bool is_wide) {
    __m256i first = _mm256_loadu_si256((const void *)elements);
    if (!is_wide)
        return (filter_group){signed_bits(first, 0, 8), signed_bits(first, 8, 8), signed_bits(first, 16, 8),
                              signed_bits(first, 24, 8)};
    __m256 second = _mm256_castsi256_ps(_mm256_loadu_si256((const void *)(elements + 32)));
    __m256i xy = _mm256_castps_si256(_mm256_shuffle_ps(_mm256_castsi256_ps(first), second, 0x88));
    __m256i zw = _mm256_castps_si256(_mm256_shuffle_ps(_mm256_castsi256_ps(first), second, 0xdd));
    return (filter_group){signed_bits(xy, 0, 16), signed_bits(xy, 16, 16), signed_bits(zw, 0, 16),
                          signed_bits(zw, 16, 16)};
}

// The lowest `count` bits of `low`, with `high` above them.
FILTER_STEP __m256i join_bits(__m256i low, __m256i high, int count) {
    return _mm256_or_si256(_mm256_and_si256(low, _mm256_set1_epi32((1 << count) - 1)), _mm256_slli_epi32(high, count));
}

// `turns` says by how many components each wide element is rotated upwards, and may be NULL.
FILTER_STEP void store_filter_group(uint8_t *elements, filter_group group, bool is_wide, const __m256i *turns) {
    if (!is_wide) {
        _mm256_storeu_si256((void *)elements,
                            join_bits(join_bits(group.x, group.y, 8), join_bits(group.z, group.w, 8), 16));
        return;
    }
    __m256i xy = join_bits(group.x, group.y, 16), zw = join_bits(group.z, group.w, 16), zero = _mm256_setzero_si256();
    for (size_t half = 0; half < 2; half++) {
        __m256i packed = half ? _mm256_unpackhi_epi32(xy, zw) : _mm256_unpacklo_epi32(xy, zw);
        if (turns) {
            __m256i bits =
                _mm256_slli_epi64(half ? _mm256_unpackhi_epi32(*turns, zero) : _mm256_unpacklo_epi32(*turns, zero), 4);
            packed = _mm256_or_si256(_mm256_sllv_epi64(packed, bits),
                                     _mm256_srlv_epi64(packed, _mm256_sub_epi64(_mm256_set1_epi64x(64), bits)));
        }
        _mm256_storeu_si256((void *)(elements + 32 * half), packed);
    }
}

FILTER_STEP __m256 sign_bits(__m256 values) {
    return _mm256_and_ps(values, _mm256_set1_ps(-0.0F));
}

FILTER_STEP __m256i round_product(__m256 values, __m256 scale) {
    __m256 product = _mm256_mul_ps(values, scale);
    return _mm256_cvttps_epi32(_mm256_add_ps(product, _mm256_or_ps(sign_bits(product), _mm256_set1_ps(0.5F))));
}

FILTER_STEP void unfilter_octahedral_group(uint8_t *elements, bool is_wide) {
    filter_group in = load_filter_group(elements, is_wide);
    // Integers of this size are exact as floats, so the fold can be made before converting.
    __m256i whole_z = _mm256_sub_epi32(_mm256_sub_epi32(in.z, _mm256_abs_epi32(in.x)), _mm256_abs_epi32(in.y));
    __m256 fold = _mm256_cvtepi32_ps(_mm256_min_epi32(whole_z, _mm256_setzero_si256()));
    __m256 x = _mm256_cvtepi32_ps(in.x), y = _mm256_cvtepi32_ps(in.y), z = _mm256_cvtepi32_ps(whole_z);
    x = _mm256_add_ps(x, _mm256_xor_ps(fold, sign_bits(x)));
    y = _mm256_add_ps(y, _mm256_xor_ps(fold, sign_bits(y)));
    __m256 squared = _mm256_add_ps(_mm256_add_ps(_mm256_mul_ps(x, x), _mm256_mul_ps(y, y)), _mm256_mul_ps(z, z));
    __m256 scale = _mm256_div_ps(_mm256_set1_ps(is_wide ? INT16_MAX : INT8_MAX),
                                 _mm256_sqrt_ps(_mm256_max_ps(squared, _mm256_set1_ps(1))));
    store_filter_group(elements,
                       (filter_group){round_product(x, scale), round_product(y, scale), round_product(z, scale), in.w},
                       is_wide, NULL);
}

FILTER_STEP void unfilter_quaternion_group(uint8_t *elements) {
    filter_group in = load_filter_group(elements, true);
    __m256i three = _mm256_set1_epi32(3), omitted = _mm256_and_si256(in.w, three);
    __m256 scale = _mm256_div_ps(_mm256_set1_ps(QUATERNION_RANGE), _mm256_cvtepi32_ps(_mm256_or_si256(in.w, three)));
    __m256 x = _mm256_mul_ps(_mm256_cvtepi32_ps(in.x), scale), y = _mm256_mul_ps(_mm256_cvtepi32_ps(in.y), scale);
    __m256 z = _mm256_mul_ps(_mm256_cvtepi32_ps(in.z), scale),
           rest = _mm256_sub_ps(_mm256_set1_ps(1), _mm256_mul_ps(x, x));
    rest = _mm256_sub_ps(_mm256_sub_ps(rest, _mm256_mul_ps(y, y)), _mm256_mul_ps(z, z));
    __m256 w = _mm256_sqrt_ps(_mm256_max_ps(rest, _mm256_setzero_ps())), largest = _mm256_set1_ps(INT16_MAX);
    filter_group out = {round_product(w, largest), round_product(x, largest), round_product(y, largest),
                        round_product(z, largest)};
    store_filter_group(elements, out, true, &omitted);
}

FILTER_STEP __m256i scale_color(__m256i value, __m256i one, __m256 scale) {
    __m256 clamped = _mm256_cvtepi32_ps(_mm256_min_epi32(_mm256_max_epi32(value, _mm256_setzero_si256()), one));
    return _mm256_cvttps_epi32(_mm256_add_ps(_mm256_mul_ps(clamped, scale), _mm256_set1_ps(0.5F)));
}

FILTER_STEP void unfilter_color_group(uint8_t *elements, bool is_wide) {
    filter_group in = load_filter_group(elements, is_wide);
    __m256i largest = _mm256_set1_epi32(is_wide ? UINT16_MAX : UINT8_MAX), lowest_bit = _mm256_set1_epi32(1);
    __m256i luma = _mm256_and_si256(in.x, largest), alpha = _mm256_and_si256(in.w, largest);
    __m256i one = _mm256_or_si256(alpha, lowest_bit);
    for (int shift = 1; shift < (is_wide ? 16 : 8); shift *= 2)
        one = _mm256_or_si256(one, _mm256_srli_epi32(one, shift));
    alpha = _mm256_and_si256(alpha, _mm256_srli_epi32(one, 1));
    alpha = _mm256_or_si256(_mm256_slli_epi32(alpha, 1), _mm256_and_si256(alpha, lowest_bit));
    __m256 scale = _mm256_div_ps(_mm256_cvtepi32_ps(largest), _mm256_cvtepi32_ps(one));
    __m256i less_green = _mm256_sub_epi32(luma, in.z);
    filter_group out = {scale_color(_mm256_add_epi32(less_green, in.y), one, scale),
                        scale_color(_mm256_add_epi32(luma, in.z), one, scale),
                        scale_color(_mm256_sub_epi32(less_green, in.y), one, scale), scale_color(alpha, one, scale)};
    store_filter_group(elements, out, is_wide, NULL);
}

FILTER_STEP void unfilter_exponential_group(uint8_t *elements) {
    __m256i bits = _mm256_loadu_si256((const void *)elements);
    __m256i biased = _mm256_add_epi32(_mm256_srai_epi32(bits, 24), _mm256_set1_epi32(127));
    __m256 power = _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_max_epi32(biased, _mm256_setzero_si256()), 23));
    _mm256_storeu_si256((void *)elements,
                        _mm256_castps_si256(_mm256_mul_ps(power, _mm256_cvtepi32_ps(signed_bits(bits, 0, 24)))));
}

TARGET_AVX2 size_t ingot__meshopt_unfilter_avx2(uint8_t *elements, size_t count, size_t stride, meshopt_filter filter) {
    count -= count % 8;
    const uint8_t *end = elements + count * stride;
    if (filter == MESHOPT_FILTER_EXPONENTIAL) {
        for (; elements < end; elements += 32) unfilter_exponential_group(elements);
    } else if (filter == MESHOPT_FILTER_QUATERNION) {
        for (; elements < end; elements += 64) unfilter_quaternion_group(elements);
    } else if (filter == MESHOPT_FILTER_OCTAHEDRAL) {
        for (; stride == 4 && elements < end; elements += 32) unfilter_octahedral_group(elements, false);
        for (; elements < end; elements += 64) unfilter_octahedral_group(elements, true);
    } else {
        for (; stride == 4 && elements < end; elements += 32) unfilter_color_group(elements, false);
        for (; elements < end; elements += 64) unfilter_color_group(elements, true);
    }
    return count;
}
#endif
