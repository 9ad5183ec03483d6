// Image files: PNG and JPEG as they are, and the rest as PNG. Each is written once, under the first group to use it.
#include <string.h>

#include "formats/xna/cnj/converter.h"
#include "ingot/image.h"

static bool is_native(const ingot_image *image) {
    return image->status == INGOT_IMAGE_OK &&
           (image->format == INGOT_IMAGE_FORMAT_PNG || image->format == INGOT_IMAGE_FORMAT_JPEG);
}

// An author's own fallback needs no conversion.
static uint32_t choose_image(const ingot_model *model, const ingot_texture_slot *slot) {
    uint32_t fallback = model->textures[slot->texture].fallback_image;
    return fallback != INGOT_NONE && is_native(&model->images[fallback]) ? fallback : slot->image;
}

// DualTextureEffect doubles its second texture, so an occlusion map is stored at half its brightness.
static const uint8_t *halve(job *work, const ingot_pixel_level *level) {
    const uint8_t *rgba = level->data;
    uint8_t *halved = ingot__job_workspace(work, level->size);
    for (size_t i = 0; halved && i < level->size; i++) halved[i] = i % 4 == 3 ? rgba[i] : rgba[i] / 2;
    return halved;
}

// Leaves `bytes` empty if the image is damaged or this build lacks a codec for it.
static bool encode_png(cnj_converter *converter, cnj_bytes *bytes, const ingot_image *image, bool halved) {
    ingot_host host = converter->work->root->host;
    host.progress = ingot__job_nested_progress(converter->work);
    const heap *memory = &converter->work->root->heap;
    ingot_decode_options options = {.host = host, .memory_limit = MAX(memory->limit - memory->used, 1U)};
    ingot_error error;
    const ingot_pixels *pixels = ingot_decode_image(image, &options, &error);
    if (pixels) {
        const ingot_pixel_level *level = &pixels->levels[0];
        const void *rgba = halved ? halve(converter->work, level) : level->data;
        ingot_sink sink = ingot__cnj_text_sink(converter);
        bool encoded = rgba && ingot_encode_png(rgba, level->width, level->height, &(ingot_png_options){.host = host},
                                                sink, &error);
        ingot_pixels_free(pixels);
        if (!rgba || converter->failed) return false;
        if (encoded) return ingot__cnj_take_text(converter, bytes);
    }
    bool is_fatal =
        error.code == INGOT_ERROR_MEMORY || error.code == INGOT_ERROR_LIMIT || error.code == INGOT_ERROR_CANCELLED;
    if (is_fatal) *converter->work->error = error;
    return !is_fatal;
}

// Gives the file, or NULL if there can be none.
static bool write_image(cnj_group *group, const char **file, const ingot_image *image, bool halved) {
    cnj_converter *converter = group->converter;
    bool needs_halving = halved && strcmp(image->extras, CNJ_HALVED_EXTRAS) != 0;
    bool is_copied = is_native(image) && !needs_halving;
    cnj_bytes bytes = {0};
    *file = NULL;
    if (is_copied) {
        bytes = (cnj_bytes){NEW_COPY(&converter->work->result, uint8_t, image->data, image->size), image->size};
        if (!bytes.data) return false;
    } else if (image->status == INGOT_IMAGE_OK && !encode_png(converter, &bytes, image, needs_halving)) {
        return false;
    }
    if (!bytes.data) return true;
    *file = ingot__cnj_format(converter, "%s_%s%u.%s", group->name, halved ? "texocc" : "tex",
                              converter->image_counts[halved]++,
                              is_copied && image->format == INGOT_IMAGE_FORMAT_JPEG ? "jpg" : "png");
    CNJ_NOTE(group, IMAGES_CONVERTED, !is_native(image), .detail = *file);
    return ingot__cnj_add_file(group, *file, INGOT_CNJ_IMAGE, bytes);
}

bool ingot__cnj_image_file(cnj_group *group, const ingot_texture_slot *slot, bool halved, const char **file) {
    cnj_converter *converter = group->converter;
    arena *scratch = &converter->work->scratch;
    uint32_t use[] = {choose_image(converter->model, slot), halved};
    *file = NULL;
    if (use[0] == INGOT_NONE) return true;
    bool is_new;
    const char **known = KEYED_ITEM(scratch, &converter->images, const char *, use, sizeof use, &is_new);
    if (!known || (is_new && !write_image(group, known, &converter->model->images[use[0]], halved))) return false;
    *file = *known;
    return true;
}
