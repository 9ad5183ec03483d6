// Follows every meshlet's ranges and indices. Sets that share their arrays are read once.
#include "model/validate/meshlet_rules.h"

#include "base/table.h"
#include "model/derive.h"
#include "model/validate/array_rules.h"

_Static_assert(sizeof(ingot_meshlet) == 16 && sizeof(ingot_meshlet_bounds) == 32, "They are stored as plain arrays.");

// Like the next, returns NULL or the promise that is broken.
static const char *meshlet_set_fault(const ingot_model *model, const ingot_meshlet_set *set) {
    const ingot_primitive *primitive = &model->primitives[set->primitive];
    if (set > model->meshlet_sets &&
        (set[-1].primitive != set->primitive ? set[-1].primitive > set->primitive : set[-1].level >= set->level))
        return "the sets of meshlets do not ascend";
    if (primitive->topology != INGOT_TOPOLOGY_TRIANGLES || set->level > primitive->lod_count)
        return "its primitive has no such level of triangles";
    if (set->index_count != primitive_level(primitive, set->level).index_count)
        return "it has not as many triangles as its level";
    return is_meshlet_size(set->max_vertices, set->max_triangles) ? NULL : "its meshlets' size is out of range";
}

static const char *meshlet_arrays_fault(const ingot_meshlet_set *set, uint32_t *highest_vertex) {
    uint32_t vertices = 0, indices = 0, highest = 0;
    for (uint32_t m = 0; m < set->meshlet_count; m++) {
        ingot_meshlet meshlet = set->meshlets[m];
        if (meshlet.vertex_count > set->max_vertices || meshlet.triangle_count - 1 >= set->max_triangles ||
            meshlet.vertex_count > 3 * meshlet.triangle_count)
            return "a meshlet is empty or too large";
        if (meshlet.first_vertex != vertices || meshlet.vertex_count > set->vertex_count - vertices ||
            meshlet.first_index != indices || 3 * meshlet.triangle_count > set->index_count - indices)
            return "the meshlets do not partition their arrays";
        vertices += meshlet.vertex_count;
        indices += 3 * meshlet.triangle_count;
        uint8_t highest_index = 0;
        for (size_t i = meshlet.first_index; i < indices; i++) highest_index = MAX(highest_index, set->indices[i]);
        if (highest_index >= meshlet.vertex_count) return "an index is out of range";
    }
    if (vertices != set->vertex_count || indices != set->index_count)
        return "the meshlets do not partition their arrays";
    for (size_t i = 0; i < vertices; i++) highest = MAX(highest, set->vertices[i]);
    *highest_vertex = highest;
    return NULL;
}

bool ingot__check_meshlets(job *work, const ingot_model *model, const array_region *region) {
    table highest_vertices = {0};
    uint64_t read = 0, room = region ? (uint64_t)region->size + region->unpacked_size : UINT64_MAX;
    for (record_path where = {NULL, "meshlet_sets", 0}; where.index < model->meshlet_set_count; where.index++) {
        const ingot_meshlet_set *set = &model->meshlet_sets[where.index];
        const uint64_t key[] = {(uintptr_t)set->meshlets, (uintptr_t)set->vertices, (uintptr_t)set->indices,
                                set->meshlet_count,       set->vertex_count,        set->index_count,
                                set->max_vertices,        set->max_triangles};
        uint32_t *highest = ingot__table_entry(&work->scratch, &highest_vertices, key, sizeof key);
        if (!highest) return false;
        const char *fault = meshlet_set_fault(model, set);
        if (!fault && *highest == INGOT_NONE) {
            read += set->index_count;
            if (!job_pace(work, set->index_count)) return false;
            fault =
                read / MOST_OVERLAP > room ? "its arrays overlap many times over" : meshlet_arrays_fault(set, highest);
        }
        if (!fault && *highest >= model->primitives[set->primitive].vertex_count) fault = "a vertex is out of range";
        if (fault) return ingot__refuse_model(work, &where, NULL, fault);
    }
    return true;
}
