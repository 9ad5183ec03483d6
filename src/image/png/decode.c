// Decodes PNG. The chunks are found and their checksums checked here. fast_path.c then decodes every regular image, and
// libspng decodes the rest or says what is wrong.
#include "image/decoders.h"

#if INGOT_HAVE_PNG

#include <libdeflate.h>
#include <spng.h>

// Writes a chunk with the first `size` bytes of its data, and no checksum. An empty one is left out.
static uint8_t *append_chunk(uint8_t *next, const png_chunk *chunk, uint32_t size) {
    if (size == 0) return next;
    for (size_t i = 0; i < 4; i++) next[i] = (uint8_t)(size >> (24 - 8 * i));
    memcpy(next + 4, chunk->type, 4 + (size_t)size);
    memset(next + 8 + size, 0, 4);
    return next + PNG_FRAME_SIZE + size;
}

// Copies the chunks that decide the pixels, and returns their size, which is less than the file's and a frame. glTF
// ignores the others, so they should neither cost time nor fail an image. Nor should palette entries that no pixel can
// name, or a transparent colour of the wrong size.
static size_t copy_essentials(uint8_t *copy, const png_outline *outline) {
    uint32_t entries = MIN(outline->palette.size / 3, 1U << outline->bit_depth), alphas = outline->transparency.size;
    if (outline->color_type == PNG_PALETTE) alphas = MIN(alphas, entries);
    if (outline->color_type != PNG_PALETTE && alphas != 2 * outline->channel_count) alphas = 0;
    uint8_t *next = (uint8_t *)memcpy(copy, PNG_SIGNATURE, PNG_SIGNATURE_SIZE) + PNG_SIGNATURE_SIZE;
    next = append_chunk(next, &outline->header, PNG_HEADER_SIZE);
    next = append_chunk(next, &outline->palette, 3 * entries);
    next = append_chunk(next, &outline->transparency, alphas);
    png_chunk chunk;
    for (const uint8_t *from = outline->pixel_chunks; png_next_pixel_chunk(&chunk, &from, outline);)
        next = append_chunk(next, &chunk, chunk.size);
    return (size_t)(next - copy);
}

// A cancellation stops it like an error.
static int decode_spng_rows(job *work, spng_ctx *decoder, uint8_t *pixels, size_t pitch) {
    int status = 0;
    struct spng_row_info row;
    while (!status && !(status = spng_get_row_info(decoder, &row))) {
        status = job_pace(work, pitch) ? spng_decode_row(decoder, pixels + row.row_num * pitch, pitch) : SPNG_IO_ERROR;
    }
    return status == SPNG_EOI ? 0 : status;
}

static int run_libspng(job *work, void *pixels, size_t pitch, uint32_t bit_depth, const uint8_t *file,
                       size_t file_size) {
    spng_ctx *decoder = spng_ctx_new(0);
    if (!decoder) return SPNG_EMEM;
    int status = spng_set_png_buffer(decoder, file, file_size);
    if (!status) status = spng_set_crc_action(decoder, SPNG_CRC_USE, SPNG_CRC_USE);
    int format = bit_depth == 16 ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8;
    if (!status) status = spng_decode_image(decoder, NULL, 0, format, SPNG_DECODE_TRNS | SPNG_DECODE_PROGRESSIVE);
    if (!status) status = decode_spng_rows(work, decoder, pixels, pitch);
    spng_ctx_free(decoder);
    return status;
}

bool ingot__png_decode_any(job *work, raster *out, const png_outline *outline) {
    size_t samples = (size_t)outline->width * outline->height * RGBA_CHANNELS;
    uint32_t depth = MAX(outline->bit_depth, 8);
    // libspng would drop the low byte, so 16 bits are rounded to 8 here.
    size_t deep_count = depth > out->bit_depth ? samples : 0;
    uint16_t *deep = ingot__job_workspace(work, 2 * (uint64_t)deep_count + out->image->size + PNG_FRAME_SIZE);
    // libspng keeps three rows of its own.
    if (!deep || !ingot__arena_expect(&work->scratch, (uint64_t)outline->width * depth * 3 / 2)) return false;
    uint8_t *file = (uint8_t *)(deep + deep_count);
    void *pixels = deep_count ? (void *)deep : out->pixels;
    int status =
        run_libspng(work, pixels, samples / outline->height * (depth / 8), depth, file, copy_essentials(file, outline));
    if (work->error->code == INGOT_ERROR_CANCELLED) return false;
    if (status == SPNG_EMEM) return FAIL(work, INGOT_ERROR_MEMORY, WHOLE_FILE, "libspng ran out of memory");
    if (status) return FAIL_DAMAGED(work, "PNG", spng_strerror(status));
    for (size_t i = 0; i < deep_count; i++) out->pixels[i] = (uint8_t)((deep[i] + 128) / 257);
    return true;
}

static bool is_intact(const png_chunk *chunk) {
    return !chunk->data ||
           libdeflate_crc32(0, chunk->type, 4 + (size_t)chunk->size) == load_big_u32(chunk->data + chunk->size);
}

// Some writers get the checksums of chunks wrong. The pixels are right all the same if they inflate to the size that
// the header gives and match the zlib stream's own checksum.
static bool verify_stream(job *work, const png_outline *outline) {
    uint64_t size = ingot__png_inflated_size(outline);
    uint8_t *rows = ingot__job_workspace(work, saturating_add(size, outline->compressed_size));
    png_outcome outcome = rows ? ingot__png_inflate(work, rows, (size_t)size, rows + size, outline) : PNG_FAILED;
    return outcome == PNG_DECLINED ? FAIL_DAMAGED(work, "PNG", "a chunk's checksum is wrong") : outcome == PNG_DECODED;
}

// Serves libspng too, which stops after the last row and so never reads the checksum that covers it.
static bool check_checksums(job *work, const png_outline *outline) {
    // Nothing else vouches for these two.
    if (!is_intact(&outline->palette) || !is_intact(&outline->transparency))
        return FAIL_DAMAGED(work, "PNG", "a chunk's checksum is wrong");
    bool are_intact = is_intact(&outline->header);
    png_chunk chunk;
    for (const uint8_t *next = outline->pixel_chunks;
         are_intact && png_next_chunk(&chunk, &next, outline->pixel_chunks_end);)
        are_intact = memcmp(chunk.type, "IDAT", 4) != 0 || is_intact(&chunk);
    return are_intact || verify_stream(work, outline);
}

bool ingot__png_decode(job *work, raster *out) {
    png_outline outline;
    const char *fault = ingot__png_outline(&outline, out->image->data, out->image->size);
    if (fault) return FAIL_DAMAGED(work, "PNG", fault);
    if (!check_checksums(work, &outline)) return false;
    png_outcome outcome = ingot__png_decode_common(work, out, &outline);
    return outcome == PNG_DECLINED ? ingot__png_decode_any(work, out, &outline) : outcome == PNG_DECODED;
}

#endif
