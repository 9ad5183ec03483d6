// Channel repacking: builds the image that an engine's shader wants from channels of a material's textures.
//
//     const ingot_repack_rule mask_map[4] = {  // Metallic, occlusion, nothing and smoothness.
//         {INGOT_REPACK_B, INGOT_ROLE_METALLIC_ROUGHNESS, .bake_factor = true},
//         {INGOT_REPACK_R, INGOT_ROLE_OCCLUSION, .bake_factor = true},
//         {INGOT_REPACK_ZERO},
//         {INGOT_REPACK_G, INGOT_ROLE_METALLIC_ROUGHNESS, .bake_factor = true, .invert = true}};
//     const ingot_pixels *pixels = ingot_repack_channels(model, material, mask_map, NULL, &error);
#ifndef INGOT_REPACK_H
#define INGOT_REPACK_H

#include "image.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ingot_repack_source {
    INGOT_REPACK_ONE = 0,
    INGOT_REPACK_ZERO = 1,
    INGOT_REPACK_R = 2,  // These four: that channel of the texture in the rule's role.
    INGOT_REPACK_G = 3,
    INGOT_REPACK_B = 4,
    INGOT_REPACK_A = 5
} ingot_repack_source;

// Where one channel of the result comes from. A role that the material has no slot for gives what glTF assumes then:
// 1, or a flat normal.
typedef struct ingot_repack_rule {
    ingot_repack_source source;
    ingot_texture_role role;
    // Multiply by the material's factor for that channel, or apply the occlusion strength. Colour is multiplied in
    // linear light and stays sRGB, and the result is cut off at 1. A normal's scale, the emissive strength and
    // thicknesses are never baked.
    bool bake_factor;
    bool invert;  // Then take it from 1, as for smoothness from roughness, or for normals whose Y points down.
} ingot_repack_rule;

// `rules` has four, for R, G, B and A. The result is as wide as the widest texture that they read and as high as the
// highest, or 1 x 1 if they read none. options->content says how its mips are averaged. `material` is one of the
// model's, or of a pose of it.
//
// Returns pixels for ingot_pixels_free; or NULL if a texture cannot be decoded, or two differ in UV set or transform.
// Any number of calls may run at once.
INGOT_API const ingot_pixels *ingot_repack_channels(const ingot_model *model, const ingot_material *material,
                                                    const ingot_repack_rule *rules, const ingot_decode_options *options,
                                                    ingot_error *error);

#ifdef __cplusplus
}
#endif
#endif
