// Every number and texture that a material can have, each named once. The public tables, the field table and the names
// in a dump are all made from these two lists, by passing a macro as X.
//
// Artifacts store row indices, so rows are only ever added at the end.
#ifndef INGOT_MODEL_SCHEMA_MATERIAL_TABLE_H
#define INGOT_MODEL_SCHEMA_MATERIAL_TABLE_H

#include <float.h>

#include "ingot/material.h"

#define KHR(extension) "/extensions/KHR_materials_" #extension
#define PARAMETER_LANES(member) (sizeof(((ingot_material *)0)->member) / (sizeof(float)))

// clang-format off
// X(member, glTF pointer, feature, default, minimum, maximum, whether it is a length)
#define MATERIAL_PARAMETERS(X) \
    X(base_color, "/pbrMetallicRoughness/baseColorFactor", 0, 1, 0, 1, false) \
    X(metallic, "/pbrMetallicRoughness/metallicFactor", 0, 1, 0, 1, false) \
    X(roughness, "/pbrMetallicRoughness/roughnessFactor", 0, 1, 0, 1, false) \
    X(normal_scale, "/normalTexture/scale", 0, 1, -FLT_MAX, FLT_MAX, false) \
    X(occlusion_strength, "/occlusionTexture/strength", 0, 1, 0, 1, false) \
    X(emissive, "/emissiveFactor", 0, 0, 0, 1, false) \
    X(emissive_strength, KHR(emissive_strength) "/emissiveStrength", INGOT_FEATURE_EMISSIVE_STRENGTH, 1, 0, FLT_MAX, false) \
    X(alpha_cutoff, "/alphaCutoff", 0, 0.5F, 0, FLT_MAX, false) \
    X(anisotropy_strength, KHR(anisotropy) "/anisotropyStrength", INGOT_FEATURE_ANISOTROPY, 0, 0, 1, false) \
    X(anisotropy_rotation, KHR(anisotropy) "/anisotropyRotation", INGOT_FEATURE_ANISOTROPY, 0, -FLT_MAX, FLT_MAX, false) \
    X(clearcoat, KHR(clearcoat) "/clearcoatFactor", INGOT_FEATURE_CLEARCOAT, 0, 0, 1, false) \
    X(clearcoat_roughness, KHR(clearcoat) "/clearcoatRoughnessFactor", INGOT_FEATURE_CLEARCOAT, 0, 0, 1, false) \
    X(clearcoat_normal_scale, KHR(clearcoat) "/clearcoatNormalTexture/scale", INGOT_FEATURE_CLEARCOAT, 1, -FLT_MAX, FLT_MAX, false) \
    X(diffuse_transmission, KHR(diffuse_transmission) "/diffuseTransmissionFactor", INGOT_FEATURE_DIFFUSE_TRANSMISSION, 0, 0, 1, false) \
    X(diffuse_transmission_color, KHR(diffuse_transmission) "/diffuseTransmissionColorFactor", INGOT_FEATURE_DIFFUSE_TRANSMISSION, 1, 0, 1, false) \
    X(dispersion, KHR(dispersion) "/dispersion", INGOT_FEATURE_DISPERSION, 0, 0, FLT_MAX, false) \
    X(ior, KHR(ior) "/ior", INGOT_FEATURE_IOR, 1.5F, 0, FLT_MAX, false) \
    X(iridescence, KHR(iridescence) "/iridescenceFactor", INGOT_FEATURE_IRIDESCENCE, 0, 0, 1, false) \
    X(iridescence_ior, KHR(iridescence) "/iridescenceIor", INGOT_FEATURE_IRIDESCENCE, 1.3F, 1, FLT_MAX, false) \
    X(iridescence_thickness_min, KHR(iridescence) "/iridescenceThicknessMinimum", INGOT_FEATURE_IRIDESCENCE, 100, 0, FLT_MAX, false) \
    X(iridescence_thickness_max, KHR(iridescence) "/iridescenceThicknessMaximum", INGOT_FEATURE_IRIDESCENCE, 400, 0, FLT_MAX, false) \
    X(sheen_color, KHR(sheen) "/sheenColorFactor", INGOT_FEATURE_SHEEN, 0, 0, 1, false) \
    X(sheen_roughness, KHR(sheen) "/sheenRoughnessFactor", INGOT_FEATURE_SHEEN, 0, 0, 1, false) \
    X(specular, KHR(specular) "/specularFactor", INGOT_FEATURE_SPECULAR, 1, 0, 1, false) \
    X(specular_color, KHR(specular) "/specularColorFactor", INGOT_FEATURE_SPECULAR, 1, 0, FLT_MAX, false) \
    X(transmission, KHR(transmission) "/transmissionFactor", INGOT_FEATURE_TRANSMISSION, 0, 0, 1, false) \
    X(thickness, KHR(volume) "/thicknessFactor", INGOT_FEATURE_VOLUME, 0, 0, FLT_MAX, true) \
    X(attenuation_distance, KHR(volume) "/attenuationDistance", INGOT_FEATURE_VOLUME, 0, 0, FLT_MAX, true) \
    X(attenuation_color, KHR(volume) "/attenuationColor", INGOT_FEATURE_VOLUME, 1, 0, 1, false) \
    X(gloss_diffuse, KHR(pbrSpecularGlossiness) "/diffuseFactor", INGOT_FEATURE_SPECULAR_GLOSSINESS, 1, 0, 1, false) \
    X(gloss_specular, KHR(pbrSpecularGlossiness) "/specularFactor", INGOT_FEATURE_SPECULAR_GLOSSINESS, 1, 0, 1, false) \
    X(glossiness, KHR(pbrSpecularGlossiness) "/glossinessFactor", INGOT_FEATURE_SPECULAR_GLOSSINESS, 1, 0, 1, false)

// The same for those that came after release 1, whose material record ends with its slots.
#define ADDED_MATERIAL_PARAMETERS(X)

// X(ingot_texture_role, name, glTF pointer, feature, colour space, whether it is a normal map)
#define TEXTURE_ROLES(X) \
    X(BASE_COLOR, "base_color", "/pbrMetallicRoughness/baseColorTexture", 0, SRGB, false) \
    X(METALLIC_ROUGHNESS, "metallic_roughness", "/pbrMetallicRoughness/metallicRoughnessTexture", 0, LINEAR, false) \
    X(NORMAL, "normal", "/normalTexture", 0, LINEAR, true) \
    X(OCCLUSION, "occlusion", "/occlusionTexture", 0, LINEAR, false) \
    X(EMISSIVE, "emissive", "/emissiveTexture", 0, SRGB, false) \
    X(ANISOTROPY, "anisotropy", KHR(anisotropy) "/anisotropyTexture", INGOT_FEATURE_ANISOTROPY, LINEAR, false) \
    X(CLEARCOAT, "clearcoat", KHR(clearcoat) "/clearcoatTexture", INGOT_FEATURE_CLEARCOAT, LINEAR, false) \
    X(CLEARCOAT_ROUGHNESS, "clearcoat_roughness", KHR(clearcoat) "/clearcoatRoughnessTexture", INGOT_FEATURE_CLEARCOAT, LINEAR, false) \
    X(CLEARCOAT_NORMAL, "clearcoat_normal", KHR(clearcoat) "/clearcoatNormalTexture", INGOT_FEATURE_CLEARCOAT, LINEAR, true) \
    X(DIFFUSE_TRANSMISSION, "diffuse_transmission", KHR(diffuse_transmission) "/diffuseTransmissionTexture", INGOT_FEATURE_DIFFUSE_TRANSMISSION, LINEAR, false) \
    X(DIFFUSE_TRANSMISSION_COLOR, "diffuse_transmission_color", KHR(diffuse_transmission) "/diffuseTransmissionColorTexture", INGOT_FEATURE_DIFFUSE_TRANSMISSION, SRGB, false) \
    X(IRIDESCENCE, "iridescence", KHR(iridescence) "/iridescenceTexture", INGOT_FEATURE_IRIDESCENCE, LINEAR, false) \
    X(IRIDESCENCE_THICKNESS, "iridescence_thickness", KHR(iridescence) "/iridescenceThicknessTexture", INGOT_FEATURE_IRIDESCENCE, LINEAR, false) \
    X(SHEEN_COLOR, "sheen_color", KHR(sheen) "/sheenColorTexture", INGOT_FEATURE_SHEEN, SRGB, false) \
    X(SHEEN_ROUGHNESS, "sheen_roughness", KHR(sheen) "/sheenRoughnessTexture", INGOT_FEATURE_SHEEN, LINEAR, false) \
    X(SPECULAR, "specular", KHR(specular) "/specularTexture", INGOT_FEATURE_SPECULAR, LINEAR, false) \
    X(SPECULAR_COLOR, "specular_color", KHR(specular) "/specularColorTexture", INGOT_FEATURE_SPECULAR, SRGB, false) \
    X(TRANSMISSION, "transmission", KHR(transmission) "/transmissionTexture", INGOT_FEATURE_TRANSMISSION, LINEAR, false) \
    X(THICKNESS, "thickness", KHR(volume) "/thicknessTexture", INGOT_FEATURE_VOLUME, LINEAR, false) \
    X(GLOSS_DIFFUSE, "gloss_diffuse", KHR(pbrSpecularGlossiness) "/diffuseTexture", INGOT_FEATURE_SPECULAR_GLOSSINESS, SRGB, false) \
    X(GLOSS_SPECULAR, "gloss_specular", KHR(pbrSpecularGlossiness) "/specularGlossinessTexture", INGOT_FEATURE_SPECULAR_GLOSSINESS, SRGB, false)
// clang-format on

#endif
