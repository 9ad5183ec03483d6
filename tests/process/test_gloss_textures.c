// The step convert_gloss.
#include "support/processing.h"
#include "support/textured.h"

#define GLOSSY(members) "{'extensions':{'KHR_materials_pbrSpecularGlossiness':{" members "}}}"
#define DIFFUSE "'diffuseTexture':{'index':0}"
#define SPECULAR "'specularGlossinessTexture':{'index':1}"

// Gold, and then red plastic: a specular colour of 56 is a dielectric's 4%.
static const uint8_t DIFFUSE_TEXELS[] = {0, 0, 0, 255, 200, 30, 30, 100};
static const uint8_t SPECULAR_TEXELS[] = {255, 226, 155, 204, 56, 56, 56, 51};

static const ingot_model *load_glossy(const char *materials) {
    return LOAD_TEXTURED(materials, png_of_texels(DIFFUSE_TEXELS, 2, 1), png_of_texels(SPECULAR_TEXELS, 2, 1));
}

static const ingot_model *convert(const ingot_model *source) {
    return replace_model(source, (ingot_process_options){.convert_gloss = true});
}

static void check_texels(const ingot_model *model, uint32_t material, ingot_texture_role role, const int *expected) {
    uint8_t *rgba = texels_in_role(model, material, role);
    for (size_t i = 0; i < 8; i++) assert_near(rgba[i], expected[i], 1);
    free(rgba);
}

TEST(gold_becomes_metal_and_plastic_does_not) {
    const ingot_model *model = convert(load_glossy(GLOSSY(DIFFUSE "," SPECULAR)));
    const ingot_material *material = model->materials;
    check_texels(model, 0, INGOT_ROLE_BASE_COLOR, (int[]){255, 226, 155, 255, 200, 30, 30, 100});
    check_texels(model, 0, INGOT_ROLE_METALLIC_ROUGHNESS, (int[]){255, 51, 255, 255, 255, 204, 0, 255});
    assert_floats(&material->base_color, 0, 1, 1, 1, 1);
    assert_true(material->metallic == 1 && material->roughness == 1);
    assert_false(material->features & INGOT_FEATURE_SPECULAR_GLOSSINESS);
    assert_true(material->slot_count == 2 && model->image_count == 2 && model->texture_count == 2);
    assert_reported_at(model, "gloss-textures-converted", "/materials/0");

    uint64_t hash = ingot_model_hash(model);
    model = convert(model);
    assert_int_equal(ingot_model_hash(model), hash);
    ingot_free(model);
}

TEST(factors_are_baked_in_but_opacity_stays_a_factor) {
    const ingot_model *model =
        convert(load_glossy(GLOSSY(SPECULAR ",'diffuseFactor':[0,0,0,0.5],'glossinessFactor':0.5")));
    check_texels(model, 0, INGOT_ROLE_BASE_COLOR, (int[]){255, 226, 155, 255, 0, 0, 0, 255});
    check_texels(model, 0, INGOT_ROLE_METALLIC_ROUGHNESS, (int[]){255, 153, 255, 255, 255, 230, 0, 255});
    assert_floats(&model->materials[0].base_color, 0, 1, 1, 1, 0.5);
    ingot_free(model);
}

TEST(equal_materials_share_their_images_and_other_users_keep_theirs) {
    const ingot_model *model =
        load_glossy(GLOSSY(DIFFUSE "," SPECULAR) "," GLOSSY(DIFFUSE "," SPECULAR) ",{'emissiveTexture':{'index':0}}");
    const uint8_t *diffuse = model->images[0].data;
    model = convert(model);
    assert_int_equal(model->image_count, 3);
    assert_ptr_equal(image_in_role(model, 0, INGOT_ROLE_BASE_COLOR), image_in_role(model, 1, INGOT_ROLE_BASE_COLOR));
    assert_ptr_equal(image_in_role(model, 2, INGOT_ROLE_EMISSIVE)->data, diffuse);
    ingot_free(model);
}

TEST(textures_of_two_sizes_meet_at_the_larger) {
    const ingot_model *model = convert(
        LOAD_TEXTURED(GLOSSY(DIFFUSE "," SPECULAR), paint_png(paint_photo, 8, 2), paint_png(paint_photo, 3, 5)));
    const ingot_image *image = image_in_role(model, 0, INGOT_ROLE_METALLIC_ROUGHNESS);
    assert_true(image->width == 8 && image->height == 5);
    ingot_free(model);
}

TEST(a_matte_material_needs_no_new_image) {
    const ingot_model *model = load_glossy(GLOSSY(DIFFUSE ",'specularFactor':[0,0,0]"));
    uint64_t hash = ingot_model_hash(model);
    model = convert(model);
    assert_int_equal(ingot_model_hash(model), hash);
    ingot_free(model);
}

TEST(what_cannot_be_converted_is_a_warning) {
    const ingot_model *model =
        convert(load_glossy(GLOSSY(DIFFUSE ",'specularGlossinessTexture':{'index':1,'texCoord':1}")));
    assert_contains(assert_reported_at(model, "gloss-textures-not-converted", "/materials/0")->message, "UV sets");
    assert_true(model->materials[0].features & INGOT_FEATURE_SPECULAR_GLOSSINESS);
    ingot_free(model);

    test_bytes cut_short = frame_test_png(&(test_png){8, 8, 6, .bit_depth = 8}, "too few", 7);
    model = convert(LOAD_TEXTURED(GLOSSY(DIFFUSE "," SPECULAR), paint_png(paint_photo, 8, 8), cut_short));
    assert_contains(assert_reported_at(model, "gloss-textures-not-converted", "/materials/0")->message, "damaged");
    assert_int_equal(model->image_count, 2);
    ingot_free(model);
}

int main(void) {
    if (!INGOT_HAVE_PNG) return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gold_becomes_metal_and_plastic_does_not),
        cmocka_unit_test(factors_are_baked_in_but_opacity_stays_a_factor),
        cmocka_unit_test(equal_materials_share_their_images_and_other_users_keep_theirs),
        cmocka_unit_test(textures_of_two_sizes_meet_at_the_larger),
        cmocka_unit_test(a_matte_material_needs_no_new_image),
        cmocka_unit_test(what_cannot_be_converted_is_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
