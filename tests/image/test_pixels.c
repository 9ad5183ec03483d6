// Mips, options and sets. The pixels come through the decode callback, so that no library is needed.
#include "base/atomic.h"
#include "codec/codec_testing.h"
#include "support/hosts.h"

typedef struct fake_decoder {
    const uint8_t *rgba;  // NULL: it refuses.
    shared_number calls;
} fake_decoder;

static bool copy_pixels(void *user, const ingot_image *image, uint8_t *rgba) {
    fake_decoder *fake = user;
    shared_add(&fake->calls, 1);
    if (fake->rgba) memcpy(rgba, fake->rgba, 4 * (size_t)image->width * image->height);
    return fake->rgba != NULL;
}

static const ingot_pixels *chain_of(const void *rgba, uint32_t width, uint32_t height, ingot_pixel_content content,
                                    uint32_t bit_depth) {
    test_bytes file = make_test_ktx2(INGOT_KTX2_UASTC, width, height, 1);
    const ingot_pixels *pixels =
        decode_or_fail(file, &(ingot_decode_options){.decoder = {copy_pixels, &(fake_decoder){.rgba = rgba}},
                                                     .bit_depth = bit_depth,
                                                     .mips = true,
                                                     .content = content});
    free(file.data);
    return pixels;
}

#define BLACK_AND_WHITE "\0\0\0\0\xff\xff\xff\xff"

static void check_mean(const void *pair, ingot_pixel_content content, const uint8_t narrow[4], const uint16_t wide[4]) {
    const ingot_pixels *pixels = chain_of(pair, 2, 1, content, 8);
    assert_int_equal(pixels->level_count, 2);
    assert_memory_equal(pixels->levels[0].data, pair, 8);
    assert_memory_equal(pixels->levels[1].data, narrow, 4);
    ingot_pixels_free(pixels);
    pixels = chain_of(pair, 1, 2, content, 16);
    for (size_t i = 0; i < 4; i++) assert_near(((const uint16_t *)pixels->levels[1].data)[i], wide[i], 1);
    ingot_pixels_free(pixels);
}

TEST(each_content_is_averaged_in_its_own_way) {
    check_mean(BLACK_AND_WHITE, INGOT_CONTENT_DATA, (uint8_t[]){128, 128, 128, 128},
               (uint16_t[]){32768, 32768, 32768, 32768});
    // Half of white's light is 0.735357 in sRGB.
    check_mean(BLACK_AND_WHITE, INGOT_CONTENT_COLOR, (uint8_t[]){188, 188, 188, 128},
               (uint16_t[]){48192, 48192, 48192, 32768});
    // Between +X and +Z. 128 stands for 1/255, not for 0.
    check_mean("\xff\x80\x80\0\x80\x80\xff\x10", INGOT_CONTENT_NORMALS, (uint8_t[]){218, 128, 218, 8},
               (uint16_t[]){55937, 32948, 55937, 2056});
    check_mean(BLACK_AND_WHITE, INGOT_CONTENT_NORMALS, (uint8_t[]){128, 128, 255, 128},
               (uint16_t[]){32768, 32768, 65535, 32768});
}

TEST(an_odd_size_loses_no_texel) {
    const ingot_pixels *pixels =
        chain_of((uint8_t[5 * 3 * 4]){[0] = 150, [4 * 7 + 1] = 150, [4 * 14 + 2] = 150}, 5, 3, INGOT_CONTENT_DATA, 8);
    assert_int_equal(pixels->level_count, 3);
    assert_true(pixels->levels[1].width == 2 && pixels->levels[1].height == 1 && pixels->levels[1].size == 8);
    assert_memory_equal(pixels->levels[1].data, ((uint8_t[]){20, 10, 0, 0, 0, 10, 20, 0}), 8);
    assert_memory_equal(pixels->levels[2].data, ((uint8_t[]){10, 10, 10, 0}), 4);
    ingot_pixels_free(pixels);
}

TEST(a_flat_colour_stays_as_it_is) {
    uint8_t rgba[7 * 6 * 4];
    for (int code = 0; code < 256; code++) {
        memset(rgba, code, sizeof rgba);
        const ingot_pixels *pixels = chain_of(rgba, 7, 6, INGOT_CONTENT_COLOR, code % 85 ? 8 : 16);
        for (size_t i = 0; i < pixels->level_count; i++) {
            const uint8_t *samples = pixels->levels[i].data;
            for (size_t j = 0; j < pixels->levels[i].size; j++) assert_int_equal(samples[j], code);
        }
        ingot_pixels_free(pixels);
    }
}

TEST(what_cannot_be_decoded_says_why) {
    test_bytes file = make_test_ktx2(INGOT_KTX2_ETC1S, 64, 64, 1);
    ingot_image_decoder refusing = {copy_pixels, &(fake_decoder){0}};
    const struct {
        ingot_decode_options options;
        ingot_image_status status;
        ingot_error_code code;
        const char *words;
    } cases[] = {
        {{.mips = true}, INGOT_IMAGE_OK, INGOT_ERROR_INVALID, "Huffman table is invalid"},
        {{.decoder = refusing}, INGOT_IMAGE_OK, INGOT_ERROR_INVALID, "Huffman table is invalid"},
        {{.decoder = refusing, .memory_limit = 10000}, INGOT_IMAGE_OK, INGOT_ERROR_LIMIT, "memory_limit"},
        {{.bit_depth = 32}, INGOT_IMAGE_OK, INGOT_ERROR_ARGUMENT, "not 8 or 16"},
        {{.content = (ingot_pixel_content)3}, INGOT_IMAGE_OK, INGOT_ERROR_ARGUMENT, "content"},
        {{.decoder = refusing}, INGOT_IMAGE_TOO_LARGE, INGOT_ERROR_LIMIT, "limits.image_pixels"},
        {{.decoder = refusing}, INGOT_IMAGE_SKIPPED, INGOT_ERROR_ARGUMENT, "skip_images"},
    };
    ingot_image image = describe_image(file);
    ingot_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        image.status = cases[i].status;
        assert_null(ingot_decode_image(&image, &cases[i].options, &error));
        assert_error(error, cases[i].code, cases[i].words);
    }
    image.status = INGOT_IMAGE_OK;
    image.width = 1;
    assert_null(ingot_decode_image(&image, NULL, &error));
    assert_error(error, INGOT_ERROR_INVALID, "do not describe its bytes");
    free(file.data);
}

enum {
    SHARED,
    UNUSED,
    MISSING,
    DAMAGED,
    PLAIN,
    IMAGE_COUNT
};

typedef struct textured_model {
    test_bytes ktx2, png, damaged;
    ingot_image images[IMAGE_COUNT];
    ingot_material material;
    ingot_model model;
} textured_model;

static const ingot_texture_slot slots[] = {
    {.role = INGOT_ROLE_BASE_COLOR, .color_space = INGOT_COLOR_SPACE_SRGB, .image = SHARED},
    {.role = INGOT_ROLE_METALLIC_ROUGHNESS, .image = SHARED},
    {.role = INGOT_ROLE_NORMAL, .image = SHARED},
    {.role = INGOT_ROLE_OCCLUSION, .image = MISSING},
    {.role = INGOT_ROLE_EMISSIVE, .image = DAMAGED},
    {.role = INGOT_ROLE_ANISOTROPY, .image = INGOT_NONE},
    {.role = INGOT_ROLE_CLEARCOAT, .image = PLAIN},
};

static int make_model(void **state) {
    static textured_model made;
    const test_png black_and_white = {2, 1, 4, .samples = (uint16_t[]){0, 0, 255, 255}};
    made.ktx2 = make_test_ktx2(INGOT_KTX2_ETC1S, 2, 1, 1);
    made.png = make_test_png(&black_and_white);
    made.damaged = make_test_png(&black_and_white);
    made.damaged.data[45] ^= 1;
    made.images[SHARED] = made.images[UNUSED] = describe_image(made.ktx2);
    made.images[MISSING] = (ingot_image){.status = INGOT_IMAGE_MISSING};
    made.images[DAMAGED] = describe_image(made.damaged);
    made.images[PLAIN] = describe_image(made.png);
    made.material = (ingot_material){.slots = slots, .slot_count = COUNT_OF(slots)};
    made.model = (ingot_model){
        .images = made.images, .image_count = IMAGE_COUNT, .materials = &made.material, .material_count = 1};
    *state = &made;
    return 0;
}

static int free_model(void **state) {
    textured_model *made = *state;
    free(made->ktx2.data);
    free(made->png.data);
    free(made->damaged.data);
    return 0;
}

TEST(a_set_decodes_each_image_once_and_outlasts_bad_ones) {
    const textured_model *made = *state;
    for (uint32_t threads = 1; threads <= 3; threads++) {
        fake_decoder fake = {.rgba = (const uint8_t *)BLACK_AND_WHITE};
        ingot_decode_options options = {.host.thread_count = threads, .decoder = {copy_pixels, &fake}, .mips = true};
        ingot_error error;
        const ingot_pixel_set *set = ingot_decode_images(&made->model, &options, &error);
        assert_string_equal(error.message, "");
        assert_int_equal(shared_peek(&fake.calls), INGOT_HAVE_PNG ? 1 : 3);
        assert_int_equal(set->failure_count, INGOT_HAVE_PNG ? 2 : 1);
        assert_true(set->images[UNUSED].level_count == 0 && set->images[UNUSED].failure == INGOT_OK);
        assert_int_equal(set->images[MISSING].failure, INGOT_ERROR_FILE);
        assert_int_equal(set->images[DAMAGED].failure, INGOT_HAVE_PNG ? INGOT_ERROR_INVALID : INGOT_OK);
        assert_int_equal(strstr(set->images[DAMAGED].message, "PNG image is damaged") != NULL, INGOT_HAVE_PNG);
        for (size_t i = 0; i < 3; i++) {
            const ingot_pixels *pixels = ingot_slot_pixels(set, &slots[i]);
            assert_ptr_equal(pixels->levels[0].data, set->images[SHARED].levels[0].data);
            assert_int_equal(((const uint8_t *)pixels->levels[1].data)[2], ((int[]){188, 128, 255})[i]);
        }
        assert_null(ingot_slot_pixels(set, &slots[3]));
        assert_null(ingot_slot_pixels(set, &slots[5]));
        assert_null(ingot_slot_pixels(set, NULL));
        assert_memory_equal(ingot_slot_pixels(set, &slots[6])->levels[0].data, BLACK_AND_WHITE, 8);
        ingot_pixel_set_free(set);
    }
}

static bool count_decode_stage(void *user, const char *stage, float fraction) {
    assert_string_equal(stage, "decode");
    return counting_progress(user).update(user, stage, fraction);
}

TEST(any_failed_allocation_or_cancellation_is_a_clean_error) {
    const textured_model *made = *state;
    call_counter counter = {0};
    ingot_decode_options options = {.host = {.allocator = counting_allocator(&counter),
                                             .progress = {count_decode_stage, &counter},
                                             .thread_count = 1},
                                    .decoder = {copy_pixels, &(fake_decoder){.rgba = (const uint8_t *)BLACK_AND_WHITE}},
                                    .mips = true};
    for (int alone = 0; alone < 2; alone++) {
        bool was_refused = true;
        for (uint64_t granted = 0; was_refused; granted++) {
            fail_call_after(&counter, granted);
            ingot_error error;
            if (alone) ingot_pixels_free(ingot_decode_image(&made->images[PLAIN], &options, &error));
            if (!alone) ingot_pixel_set_free(ingot_decode_images(&made->model, &options, &error));
            was_refused = counter.call_count >= counter.first_failure;
            assert_int_equal(error.code == INGOT_ERROR_MEMORY || error.code == INGOT_ERROR_CANCELLED, was_refused);
            assert_int_equal(counter.held, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_content_is_averaged_in_its_own_way),
        cmocka_unit_test(an_odd_size_loses_no_texel),
        cmocka_unit_test(a_flat_colour_stays_as_it_is),
        cmocka_unit_test(what_cannot_be_decoded_says_why),
        cmocka_unit_test(a_set_decodes_each_image_once_and_outlasts_bad_ones),
        cmocka_unit_test(any_failed_allocation_or_cancellation_is_a_clean_error),
    };
    return cmocka_run_group_tests(tests, make_model, free_model);
}
