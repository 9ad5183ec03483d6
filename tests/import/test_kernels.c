// Each vector kernel against its plain one: at every short length, with one odd value in every place.
#include <float.h>
#include <math.h>

#include "model/kernels/kernels.h"
#include "support/document.h"

enum {
    LONGEST = 70
};

static const kernels *const plain = &ingot__plain_kernels;
static const float ODD[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, -0.0F, 1e-45F, -1e-6F, 1.0001F, 7, -7};

static const kernels *vector_kernels(void) {
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    const kernels *chosen = kernels_of(work);
    ingot__job_finish(work);
    if (chosen == plain) skip();
    return chosen;
}

// Of exactly this size, so that a sanitizer sees any read beyond.
static void *block_of(size_t size) {
    void *memory = malloc(size);
    if (!memory) abort();
    return memory;
}

static void compare_measures(const kernels *vector, const float *values, size_t count, size_t width, bool is_finite) {
    float_range expected, range;
    assert_true(plain->are_finite(values, count) == is_finite && vector->are_finite(values, count) == is_finite);
    assert_true(plain->measure_floats(&expected, values, count, width) == is_finite);
    assert_true(vector->measure_floats(&range, values, count, width) == is_finite);
    if (!is_finite) return;
    assert_memory_equal(range.min, expected.min, width * sizeof(float));
    assert_memory_equal(range.max, expected.max, width * sizeof(float));
    if (width != 3) return;
    ingot_vec3 center = {0.1F, -0.2F, 0.3F};
    const ingot_vec3 *points = (const ingot_vec3 *)values;
    assert_true(vector->farthest_squared(points, count / 3, center) ==
                plain->farthest_squared(points, count / 3, center));
}

TEST(float_measures_agree) {
    const kernels *vector = vector_kernels();
    uint64_t seed = 1;
    for (size_t width = 1; width <= 4; width++) {
        for (size_t count = width; count <= 2 * LONGEST; count += width) {
            float *values = block_of(count * sizeof(float));
            // All above zero, or all below, so that a zero of either sign is an extreme.
            for (size_t i = 0; i < count; i++) values[i] = random_between(&seed, 1, 2) * (count / width % 2 ? 1 : -1);
            for (size_t at = 0; at < count; at++) {
                float kept = values[at];
                for (size_t k = at % 2; k < COUNT_OF(ODD); k += 2) {
                    values[at] = ODD[k];
                    compare_measures(vector, values, count, width, k >= 3);
                }
                values[at] = kept;
            }
            free(values);
        }
    }
}

// A rule of quad_rule, or for this one, unit vectors of three.
enum {
    UNIT_VECTORS = 3
};

static void write_keeper(float *element, int rule, uint64_t *seed) {
    float size = 0;
    size_t count = rule == QUAD_ROTATION || rule == QUAD_WEIGHTS ? 4 : 3;
    for (size_t k = 0; k < count; k++) {
        element[k] = random_between(seed, rule == QUAD_WEIGHTS ? 0.1F : -1, 1);
        size += rule == QUAD_WEIGHTS ? element[k] : element[k] * element[k];
    }
    for (size_t k = 0; k < count; k++) element[k] /= rule == QUAD_WEIGHTS ? size : sqrtf(size);
    if (rule == QUAD_TANGENT) element[3] = element[0] < 0 ? -1 : 1;
}

static bool keeps(const kernels *set, const void *values, size_t count, int rule) {
    return rule == UNIT_VECTORS ? set->are_unit_vectors(values, count, IMPORT_TOLERANCES)
                                : set->keep_quad_rule(values, count, (quad_rule)rule, IMPORT_TOLERANCES);
}

// Narrows in on the very float at which the plain kernel changes its mind.
static void compare_at_the_edge(const kernels *vector, float *values, size_t count, size_t at, int rule) {
    float inside = values[at], outside = 2;
    for (int step = 0; step < 26; step++) {
        values[at] = (inside + outside) / 2;
        bool is_kept = keeps(plain, values, count, rule);
        assert_true(keeps(vector, values, count, rule) == is_kept);
        *(is_kept ? &inside : &outside) = values[at];
    }
}

TEST(rules_agree) {
    const kernels *vector = vector_kernels();
    uint64_t seed = 2;
    for (int rule = 0; rule <= UNIT_VECTORS; rule++) {
        size_t width = rule == UNIT_VECTORS ? 3 : 4;
        for (size_t count = 1; count <= LONGEST / 2; count++) {
            float *values = block_of(count * width * sizeof(float));
            for (size_t i = 0; i < count; i++) write_keeper(values + i * width, rule, &seed);
            assert_true(keeps(plain, values, count, rule) && keeps(vector, values, count, rule));
            for (size_t at = 0; at < count * width; at++) {
                float kept = values[at];
                compare_at_the_edge(vector, values, count, at, rule);
                for (size_t k = 0; k < COUNT_OF(ODD); k++) {
                    values[at] = ODD[k];
                    assert_true(keeps(vector, values, count, rule) == keeps(plain, values, count, rule));
                    if (k < 5) assert_false(keeps(vector, values, count, rule));
                }
                values[at] = kept;
            }
            free(values);
        }
    }
}

TEST(weights_that_sum_to_one_must_also_be_in_range) {
    const kernels *vector = vector_kernels();
    ingot_vec4 weights[20];
    for (size_t at = 0; at < 2 * COUNT_OF(weights); at++) {
        for (size_t i = 0; i < COUNT_OF(weights); i++) weights[i] = (ingot_vec4){1, 0, -0.0F, 0};
        assert_true(vector->keep_quad_rule(weights, COUNT_OF(weights), QUAD_WEIGHTS, IMPORT_TOLERANCES));
        weights[at / 2] = at % 2 ? (ingot_vec4){0.75F, 0.5F, 0, -0.25F} : (ingot_vec4){0, 1.00001F, 0, 0};
        assert_false(vector->keep_quad_rule(weights, COUNT_OF(weights), QUAD_WEIGHTS, IMPORT_TOLERANCES));
        assert_false(plain->keep_quad_rule(weights, COUNT_OF(weights), QUAD_WEIGHTS, IMPORT_TOLERANCES));
    }
}

static void check_indices(const kernels *set, size_t count, size_t at) {
    uint16_t *narrow = block_of(count * sizeof *narrow);
    uint32_t *wide = block_of(count * sizeof *wide);
    for (size_t i = 0; i < count; i++) narrow[i] = (uint16_t)(0x7ff0 + i);
    narrow[(at + 1) % count] = 3;
    narrow[at] = 0xffff;
    index_range range = set->widen_indices(wide, narrow, count);
    for (size_t i = 0; i < count; i++) assert_int_equal(wide[i], narrow[i]);
    assert_true(range.min == (count > 1 ? 3 : 0xffff) && range.max == 0xffff);
    wide[at] = 0xfffffffe;
    range = set->measure_indices(wide, count);
    assert_true(range.min == (count > 1 ? 3 : 0xfffffffe) && range.max == 0xfffffffe);
    free(narrow);
    free(wide);
}

TEST(index_ranges_are_unsigned) {
    const kernels *vector = vector_kernels();
    for (size_t count = 1; count <= LONGEST; count++) {
        for (size_t at = 0; at < count; at++) {
            check_indices(plain, count, at);
            check_indices(vector, count, at);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(float_measures_agree),
        cmocka_unit_test(rules_agree),
        cmocka_unit_test(weights_that_sum_to_one_must_also_be_in_range),
        cmocka_unit_test(index_ranges_are_unsigned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
