// Counts what a model holds.
#include <assert.h>
#include <string.h>

#include "info.h"

struct info_array {
    uintptr_t address;
    uint64_t length;
};

void info_add_array(info_arrays *arrays, const void *address, uint64_t length) {
    if (arrays->count == arrays->capacity) {
        arrays->capacity = 2 * arrays->capacity + 16;
        arrays->items = cli_resize(arrays->items, arrays->capacity, sizeof *arrays->items);
    }
    arrays->items[arrays->count++] = (info_array){(uintptr_t)address, length};
}

// By address, and of those at one address the longest first.
static int compare_arrays(const void *a, const void *b) {
    const info_array *left = a, *right = b;
    if (left->address != right->address) return left->address < right->address ? -1 : 1;
    return (left->length < right->length) - (left->length > right->length);
}

uint64_t info_sum_arrays(info_arrays *arrays) {
    info_array *items = arrays->items;
    if (arrays->count) qsort(items, arrays->count, sizeof *items, compare_arrays);
    uint64_t total = 0;
    for (size_t i = 0; i < arrays->count; i++) {
        if (i == 0 || items[i].address != items[i - 1].address) total += items[i].length;
    }
    free(items);
    *arrays = (info_arrays){0};
    return total;
}

static uint64_t count_vertices(const ingot_model *model) {
    info_arrays arrays = {0};
    for (uint32_t i = 0; i < model->primitive_count; i++)
        info_add_array(&arrays, model->primitives[i].positions, model->primitives[i].vertex_count);
    return info_sum_arrays(&arrays);
}

void info_count_all(info_count counts[INFO_COUNT_ROWS], const ingot_model *model) {
    uint64_t elements[INGOT_TOPOLOGY_TRIANGLES + 1] = {0}, targets = 0, joints = 0, meshlets = 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        const ingot_primitive *primitive = &model->primitives[i];
        elements[primitive->topology] += primitive->index_count / (uint32_t)primitive->topology;
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) targets += model->meshes[i].target_count;
    for (uint32_t i = 0; i < model->skin_count; i++) joints += model->skins[i].joint_count;
    for (uint32_t i = 0; i < model->meshlet_set_count; i++) meshlets += model->meshlet_sets[i].meshlet_count;
    const info_count rows[] = {
        {"scenes", "scenes", model->scene_count},
        {"nodes", "nodes", model->node_count},
        {"instances", "instances", model->instance_count},
        {"meshes", "meshes", model->mesh_count},
        {"primitives", "primitives", model->primitive_count},
        {"vertices", "vertices", count_vertices(model)},
        {"triangles", "triangles", elements[INGOT_TOPOLOGY_TRIANGLES]},
        {"lines", "lines", elements[INGOT_TOPOLOGY_LINES]},
        {"points", "points", elements[INGOT_TOPOLOGY_POINTS]},
        {"meshlets", "meshlets", meshlets},
        {"morph_targets", "morph targets", targets},
        {"materials", "materials", model->material_count - (model->default_material != INGOT_NONE)},
        {"textures", "textures", model->texture_count},
        {"samplers", "samplers", model->sampler_count - (model->default_sampler != INGOT_NONE)},
        {"images", "images", model->image_count},
        {"skins", "skins", model->skin_count},
        {"joints", "joints", joints},
        {"clips", "clips", model->clip_count},
        {"cameras", "cameras", model->camera_count},
        {"lights", "lights", model->light_count},
        {"colliders", "colliders", model->collider_count},
    };
    static_assert(sizeof rows == INFO_COUNT_ROWS * sizeof *counts, "INFO_COUNT_ROWS is out of date");
    memcpy(counts, rows, sizeof rows);
}

uint32_t info_lod_count(const ingot_model *model) {
    uint32_t most = 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        if (model->primitives[i].lod_count > most) most = model->primitives[i].lod_count;
    }
    return most;
}

info_lod info_lod_at(const ingot_model *model, uint32_t index) {
    info_lod total = {0};
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        const ingot_primitive *primitive = &model->primitives[i];
        if (primitive->topology != INGOT_TOPOLOGY_TRIANGLES) continue;
        ingot_lod level = {.index_count = primitive->index_count};
        if (primitive->lod_count)
            level = primitive->lods[index < primitive->lod_count ? index : primitive->lod_count - 1];
        total.primitives += index < primitive->lod_count;
        total.triangles += level.index_count / 3;
        if (level.error > total.error) total.error = level.error;
    }
    return total;
}

const char *info_shape_name(ingot_shape_type shape) {
    static const char *const names[] = {"none", "box", "sphere", "capsule", "mesh", "cylinder", "convex"};
    return names[shape];
}
