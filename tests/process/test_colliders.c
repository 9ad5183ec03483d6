#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/document.h"
#include "support/processing.h"

// Mesh 0 is a spindle along z from 1 to 7, of radius 1 around x = 10. It has a far vertex that nothing uses.
static const ingot_model *load_nodes(const char *nodes, const char *other_members) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 10, 0, 1, 10, 0, 7, 9, 0, 4, 11, 0, 4, 10, -1, 4, 10, 1, 4, 99, 99, 99);
    ADD_SHORTS(&doc, "SCALAR", 0, 2, 4, 1, 3, 5);
    test_bytes json = {0};
    append_json(&json, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],'nodes':[%s]%s", nodes,
                other_members);
    const ingot_model *model = load_document(&doc, json.data, NULL);
    free(json.data);
    return model;
}

TEST(shapes_are_fitted_in_node_space) {
    const ingot_model *model = load_nodes("{'mesh':0,'scale':[5,5,5],'extras':{'collider':'box'}},"
                                          "{'mesh':0,'extras':{'collider':'sphere','navmesh':false}},"
                                          "{'mesh':0,'extras':{'other':{'collider':'box'}}},"
                                          "{'mesh':0,'extras':{'collider':'capsule'}},"
                                          "{'mesh':0,'extras':{'collider':'mesh','navmesh':1}},"
                                          "{'extras':{'navmesh':true}},{'extras':['collider']}",
                                          "");
    const ingot_collider *colliders = model->colliders;
    assert_int_equal(model->collider_count, 5);
    assert_int_equal(model->report.warning_count, 0);
    for (uint32_t i = 0; i < 5; i++) {
        assert_int_equal(colliders[i].node, i + (i >= 2));
        assert_int_equal(colliders[i].shape, (i + 1) % 5);
        assert_int_equal(colliders[i].navmesh, i >= 3);
        if (i < 3) assert_floats(&colliders[i].center, 0, 10, 0, 4);
    }
    assert_floats(&colliders[0].half_extents, 0, 1, 1, 3);
    assert_near(colliders[1].radius, 3, 0);
    assert_floats(&colliders[2].radius, 0, 1, 2);
    assert_int_equal(colliders[2].axis, 2);
    ingot_free(model);
}

TEST(a_group_covers_what_has_no_shape_of_its_own) {
    const ingot_model *model = load_nodes("{'children':[1,3],'translation':[0,50,0],'extras':{'collider':'box'}},"
                                          "{'children':[2],'rotation':[0,0,1,0]},{'mesh':0,'translation':[0,2,0]},"
                                          "{'mesh':0,'extras':{'collider':'sphere'}}",
                                          "");
    assert_int_equal(model->collider_count, 2);
    assert_floats(&model->colliders[0].center, 1e-6, -10, -2, 4);
    assert_floats(&model->colliders[0].half_extents, 1e-6, 1, 1, 3);
    ingot_free(model);
}

TEST(a_group_covers_every_gpu_copy) {
    const ingot_model *model =
        load_nodes("{'children':[1],'extras':{'collider':'box'}},"
                   "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}}",
                   ",'extensionsUsed':['EXT_mesh_gpu_instancing']");
    assert_floats(&model->colliders[0].half_extents, 1e-5, 46, 51, 52);
    ingot_free(model);
}

TEST(a_skinned_mesh_is_fitted_where_its_joints_put_it) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 2, 0, 0, 0, 2, 0);
    ADD_SHORTS(&doc, "VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    const ingot_model *model =
        load_document(&doc,
                      "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],"
                      "'skins':[{'joints':[1]}],'nodes':[{'mesh':0,'skin':0,'translation':[0,0,3],"
                      "'extras':{'collider':'box'}},{'translation':[10,0,0]}]",
                      NULL);
    assert_floats(&model->colliders[0].center, 1e-6, 11, 1, -3);
    ingot_free(model);
}

TEST(other_values_are_reported) {
    const ingot_model *model =
        load_nodes("{'mesh':0,'extras':{'collider':'hull','navmesh':true}},"
                   "{'mesh':0,'extras':{'collider':3}},{'mesh':0,'extras':{'navmesh':'yes'}},"
                   "{'extras':{'collider':'capsule'}},{'extras':{'collider':'mesh'}},{'extras':{'collider':'convex'}}",
                   "");
    assert_int_equal(model->collider_count, 1);
    assert_int_equal(model->colliders[0].shape, INGOT_COLLIDER_NONE);
    const ingot_report_entry *entry = ingot_report_find(&model->report, "collider-unknown");
    assert_int_equal(entry->count, 6);
    assert_string_equal(entry->subject, "/nodes/0/extras/collider");
    assert_contains(entry->message, "\"hull\"");
    ingot_free(model);
}

TEST(marks_and_sizes_of_other_kinds_are_reported_beside_a_collider) {
    const ingot_model *model = load_nodes("{'mesh':0,'extras':{'collider':'box','trigger':'yes','collision_only':2}},"
                                          "{'mesh':0,'extras':{'collider':'box','collider_size':-1}},"
                                          "{'mesh':0,'extras':{'collider':'mesh','collider_size':1}},"
                                          "{'mesh':0,'extras':{'navmesh':0,'trigger':'door','collision_only':true}}",
                                          "");
    assert_int_equal(assert_reported_at(model, "collider-unknown", "/nodes/0/extras/trigger")->count, 4);
    assert_true(model->collider_count == 3 && model->instance_count == 4 && !model->colliders[0].trigger);
    assert_floats(&model->colliders[1].half_extents, 0, 1, 1, 3);
    ingot_free(model);
}

TEST(an_empty_is_a_box_or_a_sphere_of_its_size) {
    const ingot_model *model = load_document(&(test_document){0},
                                             "'nodes':[{'extras':{'collider':'box','trigger':1}},"
                                             "{'children':[2],'extras':{'collider':'sphere','collider_size':0.25}},{}]",
                                             &(ingot_load_options){.space.unit_scale = 100});
    assert_true(model->collider_count == 2 && model->report.warning_count == 0);
    assert_floats(&model->colliders[0].center, 0, 0, 0, 0, 100, 100, 100);
    assert_true(model->colliders[0].trigger && !model->colliders[1].trigger);
    assert_near(model->colliders[1].radius, 25, 0);
    ingot_free(model);
}

TEST(convex_is_a_hull_of_the_own_mesh_or_of_each_one_below) {
    const ingot_model *model =
        load_nodes("{'mesh':0,'extras':{'collider':'convex'}},"
                   "{'children':[2,3],'scale':[9,9,9],'extras':{'collider':'convex','trigger':true}},"
                   "{'mesh':0},{'mesh':0,'translation':[1,2,3]}",
                   "");
    assert_true(model->collider_count == 3 && model->instance_count == 3);
    for (uint32_t i = 0; i < 3; i++) {
        const ingot_collider *hull = &model->colliders[i];
        assert_true(hull->type == INGOT_SHAPE_CONVEX && hull->mesh == 0 && hull->node == (i > 0) &&
                    hull->trigger == (i > 0));
        assert_int_equal(hull->shape, i == 0 ? INGOT_COLLIDER_MESH : INGOT_COLLIDER_NONE);
    }
    assert_floats(&model->colliders[2].mesh_matrix, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1);
    ingot_free(model);
}

TEST(collision_only_meshes_have_no_instance_and_no_bounds) {
    const ingot_model *model =
        load_nodes("{'mesh':0,'children':[1],'scale':[2,2,2],'extras':{'collider':'mesh','collision_only':true}},"
                   "{'mesh':0,'scale':[0.5,0.5,0.5]},"
                   "{'children':[3,4],'extras':{'collider':'box','collision_only':1}},{'mesh':0,'scale':[7,7,7]},"
                   "{'mesh':0,'extras':{'collider':'sphere'}},"
                   "{'mesh':0,'scale':[3,3,3],'extras':{'navmesh':true,'collision_only':true}}",
                   "");
    for (int pass = 0; pass < 2; pass++) {
        assert_true(model->collider_count == 4 && model->instance_count == 2);
        assert_true(model->instances[0].node == 1 && model->instances[1].node == 4);
        for (uint32_t i = 0; i < 6; i++) assert_int_equal(model->nodes[i].collision_only, i == 0 || i == 3 || i == 5);
        assert_floats(&model->bounds, 0, 9, -1, 1, 11, 1, 7);
        const ingot_model *opened = reopen_as_artifact(model);
        ingot_free(model);
        model = replace_model(opened, (ingot_process_options){.prune = true});
    }
    ingot_free(model);

    model = load_nodes("{'mesh':0,'extras':{'collider':'box','collision_only':true}}", "");
    assert_int_equal(model->instance_count, 0);
    ingot_free(model);
}

TEST(a_key_is_found_at_any_offset_and_in_any_spelling) {
    const char *members[] = {"'navmesh':1", "'collider':'box'", "'navmes\\u0068':1"};
    test_bytes nodes = {0};
    for (int i = 0; i < 3 * 40; i++) {
        append_json(&nodes, "{'mesh':0,'extras':{%*s%s}},", i / 3, "", members[i % 3]);
        append_json(&nodes, "{'mesh':0,'extras':{%s%*s}},", members[i % 3], i / 3, "");
    }
    append_json(&nodes, "{}");
    const ingot_model *model = load_nodes(nodes.data, "");
    assert_int_equal(model->collider_count, 240);
    ingot_free(model);
    free(nodes.data);
}

// In Blender the pillar stands along Z at y = 3, and the table is an empty around two scaled cubes.
TEST(blenders_export_arrives_in_a_left_handed_engine) {
    ingot_load_options options = {.space.unit_scale = 100, .strict = true};
    assert_true(ingot_space_parse_axes(&options.space, "unreal"));
    const ingot_model *model = load_file(SOURCE_DIR "/examples/models/level.glb", &options);
    assert_int_equal(model->collider_count, 6);
    const ingot_collider *floor = &model->colliders[0], *pillar = &model->colliders[2], *table = &model->colliders[5];
    assert_true(floor->shape == INGOT_COLLIDER_MESH && floor->navmesh);
    assert_near(model->colliders[1].radius, 50, 1e-3);
    assert_int_equal(pillar->node, ingot_find_node(model, "Pillar"));
    assert_int_equal(pillar->axis, 2);
    assert_floats(&pillar->radius, 0.1, 25, 150);
    assert_floats(&table->center, 1e-3, 0, 0, 50);
    assert_floats(&table->half_extents, 1e-3, 100, 50, 50);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_are_fitted_in_node_space),
        cmocka_unit_test(a_group_covers_what_has_no_shape_of_its_own),
        cmocka_unit_test(a_group_covers_every_gpu_copy),
        cmocka_unit_test(a_skinned_mesh_is_fitted_where_its_joints_put_it),
        cmocka_unit_test(other_values_are_reported),
        cmocka_unit_test(marks_and_sizes_of_other_kinds_are_reported_beside_a_collider),
        cmocka_unit_test(an_empty_is_a_box_or_a_sphere_of_its_size),
        cmocka_unit_test(convex_is_a_hull_of_the_own_mesh_or_of_each_one_below),
        cmocka_unit_test(collision_only_meshes_have_no_instance_and_no_bounds),
        cmocka_unit_test(a_key_is_found_at_any_offset_and_in_any_spelling),
        cmocka_unit_test(blenders_export_arrives_in_a_left_handed_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
