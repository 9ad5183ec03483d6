// The step max_influences: each vertex keeps its heaviest influences, from whichever sets, and their weights are scaled
// to sum to 1 again.
#include "process/influences.h"

#include <string.h>

#include "model/array_set.h"
#include "model/derive.h"
#include "process/steps.h"

typedef struct capped_sets {
    ingot_influence_set *sets;
    uint32_t joint_count;  // One more than the highest joint that is left.
} capped_sets;

typedef struct capper {
    report_builder *report;
    uint32_t limit;
    table result_by_source;  // Primitives that shared their influences go on doing so.
    list results;
    bool compares_values;
    array_set joints, weights;
} capper;

bool ingot__replace_influences(job *work, ingot_primitive *primitive, const ingot_influence_set *sets, uint32_t count) {
    ingot_attribute *attributes = NEW(&work->result, ingot_attribute, primitive->attribute_count);
    if (!attributes) return false;
    uint32_t kept = 0, joint_sets = 0, weight_sets = 0;
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        ingot_attribute attribute = primitive->attributes[i];
        if (attribute.semantic == INGOT_SEMANTIC_JOINTS) {
            if (joint_sets == count) continue;
            attribute.data = sets[joint_sets++].joints;
        } else if (attribute.semantic == INGOT_SEMANTIC_WEIGHTS) {
            if (weight_sets == count) continue;
            attribute.data = sets[weight_sets++].weights;
        }
        attributes[kept++] = attribute;
    }
    return ingot__primitive_set_attributes(work, primitive, attributes, kept);
}

// Of equal weights, the first.
static size_t lightest_of(const influence *kept, size_t count) {
    size_t lightest = 0;
    for (size_t i = 1; i < count; i++) lightest = kept[i].weight < kept[lightest].weight ? i : lightest;
    return lightest;
}

float ingot__keep_heaviest(influence *kept, size_t limit, const ingot_primitive *primitive, size_t vertex,
                           influence_order order) {
    assert(limit > 0 && vertex < primitive->vertex_count);
    bool sorts = order == HEAVIEST_FIRST;
    float lost = 0;
    for (size_t i = 0; i < limit; i++) kept[i] = (influence){0};
    for (size_t slot = 0; slot < (size_t)primitive->influence_set_count * 4; slot++) {
        influence next = {influence_weight(primitive, vertex, slot), influence_joint(primitive, vertex, slot)};
        size_t at = slot < limit ? slot : sorts ? limit - 1 : lightest_of(kept, limit);
        lost += MIN(next.weight, kept[at].weight);
        if (next.weight <= kept[at].weight && (sorts || slot >= limit)) continue;
        for (; sorts && at > 0 && kept[at - 1].weight < next.weight; at--) kept[at] = kept[at - 1];
        kept[at] = next;
    }
    return lost;
}

static void store_vertex(capped_sets *capped, size_t vertex, const influence *kept, size_t count, bool renormalize) {
    float sum = 0;
    for (size_t i = 0; i < count; i++) sum += kept[i].weight;
    for (size_t i = 0; i < count; i++) {
        const ingot_influence_set *set = &capped->sets[i / 4];
        WRITABLE(uint16_t, set->joints)[4 * vertex + i % 4] = kept[i].joint;
        ((float *)&WRITABLE(ingot_vec4, set->weights)[vertex])[i % 4] = kept[i].weight / (renormalize ? sum : 1);
        capped->joint_count = MAX(capped->joint_count, kept[i].joint + 1U);
    }
}

static uint32_t sets_for(uint32_t influence_count) {
    return (influence_count - 1) / 4 + 1;
}

static bool cap_sets(capper *cap, capped_sets *capped, const ingot_primitive *primitive, place where) {
    job *work = cap->report->work;
    *capped = (capped_sets){.sets = NEW(&work->scratch, ingot_influence_set, sets_for(cap->limit))};
    influence *kept = ingot__job_workspace(work, (uint64_t)cap->limit * sizeof(influence));
    if (!capped->sets || !kept) return false;
    for (uint32_t i = 0; i < sets_for(cap->limit); i++) {
        capped->sets[i].joints = NEW_ZEROED(&work->result, uint16_t, (uint64_t)primitive->vertex_count * 4);
        capped->sets[i].weights = NEW_ZEROED(&work->result, ingot_vec4, primitive->vertex_count);
        if (!capped->sets[i].joints || !capped->sets[i].weights) return false;
    }
    finding loss = FINDING(REPORT_INFLUENCES_CAPPED, where);
    for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        float lost = ingot__keep_heaviest(kept, cap->limit, primitive, vertex, HEAVIEST_FIRST);
        store_vertex(capped, vertex, kept, cap->limit, lost > 0);
        if (!job_pace(work, 20 * (uint64_t)primitive->influence_set_count)) return false;
        loss.count += lost > 0;
        loss.worst = MAX(loss.worst, lost);
    }
    if (loss.count > 0) ingot__note(cap->report, loss);
    return true;
}

static uint32_t *known_result(capper *cap, const ingot_primitive *primitive) {
    job *work = cap->report->work;
    size_t sets_size = primitive->influence_set_count * sizeof(ingot_influence_set);
    ingot_influence_set *key = ingot__job_workspace(work, sets_size + sizeof(uint32_t));
    if (!key) return NULL;
    memcpy(key, primitive->influence_sets, sets_size);
    size_t count = 4 * (size_t)primitive->vertex_count;
    for (ingot_influence_set *set = key; cap->compares_values && set < key + primitive->influence_set_count; set++) {
        set->joints = ingot__intern_array(work, &cap->joints, set->joints, count * sizeof(uint16_t), false);
        set->weights = ingot__intern_array(work, &cap->weights, set->weights, count * sizeof(float), false);
        if (!set->joints || !set->weights) return NULL;
    }
    memcpy(key + primitive->influence_set_count, &primitive->vertex_count, sizeof(uint32_t));
    return ingot__table_entry(&work->scratch, &cap->result_by_source, key, sets_size + sizeof(uint32_t));
}

static bool cap_primitive(capper *cap, ingot_primitive *primitive, place where) {
    if ((uint64_t)primitive->influence_set_count * 4 <= cap->limit) return true;
    uint32_t *known = known_result(cap, primitive);
    if (!known) return false;
    if (*known == INGOT_NONE) {
        *known = (uint32_t)cap->results.count;
        capped_sets *added = APPEND(&cap->report->work->scratch, &cap->results, capped_sets);
        if (!added || !cap_sets(cap, added, primitive, where)) return false;
    }
    const capped_sets *capped = (const capped_sets *)cap->results.items + *known;
    // Under a joint map the values are places in the map, which stays whole.
    if (!primitive->joint_map_count)
        primitive->skin_joint_count = MIN(primitive->skin_joint_count, capped->joint_count);
    return ingot__replace_influences(cap->report->work, primitive, capped->sets, sets_for(cap->limit));
}

bool ingot__cap_influences(model_builder *builder, uint32_t limit, bool compares_values) {
    const ingot_model *model = builder->model;
    capper cap = {.report = &builder->report, .limit = limit, .compares_values = compares_values};
    for (uint32_t m = 0; cap.limit > 0 && m < model->mesh_count; m++) {
        ingot_primitive *primitives = WRITABLE(ingot_primitive, model->meshes[m].primitives);
        for (uint32_t i = 0; i < model->meshes[m].primitive_count; i++) {
            place where = AT("/meshes/#/primitives/#", m, primitives[i].source_index);
            if (!cap_primitive(&cap, &primitives[i], where)) return false;
        }
    }
    return true;
}
