// JSON numbers, correctly rounded and the same in every locale.
#ifndef INGOT_JSON_NUMBER_H
#define INGOT_JSON_NUMBER_H

#include "json/bytes.h"

// Each returns the position after the number, or NULL if `at` is not one. There must be a zero byte at `end`.
// A number out of range gives an infinity, and the tokens NaN, inf and Infinity (signed or not) give what they say.
const char *ingot__json_float(const char *at, const char *end, float *value);
const char *ingot__json_double(const char *at, const char *end, double *value);

// The quick readers below take the common spellings, eight digits at a time, and return NULL for all else, valid or
// not. They may look at this many bytes.
enum {
    JSON_QUICK_REACH = 48
};

// Whether a double that is off by one part in 10^12 might round to the wrong float.
ALWAYS_INLINE bool json_is_near_float_midpoint(double estimate) {
    const uint64_t dropped_bits = (1U << 29) - 1, half = 1U << 28, slack = 1U << 14;
    return ((load_u64(&estimate) - half + slack) & dropped_bits) <= 2 * slack;
}

// Up to eight digits, and nothing else.
ALWAYS_INLINE const char *json_quick_integer(const char *at, uint32_t *value) {
    uint64_t word = load_u64(at);
    size_t count = word_digit_count(word);
    if (UNLIKELY((count == 0) | ((count > 1) & (*at == '0')))) return NULL;
    char next = at[count];
    if (UNLIKELY(next != ',' && next != '}' && next != ']' && next > ' ')) return NULL;
    *value = word_digits_value(word << (64 - 8 * count));
    return at + count;
}

// Up to eight digits, then perhaps a point and more, in 31 characters and with no exponent. Where it ends is found
// from one look at the text, so that the next number need not wait for this one's value.
ALWAYS_INLINE const char *json_quick_float(const char *at, float *value) {
    uint32_t sign = *at == '-';
    uint64_t stops = (bytes_non_digits(at) ^ sign) | (uint64_t)3 << 32;
    size_t point = (size_t)TRAILING_ZEROS(stops), whole_count = point - sign;
    if (UNLIKELY(whole_count - 1 >= 8 || ((whole_count > 1) & (at[sign] == '0')))) return NULL;
    double estimate = word_digits_value(load_u64(at + sign) << (64 - 8 * whole_count));
    size_t end = point;
    if (at[point] == '.') {
        end = (size_t)TRAILING_ZEROS(stops & (stops - 1));
        size_t count = end - point - 1;
        estimate += bytes_fraction(at + point + 1, MIN(count, 16U));
        // Digits past the sixteenth were not read, which matters only in a small number.
        if (UNLIKELY(count == 0 || end >= 32 || (estimate < 1e-4 && count > 16))) return NULL;
    }
    at += end;
    if (UNLIKELY((*at | 0x20) == 'e' || json_is_near_float_midpoint(estimate))) return NULL;
    float magnitude = (float)estimate;
    uint32_t bits = load_u32(&magnitude) | sign << 31;
    memcpy(value, &bits, sizeof bits);
    return at;
}

#endif
