// Blocks as the OpenGL driver decodes them, and KTX2 images in a picture.
#include <math.h>

#include "canvas.h"
#include "codec/codec_testing.h"
#include "driver_decode.h"
#include "image/blocks/decode.h"
#include "image/gpu_formats.h"
#include "support/ktx2.h"

enum {
    MOST_BYTES = 96 * 96 * 4,
    VK_BC5 = 141
};

static bool driver_has(ingot_gpu_format format) {
    const gpu_format_info *info = ingot__gpu_format(format);
    uint8_t zeros[16] = {0}, rgba[64];
    bool has = driver_decode(test_gl, rgba, (ingot_pixel_level){zeros, info->block_size, 4, 4}, info->gl_formats[0]);
    if (!has) print_message("the driver lacks %s\n", info->name);
    return has;
}

// Over all levels. Infinite if nothing is lost.
static double decibels_of(const ingot_gpu_texture *blocks, const ingot_gpu_texture *exact) {
    double sum = 0, count = 0;
    for (uint32_t level = 0; level < blocks->level_count; level++) {
        static uint8_t decoded[MOST_BYTES];
        assert_true(driver_decode(test_gl, decoded, blocks->levels[level], blocks->gl_format));
        const uint8_t *rgba = exact->levels[level].data;
        for (size_t i = 0; i < exact->levels[level].size; i++) sum += pow(decoded[i] - rgba[i], 2);
        count += (double)exact->levels[level].size;
    }
    return sum > 0 ? 10 * log10(255 * 255 * count / sum) : INFINITY;
}

TEST(transcoded_blocks_decode_to_the_image) {
    static const struct {
        const char *name;
        ingot_gpu_format format;
        double least_decibels;
    } cases[] = {
        {"etc1s-rgb-70x50", INGOT_GPU_ETC1, INFINITY},
        {"etc1s-rgb-2x39", INGOT_GPU_ETC1, INFINITY},
        {"etc1s-rgb-70x50", INGOT_GPU_ETC2_RGBA, INFINITY},
        {"etc1s-rgba-70x50", INGOT_GPU_ETC2_RGBA, 56},
        {"etc1s-rgb-70x50", INGOT_GPU_BC1, 40},
        {"etc1s-grey-70x50", INGOT_GPU_BC1, 42},
        {"etc1s-rgb-70x50", INGOT_GPU_BC7, 41},
        {"etc1s-rgba-70x50", INGOT_GPU_BC7, 40},
        {"uastc-rgba-70x50", INGOT_GPU_ASTC_4X4, INFINITY},
        {"uastc-modes-96x96", INGOT_GPU_ASTC_4X4, INFINITY},
        {"uastc-rgba-70x50", INGOT_GPU_BC7, 49},
        {"uastc-modes-96x96", INGOT_GPU_BC7, 46},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (!driver_has(cases[i].format)) continue;
        test_bytes file = read_basis_fixture(cases[i].name);
        ingot_gpu_texture exact = transcode_or_fail(file, 0, NULL);
        ingot_gpu_texture blocks = transcode_or_fail(file, cases[i].format, NULL);
        assert_int_equal(blocks.format, cases[i].format);
        double decibels = decibels_of(&blocks, &exact);
        if (decibels < cases[i].least_decibels) fail_msg("case %zu has only %.2f dB", i, decibels);
        free_transcoded(&exact);
        free_transcoded(&blocks);
        free(file.data);
    }
}

// Only BC7 is specified to the bit. For the others a driver may interpolate with less precision.
TEST(random_blocks_decode_as_in_the_driver) {
    static const ingot_gpu_format formats[] = {INGOT_GPU_BC1, INGOT_GPU_BC4, INGOT_GPU_BC5, INGOT_GPU_BC7};
    static uint8_t blocks[96 * 96], ours[MOST_BYTES], drivers[MOST_BYTES];
    uint32_t random = 1;
    for (size_t i = 0; i < sizeof blocks; i++) blocks[i] = (uint8_t)((random = random * 1664525 + 1013904223) >> 24);
    // BC7's mode is the number of zeros below the first set bit.
    for (size_t i = 0; i < sizeof blocks / 16; i++) blocks[16 * i] = (uint8_t)((blocks[16 * i] | 1) << i % 8);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!driver_has(formats[i])) continue;
        ingot_pixel_level level = {blocks, (size_t)ingot__gpu_level_size(formats[i], 96, 96), 96, 96};
        assert_true(driver_decode(test_gl, drivers, level, ingot__gpu_format(formats[i])->gl_formats[0]));
        job_root root;
        job *work = ingot__job_start(&root, NULL, NULL);
        assert_true(ingot__blocks_decode(work, ours, blocks, formats[i], 96, 96));
        ingot__job_finish(work);
        for (size_t k = 0; k < MOST_BYTES; k++) {
            assert_in_range(abs(ours[k] - drivers[k]), 0, formats[i] == INGOT_GPU_BC7 ? 0 : 2);
        }
    }
}

// Frees the file.
static canvas draw_with_ktx2(test_bytes file, const char *material, ingot_gl_pass pass) {
    test_document doc = quad_document();
    add_view(&doc, file.data, file.size, "");
    test_bytes json = {0};
    append_json(&json,
                "'images':[{'bufferView':4,'mimeType':'image/ktx2'}],'samplers':[{" NEAREST "}],"
                "'textures':[{'sampler':0,'extensions':{'KHR_texture_basisu':{'source':0}}}],"
                "'materials':[{%s}]," ONE_QUAD,
                material);
    canvas picture = draw_and_free(load_scene(&doc, json.data, NULL), front_view(pass, INGOT_GL_ENVIRONMENT_NONE));
    free(json.data);
    free(file.data);
    return picture;
}

#define BASE_COLOR_MAP "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}"

TEST(basis_universal_is_drawn_upright_and_in_srgb) {
    static const char *const names[] = {"etc1s-rgb-70x50", "uastc-rgba-70x50"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        test_bytes file = read_basis_fixture(names[i]);
        const ingot_pixels *pixels = decode_or_fail(file, NULL);
        const uint8_t *flat_corner = pixels->levels[0].data;
        canvas picture = draw_with_ktx2(file, BASE_COLOR_MAP, INGOT_GL_PASS_COLOR);
        assert_pixel(&picture, -0.47F, 0.47F, flat_corner[0], flat_corner[1], flat_corner[2], 255);
        ingot_pixels_free(pixels);
    }
}

TEST(a_normal_map_of_two_channels_gets_its_z) {
    test_bytes file =
        make_test_container(&(test_container){VK_BC5, 1, 1, (uint8_t[16]){204, [8] = 128}, .level_sizes = {16}});
    canvas picture = draw_with_ktx2(file, "'normalTexture':{'index':0}", INGOT_GL_PASS_NORMAL);
    assert_pixel(&picture, 0, 0, 204, 128, 229.5, 255);
}

TEST(a_swizzle_applies_to_blocks) {
    // The second channel is X here, which tilts the normal to the right and not upwards.
    test_container container = {VK_BC5, 1, 1, (uint8_t[16]){128, [8] = 204}, {16}, .swizzle = "gr01"};
    canvas picture =
        draw_with_ktx2(make_test_container(&container), "'normalTexture':{'index':0}", INGOT_GL_PASS_NORMAL);
    assert_pixel(&picture, 0, 0, 204, 128, 229.5, 255);
}

int main(void) {
    if (!open_canvas()) return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transcoded_blocks_decode_to_the_image),
        cmocka_unit_test(random_blocks_decode_as_in_the_driver),
        cmocka_unit_test(basis_universal_is_drawn_upright_and_in_srgb),
        cmocka_unit_test(a_normal_map_of_two_channels_gets_its_z),
        cmocka_unit_test(a_swizzle_applies_to_blocks),
    };
    return close_canvas(cmocka_run_group_tests(tests, NULL, NULL));
}
