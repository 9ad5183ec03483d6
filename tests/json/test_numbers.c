// The number parsers against the C library's, which round correctly.
#include <float.h>
#include <math.h>

#include "support/document.h"
#include "json/number.h"

// Wine's Universal CRT, which the clang-cl build runs on, rounds to a double first.
#if defined(_MSC_VER) && defined(__MINGW64_VERSION_MAJOR)
#define strtof __mingw_strtof
#endif

enum {
    // Stress builds are the ones under sanitizers.
    FLOAT_CASES = THRESHOLD(10000000, 200000),
    DOUBLE_CASES = THRESHOLD(200000, 10000),
    MIDPOINT_CASES = THRESHOLD(5000, 500),
    CAPACITY = 2048
};

// Both where the text ends after the number, and where there is room for the quick reader.
static void check_float(char text[CAPACITY], size_t length) {
    text[length] = 0;
    float expected = strtof(text, NULL);
    for (size_t room = 0; room <= JSON_QUICK_REACH; room += JSON_QUICK_REACH) {
        memset(text + length, ',', room);
        text[length + room] = 0;
        float value = NAN;
        const char *after = ingot__json_float(text, text + length + room, &value);
        if (after != text + length || load_u32(&value) != load_u32(&expected))
            fail_msg("%s gives %.9g, not %.9g", text, (double)value, (double)expected);
    }
    text[length] = 0;
}

static void check_double(char text[CAPACITY], size_t length) {
    text[length] = 0;
    double expected = strtod(text, NULL), value = (double)NAN;
    const char *after = ingot__json_double(text, text + length, &value);
    if (after != text + length || load_u64(&value) != load_u64(&expected))
        fail_msg("%s gives %.17g, not %.17g", text, value, expected);
}

static uint32_t below(uint64_t *seed, uint32_t end) {
    return (uint32_t)(random_next(seed) >> 32) % end;
}

// Now and then with long runs of zeros or nines.
static char *write_digits(char *at, uint32_t count, uint64_t *seed) {
    uint32_t run_from = below(seed, 4) ? count : below(seed, count + 1);
    char run = below(seed, 2) ? '0' : '9';
    for (uint32_t i = 0; i < count; i++) *at++ = i >= run_from && i + 1 < count ? run : (char)('0' + below(seed, 10));
    return at;
}

static size_t write_number(char *text, uint64_t *seed, uint32_t widest_exponent) {
    char *at = text;
    if (below(seed, 2)) *at++ = '-';
    uint32_t whole = below(seed, below(seed, 8) ? 9 : 25);
    *at++ = (char)(whole ? '1' + below(seed, 9) : '0');
    if (whole) at = write_digits(at, whole - 1, seed);
    if (below(seed, 8)) {
        *at++ = '.';
        for (uint32_t zeros = below(seed, 4) ? 0 : below(seed, 20); zeros > 0; zeros--) *at++ = '0';
        at = write_digits(at, 1 + below(seed, 22), seed);
    }
    if (below(seed, 4) == 0) {
        static const char *const marks[] = {"e", "E", "e-", "E-", "e+", "e-0"};
        const char *mark = marks[below(seed, COUNT_OF(marks))];
        at += snprintf(at, 16, "%s%u", mark, (unsigned)below(seed, widest_exponent));
    }
    return (size_t)(at - text);
}

TEST(floats_match_strtof) {
    uint64_t seed = 1;
    char text[CAPACITY];
    for (size_t i = 0; i < FLOAT_CASES; i++) check_float(text, write_number(text, &seed, 55));
    print_message("floats: %d cases\n", FLOAT_CASES);
}

TEST(doubles_match_strtod) {
    uint64_t seed = 2;
    char text[CAPACITY];
    for (size_t i = 0; i < DOUBLE_CASES; i++) check_double(text, write_number(text, &seed, 340));
}

// All the digits of mantissa * 2^exponent, with at least one after the point.
static size_t write_exactly(char *text, uint64_t mantissa, int exponent) {
    uint8_t digits[1200] = {0};  // The lowest first.
    size_t count = 1, fraction = 1 + (size_t)MAX(-exponent, 0);
    for (; mantissa > 0; mantissa /= 10) digits[count++] = (uint8_t)(mantissa % 10);
    for (int step = 0; step < abs(exponent); step++) {
        unsigned carry = 0;
        for (size_t i = 0; i < count; i++, carry /= 10) {
            carry += digits[i] * (exponent < 0 ? 5U : 2U);
            digits[i] = (uint8_t)(carry % 10);
        }
        if (carry) digits[count++] = (uint8_t)carry;
    }
    size_t length = 0;
    for (size_t i = MAX(count, fraction + 1); i-- > 0;) {
        text[length++] = (char)('0' + digits[i]);
        if (i == fraction) text[length++] = '.';
    }
    return length;
}

// The point halfway between two neighbours, a hair above it, and its shorter prefixes, which lie just below.
static void check_midpoint(void (*check)(char text[CAPACITY], size_t length), uint64_t mantissa, int exponent) {
    char text[CAPACITY];
    size_t length = write_exactly(text, 2 * mantissa + 1, exponent - 1);
    size_t point = strcspn(text, ".");
    check(text, length);
    memset(text + length, '0', 500);
    text[length + 500] = '1';
    check(text, length + 501);
    for (size_t cut = length - 1; cut > point + 1; cut = cut > point + 24 ? point + (cut - point) * 3 / 4 : cut - 1) {
        check(text, cut);
        if (text[cut - 1] == '9') continue;
        text[cut - 1]++;
        check(text, cut);
        text[cut - 1]--;
    }
}

TEST(midpoints_round_to_even) {
#ifdef __MINGW64_VERSION_MAJOR
    skip();  // The reference is wrong there: mingw-w64's strtof misreads subnormal midpoints.
#endif
    uint64_t seed = 3;
    for (size_t i = 0; i < MIDPOINT_CASES; i++) {
        uint64_t bits = random_next(&seed);
        check_midpoint(check_float, 1U << 23 | bits >> 41, (int)below(&seed, 254) - 149);
        check_midpoint(check_float, 1U << 23 | bits >> 41, (int)below(&seed, 40) - 40);
        check_midpoint(check_float, bits >> (41 + below(&seed, 23)), -149);
        if (i % 25 == 0) check_midpoint(check_double, 1ULL << 52 | bits >> 12, (int)below(&seed, 2046) - 1074);
    }
    // The edges of zero and of infinity.
    check_midpoint(check_float, 0, -149);
    check_midpoint(check_float, (1U << 24) - 1, 104);
    check_midpoint(check_double, 0, -1074);
    check_midpoint(check_double, (1ULL << 53) - 1, 971);
}

TEST(extremes_saturate) {
    static const char *const texts[] = {"0",
                                        "-0",
                                        "-0.0e9",
                                        "1e99999999999999999999",
                                        "-1e-99999999999999999999",
                                        "0e99999999999",
                                        "3.4028235e38",
                                        "1e39",
                                        "1.4e-45",
                                        "4.9e-324",
                                        "1.7976931348623157e308",
                                        "2.2250738585072011e-308",
                                        "9007199254740993"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        char text[CAPACITY];
        size_t length = (size_t)snprintf(text, sizeof text, "%s", texts[i]);
        check_float(text, length);
        check_double(text, length);
    }
}

TEST(what_json_forbids_is_no_number) {
    static const char *const texts[] = {"", "-", "+1", "01", "-01.5", ".5", "1.", "1.e3", "1e", "1e+", "--1", "null"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        char text[64];
        size_t length = (size_t)snprintf(text, sizeof text, "%-50s", texts[i]);
        assert_null(ingot__json_float(text, text + length, &(float){0}));
        assert_null(ingot__json_double(text, text + length, &(double){0}));
    }
}

TEST(quick_integers_are_right_or_declined) {
    uint64_t seed = 4;
    for (size_t i = 0; i < 20000; i++) {
        char text[64] = {0};
        uint32_t number = (uint32_t)(random_next(&seed) >> (32 + below(&seed, 32))), value = 0;
        char next = ",]} \n.eE"[i % 8];
        int length = snprintf(text, sizeof text, "%u%c1", (unsigned)number, next);
        const char *after = json_quick_integer(text, &value);
        if (after) assert_true(value == number && after == text + length - 2 && i % 8 < 5);
        if (!after) assert_true(number > 9999999 || i % 8 >= 5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_match_strtof),
        cmocka_unit_test(doubles_match_strtod),
        cmocka_unit_test(midpoints_round_to_even),
        cmocka_unit_test(extremes_saturate),
        cmocka_unit_test(what_json_forbids_is_no_number),
        cmocka_unit_test(quick_integers_are_right_or_declined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
