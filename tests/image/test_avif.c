// AVIF and EXT_texture_avif. The fixtures are lossless: texel (x, y) is (40x, 60y, 200, 255 - 50x) with alpha, and
// (200x + 1, 300y, 1023) in ten bits.
#include "support/processing.h"
#include "support/textured.h"

#define WITH_ALPHA SOURCE_DIR "/tests/image/fixtures/rgba-6x4.avif"
#define TEN_BITS SOURCE_DIR "/tests/image/fixtures/rgb10-5x3.avif"

TEST(the_header_needs_no_library) {
    test_bytes file = read_whole_file(WITH_ALPHA), deep_file = read_whole_file(TEN_BITS);
    ingot_image image = describe_image(file), deep = describe_image(deep_file);
    assert_int_equal(image.format, INGOT_IMAGE_FORMAT_AVIF);
    assert_true(image.width == 6 && image.height == 4 && image.bit_depth == 8 && image.has_alpha);
    assert_true(deep.width == 5 && deep.height == 3 && deep.bit_depth == 16 && !deep.has_alpha);
    assert_int_equal(ingot_can_decode(INGOT_IMAGE_FORMAT_AVIF), INGOT_HAVE_AVIF);
    free(file.data);
    free(deep_file.data);
}

TEST(pixels_need_libavif) {
    test_bytes file = read_whole_file(WITH_ALPHA), deep_file = read_whole_file(TEN_BITS);
    ingot_image image = describe_image(file), deep = describe_image(deep_file);
    ingot_error error;
    const ingot_pixels *pixels = ingot_decode_image(&image, NULL, &error);
    const ingot_pixels *deep_pixels = ingot_decode_image(&deep, &(ingot_decode_options){.bit_depth = 16}, NULL);
    if (INGOT_HAVE_AVIF) {
        for (size_t i = 0; i < 24; i++) {
            const uint8_t expected[] = {(uint8_t)(i % 6 * 40), (uint8_t)(i / 6 * 60), 200, (uint8_t)(255 - i % 6 * 50)};
            assert_memory_equal((const uint8_t *)pixels->levels[0].data + 4 * i, expected, 4);
        }
        const uint16_t *samples = deep_pixels->levels[0].data;
        assert_near(samples[4], 201 * 65535.0 / 1023, 1);
        assert_true(samples[6] == 65535 && samples[7] == 65535);
    } else {
        assert_error(error, INGOT_ERROR_UNSUPPORTED, "INGOT_WITH_AVIF");
    }
    ingot_pixels_free(pixels);
    ingot_pixels_free(deep_pixels);
    free(file.data);
    free(deep_file.data);
}

// Each copy has exactly its size, so that a sanitizer sees any read past it.
TEST(a_cut_or_changed_file_gives_an_error_or_pixels) {
    test_bytes file = read_whole_file(WITH_ALPHA);
    size_t refused = 0;
    for (size_t i = 0; i < 2 * file.size; i++) {
        size_t size = MIN(i + 1, file.size);
        uint8_t *bytes = malloc(size);
        memcpy(bytes, file.data, size);
        if (i >= file.size) bytes[i - file.size] ^= 0x11;
        ingot_image image;
        ingot_error error;
        const ingot_pixels *pixels = NULL;
        if (ingot_image_from_memory(&image, bytes, size, &error)) {
            pixels = ingot_decode_image(&image, &(ingot_decode_options){.memory_limit = 1 << 24}, &error);
        }
        assert_int_equal(pixels != NULL, error.code == INGOT_OK);
        assert_true(size == file.size || !pixels);
        refused += !pixels;
        ingot_pixels_free(pixels);
        free(bytes);
    }
    assert_true(refused > file.size);
    free(file.data);
}

TEST(a_texture_takes_its_fallback_only_without_libavif) {
    test_bytes file = read_whole_file(WITH_ALPHA), png = paint_png(paint_photo, 2, 2);
    test_document doc = {0};
    add_view(&doc, file.data, file.size, "");
    add_view(&doc, png.data, png.size, "");
    const ingot_model *loaded =
        load_document(&doc,
                      "'extensionsUsed':['EXT_texture_avif'],'extensionsRequired':['EXT_texture_avif'],"
                      "'images':[{'bufferView':0,'mimeType':'image/avif'},{'bufferView':1,'mimeType':'image/png'}],"
                      "'textures':[{'source':1,'extensions':{'EXT_texture_avif':{'source':0}}},"
                      "{'extensions':{'EXT_texture_avif':{'source':0}}},{'source':1}]",
                      NULL);
    const ingot_model *model = reopen_as_artifact(loaded);
    assert_int_equal(model->textures[0].image, INGOT_HAVE_AVIF ? 0 : 1);
    assert_int_equal(model->textures[0].avif_image, 0);
    assert_int_equal(model->textures[1].image, 0);
    assert_int_equal(model->textures[2].avif_image, INGOT_NONE);
    assert_int_equal(model->images[0].size, file.size);
    assert_int_equal(model->report.warning_count, !INGOT_HAVE_AVIF);
    if (!INGOT_HAVE_AVIF) assert_reported_at(model, "image-undecodable", "/images/0");
    ingot_free(model);
    ingot_free(loaded);
    free(file.data);
    free(png.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_header_needs_no_library),
        cmocka_unit_test(pixels_need_libavif),
        cmocka_unit_test(a_cut_or_changed_file_gives_an_error_or_pixels),
        cmocka_unit_test(a_texture_takes_its_fallback_only_without_libavif),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
