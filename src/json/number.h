// JSON numbers, correctly rounded and the same in every locale.
#ifndef INGOT_JSON_NUMBER_H
#define INGOT_JSON_NUMBER_H

#include "base/checked.h"
#include "base/compiler.h"

// Each returns the position after the number, or NULL if `at` is not one. There must be a zero byte at `end`.
// A number out of range gives an infinity, and the tokens NaN, inf and Infinity (signed or not) give what they say.
const char *ingot__json_float(const char *at, const char *end, float *value);
const char *ingot__json_double(const char *at, const char *end, double *value);

// The quick readers below take the common spellings, eight digits at a time, and return NULL for all else, valid or
// not. They may look at this many bytes.
enum {
    JSON_QUICK_REACH = 40
};

// How many of the eight bytes of `word`, from the first, are digits.
ALWAYS_INLINE size_t json_digit_count(uint64_t word) {
    uint64_t values = word ^ 0x3030303030303030U;
    uint64_t others = ((values + 0x7676767676767676U) | values) & 0x8080808080808080U;
    return others ? (size_t)__builtin_ctzll(others) / 8 : 8;
}

// Eight digits, of which a zero byte is a zero too. Neighbours are joined in pairs, then fours, then eights.
ALWAYS_INLINE uint32_t json_digits_value(uint64_t word) {
    word = (word & 0x0f0f0f0f0f0f0f0fU) * (10 * 0x100 + 1) >> 8;
    word = (word & 0x00ff00ff00ff00ffU) * (100 * 0x10000 + 1) >> 16;
    return (uint32_t)((word & 0x0000ffff0000ffffU) * (10000 * 0x100000000U + 1) >> 32);
}

// Whether a double that is slightly off might round to the wrong float.
ALWAYS_INLINE bool json_is_near_float_midpoint(double estimate) {
    const uint64_t dropped_bits = (1U << 29) - 1, half = 1U << 28, slack = 128;
    return ((load_u64(&estimate) - half + slack) & dropped_bits) <= 2 * slack;
}

// Up to eight digits, and nothing else.
ALWAYS_INLINE const char *json_quick_integer(const char *at, uint32_t *value) {
    uint64_t word = load_u64(at);
    size_t count = json_digit_count(word);
    if (UNLIKELY(count == 0 || (count > 1 && *at == '0'))) return NULL;
    char next = at[count];
    if (UNLIKELY(next != ',' && next != '}' && next != ']' && next > ' ')) return NULL;
    *value = json_digits_value(word << (64 - 8 * count));
    return at + count;
}

// Up to seven digits, then perhaps a point and up to 23 more, and no exponent.
ALWAYS_INLINE const char *json_quick_float(const char *at, float *value) {
    uint32_t sign = *at == '-';
    at += sign;
    uint64_t word = load_u64(at);
    size_t count = json_digit_count(word);
    if (UNLIKELY(count - 1 >= 7 || (count > 1 && *at == '0'))) return NULL;
    double estimate = json_digits_value(word << (64 - 8 * count));
    at += count;
    if (*at == '.') {
        // Three groups of eight, padded with zeros, so that no branch depends on the length.
        static const uint64_t masks[] = {
            0, 0xff, 0xffff, 0xffffff, 0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff, UINT64_MAX};
        uint64_t first = load_u64(at + 1), second = load_u64(at + 9), third = load_u64(at + 17);
        size_t in_first = json_digit_count(first);
        size_t in_second = json_digit_count(second) & -(in_first / 8);
        size_t in_third = json_digit_count(third) & -(in_second / 8);
        if (UNLIKELY(in_first == 0 || in_third == 8)) return NULL;
        estimate +=
            json_digits_value(first & masks[in_first]) * 1e-8 +
            (json_digits_value(second & masks[in_second]) * 1e-16 + json_digits_value(third & masks[in_third]) * 1e-24);
        at += 1 + in_first + in_second + in_third;
    }
    if (UNLIKELY((*at | 0x20) == 'e' || json_is_near_float_midpoint(estimate))) return NULL;
    float magnitude = (float)estimate;
    uint32_t bits = load_u32(&magnitude) | sign << 31;
    memcpy(value, &bits, sizeof bits);
    return at;
}

#endif
