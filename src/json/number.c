// Parses numbers. A number is first estimated from its leading 19 digits in double arithmetic, which nearly always
// decides the nearest float. When it does not, and for most doubles, the digits are compared exactly, as big integers,
// with the midpoints around the estimate.
#include "json/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "json/big_integer.h"

enum {
    MOST_LEADING_DIGITS = 19,
    // A midpoint between doubles has at most 768 significant digits, so later ones matter only by not being zero.
    MOST_EXACT_DIGITS = 800,
    EXPONENT_CAP = 1 << 30
};

// A number without its sign: about leading * 10^exponent.
typedef struct decimal {
    uint64_t leading;
    int64_t exponent;
    bool is_cut;  // There are more digits than `leading` holds.
    const char *digits, *digits_end;
} decimal;

static const double POWERS_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

static const char *read_exponent(const char *at, int64_t *exponent) {
    bool is_negative = *at == '-';
    at += *at == '-' || *at == '+';
    if (!is_digit(*at)) return NULL;
    int64_t value = 0;
    for (; is_digit(*at); at++) value = value < EXPONENT_CAP ? 10 * value + (*at - '0') : value;
    *exponent += is_negative ? -value : value;
    return at;
}

static const char *read_decimal(const char *at, decimal *number) {
    *number = (decimal){.digits = at};
    if (!is_digit(*at) || (*at == '0' && is_digit(at[1]))) return NULL;
    int taken = 0;
    for (bool in_fraction = false;; at++) {
        if (*at == '.' && !in_fraction && is_digit(at[1])) {
            in_fraction = true;
        } else if (!is_digit(*at)) {
            break;
        } else if (taken < MOST_LEADING_DIGITS) {
            number->leading = 10 * number->leading + (uint64_t)(*at - '0');
            taken += number->leading != 0;
            number->exponent -= in_fraction;
        } else {
            number->is_cut = true;
            number->exponent += !in_fraction;
        }
    }
    number->digits_end = at;
    if (*at == '.') return NULL;
    return (*at | 0x20) == 'e' ? read_exponent(at + 1, &number->exponent) : at;
}

// Within a few units in the last place.
static double estimate(const decimal *number) {
    if (number->leading == 0 || number->exponent < -350) return 0;
    if (number->exponent > 310) return HUGE_VAL;
    double value = (double)number->leading;
    int64_t exponent = number->exponent;
    for (; exponent > 22; exponent -= 22) value *= 1e22;
    for (; exponent < -22; exponent += 22) value /= 1e22;
    return exponent < 0 ? value / POWERS_OF_TEN[-exponent] : value * POWERS_OF_TEN[exponent];
}

// The sign of number - mantissa * 2^exponent. Neither is zero.
static int compare_exactly(const decimal *number, uint64_t mantissa, int exponent) {
    assert(number->leading != 0 && number->exponent >= -350 && number->exponent <= 310);
    big_integer left, right;
    big_set(&left, 0);
    big_set(&right, mantissa);
    int taken = 0;
    bool has_more = false;
    for (const char *at = number->digits; at < number->digits_end; at++) {
        if (*at == '.' || (*at == '0' && taken == 0)) continue;
        has_more |= taken == MOST_EXACT_DIGITS && *at != '0';
        if (taken == MOST_EXACT_DIGITS) continue;
        big_multiply_add(&left, 10, (uint32_t)(*at - '0'));
        taken++;
    }
    int tens = (int)number->exponent - MAX(taken - MOST_LEADING_DIGITS, 0), twos = tens - exponent;
    big_multiply_by_power(tens > 0 ? &left : &right, 5, abs(tens));
    big_multiply_by_power(twos > 0 ? &left : &right, 2, abs(twos));
    if (left.count != right.count) return left.count < right.count ? -1 : 1;
    for (size_t i = left.count; i-- > 0;) {
        if (left.limbs[i] != right.limbs[i]) return left.limbs[i] < right.limbs[i] ? -1 : 1;
    }
    return has_more;
}

typedef struct binary_format {
    int fraction_bits, lowest_exponent;
    uint64_t infinity;
} binary_format;

// Whether the number rounds to something above the finite value with these bits. Ties go to the even one.
static bool rounds_above(const decimal *number, uint64_t bits, const binary_format *format) {
    uint64_t hidden_bit = (uint64_t)1 << format->fraction_bits;
    int biased = (int)(bits >> format->fraction_bits);
    uint64_t mantissa = (bits & (hidden_bit - 1)) | (biased > 0 ? hidden_bit : 0);
    int order = compare_exactly(number, 2 * mantissa + 1, format->lowest_exponent + MAX(biased - 1, 0) - 1);
    return order > 0 || (order == 0 && (bits & 1));
}

static uint64_t round_exactly(const decimal *number, uint64_t bits, const binary_format *format) {
    if (number->leading == 0 || number->exponent < -350 || number->exponent > 310) return bits;
    while (bits < format->infinity && rounds_above(number, bits, format)) bits++;
    while (bits > 0 && !rounds_above(number, bits - 1, format)) bits--;
    return bits;
}

// Reads the words that JavaScript, Python and printf write for infinity and NaN, which JSON lacks.
static const char *read_word(const char *at, double *value) {
    static const char *const words[] = {"Infinity", "infinity", "inf", "Inf", "INF", "NaN", "nan", "NAN"};
    at += *at == '+';
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strncmp(at, words[i], strlen(words[i])) != 0) continue;
        *value = (words[i][0] | 0x20) == 'n' ? (double)NAN : HUGE_VAL;
        return at + strlen(words[i]);
    }
    return NULL;
}

const char *ingot__json_double(const char *at, const char *end, double *value) {
    static const binary_format format = {52, -1074, 0x7ff0000000000000U};
    assert(*end == 0);
    (void)end;
    bool is_negative = *at == '-';
    decimal number;
    double magnitude = 0;
    const char *after = read_decimal(at + is_negative, &number);
    if (after) {
        magnitude = estimate(&number);
        // With both operands exact, the one operation has rounded correctly.
        if (number.is_cut || number.leading >> 53 || number.exponent < -22 || number.exponent > 22) {
            uint64_t bits = round_exactly(&number, load_u64(&magnitude), &format);
            memcpy(&magnitude, &bits, sizeof bits);
        }
    } else {
        after = read_word(at + is_negative, &magnitude);
    }
    *value = is_negative ? -magnitude : magnitude;
    return after;
}

const char *ingot__json_float(const char *at, const char *end, float *value) {
    static const binary_format format = {23, -149, 0x7f800000U};
    const char *after = end - at >= JSON_QUICK_REACH ? json_quick_float(at, value) : NULL;
    if (after) return after;

    bool is_negative = *at == '-';
    decimal number;
    double guess = 0;
    after = read_decimal(at + is_negative, &number);
    if (after) guess = estimate(&number);
    bool is_word = !after;
    if (is_word) after = read_word(at + is_negative, &guess);
    float magnitude = guess > (double)FLT_MAX ? INFINITY : (float)guess;
    if (!is_word && (guess < (double)FLT_MIN || guess > (double)FLT_MAX || json_is_near_float_midpoint(guess))) {
        uint32_t bits = (uint32_t)round_exactly(&number, load_u32(&magnitude), &format);
        memcpy(&magnitude, &bits, sizeof bits);
    }
    *value = is_negative ? -magnitude : magnitude;
    return after;
}
