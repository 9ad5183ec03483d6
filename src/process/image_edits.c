// Grows a model's lists of images and textures in place, and at the end renumbers the images that are left.
#include "process/image_edits.h"

#include <string.h>

#include "process/remap.h"

static bool *find_images_in_use(job *work, ingot_model *model) {
    bool *in_use = NEW_ZEROED(&work->scratch, bool, model->image_count);
    for (uint32_t i = 0; in_use && i < model->texture_count; i++) {
        const uint32_t *fields[] = TEXTURE_IMAGES(&model->textures[i]);
        for (size_t f = 0; f < TEXTURE_IMAGE_FIELDS; f++) {
            if (*fields[f] != INGOT_NONE) in_use[*fields[f]] = true;
        }
    }
    return in_use;
}

bool ingot__image_editor_start(image_editor *editor, model_builder *builder) {
    ingot_model *model = builder->model;
    *editor = (image_editor){
        .builder = builder,
        .images = {WRITABLE(ingot_image, model->images), model->image_count, model->image_count},
        .textures = {WRITABLE(ingot_texture, model->textures), model->texture_count, model->texture_count},
        .was_in_use = find_images_in_use(builder->work, model),
        .first_new_image = model->image_count};
    return editor->was_in_use != NULL;
}

uint32_t ingot__add_image(image_editor *editor, ingot_image image) {
    ingot_image *added = APPEND(&editor->builder->work->result, &editor->images, ingot_image);
    if (!added) return INGOT_NONE;
    *added = image;
    editor->builder->model->images = editor->images.items;
    return editor->builder->model->image_count++;
}

uint32_t ingot__add_texture(image_editor *editor, ingot_texture texture) {
    ingot_texture *added = APPEND(&editor->builder->work->result, &editor->textures, ingot_texture);
    if (!added) return INGOT_NONE;
    *added = texture;
    editor->builder->model->textures = editor->textures.items;
    return editor->builder->model->texture_count++;
}

// Cooked blocks are KTX2 but not Basis Universal, so glTF has no field for them.
void ingot__set_only_image(ingot_model *model, uint32_t texture, uint32_t image) {
    ingot_texture *changed = WRITABLE(ingot_texture, model->textures) + texture;
    ingot_image_format format = model->images[image].format;
    uint32_t *fields[] = TEXTURE_IMAGES(changed);
    for (size_t f = 0; f < TEXTURE_IMAGE_FIELDS; f++) *fields[f] = INGOT_NONE;
    changed->image = image;
    if (format == INGOT_IMAGE_FORMAT_PNG || format == INGOT_IMAGE_FORMAT_JPEG) changed->fallback_image = image;
    if (format == INGOT_IMAGE_FORMAT_WEBP) changed->webp_image = image;
    if (format == INGOT_IMAGE_FORMAT_AVIF) changed->avif_image = image;
}

static bool drop_abandoned_images(const image_editor *editor) {
    bool *is_kept[LIST_COUNT] = {0};
    bool *images = is_kept[LIST_IMAGES] = find_images_in_use(editor->builder->work, editor->builder->model);
    if (!images) return false;
    for (uint32_t i = 0; i < editor->first_new_image; i++) images[i] |= !editor->was_in_use[i];
    model_lists lists;
    ingot__model_lists_start(&lists, editor->builder);
    return ingot__keep_objects(&lists, is_kept);
}

bool ingot__image_editor_finish(image_editor *editor) {
    ingot_model *model = editor->builder->model;
    if (!drop_abandoned_images(editor)) return false;
    for (uint32_t i = 0; i < model->material_count; i++) {
        ingot_material *material = WRITABLE(ingot_material, model->materials) + i;
        if (material->slot_count == 0) continue;
        ingot_texture_slot *slots =
            NEW_COPY(&editor->builder->work->result, ingot_texture_slot, material->slots, material->slot_count);
        if (!slots) return false;
        material->slots = slots;
        for (ingot_texture_slot *slot = slots; slot < slots + material->slot_count; slot++) {
            slot->image = model->textures[slot->texture].image;
            slot->sampler = model->textures[slot->texture].sampler;
            slot->status = slot->image == INGOT_NONE ? INGOT_IMAGE_MISSING : model->images[slot->image].status;
        }
    }
    return true;
}

const char *ingot__take_image_fault(job *work) {
    ingot_error fault = *work->error;
    if (fault.code != INGOT_ERROR_INVALID && fault.code != INGOT_ERROR_UNSUPPORTED) return NULL;
    ingot__error_clear(work->error);
    return ingot__arena_string(&work->scratch, fault.message, strlen(fault.message));
}
