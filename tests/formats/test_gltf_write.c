// The glTF writer. Each file that is written here must load under `strict`, and give the same bytes when it is written
// again.
#include <math.h>

#include "ingot/extras.h"
#include "ingot/gltf.h"
#include "support/hosts.h"
#include "support/images.h"
#include "support/processing.h"
#include "support/rig.h"

#define MODELS SOURCE_DIR "/tests/compatibility/models/"
#define TRIANGLE_WITH(attributes) "'meshes':[{'primitives':[{'attributes':{'POSITION':0," attributes "}}]}]"

static const ingot_gltf *convert(const ingot_model *model, const char *name, const ingot_gltf_options *options) {
    ingot_error error;
    const ingot_gltf *gltf = ingot_gltf_convert(model, name, options, &error);
    if (!gltf) fail_msg("%s: %s", error.location, error.message);
    return gltf;
}

static test_bytes file_of(const ingot_gltf *gltf, uint32_t index) {
    test_bytes file = {0};
    assert_true(ingot_gltf_write(gltf, index, sink_into(&file), NULL));
    assert_int_equal(file.size, gltf->files[index].size);
    return file;
}

static test_bytes glb_of(const ingot_model *model, const ingot_gltf_options *options) {
    const ingot_gltf *gltf = convert(model, "a.glb", options);
    assert_int_equal(gltf->file_count, 1);
    test_bytes file = file_of(gltf, 0);
    ingot_gltf_free(gltf);
    return file;
}

// Frees the source.
static const ingot_model *round_trip(const ingot_model *source, const ingot_gltf_options *options) {
    test_bytes file = glb_of(source, options);
    ingot_load_options load = {.strict = true, .keep_accessors = source->buffer_view_count > 0};
    ingot_free(source);
    const ingot_model *model = load_memory(file.data, file.size, &load);
    assert_same_bytes(file, glb_of(model, options));
    return model;
}

static void check_noted(const ingot_model *model, const char *code) {
    const ingot_gltf *gltf = convert(model, "a.glb", NULL);
    if (!ingot_report_find(&gltf->report, code)) fail_msg("the report lacks %s", code);
    ingot_gltf_free(gltf);
}

// Frees both. Vertices may be numbered differently, so they are compared corner by corner.
static void check_same_motion(const ingot_model *a, const ingot_model *b, double tolerance) {
    assert_int_equal(a->instance_count, b->instance_count);
    for (uint32_t clip = 0; clip < a->clip_count; clip++) {
        ingot_pose *first = pose_at(a, clip, 0.3), *second = pose_at(b, clip, 0.3);
        for (uint32_t i = 0; i < a->instance_count; i++) {
            const ingot_primitive *p = a->meshes[a->instances[i].mesh].primitives;
            const ingot_primitive *q = b->meshes[b->instances[i].mesh].primitives;
            rig_vertices expected, actual;
            deform_rig(&expected, first, i, p);
            deform_rig(&actual, second, i, q);
            assert_int_equal(p->index_count, q->index_count);
            for (uint32_t k = 0; k < p->index_count; k++)
                assert_vec3_near(actual.positions[q->indices[k]], expected.positions[p->indices[k]], tolerance);
        }
        ingot_pose_free(first);
        ingot_pose_free(second);
    }
    ingot_free(a);
    ingot_free(b);
}

TEST(a_rig_moves_as_it_did) {
    const rig_recipe recipe = {7, 9, 2, true, true};
    check_same_motion(load_rig(recipe, NULL), round_trip(load_rig(recipe, NULL), NULL), 1e-3);
}

TEST(axes_go_back_and_a_unit_scale_stays) {
    const rig_recipe recipe = {3, 5, 1, false, false};
    ingot_load_options scaled = {.space.unit_scale = 2}, turned = scaled;
    assert_true(ingot_space_parse_axes(&turned.space, "unreal"));
    turned.space.uv_origin_bottom_left = turned.space.reverse_winding = true;
    check_same_motion(load_rig(recipe, &scaled), round_trip(load_rig(recipe, &turned), NULL), 1e-3);
}

TEST(joint_maps_are_undone) {
    const rig_recipe recipe = {5, 6, 1, false, false};
    const ingot_model *mapped = load_rig(recipe, &(ingot_load_options){.max_joints_per_draw = 8});
    assert_int_not_equal(mapped->primitives[0].joint_map_count, 0);
    check_same_motion(load_rig(recipe, NULL), round_trip(mapped, NULL), 1e-3);
}

TEST(every_material_number_and_slot_comes_back) {
    const ingot_model *source = load_file(MODELS "everything.gltf", NULL);
    const ingot_model *model = round_trip(load_file(MODELS "everything.gltf", NULL), NULL);
    assert_true(source->material_count > 1 && source->variant_count > 0 && source->light_count > 0);
    assert_int_equal(model->material_count, source->material_count);
    for (uint32_t i = 0; i < source->material_count; i++) {
        const ingot_material *a = &source->materials[i], *b = &model->materials[i];
        assert_string_equal(a->name, b->name);
        assert_string_equal(a->extras, b->extras);
        assert_int_equal(a->features, b->features);
        assert_int_equal(a->slot_count, b->slot_count);
        if (a->slot_count) assert_memory_equal(a->slots, b->slots, a->slot_count * sizeof *a->slots);
        const ingot_material_parameter_info *each;
        for (uint32_t k = 0; (each = ingot_material_parameter_at(k)); k++)
            assert_memory_equal((const char *)a + each->offset, (const char *)b + each->offset,
                                each->component_count * sizeof(float));
    }
    assert_int_equal(model->variant_count, source->variant_count);
    assert_int_equal(model->light_count, source->light_count);
    assert_int_equal(model->instance_count, source->instance_count);
    for (uint32_t i = 0; i < source->clip_count; i++)
        assert_int_equal(model->clips[i].channel_count, source->clips[i].channel_count);
    ingot_free(source);
    ingot_free(model);
}

TEST(generated_normals_are_left_out_unless_asked_for) {
    for (int keeps = 0; keeps < 2; keeps++) {
        test_document doc = {0};
        ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1);
        ADD_SHORTS(&doc, "SCALAR", 0, 1, 2, 0, 3, 1);
        const ingot_model *model =
            load_document(&doc, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}]",
                          &(ingot_load_options){.keep_accessors = true});
        model = round_trip(model, &(ingot_gltf_options){.keep_generated = keeps});
        assert_int_equal(model->accessors[0].count, keeps ? 6 : 4);
        assert_int_equal(model->primitives[0].generated, keeps ? 0 : INGOT_GENERATED_FLAT_NORMALS);
        ingot_free(model);
    }
}

TEST(sparse_and_empty_targets_keep_their_names) {
    test_document doc = one_triangle();
    add_view(&doc, (uint16_t[]){2, 0}, 4, "");
    add_view(&doc, FLOATS(0, 0, 5), 12, "");
    add_accessor_json(&doc, "'type':'VEC3','componentType':5126,'count':3,'min':[0,0,0],'max':[0,0,5],'sparse':{'count'"
                            ":1,'indices':{'bufferView':1,'componentType':5123},'values':{'bufferView':2}}");
    const ingot_model *model =
        round_trip(load_document(&doc,
                                 "'meshes':[{'extras':{'a':1},'primitives':[{'mode':0,'attributes':{'POSITION':0},'"
                                 "targets':[{'POSITION':1,'name':'q\\'q'},{}]}]}]",
                                 NULL),
                   NULL);
    const ingot_morph_target *targets = model->primitives[0].targets;
    assert_list(targets[0].deltas[0].vertices, targets[0].deltas[0].count, 2);
    assert_int_equal(targets[1].delta_count, 0);
    assert_string_equal(model->meshes[0].extras, "{\"a\":1,\"targetNames\":[\"q\\\"q\",\"\"]}");
    ingot_free(model);
}

TEST(passed_extensions_keep_their_references) {
    for (int keeps = 0; keeps < 2; keeps++) {
        test_document doc = one_triangle();
        add_view(&doc, "unused..", 8, "");
        add_view(&doc, "a sound.", 8, "");
        const ingot_model *model = load_document(
            &doc,
            ONE_MESH ",'nodes':[{'name':'hand'},{'children':[0],'mesh':0}],"
                     "'materials':[{'pbrMetallicRoughness':{'extras':7}}],'extensionsUsed':['X_audio','X_rig'],"
                     "'extensions':{'X_audio':{'bufferView': 2},'X_rig':{'node':0}}",
            &(ingot_load_options){.keep_accessors = keeps});
        if (!keeps) check_noted(model, "extension-not-written");
        model = round_trip(model, NULL);
        assert_near(ingot_extras_number(model->extensions, "/X_rig/node", -1), 0, 0);
        assert_string_equal(model->nodes[model->node_from_source[0]].name, "hand");
        assert_string_equal(model->annotations[0].pointer, "/materials/0/pbrMetallicRoughness");
        assert_int_equal(model->extension_used_count, 1 + keeps);
        double view = ingot_extras_number(model->extensions, "/X_audio/bufferView", -1);
        if (keeps) assert_memory_equal(model->buffer_views[(size_t)view].data, "a sound.", 8);
        if (!keeps) assert_near(view, -1, 0);
        ingot_free(model);
    }
}

TEST(an_extension_goes_if_what_it_names_has_moved) {
    test_document doc = one_triangle();
    const ingot_model *model =
        load_document(&doc,
                      "'meshes':[{'primitives':[]},{'primitives':[{'attributes':{'POSITION':0}}]}],"
                      "'nodes':[{'mesh':1,'extensions':{'X_a':{'proxyMesh':1},'X_b':{'mass':1}}}]",
                      NULL);
    check_noted(model, "extension-not-written");
    model = round_trip(model, NULL);
    assert_string_equal(model->nodes[0].extensions, "{\"X_b\":{\"mass\":1}}");
    assert_int_equal(model->nodes[0].mesh, 0);
    ingot_free(model);
}

TEST(a_shear_becomes_two_nodes) {
    test_document doc = one_triangle();
    const ingot_model *model = round_trip(
        load_document(&doc, ONE_MESH ",'nodes':[{'mesh':0,'matrix':[-1,0,0,0,1,2,0,0,0.5,1,3,0,4,5,6,1]}]", NULL),
        NULL);
    assert_int_equal(model->node_count, 2);
    assert_floats(&model->instances[0].world, 1e-5, -1, 0, 0, 0, 1, 2, 0, 0, 0.5, 1, 3, 0, 4, 5, 6, 1);
    ingot_free(model);
}

TEST(an_invalid_skin_becomes_a_valid_one) {
    test_document doc = one_triangle();
    ADD_SHORTS(&doc, "VEC4", 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC4", 0.5F, 0.5F, 0, 0, 1, 0, 0, 0, 0.99995F, 0, 0, 0);
    const ingot_model *model =
        round_trip(load_document(&doc,
                                 "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_1':1,'WEIGHTS_1':2}},{'"
                                 "attributes':{'POSITION':0}}]}],"
                                 "'nodes':[{'mesh':0,'skin':0},{},{'translation':[0,0,3]}],'scenes':[{'nodes':[0]}],'"
                                 "skins':[{'joints':[1,2,2],'skeleton':1}]",
                                 NULL),
                   NULL);
    assert_int_equal(model->instance_count, 2);
    assert_floats(model->primitives[0].influence_sets[0].weights, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    assert_near(model->nodes[model->skins[0].joints[2]].world.m[14], 3, 0);
    ingot_free(model);
}

TEST(attributes_get_names_and_values_that_are_allowed) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "VEC2", 0, 0, 1, 0, 0, 1);
    ADD_FLOATS(&doc, "VEC3", 2, 0, 0, 0, 1, 0, 0, 0, -1);
    ADD_VALUES(&doc, "SCALAR", INGOT_UINT32, uint32_t, "", 1, 2, 70000);
    const ingot_model *model =
        load_document(&doc, TRIANGLE_WITH("'TEXCOORD_1':1,'COLOR_0':2,'COLOR_2':2,'ID':3,'_ID':1"), NULL);
    check_noted(model, "changed-for-gltf");
    model = round_trip(model, NULL);
    assert_floats(model->primitives[0].colors, 0, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1);
    assert_floats(ingot_primitive_named_attribute(model->primitives, "__ID")->data, 0, 1, 2, 70000);
    assert_non_null(ingot_primitive_named_attribute(model->primitives, "_COLOR_2"));
    assert_non_null(ingot_primitive_named_attribute(model->primitives, "TEXCOORD_1"));
    ingot_free(model);
}

TEST(keys_start_at_zero_and_rise) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "SCALAR", -1, 1, 1, 1);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 2, 0, 0, 7, 0, 0, 9, 0, 0);
    const ingot_model *model = round_trip(
        load_document(
            &doc,
            "'nodes':[{}],'animations':[{'name':'idle','channels':[],'samplers':[]},"
            "{'samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]",
            NULL),
        NULL);
    assert_string_equal(model->clips[0].name, "idle");
    assert_floats(model->clips[1].channels[0].times, 0, 0, nextafterf(1, 0), 1);
    assert_floats(model->clips[1].channels[0].values, 0, 1, 0, 0, 2, 0, 0, 9, 0, 0);
    ingot_free(model);
}

TEST(a_gltf_names_its_files_by_uri) {
    test_document doc = one_triangle();
    test_bytes png = make_test_png(&(test_png){.width = 2, .height = 2});
    add_view(&doc, png.data, png.size, "");
    const ingot_model *model = load_valid(&doc, ONE_MESH ",'images':[{'bufferView':1,'mimeType':'image/png'}]");
    const ingot_gltf *gltf = convert(model, "a #1.GLTF", NULL);
    ingot_free(model);
    assert_int_equal(gltf->file_count, 3);
    assert_string_equal(gltf->files[0].name, "a #1.0.png");
    assert_int_equal(gltf->image_bytes, png.size);
    assert_same_bytes(file_of(gltf, 0), png);
    assert_true(ingot_gltf_save(gltf, BUILD_DIR "/written_gltf", NULL, NULL));
    model = load_file(BUILD_DIR "/written_gltf/a #1.GLTF", &(ingot_load_options){.strict = true});
    assert_string_equal(model->images[0].uri, "a%20%231.0.png");
    ingot_free(model);
    ingot_gltf_free(gltf);
}

#if INGOT_HAVE_MESHOPT

// A hill with a morph target that a clip moves, on a node that has a child.
static const ingot_model *load_hill(void) {
    enum {
        SIDE = 24
    };
    ingot_vec3 positions[SIDE * SIDE], normals[SIDE * SIDE];
    uint16_t indices[6 * (SIDE - 1) * (SIDE - 1)], *next = indices;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE;
        positions[i] = (ingot_vec3){(float)x / 4, (float)y / 4, (float)(x * x + y * y) / 4096};
        normals[i] = (ingot_vec3){0, 0, 1};
        const int corners[] = {0, 1, SIDE, 1, SIDE + 1, SIDE};
        for (size_t k = 0; x + 1 < SIDE && y + 1 < SIDE && k < 6; k++) *next++ = (uint16_t)(i + corners[k]);
    }
    test_document doc = {0};
    add_accessor(&doc, "VEC3", INGOT_FLOAT, positions, sizeof positions, "");
    add_accessor(&doc, "VEC3", INGOT_FLOAT, normals, sizeof normals, "");
    add_accessor(&doc, "SCALAR", INGOT_UINT16, indices, sizeof indices, "");
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    return load_valid(
        &doc,
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1},'indices':2,'targets':[{'POSITION':1}]}]}],"
        "'nodes':[{'mesh':0,'children':[1]},{'mesh':0}],"
        "'animations':[{'samplers':[{'input':3,'output':3}],'channels':[{'sampler':0,'target':{'node':1,'path':'"
        "weights'}}]}]");
}

TEST(levels_of_detail_come_back) {
    const ingot_model *source = replace_model(load_hill(), (ingot_process_options){.lod_count = 2});
    const ingot_model *model = round_trip(process_model(source, (ingot_process_options){0}), NULL);
    assert_int_equal(model->report.warning_count, 0);
    assert_int_equal(model->mesh_count, 1);
    assert_int_equal(model->node_count, 3);  // The node with a child has given its mesh to another.
    assert_int_equal(model->clips[0].channel_count, 1);
    assert_int_equal(model->primitives[0].lod_count, 2);
    for (uint32_t i = 0; i < 2; i++) {
        const ingot_lod *a = &source->primitives[0].lods[i], *b = &model->primitives[0].lods[i];
        assert_int_equal(a->index_count, b->index_count);
        assert_memory_equal(a->indices, b->indices, a->index_count * sizeof(uint32_t));
        assert_near(a->error, b->error, 0);
    }
    ingot_free(source);
    ingot_free(model);
}

TEST(compression_changes_no_value) {
    const ingot_model *source = load_hill();
    const ingot_gltf_options compress = {.compress = true};
    test_bytes plain = glb_of(source, NULL), small = glb_of(source, &compress);
    assert_true(small.size < plain.size / 2);
    const ingot_model *model = round_trip(load_hill(), &compress);
    size_t size = source->primitives[0].vertex_count * sizeof(ingot_vec3);
    assert_memory_equal(model->primitives[0].positions, source->primitives[0].positions, size);
    assert_memory_equal(model->primitives[0].normals, source->primitives[0].normals, size);
    ingot_free(model);
    ingot_free(source);
    free(plain.data);
    free(small.data);
}

#endif

TEST(other_levels_stay_json) {
    const char *const nodes[] = {"{'mesh':0,'extensions':{'MSFT_lod':{'ids':[1]}}},{'mesh':1},{}",
                                 "{'mesh':0,'extensions':{'MSFT_lod':{'ids':[1]}}},{'mesh':0}",
                                 "{'mesh':0,'extensions':{'MSFT_lod':{'ids':[9]}}},{'mesh':1}"};
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        test_document doc = one_triangle();
        test_bytes json = {0};
        append_json(&json,
                    "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]},{'primitives':[{'attributes':{'POSITION':"
                    "0}}]}],'nodes':[%s]",
                    nodes[i]);
        const ingot_model *model = round_trip(load_document(&doc, json.data, NULL), NULL);
        assert_reported_at(model, "extension-unsupported", "/nodes/0/extensions/MSFT_lod");
        assert_int_equal(model->mesh_count, 2);
        ingot_free(model);
        free(json.data);
    }
}

TEST(bad_calls_are_refused) {
    const ingot_model *model = load_file(MODELS "rich.glb", NULL);
    ingot_error error;
    assert_null(ingot_gltf_convert(model, "out/a.glb", NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "without a folder");
    assert_null(ingot_gltf_convert(model, "a.glb", &(ingot_gltf_options){.output_bytes = 100}, &error));
    assert_int_equal(error.code, INGOT_ERROR_LIMIT);
    const ingot_gltf *gltf = convert(model, "a.glb", NULL);
    assert_false(ingot_gltf_write(gltf, 0, refusing_sink(&(int){0}), &error));
    assert_int_equal(error.code, INGOT_ERROR_FILE);
    assert_false(ingot_gltf_write(gltf, 1, refusing_sink(&(int){0}), &error));
    assert_int_equal(error.code, INGOT_ERROR_ARGUMENT);
    ingot_gltf_free(gltf);
    ingot_free(model);
}

TEST(each_allocation_can_fail_and_each_report_cancel) {
    const ingot_model *model = load_file(MODELS "everything.gltf", NULL);
    for (int cancels = 0; cancels < 2; cancels++) {
        const ingot_gltf *gltf = NULL;
        for (uint64_t granted = 0; !gltf; granted++) {
            call_counter counter = {0};
            fail_call_after(&counter, granted);
            ingot_gltf_options options = {.host.thread_count = 1, .compress = true};
            if (cancels) options.host.progress = counting_progress(&counter);
            if (!cancels) options.host.allocator = counting_allocator(&counter);
            ingot_error error;
            gltf = ingot_gltf_convert(model, "a.glb", &options, &error);
            if (!gltf) assert_int_equal(error.code, cancels ? INGOT_ERROR_CANCELLED : INGOT_ERROR_MEMORY);
            if (gltf) assert_same_bytes(file_of(gltf, 0), glb_of(model, &(ingot_gltf_options){.compress = true}));
            ingot_gltf_free(gltf);
            assert_int_equal(counter.held, 0);
        }
    }
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rig_moves_as_it_did),
        cmocka_unit_test(axes_go_back_and_a_unit_scale_stays),
        cmocka_unit_test(joint_maps_are_undone),
        cmocka_unit_test(every_material_number_and_slot_comes_back),
        cmocka_unit_test(generated_normals_are_left_out_unless_asked_for),
        cmocka_unit_test(sparse_and_empty_targets_keep_their_names),
        cmocka_unit_test(passed_extensions_keep_their_references),
        cmocka_unit_test(an_extension_goes_if_what_it_names_has_moved),
        cmocka_unit_test(a_shear_becomes_two_nodes),
        cmocka_unit_test(an_invalid_skin_becomes_a_valid_one),
        cmocka_unit_test(attributes_get_names_and_values_that_are_allowed),
        cmocka_unit_test(keys_start_at_zero_and_rise),
        cmocka_unit_test(a_gltf_names_its_files_by_uri),
#if INGOT_HAVE_MESHOPT
        cmocka_unit_test(levels_of_detail_come_back),
        cmocka_unit_test(compression_changes_no_value),
#endif
        cmocka_unit_test(other_levels_stay_json),
        cmocka_unit_test(bad_calls_are_refused),
        cmocka_unit_test(each_allocation_can_fail_and_each_report_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
