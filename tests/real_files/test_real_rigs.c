// Nodes, skins, morph targets and animation.
#include "ingot/pose.h"
#include "real_files/real_files.h"

#define RIGGED MESH_WITH(",'NORMAL':1,'JOINTS_0':3,'WEIGHTS_0':4", "")
#define ONE_WEIGHT 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0
#define CLIP(target, interpolation)                                                    \
    "'animations':[{'samplers':[{'input':3,'output':4,'interpolation':'" interpolation \
    "'}],'channels':[{'sampler':0,'target':{" target "}}]}]"
#define MOVING(path, interpolation) "'nodes':[{}]," CLIP("'node':0,'path':'" path "'", interpolation)

// The corners of an instance's first primitive, in world space.
#define check_corners(model, instance, time, ...)     \
    do {                                              \
        ingot_vec3 corners[3];                        \
        pose_corners(corners, model, instance, time); \
        assert_floats(corners, 1e-5, __VA_ARGS__);    \
    } while (0)

#define check_sample(channel, time, ...)            \
    do {                                            \
        float value[4];                             \
        ingot_channel_sample(value, channel, time); \
        assert_floats(value, 1e-5, __VA_ARGS__);    \
    } while (0)

static void pose_corners(ingot_vec3 corners[3], const ingot_model *model, uint32_t instance, double time) {
    ingot_pose *pose = ingot_pose_create(model, NULL, NULL);
    if (model->clip_count) ingot_pose_sample(pose, model->clips, time, INGOT_PLAYBACK_CLAMP);
    ingot_pose_update(pose, NULL);
    const ingot_primitive *primitive = model->meshes[model->instances[instance].mesh].primitives;
    ingot_placement placement = ingot_pose_placement(pose, instance, primitive);
    ingot_deform(&(ingot_vertices){.positions = corners}, primitive, &placement);
    ingot_pose_free(pose);
}

// The first corner follows joint 0, and the others `joint`.
static test_document rigged_triangle(uint16_t joint) {
    test_document doc = triangle();
    ADD_SHORTS(&doc, "VEC4", 0, 0, 0, 0, joint, 0, 0, 0, joint, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC4", ONE_WEIGHT);
    return doc;
}

TEST(node_shear) {
    const ingot_model *model =
        load_triangle(MESH ",'nodes':[{'mesh':0,'matrix':[1,0,0,0,2,1,0,0,0,0,1,0,0,0,0,1]},"
                           "{'scale':[3,1,1],'children':[2]},{'mesh':0,'rotation':[0,0,0.38268343,0.92387953]}]",
                      "matrix-sheared");
    assert_true(model->nodes[0].sheared && !model->nodes[2].sheared);
    check_corners(model, 0, 0, 0, 0, 0, 1, 0, 0, 2, 1, 0);
    check_corners(model, 1, 0, 0, 0, 0, 3 * sqrt(0.5), sqrt(0.5), 0, -3 * sqrt(0.5), sqrt(0.5), 0);
    ingot_free(model);
}

TEST(node_zero_scale) {
    const ingot_model *model =
        load_triangle(MESH ",'nodes':[{'mesh':0,'matrix':[0,0,0,0,0,0,0,0,0,0,0,0,1,2,3,1]}]", NULL);
    assert_floats(&model->nodes[0].transform, 0, 1, 2, 3, 0, 0, 0, 1, 0, 0, 0);
    check_corners(model, 0, 0, 1, 2, 3, 1, 2, 3, 1, 2, 3);
    ingot_free(model);
}

TEST(node_negative_scale) {
    const ingot_model *model =
        load_triangle(MESH ",'nodes':[{'mesh':0,'children':[1],'matrix':[1,0,0,0,0,-2,0,0,0,0,1,0,0,0,0,1]},"
                           "{'mesh':0,'scale':[1,1,-1]}]",
                      NULL);
    assert_true(model->instances[0].mirrored && !model->instances[1].mirrored);
    ingot_mat4 recomposed = ingot_matrix_from_transform(&model->nodes[0].transform);
    assert_floats(&recomposed, 1e-6, 1, 0, 0, 0, 0, -2, 0, 0, 0, 0, 1, 0);
    ingot_free(model);
}

TEST(node_non_unit_quaternion) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    ADD_FLOATS(&doc, "VEC4", 5, 0, 0, 0, 0, 0, 0, 2, 5, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 4, 0, 0, 0, 0);
    const ingot_model *model = load(
        &doc,
        "'nodes':[{'rotation':[0,3,0,4]},{'rotation':[0,0,0,0]}]," CLIP("'node':0,'path':'rotation'", "CUBICSPLINE"),
        "rotation-normalized");
    assert_floats(&model->nodes[0].transform.rotation, 1e-6, 0, 0.6, 0, 0.8);
    assert_floats(&model->nodes[1].transform.rotation, 0, 0, 0, 0, 1);
    assert_floats(model->clips[0].channels[0].values, 1e-6, 5, 0, 0, 0, 0, 0, 0, 1, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0.6, 0,
                  0.8);
    ingot_free(model);
    ingot_free(load_triangle("'nodes':[{'rotation':[0,0.707107,0,0.707107]}]", NULL));
}

TEST(node_no_scene) {
    const ingot_model *model =
        load_triangle(MESH ",'nodes':[{'children':[1]},{'mesh':0},{'mesh':0}]", "scene-generated");
    assert_true(model->scenes[model->scene].root_count == 2 && model->instance_count == 2);
    ingot_free(model);
    model = load_triangle(MESH ",'nodes':[{'mesh':0},{'mesh':0}],'scenes':[{'nodes':[1]},{}]", NULL);
    assert_true(model->scene == 0 && model->instance_count == 1 &&
                model->instances[0].node == model->node_from_source[1]);
    ingot_free(model);
    model = load_triangle(MESH ",'scenes':[{}]", "meshes-unplaced");
    check_corners(model, 0, 0, TRIANGLE);
    ingot_free(model);
}

TEST(node_duplicate_or_missing_names) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 1, 2);
    ADD_FLOATS(&doc, "VEC3", FACING_Z);
    const ingot_model *model = load(&doc,
                                    MESH ",'nodes':[{'name':'a','mesh':0},{'name':'a','mesh':0},{}]," CLIP(
                                        "'node':1,'path':'translation'", "LINEAR"),
                                    NULL);
    assert_string_equal(model->nodes[1].name, "a");
    assert_string_equal(model->nodes[2].name, "");
    check_corners(model, 0, 1, 0, 0, 0);
    check_corners(model, 1, 1, 0, 0, 1);
    ingot_free(model);
}

TEST(node_listed_more_than_once) {
    const ingot_model *model = load_triangle(
        MESH ",'nodes':[{'children':[1]},{'mesh':0}],'scenes':[{'nodes':[0,1]},{'nodes':[0]}]", "child-listed-as-root");
    assert_true(model->scenes[0].root_count == 1 && model->scenes[1].root_count == 1 && model->instance_count == 1);
    ingot_free(model);
    refuse_triangle("'nodes':[{},{},{},{'children':[5]},{'children':[5]},{}]", "/nodes/4", "3");
    refuse_triangle("'nodes':[{},{'children':[2]},{'children':[1]}]", "/nodes/", "1");
}

TEST(skin_no_inverse_binds) {
#define TWO_JOINTS \
    RIGGED ",'nodes':[{'mesh':0,'skin':0},{'translation':[5,0,0],'children':[2]},{'translation':[0,0,7]}]"
    test_document doc = rigged_triangle(1);
    const ingot_model *model = load(&doc, TWO_JOINTS ",'skins':[{'joints':[1,2]}]", NULL);
    check_corners(model, 0, 0, 5, 0, 0, 6, 0, 7);
    ingot_free(model);
    doc = rigged_triangle(1);
    ADD_FLOATS(&doc, "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    refuse(&doc, TWO_JOINTS ",'skins':[{'joints':[1,2],'inverseBindMatrices':5}]", "/skins/0", "");
}

TEST(skin_several_roots) {
    test_document doc = rigged_triangle(1);
    const ingot_model *model =
        load(&doc,
             RIGGED ",'nodes':[{'mesh':0,'skin':0},{'translation':[5,0,0]},{'translation':[0,0,7]}],"
                    "'skins':[{'joints':[1,2],'skeleton':2}]",
             "skin-hierarchy");
    check_corners(model, 0, 0, 5, 0, 0, 1, 0, 7);
    ingot_free(model);
}

TEST(skin_plain_nodes_above_or_between_joints) {
    test_document doc = rigged_triangle(1);
    const ingot_model *model = load(
        &doc,
        RIGGED
        ",'nodes':[{'mesh':0,'skin':0},{'scale':[2,2,2],'children':[2]},"
        "{'translation':[1,0,0],'children':[3]},{'translation':[0,0,1],'children':[4]},{}],'skins':[{'joints':[2,4]}]",
        NULL);
    check_corners(model, 0, 0, 2, 0, 0, 4, 0, 2);
    ingot_free(model);
}

TEST(skin_mesh_node_transform) {
    test_document doc = rigged_triangle(0);
    const ingot_model *model = load(
        &doc,
        RIGGED ",'nodes':[{'mesh':0,'skin':0,'translation':[0,50,0]},{'translation':[0,0,7]}],'skins':[{'joints':[1]}]",
        NULL);
    check_corners(model, 0, 0, 0, 0, 7, 1, 0, 7, 0, 1, 7);
    assert_floats(&model->bounds, 1e-3, 0, 0, 7, 1, 1, 7);
    ingot_free(model);
}

// Node 0 has the mesh, and joint i is moved i along Z.
static test_bytes rig_of(const char *mesh, uint32_t joint_count) {
    test_bytes json = {0}, joints = {0};
    for (uint32_t i = 0; i < joint_count; i++) append_json(&joints, "%s%u", i ? "," : "", i + 2);
    append_json(&json, "%s,'skins':[{'joints':[%s]}],'nodes':[{'mesh':0,'skin':0},{'children':[%s]}", mesh, joints.data,
                joints.data);
    for (uint32_t i = 0; i < joint_count; i++) append_json(&json, ",{'translation':[0,0,%u]}", i);
    append_json(&json, "]");
    free(joints.data);
    return json;
}

static const ingot_model *load_rig(test_document *doc, const char *mesh, uint32_t joint_count, const char *code,
                                   ingot_load_options options) {
    test_bytes json = rig_of(mesh, joint_count);
    const ingot_model *model = load_bytes(finish_document(doc, json.data), code, options);
    free(json.data);
    return model;
}

TEST(skin_more_than_4_influences) {
    for (uint32_t cap = 0; cap <= 2; cap += 2) {
        test_document doc = triangle();
        ADD_SHORTS(&doc, "VEC4", 0, 1, 2, 3, 0, 0, 0, 0, 0, 0, 0, 0);
        ADD_FLOATS(&doc, "VEC4", 0.1F, 0.2F, 0.05F, 0.05F, 1, 0, 0, 0, 1, 0, 0, 0);
        ADD_SHORTS(&doc, "VEC4", 0, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        ADD_FLOATS(&doc, "VEC4", 0, 0.6F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        const ingot_model *model =
            load_rig(&doc, MESH_WITH(",'JOINTS_0':3,'WEIGHTS_0':4,'JOINTS_1':5,'WEIGHTS_1':6", ""), 6,
                     cap ? "influences-capped" : NULL, (ingot_load_options){.max_influences = cap});
        check_corners(model, 0, 0, 0, 0, cap ? 4 : 3.45);
        if (cap) assert_near(assert_reported(model, "influences-capped")->worst, 0.2, 1e-6);
        ingot_free(model);
    }
}

TEST(skin_weights_do_not_sum_to_1) {
    test_document doc = triangle();
    ADD_SHORTS(&doc, "VEC4", 0, 2, 0, 0, 1, 2, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC4", 0.2F, 0.6F, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0);
    const ingot_model *model = load_rig(&doc, RIGGED, 3, "weights-renormalized", (ingot_load_options){0});
    assert_int_equal(assert_reported(model, "weights-all-zero")->count, 1);
    check_corners(model, 0, 0, 0, 0, 1.5, 1, 0, 1);
    ingot_free(model);
}

TEST(skin_out_of_range_joint) {
    test_document doc = triangle();
    ADD_SHORTS(&doc, "VEC4", 1, 2, 2, 2, 0, 2, 2, 2, 0, 2, 2, 2);
    ADD_FLOATS(&doc, "VEC4", ONE_WEIGHT);
    const ingot_model *model = load_rig(&doc, RIGGED, 2, "unused-joint-out-of-range", (ingot_load_options){0});
    assert_memory_equal(model->primitives[0].influence_sets[0].joints, ((uint16_t[]){1, 0, 0, 0}), 8);
    ingot_free(model);
    doc = rigged_triangle(2);
    refuse(&doc, TWO_JOINTS ",'skins':[{'joints':[1,2]}]", "/meshes/0/primitives/0", "vertex 1");
}

TEST(skin_more_than_256_joints) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "VEC4", 1499, 0, 0, 0, 300, 0, 0, 0, 0, 0, 0, 0);
    ADD_VALUES(&doc, "VEC4", INGOT_UINT8, uint8_t, "'normalized':true", 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0);
    const ingot_model *model = load_rig(&doc, RIGGED, 1500, "accessor-format", (ingot_load_options){0});
    check_corners(model, 0, 0, 0, 0, 1499, 1, 0, 300);
    ingot_free(model);
    doc = rigged_triangle(1499);
    model = load_rig(&doc, RIGGED, 1500, NULL, (ingot_load_options){.max_joints_per_draw = 16});
    check_corners(model, 0, 0, 0, 0, 0, 1, 0, 1499);
    assert_in_range(model->primitives[0].joint_map_count, 2, 16);
    ingot_free(model);
}

TEST(skin_one_mesh_several_skins) {
#define THREE_USES                                                                                                  \
    RIGGED ",'nodes':[{'mesh':0,'translation':[0,9,0]},{'mesh':0,'skin':0},{'mesh':0,'skin':1},{'children':[4]},{'" \
           "translation':[0,0,7]}]"
    test_document doc = rigged_triangle(1);
    const ingot_model *model = load(&doc, THREE_USES ",'skins':[{'joints':[3,4]},{'joints':[4,3]}]", NULL);
    check_corners(model, 0, 0, 0, 9, 0, 1, 9, 0);
    check_corners(model, 1, 0, 0, 0, 0, 1, 0, 7);
    check_corners(model, 2, 0, 0, 0, 7, 1, 0, 0);
    ingot_free(model);
    doc = rigged_triangle(1);
    refuse(&doc, THREE_USES ",'skins':[{'joints':[3,4]},{'joints':[4]}]", "/", "joint");
}

TEST(skin_joint_listed_twice) {
    test_document doc = rigged_triangle(1);
    ADD_FLOATS(&doc, "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 3,
               0, 1);
    const ingot_model *model =
        load(&doc, TWO_JOINTS ",'skins':[{'joints':[1,1],'inverseBindMatrices':5}]", "joint-repeated");
    check_corners(model, 0, 0, 5, 0, 0, 6, 3, 0);
    ingot_free(model);
}

TEST(morph_uneven_targets) {
    const ingot_model *model =
        load_triangle("'meshes':[{'extras':{'targetNames':['a']},'primitives':[{'attributes':{'POSITION':0}},"
                      "{'attributes':{'POSITION':0},'targets':[{'POSITION':0},{'POSITION':1}]}]}]",
                      "morph-targets-padded");
    assert_reported(model, "morph-names-fitted");
    assert_true(model->primitives[0].target_count == 2 && model->primitives[0].targets[1].delta_count == 0);
    assert_string_equal(model->meshes[0].target_names[0], "a");
    assert_string_equal(model->meshes[0].target_names[1], "");
    ingot_free(model);
}

TEST(morph_many_or_partial_targets) {
    test_bytes json = text_of("'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1},'targets':[");
    for (int i = 0; i < 76; i++) append_json(&json, "{'NORMAL':0},");
    append_json(&json, "{'POSITION':1}]}]}],'nodes':[{'mesh':0},{'mesh':0,'weights':[");
    for (int i = 0; i < 76; i++) append_json(&json, "1,");
    append_json(&json, "0.5]}]");
    const ingot_model *model = load_triangle(json.data, NULL);
    assert_int_equal(model->meshes[0].target_count, 77);
    check_corners(model, 0, 0, TRIANGLE);
    check_corners(model, 1, 0, 0, 0, 0.5, 1, 0, 0.5);
    ingot_free(model);
    free(json.data);
}

#define TWO_TARGETS MESH_WITH("", ",'targets':[{'POSITION':0},{'POSITION':1}]") ",'nodes':[{'mesh':0}],"

TEST(morph_weight_track_of_wrong_length) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 1, 2, 3);
    ADD_FLOATS(&doc, "SCALAR", 0, 1, 0, 1, 0);
    const ingot_model *model = load(&doc, TWO_TARGETS CLIP("'node':0,'path':'weights'", "LINEAR"), "channel-invalid");
    assert_int_equal(model->clips[0].channel_count, 0);
    assert_contains(assert_reported(model, "channel-invalid")->message, "8");
    assert_contains(assert_reported(model, "channel-invalid")->message, "5");
    ingot_free(model);
}

TEST(animation_cubic_spline) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 2);
    ADD_FLOATS(&doc, "SCALAR", 9, 9, 0, 1, 1, 0, 0, 2, 1, 1, 9, 9);
    const ingot_model *model = load(&doc, TWO_TARGETS CLIP("'node':0,'path':'weights'", "CUBICSPLINE"), NULL);
    check_sample(model->clips[0].channels, 1, 0.75, 0.5);
    ingot_free(model);
}

TEST(animation_quaternion_sign_flips) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    ADD_FLOATS(&doc, "VEC4", 0, 0, 0, 1, 0, 0, -0.70710678F, -0.70710678F);
    const ingot_model *model =
        load(&doc, MESH ",'nodes':[{'mesh':0}]," CLIP("'node':0,'path':'rotation'", "LINEAR"), NULL);
    check_corners(model, 0, 0.5, 0, 0, 0, sqrt(0.5), sqrt(0.5), 0);
    ingot_free(model);
}

TEST(animation_duplicate_times) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 1, 1, 2);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 2, 0, 0, 10, 0, 0, 20, 0, 0);
    const ingot_model *model = load(&doc, MOVING("translation", "LINEAR"), "key-times-repeated");
    check_sample(model->clips[0].channels, 0.5F, 1);
    check_sample(model->clips[0].channels, 1, 10);
    check_sample(model->clips[0].channels, 1.5F, 15);
    ingot_free(model);
}

TEST(animation_negative_or_late_start) {
    for (int start = -3; start <= 100; start += 103) {
        test_document doc = triangle();
        ADD_FLOATS(&doc, "SCALAR", (float)start, (float)start + 2);
        ADD_FLOATS(&doc, "VEC3", 2, 0, 0, 4, 0, 0);
        const ingot_model *model = load(&doc, MOVING("translation", "LINEAR"), start < 0 ? "key-times-negative" : NULL);
        assert_floats(&model->clips[0].start, 0, start, start + 2);
        check_sample(model->clips[0].channels, (float)start + 1, 3);
        check_sample(model->clips[0].channels, 0, start < 0 ? 4 : 2);
        ingot_free(model);
    }
}

TEST(animation_single_key) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "SCALAR", 1);
    ADD_FLOATS(&doc, "VEC3", 9, 9, 9, 1, 2, 3, 9, 9, 9);
    const ingot_model *model = load(&doc, MOVING("translation", "CUBICSPLINE"), "single-cubic-key");
    assert_floats(&model->clips[0].start, 0, 1, 1);
    check_sample(model->clips[0].channels, 7, 1, 2, 3);
    ingot_free(model);
}

TEST(animation_normalised_integer_output) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    ADD_VALUES(&doc, "VEC4", INGOT_INT8, int8_t, "'normalized':true", -128, 0, 0, 0, 90, 0, 0, 90);
    const ingot_model *model = load(&doc, MOVING("rotation", "STEP"), NULL);
    assert_floats(model->clips[0].channels[0].values, 1e-6, -1, 0, 0, 0, sqrt(0.5), 0, 0, sqrt(0.5));
    ingot_free(model);
}

TEST(animation_keys_not_finite) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 1, 2);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, NAN, 0, 0, 4, 0, 0);
    const ingot_model *model = load(&doc, MOVING("translation", "LINEAR"), "keys-dropped");
    check_sample(model->clips[0].channels, 1, 2);
    ingot_free(model);
}

static test_document fading_keys(void) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    ADD_FLOATS(&doc, "VEC3", 1, 1, 1, 0, 0, 0);
    return doc;
}

TEST(animation_channel_without_node) {
    test_document doc = fading_keys();
    const ingot_model *model = load(&doc, CLIP("'path':'scale'", "LINEAR"), "channel-without-target");
    assert_true(model->clip_count == 1 && model->clips[0].channel_count == 0);
    ingot_free(model);
}

TEST(animation_pointer) {
    test_document doc = fading_keys();
    const ingot_model *model = load(
        &doc,
        "'extensionsUsed':['KHR_animation_pointer'],'extensionsRequired':['KHR_animation_pointer'],'materials':[{}]"
        "," CLIP("'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'/materials/0/emissiveFactor'}}",
                 "LINEAR"),
        NULL);
    ingot_pose *pose = ingot_pose_create(model, NULL, NULL);
    ingot_pose_sample(pose, model->clips, 0.25, INGOT_PLAYBACK_CLAMP);
    assert_floats(&pose->materials[0].emissive, 1e-6, 0.75, 0.75, 0.75);
    ingot_pose_free(pose);
    ingot_free(model);
    refuse_triangle("'extensionsUsed':['ACME_rays'],'extensionsRequired':['ACME_rays']", "/extensionsRequired",
                    "ACME_rays");
}

TEST(morph_object_inside_a_target) {
    const ingot_model *model = load_triangle(
        MESH_WITH(
            "",
            ",'targets':[{'extra':{'name':'smile'},'POSITION':0},"
            "{'POSITION':0,'name':'blink'},{'POSITION':0,'extras':{'weight':1},'tags':['a'],'name':[],'note':'b'}]"),
        "property-misplaced");
    assert_true(model->meshes[0].target_count == 3 && model->primitives[0].targets[0].delta_count == 1);
    assert_string_equal(model->meshes[0].target_names[0], "smile");
    assert_string_equal(model->meshes[0].target_names[1], "blink");
    assert_string_equal(model->meshes[0].target_names[2], "");
    ingot_free(model);
}

TEST(animation_weights_not_normalised) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    ADD_VALUES(&doc, "SCALAR", INGOT_UINT8, uint8_t, "", 0, 255, 51, 0);
    const ingot_model *model =
        load(&doc, TWO_TARGETS CLIP("'node':0,'path':'weights'", "LINEAR"), "normalized-assumed");
    assert_floats(model->clips[0].channels[0].values, 1e-7, 0, 1, 0.2, 0);
    ingot_free(model);
}

// Each of nine points has joints 0 to 3, but for `slot` of `vertex`, which repeats joint 0 with `weight`.
static bool is_repeat_reported(size_t vertex, size_t slot, float weight, bool portable) {
    uint16_t joints[9][4];
    float weights[9][4];
    for (size_t i = 0; i < 9; i++) {
        memcpy(joints[i], (uint16_t[]){0, 1, 2, 3}, sizeof joints[i]);
        memcpy(weights[i], FLOATS(0.25F, 0.25F, 0.25F, 0.25F), sizeof weights[i]);
    }
    joints[vertex][slot] = 0;
    weights[vertex][slot] = weight;
    weights[vertex][0] = 0.5F - weight;
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", TRIANGLE, TRIANGLE, TRIANGLE);
    add_accessor(&doc, "VEC4", INGOT_UINT16, joints, sizeof joints, "");
    add_accessor(&doc, "VEC4", INGOT_FLOAT, weights, sizeof weights, "");
    const ingot_model *model = load_rig(&doc, MESH_WITH(",'JOINTS_0':1,'WEIGHTS_0':2", ",'mode':0"), 4, NULL,
                                        (ingot_load_options){.host.portable = portable});
    bool is_reported = ingot_report_find(&model->report, "influence-repeated") != NULL;
    ingot_free(model);
    return is_reported;
}

TEST(skin_a_vertex_names_a_joint_twice) {
    for (size_t i = 0; i < 54; i++) {
        assert_true(is_repeat_reported(i % 9, 1 + i / 9 % 3, 0.25F, i >= 27));
        assert_false(is_repeat_reported(i % 9, 1 + i / 9 % 3, 0, i >= 27));
    }
    test_document doc = rigged_triangle(1);
    ADD_FLOATS(&doc, "VEC4", 0.5F, 0, 0, 0, 0.5F, 0, 0, 0, 0.5F, 0, 0, 0);
    ingot_free(load_rig(&doc, MESH_WITH(",'JOINTS_0':3,'WEIGHTS_0':5,'JOINTS_1':3,'WEIGHTS_1':5", ""), 2,
                        "influence-repeated", (ingot_load_options){0}));
}

TEST(reference_dangling_in_a_rig) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "SCALAR", 0);
    ADD_FLOATS(&doc, "VEC3", 1, 2, 3);
    const ingot_model *model =
        load(&doc,
             "'scene':1,'scenes':[{'nodes':[0]}],'nodes':[{}],'skins':[{'joints':[0],'skeleton':1}]," CLIP(
                 "'node':1,'path':'scale'", "STEP"),
             "dangling-reference");
    assert_int_equal(assert_reported(model, "dangling-reference")->count, 3);
    assert_true(model->scene == 0 && model->skins[0].skeleton == INGOT_NONE && model->clips[0].channel_count == 0);
    ingot_free(model);
    refuse_triangle("'nodes':[{'camera':0,'children':[1]}]", "/nodes/0/children/0", "out of range");
    refuse_triangle("'nodes':[{}],'scenes':[{'nodes':[1]}]", "/scenes/0/nodes/0", "out of range");
    refuse_triangle("'nodes':[{}],'skins':[{'joints':[1]}]", "/skins/0/joints/0", "out of range");
    refuse_triangle(MESH ",'nodes':[{'mesh':0,'skin':0}]", "/nodes/0/skin", "out of range");
    refuse_triangle(MESH_WITH(",'NORMAL':3", ""), "/meshes/0/primitives/0/attributes/NORMAL", "out of range");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(node_shear),
        cmocka_unit_test(node_zero_scale),
        cmocka_unit_test(node_negative_scale),
        cmocka_unit_test(node_non_unit_quaternion),
        cmocka_unit_test(node_no_scene),
        cmocka_unit_test(node_duplicate_or_missing_names),
        cmocka_unit_test(node_listed_more_than_once),
        cmocka_unit_test(skin_no_inverse_binds),
        cmocka_unit_test(skin_several_roots),
        cmocka_unit_test(skin_plain_nodes_above_or_between_joints),
        cmocka_unit_test(skin_mesh_node_transform),
        cmocka_unit_test(skin_more_than_4_influences),
        cmocka_unit_test(skin_weights_do_not_sum_to_1),
        cmocka_unit_test(skin_out_of_range_joint),
        cmocka_unit_test(skin_more_than_256_joints),
        cmocka_unit_test(skin_one_mesh_several_skins),
        cmocka_unit_test(skin_joint_listed_twice),
        cmocka_unit_test(morph_uneven_targets),
        cmocka_unit_test(morph_many_or_partial_targets),
        cmocka_unit_test(morph_weight_track_of_wrong_length),
        cmocka_unit_test(animation_cubic_spline),
        cmocka_unit_test(animation_quaternion_sign_flips),
        cmocka_unit_test(animation_duplicate_times),
        cmocka_unit_test(animation_negative_or_late_start),
        cmocka_unit_test(animation_single_key),
        cmocka_unit_test(animation_normalised_integer_output),
        cmocka_unit_test(animation_keys_not_finite),
        cmocka_unit_test(animation_channel_without_node),
        cmocka_unit_test(animation_pointer),
        cmocka_unit_test(morph_object_inside_a_target),
        cmocka_unit_test(animation_weights_not_normalised),
        cmocka_unit_test(skin_a_vertex_names_a_joint_twice),
        cmocka_unit_test(reference_dangling_in_a_rig),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
