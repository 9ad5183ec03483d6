// Encodes a row of CNB's material table. It holds what a CNJ entry says of its material.
#include "base/vector.h"
#include "formats/xna/cnb/model.h"
#include "model/derive.h"

// DualTextureEffect's second texture has a place of its own, after the base colour's.
static bool cnb_put_textures(binary_file *out, cnb_model *model, const cnj_effect *effect) {
    const char *names[CNJ_SLOT_COUNT + 1] = {effect->files[CNJ_SLOT_BASE_COLOR]};
    if (cnj_is_pbr(effect->layout->effect_type)) {
        for (size_t i = CNJ_SLOT_NORMAL; i < CNJ_SLOT_COUNT; i++) names[i + 1] = effect->files[i];
    } else {
        names[1] = effect->files[CNJ_SLOT_OCCLUSION];
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint32_t reference = names[i] ? ingot__cnb_intern(model, &model->textures, names[i]) : INGOT_NONE;
        if (names[i] && reference == INGOT_NONE) return false;
        binary_put_u32(out, reference);
    }
    return true;
}

static void cnb_put_factors(binary_file *out, const ingot_material *material) {
    ingot_vec4 base = material->base_color;
    base.w *= 1 - material->transmission;
    ingot_vec3 emissive = vec3_scale(material->emissive, material->emissive_strength);
    const float factors[] = {material->metallic,    material->roughness,    material->ior,
                             material->specular,    material->normal_scale, material->occlusion_strength,
                             material->alpha_cutoff};
    binary_put(out, &base, sizeof base);
    binary_put(out, &emissive, sizeof emissive);
    binary_put(out, &material->specular_color, sizeof material->specular_color);
    binary_put(out, factors, sizeof factors);
    binary_put_u32(out, material->transmission > 0 ? INGOT_ALPHA_BLEND : material->alpha_mode);
    binary_put_u32(out, material->double_sided);
}

// These arrays are in CNJ's order of slots, with emissive before occlusion. CNA's cnb-format.md lists those two the
// other way round, but its TextureSlotEXT and its compiler have them so.
static void cnb_put_slots(binary_file *out, const ingot_model *model, const cnj_effect *effect) {
    static const ingot_texture_slot plain = {.scale = {1, 1}};
    for (size_t i = 0; i < CNJ_SLOT_COUNT; i++) binary_put_u8(out, (uint8_t)effect->channels[i]);
    binary_put_u8(out, 0);
    for (size_t i = 0; i < CNJ_SLOT_COUNT; i++) {
        // The other effects have their transform in the UVs.
        bool has_transform = effect->slots[i] && cnj_is_pbr(effect->layout->effect_type);
        const ingot_texture_slot *slot = has_transform ? effect->slots[i] : &plain;
        binary_put(out, &slot->offset, sizeof slot->offset);
        binary_put(out, &slot->scale, sizeof slot->scale);
        binary_put_float(out, slot->rotation);
    }
    for (size_t i = 0; i < CNJ_SLOT_COUNT; i++) {
        uint32_t state[4] = {0};  // The filter, two address modes, and whether any is not the default.
        if (effect->slots[i]) {
            const ingot_sampler *sampler = &model->samplers[effect->slots[i]->sampler];
            state[0] = ingot__cnj_filter_number(sampler);
            state[1] = ingot__cnj_address_number(sampler->wrap_s);
            state[2] = ingot__cnj_address_number(sampler->wrap_t);
            state[3] = state[0] || state[1] || state[2];
        }
        binary_put(out, state, sizeof state);
    }
}

uint32_t ingot__cnb_add_material(cnb_model *model, const cnj_effect *effect) {
    cnj_converter *converter = model->group->converter;
    ingot_material unlit = ingot__default_material();
    unlit.base_color = effect->material->base_color;
    cnb_material record;
    binary_file out = {record.bytes, 0};
    if (!cnb_put_textures(&out, model, effect)) return INGOT_NONE;
    cnb_put_factors(&out, cnj_is_pbr(effect->layout->effect_type) ? effect->material : &unlit);
    cnb_put_slots(&out, converter->model, effect);
    assert(out.size == sizeof record);
    cnb_material *row =
        KEYED_ITEM(&converter->work->scratch, &model->materials, cnb_material, &record, sizeof record, NULL);
    if (!row) return INGOT_NONE;
    *row = record;
    return (uint32_t)(row - (cnb_material *)model->materials.list.items);
}
