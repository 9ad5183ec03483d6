// Builds small image files for tests, without any library. Free each result's data with free().
#ifndef INGOT_TESTS_IMAGES_H
#define INGOT_TESTS_IMAGES_H

#include "ingot/image.h"
#include "support/document.h"

typedef struct test_png {
    uint32_t width, height;
    uint8_t color_type;  // As in the file: 0 grey, 2 RGB, 3 palette, 4 grey and alpha, 6 RGBA.
    uint8_t bit_depth;   // 0 means 8.
    bool interlaced;
    const uint16_t *samples;  // One for each channel of each pixel. NULL: all zero.
    const void *palette, *transparency;
    size_t palette_size, transparency_size;
    uint32_t first_filter;  // The rows take the five filters in turn, from this one.
    size_t chunk_size;      // Of each IDAT. 0: a single one.
} test_png;

size_t png_channel_count(const test_png *png);
test_bytes make_test_png(const test_png *png);
// The same around rows that are already filtered, and need not be right.
test_bytes frame_test_png(const test_png *png, const void *rows, size_t rows_size);
void append_png_chunk(test_bytes *file, const char *type, const void *data, size_t size);

// A container with levels of the right sizes, whose bytes are the level's number. ETC1S has alpha, and UASTC none.
test_bytes make_test_ktx2(ingot_ktx2_encoding encoding, uint32_t width, uint32_t height, uint32_t level_count);

// Fails the test unless the bytes are a sound image. The result borrows them.
ingot_image describe_image(test_bytes file);

#endif
