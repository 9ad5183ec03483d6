// Encodes WebP through libwebp. Its lossy form always halves the chroma and spends its bits where the eye would look.
// That suits colour; data and normals get the slower conversion that keeps edges in the chroma, and their bits spread
// evenly. Alpha is always exact, and the colour under it is kept.
#include "image/encode.h"

#if INGOT_HAVE_WEBP

#include <webp/encode.h>

static int send_webp_bytes(const uint8_t *data, size_t size, const WebPPicture *picture) {
    const ingot_sink *sink = picture->custom_ptr;
    return sink->write(sink->user, data, size);
}

static void choose_webp_settings(WebPConfig *config, ingot_pixel_content content, bool is_lossless) {
    static const float qualities[] = {
        [INGOT_CONTENT_COLOR] = 75, [INGOT_CONTENT_DATA] = 75, [INGOT_CONTENT_NORMALS] = 85};
    config->exact = 1;
    config->lossless = is_lossless;
    if (is_lossless) return;
    config->quality = qualities[content];
    config->method = 6;
    if (content == INGOT_CONTENT_COLOR) return;
    config->use_sharp_yuv = 1;
    config->sns_strength = 0;
}

bool ingot__webp_encode(job *work, ingot_sink sink, ingot_pixel_level level, ingot_pixel_content content,
                        bool is_lossless) {
    // libwebp keeps several copies of the picture.
    if (!ingot__arena_expect(&work->scratch, 6 * (uint64_t)level.size)) return false;
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture)) {
        return FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE, "libwebp is of another version than its header");
    }
    choose_webp_settings(&config, content, is_lossless);
    picture.use_argb = 1;
    picture.width = (int)level.width;
    picture.height = (int)level.height;
    picture.writer = send_webp_bytes;
    picture.custom_ptr = &sink;
    bool is_written = WebPPictureImportRGBA(&picture, level.data, 4 * picture.width) && WebPEncode(&config, &picture);
    WebPEncodingError status = picture.error_code;
    WebPPictureFree(&picture);
    if (is_written || work->error->code != INGOT_OK) return is_written;
    if (status <= VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY) {
        return FAIL(work, INGOT_ERROR_MEMORY, WHOLE_FILE, "libwebp ran out of memory");
    }
    return FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE, "libwebp cannot encode the image: error %d", (int)status);
}

#endif
