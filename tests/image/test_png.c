#include "codec/codec_testing.h"
#include "image/decode.h"
#include "image/decoders.h"
#include "ingot/texture.h"

TEST(the_header_is_read_without_decoding) {
    const test_png cases[] = {
        {.width = 3, .height = 2, .color_type = PNG_RGB},
        {.width = 1, .height = 9, .color_type = PNG_GREY, .bit_depth = 16},
        {.width = 300, .height = 1, .color_type = PNG_GREY_ALPHA},
        {.width = 2,
         .height = 2,
         .color_type = PNG_PALETTE,
         .bit_depth = 2,
         .palette = "abc",
         .palette_size = 3,
         .transparency = "x",
         .transparency_size = 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_bytes file = make_test_png(&cases[i]);
        ingot_image image = describe_image(file);
        assert_int_equal(image.format, INGOT_IMAGE_FORMAT_PNG);
        assert_int_equal(image.width, cases[i].width);
        assert_int_equal(image.height, cases[i].height);
        assert_int_equal(image.bit_depth, i == 1 ? 16 : 8);
        assert_int_equal(image.has_alpha, i >= 2);
        free(file.data);
    }
}

TEST(bad_headers_are_named) {
    static const struct {
        size_t offset;
        uint8_t value;
        const char *words;
    } cases[] = {{12, 'X', "IHDR"},     {19, 0, "width or height"}, {20, 0xff, "width or height"},
                 {24, 4, "bit depth"},  {24, 24, "bit depth"},      {25, 5, "colour type"},
                 {25, 3, "no palette"}, {28, 2, "interlace"},       {33, 1, "ends within a chunk"},
                 {37, 'i', "no IDAT"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_bytes file = make_test_png(&(test_png){.width = 2, .height = 2, .color_type = PNG_RGB});
        file.data[cases[i].offset] = (char)cases[i].value;
        ingot_error error = try_decode(file.data, file.size, NULL);
        assert_error(error, INGOT_ERROR_INVALID, cases[i].words);
        free(file.data);
    }
    assert_int_equal(try_decode("GIF89a", 6, NULL).code, INGOT_ERROR_FORMAT);
}

#if INGOT_HAVE_PNG

enum {
    MAX_PIXELS = 40 * 11
};

// What the specification says that a pixel is, at 16 bits.
static void reference_pixel(uint16_t rgba[4], const test_png *png, const uint16_t *samples) {
    const uint8_t *transparency = png->transparency;
    if (png->color_type == PNG_PALETTE) {
        for (size_t i = 0; i < 3; i++)
            rgba[i] = (uint16_t)(257 * ((const uint8_t *)png->palette)[3 * (size_t)*samples + i]);
        rgba[3] = (uint16_t)(*samples < png->transparency_size ? 257 * transparency[*samples] : UINT16_MAX);
        return;
    }
    size_t channels = png_channel_count(png);
    unsigned scale = UINT16_MAX / ((1U << png->bit_depth) - 1);
    bool is_keyed = transparency != NULL;
    for (size_t i = 0; is_keyed && i < channels; i++)
        is_keyed = samples[i] == (transparency[2 * i] << 8 | transparency[2 * i + 1]);
    for (size_t i = 0; i < 3; i++) rgba[i] = (uint16_t)(scale * samples[channels < 3 ? 0 : i]);
    rgba[3] = (uint16_t)(channels % 2 == 0 ? scale * samples[channels - 1] : is_keyed ? 0 : UINT16_MAX);
}

static void check_values(test_bytes file, const test_png *png, bool portable) {
    const ingot_pixels *narrow = decode_or_fail(file, &(ingot_decode_options){.host.portable = portable});
    const ingot_pixels *wide =
        decode_or_fail(file, &(ingot_decode_options){.host.portable = portable, .bit_depth = 16});
    size_t count = (size_t)png->width * png->height;
    assert_int_equal(narrow->levels[0].size, 4 * count);
    assert_int_equal(wide->levels[0].size, 8 * count);
    assert_int_equal(narrow->depth_reduced, png->bit_depth == 16);
    assert_false(wide->depth_reduced);
    uint16_t expected[4 * MAX_PIXELS];
    uint8_t rounded[4 * MAX_PIXELS];
    for (size_t i = 0; i < count; i++)
        reference_pixel(expected + 4 * i, png, png->samples + i * png_channel_count(png));
    for (size_t i = 0; i < 4 * count; i++) rounded[i] = (uint8_t)((expected[i] * 510U / UINT16_MAX + 1) / 2);
    assert_memory_equal(wide->levels[0].data, expected, 8 * count);
    assert_memory_equal(narrow->levels[0].data, rounded, 4 * count);
    ingot_pixels_free(narrow);
    ingot_pixels_free(wide);
}

// The short path must take every regular image, and give what libspng does: at both depths, on one thread and on two,
// and into a caller's memory that has no byte to spare.
static void compare_paths(test_bytes file) {
    ingot_image image = describe_image(file);
    png_outline outline;
    assert_null(ingot__png_outline(&outline, image.data, image.size));
    for (uint32_t round = 0; round < 6; round++) {
        uint32_t depth = round / 2 == 1 ? image.bit_depth : 8;
        bool is_callers = round / 2 == 2;
        size_t size = (size_t)image.width * image.height * depth / 2;
        size_t room = (size_t)ingot__image_room(&image, &(decode_plan){.options.bit_depth = depth});
        raster ours = {&image, malloc(is_callers ? size : room), depth, .is_callers = is_callers};
        raster theirs = {&image, malloc(size), .bit_depth = depth};
        job_root root;
        job *work = ingot__job_start(&root, &(ingot_host){.thread_count = 1 + round % 2}, NULL);
        assert_int_equal(ingot__png_decode_common(work, &ours, &outline), PNG_DECODED);
        assert_true(ingot__png_decode_any(work, &theirs, &outline));
        assert_true(memcmp(ours.pixels, theirs.pixels, size) == 0);
        ingot__job_finish(work);
        free(ours.pixels);
        free(theirs.pixels);
    }
}

static void check_random_image(png_color_type type, uint8_t depth, uint32_t variant, uint64_t *seed) {
    uint16_t samples[4 * MAX_PIXELS];
    uint8_t palette[4 * 256], key[6];
    for (size_t i = 0; i < COUNT_OF(samples); i++) samples[i] = (uint16_t)(random_next(seed) % (1U << depth));
    for (size_t i = 0; i < sizeof palette; i++) palette[i] = (uint8_t)random_next(seed);
    for (size_t i = 0; i < sizeof key; i++) key[i] = (uint8_t)(samples[i / 2] >> (i % 2 ? 0 : 8));
    test_png png = {.width = 1 + variant * 13 % 40,
                    .height = 1 + variant % 11,
                    .color_type = (uint8_t)type,
                    .bit_depth = depth,
                    .interlaced = variant % 3 == 2,
                    .samples = samples,
                    .first_filter = variant,
                    .chunk_size = variant % 4 ? 0 : 1 + variant};
    if (type == PNG_PALETTE) {
        png.palette = palette;
        png.palette_size = (size_t)3 << depth;
    }
    if (variant % 2 && type < PNG_GREY_ALPHA) {
        png.transparency = type == PNG_PALETTE ? palette + 768 : key;
        png.transparency_size = type == PNG_PALETTE ? (size_t)1 << (depth - 1) : 2 * png_channel_count(&png);
    }
    test_bytes file = make_test_png(&png);
    check_values(file, &png, false);
    check_values(file, &png, true);
    compare_paths(file);
    free(file.data);
}

TEST(every_colour_type_and_depth_decodes) {
    static const struct {
        png_color_type type;
        uint8_t least_depth, most_depth;
    } kinds[] = {{PNG_GREY, 1, 16}, {PNG_RGB, 8, 16}, {PNG_PALETTE, 1, 8}, {PNG_GREY_ALPHA, 8, 16}, {PNG_RGBA, 8, 16}};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        for (uint8_t depth = kinds[i].least_depth; depth <= kinds[i].most_depth; depth = (uint8_t)(2 * depth)) {
            for (uint32_t variant = 0; variant < 30; variant++)
                check_random_image(kinds[i].type, depth, variant, &seed);
        }
    }
}

// Noise, with flat and repeated stretches, and enough of it for a second thread.
static test_bytes make_large_png(png_color_type type, uint8_t depth, uint32_t width, uint32_t height) {
    test_png png = {width, height, (uint8_t)type, .bit_depth = depth};
    size_t channels = png_channel_count(&png), pitch = width * channels;
    uint16_t *samples = malloc(pitch * height * sizeof *samples);
    uint64_t seed = depth;
    for (size_t i = 0; i < pitch * height; i++) {
        size_t x = i % pitch / channels, y = i / pitch, patch = y < 7 ? 0 : (x / 90 + y / 7) % 8;
        samples[i] = patch == 1   ? (uint16_t)(y / 3 % 2)
                     : patch == 2 ? samples[i - pitch]
                                  : (uint16_t)(random_next(&seed) % (1U << depth));
    }
    png.samples = samples;
    test_bytes file = make_test_png(&png);
    free(samples);
    ingot_image image = describe_image(file);
    assert_true(is_worth_two_threads(&image));
    return file;
}

TEST(large_images_decode_alike_on_two_threads) {
    const test_bytes files[] = {make_large_png(PNG_RGBA, 8, 257, 256), make_large_png(PNG_RGB, 8, 256, 289),
                                make_large_png(PNG_RGB, 16, 259, 257), make_large_png(PNG_GREY_ALPHA, 16, 257, 256),
                                make_large_png(PNG_GREY, 4, 701, 480)};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        compare_paths(files[i]);
        free(files[i].data);
    }
}

TEST(a_callers_memory_takes_the_pixels_without_a_copy) {
    test_bytes file = make_test_png(&(test_png){.width = 512, .height = 512, .color_type = PNG_GREY});
    ingot_image image = describe_image(file);
    const ingot_pixels *pixels = decode_or_fail(file, NULL);
    size_t size = pixels->levels->size;
    void *memory = malloc(size);
    ingot_gpu_texture texture;
    assert_true(ingot_transcode_image(&texture, memory, size, &image, 0,
                                      &(ingot_decode_options){.memory_limit = size - 1}, NULL));
    assert_true(memcmp(memory, pixels->levels->data, size) == 0);
    ingot_pixels_free(pixels);
    free(memory);
    free(file.data);
}

TEST(an_index_past_the_palette_is_black_on_both_paths) {
    test_bytes file = make_test_png(
        &(test_png){2, 1, PNG_PALETTE, .samples = (uint16_t[]){0, 9}, .palette = "abc", .palette_size = 3});
    const ingot_pixels *pixels = decode_or_fail(file, NULL);
    assert_memory_equal(pixels->levels[0].data, "abc\xff\0\0\0\xff", 8);
    compare_paths(file);
    ingot_pixels_free(pixels);
    free(file.data);
}

// Returns whether the file decodes. If it does, it must give the pixels of `png`.
static bool decodes_rightly(const void *data, size_t size, const test_png *png) {
    ingot_error_code code = try_decode(data, size, NULL).code;
    if (code != INGOT_OK) {
        assert_int_equal(code, INGOT_ERROR_INVALID);
        return false;
    }
    test_bytes copy = copy_exactly(data, size);
    check_values(copy, png, false);
    free(copy.data);
    return true;
}

TEST(damage_gives_the_right_pixels_or_an_error) {
    uint16_t samples[3 * 4 * 5];
    for (size_t i = 0; i < COUNT_OF(samples); i++) samples[i] = (uint16_t)(i * i % 251);
    for (int interlaced = 0; interlaced < 2; interlaced++) {
        const test_png png = {4, 5, PNG_RGB, 8, interlaced, samples, .chunk_size = 50};
        test_bytes file = make_test_png(&png);
        // After the last pixel come the checksums of the zlib stream and of the chunk, and the IEND chunk.
        size_t stream_end = file.size - PNG_FRAME_SIZE - 4;
        for (size_t size = PNG_SIGNATURE_SIZE; size <= file.size; size++) {
            bool decodes = decodes_rightly(file.data, size, &png);
            if (size < stream_end - 4 || size >= stream_end) assert_int_equal(decodes, size >= stream_end);
        }
        size_t header_checksum = PNG_SIGNATURE_SIZE + 8 + PNG_HEADER_SIZE;
        for (size_t i = PNG_SIGNATURE_SIZE; i < file.size; i++) {
            file.data[i] ^= 0x10;
            bool decodes = decodes_rightly(file.data, file.size, &png);
            if (i >= stream_end || (i >= header_checksum && i < header_checksum + 4)) assert_true(decodes);
            file.data[i] ^= 0x10;
        }
        free(file.data);
    }
}

TEST(surplus_in_the_palette_or_the_transparency_is_ignored) {
    uint8_t palette[3 * 256];
    for (size_t i = 0; i < sizeof palette; i++) palette[i] = (uint8_t)(i * 7);
    for (uint8_t depth = 1; depth <= 8; depth = (uint8_t)(2 * depth)) {
        const test_png png = {2,
                              1,
                              PNG_PALETTE,
                              depth,
                              .samples = (uint16_t[]){1, 0},
                              .palette = palette,
                              .palette_size = depth == 8 ? 6 : sizeof palette,
                              .transparency = palette + 9,
                              .transparency_size = 200};
        test_bytes file = make_test_png(&png);
        check_values(file, &png, false);
        free(file.data);
    }
}

// `file` with its header replaced, and another chunk after that.
static test_bytes with_new_start(test_bytes file, const char *header, const char *type) {
    size_t rest = PNG_SIGNATURE_SIZE + PNG_FRAME_SIZE + PNG_HEADER_SIZE;
    test_bytes changed = {0};
    append_bytes(&changed, PNG_SIGNATURE, PNG_SIGNATURE_SIZE);
    append_png_chunk(&changed, "IHDR", header, PNG_HEADER_SIZE);
    append_png_chunk(&changed, type, "nonsense", 8);
    append_bytes(&changed, file.data + rest, file.size - rest);
    free(file.data);
    return changed;
}

TEST(other_chunks_play_no_part) {
    test_bytes file = make_test_png(&(test_png){1, 1, PNG_GREY, 16, .samples = (uint16_t[]){0x8080}});
    file = with_new_start(file, "\0\0\0\1\0\0\0\1\x10\0\0\0\0", "iCCP");
    const ingot_pixels *pixels = decode_or_fail(file, NULL);
    assert_memory_equal(pixels->levels[0].data, "\x80\x80\x80\xff", 4);
    ingot_pixels_free(pixels);
    free(file.data);
}

TEST(a_few_bytes_cannot_claim_a_vast_image) {
    test_bytes file =
        with_new_start(make_test_png(&(test_png){.width = 1, .height = 1}), "\0\0\x40\0\0\0\x40\0\x08\6\0\0\0", "tEXt");
    ingot_error error = try_decode(file.data, file.size, &(ingot_decode_options){.memory_limit = 1 << 20});
    assert_error(error, INGOT_ERROR_INVALID, "too short for its width and height");
    free(file.data);
}

static void check_round_trip(const ingot_png_options *options) {
    enum {
        WIDTH = 19,
        HEIGHT = 7
    };
    size_t row_size = (size_t)WIDTH * options->channel_count;
    uint16_t wide[4 * WIDTH * HEIGHT], in_file[4 * WIDTH * HEIGHT];
    uint8_t narrow[4 * WIDTH * HEIGHT];
    for (size_t i = 0; i < row_size * HEIGHT; i++) {
        wide[i] = (uint16_t)(i * i / 7 % ((size_t)1 << options->bit_depth));
        narrow[i] = (uint8_t)wide[i];
        in_file[options->bottom_up ? (HEIGHT - 1 - i / row_size) * row_size + i % row_size : i] = wide[i];
    }
    test_bytes file = {0};
    ingot_sink sink = sink_into(&file);
    assert_true(ingot_encode_png(options->bit_depth == 16 ? (void *)wide : narrow, WIDTH, HEIGHT, options, sink, NULL));
    uint8_t type = (uint8_t[]){PNG_GREY, PNG_GREY_ALPHA, PNG_RGB, PNG_RGBA}[options->channel_count - 1];
    check_values(file, &(test_png){WIDTH, HEIGHT, type, (uint8_t)options->bit_depth, .samples = in_file}, false);
    if (options->bit_depth == 8) compare_paths(file);
    assert_memory_equal(file.data + file.size - PNG_FRAME_SIZE, "\0\0\0\0IEND\xae\x42\x60\x82", PNG_FRAME_SIZE);
    free(file.data);
}

TEST(what_is_written_reads_back) {
    for (uint32_t i = 0; i < 16; i++) {
        check_round_trip(
            &(ingot_png_options){.channel_count = 1 + i % 4, .bit_depth = i & 4 ? 16 : 8, .bottom_up = i & 8});
    }
}

TEST(the_writer_reports_bad_arguments_and_a_failing_sink) {
    int call_count = 0;
    ingot_sink sink = refusing_sink(&call_count);
    ingot_error error;
    assert_false(ingot_encode_png("rgba", 1, 1, NULL, sink, &error));
    assert_int_equal(error.code, INGOT_ERROR_FILE);
    assert_false(ingot_encode_png("rgba", 0, 1, NULL, sink, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "0 x 1");
    assert_false(ingot_encode_png("rgba", 1, 1, &(ingot_png_options){.channel_count = 5}, sink, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "channels");
    assert_false(ingot_encode_png("rgba", 1, 1, NULL, (ingot_sink){0}, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "NULL");
}

#else

TEST(the_refusals_say_how_to_get_png) {
    test_bytes file = make_test_png(&(test_png){.width = 1, .height = 1});
    ingot_error error = try_decode(file.data, file.size, NULL);
    assert_error(error, INGOT_ERROR_UNSUPPORTED, "INGOT_WITH_PNG");
    ingot_sink sink = sink_into(&file);
    assert_false(ingot_encode_png("rgba", 1, 1, NULL, sink, &error));
    assert_error(error, INGOT_ERROR_UNSUPPORTED, "INGOT_WITH_PNG");
    assert_false(ingot_can_decode(INGOT_IMAGE_FORMAT_PNG));
    free(file.data);
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_header_is_read_without_decoding),
        cmocka_unit_test(bad_headers_are_named),
#if INGOT_HAVE_PNG
        cmocka_unit_test(every_colour_type_and_depth_decodes),
        cmocka_unit_test(large_images_decode_alike_on_two_threads),
        cmocka_unit_test(a_callers_memory_takes_the_pixels_without_a_copy),
        cmocka_unit_test(an_index_past_the_palette_is_black_on_both_paths),
        cmocka_unit_test(damage_gives_the_right_pixels_or_an_error),
        cmocka_unit_test(surplus_in_the_palette_or_the_transparency_is_ignored),
        cmocka_unit_test(other_chunks_play_no_part),
        cmocka_unit_test(a_few_bytes_cannot_claim_a_vast_image),
        cmocka_unit_test(what_is_written_reads_back),
        cmocka_unit_test(the_writer_reports_bad_arguments_and_a_failing_sink),
#else
        cmocka_unit_test(the_refusals_say_how_to_get_png),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
