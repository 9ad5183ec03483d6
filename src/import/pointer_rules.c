// Holds channels to the rules of KHR_animation_pointer and the glTF 2.0 Asset Object Model: the property must be
// mutable and defined in the file, and the keys must be valid for it. A channel whose meaning is clear is kept.
#include "import/pointer_rules.h"

#include <string.h>

#include "base/vector.h"
#include "gltf/extensions.h"
#include "model/derive.h"

static bool has_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ingot__pointer_may_be_valid(const char *pointer) {
    if (*pointer != '/') return false;
    // The Object Model has listed a mesh's weights as mutable, and Blender animates them.
    if (has_prefix(pointer, "/meshes/") && has_prefix(pointer + 8 + strspn(pointer + 8, "0123456789"), "/weights"))
        return true;
    bool names_extension = false;
    while (*pointer == '/') {
        const char *segment = pointer + 1;
        size_t length = strcspn(segment, "/");
        if (length == 6 && memcmp(segment, "extras", length) == 0) return true;
        const ingot_extension_info *info = ingot_extension_at(ingot__extension_id(segment, length));
        if (names_extension && (!info || info->support >= INGOT_SUPPORT_PASSED_THROUGH)) return true;
        names_extension = length == 10 && memcmp(segment, "extensions", length) == 0;
        pointer = segment + length;
    }
    return false;
}

bool ingot__pointer_fits_projection(const ingot_model *model, const ingot_channel *channel, const char *pointer) {
    if (channel->property != INGOT_PROPERTY_CAMERA_ZNEAR && channel->property != INGOT_PROPERTY_CAMERA_ZFAR)
        return true;
    bool is_perspective = model->cameras[channel->object].projection == INGOT_PROJECTION_PERSPECTIVE;
    return is_perspective == (strstr(pointer, "/perspective/") != NULL);
}

static bool is_parameter_defined(const doc_material *material, const ingot_material_parameter_info *parameter) {
    if (has_prefix(parameter->pointer, "/pbrMetallicRoughness/")) return material->has_metallic_roughness;
    if (parameter->offset == offsetof(ingot_material, attenuation_distance))
        return is_finite(material->values.attenuation_distance);
    // A few factors are within a texture's object, such as "/normalTexture/scale".
    const ingot_texture_role_info *role;
    for (uint32_t i = 0; (role = ingot_texture_role_at(i)); i++) {
        if (has_prefix(parameter->pointer, role->pointer)) return material->slots[i] != NULL;
    }
    return true;
}

// A property is defined if the file has it, or if it has a default and the file has the object that encloses it.
static bool is_property_defined(const importer *import, const ingot_channel *channel) {
    const document *doc = import->doc;
    const ingot_model *model = import->model;
    uint32_t object = channel->object;
    switch (channel->property) {
    case INGOT_PROPERTY_NODE_VISIBLE: return doc->nodes.at[model->nodes[object].source_index]->has_visibility;
    case INGOT_PROPERTY_MATERIAL_PARAMETER:
        return is_parameter_defined(doc->materials.at[object], ingot_material_parameter_at(channel->element));
    case INGOT_PROPERTY_MATERIAL_UV_OFFSET:
    case INGOT_PROPERTY_MATERIAL_UV_ROTATION:
    case INGOT_PROPERTY_MATERIAL_UV_SCALE: return doc->materials.at[object]->slots[channel->element]->has_transform;
    case INGOT_PROPERTY_CAMERA_ASPECT_RATIO: return model->cameras[object].aspect_ratio != 0;
    case INGOT_PROPERTY_CAMERA_ZFAR: return model->cameras[object].zfar != 0;
    case INGOT_PROPERTY_LIGHT_RANGE: return model->lights[object].range != 0;
    default: return true;
    }
}

typedef struct value_rule {
    float_interval range;
    bool excludes_zero;
} value_rule;

static value_rule rule_of_property(const ingot_model *model, const ingot_channel *channel) {
    const float_interval any = {-FLT_MAX, FLT_MAX}, positive = {0, FLT_MAX}, cone = {0, (float)(PI / 2)};
    switch (channel->property) {
    case INGOT_PROPERTY_MATERIAL_PARAMETER: {
        const ingot_material_parameter_info *parameter = ingot_material_parameter_at(channel->element);
        return (value_rule){{parameter->min, parameter->max},
                            parameter->offset == offsetof(ingot_material, attenuation_distance)};
    }
    case INGOT_PROPERTY_CAMERA_ZNEAR:
        return (value_rule){positive, model->cameras[channel->object].projection == INGOT_PROJECTION_PERSPECTIVE};
    case INGOT_PROPERTY_CAMERA_YFOV:
    case INGOT_PROPERTY_CAMERA_ASPECT_RATIO:
    case INGOT_PROPERTY_CAMERA_ZFAR:
    case INGOT_PROPERTY_LIGHT_RANGE: return (value_rule){positive, true};
    case INGOT_PROPERTY_CAMERA_XMAG:
    case INGOT_PROPERTY_CAMERA_YMAG: return (value_rule){any, true};
    case INGOT_PROPERTY_LIGHT_COLOR: return (value_rule){{0, 1}, false};
    case INGOT_PROPERTY_LIGHT_INTENSITY: return (value_rule){positive, false};
    case INGOT_PROPERTY_LIGHT_INNER_CONE_ANGLE: return (value_rule){cone, false};
    case INGOT_PROPERTY_LIGHT_OUTER_CONE_ANGLE: return (value_rule){cone, true};
    default: return (value_rule){any, false};
    }
}

// Looks at each value, and so is only for a channel whose stream does not lie safely within the range.
static bool clamp_keys(report_builder *report, ingot_channel *channel, value_rule rule, place where) {
    const ingot_material_parameter_info *parameter =
        channel->property == INGOT_PROPERTY_MATERIAL_PARAMETER ? ingot_material_parameter_at(channel->element) : NULL;
    // Emission above 1 has a clear meaning, which clamping would lose.
    bool keeps_excess = parameter && parameter->offset == offsetof(ingot_material, emissive);
    size_t width = channel->component_count, step = channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? 3 : 1;
    float *values = NEW_COPY(&report->work->result, float, channel->values, channel->key_count *step *width);
    if (!values) return false;
    channel->values = values;
    float worst = 0;
    bool has_zero = false;
    for (size_t key = 0; key < channel->key_count; key++) {
        float *value = values + (key * step + step / 2) * width;
        for (size_t k = 0; k < width; k++) {
            float clamped = parameter ? ingot__clamp_parameter(parameter, value[k])
                                      : MIN(MAX(value[k], rule.range.min), rule.range.max);
            worst = MAX(worst, fabsf(value[k] - clamped));
            has_zero |= rule.excludes_zero && clamped == 0;
            if (!keeps_excess || value[k] < 0) value[k] = clamped;
        }
    }
    bool is_rounding = !has_zero && range_report(worst) == REPORT_VALUE_ROUNDED;
    if (worst > 0 || has_zero)
        NOTE(report, is_rounding ? REPORT_VALUE_ROUNDED : REPORT_KEYS_OUT_OF_RANGE, where, .worst = worst);
    return true;
}

bool ingot__check_pointer_channel(report_builder *report, const importer *import, ingot_channel *channel,
                                  const doc_animation_sampler *keys, const stream *values, place where) {
    if (!is_property_defined(import, channel)) {
        ingot__note_that(report, FINDING(REPORT_POINTER_NOT_ALLOWED, where),
                         "A channel moves a property that the file does not define. It was kept.");
    }
    if (channel->property == INGOT_PROPERTY_NODE_VISIBLE &&
        (keys->interpolation != INGOT_INTERPOLATION_STEP ||
         import->doc->accessors.at[keys->output]->component_type != INGOT_UINT8)) {
        ingot__note_that(
            report, FINDING(REPORT_POINTER_NOT_ALLOWED, where),
            "Visibility needs keys of unsigned bytes with STEP interpolation. The keys were taken as steps.");
    }
    if (channel->property <= INGOT_PROPERTY_NODE_VISIBLE || channel->key_count == 0) return true;

    value_rule rule = rule_of_property(import->model, channel);
    float_interval found =
        keys->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? values->cubic_key_range : values->key_range;
    bool is_within = found.min >= rule.range.min && found.max <= rule.range.max;
    if (rule.excludes_zero) is_within &= found.min > 0 || found.max < 0;
    // The index of refraction may be 0, or else 1 and more.
    if (channel->property == INGOT_PROPERTY_MATERIAL_PARAMETER &&
        ingot_material_parameter_at(channel->element)->offset == offsetof(ingot_material, ior))
        is_within &= found.min >= 1;
    return is_within || clamp_keys(report, channel, rule, where);
}
