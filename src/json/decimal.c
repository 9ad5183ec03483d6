// Formats numbers. A number is scaled by a power of ten to a 64-bit integer, exactly, with a big integer. For the
// shortest form, the two ends of the interval that rounds to it are scaled too, and digits are dropped for as long as a
// number between them remains.
#include "json/decimal.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "json/big_integer.h"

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

// significand * 2^twos / 10^tens, which must fit 64 bits.
static whole divide_exactly(uint64_t significand, int twos, int tens) {
    big_integer number;
    big_set(&number, significand);
    big_multiply_by_power(&number, 5, -tens);
    big_multiply_by_power(&number, 2, twos - tens);
    bool exact = big_divide_by_power(&number, 5, tens);
    exact = big_divide_by_power(&number, 2, tens - twos) && exact;
    return (whole){(uint64_t)number.limbs[1] << 32 | number.limbs[0], exact};
}

// Splits a positive value as a float or a double stores it, given that type's MANT_DIG and MIN_EXP.
static scaled split_float(double value, int precision, int min_exponent) {
    assert(value > 0 && value <= DBL_MAX);
    int exponent;
    (void)frexp(value, &exponent);
    exponent = MAX(exponent, min_exponent) - precision;
    return (scaled){(uint64_t)ldexp(value, -exponent), exponent};
}

// The d for which 10^d <= value < 2 * 10^(d + 1).
static int decimal_magnitude(double value) {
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

static char *put_chars(char *at, const char *text, size_t length) {
    memcpy(at, text, length);
    at[length] = '\0';
    return at + length;
}

size_t ingot__format_signed(char text[DECIMAL_CAPACITY], int64_t value) {
    char digits[DECIMAL_CAPACITY];
    size_t length = ingot__format_unsigned(digits, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
    return (size_t)(put_chars(put_chars(text, "-", value < 0), digits, length) - text);
}

static size_t write_decimal(char *text, bool negative, scaled decimal) {
    static const char zeros[] = "00000000000000000000";
    assert(decimal.significand != 0);
    for (; decimal.significand % 10 == 0; decimal.exponent++) decimal.significand /= 10;
    char digits[DECIMAL_CAPACITY];
    size_t count = ingot__format_unsigned(digits, decimal.significand);
    int point = (int)count + decimal.exponent;

    char *at = put_chars(text, "-", negative);
    if (point > 21 || point < -5) {
        at = put_chars(put_chars(put_chars(at, digits, 1), ".", count > 1), digits + 1, count - 1);
        count = ingot__format_signed(digits, point - 1);
        at = put_chars(put_chars(at, "e+", point > 0 ? 2 : 1), digits, count);
    } else if (point <= 0) {
        at = put_chars(put_chars(put_chars(at, "0.", 2), zeros, (size_t)-point), digits, count);
    } else if (decimal.exponent >= 0) {
        at = put_chars(put_chars(at, digits, count), zeros, (size_t)decimal.exponent);
    } else {
        at = put_chars(put_chars(put_chars(at, digits, (size_t)point), ".", 1), digits + point, count - (size_t)point);
    }
    return (size_t)(at - text);
}

static bool has_digits(double value) {
    return value != 0 && fabs(value) <= DBL_MAX;
}

static size_t write_special(char *text, double value) {
    const char *word = "nan";
    if (value == 0) word = "0";
    if (value > 0) word = "inf";
    if (value < 0) word = "-inf";
    return (size_t)(put_chars(text, word, strlen(word)) - text);
}

static size_t format_shortest(char *text, double value, int precision, int min_exponent, int enough_digits) {
    if (!has_digits(value)) return write_special(text, value);
    scaled binary = split_float(fabs(value), precision, min_exponent);
    bool starts_binade = binary.significand == 1ULL << (precision - 1) && binary.exponent > min_exponent - precision;
    return write_decimal(text, value < 0, shortest(binary, starts_binade, decimal_magnitude(value) - enough_digits));
}

size_t ingot__format_float(char text[DECIMAL_CAPACITY], float value) {
    return format_shortest(text, value, FLT_MANT_DIG, FLT_MIN_EXP, 9);
}

size_t ingot__format_double(char text[DECIMAL_CAPACITY], double value) {
    return format_shortest(text, value, DBL_MANT_DIG, DBL_MIN_EXP, 17);
}

size_t ingot__format_rounded(char text[DECIMAL_CAPACITY], double value, uint32_t digits) {
    if (!has_digits(value)) return write_special(text, value);
    digits = MIN(MAX(digits, 1), 17);
    scaled binary = split_float(fabs(value), DBL_MANT_DIG, DBL_MIN_EXP);
    int tens = decimal_magnitude(value) + 1 - (int)digits;
    whole twice = divide_exactly(binary.significand, binary.exponent + 1, tens);

    uint64_t limit = 1;
    for (uint32_t i = 0; i < digits; i++) limit *= 10;
    bool one_too_many = twice.value / 2 >= limit;
    return write_decimal(text, value < 0, (scaled){round_half(twice, one_too_many ? 10 : 1), tens + one_too_many});
}
