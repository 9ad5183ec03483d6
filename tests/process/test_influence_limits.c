// The options max_influences and max_joints_per_draw.
#include "base/vector.h"
#include "support/rig.h"

static const char two_points[] =
    "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0,'JOINTS_0':1,'JOINTS_1':2,'WEIGHTS_0':3,"
    "'WEIGHTS_1':4}},{'mode':1,'attributes':{'POSITION':0,'JOINTS_0':1,'JOINTS_1':2,'WEIGHTS_0':3,'WEIGHTS_1':4}}]}],"
    "'skins':[{'joints':[1,2,3,4,5,6]}],'nodes':[{'mesh':0,'skin':0},{'children':[2,3,4,5,6]},{},{},{},{},{}]";

static test_document *add_two_points(test_document *doc) {
    ADD_FLOATS(doc, "VEC3", 0, 0, 0, 1, 0, 0);
    ADD_SHORTS(doc, "VEC4", 0, 1, 2, 5, 0, 0, 0, 0);
    ADD_SHORTS(doc, "VEC4", 4, 3, 0, 0, 0, 0, 2, 0);
    ADD_FLOATS(doc, "VEC4", 0.1F, 0.2F, 0.05F, 0.05F, 0, 0, 0, 0);
    ADD_FLOATS(doc, "VEC4", 0.2F, 0.4F, 0, 0, 0, 0, 1, 0);
    return doc;
}

TEST(the_heaviest_of_all_sets_are_kept) {
    const ingot_model *model =
        load_document(add_two_points(&(test_document){0}), two_points, &(ingot_load_options){.max_influences = 3});
    const ingot_primitive *primitive = model->primitives;
    assert_int_equal(primitive->influence_set_count, 1);
    assert_int_equal(primitive->attribute_count, 3);
    assert_int_equal(primitive->skin_joint_count, 5);
    assert_memory_equal(primitive->influence_sets->joints, ((uint16_t[]){3, 1, 4, 0, 2, 0, 0, 0}), 16);
    assert_floats(primitive->influence_sets->weights, 1e-6, 0.5, 0.25, 0.25, 0, 1, 0, 0, 0);
    assert_ptr_equal(primitive->influence_sets->weights, model->primitives[1].influence_sets->weights);
    const ingot_report_entry *entry = ingot_report_find(&model->report, "influences-capped");
    assert_non_null(entry);
    assert_int_equal(entry->count, 1);
    assert_near(entry->worst, 0.2, 1e-6);
    ingot_free(model);
}

TEST(a_cap_that_loses_nothing_is_not_reported) {
    for (uint32_t cap = 6; cap < 10; cap++) {
        const ingot_model *model = load_document(add_two_points(&(test_document){0}), two_points,
                                                 &(ingot_load_options){.max_influences = cap});
        assert_int_equal(model->primitives->influence_set_count, 2);
        assert_null(ingot_report_find(&model->report, "influences-capped"));
        ingot_free(model);
    }
}

TEST(an_element_with_too_many_joints_is_refused) {
    ingot_load_options options = {.max_joints_per_draw = 4};
    ingot_error error = refuse_document(add_two_points(&(test_document){0}), two_points, &options);
    assert_int_equal(error.code, INGOT_ERROR_LIMIT);
    assert_string_equal(error.location, "/meshes/0/primitives/0");
    assert_contains(error.message, "6 joints");
    options.max_influences = 3;
    ingot_free(load_document(add_two_points(&(test_document){0}), two_points, &options));
}

// The element of `whole` with the same corners as one of `part`.
static uint32_t find_element(const ingot_primitive *whole, const ingot_primitive *part, uint32_t first) {
    for (uint32_t i = 0; i < whole->index_count; i += whole->topology) {
        bool same = true;
        for (uint32_t k = 0; k < (uint32_t)whole->topology; k++) {
            same &= whole->positions[whole->indices[i + k]].x == part->positions[part->indices[first + k]].x;
        }
        if (same) return i;
    }
    fail_msg("a part has an element that the whole has not");
    return 0;
}

static void check_parts(const ingot_pose *split, const ingot_pose *original, uint32_t instance, uint32_t limit) {
    const ingot_mesh *mesh = &split->model->meshes[split->model->instances[instance].mesh];
    const ingot_primitive *whole = original->model->meshes[split->model->instances[instance].mesh].primitives;
    rig_vertices expected, actual;
    deform_rig(&expected, original, instance, whole);
    uint32_t uses[RIG_CAPACITY] = {0};
    for (const ingot_primitive *part = mesh->primitives; part < mesh->primitives + mesh->primitive_count; part++) {
        assert_in_range(part->joint_map_count, part->influence_set_count > 0, limit);
        if (part->source_index != 0) continue;
        deform_rig(&actual, split, instance, part);
        for (uint32_t i = 0; i < part->index_count; i++) {
            uint32_t corner = find_element(whole, part, i - i % 3) + i % 3;
            assert_vec3_near(actual.positions[part->indices[i]], expected.positions[whole->indices[corner]], 0);
            assert_vec3_near(actual.normals[part->indices[i]], expected.normals[whole->indices[corner]], 1e-5);
            uses[corner]++;
        }
    }
    for (uint32_t i = 0; i < whole->index_count; i++) assert_int_equal(uses[i], 1);
}

TEST(split_primitives_pose_as_the_whole_does) {
    const struct {
        uint32_t joint_count, influences, limit;
        bool splits;
    } cases[] = {{60, 0, 24, true}, {60, 2, 8, true}, {300, 1, 3, true}, {300, 1, 100, false}, {8, 0, 8, false}};
    for (uint32_t c = 0; c < COUNT_OF(cases); c++) {
        rig_recipe recipe = {c, cases[c].joint_count, 2, .uneven_scales = c % 2 == 0};
        ingot_load_options options = {.max_influences = cases[c].influences};
        const ingot_model *original = load_rig(recipe, &options);
        options.max_joints_per_draw = cases[c].limit;
        const ingot_model *split = load_rig(recipe, &options);
        assert_int_equal(ingot_report_find(&split->report, "primitives-split") != NULL, cases[c].splits);
        assert_int_equal(split->primitive_count > original->primitive_count, cases[c].splits);
        ingot_pose *a = pose_at(split, 2, 0.6), *b = pose_at(original, 2, 0.6);
        for (uint32_t i = 0; i < split->instance_count; i++) check_parts(a, b, i, cases[c].limit);
        ingot_pose_free(a);
        ingot_pose_free(b);
        ingot_free(split);
        ingot_free(original);
    }
}

static test_document *add_three_joints_in_a_row(test_document *doc) {
    ADD_FLOATS(doc, "VEC3", 0, 0, 0, 1, 0, 0, 2, 0, 0);
    ADD_SHORTS(doc, "VEC4", 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0);
    ADD_FLOATS(doc, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    return doc;
}

TEST(vertices_that_a_split_repeats_count_against_the_limit) {
    const char *strip = "'meshes':[{'primitives':[{'mode':3,'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],"
                        "'skins':[{'joints':[1,2,3]}],'nodes':[{'mesh':0,'skin':0},{'children':[2,3]},{},{}]";
    ingot_load_options options = {.max_joints_per_draw = 2, .limits.vertices = 3};
    ingot_error error = refuse_document(add_three_joints_in_a_row(&(test_document){0}), strip, &options);
    assert_int_equal(error.code, INGOT_ERROR_LIMIT);
    assert_contains(error.message, "--max-vertices");
    options.limits.vertices = 4;
    ingot_free(load_document(add_three_joints_in_a_row(&(test_document){0}), strip, &options));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_heaviest_of_all_sets_are_kept),
        cmocka_unit_test(a_cap_that_loses_nothing_is_not_reported),
        cmocka_unit_test(an_element_with_too_many_joints_is_refused),
        cmocka_unit_test(split_primitives_pose_as_the_whole_does),
        cmocka_unit_test(vertices_that_a_split_repeats_count_against_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
