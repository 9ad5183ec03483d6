// What ingot_process makes of a finished model: the same as an import would, where an import has that option.
#include "base/vector.h"
#include "ingot/artifact.h"
#include "support/processing.h"
#include "support/rig.h"

#define LEVEL SOURCE_DIR "/tests/compatibility/models/level.glb"

static const rig_recipe RIG = {.seed = 7, .joint_count = 24, .influence_set_count = 2};
static const ingot_space UNREAL = {INGOT_AXIS_POSITIVE_X,         INGOT_AXIS_POSITIVE_Z,  INGOT_AXIS_POSITIVE_Y, 128,
                                   .uv_origin_bottom_left = true, .reverse_winding = true};

// Frees both.
static void check_same(const ingot_model *a, const ingot_model *b) {
    assert_int_equal(ingot_model_hash(a), ingot_model_hash(b));
    ingot_free(a);
    ingot_free(b);
}

TEST(no_step_gives_the_same_model_and_shares_its_arrays) {
    const ingot_model *source = load_rig(RIG, NULL), *model = ingot_process(source, NULL, NULL);
    assert_ptr_not_equal(model->nodes, source->nodes);
    assert_ptr_equal(model->primitives->positions, source->primitives->positions);
    assert_ptr_equal(model->clips->channels->values, source->clips->channels->values);
    check_same(source, model);
}

TEST(steps_equal_the_import_options) {
    ingot_process_options steps = {.max_influences = 3, .max_joints_per_draw = 9, .space = &UNREAL};
    ingot_load_options options = {.max_influences = 3, .max_joints_per_draw = 9, .space = UNREAL};
    check_same(replace_model(load_rig(RIG, NULL), steps), load_rig(RIG, &options));
}

TEST(a_space_is_reached_from_any_other) {
    ingot_space blender = {INGOT_AXIS_POSITIVE_X, INGOT_AXIS_NEGATIVE_Z, INGOT_AXIS_POSITIVE_Y, 0.5F,
                           .origin = {8, 0, -4}};
    const ingot_model *model = replace_model(load_rig(RIG, NULL), (ingot_process_options){.space = &UNREAL});
    model = replace_model(model, (ingot_process_options){.space = &blender});
    const ingot_model *expected = load_rig(RIG, &(ingot_load_options){.space = blender});
    assert_memory_equal(model->primitives->indices, expected->primitives->indices, 4 * model->primitives->index_count);
    ingot_pose *poses[] = {pose_at(model, 2, 0.7), pose_at(expected, 2, 0.7)};
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const ingot_primitive *primitives[] = {model->meshes[model->instances[i].mesh].primitives,
                                               expected->meshes[expected->instances[i].mesh].primitives};
        static rig_vertices deformed[2];
        for (size_t k = 0; k < 2; k++) deform_rig(&deformed[k], poses[k], i, primitives[k]);
        for (uint32_t v = 0; v < primitives[0]->vertex_count; v++)
            assert_vec3_near(deformed[0].positions[v], deformed[1].positions[v], 1e-4);
    }
    for (size_t k = 0; k < 2; k++) ingot_pose_free(poses[k]);
    ingot_free(model);
    ingot_free(expected);
}

TEST(a_space_reaches_colliders) {
    const ingot_model *model = replace_model(load_file(LEVEL, NULL), (ingot_process_options){.space = &UNREAL});
    const ingot_model *expected = load_file(LEVEL, &(ingot_load_options){.space = UNREAL});
    assert_true(model->collider_count >= 3);
    for (uint32_t i = 0; i < expected->collider_count; i++) {
        const ingot_collider *a = &model->colliders[i], *b = &expected->colliders[i];
        assert_vec3_near(a->center, b->center, 1e-3);
        assert_vec3_near(a->half_extents, b->half_extents, 1e-3);
        assert_near(a->radius, b->radius, 1e-3);
        assert_near(a->half_height, b->half_height, 1e-3);
        assert_int_equal(a->axis, b->axis);
    }
    ingot_free(model);
    ingot_free(expected);
}

static const ingot_model *load_mapped_quad(ingot_load_options options) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    ADD_FLOATS(&doc, "VEC2", 0, 1, 1, 1, 0, 0, 1, 0);
    return load_document(&doc, "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'mode':5}]}]",
                         &options);
}

TEST(tangents_suit_the_space_that_the_model_is_in) {
    const ingot_space spaces[] = {
        {0}, UNREAL, {.x = INGOT_AXIS_NEGATIVE_X}, {.uv_origin_bottom_left = true}, {.reverse_winding = true}};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        const ingot_model *model = load_mapped_quad((ingot_load_options){.space = spaces[i]});
        assert_null(model->primitives->tangents);
        model = replace_model(model, (ingot_process_options){.tangents = true});
        const ingot_model *expected =
            load_mapped_quad((ingot_load_options){.space = spaces[i], .tangents = INGOT_TANGENTS_ALWAYS});
        ingot_vec4 tangent = expected->primitives->tangents[0];
        assert_floats(model->primitives->tangents, 1e-6, tangent.x, tangent.y, tangent.z, tangent.w);
        assert_memory_equal(model->primitives->indices, expected->primitives->indices, 6 * sizeof(uint32_t));
        assert_reported(model, "normals-generated");
        assert_reported(model, "tangents-generated");
        ingot_free(model);
        ingot_free(expected);
    }
}

// The sum over all corners of the skinned instances, which does not depend on how they are split.
static ingot_vec3 sum_of_corners(const ingot_model *model) {
    ingot_pose *pose = pose_at(model, 0, 0.3);
    ingot_vec3 sum = {0, 0, 0};
    const ingot_instance *instance = &model->instances[model->groups[1].first_instance];
    const ingot_mesh *mesh = &model->meshes[instance->mesh];
    for (const ingot_primitive *part = mesh->primitives; part < mesh->primitives + mesh->primitive_count; part++) {
        static rig_vertices deformed;
        deform_rig(&deformed, pose, model->groups[1].first_instance, part);
        for (uint32_t i = 0; i < part->index_count; i++) sum = vec3_add(sum, deformed.positions[part->indices[i]]);
    }
    ingot_pose_free(pose);
    return sum;
}

TEST(a_split_primitive_can_be_split_again) {
    const ingot_model *whole = load_rig(RIG, &(ingot_load_options){.max_influences = 2});
    const ingot_model *once = process_model(whole, (ingot_process_options){.max_joints_per_draw = 16});
    const ingot_model *twice = process_model(once, (ingot_process_options){.max_joints_per_draw = 7});
    assert_true(whole->primitive_count < once->primitive_count && once->primitive_count < twice->primitive_count);
    for (uint32_t i = 0; i < twice->primitive_count; i++) assert_in_range(twice->primitives[i].joint_map_count, 0, 7);
    assert_vec3_near(sum_of_corners(twice), sum_of_corners(whole), 1e-2);
    ingot_free(once);
    ingot_free(whole);
    ingot_free(twice);
}

TEST(the_report_grows_with_its_warnings_first) {
    const ingot_model *source = load_rig(RIG, NULL);
    const ingot_model *model = process_model(source, (ingot_process_options){.max_influences = 1});
    assert_int_equal(model->report.entry_count, source->report.entry_count + 1);
    assert_int_equal(model->report.warning_count, source->report.warning_count + 1);
    assert_string_equal(model->report.entries[source->report.warning_count].code, "influences-capped");
    ingot_free(source);
    ingot_free(model);
}

TEST(limits_are_the_sources_unless_given) {
    const ingot_model *source = load_rig(RIG, NULL);
    ingot_load_options tight = {.limits.primitives = source->primitive_count};
    ingot_free(source);
    source = load_rig(RIG, &tight);
    ingot_process_options options = {.max_influences = 1, .max_joints_per_draw = 3};
    ingot_error error;
    assert_null(ingot_process(source, &options, &error));
    assert_error(error, INGOT_ERROR_LIMIT, "primitives");
    options.limits.primitives = UINT64_MAX;
    ingot_free(replace_model(source, options));
}

TEST(nonsense_is_refused) {
    const ingot_model *source = load_rig(RIG, NULL);
    ingot_error error;
    assert_null(ingot_process(NULL, NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "source");
    assert_null(ingot_process(source, &(ingot_process_options){.lod_count = INGOT_MAX_LODS + 1}, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "lod_count");
    assert_null(ingot_process(source, &(ingot_process_options){.space = &(ingot_space){.unit_scale = -1}}, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "unit scale");
    assert_null(ingot_process(source, &(ingot_process_options){.space = &(ingot_space){.unit_scale = 3e38F}}, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "range of a float");
    ingot_free(source);
}

TEST(an_artifact_from_memory_keeps_to_its_size) {
    const ingot_model *source = load_rig(RIG, NULL);
    test_bytes bytes = artifact_of(source);
    int call_count = 0;
    ingot_error error;
    ingot_artifact_options options = {.output_bytes = bytes.size - 1};
    assert_false(ingot_write_artifact(source, &options, refusing_sink(&call_count), &error));
    assert_error(error, INGOT_ERROR_LIMIT, "output_bytes");
    assert_int_equal(call_count, 0);
    assert_false(ingot_write_artifact(source, NULL, refusing_sink(&call_count), &error));
    assert_error(error, INGOT_ERROR_FILE, "could not be written");
    check_same(load_memory(bytes.data, bytes.size, NULL), source);
    free(bytes.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_step_gives_the_same_model_and_shares_its_arrays),
        cmocka_unit_test(steps_equal_the_import_options),
        cmocka_unit_test(a_space_is_reached_from_any_other),
        cmocka_unit_test(a_space_reaches_colliders),
        cmocka_unit_test(tangents_suit_the_space_that_the_model_is_in),
        cmocka_unit_test(a_split_primitive_can_be_split_again),
        cmocka_unit_test(the_report_grows_with_its_warnings_first),
        cmocka_unit_test(limits_are_the_sources_unless_given),
        cmocka_unit_test(nonsense_is_refused),
        cmocka_unit_test(an_artifact_from_memory_keeps_to_its_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
