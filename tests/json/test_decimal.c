#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/testing.h"
#include "json/decimal.h"

// Wine's Universal CRT, which the clang-cl build runs on, rounds ties away from zero.
#if defined(_MSC_VER) && defined(__MINGW64_VERSION_MAJOR)
#define snprintf __mingw_snprintf
#endif

#define check_text(call, expected)                \
    do {                                          \
        char text[DECIMAL_CAPACITY];              \
        assert_int_equal(call, strlen(expected)); \
        assert_string_equal(text, expected);      \
    } while (0)

TEST(lays_out_like_javascript) {
    check_text(ingot__format_float(text, 0.1F), "0.1");
    check_text(ingot__format_float(text, -12.5F), "-12.5");
    check_text(ingot__format_float(text, 100), "100");
    check_text(ingot__format_float(text, -0.0F), "0");
    check_text(ingot__format_float(text, 1e-6F), "0.000001");
    check_text(ingot__format_float(text, 1e-7F), "1e-7");
    check_text(ingot__format_float(text, FLT_MAX), "3.4028235e+38");
    check_text(ingot__format_float(text, FLT_TRUE_MIN), "1e-45");
    check_text(ingot__format_float(text, -INFINITY), "-inf");
    check_text(ingot__format_float(text, NAN), "nan");
    check_text(ingot__format_double(text, 1e20), "100000000000000000000");
    check_text(ingot__format_double(text, 1e23), "1e+23");
    check_text(ingot__format_double(text, -DBL_MAX), "-1.7976931348623157e+308");
    check_text(ingot__format_double(text, DBL_TRUE_MIN), "5e-324");
    check_text(ingot__format_signed(text, INT64_MIN), "-9223372036854775808");
    check_text(ingot__format_unsigned(text, UINT64_MAX), "18446744073709551615");
}

TEST(rounds_ties_to_even) {
    check_text(ingot__format_rounded(text, 0.125, 2), "0.12");
    check_text(ingot__format_rounded(text, 0.375, 2), "0.38");
    check_text(ingot__format_rounded(text, 999.5, 3), "1000");
    check_text(ingot__format_rounded(text, 0.1F, 9), "0.100000001");
}

static size_t significant_digits(const char *text) {
    size_t count = 0, zeros = 0;
    for (; *text && *text != 'e'; text++) {
        if (*text == '0' && count) zeros++;
        if (*text < '1' || *text > '9') continue;
        count += zeros + 1;
        zeros = 0;
    }
    return count;
}

TEST(agrees_with_the_c_library) {
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 20000; i++) {
        // Powers of two have a narrower gap below than above.
        uint64_t bits = random_next(&seed) & (i % 8 ? UINT64_MAX : 0xfff0000000000000);
        uint32_t high_bits = (uint32_t)(bits >> 32) & (i % 8 ? UINT32_MAX : 0xff800000);
        double wide;
        float narrow;
        memcpy(&wide, &bits, sizeof wide);
        memcpy(&narrow, &high_bits, sizeof narrow);
        if (!(fabsf(narrow) <= FLT_MAX)) continue;

        char text[DECIMAL_CAPACITY], theirs[320];
        ingot__format_float(text, narrow);
        assert_true(strtof(text, NULL) == narrow);
        int digits = (int)significant_digits(text);
        (void)snprintf(theirs, sizeof theirs, "%.*g", digits - 1, narrow);
        assert_true(digits <= 1 || strtof(theirs, NULL) != narrow);

        ingot__format_double(text, wide);
        assert_true(strtod(text, NULL) == wide);
        ingot__format_rounded(text, wide, 1 + i % 17);
        (void)snprintf(theirs, sizeof theirs, "%.*g", (int)(1 + i % 17), wide);
        assert_true(strtod(text, NULL) == strtod(theirs, NULL));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(lays_out_like_javascript),
                                       cmocka_unit_test(rounds_ties_to_even),
                                       cmocka_unit_test(agrees_with_the_c_library)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
