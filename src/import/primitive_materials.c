// Connects primitives with their materials and variants. The materials decide whether a primitive needs tangents, and a
// UV set that they sample and the primitive lacks is supplied.
#include <stdlib.h>

#include "import/primitives.h"
#include "model/derive.h"

// A primitive's own material for 0, and then those of its variant mappings. NULL for the default material.
static const ingot_material *material_at(const importer *import, const doc_primitive *source, uint32_t place_in_list) {
    uint32_t index = place_in_list == 0 ? source->material : source->mappings.at[place_in_list - 1]->material;
    return index == INGOT_NONE ? NULL : &import->model->materials[index];
}

static bool has_own_tangents(const doc_primitive *source) {
    const doc_attributes *attributes = &source->attributes;
    return attributes->count >= 3 && attributes->at[2].semantic == INGOT_SEMANTIC_TANGENT;
}

void ingot__plan_tangents(importer *import, primitive_plan *plan) {
    report_builder *report = import->report;
    ingot_tangent_mode mode = import->builder->options->tangents;
    uint32_t set = INGOT_NONE;
    bool sets_differ = false;
    for (uint32_t i = 0; i <= plan->source->mappings.count; i++) {
        const ingot_material *material = material_at(import, plan->source, i);
        if (!material || material->slot_count + material->features == 0) continue;
        const ingot_texture_slot *map = ingot_material_slot(material, INGOT_ROLE_NORMAL);
        if (!map) {
            map = ingot_material_slot(material, INGOT_ROLE_CLEARCOAT_NORMAL);
            bool needs_tangents = map || (material->features & INGOT_FEATURE_ANISOTROPY);
            if (needs_tangents && !has_own_tangents(plan->source))
                NOTE(report, REPORT_NO_TANGENT_SPACE, primitive_place(plan));
        }
        plan->needs_tangents |= map || (material->features & INGOT_FEATURE_ANISOTROPY);
        if (map && set == INGOT_NONE) set = map->uv_set;
        sets_differ |= map && map->uv_set != set;
    }
    if (mode == INGOT_TANGENTS_NEVER) return;
    if (sets_differ && !has_own_tangents(plan->source)) NOTE(report, REPORT_TANGENT_SETS_DIFFER, primitive_place(plan));
    plan->needs_tangents |= mode == INGOT_TANGENTS_ALWAYS;
    plan->tangent_uv_set = mode == INGOT_TANGENTS_ALWAYS && set == INGOT_NONE ? 0 : set;
}

static int compare_variant_mappings(const void *left, const void *right) {
    const ingot_variant_mapping *a = left, *b = right;
    return a->variant != b->variant ? (a->variant < b->variant ? -1 : 1)
                                    : (a->material > b->material) - (a->material < b->material);
}

static bool import_mappings(report_builder *report, ingot_primitive *primitive, const primitive_plan *plan) {
    list all = {0};
    for (uint32_t i = 0; i < plan->source->mappings.count; i++) {
        const doc_mapping *source = plan->source->mappings.at[i];
        for (uint32_t k = 0; source->material != INGOT_NONE && source->variants && k < source->variants->count; k++) {
            ingot_variant_mapping *added = APPEND(&report->work->result, &all, ingot_variant_mapping);
            if (!added) return false;
            *added = (ingot_variant_mapping){source->variants->values[k], source->material};
        }
    }
    if (all.count == 0) return true;
    ingot_variant_mapping *mappings = all.items;
    qsort(mappings, all.count, sizeof *mappings, compare_variant_mappings);
    uint32_t count = 1;
    for (size_t i = 1; i < all.count; i++) {
        if (mappings[i].variant != mappings[count - 1].variant) mappings[count++] = mappings[i];
    }
    if (count < all.count) {
        NOTE(report, REPORT_DUPLICATE_ENTRY,
             AT("/meshes/#/primitives/#/extensions/KHR_materials_variants/mappings", plan->mesh, plan->index),
             .count = all.count - count);
    }
    primitive->variant_mappings = mappings;
    primitive->variant_mapping_count = count;
    return true;
}

// Zeros for the primitives that have no UVs at all, shared among them.
typedef struct zero_uvs {
    const ingot_vec2 *values;
    uint64_t count;
} zero_uvs;

static bool supply_uv_set(importer *import, ingot_primitive *primitive, const primitive_plan *plan, uint32_t set,
                          zero_uvs *zeros) {
    job *work = import->work;
    // The missing set shares the data of the primitive's highest, or is zeros if there is none.
    const void *data = NULL;
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        if (primitive->attributes[i].semantic == INGOT_SEMANTIC_TEXCOORD) data = primitive->attributes[i].data;
    }
    if (!data && zeros->count < primitive->vertex_count) {
        zeros->count = MAX(zeros->count + zeros->count / 2, (uint64_t)primitive->vertex_count);
        zeros->values = NEW_ZEROED(&work->result, ingot_vec2, zeros->count);
        if (!zeros->values) return false;
    }
    ingot_attribute attribute =
        ingot__standard_attribute(work, INGOT_SEMANTIC_TEXCOORD, set, data ? data : zeros->values);
    NOTE(import->report, REPORT_UV_SET_MISSING, primitive_place(plan), .detail = attribute.name);
    return ingot__primitive_put_attribute(work, primitive, attribute);
}

static bool assign_material(importer *import, ingot_primitive *primitive, const primitive_plan *plan, zero_uvs *zeros) {
    ingot_model *model = import->model;
    primitive->material = plan->source->material;
    if (primitive->material == INGOT_NONE) {
        if (model->default_material == INGOT_NONE) {
            model->default_material = model->material_count++;
            WRITABLE(ingot_material, model->materials)[model->default_material] = ingot__default_material();
        }
        primitive->material = model->default_material;
    }
    for (uint32_t i = 0; i <= plan->source->mappings.count; i++) {
        const ingot_material *material = material_at(import, plan->source, i);
        for (uint32_t k = 0; material && k < material->slot_count; k++) {
            uint32_t set = material->slots[k].uv_set;
            bool has_set = set == 0 ? primitive->uvs != NULL
                                    : ingot_primitive_attribute(primitive, INGOT_SEMANTIC_TEXCOORD, set) != NULL;
            if (!has_set && !supply_uv_set(import, primitive, plan, set, zeros)) return false;
        }
    }
    return import_mappings(import->report, primitive, plan);
}

bool ingot__assign_materials(importer *import, ingot_primitive *primitives) {
    zero_uvs zeros = {0};
    for (uint32_t i = 0; i < import->plan_count; i++) {
        if (primitives[i].index_count > 0 && !assign_material(import, &primitives[i], &import->plans[i], &zeros))
            return false;
    }
    return true;
}
