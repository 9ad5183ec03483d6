// Counts what a model draws, estimates its memory on a GPU, and measures it.
#include "weight.h"

#include "base/checked.h"
#include "info.h"
#include "ingot/texture.h"

#define FIGURE(field) \
    { #field, offsetof(model_weight, field) }

const weight_figure weight_figures[] = {FIGURE(file_bytes),
                                        FIGURE(triangles),
                                        FIGURE(instanced_triangles),
                                        FIGURE(vertices),
                                        FIGURE(draw_calls),
                                        FIGURE(materials),
                                        FIGURE(joints),
                                        FIGURE(clips),
                                        FIGURE(texture_width),
                                        FIGURE(texture_height),
                                        FIGURE(geometry_bytes),
                                        FIGURE(texture_bytes),
                                        FIGURE(gpu_bytes),
                                        {0}};

// The copies of EXT_mesh_gpu_instancing share their node's draw calls.
static void count_draws(model_weight *weight, const ingot_model *model) {
    uint64_t *mesh_triangles = cli_allocate(model->mesh_count, sizeof *mesh_triangles);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const ingot_mesh *mesh = &model->meshes[i];
        for (uint32_t j = 0; j < mesh->primitive_count; j++) {
            if (mesh->primitives[j].topology == INGOT_TOPOLOGY_TRIANGLES)
                mesh_triangles[i] += mesh->primitives[j].index_count / 3;
        }
    }
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const ingot_instance *instance = &model->instances[i];
        weight->instanced_triangles = saturating_add(weight->instanced_triangles, mesh_triangles[instance->mesh]);
        if (instance->instancing == INGOT_NONE || instance->copy == 0)
            weight->draw_calls += model->meshes[instance->mesh].primitive_count;
    }
    free(mesh_triangles);
}

static void add_primitive_arrays(info_arrays *arrays, const ingot_primitive *primitive) {
    info_add_array(arrays, primitive->indices, 4 * (uint64_t)primitive->index_count);
    for (uint32_t i = 0; i < primitive->lod_count; i++)
        info_add_array(arrays, primitive->lods[i].indices, 4 * (uint64_t)primitive->lods[i].index_count);
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        const ingot_attribute *attribute = &primitive->attributes[i];
        uint64_t component_size = attribute->component_type == INGOT_UINT16 ? 2 : 4;
        info_add_array(arrays, attribute->data, component_size * attribute->component_count * primitive->vertex_count);
    }
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        for (uint32_t j = 0; j < primitive->targets[i].delta_count; j++) {
            const ingot_morph_delta *delta = &primitive->targets[i].deltas[j];
            info_add_array(arrays, delta->values, 4 * (uint64_t)delta->component_count * delta->count);
            if (delta->vertices) info_add_array(arrays, delta->vertices, 4 * (uint64_t)delta->count);
        }
    }
}

static uint64_t weigh_geometry(const ingot_model *model) {
    info_arrays arrays = {0};
    for (uint32_t i = 0; i < model->primitive_count; i++) add_primitive_arrays(&arrays, &model->primitives[i]);
    for (uint32_t i = 0; i < model->instancing_count; i++)
        info_add_array(&arrays, model->instancings[i].matrices, sizeof(ingot_mat4) * model->instancings[i].count);
    return info_sum_arrays(&arrays);
}

shrunk_size shrink_image(const ingot_image *image, uint32_t most_side) {
    uint64_t longest = MAX(image->width, image->height);
    if (longest <= most_side) return (shrunk_size){image->width, image->height};
    return (shrunk_size){(uint32_t)(((uint64_t)image->width * most_side + longest - 1) / longest),
                         (uint32_t)(((uint64_t)image->height * most_side + longest - 1) / longest)};
}

// As ingot_slot_textures would give it to a desktop GPU. Only KTX2 needs a look at the file, and it stays in blocks
// only at its own size.
static uint64_t weigh_image(const ingot_image *image, uint32_t most_side) {
    const uint32_t formats = INGOT_GPU_BC1 | INGOT_GPU_BC4 | INGOT_GPU_BC5 | INGOT_GPU_BC7 | INGOT_GPU_ASTC_4X4;
    uint64_t bytes = 0;
    ingot_gpu_texture texture;
    if (image->format == INGOT_IMAGE_FORMAT_KTX2 && MAX(image->width, image->height) <= most_side &&
        ingot_transcode_image(&texture, NULL, 0, image, formats, NULL, NULL) && texture.format != INGOT_GPU_RGBA8) {
        for (uint32_t i = 0; i < texture.level_count; i++) bytes += texture.levels[i].size;
        return bytes;
    }
    shrunk_size size = shrink_image(image, most_side);
    for (uint32_t level = 0; level < 32 && (size.width | size.height) >> level; level++) {
        uint64_t texels = (uint64_t)MAX(size.width >> level, 1) * MAX(size.height >> level, 1);
        bytes = saturating_add(bytes, saturating_multiply(texels, 4));
    }
    return bytes;
}

// An image over the limit on pixels counts too: it is the very one that an audit should show.
static bool has_size(const ingot_model *model, uint32_t image) {
    return image != INGOT_NONE &&
           (model->images[image].status == INGOT_IMAGE_OK || model->images[image].status == INGOT_IMAGE_TOO_LARGE);
}

texture_weight weigh_textures(const ingot_model *model, uint32_t most_side) {
    texture_weight total = {0};
    bool *is_counted = cli_allocate(model->image_count, sizeof *is_counted);
    for (uint32_t i = 0; i < model->material_count; i++) {
        for (uint32_t j = 0; j < model->materials[i].slot_count; j++) {
            const ingot_texture_slot *slot = &model->materials[i].slots[j];
            uint32_t ktx2 = model->textures[slot->texture].ktx2_image,
                     used = has_size(model, ktx2) ? ktx2 : slot->image;
            if (!has_size(model, used) || is_counted[used]) continue;
            is_counted[used] = true;
            const ingot_image *image = &model->images[used];
            total.bytes = saturating_add(total.bytes, weigh_image(image, most_side));
            total.longest_side = MAX(total.longest_side, MAX(image->width, image->height));
            if ((uint64_t)image->width * image->height <= (uint64_t)total.width * total.height) continue;
            total.width = image->width;
            total.height = image->height;
        }
    }
    free(is_counted);
    return total;
}

static uint64_t count_named(const info_count counts[INFO_COUNT_ROWS], const char *key) {
    while (strcmp(counts->key, key) != 0) counts++;
    return counts->value;
}

static ingot_vec3 size_in_metres(const ingot_model *model) {
    ingot_box box = info_tight_bounds(model);
    if (box.min.x > box.max.x) return (ingot_vec3){0, 0, 0};
    double scale = model->space.unit_scale;
    return (ingot_vec3){(float)(((double)box.max.x - box.min.x) / scale),
                        (float)(((double)box.max.y - box.min.y) / scale),
                        (float)(((double)box.max.z - box.min.z) / scale)};
}

model_weight weigh_model(const ingot_model *model, uint64_t file_bytes) {
    info_count counts[INFO_COUNT_ROWS];
    info_count_all(counts, model);
    texture_weight textures = weigh_textures(model, UINT32_MAX);
    model_weight weight = {.file_bytes = file_bytes,
                           .triangles = count_named(counts, "triangles"),
                           .vertices = count_named(counts, "vertices"),
                           .materials = count_named(counts, "materials"),
                           .joints = count_named(counts, "joints"),
                           .clips = model->clip_count,
                           .texture_width = textures.width,
                           .texture_height = textures.height,
                           .geometry_bytes = weigh_geometry(model),
                           .texture_bytes = textures.bytes,
                           .size = size_in_metres(model)};
    weight.gpu_bytes = saturating_add(weight.geometry_bytes, weight.texture_bytes);
    count_draws(&weight, model);
    return weight;
}

void write_weight(ingot_writer *writer, const model_weight *weight, bool is_loaded) {
    for (const weight_figure *figure = weight_figures; figure->key; figure++) {
        if (is_loaded || figure->offset == offsetof(model_weight, file_bytes))
            ingot_write_unsigned(writer, figure->key, figure_of(weight, figure));
        else
            ingot_write_null(writer, figure->key);
    }
    if (is_loaded)
        ingot_write_floats(writer, "size", (const float[]){weight->size.x, weight->size.y, weight->size.z}, 3);
    else
        ingot_write_null(writer, "size");
}

cli_label texture_label(const model_weight *weight) {
    cli_label label = {"-"};
    if (weight->texture_width)
        snprintf(label.text, sizeof label.text, "%u x %u", (uint32_t)weight->texture_width,
                 (uint32_t)weight->texture_height);
    return label;
}

cli_label size_label(const model_weight *weight) {
    const float sides[] = {weight->size.x, weight->size.y, weight->size.z};
    float longest = MAX(sides[0], MAX(sides[1], sides[2]));
    char texts[3][16];
    for (size_t i = 0; i < 3; i++) {
        // The thickness of a flat model is often the noise of a rotation.
        double side = sides[i] < 1e-6F * longest ? 0 : sides[i];
        snprintf(texts[i], sizeof texts[i], side >= 999.5 && side < 1e6 ? "%.0f" : "%.3g", side);
    }
    cli_label label = {"-"};
    if (longest > 0) snprintf(label.text, sizeof label.text, "%.8s x %.8s x %.8s", texts[0], texts[1], texts[2]);
    return label;
}
