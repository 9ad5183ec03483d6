// The AVX2 and NEON kernels of the base64 decoder, after Mula and Lemire, "Faster Base64 Encoding and Decoding Using
// AVX2 Instructions" (2018). Each of a character's two nibbles looks up a set of classes, and the character is valid if
// the sets share one. The high nibble also looks up the number that turns the character into its value.
#include "json/base64.h"

// Classes by high nibble: 1 for the signs, 2 for digits, 4 for the first half of the letters and 8 for the second.
#define HIGH_CLASSES 0, 0, 1, 2, 4, 8, 4, 8, 0, 0, 0, 0, 0, 0, 0, 0
#define LOW_CLASSES 10, 14, 14, 14, 14, 14, 14, 14, 14, 14, 12, 5, 4, 4, 4, 5
// The slash shares its high nibble with the plus, so it uses the entry before the plus's.
#define ADDENDS 0, 63 - '/', 62 - '+', 52 - '0', -'A', -'A', 26 - 'a', 26 - 'a', 0, 0, 0, 0, 0, 0, 0, 0

#if defined(HAVE_X86_KERNELS)
#include <immintrin.h>

#define BOTH_HALVES(...) _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__)

TARGET_AVX2 size_t ingot__base64_decode_blocks(uint8_t *bytes, const char *text, size_t length) {
    size_t done = 0;
    // Each round stores 32 bytes for the 24 that it makes, so 44 characters must remain.
    for (; length - done >= 44; done += 32, bytes += 24) {
        __m256i characters = _mm256_loadu_si256((const __m256i *)(const void *)(text + done));
        __m256i high = _mm256_and_si256(_mm256_srli_epi32(characters, 4), _mm256_set1_epi8(15));
        __m256i classes = _mm256_and_si256(_mm256_shuffle_epi8(BOTH_HALVES(HIGH_CLASSES), high),
                                           _mm256_shuffle_epi8(BOTH_HALVES(LOW_CLASSES), characters));
        if (_mm256_movemask_epi8(_mm256_cmpeq_epi8(classes, _mm256_setzero_si256()))) break;
        __m256i row = _mm256_add_epi8(high, _mm256_cmpeq_epi8(characters, _mm256_set1_epi8('/')));
        __m256i values = _mm256_add_epi8(characters, _mm256_shuffle_epi8(BOTH_HALVES(ADDENDS), row));
        __m256i pairs = _mm256_maddubs_epi16(values, _mm256_set1_epi16(1 << 8 | 64));
        __m256i groups = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 4096));
        __m256i packed =
            _mm256_shuffle_epi8(groups, BOTH_HALVES(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1));
        _mm256_storeu_si256((__m256i *)(void *)bytes,
                            _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7)));
    }
    return done;
}

#elif defined(HAVE_NEON_KERNELS)
#include <arm_neon.h>

static inline uint8x16_t values_of(uint8x16_t characters, uint8x16_t *valid) {
    uint8x16_t high = vshrq_n_u8(characters, 4), low = vandq_u8(characters, vdupq_n_u8(15));
    *valid = vandq_u8(
        *valid, vtstq_u8(vqtbl1q_u8((uint8x16_t){HIGH_CLASSES}, high), vqtbl1q_u8((uint8x16_t){LOW_CLASSES}, low)));
    uint8x16_t row = vaddq_u8(high, vceqq_u8(characters, vdupq_n_u8('/')));
    return vaddq_u8(characters, vreinterpretq_u8_s8(vqtbl1q_s8((int8x16_t){ADDENDS}, row)));
}

size_t ingot__base64_decode_blocks(uint8_t *bytes, const char *text, size_t length) {
    size_t done = 0;
    for (; length - done >= 64; done += 64, bytes += 48) {
        uint8x16x4_t characters = vld4q_u8((const uint8_t *)text + done);
        uint8x16_t valid = vdupq_n_u8(255);
        uint8x16_t a = values_of(characters.val[0], &valid), b = values_of(characters.val[1], &valid);
        uint8x16_t c = values_of(characters.val[2], &valid), d = values_of(characters.val[3], &valid);
        if (vminvq_u8(valid) == 0) break;
        uint8x16x3_t groups = {{vorrq_u8(vshlq_n_u8(a, 2), vshrq_n_u8(b, 4)),
                                vorrq_u8(vshlq_n_u8(b, 4), vshrq_n_u8(c, 2)), vorrq_u8(vshlq_n_u8(c, 6), d)}};
        vst3q_u8(bytes, groups);
    }
    return done;
}

#else
size_t ingot__base64_decode_blocks(uint8_t *bytes, const char *text, size_t length) {
    return ingot__base64_decode(bytes, text, length & ~(size_t)3, false) & ~(size_t)3;
}
#endif
