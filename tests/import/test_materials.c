// Materials and their extensions, by value. The tables here follow the specifications, apart from the library's own.
#include "support/document.h"
#include "support/images.h"

typedef struct factor {
    const char *extension, *key;  // KHR_materials_ and this; "" for pbrMetallicRoughness, NULL for the material itself.
    size_t offset, count;
    float default_value;
    uint32_t feature;
} factor;

#define FACTOR(extension, key, field, default_value, feature)                                                    \
    {                                                                                                            \
        extension, key, offsetof(ingot_material, field), sizeof(((ingot_material *)0)->field) / (sizeof(float)), \
            default_value, feature                                                                               \
    }

static const factor FACTORS[] = {
    FACTOR("", "baseColorFactor", base_color, 1, 0),
    FACTOR("", "metallicFactor", metallic, 1, 0),
    FACTOR("", "roughnessFactor", roughness, 1, 0),
    FACTOR(NULL, "emissiveFactor", emissive, 0, 0),
    FACTOR(NULL, "alphaCutoff", alpha_cutoff, 0.5F, 0),
    FACTOR("anisotropy", "anisotropyStrength", anisotropy_strength, 0, INGOT_FEATURE_ANISOTROPY),
    FACTOR("anisotropy", "anisotropyRotation", anisotropy_rotation, 0, INGOT_FEATURE_ANISOTROPY),
    FACTOR("clearcoat", "clearcoatFactor", clearcoat, 0, INGOT_FEATURE_CLEARCOAT),
    FACTOR("clearcoat", "clearcoatRoughnessFactor", clearcoat_roughness, 0, INGOT_FEATURE_CLEARCOAT),
    FACTOR("diffuse_transmission", "diffuseTransmissionFactor", diffuse_transmission, 0,
           INGOT_FEATURE_DIFFUSE_TRANSMISSION),
    FACTOR("diffuse_transmission", "diffuseTransmissionColorFactor", diffuse_transmission_color, 1,
           INGOT_FEATURE_DIFFUSE_TRANSMISSION),
    FACTOR("dispersion", "dispersion", dispersion, 0, INGOT_FEATURE_DISPERSION),
    FACTOR("emissive_strength", "emissiveStrength", emissive_strength, 1, INGOT_FEATURE_EMISSIVE_STRENGTH),
    FACTOR("ior", "ior", ior, 1.5F, INGOT_FEATURE_IOR),
    FACTOR("iridescence", "iridescenceFactor", iridescence, 0, INGOT_FEATURE_IRIDESCENCE),
    FACTOR("iridescence", "iridescenceIor", iridescence_ior, 1.3F, INGOT_FEATURE_IRIDESCENCE),
    FACTOR("iridescence", "iridescenceThicknessMinimum", iridescence_thickness_min, 100, INGOT_FEATURE_IRIDESCENCE),
    FACTOR("iridescence", "iridescenceThicknessMaximum", iridescence_thickness_max, 400, INGOT_FEATURE_IRIDESCENCE),
    FACTOR("sheen", "sheenColorFactor", sheen_color, 0, INGOT_FEATURE_SHEEN),
    FACTOR("sheen", "sheenRoughnessFactor", sheen_roughness, 0, INGOT_FEATURE_SHEEN),
    FACTOR("specular", "specularFactor", specular, 1, INGOT_FEATURE_SPECULAR),
    FACTOR("specular", "specularColorFactor", specular_color, 1, INGOT_FEATURE_SPECULAR),
    FACTOR("transmission", "transmissionFactor", transmission, 0, INGOT_FEATURE_TRANSMISSION),
    FACTOR("volume", "thicknessFactor", thickness, 0, INGOT_FEATURE_VOLUME),
    FACTOR("volume", "attenuationDistance", attenuation_distance, 0, INGOT_FEATURE_VOLUME),
    FACTOR("volume", "attenuationColor", attenuation_color, 1, INGOT_FEATURE_VOLUME),
    FACTOR("pbrSpecularGlossiness", "diffuseFactor", gloss_diffuse, 1, INGOT_FEATURE_SPECULAR_GLOSSINESS),
    FACTOR("pbrSpecularGlossiness", "specularFactor", gloss_specular, 1, INGOT_FEATURE_SPECULAR_GLOSSINESS),
    FACTOR("pbrSpecularGlossiness", "glossinessFactor", glossiness, 1, INGOT_FEATURE_SPECULAR_GLOSSINESS),
};

// One material with `members` in the given place. Texture 1 has image 0 and sampler 0, and texture 0 has neither.
static const ingot_model *load_material(const char *extension, const char *members) {
    test_document doc = {0};
    test_bytes png = make_test_png(&(test_png){.width = 3, .height = 2, .color_type = 6}), json = {0};
    add_view(&doc, png.data, png.size, "");
    append_json(
        &json,
        "'images':[{'bufferView':0,'mimeType':'image/png'}],'textures':[{},{'source':0,'sampler':0}],"
        "'samplers':[{'magFilter':9728,'minFilter':9986,'wrapT':33648}],'extensionsUsed':['KHR_texture_transform'");
    if (extension && *extension) {
        append_json(&json, ",'KHR_materials_%s'],'materials':[{'extensions':{'KHR_materials_%s':{%s}}}]", extension,
                    extension, members);
    } else {
        append_json(&json, extension ? "],'materials':[{'pbrMetallicRoughness':{%s}}]" : "],'materials':[{%s}]",
                    members);
    }
    const ingot_model *model = load_document(&doc, json.data, NULL);
    free(png.data);
    free(json.data);
    return model;
}

static float component_of(const ingot_material *material, const factor *row, size_t k) {
    return ((const float *)((const char *)material + row->offset))[k];
}

static float chosen_value(const factor *row, size_t k) {
    return (row->default_value > 1 ? 101 : 0) + 0.125F * (float)(k + 1);
}

// Every factor but `set` must have its default.
static void check_factors(const ingot_material *material, const factor *set) {
    bool is_converted = material->features & INGOT_FEATURE_SPECULAR_GLOSSINESS;
    for (const factor *row = FACTORS + (is_converted ? 3 : 0); row < FACTORS + COUNT_OF(FACTORS); row++) {
        for (size_t k = 0; k < row->count; k++)
            assert_near(component_of(material, row, k), row == set ? chosen_value(row, k) : row->default_value, 0);
    }
    assert_true(material->normal_scale == 1 && material->occlusion_strength == 1 &&
                material->clearcoat_normal_scale == 1);
}

TEST(each_factor_is_read_and_has_its_default) {
    for (const factor *row = FACTORS; row < FACTORS + COUNT_OF(FACTORS); row++) {
        const ingot_model *model = load_material(row->extension, "");
        check_factors(model->materials, NULL);
        assert_int_equal(model->materials[0].features, row->feature);
        ingot_free(model);

        test_bytes json = {0};
        append_json(&json, "'%s':%s", row->key, row->count > 1 ? "[" : "");
        for (size_t k = 0; k < row->count; k++) append_json(&json, "%s%g", k ? "," : "", (double)chosen_value(row, k));
        append_json(&json, "%s", row->count > 1 ? "]" : "");
        model = load_material(row->extension, json.data);
        check_factors(model->materials, row);
        assert_int_equal(model->report.warning_count, row->feature == INGOT_FEATURE_SPECULAR_GLOSSINESS);
        assert_string_equal(model->materials[0].extensions, "");
        ingot_free(model);
        free(json.data);
    }
}

TEST(each_slot_has_its_role_colour_space_and_transform) {
    // In the order of ingot_texture_role.
    static const struct {
        const char *extension, *key;
        bool is_srgb;
    } slots[] = {
        {"", "baseColor", true},
        {"", "metallicRoughness", false},
        {NULL, "normal", false},
        {NULL, "occlusion", false},
        {NULL, "emissive", true},
        {"anisotropy", "anisotropy", false},
        {"clearcoat", "clearcoat", false},
        {"clearcoat", "clearcoatRoughness", false},
        {"clearcoat", "clearcoatNormal", false},
        {"diffuse_transmission", "diffuseTransmission", false},
        {"diffuse_transmission", "diffuseTransmissionColor", true},
        {"iridescence", "iridescence", false},
        {"iridescence", "iridescenceThickness", false},
        {"sheen", "sheenColor", true},
        {"sheen", "sheenRoughness", false},
        {"specular", "specular", false},
        {"specular", "specularColor", true},
        {"transmission", "transmission", false},
        {"volume", "thickness", false},
        {"pbrSpecularGlossiness", "diffuse", true},
        {"pbrSpecularGlossiness", "specularGlossiness", true},
    };
    assert_null(ingot_texture_role_at(COUNT_OF(slots)));
    for (size_t i = 0; i < 2 * COUNT_OF(slots); i++) {
        ingot_texture_role role = (ingot_texture_role)(i / 2);
        char json[256];
        (void)snprintf(json, sizeof json,
                       "'%sTexture':{'index':1,'texCoord':1,'extensions':{'KHR_texture_transform':{%s}}}",
                       slots[role].key, i % 2 ? "'offset':[1,2],'scale':[3,4],'rotation':0.5,'texCoord':0" : "");
        const ingot_model *model = load_material(slots[role].extension, json);
        const ingot_texture_slot *slot = ingot_material_slot(model->materials, role);
        assert_non_null(slot);
        assert_int_equal(model->materials[0].slot_count, role == INGOT_ROLE_GLOSS_DIFFUSE ? 2 : 1);
        assert_int_equal(slot->color_space, slots[role].is_srgb ? INGOT_COLOR_SPACE_SRGB : INGOT_COLOR_SPACE_LINEAR);
        assert_true(slot->texture == 1 && slot->image == 0 && slot->sampler == 0 && slot->status == INGOT_IMAGE_OK);
        assert_int_equal(slot->uv_set, i % 2 ? 0 : 1);
        if (i % 2) assert_floats(&slot->offset, 0, 1, 2, 3, 4, 0.5);
        if (i % 2 == 0) assert_floats(&slot->offset, 0, 0, 0, 1, 1, 0);
        ingot_free(model);
    }
}

TEST(flags_samplers_and_the_factors_within_slots) {
    const ingot_model *model = load_material(
        NULL, "'name':'glass','alphaMode':'BLEND','doubleSided':true,'normalTexture':{'index':1,'scale':-2},"
              "'occlusionTexture':{'index':0,'strength':0.25}");
    const ingot_material *material = &model->materials[ingot_find_material(model, "glass")];
    assert_true(material->alpha_mode == INGOT_ALPHA_BLEND && material->double_sided);
    assert_true(material->normal_scale == -2 && material->occlusion_strength == 0.25F);
    assert_true(material->slots[1].status == INGOT_IMAGE_MISSING &&
                material->slots[1].sampler == model->default_sampler);
    assert_reported_at(model, "texture-without-image", "/textures/0");
    assert_list(&model->samplers[0].mag_filter, 4, 9728, 9986, 10497, 33648);
    assert_list(&model->samplers[model->default_sampler].mag_filter, 4, 0, 0, 10497, 10497);
    const ingot_image *image = model->images;
    assert_true(image->format == INGOT_IMAGE_FORMAT_PNG && image->width == 3 && image->height == 2 && image->has_alpha);
    ingot_free(model);

    model = load_material("clearcoat", "'clearcoatNormalTexture':{'index':1,'scale':3}");
    assert_true(model->materials[0].clearcoat_normal_scale == 3 && model->materials[0].normal_scale == 1);
    ingot_free(model);
    model = load_material("unlit", "");
    assert_true(model->materials[0].features == INGOT_FEATURE_UNLIT &&
                model->materials[0].alpha_mode == INGOT_ALPHA_OPAQUE);
    ingot_free(model);
    model = load_material(NULL, "'alphaMode':'ADD'");
    assert_reported_at(model, "value-unknown", "/materials/0/alphaMode");
    ingot_free(model);
}

TEST(an_ior_is_zero_or_at_least_one) {
    const ingot_model *model = load_material("ior", "'ior':0");
    assert_true(model->materials[0].ior == 0 && model->report.warning_count == 0);
    ingot_free(model);
    model = load_material("ior", "'ior':0.75");
    assert_near(model->materials[0].ior, 1, 0);
    assert_near(assert_reported_at(model, "value-out-of-range", "/materials/0/extensions/KHR_materials_ior/ior")->worst,
                0.25, 0);
    ingot_free(model);
}

// The checks list the base colour, metallic and roughness.
TEST(specular_glossiness_converts_plastic_and_metal) {
    const ingot_model *model =
        load_material("pbrSpecularGlossiness",
                      "'diffuseFactor':[0.5,0.25,0,0.75],'specularFactor':[0.04,0.04,0.04],'glossinessFactor':0.25");
    assert_floats(&model->materials[0].base_color, 1e-4, 0.5, 0.25, 0, 0.75, 0, 0.75);
    assert_int_equal(assert_reported_at(model, "specular-glossiness-converted", "/materials/0")->kind,
                     INGOT_KIND_APPROXIMATED);
    ingot_free(model);
    model = load_material("pbrSpecularGlossiness", "'diffuseFactor':[0,0,0,1],'specularFactor':[1,0.75,0.25]");
    assert_floats(&model->materials[0].base_color, 1e-4, 1, 0.75, 0.25, 1, 1, 0);
    ingot_free(model);
}

TEST(variants_choose_materials) {
    test_document doc = one_triangle();
    const ingot_model *model = load_valid(
        &doc,
        "'extensionsUsed':['KHR_materials_variants'],'materials':[{},{}],"
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'a'},{'name':'b'},{'name':'c'},{'name':'d'}]}},"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'extensions':{'KHR_materials_variants':"
        "{'mappings':[{'material':1,'variants':[3,0]},{'material':0,'variants':[1]}]}}}]}]");
    assert_true(model->material_count == 3 && model->default_material == 2 && model->variant_count == 4);
    check_factors(&model->materials[2], NULL);
    const uint32_t expected[] = {1, 0, 2, 1};
    for (uint32_t i = 0; i < 4; i++) assert_int_equal(ingot_primitive_material(model->primitives, i), expected[i]);
    assert_int_equal(ingot_primitive_material(model->primitives, INGOT_NONE), 2);
    assert_int_equal(ingot_find_variant(model, "c"), 2);
    ingot_free(model);
}

TEST(skipped_images_are_not_looked_for) {
    const ingot_model *model = load_document(
        &(test_document){0},
        "'images':[{'uri':'a\\u0020b.png'},{'uri':'data:image/png;base64,AAAA'}],'textures':[{'source':0}],"
        "'materials':[{'emissiveTexture':{'index':0}}]",
        &(ingot_load_options){.skip_images = true, .self_contained = true});
    assert_string_equal(model->images[0].uri, "a b.png");
    assert_true(!*model->images[1].uri && !model->images[1].data && model->report.warning_count == 0);
    assert_int_equal(model->materials[0].slots[0].status, INGOT_IMAGE_SKIPPED);
    ingot_free(model);
}

TEST(a_key_that_spells_a_pointer_names_no_factor) {
    const ingot_model *model =
        load_document(&(test_document){0},
                      "'materials':[{'pbrMetallicRoughness/metallicFactor':0,'alphaCutoff\\u0000x':0.25}]", NULL);
    assert_true(model->materials[0].metallic == 1 && model->materials[0].alpha_cutoff == 0.5F);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_factor_is_read_and_has_its_default),
        cmocka_unit_test(each_slot_has_its_role_colour_space_and_transform),
        cmocka_unit_test(flags_samplers_and_the_factors_within_slots),
        cmocka_unit_test(an_ior_is_zero_or_at_least_one),
        cmocka_unit_test(specular_glossiness_converts_plastic_and_metal),
        cmocka_unit_test(a_key_that_spells_a_pointer_names_no_factor),
        cmocka_unit_test(variants_choose_materials),
        cmocka_unit_test(skipped_images_are_not_looked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
