// Calls astcenc, with a context of its own for each call.
#include "image/blocks/astc.h"

#include "base/astcenc_functions.h"
#include "image/gpu_formats.h"

#if INGOT_HAVE_ASTC

enum {
    ASTCENC_OUT_OF_MEMORY = 1,
    ASTCENC_PROFILE_SRGB = 0,
    ASTCENC_PROFILE_LINEAR = 1,
    ASTCENC_BYTES = 0,
    ASTCENC_CONTEXT_SIZE = 16 << 20  // More than a context for these blocks takes from malloc.
};

#define ASTCENC_QUALITY_FAST 10.0F

static const int ASTCENC_RGBA[4] = {0, 1, 2, 3};

static bool astc_succeeded(job *work, int status) {
    if (status == 0) return true;
    ingot_error_code code = status == ASTCENC_OUT_OF_MEMORY ? INGOT_ERROR_MEMORY : INGOT_ERROR_UNSUPPORTED;
    return FAIL(work, code, WHOLE_FILE, "astcenc failed with %s", astcenc_get_error_string(status));
}

static bool astc_open(job *work, astcenc_context **context, int profile) {
    astcenc_config config;
    return ingot__arena_expect(&work->scratch, ASTCENC_CONTEXT_SIZE) &&
           astc_succeeded(work, astcenc_config_init(profile, 4, 4, 1, ASTCENC_QUALITY_FAST, 0, &config)) &&
           astc_succeeded(work, astcenc_context_alloc(&config, 1, context));
}

bool ingot__astc_encode(job *work, uint8_t *blocks, ingot_pixel_level level, ingot_color_space color_space) {
    astcenc_context *context;
    int profile = color_space == INGOT_COLOR_SPACE_SRGB ? ASTCENC_PROFILE_SRGB : ASTCENC_PROFILE_LINEAR;
    if (!astc_open(work, &context, profile)) return false;
    astcenc_image image = {level.width, level.height, 1, ASTCENC_BYTES, &level.data};
    size_t size = (size_t)ingot__gpu_level_size(INGOT_GPU_ASTC_4X4, level.width, level.height);
    int status = astcenc_compress_image(context, &image, ASTCENC_RGBA, blocks, size, 0);
    astcenc_context_free(context);
    return astc_succeeded(work, status);
}

bool ingot__astc_decode(job *work, uint8_t *rgba, const uint8_t *blocks, uint32_t width, uint32_t height) {
    astcenc_context *context;
    if (!astc_open(work, &context, ASTCENC_PROFILE_LINEAR)) return false;
    const void *slice = rgba;
    astcenc_image image = {width, height, 1, ASTCENC_BYTES, &slice};
    size_t size = (size_t)ingot__gpu_level_size(INGOT_GPU_ASTC_4X4, width, height);
    int status = astcenc_decompress_image(context, blocks, size, &image, ASTCENC_RGBA, 0);
    astcenc_context_free(context);
    return astc_succeeded(work, status);
}

#else

bool ingot__astc_encode(job *work, uint8_t *blocks, ingot_pixel_level level, ingot_color_space color_space) {
    (void)blocks, (void)level, (void)color_space;
    return FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE, "this build cannot encode ASTC; " HOW_TO_GET_ASTC);
}

bool ingot__astc_decode(job *work, uint8_t *rgba, const uint8_t *blocks, uint32_t width, uint32_t height) {
    (void)rgba, (void)blocks, (void)width, (void)height;
    return FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE, "this build cannot decode ASTC; " HOW_TO_GET_ASTC);
}

#endif
