// The meshopt filters must stay within one unit of the extension's formulas, and give the same bits on every path.
#include <math.h>

#include "base/job.h"
#include "codec/meshopt_filters.h"
#include "support/testing.h"

enum {
    COUNT = 1003  // Whole groups for the vector path, and a rest.
};

static const struct {
    meshopt_filter filter;
    size_t stride;
} KINDS[] = {{MESHOPT_FILTER_OCTAHEDRAL, 4}, {MESHOPT_FILTER_OCTAHEDRAL, 8}, {MESHOPT_FILTER_QUATERNION, 8},
             {MESHOPT_FILTER_COLOR, 4},      {MESHOPT_FILTER_COLOR, 8},      {MESHOPT_FILTER_EXPONENTIAL, 8}};

static bool has_vectors(void) {
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    bool vectors = work->vectors;
    ingot__job_finish(work);
    return vectors;
}

// Random bytes, and so mostly invalid data. The sum of the results is pinned, since model hashes depend on them.
TEST(any_data_gives_the_same_bits_everywhere) {
    uint64_t seed = 1, sum = 0;
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        uint64_t plain[COUNT], vector[COUNT];
        for (size_t i = 0; i < COUNT; i++) plain[i] = vector[i] = i < 8 ? 0 : random_next(&seed);
        ingot__meshopt_unfilter(plain, COUNT, KINDS[kind].stride, KINDS[kind].filter, false);
        ingot__meshopt_unfilter(vector, COUNT, KINDS[kind].stride, KINDS[kind].filter, has_vectors());
        assert_memory_equal(plain, vector, sizeof plain);
        for (size_t i = 0; i < COUNT; i++) sum = sum * 31 + plain[i];
    }
    assert_int_equal(sum, UINT64_C(0x4844e862ea21a385));
}

static int16_t random_up_to(uint64_t *seed, int limit) {
    return (int16_t)((int)(random_next(seed) % (2U * (unsigned)limit + 1)) - limit);
}

TEST(octahedral_vectors_follow_the_formula) {
    uint64_t seed = 2;
    int16_t given[COUNT][4], found[COUNT][4];
    for (size_t i = 0; i < COUNT; i++) {
        int16_t one = (int16_t)((2 << i % 15) - 1);
        for (size_t k = 0; k < 4; k++) given[i][k] = random_up_to(&seed, one);
        given[i][2] = one;
    }
    ingot__meshopt_unfilter(memcpy(found, given, sizeof given), COUNT, 8, MESHOPT_FILTER_OCTAHEDRAL, has_vectors());
    for (size_t i = 0; i < COUNT; i++) {
        double x = (double)given[i][0] / given[i][2], y = (double)given[i][1] / given[i][2], z = 1 - fabs(x) - fabs(y);
        x -= copysign(fmin(z, 0), x);
        y -= copysign(fmin(z, 0), y);
        double scale = INT16_MAX / sqrt(x * x + y * y + z * z);
        const double expected[] = {x * scale, y * scale, z * scale, given[i][3]};
        for (size_t k = 0; k < 4; k++) assert_near(found[i][k], expected[k], 0.51);
    }
}

TEST(quaternions_follow_the_formula) {
    uint64_t seed = 3;
    int16_t given[COUNT][4], found[COUNT][4];
    for (size_t i = 0; i < COUNT; i++) {
        int one = (8 << i % 13) - 1;
        // No stored component is larger than the one that is left out.
        for (size_t k = 0; k < 3; k++) given[i][k] = random_up_to(&seed, one * 7 / 10);
        given[i][3] = (int16_t)(one - (int)(i % 4));
    }
    ingot__meshopt_unfilter(memcpy(found, given, sizeof given), COUNT, 8, MESHOPT_FILTER_QUATERNION, has_vectors());
    for (size_t i = 0; i < COUNT; i++) {
        size_t omitted = (size_t)given[i][3] & 3;
        double rest = 1;
        for (size_t k = 0; k < 3; k++) {
            double component = given[i][k] / sqrt(2) / (given[i][3] | 3);
            assert_near(found[i][(omitted + 1 + k) % 4], component * INT16_MAX, 0.51);
            rest -= component * component;
        }
        assert_near(found[i][omitted], sqrt(rest) * INT16_MAX, 0.51);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_data_gives_the_same_bits_everywhere),
        cmocka_unit_test(octahedral_vectors_follow_the_formula),
        cmocka_unit_test(quaternions_follow_the_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
