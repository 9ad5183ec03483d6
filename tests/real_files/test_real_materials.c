// Images, textures, materials, cameras and lights. tests/image has the JPEG markers and colour models, which need
// libjpeg to write.
#include <float.h>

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

#define LIGHTS "'KHR_lights_punctual'"
#define VARIANTS "'KHR_materials_variants'"

TEST(reference_dangling) {
    const ingot_model *model = load_with_image(
        any_png(), "image/png",
        "'extensionsUsed':[" LIGHTS "," VARIANTS ",'KHR_texture_basisu'],'extensions':{" VARIANTS
        ":{'variants':[{'name':'a'},{'name':'b'}]}},"
        "'textures':[{'source':0,'sampler':0,'extensions':{'KHR_texture_basisu':{'source':7}}},{'source':1}],"
        "'materials':[{'emissiveTexture':{'index':0},'normalTexture':{'index':2}}],"
        "'nodes':[{'mesh':0,'camera':0,'extensions':{" LIGHTS ":{'light':0}}}]," MESH_WITH(
            ",'TEXCOORD_0':2", ",'material':1,'extensions':{" VARIANTS ":{'mappings':[{'material':1,'variants':[0]},"
                               "{'material':0,'variants':[2,1]}]}}"),
        "dangling-reference");
    assert_int_equal(assert_reported_at(model, "dangling-reference", "/textures/0/sampler")->count, 9);
    assert_true(model->textures[0].image == 0 && model->textures[0].ktx2_image == INGOT_NONE);
    assert_true(model->textures[0].sampler == model->default_sampler && model->textures[1].image == INGOT_NONE);
    assert_null(ingot_material_slot(model->materials, INGOT_ROLE_NORMAL));
    assert_true(model->nodes[0].camera == INGOT_NONE && model->nodes[0].light == INGOT_NONE);
    const ingot_primitive *primitive = model->primitives;
    assert_true(primitive->material == model->default_material && primitive->variant_mapping_count == 1);
    assert_true(primitive->variant_mappings[0].variant == 1 && primitive->variant_mappings[0].material == 0);
    ingot_free(model);

    model = load_triangle("'images':[{'bufferView':3,'mimeType':'image/png'}]", "dangling-reference");
    assert_int_equal(model->images[0].status, INGOT_IMAGE_MISSING);
    ingot_free(model);
}

TEST(camera_faulty) {
    const ingot_model *model = load_triangle(
        MESH ",'nodes':[{'mesh':0,'camera':0}],'cameras':["
             "{'type':'orthographic','orthographic':{'xmag':2,'ymag':3,'znear':1}},{'type':'perspective','perspective':"
             "{'zfar':9}},"
             "{'type':'orthographic'},{},7,{'type':3,'perspective':{'yfov':'wide','znear':[],'aspectRatio':{}}},"
             "{'type':'perspective','perspective':[]}]",
        "property-missing");
    assert_true(model->camera_count == 7 && model->instance_count == 1);
    assert_true(model->cameras[0].xmag == 2 && model->cameras[0].ymag == 3 && model->cameras[1].zfar == 9);
    for (size_t i = 0; i < model->camera_count; i++) {
        const ingot_camera *camera = &model->cameras[i];
        assert_int_equal(camera->projection,
                         i == 0 || i == 2 ? INGOT_PROJECTION_ORTHOGRAPHIC : INGOT_PROJECTION_PERSPECTIVE);
        if (camera->projection == INGOT_PROJECTION_PERSPECTIVE)
            assert_true(camera->yfov > 0 && camera->znear > 0);
        else
            assert_true(camera->xmag != 0 && camera->ymag != 0 && camera->zfar > camera->znear);
    }
    ingot_free(model);
}

TEST(light_faulty) {
    const ingot_model *model = load_triangle(
        "'extensionsUsed':[" LIGHTS "],'nodes':[{'extensions':{" LIGHTS ":{}}},"
        "{'extensions':{" LIGHTS ":{'light':3}}}],'extensions':{" LIGHTS ":{'lights':[{'intensity':2},'sun',"
        "{'type':'spot','spot':1,'color':'red'},{'type':'directional','intensity':3}]}}",
        "property-missing");
    assert_true(model->light_count == 4 && model->nodes[0].light == INGOT_NONE && model->nodes[1].light == 3);
    assert_true(model->lights[0].type == INGOT_LIGHT_POINT && model->lights[0].intensity == 2);
    assert_floats(&model->lights[2].color, 0, 1, 1, 1);
    assert_near(model->lights[2].outer_cone_angle, atan(1), 1e-7);
    assert_near(model->lights[3].intensity, 3, 0);
    ingot_free(model);
}

TEST(material_attenuation_distance_zero) {
#define VOLUME(members) \
    "'extensionsUsed':['KHR_materials_volume'],'materials':[{'extensions':{'KHR_materials_volume':{" members "}}}]"
    const ingot_model *zero = load_triangle(VOLUME("'attenuationDistance':0"), "value-out-of-range");
    const ingot_model *absent = load_triangle(VOLUME(""), NULL);
    assert_true(zero->materials[0].attenuation_distance == 0 && absent->materials[0].attenuation_distance == 0);
    ingot_free(zero);
    ingot_free(absent);
}

static test_bytes header_of_jpeg(const char *ending) {
    // Its thumbnail has an end marker of its own.
    static const char start[] = "\xff\xd8\xff\xe1\0\4\xff\xd9\xff\xc0\0\x08\x08\0\2\0\3\3\xff\xda\0\2pixels";
    test_bytes file = {0};
    append_bytes(&file, start, sizeof start - 1);
    append_bytes(&file, ending, strlen(ending));
    return file;
}

TEST(image_cut_short) {
    ingot_free(load_with_image(header_of_jpeg(""), "image/jpeg", USED, "image-cut-short"));
    ingot_free(load_with_image(header_of_jpeg("\xff\xd9 and a trailer"), "image/jpeg", USED, NULL));
    test_bytes png = any_png();
    png.size -= 12;
    const ingot_model *model = load_with_image(png, "image/png", USED, "image-cut-short");
    assert_int_equal(model->images[0].status, INGOT_IMAGE_OK);
    ingot_free(model);
    png = any_png();
    png.size -= 30;
    ingot_free(load_with_image(png, "image/png", USED, "image-broken"));
}

TEST(report_factors_over_by_rounding) {
    const ingot_model *model =
        load_triangle("'materials':[{'emissiveFactor':[1.0000001,0,0],'pbrMetallicRoughness':"
                      "{'baseColorFactor':[1.00001,-1e-7,0,1]}}],'extensionsUsed':[" LIGHTS "],'extensions':{" LIGHTS
                      ":{'lights':[{'type':'spot','color':[1.0001,1,1],'spot':{'outerConeAngle':1.571}}]}}",
                      NULL);
    assert_int_equal(assert_reported(model, "value-rounded")->count, 4);
    assert_floats(&model->materials[0].base_color, 0, 1, 0, 0, 1);
    assert_floats(&model->materials[0].emissive, 0, 1, 0, 0, 1);
    assert_floats(&model->lights[0].color, 0, 1, 1, 1);
    ingot_free(model);
}

TEST(report_extensions_that_are_only_hints) {
    const ingot_model *model =
        load_triangle("'extensionsUsed':['GODOT_single_root','ACME_flag','FB_ngon_encoding']," MESH_WITH(
                          "", ",'extensions':{'FB_ngon_encoding':{}}"),
                      NULL);
    assert_reported(model, "extension-hint");
    assert_false(ingot_report_has_losses(&model->report, NULL));
    ingot_free(model);
    ingot_free(load_triangle("'extensionsUsed':['ACME_door'],'nodes':[{'extensions':{'ACME_door':{'open':true}}}]",
                             "extension-unsupported"));
}

TEST(camera_far_plane_is_the_largest_double) {
    test_document doc = triangle();
    const ingot_model *model =
        load_valid(&doc, "'cameras':[{'type':'orthographic','orthographic':{'xmag':1,'ymag':1,'znear':0,"
                         "'zfar':1.7976931348623157e308}}]," VOLUME("'attenuationDistance':3.402823669209385e38"));
    assert_true(model->cameras[0].zfar == FLT_MAX && model->materials[0].attenuation_distance == FLT_MAX);
    ingot_free(model);
}

TEST(material_parts_that_are_no_objects) {
    const ingot_model *model = load_triangle("'extensionsUsed':['KHR_materials_unlit'],'images':[null],'samplers':[[]],"
                                             "'textures':[null,{'sampler':0}],'materials':[{'pbrMetallicRoughness':[],'"
                                             "normalTexture':0,'emissiveTexture':{'index':1},"
                                             "'extensions':{'KHR_materials_unlit':[]}}]",
                                             "value-malformed");
    assert_int_equal(assert_reported(model, "value-malformed")->count, 6);
    assert_true(model->texture_count == 2 && model->textures[1].sampler == 0 &&
                model->samplers[0].wrap_s == INGOT_WRAP_REPEAT);
    assert_true(model->materials[0].slot_count == 1 && model->materials[0].features == INGOT_FEATURE_UNLIT);
    assert_floats(&model->materials[0].base_color, 0, 1, 1, 1, 1);
    ingot_free(model);
}

TEST(texture_source_needs_an_extension) {
    const ingot_model *model =
        load_with_image(make_test_ktx2(INGOT_KTX2_ETC1S, 4, 4, 1), "image/ktx2", USED, "texture-source-format");
    assert_int_equal(model->materials[0].slots[0].image, 0);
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
        cmocka_unit_test(reference_dangling),
        cmocka_unit_test(camera_faulty),
        cmocka_unit_test(light_faulty),
        cmocka_unit_test(material_attenuation_distance_zero),
        cmocka_unit_test(image_cut_short),
        cmocka_unit_test(report_factors_over_by_rounding),
        cmocka_unit_test(report_extensions_that_are_only_hints),
        cmocka_unit_test(camera_far_plane_is_the_largest_double),
        cmocka_unit_test(material_parts_that_are_no_objects),
        cmocka_unit_test(texture_source_needs_an_extension),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
