// Images, textures and materials. tests/codec has the JPEG markers and colour models, which need libjpeg to write.
#include "real_files/real_files.h"
#include "support/images.h"

static const ingot_model *load_with_image(test_bytes image, const char *type, const char *members, const char *code) {
    test_document doc = triangle();
    add_view(&doc, image.data, image.size, "");
    ADD_FLOATS(&doc, "VEC2", 0, 0, 0, 1, 1, 0);
    test_bytes json = {0};
    append_json(&json, "'images':[{'bufferView':3,'mimeType':'%s'}],%s", type, members);
    const ingot_model *model = load(&doc, json.data, code);
    free(json.data);
    free(image.data);
    return model;
}

#define USED "'textures':[{'source':0}],'materials':[{'emissiveTexture':{'index':0}}]"

static test_bytes any_png(void) {
    return make_test_png(&(test_png){3, 2, .color_type = 2});
}

TEST(image_wrong_mime_type) {
    const ingot_model *model = load_with_image(any_png(), "image/jpeg", USED, "media-type-wrong");
    assert_true(model->images[0].format == INGOT_IMAGE_FORMAT_PNG && model->images[0].width == 3);
    ingot_free(model);
    test_bytes tiff = {0};
    append_bytes(&tiff, "II*\0\x08\0\0\0\0\0\0\0", 12);
    model = load_with_image(tiff, "image/png", USED, "image-format-unknown");
    assert_int_equal(model->materials[0].slots[0].status, INGOT_IMAGE_MISSING);
    ingot_free(model);
}

TEST(image_grey_16_bit_or_palette) {
    if (!ingot_can_decode(INGOT_IMAGE_FORMAT_PNG)) skip();
    const struct {
        test_png png;
        uint8_t rgba[4];
    } cases[] = {{{1, 1, 0, .samples = (uint16_t[]){90}}, {90, 90, 90, 255}},
                 {{1, 1, 4, .samples = (uint16_t[]){90, 7}}, {90, 90, 90, 7}},
                 {{1, 1, 2, 16, .samples = (uint16_t[]){65535, 257 * 9, 0}}, {255, 9, 0, 255}},
                 {{1, 1, 3, .samples = (uint16_t[]){1}, .palette = "abcdef", .palette_size = 6}, {'d', 'e', 'f', 255}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const ingot_model *model = load_with_image(make_test_png(&cases[i].png), "image/png", USED, NULL);
        const ingot_pixels *pixels = ingot_decode_image(model->images, NULL, NULL);
        assert_memory_equal(pixels->levels[0].data, cases[i].rgba, 4);
        assert_int_equal(pixels->depth_reduced, cases[i].png.bit_depth == 16);
        ingot_pixels_free(pixels);
        ingot_free(model);
    }
}

TEST(texture_no_source) {
    const ingot_model *model = load_with_image(
        make_test_ktx2(INGOT_KTX2_UASTC, 4, 4, 1), "image/ktx2",
        "'extensionsUsed':['KHR_texture_basisu'],'textures':[{'extensions':{'KHR_texture_basisu':{'source':0}}},{}],"
        "'materials':[{'emissiveTexture':{'index':0},'occlusionTexture':{'index':1}}]",
        "texture-without-image");
    assert_int_equal(ingot_material_slot(model->materials, INGOT_ROLE_EMISSIVE)->image, 0);
    assert_int_equal(model->images[0].format, INGOT_IMAGE_FORMAT_KTX2);
    assert_memory_equal(model->images[0].data + 1, "KTX 20", 6);
    assert_int_equal(ingot_material_slot(model->materials, INGOT_ROLE_OCCLUSION)->image, INGOT_NONE);
    ingot_free(model);
}

TEST(material_texture_transform) {
    const ingot_model *model =
        load_with_image(any_png(), "image/png",
                        "'extensionsUsed':['KHR_texture_transform'],'textures':[{'source':0}],'materials':[{'"
                        "emissiveTexture':{'index':0,"
                        "'extensions':{'KHR_texture_transform':{'offset':[1,2],'scale':[3,4],'rotation':0.5}}},'"
                        "normalTexture':{'index':0,"
                        "'texCoord':0,'extensions':{'KHR_texture_transform':{'texCoord':1}}}}]," MESH_WITH(
                            ",'NORMAL':1,'TEXCOORD_0':2,'TEXCOORD_1':3", ",'material':0"),
                        NULL);
    const ingot_texture_slot *normal = ingot_material_slot(model->materials, INGOT_ROLE_NORMAL);
    assert_floats(&ingot_material_slot(model->materials, INGOT_ROLE_EMISSIVE)->offset, 0, 1, 2, 3, 4, 0.5);
    assert_floats(&normal->offset, 0, 0, 0, 1, 1, 0);
    assert_int_equal(normal->uv_set, 1);
    assert_floats(model->primitives[0].tangents, 1e-6, 0, 1, 0, 1);
    ingot_free(model);
}

TEST(material_specular_glossiness) {
#define GLOSS "'KHR_materials_pbrSpecularGlossiness'"
    const ingot_model *model = load_with_image(any_png(), "image/png",
                                               "'extensionsUsed':[" GLOSS "],'extensionsRequired':[" GLOSS
                                               "],'textures':[{'source':0}],'materials':[{'extensions':{" GLOSS
                                               ":{'diffuseTexture':{'index':0},'diffuseFactor':[0.5,0.25,0,1],'"
                                               "specularFactor':[0.04,0.04,0.04],'glossinessFactor':0.75}}}]",
                                               "specular-glossiness-converted");
    const ingot_material *material = model->materials;
    assert_floats(&material->base_color, 1e-3, 0.5, 0.25, 0, 1, 0, 0.25);
    assert_floats(&material->gloss_diffuse, 1e-7, 0.5, 0.25, 0, 1, 0.04, 0.04, 0.04, 0.75);
    assert_int_equal(ingot_material_slot(material, INGOT_ROLE_BASE_COLOR)->image, 0);
    ingot_free(model);
}

TEST(material_factor_out_of_range) {
    const ingot_model *model = load_triangle("'materials':[{'emissiveFactor':[4,2,0,1],'pbrMetallicRoughness':"
                                             "{'baseColorFactor':[0.5,-1,0,255],'roughnessFactor':2}}]",
                                             "value-out-of-range");
    assert_floats(&model->materials[0].emissive, 0, 1, 0.5, 0, 4);
    assert_floats(&model->materials[0].base_color, 0, 0.5, 0, 0, 1, 1, 1);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(image_wrong_mime_type),
        cmocka_unit_test(image_grey_16_bit_or_palette),
        cmocka_unit_test(texture_no_source),
        cmocka_unit_test(material_texture_transform),
        cmocka_unit_test(material_specular_glossiness),
        cmocka_unit_test(material_factor_out_of_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
