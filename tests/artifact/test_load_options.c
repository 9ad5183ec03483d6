// An artifact accepts the load options that it was made with, and refuses those that differ.
#include "artifact_testing.h"
#include "base/vector.h"
#include "ingot/artifact.h"
#include "ingot/process.h"

#define EVERYTHING FIXTURES "everything.gltf"
#define MODELS SOURCE_DIR "/tests/compatibility/models/"
#define UNITY .x = INGOT_AXIS_NEGATIVE_X, .y = INGOT_AXIS_POSITIVE_Y, .z = INGOT_AXIS_POSITIVE_Z
#define CLAIMS(...)                                      \
    .claimed_extensions = (const char *[]){__VA_ARGS__}, \
    .claimed_extension_count = COUNT_OF(((const char *[]){__VA_ARGS__}))
#define OPTIONS(...) (&(ingot_load_options){__VA_ARGS__})

// Frees the model.
static test_bytes saved(const ingot_model *model) {
    test_bytes file = {0};
    assert_true(ingot_write_artifact(model, NULL, sink_into(&file), NULL));
    ingot_free(model);
    return file;
}

static void check_accepts(test_bytes file, const ingot_load_options *options) {
    ingot_free(load_memory(file.data, file.size, options));
}

static void check_refuses(test_bytes file, const ingot_load_options *options, const char *words) {
    ingot_error error;
    assert_null(try_load_memory(file.data, file.size, options, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, words);
}

static void check_pair(const ingot_load_options *made, const ingot_load_options *other, const char *name,
                       const char *other_value, const char *made_value) {
    test_bytes file = saved(load_file(EVERYTHING, made));
    check_accepts(file, NULL);
    check_accepts(file, made);
    char words[256];
    (void)snprintf(words, sizeof words, "\"%s\" is %s, but the artifact was compiled with %s;", name, other_value,
                   made_value);
    check_refuses(file, other, words);
    free(file.data);
}

TEST(each_option_is_compared_and_both_values_are_named) {
    check_pair(OPTIONS(.scene_is_set = true), OPTIONS(.scene_is_set = true, .scene = 1), "scene", "1", "0");
    check_pair(OPTIONS(.space = {UNITY}), OPTIONS(.space.x = INGOT_AXIS_POSITIVE_X), "axes", "x,y,z", "-x,y,z");
    check_pair(OPTIONS(.space.unit_scale = 100), OPTIONS(.space.unit_scale = 0.1F), "unit scale", "0.1", "100");
    check_pair(OPTIONS(.space.origin = {1, 2, 0.5}), OPTIONS(.space.origin = {1}), "origin", "1,0,0", "1,2,0.5");
    check_pair(NULL, OPTIONS(.space.uv_origin_bottom_left = true), "UV origin", "bottom-left", "top-left");
    check_pair(NULL, OPTIONS(.space.reverse_winding = true), "winding", "reversed", "glTF's");
    check_pair(OPTIONS(.tangents = INGOT_TANGENTS_NEVER), OPTIONS(.tangents = INGOT_TANGENTS_ALWAYS), "tangents",
               "always", "never");
    check_pair(NULL, OPTIONS(.smooth_normals = true), "smooth normals", "on", "off");
    check_pair(OPTIONS(.smooth_normals = true, .crease_angle_is_set = true, .crease_angle = 0.5F),
               OPTIONS(.smooth_normals = true), "crease angle in radians", "1.0471976", "0.5");
    check_pair(OPTIONS(.max_influences = 2), OPTIONS(.max_influences = 4), "max influences", "4", "2");
    check_pair(NULL, OPTIONS(.max_joints_per_draw = 64), "max joints per draw", "64", "no limit");
    check_pair(NULL, OPTIONS(.skip_images = true), "skip images", "on", "off");
    check_pair(NULL, OPTIONS(.keep_accessors = true), "keep accessors", "on", "off");
    check_pair(OPTIONS(CLAIMS("B_b", "A\na")), OPTIONS(CLAIMS("B_b")), "claimed extensions", "B_b", "A a,B_b");
}

TEST(options_that_mean_the_same_are_the_same) {
    test_bytes file =
        saved(load_file(EVERYTHING, OPTIONS(.space = {UNITY}, .smooth_normals = true, CLAIMS("A_a", "B_b"))));
    check_accepts(file, OPTIONS(.space = {.x = INGOT_AXIS_NEGATIVE_X, .unit_scale = 1}, .scene_is_set = true));
    check_accepts(file, OPTIONS(.smooth_normals = true, .crease_angle_is_set = true, .crease_angle = (float)(PI / 3)));
    check_accepts(file, OPTIONS(.keep_accessors = true, CLAIMS("B_b", "A_a", "B_b")));
    free(file.data);
}

TEST(the_record_travels_through_processing_and_other_artifacts) {
    ingot_load_options all = {.space.uv_origin_bottom_left = true,
                              .smooth_normals = true,
                              .max_influences = 2,
                              .skip_images = true,
                              CLAIMS("A_a")};
    test_bytes first = saved(load_file(EVERYTHING, &all));
    const ingot_model *opened = load_memory(first.data, first.size, NULL);
    free(first.data);
    all.space.unit_scale = 100;
    ingot_process_options steps = {
        .tangents = true, .max_influences = 3, .max_joints_per_draw = 8, .space = &all.space};
    const ingot_model *processed = ingot_process(opened, &steps, NULL);
    assert_non_null(processed);
    ingot_free(opened);

    test_bytes second = saved(processed);
    all.tangents = INGOT_TANGENTS_ALWAYS;
    all.max_joints_per_draw = 8;
    check_accepts(second, &all);
    check_refuses(second, OPTIONS(.max_influences = 3), "compiled with 2;");
    check_refuses(second, OPTIONS(.space.unit_scale = 1), "compiled with 100;");
    free(second.data);
}

TEST(an_artifact_of_release_1_accepts_what_its_model_shows) {
    const ingot_model *model = load_file(FIXTURES "converted.ingot", NULL);
    ingot_load_options made = {.space = model->space, .scene_is_set = true, .max_joints_per_draw = 2};
    ingot_free(load_file(FIXTURES "converted.ingot", &made));
    // Writing it again must not pass its unknown options off as the defaults.
    test_bytes file = saved(model);
    check_accepts(file, &made);
    check_refuses(file, OPTIONS(.space.unit_scale = 2), "compiled with 100;");
    check_refuses(file, OPTIONS(.max_joints_per_draw = 1), "does not record its options");
    free(file.data);
}

// A limit on influences that dropped only weights of zero leaves no trace, and skins the same.
static bool is_equivalent(const ingot_model *opened, const ingot_model *imported, uint32_t max_influences) {
    if (ingot_model_hash(opened) == ingot_model_hash(imported)) return true;
    for (uint32_t i = 0; i < opened->primitive_count; i++) {
        if (opened->primitives[i].influence_set_count > (max_influences + 3) / 4) return false;
    }
    return max_influences && !ingot_report_find(&opened->report, "influences-capped") &&
           !ingot_report_find(&imported->report, "influences-capped");
}

// Returns how many of the other variants an artifact without a record accepts.
static size_t check_unrecorded(const char *path, const ingot_load_options *variants, size_t count) {
    size_t accepted = 0;
    for (size_t made = 0; made < count; made++) {
        const ingot_model *model = load_file(path, &variants[made]);
        test_bytes file = write_artifact(model);
        check_accepts(file, &variants[made]);
        // The first variant is the default, which every artifact accepts.
        for (size_t asked = 1; asked < count; asked++) {
            const ingot_model *opened = try_load_memory(file.data, file.size, &variants[asked], NULL);
            const ingot_model *imported = load_file(path, &variants[asked]);
            if (opened && !is_equivalent(opened, imported, variants[asked].max_influences)) {
                fail_msg("%s: %zu passes for %zu", path, made, asked);
            }
            accepted += opened && asked != made;
            ingot_free(opened);
            ingot_free(imported);
        }
        free(file.data);
        ingot_free(model);
    }
    return accepted;
}
#define CHECK_UNRECORDED(path, ...)                                                \
    check_unrecorded(path, (ingot_load_options[]){{.strict = false}, __VA_ARGS__}, \
                     1 + COUNT_OF(((ingot_load_options[]){__VA_ARGS__})))

TEST(without_a_record_only_options_that_give_the_same_model_pass) {
    const char *paths[] = {EVERYTHING, MODELS "rich.glb", MODELS "quirks/skin-second-influence-set/model.gltf"};
    // Not rich.glb: the zeros that stand in for its missing UVs get no tangents, and look like UVs that should have.
    size_t accepted =
        CHECK_UNRECORDED(EVERYTHING, {.tangents = INGOT_TANGENTS_NEVER}, {.tangents = INGOT_TANGENTS_ALWAYS});
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        accepted += CHECK_UNRECORDED(paths[i], {.tangents = INGOT_TANGENTS_NEVER});
        accepted += CHECK_UNRECORDED(paths[i], {.max_influences = 1}, {.max_influences = 2}, {.max_influences = 8},
                                     {.max_influences = 9});
        accepted += CHECK_UNRECORDED(paths[i], {.max_joints_per_draw = 16}, {.max_joints_per_draw = 64});
        accepted += CHECK_UNRECORDED(paths[i], {.skip_images = true});
        accepted += CHECK_UNRECORDED(paths[i], {.keep_accessors = true}, {CLAIMS("ACME_absent")});
    }
    assert_true(accepted > 0);
}

TEST(without_a_record_normals_and_claims_pass_only_if_they_left_a_trace) {
    const char *path = MODELS "quirks/degenerate-face-without-normals/model.gltf";
    for (int smooth = 0; smooth < 2; smooth++) {
        const ingot_model *model = load_file(path, OPTIONS(.smooth_normals = smooth));
        test_bytes file = write_artifact(model);
        check_refuses(file, OPTIONS(.smooth_normals = true), smooth ? "crease angle" : "smooth normals");
        free(file.data);
        ingot_free(model);
    }
    const ingot_model *unclaimed = load_everything();
    const char *name = assert_reported(unclaimed, "extension-unsupported")->details[0];
    const ingot_model *claimed = load_file(EVERYTHING, OPTIONS(CLAIMS(name)));
    test_bytes without = write_artifact(unclaimed), with = write_artifact(claimed);
    check_refuses(without, OPTIONS(CLAIMS(name)), "claimed extensions");
    check_accepts(with, OPTIONS(CLAIMS(name)));
    check_refuses(with, OPTIONS(CLAIMS("KHR_materials_volume")), "claimed extensions");
    free(without.data);
    free(with.data);
    ingot_free(claimed);
    ingot_free(unclaimed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_option_is_compared_and_both_values_are_named),
        cmocka_unit_test(options_that_mean_the_same_are_the_same),
        cmocka_unit_test(the_record_travels_through_processing_and_other_artifacts),
        cmocka_unit_test(an_artifact_of_release_1_accepts_what_its_model_shows),
        cmocka_unit_test(without_a_record_only_options_that_give_the_same_model_pass),
        cmocka_unit_test(without_a_record_normals_and_claims_pass_only_if_they_left_a_trace)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
