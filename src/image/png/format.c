// Finds the chunks of a PNG file that decide its pixels, and checks its header. Nothing is inflated or copied.
#include "image/png/format.h"

#include <assert.h>

#include "base/compiler.h"

static bool has_type(const uint8_t *type, const char *name) {
    return memcmp(type, name, 4) == 0;
}

static const char *read_png_header(png_outline *outline) {
    // For each colour type: its channels, and the bit depths that it allows. Each is a power of two, so they make a
    // mask.
    static const struct {
        uint8_t channel_count, depths;
    } types[] = {[PNG_GREY] = {1, 1 + 2 + 4 + 8 + 16},
                 [PNG_RGB] = {3, 8 + 16},
                 [PNG_PALETTE] = {1, 1 + 2 + 4 + 8},
                 [PNG_GREY_ALPHA] = {2, 8 + 16},
                 [PNG_RGBA] = {4, 8 + 16}};
    if (!has_type(outline->header.type, "IHDR") || outline->header.size != PNG_HEADER_SIZE) {
        return "it does not start with an IHDR chunk";
    }
    const uint8_t *fields = outline->header.data;
    uint32_t width = load_big_u32(fields), height = load_big_u32(fields + 4), depth = fields[8], type = fields[9];
    if (width == 0 || height == 0 || width > INT32_MAX || height > INT32_MAX) return "its width or height is invalid";
    outline->width = width;
    outline->height = height;
    if (type >= COUNT_OF(types) || (depth & (depth - 1)) || !(depth & types[type].depths)) {
        return "its colour type or bit depth is invalid";
    }
    if (fields[10] != 0 || fields[11] != 0 || fields[12] > 1) return "its compression or interlace method is unknown";
    outline->bit_depth = depth;
    outline->color_type = (png_color_type)type;
    outline->channel_count = types[type].channel_count;
    outline->is_interlaced = fields[12];
    return NULL;
}

static bool starts_pixel_chunk(const uint8_t *next, const uint8_t *end) {
    return end - next >= 8 && has_type(next + 4, "IDAT");
}

const char *ingot__png_outline(png_outline *outline, const uint8_t *data, size_t size) {
    static const char cut_short[] = "it ends within a chunk";
    assert(size >= PNG_SIGNATURE_SIZE);
    const uint8_t *next = data + PNG_SIGNATURE_SIZE, *end = data + size;
    *outline = (png_outline){0};
    if (!png_next_chunk(&outline->header, &next, end)) return cut_short;
    const char *fault = read_png_header(outline);
    if (fault) return fault;

    png_chunk chunk;
    while (!starts_pixel_chunk(next, end)) {
        if (next == end) return "it has no IDAT chunk";
        if (!png_next_chunk(&chunk, &next, end)) return cut_short;
        if (has_type(chunk.type, "PLTE") && outline->color_type == PNG_PALETTE) outline->palette = chunk;
        if (has_type(chunk.type, "tRNS") && outline->color_type < PNG_GREY_ALPHA) outline->transparency = chunk;
    }
    if (outline->color_type == PNG_PALETTE && !outline->palette.data) return "it has no palette";

    outline->pixel_chunks = next;
    while (!outline->has_end && png_next_chunk(&chunk, &next, end)) {
        outline->has_end = has_type(chunk.type, "IEND");
        if (!has_type(chunk.type, "IDAT")) continue;
        outline->compressed_size += chunk.size;
        outline->pixel_chunks_end = next;
    }
    if (outline->has_end || !starts_pixel_chunk(next, end)) return NULL;

    // The file ends within an IDAT chunk. It may still have all its pixels, if it lacks no more than the chunk's
    // checksum and that of the zlib stream.
    size_t present = (size_t)(end - next) - 8, declared = load_big_u32(next);
    if (present + 4 < declared) return cut_short;
    outline->compressed_size += MIN(present, declared);
    outline->pixel_chunks_end = end;
    return NULL;
}

png_pass ingot__png_pass(const png_outline *outline, uint32_t index) {
    static const uint8_t places[][4] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                        {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    assert(index < png_pass_count(outline));
    const uint8_t *place = places[outline->is_interlaced + index];
    png_pass pass = {.x = place[0], .y = place[1], .x_step = place[2], .y_step = place[3]};
    pass.width = (outline->width + pass.x_step - 1 - pass.x) / pass.x_step;
    pass.height = pass.width > 0 ? (outline->height + pass.y_step - 1 - pass.y) / pass.y_step : 0;
    pass.row_size = 1 + ((uint64_t)pass.width * outline->channel_count * outline->bit_depth + 7) / 8;
    return pass;
}

uint64_t ingot__png_inflated_size(const png_outline *outline) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < png_pass_count(outline); i++) {
        png_pass pass = ingot__png_pass(outline, i);
        size = saturating_add(size, saturating_multiply(pass.height, pass.row_size));
    }
    return size;
}
