// The step `quantize`, for vertices. Values stay floats, but move to those that a file can store in few bits.
//
// All arrays are planned first, so that each is rounded once for each grid however many primitives share it, and are
// then rounded in parallel. Generated flat normals come last, since they follow the rounded positions.
#include "base/table.h"
#include "codec/exact_form.h"
#include "geometry/normals.h"
#include "model/derive.h"
#include "process/grid.h"
#include "process/limbs.h"
#include "process/steps.h"

enum {
    // A small mesh shares the grid of the largest, unless that would cost it more than this many bits.
    BITS_GIVEN_UP = 4,
    // A flat normal stays as it was if its face, a sliver then, has turned by more than this many of its own steps.
    STEPS_THAT_A_FACE_MAY_TURN = 8,
    ELEMENTS_ROUNDED_AT_ONCE = THRESHOLD(1024, 3),
    VALUES_FOR_EACH_TASK = THRESHOLD(1 << 16, 16)
};

typedef enum rounding_kind {
    ROUND_TO_GRID,
    ROUND_DIRECTIONS,
    ROUND_COLORS,
    ROUND_WEIGHTS  // It covers all of a primitive's sets, so its arrays are those of `sets`.
} rounding_kind;

typedef struct rounding {
    rounding_kind kind;
    ingot_semantic semantic;
    const float *source;
    const ingot_influence_set *sets;
    surface faces;          // For flat normals, with the rounded positions.
    uint32_t count, width;  // For weights, the width is the number of sets.
    double step;            // Or the bits of a direction.
    double scale;           // From its units to those of the report.
    float *rounded;
    uint16_t *joints;  // Like `rounded`, it has all of one set and then the next.
    double worst;      // The largest distance that an element moved.
} rounding;

typedef struct quantizer {
    job *work;
    const ingot_model *model;
    quantization_bits bits;
    keyed_list roundings;
    bool has_faces, is_at_faces;             // Some rounding has `faces`; it is their turn.
    list task_ends;                          // Of size_t: places in `roundings`.
    uint64_t counts[INGOT_SEMANTIC_CUSTOM];  // Of elements, once for each use.
} quantizer;

// A mesh's grid for positions, and how much the world magnifies it.
typedef struct mesh_grid {
    double step, scale;
} mesh_grid;

// A reader of glTF makes flat normals from the rounded faces. Doing the same here spares an artifact from storing them.
static bool follow_rounded_faces(job *work, const rounding *plan, bool is_reversed) {
    const ingot_vec3 *from = (const ingot_vec3 *)plan->source;
    ingot_vec3 *to = memset(plan->rounded, 0, plan->count * sizeof *to);
    if (!ingot__rebuild_zero_normals(work, to, &plan->faces)) return false;
    double most = STEPS_THAT_A_FACE_MAY_TURN * 2.0 / (1U << (uint32_t)plan->step);
    for (size_t i = 0; i < plan->count; i++) {
        if (is_reversed) to[i] = vec3_subtract((ingot_vec3){0, 0, 0}, to[i]);
        if (vec3_length(vec3_subtract(to[i], from[i])) > most) to[i] = from[i];
    }
    return true;
}

// Returns the square of the furthest that one of them moved.
static double round_elements(const job *work, const rounding *plan, size_t first, size_t count) {
    size_t width = plan->width, value_count = count * width;
    const float *from = plan->source + first * width;
    float *to = plan->rounded + first * width;
    if (plan->kind == ROUND_DIRECTIONS) {
        if (!plan->faces.indices) memcpy(to, from, value_count * sizeof *to);
        ingot__snap_directions(to, count, width, (uint32_t)plan->step, work->vectors);
    } else if (plan->kind == ROUND_COLORS) {
        for (size_t i = 0; i < value_count; i++)
            to[i] = from[i] >= 0 && from[i] <= 1 ? round_to_byte(from[i]) : from[i];
    } else {
        double step = plan->step;
        for (size_t i = 0; i < value_count; i++) to[i] = round_to_grid(from[i], step);
    }
    double worst = 0;
    for (size_t i = 0; i < value_count; i += width) {
        double moved = 0;
        for (size_t k = i; k < i + width; k++) moved += ((double)to[k] - from[k]) * ((double)to[k] - from[k]);
        worst = MAX(worst, moved);
    }
    return worst;
}

// Rounding the running sum keeps the total at 255, and each weight within one step.
static double round_vertex_weights(const rounding *plan, size_t vertex) {
    double total = 0, sum = 0, worst = 0;
    for (size_t slot = 0; slot < 4 * (size_t)plan->width; slot++)
        total += ((const float *)&plan->sets[slot / 4].weights[vertex])[slot % 4];
    int32_t given = 0;
    for (size_t slot = 0; slot < 4 * (size_t)plan->width; slot++) {
        const ingot_influence_set *set = &plan->sets[slot / 4];
        size_t at = 4 * (slot / 4 * plan->count + vertex) + slot % 4;
        double weight = ((const float *)&set->weights[vertex])[slot % 4];
        sum += weight;
        int32_t share = (total > 0 ? (int32_t)(sum / total * UINT8_MAX + 0.5) : 0) - given;
        given += share;
        plan->rounded[at] = (float)share / UINT8_MAX;
        plan->joints[at] = share > 0 ? set->joints[4 * vertex + slot % 4] : 0;
        worst = MAX(worst, fabs(plan->rounded[at] - weight));
    }
    return worst * worst;
}

static bool run_roundings(job *work, void *context, size_t task) {
    const quantizer *state = context;
    const size_t *ends = state->task_ends.items;
    for (size_t r = task > 0 ? ends[task - 1] : 0; r < ends[task]; r++) {
        rounding *plan = (rounding *)state->roundings.list.items + r;
        if ((plan->faces.indices != NULL) != state->is_at_faces) continue;
        if (state->is_at_faces && !follow_rounded_faces(work, plan, state->model->space.reverse_winding)) return false;
        double worst = 0;
        size_t stride = plan->kind == ROUND_WEIGHTS ? 1 : ELEMENTS_ROUNDED_AT_ONCE;
        for (size_t i = 0; i < plan->count; i += stride) {
            double moved = plan->kind == ROUND_WEIGHTS ? round_vertex_weights(plan, i)
                                                       : round_elements(work, plan, i, MIN(stride, plan->count - i));
            worst = MAX(worst, moved);
            if (!job_pace(work, 8 * (uint64_t)plan->width * MIN(stride, plan->count - i))) return false;
        }
        plan->worst = sqrt(worst);
    }
    return true;
}

// Gives the plan with room for its results; it holds until the next call. NULL on failure.
static const rounding *plan_rounding(quantizer *state, rounding wanted) {
    job *work = state->work;
    bool is_new = false, has_sets = wanted.kind == ROUND_WEIGHTS;
    uint64_t head[] = {wanted.kind,
                       wanted.semantic,
                       (uintptr_t)wanted.source,
                       wanted.count,
                       wanted.width,
                       load_u64(&wanted.step),
                       (uintptr_t)wanted.faces.indices,
                       (uintptr_t)wanted.faces.positions,
                       wanted.faces.corner_count};
    size_t sets_size = has_sets ? wanted.width * sizeof *wanted.sets : 0;
    uint8_t *key = ingot__job_workspace(work, sizeof head + sets_size);
    if (!key || !job_pace(work, 100)) return NULL;
    memcpy(key, head, sizeof head);
    if (has_sets) memcpy(key + sizeof head, wanted.sets, sets_size);
    rounding *plan = KEYED_ITEM(&work->scratch, &state->roundings, rounding, key, sizeof head + sets_size, &is_new);
    if (!plan) return NULL;
    state->counts[wanted.semantic] += wanted.count;
    plan->scale = MAX(plan->scale, wanted.scale);
    if (!is_new) return plan;
    uint64_t value_count = (uint64_t)wanted.count * wanted.width * (has_sets ? 4 : 1);
    *plan = wanted;
    plan->rounded = NEW(&work->result, float, value_count);
    if (has_sets) plan->joints = NEW(&work->result, uint16_t, value_count);
    return plan->rounded && (!has_sets || plan->joints) ? plan : NULL;
}

// A texture that is repeated over the UVs needs them finer by as much.
static double find_uv_scale(const ingot_model *model, const ingot_primitive *primitive) {
    double scale = 1;
    for (uint32_t i = 0; i <= primitive->variant_mapping_count; i++) {
        const ingot_material *material =
            &model->materials[i == 0 ? primitive->material : primitive->variant_mappings[i - 1].material];
        for (uint32_t s = 0; s < material->slot_count; s++)
            scale = fmax(scale, MAX(fabsf(material->slots[s].scale.x), fabsf(material->slots[s].scale.y)));
    }
    return scale;
}

// Replaces `*values` with where they will be once they are rounded, if their semantic is.
static bool plan_values(quantizer *state, const float **values, rounding wanted, mesh_grid grid, double uv_scale) {
    wanted.source = *values;
    wanted.scale = 1;
    switch (wanted.semantic) {
    case INGOT_SEMANTIC_POSITION:
        wanted.step = grid.step;
        wanted.scale = grid.scale;
        break;
    case INGOT_SEMANTIC_NORMAL:
    case INGOT_SEMANTIC_TANGENT:
        wanted.step = wanted.kind == ROUND_DIRECTIONS ? state->bits.normal : ldexp(2, -(int)state->bits.normal);
        break;
    case INGOT_SEMANTIC_TEXCOORD: wanted.step = ldexp(1, -(int)state->bits.uv) / grid_step(uv_scale); break;
    case INGOT_SEMANTIC_COLOR: wanted.step = 0x1p-8; break;
    default: return true;
    }
    const rounding *plan = plan_rounding(state, wanted);
    if (plan) *values = plan->rounded;
    return plan != NULL;
}

static ingot_box round_box(ingot_box box, double step) {
    float values[6];
    memcpy(values, &box, sizeof box);
    for (size_t i = 0; i < COUNT_OF(values); i++) values[i] = round_to_grid(values[i], step);
    memcpy(&box, values, sizeof box);
    return box;
}

static bool plan_targets(quantizer *state, ingot_primitive *primitive, mesh_grid grid, double uv_scale) {
    arena *result = &state->work->result;
    ingot_morph_target *targets = NEW_COPY(result, ingot_morph_target, primitive->targets, primitive->target_count);
    if (!targets) return false;
    primitive->targets = targets;
    for (ingot_morph_target *target = targets; target < targets + primitive->target_count; target++) {
        ingot_morph_delta *deltas = NEW_COPY(result, ingot_morph_delta, target->deltas, target->delta_count);
        if (!deltas) return false;
        *target = (ingot_morph_target){deltas, target->delta_count, round_box(target->bounds, grid.step)};
        for (ingot_morph_delta *delta = deltas; delta < deltas + target->delta_count; delta++) {
            rounding wanted = {ROUND_TO_GRID, delta->semantic, .count = delta->count, .width = delta->component_count};
            if (!plan_values(state, &delta->values, wanted, grid, uv_scale)) return false;
        }
    }
    return true;
}

static bool plan_influences(quantizer *state, const ingot_primitive *primitive, ingot_attribute *attributes) {
    if (primitive->influence_set_count == 0) return true;
    const rounding *plan = plan_rounding(
        state, (rounding){ROUND_WEIGHTS, INGOT_SEMANTIC_WEIGHTS, .sets = primitive->influence_sets,
                          .count = primitive->vertex_count, .width = primitive->influence_set_count, .scale = 1});
    for (size_t i = 0, joint_sets = 0, weight_sets = 0; plan && i < primitive->attribute_count; i++) {
        if (attributes[i].semantic == INGOT_SEMANTIC_JOINTS)
            attributes[i].data = plan->joints + 4 * joint_sets++ * plan->count;
        if (attributes[i].semantic == INGOT_SEMANTIC_WEIGHTS)
            attributes[i].data = plan->rounded + 4 * weight_sets++ * plan->count;
    }
    return plan != NULL;
}

static bool plan_quantized_primitive(quantizer *state, ingot_primitive *primitive, mesh_grid grid) {
    uint32_t count = primitive->attribute_count;
    ingot_attribute *attributes = NEW_COPY(&state->work->result, ingot_attribute, primitive->attributes, count);
    if (!attributes || !plan_influences(state, primitive, attributes)) return false;
    double uv_scale = find_uv_scale(state->model, primitive);
    for (ingot_attribute *each = attributes; each < attributes + count; each++) {
        if (each->semantic > INGOT_SEMANTIC_COLOR) continue;
        rounding wanted = {ROUND_TO_GRID, each->semantic, .count = primitive->vertex_count,
                           .width = each->component_count};
        if (each->semantic == INGOT_SEMANTIC_NORMAL || each->semantic == INGOT_SEMANTIC_TANGENT)
            wanted.kind = ROUND_DIRECTIONS;
        if (each->semantic == INGOT_SEMANTIC_COLOR) wanted.kind = ROUND_COLORS;
        if (each->semantic == INGOT_SEMANTIC_NORMAL && primitive->generated & INGOT_GENERATED_FLAT_NORMALS &&
            primitive->topology == INGOT_TOPOLOGY_TRIANGLES) {
            // The positions are the first attribute.
            wanted.faces = (surface){primitive->indices, attributes->data, .corner_count = primitive->index_count,
                                     .vertex_count = primitive->vertex_count};
            state->has_faces = true;
        }
        const float *values = each->data;
        if (!plan_values(state, &values, wanted, grid, uv_scale)) return false;
        each->data = values;
    }
    primitive->bounds = round_box(primitive->bounds, grid.step);
    return ingot__primitive_set_attributes(state->work, primitive, attributes, count) &&
           plan_targets(state, primitive, grid, uv_scale);
}

static double longest_side(ingot_box box) {
    if (box_is_empty(box)) return 0;
    return fmax(fmax((double)box.max.x - box.min.x, (double)box.max.y - box.min.y), (double)box.max.z - box.min.z);
}

// Meshes that meet must be on one grid, or cracks open between them. So it is chosen in the world, for the largest.
static bool plan_quantized_meshes(quantizer *state, const double *scales) {
    const ingot_model *model = state->model;
    double largest = 0;
    for (uint32_t m = 0; m < model->mesh_count; m++)
        largest = fmax(largest, longest_side(model->meshes[m].bounds) * scales[m]);
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        const ingot_mesh *mesh = &model->meshes[m];
        double span = fmin(largest / scales[m], ldexp(longest_side(mesh->bounds), BITS_GIVEN_UP));
        mesh_grid grid = {grid_step(ldexp(span, -(int)state->bits.position)), scales[m]};
        for (uint32_t i = 0; i < mesh->primitive_count; i++) {
            if (!plan_quantized_primitive(state, WRITABLE(ingot_primitive, mesh->primitives) + i, grid)) return false;
        }
    }
    return true;
}

static bool divide_roundings(quantizer *state) {
    const rounding *plans = state->roundings.list.items;
    uint64_t values = 0;
    for (size_t i = 0, count = state->roundings.list.count; i < count; i++) {
        values += (uint64_t)plans[i].count * plans[i].width;
        if (values < VALUES_FOR_EACH_TASK && i + 1 < count) continue;
        size_t *end = APPEND(&state->work->scratch, &state->task_ends, size_t);
        if (!end) return false;
        *end = i + 1;
        values = 0;
    }
    return true;
}

static void note_rounding_errors(report_builder *report, const quantizer *state) {
    static const struct {
        const char *name, *unit;
    } names[INGOT_SEMANTIC_CUSTOM] = {{"POSITION", " in the world"},
                                      {"NORMAL", " of their length"},
                                      {"TANGENT", " of their length"},
                                      {"TEXCOORD", ""},
                                      {"COLOR", ""},
                                      {"JOINTS", ""},
                                      {"WEIGHTS", ""}};
    double worst[INGOT_SEMANTIC_CUSTOM] = {0};
    const rounding *plans = state->roundings.list.items;
    for (size_t i = 0; i < state->roundings.list.count; i++)
        worst[plans[i].semantic] = fmax(worst[plans[i].semantic], plans[i].worst * plans[i].scale);
    for (size_t i = 0; i < COUNT_OF(worst); i++) {
        if (worst[i] == 0) continue;
        finding what = FINDING(REPORT_ATTRIBUTES_QUANTIZED, AT_POINTER("/meshes"), state->counts[i],
                               (float)fmin(worst[i], FLT_MAX), names[i].name);
        ingot__note_that(report, what, "%s values were rounded. `worst` is the furthest that one moved%s.",
                         names[i].name, names[i].unit);
    }
}

bool ingot__quantize_vertices(model_builder *builder, quantization_bits bits) {
    job *work = builder->work;
    const ingot_model *model = builder->model;
    quantizer state = {.work = work, .model = model, .bits = bits};
    const double *scales = ingot__job_stage(work, "quantize") ? ingot__measure_mesh_scales(builder) : NULL;
    if (!scales || !plan_quantized_meshes(&state, scales) || !divide_roundings(&state)) return false;
    if (!ingot__parallel(work, state.task_ends.count, run_roundings, &state)) return false;
    state.is_at_faces = true;
    if (state.has_faces && !ingot__parallel(work, state.task_ends.count, run_roundings, &state)) return false;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        ingot_mesh *mesh = WRITABLE(ingot_mesh, model->meshes) + m;
        ingot__mesh_measure(mesh);
        for (uint32_t i = 0; i < mesh->primitive_count; i++) {
            if (!job_pace(work, 5 * (uint64_t)mesh->primitives[i].index_count)) return false;
        }
    }
    note_rounding_errors(&builder->report, &state);
    return true;
}
