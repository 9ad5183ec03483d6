// The public look-ups on a finished model.
#include <string.h>

#include "base/vector.h"
#include "ingot/model.h"

const ingot_report_entry *ingot_report_find(const ingot_report *report, const char *code) {
    for (uint32_t i = 0; i < report->entry_count; i++) {
        if (strcmp(report->entries[i].code, code) == 0) return &report->entries[i];
    }
    return NULL;
}

const char *ingot_severity_name(ingot_severity severity) {
    return severity == INGOT_SEVERITY_WARNING ? "warning" : "info";
}

const char *ingot_report_kind_name(ingot_report_kind kind) {
    static const char *const names[] = {"information",  "generated", "invalid-source",
                                        "approximated", "dropped",   "unsupported"};
    return (size_t)kind < COUNT_OF(names) ? names[kind] : "unknown";
}

// Each of these structs begins with its name.
static uint32_t find_named(const void *objects, size_t size, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(*(const char *const *)((const char *)objects + i * size), name) == 0) return i;
    }
    return INGOT_NONE;
}

uint32_t ingot_find_node(const ingot_model *model, const char *name) {
    return find_named(model->nodes, sizeof(ingot_node), model->node_count, name);
}

uint32_t ingot_find_clip(const ingot_model *model, const char *name) {
    return find_named(model->clips, sizeof(ingot_clip), model->clip_count, name);
}

uint32_t ingot_find_material(const ingot_model *model, const char *name) {
    return find_named(model->materials, sizeof(ingot_material), model->material_count, name);
}

uint32_t ingot_find_variant(const ingot_model *model, const char *name) {
    return find_named(model->variants, sizeof(ingot_variant), model->variant_count, name);
}

const ingot_meshlet_set *ingot_find_meshlets(const ingot_model *model, uint32_t primitive, uint32_t level) {
    for (uint32_t low = 0, high = model->meshlet_set_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const ingot_meshlet_set *set = &model->meshlet_sets[middle];
        if (set->primitive == primitive && set->level == level) return set;
        if (set->primitive < primitive || (set->primitive == primitive && set->level < level)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

ingot_box ingot_subtree_bounds(const ingot_model *model, uint32_t node) {
    ingot_box bounds = EMPTY_BOX;
    for (uint32_t i = 0; node < model->node_count && i < model->instance_count; i++) {
        const ingot_instance *instance = &model->instances[i];
        if (instance->node >= node && instance->node < model->nodes[node].subtree_end) {
            bounds = box_union(bounds, instance->bounds);
        }
    }
    return bounds;
}

const ingot_attribute *ingot_primitive_attribute(const ingot_primitive *primitive, ingot_semantic semantic,
                                                 uint32_t set) {
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        const ingot_attribute *attribute = &primitive->attributes[i];
        if (attribute->semantic == semantic && attribute->set == set) return attribute;
    }
    return NULL;
}

const ingot_attribute *ingot_primitive_named_attribute(const ingot_primitive *primitive, const char *name) {
    uint32_t index = find_named(primitive->attributes, sizeof(ingot_attribute), primitive->attribute_count, name);
    return index == INGOT_NONE ? NULL : &primitive->attributes[index];
}

const ingot_morph_delta *ingot_target_delta(const ingot_morph_target *target, ingot_semantic semantic, uint32_t set) {
    for (uint32_t i = 0; i < target->delta_count; i++) {
        if (target->deltas[i].semantic == semantic && target->deltas[i].set == set) return &target->deltas[i];
    }
    return NULL;
}

uint32_t ingot_primitive_material(const ingot_primitive *primitive, uint32_t variant) {
    for (uint32_t i = 0; i < primitive->variant_mapping_count; i++) {
        if (primitive->variant_mappings[i].variant == variant) return primitive->variant_mappings[i].material;
    }
    return primitive->material;
}

const ingot_texture_slot *ingot_material_slot(const ingot_material *material, ingot_texture_role role) {
    for (uint32_t i = 0; i < material->slot_count; i++) {
        if (material->slots[i].role == role) return &material->slots[i];
    }
    return NULL;
}
