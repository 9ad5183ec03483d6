#include "support/images.h"

#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "support/seeds.h"

static void append_big_u32(test_bytes *bytes, size_t value) {
    const uint8_t word[] = {(uint8_t)(value >> 24), (uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value};
    append_bytes(bytes, word, sizeof word);
}

void append_png_chunk(test_bytes *file, const char *type, const void *data, size_t size) {
    append_big_u32(file, size);
    size_t start = file->size;
    append_bytes(file, type, 4);
    if (size > 0) append_bytes(file, data, size);
    uint32_t crc = UINT32_MAX;
    for (size_t i = start; i < file->size; i++) {
        crc ^= (uint8_t)file->data[i];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320U : 0);
    }
    append_big_u32(file, ~crc);
}

// A zlib stream of stored blocks.
static test_bytes store(const uint8_t *rows, size_t rows_size) {
    test_bytes stream = {0};
    append_bytes(&stream, "\x78\x01", 2);
    for (size_t done = 0; done < rows_size; done += UINT16_MAX) {
        uint16_t size = (uint16_t)MIN(rows_size - done, UINT16_MAX);
        append_bytes(&stream, &(uint8_t){done + size == rows_size}, 1);
        append_bytes(&stream, (uint16_t[]){size, (uint16_t)~size}, 4);
        append_bytes(&stream, rows + done, size);
    }
    uint32_t low = 1, high = 0;
    for (size_t i = 0; i < rows_size; i++) {
        low = (low + rows[i]) % 65521;
        high = (high + low) % 65521;
    }
    append_big_u32(&stream, high << 16 | low);
    return stream;
}

// Written apart from the library's, so that the two check each other.
static int predict(uint32_t filter, int left, int above, int corner) {
    int estimate = left + above - corner, nearest = left;
    if (abs(estimate - above) < abs(estimate - nearest)) nearest = above;
    if (abs(estimate - corner) < abs(estimate - nearest)) nearest = corner;
    return (int[]){0, left, above, (left + above) / 2, nearest}[filter];
}

typedef struct png_pass {
    size_t x, y, x_step, y_step;
} png_pass;

size_t png_channel_count(const test_png *png) {
    return (size_t[]){1, 0, 3, 1, 2, 0, 4}[png->color_type];
}

// Returns the row's size.
static size_t pack_row(uint8_t *row, const test_png *png, png_pass pass, size_t y) {
    size_t bit = 0, channels = png_channel_count(png);
    for (size_t x = pass.x; x < png->width; x += pass.x_step) {
        for (size_t i = 0; i < channels; i++) {
            unsigned sample = png->samples ? png->samples[(y * png->width + x) * channels + i] : 0;
            for (size_t left = png->bit_depth; left-- > 0; bit++) {
                if (bit % 8 == 0) row[bit / 8] = 0;
                row[bit / 8] |= (uint8_t)((sample >> left & 1) << (7 - bit % 8));
            }
        }
    }
    return (bit + 7) / 8;
}

static void append_pass(test_bytes *rows, const test_png *png, png_pass pass) {
    size_t step = (png_channel_count(png) * png->bit_depth + 7) / 8, pitch = step * ((size_t)png->width + 1);
    uint8_t *memory = calloc(3, pitch), *above = memory, *row = memory + pitch, *filtered = memory + 2 * pitch;
    assert_non_null(memory);
    for (size_t y = pass.y; y < png->height && pass.x < png->width; y += pass.y_step) {
        size_t size = pack_row(row + step, png, pass, y);
        filtered[0] = (uint8_t)((png->first_filter + y) % 5);
        for (size_t i = 0; i < size; i++) {
            filtered[1 + i] = (uint8_t)(row[step + i] - predict(filtered[0], row[i], above[step + i], above[i]));
        }
        append_bytes(rows, filtered, 1 + size);
        memcpy(above, row, pitch);
    }
    free(memory);
}

test_bytes frame_test_png(const test_png *png, const void *rows, size_t rows_size) {
    test_bytes file = {0}, header = {0}, stream = store(rows, rows_size);
    append_big_u32(&header, png->width);
    append_big_u32(&header, png->height);
    append_bytes(&header, (uint8_t[]){png->bit_depth, png->color_type, 0, 0, png->interlaced}, 5);
    append_bytes(&file, "\x89PNG\r\n\x1a\n", 8);
    append_png_chunk(&file, "IHDR", header.data, header.size);
    if (png->palette) append_png_chunk(&file, "PLTE", png->palette, png->palette_size);
    if (png->transparency) append_png_chunk(&file, "tRNS", png->transparency, png->transparency_size);
    size_t chunk_size = png->chunk_size ? png->chunk_size : stream.size;
    for (size_t done = 0; done < stream.size; done += chunk_size) {
        append_png_chunk(&file, "IDAT", stream.data + done, MIN(chunk_size, stream.size - done));
    }
    append_png_chunk(&file, "IEND", NULL, 0);
    free(header.data);
    free(stream.data);
    return file;
}

test_bytes make_test_png(const test_png *png) {
    static const png_pass adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                     {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    test_png filled = *png;
    if (!filled.bit_depth) filled.bit_depth = 8;
    test_bytes rows = {0};
    if (!png->interlaced) append_pass(&rows, &filled, (png_pass){0, 0, 1, 1});
    for (size_t i = 0; png->interlaced && i < COUNT_OF(adam7); i++) append_pass(&rows, &filled, adam7[i]);
    test_bytes file = frame_test_png(&filled, rows.data, rows.size);
    free(rows.data);
    return file;
}

#define APPEND_WORDS(bytes, ...) append_bytes(bytes, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))

static uint32_t ktx2_level_size(uint32_t width, uint32_t height, uint32_t level) {
    return 16 * ((MAX(width >> level, 1) + 3) / 4) * ((MAX(height >> level, 1) + 3) / 4);
}

test_bytes make_test_ktx2(ingot_ktx2_encoding encoding, uint32_t width, uint32_t height, uint32_t level_count) {
    bool is_etc1s = encoding == INGOT_KTX2_ETC1S;
    uint32_t descriptor = 80 + 24 * level_count, descriptor_size = is_etc1s ? 60 : 44;
    uint32_t global = descriptor + descriptor_size, global_size = is_etc1s ? 20 + 20 * level_count + 12 : 0;
    test_bytes file = {0};
    append_bytes(&file, "\xabKTX 20\xbb\r\n\x1a\n", 12);
    APPEND_WORDS(&file, 0, 1, width, height, 0, 0, 1, level_count, is_etc1s);
    APPEND_WORDS(&file, descriptor, descriptor_size, 0, 0, is_etc1s ? global : 0, 0, global_size, 0);
    for (uint32_t level = 0, offset = global + global_size; level < level_count; level++) {
        uint32_t size = ktx2_level_size(width, height, level);
        APPEND_WORDS(&file, offset, 0, size, 0, is_etc1s ? 0 : size, 0);
        offset += size;
    }
    // The third word has the block's size and version; the fourth its transfer function, primaries and model.
    APPEND_WORDS(&file, descriptor_size, 0, (descriptor_size - 4) << 16 | 2, is_etc1s ? 0x0201a3 : 0x0100a6, 0x0303, 0,
                 0);
    APPEND_WORDS(&file, 0, 0, 0, UINT32_MAX);
    if (is_etc1s) {
        APPEND_WORDS(&file, 15U << 24, 0, 0, UINT32_MAX);
        APPEND_WORDS(&file, 0x00010001, 4, 4, 4, 0);
        for (uint32_t level = 0; level < level_count; level++) APPEND_WORDS(&file, 0, 0, 8, 8, 8);
        APPEND_WORDS(&file, 0, 0, 0);
    }
    for (uint32_t level = 0; level < level_count; level++) {
        for (uint32_t left = ktx2_level_size(width, height, level); left > 0; left--) append_bytes(&file, &level, 1);
    }
    return file;
}

ingot_image describe_image(test_bytes file) {
    ingot_image image;
    ingot_error error;
    keep_as_seed(file.data, file.size);
    if (!ingot_image_from_memory(&image, file.data, file.size, &error)) fail_msg("%s", error.message);
    return image;
}
