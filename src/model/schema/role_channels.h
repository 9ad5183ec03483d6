// Which channels of its texture each role reads, and which of the material's factors multiplies each.
#ifndef INGOT_MODEL_SCHEMA_ROLE_CHANNELS_H
#define INGOT_MODEL_SCHEMA_ROLE_CHANNELS_H

#include "ingot/material.h"

enum {
    READS_R = 0x1,
    READS_G = 0x2,
    READS_B = 0x4,
    READS_A = 0x8,
    READS_RGB = READS_R | READS_G | READS_B,
    READS_RGBA = READS_RGB | READS_A
};

uint32_t ingot__role_channels(ingot_texture_role role);

// What the linear value of a channel, from 0 for R to 3 for A, is multiplied by. It is 1 where no factor simply
// multiplies it, as for normals, occlusion and thickness.
float ingot__role_factor(const ingot_material *material, ingot_texture_role role, uint32_t channel);

// Whether two slots lay their textures over a surface alike, so that texels at one place belong together.
static inline bool slots_coincide(const ingot_texture_slot *a, const ingot_texture_slot *b) {
    return a->uv_set == b->uv_set && a->offset.x == b->offset.x && a->offset.y == b->offset.y &&
           a->scale.x == b->scale.x && a->scale.y == b->scale.y && a->rotation == b->rotation;
}

#endif
