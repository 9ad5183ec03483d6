// Makes the morph deltas of generated flat normals, where every corner has a vertex of its own. A triangle then depends
// on no other, so the groups and sums of shading_morphs.c are not needed, and the targets run in parallel. The deltas
// are the same.
#include "base/carver.h"
#include "base/vector.h"
#include "geometry/faces.h"
#include "process/shading_morphs.h"

enum {
    FACETS_WORTH_A_THREAD = THRESHOLD(4096, 4)  // Over all targets.
};

typedef struct facet_morphing {
    const ingot_primitive *primitive;
    ingot_morph_target *targets;
} facet_morphing;

// One target's arrays, in the workspace.
typedef struct facet_arrays {
    ingot_vec3 *positions, *deltas;
    uint32_t *indices;  // Of the triangles that it moves.
} facet_arrays;

static void carve_facet_arrays(facet_arrays *arrays, carver *from, const ingot_primitive *primitive) {
    arrays->positions = CARVE(from, ingot_vec3, primitive->vertex_count);
    arrays->deltas = CARVE(from, ingot_vec3, primitive->vertex_count);
    arrays->indices = CARVE(from, uint32_t, primitive->index_count);
}

// A vertex that would leave the range of floats stays where it is.
static void move_positions(ingot_vec3 *moved, const ingot_vec3 *rest, const ingot_vec3 *moves, size_t count) {
    uint32_t overflows = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        float value = ((float *)moved)[i] = ((const float *)rest)[i] + ((const float *)moves)[i];
        overflows |= fabsf(value) > FLT_MAX;
    }
    for (size_t i = 0; overflows && i < count; i++) {
        if (!vec3_is_finite(moved[i])) moved[i] = rest[i];
    }
}

static bool has_any_length(const ingot_vec3 *v) {
    return (load_u32(&v->x) | load_u32(&v->y) | load_u32(&v->z)) << 1 != 0;
}

// Returns the number of corners listed.
static uint32_t list_moved_triangles(uint32_t *listed, const ingot_primitive *primitive, const ingot_vec3 *moves) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < primitive->index_count; first += 3) {
        const uint32_t *corners = primitive->indices + first;
        if (!has_any_length(&moves[corners[0]]) && !has_any_length(&moves[corners[1]]) &&
            !has_any_length(&moves[corners[2]])) {
            continue;
        }
        memcpy(listed + count, corners, 3 * sizeof *corners);
        count += 3;
    }
    return count;
}

// `count` of the deltas are not zero.
static bool store_facet_deltas(job *work, ingot_morph_target *target, const ingot_vec3 *deltas, uint32_t count,
                               uint32_t vertex_count) {
    if (is_dense_smaller(count, vertex_count)) {
        const float *values = NEW_COPY(&work->result, float, deltas, 3 * (uint64_t)vertex_count);
        return values && ingot__target_put_delta(work, target, INGOT_SEMANTIC_NORMAL, NULL, values, vertex_count);
    }
    uint32_t *vertices = NEW(&work->result, uint32_t, count);
    ingot_vec3 *values = NEW(&work->result, ingot_vec3, count);
    if (!vertices || !values) return false;
    for (uint32_t vertex = 0, found = 0; found < count; vertex++) {
        vertices[found] = vertex;
        values[found] = deltas[vertex];
        found += has_any_length(&deltas[vertex]);
    }
    return ingot__target_put_delta(work, target, INGOT_SEMANTIC_NORMAL, vertices, (const float *)values, count);
}

static bool morph_facets(job *work, void *context, size_t index) {
    const facet_morphing *all = context;
    const ingot_primitive *primitive = all->primitive;
    ingot_morph_target *target = &all->targets[index];
    const ingot_morph_delta *delta = ingot_target_delta(target, INGOT_SEMANTIC_POSITION, 0);
    if (!delta) return ingot__target_put_delta(work, target, INGOT_SEMANTIC_NORMAL, NULL, NULL, 0);
    facet_arrays arrays;
    carver from = {0};
    carve_facet_arrays(&arrays, &from, primitive);
    from = (carver){.block = ingot__job_workspace(work, from.size)};
    if (!from.block) return false;
    carve_facet_arrays(&arrays, &from, primitive);

    const ingot_vec3 *moves = (const ingot_vec3 *)delta->values;
    move_positions(arrays.positions, primitive->positions, moves, primitive->vertex_count);
    surface moved = {arrays.indices, arrays.positions, primitive->normals,
                     .corner_count = list_moved_triangles(arrays.indices, primitive, moves),
                     .vertex_count = primitive->vertex_count};
    memset(arrays.deltas, 0, moved.vertex_count * sizeof *arrays.deltas);
    uint32_t count = ingot__facet_deltas(arrays.deltas, &moved);
    return store_facet_deltas(work, target, arrays.deltas, count, moved.vertex_count) &&
           job_pace(work, 20 * (uint64_t)moved.corner_count + moved.vertex_count);
}

bool ingot__moves_densely(const ingot_primitive *primitive) {
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        const ingot_morph_delta *delta = ingot_target_delta(&primitive->targets[i], INGOT_SEMANTIC_POSITION, 0);
        if (delta && delta->vertices) return false;
    }
    return true;
}

bool ingot__morph_facets(job *work, ingot_primitive *primitive) {
    facet_morphing all = {primitive, ingot__writable_targets(work, primitive)};
    if (!all.targets) return false;
    if ((uint64_t)primitive->target_count * (primitive->index_count / 3) >= FACETS_WORTH_A_THREAD)
        return ingot__parallel(work, primitive->target_count, morph_facets, &all);
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        if (!morph_facets(work, &all, i)) return false;
    }
    return true;
}
