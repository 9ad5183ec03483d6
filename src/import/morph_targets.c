// Builds a primitive's morph targets. Each delta is matched with the attribute that it moves, and left out with a
// report if it does not fit. All primitives of a mesh get the same number of targets.
#include <string.h>

#include "import/primitives.h"

stream_use ingot__delta_use(const doc_attribute *delta) {
    switch (delta->semantic) {
    case INGOT_SEMANTIC_POSITION: return USE_POSITION_DELTAS;
    case INGOT_SEMANTIC_NORMAL:
    case INGOT_SEMANTIC_TANGENT: return USE_DIRECTION_DELTAS;
    case INGOT_SEMANTIC_TEXCOORD: return USE_TEXCOORD_DELTAS;
    case INGOT_SEMANTIC_COLOR: return USE_COLOR_DELTAS;
    default: return USE_OTHER_DELTAS;
    }
}

// The components of a delta for an attribute of the primitive; 0 if it has none that can be moved.
static uint32_t delta_width(const ingot_primitive *primitive, const doc_attribute *delta) {
    ingot_semantic semantic = (ingot_semantic)delta->semantic;
    const ingot_attribute *moved = semantic == INGOT_SEMANTIC_CUSTOM
                                       ? ingot_primitive_named_attribute(primitive, delta->name)
                                       : ingot_primitive_attribute(primitive, semantic, delta->set);
    if (!moved || moved->component_type != INGOT_FLOAT || semantic == INGOT_SEMANTIC_WEIGHTS) return 0;
    return semantic == INGOT_SEMANTIC_TANGENT ? 3 : moved->component_count;
}

// How many of the deltas belong to the first `vertex_count` vertices.
static uint32_t entries_below(const stream *values, uint32_t vertex_count) {
    if (!values->vertices) return vertex_count;
    uint32_t low = 0, high = values->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (values->vertices[middle] < vertex_count) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool build_target(report_builder *report, const importer *import, ingot_morph_target *target,
                         const ingot_primitive *primitive, const primitive_plan *plan, uint32_t index) {
    const doc_attributes *given = &plan->source->targets.at[index]->deltas;
    ingot_morph_delta *deltas = NEW(&report->work->result, ingot_morph_delta, given->count);
    if (!deltas) return false;
    target->deltas = deltas;
    for (const doc_attribute *source = given->at; source < given->at + given->count; source++) {
        stream values;
        if (!ingot__stream_get(report, &import->streams, &values, source->accessor, ingot__delta_use(source)))
            return false;
        const char *name = ingot__attribute_name(source);
        place where = AT_KEY(name, "/meshes/#/primitives/#/targets/#", plan->mesh, plan->index, index);
        uint32_t length = import->doc->accessors.at[source->accessor]->count;
        // Draco may add vertices. An accessor without data moves nothing, so its length does not matter.
        bool is_short = length < primitive->vertex_count && !values.is_placeholder;
        if (values.width == 0 || values.width != delta_width(primitive, source) || is_short) {
            NOTE(report, REPORT_ATTRIBUTE_DROPPED, where, .detail = name);
            continue;
        }
        if (length != primitive->vertex_count) NOTE(report, REPORT_ATTRIBUTE_TRIMMED, where, .detail = name);
        uint32_t count = values.data ? entries_below(&values, primitive->vertex_count) : 0;
        if (count == 0) continue;
        deltas[target->delta_count++] = (ingot_morph_delta){
            name, values.vertices, values.data, (ingot_semantic)source->semantic, source->set, values.width, count};
        if (source->semantic == INGOT_SEMANTIC_POSITION) target->bounds = values.bounds;
    }
    return true;
}

bool ingot__build_morph_targets(report_builder *report, const importer *import, ingot_primitive *primitive,
                                const primitive_plan *plan) {
    ingot_morph_target *targets = NEW_ZEROED(&report->work->result, ingot_morph_target, plan->target_count);
    if (!targets) return false;
    uint32_t own_count = plan->source->targets.count;
    assert(own_count <= plan->target_count);
    if (own_count < plan->target_count)
        NOTE(report, REPORT_TARGETS_PADDED, primitive_place(plan), .count = plan->target_count - own_count);
    for (uint32_t i = 0; i < own_count; i++) {
        if (!build_target(report, import, &targets[i], primitive, plan, i)) return false;
    }
    primitive->targets = targets;
    primitive->target_count = plan->target_count;
    return true;
}

const float *ingot__fit_morph_weights(report_builder *report, const float_list *given, uint32_t count,
                                      const float *fallback, place where) {
    if (!given && fallback) return fallback;
    float *weights = NEW_ZEROED(&report->work->result, float, count);
    if (!weights || !given) return weights;
    memcpy(weights, given->values, MIN(given->count, count) * sizeof(float));
    if (given->count != count) {
        ingot__note_that(report, FINDING(REPORT_MORPH_WEIGHTS_FITTED, where),
                         "There are %u weights for %u morph targets, so they were cut or padded.",
                         (unsigned)given->count, (unsigned)count);
    }
    return weights;
}
