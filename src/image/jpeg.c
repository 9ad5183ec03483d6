// Decodes JPEG through libjpeg-turbo, straight to RGBA. The library reports an error through a callback that must not
// return, so the callback sets the job's error and jumps back out.
//
// A large image of one scan is shared by two threads. The second must undo the entropy coding of the rows that it
// skips, which is about half their work, so it gets the smaller part.
#include "image/decoders.h"

#if INGOT_HAVE_JPEG

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

enum {
    MAX_SCANS = 100,  // Each costs a pass over the whole image, however short it is. Encoders write about ten.
    ROWS_AT_ONCE = 16
};

typedef struct jpeg_decoder {
    struct jpeg_decompress_struct state;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    job *work;
    bool lacks_end;
    uint32_t first_row, end_row;
    bool may_share,
        is_shared;  // The second says that the header was read, and the rows are left to two other decoders.
} jpeg_decoder;

static void stop(j_common_ptr state) {
    jpeg_decoder *decoder = state->client_data;
    char cause[JMSG_LENGTH_MAX];
    state->err->format_message(state, cause);
    ingot_error_code code = state->err->msg_code == JERR_OUT_OF_MEMORY ? INGOT_ERROR_MEMORY : INGOT_ERROR_INVALID;
    ingot__error_set(decoder->work->error, code, WHOLE_FILE, "the JPEG image cannot be decoded: %s", cause);
    longjmp(decoder->escape, 1);
}

// After most of its warnings libjpeg goes on with made-up pixels, so those count as errors.
static void stop_unless_harmless(j_common_ptr state, int level) {
    jpeg_decoder *decoder = state->client_data;
    int code = state->err->msg_code;
    // The file may lack only its end marker. If it ends within a Huffman scan another warning follows, and if it ends
    // between scans, has_all_scans finds that.
    bool may_be_whole = code == JWRN_JPEG_EOF && decoder->state.input_scan_number > 0 && !decoder->state.arith_code;
    decoder->lacks_end |= may_be_whole;
    bool is_harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                       code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !is_harmless && !may_be_whole) stop(state);
}

// libjpeg calls this for each row of blocks.
static void watch_progress(j_common_ptr state) {
    jpeg_decoder *decoder = state->client_data;
    if (!job_pace(decoder->work, 20 * (uint64_t)decoder->state.image_width)) longjmp(decoder->escape, 1);
    if (decoder->state.input_scan_number <= MAX_SCANS) return;
    ingot__error_set(decoder->work->error, INGOT_ERROR_INVALID, WHOLE_FILE, "the JPEG image has over %d scans",
                     MAX_SCANS);
    longjmp(decoder->escape, 1);
}

// Adobe's programs store 255 for no ink, and others 0.
static void convert_cmyk(uint8_t *pixels, size_t count, bool is_adobe) {
    int flip = is_adobe ? 0 : 0xff;
    for (uint8_t *pixel = pixels; count > 0; count--, pixel += RGBA_CHANNELS) {
        for (size_t i = 0; i < 3; i++) pixel[i] = (uint8_t)(((pixel[i] ^ flip) * (pixel[3] ^ flip) + 127) / 255);
        pixel[3] = 0xff;
    }
}

// Whether every component has had a scan, and in a progressive file every bit of every coefficient.
static bool has_all_scans(const struct jpeg_decompress_struct *state) {
    for (int component = 0; component < state->num_components; component++) {
        if (!state->comp_info[component].quant_table) return false;
        for (int i = 0; state->progressive_mode && i < DCTSIZE2; i++) {
            if (state->coef_bits[component][i] != 0) return false;
        }
    }
    return true;
}

// Skipping is left to the usual kinds of chroma subsampling, where it gives exactly the rows that reading would.
static bool can_skip_rows(struct jpeg_decompress_struct *state) {
    if (jpeg_has_multiple_scans(state) || state->arith_code || state->out_color_space == JCS_CMYK) return false;
    for (int i = 1; i < state->num_components; i++) {
        if (state->comp_info[i].h_samp_factor != 1 || state->comp_info[i].v_samp_factor != 1) return false;
    }
    return state->max_h_samp_factor <= 2 && state->max_v_samp_factor <= state->max_h_samp_factor;
}

static bool read_pixels(jpeg_decoder *decoder, raster *out) {
    struct jpeg_decompress_struct *state = &decoder->state;
    const ingot_image *image = out->image;
    size_t pixel_count = (size_t)image->width * image->height;
    jpeg_create_decompress(state);
    state->progress = &decoder->progress;
    jpeg_mem_src(state, image->data, (unsigned long)image->size);
    jpeg_read_header(state, TRUE);
    if (state->image_width != image->width || state->image_height != image->height) {
        return FAIL_DAMAGED(decoder->work, "JPEG", "it states two sizes");
    }
    decoder->is_shared = decoder->may_share && can_skip_rows(state);
    if (decoder->is_shared) return true;
    // With several scans, libjpeg keeps every coefficient.
    uint64_t coefficients =
        jpeg_has_multiple_scans(state) ? (uint64_t)pixel_count * (uint64_t)state->num_components : 0;
    if (!ingot__arena_expect(&decoder->work->scratch, coefficients * sizeof(JCOEF))) return false;

    out->converted_from_cmyk = state->out_color_space == JCS_CMYK;
    if (!out->converted_from_cmyk) state->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(state);
    if (decoder->lacks_end && !has_all_scans(state))
        return FAIL_DAMAGED(decoder->work, "JPEG", "it ends before its last scan");
    if (decoder->first_row > 0) jpeg_skip_scanlines(state, decoder->first_row);
    while (state->output_scanline < decoder->end_row) {
        JSAMPROW rows[ROWS_AT_ONCE];
        uint32_t count = MIN(decoder->end_row - state->output_scanline, ROWS_AT_ONCE);
        for (size_t i = 0; i < count; i++) {
            rows[i] = out->pixels + (state->output_scanline + i) * image->width * RGBA_CHANNELS;
        }
        jpeg_read_scanlines(state, rows, count);
    }
    if (out->converted_from_cmyk) convert_cmyk(out->pixels, pixel_count, state->saw_Adobe_marker);
    return true;
}

// A function of its own, because the local variables of one that calls setjmp are indeterminate after the jump.
static NEVER_INLINE bool try_read_pixels(jpeg_decoder *decoder, raster *out) {
    if (setjmp(decoder->escape)) return false;
    return read_pixels(decoder, out);
}

static bool run_jpeg_decoder(jpeg_decoder *decoder, raster *out) {
    decoder->progress.progress_monitor = watch_progress;
    decoder->state.client_data = decoder;
    decoder->state.err = jpeg_std_error(&decoder->errors);
    decoder->errors.error_exit = stop;
    decoder->errors.emit_message = stop_unless_harmless;
    bool is_decoded = try_read_pixels(decoder, out);
    jpeg_destroy_decompress(&decoder->state);
    return is_decoded;
}

static bool decode_jpeg_part(job *work, void *context, size_t part) {
    raster out = *(const raster *)context;
    uint32_t height = out.image->height, rows[] = {0, height * 2 / 3 / ROWS_AT_ONCE * ROWS_AT_ONCE, height};
    return run_jpeg_decoder(&(jpeg_decoder){.work = work, .first_row = rows[part], .end_row = rows[part + 1]}, &out);
}

bool ingot__jpeg_decode(job *work, raster *out) {
    jpeg_decoder decoder = {.work = work,
                            .end_row = out->image->height,
                            .may_share = is_worth_two_threads(out->image) && ingot__thread_count(work) > 1};
    return run_jpeg_decoder(&decoder, out) && (!decoder.is_shared || ingot__parallel(work, 2, decode_jpeg_part, out));
}

#endif
