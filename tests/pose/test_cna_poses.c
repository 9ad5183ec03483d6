// Skins, morphs, cameras and clips against the values that come with CNA's conformance fixtures.
#include <stdio.h>
#include <stdlib.h>

#include "base/vector.h"
#include "ingot/extras.h"
#include "support/rig.h"

#define FIXTURES CORPUS "cna/"

typedef struct fixture {
    const ingot_model *model;
    ingot_pose *pose;
    test_bytes expected;
} fixture;

static fixture open_fixture(const char *name) {
    char path[1024];
    (void)snprintf(path, sizeof path, FIXTURES "%s.expected.json", name);
    fixture opened = {.expected = read_whole_file(path)};
    assert_non_null(opened.expected.data);
    (void)snprintf(path, sizeof path, FIXTURES "%s.glb", name);
    opened.model = load_file(path, NULL);
    opened.pose = create_pose(opened.model);
    return opened;
}

static void close_fixture(fixture *opened) {
    ingot_pose_free(opened->pose);
    ingot_free(opened->model);
    free(opened->expected.data);
}

static ingot_json_iterator each_of(const fixture *opened, const char *pointer) {
    ingot_json list = ingot_extras_find(opened->expected.data, pointer);
    assert_true(ingot_json_count(list) > 0);
    return ingot_json_iterate(list);
}

static double number_in(ingot_json object, const char *key) {
    double number = 0;
    assert_true(ingot_json_read_double(ingot_json_member(object, key), &number));
    return number;
}

static void check_numbers(const void *actual, ingot_json expected, uint32_t count) {
    float values[16];
    assert_true(ingot_json_read_floats(expected, values, count));
    for (uint32_t i = 0; i < count; i++) assert_near(((const float *)actual)[i], values[i], 1e-4);
}

static void deform_first(rig_vertices *deformed, const fixture *opened, uint32_t instance) {
    deform_rig(deformed, opened->pose, instance,
               opened->model->meshes[opened->model->instances[instance].mesh].primitives);
}

TEST(skins_match) {
    const char *const names[] = {
        "skin-plus-static-mesh", "skin-armature-ancestor",      "skin-four-weighted",
        "skin-no-ibm",           "skin-mesh-node-transform",    "skin-mesh-node-parent-transform",
        "skin-parented-joints",  "skin-nonuniform-joint-scale", "skin-skeleton-hint",
        "skin-two-weighted",     "skin-ushort-joint-indices"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        fixture opened = open_fixture(names[i]);
        rig_vertices deformed;
        deform_first(&deformed, &opened, opened.model->instance_count - 1);
        // The fixtures give positions in the space of the mesh's node.
        ingot_mat4 node_world;
        assert_true(ingot_extras_vector(opened.expected.data, "/l4/skin/meshNodeWorldColumnMajor", node_world.m, 16));
        for (ingot_json_iterator each = each_of(&opened, "/l4/skin/skinnedPositions"); ingot_json_next(&each);) {
            ingot_vec3 local;
            assert_true(ingot_json_read_floats(each.value, (float *)&local, 3));
            assert_vec3_near(deformed.positions[each.index], transform_point(&node_world, local), 1e-4);
        }
        ingot_json normal = ingot_extras_find(opened.expected.data, "/l4/skin/normals/correctSkinnedNormals/0");
        if (normal.type != INGOT_JSON_ABSENT) check_numbers(deformed.normals, normal, 3);
        close_fixture(&opened);
    }
}

TEST(morphs_match) {
    const char *const names[] = {"morph-asymmetric-deltas", "morph-eight-targets",     "morph-mesh-weights-only",
                                 "morph-position-only",     "morph-node-weights-zero", "morph-normal-only-target",
                                 "morph-overdriven-weight", "morph-position-normal",   "morph-two-targets"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        fixture opened = open_fixture(names[i]);
        rig_vertices deformed;
        deform_first(&deformed, &opened, 0);
        for (ingot_json_iterator each = each_of(&opened, "/l4/morph/blendedPositions"); ingot_json_next(&each);) {
            check_numbers(&deformed.positions[each.index], each.value, 3);
        }
        close_fixture(&opened);
    }
}

TEST(cameras_match) {
    const char *const names[] = {"camera-animated-node", "camera-orthographic", "camera-perspective",
                                 "camera-perspective-infinite", "camera-perspective-no-aspect"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        fixture opened = open_fixture(names[i]);
        for (ingot_json_iterator each = each_of(&opened, "/l4/cameras/entries"); ingot_json_next(&each);) {
            uint32_t node = opened.model->node_from_source[(uint32_t)number_in(each.value, "node")];
            const ingot_camera *camera = &opened.pose->cameras[opened.model->nodes[node].camera];
            ingot_mat4 view = ingot_pose_view_matrix(opened.pose, node);
            ingot_mat4 projection = ingot_camera_projection(camera, 1, INGOT_DEPTH_ZERO_TO_ONE);
            check_numbers(&view, ingot_json_member(each.value, "viewMatrixColumnMajor"), 16);
            check_numbers(&projection, ingot_json_member(each.value, "projectionColumnMajor"), 16);
        }
        close_fixture(&opened);
    }
}

TEST(clips_match) {
    const struct {
        const char *name, *samples, *key;
        uint32_t first, count;  // Within the world matrix of the mesh's node.
    } cases[] = {
        {"anim-cubicspline", "/l4/animation/expectedKeys", "translation", 12, 3},
        {"anim-step", "/l4/animation/expectedKeys", "translation", 12, 3},
        {"anim-step", "/l4/animation/midIntervalSamples", "translation", 12, 3},
        {"anim-translation-scale", "/l4/animation/expectedKeys", "nodeLocalColumnMajor", 0, 16},
        {"anim-parent-child", "/l4/animation/posesAtKeyTimes", "childWorldColumnMajor", 0, 16},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fixture opened = open_fixture(cases[i].name);
        const ingot_mat4 *world = &opened.pose->world[opened.model->instances->node];
        for (ingot_json_iterator each = each_of(&opened, cases[i].samples); ingot_json_next(&each);) {
            ingot_pose_sample(opened.pose, opened.model->clips, number_in(each.value, "time"), INGOT_PLAYBACK_CLAMP);
            ingot_pose_update(opened.pose, NULL);
            check_numbers(world->m + cases[i].first, ingot_json_member(each.value, cases[i].key), cases[i].count);
        }
        close_fixture(&opened);
    }
}

int main(void) {
    require_corpus("cna");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skins_match),
        cmocka_unit_test(morphs_match),
        cmocka_unit_test(cameras_match),
        cmocka_unit_test(clips_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
