// Classifies a short run of text at once: with SSE2 or NEON, which need no check at run time, or else in a word.
#ifndef INGOT_JSON_BYTES_H
#define INGOT_JSON_BYTES_H

#include "base/checked.h"
#include "base/compiler.h"

// The two `length` functions read this many bytes, and give the length of the run at their start. One counts white
// space. The other counts plain string characters: ASCII other than controls, the quote and the backslash.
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
        if (special) return length + (size_t)TRAILING_ZEROS(special) / 8;
    }
    return BYTES_WIDTH;
}

// Bits for those of BYTES_WIDTH bytes that equal `c`. Which bits stand for which byte depends on the processor.
static inline uint64_t bytes_are_plain(const char *at, char c) {
    uint64_t bits = 0;
    for (size_t i = 0; i < BYTES_WIDTH; i++) bits |= (uint64_t)(at[i] == c) << i;
    return bits;
}

// The top bit of each byte that is not a digit.
ALWAYS_INLINE uint64_t word_non_digits(uint64_t word) {
    uint64_t values = word ^ 0x3030303030303030U;
    return (((values & 0x7f7f7f7f7f7f7f7fU) + 0x7676767676767676U) | values) & 0x8080808080808080U;
}

// How many of the eight bytes of `word`, from the first, are digits.
ALWAYS_INLINE size_t word_digit_count(uint64_t word) {
    uint64_t others = word_non_digits(word);
    return others ? (size_t)TRAILING_ZEROS(others) / 8 : 8;
}

// The value of eight digits; a zero byte counts as the digit 0. Neighbours are joined in pairs, then fours, then
// eights.
ALWAYS_INLINE uint32_t word_digits_value(uint64_t word) {
    word = (word & 0x0f0f0f0f0f0f0f0fU) * (10 * 0x100 + 1) >> 8;
    word = (word & 0x00ff00ff00ff00ffU) * (100 * 0x10000 + 1) >> 16;
    return (uint32_t)((word & 0x0000ffff0000ffffU) * (10000 * 0x100000000U + 1) >> 32);
}

// The 16 bytes at KEEP_FIRST + 16 - n are a mask that keeps the first n bytes.
static const uint8_t KEEP_FIRST[32] = {255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};

// A bit for each of 32 bytes that is not a digit.
static inline uint32_t bytes_non_digits_plain(const char *at) {
    uint32_t bits = 0;
    // The product gathers the top bit of each byte.
    for (size_t i = 0; i < 32; i += 8)
        bits |= (uint32_t)(word_non_digits(load_u64(at + i)) * 0x0002040810204081U >> 56) << i;
    return bits;
}

// The value that `count` digits, at most 16, have after a decimal point.
static inline double bytes_fraction_plain(const char *at, size_t count) {
    const uint8_t *keep = KEEP_FIRST + 16 - count;
    return word_digits_value(load_u64(at) & load_u64(keep)) * 1e-8 +
           word_digits_value(load_u64(at + 8) & load_u64(keep + 8)) * 1e-16;
}

#if defined(HAVE_X86_KERNELS)
#include <emmintrin.h>

ALWAYS_INLINE __m128i bytes_equal(__m128i bytes, char c) {
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c));
}

ALWAYS_INLINE uint64_t bytes_are(const char *at, char c) {
    return (unsigned)_mm_movemask_epi8(bytes_equal(_mm_loadu_si128((const __m128i *)(const void *)at), c));
}

ALWAYS_INLINE size_t bytes_space_length(const char *at) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at);
    __m128i space = _mm_or_si128(_mm_or_si128(bytes_equal(bytes, ' '), bytes_equal(bytes, '\n')),
                                 _mm_or_si128(bytes_equal(bytes, '\t'), bytes_equal(bytes, '\r')));
    return (size_t)TRAILING_ZEROS(~(unsigned)_mm_movemask_epi8(space));
}

ALWAYS_INLINE size_t bytes_plain_length(const char *at) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at);
    // As signed numbers, bytes above ASCII are below the space too.
    __m128i special = _mm_or_si128(_mm_or_si128(bytes_equal(bytes, '"'), bytes_equal(bytes, '\\')),
                                   _mm_cmplt_epi8(bytes, _mm_set1_epi8(' ')));
    return (size_t)TRAILING_ZEROS((unsigned)_mm_movemask_epi8(special) | 1U << BYTES_WIDTH);
}

ALWAYS_INLINE uint32_t bytes_non_digits(const char *at) {
    // Moved so that the digits are the ten lowest signed bytes.
    const __m128i shift = _mm_set1_epi8(128 - '0'), highest = _mm_set1_epi8(-128 + 9);
    __m128i first = _mm_add_epi8(_mm_loadu_si128((const __m128i *)(const void *)at), shift);
    __m128i second = _mm_add_epi8(_mm_loadu_si128((const __m128i *)(const void *)(at + 16)), shift);
    return (uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(first, highest)) |
           (uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(second, highest)) << 16;
}

ALWAYS_INLINE double bytes_fraction(const char *at, size_t count) {
    __m128i keep = _mm_loadu_si128((const __m128i *)(const void *)(KEEP_FIRST + 16 - count));
    __m128i digits =
        _mm_and_si128(_mm_and_si128(_mm_loadu_si128((const __m128i *)(const void *)at), keep), _mm_set1_epi8(15));
    __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 * 0x100 + 1)), 8);
    __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(0x10000 + 100));
    __m128i eights = _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(0x10000 + 10000));
    __m128d parts = _mm_mul_pd(_mm_cvtepi32_pd(eights), _mm_set_pd(1e-16, 1e-8));
    return _mm_cvtsd_f64(_mm_add_sd(parts, _mm_unpackhi_pd(parts, parts)));
}

#elif defined(HAVE_NEON_KERNELS)
#include <arm_neon.h>

#define bytes_non_digits bytes_non_digits_plain
#define bytes_fraction bytes_fraction_plain

// Narrowing leaves four bits for each byte.
ALWAYS_INLINE uint64_t bytes_nibbles(uint8x16_t flags) {
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(flags), 4)), 0);
}

ALWAYS_INLINE size_t bytes_first_set(uint8x16_t flags) {
    uint64_t nibbles = bytes_nibbles(flags);
    return nibbles ? (size_t)TRAILING_ZEROS(nibbles) / 4 : BYTES_WIDTH;
}

ALWAYS_INLINE uint8x16_t bytes_equal(uint8x16_t bytes, char c) {
    return vceqq_u8(bytes, vdupq_n_u8((uint8_t)c));
}

ALWAYS_INLINE uint64_t bytes_are(const char *at, char c) {
    return bytes_nibbles(bytes_equal(vld1q_u8((const uint8_t *)at), c));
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
#define bytes_are bytes_are_plain
#define bytes_non_digits bytes_non_digits_plain
#define bytes_fraction bytes_fraction_plain
#define bytes_space_length bytes_space_length_plain
#define bytes_plain_length bytes_plain_length_plain
#endif

#endif
