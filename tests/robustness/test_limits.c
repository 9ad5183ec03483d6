// Input past a limit is refused by name, before much memory is taken; input just within it loads.
#include "robustness/fixtures.h"
#include "support/hosts.h"
#include "support/images.h"

// With default limits. Frees the file.
static void check_cheap_refusal(test_bytes file, ingot_error_code code, const char *words) {
    call_counter counter = {0};
    ingot_error error;
    ingot_load_options options = {.host.allocator = counting_allocator(&counter)};
    assert_null(try_load_memory(file.data, file.size, &options, &error));
    assert_error_at(error, code, error.location, words);
    assert_in_range(counter.peak, 0, 256U << 20);
    assert_int_equal(counter.held, 0);
    free(file.data);
}

static void repeat(test_bytes *json, const char *text, size_t count) {
    test_bytes once = {0};
    append_json(&once, "%s", text);
    for (size_t i = 0; i < count; i++) append_bytes(json, once.data, once.size);
    free(once.data);
}

static test_bytes nested(const char *before, size_t depth, const char *after) {
    test_bytes json = {0};
    append_json(&json, "{'asset':{'version':'2.0'},%s", before);
    repeat(&json, "[", depth);
    repeat(&json, "]", depth);
    append_json(&json, "%s}", after);
    return json;
}

TEST(deep_json_is_refused_wherever_it_stands) {
    static const char *const places[][2] = {
        {"'extras':", ""},
        {"'unknown':", ""},
        {"'nodes':", ""},
        {"'nodes':[{'name':", "}]"},
        {"'nodes':[{'translation':", "}]"},
        {"'extensions':{'X_y':{'a':", "}}"},
        {"'accessors':[{'min':", "}]"},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++)
        check_cheap_refusal(nested(places[i][0], 70000, places[i][1]), INGOT_ERROR_LIMIT, "json_depth");
    check_cheap_refusal(nested("'extras':", 512, ""), INGOT_ERROR_LIMIT, "json_depth");

    test_bytes file = nested("'extras':", 511, "");
    ingot_free(load_memory(file.data, file.size, NULL));
    free(file.data);
    file = nested("'extras':", 60000, "");
    const ingot_model *model =
        load_memory(file.data, file.size, &(ingot_load_options){.limits.json_depth = UINT64_MAX});
    assert_int_equal(strlen(model->extras), 120000);
    ingot_free(model);
    free(file.data);
}

static test_bytes declared_vertices(const char *count, int mode) {
    test_bytes json = {0};
    append_json(&json,
                "{'asset':{'version':'2.0'},'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':%d}]}],"
                "'accessors':[{'type':'VEC3','componentType':5126,'count':%s}]}",
                mode, count);
    assert_true(json.size <= 200);
    return json;
}

TEST(a_tiny_file_cannot_declare_billions_of_vertices) {
    check_cheap_refusal(declared_vertices("4000000000", 4), INGOT_ERROR_LIMIT, "--max-vertices");
    check_cheap_refusal(declared_vertices("1000000000", 4), INGOT_ERROR_LIMIT, "--max-memory");
    check_cheap_refusal(declared_vertices("90000000000", 4), INGOT_ERROR_INVALID, "whole number");
}

TEST(what_would_be_generated_counts_before_anything_is_decoded) {
    check_cheap_refusal(declared_vertices("80000000", 0), INGOT_ERROR_LIMIT, "--max-memory");
    check_cheap_refusal(declared_vertices("60000000", 4), INGOT_ERROR_LIMIT, "--max-memory");
    check_cheap_refusal(declared_vertices("30000000", 5), INGOT_ERROR_LIMIT, "--max-memory");
}

static test_bytes multiplied(size_t node_count, size_t primitive_count, const char *copies) {
    test_document doc = one_triangle();
    test_bytes json = {0};
    append_json(&json, "'type':'VEC3','componentType':5126,'count':%s", copies);
    add_accessor_json(&doc, json.data);
    json.size = 0;
    append_json(&json, "'extensionsUsed':['EXT_mesh_gpu_instancing'],'nodes':[");
    repeat(&json, "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':1}}}},", node_count);
    append_json(&json, "{}],'meshes':[{'primitives':[");
    repeat(&json, "{'attributes':{'POSITION':0}},", primitive_count - 1);
    append_json(&json, "{'attributes':{'POSITION':0}}]}]");
    test_bytes file = finish_document(&doc, json.data);
    free(json.data);
    return file;
}

TEST(instancing_cannot_multiply_without_bound) {
    check_cheap_refusal(multiplied(1, 1, "4000000000"), INGOT_ERROR_LIMIT, "primitive_instances");
    check_cheap_refusal(multiplied(1000, 1000, "1000"), INGOT_ERROR_LIMIT, "primitive_instances");
    check_cheap_refusal(multiplied(1000, 1, "100000"), INGOT_ERROR_LIMIT, "memory");
}

TEST(padded_morph_targets_cannot_multiply_without_bound) {
    test_document doc = one_triangle();
    test_bytes json = {0};
    append_json(&json, "'meshes':[{'primitives':[");
    for (size_t i = 0; i < 6000; i++) append_json(&json, "{'attributes':{'POSITION':0},'mode':0},");
    append_json(&json, "{'attributes':{'POSITION':0},'targets':[");
    repeat(&json, "{'POSITION':0},", 6000);
    append_json(&json, "{'POSITION':0}]}]}]");
    test_bytes file = finish_document(&doc, json.data);
    free(json.data);
    // Sharing the padding is as good as refusing it.
    call_counter counter = {0};
    ingot_error error;
    ingot_free(ingot_load_memory(file.data, file.size,
                                 &(ingot_load_options){.host.allocator = counting_allocator(&counter)}, &error));
    assert_true(error.code == INGOT_OK || error.code == INGOT_ERROR_LIMIT);
    assert_in_range(counter.peak, 0, 256U << 20);
    free(file.data);
}

TEST(compressed_views_cannot_multiply_without_bound) {
    if (!INGOT_HAVE_MESHOPT) skip();
    // Each view is a true stream of 16 MiB of zeros, and all share the same bytes.
    test_bytes json = {0}, stream = {0};
    append_bytes(&stream, "\xa0", 1);
    for (size_t i = 0; i < (1 << 20) / 64 * 16 + 32; i++) append_bytes(&stream, "", 1);
    append_json(&json, "{'asset':{'version':'2.0'},'extensionsUsed':['EXT_meshopt_compression'],'bufferViews':[");
    for (size_t i = 0; i < 200; i++) {
        append_json(&json,
                    "%s{'buffer':1,'byteLength':16777216,'extensions':{'EXT_meshopt_compression':{'buffer':0,"
                    "'byteLength':%zu,'byteStride':16,'count':1048576,'mode':'ATTRIBUTES'}}}",
                    i ? "," : "", stream.size);
    }
    append_json(&json, "],'buffers':[{'uri':'zeros.bin','byteLength':%zu},{'byteLength':16777216}]}", stream.size);
    fixture made = {.name = "meshopt"};
    add_file(&made, "many.gltf", json);
    add_file(&made, "zeros.bin", stream);
    call_counter counter = {0};
    ingot_error error;
    assert_null(try_fixture(&made, (ingot_host){.allocator = counting_allocator(&counter)}, &error));
    assert_error_at(error, INGOT_ERROR_LIMIT, "", "memory");
    assert_in_range(counter.peak, 0, 16U << 20);
    free_fixture(&made);
}

TEST(a_vast_image_is_marked_and_never_decoded) {
    test_bytes png = frame_test_png(&(test_png){.width = 1000000, .height = 1000000, .color_type = 6}, "", 1);
    test_document doc = {0};
    add_view(&doc, png.data, png.size, "");
    free(png.data);
    call_counter counter = {0};
    const ingot_model *model = load_document(&doc, "'images':[{'bufferView':0,'mimeType':'image/png'}]",
                                             &(ingot_load_options){.host.allocator = counting_allocator(&counter)});
    assert_int_equal(model->images[0].status, INGOT_IMAGE_TOO_LARGE);
    assert_contains(assert_reported_at(model, "image-too-large", "/images/0")->message, "--max-image-pixels");
    assert_in_range(counter.peak, 0, 4U << 20);
    ingot_free(model);
}

// Each limit admits exactly as much as it says.
TEST(each_limit_is_exact) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    ADD_SHORTS(&doc, "SCALAR", 0, 1, 2, 2, 1, 0);
    test_bytes file = finish_document(
        &doc,
        "'scenes':[{'nodes':[0,3]},{}],'nodes':[{'children':[1]},{'children':[2],'mesh':0},{'mesh':0},{'mesh':0}],"
        "'materials':[{},{}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1},'indices':2,"
        "'material':0},{'attributes':{'POSITION':0,'NORMAL':1},'indices':2,'material':1}]}]");
    uint32_t json_size;
    memcpy(&json_size, file.data + 12, sizeof json_size);
    const struct {
        const char *name;
        uint64_t needed;
    } cases[] = {{"input_bytes", file.size},
                 {"json_bytes", json_size},
                 {"json_depth", 6},
                 {"accessors", 3},
                 {"buffer_views", 3},
                 {"decoded_values", 24},
                 {"vertices", 3},
                 {"indices", 6},
                 {"primitives", 2},
                 {"nodes", 4},
                 {"node_depth", 3},
                 {"materials", 2},
                 {"scenes", 2},
                 {"primitive_instances", 6},
                 {"instanced_triangles", 12}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const ingot_limit_info *limit = ingot_limit_at(i + 1);
        assert_string_equal(limit->name, cases[i].name);
        ingot_load_options options = {0};
        memcpy((char *)&options.limits + limit->offset, &cases[i].needed, sizeof(uint64_t));
        ingot_free(load_memory(file.data, file.size, &options));
        memcpy((char *)&options.limits + limit->offset, &(uint64_t){cases[i].needed - 1}, sizeof(uint64_t));
        ingot_error error;
        if (try_load_memory(file.data, file.size, &options, &error)) fail_msg("%s is not kept", limit->name);
        assert_error_at(error, INGOT_ERROR_LIMIT, error.location, limit->name);
    }
    free(file.data);
}

TEST(a_chain_of_a_million_nodes_loads) {
    // A stress build makes a block of every allocation. Its chain is still too long for any recursion.
    const uint32_t count = THRESHOLD(1000000, 50000);
    test_document doc = one_triangle();
    test_bytes json = {0};
    append_json(&json, ONE_MESH ",'nodes':[{'mesh':0}");
    for (uint32_t i = 1; i < count; i++)
        append_json(&json, ",{'children':[%u],'translation':[1,0,0]}", (unsigned)i - 1);
    append_json(&json, "]");
    const ingot_model *model = load_document(&doc, json.data, NULL);
    free(json.data);
    assert_int_equal(model->nodes[0].subtree_end, count);
    assert_int_equal(model->node_from_source[0], count - 1);
    assert_floats(&model->bounds, 0, count - 1, 0, 0, count, 1, 0);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deep_json_is_refused_wherever_it_stands),
        cmocka_unit_test(a_tiny_file_cannot_declare_billions_of_vertices),
        cmocka_unit_test(what_would_be_generated_counts_before_anything_is_decoded),
        cmocka_unit_test(instancing_cannot_multiply_without_bound),
        cmocka_unit_test(padded_morph_targets_cannot_multiply_without_bound),
        cmocka_unit_test(compressed_views_cannot_multiply_without_bound),
        cmocka_unit_test(a_vast_image_is_marked_and_never_decoded),
        cmocka_unit_test(each_limit_is_exact),
        cmocka_unit_test(a_chain_of_a_million_nodes_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
