// Classifies a short run of text at once: with SSE2 or NEON, which need no check at run time, or else in a word.
#ifndef INGOT_JSON_BYTES_H
#define INGOT_JSON_BYTES_H

#include "base/checked.h"
#include "base/compiler.h"

// Each function reads BYTES_WIDTH bytes and gives the length of the run at their start: of white space, or of what can
// stand in a string unexamined, which is ASCII but for controls, the quote and the backslash.
enum {
    BYTES_WIDTH = 16
};

static inline size_t bytes_space_length_plain(const char *at) {
    size_t length = 0;
    while (length < BYTES_WIDTH &&
           (at[length] == ' ' || at[length] == '\n' || at[length] == '\t' || at[length] == '\r')) {
        length++;
    }
    return length;
}

static inline size_t bytes_plain_length_plain(const char *at) {
    const uint64_t ones = 0x0101010101010101U;
    for (size_t length = 0; length < BYTES_WIDTH; length += 8) {
        // A subtraction sets the top bit of the first byte that is below what is subtracted.
        uint64_t word = load_u64(at + length);
        uint64_t special = word | (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
        special &= ones * 0x80;
        if (special) return length + (size_t)__builtin_ctzll(special) / 8;
    }
    return BYTES_WIDTH;
}

#if defined(HAVE_X86_KERNELS)
#include <emmintrin.h>

ALWAYS_INLINE __m128i bytes_equal(__m128i bytes, char c) {
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c));
}

ALWAYS_INLINE size_t bytes_space_length(const char *at) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at);
    __m128i space = _mm_or_si128(_mm_or_si128(bytes_equal(bytes, ' '), bytes_equal(bytes, '\n')),
                                 _mm_or_si128(bytes_equal(bytes, '\t'), bytes_equal(bytes, '\r')));
    return (size_t)__builtin_ctz(~(unsigned)_mm_movemask_epi8(space));
}

ALWAYS_INLINE size_t bytes_plain_length(const char *at) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at);
    // As signed numbers, bytes above ASCII are below the space too.
    __m128i special = _mm_or_si128(_mm_or_si128(bytes_equal(bytes, '"'), bytes_equal(bytes, '\\')),
                                   _mm_cmplt_epi8(bytes, _mm_set1_epi8(' ')));
    return (size_t)__builtin_ctz((unsigned)_mm_movemask_epi8(special) | 1U << BYTES_WIDTH);
}

#elif defined(HAVE_NEON_KERNELS)
#include <arm_neon.h>

// Narrowing leaves four bits for each byte.
ALWAYS_INLINE size_t bytes_first_set(uint8x16_t flags) {
    uint64_t nibbles = vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(flags), 4)), 0);
    return nibbles ? (size_t)__builtin_ctzll(nibbles) / 4 : BYTES_WIDTH;
}

ALWAYS_INLINE uint8x16_t bytes_equal(uint8x16_t bytes, char c) {
    return vceqq_u8(bytes, vdupq_n_u8((uint8_t)c));
}

ALWAYS_INLINE size_t bytes_space_length(const char *at) {
    uint8x16_t bytes = vld1q_u8((const uint8_t *)at);
    return bytes_first_set(vmvnq_u8(vorrq_u8(vorrq_u8(bytes_equal(bytes, ' '), bytes_equal(bytes, '\n')),
                                             vorrq_u8(bytes_equal(bytes, '\t'), bytes_equal(bytes, '\r')))));
}

ALWAYS_INLINE size_t bytes_plain_length(const char *at) {
    uint8x16_t bytes = vld1q_u8((const uint8_t *)at);
    return bytes_first_set(vorrq_u8(vorrq_u8(bytes_equal(bytes, '"'), bytes_equal(bytes, '\\')),
                                    vcltq_s8(vreinterpretq_s8_u8(bytes), vdupq_n_s8(' '))));
}

#else
#define bytes_space_length bytes_space_length_plain
#define bytes_plain_length bytes_plain_length_plain
#endif

#endif
