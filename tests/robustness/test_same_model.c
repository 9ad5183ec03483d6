// Threads, schedulers, kernels and the way that bytes arrive change neither a model nor an error.
#include "robustness/fixtures.h"
#include "support/hosts.h"

enum {
    // Enough for a normal build to parse ahead and to share the import among threads.
    NODE_COUNT = THRESHOLD(9000, 300),
    VERTEX_COUNT = THRESHOLD(60000, 300),
    HOST_COUNT = 6
};

static ingot_host host_at(size_t index, call_counter *scheduled) {
    const ingot_host hosts[HOST_COUNT] = {
        {.thread_count = 2},
        {.thread_count = 5},
        {.thread_count = 1, .portable = true},
        {.thread_count = 3, .portable = true},
        {.thread_count = 4, .scheduler = backward_scheduler(scheduled)},
        {.thread_count = 0},
    };
    return hosts[index];
}

TEST(every_fixture_gives_one_hash) {
    fixture made;
    call_counter scheduled = {0};
    for (size_t i = 0; make_fixture(&made, i); i++) {
        uint64_t hash = fixture_hash(&made);
        for (size_t k = 0; k < 2 * HOST_COUNT; k++) {
            made.options.map_files = k >= HOST_COUNT;
            ingot_host host = host_at(k % HOST_COUNT, &scheduled);
            assert_int_equal(take_hash(try_fixture(&made, host, NULL)), hash);
            ingot_load_options options = made.options;
            options.host = host;
            options.files = access_to(&made);
            assert_int_equal(take_hash(load_memory(made.files[0].bytes.data, made.files[0].bytes.size, &options)),
                             hash);
        }
        free_fixture(&made);
    }
}

TEST(borrowed_memory_need_not_be_aligned) {
    fixture made;
    for (size_t i = 0; make_fixture(&made, i); i++) {
        uint64_t hash = fixture_hash(&made);
        ingot_load_options options = made.options;
        options.files = access_to(&made);
        options.map_files = true;
        const test_bytes *file = &made.files[0].bytes;
        for (size_t shift = 1; shift <= 4; shift++) {
            // It ends with its block, so that a sanitizer sees any read beyond.
            char *block = malloc(shift + file->size);
            if (!block) abort();
            memcpy(block + shift, file->data, file->size);
            assert_int_equal(take_hash(load_memory(block + shift, file->size, &options)), hash);
            free(block);
        }
        free_fixture(&made);
    }
}

// Text that looks like elements of the arrays that are parsed ahead, with references far out of range.
static const char *const DECOYS[] = {
    "'extras':[{'mesh':4000000,'translation':[9,9,9]},{'children':[4000000]},{'scale':[2,2,2]}]",
    "'extras':{'nodes':[{'rotation':[0,0,0,1],'extensions':{'KHR_lights_punctual':{'light':7}}},{'skin':3}]}",
    "'extras':[{'componentType':5126,'bufferView':4000000,'count':1,'type':'VEC3'},{'buffer':9,'byteLength':1}]",
    "'extras':[{'primitives':[{'attributes':{'POSITION':4000000}},{'attributes':{}}]},{'input':1,'output':2}]",
    "'extras':'},{\\'mesh\\':4000000},{\\'mesh\\':4000000},{'",
    // From its brace on, the strings are the gaps and the gaps are the strings.
    "'extras':[',{',':[1,2,3]},{','mesh',',{'],'unknown':[{'mesh':4000000},{'camera':2}]",
    "'extras':[[{'scale':[1,1,1]}],[{'scale':[1,1,1],'extras':[{'scale':[1,1,1]},{'mesh':5}]}]]",
    // These the real reader must meet itself, to report them.
    "'camera':-1",
    "'scale':null",
    "'rotation':[0,0,0,3]",
    "'extensions':{'X_other':{'list':[{'mesh':77},{'mesh':78}]}}",
};

static bool is_decoy(size_t node) {
    return node % 7 < 2;
}

static void add_vertices(test_document *doc) {
    float *values = malloc(3 * sizeof(float) * VERTEX_COUNT);
    if (!values) abort();
    uint64_t seed = 5;
    for (size_t i = 0; i < 3 * VERTEX_COUNT; i++) values[i] = random_between(&seed, -1, 1);
    add_accessor(doc, "VEC3", INGOT_FLOAT, values, 3 * sizeof(float) * VERTEX_COUNT, "");
    free(values);
    for (size_t i = 0; i < NODE_COUNT / 10; i++) {
        add_accessor_json(doc,
                          i % 5 ? "'bufferView':0,'componentType':5126,'type':'VEC3','count':6"
                                : "'bufferView':0,'componentType':5126,'type':'VEC3','count':4,'extras':[{'mesh':9}]");
    }
}

// Every node from `first_fault` on begins with `fault`.
static test_bytes make_misleading(size_t first_fault, const char *fault) {
    test_document doc = {0};
    add_vertices(&doc);
    test_bytes json = {0};
    append_json(&json, "'meshes':[");
    for (size_t i = 0; i < doc.accessor_count; i++)
        append_json(&json, "%s{'primitives':[{'attributes':{'POSITION':%zu}}]}", i ? "," : "", i);
    append_json(&json, "],'nodes':[");
    for (size_t i = 0; i < NODE_COUNT; i++) {
        append_json(&json, "%s{%s'translation':[%zu,0.5,0],'name':'n%zu,{','mesh':%zu", i ? ",\n" : "",
                    i >= first_fault ? fault : "", i, i, i % doc.accessor_count);
        append_json(&json, is_decoy(i) ? ",%s}" : "%.0s}", DECOYS[i % COUNT_OF(DECOYS)]);
    }
    append_json(&json, "]");
    test_bytes file = finish_document(&doc, json.data);
    free(json.data);
    return file;
}

TEST(decoys_do_not_mislead_the_parallel_parser) {
    test_bytes file = make_misleading(NODE_COUNT, "");
    const ingot_model *model = load_memory(file.data, file.size, &(ingot_load_options){.host.thread_count = 1});
    assert_int_equal(model->node_count, NODE_COUNT);
    for (uint32_t i = 0; i < NODE_COUNT; i++) {
        assert_floats(&model->nodes[i].transform.translation, 0, i, 0.5, 0);
        assert_int_equal(model->nodes[i].mesh, i % model->mesh_count);
    }
    uint64_t hash = take_hash(model);
    call_counter scheduled = {0};
    for (size_t k = 0; k < HOST_COUNT; k++) {
        ingot_load_options options = {.host = host_at(k, &scheduled), .map_files = k % 2};
        assert_int_equal(take_hash(load_memory(file.data, file.size, &options)), hash);
    }
    assert_true(scheduled.call_count >= 3);
    free(file.data);
}

TEST(the_first_fault_is_reported_at_any_thread_count) {
    static const char *const faults[] = {"'skin':8,", "'weights':3,", "'skin' 0,", "'children':[0],",
                                         "'matrix':[1e38,1e38,1e38,0,3e38,3e38,3e38,0,3e38,3e38,3e38,0,3e38,0,0,1],"};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        test_bytes file = make_misleading(NODE_COUNT / 2, faults[i]);
        ingot_error first, error;
        assert_null(try_load_memory(file.data, file.size, &(ingot_load_options){.host.thread_count = 1}, &first));
        assert_contains(first.location, "/nodes/");
        call_counter scheduled = {0};
        for (size_t k = 0; k < HOST_COUNT; k++) {
            ingot_load_options options = {.host = host_at(k, &scheduled)};
            assert_null(try_load_memory(file.data, file.size, &options, &error));
            assert_error_at(error, first.code, first.location, first.message);
            assert_int_equal(error.offset, first.offset);
        }
        free(file.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_fixture_gives_one_hash),
        cmocka_unit_test(borrowed_memory_need_not_be_aligned),
        cmocka_unit_test(decoys_do_not_mislead_the_parallel_parser),
        cmocka_unit_test(the_first_fault_is_reported_at_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
