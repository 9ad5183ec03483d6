// The PNG probe and the short path, against libspng. Mutations seldom get past a zlib checksum, so an input without
// the signature is a recipe: a few parameters, and rows that are then framed properly.
#include "fuzzing.h"
#include "image/decoders.h"

enum {
    RECIPE_SIZE = 6,
    MOST_PIXELS = 1 << 14
};

#if INGOT_HAVE_PNG

static uint8_t *new_room(const png_outline *outline) {
    uint8_t *room = malloc((size_t)outline->width * outline->height * RGBA_CHANNELS + outline->height + 16);
    REQUIRE(room);
    return room;
}

// libdeflate takes some streams that zlib refuses, so only a recipe's must decode both ways.
static void compare_paths(const uint8_t *data, size_t size, bool is_recipe) {
    png_outline outline;
    if (ingot__png_outline(&outline, data, size) || (uint64_t)outline.width * outline.height > MOST_PIXELS) return;
    ingot_image image = {.data = data, .size = size};
    raster theirs = {.image = &image, .pixels = new_room(&outline), .bit_depth = 8},
           ours = {.image = &image, .pixels = new_room(&outline), .bit_depth = 8};
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    bool is_decoded = ingot__png_decode_any(work, &theirs, &outline);
    for (int round = 0; round < 2; round++, work->vectors = false) {
        if (ingot__png_decode_common(work, &ours, &outline) != PNG_DECODED) continue;
        REQUIRE(is_decoded || !is_recipe);
        REQUIRE(!is_decoded ||
                memcmp(ours.pixels, theirs.pixels, (size_t)outline.width * outline.height * RGBA_CHANNELS) == 0);
    }
    ingot__job_finish(work);
    free(theirs.pixels);
    free(ours.pixels);
}

#else

static void compare_paths(const uint8_t *data, size_t size, bool is_recipe) {
    (void)data, (void)size, (void)is_recipe;
}

#endif

// The width, the colour type and depth, the sizes of the palette, of the transparency and of a chunk, and then their
// bytes.
static void follow_recipe(const uint8_t *data, size_t size) {
    static const uint8_t channel_counts[] = {1, 1, 3, 1, 2, 1, 4}, depths[] = {8, 16, 4, 2, 1};
    test_png png = {.width = 1U + data[0],
                    .color_type = data[1] % 7,
                    .bit_depth = depths[data[1] / 7 % COUNT_OF(depths)],
                    .palette_size = data[2] + 256U * (data[3] % 4),
                    .transparency_size = data[4],
                    .chunk_size = data[5]};
    size_t start = RECIPE_SIZE + png.palette_size + png.transparency_size;
    if (start > size) return;
    if (png.palette_size) png.palette = data + RECIPE_SIZE;
    if (png.transparency_size) png.transparency = data + RECIPE_SIZE + png.palette_size;
    size_t row_size = 1 + ((size_t)png.width * channel_counts[png.color_type] * png.bit_depth + 7) / 8;
    png.height = (uint32_t)((size - start) / row_size);
    test_bytes file = frame_test_png(&png, data + start, png.height * row_size);
    compare_paths((const uint8_t *)file.data, file.size, true);
    check_as_texture(file.data, file.size);
    free(file.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size >= PNG_SIGNATURE_SIZE && memcmp(data, PNG_SIGNATURE, PNG_SIGNATURE_SIZE) == 0) {
        compare_paths(data, size, false);
        check_as_texture(data, size);
    } else if (size >= RECIPE_SIZE) {
        follow_recipe(data, size);
    }
    return 0;
}
