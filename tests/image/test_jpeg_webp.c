#include "codec/codec_testing.h"
#include "image/decoders.h"

#if INGOT_HAVE_JPEG
#include <jpeglib.h>
#endif
#if INGOT_HAVE_WEBP
#include <webp/encode.h>
#endif

enum {
    WIDTH = 21,
    HEIGHT = 18
};

TEST(headers_are_read_without_the_libraries) {
    // No JFIF segment; a thumbnail's frame header inside an Exif one; then stray and fill bytes.
    static char jpeg[] =
        "\xff\xd8\xff\xe1\0\x0b\xff\xc0\0\x08\x08\0\1\0\1junk\xff\xff\xc2\0\x08\x08\1\2\3\4\3\xff\xda\0\2";
    static char webp[] = "RIFF\x16\0\0\0WEBPVP8X\x0a\0\0\0\x10\0\0\0\3\3\0\1\1\0";
    ingot_image images[] = {describe_image((test_bytes){jpeg, sizeof jpeg - 1}),
                            describe_image((test_bytes){webp, sizeof webp - 1})};
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        assert_int_equal(images[i].format, i ? INGOT_IMAGE_FORMAT_WEBP : INGOT_IMAGE_FORMAT_JPEG);
        assert_int_equal(images[i].width, 0x304);
        assert_int_equal(images[i].height, 0x102);
        assert_int_equal(images[i].has_alpha, i);
        for (size_t size = 12; size < images[i].size; size++) {
            assert_int_equal(try_decode(images[i].data, size, NULL).code, INGOT_ERROR_INVALID);
        }
    }
    assert_int_equal(ingot_can_decode(INGOT_IMAGE_FORMAT_JPEG), INGOT_HAVE_JPEG);
    assert_int_equal(ingot_can_decode(INGOT_IMAGE_FORMAT_WEBP), INGOT_HAVE_WEBP);
    ingot_error error = try_decode(jpeg, sizeof jpeg - 1, NULL);
    assert_error(error, INGOT_HAVE_JPEG ? INGOT_ERROR_INVALID : INGOT_ERROR_UNSUPPORTED,
                 INGOT_HAVE_JPEG ? "JPEG" : "INGOT_WITH_JPEG");
    error = try_decode(webp, sizeof webp - 1, NULL);
    assert_error(error, INGOT_HAVE_WEBP ? INGOT_ERROR_INVALID : INGOT_ERROR_UNSUPPORTED,
                 INGOT_HAVE_WEBP ? "WebP" : "INGOT_WITH_WEBP");
}

#if INGOT_HAVE_JPEG || INGOT_HAVE_WEBP

// Smooth, so that lossy coding keeps it.
static uint8_t gradient(size_t pixel, size_t channel) {
    size_t x = pixel % WIDTH, y = pixel / WIDTH;
    return (uint8_t)(size_t[]){40 + 3 * x, 200 - 3 * y, 90, 255 - x}[channel];
}

static uint8_t opaque_gradient(size_t pixel, size_t channel) {
    return channel == 3 ? 255 : gradient(pixel, channel);
}

// Frees the file. Returns whether it was converted from CMYK.
static bool check_file(test_bytes file, uint8_t (*expected)(size_t pixel, size_t channel), int tolerance) {
    const ingot_pixels *pixels = decode_or_fail(file, NULL);
    assert_int_equal(pixels->levels[0].width, WIDTH);
    assert_int_equal(pixels->levels[0].height, HEIGHT);
    const uint8_t *samples = pixels->levels[0].data;
    for (size_t i = 0; i < pixels->levels[0].size; i++)
        assert_near(samples[i], expected(i / 4, i % 4), i % 4 < 3 ? tolerance : 0);
    bool was_cmyk = pixels->converted_from_cmyk;
    ingot_pixels_free(pixels);
    free(file.data);
    return was_cmyk;
}

#endif
#if INGOT_HAVE_JPEG

typedef struct test_jpeg {
    J_COLOR_SPACE given, stored;
    bool progressive;
    const jpeg_scan_info *scans;
    int scan_count;
} test_jpeg;

static test_bytes make_jpeg(test_jpeg kind) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct state = {.err = jpeg_std_error(&errors)};
    unsigned char *data = NULL;
    unsigned long size = 0;
    size_t channels = kind.given == JCS_GRAYSCALE ? 1 : kind.given == JCS_RGB ? 3 : 4;
    jpeg_create_compress(&state);
    jpeg_mem_dest(&state, &data, &size);
    state.image_width = WIDTH;
    state.image_height = HEIGHT;
    state.input_components = (int)channels;
    state.in_color_space = kind.given;
    jpeg_set_defaults(&state);
    jpeg_set_colorspace(&state, kind.stored);
    jpeg_set_quality(&state, 100, TRUE);
    state.scan_info = kind.scans;
    state.num_scans = kind.scan_count;
    if (kind.progressive) jpeg_simple_progression(&state);
    jpeg_start_compress(&state, TRUE);
    for (size_t y = 0; y < HEIGHT; y++) {
        JSAMPLE row[4 * WIDTH];
        for (size_t i = 0; i < WIDTH * channels; i++) row[i] = gradient(y * WIDTH + i / channels, i % channels);
        jpeg_write_scanlines(&state, (JSAMPROW[]){row}, 1);
    }
    jpeg_finish_compress(&state);
    jpeg_destroy_compress(&state);
    return (test_bytes){(char *)data, size};
}

static uint8_t grey_gradient(size_t pixel, size_t channel) {
    return channel == 3 ? 255 : gradient(pixel, 0);
}

static uint8_t inked_gradient(size_t pixel, size_t channel) {
    return (uint8_t)(channel == 3 ? 255 : gradient(pixel, channel) * gradient(pixel, 3) / 255);
}

TEST(every_kind_of_jpeg_decodes) {
    assert_false(check_file(make_jpeg((test_jpeg){.given = JCS_RGB, .stored = JCS_YCbCr}), opaque_gradient, 5));
    assert_false(check_file(make_jpeg((test_jpeg){.given = JCS_RGB, .stored = JCS_YCbCr, .progressive = true}),
                            opaque_gradient, 5));
    assert_false(check_file(make_jpeg((test_jpeg){.given = JCS_RGB, .stored = JCS_RGB}), opaque_gradient, 1));
    assert_false(check_file(make_jpeg((test_jpeg){.given = JCS_GRAYSCALE, .stored = JCS_GRAYSCALE}), grey_gradient, 1));
    assert_true(check_file(make_jpeg((test_jpeg){.given = JCS_CMYK, .stored = JCS_CMYK}), inked_gradient, 2));
    assert_true(check_file(make_jpeg((test_jpeg){.given = JCS_CMYK, .stored = JCS_YCCK}), inked_gradient, 5));
}

// Noise, so that it is large enough for a second thread.
static test_bytes make_noisy_jpeg(uint32_t height, int across, int down, unsigned restart_interval) {
    enum {
        NOISY_WIDTH = 401
    };
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct state = {.err = jpeg_std_error(&errors)};
    unsigned char *data = NULL;
    unsigned long size = 0;
    uint64_t seed = height;
    jpeg_create_compress(&state);
    jpeg_mem_dest(&state, &data, &size);
    state.image_width = NOISY_WIDTH;
    state.image_height = height;
    state.input_components = 3;
    state.in_color_space = JCS_RGB;
    jpeg_set_defaults(&state);
    jpeg_set_quality(&state, 100, TRUE);
    state.comp_info[0].h_samp_factor = across;
    state.comp_info[0].v_samp_factor = down;
    state.restart_interval = restart_interval;
    jpeg_start_compress(&state, TRUE);
    for (uint32_t y = 0; y < height; y++) {
        JSAMPLE row[3 * NOISY_WIDTH];
        for (size_t i = 0; i < sizeof row; i++) row[i] = (JSAMPLE)random_next(&seed);
        jpeg_write_scanlines(&state, (JSAMPROW[]){row}, 1);
    }
    jpeg_finish_compress(&state);
    jpeg_destroy_compress(&state);
    return (test_bytes){(char *)data, size};
}

TEST(a_large_jpeg_decodes_alike_on_two_threads) {
    const ingot_decode_options one = {.host.thread_count = 1}, two = {.host.thread_count = 2};
    for (uint32_t round = 0; round < 12; round++) {
        test_bytes file = make_noisy_jpeg(256 + 7 * round, 1 + round % 2, 1 + round / 2 % 2, round % 3 ? 0 : 5);
        ingot_image image = describe_image(file);
        assert_true(is_worth_two_threads(&image));
        const ingot_pixels *alone = decode_or_fail(file, &one), *shared = decode_or_fail(file, &two);
        assert_true(memcmp(alone->levels->data, shared->levels->data, alone->levels->size) == 0);
        assert_int_equal(try_decode(file.data, file.size - 2, &two).code, INGOT_OK);
        assert_int_equal(try_decode(file.data, file.size - 2000, &two).code, INGOT_ERROR_INVALID);
        ingot_pixels_free(alone);
        ingot_pixels_free(shared);
        free(file.data);
    }
}

TEST(a_cut_jpeg_gives_no_made_up_pixels) {
    for (int progressive = 0; progressive < 2; progressive++) {
        test_bytes file = make_jpeg((test_jpeg){.given = JCS_RGB, .stored = JCS_YCbCr, .progressive = progressive});
        for (size_t size = 3; size < file.size; size++) {
            bool lacks_only_its_end = size + 2 >= file.size;
            assert_int_equal(try_decode(file.data, size, NULL).code,
                             lacks_only_its_end ? INGOT_OK : INGOT_ERROR_INVALID);
        }
        free(file.data);
    }
}

TEST(endless_scans_are_refused) {
    jpeg_scan_info scans[128];
    for (int i = 0; i < 128; i++) {
        scans[i] = (jpeg_scan_info){.comps_in_scan = 1, .Ss = i % 64, .Se = i % 64, .Ah = i / 64, .Al = 1 - i / 64};
    }
    test_bytes file = make_jpeg((test_jpeg){JCS_GRAYSCALE, JCS_GRAYSCALE, false, scans, 128});
    ingot_error error = try_decode(file.data, file.size, NULL);
    assert_error(error, INGOT_ERROR_INVALID, "over 100 scans");
    free(file.data);
}

#endif
#if INGOT_HAVE_WEBP

static test_bytes make_webp(uint8_t (*sample)(size_t pixel, size_t channel), bool lossless) {
    uint8_t rgba[4 * WIDTH * HEIGHT], *data = NULL;
    for (size_t i = 0; i < sizeof rgba; i++) rgba[i] = sample(i / 4, i % 4);
    size_t size = lossless ? WebPEncodeLosslessRGBA(rgba, WIDTH, HEIGHT, 4 * WIDTH, &data)
                           : WebPEncodeRGBA(rgba, WIDTH, HEIGHT, 4 * WIDTH, 100, &data);
    test_bytes file = copy_exactly(data, size);
    WebPFree(data);
    assert_int_equal(describe_image(file).has_alpha, sample == gradient);
    return file;
}

TEST(every_kind_of_webp_decodes) {
    check_file(make_webp(gradient, true), gradient, 0);
    check_file(make_webp(opaque_gradient, true), opaque_gradient, 0);
    check_file(make_webp(gradient, false), gradient, 8);
    check_file(make_webp(opaque_gradient, false), opaque_gradient, 8);
}

TEST(an_animated_webp_is_refused) {
    test_bytes file = make_webp(gradient, false);
    file.data[20] |= 2;
    ingot_error error = try_decode(file.data, file.size, NULL);
    assert_error(error, INGOT_ERROR_UNSUPPORTED, "animated");
    free(file.data);
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers_are_read_without_the_libraries),
#if INGOT_HAVE_JPEG
        cmocka_unit_test(every_kind_of_jpeg_decodes),
        cmocka_unit_test(a_large_jpeg_decodes_alike_on_two_threads),
        cmocka_unit_test(a_cut_jpeg_gives_no_made_up_pixels),
        cmocka_unit_test(endless_scans_are_refused),
#endif
#if INGOT_HAVE_WEBP
        cmocka_unit_test(every_kind_of_webp_decodes),
        cmocka_unit_test(an_animated_webp_is_refused),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
