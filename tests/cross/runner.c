// Runs tests written for cmocka. The first failure ends the program.
#include "cmocka.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf skipped;

void print_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

void _fail(const char *file, int line) {
    print_error("%s:%d: failed\n", file, line);
    exit(EXIT_FAILURE);
}

void skip(void) {
    longjmp(skipped, 1);
}

void check_holds(bool holds, const char *what, const char *file, int line) {
    if (holds) return;
    print_error("not true: %s\n", what);
    _fail(file, line);
}

void check_range(uint64_t value, uint64_t min, uint64_t max, const char *file, int line) {
    if (value >= min && value <= max) return;
    print_error("%" PRIu64 " is not within %" PRIu64 " to %" PRIu64 "\n", value, min, max);
    _fail(file, line);
}

void check_integers(uint64_t a, uint64_t b, const char *file, int line) {
    check_range(a, b, b, file, line);
}

void check_strings(const char *a, const char *b, const char *file, int line) {
    if (strcmp(a, b) == 0) return;
    print_error("\"%s\" is not \"%s\"\n", a, b);
    _fail(file, line);
}

bool same_bytes(const void *a, const void *b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

static void run_fixture(CMFixtureFunction fixture, void **state) {
    assert_true(!fixture || fixture(state) == 0);
}

static void run_unless_skipped(const struct CMUnitTest *test, void **state) {
    if (setjmp(skipped))
        print_error("  skipped\n");
    else
        test->test_func(state);
}

int run_group(const struct CMUnitTest *tests, size_t count, CMFixtureFunction setup, CMFixtureFunction teardown) {
    void *group_state = NULL;
    run_fixture(setup, &group_state);
    for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
        void *state = group_state ? group_state : test->initial_state;
        print_error("%s\n", test->name);
        run_fixture(test->setup_func, &state);
        run_unless_skipped(test, &state);
        run_fixture(test->teardown_func, &state);
    }
    run_fixture(teardown, &group_state);
    return EXIT_SUCCESS;
}
