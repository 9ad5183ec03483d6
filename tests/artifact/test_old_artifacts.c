// Files of format 1, which every release must open. They are never compiled again. Their hashes hold even when the
// model gains a field.
#include "artifact_testing.h"

static const ingot_model *open_fixture(const char *path, uint64_t hash) {
    const ingot_model *model = load_file(path, &(ingot_load_options){.map_files = true});
    assert_int_equal(model->identity->format_version, 1);
    assert_true(ingot_model_hash(model) == hash);
    return model;
}

TEST(with_something_in_every_list) {
    const ingot_model *model = open_fixture(FIXTURES "everything.ingot", 0x89b7bb65975bcc41);
    assert_string_equal(model->asset.copyright, "\xc2\xa9 ingot");
    assert_string_equal(model->meshes[0].target_names[1], "Lift");
    assert_floats(&model->nodes[2].world.m[12], 0, 1, 2, 3);
    assert_floats(model->primitives[0].targets[1].deltas[0].values, 0, 0, 1, 0, 0, 2, 0);
    assert_floats(model->clips[0].channels[0].times, 0, 0, 1.5);
    assert_near(model->materials[0].roughness, 0.25, 0);
    assert_memory_equal(model->images[0].data, "\x89PNG", 4);
    assert_non_null(ingot_report_find(&model->report, "extension-unsupported"));
    assert_int_equal(model->accessor_count, 21);
    ingot_free(model);
}

TEST(in_another_space) {
    const ingot_model *model = open_fixture(FIXTURES "converted.ingot", 0xfbb09a33a43a7067);
    assert_int_equal(model->space.y, INGOT_AXIS_POSITIVE_Z);
    assert_near(model->space.origin[2], 3, 0);
    assert_floats(&model->primitives[0].bounds.max, 0, 100, 0, 100);
    assert_int_equal(model->primitives[0].joint_map_count, 2);
    ingot_free(model);
}

TEST(with_levels_of_detail_and_dependencies) {
    const ingot_model *model = open_fixture(FIXTURES "levels.ingot", 0x549c9c636102b1b2);
    assert_int_equal(model->primitives[0].index_count, 96);
    assert_int_equal(model->primitives[0].lod_count, 2);
    assert_int_equal(model->images[0].status, INGOT_IMAGE_MISSING);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(with_something_in_every_list),
                                       cmocka_unit_test(in_another_space),
                                       cmocka_unit_test(with_levels_of_detail_and_dependencies)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
