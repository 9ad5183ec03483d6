// Nodes, scenes, instances, groups, bounds, cameras and lights, by value.
#include "support/document.h"

// A quarter turn about Z.
#define QUARTER "[0,0,0.70710678,0.70710678]"

TEST(nodes_come_depth_first_with_their_matrices) {
    test_document doc = one_triangle();
    const ingot_model *model = load_valid(
        &doc,
        ONE_MESH ",'scenes':[{'nodes':[3],'name':'main'}],'nodes':[{'name':'leaf','mesh':0,'translation':[1,0,0]},"
                 "{'name':'apart','mesh':0},{'name':'arm','children':[0],'matrix':[0,2,0,0,-2,0,0,0,0,0,2,0,0,0,5,1]},"
                 "{'name':'root','children':[4,2],'translation':[10,0,0],'rotation':" QUARTER
                 ",'scale':[1,1,3]},{'name':'first'}]");
    assert_list(model->node_from_source, model->node_count, 4, 0, 3, 1, 2);
    const uint32_t parents[] = {INGOT_NONE, INGOT_NONE, 1, 1, 3}, ends[] = {1, 5, 3, 5, 5};
    for (uint32_t i = 0; i < 5; i++) {
        assert_int_equal(model->nodes[i].parent, parents[i]);
        assert_int_equal(model->nodes[i].subtree_end, ends[i]);
        assert_int_equal(model->node_from_source[model->nodes[i].source_index], i);
        assert_true(model->nodes[i].in_scene == (i > 0));
    }
    assert_int_equal(ingot_find_node(model, "arm"), 3);
    assert_int_equal(ingot_find_node(model, "Arm"), INGOT_NONE);
    assert_floats(&model->nodes[2].transform, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1);
    assert_floats(&model->nodes[3].transform, 1e-6, 0, 0, 5, 0, 0, 0.70710678, 0.70710678, 2, 2, 2);
    assert_floats(&model->nodes[1].local, 1e-6, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 3, 0, 10, 0, 0, 1);
    assert_floats(&model->nodes[4].world, 1e-5, -2, 0, 0, 0, 0, -2, 0, 0, 0, 0, 6, 0, 8, 0, 15, 1);
    assert_int_equal(model->instance_count, 1);
    assert_memory_equal(&model->instances[0].world, &model->nodes[4].world, sizeof(ingot_mat4));
    assert_floats(&model->bounds, 1e-5, 6, -2, 15, 8, 0, 15);
    ingot_box box = ingot_subtree_bounds(model, 1);
    assert_floats(&box, 1e-5, 6, -2, 15, 8, 0, 15);
    box = ingot_subtree_bounds(model, 2);
    assert_true(box.min.x > box.max.x);
    assert_floats(&model->meshes[0].sphere, 1e-4, 0.5, 0.5, 0, 0.70710678);
    ingot_free(model);
}

TEST(any_turn_and_mirror_in_a_matrix_splits_into_parts) {
    uint64_t seed = 1;
    for (int i = 0; i < 64; i++) {
        // Any component may be the largest.
        float q[4] = {0.5F, -0.5F, 0.1F, 0.7F};
        for (size_t k = random_next(&seed) >> 62; k > 0; k--) {
            memcpy(q, (float[]){q[3], q[0], q[1], q[2]}, sizeof q);
        }
        ingot_transform parts = {{1, 2, 3}, {q[0], q[1], q[2], q[3]}, {i & 1 ? -2 : 2, i & 2 ? -3 : 3, i & 4 ? -4 : 4}};
        ingot_mat4 matrix = ingot_matrix_from_transform(&parts);
        test_bytes json = {0};
        for (size_t k = 0; k < 16; k++)
            append_json(&json, "%s%.9g", k ? "," : "'nodes':[{'matrix':[", (double)matrix.m[k]);
        append_json(&json, "]}]");
        const ingot_model *model = load_valid(&(test_document){0}, json.data);
        ingot_mat4 again = ingot_matrix_from_transform(&model->nodes[0].transform);
        for (size_t k = 0; k < 16; k++) assert_near(model->nodes[0].local.m[k], matrix.m[k], 0);
        for (size_t k = 0; k < 16; k++) assert_near(again.m[k], matrix.m[k], 1e-5);
        ingot_free(model);
        free(json.data);
    }
}

static const ingot_model *load_scene(const char *members, const ingot_load_options *options) {
    test_document doc = one_triangle();
    char json[1024];
    (void)snprintf(json, sizeof json, "%s,%s", ONE_MESH, members);
    return load_document(&doc, json, options);
}

#define THREE_SCENES "'nodes':[{'mesh':0},{'mesh':0},{}],'scenes':[{'nodes':[0]},{'nodes':[1,0]},{'nodes':[2]}]"

TEST(the_chosen_scene_is_placed) {
    const ingot_model *model = load_scene(THREE_SCENES, NULL);
    assert_true(model->scene == 0 && model->scene_count == 3 && model->instance_count == 1);
    assert_list(model->scenes[1].roots, model->scenes[1].root_count, 1, 0);
    ingot_free(model);
    model = load_scene(THREE_SCENES ",'scene':1", NULL);
    assert_true(model->scene == 1 && model->instance_count == 2 && model->instances[0].node == 1);
    ingot_free(model);
    model = load_scene(THREE_SCENES ",'scene':1", &(ingot_load_options){.scene_is_set = true});
    assert_true(model->scene == 0 && model->instance_count == 1);
    ingot_free(model);
    model = load_scene(THREE_SCENES ",'scene':2", NULL);
    assert_true(model->instance_count == 1 && model->instances[0].node == INGOT_NONE);
    assert_reported_at(model, "meshes-unplaced", "/meshes");
    ingot_free(model);
    assert_error_at(
        refuse_document(&(test_document){0}, "'scenes':[{}]", &(ingot_load_options){.scene_is_set = true, .scene = 1}),
        INGOT_ERROR_ARGUMENT, "/scenes", "no scene 1");
}

TEST(mirroring_and_visibility_pass_down_the_tree) {
    const ingot_model *model =
        load_scene("'extensionsUsed':['KHR_node_visibility'],'nodes':[{'mesh':0,'scale':[-1,1,1],'children':[1,3]},"
                   "{'mesh':0,'scale':[1,-9,1],'children':[2],'extensions':{'KHR_node_visibility':{'visible':false}}},"
                   "{'mesh':0,'extensions':{'KHR_node_visibility':{}}},{'mesh':0}]",
                   NULL);
    for (uint32_t i = 0; i < 4; i++) {
        assert_true(model->nodes[i].visible == (i != 1));
        assert_true(model->instances[i].visible == (i % 3 == 0) && model->instances[i].mirrored == (i % 3 == 0));
        assert_string_equal(model->nodes[i].extensions, "");
    }
    assert_floats(&model->bounds, 1e-5, -1, 0, 0, 0, 1, 0);
    ingot_box box = ingot_subtree_bounds(model, 0);
    assert_floats(&box, 1e-5, -1, -9, 0, 0, 1, 0);
    ingot_free(model);
}

#define INSTANCED(attributes)                                                                             \
    ONE_MESH ",'extensionsUsed':['EXT_mesh_gpu_instancing'],'nodes':[{'mesh':0},{'mesh':0,'translation':" \
             "[0,0,100],'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{" attributes "}}}}]"

TEST(gpu_instances_are_real_instances) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "VEC3", 1, 2, 3, 4, 5, 6);
    ADD_VALUES(&doc, "VEC4", INGOT_INT8, int8_t, "'normalized':true", 0, 0, 0, 127, 0, 0, 90, 90);
    ADD_FLOATS(&doc, "VEC3", 1, 1, -1, 2, 2, 2);
    ADD_VALUES(&doc, "SCALAR", INGOT_UINT32, uint32_t, "", 7, 4000000001);
    const ingot_model *model = load_valid(&doc, INSTANCED("'TRANSLATION':1,'ROTATION':2,'SCALE':3,'_ID':4"));
    assert_true(model->instance_count == 3 && model->instancing_count == 1);
    const ingot_instancing *copies = model->instancings;
    assert_true(copies->node == 1 && copies->count == 2 && copies->attribute_count == 1);
    assert_string_equal(copies->attributes[0].name, "_ID");
    assert_list(copies->attributes[0].data, copies->count, 7, 4000000001);
    assert_floats(&copies->matrices[1], 1e-6, 0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 4, 5, 6, 1);
    const ingot_instance *placed = model->instances;
    assert_true(placed[0].instancing == INGOT_NONE && placed[0].copy == INGOT_NONE);
    assert_true(placed[2].instancing == 0 && placed[2].copy == 1 && placed[1].mirrored && !placed[2].mirrored);
    assert_floats(&placed[2].bounds, 1e-4, 2, 5, 106, 4, 7, 106);
    ingot_free(model);

    doc = one_triangle();
    assert_error_at(refuse_document(&doc, INSTANCED("'ROTATION':0"), NULL), INGOT_ERROR_INVALID,
                    "/nodes/1/extensions/EXT_mesh_gpu_instancing/attributes/ROTATION", "type");
}

TEST(skins_make_groups_and_place_their_meshes) {
    test_document doc = one_triangle();
    ADD_VALUES(&doc, "VEC4", INGOT_UINT8, uint8_t, "", 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0);
    ADD_VALUES(&doc, "VEC4", INGOT_UINT8, uint8_t, "'normalized':true", 255, 0, 0, 0, 255, 0, 0, 0, 51, 204, 0, 0);
    ADD_FLOATS(&doc, "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -5, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,
               0, 1);
    const ingot_model *model = load_valid(
        &doc,
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],"
        "'skins':[{'name':'body','joints':[0,4],'inverseBindMatrices':3,'skeleton':4},{'joints':[4,0]},{'joints':[0]}],"
        "'nodes':[{'translation':[0,0,5]},{'mesh':0,'skin':1},{'mesh':0,'skin':0,'translation':[99,0,0]},{'mesh':0},"
        "{'children':[0],'translation':[0,10,0]},{'mesh':0,'skin':1}]");
    assert_int_equal(model->group_count, 3);
    assert_list(model->groups, 9, INGOT_NONE, 0, 1, 0, 1, 1, 1, 2, 2);
    const ingot_skin *skin = model->skins;
    assert_list(skin->joints, skin->joint_count, 4, 3);
    assert_true(skin->skeleton == 3 && model->skins[1].skeleton == INGOT_NONE);
    assert_floats(skin->inverse_binds[0].m + 12, 0, 0, 0, -5, 1);
    assert_floats(&model->skins[1].inverse_binds[1], 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    assert_floats(model->instances[1].world.m + 12, 0, 0, 0, 0, 1);
    assert_floats(&model->instances[1].bounds, 1e-5, 0, 10, 0, 1, 11, 0);
    assert_floats(&model->instances[2].bounds, 1e-5, 0, 10, 0, 1, 11, 5);
    const ingot_primitive *primitive = model->primitives;
    assert_true(primitive->skin_joint_count == 2 && primitive->influence_set_count == 1);
    assert_memory_equal(primitive->influence_sets[0].joints + 8, ((uint16_t[]){0, 1, 0, 0}), 8);
    assert_floats(&primitive->influence_sets[0].weights[2], 1e-7, 0.2, 0.8, 0, 0);
    ingot_free(model);
}

TEST(morph_targets_keep_names_weights_and_sparseness) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "VEC3", 0, 0, 4, 0, 0, 0, -2, 0, 0);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    add_view(&doc, "\2", 1, "");
    add_accessor_json(&doc,
                      "'type':'VEC3','componentType':5126,'count':3,'min':[0,0,0],'max':[0,0,4],'sparse':{'count':1,"
                      "'indices':{'bufferView':3,'componentType':5121},'values':{'bufferView':1}}");
    const ingot_model *model = load_valid(
        &doc, "'meshes':[{'weights':[0.5,0],'extras':{'targetNames':['smile','blink']},'primitives':[{'attributes':"
              "{'POSITION':0,'NORMAL':2},'targets':[{'NORMAL':2,'POSITION':1},{'POSITION':3}]}]}],"
              "'nodes':[{'mesh':0},{'mesh':0,'weights':[0,-1]}]");
    assert_string_equal(model->meshes[0].target_names[1], "blink");
    assert_floats(model->nodes[0].weights, 0, 0.5, 0);
    assert_floats(model->nodes[1].weights, 0, 0, -1);
    const ingot_morph_target *targets = model->primitives[0].targets;
    const ingot_morph_delta *dense = ingot_target_delta(&targets[0], INGOT_SEMANTIC_POSITION, 0);
    assert_true(targets[0].delta_count == 2 && !dense->vertices && dense->count == 3);
    assert_floats(dense->values, 0, 0, 0, 4, 0, 0, 0, -2, 0, 0);
    assert_floats(&targets[0].bounds, 0, -2, 0, 0, 0, 0, 4);
    assert_list(targets[1].deltas[0].vertices, targets[1].deltas[0].count, 2);
    assert_floats(targets[1].deltas[0].values, 0, 0, 0, 4);
    assert_null(ingot_target_delta(&targets[1], INGOT_SEMANTIC_NORMAL, 0));
    assert_floats(&model->instances[0].bounds, 1e-5, -1, 0, 0, 1, 1, 2);
    assert_floats(&model->instances[1].bounds, 1e-5, 0, 0, -4, 1, 1, 0);
    ingot_free(model);
}

// The checks list yfov, aspect_ratio, xmag, ymag, znear and zfar.
TEST(cameras_keep_their_numbers) {
    const ingot_model *model =
        load_valid(&(test_document){0},
                   "'nodes':[{'camera':2}],'cameras':[{'type':'perspective','perspective':{'yfov':0.5,'znear':0.25}},"
                   "{'type':'perspective','perspective':{'yfov':1,'znear':2,'zfar':3,'aspectRatio':1.5}},"
                   "{'name':'top','type':'orthographic','orthographic':{'xmag':4,'ymag':5,'znear':0,'zfar':6}}]");
    assert_floats(&model->cameras[0].yfov, 0, 0.5, 0, 0, 0, 0.25, 0);
    assert_floats(&model->cameras[1].yfov, 0, 1, 1.5, 0, 0, 2, 3);
    assert_floats(&model->cameras[2].yfov, 0, 0, 0, 4, 5, 0, 6);
    assert_floats(&model->cameras[2].forward, 0, 0, 0, -1);
    assert_int_equal(model->cameras[model->nodes[0].camera].projection, INGOT_PROJECTION_ORTHOGRAPHIC);
    ingot_free(model);

    model = load_document(
        &(test_document){0},
        "'cameras':[{'type':'orthographic','perspective':{'yfov':1,'znear':2,'zfar':1,'aspectRatio':0}}]", NULL);
    assert_floats(&model->cameras[0].yfov, 0, 1, 0, 0, 0, 2, 0);
    assert_int_equal(assert_reported_at(model, "value-out-of-range", "/cameras/0/perspective/zfar")->count, 2);
    assert_reported_at(model, "property-misplaced", "/cameras/0/type");
    ingot_free(model);
}

#define LIGHTS(list)                                                                                         \
    "'extensionsUsed':['KHR_lights_punctual'],'nodes':[{'extensions':{'KHR_lights_punctual':{'light':1}}}]," \
    "'extensions':{'KHR_lights_punctual':{'lights':[" list "]}}"

// The checks list the colour, intensity, range, and inner and outer angles.
TEST(lights_have_their_defaults) {
    const ingot_model *model = load_valid(
        &(test_document){0},
        LIGHTS("{'type':'directional'},{'type':'spot','spot':{}},{'type':'point','name':'lamp','color':[1,0.5,0],"
               "'intensity':30,'range':8},{'type':'spot','spot':{'innerConeAngle':0.25,'outerConeAngle':0.5}}"));
    assert_true(model->light_count == 4 && model->nodes[0].light == 1);
    assert_true(model->lights[0].type == INGOT_LIGHT_DIRECTIONAL && model->lights[2].type == INGOT_LIGHT_POINT);
    assert_floats(&model->lights[1].color, 1e-7, 1, 1, 1, 1, 0, 0, 0.78539816);
    assert_floats(&model->lights[2].color, 0, 1, 0.5, 0, 30, 8);
    assert_floats(&model->lights[3].inner_cone_angle, 0, 0.25, 0.5);
    assert_string_equal(model->lights[2].name, "lamp");
    ingot_free(model);

    model = load_document(&(test_document){0},
                          LIGHTS("{'type':'area'},{'type':'spot','color':[2,-1,0.5],'intensity':-1,'range':0,"
                                 "'spot':{'innerConeAngle':-1,'outerConeAngle':3}}"),
                          NULL);
    assert_reported_at(model, "value-unknown", "/extensions/KHR_lights_punctual/lights/0/type");
    assert_int_equal(
        assert_reported_at(model, "value-out-of-range", "/extensions/KHR_lights_punctual/lights/1/range")->count, 5);
    assert_floats(&model->lights[1].color, 1e-6, 1, 0, 0.5, 0, 0, 0, 1.5707963);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_come_depth_first_with_their_matrices),
        cmocka_unit_test(any_turn_and_mirror_in_a_matrix_splits_into_parts),
        cmocka_unit_test(the_chosen_scene_is_placed),
        cmocka_unit_test(mirroring_and_visibility_pass_down_the_tree),
        cmocka_unit_test(gpu_instances_are_real_instances),
        cmocka_unit_test(skins_make_groups_and_place_their_meshes),
        cmocka_unit_test(morph_targets_keep_names_weights_and_sparseness),
        cmocka_unit_test(cameras_keep_their_numbers),
        cmocka_unit_test(lights_have_their_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
