// Materials, textures, samplers and encoded images. image.h decodes the images.
#ifndef INGOT_MATERIAL_H
#define INGOT_MATERIAL_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

// Told from the bytes, whatever the file calls them.
typedef enum ingot_image_format {
    INGOT_IMAGE_FORMAT_UNKNOWN = 0,
    INGOT_IMAGE_FORMAT_PNG = 1,
    INGOT_IMAGE_FORMAT_JPEG = 2,
    INGOT_IMAGE_FORMAT_WEBP = 3,
    INGOT_IMAGE_FORMAT_KTX2 = 4,
    INGOT_IMAGE_FORMAT_AVIF = 5
} ingot_image_format;

// A bad image never fails a load: it gets one of these, and an entry in the report.
typedef enum ingot_image_status {
    INGOT_IMAGE_OK = 0,
    INGOT_IMAGE_MISSING = 1,    // Absent, unreadable, outside the root, or of no known format.
    INGOT_IMAGE_BROKEN = 2,     // Its header or its framing is damaged.
    INGOT_IMAGE_TOO_LARGE = 3,  // Over limits.image_pixels.
    INGOT_IMAGE_SKIPPED = 4     // Not read, because of `skip_images`.
} ingot_image_status;

typedef struct ingot_image {
    const char *name, *extras, *extensions;
    const char *uri;      // As the file wrote it; empty for an embedded image.
    const uint8_t *data;  // The encoded bytes; NULL where there are none.
    size_t size;
    ingot_image_status status;
    ingot_image_format format;
    uint32_t width, height;
    uint32_t bit_depth;  // For each channel: 8, or 16 for a deep PNG or an AVIF of 10 or 12 bits.
    bool has_alpha;
} ingot_image;

// The numbers are those of glTF and OpenGL.
typedef enum ingot_filter {
    INGOT_FILTER_UNSPECIFIED = 0,  // The engine chooses.
    INGOT_FILTER_NEAREST = 9728,
    INGOT_FILTER_LINEAR = 9729,
    INGOT_FILTER_NEAREST_MIPMAP_NEAREST = 9984,
    INGOT_FILTER_LINEAR_MIPMAP_NEAREST = 9985,
    INGOT_FILTER_NEAREST_MIPMAP_LINEAR = 9986,
    INGOT_FILTER_LINEAR_MIPMAP_LINEAR = 9987
} ingot_filter;

typedef enum ingot_wrap {
    INGOT_WRAP_REPEAT = 10497,
    INGOT_WRAP_CLAMP_TO_EDGE = 33071,
    INGOT_WRAP_MIRRORED_REPEAT = 33648
} ingot_wrap;

typedef struct ingot_sampler {
    const char *name, *extras, *extensions;
    ingot_filter mag_filter, min_filter;
    ingot_wrap wrap_s, wrap_t;
} ingot_sampler;

typedef struct ingot_texture {
    const char *name, *extras, *extensions;
    uint32_t sampler;  // Never INGOT_NONE: a texture without one refers to the model's default sampler.
    // The image to use: the AVIF or WebP one if this build decodes it, else the PNG or JPEG, else whichever there is.
    uint32_t image;
    uint32_t fallback_image;  // The core `source`. This and those below may be INGOT_NONE, as may `image`.
    uint32_t webp_image;      // EXT_texture_webp
    uint32_t ktx2_image;      // KHR_texture_basisu. ingot_slot_textures prefers it.
    uint32_t avif_image;      // EXT_texture_avif
} ingot_texture;

typedef enum ingot_texture_role {
    INGOT_ROLE_BASE_COLOR = 0,
    INGOT_ROLE_METALLIC_ROUGHNESS = 1,  // Roughness in G, metallic in B.
    INGOT_ROLE_NORMAL = 2,
    INGOT_ROLE_OCCLUSION = 3,
    INGOT_ROLE_EMISSIVE = 4,
    INGOT_ROLE_ANISOTROPY = 5,
    INGOT_ROLE_CLEARCOAT = 6,
    INGOT_ROLE_CLEARCOAT_ROUGHNESS = 7,
    INGOT_ROLE_CLEARCOAT_NORMAL = 8,
    INGOT_ROLE_DIFFUSE_TRANSMISSION = 9,
    INGOT_ROLE_DIFFUSE_TRANSMISSION_COLOR = 10,
    INGOT_ROLE_IRIDESCENCE = 11,
    INGOT_ROLE_IRIDESCENCE_THICKNESS = 12,
    INGOT_ROLE_SHEEN_COLOR = 13,
    INGOT_ROLE_SHEEN_ROUGHNESS = 14,
    INGOT_ROLE_SPECULAR = 15,
    INGOT_ROLE_SPECULAR_COLOR = 16,
    INGOT_ROLE_TRANSMISSION = 17,
    INGOT_ROLE_THICKNESS = 18,
    INGOT_ROLE_GLOSS_DIFFUSE = 19,  // These two: KHR_materials_pbrSpecularGlossiness, as authored.
    INGOT_ROLE_GLOSS_SPECULAR = 20
} ingot_texture_role;

typedef enum ingot_color_space {
    INGOT_COLOR_SPACE_LINEAR = 0,
    INGOT_COLOR_SPACE_SRGB = 1  // R, G and B; alpha is always linear.
} ingot_color_space;

// One use of a texture by a material. It samples at
//     u' = offset.x + cos(rotation) * scale.x * u + sin(rotation) * scale.y * v
//     v' = offset.y - sin(rotation) * scale.x * u + cos(rotation) * scale.y * v
typedef struct ingot_texture_slot {
    ingot_texture_role role;
    ingot_color_space color_space;
    ingot_image_status status;  // Its image's; INGOT_IMAGE_MISSING if it has none.
    uint32_t texture;
    uint32_t image, sampler;  // The texture's.
    uint32_t uv_set;          // Every primitive that can have this material has this set.
    ingot_vec2 offset, scale;
    float rotation;  // Radians.
} ingot_texture_slot;

typedef enum ingot_alpha_mode {
    INGOT_ALPHA_OPAQUE = 0,
    INGOT_ALPHA_MASK = 1,
    INGOT_ALPHA_BLEND = 2
} ingot_alpha_mode;

// Bits of ingot_material.features: the KHR_materials_ extensions that the material was written with.
typedef enum ingot_material_feature {
    INGOT_FEATURE_ANISOTROPY = 0x1,
    INGOT_FEATURE_CLEARCOAT = 0x2,
    INGOT_FEATURE_DIFFUSE_TRANSMISSION = 0x4,
    INGOT_FEATURE_DISPERSION = 0x8,
    INGOT_FEATURE_EMISSIVE_STRENGTH = 0x10,
    INGOT_FEATURE_IOR = 0x20,
    INGOT_FEATURE_IRIDESCENCE = 0x40,
    INGOT_FEATURE_SHEEN = 0x80,
    INGOT_FEATURE_SPECULAR = 0x100,
    INGOT_FEATURE_SPECULAR_GLOSSINESS = 0x200,
    INGOT_FEATURE_TRANSMISSION = 0x400,
    INGOT_FEATURE_UNLIT = 0x800,
    INGOT_FEATURE_VOLUME = 0x1000
} ingot_material_feature;

// Every factor holds its default where the file has none. Colours are linear.
typedef struct ingot_material {
    const char *name, *extras, *extensions;
    const ingot_texture_slot *slots;  // Only those that the material has, by ascending role.
    uint32_t slot_count;
    uint32_t features;
    ingot_alpha_mode alpha_mode;
    bool double_sided;

    ingot_vec4 base_color;
    float metallic, roughness;
    float normal_scale, occlusion_strength;
    ingot_vec3 emissive;
    float emissive_strength;
    float alpha_cutoff;
    float anisotropy_strength, anisotropy_rotation;
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float diffuse_transmission;
    ingot_vec3 diffuse_transmission_color;
    float dispersion;
    float ior;
    float iridescence, iridescence_ior;
    float iridescence_thickness_min, iridescence_thickness_max;  // Nanometres.
    ingot_vec3 sheen_color;
    float sheen_roughness;
    float specular;
    ingot_vec3 specular_color;
    float transmission;
    float thickness;             // In the mesh's space.
    float attenuation_distance;  // In world space. Zero means no attenuation.
    ingot_vec3 attenuation_color;
    // KHR_materials_pbrSpecularGlossiness as authored. Its conversion is in base_color, metallic and roughness.
    ingot_vec4 gloss_diffuse;
    ingot_vec3 gloss_specular;
    float glossiness;
} ingot_material;

// The material's slot for a role, or NULL. It belongs to the model. Safe on any thread, like all below.
INGOT_API const ingot_texture_slot *ingot_material_slot(const ingot_material *material, ingot_texture_role role);

// One of the numeric fields of ingot_material, for code that treats them all alike.
typedef struct ingot_material_parameter_info {
    const char *name;     // The field's name, such as "base_color".
    const char *pointer;  // Where glTF has it within a material, such as "/pbrMetallicRoughness/baseColorFactor".
    uint32_t feature;     // The ingot_material_feature that brings it, or 0.
    uint32_t offset;      // Of the field, in bytes.
    uint32_t component_count;
    float default_value;  // Of each component.
    float min, max;       // The range that the specification allows.
    bool is_length;       // Multiplied by the unit scale.
} ingot_material_parameter_info;

typedef struct ingot_texture_role_info {
    const char *name;     // Such as "base_color".
    const char *pointer;  // Such as "/pbrMetallicRoughness/baseColorTexture".
    uint32_t feature;
    ingot_color_space color_space;
    bool is_normal_map;
} ingot_texture_role_info;

// The tables, a row for each index from 0, then NULL. Static. A row keeps its index in every later version.
INGOT_API const ingot_material_parameter_info *ingot_material_parameter_at(uint32_t index);
INGOT_API const ingot_texture_role_info *ingot_texture_role_at(uint32_t role);

#ifdef __cplusplus
}
#endif
#endif
