// Copies a model's materials into a flat scene's fixed-size records, with a texture record for each slot that has an
// image. A flat vertex holds two UV sets, so each material chooses the two that it needs.
#include "base/vector.h"
#include "pack/flat_scene.h"

static bool has_image(const ingot_texture_slot *slot) {
    return slot->status == INGOT_IMAGE_OK;
}

void ingot__flat_uv_sets(uint32_t sets[2], const ingot_material *material) {
    const ingot_texture_slot *slots = material->slots;
    bool taken[2] = {false, false};
    sets[0] = 0;
    sets[1] = 1;
    for (uint32_t i = 0; i < material->slot_count; i++) {
        if (has_image(&slots[i]) && slots[i].uv_set < 2) taken[slots[i].uv_set] = true;
    }
    for (uint32_t i = 0; i < material->slot_count; i++) {
        if (!has_image(&slots[i]) || slots[i].uv_set == sets[0] || slots[i].uv_set == sets[1]) continue;
        size_t free_place = taken[1] ? 0 : 1;
        if (!taken[free_place]) sets[free_place] = slots[i].uv_set;
        taken[free_place] = true;
    }
}

static ingot_flat_texture flatten_slot(const ingot_model *model, const ingot_texture_slot *slot) {
    const ingot_sampler *sampler = &model->samplers[slot->sampler];
    double sine = 0, cosine = 0;
    ingot__sine_and_cosine(&sine, &cosine, slot->rotation);
    return (ingot_flat_texture){
        .u_transform = {(float)(cosine * slot->scale.x), (float)(sine * slot->scale.y), slot->offset.x},
        .v_transform = {(float)(-sine * slot->scale.x), (float)(cosine * slot->scale.y), slot->offset.y},
        .wrap_s = sampler->wrap_s,
        .wrap_t = sampler->wrap_t,
        .mag_filter = sampler->mag_filter,
        .min_filter = sampler->min_filter,
        .color_space = slot->color_space,
        .role = slot->role,
    };
}

static uint32_t find_texture(const ingot_flat_scene *scene, uint32_t first, ingot_texture_role role) {
    for (uint32_t i = first; i < scene->texture_count; i++) {
        if (scene->textures[i].role == role) return i;
    }
    return INGOT_NONE;
}

// Its textures are the scene's last, from `first` on.
static ingot_flat_material flatten_material(const ingot_flat_scene *scene, const ingot_material *from, uint32_t first) {
    const ingot_vec3 brightest = {FLT_MAX, FLT_MAX, FLT_MAX};
    return (ingot_flat_material){
        .base_color = from->base_color,
        .emissive = vec3_min(vec3_scale(from->emissive, from->emissive_strength), brightest),
        .alpha_cutoff = from->alpha_cutoff,
        .attenuation_color = from->attenuation_color,
        .attenuation_distance = from->attenuation_distance,
        .specular_color = from->specular_color,
        .specular = from->specular,
        .metallic = from->metallic,
        .roughness = from->roughness,
        .normal_scale = from->normal_scale,
        .occlusion_strength = from->occlusion_strength,
        .ior = from->ior,
        .transmission = from->transmission,
        .thickness = from->thickness,
        .clearcoat = from->clearcoat,
        .clearcoat_roughness = from->clearcoat_roughness,
        .alpha_mode = from->alpha_mode,
        .double_sided = from->double_sided,
        .features = from->features,
        .base_color_texture = find_texture(scene, first, INGOT_ROLE_BASE_COLOR),
        .metallic_roughness_texture = find_texture(scene, first, INGOT_ROLE_METALLIC_ROUGHNESS),
        .normal_texture = find_texture(scene, first, INGOT_ROLE_NORMAL),
        .occlusion_texture = find_texture(scene, first, INGOT_ROLE_OCCLUSION),
        .emissive_texture = find_texture(scene, first, INGOT_ROLE_EMISSIVE),
        .transmission_texture = find_texture(scene, first, INGOT_ROLE_TRANSMISSION),
        .first_texture = first,
        .texture_count = scene->texture_count - first,
        .sheen_color = from->sheen_color,
        .sheen_roughness = from->sheen_roughness,
    };
}

static ingot_flat_layers flatten_layers(const ingot_material *from) {
    return (ingot_flat_layers){
        .diffuse_transmission_color = from->diffuse_transmission_color,
        .diffuse_transmission = from->diffuse_transmission,
        .iridescence = from->iridescence,
        .iridescence_ior = from->iridescence_ior,
        .iridescence_thickness_min = from->iridescence_thickness_min,
        .iridescence_thickness_max = from->iridescence_thickness_max,
        .anisotropy_strength = from->anisotropy_strength,
        .anisotropy_rotation = from->anisotropy_rotation,
        .dispersion = from->dispersion,
        .clearcoat_normal_scale = from->clearcoat_normal_scale,
    };
}

// `flat_images` has the scene's index for each of the model's images, or INGOT_NONE so far. All arrays have room.
static void add_textures(ingot_flat_scene *scene, ingot_flat_part *part, const ingot_model *model,
                         const ingot_material *material, uint32_t *flat_images) {
    uint32_t sets[2];
    ingot__flat_uv_sets(sets, material);
    for (uint32_t i = 0; i < material->slot_count; i++) {
        const ingot_texture_slot *slot = &material->slots[i];
        if (!has_image(slot)) continue;
        if (flat_images[slot->image] == INGOT_NONE) {
            flat_images[slot->image] = scene->image_count;
            scene->images[scene->image_count++] = (ingot_flat_image){part->index, slot->image};
        }
        assert(scene->texture_count < scene->capacities[FLAT_TEXTURES]);
        ingot_flat_texture *texture = &scene->textures[scene->texture_count++];
        *texture = flatten_slot(model, slot);
        texture->image = flat_images[slot->image];
        texture->uv_set = slot->uv_set == sets[1];
        part->approximated_textures += slot->uv_set != sets[texture->uv_set];
    }
}

bool ingot__flat_add_materials(job *work, ingot_flat_scene *scene, ingot_flat_part *part, const ingot_model *model,
                               const ingot_material *materials) {
    uint32_t *flat_images = NEW(&work->scratch, uint32_t, model->image_count);
    if (!flat_images || !ingot__flat_reserve(work, scene, FLAT_MATERIALS, model->material_count) ||
        !ingot__flat_reserve(work, scene, FLAT_LAYERS, model->material_count) ||
        !ingot__flat_reserve(work, scene, FLAT_IMAGES, model->image_count)) {
        return false;
    }
    memset(flat_images, 0xff, model->image_count * sizeof *flat_images);
    part->first_material = scene->material_count;
    part->material_count = model->material_count;
    for (uint32_t i = 0; i < model->material_count; i++) {
        if (!ingot__flat_reserve(work, scene, FLAT_TEXTURES, materials[i].slot_count)) return false;
        uint32_t first_texture = scene->texture_count;
        add_textures(scene, part, model, &materials[i], flat_images);
        scene->layers[scene->material_count] = flatten_layers(&materials[i]);
        scene->materials[scene->material_count++] = flatten_material(scene, &materials[i], first_texture);
    }
    return true;
}
