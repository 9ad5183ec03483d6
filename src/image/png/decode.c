// Decodes PNG. The chunks are found and their checksums checked here. fast_path.c then decodes the common kinds, and
// libspng the rest.
#include "image/decoders.h"

#if INGOT_HAVE_PNG

#include <libdeflate.h>
#include <spng.h>

static uint8_t *append(uint8_t *next, const void *bytes, size_t size) {
    memcpy(next, bytes, size);
    return next + size;
}

static uint8_t *append_chunk(uint8_t *next, const png_chunk *chunk) {
    return chunk->data ? append(next, chunk->type - 4, PNG_FRAME_SIZE + (size_t)chunk->size) : next;
}

// Copies the chunks that decide the pixels, and returns their size, which is at most the file's. glTF ignores the
// others, so they should neither cost time nor fail an image.
static size_t copy_essentials(uint8_t *copy, const png_outline *outline) {
    uint8_t *next = append(copy, PNG_SIGNATURE, PNG_SIGNATURE_SIZE);
    next = append_chunk(next, &outline->header);
    next = append_chunk(next, &outline->palette);
    next = append_chunk(next, &outline->transparency);
    next = append(next, outline->pixel_chunks, (size_t)(outline->pixel_chunks_end - outline->pixel_chunks));
    return (size_t)(next - copy);
}

static int run_libspng(void *pixels, size_t pixels_size, uint32_t bit_depth, const uint8_t *file, size_t file_size) {
    spng_ctx *decoder = spng_ctx_new(0);
    if (!decoder) return SPNG_EMEM;
    int status = spng_set_png_buffer(decoder, file, file_size);
    if (!status) status = spng_set_crc_action(decoder, SPNG_CRC_USE, SPNG_CRC_USE);
    int format = bit_depth == 16 ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8;
    if (!status) status = spng_decode_image(decoder, pixels, pixels_size, format, SPNG_DECODE_TRNS);
    spng_ctx_free(decoder);
    return status;
}

bool ingot__png_decode_any(job *work, raster *out, const png_outline *outline) {
    size_t samples = (size_t)outline->width * outline->height * RGBA_CHANNELS;
    uint32_t depth = MAX(outline->bit_depth, 8);
    // libspng would drop the low byte, so 16 bits are rounded to 8 here.
    size_t deep_count = depth > out->bit_depth ? samples : 0;
    uint16_t *deep = ingot__job_workspace(work, 2 * (uint64_t)deep_count + out->image->size);
    // libspng keeps three rows of its own.
    if (!deep || !ingot__arena_expect(&work->scratch, (uint64_t)outline->width * depth * 3 / 2)) return false;
    uint8_t *file = (uint8_t *)(deep + deep_count);
    void *pixels = deep_count ? (void *)deep : out->pixels;
    int status = run_libspng(pixels, samples * (depth / 8), depth, file, copy_essentials(file, outline));
    if (status == SPNG_EMEM) return FAIL(work, INGOT_ERROR_MEMORY, WHOLE_FILE, "libspng ran out of memory");
    if (status) return FAIL_DAMAGED(work, "PNG", spng_strerror(status));
    for (size_t i = 0; i < deep_count; i++) out->pixels[i] = (uint8_t)((deep[i] + 128) / 257);
    return true;
}

static bool is_intact(const png_chunk *chunk) {
    return !chunk->data ||
           libdeflate_crc32(0, chunk->type, 4 + (size_t)chunk->size) == load_big_u32(chunk->data + chunk->size);
}

// Serves libspng too, which stops after the last row and so never reads the checksum that covers it.
static bool checksums_hold(const png_outline *outline) {
    png_chunk chunk;
    for (const uint8_t *next = outline->pixel_chunks; png_next_chunk(&chunk, &next, outline->pixel_chunks_end);) {
        if (!is_intact(&chunk)) return false;
    }
    return is_intact(&outline->header) && is_intact(&outline->palette) && is_intact(&outline->transparency);
}

bool ingot__png_decode(job *work, raster *out) {
    png_outline outline;
    const char *fault = ingot__png_outline(&outline, out->image->data, out->image->size);
    if (fault) return FAIL_DAMAGED(work, "PNG", fault);
    if (!checksums_hold(&outline)) return FAIL_DAMAGED(work, "PNG", "a chunk's checksum is wrong");
    png_outcome outcome = ingot__png_decode_common(work, out, &outline);
    return outcome == PNG_DECLINED ? ingot__png_decode_any(work, out, &outline) : outcome == PNG_DECODED;
}

#endif
