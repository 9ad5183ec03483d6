// Turns a material into a BasicEffect or a SkinnedEffect, and notes what those cannot hold.
#include "base/vector.h"
#include "formats/xna/xnb/model.h"
#include "image/texels.h"
#include "model/derive.h"

#define XNB_MAX_SPECULAR_POWER 256.0F

static float xnb_channel(const cnj_converter *converter, float linear) {
    return (float)linear_to_code(MAX(linear, 0), &converter->srgb) / 255;
}

ingot_vec3 ingot__xnb_color(const cnj_converter *converter, ingot_vec3 linear) {
    return (ingot_vec3){xnb_channel(converter, linear.x), xnb_channel(converter, linear.y),
                        xnb_channel(converter, linear.z)};
}

// All have normals and UVs, so that a game can turn lighting on, or set a texture, for any effect.
static const cnj_layout *xnb_layout(bool is_skinned, bool has_colors) {
    static const cnj_layout layouts[2][2] = {
        {{32, CNJ_BASIC_EFFECT, .normal = 12, .uv = {24}},
         {36, CNJ_BASIC_EFFECT, .normal = 12, .uv = {24}, .color = 32}},
        {{52, CNJ_SKINNED_EFFECT, .normal = 12, .uv = {24}, .weights = 32, .joints = 48},
         {56, CNJ_SKINNED_EFFECT, .normal = 12, .uv = {24}, .weights = 32, .joints = 48, .color = 52}}};
    return &layouts[is_skinned][has_colors];
}

// XNA blends premultiplied colours, and these effects have no alpha test. So the texture holds the alpha mode.
static cnj_image_use xnb_image_use(const ingot_material *material) {
    if (material->alpha_mode == INGOT_ALPHA_OPAQUE) return (cnj_image_use){CNJ_OPAQUE, 0};
    if (material->alpha_mode == INGOT_ALPHA_BLEND) return (cnj_image_use){CNJ_PREMULTIPLIED, 0};
    uint32_t threshold = 0;
    while (threshold < 256 && (float)threshold / 255 * material->base_color.w < material->alpha_cutoff) threshold++;
    return (cnj_image_use){CNJ_MASKED, threshold};
}

static void xnb_set_colors(const cnj_converter *converter, xnb_effect *effect, const ingot_material *material) {
    ingot_vec3 base = {material->base_color.x, material->base_color.y, material->base_color.z};
    effect->alpha = material->alpha_mode == INGOT_ALPHA_BLEND ? material->base_color.w
                    : material->alpha_mode == INGOT_ALPHA_MASK
                        ? (float)(material->base_color.w >= material->alpha_cutoff)
                        : 1;
    // The emissive colour is multiplied by the texture and never lit. SkinnedEffect has no other way to be unlit.
    if (material->features & INGOT_FEATURE_UNLIT) {
        effect->emissive = ingot__xnb_color(converter, base);
        effect->specular_power = 1;
        return;
    }
    effect->alpha *= 1 - material->transmission;
    effect->diffuse = ingot__xnb_color(converter, base);
    // Without its map, the factor would make the whole surface glow.
    if (!ingot_material_slot(material, INGOT_ROLE_EMISSIVE))
        effect->emissive = ingot__xnb_color(converter, vec3_scale(material->emissive, material->emissive_strength));
    float dielectric = DIELECTRIC_SPECULAR * (1 - material->metallic), roughness = material->roughness;
    ingot_vec3 reflectance =
        vec3_add(vec3_scale(base, material->metallic), (ingot_vec3){dielectric, dielectric, dielectric});
    effect->specular = vec3_scale(ingot__xnb_color(converter, reflectance), 1 - roughness);
    // The Blinn-Phong exponent whose highlight is as wide as GGX's, after Walter et al. 2007.
    float width = MAX(roughness * roughness, 0.01F), power = 2 / (width * width) - 2;
    effect->specular_power = MIN(MAX(power, 1), XNB_MAX_SPECULAR_POWER);
}

static void xnb_note_material(cnj_group *group, const cnj_effect *maps, const char *subject) {
    const ingot_material *material = maps->material;
    CNJ_NOTE(group, PBR, !(material->features & INGOT_FEATURE_UNLIT), .detail = subject);
    CNJ_NOTE(group, TRANSMISSION, material->transmission > 0, .subject = subject, .worst = material->transmission);
    for (uint32_t i = 0; i < material->slot_count; i++) {
        ingot_texture_role role = material->slots[i].role;
        // A diffuse map is the base colour map as well.
        CNJ_NOTE(group, MAPS, role != INGOT_ROLE_BASE_COLOR && role != INGOT_ROLE_GLOSS_DIFFUSE, .subject = subject,
                 .detail = ingot_texture_role_at(role)->name);
    }
    CNJ_NOTE(group, RENDER_STATE, material->alpha_mode != INGOT_ALPHA_OPAQUE, .subject = subject,
             .detail = ingot__cnj.alpha_modes[material->alpha_mode]);
    CNJ_NOTE(group, RENDER_STATE, material->double_sided, .subject = subject, .detail = "double-sided");
    const ingot_texture_slot *slot = maps->slots[CNJ_SLOT_BASE_COLOR];
    const ingot_sampler *sampler = slot ? &group->converter->model->samplers[slot->sampler] : NULL;
    bool is_default = !sampler || (sampler->wrap_s == INGOT_WRAP_REPEAT && sampler->wrap_t == INGOT_WRAP_REPEAT &&
                                   ingot__cnj_filter_number(sampler) == 0);
    CNJ_NOTE(group, RENDER_STATE, !is_default, .subject = subject, .detail = "sampler");
    CNJ_NOTE(group, SKINNED_COLORS, maps->layout->joints && maps->layout->color, .subject = subject);
}

static bool xnb_make_effect(cnj_group *group, xnb_effect *effect, uint32_t index, const cnj_layout *layout) {
    cnj_converter *converter = group->converter;
    const ingot_material *material = &converter->model->materials[index];
    const char *subject =
        *material->name ? ingot__cnj_cut(converter, material->name) : ingot__cnj_format(converter, "material%u", index);
    effect->maps = (cnj_effect){.material = material, .layout = layout, .uv_sets = {0, INGOT_NONE}};
    if (!ingot__cnj_choose_base_map(group, &effect->maps, xnb_image_use(material), subject)) return false;
    const char *texture = effect->maps.files[CNJ_SLOT_BASE_COLOR];
    // SkinnedEffect always samples its texture, and is black without one.
    if (!texture && layout->joints && !ingot__cnj_white_file(group, &texture)) return false;
    effect->texture = texture ? texture : "";
    xnb_set_colors(converter, effect, material);
    xnb_note_material(group, &effect->maps, subject);
    return true;
}

uint32_t ingot__xnb_add_effect(xnb_model *model, const ingot_primitive *primitive, bool is_skinned) {
    const cnj_layout *layout = xnb_layout(is_skinned, primitive->colors != NULL);
    uint32_t key[] = {primitive->material, layout->stride};
    bool is_new;
    xnb_effect *effect =
        KEYED_ITEM(&model->group->converter->work->scratch, &model->effects, xnb_effect, key, sizeof key, &is_new);
    if (!effect || (is_new && !xnb_make_effect(model->group, effect, primitive->material, layout))) return INGOT_NONE;
    return (uint32_t)(effect - (xnb_effect *)model->effects.list.items);
}
