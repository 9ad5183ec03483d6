// The table of each texture role's channels, from the specifications of glTF and of its material extensions.
#include "model/schema/role_channels.h"

#include <assert.h>

#include "base/checked.h"
#include "base/compiler.h"

typedef struct role_channels {
    uint32_t reads;
    size_t factors[4];  // Offsets into ingot_material. Zero, where its name lies, stands for none.
} role_channels;

#define FACTOR(field) offsetof(ingot_material, field)
#define RGB_FACTORS(field) FACTOR(field.x), FACTOR(field.y), FACTOR(field.z)

static const role_channels ROLE_CHANNELS[] = {
    [INGOT_ROLE_BASE_COLOR] = {READS_RGBA, {RGB_FACTORS(base_color), FACTOR(base_color.w)}},
    [INGOT_ROLE_METALLIC_ROUGHNESS] = {READS_G | READS_B, {[1] = FACTOR(roughness), [2] = FACTOR(metallic)}},
    [INGOT_ROLE_NORMAL] = {READS_RGB, {0}},
    [INGOT_ROLE_OCCLUSION] = {READS_R, {0}},
    [INGOT_ROLE_EMISSIVE] = {READS_RGB, {RGB_FACTORS(emissive)}},
    [INGOT_ROLE_ANISOTROPY] = {READS_RGB, {[2] = FACTOR(anisotropy_strength)}},
    [INGOT_ROLE_CLEARCOAT] = {READS_R, {FACTOR(clearcoat)}},
    [INGOT_ROLE_CLEARCOAT_ROUGHNESS] = {READS_G, {[1] = FACTOR(clearcoat_roughness)}},
    [INGOT_ROLE_CLEARCOAT_NORMAL] = {READS_RGB, {0}},
    [INGOT_ROLE_DIFFUSE_TRANSMISSION] = {READS_A, {[3] = FACTOR(diffuse_transmission)}},
    [INGOT_ROLE_DIFFUSE_TRANSMISSION_COLOR] = {READS_RGB, {RGB_FACTORS(diffuse_transmission_color)}},
    [INGOT_ROLE_IRIDESCENCE] = {READS_R, {FACTOR(iridescence)}},
    [INGOT_ROLE_IRIDESCENCE_THICKNESS] = {READS_G, {0}},
    [INGOT_ROLE_SHEEN_COLOR] = {READS_RGB, {RGB_FACTORS(sheen_color)}},
    [INGOT_ROLE_SHEEN_ROUGHNESS] = {READS_A, {[3] = FACTOR(sheen_roughness)}},
    [INGOT_ROLE_SPECULAR] = {READS_A, {[3] = FACTOR(specular)}},
    [INGOT_ROLE_SPECULAR_COLOR] = {READS_RGB, {RGB_FACTORS(specular_color)}},
    [INGOT_ROLE_TRANSMISSION] = {READS_R, {FACTOR(transmission)}},
    [INGOT_ROLE_THICKNESS] = {READS_G, {0}},
    [INGOT_ROLE_GLOSS_DIFFUSE] = {READS_RGBA, {RGB_FACTORS(gloss_diffuse), FACTOR(gloss_diffuse.w)}},
    [INGOT_ROLE_GLOSS_SPECULAR] = {READS_RGBA, {RGB_FACTORS(gloss_specular), FACTOR(glossiness)}},
};
static_assert(COUNT_OF(ROLE_CHANNELS) == INGOT_ROLE_GLOSS_SPECULAR + 1, "every role needs a row");

uint32_t ingot__role_channels(ingot_texture_role role) {
    assert((size_t)role < COUNT_OF(ROLE_CHANNELS));
    return ROLE_CHANNELS[role].reads;
}

float ingot__role_factor(const ingot_material *material, ingot_texture_role role, uint32_t channel) {
    assert((size_t)role < COUNT_OF(ROLE_CHANNELS) && channel < 4);
    size_t offset = ROLE_CHANNELS[role].factors[channel];
    return offset ? load_float((const uint8_t *)material + offset) : 1;
}
