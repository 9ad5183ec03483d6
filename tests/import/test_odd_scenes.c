// Scenes and skins whose shape is unusual, but whose meaning is clear.
#include <stdlib.h>

#include "support/document.h"

#define MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"

TEST(a_root_under_an_unlisted_parent_is_cut_loose) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    const ingot_model *model =
        load_document(&doc,
                      MESH ",'scenes':[{'nodes':[1]}],'nodes':[{'children':[1,2],'translation':[9,9,9]},"
                           "{'mesh':0,'translation':[1,2,3]},{'mesh':0}]",
                      NULL);
    assert_int_equal(model->instance_count, 1);
    assert_floats(&model->instances[0].world.m[12], 0, 1, 2, 3);
    assert_int_equal(model->nodes[model->node_from_source[1]].parent, INGOT_NONE);
    assert_int_equal(model->nodes[model->node_from_source[2]].parent, model->node_from_source[0]);
    assert_non_null(ingot_report_find(&model->report, "root-detached"));
    ingot_free(model);
}

TEST(many_nodes_under_one_large_skin_keep_conservative_bounds) {
    enum {
        COUNT = 300
    };
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    ADD_SHORTS(&doc, "VEC4", 0, 0, 0, 0, COUNT - 1, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    test_bytes json = {0};
    append_json(&json,
                "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],'nodes':[");
    for (int i = 0; i < COUNT; i++) append_json(&json, "%s{'mesh':0,'skin':0,'translation':[0,0,%d]}", i ? "," : "", i);
    append_json(&json, "],'skins':[{'joints':[0");
    for (int i = 1; i < COUNT; i++) append_json(&json, ",%d", i);
    append_json(&json, "]}]");
    const ingot_model *model = load_document(&doc, json.data, NULL);
    assert_int_equal(model->instance_count, COUNT);
    assert_floats(&model->instances[COUNT / 2].bounds, 0, 0, 0, 0, 1, 1, COUNT - 1);
    ingot_free(model);
    free(json.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_root_under_an_unlisted_parent_is_cut_loose),
        cmocka_unit_test(many_nodes_under_one_large_skin_keep_conservative_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
