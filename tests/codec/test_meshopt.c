#include "codec/codec_testing.h"
#include "codec/mesh_codecs.h"

#if INGOT_HAVE_MESHOPT
#include <meshoptimizer.h>
#endif

// `expanded` may be NULL.
static ingot_error try_stream(void *expanded, meshopt_stream stream) {
    size_t size = (size_t)stream.count * stream.stride;
    ingot_error error;
    job_root root;
    job *work = ingot__job_start(&root, NULL, &error);
    test_bytes copy = copy_exactly(stream.data, stream.size);
    stream.data = (const uint8_t *)copy.data;
    if (ingot__meshopt_check(work, &stream, WHOLE_FILE)) {
        uint8_t *destination = NEW(&work->scratch, uint8_t, size);
        if (ingot__meshopt_decode(work, destination, &stream, WHOLE_FILE) && expanded)
            memcpy(expanded, destination, size);
    }
    ingot__job_finish(work);
    free(copy.data);
    return error;
}

TEST(parameters_that_the_library_asserts_on_are_refused) {
    static const struct {
        uint32_t count, stride;
        meshopt_mode mode;
        meshopt_filter filter;
        const char *words;
    } cases[] = {
        {1, 0, MESHOPT_ATTRIBUTES, MESHOPT_FILTER_NONE, "multiple of 4"},
        {1, 6, MESHOPT_ATTRIBUTES, MESHOPT_FILTER_EXPONENTIAL, "multiple of 4"},
        {1, 260, MESHOPT_ATTRIBUTES, MESHOPT_FILTER_NONE, "to 256"},
        {1, 12, MESHOPT_ATTRIBUTES, MESHOPT_FILTER_OCTAHEDRAL, "OCTAHEDRAL"},
        {1, 4, MESHOPT_ATTRIBUTES, MESHOPT_FILTER_QUATERNION, "QUATERNION"},
        {1, 12, MESHOPT_ATTRIBUTES, MESHOPT_FILTER_COLOR, "COLOR"},
        {4, 2, MESHOPT_TRIANGLES, MESHOPT_FILTER_NONE, "divisible by 3"},
        {3, 1, MESHOPT_TRIANGLES, MESHOPT_FILTER_NONE, "2 or 4"},
        {3, 8, MESHOPT_INDICES, MESHOPT_FILTER_NONE, "2 or 4"},
        {3, 4, MESHOPT_INDICES, MESHOPT_FILTER_EXPONENTIAL, "no filter"},
        {UINT32_MAX, 256, MESHOPT_ATTRIBUTES, MESHOPT_FILTER_NONE, "too few"},
        {300, 4, MESHOPT_TRIANGLES, MESHOPT_FILTER_NONE, "too few"},
        {64, 4, MESHOPT_INDICES, MESHOPT_FILTER_NONE, "too few"},
    };
    static const uint8_t data[64] = {0xa0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ingot_error error = try_stream(
            NULL, (meshopt_stream){data, sizeof data, cases[i].count, cases[i].stride, cases[i].mode, cases[i].filter});
        assert_error(error, INGOT_ERROR_INVALID, cases[i].words);
    }
}

#if !INGOT_HAVE_MESHOPT_V1
TEST(what_this_build_lacks_is_named) {
    const char *words = INGOT_HAVE_MESHOPT ? "meshoptimizer 1.0" : "INGOT_WITH_MESHOPT";
    ingot_error error =
        try_stream(NULL, (meshopt_stream){(uint8_t[64]){0xa1}, 64, 1, 4, MESHOPT_ATTRIBUTES, MESHOPT_FILTER_NONE});
    assert_error(error, INGOT_ERROR_UNSUPPORTED, words);
}
#endif

#if INGOT_HAVE_MESHOPT

// The vertex codec is the library's newest.
static void round_trip(void *elements, size_t size, uint32_t stride, meshopt_filter filter) {
    uint8_t data[4096];
    meshopt_stream stream = {data, 0, (uint32_t)(size / stride), stride, MESHOPT_ATTRIBUTES, filter};
    stream.size = meshopt_encodeVertexBuffer(data, sizeof data, elements, stream.count, stride);
    assert_int_equal(data[0], INGOT_HAVE_MESHOPT_V1 ? 0xa1 : 0xa0);
    memset(elements, 0x55, size);
    assert_string_equal(try_stream(elements, stream).message, "");
}

#define check_all_near(actual, tolerance, ...) \
    for (size_t i = 0; i < COUNT_OF(actual); i++) assert_near((actual)[i], ((double[]){__VA_ARGS__})[i], tolerance)

TEST(attributes_come_back_as_they_were) {
    uint32_t values[600], original[600];
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(values); i++) original[i] = values[i] = (uint32_t)random_next(&seed) >> i % 32;
    round_trip(values, sizeof values, 12, MESHOPT_FILTER_NONE);
    assert_memory_equal(values, original, sizeof values);

    // The densest stream that there is must pass the check on its length.
    static uint8_t zeros[4 << 14];
    round_trip(zeros, sizeof zeros, 4, MESHOPT_FILTER_NONE);
    assert_int_equal(zeros[sizeof zeros - 1], 0);
}

// The expected values follow the formulas of the extension's appendix B, which allows one unit of error.
TEST(the_octahedral_filter_gives_unit_vectors) {
    int8_t bytes[] = {0, 0, 127, 5, 127, 0, 127, -127, 0, -127, 127, 0, 127, 127, 127, 127, 21, 21, 63, 0};
    round_trip(bytes, sizeof bytes, 4, MESHOPT_FILTER_OCTAHEDRAL);
    check_all_near(bytes, 1, 0, 0, 127, 5, 127, 0, 0, -127, 0, -127, 0, 0, 0, 0, -127, 127, 73, 73, 73, 0);
    int16_t shorts[] = {-341, 341, 1023, -7, 682, 682, 1023, 0};
    round_trip(shorts, sizeof shorts, 8, MESHOPT_FILTER_OCTAHEDRAL);
    check_all_near(shorts, 1, -18918, 18918, 18918, -7, 18918, 18918, -18918, 0);
}

TEST(the_quaternion_filter_restores_the_largest_component) {
    int16_t values[] = {0, 0, 0, 2044 + 3, 2047, 0, 0, 2044 + 0, 0, -1024, 0, 2044 + 2};
    round_trip(values, sizeof values, 8, MESHOPT_FILTER_QUATERNION);
    check_all_near(values, 1, 0, 0, 0, 32767, 23170, 23170, 0, 0, -11591, 0, 30649, 0);
}

TEST(the_exponential_filter_gives_floats) {
    uint32_t values[] = {0, 0xff000003, 0x02fffff7, 0xec7fffff, 0x0a000001, 0x00800000};
    round_trip(values, sizeof values, 12, MESHOPT_FILTER_EXPONENTIAL);
    assert_floats(values, 0, 0, 1.5, -36, 8388607.0 / 1048576, 1024, -8388608);
}

TEST(the_color_filter_gives_rgba) {
    uint8_t bytes[] = {100, 20, (uint8_t)-10, 0xff, 8, 0, 2, 0x08};
    round_trip(bytes, sizeof bytes, 4, MESHOPT_FILTER_COLOR);
    check_all_near(bytes, 1, 130, 90, 90, 255, 102, 170, 102, 0);
    uint16_t shorts[] = {512, (uint16_t)-100, 11, 0x300};
    round_trip(shorts, sizeof shorts, 8, MESHOPT_FILTER_COLOR);
    check_all_near(shorts, 1, 25689, 33504, 38501, 32800);
}

TEST(indices_decode_at_both_widths_and_not_when_cut) {
    static const unsigned original[] = {0, 1, 2, 2, 1, 3, 4, 600, 5};
    for (meshopt_mode mode = MESHOPT_TRIANGLES; mode <= MESHOPT_INDICES; mode++) {
        uint8_t data[256];
        meshopt_stream stream = {data, 0, COUNT_OF(original), 4, mode, MESHOPT_FILTER_NONE};
        stream.size = mode == MESHOPT_TRIANGLES
                          ? meshopt_encodeIndexBuffer(data, sizeof data, original, stream.count)
                          : meshopt_encodeIndexSequence(data, sizeof data, original, stream.count);
        uint32_t wide[COUNT_OF(original)] = {0};
        assert_int_equal(try_stream(wide, stream).code, INGOT_OK);
        assert_memory_equal(wide, original, sizeof wide);
        uint16_t narrow[COUNT_OF(original)] = {0};
        stream.stride = 2;
        assert_int_equal(try_stream(narrow, stream).code, INGOT_OK);
        check_all_near(narrow, 0, 0, 1, 2, 2, 1, 3, 4, 600, 5);
        while (stream.size-- > 0) assert_int_equal(try_stream(NULL, stream).code, INGOT_ERROR_INVALID);
    }
}

TEST(a_stream_of_another_mode_is_refused) {
    ingot_error error =
        try_stream(NULL, (meshopt_stream){(uint8_t[64]){0xe1}, 64, 1, 4, MESHOPT_ATTRIBUTES, MESHOPT_FILTER_NONE});
    assert_error(error, INGOT_ERROR_INVALID, "does not suit its mode");
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_that_the_library_asserts_on_are_refused),
#if INGOT_HAVE_MESHOPT
        cmocka_unit_test(attributes_come_back_as_they_were),
        cmocka_unit_test(the_octahedral_filter_gives_unit_vectors),
        cmocka_unit_test(the_quaternion_filter_restores_the_largest_component),
        cmocka_unit_test(the_exponential_filter_gives_floats),
        cmocka_unit_test(the_color_filter_gives_rgba),
        cmocka_unit_test(indices_decode_at_both_widths_and_not_when_cut),
        cmocka_unit_test(a_stream_of_another_mode_is_refused),
#endif
#if !INGOT_HAVE_MESHOPT_V1
        cmocka_unit_test(what_this_build_lacks_is_named),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
