// material.h: materials, their slots and tables, textures, samplers and encoded images.
#include "check.h"

static void check_factors(const ingot_material *all) {
    CHECK(same(all->name, "Everything") && all->alpha_mode == INGOT_ALPHA_MASK && all->double_sided);
    CHECK_MARKED(all, "material");
    CHECK(all->features ==
          (INGOT_FEATURE_ANISOTROPY | INGOT_FEATURE_CLEARCOAT | INGOT_FEATURE_DIFFUSE_TRANSMISSION |
           INGOT_FEATURE_DISPERSION | INGOT_FEATURE_EMISSIVE_STRENGTH | INGOT_FEATURE_IOR | INGOT_FEATURE_IRIDESCENCE |
           INGOT_FEATURE_SHEEN | INGOT_FEATURE_SPECULAR | INGOT_FEATURE_TRANSMISSION | INGOT_FEATURE_VOLUME));
    CHECK_FLOATS(&all->base_color, 1, 0.5, 0.25, 1);
    CHECK(all->metallic == 0.125 && all->roughness == 0.75 && all->normal_scale == 2 && all->occlusion_strength == 0.5);
    CHECK_FLOATS(&all->emissive, 0, 0.125, 0);
    CHECK(all->emissive_strength == 8 && all->alpha_cutoff == 0.25);
    CHECK(all->anisotropy_strength == 0.5 && all->anisotropy_rotation == 1.5);
    CHECK(all->clearcoat == 0.25 && all->clearcoat_roughness == 0.125 && all->clearcoat_normal_scale == 3);
    CHECK(all->diffuse_transmission == 0.375 && all->dispersion == 4 && all->ior == 1.25);
    CHECK_FLOATS(&all->diffuse_transmission_color, 1, 0.5, 0);
    CHECK(all->iridescence == 0.625 && all->iridescence_ior == 1.75);
    CHECK(all->iridescence_thickness_min == 50 && all->iridescence_thickness_max == 600);
    CHECK_FLOATS(&all->sheen_color, 0, 0.5, 1);
    CHECK(all->sheen_roughness == 0.875 && all->specular == 0.5);
    CHECK_FLOATS(&all->specular_color, 0.5, 1, 1);
    CHECK(all->transmission == 0.75 && all->thickness == 2 && all->attenuation_distance == 5);
    CHECK_FLOATS(&all->attenuation_color, 1, 1, 0.5);
}

static void check_slots(const ingot_material *all) {
    static const ingot_texture_role roles[] = {
        INGOT_ROLE_BASE_COLOR,
        INGOT_ROLE_METALLIC_ROUGHNESS,
        INGOT_ROLE_NORMAL,
        INGOT_ROLE_OCCLUSION,
        INGOT_ROLE_EMISSIVE,
        INGOT_ROLE_ANISOTROPY,
        INGOT_ROLE_CLEARCOAT,
        INGOT_ROLE_CLEARCOAT_ROUGHNESS,
        INGOT_ROLE_CLEARCOAT_NORMAL,
        INGOT_ROLE_DIFFUSE_TRANSMISSION,
        INGOT_ROLE_DIFFUSE_TRANSMISSION_COLOR,
        INGOT_ROLE_IRIDESCENCE,
        INGOT_ROLE_IRIDESCENCE_THICKNESS,
        INGOT_ROLE_SHEEN_COLOR,
        INGOT_ROLE_SHEEN_ROUGHNESS,
        INGOT_ROLE_SPECULAR,
        INGOT_ROLE_SPECULAR_COLOR,
        INGOT_ROLE_TRANSMISSION,
        INGOT_ROLE_THICKNESS,
    };
    CHECK(all->slot_count == COUNT(roles));
    for (size_t i = 0; i < COUNT(roles); i++)
        CHECK(all->slots[i].role == roles[i] && ingot_material_slot(all, roles[i]) == &all->slots[i]);
    const ingot_texture_slot *color = &all->slots[0], *data = &all->slots[1];
    CHECK(color->color_space == INGOT_COLOR_SPACE_SRGB && data->color_space == INGOT_COLOR_SPACE_LINEAR);
    CHECK(color->status == INGOT_IMAGE_OK && color->texture == 0 && color->image == 0 && color->sampler == 0);
    CHECK(color->uv_set == 0 && data->rotation == 0.5);
    CHECK_FLOATS(&color->offset, 0.5, 0.25);
    CHECK_FLOATS(&color->scale, 2, 4);
}

static void check_other_materials(const ingot_model *model) {
    const ingot_material *glossy = &model->materials[GLOSSY];
    CHECK(glossy->features == INGOT_FEATURE_SPECULAR_GLOSSINESS && glossy->alpha_mode == INGOT_ALPHA_BLEND);
    CHECK_FLOATS(&glossy->gloss_diffuse, 0.5, 0.5, 0.5, 1);
    CHECK_FLOATS(&glossy->gloss_specular, 0, 0, 0.25);
    CHECK(glossy->glossiness == 0.25 && ingot_material_slot(glossy, INGOT_ROLE_GLOSS_SPECULAR)->texture == 2);
    CHECK(ingot_material_slot(glossy, INGOT_ROLE_GLOSS_DIFFUSE)->status == INGOT_IMAGE_MISSING);
    CHECK(model->materials[UNLIT].features == INGOT_FEATURE_UNLIT &&
          model->materials[RED].alpha_mode == INGOT_ALPHA_OPAQUE);
    CHECK(model->material_count == 5 && model->default_material == 4);
}

static void check_textures(const ingot_model *model) {
    const ingot_texture *paint = model->textures;
    CHECK(model->texture_count == 4 && same(paint->name, "Paint") && paint->sampler == 0 && paint->image == 0);
    CHECK(paint->fallback_image == 0 && paint->ktx2_image == 1 && paint->webp_image == INGOT_NONE);
    CHECK_MARKED(paint, "texture");

    const ingot_sampler *samplers = model->samplers, *standard = &samplers[model->default_sampler];
    CHECK(model->sampler_count == 5 && same(samplers[0].name, "Crisp"));
    CHECK_MARKED(samplers, "sampler");
    CHECK(samplers[0].wrap_s == INGOT_WRAP_CLAMP_TO_EDGE && samplers[0].wrap_t == INGOT_WRAP_MIRRORED_REPEAT);
    CHECK(samplers[0].mag_filter == INGOT_FILTER_NEAREST &&
          samplers[0].min_filter == INGOT_FILTER_NEAREST_MIPMAP_NEAREST);
    CHECK(samplers[1].mag_filter == INGOT_FILTER_LINEAR &&
          samplers[1].min_filter == INGOT_FILTER_LINEAR_MIPMAP_NEAREST);
    CHECK(samplers[2].min_filter == INGOT_FILTER_NEAREST_MIPMAP_LINEAR);
    CHECK(samplers[3].min_filter == INGOT_FILTER_LINEAR_MIPMAP_LINEAR);
    CHECK(standard->min_filter == INGOT_FILTER_UNSPECIFIED && standard->wrap_s == INGOT_WRAP_REPEAT);
}

static void check_images(const ingot_model *model) {
    const ingot_image *png = model->images, *absent = &model->images[2];
    CHECK(model->image_count == 4 && same(png->name, "RedBlue") && png->format == INGOT_IMAGE_FORMAT_PNG);
    CHECK(png->width == 2 && png->height == 1 && png->bit_depth == 8 && png->has_alpha);
    CHECK(png->size == 71 && memcmp(png->data, "\x89PNG", 4) == 0);
    CHECK_MARKED(png, "image");
    CHECK(model->images[1].format == INGOT_IMAGE_FORMAT_KTX2 && model->images[3].status == INGOT_IMAGE_BROKEN);
    CHECK(same(absent->uri, "absent.png") && absent->format == INGOT_IMAGE_FORMAT_UNKNOWN);
}

static void check_tables(void) {
    const ingot_material_parameter_info *color = ingot_material_parameter_at(0);
    CHECK(same(color->name, "base_color") && same(color->pointer, "/pbrMetallicRoughness/baseColorFactor"));
    CHECK(color->feature == 0 && color->offset == offsetof(ingot_material, base_color) && color->component_count == 4);
    CHECK(color->default_value == 1 && color->min == 0 && color->max == 1 && !color->is_length);
    const ingot_texture_role_info *role = ingot_texture_role_at(INGOT_ROLE_CLEARCOAT_NORMAL);
    CHECK(same(role->name, "clearcoat_normal") && strstr(role->pointer, "/clearcoatNormalTexture"));
    CHECK(role->feature == INGOT_FEATURE_CLEARCOAT && role->color_space == INGOT_COLOR_SPACE_LINEAR &&
          role->is_normal_map);
    CHECK(!ingot_material_parameter_at(INGOT_NONE) && !ingot_texture_role_at(INGOT_NONE));
}

int main(void) {
    const ingot_model *model = load(SCENE, NULL);
    check_factors(&model->materials[EVERYTHING]);
    check_slots(&model->materials[EVERYTHING]);
    check_other_materials(model);
    check_textures(model);
    check_images(model);
    check_tables();
    ingot_free(model);
    return 0;
}
