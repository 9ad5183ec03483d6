// Each allocation of meshoptimizer fails in turn.
#include "ingot/process.h"
#include "support/testing.h"

void fail_meshopt_allocation(long number);
long meshopt_blocks_held(void);

TEST(is_an_error_and_no_abort) {
    ingot_error error;
    const ingot_model *source = ingot_load_file(SOURCE_DIR "/tests/compatibility/programs/data/hill.gltf",
                                                &(ingot_load_options){.smooth_normals = true}, &error);
    assert_non_null(source);
    const ingot_model *model = NULL;
    long number = 0;
    for (; !model; number++) {
        fail_meshopt_allocation(number);
        model =
            ingot_process(source, &(ingot_process_options){.optimize = true, .lod_count = 2, .meshlets = true}, &error);
        assert_int_equal(error.code, model ? INGOT_OK : INGOT_ERROR_MEMORY);
        assert_int_equal(meshopt_blocks_held(), 0);
    }
    assert_true(number > 20);
    assert_int_equal(model->primitives[0].lod_count, 2);
    ingot_free(model);
    ingot_free(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(is_an_error_and_no_abort)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
