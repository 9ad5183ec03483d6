// CNJ's vertex layouts, and the names that its JSON has for members and for the values of enumerations.
#include "formats/xna/cnj/format.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/compiler.h"

const cnj_layout *ingot__cnj_layout_at(uint32_t index) {
    static const cnj_layout layouts[] = {
        {16, CNJ_BASIC_EFFECT, .color = 12},
        {20, CNJ_DUAL_TEXTURE_EFFECT, .uv = {12}},
        {24, CNJ_BASIC_EFFECT, .uv = {16}, .color = 12},
        {32, CNJ_BASIC_EFFECT, .normal = 12, .uv = {24}},
        {48, CNJ_PBR_EFFECT, .normal = 12, .tangent = 24, .uv = {40}},
        {52, CNJ_SKINNED_EFFECT, .normal = 12, .uv = {24}, .weights = 32, .joints = 48},
        {56, CNJ_SKINNED_EFFECT, .normal = 12, .uv = {24}, .weights = 32, .joints = 48, .color = 52},
        {60, CNJ_PBR_EFFECT, .normal = 12, .tangent = 24, .uv = {40, 48}, .color = 56},
        {68, CNJ_SKINNED_PBR_EFFECT, .normal = 12, .tangent = 24, .uv = {40}, .weights = 48, .joints = 64},
        {76, CNJ_SKINNED_PBR_EFFECT, .normal = 12, .tangent = 24, .uv = {40, 68}, .weights = 48, .joints = 64},
        {80, CNJ_SKINNED_PBR_EFFECT, .normal = 12, .tangent = 24, .uv = {40, 68}, .weights = 48, .joints = 64,
         .color = 76},
    };
    return index < COUNT_OF(layouts) ? &layouts[index] : NULL;
}

#define SAMPLER_KEYS(slot) "sampler" #slot "Filter", "sampler" #slot "AddressU", "sampler" #slot "AddressV"

const cnj_tables ingot__cnj = {
    .slots = {{INGOT_ROLE_BASE_COLOR, "texture", SAMPLER_KEYS(0), "baseColorTexture"},
              {INGOT_ROLE_NORMAL, "normalMap", SAMPLER_KEYS(1), "normalTexture"},
              {INGOT_ROLE_METALLIC_ROUGHNESS, "metallicRoughnessMap", SAMPLER_KEYS(2), "metallicRoughnessTexture"},
              {INGOT_ROLE_EMISSIVE, "emissiveMap", SAMPLER_KEYS(3), "emissiveTexture"},
              {INGOT_ROLE_OCCLUSION, "occlusionMap", SAMPLER_KEYS(4), "occlusionTexture"},
              {INGOT_ROLE_SPECULAR, "specularMap", SAMPLER_KEYS(5), "specularTexture"},
              {INGOT_ROLE_SPECULAR_COLOR, "specularColorMap", SAMPLER_KEYS(6), "specularColorTexture"}},
    .slot_ranges = {{0, 5, "textureCoordinateSets", "textureTransforms"},
                    {5, 2, "specularTextureCoordinateSets", "specularTextureTransforms"}},
    .filters = {{INGOT_FILTER_LINEAR, INGOT_FILTER_LINEAR_MIPMAP_LINEAR},
                {INGOT_FILTER_NEAREST, INGOT_FILTER_NEAREST_MIPMAP_NEAREST},
                {INGOT_FILTER_LINEAR, INGOT_FILTER_LINEAR_MIPMAP_LINEAR},  // Anisotropic, which glTF cannot ask for.
                {INGOT_FILTER_LINEAR, INGOT_FILTER_LINEAR_MIPMAP_NEAREST},
                {INGOT_FILTER_NEAREST, INGOT_FILTER_NEAREST_MIPMAP_LINEAR},
                {INGOT_FILTER_NEAREST, INGOT_FILTER_LINEAR_MIPMAP_LINEAR},
                {INGOT_FILTER_NEAREST, INGOT_FILTER_LINEAR_MIPMAP_NEAREST},
                {INGOT_FILTER_LINEAR, INGOT_FILTER_NEAREST_MIPMAP_LINEAR},
                {INGOT_FILTER_LINEAR, INGOT_FILTER_NEAREST_MIPMAP_NEAREST}},
    .addresses = {INGOT_WRAP_REPEAT, INGOT_WRAP_CLAMP_TO_EDGE, INGOT_WRAP_MIRRORED_REPEAT},
    .effects = {"BasicEffect", "DualTextureEffect", "SkinnedEffect", "PbrEffect", "SkinnedPbrEffect"},
    .topologies = {"TRIANGLES", "POINTS", "LINES", "LINE_STRIP"},
    .alpha_modes = {"OPAQUE", "MASK", "BLEND"},
    .severities = {"Information", "Warning"},
    .kinds = {"Information", "GeneratedData", "InvalidSourceData", "Approximation", "DroppedData",
              "UnsupportedFeature"},
    .statistics = {"nodeCount", "meshInstanceCount", "distinctMeshCount", "sharedMeshCount", "maxNodeDepth",
                   "cameraNodeCount", "lightNodeCount", "importedLightCount", "primitiveCount", "skinCount",
                   "animationCount", "clipCount"},
};

uint32_t ingot__cnj_filter_number(const ingot_sampler *sampler) {
    cnj_filter filter = {sampler->mag_filter ? sampler->mag_filter : INGOT_FILTER_LINEAR, sampler->min_filter};
    if (filter.min == INGOT_FILTER_UNSPECIFIED) filter.min = INGOT_FILTER_LINEAR_MIPMAP_LINEAR;
    if (filter.min == INGOT_FILTER_LINEAR) filter.min = INGOT_FILTER_LINEAR_MIPMAP_NEAREST;
    if (filter.min == INGOT_FILTER_NEAREST) filter.min = INGOT_FILTER_NEAREST_MIPMAP_NEAREST;
    for (uint32_t i = 0; i < CNJ_FILTER_COUNT; i++) {
        if (ingot__cnj.filters[i].mag == filter.mag && ingot__cnj.filters[i].min == filter.min) return i;
    }
    return 0;
}

uint32_t ingot__cnj_address_number(ingot_wrap wrap) {
    uint32_t number = CNJ_ADDRESS_COUNT - 1;
    while (number > 0 && ingot__cnj.addresses[number] != wrap) number--;
    return number;
}

cnj_checksum ingot__cnj_checksum(const void *data, size_t size) {
    cnj_checksum checksum;
    (void)snprintf(checksum.digits, sizeof checksum.digits, "%016" PRIx64, (uint64_t)XXH3_64bits(data, size));
    return checksum;
}
