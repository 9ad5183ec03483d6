// Counts what a model holds.
#include <assert.h>
#include <string.h>

#include "info.h"

typedef struct vertex_array {
    uintptr_t address;
    uint32_t count;
} vertex_array;

static int compare_arrays(const void *a, const void *b) {
    uintptr_t left = ((const vertex_array *)a)->address, right = ((const vertex_array *)b)->address;
    return (left > right) - (left < right);
}

// Primitives may share one array of positions, which then counts once.
static uint64_t count_vertices(const ingot_model *model) {
    vertex_array *arrays = cli_allocate(model->primitive_count, sizeof *arrays);
    for (uint32_t i = 0; i < model->primitive_count; i++)
        arrays[i] = (vertex_array){(uintptr_t)model->primitives[i].positions, model->primitives[i].vertex_count};
    qsort(arrays, model->primitive_count, sizeof *arrays, compare_arrays);
    uint64_t total = 0;
    for (uint32_t i = 0, counted = 0; i < model->primitive_count; i++) {
        if (i && arrays[i].address != arrays[i - 1].address) counted = 0;
        if (arrays[i].count <= counted) continue;
        total += arrays[i].count - counted;
        counted = arrays[i].count;
    }
    free(arrays);
    return total;
}

void info_count_all(info_count counts[INFO_COUNT_ROWS], const ingot_model *model) {
    uint64_t elements[INGOT_TOPOLOGY_TRIANGLES + 1] = {0}, targets = 0, joints = 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        const ingot_primitive *primitive = &model->primitives[i];
        elements[primitive->topology] += primitive->index_count / (uint32_t)primitive->topology;
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) targets += model->meshes[i].target_count;
    for (uint32_t i = 0; i < model->skin_count; i++) joints += model->skins[i].joint_count;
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

const char *info_shape_name(ingot_collider_shape shape) {
    static const char *const names[] = {"none", "box", "sphere", "capsule", "mesh"};
    return names[shape];
}
