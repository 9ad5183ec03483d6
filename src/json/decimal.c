// A number is scaled to a 64-bit integer in exact arithmetic, and digits are then taken off its end.
#include "json/decimal.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "base/compiler.h"

// Large enough for a double's significand times 5^342 or 2^1024.
typedef struct big {
    uint32_t limbs[36];
    size_t count;
} big;

// The integer part of a number, and whether that is all of it.
typedef struct whole {
    uint64_t value;
    bool exact;
} whole;

// significand * 2^exponent, or 10^exponent once it is decimal.
typedef struct scaled {
    uint64_t significand;
    int exponent;
} scaled;

// As much of base^*power as fits a limb, which is taken off `power`.
static uint32_t next_factor(uint32_t base, int *power) {
    uint32_t factor = 1;
    for (; *power > 0 && factor <= UINT32_MAX / base; --*power) factor *= base;
    return factor;
}

ALWAYS_INLINE void multiply_by_power(big *number, uint32_t base, int power) {
    while (power > 0) {
        uint64_t factor = next_factor(base, &power), carry = 0;
        for (size_t i = 0; i < number->count; i++) {
            carry += number->limbs[i] * factor;
            number->limbs[i] = (uint32_t)carry;
            carry >>= 32;
        }
        if (carry) number->limbs[number->count++] = (uint32_t)carry;
    }
}

// Returns whether nothing was left over.
ALWAYS_INLINE bool divide_by_power(big *number, uint32_t base, int power) {
    bool exact = true;
    while (power > 0) {
        uint64_t divisor = next_factor(base, &power), rest = 0;
        for (size_t i = number->count; i-- > 0;) {
            rest = rest << 32 | number->limbs[i];
            number->limbs[i] = (uint32_t)(rest / divisor);
            rest %= divisor;
        }
        exact = exact && rest == 0;
    }
    return exact;
}

// significand * 2^twos / 10^tens, which must fit 64 bits.
static whole divide_exactly(uint64_t significand, int twos, int tens) {
    big number;
    number.limbs[0] = (uint32_t)significand;
    number.limbs[1] = (uint32_t)(significand >> 32);
    number.count = 2;
    multiply_by_power(&number, 5, -tens);
    multiply_by_power(&number, 2, twos - tens);
    bool exact = divide_by_power(&number, 5, tens);
    exact = divide_by_power(&number, 2, tens - twos) && exact;
    return (whole){(uint64_t)number.limbs[1] << 32 | number.limbs[0], exact};
}

// A positive value as a format with these limits from <float.h> holds it.
static scaled split(double value, int precision, int min_exponent) {
    int exponent;
    (void)frexp(value, &exponent);
    exponent = MAX(exponent, min_exponent) - precision;
    return (scaled){(uint64_t)ldexp(value, -exponent), exponent};
}

// The d for which 10^d <= value < 2 * 10^(d + 1).
static int magnitude(double value) {
    return (int)floor(ilogb(value) * 0.30102999566398120);
}

// Half of `twice`, in multiples of `unit`, with ties going to the even one.
static uint64_t round_half(whole twice, uint64_t unit) {
    uint64_t quotient = twice.value / (2 * unit), rest = twice.value % (2 * unit);
    return quotient + (rest > unit || (rest == unit && (!twice.exact || quotient % 2)));
}

// The decimal with the fewest digits among those that round to `binary`, and of those the nearest.
static scaled shortest(scaled binary, bool gap_below_is_half, int tens) {
    uint64_t middle = 4 * binary.significand;
    int twos = binary.exponent - 2;
    bool ends_round_here = binary.significand % 2 == 0;
    whole below = divide_exactly(middle - (gap_below_is_half ? 1 : 2), twos, tens);
    whole above = divide_exactly(middle + 2, twos, tens);
    uint64_t low = below.value + !(below.exact && ends_round_here);
    uint64_t high = above.value - (above.exact && !ends_round_here);
    whole twice = divide_exactly(middle, twos + 1, tens);

    uint64_t unit = 1;
    for (; (low + 9) / 10 <= high / 10; tens++) {
        low = (low + 9) / 10;
        high /= 10;
        unit *= 10;
    }
    uint64_t nearest = round_half(twice, unit);
    return (scaled){MIN(MAX(nearest, low), high), tens};
}

size_t ingot__format_unsigned(char text[DECIMAL_CAPACITY], uint64_t value) {
    size_t length = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10) length++;
    text[length] = '\0';
    for (size_t i = length; i-- > 0; value /= 10) text[i] = (char)('0' + value % 10);
    return length;
}

static char *append(char *at, const char *text, size_t length) {
    memcpy(at, text, length);
    at[length] = '\0';
    return at + length;
}

size_t ingot__format_signed(char text[DECIMAL_CAPACITY], int64_t value) {
    char digits[DECIMAL_CAPACITY];
    size_t length = ingot__format_unsigned(digits, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
    return (size_t)(append(append(text, "-", value < 0), digits, length) - text);
}

static size_t lay_out(char *text, bool negative, scaled decimal) {
    static const char zeros[] = "00000000000000000000";
    for (; decimal.significand % 10 == 0; decimal.exponent++) decimal.significand /= 10;
    char digits[DECIMAL_CAPACITY];
    size_t count = ingot__format_unsigned(digits, decimal.significand);
    int point = (int)count + decimal.exponent;

    char *at = append(text, "-", negative);
    if (point > 21 || point < -5) {
        at = append(append(append(at, digits, 1), ".", count > 1), digits + 1, count - 1);
        count = ingot__format_signed(digits, point - 1);
        at = append(append(at, "e+", point > 0 ? 2 : 1), digits, count);
    } else if (point <= 0) {
        at = append(append(append(at, "0.", 2), zeros, (size_t)-point), digits, count);
    } else if (decimal.exponent >= 0) {
        at = append(append(at, digits, count), zeros, (size_t)decimal.exponent);
    } else {
        at = append(append(append(at, digits, (size_t)point), ".", 1), digits + point, count - (size_t)point);
    }
    return (size_t)(at - text);
}

static bool has_digits(double value) {
    return value != 0 && fabs(value) <= DBL_MAX;
}

static size_t spell(char *text, double value) {
    const char *word = "nan";
    if (value == 0) word = "0";
    if (value > 0) word = "inf";
    if (value < 0) word = "-inf";
    return (size_t)(append(text, word, strlen(word)) - text);
}

static size_t format_shortest(char *text, double value, int precision, int min_exponent, int enough_digits) {
    if (!has_digits(value)) return spell(text, value);
    scaled binary = split(fabs(value), precision, min_exponent);
    bool starts_binade = binary.significand == 1ULL << (precision - 1) && binary.exponent > min_exponent - precision;
    return lay_out(text, value < 0, shortest(binary, starts_binade, magnitude(value) - enough_digits));
}

size_t ingot__format_float(char text[DECIMAL_CAPACITY], float value) {
    return format_shortest(text, value, FLT_MANT_DIG, FLT_MIN_EXP, 9);
}

size_t ingot__format_double(char text[DECIMAL_CAPACITY], double value) {
    return format_shortest(text, value, DBL_MANT_DIG, DBL_MIN_EXP, 17);
}

size_t ingot__format_rounded(char text[DECIMAL_CAPACITY], double value, uint32_t digits) {
    if (!has_digits(value)) return spell(text, value);
    digits = MIN(MAX(digits, 1), 17);
    scaled binary = split(fabs(value), DBL_MANT_DIG, DBL_MIN_EXP);
    int tens = magnitude(value) + 1 - (int)digits;
    whole twice = divide_exactly(binary.significand, binary.exponent + 1, tens);

    uint64_t limit = 1;
    for (uint32_t i = 0; i < digits; i++) limit *= 10;
    bool one_too_many = twice.value / 2 >= limit;
    return lay_out(text, value < 0, (scaled){round_half(twice, one_too_many ? 10 : 1), tens + one_too_many});
}
