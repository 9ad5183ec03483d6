#include "codec/codec_testing.h"

TEST(the_levels_are_handed_out) {
    for (ingot_ktx2_encoding encoding = INGOT_KTX2_ETC1S; encoding <= INGOT_KTX2_UASTC; encoding++) {
        bool is_etc1s = encoding == INGOT_KTX2_ETC1S;
        test_bytes file = make_test_ktx2(encoding, 12, 4, 4);
        ingot_image image = describe_image(file);
        assert_int_equal(image.format, INGOT_IMAGE_FORMAT_KTX2);
        assert_true(image.width == 12 && image.height == 4 && image.has_alpha == is_etc1s);
        ingot_ktx2 ktx2;
        assert_true(ingot_read_ktx2(&ktx2, &image, NULL));
        assert_int_equal(ktx2.encoding, encoding);
        assert_int_equal(ktx2.supercompression, is_etc1s ? INGOT_KTX2_BASIS_LZ : INGOT_KTX2_UNCOMPRESSED);
        assert_int_equal(ktx2.color_space, is_etc1s ? INGOT_COLOR_SPACE_SRGB : INGOT_COLOR_SPACE_LINEAR);
        assert_int_equal(ktx2.global_data_size, is_etc1s ? 112 : 0);
        assert_null(ktx2.key_values);
        assert_true(ktx2.level_count == 4 && ktx2.depth == 1 && ktx2.layer_count == 1 && ktx2.face_count == 1);
        for (size_t i = 0; i < 4; i++) {
            const ingot_ktx2_level *level = &ktx2.levels[i];
            assert_int_equal(level->width, ((int[]){12, 6, 3, 1})[i]);
            assert_int_equal(level->height, ((int[]){4, 2, 1, 1})[i]);
            assert_int_equal(level->size, ((int[]){48, 32, 16, 16})[i]);
            assert_int_equal(level->uncompressed_size, is_etc1s ? 0 : level->size);
            assert_true(level->data[0] == i && level->data[level->size - 1] == i);
        }
        for (size_t size = 12; size < file.size; size++) {
            assert_int_equal(try_decode(file.data, size, NULL).code, INGOT_ERROR_INVALID);
        }
        free(file.data);
    }
}

TEST(each_fault_is_named) {
    static const struct {
        ingot_ktx2_encoding encoding;
        uint32_t offset, value;
        const char *words;
    } cases[] = {
        {INGOT_KTX2_UASTC, 12, 37, "vkFormat"},
        {INGOT_KTX2_UASTC, 20, 0, "width or height"},
        {INGOT_KTX2_UASTC, 20, 64, "does not fit its width"},
        {INGOT_KTX2_UASTC, 36, 2, "face count"},
        {INGOT_KTX2_UASTC, 40, 5, "more levels"},
        {INGOT_KTX2_UASTC, 40, 33, "more levels"},
        {INGOT_KTX2_UASTC, 44, 9, "scheme"},
        {INGOT_KTX2_UASTC, 44, 1, "only one of ETC1S and BasisLZ"},
        {INGOT_KTX2_UASTC, 48, 16, "section lies outside"},
        {INGOT_KTX2_UASTC, 52, 0, "no format descriptor"},
        {INGOT_KTX2_UASTC, 52, 28, "wrong size"},
        {INGOT_KTX2_UASTC, 84, UINT32_MAX, "level is empty or lies outside"},
        {INGOT_KTX2_UASTC, 88, 0, "level is empty or lies outside"},
        {INGOT_KTX2_UASTC, 96, 1, "two different sizes"},
        {INGOT_KTX2_ETC1S, 32, UINT32_MAX, "cut short"},
        {INGOT_KTX2_ETC1S, 72, 4, "cut short"},
        {INGOT_KTX2_ETC1S, 168, UINT32_MAX, "cut short"},
        {INGOT_KTX2_ETC1S, 200, 57, "slice lies outside"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_bytes file = make_test_ktx2(cases[i].encoding, 8, 8, 1);
        ingot_image image = describe_image(file);
        memcpy(file.data + cases[i].offset, &cases[i].value, sizeof cases[i].value);
        ingot_ktx2 ktx2;
        ingot_error error;
        assert_false(ingot_read_ktx2(&ktx2, &image, &error));
        assert_error(error, INGOT_ERROR_INVALID, cases[i].words);
        assert_int_equal(ktx2.level_count, 0);
        free(file.data);
    }
}

TEST(other_formats_are_not_ktx2) {
    test_bytes file = make_test_png(&(test_png){.width = 1, .height = 1});
    ingot_image image = describe_image(file);
    ingot_ktx2 ktx2;
    ingot_error error;
    assert_false(ingot_read_ktx2(&ktx2, &image, &error));
    assert_error(error, INGOT_ERROR_FORMAT, "not KTX2");
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_levels_are_handed_out),
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(other_formats_are_not_ktx2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
