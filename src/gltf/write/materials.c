// Exports materials, variants, cameras and lights. The document holds nearly the model's own structs, and the tables
// say where each number goes. Only "absent" is spelled differently: NaN there, and zero in the model.
#include <math.h>

#include "gltf/write/exporter.h"
#include "model/derive.h"

// The float nearest to a quarter turn is above it, and so outside the range of a cone.
#define WIDEST_CONE 1.5707962F

static float absent_if_zero(float value) {
    return value == 0 ? NAN : value;
}

static bool has_default_values(const ingot_material *material) {
    const ingot_material_parameter_info *parameter;
    for (uint32_t i = 0; (parameter = ingot_material_parameter_at(i)); i++) {
        const float *values = (const float *)((const uint8_t *)material + parameter->offset);
        for (uint32_t k = 0; k < parameter->component_count; k++) {
            if (values[k] != parameter->default_value) return false;
        }
    }
    return material->slot_count == 0 && material->features == 0 && !material->double_sided &&
           material->alpha_mode == INGOT_ALPHA_OPAQUE;
}

// The importer makes the default material again, unless a step has changed it or something names it.
static bool can_omit_default_material(const ingot_model *model) {
    uint32_t last = model->material_count - 1;
    if (model->material_count == 0 || model->default_material != last) return false;
    for (uint32_t p = 0; p < model->primitive_count; p++) {
        for (uint32_t i = 0; i < model->primitives[p].variant_mapping_count; i++) {
            if (model->primitives[p].variant_mappings[i].material == last) return false;
        }
    }
    for (uint32_t c = 0; c < model->clip_count; c++) {
        for (uint32_t i = 0; i < model->clips[c].channel_count; i++) {
            const ingot_channel *channel = &model->clips[c].channels[i];
            if (channel->property == INGOT_PROPERTY_MATERIAL_PARAMETER && channel->object == last) return false;
        }
    }
    return has_default_values(&model->materials[last]);
}

// A factor that glTF keeps within a texture's object, such as "/normalTexture/scale"; NaN if it has none to write.
static float slot_factor(const ingot_material *material, ingot_texture_role role, const char *name) {
    const char *pointer = ingot_texture_role_at(role)->pointer;
    size_t length = strlen(pointer);
    const ingot_material_parameter_info *parameter;
    for (uint32_t i = 0; (parameter = ingot_material_parameter_at(i)); i++) {
        if (strncmp(parameter->pointer, pointer, length) != 0 || strcmp(parameter->pointer + length, name) != 0)
            continue;
        float value = load_float((const uint8_t *)material + parameter->offset);
        return value == parameter->default_value ? NAN : value;
    }
    return NAN;
}

static bool export_material(exporter *out, uint32_t index) {
    const ingot_material *source = &out->model->materials[index];
    doc_material *material = ADD_OBJECT(out, &out->objects[IN_MATERIALS], doc_material, .values = *source);
    doc_texture_info *slots = NEW(&out->work->scratch, doc_texture_info, source->slot_count);
    if (!material || !slots) return false;
    material->values.extensions = ingot__pass_extensions(out, source->extensions, AT("/materials/#", index), NULL);
    for (uint32_t i = 0; i < source->slot_count; i++) {
        const ingot_texture_slot *slot = &source->slots[i];
        slots[i] = (doc_texture_info){.texture = slot->texture,
                                      .uv_set = slot->uv_set,
                                      .transform_uv_set = INGOT_NONE,
                                      .offset = slot->offset,
                                      .scale = slot->scale,
                                      .rotation = slot->rotation,
                                      .normal_scale = slot_factor(source, slot->role, "/scale"),
                                      .strength = slot_factor(source, slot->role, "/strength")};
        material->slots[slot->role] = &slots[i];
    }
    return true;
}

bool ingot__export_materials(exporter *out) {
    const ingot_model *model = out->model;
    out->omits_default_material = can_omit_default_material(model);
    for (uint32_t i = 0; i < model->material_count - out->omits_default_material; i++) {
        if (!export_material(out, i)) return false;
    }
    for (uint32_t i = 0; i < model->variant_count; i++) {
        const ingot_variant *variant = &model->variants[i];
        place where = AT("/extensions/KHR_materials_variants/variants/#", i);
        const char *extensions = ingot__pass_extensions(out, variant->extensions, where, NULL);
        if (!ADD_OBJECT(out, &out->objects[IN_VARIANTS], ingot_variant, variant->name, variant->extras, extensions))
            return false;
    }
    return true;
}

static bool export_camera(exporter *out, uint32_t index) {
    const ingot_camera *source = &out->model->cameras[index];
    ingot_camera *numbers = NEW_COPY(&out->work->scratch, ingot_camera, source, 1);
    if (!numbers) return false;
    numbers->aspect_ratio = absent_if_zero(source->aspect_ratio);
    numbers->zfar = absent_if_zero(source->zfar);
    bool is_perspective = source->projection == INGOT_PROJECTION_PERSPECTIVE;
    const char *extensions = ingot__pass_extensions(out, source->extensions, AT("/cameras/#", index), NULL);
    return ADD_OBJECT(out, &out->objects[IN_CAMERAS], doc_camera, source->name, source->extras, extensions,
                      is_perspective ? numbers : NULL, is_perspective ? NULL : numbers, source->projection) != NULL;
}

static bool export_light(exporter *out, uint32_t index) {
    ingot_light light = out->model->lights[index];
    bool is_spot = light.type == INGOT_LIGHT_SPOT;
    light.extensions =
        ingot__pass_extensions(out, light.extensions, AT("/extensions/KHR_lights_punctual/lights/#", index), NULL);
    light.range = absent_if_zero(light.range);
    light.outer_cone_angle = is_spot ? MIN(light.outer_cone_angle, WIDEST_CONE) : NAN;
    light.inner_cone_angle = is_spot ? MIN(light.inner_cone_angle, nextafterf(light.outer_cone_angle, 0)) : NAN;
    return ADD_OBJECT(out, &out->objects[IN_LIGHTS], doc_light, light, is_spot ? LIGHT_HAS_SPOT : 0) != NULL;
}

bool ingot__export_cameras_and_lights(exporter *out) {
    for (uint32_t i = 0; i < out->model->camera_count; i++) {
        if (!export_camera(out, i)) return false;
    }
    for (uint32_t i = 0; i < out->model->light_count; i++) {
        if (!export_light(out, i)) return false;
    }
    return true;
}
