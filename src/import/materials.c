// Imports materials. The reader has stored their factors already. Here those are clamped to their ranges, texture
// references become slots, and specular-glossiness is converted to metallic-roughness.
#include <stdio.h>

#include "base/vector.h"
#include "import/importer.h"
#include "model/derive.h"

// An attribute's name has at most four digits for its set.
enum {
    MAX_UV_SET = 9999
};

static void note_in_material(report_builder *report, report_code code, uint32_t index, const char *inner, float worst) {
    char pointer[POINTER_CAPACITY];
    (void)snprintf(pointer, sizeof pointer, "/materials/%u%s", (unsigned)index, inner);
    NOTE(report, code, AT_POINTER(pointer), .worst = worst);
}

static float *parameter_values(ingot_material *material, const ingot_material_parameter_info *parameter) {
    return (float *)((uint8_t *)material + parameter->offset);
}

// Emission above 1 is what KHR_materials_emissive_strength is for.
static void move_excess_emission(report_builder *report, ingot_material *material, uint32_t index) {
    float peak = MAX(material->emissive.x, MAX(material->emissive.y, material->emissive.z));
    if (range_report(peak - 1) == REPORT_VALUE_ROUNDED) return;
    note_in_material(report, REPORT_VALUE_OUT_OF_RANGE, index, "/emissiveFactor", peak - 1);
    material->emissive =
        (ingot_vec3){material->emissive.x / peak, material->emissive.y / peak, material->emissive.z / peak};
    material->emissive_strength = MIN(material->emissive_strength * peak, FLT_MAX);
    material->features |= INGOT_FEATURE_EMISSIVE_STRENGTH;
}

static void clamp_parameters(report_builder *report, ingot_material *material, uint32_t index) {
    const ingot_material_parameter_info *parameter;
    for (uint32_t i = 0; (parameter = ingot_material_parameter_at(i)); i++) {
        if (parameter->feature & ~material->features) continue;
        float *values = parameter_values(material, parameter), worst = 0;
        for (uint32_t k = 0; k < parameter->component_count; k++) {
            float clamped = ingot__clamp_parameter(parameter, values[k]);
            worst = MAX(worst, fabsf(values[k] - clamped));
            values[k] = clamped;
        }
        if (worst > 0) note_in_material(report, range_report(worst), index, parameter->pointer, worst);
    }
}

// glTF keeps a few factors within a texture's object, such as "/normalTexture/scale".
static void take_slot_factor(ingot_material *material, const ingot_texture_role_info *role, const char *name,
                             float value) {
    size_t length = strlen(role->pointer);
    const ingot_material_parameter_info *parameter;
    for (uint32_t i = 0; is_finite(value) && (parameter = ingot_material_parameter_at(i)); i++) {
        if (strncmp(parameter->pointer, role->pointer, length) == 0 && strcmp(parameter->pointer + length, name) == 0) {
            *parameter_values(material, parameter) = value;
        }
    }
}

static bool import_slots(report_builder *report, const ingot_model *model, ingot_material *material,
                         const doc_material *source, uint32_t index) {
    ingot_texture_slot slots[MAX_TEXTURE_ROLES];
    for (uint32_t role = 0; role < MAX_TEXTURE_ROLES; role++) {
        const doc_texture_info *slot = source->slots[role];
        if (!slot) continue;
        const ingot_texture_role_info *info = ingot_texture_role_at(role);
        take_slot_factor(material, info, "/scale", slot->normal_scale);
        take_slot_factor(material, info, "/strength", slot->strength);
        if (slot->texture == INGOT_NONE) continue;
        const ingot_texture *texture = &model->textures[slot->texture];
        if (texture->image == INGOT_NONE) NOTE(report, REPORT_TEXTURE_WITHOUT_IMAGE, AT("/textures/#", slot->texture));
        uint32_t uv_set = slot->transform_uv_set != INGOT_NONE ? slot->transform_uv_set : slot->uv_set;
        if (uv_set > MAX_UV_SET) note_in_material(report, REPORT_VALUE_OUT_OF_RANGE, index, info->pointer, 0);
        slots[material->slot_count++] = (ingot_texture_slot){
            .role = (ingot_texture_role)role,
            .color_space = info->color_space,
            .status = texture->image == INGOT_NONE ? INGOT_IMAGE_MISSING : model->images[texture->image].status,
            .texture = slot->texture,
            .image = texture->image,
            .sampler = texture->sampler,
            .uv_set = MIN(uv_set, (uint32_t)MAX_UV_SET),
            .offset = slot->offset,
            .scale = slot->scale,
            .rotation = slot->rotation,
        };
    }
    if (material->slot_count == 0) return true;
    material->slots = NEW_COPY(&report->work->result, ingot_texture_slot, slots, material->slot_count);
    return material->slots != NULL;
}

static bool import_material(report_builder *report, const importer *import, ingot_material *material, uint32_t index) {
    doc_material *source = import->doc->materials.at[index];
    *material = source->values;
    // Metallic-roughness data beside the extension is only a fallback, for readers that lack it.
    bool needs_conversion = material->features & INGOT_FEATURE_SPECULAR_GLOSSINESS;
    if (needs_conversion) {
        source->slots[INGOT_ROLE_BASE_COLOR] = source->slots[INGOT_ROLE_GLOSS_DIFFUSE];
        source->slots[INGOT_ROLE_METALLIC_ROUGHNESS] = NULL;
    }
    if (!import_slots(report, import->model, material, source, index)) return false;
    if ((uint32_t)material->alpha_mode == UNKNOWN_KEYWORD) {
        note_in_material(report, REPORT_VALUE_UNKNOWN, index, "/alphaMode", 0);
        material->alpha_mode = INGOT_ALPHA_OPAQUE;
    }
    // Zero is the model's way to say that there is no attenuation. The file must leave the distance out for that.
    if (material->attenuation_distance == 0)
        note_in_material(report, REPORT_VALUE_OUT_OF_RANGE, index,
                         "/extensions/KHR_materials_volume/attenuationDistance", 0);
    if (!is_finite(material->attenuation_distance)) material->attenuation_distance = 0;
    move_excess_emission(report, material, index);
    clamp_parameters(report, material, index);
    if (!needs_conversion) return true;
    ingot__convert_specular_glossiness(material);
    NOTE(report, REPORT_SPECULAR_GLOSSINESS, AT("/materials/#", index));
    return true;
}

static bool import_material_range(report_builder *report, void *context, size_t begin, size_t end) {
    const importer *import = context;
    for (size_t i = begin; i < end; i++) {
        if (!import_material(report, import, WRITABLE(ingot_material, import->model->materials) + i, (uint32_t)i))
            return false;
    }
    return true;
}

bool ingot__import_materials(importer *import) {
    uint32_t count = import->doc->materials.count;
    // With room for the default one, which the meshes may add.
    import->model->materials = NEW(&import->work->result, ingot_material, (uint64_t)count + 1);
    import->model->material_count = count;
    return import->model->materials &&
           ingot__for_ranges(import->report, count, 200 * (uint64_t)count, import_material_range, import);
}
