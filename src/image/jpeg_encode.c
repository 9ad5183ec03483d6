// Encodes JPEG through libjpeg-turbo. Colour has its chroma halved, which the eye forgives. The channels of data and of
// normals are independent, so they keep full chroma and a higher quality.
#include "image/encode.h"

#if INGOT_HAVE_JPEG

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

static const int JPEG_QUALITIES[] = {
    [INGOT_CONTENT_COLOR] = 85, [INGOT_CONTENT_DATA] = 90, [INGOT_CONTENT_NORMALS] = 95};

typedef struct jpeg_encoder {
    struct jpeg_compress_struct state;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    jmp_buf escape;
    job *work;
    ingot_sink sink;
    uint8_t buffer[4096];
} jpeg_encoder;

static void stop_encoding(j_common_ptr state) {
    jpeg_encoder *encoder = state->client_data;
    char cause[JMSG_LENGTH_MAX];
    state->err->format_message(state, cause);
    ingot_error_code code = state->err->msg_code == JERR_OUT_OF_MEMORY ? INGOT_ERROR_MEMORY : INGOT_ERROR_UNSUPPORTED;
    ingot__error_set(encoder->work->error, code, WHOLE_FILE, "the image cannot be encoded as JPEG: %s", cause);
    longjmp(encoder->escape, 1);
}

static void reset_jpeg_buffer(j_compress_ptr state) {
    jpeg_encoder *encoder = state->client_data;
    encoder->destination.next_output_byte = encoder->buffer;
    encoder->destination.free_in_buffer = sizeof encoder->buffer;
}

static void send_jpeg_bytes(j_compress_ptr state) {
    jpeg_encoder *encoder = state->client_data;
    size_t size = sizeof encoder->buffer - encoder->destination.free_in_buffer;
    if (!encoder->sink.write(encoder->sink.user, encoder->buffer, size)) longjmp(encoder->escape, 1);
    reset_jpeg_buffer(state);
}

// libjpeg calls this when the buffer is full, without having updated its count.
static boolean send_full_jpeg_buffer(j_compress_ptr state) {
    state->dest->free_in_buffer = 0;
    send_jpeg_bytes(state);
    return TRUE;
}

static void write_jpeg(jpeg_encoder *encoder, ingot_pixel_level level, ingot_pixel_content content) {
    struct jpeg_compress_struct *state = &encoder->state;
    jpeg_create_compress(state);
    state->dest = &encoder->destination;
    state->image_width = level.width;
    state->image_height = level.height;
    state->input_components = 4;
    state->in_color_space = JCS_EXT_RGBA;
    jpeg_set_defaults(state);
    jpeg_set_quality(state, JPEG_QUALITIES[content], TRUE);
    state->optimize_coding = TRUE;
    if (content != INGOT_CONTENT_COLOR) state->comp_info[0].h_samp_factor = state->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(state, TRUE);
    for (size_t y = 0; y < level.height; y++) {
        const uint8_t *start = (const uint8_t *)level.data + y * level.width * 4;
        JSAMPROW row;  // libjpeg only reads it, but its type is not const.
        memcpy((void *)&row, (const void *)&start, sizeof row);
        jpeg_write_scanlines(state, &row, 1);
    }
    jpeg_finish_compress(state);
}

// A function of its own, because the local variables of one that calls setjmp are indeterminate after the jump.
static NEVER_INLINE bool try_write_jpeg(jpeg_encoder *encoder, const ingot_pixel_level *level,
                                        ingot_pixel_content content) {
    if (setjmp(encoder->escape)) return false;
    write_jpeg(encoder, *level, content);
    return true;
}

bool ingot__jpeg_encode(job *work, ingot_sink sink, ingot_pixel_level level, ingot_pixel_content content) {
    // To fit its Huffman tables, libjpeg keeps every coefficient.
    if (!ingot__arena_expect(&work->scratch, (uint64_t)level.width * level.height * 3 * sizeof(JCOEF))) return false;
    jpeg_encoder encoder = {.work = work,
                            .sink = sink,
                            .destination = {.init_destination = reset_jpeg_buffer,
                                            .empty_output_buffer = send_full_jpeg_buffer,
                                            .term_destination = send_jpeg_bytes}};
    encoder.state.client_data = &encoder;
    encoder.state.err = jpeg_std_error(&encoder.errors);
    encoder.errors.error_exit = stop_encoding;
    bool is_written = try_write_jpeg(&encoder, &level, content);
    jpeg_destroy_compress(&encoder.state);
    return is_written;
}

#endif
