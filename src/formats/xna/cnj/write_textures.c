// Prepares the texels of a binary target's texture: decodes the image, changes it as its use asks, and makes the mips.
#include "formats/xna/cnj/converter.h"
#include "image/decode.h"
#include "image/resize.h"
#include "model/builder.h"
#include "process/image_edits.h"

static void change_texel(uint8_t *rgba, cnj_image_use use) {
    if (use.change == CNJ_OPAQUE) rgba[3] = 255;
    if (use.change == CNJ_MASKED) rgba[3] = rgba[3] >= use.alpha_threshold ? 255 : 0;
    for (size_t i = 0; i < 3; i++)
        rgba[i] = (uint8_t)(use.change == CNJ_HALVED ? rgba[i] / 2 : (rgba[i] * rgba[3] + 127) / 255);
}

static bool prepare_texels(cnj_converter *converter, ingot_pixels *pixels, const ingot_image *image,
                           cnj_image_use use) {
    job *work = converter->work;
    if (!ingot__decode_to_scratch(work, pixels, image)) return false;
    ingot_pixel_level level = pixels->levels[0];
    uint8_t *texels = WRITABLE(uint8_t, (const uint8_t *)level.data);
    for (size_t i = 0; use.change != CNJ_AS_IS && i < level.size; i += 4) change_texel(texels + i, use);
    // Averaged in linear light, a premultiplied colour would outgrow its alpha, and edges would glow.
    if (use.change == CNJ_MASKED || use.change == CNJ_PREMULTIPLIED) pixels->content = INGOT_CONTENT_DATA;
    // Direct3D takes only whole blocks in the first level.
    size_t side = converter->target->uses_dxt ? 4 : 1;
    uint32_t width = (uint32_t)align_up(level.width, side), height = (uint32_t)align_up(level.height, side);
    return ingot__resize(pixels, &work->scratch, width, height, &converter->srgb) &&
           ingot__mips_make(work, pixels, &work->scratch, &converter->srgb);
}

bool ingot__cnj_make_texture(cnj_group *group, cnj_bytes *file, const ingot_image *image, ingot_pixel_content content,
                             cnj_image_use use) {
    cnj_converter *converter = group->converter;
    job *work = converter->work;
    ingot_error fault;
    if (converter->failed) return false;  // An image's fault would replace the error.
    if (!ingot__image_check(image, &(decode_plan){0}, &fault)) return true;
    private_scratch own = {0};
    ingot_pixels pixels = {.bit_depth = 8, .content = content};
    ingot__scratch_enter(work, &own);
    bool is_prepared = prepare_texels(converter, &pixels, image, use);
    ingot__scratch_leave(work, &own);
    bool is_written = is_prepared && converter->target->write_texture(group, file, &pixels);
    bool is_resized =
        is_written && (pixels.levels[0].width != image->width || pixels.levels[0].height != image->height);
    ingot__pool_release(&own.memory);
    CNJ_NOTE(group, RESIZED, is_resized);
    return is_prepared ? is_written : ingot__take_image_fault(work) != NULL;
}
