// Basis Universal to RGBA8 and to each block format. tests/gl/test_gl_textures.c checks what the blocks decode to.
#include "base/checked.h"
#include "codec/codec_testing.h"
#include "support/hosts.h"
#include "support/ktx2.h"

enum {
    ALL_FORMATS = 0xff,
    BC_FORMATS = INGOT_GPU_BC1 | INGOT_GPU_BC4 | INGOT_GPU_BC5 | INGOT_GPU_BC7
};

// The hashes are of what three.js's transcoder gives.
static const struct {
    const char *name;
    uint32_t hash;
} FIXTURES[] = {
    {"etc1s-rgb-70x50", 0x04295f8d}, {"etc1s-rgba-70x50", 0xed776e6a},  {"etc1s-grey-70x50", 0x4bba11c2},
    {"etc1s-rgba-5x3", 0x587ee62d},  {"etc1s-rgb-2x39", 0x97ac408b},    {"uastc-rgba-70x50", 0xa14d7acd},
    {"uastc-rgba-5x3", 0x9ba66edc},  {"uastc-modes-96x96", 0x39cbb54c},
#if INGOT_HAVE_ZSTD
    {"uastc-rgb-70x50", 0xe7530077},
#endif
};

TEST(rgba_equals_that_of_the_reference_in_every_level) {
    for (size_t i = 0; i < COUNT_OF(FIXTURES); i++) {
        test_bytes file = read_basis_fixture(FIXTURES[i].name);
        ingot_gpu_texture texture = transcode_or_fail(file, 0, NULL);
        assert_int_equal(hash_levels(&texture), FIXTURES[i].hash);
        const ingot_pixels *pixels = decode_or_fail(file, NULL);
        assert_int_equal(pixels->levels[0].size, texture.levels[0].size);
        assert_memory_equal(pixels->levels[0].data, texture.levels[0].data, texture.levels[0].size);
        ingot_pixels_free(pixels);
        free_transcoded(&texture);
        free(file.data);
    }
}

TEST(the_best_format_of_the_device_is_chosen) {
    static const struct {
        const char *name;
        uint32_t formats;
        ingot_gpu_format chosen;
        uint32_t vk_format, gl_format;
        size_t first_size;
    } cases[] = {
        {"etc1s-rgb-70x50", ALL_FORMATS, INGOT_GPU_ETC1, 148, 0x9275, 18 * 13 * 8},
        {"etc1s-rgb-70x50", BC_FORMATS, INGOT_GPU_BC7, 146, 0x8e8d, 18 * 13 * 16},
        {"etc1s-rgb-70x50", INGOT_GPU_BC1, INGOT_GPU_BC1, 132, 0x8c4c, 18 * 13 * 8},
        {"etc1s-rgb-70x50", INGOT_GPU_ASTC_4X4, INGOT_GPU_RGBA8, 43, 0x8c43, 70 * 50 * 4},
        {"etc1s-rgba-70x50", ALL_FORMATS, INGOT_GPU_ETC2_RGBA, 152, 0x9279, 18 * 13 * 16},
        {"etc1s-rgba-70x50", INGOT_GPU_ETC1 | INGOT_GPU_BC1, INGOT_GPU_RGBA8, 43, 0x8c43, 70 * 50 * 4},
        {"uastc-rgba-70x50", ALL_FORMATS, INGOT_GPU_ASTC_4X4, 158, 0x93d0, 18 * 13 * 16},
        {"uastc-rgba-70x50", BC_FORMATS | INGOT_GPU_ETC2_RGBA, INGOT_GPU_BC7, 146, 0x8e8d, 18 * 13 * 16},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_bytes file = read_basis_fixture(cases[i].name);
        ingot_image image = describe_image(file);
        ingot_gpu_texture texture;
        ingot_decode_options options = {.content = INGOT_CONTENT_COLOR, .mips = true};
        assert_true(ingot_transcode_image(&texture, NULL, 0, &image, cases[i].formats, &options, NULL));
        assert_int_equal(texture.format, cases[i].chosen);
        assert_int_equal(texture.vk_format, cases[i].vk_format);
        assert_int_equal(texture.gl_format, cases[i].gl_format);
        assert_int_equal(texture.levels[0].size, cases[i].first_size);
        assert_true(texture.level_count == 7 && texture.levels[6].width == 1 && texture.levels[2].height == 12);
        assert_true(!texture.borrowed && !texture.lacks_z && !texture.levels[0].data);
        assert_string_equal(texture.swizzle, "rgba");
        free(file.data);
    }
}

TEST(threads_and_schedulers_change_no_byte) {
    for (size_t i = 0; i < COUNT_OF(FIXTURES); i++) {
        test_bytes file = read_basis_fixture(FIXTURES[i].name);
        for (uint32_t format = 1; format < ALL_FORMATS; format *= 2) {
            call_counter calls = {0};
            const ingot_host hosts[] = {{.thread_count = 3},
                                        {.scheduler = backward_scheduler(&calls), .thread_count = 4}};
            ingot_gpu_texture alone = transcode_or_fail(file, format, &(ingot_decode_options){.host.thread_count = 1});
            for (size_t h = 0; h < COUNT_OF(hosts); h++) {
                ingot_gpu_texture texture = transcode_or_fail(file, format, &(ingot_decode_options){.host = hosts[h]});
                assert_memory_equal(texture.levels[0].data, alone.levels[0].data, alone.size);
                free_transcoded(&texture);
            }
            free_transcoded(&alone);
        }
        free(file.data);
    }
}

static ingot_error try_transcode(test_bytes file, uint32_t formats, const ingot_decode_options *options) {
    static uint8_t memory[1 << 20];
    ingot_image image = describe_image(file);
    ingot_gpu_texture texture;
    ingot_error error;
    bool is_done = ingot_transcode_image(&texture, memory, sizeof memory, &image, formats, options, &error);
    assert_int_equal(is_done, error.code == INGOT_OK);
    assert_int_equal(is_done, texture.level_count > 0);
    return error;
}

TEST(any_allocation_may_fail) {
    for (size_t i = 0; i < COUNT_OF(FIXTURES); i++) {
        test_bytes file = read_basis_fixture(FIXTURES[i].name);
        for (uint32_t format = 1; format < ALL_FORMATS; format *= 2) {
            for (uint64_t failing = 1;; failing++) {
                call_counter calls = {.first_failure = failing, .last_failure = failing};
                ingot_decode_options options = {.host = {.allocator = counting_allocator(&calls), .thread_count = 1}};
                ingot_error error = try_transcode(file, format, &options);
                assert_int_equal(calls.held, 0);
                assert_int_equal(error.code, calls.call_count < failing ? INGOT_OK : INGOT_ERROR_MEMORY);
                if (error.code == INGOT_OK) break;
            }
        }
        free(file.data);
    }
}

// A fixture's blocks repeated to a size that has several bands.
static test_bytes make_large_uastc(void) {
    test_bytes file = make_test_ktx2(INGOT_KTX2_UASTC, 1024, 768, 1), modes = read_basis_fixture("uastc-modes-96x96");
    for (size_t at = 0; at < 1024 * 768; at += 16) {
        memcpy(file.data + load_u32(file.data + 80) + at, modes.data + load_u32(modes.data + 80) + at % (96 * 96), 16);
    }
    free(modes.data);
    return file;
}

TEST(a_large_image_can_be_cancelled_midway_and_shared_by_threads) {
    test_bytes file = make_large_uastc();
    call_counter calls = {.first_failure = 2, .last_failure = 2};
    ingot_decode_options options = {.host = {.progress = counting_progress(&calls), .thread_count = 1}};
    assert_error(try_transcode(file, INGOT_GPU_BC7, &options), INGOT_ERROR_CANCELLED, "cancelled");
    ingot_gpu_texture alone = transcode_or_fail(file, 0, &(ingot_decode_options){.host.thread_count = 1});
    ingot_gpu_texture shared = transcode_or_fail(file, 0, &(ingot_decode_options){.host.thread_count = 3});
    assert_int_equal(hash_levels(&alone), hash_levels(&shared));
    free_transcoded(&alone);
    free_transcoded(&shared);
    free(file.data);
}

TEST(wrong_arguments_and_limits_are_named) {
    test_bytes file = read_basis_fixture("etc1s-rgba-70x50");
    assert_error(try_transcode(file, 0, &(ingot_decode_options){.memory_limit = 100}), INGOT_ERROR_LIMIT,
                 "memory_limit");
    assert_error(try_transcode(file, 0, &(ingot_decode_options){.bit_depth = 16}), INGOT_ERROR_ARGUMENT, "have 8 bits");
    ingot_image image = describe_image(file);
    ingot_gpu_texture texture;
    ingot_error error;
    uint8_t memory[16];
    assert_false(ingot_transcode_image(&texture, memory, sizeof memory, &image, 0, NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "memory_size is 16");
    assert_false(ingot_transcode_image(&texture, NULL, 0, NULL, 0, NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "NULL");
    free(file.data);
}

TEST(damage_to_basis_lz_is_named) {
    // Offsets are into the global data. The first level's entry starts at 20.
    static const struct {
        uint32_t offset, value;
        const char *words;
    } cases[] = {
        {0, 0, "a code book is empty"},
        {0, 0x0001ffff, "endpoint code book is invalid"},
        {0, 0xffff0001, "selector code book is invalid"},
        {4, 3, "Huffman table is invalid"},
        {20, 2, "refers to an earlier one"},
        {28, 60, "the colour of level 0"},
        {36, 30, "the alpha of level 0"},
        {20 + 20 + 16, 0, "the alpha of level 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_bytes file = read_basis_fixture("etc1s-rgba-70x50");
        memcpy(file.data + load_u32(file.data + 64) + cases[i].offset, &cases[i].value, sizeof cases[i].value);
        assert_error(try_transcode(file, 0, NULL), INGOT_ERROR_INVALID, cases[i].words);
        free(file.data);
    }
}

TEST(an_invalid_uastc_block_is_named) {
    // The reserved mode, and mode 3 with a pattern one past its last.
    static const uint32_t starts[] = {0x45, 0x03 | 11 << 20};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        test_bytes file = read_basis_fixture("uastc-modes-96x96");
        memcpy(file.data + load_u32(file.data + 80) + 16 * (24 * 5 + 2), &starts[i], sizeof starts[i]);
        for (uint32_t format = 1; format < ALL_FORMATS; format *= 2) {
            assert_error(try_transcode(file, format, NULL), INGOT_ERROR_INVALID,
                         "row 5 of level 0 has an invalid block");
        }
        free(file.data);
    }
}

TEST(two_channels_come_out_as_red_and_green) {
    test_bytes file = read_basis_fixture("etc1s-rgba-5x3");
    const ingot_pixels *stored = decode_or_fail(file, NULL);
    char *samples = file.data + load_u32(file.data + 48) + 28;
    samples[3] = 3;       // RRR
    samples[16 + 3] = 4;  // GGG
    const ingot_pixels *meant = decode_or_fail(file, NULL);
    const uint8_t *texel = stored->levels[0].data;
    assert_memory_equal(meant->levels[0].data, ((uint8_t[]){texel[0], texel[3], 0, 255}), 4);
    ingot_gpu_texture texture =
        transcode_or_fail(file, ALL_FORMATS, &(ingot_decode_options){.content = INGOT_CONTENT_NORMALS});
    assert_true(texture.format == INGOT_GPU_ETC2_RGBA && texture.lacks_z);
    assert_string_equal(texture.swizzle, "ra01");
    free_transcoded(&texture);
    ingot_pixels_free(stored);
    ingot_pixels_free(meant);
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rgba_equals_that_of_the_reference_in_every_level),
        cmocka_unit_test(the_best_format_of_the_device_is_chosen),
        cmocka_unit_test(threads_and_schedulers_change_no_byte),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_large_image_can_be_cancelled_midway_and_shared_by_threads),
        cmocka_unit_test(wrong_arguments_and_limits_are_named),
        cmocka_unit_test(damage_to_basis_lz_is_named),
        cmocka_unit_test(an_invalid_uastc_block_is_named),
        cmocka_unit_test(two_channels_come_out_as_red_and_green),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
