// Decodes lossy and lossless WebP through libwebp, which writes RGBA straight into the result.
#include "image/decoders.h"

#if INGOT_HAVE_WEBP

#include <webp/decode.h>

static VP8StatusCode run_libwebp(raster *out, size_t size) {
    const ingot_image *image = out->image;
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config)) return VP8_STATUS_INVALID_PARAM;
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){out->pixels, (int)image->width * RGBA_CHANNELS, size};
    VP8StatusCode status = WebPDecode(image->data, image->size, &config);
    bool fits = config.output.width == (int)image->width && config.output.height == (int)image->height;
    return status == VP8_STATUS_OK && !fits ? VP8_STATUS_BITSTREAM_ERROR : status;
}

bool ingot__webp_decode(job *work, raster *out) {
    size_t size = (size_t)out->image->width * out->image->height * RGBA_CHANNELS;
    // For a lossless image, libwebp keeps a copy of its own.
    if (!ingot__arena_expect(&work->scratch, size)) return false;
    switch (run_libwebp(out, size)) {
    case VP8_STATUS_OK: return true;
    case VP8_STATUS_OUT_OF_MEMORY: return FAIL(work, INGOT_ERROR_MEMORY, WHOLE_FILE, "libwebp ran out of memory");
    case VP8_STATUS_UNSUPPORTED_FEATURE:
        return FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE, "the WebP image is animated, or of an unknown kind");
    case VP8_STATUS_NOT_ENOUGH_DATA: return FAIL_DAMAGED(work, "WebP", "it ends early");
    default: return FAIL_DAMAGED(work, "WebP", "its bitstream is invalid");
    }
}

#endif
