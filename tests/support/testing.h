// What every test includes: cmocka, and checks on numbers and models.
#ifndef INGOT_TESTS_TESTING_H
#define INGOT_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ingot/ingot.h"

// Fails on NaN, which cmocka's assert_float_equal lets through.
#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
// assert_floats(&node->transform.scale, 1e-6, 1, 2, 3)
#define assert_floats(actual, tolerance, ...)                                                                        \
    check_floats(actual, (const double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double), tolerance, \
                 #actual, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *what, const char *file, int line);
void check_floats(const void *actual, const double *expected, size_t count, double tolerance, const char *what,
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
