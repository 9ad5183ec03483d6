// Sums the vertices and indices of all primitives. Only if that is over a limit are shared arrays looked for.
#include "model/validate/geometry_limits.h"

#include "base/limits.h"
#include "base/table.h"

// Adds an array's length to `*total`, unless it was counted before.
static bool count_once(job *work, table *seen, const void *array, uint32_t length, uint64_t *total) {
    uint32_t *counted = ingot__table_entry(&work->scratch, seen, (const void *)&array, sizeof array);
    if (!counted) return false;
    uint32_t before = *counted == INGOT_NONE ? 0 : *counted;
    *total += MAX(length, before) - before;
    *counted = MAX(length, before);
    return true;
}

bool ingot__count_distinct_geometry(job *work, const ingot_model *model, uint64_t *vertices, uint64_t *indices) {
    table seen_vertices = {0}, seen_indices = {0};
    *vertices = *indices = 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        const ingot_primitive *primitive = &model->primitives[i];
        if (!count_once(work, &seen_vertices, primitive->positions, primitive->vertex_count, vertices) ||
            !count_once(work, &seen_indices, primitive->indices, primitive->index_count, indices)) {
            return false;
        }
    }
    return true;
}

bool ingot__check_geometry_limits(job *work, const ingot_model *model, const ingot_limits *limits) {
    uint64_t vertices = 0, indices = 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        vertices += model->primitives[i].vertex_count;
        indices += model->primitives[i].index_count;
    }
    if (vertices <= limits->vertices && indices <= limits->indices) return true;
    return ingot__count_distinct_geometry(work, model, &vertices, &indices) &&
           CHECK_LIMIT(work, limits, vertices, vertices, AT_POINTER("/meshes")) &&
           CHECK_LIMIT(work, limits, indices, indices, AT_POINTER("/meshes"));
}
