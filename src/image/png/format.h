// The framing of a PNG file, after the W3C's PNG specification. Needs no library.
#ifndef INGOT_IMAGE_PNG_FORMAT_H
#define INGOT_IMAGE_PNG_FORMAT_H

#include <stdlib.h>

#include "base/checked.h"

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

enum {
    PNG_SIGNATURE_SIZE = 8,
    PNG_HEADER_SIZE = 13,
    PNG_FRAME_SIZE = 12  // Around a chunk's data: its length and type, and its checksum.
};

typedef enum png_color_type {
    PNG_GREY = 0,
    PNG_RGB = 2,
    PNG_PALETTE = 3,
    PNG_GREY_ALPHA = 4,
    PNG_RGBA = 6
} png_color_type;

typedef enum png_filter {
    PNG_FILTER_NONE,
    PNG_FILTER_SUB,
    PNG_FILTER_UP,
    PNG_FILTER_AVERAGE,
    PNG_FILTER_PAETH,
    PNG_FILTER_COUNT
} png_filter;

typedef struct png_chunk {
    const uint8_t *type;  // Four letters. The length comes before them.
    const uint8_t *data;
    uint32_t size;
} png_chunk;

typedef struct png_outline {
    uint32_t width, height, bit_depth, channel_count;
    png_color_type color_type;
    bool is_interlaced;
    png_chunk header, palette, transparency;         // The last two are all zero where absent.
    const uint8_t *pixel_chunks, *pixel_chunks_end;  // From the first IDAT chunk to the end of the last.
    size_t compressed_size;                          // Of their data.
    bool has_end;                                    // An IEND chunk follows them.
} png_outline;

// Walks the chunks of a file that has the signature, without checking checksums.
// Returns NULL, or a static phrase that says how the file is damaged.
const char *ingot__png_outline(png_outline *outline, const uint8_t *data, size_t size);

// The pixels that are stored together: all of an image, or one of the seven passes of an interlaced one.
typedef struct png_pass {
    uint32_t x, y, x_step, y_step;
    uint32_t width, height;  // The height is zero if the pass is empty.
    uint64_t row_size;       // With the byte that names the row's filter.
} png_pass;

static inline uint32_t png_pass_count(const png_outline *outline) {
    return outline->is_interlaced ? 7 : 1;
}

png_pass ingot__png_pass(const png_outline *outline, uint32_t index);
// The bytes of all passes' rows.
uint64_t ingot__png_inflated_size(const png_outline *outline);

static inline uint32_t load_big_u32(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

// Moves `*next` past a chunk. False if there is no whole one before `end`.
static inline bool png_next_chunk(png_chunk *chunk, const uint8_t **next, const uint8_t *end) {
    size_t left = (size_t)(end - *next);
    if (left < PNG_FRAME_SIZE) return false;
    *chunk = (png_chunk){*next + 4, *next + 8, load_big_u32(*next)};
    if (chunk->size > left - PNG_FRAME_SIZE) return false;
    *next += PNG_FRAME_SIZE + (size_t)chunk->size;
    return true;
}

// Moves `*next` past the next IDAT chunk of a sound outline. The last may lack its checksums, and is then shortened.
static inline bool png_next_pixel_chunk(png_chunk *chunk, const uint8_t **next, const png_outline *outline) {
    while (png_next_chunk(chunk, next, outline->pixel_chunks_end)) {
        if (memcmp(chunk->type, "IDAT", 4) == 0) return true;
    }
    size_t left = (size_t)(outline->pixel_chunks_end - *next);
    if (left == 0) return false;
    *chunk = (png_chunk){*next + 4, *next + 8, load_big_u32(*next)};
    if (chunk->size > left - 8) chunk->size = (uint32_t)(left - 8);
    *next = outline->pixel_chunks_end;
    return true;
}

// What a filter predicts for a byte from those to its left, above it, and above the left one.
static inline uint8_t png_predict(png_filter filter, int left, int above, int corner) {
    switch (filter) {
    case PNG_FILTER_SUB: return (uint8_t)left;
    case PNG_FILTER_UP: return (uint8_t)above;
    case PNG_FILTER_AVERAGE: return (uint8_t)((left + above) / 2);
    case PNG_FILTER_PAETH: {
        int from_left = abs(above - corner), from_above = abs(left - corner);
        int from_corner = abs(left + above - 2 * corner);
        if (from_left <= from_above && from_left <= from_corner) return (uint8_t)left;
        return (uint8_t)(from_above <= from_corner ? above : corner);
    }
    default: return 0;
    }
}

#endif
