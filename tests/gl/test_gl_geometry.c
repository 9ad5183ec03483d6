// Where the rasteriser puts things.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "canvas.h"

#define RED "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1]}}]"
#define COLOR_VIEW front_view(INGOT_GL_PASS_COLOR, INGOT_GL_ENVIRONMENT_NONE)
#define NORMAL_VIEW front_view(INGOT_GL_PASS_NORMAL, INGOT_GL_ENVIRONMENT_NONE)

TEST(mirrored_instances_keep_their_front_and_backs_are_culled) {
    test_document doc = quad_document();
    const char *json =
        RED "," QUAD_MESH ",'nodes':[{'mesh':0,'translation':[-0.5,0.5,0],'scale':[-1,1,1]},"
            "{'mesh':0,'translation':[0.5,0.5,0]},{'mesh':0,'translation':[-0.5,-0.5,0],'scale':[1,1,-1]},"
            "{'mesh':0,'translation':[0.5,-0.5,0],'extensions':{'KHR_node_visibility':{'visible':false}}}]";
    canvas picture = draw_and_free(load_scene(&doc, json, NULL), NORMAL_VIEW);
    assert_pixel(&picture, -0.5F, 0.5F, 128, 128, 255, 255);
    assert_pixel(&picture, 0.5F, 0.5F, 128, 128, 255, 255);
    assert_pixel(&picture, -0.5F, -0.5F, 0, 0, 0, 0);
    assert_pixel(&picture, 0.5F, -0.5F, 0, 0, 0, 0);
}

TEST(a_double_sided_back_has_the_opposite_normal) {
    test_document doc = quad_document();
    // Turned by 150 degrees, under a parent that doubles x: the normal is (0.25, 0, -0.866), normalised.
    const char *json = "'materials':[{'doubleSided':true}]," QUAD_MESH
                       ",'nodes':[{'scale':[2,1,1],'children':[1]},{'mesh':0,'rotation':[0,0.9659258,0,0.258819]}]";
    canvas picture = draw_and_free(load_scene(&doc, json, NULL), NORMAL_VIEW);
    assert_pixel(&picture, 0, 0, 127.5 * (1 - 0.2774), 128, 127.5 * (1 + 0.9608), 255);
}

TEST(gpu_instances_each_get_their_matrix) {
    test_document doc = quad_document();
    ADD_FLOATS(&doc, "VEC3", -0.5F, 0.5F, 0, 0.5F, -0.5F, 0);
    const char *json = RED "," QUAD_MESH ",'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':"
                           "{'TRANSLATION':4}}}}]";
    canvas picture = draw_and_free(load_scene(&doc, json, NULL), COLOR_VIEW);
    assert_pixel(&picture, -0.8F, 0.8F, 255, 0, 0, 255);
    assert_pixel(&picture, 0.8F, -0.8F, 255, 0, 0, 255);
    assert_pixel(&picture, 0.2F, 0.2F, 0, 0, 0, 0);
}

TEST(lines_and_points_without_normals_are_unlit) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", -1, 0.53F, 0, 1, 0.53F, 0);
    ADD_FLOATS(&doc, "VEC3", 0, -0.5F, 0);
    const char *json = RED ",'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':1,'material':0},"
                           "{'attributes':{'POSITION':1},'mode':0,'material':0}]}],'nodes':[{'mesh':0}]";
    canvas picture =
        draw_and_free(load_scene(&doc, json, NULL), front_view(INGOT_GL_PASS_SHADED, INGOT_GL_ENVIRONMENT_NONE));
    assert_pixel(&picture, 0.3F, 0.53F, 255, 0, 0, 255);
    assert_pixel(&picture, 0, -0.5F, 255, 0, 0, 255);
    assert_pixel(&picture, 0, 0, 0, 0, 0, 0);
}

// Half of each vertex follows the last of 1000 joints, through its second set of influences.
static const ingot_model *load_large_rig(const ingot_load_options *options) {
    test_document doc = quad_document();
    ADD_SHORTS(&doc, "VEC4", 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0);
    ADD_FLOATS(&doc, "VEC4", 0.25F, 0.25F, 0, 0, 0.25F, 0.25F, 0, 0, 0.25F, 0.25F, 0, 0, 0.25F, 0.25F, 0, 0);
    ADD_SHORTS(&doc, "VEC4", 0, 0, 0, 999, 0, 0, 0, 999, 0, 0, 0, 999, 0, 0, 0, 999);
    ADD_FLOATS(&doc, "VEC4", 0, 0, 0, 0.5F, 0, 0, 0, 0.5F, 0, 0, 0, 0.5F, 0, 0, 0, 0.5F);
    test_bytes json = {0};
    append_json(&json, RED ",'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':4,'WEIGHTS_0':5,"
                           "'JOINTS_1':6,'WEIGHTS_1':7},'indices':3,'material':0}]}],'skins':[{'joints':[0");
    for (int i = 1; i < 1000; i++) append_json(&json, ",%d", i);
    append_json(&json, "]}],'nodes':[");
    for (int i = 0; i < 998; i++) append_json(&json, "{},");
    append_json(&json, "{'children':[999]},{'translation':[0.9,0,0]},{'mesh':0,'skin':0,'translation':[0,9,0]}]");
    const ingot_model *model = load_scene(&doc, json.data, options);
    free(json.data);
    return model;
}

TEST(skins_have_no_small_limit) {
    for (uint32_t joints_per_draw = 0; joints_per_draw <= 32; joints_per_draw += 32) {
        const ingot_model *model = load_large_rig(&(ingot_load_options){.max_joints_per_draw = joints_per_draw});
        canvas picture = draw_and_free(model, COLOR_VIEW);
        assert_pixel(&picture, 0.9F, 0, 255, 0, 0, 255);
        assert_pixel(&picture, -0.1F, 0, 0, 0, 0, 0);
    }
}

TEST(the_skeleton_joins_a_joint_to_its_parent) {
    const ingot_model *model = load_large_rig(NULL);
    ingot_pose *pose = ingot_pose_create(model, NULL, NULL);
    ingot_gl_view view = COLOR_VIEW;
    view.view.m[13] = -0.03F;
    ingot_gl_target *target = ingot_gl_target_create(test_gl, CANVAS_SIZE, CANVAS_SIZE, 1, NULL);
    canvas picture;
    ingot_gl_target_begin(target, (ingot_vec4){0, 0, 1, 1});
    assert_true(ingot_gl_draw_skeleton(test_gl, pose, &view, NULL));
    assert_true(ingot_gl_target_read(target, &picture.pixels[0][0][0], NULL));
    assert_pixel(&picture, 0.45F, -0.03F, 255, 0, 255, 255);
    assert_pixel(&picture, -0.45F, -0.03F, 0, 0, 255, 255);
    ingot_gl_target_free(target);
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(dense_and_sparse_morphs_add_up) {
    test_document doc = quad_document();
    ADD_FLOATS(&doc, "VEC3", 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0);
    ADD_SHORTS(&doc, "SCALAR", 1, 2);
    ADD_FLOATS(&doc, "VEC3", 0.5F, 0, 0, 0.5F, 0, 0);
    add_accessor_json(&doc, "'type':'VEC3','componentType':5126,'count':4,'min':[0,0,0],'max':[0.5,0,0],'sparse':"
                            "{'count':2,'indices':{'bufferView':5,'componentType':5123},'values':{'bufferView':6}}");
    const char *json =
        RED ",'meshes':[{'primitives':[{" QUAD ",'material':0,'targets':[{'POSITION':4},{'POSITION':7}]}]"
            "}],'nodes':[{'mesh':0,'weights':[0.25,0.5]}]";
    canvas picture = draw_and_free(load_scene(&doc, json, NULL), COLOR_VIEW);
    for (int y = 0; y < CANVAS_SIZE; y++) {
        for (int x = 0; x < CANVAS_SIZE; x++) {
            assert_int_equal(picture.pixels[y][x][3], x >= 8 && x < 28 && y >= 4 && y < 20 ? 255 : 0);
        }
    }
}

TEST(generated_flat_normals_follow_a_morph) {
    test_document doc = quad_document();
    ADD_FLOATS(&doc, "VEC3", 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1);
    const char *json = "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':3,'targets':[{'POSITION':4}]}],"
                       "'weights':[0.75]}],'nodes':[{'mesh':0}]";
    canvas picture = draw_and_free(load_scene(&doc, json, NULL), NORMAL_VIEW);
    assert_pixel(&picture, 0.2F, 0, 127.5 * 1.6, 128, 127.5 * 1.8, 255);
}

static canvas draw_framed(ingot_space space) {
    test_document doc = quad_document();
    add_four_colors(&doc);
    const char *json =
        ONE_IMAGE("") ",'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}]," QUAD_MESH
                      ",'nodes':[{'mesh':0,'translation':[1,2,3],'scale':[3,1,1]}]";
    const ingot_model *model = load_scene(&doc, json, &(ingot_load_options){.space = space});
    ingot_gl_camera camera = {.yfov = 0.6F, .space = model->space};
    ingot_gl_view view = {0};
    ingot_gl_camera_frame(&camera, model->bounds, 1);
    ingot_gl_view_from_camera(&view, &camera, model->bounds, 1);
    return draw_and_free(model, view);
}

TEST(a_converted_model_gives_the_same_picture) {
    canvas plain = draw_framed((ingot_space){0});
    assert_int_equal(pixel_at(&plain, 0.7F, 0)[3], 255);
    for (int y = 0; y < CANVAS_SIZE; y++)
        assert_int_equal(plain.pixels[y][0][3] + plain.pixels[y][CANVAS_SIZE - 1][3], 0);
    ingot_space space = {.unit_scale = 128, .uv_origin_bottom_left = true};
    assert_true(ingot_space_parse_axes(&space, "z,-x,y"));
    for (int reversed = 0; reversed < 2; reversed++) {
        space.reverse_winding = reversed;
        canvas converted = draw_framed(space);
        for (size_t i = 0; i < sizeof plain; i++) assert_near(((uint8_t *)&converted)[i], ((uint8_t *)&plain)[i], 2);
    }
}

TEST(the_camera_orbits_and_pans) {
    ingot_gl_camera camera = {.eye = {1, 0, 2}, .target = {1, 0, 0}, .yfov = 1.5707963F};
    ingot_gl_camera_orbit(&camera, 1.5707963F, 0, 2);
    assert_floats(&camera.eye, 1e-5, 5, 0, 0);
    ingot_gl_camera_pan(&camera, 0.5F, 0.25F);
    assert_floats(&camera.target, 1e-5, 1, 2, -4);
    ingot_gl_camera_orbit(&camera, 0, 9, 1);
    assert_true(camera.eye.x > camera.target.x && camera.eye.y > 5.9F);
}

// A wall, and a small square in front of it. `caster` is the square's material.
static canvas draw_wall(const char *caster, float height, const ingot_gl_look *look, const ingot_space *space) {
    test_document doc = quad_document();
    test_bytes json = {0};
    append_json(&json,
                "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[0.5,0.5,0.5,1],'metallicFactor':0}},{%s}],"
                "'meshes':[{'primitives':[{" QUAD ",'material':0}]},{'primitives':[{" QUAD ",'material':1}]}],"
                "'nodes':[{'mesh':0,'scale':[2,2,2]},{'mesh':1,'scale':[0.5,0.5,0.5],'translation':[0,0,%g]}]",
                caster, height);
    const ingot_model *model = load_scene(&doc, json.data, &(ingot_load_options){.space = *space});
    ingot_pose *pose = ingot_pose_create(model, NULL, NULL);
    ingot_gl_view view = front_view(INGOT_GL_PASS_SHADED, INGOT_GL_ENVIRONMENT_STUDIO);
    view.space = model->space;
    if (space->z == INGOT_AXIS_NEGATIVE_Z) view.view.m[10] = -1;
    canvas picture = draw_with_look(pose, &view, INGOT_NONE, look);
    ingot_pose_free(pose);
    ingot_free(model);
    free(json.data);
    return picture;
}

// The key light comes from (-0.5, 0.6, 0.8), so a square at a height of 0.8 has its shadow around (0.5, -0.6).
TEST(the_key_light_casts_shadows_from_solid_surfaces) {
    const ingot_gl_look look = {.shadows = true};
    const ingot_space spaces[] = {{0}, {.z = INGOT_AXIS_NEGATIVE_Z}};
    canvas plain = draw_wall("", 0.8F, NULL, spaces);
    double lit = radiance_of(pixel_at(&plain, 0.5F, -0.6F));
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        canvas shadowed = draw_wall("", 0.8F, &look, &spaces[i]);
        assert_true(radiance_of(pixel_at(&shadowed, 0.5F, -0.6F)) < 0.5 * lit);
        assert_near(radiance_of(pixel_at(&shadowed, -0.5F, -0.6F)), lit, 0.01);
    }
    const char *clear[] = {"'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0]}",
                           "'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.3]}"};
    for (size_t i = 0; i < COUNT_OF(clear); i++) {
        canvas picture = draw_wall(clear[i], 0.8F, &look, spaces);
        assert_near(radiance_of(pixel_at(&picture, 0.5F, -0.6F)), lit, 0.01);
    }
}

TEST(ambient_occlusion_darkens_only_what_is_near_another_surface) {
    const ingot_gl_look look = {.ambient_occlusion = true};
    canvas near = draw_wall("", 0.2F, &look, &(ingot_space){0}), far = draw_wall("", 2, &look, &(ingot_space){0});
    canvas plain = draw_wall("", 0.2F, NULL, &(ingot_space){0});
    double lit = radiance_of(pixel_at(&plain, -0.28F, 0));
    assert_true(radiance_of(pixel_at(&near, -0.28F, 0)) < 0.85 * lit);
    assert_near(radiance_of(pixel_at(&near, -0.9F, 0)), lit, 0.01);
    assert_near(radiance_of(pixel_at(&far, -0.28F, 0)), lit, 0.01);
}

static ingot_gl_function (*find_real)(const char *name);

static void get_least_limit(unsigned name, int64_t *value) {
    const unsigned max_vertex_shader_storage_blocks = 0x90d6;
    ((void (*)(unsigned, int64_t *))find_real("glGetInteger64v"))(name, value);
    if (name == max_vertex_shader_storage_blocks) *value = 0;
}

static ingot_gl_function find_with_least_limit(void *user, const char *name) {
    (void)user;
    return strcmp(name, "glGetInteger64v") == 0 ? (ingot_gl_function)get_least_limit : find_real(name);
}

TEST(a_device_without_vertex_storage_refuses_only_what_deforms) {
    void *library = dlopen("libEGL.so.1", RTLD_NOW), *symbol = dlsym(library, "eglGetProcAddress");
    memcpy((void *)&find_real, (const void *)&symbol, sizeof symbol);
    ingot_gl *gl = ingot_gl_create(&(ingot_gl_loader){find_with_least_limit, NULL}, NULL, NULL);
    ingot_gl_target *target = ingot_gl_target_create(gl, 4, 4, 1, NULL);
    ingot_gl_target_begin(target, (ingot_vec4){0, 0, 0, 0});
    test_document doc = quad_document();
    const ingot_model *models[] = {load_scene(&doc, RED "," ONE_QUAD, NULL), load_large_rig(NULL)};
    ingot_gl_view view = COLOR_VIEW;
    ingot_error error;
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        ingot_gl_model *uploaded = ingot_gl_upload(gl, models[i], NULL, NULL);
        ingot_pose *pose = ingot_pose_create(models[i], NULL, NULL);
        ingot_gl_draw(gl, &(ingot_gl_item){.model = uploaded, .pose = pose}, 1, &view, &error);
        assert_int_equal(error.code, i ? INGOT_ERROR_LIMIT : INGOT_OK);
        ingot_pose_free(pose);
        ingot_gl_model_free(uploaded);
        ingot_free(models[i]);
    }
    assert_contains(error.message, "3 storage blocks in a vertex shader");
    ingot_gl_target_free(target);
    ingot_gl_free(gl);
    dlclose(library);
}

TEST(wrong_calls_are_refused) {
    ingot_error error;
    assert_null(ingot_gl_create(NULL, NULL, &error));
    assert_int_equal(error.code, INGOT_ERROR_ARGUMENT);
    assert_null(ingot_gl_target_create(test_gl, 1U << 20, 1, 1, &error));
    assert_int_equal(error.code, INGOT_ERROR_LIMIT);
    assert_contains(error.message, "1048576 pixels");
    assert_false(ingot_gl_draw(test_gl, &(ingot_gl_item){0}, 1, &(ingot_gl_view){0}, &error));
    assert_int_equal(error.code, INGOT_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mirrored_instances_keep_their_front_and_backs_are_culled),
        cmocka_unit_test(a_double_sided_back_has_the_opposite_normal),
        cmocka_unit_test(gpu_instances_each_get_their_matrix),
        cmocka_unit_test(lines_and_points_without_normals_are_unlit),
        cmocka_unit_test(skins_have_no_small_limit),
        cmocka_unit_test(the_skeleton_joins_a_joint_to_its_parent),
        cmocka_unit_test(dense_and_sparse_morphs_add_up),
        cmocka_unit_test(generated_flat_normals_follow_a_morph),
        cmocka_unit_test(a_converted_model_gives_the_same_picture),
        cmocka_unit_test(the_camera_orbits_and_pans),
        cmocka_unit_test(the_key_light_casts_shadows_from_solid_surfaces),
        cmocka_unit_test(ambient_occlusion_darkens_only_what_is_near_another_surface),
        cmocka_unit_test(a_device_without_vertex_storage_refuses_only_what_deforms),
        cmocka_unit_test(wrong_calls_are_refused),
    };
    return open_canvas() ? close_canvas(cmocka_run_group_tests(tests, NULL, NULL)) : EXIT_SKIPPED;
}
