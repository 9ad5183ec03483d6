// What a load tells its caller: the report, errors, JSON that it passes on, and the hooks.
#include <math.h>

#include "ingot/extras.h"
#include "support/document.h"
#include "support/hosts.h"

TEST(repeats_merge_and_warnings_come_first) {
    test_bytes json = {0};
    append_json(&json, "'nodes':[{'mesh':-1}");
    for (int i = 1; i <= 40; i++) append_json(&json, ",{'rotation':[0,0,0,%d]}", i == 37 ? 5 : 2);
    append_json(&json, "]");
    const ingot_model *model = load_document(&(test_document){0}, json.data, NULL);
    assert_true(model->report.entry_count == 3 && model->report.warning_count == 1);
    const ingot_report_entry *entry = model->report.entries;
    assert_string_equal(entry->code, "rotation-normalized");
    assert_string_equal(ingot_severity_name(entry->severity), "warning");
    assert_string_equal(ingot_report_kind_name(entry->kind), "invalid-source");
    assert_true(entry->count == 40 && entry->worst == 4 && entry->subject_count == 32);
    assert_string_equal(entry->subject, "/nodes/1/rotation");
    assert_string_equal(entry->subjects[31], "/nodes/32/rotation");
    assert_false(ingot_report_has_losses(&model->report, NULL));
    ingot_free(model);
    free(json.data);
}

TEST(losses_are_summed_by_kind) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "VEC2", 0, 0);
    const ingot_model *model = load_document(&doc,
                                             "'extensionsUsed':['X_a','X_b'],'extensions':{'X_a':{},'X_b':{}},"
                                             "'nodes':[{'name':'a\\u0000b'}],'meshes':[{"
                                             "'primitives':[{'attributes':{'NORMAL':0}},"
                                             "{'attributes':{'POSITION':0,'TEXCOORD_0':1,'_B':1}}]}]",
                                             NULL);
    ingot_losses losses;
    assert_true(ingot_report_has_losses(&model->report, &losses));
    // Two extensions, a primitive and two attributes; and the name.
    assert_true(losses.dropped == 5 && losses.approximated == 1);
    ingot_report_entry entry = *assert_reported_at(model, "attribute-dropped", "/meshes/0/primitives/1/attributes/_B");
    assert_int_equal(entry.detail_count, 2);
    assert_string_equal(entry.details[0], "TEXCOORD_0");
    assert_int_equal(model->primitives[0].source_index, 1);
    assert_string_equal(model->nodes[0].name, "a\uFFFDb");
    ingot_free(model);
}

TEST(strict_refuses_exactly_the_invalid) {
    static const struct {
        const char *members, *code, *subject;
        bool is_invalid;
    } cases[] = {
        {"'nodes':[{'name':'a','name':'b'}]", "duplicate-key", "/nodes/0/name", true},
        {"'nodes':[{'name':7}]", "value-malformed", "/nodes/0/name", true},
        {"'nodes':[{'name':'a\tb'}]", "text-control-character", "/nodes/0/name", true},
        {"'nodes':[{'children':[1,1]},{}]", "duplicate-entry", "/nodes/0/children/1", true},
        {"'nodes':[{}],'scenes':[{'nodes':[0,0]}]", "duplicate-entry", "/scenes/0/nodes/1", true},
        {"'nodes':[{'matrix':[1,0,0,1,0,1,0,0,0,0,1,0,0,0,0,1]}]", "matrix-not-affine", "/nodes/0/matrix", true},
        {"'nodes':[{'scale':[1,1,1],'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}]", "matrix-and-parts",
         "/nodes/0/matrix", true},
        {"'nodes':[{'skin':0}],'skins':[{'joints':[0]}]", "property-misplaced", "/nodes/0/skin", true},
        {"'meshes':[{}]", "property-missing", "/meshes/0/primitives", true},
        {"'extensionsUsed':['KHR_materials_ior'],'nodes':[{'extensions':{'KHR_materials_ior':{}}}]",
         "extension-misplaced", "/nodes/0/extensions/KHR_materials_ior", true},
        {"'nodes':[{'extensions':{'KHR_node_visibility':{}}}]", "extension-undeclared", "/extensionsUsed", true},
        {"'buffers':[{'byteLength':4,'uri':'data:;base64,*'}]", "unused-buffer-missing", "/buffers/0", true},
        {"'extensionsUsed':['X_a'],'extensions':{'X_a':{}}", "extension-unsupported", "/extensionsUsed/0", false},
        {"'extensionsUsed':['X_a']", "extension-hint", "/extensionsUsed/0", false},
        {"'nodes':[{'extensions':[ ]}]", "empty-collection", "/nodes/0/extensions", true},
        {"'scene':0", "dangling-reference", "/scene", true},
        {"'materials':[{'normalTexture':{'index':0}}]", "dangling-reference", "/materials/0/normalTexture/index", true},
        {"'samplers':[{'magFilter':9987,'wrapS':1}]", "value-unknown", "/samplers/0/wrapS", false},
        {"'nodes':[{}]", "scene-generated", "/scenes", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ingot_load_options strict = {.strict = true};
        const ingot_model *model =
            load_document(&(test_document){0}, cases[i].members, cases[i].is_invalid ? NULL : &strict);
        assert_reported_at(model, cases[i].code, cases[i].subject);
        ingot_free(model);
        if (!cases[i].is_invalid) continue;
        assert_error_at(refuse_document(&(test_document){0}, cases[i].members, &strict), INGOT_ERROR_STRICT,
                        cases[i].subject, cases[i].code);
    }
}

static ingot_error refuse_text(const char *text) {
    test_bytes json = {0};
    append_json(&json, "%s", text);
    ingot_error error;
    assert_null(try_load_memory(json.data, json.size, NULL, &error));
    assert_null(try_load_memory(json.data, json.size, NULL, NULL));
    free(json.data);
    return error;
}

#define ASSET "{'asset':{'version':'2.0'},"

TEST(errors_in_the_text_have_a_position) {
    ingot_error error = refuse_text(ASSET "\n'nodes':[{},\n  {'name':'\xc3\xa9','mesh':3}]}");
    assert_error_at(error, INGOT_ERROR_INVALID, "/nodes/1/mesh", "index 3 is out of range");
    assert_true(error.line == 3 && error.column == 22 && error.offset == 63);
    error = refuse_text(ASSET "\r\n'extras':{'a':[1 2]}}");
    assert_error_at(error, INGOT_ERROR_SYNTAX, "/extras", "found '2'");
    assert_true(error.line == 2 && error.column == 18);
}

TEST(errors_name_the_place_and_the_cause) {
    static const struct {
        const char *text;
        ingot_error_code code;
        const char *location, *words;
    } cases[] = {
        {"{}", INGOT_ERROR_INVALID, "/asset", "required"},
        {"{'asset':{'version':'3.0'}}", INGOT_ERROR_VERSION, "/asset/version", "3.0"},
        {"{'asset':{'version':'2.1','minVersion':'2.1'}}", INGOT_ERROR_VERSION, "/asset/minVersion", "2.1"},
        {"solid cube", INGOT_ERROR_FORMAT, "", ""},
        {ASSET "'nodes':[{'name':'a", INGOT_ERROR_TRUNCATED, "/nodes/0/name", "closing quote"},
        {ASSET "'nodes':[{'name':'\\x'}]}", INGOT_ERROR_SYNTAX, "/nodes/0/name", "escape"},
        {ASSET "'nodes':[{},]}", INGOT_ERROR_SYNTAX, "/nodes/1", "']'"},
        {ASSET "'extras':0} x", INGOT_ERROR_SYNTAX, "", "the end of the text"},
        {ASSET "'a/b~':tru}", INGOT_ERROR_SYNTAX, "/a~1b~0", "a value"},
        {ASSET "'nodes':{}}", INGOT_ERROR_INVALID, "/nodes", "expected an array, found an object"},
        {ASSET "'nodes':[{'scale':[1,2]}]}", INGOT_ERROR_INVALID, "/nodes/0/scale", "expected 3 numbers, found 2"},
        {ASSET "'nodes':[{'scale':[1,'two',3]}]}", INGOT_ERROR_INVALID, "/nodes/0/scale/1", "a number"},
        {ASSET "'nodes':[{'children':[1,2]},{}]}", INGOT_ERROR_INVALID, "/nodes/0/children/1", "out of range"},
        {ASSET "'nodes':[{},{'children':[2]},{'children':[1]}]}", INGOT_ERROR_INVALID, "/nodes/2", "cycle"},
        {ASSET "'nodes':[{'scale':[1e30,1,1],'children':[1]},{'scale':[1e30,1,1]}]}", INGOT_ERROR_INVALID, "/nodes/1",
         "too large"},
        {ASSET "'meshes':[{'primitives':[{'attributes':{},'mode':7}]}]}", INGOT_ERROR_INVALID,
         "/meshes/0/primitives/0/mode", "7"},
        {ASSET "'meshes':[{'primitives':[{'attributes':{'_A':0}}]}]}", INGOT_ERROR_INVALID,
         "/meshes/0/primitives/0/attributes/_A", "out of range"},
        {ASSET "'animations':[{'channels':[{'sampler':0,'target':{'path':'scale'}}]}]}", INGOT_ERROR_INVALID,
         "/animations/0/channels/0/sampler", "0 samplers"},
        {ASSET "'buffers':[{'byteLength':4}],'bufferViews':[{'buffer':0,'byteOffset':2,'byteLength':3}]}",
         INGOT_ERROR_INVALID, "/bufferViews/0", "ends at byte 5"},
        {ASSET "'extensionsRequired':['X_a']}", INGOT_ERROR_UNSUPPORTED, "/extensionsRequired/0", "X_a"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_error_at(refuse_text(cases[i].text), cases[i].code, cases[i].location, cases[i].words);
}

static void close_nothing(void *user, void *file) {
    (void)user, (void)file;
}

TEST(senseless_calls_are_refused) {
    const struct {
        ingot_load_options options;
        const char *words;
    } cases[] = {
        {{.host.allocator.allocate = counting_allocator(NULL).allocate}, "allocator"},
        {{.files.close = close_nothing}, "file access"},
        {{.space.x = INGOT_AXIS_NEGATIVE_Y}, "axes"},
        {{.space.unit_scale = -1}, "unit scale"},
        {{.space.origin = {0, (double)NAN, 0}}, "origin"},
        {{.tangents = (ingot_tangent_mode)3}, "tangents"},
        {{.crease_angle_is_set = true, .crease_angle = -1}, "crease angle"},
        {{.claimed_extension_count = 1}, "claimed extension"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_error_at(refuse_document(&(test_document){0}, "", &cases[i].options), INGOT_ERROR_ARGUMENT, "",
                        cases[i].words);
    ingot_error error;
    assert_null(ingot_load_file(NULL, NULL, &error));
    assert_error_at(error, INGOT_ERROR_ARGUMENT, "", "NULL");
    assert_null(ingot_load_memory(NULL, 1, NULL, &error));
    assert_error_at(error, INGOT_ERROR_ARGUMENT, "", "NULL");
    assert_null(ingot_load_file(BUILD_DIR "/absent.glb", NULL, &error));
    assert_error_at(error, INGOT_ERROR_FILE, "", "does not exist");
}

TEST(extras_and_foreign_extensions_stay_as_text) {
    test_document doc = one_triangle();
    ADD_VALUES(&doc, "SCALAR", INGOT_UINT8, uint8_t, "'extras':{'unit':'K'},'extensions':{'X_a':{}}", 1);
    const ingot_model *model =
        load_document(&doc,
                      "'extensionsUsed':['X_a','KHR_xmp_json_ld','KHR_node_visibility'],'extras':[1, 2.50],"
                      "'extensions':{'KHR_xmp_json_ld':{'packets':[{'dc:title':'T'}]}},'scenes':[{'extras':null}],"
                      "'nodes':[{'name':'\\ud83d\\ude00\\n\\/','extras':{'big':-Infinity,'raw':'\t\xff\\''},"
                      "'extensions':{'X_a':{'b':[]},'KHR_node_visibility':{}}}],"
                      "'materials':[{'extras':true,'pbrMetallicRoughness':{'extras':'inner'}}],"
                      "'meshes':[{'extras':3,'primitives':[{'attributes':{'POSITION':0},'extras':4}]}]",
                      NULL);
    assert_string_equal(model->extras, "[1, 2.50]");
    assert_true(
        ingot_json_string_equals(ingot_extras_find(model->extensions, "/KHR_xmp_json_ld/packets/0/dc:title"), "T"));
    assert_string_equal(model->nodes[0].name, "\xf0\x9f\x98\x80\n/");
    assert_string_equal(model->nodes[0].extras, "{\"big\":null,\"raw\":\"\\u0009\\ufffd\\\"\"}");
    assert_string_equal(model->nodes[0].extensions, "{\"X_a\":{\"b\":[]}}");
    assert_string_equal(model->materials[0].extras, "true");
    assert_string_equal(model->meshes[0].extras, "3");
    assert_string_equal(model->primitives[0].extras, "4");
    assert_true(model->annotation_count == 2 && model->extension_used_count == 3);
    assert_string_equal(model->annotations[0].pointer, "/materials/0/pbrMetallicRoughness");
    assert_string_equal(model->annotations[1].pointer, "/accessors/1");
    assert_string_equal(model->annotations[1].extras, "{\"unit\":\"K\"}");
    assert_string_equal(model->annotations[1].extensions, "{\"X_a\":{}}");
    ingot_free(model);
}

TEST(a_claimed_extension_can_read_its_accessors) {
    test_document doc = one_triangle();
    ADD_VALUES(&doc, "VEC2", INGOT_UINT8, uint8_t, "'normalized':true", 0, 51, 255, 102);
    static const char *const claimed[] = {"X_path"};
    const ingot_model *model = load_document(
        &doc,
        "'extensionsUsed':['X_path'],'extensionsRequired':['X_path'],'nodes':[{'extensions':{'X_path':{'points':1}}}]",
        &(ingot_load_options){.claimed_extensions = claimed, .claimed_extension_count = 1, .strict = true});
    assert_true(model->report.warning_count == 0 && model->accessor_count == 2 && model->buffer_view_count == 2);
    float points[4];
    size_t index = (size_t)ingot_extras_number(model->nodes[0].extensions, "/X_path/points", 0);
    ingot_accessor_read_floats(points, &model->accessors[index]);
    assert_floats(points, 1e-7, 0, 0.2, 1, 0.4);
    assert_int_equal(model->buffer_views[1].size, 4);
    assert_memory_equal(model->buffer_views[1].data, "\0\x33\xff\x66", 4);
    ingot_free(model);
}

static void *open_stored(void *user, const char *path, uint64_t *size) {
    static char model[] = "{\"asset\":{\"version\":\"2.0\"},\"images\":[{\"uri\":\"../shared/./a%20b.png\"},"
                          "{\"uri\":\"gone.png\"},{\"uri\":\"../../outside.png\"}]}";
    append_json(user, "open %s; ", path);
    *size = strstr(path, ".gltf") ? strlen(model) : 3;
    return strstr(path, "gone") ? NULL : model;
}

static bool read_stored(void *user, void *file, uint64_t offset, void *destination, size_t size) {
    (void)user;
    memcpy(destination, (char *)file + offset, size);
    return true;
}

static void note_seen(void *user, const char *path, const void *data, size_t size) {
    append_json(user, "seen %s %.*s; ", path, (int)MIN(size, 1U), data ? (const char *)data : "");
}

TEST(hooks_see_normalised_paths_within_the_root) {
    test_bytes log = {0};
    ingot_load_options options = {
        .files = {open_stored, read_stored, close_nothing, &log}, .observer = {note_seen, &log}, .root = "pack"};
    ingot_free(load_file("pack/fox/fox.gltf", &options));
    assert_string_equal(log.data, "open pack/fox/fox.gltf; seen pack/fox/fox.gltf {; open pack/shared/a b.png; "
                                  "seen pack/shared/a b.png {; open pack/fox/gone.png; seen pack/fox/gone.png ; ");
    free(log.data);
}

TEST(hooks_keep_a_scheme_or_a_network_path) {
    static const char *const cases[][3] = {{"res://", "res://fox/fox.gltf", "open res://shared/a b.png;"},
                                           {"//host/a", "//host/a/fox/fox.gltf", "open //host/a/shared/a b.png;"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_bytes log = {0};
        ingot_load_options options = {.files = {open_stored, read_stored, close_nothing, &log}, .root = cases[i][0]};
        ingot_free(load_file(cases[i][1], &options));
        assert_contains(log.data, cases[i][2]);
        free(log.data);
    }
}

TEST(kept_accessors_come_with_the_source_of_each_vertex) {
    for (int keeps = 0; keeps < 2; keeps++) {
        test_document doc = {0};
        ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1);
        ADD_SHORTS(&doc, "SCALAR", 2, 1, 0, 0, 1, 3);
        const ingot_model *model =
            load_document(&doc, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}]",
                          &(ingot_load_options){.keep_accessors = keeps});
        const ingot_primitive *folded = model->primitives;
        assert_int_equal(folded->vertex_count, 6);
        assert_int_equal(folded->source_vertices != NULL, keeps);
        const uint32_t authored[] = {2, 1, 0, 0, 1, 3};
        for (size_t i = 0; folded->source_vertices && i < COUNT_OF(authored); i++)
            assert_int_equal(folded->source_vertices[folded->indices[i]], authored[i]);
        ingot_free(model);
    }
}

TEST(variants_with_normal_maps_on_different_sets_are_reported) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "VEC2", 0, 0, 1, 0, 0, 1);
    const ingot_model *model = load_document(
        &doc,
        "'extensionsUsed':['KHR_materials_variants'],'extensions':{'KHR_materials_variants':{'variants':[{'name':'a'}]}"
        "},'textures':[{}],'materials':[{'normalTexture':{'index':0}},{'normalTexture':{'index':0,'texCoord':1}}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':1},'material':0,"
        "'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[0]}]}}}]}]",
        NULL);
    assert_reported_at(model, "tangent-sets-differ", "/meshes/0/primitives/0");
    ingot_free(model);
}

TEST(map_files_borrows_and_the_default_copies) {
    test_document doc = one_triangle();
    test_bytes file = finish_document(&doc, "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0}}]}]");
    const ingot_model *borrowed = load_memory(file.data, file.size, &(ingot_load_options){.map_files = true});
    assert_ptr_equal(borrowed->primitives[0].positions, file.data + file.size - 36);
    ingot_free(borrowed);
    const ingot_model *owned = load_memory(file.data, file.size, NULL);
    memset(file.data, 0xff, file.size);
    assert_floats(owned->primitives[0].positions, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    ingot_free(owned);
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeats_merge_and_warnings_come_first),
        cmocka_unit_test(losses_are_summed_by_kind),
        cmocka_unit_test(strict_refuses_exactly_the_invalid),
        cmocka_unit_test(errors_in_the_text_have_a_position),
        cmocka_unit_test(errors_name_the_place_and_the_cause),
        cmocka_unit_test(senseless_calls_are_refused),
        cmocka_unit_test(extras_and_foreign_extensions_stay_as_text),
        cmocka_unit_test(a_claimed_extension_can_read_its_accessors),
        cmocka_unit_test(hooks_see_normalised_paths_within_the_root),
        cmocka_unit_test(hooks_keep_a_scheme_or_a_network_path),
        cmocka_unit_test(kept_accessors_come_with_the_source_of_each_vertex),
        cmocka_unit_test(variants_with_normal_maps_on_different_sets_are_reported),
        cmocka_unit_test(map_files_borrows_and_the_default_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
