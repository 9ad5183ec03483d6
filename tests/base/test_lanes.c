// Each operation of the vector layer gives, in every lane, the bits that plain C does. test_lanes_plain.c runs the same
// tests on the layer's plain body.
#include "base/vector.h"
#include "support/testing.h"

static void check_float(float4 found, size_t lane, float wanted) {
    float value = float4_lane(found, lane);
    if (!isnan(value) || !isnan(wanted)) assert_int_equal(load_u32(&value), load_u32(&wanted));
}

static void check_lane(float4 a, float4 b, size_t lane, float x, float y) {
    // Stored, so that a processor with wider registers rounds it too.
    volatile float product = x * y;
    check_float(float4_add(a, b), lane, x + y);
    check_float(float4_subtract(a, b), lane, x - y);
    check_float(float4_multiply(a, b), lane, product);
    check_float(float4_divide(a, b), lane, x / y);
    check_float(float4_add_product(a, a, b), lane, x + product);
    check_float(float4_add_scaled(a, a, y), lane, x + product);
    check_float(float4_sqrt(a), lane, sqrtf(x));
    check_float(float4_abs(a), lane, fabsf(x));
    check_float(float4_min(a, b), lane, x < y ? x : y);
    check_float(float4_max(a, b), lane, x > y ? x : y);
    check_float(float4_select(float4_less(b, a), a, b), lane, y < x ? x : y);
    assert_int_equal(int4_lane(float4_equal(a, b), lane), x == y ? -1 : 0);
    assert_int_equal(int4_lane(float4_less(a, b), lane), x < y ? -1 : 0);
    float4 fitting = float4_select(float4_less(float4_abs(a), float4_all(1e9F)), a, float4_all(0));
    assert_int_equal(int4_lane(float4_truncate(fitting), lane), fabsf(x) < 1e9F ? (int32_t)x : 0);

    int4 c = float4_bits(a), d = float4_bits(b);
    int32_t i = (int32_t)load_u32(&x), j = (int32_t)load_u32(&y);
    check_float(float4_from_bits(c), lane, x);
    check_float(float4_from_int4(c), lane, (float)i);
    assert_int_equal(int4_lane(int4_and(c, d), lane), i & j);
    assert_int_equal(int4_lane(int4_and_not(c, d), lane), i & ~j);
    assert_int_equal(int4_lane(int4_or(c, d), lane), i | j);
    assert_int_equal(int4_lane(int4_xor(c, d), lane), i ^ j);
}

TEST(each_lane_is_what_plain_c_gives) {
    const float samples[] = {0.0F,   -0.0F,   1.0F,    -1.5F,    0.1F,      3.0F, 16777216.0F, -7.75F,
                             1e-42F, FLT_MIN, FLT_MAX, INFINITY, -INFINITY, NAN,  1e-20F,      2.5F};
    for (size_t i = 0; i + 4 <= COUNT_OF(samples); i++) {
        for (size_t j = 0; j < COUNT_OF(samples); j++) {
            for (size_t lane = 0; lane < 4; lane++) {
                check_lane(float4_load(samples + i), float4_all(samples[j]), lane, samples[i + lane], samples[j]);
            }
        }
    }
}

static void check_lanes(float4 found, float x, float y, float z, float w) {
    float stored[4];
    float4_store(stored, found);
    assert_memory_equal(stored, ((const float[]){x, y, z, w}), sizeof stored);
}

TEST(lanes_move_as_described) {
    float4 a = float4_of(1, 2, 3, 4), b = float4_from_int4(int4_of(5, 6, 7, 8));
    check_lanes(FLOAT4_SHUFFLE(a, b, 3, 0, 1, 2), 4, 1, 6, 7);
    check_lanes(FLOAT4_SWIZZLE(a, 2, 2, 0, 1), 3, 3, 1, 2);
    check_lanes(float4_zip_low(a, b), 1, 5, 2, 6);
    check_lanes(float4_zip_high(a, b), 3, 7, 4, 8);
    check_lanes(float4_dot(a, b), 70, 70, 70, 70);
    float4x4 columns = float4_transpose((const float4[]){a, b, float4_scale(a, 10), float4_scale(b, 10)});
    check_lanes(columns.x, 1, 5, 10, 50);
    check_lanes(columns.y, 2, 6, 20, 60);
    check_lanes(columns.z, 3, 7, 30, 70);
    check_lanes(columns.w, 4, 8, 40, 80);
}

TEST(one_clear_lane_fails_a_mask) {
    assert_true(mask4_all(int4_all(-1)));
    for (size_t lane = 0; lane < 4; lane++) {
        int32_t lanes[4] = {-1, -1, -1, -1};
        lanes[lane] = 0;
        assert_false(mask4_all(int4_load(lanes)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_lane_is_what_plain_c_gives),
                                       cmocka_unit_test(lanes_move_as_described),
                                       cmocka_unit_test(one_clear_lane_fails_a_mask)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
