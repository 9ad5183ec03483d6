// Compares packed clips with those that they were made from.
#ifndef INGOT_TESTS_PACKED_CLIPS_TESTING_H
#define INGOT_TESTS_PACKED_CLIPS_TESTING_H

#include "ingot/character.h"
#include "support/rig.h"

static inline void check_equal_floats(const float *actual, const float *expected, size_t count) {
    for (size_t i = 0; i < count; i++) assert_near(actual[i], expected[i], 0);
}

static inline void assert_equal_poses(const ingot_pose *actual, const ingot_pose *expected) {
    const ingot_model *model = expected->model;
    for (uint32_t i = 0; i < model->node_count; i++) {
        check_equal_floats((const float *)&actual->transforms[i], (const float *)&expected->transforms[i], 10);
        if (expected->weights[i])
            check_equal_floats(actual->weights[i], expected->weights[i],
                               model->meshes[model->nodes[i].mesh].target_count);
    }
}

// Plays each clip on `character` past both its ends, and then seeks about in it.
static inline void assert_plays_alike(const ingot_packed_clips *packed, const ingot_model *character,
                                      const ingot_model *source) {
    ingot_pose *actual = create_pose(character), *expected = create_pose(source);
    uint64_t seed = 1;
    assert_int_equal(packed->clip_count, source->clip_count);
    for (uint32_t c = 0; c < source->clip_count; c++) {
        const ingot_clip *clip = &source->clips[c];
        assert_string_equal(packed->float_clips[c].name, clip->name);
        for (int step = -3; step < 120; step++) {
            double part = step < 70 ? step / 60.0 : random_between(&seed, -2, 3);
            double time = clip->start + part * (clip->end - clip->start);
            ingot_playback playback = step % 2 ? INGOT_PLAYBACK_LOOP : INGOT_PLAYBACK_CLAMP;
            (step == 0 ? ingot_pose_overlay_packed : ingot_pose_sample_packed)(actual, packed, c, time, playback);
            (step == 0 ? ingot_pose_overlay : ingot_pose_sample)(expected, clip, time, playback);
            assert_equal_poses(actual, expected);
        }
    }
    ingot_pose_free(actual);
    ingot_pose_free(expected);
}

#endif
