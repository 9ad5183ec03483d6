// What colour the rasteriser gives things. Expected values come from the formulas of the specification.
#include <stdlib.h>

#include "canvas.h"
#include "gl/upload.h"

#define COLOR_VIEW front_view(INGOT_GL_PASS_COLOR, INGOT_GL_ENVIRONMENT_NONE)
#define DARK_VIEW front_view(INGOT_GL_PASS_SHADED, INGOT_GL_ENVIRONMENT_NONE)
#define WHITE_VIEW front_view(INGOT_GL_PASS_SHADED, INGOT_GL_ENVIRONMENT_WHITE)
#define TEXTURED(slot) "'pbrMetallicRoughness':{'baseColorTexture':{'index':0" slot "}}"
#define MATTE(grey) "'pbrMetallicRoughness':{'metallicFactor':0,'baseColorFactor':[" grey "," grey "," grey ",1]}"
#define NO_SPECULAR "'KHR_materials_specular':{'specularFactor':0}"

static canvas draw_textured(const char *sampler, const char *material, ingot_gl_view view) {
    test_document doc = quad_document();
    add_four_colors(&doc);
    test_bytes json = {0};
    append_json(&json, ONE_IMAGE("%s") ",'materials':[{%s}]," ONE_QUAD, sampler, material);
    canvas picture = draw_and_free(load_scene(&doc, json.data, NULL), view);
    free(json.data);
    return picture;
}

TEST(a_texture_is_upright_and_srgb) {
    canvas picture = draw_textured(NEAREST, TEXTURED(""), COLOR_VIEW);
    assert_pixel(&picture, -0.25F, 0.25F, 255, 0, 0, 255);
    assert_pixel(&picture, 0.25F, 0.25F, 0, 255, 0, 255);
    assert_pixel(&picture, 0.25F, -0.25F, 128, 128, 128, 255);
    picture = draw_textured(NEAREST, TEXTURED(""), front_view(INGOT_GL_PASS_UV, INGOT_GL_ENVIRONMENT_NONE));
    assert_pixel(&picture, 0.28F, 0.28F, 255 * 12.5 / 16, 255 * 3.5 / 16, 0, 255);
}

TEST(transforms_and_wraps_apply) {
    // u' = v + 1 and v' = -u.
    const char *material = TEXTURED(",'extensions':{'KHR_texture_transform':{'rotation':1.5707963,'offset':[1,0]}}");
    canvas picture = draw_textured(NEAREST, material, COLOR_VIEW);
    assert_pixel(&picture, -0.25F, 0.25F, 0, 0, 255, 255);
    picture = draw_textured(NEAREST ",'wrapS':33071,'wrapT':33648", material, COLOR_VIEW);
    assert_pixel(&picture, -0.25F, 0.25F, 0, 255, 0, 255);
}

TEST(mips_average_in_linear_light) {
    const char *material = TEXTURED(",'extensions':{'KHR_texture_transform':{'scale':[99,99]}}");
    canvas picture = draw_textured("", material, COLOR_VIEW);
    assert_pixel(&picture, 0, 0, 150, 150, 150, 255);
}

TEST(a_mask_cuts_holes) {
    canvas picture = draw_textured(NEAREST, TEXTURED("") ",'alphaMode':'MASK'", COLOR_VIEW);
    assert_pixel(&picture, -0.25F, -0.25F, 0, 0, 255, 255);
    assert_pixel(&picture, 0.25F, -0.25F, 0, 0, 0, 0);
}

TEST(blends_are_drawn_from_far_to_near) {
    test_document doc = quad_document();
    const char *json = "'materials':[{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,0,0,0.5]}},"
                       "{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[0,0,1,0.5]}}],"
                       "'meshes':[{'primitives':[{" QUAD ",'material':0}]},{'primitives':[{" QUAD ",'material':1}]}],"
                       "'nodes':[{'mesh':0,'translation':[0,0,1]},{'mesh':1}]";
    canvas picture = draw_and_free(load_scene(&doc, json, NULL), COLOR_VIEW);
    assert_pixel(&picture, 0, 0, 170, 0, 85, 191);
}

TEST(variants_vertex_colors_and_pointer_channels_show) {
    test_document doc = quad_document();
    ADD_FLOATS(&doc, "VEC3", 1, 0.5F, 1, 1, 0.5F, 1, 1, 0.5F, 1, 1, 0.5F, 1);
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    ADD_FLOATS(&doc, "VEC4", 0, 1, 0, 1, 0, 0, 1, 1);
    const char *json =
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'green'}]}},'materials':[{},{'"
        "pbrMetallicRoughness':"
        "{'baseColorFactor':[0,1,0,1]}}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,'COLOR_0':4},'indices':3,"
        "'material':0,'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[0]}]}}}]}],"
        "'nodes':[{'mesh':0}],'animations':[{'samplers':[{'input':5,'output':6}],'channels':[{'sampler':0,'target':"
        "{'path':'pointer','extensions':{'KHR_animation_pointer':"
        "{'pointer':'/materials/1/pbrMetallicRoughness/baseColorFactor'}}}}]}]";
    const ingot_model *model = load_scene(&doc, json, NULL);
    ingot_pose *pose = ingot_pose_create(model, NULL, NULL);
    ingot_gl_view view = COLOR_VIEW;
    canvas picture = draw_pose(pose, &view, INGOT_NONE);
    assert_pixel(&picture, 0, 0, 255, 188, 255, 255);
    picture = draw_pose(pose, &view, 0);
    assert_pixel(&picture, 0, 0, 0, 188, 0, 255);
    ingot_pose_sample(pose, model->clips, 1, INGOT_PLAYBACK_CLAMP);
    ingot_pose_update(pose, NULL);
    picture = draw_pose(pose, &view, 0);
    assert_pixel(&picture, 0, 0, 0, 0, 255, 255);
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(a_normal_map_works_with_and_without_tangents) {
    for (uint32_t mode = INGOT_TANGENTS_WHERE_NEEDED; mode <= INGOT_TANGENTS_NEVER; mode++) {
        test_document doc = quad_document();
        add_image(&doc, (const uint8_t[]){189, 204, 209, 255}, 1, 1);
        const char *json =
            ONE_IMAGE("") ",'materials':[{'normalTexture':{'index':0}}]," QUAD_MESH ",'nodes':[{'mesh':0,"
                          "'translation':[-0.5,0,0]},{'mesh':0,'translation':[0.5,0,0],'scale':[-1,1,1]}]";
        canvas picture = draw_and_free(load_scene(&doc, json, &(ingot_load_options){.tangents = mode}),
                                       front_view(INGOT_GL_PASS_NORMAL, INGOT_GL_ENVIRONMENT_NONE));
        assert_pixel(&picture, -0.5F, 0, 189, 204, 209, 255);
        assert_pixel(&picture, 0.5F, 0, 66, 204, 209, 255);
    }
}

static double radiance_under(const char *material, ingot_gl_view view) {
    canvas picture = draw_textured(NEAREST, material, view);
    return radiance_of(pixel_at(&picture, 0.25F, -0.25F));
}

TEST(each_layer_reflects_its_share_of_a_white_room) {
#define MIRROR "'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0,'baseColorFactor':[0,0,0,1]}"
    assert_near(radiance_under(MATTE("0.5") ",'extensions':{" NO_SPECULAR "}", WHITE_VIEW), 0.5, 0.01);
    assert_near(radiance_under(MIRROR, WHITE_VIEW), 0.04, 0.003);
    assert_near(radiance_under(MIRROR ",'extensions':{'KHR_materials_ior':{'ior':3}}", WHITE_VIEW), 0.25, 0.01);
    assert_near(radiance_under(MIRROR ",'extensions':{'KHR_materials_specular':{'specularFactor':0.5,"
                                      "'specularColorFactor':[10,10,10]}}",
                               WHITE_VIEW),
                0.2, 0.01);
    assert_near(radiance_under(MIRROR ",'extensions':{'KHR_materials_clearcoat':{'clearcoatFactor':1}}", WHITE_VIEW),
                0.04 + 0.96 * 0.04, 0.004);
    // The integral of the sheen lobe at normal incidence and a roughness of 1.
    assert_near(radiance_under(MATTE("0") ",'extensions':{" NO_SPECULAR ",'KHR_materials_sheen':{'sheenColorFactor':"
                                          "[1,1,1],'sheenRoughnessFactor':1}}",
                               WHITE_VIEW),
                0.1414, 0.005);
    // The grey texel is 0.502 as data, and 0.216 as a colour.
    assert_near(
        radiance_under(MATTE("0.5") ",'occlusionTexture':{'index':0},'extensions':{" NO_SPECULAR "}", WHITE_VIEW),
        0.251, 0.01);
    assert_near(radiance_under("'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0},'extensions':"
                               "{'KHR_materials_emissive_strength':{'emissiveStrength':3}}",
                               DARK_VIEW),
                0.648, 0.01);
}

TEST(highlights_are_compressed_and_unlit_is_not) {
    canvas picture = draw_textured("", "'emissiveFactor':[1,1,1]", DARK_VIEW);
    assert_pixel(&picture, 0, 0, 240, 240, 240, 255);
    picture = draw_textured("", "'extensions':{'KHR_materials_unlit':{}}", DARK_VIEW);
    assert_pixel(&picture, 0, 0, 255, 255, 255, 255);
}

static canvas draw_lit_by(const char *light) {
    test_document doc = quad_document();
    test_bytes json = {0};
    append_json(&json,
                "'extensions':{'KHR_lights_punctual':{'lights':[{%s}]}},'materials':[{" MATTE(
                    "1") ",'extensions':{" NO_SPECULAR "}}]," QUAD_MESH
                         ",'nodes':[{'mesh':0},{'translation':[0,0,2],'extensions':"
                         "{'KHR_lights_punctual':{'light':0}}}]",
                light);
    canvas picture = draw_and_free(load_scene(&doc, json.data, NULL), DARK_VIEW);
    free(json.data);
    return picture;
}

TEST(punctual_lights_fall_off) {
    canvas picture = draw_lit_by("'type':'directional','intensity':2");
    assert_near(radiance_of(pixel_at(&picture, 0, 0)), 2 / PI, 0.01);
    picture = draw_lit_by("'type':'point','intensity':4,'range':4");
    assert_near(radiance_of(pixel_at(&picture, 0, 0)), (1 - 1 / 16.0) / PI, 0.01);
    picture = draw_lit_by("'type':'spot','intensity':4,'spot':{'innerConeAngle':0.1,'outerConeAngle':0.15}");
    assert_near(radiance_of(pixel_at(&picture, 0, 0)), 1 / PI, 0.01);
    assert_pixel(&picture, 0.4F, 0, 0, 0, 0, 255);
}

// Panes of glass in front of a wall that glows at 0.6, and ends at x = 0. `panes` are nodes of meshes 1 and 2.
static canvas draw_glass(const char *pbr, const char *volume, const char *dispersion, const char *panes) {
    test_document doc = quad_document();
    test_bytes json = {0};
    append_json(&json,
                "'materials':[{'emissiveFactor':[0.6,0.6,0.6]},{'pbrMetallicRoughness':{'metallicFactor':0,%s},"
                "'extensions':{" NO_SPECULAR ",'KHR_materials_transmission':{'transmissionFactor':1},"
                "'KHR_materials_volume':{%s},'KHR_materials_dispersion':{'dispersion':%s}}}],"
                "'meshes':[{'primitives':[{" QUAD ",'material':0}]},{'primitives':[{" QUAD ",'material':1}]},"
                "{'primitives':[{" QUAD ",'material':1}]}],"
                "'nodes':[{'mesh':0,'translation':[-1,0,-2],'scale':[2,2,1]},%s]",
                pbr, volume, dispersion, panes);
    canvas picture = draw_and_free(load_scene(&doc, json.data, NULL), DARK_VIEW);
    free(json.data);
    return picture;
}

TEST(glass_tints_and_blurs_what_is_behind_it) {
    canvas picture = draw_glass("'roughnessFactor':0,'baseColorFactor':[0.5,0.5,0.5,1]", "", "0",
                                "{'mesh':1},{'mesh':2,'translation':[0,0.5,1]}");
    assert_near(radiance_of(pixel_at(&picture, -0.25F, -0.25F)), 0.3, 0.01);
    assert_near(radiance_of(pixel_at(&picture, -0.25F, 0.25F)), 0.15, 0.01);
    assert_pixel(&picture, 0.25F, -0.25F, 0, 0, 0, 128);

    picture = draw_glass("'roughnessFactor':0.6", "", "0", "{'mesh':1}");
    assert_true(radiance_of(pixel_at(&picture, -0.05F, 0)) < 0.55 && pixel_at(&picture, 0.1F, 0)[1] > 20);
}

TEST(a_volume_absorbs_refracts_and_disperses) {
    // The node's scale doubles the thickness.
    canvas picture = draw_glass("'roughnessFactor':0",
                                "'thicknessFactor':1,'attenuationDistance':1,'attenuationColor':[0.5,0.5,0.5]", "0.001",
                                "{'mesh':1,'scale':[2,2,2]}");
    assert_near(radiance_of(pixel_at(&picture, -0.5F, 0)), 0.15, 0.01);

    // At 45 degrees, iors of 1.25, 1.5 and 1.75 bend a ray by 10.6, 16.9 and 21.2: over two units, by 0.37, 0.58 and
    // 0.72.
    picture = draw_glass("'roughnessFactor':0", "'thicknessFactor':0.5", "20",
                         "{'mesh':1,'scale':[4,4,4],'rotation':[0,0.3826834,0,0.9238795]}");
    const float places[] = {0.28F, 0.47F, 0.65F, 0.8F};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        for (size_t channel = 0; channel < 3; channel++)
            assert_int_equal(pixel_at(&picture, places[i], 0)[channel] > 100, channel >= i);
    }
}

static const ingot_model *load_sharing_model(void) {
    test_document doc = quad_document();
    add_four_colors(&doc);
    return load_scene(&doc,
                      "'images':[{'bufferView':4,'mimeType':'image/png'},{'uri':'absent.png'}],'textures':["
                      "{'source':0},{'source':1}],'materials':[{" TEXTURED(
                          "") ",'emissiveTexture':{'index':0},'occlusionTexture':"
                              "{'index':1},'extensions':{'KHR_materials_specular':{'specularTexture':{'index':0}}}}],'"
                              "meshes':[{'primitives':[{" QUAD ",'material':0},{" QUAD
                              ",'material':0}]}],'nodes':[{'mesh':0},{'mesh':0}]",
                      NULL);
}

TEST(what_is_shared_is_uploaded_once) {
    const ingot_model *model = load_sharing_model();
    ingot_gl_model *uploaded = ingot_gl_upload(test_gl, model, NULL, NULL);
    assert_int_equal(uploaded->geometry.size, 4 * (12 + 12 + 8) + 6 * 4);
    const GLuint *textures = uploaded->images[0].textures;
    assert_true(textures[INGOT_CONTENT_COLOR] && !textures[INGOT_CONTENT_DATA] && !textures[INGOT_CONTENT_NORMALS]);
    assert_null(ingot_gl_image_failure(uploaded, 0));
    assert_non_null(ingot_gl_image_failure(uploaded, 1));
    ingot_gl_model_free(uploaded);
    ingot_free(model);
}

TEST(any_allocation_of_an_upload_may_fail) {
    const ingot_model *model = load_sharing_model();
    ingot_gl_model *uploaded = NULL;
    int count = 0;
    for (ingot_error error; !uploaded; count++) {
        fail_allocation_after(count);
        uploaded = ingot_gl_upload(test_gl, model, NULL, &error);
        assert_int_equal(error.code, uploaded ? INGOT_OK : INGOT_ERROR_MEMORY);
    }
    fail_allocation_after(-1);
    assert_true(count > 1);
    ingot_gl_model_free(uploaded);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_texture_is_upright_and_srgb),
        cmocka_unit_test(transforms_and_wraps_apply),
        cmocka_unit_test(mips_average_in_linear_light),
        cmocka_unit_test(a_mask_cuts_holes),
        cmocka_unit_test(blends_are_drawn_from_far_to_near),
        cmocka_unit_test(variants_vertex_colors_and_pointer_channels_show),
        cmocka_unit_test(a_normal_map_works_with_and_without_tangents),
        cmocka_unit_test(each_layer_reflects_its_share_of_a_white_room),
        cmocka_unit_test(highlights_are_compressed_and_unlit_is_not),
        cmocka_unit_test(punctual_lights_fall_off),
        cmocka_unit_test(glass_tints_and_blurs_what_is_behind_it),
        cmocka_unit_test(a_volume_absorbs_refracts_and_disperses),
        cmocka_unit_test(what_is_shared_is_uploaded_once),
        cmocka_unit_test(any_allocation_of_an_upload_may_fail),
    };
    return open_canvas() ? close_canvas(cmocka_run_group_tests(tests, NULL, NULL)) : EXIT_SKIPPED;
}
