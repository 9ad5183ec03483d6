// The fast path for every regular PNG. libdeflate inflates the rows, where it can into the end of the output, and they
// are unfiltered and turned into RGBA in one pass from its start.
//
// Inflating is serial. With a second thread, that one has the system map the output meanwhile. Then the two take a half
// of each row. A pixel needs the one to its left, so the right half follows a band of rows behind the left.
#include "image/decoders.h"

#if INGOT_HAVE_PNG

#include <assert.h>
#include <libdeflate.h>

#include "base/carver.h"
#include "base/platform.h"
#include "image/png/colors.h"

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

// Columns of a pass that are unfiltered from top to bottom. A unit is what a filter takes for a pixel: at least a byte.
typedef struct png_strip {
    size_t first_unit, unit_count;
    uint8_t *cells[2][2];  // For each plane, those of the even and of the odd rows.
} png_strip;

typedef struct png_decoding {
    const png_outline *outline;
    png_colors colors;
    png_row_function unfilter;
    size_t unit_size, pixels_per_unit;
    size_t plane_count;  // Bytes are filtered apart, so a unit too large for a cell is unfiltered as two.
    uint8_t *output, *joined, *rows, *pass_row;
    size_t pixel_size, pitch, rows_size;
    bool is_direct;  // The cells are the output.
    png_pass pass;
    png_strip strips[2];
    size_t strip_count;
    uint32_t *edges;  // For each row and plane, the last cell of the left strip.
    size_t left_band;
    png_outcome inflated;
} png_decoding;

static void unfilter_plane(const png_decoding *png, const png_strip *strip, size_t y, size_t plane, png_row row) {
    uint32_t *edge = png->edges + (png->strip_count > 1 ? 2 * y + plane : 0);
    row.filtered += plane * PNG_CELL_SIZE;
    row.pixel_size = MIN(png->unit_size - plane * PNG_CELL_SIZE, (size_t)PNG_CELL_SIZE);
    if (strip->first_unit > 0) {
        row.left = *edge;
        row.corner = y > 0 ? edge[-2] : 0;
    }
    png->unfilter(row);
    if (png->strip_count > 1 && strip->first_unit == 0) *edge = load_u32(row.cells + (row.width - 1) * PNG_CELL_SIZE);
}

static void write_strip_row(const png_decoding *png, const png_strip *strip, size_t y, uint8_t *output) {
    size_t count =
        MIN(strip->unit_count * png->pixels_per_unit, png->pass.width - strip->first_unit * png->pixels_per_unit);
    uint8_t *rgba = png->pass.x_step > 1 ? png->pass_row : output;
    ingot__png_color_row(rgba, strip->cells[0][y % 2], strip->cells[1][y % 2], count, &png->colors);
    for (size_t i = 0; png->pass.x_step > 1 && i < count; i++, output += png->pass.x_step * png->pixel_size) {
        if (png->pixel_size == 4) memcpy(output, rgba + 4 * i, 4);
        if (png->pixel_size == 8) memcpy(output, rgba + 8 * i, 8);
    }
}

static void decode_strip_rows(const png_decoding *png, const png_strip *strip, size_t begin, size_t end) {
    const png_pass *pass = &png->pass;
    size_t first_x = pass->x + strip->first_unit * png->pixels_per_unit;
    for (size_t plane = 0; begin == 0 && plane < png->plane_count; plane++)
        memset(strip->cells[plane][1], 0, strip->unit_count * PNG_CELL_SIZE);
    for (size_t y = begin; y < end; y++) {
        const uint8_t *filtered = png->rows + y * (size_t)pass->row_size;
        uint8_t *output = png->output + (pass->y + y * pass->y_step) * png->pitch + first_x * png->pixel_size;
        png_row row = {.filtered = filtered + 1 + strip->first_unit * png->unit_size,
                       .width = strip->unit_count,
                       .stride = png->unit_size,
                       .filter = (png_filter)*filtered};
        for (size_t plane = 0; plane < png->plane_count; plane++) {
            row.cells = png->is_direct ? output : strip->cells[plane][y % 2];
            row.above = png->is_direct && y > 0 ? output - png->pitch : strip->cells[plane][1 - y % 2];
            unfilter_plane(png, strip, y, plane, row);
        }
        if (!png->is_direct) write_strip_row(png, strip, y, output);
    }
}

static bool decode_png_band(job *work, void *context, size_t strip) {
    (void)work;
    const png_decoding *png = context;
    if (png->left_band < strip) return true;
    size_t begin = (png->left_band - strip) * PNG_BAND_ROWS;
    decode_strip_rows(png, &png->strips[strip], begin, MIN(begin + PNG_BAND_ROWS, (size_t)png->pass.height));
    return true;
}

static png_outcome decode_png_pass(job *work, png_decoding *png) {
    const png_pass *pass = &png->pass;
    for (size_t y = 0; y < pass->height; y++) {
        if (png->rows[y * (size_t)pass->row_size] >= PNG_FILTER_COUNT) return PNG_DECLINED;
    }
    size_t units = (size_t)(pass->row_size - 1) / png->unit_size, left = units / png->strip_count;
    png->strips[0].unit_count = png->strips[1].first_unit = left;
    png->strips[1].unit_count = units - left;
    for (size_t y = 0; png->strip_count == 1 && y < pass->height; y += PNG_BAND_ROWS) {
        size_t end = MIN(y + PNG_BAND_ROWS, (size_t)pass->height);
        decode_strip_rows(png, png->strips, y, end);
        if (!job_pace(work, (uint64_t)(end - y) * png->pitch)) return PNG_FAILED;
    }
    for (size_t y = 0; png->strip_count > 1 && y < (size_t)pass->height + PNG_BAND_ROWS; y += PNG_BAND_ROWS) {
        png->left_band = y / PNG_BAND_ROWS;
        if (!ingot__parallel(work, png->strip_count, decode_png_band, png)) return PNG_FAILED;
    }
    png->rows += pass->height * (size_t)pass->row_size;
    return PNG_DECODED;
}

static bool inflate_or_map(job *work, void *context, size_t task) {
    png_decoding *png = context;
    if (task > 0) {
        ingot__os_populate(png->output, png->pitch * png->outline->height);
        return true;
    }
    png->inflated = ingot__png_inflate(work, png->rows, png->rows_size, png->joined, png->outline);
    memset(png->rows + png->rows_size, 0, PNG_ROW_OVERREAD);
    return png->inflated != PNG_FAILED;
}

static void carve_png_buffers(png_decoding *png, carver *from, uint64_t own_rows_size) {
    const png_outline *outline = png->outline;
    for (size_t strip = 0; strip < png->strip_count; strip++) {
        for (size_t i = 0; i < 2 * png->plane_count; i++)
            png->strips[strip].cells[i / 2][i % 2] = carve(from, outline->width, PNG_CELL_SIZE);
    }
    png->pass_row = carve(from, outline->is_interlaced ? outline->width : 0, png->pixel_size);
    png->edges = CARVE(from, uint32_t, png->strip_count > 1 ? 2 * (uint64_t)outline->height : 0);
    png->joined = CARVE(from, uint8_t, outline->compressed_size);
    png->rows = CARVE(from, uint8_t, own_rows_size);
}

// In the output, the filtered rows start so far in that writing RGBA never overtakes reading them.
static bool find_png_buffers(job *work, png_decoding *png, const raster *out) {
    const png_outline *outline = png->outline;
    uint64_t rows_size = ingot__png_inflated_size(outline);
    bool is_in_place = !out->is_callers && !outline->is_interlaced && png->unit_size <= png->pixel_size;
    uint64_t own_rows_size = is_in_place ? 0 : saturating_add(rows_size, PNG_ROW_OVERREAD);
    carver from = {0};
    carve_png_buffers(png, &from, own_rows_size);
    from = (carver){.block = ingot__job_workspace(work, from.size)};
    if (!from.block) return false;
    carve_png_buffers(png, &from, own_rows_size);
    png->rows_size = (size_t)rows_size;
    size_t lead = png->strip_count > 1 ? PNG_LEAD_ROWS * png->pitch : 0;
    if (is_in_place) png->rows = png->output + (lead + outline->height * (png->pitch + 1) - png->rows_size);
    return true;
}

png_outcome ingot__png_decode_common(job *work, raster *out, const png_outline *outline) {
    size_t bits = (size_t)outline->channel_count * outline->bit_depth, pixel_size = RGBA_CHANNELS * out->bit_depth / 8;
    png_decoding png = {.outline = outline,
                        .unfilter = work->vectors ? ingot__png_unfilter_vector : ingot__png_unfilter_plain,
                        .unit_size = MAX(bits / 8, 1U),
                        .pixels_per_unit = MAX(8 / bits, 1U),
                        .plane_count = bits / 8 > PNG_CELL_SIZE ? 2 : 1,
                        .output = out->pixels,
                        .pixel_size = pixel_size,
                        .pitch = outline->width * pixel_size};
    if (!ingot__png_read_colors(&png.colors, outline, out->bit_depth)) return PNG_DECLINED;
    png.is_direct = outline->bit_depth == 8 && outline->channel_count >= 3 && !png.colors.has_key &&
                    !outline->is_interlaced && !out->is_callers;
    size_t task_count = is_worth_two_threads(out->image) && ingot__thread_count(work) > 1 ? 2 : 1;
    png.strip_count = outline->is_interlaced ? 1 : task_count;
    if (!find_png_buffers(work, &png, out) ||
        !ingot__parallel(work, out->is_callers ? 1 : task_count, inflate_or_map, &png))
        return PNG_FAILED;
    png_outcome outcome = png.inflated;
    for (uint32_t i = 0; outcome == PNG_DECODED && i < png_pass_count(outline); i++) {
        png.pass = ingot__png_pass(outline, i);
        outcome = decode_png_pass(work, &png);
    }
    return outcome;
}

#endif
