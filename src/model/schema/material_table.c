// Every number and texture that a material can have. The glTF reader, animation pointers and the front ends are all
// driven by these rows. Artifacts store row indices, so rows are only ever added at the end.
#include <float.h>

#include "model/derive.h"

#define PARAMETER(field, pointer, feature, default_value, min, max, is_length)                         \
    {                                                                                                  \
#field, pointer, feature, offsetof(ingot_material, field),                                     \
            sizeof(((ingot_material *)0)->field) / (sizeof(float)), default_value, min, max, is_length \
    }
#define IN(extension) "/extensions/KHR_materials_" #extension
#define ANY FLT_MAX

// clang-format off
static const ingot_material_parameter_info PARAMETERS[] = {
    PARAMETER(base_color, "/pbrMetallicRoughness/baseColorFactor", 0, 1, 0, 1, false),
    PARAMETER(metallic, "/pbrMetallicRoughness/metallicFactor", 0, 1, 0, 1, false),
    PARAMETER(roughness, "/pbrMetallicRoughness/roughnessFactor", 0, 1, 0, 1, false),
    PARAMETER(normal_scale, "/normalTexture/scale", 0, 1, -ANY, ANY, false),
    PARAMETER(occlusion_strength, "/occlusionTexture/strength", 0, 1, 0, 1, false),
    PARAMETER(emissive, "/emissiveFactor", 0, 0, 0, 1, false),
    PARAMETER(emissive_strength, IN(emissive_strength) "/emissiveStrength", INGOT_FEATURE_EMISSIVE_STRENGTH, 1, 0, ANY, false),
    PARAMETER(alpha_cutoff, "/alphaCutoff", 0, 0.5F, 0, ANY, false),
    PARAMETER(anisotropy_strength, IN(anisotropy) "/anisotropyStrength", INGOT_FEATURE_ANISOTROPY, 0, 0, 1, false),
    PARAMETER(anisotropy_rotation, IN(anisotropy) "/anisotropyRotation", INGOT_FEATURE_ANISOTROPY, 0, -ANY, ANY, false),
    PARAMETER(clearcoat, IN(clearcoat) "/clearcoatFactor", INGOT_FEATURE_CLEARCOAT, 0, 0, 1, false),
    PARAMETER(clearcoat_roughness, IN(clearcoat) "/clearcoatRoughnessFactor", INGOT_FEATURE_CLEARCOAT, 0, 0, 1, false),
    PARAMETER(clearcoat_normal_scale, IN(clearcoat) "/clearcoatNormalTexture/scale", INGOT_FEATURE_CLEARCOAT, 1, -ANY, ANY, false),
    PARAMETER(diffuse_transmission, IN(diffuse_transmission) "/diffuseTransmissionFactor", INGOT_FEATURE_DIFFUSE_TRANSMISSION, 0, 0, 1, false),
    PARAMETER(diffuse_transmission_color, IN(diffuse_transmission) "/diffuseTransmissionColorFactor", INGOT_FEATURE_DIFFUSE_TRANSMISSION, 1, 0, 1, false),
    PARAMETER(dispersion, IN(dispersion) "/dispersion", INGOT_FEATURE_DISPERSION, 0, 0, ANY, false),
    PARAMETER(ior, IN(ior) "/ior", INGOT_FEATURE_IOR, 1.5F, 0, ANY, false),
    PARAMETER(iridescence, IN(iridescence) "/iridescenceFactor", INGOT_FEATURE_IRIDESCENCE, 0, 0, 1, false),
    PARAMETER(iridescence_ior, IN(iridescence) "/iridescenceIor", INGOT_FEATURE_IRIDESCENCE, 1.3F, 1, ANY, false),
    PARAMETER(iridescence_thickness_min, IN(iridescence) "/iridescenceThicknessMinimum", INGOT_FEATURE_IRIDESCENCE, 100, 0, ANY, false),
    PARAMETER(iridescence_thickness_max, IN(iridescence) "/iridescenceThicknessMaximum", INGOT_FEATURE_IRIDESCENCE, 400, 0, ANY, false),
    PARAMETER(sheen_color, IN(sheen) "/sheenColorFactor", INGOT_FEATURE_SHEEN, 0, 0, 1, false),
    PARAMETER(sheen_roughness, IN(sheen) "/sheenRoughnessFactor", INGOT_FEATURE_SHEEN, 0, 0, 1, false),
    PARAMETER(specular, IN(specular) "/specularFactor", INGOT_FEATURE_SPECULAR, 1, 0, 1, false),
    PARAMETER(specular_color, IN(specular) "/specularColorFactor", INGOT_FEATURE_SPECULAR, 1, 0, ANY, false),
    PARAMETER(transmission, IN(transmission) "/transmissionFactor", INGOT_FEATURE_TRANSMISSION, 0, 0, 1, false),
    PARAMETER(thickness, IN(volume) "/thicknessFactor", INGOT_FEATURE_VOLUME, 0, 0, ANY, true),
    PARAMETER(attenuation_distance, IN(volume) "/attenuationDistance", INGOT_FEATURE_VOLUME, 0, 0, ANY, true),
    PARAMETER(attenuation_color, IN(volume) "/attenuationColor", INGOT_FEATURE_VOLUME, 1, 0, 1, false),
    PARAMETER(gloss_diffuse, IN(pbrSpecularGlossiness) "/diffuseFactor", INGOT_FEATURE_SPECULAR_GLOSSINESS, 1, 0, 1, false),
    PARAMETER(gloss_specular, IN(pbrSpecularGlossiness) "/specularFactor", INGOT_FEATURE_SPECULAR_GLOSSINESS, 1, 0, 1, false),
    PARAMETER(glossiness, IN(pbrSpecularGlossiness) "/glossinessFactor", INGOT_FEATURE_SPECULAR_GLOSSINESS, 1, 0, 1, false),
};

#define COLOR INGOT_COLOR_SPACE_SRGB, false
#define DATA INGOT_COLOR_SPACE_LINEAR, false
#define NORMALS INGOT_COLOR_SPACE_LINEAR, true

// In the order of ingot_texture_role.
static const ingot_texture_role_info ROLES[] = {
    {"base_color", "/pbrMetallicRoughness/baseColorTexture", 0, COLOR},
    {"metallic_roughness", "/pbrMetallicRoughness/metallicRoughnessTexture", 0, DATA},
    {"normal", "/normalTexture", 0, NORMALS},
    {"occlusion", "/occlusionTexture", 0, DATA},
    {"emissive", "/emissiveTexture", 0, COLOR},
    {"anisotropy", IN(anisotropy) "/anisotropyTexture", INGOT_FEATURE_ANISOTROPY, DATA},
    {"clearcoat", IN(clearcoat) "/clearcoatTexture", INGOT_FEATURE_CLEARCOAT, DATA},
    {"clearcoat_roughness", IN(clearcoat) "/clearcoatRoughnessTexture", INGOT_FEATURE_CLEARCOAT, DATA},
    {"clearcoat_normal", IN(clearcoat) "/clearcoatNormalTexture", INGOT_FEATURE_CLEARCOAT, NORMALS},
    {"diffuse_transmission", IN(diffuse_transmission) "/diffuseTransmissionTexture", INGOT_FEATURE_DIFFUSE_TRANSMISSION, DATA},
    {"diffuse_transmission_color", IN(diffuse_transmission) "/diffuseTransmissionColorTexture", INGOT_FEATURE_DIFFUSE_TRANSMISSION, COLOR},
    {"iridescence", IN(iridescence) "/iridescenceTexture", INGOT_FEATURE_IRIDESCENCE, DATA},
    {"iridescence_thickness", IN(iridescence) "/iridescenceThicknessTexture", INGOT_FEATURE_IRIDESCENCE, DATA},
    {"sheen_color", IN(sheen) "/sheenColorTexture", INGOT_FEATURE_SHEEN, COLOR},
    {"sheen_roughness", IN(sheen) "/sheenRoughnessTexture", INGOT_FEATURE_SHEEN, DATA},
    {"specular", IN(specular) "/specularTexture", INGOT_FEATURE_SPECULAR, DATA},
    {"specular_color", IN(specular) "/specularColorTexture", INGOT_FEATURE_SPECULAR, COLOR},
    {"transmission", IN(transmission) "/transmissionTexture", INGOT_FEATURE_TRANSMISSION, DATA},
    {"thickness", IN(volume) "/thicknessTexture", INGOT_FEATURE_VOLUME, DATA},
    {"gloss_diffuse", IN(pbrSpecularGlossiness) "/diffuseTexture", INGOT_FEATURE_SPECULAR_GLOSSINESS, COLOR},
    {"gloss_specular", IN(pbrSpecularGlossiness) "/specularGlossinessTexture", INGOT_FEATURE_SPECULAR_GLOSSINESS, COLOR},
};
// clang-format on

const ingot_material_parameter_info *ingot_material_parameter_at(uint32_t index) {
    return index < COUNT_OF(PARAMETERS) ? &PARAMETERS[index] : NULL;
}

const ingot_texture_role_info *ingot_texture_role_at(uint32_t role) {
    return role < COUNT_OF(ROLES) ? &ROLES[role] : NULL;
}

ingot_material ingot__default_material(void) {
    ingot_material material = {.name = "", .extras = "", .extensions = ""};
    for (size_t i = 0; i < COUNT_OF(PARAMETERS); i++) {
        float *values = (float *)((uint8_t *)&material + PARAMETERS[i].offset);
        for (uint32_t k = 0; k < PARAMETERS[i].component_count; k++) values[k] = PARAMETERS[i].default_value;
    }
    return material;
}

float ingot__clamp_parameter(const ingot_material_parameter_info *parameter, float value) {
    // The range of the index of refraction has a gap: 0 has a meaning of its own.
    if (parameter->offset == offsetof(ingot_material, ior) && value > 0 && value < 1) return 1;
    return MIN(MAX(value, parameter->min), parameter->max);
}
