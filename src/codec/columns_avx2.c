// Decodes columns a group of 16 bytes, and then 8 values, at a time.
#include "codec/columns.h"

#ifdef HAVE_X86_KERNELS
#include <immintrin.h>

#define COLUMN_STEP ALWAYS_INLINE TARGET_AVX2

// Each of the low eight bytes becomes two: its bits from `shift` up, then itself. The caller masks them.
COLUMN_STEP __m128i spread_bit_fields(__m128i bytes, int shift) {
    return _mm_unpacklo_epi8(_mm_srli_epi16(bytes, shift), bytes);
}

// Replaces each field that is all ones by the next byte of `spill`, and returns the end of those.
COLUMN_STEP const uint8_t *store_with_spill(uint8_t *group, __m128i fields, char mark, const uint8_t *spill) {
    fields = _mm_and_si128(fields, _mm_set1_epi8(mark));
    __m128i is_marked = _mm_cmpeq_epi8(fields, _mm_set1_epi8(mark));
    // A mark counts as -1, so the complement of the running sum is its place among the marks.
    __m128i sum = _mm_add_epi8(is_marked, _mm_slli_si128(is_marked, 1));
    sum = _mm_add_epi8(sum, _mm_slli_si128(sum, 2));
    sum = _mm_add_epi8(sum, _mm_slli_si128(sum, 4));
    sum = _mm_add_epi8(sum, _mm_slli_si128(sum, 8));
    __m128i spilled = _mm_shuffle_epi8(_mm_loadu_si128((const void *)spill), _mm_xor_si128(sum, is_marked));
    _mm_storeu_si128((void *)group, _mm_blendv_epi8(fields, spilled, is_marked));
    return spill + _mm_popcnt_u32((uint32_t)_mm_movemask_epi8(is_marked));
}

TARGET_AVX2 const uint8_t *ingot__decode_byte_plane_avx2(uint8_t *bytes, const uint8_t *from, size_t group_count) {
    uint32_t header = load_u32(from);
    from += (group_count + 3) / 4;
    for (uint8_t *group = bytes; group < bytes + 16 * group_count; group += 16, header >>= 2) {
        __m128i packed = _mm_loadu_si128((const void *)from);
        if ((header & 3) == 3) {
            _mm_storeu_si128((void *)group, packed);
            from += 16;
        } else if (header & 2) {
            from = store_with_spill(group, spread_bit_fields(packed, 4), 15, from + 8);
        } else if (header & 1) {
            from = store_with_spill(group, spread_bit_fields(spread_bit_fields(packed, 4), 2), 3, from + 4);
        } else {
            _mm_storeu_si128((void *)group, _mm_setzero_si128());
        }
    }
    return from;
}

COLUMN_STEP __m256i join_two_planes(const uint8_t *low, const uint8_t *high) {
    return _mm256_cvtepu16_epi32(
        _mm_unpacklo_epi8(_mm_loadl_epi64((const void *)low), _mm_loadl_epi64((const void *)high)));
}

TARGET_AVX2 void ingot__sum_byte_planes_avx2(uint32_t *values, const uint8_t *const planes[4], size_t count,
                                             uint32_t previous) {
    const uint8_t *first = planes[0], *second = planes[1], *third = planes[2], *fourth = planes[3];
    __m256i before = _mm256_set1_epi32((int32_t)previous);
    for (size_t i = 0; i < count; i += 8) {
        __m256i zigzag = join_two_planes(first + i, second + i);
        if (third) zigzag = _mm256_or_si256(zigzag, _mm256_slli_epi32(join_two_planes(third + i, fourth + i), 16));
        __m256i sum =
            _mm256_xor_si256(_mm256_srli_epi32(zigzag, 1), _mm256_srai_epi32(_mm256_slli_epi32(zigzag, 31), 31));
        sum = _mm256_add_epi32(sum, _mm256_slli_si256(sum, 4));
        sum = _mm256_add_epi32(sum, _mm256_slli_si256(sum, 8));
        __m256i halves = _mm256_shuffle_epi32(sum, 0xff);
        sum = _mm256_add_epi32(sum, _mm256_permute2x128_si256(halves, halves, 0x08));
        _mm256_storeu_si256((void *)(values + i), _mm256_add_epi32(sum, before));
        before = _mm256_add_epi32(before, _mm256_permutevar8x32_epi32(sum, _mm256_set1_epi32(7)));
    }
}
#endif
