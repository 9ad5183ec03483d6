// Chooses how an entry draws its material: the XNA effect, the maps that it can take, the UV sets for its two channels,
// and the smallest vertex layout that holds all this. What does not fit is noted.

#include "formats/xna/cnj/converter.h"

enum {
    HELD_FEATURES = INGOT_FEATURE_EMISSIVE_STRENGTH | INGOT_FEATURE_IOR | INGOT_FEATURE_SPECULAR |
                    INGOT_FEATURE_SPECULAR_GLOSSINESS | INGOT_FEATURE_TRANSMISSION | INGOT_FEATURE_UNLIT
};

static bool add_map(cnj_group *group, cnj_effect *effect, size_t index, cnj_image_use use, const char *subject) {
    const cnj_slot *kind = &ingot__cnj.slots[index];
    const ingot_texture_slot *slot = ingot_material_slot(effect->material, kind->role);
    if (!slot) return true;
    if (!ingot__cnj_image_file(group, slot, use, &effect->files[index])) return false;
    if (!effect->files[index]) {
        CNJ_NOTE(group, TEXTURE_UNSUPPORTED, 1, .subject = subject, .detail = kind->gltf_name);
        return true;
    }
    effect->slots[index] = slot;
    if (group->converter->target->write_texture) return true;  // It has every level.
    ingot_filter filter = group->converter->model->samplers[slot->sampler].min_filter;
    CNJ_NOTE(group, MIP_CHAIN, filter >= INGOT_FILTER_NEAREST_MIPMAP_NEAREST, .subject = subject,
             .detail = kind->gltf_name);
    return true;
}

// The channels are the first two sets that the maps sample.
static bool choose_pbr_maps(cnj_group *group, cnj_effect *effect, const char *subject) {
    uint32_t used = 0;
    for (size_t i = 0; i < CNJ_SLOT_COUNT; i++) {
        if (!add_map(group, effect, i, (cnj_image_use){CNJ_AS_IS, 0}, subject)) return false;
        if (!effect->slots[i]) continue;
        uint32_t set = effect->slots[i]->uv_set, channel = 0;
        while (channel < used && effect->uv_sets[channel] != set) channel++;
        if (channel == CNJ_UV_CHANNELS) {
            CNJ_NOTE(group, UV_SET_MISMATCH, 1, .subject = subject, .detail = ingot__cnj.slots[i].gltf_name);
            continue;
        }
        effect->uv_sets[channel] = set;
        effect->channels[i] = channel;
        used = MAX(used, channel + 1);
    }
    const ingot_material *material = effect->material;
    CNJ_NOTE(group, MATERIAL_MODEL, (material->features & ~(uint32_t)HELD_FEATURES) != 0, .subject = subject,
             .detail = *material->name ? material->name : NULL);
    CNJ_NOTE(group, TRANSMISSION, material->transmission > 0, .subject = subject, .worst = material->transmission);
    CNJ_NOTE(group, TRANSMISSION_TEXTURE, ingot_material_slot(material, INGOT_ROLE_TRANSMISSION) != NULL,
             .subject = subject);
    return true;
}

bool ingot__cnj_choose_base_map(cnj_group *group, cnj_effect *effect, cnj_image_use use, const char *subject) {
    static const ingot_texture_slot plain = {.scale = {1, 1}};
    if (!add_map(group, effect, CNJ_SLOT_BASE_COLOR, use, subject)) return false;
    const ingot_texture_slot *base = effect->slots[CNJ_SLOT_BASE_COLOR];
    if (!base) return true;
    effect->uv_sets[0] = base->uv_set;
    effect->baked = cnj_transforms_differ(base, &plain) ? base : NULL;
    CNJ_NOTE(group, TRANSFORM_BAKED, effect->baked != NULL, .subject = subject);
    return true;
}

static bool choose_unlit_maps(cnj_group *group, cnj_effect *effect, bool can_be_dual, const char *subject) {
    CNJ_NOTE(group, UNLIT_STATE, effect->material->alpha_mode != INGOT_ALPHA_OPAQUE, .subject = subject,
             .detail = ingot__cnj.alpha_modes[effect->material->alpha_mode]);
    CNJ_NOTE(group, UNLIT_STATE, effect->material->double_sided, .subject = subject, .detail = "double-sided");
    if (!ingot__cnj_choose_base_map(group, effect, (cnj_image_use){CNJ_AS_IS, 0}, subject)) return false;
    const ingot_texture_slot *base = effect->slots[CNJ_SLOT_BASE_COLOR];
    if (!base) return true;
    if (can_be_dual && !add_map(group, effect, CNJ_SLOT_OCCLUSION, (cnj_image_use){CNJ_HALVED, 0}, subject))
        return false;
    const ingot_texture_slot *second = effect->slots[CNJ_SLOT_OCCLUSION];
    CNJ_NOTE(group, UV_SET_MISMATCH, second && (second->uv_set != base->uv_set || cnj_transforms_differ(second, base)),
             .subject = subject, .detail = ingot__cnj.slots[CNJ_SLOT_OCCLUSION].gltf_name);
    return true;
}

// The smallest layout of the effect that has all that is needed. Without colours, BasicEffect keeps its normals.
static const cnj_layout *choose_layout(cnj_effect_type type, bool has_colors, bool has_second_channel) {
    for (uint32_t i = 0;; i++) {
        const cnj_layout *layout = ingot__cnj_layout_at(i);
        assert(layout);  // Every effect has a layout for all that can be asked of it.
        if (layout->effect_type != type || !layout->uv[0] || (has_second_channel && !layout->uv[1])) continue;
        if (has_colors ? layout->color != 0 : !layout->color || layout->normal) return layout;
    }
}

bool ingot__cnj_choose_effect(cnj_group *group, cnj_effect *effect, const ingot_primitive *primitive, uint32_t material,
                              const char *subject) {
    *effect = (cnj_effect){.material = &group->converter->model->materials[material], .uv_sets = {0, INGOT_NONE}};
    bool is_skinned = group->skin != INGOT_NONE && primitive->influence_set_count > 0;
    cnj_effect_type type = is_skinned ? CNJ_SKINNED_PBR_EFFECT : CNJ_PBR_EFFECT;
    if (effect->material->features & INGOT_FEATURE_UNLIT) {
        if (!choose_unlit_maps(group, effect, !is_skinned && !primitive->colors, subject)) return false;
        type = is_skinned ? CNJ_SKINNED_EFFECT : CNJ_BASIC_EFFECT;
        if (effect->slots[CNJ_SLOT_OCCLUSION]) type = CNJ_DUAL_TEXTURE_EFFECT;
    } else if (!choose_pbr_maps(group, effect, subject)) {
        return false;
    }
    effect->layout = choose_layout(type, primitive->colors != NULL, effect->uv_sets[1] != INGOT_NONE);
    return true;
}
