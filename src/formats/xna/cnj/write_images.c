// Image files. For CNJ, PNG and JPEG stay as they are and the rest become PNG; a binary target has textures of its own.
// Each is written once, under the first group to use it.
#include <string.h>

#include "formats/xna/cnj/converter.h"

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

static bool add_texture_file(cnj_group *group, const char *name, cnj_bytes bytes) {
    const char *file = ingot__cnj_format(group->converter, "%s.%s", name, group->converter->target->extension);
    return ingot__cnj_add_file(group, file, INGOT_CNJ_IMAGE, bytes);
}

// The same for a binary target.
static bool write_texture_file(cnj_group *group, const char **file, const ingot_image *image,
                               ingot_pixel_content content, cnj_image_use use) {
    bool halved = use.change == CNJ_HALVED;
    if (halved && strcmp(image->extras, CNJ_HALVED_EXTRAS) == 0) use.change = CNJ_AS_IS;
    cnj_bytes bytes = {0};
    if (!ingot__cnj_make_texture(group, &bytes, image, content, use)) return false;
    if (!bytes.data) return true;
    *file = ingot__cnj_format(group->converter, "%s_%s%u", group->name, halved ? "texocc" : "tex",
                              group->converter->image_counts[halved]++);
    return add_texture_file(group, *file, bytes);
}

bool ingot__cnj_image_file(cnj_group *group, const ingot_texture_slot *slot, cnj_image_use use, const char **file) {
    cnj_converter *converter = group->converter;
    bool has_mips = converter->target->write_texture != NULL;
    ingot_pixel_content content = has_mips ? ingot_slot_content(slot) : INGOT_CONTENT_DATA;
    uint32_t key[] = {choose_image(converter->model, slot), content, use.change, use.alpha_threshold};
    *file = NULL;
    if (key[0] == INGOT_NONE) return true;
    const ingot_image *image = &converter->model->images[key[0]];
    bool is_new;
    const char **known =
        KEYED_ITEM(&converter->work->scratch, &converter->images, const char *, key, sizeof key, &is_new);
    if (!known) return false;
    if (is_new && has_mips && !write_texture_file(group, known, image, content, use)) return false;
    if (is_new && !has_mips && !write_image(group, known, image, use.change == CNJ_HALVED)) return false;
    *file = *known;
    return true;
}

bool ingot__cnj_white_file(cnj_group *group, const char **file) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    static const ingot_pixel_level level = {white, sizeof white, 1, 1};
    cnj_converter *converter = group->converter;
    bool is_new;
    const char **known =
        KEYED_ITEM(&converter->work->scratch, &converter->images, const char *, white, sizeof white, &is_new);
    if (!known) return false;
    if (is_new) *known = ingot__cnj_format(converter, "%s_white", group->name);
    *file = *known;
    ingot_pixels pixels = {.levels = &level, .level_count = 1, .bit_depth = 8};
    cnj_bytes bytes;
    return !is_new ||
           (converter->target->write_texture(group, &bytes, &pixels) && add_texture_file(group, *file, bytes));
}
