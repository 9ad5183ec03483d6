// Every model of the corpus, by both routes: the same hash, and the same bytes on one plain thread as on several. A
// compressed artifact has that hash too.
#define _XOPEN_SOURCE 700
#include <ftw.h>

#include "artifact_testing.h"
#include "base/text.h"
#include "ingot/compile.h"

static size_t compared;

static int compare_routes(const char *path, const struct stat *status, int kind, struct FTW *where) {
    (void)status;
    const char *extension = strrchr(path + where->base, '.');
    if (kind != FTW_F || !extension ||
        !(ingot__equal_ignoring_case(extension, ".gltf") || ingot__equal_ignoring_case(extension, ".glb") ||
          ingot__equal_ignoring_case(extension, ".vrm"))) {
        return 0;
    }
    ingot_load_options plain = {.root = CORPUS, .host = {.thread_count = 1, .portable = true}};
    ingot_load_options fast = {.root = CORPUS, .host.thread_count = 3};
    const ingot_model *model = try_load_file(path, &plain, NULL);
    test_bytes bytes = {0};
    ingot_error error;
    bool compiled = ingot_compile_file(path, &(ingot_compile_options){.load = &fast}, sink_into(&bytes), NULL, &error);
    if (compiled != (model != NULL)) fail_msg("%s: only one route takes it. %s", path, error.message);
    if (!model) return 0;

    const ingot_model *opened =
        ingot_load_memory(bytes.data, bytes.size, &(ingot_load_options){.map_files = true}, &error);
    if (!opened) fail_msg("%s: %s", path, error.message);
    if (ingot_model_hash(opened) != ingot_model_hash(model)) fail_msg("%s: the hashes differ", path);
    assert_same_bytes(write_artifact(opened), write_artifact(model));
    compared++;
    ingot_free(opened);
    free(bytes.data);

    bytes = write_compressed(model, fast.host);
    opened = ingot_load_memory(bytes.data, bytes.size, &(ingot_load_options){.map_files = true}, &error);
    if (!opened) fail_msg("%s, compressed: %s", path, error.message);
    if (ingot_model_hash(opened) != ingot_model_hash(model)) fail_msg("%s, compressed: the hashes differ", path);
    ingot_free(opened);
    ingot_free(model);
    free(bytes.data);
    return 0;
}

TEST(both_routes_agree) {
    assert_int_equal(nftw(CORPUS, compare_routes, 16, FTW_PHYS), 0);
    print_message("%zu files compared\n", compared);
    assert_true(compared > 0);
}

int main(void) {
    require_corpus("");
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_routes_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
