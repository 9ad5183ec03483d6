// What the BC encoders promise of their blocks. tests/gl/test_gl_cooked.c has another decoder read them.
#include "image/blocks/decode.h"
#include "image/blocks/encode.h"
#include "image/gpu_formats.h"
#include "support/textured.h"

// Returns the hash of the blocks, and replaces the texels by what those decode to.
static uint64_t round_trip(uint8_t *rgba, uint32_t width, uint32_t height, block_encoding encoding) {
    size_t size = (size_t)ingot__gpu_level_size(encoding.format, width, height);
    uint8_t *blocks = malloc(size);
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    ingot_pixel_level level = {rgba, (size_t)width * height * 4, width, height};
    assert_true(ingot__blocks_encode(work, blocks, level, &encoding));
    assert_true(ingot__blocks_decode(work, rgba, blocks, encoding.format, width, height));
    ingot__job_finish(work);
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i++) hash = (hash ^ blocks[i]) * UINT64_C(0x100000001b3);
    free(blocks);
    return hash;
}

static double decibels_after(texel_painter paint, uint32_t width, uint32_t height, ingot_gpu_format format,
                             uint32_t channels) {
    uint8_t *source = paint_texels(paint, width, height), *decoded = paint_texels(paint, width, height);
    round_trip(decoded, width, height, (block_encoding){.format = format});
    double decibels = decibels_between(source, decoded, (size_t)width * height, channels);
    free(source);
    free(decoded);
    return decibels;
}

static void paint_flat_blocks(uint8_t *rgba, uint32_t x, uint32_t y) {
    uint8_t value = (uint8_t)(x / 4);
    memcpy(rgba, (uint8_t[]){value, (uint8_t)(255 - value), (uint8_t)(7 * value), y < 4 ? 255 : (uint8_t)(3 * value)},
           4);
}

TEST(a_block_of_one_color_is_exact) {
    assert_true(decibels_after(paint_flat_blocks, 1024, 8, INGOT_GPU_BC7, 15) > 1000);
    assert_true(decibels_after(paint_flat_blocks, 1024, 8, INGOT_GPU_BC5, 3) > 1000);
}

TEST(opaque_texels_stay_opaque) {
    assert_true(decibels_after(paint_noise, 64, 64, INGOT_GPU_BC7, 8) > 1000);
    assert_true(decibels_after(paint_photo, 64, 64, INGOT_GPU_BC7, 8) > 1000);
}

static void paint_extremes_and_grey(uint8_t *rgba, uint32_t x, uint32_t y) {
    memset(rgba, (const uint8_t[]){0, 255, 100, 105, 125}[(x + 3 * y) % 5], 4);
}

TEST(bc4_keeps_black_and_white_beside_a_narrow_range) {
    assert_true(decibels_after(paint_extremes_and_grey, 16, 16, INGOT_GPU_BC4, 1) > 1000);
}

TEST(pictures_of_any_size_keep_their_quality) {
    static const uint32_t sizes[][2] = {{96, 96}, {1, 1}, {2, 37}, {261, 3}, {67, 41}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        uint32_t width = sizes[i][0], height = sizes[i][1];
        assert_in_range(MIN(decibels_after(paint_photo, width, height, INGOT_GPU_BC7, 7), 99), 40, 99);
        assert_in_range(MIN(decibels_after(paint_translucent, width, height, INGOT_GPU_BC7, 15), 99), 35, 99);
        assert_in_range(MIN(decibels_after(paint_bumps, width, height, INGOT_GPU_BC5, 3), 99), 46, 99);
        assert_in_range(MIN(decibels_after(paint_photo, width, height, INGOT_GPU_BC4, 1), 99), 40, 99);
    }
}

// Blocks share vector lanes and a run, so this would show one that leaks into another.
TEST(a_block_depends_on_its_own_texels_alone) {
    enum {
        WIDTH = 300
    };
    uint8_t *together = paint_texels(paint_translucent, WIDTH, 4), *source = paint_texels(paint_translucent, WIDTH, 4);
    round_trip(together, WIDTH, 4, (block_encoding){.format = INGOT_GPU_BC7});
    for (size_t left = 0; left < WIDTH; left += 4) {
        uint8_t alone[64];
        for (size_t y = 0; y < 4; y++) memcpy(alone + 16 * y, source + 4 * (y * WIDTH + left), 16);
        round_trip(alone, 4, 4, (block_encoding){.format = INGOT_GPU_BC7});
        for (size_t y = 0; y < 4; y++) assert_memory_equal(alone + 16 * y, together + 4 * (y * WIDTH + left), 16);
    }
    free(together);
    free(source);
}

// A change to an encoder changes these, and must raise the compiler's PROCESSING_VERSION once it has been released.
TEST(the_bits_are_the_same_on_every_platform) {
    static const struct {
        texel_painter paint;
        ingot_gpu_format format;
        uint64_t hash;
    } cases[] = {{paint_photo, INGOT_GPU_BC7, 0xd5636c1740a2dfe5},
                 {paint_translucent, INGOT_GPU_BC7, 0xf866ba56fe6326ec},
                 {paint_bumps, INGOT_GPU_BC5, 0xbd52794e961612b2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t *rgba = paint_texels(cases[i].paint, 64, 64);
        assert_int_equal(round_trip(rgba, 64, 64, (block_encoding){.format = cases[i].format}), cases[i].hash);
        free(rgba);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_of_one_color_is_exact),
        cmocka_unit_test(opaque_texels_stay_opaque),
        cmocka_unit_test(bc4_keeps_black_and_white_beside_a_narrow_range),
        cmocka_unit_test(pictures_of_any_size_keep_their_quality),
        cmocka_unit_test(a_block_depends_on_its_own_texels_alone),
        cmocka_unit_test(the_bits_are_the_same_on_every_platform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
