// The step `prune`: what goes, what is merged, and that every index still leads to the same thing.
#include "support/document.h"
#include "support/processing.h"

#define PRUNE ((ingot_process_options){.prune = true})
#define MESH(name, material) "{'name':'" name "','primitives':[{'attributes':{'POSITION':0},'material':" #material "}]}"
#define DOT_PNG                                                                                                   \
    "'uri':'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQ" \
    "AAAABJRU5ErkJggg=='"

static const ingot_model *load_with_leftovers(void) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0);
    return load_valid(
        &doc,
        "'extensionsUsed':['KHR_animation_pointer','EXT_mesh_gpu_instancing'],'scenes':[{'nodes':[3]}],"
        "'nodes':[{'name':'lost','children':[1],'camera':0},"
        "{'mesh':0,'extras':{'collider':'box'},"
        "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':2}}}},"
        "{'name':'child','mesh':1,'camera':1,'extras':{'collider':'sphere'}},{'name':'root','children':[2,6]},"
        "{'name':'joint'},{'name':'moved'},{'name':'empty'}],"
        "'skins':[{'joints':[4]}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':1,'extras':{'of':'lost'}}},"
        "{'type':'perspective','perspective':{'yfov':2,'znear':1,'extras':{'of':'child'}}}],"
        "'materials':[{'name':'unused'},{'name':'animated'},{'name':'used'}],"
        "'meshes':[" MESH("unused", 0) "," MESH(
            "used", 2) "],"
                       "'animations':[{'samplers':[{'input':1,'output':2}],'channels':["
                       "{'sampler':0,'target':{'node':5,'path':'translation'}},{'sampler':0,'target':{'path':'pointer',"
                       "'extensions':{'KHR_animation_pointer':{'pointer':'/materials/1/emissiveFactor'}}}}]}]");
}

TEST(what_nothing_uses_goes_and_indices_follow) {
    const ingot_model *source = load_with_leftovers(), *model = process_model(source, PRUNE);
    assert_int_equal(model->node_count, 5);
    assert_int_equal(ingot_find_node(model, "lost"), INGOT_NONE);
    const ingot_node *root = &model->nodes[model->scenes[0].roots[0]];
    assert_string_equal(root->name, "root");
    assert_string_equal(root[1].name, "child");
    assert_string_equal(root[2].name, "empty");
    assert_int_equal(root[1].source_index, 0);
    assert_string_equal(model->nodes[model->skins[0].joints[0]].name, "joint");
    assert_string_equal(model->nodes[model->clips[0].channels[0].object].name, "moved");
    assert_string_equal(model->materials[model->clips[0].channels[1].object].name, "animated");
    assert_int_equal(model->mesh_count, 1);
    assert_int_equal(model->material_count, 2);
    assert_string_equal(model->materials[model->meshes[root[1].mesh].primitives[0].material].name, "used");
    assert_near(model->cameras[root[1].camera].yfov, 2, 0);
    assert_int_equal(model->instancing_count, 0);
    assert_int_equal(model->collider_count, 1);
    assert_string_equal(model->nodes[model->colliders[0].node].name, "child");
    assert_int_equal(model->annotation_count, 1);
    assert_string_equal(model->annotations[0].pointer, "/cameras/0/perspective");
    assert_contains(model->annotations[0].extras, "child");
    assert_int_equal(assert_reported(model, "unused-dropped")->count, 5);
    assert_int_equal(model->report.warning_count, 0);
#ifdef INGOT_STRESS  // Otherwise so small a model needs too few allocations.
    assert_processing_fails_cleanly(source, PRUNE);
#endif
    ingot_free(source);
    ingot_free(model);
}

TEST(equal_objects_merge_unless_a_name_would_be_lost) {
    test_document doc = {0};
    for (int i = 0; i < 2; i++) ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    ADD_FLOATS(&doc, "VEC2", 0, 0, 1, 0, 0, 1);
    const ingot_model *source = load_valid(
        &doc, "'scenes':[{'nodes':[0,1,2]}],'nodes':[{'mesh':0},{'mesh':1},{'mesh':2}],"
              "'images':[{'name':'a'," DOT_PNG "},{'name':'b'," DOT_PNG "}],'textures':[{'source':0},{'source':1}],"
              "'materials':[{'emissiveTexture':{'index':0}},{'emissiveTexture':{'index':1}},"
              "{'name':'own','emissiveTexture':{'index':1}}],"
              "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':2},'material':0}]},"
              "{'primitives':[{'attributes':{'POSITION':1,'TEXCOORD_0':2},'material':1}]},"
              "{'primitives':[{'attributes':{'POSITION':1,'TEXCOORD_0':2},'material':2}]}]");
    const ingot_model *model = process_model(source, PRUNE);
    assert_int_equal(model->image_count, 1);
    assert_int_equal(model->texture_count, 1);
    assert_int_equal(model->material_count, 2);
    assert_int_equal(model->mesh_count, 2);
    assert_int_equal(model->nodes[1].mesh, 0);
    assert_int_equal(model->instance_count, 3);
    assert_string_equal(model->materials[model->primitives[1].material].name, "own");
    assert_ptr_equal(model->primitives[0].positions, model->primitives[1].positions);
    assert_int_equal(assert_reported(model, "duplicates-merged")->count, 4);
    assert_int_equal(source->materials[1].slots[0].texture, 1);
#ifdef INGOT_STRESS  // Otherwise so small a model needs too few allocations.
    assert_processing_fails_cleanly(source, PRUNE);
#endif
    ingot_free(source);
    ingot_free(model);
}

TEST(an_animated_material_is_not_merged) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    const ingot_model *model = load_valid(
        &doc,
        "'extensionsUsed':['KHR_animation_pointer'],'scenes':[{'nodes':[0,1]}],'nodes':[{'mesh':0},{'mesh':1}],"
        "'materials':[{},{}],'meshes':[" MESH("", 0) "," MESH(
            "",
            1) "],"
               "'animations':[{'samplers':[{'input':1,'output':1}],'channels':[{'sampler':0,'target':{'path':'pointer',"
               "'extensions':{'KHR_animation_pointer':{'pointer':'/materials/0/alphaCutoff'}}}}]}]");
    model = replace_model(model, PRUNE);
    assert_int_equal(model->material_count, 2);
    assert_int_equal(model->mesh_count, 2);
    ingot_free(model);
}

TEST(indices_in_unknown_extensions_stay_right) {
    static const char *const references[] = {"{'target':1}", "{'ids':[0, 1.0]}",
                                             "{'pointer':'/nodes/1/scale','x':2.5}"};
    for (size_t i = 0; i < COUNT_OF(references); i++) {
        char members[512];
        (void)snprintf(members, sizeof members,
                       "'extensionsUsed':['ACME_link'],'scenes':[{'nodes':[3]}],'nodes':[{'name':'a'},{'name':'b'},"
                       "{'name':'c'},{'mesh':0,'extensions':{'ACME_link':%s}}]," ONE_MESH,
                       references[i]);
        test_document doc = one_triangle();
        const ingot_model *model = replace_model(load_document(&doc, members, NULL), PRUNE);
        assert_int_equal(model->node_count, 3);
        assert_string_equal(model->nodes[model->node_from_source[1]].name, "b");
        assert_contains(model->nodes[model->node_from_source[2]].extensions, "ACME_link");
        assert_string_equal(assert_reported(model, "prune-incomplete")->details[0], "ACME_link");
        ingot_free(model);
    }
}

TEST(attributes_stay_if_a_material_or_a_variant_reads_them) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "VEC2", 0, 0, 1, 0, 0, 1);
    const ingot_model *model = load_valid(
        &doc, "'extensionsUsed':['KHR_materials_variants'],'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
              "'extensions':{'KHR_materials_variants':{'variants':[{'name':'lit'}]}},"
              "'images':[{" DOT_PNG "}],'textures':[{'source':0}],'materials':[{},{'emissiveTexture':{'index':0}}],"
              "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0,"
              "'targets':[{'TEXCOORD_0':1}]},"
              "{'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':1},'material':0,'targets':[{'TEXCOORD_0':1}],"
              "'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[0]}]}}},"
              "{'attributes':{'POSITION':0,'TEXCOORD_0':1},'targets':[{'TEXCOORD_0':1}]}]}]");
    model = replace_model(model, PRUNE);
    assert_null(model->primitives[0].uvs);
    assert_int_equal(model->primitives[0].targets[0].delta_count, 0);
    assert_non_null(model->primitives[1].uvs);
    assert_null(ingot_primitive_attribute(&model->primitives[1], INGOT_SEMANTIC_TEXCOORD, 1));
    assert_non_null(model->primitives[2].uvs);
    assert_int_equal(assert_reported(model, "unused-attributes-dropped")->count, 2);
    ingot_free(model);
}

TEST(meshes_that_no_scene_places_are_the_model) {
    test_document doc = one_triangle();
    const ingot_model *model = replace_model(load_document(&doc, ONE_MESH, NULL), PRUNE);
    assert_int_equal(model->instance_count, 1);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_nothing_uses_goes_and_indices_follow),
        cmocka_unit_test(equal_objects_merge_unless_a_name_would_be_lost),
        cmocka_unit_test(an_animated_material_is_not_merged),
        cmocka_unit_test(indices_in_unknown_extensions_stay_right),
        cmocka_unit_test(attributes_stay_if_a_material_or_a_variant_reads_them),
        cmocka_unit_test(meshes_that_no_scene_places_are_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
