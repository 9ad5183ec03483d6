// What every test includes: cmocka, the way to declare a test, the assertions that cmocka lacks, and checked loading.
//
//     TEST(a_fox_has_three_clips) {
//         const ingot_model *model = load_file("fox.glb", NULL);
//         assert_int_equal(model->clip_count, 3);
//         ingot_free(model);
//     }
//
// main() lists the tests with cmocka_unit_test; the compiler warns of one that is left out. A helper that can fail the
// test is named assert_* where several files share it, and check_* where one file has it.
#ifndef INGOT_TESTS_TESTING_H
#define INGOT_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/compiler.h"
#include "ingot/ingot.h"
#include "support/bytes.h"

// `state` is what the test's setup function left, if it has one.
#define TEST(name) static void name(MAY_BE_UNUSED void **state)

// The exit status by which ctest knows that a whole program was skipped.
enum {
    EXIT_SKIPPED = 77
};

// Third-party files, which are not in the repository. Tests of them have a program of their own, whose main() starts
// with require_corpus: it exits with EXIT_SKIPPED unless that folder of the corpus is there.
#define CORPUS SOURCE_DIR "/../shared/corpus/"
void require_corpus(const char *folder);

// An array of floats, in place.
#define FLOATS(...) ((const float[]){__VA_ARGS__})

// Fails on NaN, which cmocka's assert_float_equal lets through.
#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_vec3_near(actual, expected, tolerance) \
    check_vec3(actual, expected, tolerance, #actual, __FILE__, __LINE__)
// assert_floats(&node->transform.scale, 1e-6, 1, 2, 3)
#define assert_floats(actual, tolerance, ...)                                                                        \
    check_floats(actual, (const double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double), tolerance, \
                 #actual, __FILE__, __LINE__)

// assert_list(node->children, node->child_count, 1, 2)
#define assert_list(values, count, ...)                                   \
    do {                                                                  \
        const uint32_t expected_list[] = {__VA_ARGS__};                   \
        assert_int_equal(count, COUNT_OF(expected_list));                 \
        assert_memory_equal(values, expected_list, sizeof expected_list); \
    } while (0)
#define assert_indices(primitive, ...) assert_list((primitive)->indices, (primitive)->index_count, __VA_ARGS__)

#define assert_contains(text, words) check_contains(text, words, __FILE__, __LINE__)
// The error must have that code, and `words` in its message. The second also compares its location.
#define assert_error(error, code, words) check_error(error, code, NULL, words, __FILE__, __LINE__)
#define assert_error_at(error, code, location, words) check_error(error, code, location, words, __FILE__, __LINE__)

// The report must have `code`; for the second, with `subject` among its places. They return the entry.
#define assert_reported(model, code) check_reported(model, code, NULL, __FILE__, __LINE__)
#define assert_reported_at(model, code, subject) check_reported(model, code, subject, __FILE__, __LINE__)

// Frees both.
void assert_same_bytes(test_bytes a, test_bytes b);

// What the macros above call, with the place to blame.
void check_near(double actual, double expected, double tolerance, const char *what, const char *file, int line);
void check_vec3(ingot_vec3 actual, ingot_vec3 expected, double tolerance, const char *what, const char *file, int line);
void check_floats(const void *actual, const double *expected, size_t count, double tolerance, const char *what,
                  const char *file, int line);
void check_contains(const char *text, const char *words, const char *file, int line);
void check_error(ingot_error error, ingot_error_code code, const char *location, const char *words, const char *file,
                 int line);
const ingot_report_entry *check_reported(const ingot_model *model, const char *code, const char *subject,
                                         const char *file, int line);

// Tests load through these, so that the invariant checker sees every model. The first two may return NULL; the others
// fail the test instead.
const ingot_model *try_load_file(const char *path, const ingot_load_options *options, ingot_error *error);
const ingot_model *try_load_memory(const void *data, size_t size, const ingot_load_options *options,
                                   ingot_error *error);
const ingot_model *load_file(const char *path, const ingot_load_options *options);
const ingot_model *load_memory(const void *data, size_t size, const ingot_load_options *options);

// A seeded generator that gives the same numbers everywhere.
uint64_t random_next(uint64_t *state);
float random_between(uint64_t *state, float low, float high);

#endif
