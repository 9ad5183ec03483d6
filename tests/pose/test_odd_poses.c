// Poses in which features meet: mirrors under skins, flattened space, and pointers that overlap other values.
#include "support/document.h"
#include "support/rig.h"

// Every vertex of accessor 0's triangle follows joint 2 alone.
static test_document triangle_on_the_last_joint(void) {
    test_document doc = one_triangle();
    ADD_SHORTS(&doc, "VEC4", 2, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    return doc;
}

#define SKINNED_MESH                                                                        \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}]," \
    "'skins':[{'joints':[2,3,4]}],"
#define MIRROR "{'scale':[-1,1,1]}"

TEST(only_the_joints_that_pull_decide_the_winding) {
    static const char *const rigs[] = {
        SKINNED_MESH "'nodes':[{'mesh':0,'skin':0},{'children':[2,3,4]}," MIRROR "," MIRROR ",{}]",
        SKINNED_MESH "'nodes':[{'mesh':0,'skin':0},{'children':[2,3,4]},{},{}," MIRROR "]"};
    for (uint32_t mirrors = 0; mirrors < 2; mirrors++) {
        for (uint32_t limit = 0; limit <= 2; limit += 2) {
            test_document doc = triangle_on_the_last_joint();
            const ingot_model *model =
                load_document(&doc, rigs[mirrors], &(ingot_load_options){.max_joints_per_draw = limit});
            ingot_pose *pose = create_pose(model);
            assert_int_equal(model->instances[0].mirrored, mirrors);
            assert_int_equal(ingot_pose_placement(pose, 0, model->primitives).mirrored, mirrors);
            ingot_pose_free(pose);
            ingot_free(model);
        }
    }
}

TEST(gpu_instances_under_a_skin_are_reported) {
    test_document doc = triangle_on_the_last_joint();
    const ingot_model *model =
        load_document(&doc,
                      SKINNED_MESH "'extensionsUsed':['EXT_mesh_gpu_instancing'],'nodes':[{'mesh':0,'skin':0,"
                                   "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}},"
                                   "{'children':[2,3,4]},{},{},{}]",
                      NULL);
    assert_reported_at(model, "skinned-instancing", "/nodes/0");
    ingot_free(model);
}

TEST(a_flattened_node_never_flickers) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    ADD_FLOATS(&doc, "VEC4", 0.1F, 0.2F, 0, 0.974679F, 0.2F, 0.1F, 0.3F, 0.927362F);
    const ingot_model *model = load_document(
        &doc,
        ONE_MESH ",'nodes':[{'children':[1],'scale':[1,1,0],'rotation':[0.2,0.3,0.1,0.927362]},{'mesh':0}],"
                 "'animations':[{'samplers':[{'input':1,'output':2}],"
                 "'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}}]}]",
        NULL);
    for (int frame = 0; frame < 40; frame++) {
        ingot_pose *pose = pose_at(model, 0, frame / 40.0);
        rig_vertices deformed;
        deform_rig(&deformed, pose, 0, model->primitives);
        assert_false(deformed.placement.mirrored);
        assert_near(deformed.normals[0].z, 0.74, 1e-4);
        ingot_pose_free(pose);
    }
    ingot_free(model);
}

#define POINTER(sampler, pointer)                                                                                   \
    "{'sampler':" #sampler ",'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" pointer \
    "'}}}}"
#define GLOSS "/materials/0/extensions/KHR_materials_pbrSpecularGlossiness"

TEST(a_converted_material_follows_its_animated_source) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    ADD_FLOATS(&doc, "VEC4", 0.96F, 0, 0, 1, 0, 0.48F, 0, 0.25F);
    ADD_FLOATS(&doc, "VEC2", 0, 0, 0.5F, 0.75F);
    const ingot_model *model = load_document(
        &doc,
        "'extensionsUsed':['KHR_animation_pointer','KHR_materials_pbrSpecularGlossiness','KHR_texture_transform'],"
        "'textures':[{}],"
        "'materials':[{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0.96,0,0,1],"
        "'specularFactor':[0,0,0],'diffuseTexture':{'index':0,'extensions':{'KHR_texture_transform':{}}}}}}],"
        "'animations':[{'samplers':[{'input':0,'output':1},{'input':0,'output':2}],'channels':[" POINTER(
            0, GLOSS "/diffuseFactor") "," POINTER(1, GLOSS
                                                   "/diffuseTexture/extensions/KHR_texture_transform/offset") "]}]",
        NULL);
    ingot_pose *pose = pose_at(model, 0, 1);
    assert_floats(&pose->materials[0].base_color, 1e-6, 0, 0.5, 0, 0.25);
    assert_floats(&ingot_material_slot(pose->materials, INGOT_ROLE_BASE_COLOR)->offset, 0, 0.5, 0.75);
    ingot_pose_overlay(pose, model->clips, 0, INGOT_PLAYBACK_CLAMP);
    assert_floats(&pose->materials[0].base_color, 1e-6, 1, 0, 0, 1);
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(a_blend_from_no_range_switches_at_one_half) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "SCALAR", 0);
    ADD_FLOATS(&doc, "SCALAR", 2);
    const ingot_model *model = load_document(&doc,
                                             "'extensionsUsed':['KHR_animation_pointer','KHR_lights_punctual'],"
                                             "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'}]}},"
                                             "'animations':[{'samplers':[{'input':0,'output':1}],'channels':[" POINTER(
                                                 0, "/extensions/KHR_lights_punctual/lights/0/range") "]}]",
                                             NULL);
    ingot_pose *pose = create_pose(model), *lit = pose_at(model, 0, 0);
    ingot_pose_blend(pose, lit, 0.1F, NULL);
    assert_near(pose->lights[0].range, 0, 0);
    ingot_pose_blend(pose, lit, 0.6F, NULL);
    assert_near(pose->lights[0].range, 2, 0);
    ingot_pose_free(pose);
    ingot_pose_free(lit);
    ingot_free(model);
}

TEST(clip_bounds_hold_a_weight_that_two_channels_move) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    ADD_FLOATS(&doc, "SCALAR", 0, 5);
    const ingot_model *model =
        load_document(&doc,
                      "'extensionsUsed':['KHR_animation_pointer'],'nodes':[{'mesh':0}],"
                      "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':1}]}]}],"
                      "'animations':[{'samplers':[{'input':2,'output':3},{'input':2,'output':2}],'channels':[" POINTER(
                          0, "/nodes/0/weights/0") ",{'sampler':1,'target':{'node':0,'path':'weights'}}]}]",
                      NULL);
    ingot_box bounds;
    assert_true(ingot_clip_bounds(&bounds, model, model->clips, NULL, NULL));
    assert_near(bounds.max.z, 5, 1e-3);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_joints_that_pull_decide_the_winding),
        cmocka_unit_test(gpu_instances_under_a_skin_are_reported),
        cmocka_unit_test(a_flattened_node_never_flickers),
        cmocka_unit_test(a_converted_material_follows_its_animated_source),
        cmocka_unit_test(a_blend_from_no_range_switches_at_one_half),
        cmocka_unit_test(clip_bounds_hold_a_weight_that_two_channels_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
