// Equal arrays are one blob, whatever they are for: a sphere's normals may be its positions. So the first primitive to
// claim a blob decides how it is made, and a claim holds only if every array is still made after those that it needs.
#include "artifact/array_plans.h"

#include "base/vector.h"
#include "ingot/extras.h"
#include "model/schema/array_lengths.h"
#include "process/recorded_options.h"
#include "process/shading.h"

enum {
    FEWEST_SPLIT_VERTICES = 48,
    MOST_PLANNED_INDICES = 1 << 25  // So that any piece's size fits in 32 bits.
};

typedef struct array_planner {
    job *work;
    blob_set *arrays;
    array_plan *plans;
    float crease_angle;
} array_planner;

// INGOT_NONE on failure.
static uint32_t number_of_array(const array_planner *state, const void *data, array_spec spec) {
    spec.rule = RULE_NONE;
    const blob *found =
        ingot__find_blob(state->work, state->arrays, (blob){data, (size_t)array_bytes(spec), .spec = spec});
    return found ? (uint32_t)(found - blob_at(state->arrays, 0)) : INGOT_NONE;
}

static bool is_free_for(const array_plan *plan, piece_method method) {
    return plan->method == PIECE_OF_COLUMNS && (!plan->first_use || method < plan->first_use);
}

static bool is_shading(ingot_semantic semantic) {
    return semantic == INGOT_SEMANTIC_NORMAL || semantic == INGOT_SEMANTIC_TANGENT;
}

// Appends an array with an element for each vertex, as an attribute whose `set` is the number of its blob.
static bool list_vertex_array(const array_planner *state, list *listed, const void *data, array_spec spec,
                              uint32_t width) {
    uint32_t number = number_of_array(state, data, spec);
    ingot_attribute *added = number == INGOT_NONE ? NULL : APPEND(&state->work->scratch, listed, ingot_attribute);
    if (!added) return false;
    *added = (ingot_attribute){.data = blob_at(state->arrays, number)->data,
                               .set = number,
                               .component_type = spec.type,
                               .component_count = width};
    return true;
}

// Those that are the same in all copies of a vertex.
static bool list_copied_arrays(const array_planner *state, list *listed, const ingot_primitive *primitive) {
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        const ingot_attribute *each = &primitive->attributes[i];
        if (!is_shading(each->semantic) &&
            !list_vertex_array(state, listed, each->data, vertex_values(each, primitive), each->component_count))
            return false;
    }
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        for (uint32_t d = 0; d < primitive->targets[t].delta_count; d++) {
            const ingot_morph_delta *each = &primitive->targets[t].deltas[d];
            array_spec spec = float_array(each->count, each->component_count, RULE_NONE);
            if (!each->vertices && !is_shading(each->semantic) &&
                !list_vertex_array(state, listed, each->values, spec, each->component_count))
                return false;
        }
    }
    return true;
}

static bool plan_split(const array_planner *state, const ingot_primitive *primitive) {
    job *work = state->work;
    uint32_t count = primitive->vertex_count;
    uint32_t indices = number_of_array(state, primitive->indices, indices_below(primitive->index_count, 0));
    if (indices == INGOT_NONE) return false;
    array_plan *triangles = &state->plans[indices];
    if (count < FEWEST_SPLIT_VERTICES || count > primitive->index_count || triangles->is_split_tried ||
        !is_free_for(triangles, PIECE_OF_SPLIT_TRIANGLES))
        return true;
    triangles->is_split_tried = true;
    list listed = {0};
    vertex_split *split = NEW(&work->scratch, vertex_split, 1);
    if (!split || !list_copied_arrays(state, &listed, primitive)) return false;
    ingot_primitive copied = {
        .vertex_count = count, .attributes = listed.items, .attribute_count = (uint32_t)listed.count};
    if (!ingot__find_vertex_split(work, split, &copied)) return false;
    if (split->source_count > count - count / 4) return true;
    triangles->method = PIECE_OF_SPLIT_TRIANGLES;
    triangles->split = split;
    for (uint32_t i = 0; i < copied.attribute_count; i++) {
        array_plan *plan = &state->plans[copied.attributes[i].set];
        if (is_free_for(plan, PIECE_OF_COPIES))
            *plan = (array_plan){PIECE_OF_COPIES, plan->first_use, .split = split, .split_triangles = indices};
    }
    return true;
}

static bool plan_prediction(const array_planner *state, const void *values, prediction wanted) {
    uint32_t own = number_of_array(state, values, float_array(wanted.count, predicted_width(wanted.method), RULE_NONE));
    if (own == INGOT_NONE) return false;
    if (!is_free_for(&state->plans[own], wanted.method)) return true;
    for (prediction_input input = 0; input < PREDICTION_INPUT_COUNT; input++) {
        wanted.head.offsets[input] = NO_ARRAY;
        if (!wanted.inputs[input]) continue;
        uint32_t number = number_of_array(state, wanted.inputs[input], ingot__prediction_input_spec(&wanted, input));
        if (number == INGOT_NONE) return false;
        if (number == own || state->plans[number].method >= wanted.method) return true;
        wanted.head.offsets[input] = number;
        wanted.inputs[input] = blob_at(state->arrays, number)->data;
    }
    for (prediction_input input = 0; input < PREDICTION_INPUT_COUNT; input++) {
        array_plan *needed = wanted.inputs[input] ? &state->plans[wanted.head.offsets[input]] : NULL;
        if (needed) needed->first_use = needed->first_use ? MIN(needed->first_use, wanted.method) : wanted.method;
    }
    state->plans[own].method = wanted.method;
    state->plans[own].guess = NEW_COPY(&state->work->scratch, prediction, &wanted, 1);
    return state->plans[own].guess != NULL;
}

static bool plan_normal_deltas(const array_planner *state, const ingot_primitive *primitive, prediction wanted) {
    wanted.method = PIECE_OF_NORMAL_DELTAS;
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        const ingot_morph_delta *moves = ingot_target_delta(&primitive->targets[t], INGOT_SEMANTIC_POSITION, 0);
        const ingot_morph_delta *turns = ingot_target_delta(&primitive->targets[t], INGOT_SEMANTIC_NORMAL, 0);
        if (!moves || !turns) continue;
        wanted.count = turns->count;
        wanted.head.move_count = moves->count;
        wanted.inputs[INPUT_MOVES] = moves->values;
        wanted.inputs[INPUT_MOVED_VERTICES] = moves->vertices;
        wanted.inputs[INPUT_TURNED_VERTICES] = turns->vertices;
        if (!plan_prediction(state, turns->values, wanted)) return false;
    }
    return true;
}

static bool plan_generated_arrays(const array_planner *state, const ingot_model *model,
                                  const ingot_primitive *primitive) {
    bool is_flat = primitive->generated & INGOT_GENERATED_FLAT_NORMALS;
    prediction wanted = {is_flat ? PIECE_OF_FLAT_NORMALS : PIECE_OF_SMOOTH_NORMALS,
                         primitive->vertex_count,
                         {primitive->index_count, primitive->vertex_count, .crease_angle = state->crease_angle,
                          .reverses_winding = model->space.reverse_winding},
                         {[INPUT_INDICES] = primitive->indices, [INPUT_POSITIONS] = primitive->positions}};
    if (is_flat && !plan_split(state, primitive)) return false;
    if ((is_flat || primitive->generated & INGOT_GENERATED_SMOOTH_NORMALS) &&
        !plan_prediction(state, primitive->normals, wanted))
        return false;
    wanted.inputs[INPUT_NORMALS] = primitive->normals;
    if (is_flat && !plan_normal_deltas(state, primitive, wanted)) return false;
    const ingot_attribute *uvs =
        ingot_primitive_attribute(primitive, INGOT_SEMANTIC_TEXCOORD, ingot__tangent_uv_set(model, primitive));
    if (!(primitive->generated & INGOT_GENERATED_TANGENTS) || !primitive->tangents || !uvs) return true;
    wanted.method = PIECE_OF_TANGENTS;
    wanted.inputs[INPUT_UVS] = uvs->data;
    return plan_prediction(state, primitive->tangents, wanted);
}

const array_plan *ingot__plan_arrays(job *work, blob_set *arrays, const ingot_model *model,
                                     const char *recorded_options) {
    const char *angle = ingot__recorded_value(work, recorded_options ? recorded_options : "", OPTION_CREASE_ANGLE);
    if (!angle) return NULL;
    array_planner state = {work, arrays, NEW_ZEROED(&work->scratch, array_plan, arrays->blobs.count),
                           (float)fmin(ingot_extras_number(angle, "", DEFAULT_CREASE_ANGLE), 4)};
    for (uint32_t i = 0; state.plans && i < model->primitive_count; i++) {
        const ingot_primitive *primitive = &model->primitives[i];
        if (primitive->topology != INGOT_TOPOLOGY_TRIANGLES || primitive->generated <= INGOT_GENERATED_INDICES ||
            MAX(primitive->index_count, primitive->vertex_count) > MOST_PLANNED_INDICES)
            continue;
        if (!plan_generated_arrays(&state, model, primitive)) return NULL;
    }
    return state.plans;
}
