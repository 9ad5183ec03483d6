// Packed clips, and the step `drop_clips` that makes a character for them.
#include "packed_clips_testing.h"
#include "support/hosts.h"
#include "support/processing.h"

// Its rotations fit 14 bits, and its lengths a coarse grid.
#define ROUND ((ingot_process_options){.quantize = true, .key_error = 0.05F})

static const ingot_model *load_seeded_rig(uint64_t seed) {
    return load_rig((rig_recipe){seed, 8, 1, .uneven_scales = seed % 2}, NULL);
}

static const ingot_packed_clips *pack(const ingot_model *model, const ingot_motion_root *root) {
    const ingot_packed_clips *packed = ingot_pack_clips(model->clips, model->clip_count, root, NULL, NULL);
    assert_non_null(packed);
    return packed;
}

static uint32_t count_transforms(const ingot_clip *clip) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < clip->channel_count; i++) count += clip->channels[i].property <= INGOT_PROPERTY_NODE_SCALE;
    return count;
}

TEST(quantized_clips_are_packed_and_outlive_their_model) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        ingot_process_options steps = ROUND;
        steps.reduce_keys = seed > 3;
        const ingot_model *model = replace_model(load_seeded_rig(seed), steps);
        const ingot_packed_clips *packed = pack(model, NULL);
        ingot_free(model);
        model = replace_model(load_seeded_rig(seed), steps);
        // The linear clip and the stepped one; the third is cubic.
        for (uint32_t c = 0; c < 2; c++)
            assert_true(count_transforms(&packed->float_clips[c]) < count_transforms(&model->clips[c]) / 4);
        assert_int_equal(packed->float_clips[2].channel_count, model->clips[2].channel_count);
        assert_plays_alike(packed, model, model);
        ingot_packed_clips_free(packed);
        ingot_free(model);
    }
}

TEST(what_sixteen_bits_cannot_hold_stays_floats) {
    const ingot_model *model = load_seeded_rig(1);
    const ingot_packed_clips *packed = pack(model, NULL);
    assert_int_equal(packed->float_clips[0].channel_count, model->clips[0].channel_count);
    assert_plays_alike(packed, model, model);
    ingot_packed_clips_free(packed);

    const struct {
        const float *values;
        bool is_packed;
    } cases[] = {{FLOATS(0, 0, 0, 0, 0, 0), true},
                 {FLOATS(32767, -32767, 1, 0, 0, 0), true},
                 {FLOATS(32768, 1, 0, 0, 0, 0), false},
                 {FLOATS(32767.5F, 0, 0, 0, 0, 0), false},
                 {FLOATS(0x1p127F, 0, 0, 0, 0, 0), true},
                 {FLOATS(0x1p-140F, 0, 0, 0, 0, 0), false},
                 {FLOATS(0x1p-20F, 0, 0, 0x3p-9F, 0, 0), true},
                 {FLOATS(0.1F, 0, 0, 0, 0, 0), false}};
    ingot_pose *actual = create_pose(model), *expected = create_pose(model);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ingot_channel channel = {FLOATS(0, 1), cases[i].values, 2, 3, .property = INGOT_PROPERTY_NODE_TRANSLATION};
        ingot_clip clip = {"", "", "", &channel, 1, 0, 1};
        packed = ingot_pack_clips(&clip, 1, NULL, NULL, NULL);
        assert_int_equal(packed->float_clips[0].channel_count, !cases[i].is_packed);
        ingot_pose_sample_packed(actual, packed, 0, 0.25, INGOT_PLAYBACK_CLAMP);
        ingot_pose_sample(expected, &clip, 0.25, INGOT_PLAYBACK_CLAMP);
        assert_equal_poses(actual, expected);
        ingot_packed_clips_free(packed);
    }
    ingot_pose_free(actual);
    ingot_pose_free(expected);
    ingot_free(model);
}

TEST(the_root_keeps_its_motion) {
    const ingot_model *model = replace_model(load_seeded_rig(2), ROUND);
    ingot_motion_root root = {model->clips[0].channels[0].object, .vertical = true};
    const ingot_packed_clips *packed = pack(model, &root);
    ingot_transform expected = ingot_root_motion(model, &model->clips[0], &root, 0.1, 4, INGOT_PLAYBACK_LOOP);
    ingot_transform actual = ingot_root_motion(model, &packed->float_clips[0], &root, 0.1, 4, INGOT_PLAYBACK_LOOP);
    assert_true(expected.translation.x != 0);
    assert_memory_equal(&actual, &expected, sizeof actual);
    assert_plays_alike(packed, model, model);
    ingot_packed_clips_free(packed);
    ingot_free(model);
}

TEST(a_character_without_its_clips_can_play_them) {
    ingot_process_options steps = {.prune = true, .quantize = true, .reduce_keys = true};
    const ingot_model *source = load_seeded_rig(3), *whole = process_model(source, steps);
    steps.drop_clips = true;
    const ingot_model *bare = process_model(source, steps), *character = reopen_as_artifact(bare);
    assert_int_equal(character->clip_count, 0);
    assert_int_equal(character->node_count, whole->node_count);
    assert_memory_equal(character->primitives->positions, whole->primitives->positions,
                        sizeof(ingot_vec3[RIG_VERTEX_COUNT]));
    const ingot_packed_clips *packed = pack(whole, NULL);
    assert_plays_alike(packed, character, whole);
    assert_processing_fails_cleanly(source, steps);
    ingot_packed_clips_free(packed);
    const ingot_model *models[] = {source, whole, bare, character};
    for (size_t i = 0; i < COUNT_OF(models); i++) ingot_free(models[i]);
}

TEST(packing_fails_cleanly) {
    const ingot_model *model = replace_model(load_seeded_rig(4), ROUND);
    ingot_error error;
    for (int cancels = 0; cancels < 2; cancels++) {
        const ingot_packed_clips *packed = NULL;
        for (uint64_t granted = 0; !packed; granted++) {
            call_counter memory = {0}, progress = {0};
            fail_call_after(cancels ? &progress : &memory, granted);
            ingot_host host = {counting_allocator(&memory), .progress = counting_progress(&progress)};
            packed = ingot_pack_clips(model->clips, model->clip_count, NULL, &host, &error);
            assert_int_equal(error.code, packed ? INGOT_OK : cancels ? INGOT_ERROR_CANCELLED : INGOT_ERROR_MEMORY);
            assert_true(granted > 0 || !packed);
            ingot_packed_clips_free(packed);
            assert_int_equal(memory.held, 0);
        }
    }
    assert_null(ingot_pack_clips(NULL, 1, NULL, NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "NULL");
    const ingot_packed_clips *none = ingot_pack_clips(NULL, 0, NULL, NULL, NULL);
    assert_int_equal(none->clip_count, 0);
    ingot_packed_clips_free(none);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantized_clips_are_packed_and_outlive_their_model),
        cmocka_unit_test(what_sixteen_bits_cannot_hold_stays_floats),
        cmocka_unit_test(the_root_keeps_its_motion),
        cmocka_unit_test(a_character_without_its_clips_can_play_them),
        cmocka_unit_test(packing_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
