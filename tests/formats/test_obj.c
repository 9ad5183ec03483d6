// The text of an exported OBJ.
#include <stdlib.h>

#include "ingot/obj.h"
#include "support/hosts.h"
#include "support/images.h"
#include "support/rig.h"

static void check_obj(const ingot_model *model, const ingot_pose *pose, const char *expected) {
    test_bytes text = {0};
    append_bytes(&text, "", 0);
    assert_true(ingot_export_obj(model, &(ingot_obj_options){.pose = pose}, sink_into(&text), NULL));
    assert_string_equal(text.data, expected);
    free(text.data);
}

TEST(mirrored_faces_are_reversed_whatever_the_uv_origin_and_winding) {
    for (int flipped = 0; flipped < 4; flipped++) {
        test_document doc = {0};
        ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 0.1F, 0, 0, 0, 1, 0);
        ADD_FLOATS(&doc, "VEC2", 0, 0, 1, 0, 0, 0.25F);
        const ingot_model *model = load_document(
            &doc,
            "'meshes':[{'name':'Tri','primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],"
            "'materials':[{'name':'Red'}],'nodes':[{'mesh':0},{'name':'Twin','mesh':0,'scale':[1,1,-1]}]",
            &(ingot_load_options){.space = {.uv_origin_bottom_left = flipped & 1, .reverse_winding = flipped & 2}});
        check_obj(model, NULL,
                  "o Tri\nv 0 0 0\nv 0.100000001 0 0\nv 0 1 0\nvt 0 1\nvt 1 1\nvt 0 0.75\n"
                  "vn 0 0 1\nvn 0 0 1\nvn 0 0 1\nusemtl Red\nf 1/1/1 2/2/2 3/3/3\n"
                  "o Twin\nv 0 0 0\nv 0.100000001 0 0\nv 0 1 0\nvt 0 1\nvt 1 1\nvt 0 0.75\n"
                  "vn 0 0 -1\nvn 0 0 -1\nvn 0 0 -1\nusemtl Red\nf 4/4/4 6/6/6 5/5/5\n");
        ingot_free(model);
    }
}

TEST(relative_indices_count_back_to_vertices_written_just_in_time) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 9, 9, 9, 0, 1, 0, 1, 1, 0);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, -1e-8F, 1, 0.00025F, -0.6F, 0.8F);
    ADD_SHORTS(&doc, "SCALAR", 0, 1, 3, 3, 1, 4);
    const ingot_model *model =
        load_document(&doc, "'meshes':[{'primitives':[{'indices':2,'attributes':{'POSITION':0,'NORMAL':1}}]}]", NULL);
    test_bytes text = {0};
    ingot_obj_options options = {.indices = INGOT_OBJ_INDICES_RELATIVE};
    assert_true(ingot_export_obj(model, &options, sink_into(&text), NULL));
    assert_string_equal(text.data, "o instance0\nusemtl material0\n"
                                   "v 0 0 0\nvn 0 0 1\nv 1 0 0\nvn 0 0 1\nv 0 1 0\nvn 0 0 1\nf -3//-3 -2//-2 -1//-1\n"
                                   "v 1 1 0\nvn 0.00025 -0.6 0.8\nf -2//-2 -3//-3 -1//-1\n");
    free(text.data);
    ingot_free(model);
}

static const ingot_model *load_lines_and_points(void) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 1, 0, 0, 2, 0, 0, 3, 0, 0);
    ADD_SHORTS(&doc, "SCALAR", 2, 0, 0, 2);
    ADD_SHORTS(&doc, "SCALAR", 1);
    return load_document(&doc,
                         "'meshes':[{'primitives':[{'mode':1,'indices':1,'attributes':{'POSITION':0}},"
                         "{'mode':0,'indices':2,'attributes':{'POSITION':0}}]}],"
                         "'nodes':[{'name':'a b\\nv #\\\\\\u0085\\u2028\\u00e9','mesh':0}]",
                         NULL);
}

TEST(only_vertices_in_use_are_written_and_names_stay_text) {
    const ingot_model *model = load_lines_and_points();
    ingot_pose *pose = create_pose(model);
    pose->transforms[0].translation.y = 5;
    ingot_pose_update(pose, NULL);
    check_obj(
        model, pose,
        "o a_b_v_____\xc3\xa9\nv 1 5 0\nv 3 5 0\nusemtl material0\nl 2 1\nl 1 2\nv 2 5 0\nusemtl material0\np 3\n");
    pose->visible[0] = false;
    ingot_pose_update(pose, NULL);
    check_obj(model, pose, "");
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(failures_are_errors) {
    const ingot_model *model = load_lines_and_points(), *empty = load_document(&(test_document){0}, "", NULL);
    ingot_pose *pose = create_pose(model);
    ingot_obj_options options = {.pose = pose};
    int call_count = 0;
    ingot_sink sink = refusing_sink(&call_count);
    ingot_error error;
    check_obj(empty, NULL, "");
    assert_false(ingot_export_obj(model, NULL, sink, &error));
    assert_int_equal(error.code, INGOT_ERROR_FILE);
    assert_false(ingot_export_obj(empty, &options, sink, &error));
    assert_int_equal(error.code, INGOT_ERROR_ARGUMENT);
    pose->transforms[0].scale.x = 3e38F;
    ingot_pose_update(pose, NULL);
    assert_false(ingot_export_obj(model, &options, sink, &error));
    assert_int_equal(error.code, INGOT_ERROR_INVALID);
    ingot_pose_free(pose);
    ingot_free(empty);
    ingot_free(model);
}

TEST(colors_on_request_are_morphed_and_in_srgb_and_on_every_vertex) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 1, 2, 3);
    ADD_FLOATS(&doc, "VEC3", 0.25F, 0.001F, 7);
    ADD_FLOATS(&doc, "VEC3", 0.5F, 0, 0);
    const ingot_model *model =
        load_document(&doc,
                      "'meshes':[{'weights':[0.5],'primitives':[{'mode':0,'attributes':{'POSITION':0,'COLOR_0':1},"
                      "'targets':[{'COLOR_0':2}]}]},{'primitives':[{'mode':0,'attributes':{'POSITION':0}}]}]",
                      NULL);
    check_obj(model, NULL,
              "o instance0\nv 1 2 3\nusemtl material0\np 1\n"
              "o instance1\nv 1 2 3\nusemtl material0\np 2\n");
    test_bytes text = {0};
    assert_true(ingot_export_obj(model, &(ingot_obj_options){.vertex_colors = true}, sink_into(&text), NULL));
    assert_contains(text.data, "o instance0\nv 1 2 3 0.7354 0.01292 1\nusemtl material0\np 1\n"
                               "o instance1\nv 1 2 3 1 1 1\nusemtl material0\np 2\n");
    free(text.data);
    ingot_free(model);
}

// Two materials of one name, and a third that no mesh has.
static const ingot_model *load_materials(bool is_flipped) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "VEC2", 0, 0, 1, 0, 0, 1);
    test_bytes png = make_test_png(&(test_png){.width = 1, .height = 1, .color_type = 6});
    add_view(&doc, png.data, png.size, "");
    free(png.data);
    return load_document(
        &doc,
        "'extensionsUsed':['KHR_texture_transform'],'meshes':[{'primitives':["
        "{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0},"
        "{'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':1},'material':1}]}],"
        "'materials':[{'name':'old oak','alphaMode':'BLEND','normalTexture':{'index':0,'scale':2},"
        "'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,0.25],'roughnessFactor':0.5,'baseColorTexture':{'index':0,"
        "'extensions':{'KHR_texture_transform':{'offset':[0.5,0.25],'scale':[2,0.5]}}}}},"
        "{'name':'old_oak','occlusionTexture':{'index':0},'emissiveTexture':{'index':0,'texCoord':1},"
        "'normalTexture':{'index':1}},{'name':'unused'}],"
        "'textures':[{'source':0},{}],'images':[{'bufferView':2,'mimeType':'image/png'}]",
        &(ingot_load_options){.space.uv_origin_bottom_left = is_flipped});
}

TEST(the_mtl_describes_what_the_obj_names) {
    for (int is_flipped = 0; is_flipped < 2; is_flipped++) {
        const ingot_model *model = load_materials(is_flipped);
        ingot_obj_options options = {.mtl_name = "-a b.mtl"};
        const ingot_mtl *mtl = ingot_mtl_convert(model, &options, NULL);
        assert_int_equal(mtl->file_count, 2);
        assert_string_equal(mtl->files[0].name, "_a_b.mtl.0.png");
        assert_ptr_equal(mtl->files[0].data, model->images[0].data);
        assert_string_equal(mtl->files[1].name, "_a_b.mtl");
        test_bytes text = {0};
        append_bytes(&text, mtl->files[1].data, mtl->files[1].size);
        assert_string_equal(text.data,
                            "newmtl old_oak\nillum 2\nKd 1 0.5 0\nKs 0.5 0.5 0.5\nKe 0 0 0\nNs 250\nNi 1.5\nd 0.25\n"
                            "Pr 0.5\nPm 1\nmap_Kd -o 0.5 0.25 0 -s 2 0.5 1 _a_b.mtl.0.png\n"
                            "map_d -o 0.5 0.25 0 -s 2 0.5 1 _a_b.mtl.0.png\n"
                            "map_Bump -bm 2 _a_b.mtl.0.png\nnorm -bm 2 _a_b.mtl.0.png\n\n"
                            "newmtl old_oak_material1\nillum 2\nKd 1 1 1\nKs 0.5 0.5 0.5\nKe 0 0 0\nNs 0\nNi 1.5\nd 1\n"
                            "Pr 1\nPm 1\n\n");
        assert_int_equal(mtl->report.warning_count, 3);
        assert_true(ingot_export_obj(model, &options, sink_into(&text), NULL));
        assert_contains(text.data, "\n\nmtllib _a_b.mtl\no ");
        assert_contains(text.data, "usemtl old_oak_material1\n");
        free(text.data);
        ingot_mtl_free(mtl);
        ingot_free(model);
    }
}

TEST(an_mtl_can_fail) {
    const ingot_model *model = load_materials(false);
    ingot_error error;
    assert_null(ingot_mtl_convert(model, &(ingot_obj_options){.mtl_name = "../a.mtl"}, &error));
    assert_int_equal(error.code, INGOT_ERROR_ARGUMENT);
    assert_null(ingot_mtl_convert(model, &(ingot_obj_options){.mtl_name = "a.mtl", .output_bytes = 99}, &error));
    assert_int_equal(error.code, INGOT_ERROR_LIMIT);
    const ingot_mtl *mtl = NULL;
    for (uint64_t step = 1; !mtl; step++) {
        call_counter counter = {.first_failure = step, .last_failure = UINT64_MAX};
        ingot_obj_options options = {.host.allocator = counting_allocator(&counter), .mtl_name = "a.mtl"};
        mtl = ingot_mtl_convert(model, &options, &error);
        assert_int_equal(error.code, mtl ? INGOT_OK : INGOT_ERROR_MEMORY);
        ingot_mtl_free(mtl);
        assert_int_equal(counter.held, 0);
    }
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mirrored_faces_are_reversed_whatever_the_uv_origin_and_winding),
        cmocka_unit_test(relative_indices_count_back_to_vertices_written_just_in_time),
        cmocka_unit_test(only_vertices_in_use_are_written_and_names_stay_text),
        cmocka_unit_test(failures_are_errors),
        cmocka_unit_test(colors_on_request_are_morphed_and_in_srgb_and_on_every_vertex),
        cmocka_unit_test(the_mtl_describes_what_the_obj_names),
        cmocka_unit_test(an_mtl_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
