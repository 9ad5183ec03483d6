// ingot as a contender: bench_ingot [--one-thread] [--map] [--skip-images] [--no-tangents] [--images | --textures]
#include <stdlib.h>

#include "contender.h"
#include "ingot/image.h"
#include "ingot/ingot.h"
#include "ingot/texture.h"

typedef struct loaded {
    const ingot_model *model;
    const ingot_pixel_set *pixels;
    const ingot_texture_set *textures;
} loaded;

static ingot_load_options options;
static bool decodes_images, readies_textures;

static void release(void *result) {
    const loaded *import = result;
    ingot_pixel_set_free(import->pixels);
    ingot_texture_set_free(import->textures);
    ingot_free(import->model);
}

// Every slot's texture with all its mips, for a device that has the BC formats.
static const ingot_texture_set *ready_textures(const ingot_model *model) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->material_count; i++) count += model->materials[i].slot_count;
    ingot_texture_slot *slots = calloc((size_t)count + 1, sizeof *slots), *next = slots;
    if (!slots) return NULL;
    for (uint32_t i = 0; i < model->material_count; i++)
        for (uint32_t j = 0; j < model->materials[i].slot_count; j++) *next++ = model->materials[i].slots[j];
    uint32_t formats = INGOT_GPU_BC1 | INGOT_GPU_BC4 | INGOT_GPU_BC5 | INGOT_GPU_BC7;
    ingot_decode_options decode = {.host = options.host, .mips = true};
    const ingot_texture_set *set = ingot_slot_textures(model, slots, count, formats, &decode, NULL);
    free(slots);
    return set;
}

static void *load(const char *path) {
    static loaded import;
    import = (loaded){.model = ingot_load_file(path, &options, NULL)};
    if (!import.model) return NULL;
    if (!decodes_images && !readies_textures) return &import;
    if (readies_textures) import.textures = ready_textures(import.model);
    if (import.textures && !import.textures->failure_count) return &import;
    if (decodes_images)
        import.pixels = ingot_decode_images(import.model, &(ingot_decode_options){.host = options.host}, NULL);
    if (import.pixels && !import.pixels->failure_count) return &import;
    release(&import);
    return NULL;
}

static double sum_attribute(const ingot_primitive *primitive, const ingot_attribute *attribute) {
    size_t width = attribute->component_count;
    if (attribute->component_type == INGOT_FLOAT)
        return sum_corners(attribute->data, width, primitive->indices, primitive->index_count);
    double sum = 0;
    for (size_t i = 0; i < primitive->index_count; i++)
        for (size_t at = width * primitive->indices[i], end = at + width; at < end; at++)
            sum += attribute->component_type == INGOT_UINT16 ? ((const uint16_t *)attribute->data)[at]
                                                             : ((const uint32_t *)attribute->data)[at];
    return sum;
}

static void sum_primitive(checksum *total, const ingot_primitive *primitive) {
    bool made_normals = primitive->generated & (INGOT_GENERATED_FLAT_NORMALS | INGOT_GENERATED_SMOOTH_NORMALS);
    bool made_tangents = primitive->generated & INGOT_GENERATED_TANGENTS;
    total->corners += primitive->index_count;
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        const ingot_attribute *attribute = &primitive->attributes[i];
        if (made_tangents && attribute->semantic == INGOT_SEMANTIC_TANGENT)
            total->tangents += sum_attribute(primitive, attribute);
        else if (!made_normals || attribute->semantic != INGOT_SEMANTIC_NORMAL)
            total->vertices += sum_attribute(primitive, attribute);
    }
    for (uint32_t i = 0; i < primitive->target_count; i++)
        for (uint32_t j = 0; j < primitive->targets[i].delta_count; j++) {
            const ingot_morph_delta *delta = &primitive->targets[i].deltas[j];
            total->morphs += sum_floats(delta->values, (size_t)delta->count * delta->component_count);
        }
}

static double sum_clip(const ingot_clip *clip) {
    double sum = 0;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ingot_channel *channel = &clip->channels[i];
        size_t values_per_key = channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? 3 : 1;
        sum += sum_floats(channel->times, channel->key_count);
        sum += sum_floats(channel->values, values_per_key * channel->component_count * channel->key_count);
    }
    return sum;
}

static double sum_pixels(const ingot_pixels *pixels) {
    uint64_t sum = 0;
    for (size_t i = 0; pixels->level_count && i < pixels->levels->size; i++)
        sum += ((const uint8_t *)pixels->levels->data)[i];
    return (double)sum;
}

static void sum_model(checksum *total, const void *result) {
    const loaded *import = result;
    const ingot_model *model = import->model;
    for (uint32_t i = 0; i < model->node_count; i++) total->worlds += sum_floats(model->nodes[i].world.m, 16);
    for (uint32_t i = 0; i < model->primitive_count; i++) sum_primitive(total, &model->primitives[i]);
    for (uint32_t i = 0; i < model->clip_count; i++) total->keys += sum_clip(&model->clips[i]);
    for (uint32_t i = 0; i < model->skin_count; i++)
        for (uint32_t j = 0; j < model->skins[i].joint_count; j++)
            total->binds += sum_floats(model->skins[i].inverse_binds[j].m, 16);
    for (uint32_t i = 0; import->pixels && i < import->pixels->image_count; i++)
        total->pixels += sum_pixels(&import->pixels->images[i]);
}

int main(int argc, char **argv) {
    (void)argc;
    options.host.thread_count = has_argument(argv, "--one-thread") ? 1 : 0;
    options.map_files = has_argument(argv, "--map");
    options.skip_images = has_argument(argv, "--skip-images");
    if (has_argument(argv, "--no-tangents")) options.tangents = INGOT_TANGENTS_NEVER;
    decodes_images = has_argument(argv, "--images");
    readies_textures = has_argument(argv, "--textures");
    return serve(&(contender){load, sum_model, release});
}
