// The texels of KTX2 files: Basis Universal to each of its targets, plain pixels and stored blocks.
#include <stdlib.h>
#include <string.h>

#include "fuzzing.h"
#include "ingot/texture.h"

enum {
    MOST_TEXELS = 1 << 14  // A few bytes of ETC1S can stand for any number.
};

// The levels are in memory of exactly their size, for free(). NULL if the image is refused.
static uint8_t *transcode(ingot_gpu_texture *texture, const ingot_image *image, uint32_t format, bool mips) {
    ingot_decode_options options = {.host.thread_count = 1, .content = INGOT_CONTENT_NORMALS, .mips = mips};
    ingot_error error;
    bool is_done = ingot_transcode_image(texture, NULL, 0, image, format, &options, &error);
    check_outcome(is_done, &error);
    if (!is_done) return NULL;
    size_t size = texture->size;
    uint8_t *memory = malloc(size);
    is_done = ingot_transcode_image(texture, memory, size, image, format, &options, &error);
    check_outcome(is_done, &error);
    REQUIRE(!is_done || (texture->size == size && texture->levels[0].data == memory));
    if (is_done) return memory;
    free(memory);
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ingot_image image;
    if (!ingot_image_from_memory(&image, data, size, NULL) || image.format != INGOT_IMAGE_FORMAT_KTX2) return 0;
    if ((uint64_t)image.width * image.height > MOST_TEXELS) return 0;
    ingot_gpu_texture exact, texture;
    uint8_t *rgba = transcode(&exact, &image, INGOT_GPU_RGBA8, false);

    // What decodes in full has the same first level through ingot_decode_image, and becomes any other format too.
    ingot_decode_options options = {.host.thread_count = 1, .content = INGOT_CONTENT_NORMALS};
    const ingot_pixels *pixels = ingot_decode_image(&image, &options, NULL);
    REQUIRE(!rgba || (pixels && memcmp(pixels->levels[0].data, rgba, exact.levels[0].size) == 0));
    for (uint32_t format = INGOT_GPU_BC1; format <= INGOT_GPU_ASTC_4X4; format *= 2) {
        if (!ingot_transcode_image(&texture, NULL, 0, &image, format, NULL, NULL) || texture.format != format) continue;
        uint8_t *blocks = transcode(&texture, &image, format, false);
        REQUIRE(blocks || !rgba);
        free(blocks);
    }
    free(transcode(&texture, &image, INGOT_GPU_RGBA8, true));
    ingot_pixels_free(pixels);
    free(rgba);
    return 0;
}
