// Exports images, samplers and textures. An image's bytes go into the GLB, or into a file beside the .gltf, as they
// are. A texture names each image under the extension for its format, whatever the source did.
#include <stdio.h>

#include "gltf/write/exporter.h"

// By ingot_image_format.
static const struct {
    const char *media_type, *suffix;
} IMAGE_FILE_TYPES[] = {{"application/octet-stream", "dat"},
                        {"image/png", "png"},
                        {"image/jpeg", "jpg"},
                        {"image/webp", "webp"},
                        {"image/ktx2", "ktx2"},
                        {"image/avif", "avif"}};

static bool export_image(exporter *out, uint32_t index) {
    const ingot_image *source = &out->model->images[index];
    const char *extensions = ingot__pass_extensions(out, source->extensions, AT("/images/#", index), NULL);
    doc_image *image = ADD_OBJECT(out, &out->objects[IN_IMAGES], doc_image, source->name, source->extras, extensions,
                                  .view = INGOT_NONE);
    if (!image) return false;
    bool is_dds = source->data && source->size >= 4 && memcmp(source->data, "DDS ", 4) == 0;
    if (!source->data) {
        image->uri.text = source->uri;
        NOTE(out->report, REPORT_IMAGE_NOT_WRITTEN, AT("/images/#", index), .detail = source->uri);
    } else if (out->is_glb) {
        image->media_type = is_dds ? "image/vnd-ms.dds" : IMAGE_FILE_TYPES[source->format].media_type;
        image->view = ingot__add_plain_view(out, source->data, source->size, PART_IMAGES);
    } else {
        char suffix[32];
        (void)snprintf(suffix, sizeof suffix, ".%u.%s", (unsigned)out->images[index],
                       is_dds ? "dds" : IMAGE_FILE_TYPES[source->format].suffix);
        piece_list content = {0};
        ingot__add_piece(out, &content, source->data, source->size);
        image->uri = ingot__add_sidecar(out, suffix, content);
        out->part_sizes[PART_IMAGES] += source->size;
    }
    if (source->format == INGOT_IMAGE_FORMAT_WEBP) out->used |= (uint64_t)1 << ID_EXT_texture_webp;
    return true;
}

// `field` is the one that the image stood in. It stays there if its format is not known.
static void name_texture_image(const exporter *out, ingot_texture *texture, uint32_t *field, uint32_t image) {
    if (image == INGOT_NONE) return;
    uint32_t *const by_format[] = {field,
                                   &texture->fallback_image,
                                   &texture->fallback_image,
                                   &texture->webp_image,
                                   &texture->ktx2_image,
                                   &texture->avif_image};
    field = by_format[out->model->images[image].format];
    if (*field == INGOT_NONE) *field = out->images[image];
}

static bool export_texture(exporter *out, uint32_t index) {
    const ingot_texture *source = &out->model->textures[index];
    ingot_texture *texture = ingot__add_object(out, &out->objects[IN_TEXTURES], source, sizeof *source);
    if (!texture) return false;
    texture->extensions = ingot__pass_extensions(out, source->extensions, AT("/textures/#", index), NULL);
    if (texture->sampler >= object_count(out, IN_SAMPLERS)) texture->sampler = INGOT_NONE;
    texture->fallback_image = texture->webp_image = texture->ktx2_image = texture->avif_image = INGOT_NONE;
    name_texture_image(out, texture, &texture->webp_image, source->webp_image);
    name_texture_image(out, texture, &texture->ktx2_image, source->ktx2_image);
    name_texture_image(out, texture, &texture->avif_image, source->avif_image);
    name_texture_image(out, texture, &texture->fallback_image, source->fallback_image);
    if (source->image != INGOT_NONE && out->model->images[source->image].format == INGOT_IMAGE_FORMAT_KTX2 &&
        source->ktx2_image == INGOT_NONE && source->fallback_image == INGOT_NONE) {
        ingot__note_that(out->report, FINDING(REPORT_STAYS_INVALID, AT("/textures/#", index)),
                         "A texture is GPU blocks, which KHR_texture_basisu does not allow. They are for artifacts.");
        texture->ktx2_image = out->images[source->image];
    }
    if (texture->fallback_image != INGOT_NONE) return true;
    if (texture->webp_image != INGOT_NONE) {
        require_extension(out, ID_EXT_texture_webp);
    } else if (texture->ktx2_image != INGOT_NONE) {
        require_extension(out, ID_KHR_texture_basisu);
    } else if (texture->avif_image != INGOT_NONE) {
        require_extension(out, ID_EXT_texture_avif);
    }
    return true;
}

bool ingot__export_images(exporter *out) {
    const ingot_model *model = out->model;
    for (uint32_t i = 0; i < model->image_count; i++) {
        if (out->images[i] != INGOT_NONE && !export_image(out, i)) return false;
    }
    // The importer makes the default sampler again.
    for (uint32_t i = 0; i < model->sampler_count && !(i == model->default_sampler && i + 1 == model->sampler_count);
         i++) {
        ingot_sampler sampler = model->samplers[i];
        sampler.extensions = ingot__pass_extensions(out, sampler.extensions, AT("/samplers/#", i), NULL);
        if (!ingot__add_object(out, &out->objects[IN_SAMPLERS], &sampler, sizeof sampler)) return false;
    }
    for (uint32_t i = 0; i < model->texture_count; i++) {
        if (!export_texture(out, i)) return false;
    }
    return true;
}
