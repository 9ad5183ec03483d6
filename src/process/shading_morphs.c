// Makes the morph deltas of generated normals and tangents.
//
// A generated vector is the direction of its group's sum. A target takes the old shares of the triangles that it moves
// out of those sums and puts the new ones in, so that sparse targets stay cheap and sparse.
#include "process/shading_morphs.h"

#include <stdlib.h>

#include "base/carver.h"
#include "base/vector.h"
#include "geometry/normals.h"
#include "geometry/sorting.h"
#include "geometry/tangents.h"

enum {
    TRIANGLES_PER_BATCH = THRESHOLD(128, 2),
    MAX_INPUTS = 3
};

// An attribute that the vectors depend on.
typedef struct input_attribute {
    const ingot_attribute *base;
    float *morphed;  // Equal to the base between targets.
} input_attribute;

// Lists from ingot__list_by_key.
typedef struct lists {
    uint32_t *starts, *items;
} lists;

// Each number is in `members` once. Adding and emptying cost constant time for each member.
typedef struct index_set {
    uint32_t *members;
    uint8_t *present;
    uint32_t count;
} index_set;

// In doubles, so that taking a share out again leaves next to nothing.
typedef struct share_sum {
    double x, y, z;
} share_sum;

typedef struct morphing {
    const shaded_surface *shaded;
    bool tangents;
    share_function share;
    surface morphed;
    input_attribute inputs[MAX_INPUTS];
    size_t input_count;
    ingot_vec3 *base_shares;
    share_sum *base_sums, *sums;
    lists corners_of_vertex, vertices_of_group;
    index_set triangles, groups, vertices;
    ingot_vec3 *deltas;
} morphing;

static lists carve_lists(carver *from, uint32_t item_count, uint32_t key_count) {
    uint32_t *starts = carve(from, (uint64_t)key_count + 2, sizeof(uint32_t));
    return (lists){starts, carve(from, item_count, sizeof(uint32_t))};
}

static index_set carve_set(carver *from, uint32_t range) {
    uint8_t *present = carve(from, range, 1);
    if (present) memset(present, 0, range);
    return (index_set){.members = carve(from, range, sizeof(uint32_t)), .present = present};
}

static void carve_arrays(morphing *state, carver *from) {
    uint32_t corners = state->morphed.corner_count, vertices = state->morphed.vertex_count;
    for (input_attribute *input = state->inputs; input < state->inputs + state->input_count; input++) {
        input->morphed = carve(from, vertices, input->base->component_count * sizeof(float));
    }
    state->base_shares = carve(from, corners, sizeof(ingot_vec3));
    state->base_sums = carve(from, corners, sizeof(share_sum));
    state->sums = carve(from, corners, sizeof(share_sum));
    state->corners_of_vertex = carve_lists(from, corners, vertices);
    state->vertices_of_group = carve_lists(from, vertices, corners);
    state->triangles = carve_set(from, corners / 3);
    state->groups = carve_set(from, corners);
    state->vertices = carve_set(from, vertices);
    state->deltas = carve(from, vertices, sizeof(ingot_vec3));
}

// True if it is new.
static bool set_add(index_set *set, uint32_t number) {
    if (set->present[number]) return false;
    set->present[number] = 1;
    set->members[set->count++] = number;
    return true;
}

static void set_empty(index_set *set) {
    for (; set->count > 0; set->count--) set->present[set->members[set->count - 1]] = 0;
}

static int compare_numbers(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void set_sort(index_set *set, uint32_t range) {
    if (set->count < range / THRESHOLD(128, 4)) {
        qsort(set->members, set->count, sizeof *set->members, compare_numbers);
        return;
    }
    for (uint32_t number = 0, found = 0; found < set->count; number++) {
        set->members[found] = number;
        found += set->present[number];
    }
}

static void add_share(share_sum *sum, ingot_vec3 share, double sign) {
    *sum = (share_sum){sum->x + sign * share.x, sum->y + sign * share.y, sum->z + sign * share.z};
}

static bool start_morphing(job *work, morphing *state) {
    carver from = {0};
    carve_arrays(state, &from);
    from = (carver){.block = ingot__job_workspace(work, from.size)};
    if (!from.block) return false;
    carve_arrays(state, &from);

    surface *mesh = &state->morphed;
    for (input_attribute *input = state->inputs; input < state->inputs + state->input_count; input++) {
        memcpy(input->morphed, input->base->data, sizeof(float) * mesh->vertex_count * input->base->component_count);
    }
    mesh->positions = (const ingot_vec3 *)state->inputs[0].morphed;
    mesh->normals = (const ingot_vec3 *)state->inputs[1].morphed;
    mesh->uvs = (const ingot_vec2 *)state->inputs[2].morphed;

    state->share(state->base_shares, (uint8_t *)state->triangles.members, mesh);
    memset(state->base_sums, 0, mesh->corner_count * sizeof(share_sum));
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        uint32_t group = state->shaded->corner_groups[corner];
        if (group != INGOT_NONE) add_share(&state->base_sums[group], state->base_shares[corner], 1);
    }
    ingot__list_by_key(state->corners_of_vertex.starts, state->corners_of_vertex.items, mesh->indices,
                       mesh->corner_count, mesh->vertex_count);
    ingot__list_by_key(state->vertices_of_group.starts, state->vertices_of_group.items, state->shaded->vertex_groups,
                       mesh->vertex_count, mesh->corner_count);
    return true;
}

// False if the delta leaves the value as it is, or would take it out of the range of floats.
static bool move_value(const input_attribute *input, uint32_t vertex, const float *delta) {
    size_t width = input->base->component_count;
    float *value = input->morphed + vertex * width, moved[3] = {0};
    bool moves = false;
    for (size_t i = 0; i < width; i++) {
        moved[i] = value[i] + delta[i];
        moves |= moved[i] != value[i];
    }
    ingot_vec3 result = {moved[0], moved[1], moved[2]};
    if (!moves || !vec3_is_finite(result)) return false;
    if (input->base->semantic == INGOT_SEMANTIC_NORMAL) result = vec3_normalize(result, DEFAULT_NORMAL);
    memcpy(value, &result, width * sizeof(float));
    return true;
}

static void apply_delta(morphing *state, const input_attribute *input, const ingot_morph_delta *delta) {
    const lists *corners = &state->corners_of_vertex;
    for (uint32_t entry = 0; entry < delta->count; entry++) {
        uint32_t vertex = delta->vertices ? delta->vertices[entry] : entry;
        if (!move_value(input, vertex, delta->values + (size_t)entry * delta->component_count)) continue;
        for (uint32_t i = corners->starts[vertex]; i < corners->starts[vertex + 1]; i++) {
            set_add(&state->triangles, corners->items[i] / 3);
        }
    }
}

static void undo_delta(const input_attribute *input, const ingot_morph_delta *delta) {
    size_t width = input->base->component_count;
    for (uint32_t entry = 0; entry < delta->count; entry++) {
        size_t at = width * (delta->vertices ? delta->vertices[entry] : entry);
        memcpy(input->morphed + at, (const float *)input->base->data + at, width * sizeof(float));
    }
}

static void exchange_shares(morphing *state, const uint32_t *triangles, uint32_t count) {
    uint32_t indices[3 * TRIANGLES_PER_BATCH];
    ingot_vec3 shares[3 * TRIANGLES_PER_BATCH];
    uint8_t kinds[TRIANGLES_PER_BATCH];
    surface batch = state->morphed;
    batch.indices = indices;
    batch.corner_count = 3 * count;
    for (uint32_t i = 0; i < batch.corner_count; i++) indices[i] = state->morphed.indices[3 * triangles[i / 3] + i % 3];
    state->share(shares, kinds, &batch);
    for (uint32_t i = 0; i < batch.corner_count; i++) {
        uint32_t corner = 3 * triangles[i / 3] + i % 3, group = state->shaded->corner_groups[corner];
        if (group == INGOT_NONE) continue;
        if (set_add(&state->groups, group)) state->sums[group] = state->base_sums[group];
        add_share(&state->sums[group], state->base_shares[corner], -1);
        add_share(&state->sums[group], shares[i], 1);
    }
}

static void find_changed_vertices(morphing *state) {
    const index_set *triangles = &state->triangles;
    for (uint32_t done = 0; done < triangles->count; done += TRIANGLES_PER_BATCH) {
        exchange_shares(state, triangles->members + done, MIN(triangles->count - done, (uint32_t)TRIANGLES_PER_BATCH));
    }
    const lists *vertices = &state->vertices_of_group;
    for (uint32_t i = 0; i < state->groups.count; i++) {
        uint32_t group = state->groups.members[i];
        for (uint32_t j = vertices->starts[group]; j < vertices->starts[group + 1]; j++) {
            set_add(&state->vertices, vertices->items[j]);
        }
    }
    set_sort(&state->vertices, state->morphed.vertex_count);
}

// When gcc 12 vectorises a double's conversion to float and back, it drops the rounding. So it must not see both.
NEVER_INLINE static ingot_vec3 rounded_sum(share_sum sum) {
    return (ingot_vec3){(float)sum.x, (float)sum.y, (float)sum.z};
}

static ingot_vec3 vertex_delta(const morphing *state, uint32_t vertex) {
    const float *vector = (const float *)state->shaded->vectors + (size_t)vertex * (state->tangents ? 4 : 3);
    ingot_vec3 base = {vector[0], vector[1], vector[2]};
    ingot_vec3 moved = rounded_sum(state->sums[state->shaded->vertex_groups[vertex]]);
    // Less than any share: the target collapses the triangles, and the vector may as well stay.
    moved = vec3_dot(moved, moved) < 1e-20F ? base : vec3_normalize(moved, base);
    if (state->tangents) moved = ingot__across_normal(moved, state->morphed.normals[vertex]);
    return vec3_subtract(moved, base);
}

// Writes the deltas that matter to state->deltas, moves their vertices to the front of the set, and counts them.
static uint32_t collect_deltas(morphing *state) {
    uint32_t *vertices = state->vertices.members, count = 0;
    for (uint32_t i = 0; i < state->vertices.count; i++) {
        uint32_t vertex = vertices[i];
        ingot_vec3 delta = vertex_delta(state, vertex);
        if (MAX(MAX(fabsf(delta.x), fabsf(delta.y)), fabsf(delta.z)) <= NEGLIGIBLE_DELTA) continue;
        vertices[i] = vertices[count];
        vertices[count] = vertex;
        state->deltas[count++] = delta;
    }
    return count;
}

static bool store_deltas(job *work, const morphing *state, ingot_morph_target *target, uint32_t count) {
    ingot_semantic semantic = state->tangents ? INGOT_SEMANTIC_TANGENT : INGOT_SEMANTIC_NORMAL;
    uint32_t vertex_count = state->morphed.vertex_count;
    if (!is_dense_smaller(count, vertex_count)) {
        const uint32_t *vertices = NEW_COPY(&work->result, uint32_t, state->vertices.members, count);
        const float *values = NEW_COPY(&work->result, float, state->deltas, (uint64_t)count * 3);
        return vertices && values && ingot__target_put_delta(work, target, semantic, vertices, values, count);
    }
    ingot_vec3 *values = NEW_ZEROED(&work->result, ingot_vec3, vertex_count);
    if (!values) return false;
    for (uint32_t i = 0; i < count; i++) values[state->vertices.members[i]] = state->deltas[i];
    return ingot__target_put_delta(work, target, semantic, NULL, (const float *)values, vertex_count);
}

static bool morph_target(job *work, morphing *state, ingot_morph_target *target) {
    const ingot_morph_delta *deltas[MAX_INPUTS] = {NULL};
    for (size_t i = 0; i < state->input_count; i++) {
        deltas[i] = ingot_target_delta(target, state->inputs[i].base->semantic, state->inputs[i].base->set);
        if (deltas[i]) apply_delta(state, &state->inputs[i], deltas[i]);
    }
    find_changed_vertices(state);
    bool stored = store_deltas(work, state, target, collect_deltas(state));
    for (size_t i = 0; i < state->input_count; i++) {
        if (deltas[i]) undo_delta(&state->inputs[i], deltas[i]);
    }
    stored = stored && job_pace(work, 100 * (uint64_t)state->triangles.count + state->morphed.vertex_count);
    set_empty(&state->triangles);
    set_empty(&state->groups);
    set_empty(&state->vertices);
    return stored;
}

bool ingot__morph_generated_vectors(job *work, ingot_primitive *primitive, const shaded_surface *shaded,
                                    ingot_semantic semantic, uint32_t uv_set) {
    if (shaded->is_faceted && ingot__moves_densely(primitive)) return ingot__morph_facets(work, primitive);
    bool tangents = semantic == INGOT_SEMANTIC_TANGENT;
    morphing state = {
        .shaded = shaded,
        .tangents = tangents,
        .share = tangents ? ingot__tangent_shares : ingot__normal_shares,
        .morphed = {primitive->indices, .corner_count = primitive->index_count,
                    .vertex_count = primitive->vertex_count},
        .inputs = {{.base = ingot_primitive_attribute(primitive, INGOT_SEMANTIC_POSITION, 0)},
                   {.base = ingot_primitive_attribute(primitive, INGOT_SEMANTIC_NORMAL, 0)},
                   {.base = ingot_primitive_attribute(primitive, INGOT_SEMANTIC_TEXCOORD, uv_set)}},
        .input_count = tangents ? MAX_INPUTS : 1,
    };
    ingot_morph_target *targets = ingot__writable_targets(work, primitive);
    if (!targets || !start_morphing(work, &state)) return false;
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        if (!morph_target(work, &state, &targets[i])) return false;
    }
    return true;
}

ingot_morph_target *ingot__writable_targets(job *work, ingot_primitive *primitive) {
    ingot_morph_target *targets =
        NEW_COPY(&work->result, ingot_morph_target, primitive->targets, primitive->target_count);
    if (targets) primitive->targets = targets;
    return targets;
}

bool ingot__target_put_delta(job *work, ingot_morph_target *target, ingot_semantic semantic, const uint32_t *vertices,
                             const float *values, uint32_t count) {
    if (count == 0 && !ingot_target_delta(target, semantic, 0)) return true;
    ingot_morph_delta *deltas = NEW(&work->result, ingot_morph_delta, (uint64_t)target->delta_count + 1);
    if (!deltas) return false;
    uint32_t kept = 0, old = 0;
    while (old < target->delta_count && target->deltas[old].semantic < semantic) deltas[kept++] = target->deltas[old++];
    if (count > 0) {
        const char *name = semantic == INGOT_SEMANTIC_NORMAL ? "NORMAL" : "TANGENT";
        deltas[kept++] = (ingot_morph_delta){name, vertices, values, semantic, .component_count = 3, .count = count};
    }
    for (; old < target->delta_count; old++) {
        if (target->deltas[old].semantic != semantic) deltas[kept++] = target->deltas[old];
    }
    target->deltas = deltas;
    target->delta_count = kept;
    return true;
}
