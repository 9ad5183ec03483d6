// Runs the encoder of a format, collects its bytes in scratch memory, and copies them into the result. A PNG gets only
// the channels that its pixels need.
#include "image/encode.h"

#include "image/decoders.h"
#include "image/probe.h"

const char *ingot__missing_encoder(ingot_image_format format) {
    switch (format) {
    case INGOT_IMAGE_FORMAT_JPEG: return INGOT_HAVE_JPEG ? NULL : HOW_TO_GET_JPEG;
    case INGOT_IMAGE_FORMAT_WEBP: return INGOT_HAVE_WEBP ? NULL : HOW_TO_GET_WEBP;
    default: assert(format == INGOT_IMAGE_FORMAT_PNG); return INGOT_HAVE_PNG ? NULL : HOW_TO_GET_PNG;
    }
}

uint32_t ingot__largest_side(ingot_image_format format) {
    switch (format) {
    case INGOT_IMAGE_FORMAT_JPEG: return 65500;
    case INGOT_IMAGE_FORMAT_WEBP: return 16383;
    default: return INT32_MAX;
    }
}

bool ingot__has_alpha(ingot_pixel_level level, uint32_t bit_depth) {
    const uint8_t *bytes = level.data;
    size_t sample_size = bit_depth / 8;
    for (size_t at = 3 * sample_size; at < level.size; at += RGBA_CHANNELS * sample_size) {
        if ((bytes[at] & bytes[at + sample_size - 1]) != 0xff) return true;
    }
    return false;
}

static bool is_grey(ingot_pixel_level level, size_t sample_size) {
    const uint8_t *bytes = level.data;
    for (size_t at = 0; at < level.size; at += RGBA_CHANNELS * sample_size) {
        if (memcmp(bytes + at, bytes + at + sample_size, 2 * sample_size) != 0) return false;
    }
    return true;
}

static bool encode_fewest_channels(job *work, ingot_sink sink, const ingot_pixels *pixels, bool has_alpha) {
    ingot_pixel_level level = pixels->levels[0];
    size_t sample_size = pixels->bit_depth / 8, texel_size = RGBA_CHANNELS * sample_size;
    uint32_t color_count = is_grey(level, sample_size) ? 1 : 3;
    ingot_png_options options = {.channel_count = color_count + has_alpha, .bit_depth = pixels->bit_depth};
    uint8_t *samples = NEW(&work->scratch, uint8_t, level.size / RGBA_CHANNELS * options.channel_count);
    if (!samples) return false;
    const uint8_t *texel = level.data, *end = texel + level.size;
    for (uint8_t *next = samples; texel < end; texel += texel_size) {
        for (size_t i = 0; i < color_count * sample_size; i++) *next++ = texel[i];
        for (size_t i = 3 * sample_size; has_alpha && i < texel_size; i++) *next++ = texel[i];
    }
    return ingot__png_encode(work, sink, samples, level.width, level.height, &options);
}

typedef struct collected_file {
    arena *from;
    list bytes;
} collected_file;

static bool collect_file_bytes(void *user, const void *data, size_t size) {
    collected_file *file = user;
    if (size == 0) return true;
    if (!ingot__list_reserve(file->from, &file->bytes, file->bytes.count + size, 1)) return false;
    memcpy((uint8_t *)file->bytes.items + file->bytes.count, data, size);
    file->bytes.count += size;
    return true;
}

static bool run_encoder(job *work, ingot_sink sink, const ingot_pixels *pixels, const file_encoding *encoding) {
    switch (encoding->format) {
#if INGOT_HAVE_JPEG
    case INGOT_IMAGE_FORMAT_JPEG: return ingot__jpeg_encode(work, sink, pixels->levels[0], pixels->content);
#endif
#if INGOT_HAVE_WEBP
    case INGOT_IMAGE_FORMAT_WEBP:
        return ingot__webp_encode(work, sink, pixels->levels[0], pixels->content, encoding->is_lossless);
#endif
    default: return encode_fewest_channels(work, sink, pixels, encoding->has_alpha);
    }
}

void ingot__image_set_bytes(ingot_image *image, const uint8_t *data, size_t size) {
    image->uri = "";
    image->data = data;
    image->size = size;
    image->status = ingot__image_probe(image) ? INGOT_IMAGE_BROKEN : INGOT_IMAGE_OK;
    assert(image->status == INGOT_IMAGE_OK);
}

bool ingot__image_encode(job *work, ingot_image *image, const ingot_pixels *pixels, const file_encoding *encoding) {
    assert(!ingot__missing_encoder(encoding->format));
    assert(encoding->format == INGOT_IMAGE_FORMAT_PNG || pixels->bit_depth == 8);
    assert(encoding->format != INGOT_IMAGE_FORMAT_JPEG || !encoding->has_alpha);
    collected_file file = {.from = &work->scratch};
    if (!run_encoder(work, (ingot_sink){collect_file_bytes, &file}, pixels, encoding)) return false;
    // Flat art, such as a palette, is often smaller without any loss. A PNG that is nearly as small gives it away.
    bool may_be_flat = image->format == INGOT_IMAGE_FORMAT_PNG && image->size / 4 < file.bytes.count;
    if (encoding->format == INGOT_IMAGE_FORMAT_WEBP && !encoding->is_lossless && may_be_flat) {
        collected_file exact = {.from = &work->scratch};
        file_encoding lossless = {INGOT_IMAGE_FORMAT_WEBP, encoding->has_alpha, .is_lossless = true};
        if (!run_encoder(work, (ingot_sink){collect_file_bytes, &exact}, pixels, &lossless)) return false;
        if (exact.bytes.count <= file.bytes.count) file = exact;
    }
    const uint8_t *data = NEW_COPY(&work->result, uint8_t, file.bytes.items, file.bytes.count);
    if (data) ingot__image_set_bytes(image, data, file.bytes.count);
    return data != NULL;
}
