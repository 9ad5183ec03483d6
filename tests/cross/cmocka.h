// The part of cmocka's interface that the tests use, for the targets to which Debian does not bring cmocka.
#ifndef INGOT_TESTS_CROSS_CMOCKA_H
#define INGOT_TESTS_CROSS_CMOCKA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int (*CMFixtureFunction)(void **state);

struct CMUnitTest {
    const char *name;
    void (*test_func)(void **state);
    CMFixtureFunction setup_func, teardown_func;
    void *initial_state;
};

int run_group(const struct CMUnitTest *tests, size_t count, CMFixtureFunction setup, CMFixtureFunction teardown);
void _fail(const char *file, int line);
void skip(void);
void print_error(const char *format, ...);
void check_holds(bool holds, const char *what, const char *file, int line);
void check_range(uint64_t value, uint64_t min, uint64_t max, const char *file, int line);
void check_integers(uint64_t a, uint64_t b, const char *file, int line);
void check_strings(const char *a, const char *b, const char *file, int line);
// Compares without touching either pointer if there are no bytes.
bool same_bytes(const void *a, const void *b, size_t size);

#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)
#define cmocka_unit_test_setup(test, setup) cmocka_unit_test_setup_teardown(test, setup, NULL)
#define cmocka_unit_test_teardown(test, teardown) cmocka_unit_test_setup_teardown(test, NULL, teardown)
#define cmocka_unit_test_setup_teardown(test, setup, teardown) \
    { #test, test, setup, teardown, NULL }
#define cmocka_unit_test_prestate(test, state) \
    { #test, test, NULL, NULL, state }
#define cmocka_run_group_tests(tests, setup, teardown) \
    run_group(tests, sizeof(tests) / sizeof *(tests), setup, teardown)

#define print_message print_error
#define fail() _fail(__FILE__, __LINE__)
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), fail())
#define assert_true(value) check_holds((value) ? true : false, #value, __FILE__, __LINE__)
#define assert_false(value) assert_true(!(value))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((const void *)(pointer))
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_ptr_not_equal(a, b) assert_true((const void *)(a) != (const void *)(b))
#define assert_int_equal(a, b) check_integers((uint64_t)(a), (uint64_t)(b), __FILE__, __LINE__)
#define assert_int_not_equal(a, b) assert_true((uint64_t)(a) != (uint64_t)(b))
#define assert_in_range(value, min, max) \
    check_range((uint64_t)(value), (uint64_t)(min), (uint64_t)(max), __FILE__, __LINE__)
#define assert_string_equal(a, b) check_strings(a, b, __FILE__, __LINE__)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) assert_true(same_bytes(a, b, size))
#define assert_memory_not_equal(a, b, size) assert_false(same_bytes(a, b, size))

#endif
