// The fast path for the PNG that nearly all models have: 8 bits and not interlaced. libdeflate inflates the rows into
// the end of the output, and they are unfiltered and spread to RGBA in one pass from its start.
#include "image/decoders.h"

#if INGOT_HAVE_PNG

#include <assert.h>
#include <libdeflate.h>

#include "image/png/rows.h"

enum {
    OPAQUE = 0xff
};

typedef struct png_colors {
    uint8_t table[256][RGBA_CHANNELS];  // For a palette or grey.
    bool has_key;                       // For RGB: `key` is transparent.
    uint8_t key[RGBA_CHANNELS];
} png_colors;

// An index past the palette is opaque black, as in other decoders.
static bool read_palette(png_colors *colors, const png_chunk *palette, const png_chunk *alphas) {
    size_t count = palette->size / 3;
    if (palette->size % 3 || count == 0 || count > COUNT_OF(colors->table) || alphas->size > count) return false;
    for (size_t i = 0; i < COUNT_OF(colors->table); i++) {
        if (i < count) memcpy(colors->table[i], palette->data + 3 * i, 3);
        colors->table[i][3] = i < alphas->size ? alphas->data[i] : OPAQUE;
    }
    return true;
}

static bool read_colors(png_colors *colors, const png_outline *outline) {
    const png_chunk *key = &outline->transparency;
    if (outline->color_type == PNG_PALETTE) return read_palette(colors, &outline->palette, key);
    if (key->data) {
        if (key->size != 2 * outline->channel_count) return false;
        for (size_t i = 0; i < outline->channel_count; i++) {
            if (key->data[2 * i] != 0) return false;
            colors->key[i] = key->data[2 * i + 1];
        }
        colors->has_key = true;
    }
    for (size_t i = 0; outline->color_type == PNG_GREY && i < COUNT_OF(colors->table); i++) {
        memset(colors->table[i], (int)i, 3);
        colors->table[i][3] = colors->has_key && i == colors->key[0] ? 0 : OPAQUE;
    }
    return true;
}

// Returns the data of all IDAT chunks in one piece. Several chunks are copied to `joined`; a single one is not.
static const uint8_t *join_chunks(uint8_t *joined, const png_outline *outline) {
    const uint8_t *next = outline->pixel_chunks;
    png_chunk chunk;
    for (uint8_t *end = joined; png_next_pixel_chunk(&chunk, &next, outline); end += chunk.size) {
        if (chunk.size == outline->compressed_size) return chunk.data;
        memcpy(end, chunk.data, chunk.size);
    }
    return joined;
}

png_outcome ingot__png_inflate(job *work, uint8_t *rows, size_t size, uint8_t *joined, const png_outline *outline) {
    const uint8_t *stream = join_chunks(joined, outline);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater) {
        ingot__error_set(work->error, INGOT_ERROR_MEMORY, WHOLE_FILE, "libdeflate ran out of memory");
        return PNG_FAILED;
    }
    enum libdeflate_result result =
        libdeflate_zlib_decompress(inflater, stream, outline->compressed_size, rows, size, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS ? PNG_DECODED : PNG_DECLINED;
}

// Turns a row of palette indices, grey, or grey and alpha into RGBA.
static void color_row(uint8_t *rgba, const uint8_t *cells, const png_outline *outline, const png_colors *colors) {
    assert(outline->channel_count <= 2);
    size_t size = (size_t)outline->width * RGBA_CHANNELS;
    if (outline->color_type != PNG_GREY_ALPHA) {
        for (size_t i = 0; i < size; i += RGBA_CHANNELS) memcpy(rgba + i, colors->table[cells[i]], RGBA_CHANNELS);
        return;
    }
    for (size_t i = 0; i < size; i += RGBA_CHANNELS) {
        uint32_t pixel = cells[i] * 0x010101U | (uint32_t)cells[i + 1] << 24;
        memcpy(rgba + i, &pixel, sizeof pixel);
    }
}

static void clear_keyed_pixels(uint8_t *rgba, size_t size, const uint8_t *key) {
    for (size_t i = 0; i < size; i += RGBA_CHANNELS) {
        if (memcmp(rgba + i, key, 3) == 0) rgba[i + 3] = 0;
    }
}

// `spare` has room for two rows of RGBA.
static bool unfilter_rows(uint8_t *rgba, const uint8_t *rows, uint8_t *spare, const png_outline *outline,
                          const png_colors *colors, png_row_function unfilter) {
    size_t pitch = (size_t)outline->width * RGBA_CHANNELS;
    bool is_direct = outline->channel_count >= 3;
    png_row row = {
        .above = memset(spare + pitch, 0, pitch), .width = outline->width, .pixel_size = outline->channel_count};
    for (size_t y = 0; y < outline->height; y++, rgba += pitch, rows += 1 + row.width * row.pixel_size) {
        if (rows[0] >= PNG_FILTER_COUNT) return false;
        row.filter = (png_filter)rows[0];
        row.filtered = rows + 1;
        row.cells = is_direct ? rgba : spare + y % 2 * pitch;
        unfilter(row);
        row.above = row.cells;
        if (!is_direct) color_row(rgba, row.cells, outline, colors);
        if (is_direct && colors->has_key) clear_keyed_pixels(rgba, pitch, colors->key);
    }
    return true;
}

png_outcome ingot__png_decode_common(job *work, raster *out, const png_outline *outline) {
    png_colors colors = {0};
    if (outline->bit_depth != 8 || outline->is_interlaced || !read_colors(&colors, outline)) return PNG_DECLINED;
    uint64_t spare_size = 2 * (uint64_t)outline->width * RGBA_CHANNELS;
    uint8_t *spare = ingot__job_workspace(work, spare_size + outline->compressed_size);
    if (!spare) return PNG_FAILED;

    // The filtered rows start so far into the output that writing RGBA never overtakes reading them.
    size_t pixel_count = (size_t)outline->width * outline->height;
    uint8_t *rows = out->pixels + pixel_count * (RGBA_CHANNELS - outline->channel_count);
    size_t rows_size = pixel_count * outline->channel_count + outline->height;
    png_outcome outcome = ingot__png_inflate(work, rows, rows_size, spare + spare_size, outline);
    if (outcome != PNG_DECODED) return outcome;
    memset(rows + rows_size, 0, PNG_ROW_OVERREAD);
    png_row_function unfilter = work->vectors ? ingot__png_unfilter_vector : ingot__png_unfilter_plain;
    return unfilter_rows(out->pixels, rows, spare, outline, &colors, unfilter) ? PNG_DECODED : PNG_DECLINED;
}

#endif
