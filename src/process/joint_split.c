// The step max_joints_per_draw: primitives are split into parts that each have a small palette of their own.
//
// Elements are sorted by their lowest joint, which brings a limb's together, and each part greedily takes those that
// still fit. Within a part they keep the order that they had.
#include <stdlib.h>
#include <string.h>

#include "model/derive.h"
#include "model/validate/geometry_limits.h"
#include "process/influences.h"
#include "process/steps.h"

enum {
    // A part stops looking after this many misses, and this many more for each element taken: so the time is linear.
    FREE_MISSES = 64,
    MISSES_FOR_EACH_TAKEN = 8
};

typedef struct splitter {
    model_builder *builder;
    uint32_t limit;
    uint32_t *identity;  // The joint map of a primitive that fits as it is.
    // The palette being filled, and each joint's place in it or INGOT_NONE.
    uint32_t *palette, *place_of_joint;
    uint32_t palette_count;
    list primitives;
} splitter;

static void truncate_palette(splitter *split, uint32_t count) {
    while (split->palette_count > count) split->place_of_joint[split->palette[--split->palette_count]] = INGOT_NONE;
}

// A primitive that was split before has a joint map already.
static uint32_t joint_in_skin(const ingot_primitive *primitive, uint16_t value) {
    return primitive->joint_map_count ? primitive->joint_map[value] : value;
}

// Returns the lowest of an element's joints.
static uint32_t add_joints(splitter *split, const ingot_primitive *primitive, size_t element) {
    uint32_t lowest = INGOT_NONE;
    for (size_t corner = 0; corner < (size_t)primitive->topology; corner++) {
        size_t vertex = primitive->indices[element * primitive->topology + corner];
        for (size_t slot = 0; slot < (size_t)primitive->influence_set_count * 4; slot++) {
            if (influence_weight(primitive, vertex, slot) == 0) continue;
            uint32_t joint = joint_in_skin(primitive, influence_joint(primitive, vertex, slot));
            lowest = MIN(lowest, joint);
            if (split->place_of_joint[joint] != INGOT_NONE) continue;
            split->place_of_joint[joint] = split->palette_count;
            split->palette[split->palette_count++] = joint;
        }
    }
    return lowest;
}

// An element's index is the low half of its key, and what it is sorted by the high half.
static uint64_t element_key(uint32_t rank, uint64_t element) {
    return (uint64_t)rank << 32 | (uint32_t)element;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static bool sort_by_lowest_joint(splitter *split, uint64_t *keys, size_t count, const ingot_primitive *primitive,
                                 place where) {
    for (size_t i = 0; i < count; i++) {
        keys[i] = element_key(add_joints(split, primitive, i), i);
        if (split->palette_count > split->limit) {
            return FAIL(split->builder->work, INGOT_ERROR_LIMIT, where,
                        "element %u alone uses %u joints, but max_joints_per_draw is %u; raise it, or lower "
                        "max_influences",
                        (uint32_t)i, split->palette_count, split->limit);
        }
        truncate_palette(split, 0);
        if (!job_pace(split->builder->work, 30 * (uint64_t)primitive->influence_set_count)) return false;
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    return true;
}

// Moves the elements of one part to the front of `keys`, in their original order, and returns how many they are. The
// rest keep their order. `missed` has room for `count`.
static size_t take_part(splitter *split, uint64_t *keys, uint64_t *missed, size_t count,
                        const ingot_primitive *primitive) {
    size_t taken = 0, misses = 0;
    while (taken + misses < count && misses < FREE_MISSES + taken * MISSES_FOR_EACH_TAKEN) {
        uint64_t key = keys[taken + misses];
        uint32_t before = split->palette_count;
        add_joints(split, primitive, (uint32_t)key);
        if (split->palette_count <= split->limit) {
            keys[taken++] = element_key(0, key);
        } else {
            truncate_palette(split, before);
            missed[misses++] = key;
        }
    }
    memcpy(keys + taken, missed, misses * sizeof *keys);
    qsort(keys, taken, sizeof *keys, compare_keys);
    return taken;
}

static bool use_palette(splitter *split, ingot_primitive *part) {
    job *work = split->builder->work;
    ingot_influence_set *sets =
        NEW_COPY(&work->scratch, ingot_influence_set, part->influence_sets, part->influence_set_count);
    if (!sets) return false;
    for (uint32_t s = 0; s < part->influence_set_count; s++) {
        uint16_t *joints = NEW(&work->result, uint16_t, (uint64_t)part->vertex_count * 4);
        if (!joints) return false;
        for (size_t i = 0; i < (size_t)part->vertex_count * 4; i++) {
            bool pulls = ((const float *)sets[s].weights)[i] != 0;
            joints[i] = pulls ? (uint16_t)split->place_of_joint[joint_in_skin(part, sets[s].joints[i])] : 0;
        }
        sets[s].joints = joints;
    }
    part->joint_map = NEW_COPY(&work->result, uint32_t, split->palette, split->palette_count);
    part->joint_map_count = split->palette_count;
    return part->joint_map && ingot__replace_influences(work, part, sets, part->influence_set_count);
}

static bool add_primitive(splitter *split, const ingot_primitive *primitive, place where) {
    model_builder *builder = split->builder;
    if (!CHECK_LIMIT(builder->work, &builder->limits, primitives, split->primitives.count + 1, where)) return false;
    ingot_primitive *added = APPEND(&builder->work->scratch, &split->primitives, ingot_primitive);
    if (added) *added = *primitive;
    return added != NULL;
}

static bool add_part(splitter *split, const ingot_primitive *whole, const uint64_t *elements, size_t count,
                     place where) {
    job *work = split->builder->work;
    size_t corners = whole->topology;
    uint32_t *indices = NEW(&work->result, uint32_t, (uint64_t)count * corners);
    if (!indices) return false;
    for (size_t i = 0; i < count; i++) {
        memcpy(indices + i * corners, whole->indices + elements[i] * corners, corners * sizeof *indices);
    }
    ingot_primitive part = *whole;
    part.indices = indices;
    part.index_count = (uint32_t)(count * corners);
    if (!ingot__primitive_compact(work, &part) || !use_palette(split, &part)) return false;
    ingot__primitive_measure(&part);
    return add_primitive(split, &part, where);
}

static bool split_primitive(splitter *split, ingot_primitive *whole, place where) {
    if (!whole->joint_map_count && whole->skin_joint_count <= split->limit) {
        whole->joint_map = whole->skin_joint_count ? split->identity : NULL;
        whole->joint_map_count = whole->skin_joint_count;
    }
    if ((whole->joint_map_count ? whole->joint_map_count : whole->skin_joint_count) <= split->limit) {
        return add_primitive(split, whole, where);
    }
    drop_lods(&split->builder->report, whole, where);
    size_t count = whole->index_count / whole->topology, before = split->primitives.count;
    uint64_t *keys = NEW(&split->builder->work->scratch, uint64_t, 2 * (uint64_t)count);
    if (!keys || !sort_by_lowest_joint(split, keys, count, whole, where)) return false;
    for (size_t done = 0, taken; done < count; done += taken) {
        taken = take_part(split, keys + done, keys + count, count - done, whole);
        if (!add_part(split, whole, keys + done, taken, where)) return false;
        truncate_palette(split, 0);
    }
    if (split->primitives.count > before + 1) NOTE(&split->builder->report, REPORT_PRIMITIVES_SPLIT, where);
    return true;
}

static bool start_splitter(splitter *split) {
    const ingot_model *model = split->builder->model;
    job *work = split->builder->work;
    uint32_t joint_count = 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        joint_count = MAX(joint_count, model->primitives[i].skin_joint_count);
    }
    split->identity = NEW(&work->result, uint32_t, MIN(joint_count, split->limit));
    split->palette = NEW(&work->scratch, uint32_t, joint_count);
    split->place_of_joint = NEW(&work->scratch, uint32_t, joint_count);
    if (!split->identity || !split->palette || !split->place_of_joint) return false;
    for (uint32_t i = 0; i < MIN(joint_count, split->limit); i++) split->identity[i] = i;
    for (uint32_t i = 0; i < joint_count; i++) split->place_of_joint[i] = INGOT_NONE;
    return true;
}

bool ingot__split_by_joints(model_builder *builder, uint32_t limit) {
    ingot_model *model = builder->model;
    if (limit == 0 || model->primitive_count == 0) return true;
    splitter split = {.builder = builder, .limit = limit};
    if (!start_splitter(&split)) return false;
    ingot_mesh *meshes = WRITABLE(ingot_mesh, model->meshes);
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        size_t before = split.primitives.count;
        for (uint32_t i = 0; i < meshes[m].primitive_count; i++) {
            ingot_primitive *whole = WRITABLE(ingot_primitive, meshes[m].primitives) + i;
            if (!split_primitive(&split, whole, AT("/meshes/#/primitives/#", m, whole->source_index))) return false;
        }
        meshes[m].primitive_count = (uint32_t)(split.primitives.count - before);
    }
    model->primitives =
        NEW_COPY(&builder->work->result, ingot_primitive, split.primitives.items, split.primitives.count);
    if (!model->primitives) return false;
    model->primitive_count = (uint32_t)split.primitives.count;
    ingot__link_primitives(model);
    return ingot__check_geometry_limits(builder->work, model, &builder->limits);
}
