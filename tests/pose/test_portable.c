// `portable` reaches every pose kernel and changes no bit. The results cannot show which kernel ran, so this program
// links its own processor probe in place of the library's, and counts the times that vectors were allowed.
#include "base/compiler.h"
#include "ingot/flat.h"
#include "support/rig.h"
#include "support/testing.h"

static size_t allowed_count, refused_count;

bool ingot__use_vectors(bool portable) {
    *(portable ? &refused_count : &allowed_count) += 1;
#if defined(HAVE_X86_KERNELS) && !defined(_MSC_VER)
    return !portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

// Since the last check, some kernel was chosen, and each choice was made with this setting.
static void check_choices(bool portable) {
    assert_true((portable ? refused_count : allowed_count) > 0);
    assert_int_equal(portable ? allowed_count : refused_count, 0);
    allowed_count = refused_count = 0;
}

static const ingot_model *load_small_rig(void) {
    const ingot_model *model = load_rig((rig_recipe){.seed = 3, .joint_count = 6, .influence_set_count = 1}, NULL);
    allowed_count = refused_count = 0;
    return model;
}

static ingot_pose *play(const ingot_model *model, uint32_t clip, bool portable) {
    ingot_pose *pose = create_pose(model);
    check_choices(true);
    pose->portable = portable;
    ingot_pose_sample(pose, &model->clips[clip], 0.3, INGOT_PLAYBACK_CLAMP);
    check_choices(portable);
    ingot_pose_update(pose, NULL);
    check_choices(portable);
    return pose;
}

TEST(a_portable_pose_uses_the_plain_kernels_and_gives_the_same_bits) {
    const ingot_model *model = load_small_rig();
    for (uint32_t clip = 0; clip < RIG_CLIP_COUNT; clip++) {
        ingot_pose *poses[2] = {play(model, clip, false), play(model, clip, true)};
        assert_memory_equal(poses[0]->transforms, poses[1]->transforms, model->node_count * sizeof(ingot_transform));
        assert_memory_equal(poses[0]->world, poses[1]->world, model->node_count * sizeof(ingot_mat4));
        for (uint32_t i = 0; i < model->instance_count; i++) {
            static rig_vertices deformed[2];
            for (size_t p = 0; p < 2; p++) {
                deform_rig(&deformed[p], poses[p], i, model->meshes[model->instances[i].mesh].primitives);
                check_choices(poses[p]->portable);
            }
            assert_memory_equal(&deformed[0], &deformed[1], offsetof(rig_vertices, placement));
        }
        ingot_pose_free(poses[0]);
        ingot_pose_free(poses[1]);
    }
    ingot_free(model);
}

TEST(clip_bounds_follow_their_host) {
    const ingot_model *model = load_small_rig();
    ingot_box bounds[32];
    assert_true(model->instance_count <= COUNT_OF(bounds));
    assert_true(ingot_clip_bounds(bounds, model, model->clips, &(ingot_host){.portable = true}, NULL));
    check_choices(true);
    ingot_free(model);
}

TEST(a_flat_scene_follows_its_pose) {
    const ingot_model *model = load_small_rig();
    ingot_pose *pose = play(model, 0, true);
    ingot_flat_scene scene = {0};
    assert_true(ingot_flat_append(&scene, model, &(ingot_flat_options){.pose = pose}, NULL, NULL));
    check_choices(true);
    ingot_flat_free(&scene);
    ingot_pose_free(pose);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_portable_pose_uses_the_plain_kernels_and_gives_the_same_bits),
        cmocka_unit_test(clip_bounds_follow_their_host),
        cmocka_unit_test(a_flat_scene_follows_its_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
