// Blending, world matrices, cameras, and a pose's use of memory.
#include <stdlib.h>

#include "base/vector.h"
#include "support/hosts.h"
#include "support/rig.h"

static const ingot_model *load_nodes(const char *members) {
    return load_document(&(test_document){0}, members, NULL);
}

static ingot_quat about_z(double degrees) {
    return (ingot_quat){0, 0, (float)sin(degrees * PI / 360), (float)cos(degrees * PI / 360)};
}

TEST(blending_follows_weight_and_mask) {
    const ingot_model *model = load_nodes("'nodes':[{},{},{}]");
    ingot_pose *pose = create_pose(model), *target = create_pose(model);
    // 480 degrees is 120 with the opposite sign.
    for (size_t i = 0; i < 3; i++) target->transforms[i] = (ingot_transform){{8, 0, 0}, about_z(480), {5, 1, 1}};
    ingot_pose_blend(pose, target, 0.5F, (const float[]){0, 0.5F, 2});
    assert_floats(&pose->transforms[0], 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1);
    assert_floats(&pose->transforms[1], 2e-7, 2, 0, 0, 0, 0, about_z(30).z, about_z(30).w, 2, 1, 1);
    assert_memory_equal(&pose->transforms[2], &target->transforms[2], sizeof(ingot_transform));
    ingot_pose_free(target);
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(adding_applies_a_difference_in_the_nodes_own_space) {
    const ingot_model *model = load_nodes("'nodes':[{},{}]");
    ingot_pose *pose = create_pose(model), *layer = create_pose(model), *reference = create_pose(model);
    float half = sqrtf(0.5F);
    for (size_t i = 0; i < 2; i++) {
        pose->transforms[i] = (ingot_transform){{1, 1, 1}, {half, 0, 0, half}, {3, 3, 3}};
        reference->transforms[i] = (ingot_transform){{0, 2, 0}, about_z(20), {2, 2, 0}};
        layer->transforms[i] = (ingot_transform){{0, 6, 0}, about_z(140), {6, 2, 2}};
    }
    ingot_pose_add(pose, layer, reference, 0.75F, (const float[]){1, 0});
    // A quarter turn about x, applied after one about z.
    assert_floats(&pose->transforms[0], 1e-6, 1, 4, 1, 0.5, -0.5, 0.5, 0.5, 7.5, 3, 4.5);
    assert_floats(&pose->transforms[1], 0, 1, 1, 1, half, 0, 0, half, 3, 3, 3);

    ingot_pose_reset(pose);
    ingot_pose_add(pose, reference, NULL, -3, NULL);
    assert_floats(&pose->transforms[0].rotation, 1e-6, 0, 0, about_z(-60).z, about_z(-60).w);
    ingot_pose_free(reference);
    ingot_pose_free(layer);
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(a_node_at_rest_keeps_its_shear) {
    const ingot_model *model =
        load_nodes("'nodes':[{'translation':[0,0,4],'children':[1]},{'matrix':[1,0,0,0,0.5,1,0,0,0,0,1,0,1,2,3,1]}]");
    ingot_pose *pose = create_pose(model), *other = create_pose(model);
    ingot_pose_blend(pose, other, 0.3F, NULL);
    ingot_pose_add(pose, other, NULL, 0.3F, NULL);
    ingot_mat4 root = IDENTITY_MATRIX;
    root.m[0] = 2;
    ingot_pose_update(pose, &root);
    assert_floats(&pose->world[1], 0, 2, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 2, 2, 7, 1);
    pose->transforms[1] = IDENTITY_TRANSFORM;
    ingot_pose_update(pose, NULL);
    assert_floats(&pose->world[1], 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 4, 1);
    ingot_pose_free(other);
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(a_new_pose_is_the_model_at_rest) {
    const ingot_model *model =
        load_rig((rig_recipe){.seed = 3, .joint_count = 9, .influence_set_count = 1, .mirrored_bones = true}, NULL);
    ingot_pose *pose = create_pose(model);
    for (uint32_t i = 0; i < model->node_count; i++) {
        for (size_t k = 0; k < 16; k++) assert_near(pose->world[i].m[k], model->nodes[i].world.m[k], 0);
    }
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const ingot_instance *instance = &model->instances[i];
        ingot_placement placement = ingot_pose_placement(pose, i, model->meshes[instance->mesh].primitives);
        for (size_t k = 0; k < 16; k++) assert_near(placement.world.m[k], instance->world.m[k], 0);
        assert_int_equal(placement.mirrored, instance->mirrored);
        assert_int_equal(placement.palette != NULL, instance->skin != INGOT_NONE);
    }
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(the_view_matrix_ignores_scale) {
    const ingot_model *model = load_nodes("'nodes':[{'translation':[1,2,3],'rotation':[0,0.70710678,0,0.70710678],"
                                          "'scale':[2,3,4]},{'scale':[0,0,0]}]");
    ingot_pose *pose = create_pose(model);
    ingot_mat4 view = ingot_pose_view_matrix(pose, 0);
    assert_floats(&view, 1e-6, 0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 3, -2, -1, 1);
    view = ingot_pose_view_matrix(pose, 1);
    assert_floats(&view, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(projections_are_those_of_the_specification) {
    ingot_camera camera = {.yfov = 1, .aspect_ratio = 2, .znear = 1, .zfar = 5};
    double focal = 1 / tan(0.5);
    ingot_mat4 m = ingot_camera_projection(&camera, 4, INGOT_DEPTH_MINUS_ONE_TO_ONE);
    assert_floats(&m, 1e-6, focal / 2, 0, 0, 0, 0, focal, 0, 0, 0, 0, -1.5, -1, 0, 0, -2.5, 0);
    camera.aspect_ratio = camera.zfar = 0;
    m = ingot_camera_projection(&camera, 4, INGOT_DEPTH_MINUS_ONE_TO_ONE);
    assert_floats(&m, 1e-6, focal / 4, 0, 0, 0, 0, focal, 0, 0, 0, 0, -1, -1, 0, 0, -2, 0);
    camera = (ingot_camera){.projection = INGOT_PROJECTION_ORTHOGRAPHIC, .xmag = 2, .ymag = 4, .znear = 1, .zfar = 5};
    m = ingot_camera_projection(&camera, 4, INGOT_DEPTH_MINUS_ONE_TO_ONE);
    assert_floats(&m, 1e-6, 0.5, 0, 0, 0, 0, 0.25, 0, 0, 0, 0, -0.5, 0, 0, 0, -1.5, 1);
}

static double depth_at(const ingot_mat4 *projection, double distance) {
    const float *m = projection->m;
    return (m[14] - m[10] * distance) / (m[15] - m[11] * distance);
}

TEST(the_planes_land_on_the_chosen_depths) {
    const ingot_camera cameras[] = {
        {.yfov = 1, .znear = 2, .zfar = 50},
        {.yfov = 1, .znear = 2},
        {.projection = INGOT_PROJECTION_ORTHOGRAPHIC, .xmag = 1, .ymag = 1, .znear = 2, .zfar = 50}};
    const double depths[][2] = {{-1, 1}, {0, 1}, {1, 0}};
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        for (size_t range = 0; range < COUNT_OF(depths); range++) {
            ingot_mat4 m = ingot_camera_projection(&cameras[i], 1, (ingot_depth_range)range);
            assert_near(depth_at(&m, 2), depths[range][0], 1e-6);
            assert_near(depth_at(&m, cameras[i].zfar > 0 ? 50 : 1e12), depths[range][1], 1e-6);
        }
    }
}

// The linker sends the library's own calls to the C library's allocator through these: see CMakeLists.txt.
static size_t heap_calls;

#ifdef WRAPS_MALLOC
#define COUNT_CALLS(type, name, parameters, ...) \
    type __real_##name parameters;               \
    type __wrap_##name parameters;               \
    type __wrap_##name parameters {              \
        heap_calls++;                            \
        return __real_##name(__VA_ARGS__);       \
    }
COUNT_CALLS(void *, malloc, (size_t size), size)
COUNT_CALLS(void *, calloc, (size_t count, size_t size), count, size)
COUNT_CALLS(void *, realloc, (void *memory, size_t size), memory, size)
#endif

static void play_frame(ingot_pose *pose, ingot_pose *layer, int frame) {
    const ingot_model *model = pose->model;
    ingot_pose_sample(pose, &model->clips[frame % RIG_CLIP_COUNT], frame / 7.0, INGOT_PLAYBACK_LOOP);
    ingot_pose_overlay(layer, &model->clips[2], frame / 5.0, INGOT_PLAYBACK_CLAMP);
    ingot_pose_blend(pose, layer, 0.4F, NULL);
    ingot_pose_add(pose, layer, NULL, 0.2F, NULL);
    ingot_pose_update(pose, NULL);
    for (uint32_t i = 0; i < model->instance_count; i++) {
        rig_vertices deformed;
        deform_rig(&deformed, pose, i, model->meshes[model->instances[i].mesh].primitives);
    }
    assert_false(box_is_empty(ingot_pose_bounds(pose)));
}

TEST(a_frame_allocates_nothing) {
    call_counter counter = {0};
    ingot_allocator allocator = counting_allocator(&counter);
    const ingot_model *model =
        load_rig((rig_recipe){.seed = 4, .joint_count = 12, .influence_set_count = 2, .uneven_scales = true},
                 &(ingot_load_options){.host.allocator = allocator});
    uint64_t calls_at_start = counter.call_count;
    size_t heap_calls_at_start = heap_calls;
    ingot_pose *pose = ingot_pose_create(model, &allocator, NULL), *layer = create_pose(model);
    assert_non_null(pose);
    assert_int_equal(counter.call_count, calls_at_start + 1);
#ifdef WRAPS_MALLOC
    assert_int_equal(heap_calls, heap_calls_at_start + 2);
#endif
    heap_calls_at_start = heap_calls;
    for (int frame = 0; frame < 20; frame++) play_frame(pose, layer, frame);
    assert_int_equal(counter.call_count, calls_at_start + 1);
    assert_int_equal(heap_calls, heap_calls_at_start);
    ingot_pose_free(layer);
    ingot_pose_free(pose);
    ingot_free(model);
    assert_int_equal(counter.held, 0);
}

static bool bake_and_bound(const ingot_model *model, ingot_host host, ingot_error *error) {
    ingot_box boxes[8];
    ingot_bake_options options = {host, 0.1F, 0.1F, 0.1F};
    const ingot_clip *baked = ingot_clip_bake(&model->clips[2], &options, error);
    bool done = baked && ingot_clip_bounds(boxes, model, baked, &host, error);
    ingot_baked_clip_free(baked);
    return done;
}

TEST(each_failed_allocation_is_a_clean_error) {
    const ingot_model *model = load_rig((rig_recipe){.seed = 5, .joint_count = 4, .influence_set_count = 1}, NULL);
    ingot_error error;
    call_counter counter = {.first_failure = 1, .last_failure = 1};
    ingot_host host = {.allocator = counting_allocator(&counter)};
    while (!bake_and_bound(model, host, &error)) {
        assert_int_equal(error.code, INGOT_ERROR_MEMORY);
        assert_int_equal(counter.held, 0);
        counter = (call_counter){.first_failure = counter.first_failure + 1, .last_failure = counter.first_failure + 1};
    }
    assert_true(counter.first_failure > 2 && counter.held == 0);
    assert_null(ingot_pose_create(model, &(ingot_allocator){.allocate = host.allocator.allocate}, &error));
    assert_int_equal(error.code, INGOT_ERROR_ARGUMENT);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blending_follows_weight_and_mask),
        cmocka_unit_test(adding_applies_a_difference_in_the_nodes_own_space),
        cmocka_unit_test(a_node_at_rest_keeps_its_shear),
        cmocka_unit_test(a_new_pose_is_the_model_at_rest),
        cmocka_unit_test(the_view_matrix_ignores_scale),
        cmocka_unit_test(projections_are_those_of_the_specification),
        cmocka_unit_test(the_planes_land_on_the_chosen_depths),
        cmocka_unit_test(a_frame_allocates_nothing),
        cmocka_unit_test(each_failed_allocation_is_a_clean_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
