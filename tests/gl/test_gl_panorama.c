// Radiance files, as the library reads them. How a panorama lights a scene is tested with the tracer.
#include <string.h>

#include "canvas.h"
#include "gl/radiance.h"

#define HEADER "#?RADIANCE\n# A comment\nFORMAT=32-bit_rle_rgbe\n\n"
// Two rows of four pixels, whose reds are 128, 128, 128, 200 and 130, 131, 132, 133, at an exponent that keeps them so.
#define TOP_IN_RUNS "\2\2\0\4\x83\x80\1\xc8\x84\7\x84\x09\x84\x88"
#define TOP_IN_OLD_RUNS "\x80\7\x09\x88\1\1\1\2\xc8\7\x09\x88"
#define BOTTOM "\x82\7\x09\x88\x83\7\x09\x88\x84\7\x09\x88\x85\7\x09\x88"
#define WHOLE_FILE_IN_RUNS HEADER "-Y 2 +X 4\n" TOP_IN_RUNS BOTTOM
#define BYTES(text) text, sizeof(text) - 1

static void check_reds(const char *bytes, size_t size, const float expected[2][4]) {
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    radiance_file file;
    assert_true(ingot__gl_open_radiance(work, &file, (const uint8_t *)bytes, size));
    assert_true(file.width == 4 && file.height == 2);
    for (uint32_t i = 0, y; i < 2; i++) {
        assert_true(ingot__gl_read_radiance_row(work, &file, &y));
        for (size_t x = 0; x < 4; x++) assert_floats(&file.row[x], 0, expected[y][x] + 0.5, 7.5, 9.5);
    }
    ingot__job_finish(work);
}

TEST(each_encoding_and_order_gives_the_same_pixels) {
    const float upright[2][4] = {{128, 128, 128, 200}, {130, 131, 132, 133}};
    const float turned[2][4] = {{133, 132, 131, 130}, {200, 128, 128, 128}};
    check_reds(BYTES(WHOLE_FILE_IN_RUNS), upright);
    check_reds(BYTES("#?RGBE\r\n\r\n-Y 2 +X 4\r\n" TOP_IN_OLD_RUNS BOTTOM), upright);
    check_reds(BYTES(HEADER "+Y 2 -X 4\n" TOP_IN_RUNS BOTTOM), turned);
}

static void check_refusal(const char *bytes, size_t size, ingot_error_code code, const char *words) {
    ingot_error error;
    assert_false(ingot_gl_load_panorama(test_gl, bytes, size, &error));
    assert_int_equal(error.code, code);
    if (!strstr(error.message, words)) fail_msg("%s", error.message);
}

TEST(a_bad_file_is_refused_with_its_fault) {
    check_refusal(BYTES("\x89PNG"), INGOT_ERROR_FORMAT, "not a Radiance");
    check_refusal(BYTES("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n"), INGOT_ERROR_UNSUPPORTED, "FORMAT");
    check_refusal(BYTES(HEADER "+X 4 -Y 2\n"), INGOT_ERROR_INVALID, "-Y 512 +X 1024");
    check_refusal(BYTES(HEADER "-Y 4294967298 +X 4\n"), INGOT_ERROR_INVALID, "32767");
    check_refusal(BYTES(HEADER "-Y 2 +X 5\n" TOP_IN_RUNS), INGOT_ERROR_INVALID, "row 1 of 2 has another width");
    check_refusal(BYTES(HEADER "-Y 2 +X 4\n\2\2\0\4\x85\x80"), INGOT_ERROR_INVALID, "does not fit");
    check_refusal(BYTES(HEADER "-Y 2 +X 4\n\1\1\1\1"), INGOT_ERROR_INVALID, "does not fit");
    check_refusal(BYTES(HEADER "-Y 2 +X 2\n" TOP_IN_OLD_RUNS), INGOT_ERROR_INVALID, "does not fit");
    check_refusal(BYTES(HEADER "-Y 2 +X 4\n" TOP_IN_RUNS), INGOT_ERROR_TRUNCATED, "row 2 of 2");
    for (size_t size = 0; size < sizeof(WHOLE_FILE_IN_RUNS) - 1; size++)
        assert_false(ingot_gl_load_panorama(test_gl, WHOLE_FILE_IN_RUNS, size, NULL));
}

TEST(senseless_pixels_and_a_missing_panorama_are_refused) {
    ingot_error error;
    assert_false(ingot_gl_set_panorama(test_gl, (const ingot_vec3[]){{1, 1, 1}, {1, -1, 1}}, 2, 1, &error));
    assert_non_null(strstr(error.message, "pixel 1 of row 0"));
    assert_false(ingot_gl_set_panorama(test_gl, NULL, 2, 1, NULL));

    ingot_gl_trace_options options = {
        .view = front_view(INGOT_GL_PASS_SHADED, INGOT_GL_ENVIRONMENT_PANORAMA), .width = 1, .height = 1};
    ingot_gl_tracer *tracer = ingot_gl_tracer_create(test_gl, &(ingot_flat_scene){0}, NULL, &options, NULL);
    assert_non_null(tracer);
    assert_false(ingot_gl_trace(tracer, 1, NULL, &error));
    assert_non_null(strstr(error.message, "ingot_gl_set_panorama"));
    ingot_gl_tracer_free(tracer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_encoding_and_order_gives_the_same_pixels),
        cmocka_unit_test(a_bad_file_is_refused_with_its_fault),
        cmocka_unit_test(senseless_pixels_and_a_missing_panorama_are_refused),
    };
    return open_canvas() ? close_canvas(cmocka_run_group_tests(tests, NULL, NULL)) : EXIT_SKIPPED;
}
