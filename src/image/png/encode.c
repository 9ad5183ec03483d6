// Writes PNG. Each row gets the filter that leaves the smallest differences, and libdeflate compresses them all at
// once. libspng could encode too, but through zlib it takes twice as long for nearly the same size: see
// docs/performance.md.
#include "image/encode.h"

#include <inttypes.h>
#include <stdlib.h>

#include "image/decoders.h"

typedef struct png_source {
    const uint8_t *pixels;
    uint32_t width, height, channel_count, bit_depth;
    bool bottom_up;
} png_source;

#if INGOT_HAVE_PNG

#include <libdeflate.h>

enum {
    DEFLATE_LEVEL = 6,
    MAX_CHUNK_SIZE = THRESHOLD(1 << 20, 100),
    MAX_PIXEL_SIZE = 8
};

static void store_big_u32(uint8_t *bytes, uint32_t value) {
    for (size_t i = 0; i < 4; i++) bytes[i] = (uint8_t)(value >> (24 - 8 * i));
}

// Copies a row in the file's order of rows and of bytes.
static void fetch_row(uint8_t *row, size_t size, const png_source *source, size_t y) {
    const uint8_t *bytes = source->pixels + size * (source->bottom_up ? source->height - 1 - y : y);
    size_t swap = source->bit_depth == 16;
    for (size_t i = 0; i < size; i++) row[i] = bytes[i ^ swap];
}

// Both rows have a pixel of zeros before them. Returns the sum of the differences' magnitudes.
static uint64_t filter_row(uint8_t *filtered, const uint8_t *row, const uint8_t *above, size_t size, size_t pixel_size,
                           png_filter filter) {
    const uint8_t *left = row - pixel_size, *corner = above - pixel_size;
    uint64_t cost = 0;
    filtered[0] = (uint8_t)filter;
    for (size_t i = 0; i < size; i++) {
        filtered[1 + i] = (uint8_t)(row[i] - png_predict(filter, left[i], above[i], corner[i]));
        cost += (uint64_t)abs((int8_t)filtered[1 + i]);
    }
    return cost;
}

static const uint8_t *filter_rows(job *work, size_t *size, const png_source *source) {
    size_t pixel_size = source->channel_count * source->bit_depth / 8;
    uint64_t wide_row_size = (uint64_t)source->width * pixel_size;
    uint8_t *filtered = NEW(&work->scratch, uint8_t, saturating_multiply(1 + wide_row_size, source->height));
    uint8_t *pair = filtered ? NEW_ZEROED(&work->scratch, uint8_t, 2 * (MAX_PIXEL_SIZE + wide_row_size)) : NULL;
    if (!pair) return NULL;
    size_t row_size = (size_t)wide_row_size;
    uint8_t *rows[2] = {pair + MAX_PIXEL_SIZE, pair + MAX_PIXEL_SIZE + row_size + MAX_PIXEL_SIZE};
    for (size_t y = 0; y < source->height; y++) {
        uint8_t *row = rows[y % 2], *above = rows[1 - y % 2], *out = filtered + y * (1 + row_size);
        fetch_row(row, row_size, source, y);
        png_filter best = PNG_FILTER_NONE;
        uint64_t least_cost = UINT64_MAX;
        for (png_filter filter = PNG_FILTER_NONE; filter < PNG_FILTER_COUNT; filter++) {
            uint64_t cost = filter_row(out, row, above, row_size, pixel_size, filter);
            if (cost < least_cost) best = filter;
            least_cost = MIN(least_cost, cost);
        }
        filter_row(out, row, above, row_size, pixel_size, best);
    }
    *size = (1 + row_size) * source->height;
    return filtered;
}

static const uint8_t *deflate_rows(job *work, size_t *size, const uint8_t *rows, size_t rows_size) {
    size_t capacity = libdeflate_zlib_compress_bound(NULL, rows_size);
    uint8_t *stream = NEW(&work->scratch, uint8_t, capacity);
    if (!stream) return NULL;
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    if (!deflater) {
        ingot__error_set(work->error, INGOT_ERROR_MEMORY, WHOLE_FILE, "libdeflate ran out of memory");
        return NULL;
    }
    *size = libdeflate_zlib_compress(deflater, rows, rows_size, stream, capacity);
    libdeflate_free_compressor(deflater);
    return stream;
}

static bool write_chunk(const ingot_sink *sink, const char type[4], const uint8_t *data, size_t size) {
    uint8_t start[8], checksum[4];
    store_big_u32(start, (uint32_t)size);
    memcpy(start + 4, type, 4);
    store_big_u32(checksum, libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
    return sink->write(sink->user, start, sizeof start) && (size == 0 || sink->write(sink->user, data, size)) &&
           sink->write(sink->user, checksum, sizeof checksum);
}

static bool write_png_file(const ingot_sink *sink, const png_source *source, const uint8_t *stream, size_t size) {
    static const uint8_t color_types[] = {PNG_GREY, PNG_GREY_ALPHA, PNG_RGB, PNG_RGBA};
    uint8_t header[PNG_HEADER_SIZE] = {[8] = (uint8_t)source->bit_depth, [9] = color_types[source->channel_count - 1]};
    store_big_u32(header, source->width);
    store_big_u32(header + 4, source->height);
    if (!sink->write(sink->user, PNG_SIGNATURE, PNG_SIGNATURE_SIZE)) return false;
    if (!write_chunk(sink, "IHDR", header, sizeof header)) return false;
    for (size_t done = 0; done < size; done += MAX_CHUNK_SIZE) {
        if (!write_chunk(sink, "IDAT", stream + done, MIN(size - done, MAX_CHUNK_SIZE))) return false;
    }
    return write_chunk(sink, "IEND", stream, 0);
}

static bool encode(job *work, const ingot_sink *sink, const png_source *source) {
    size_t rows_size = 0, stream_size = 0;
    const uint8_t *rows = filter_rows(work, &rows_size, source);
    const uint8_t *stream = rows ? deflate_rows(work, &stream_size, rows, rows_size) : NULL;
    if (!stream) return false;
    if (write_png_file(sink, source, stream, stream_size)) return true;
    return work->error->code == INGOT_OK && FAIL(work, INGOT_ERROR_FILE, WHOLE_FILE, "the PNG could not be written");
}

#else

static bool encode(job *work, const ingot_sink *sink, const png_source *source) {
    (void)sink, (void)source;
    return FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE, "this build cannot write PNG; " HOW_TO_GET_PNG);
}

#endif

static bool check_arguments(job *work, const ingot_sink *sink, const png_source *source) {
    if (!sink->write || !source->pixels) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the sink or the pixels are NULL");
    }
    if (source->width == 0 || source->height == 0 || source->width > INT32_MAX || source->height > INT32_MAX) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "a PNG cannot have %" PRIu32 " x %" PRIu32 " pixels",
                    source->width, source->height);
    }
    if (source->channel_count > RGBA_CHANNELS || (source->bit_depth != 8 && source->bit_depth != 16)) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "a PNG is written from 1 to 4 channels of 8 or 16 bits");
    }
    return true;
}

bool ingot__png_encode(job *work, ingot_sink sink, const void *pixels, uint32_t width, uint32_t height,
                       const ingot_png_options *options) {
    png_source source = {.pixels = pixels,
                         .width = width,
                         .height = height,
                         .channel_count = options->channel_count ? options->channel_count : RGBA_CHANNELS,
                         .bit_depth = options->bit_depth ? options->bit_depth : 8,
                         .bottom_up = options->bottom_up};
    return check_arguments(work, &sink, &source) && encode(work, &sink, &source);
}

bool ingot_encode_png(const void *pixels, uint32_t width, uint32_t height, const ingot_png_options *options,
                      ingot_sink sink, ingot_error *error) {
    static const ingot_png_options defaults;
    if (!options) options = &defaults;
    job_root root;
    job *work = ingot__job_start(&root, &options->host, error);
    bool is_written = ingot__job_stage(work, "encode") && ingot__png_encode(work, sink, pixels, width, height, options);
    ingot__job_finish(work);
    return is_written;
}
