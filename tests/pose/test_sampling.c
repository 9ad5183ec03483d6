// Channels and clips against the formulas of the specification.
#include <stdlib.h>

#include "base/vector.h"
#include "support/rig.h"

static ingot_channel scalar_channel(ingot_interpolation interpolation, uint32_t key_count, const float *times,
                                    const float *values) {
    return (ingot_channel){times, values, key_count, 1, interpolation, INGOT_PROPERTY_LIGHT_INTENSITY, 0, 0, 0};
}

static float scalar_at(const ingot_channel *channel, float time) {
    float value;
    ingot_channel_sample(&value, channel, time);
    return value;
}

TEST(steps_change_at_their_key) {
    ingot_channel channel = scalar_channel(INGOT_INTERPOLATION_STEP, 3, FLOATS(-1, 0.1F, 2), FLOATS(5, 6, 7));
    const float times[] = {-9, -1, nextafterf(0.1F, 0), 0.1F, 1.99F, 2, INFINITY, NAN};
    const float values[] = {5, 5, 5, 6, 6, 7, 7, 5};
    for (size_t i = 0; i < COUNT_OF(times); i++) assert_near(scalar_at(&channel, times[i]), values[i], 0);
}

TEST(the_later_of_two_keys_at_one_time_wins) {
    ingot_channel channel =
        scalar_channel(INGOT_INTERPOLATION_LINEAR, 6, FLOATS(0, 0, 1, 1, 2, 2), FLOATS(9, 0, 4, -4, 0, 8));
    const float times[] = {-1, 0, 0.5F, 1, 1.5F, 2}, values[] = {9, 0, 2, -4, -2, 8};
    for (size_t i = 0; i < COUNT_OF(times); i++) assert_near(scalar_at(&channel, times[i]), values[i], 0);
}

TEST(a_single_key_is_a_constant) {
    ingot_channel channel = scalar_channel(INGOT_INTERPOLATION_LINEAR, 1, FLOATS(3), FLOATS(7));
    for (int time = 0; time < 6; time++) assert_near(scalar_at(&channel, (float)time), 7, 0);
}

TEST(cubic_tangents_are_scaled_by_the_span_and_grouped_by_key) {
    // t^3 and 1 - 2t, from 1 to 3.
    ingot_channel channel = scalar_channel(INGOT_INTERPOLATION_CUBIC_SPLINE, 2, FLOATS(1, 3),
                                           FLOATS(99, 99, 1, -1, 3, -2, 27, -2, 27, -5, 99, 99));
    channel.component_count = 2;
    for (int i = 0; i <= 12; i++) {
        double time = 0.5 + i / 4.0, t = fmin(fmax(time, 1), 3);
        float value[2];
        ingot_channel_sample(value, &channel, (float)time);
        assert_floats(value, 1e-5, t * t * t, 1 - 2 * t);
    }
}

TEST(cubic_rotations_are_normalized_and_keep_their_signs) {
    ingot_channel channel =
        scalar_channel(INGOT_INTERPOLATION_CUBIC_SPLINE, 2, FLOATS(0, 1),
                       FLOATS(0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.8F, 0, -0.6F, 0, 0, 0, 0));
    channel.component_count = 4;
    channel.property = INGOT_PROPERTY_NODE_ROTATION;
    float value[4];
    ingot_channel_sample(value, &channel, 0.5F);
    assert_floats(value, 1e-6, 0, 2 / sqrt(5), 0, 1 / sqrt(5));
}

TEST(slerp_is_exact_at_every_angle_and_takes_the_short_arc) {
    for (int step = 0; step < 720; step++) {
        double angle = (step + 0.25) * PI / 360, short_angle = remainder(angle, PI);
        const float keys[] = {0, 0, 0, 1, (float)(0.6 * sin(angle)), 0, (float)(0.8 * sin(angle)), (float)cos(angle)};
        ingot_channel channel = {
            FLOATS(0, 1), keys, 2, 4, INGOT_INTERPOLATION_LINEAR, INGOT_PROPERTY_NODE_ROTATION, 0, 0, 0};
        for (int eighth = 0; eighth < 8; eighth++) {
            float value[4];
            ingot_channel_sample(value, &channel, (float)eighth / 8);
            double part = short_angle * eighth / 8;
            assert_floats(value, 4e-7, 0.6 * sin(part), 0, 0.8 * sin(part), cos(part));
        }
    }
}

static const float *moved_part(const ingot_pose *pose, const ingot_channel *channel) {
    const ingot_transform *transform = &pose->transforms[channel->object];
    switch (channel->property) {
    case INGOT_PROPERTY_NODE_TRANSLATION: return (const float *)&transform->translation;
    case INGOT_PROPERTY_NODE_ROTATION: return (const float *)&transform->rotation;
    case INGOT_PROPERTY_NODE_SCALE: return (const float *)&transform->scale;
    case INGOT_PROPERTY_NODE_WEIGHTS: return pose->weights[channel->object];
    case INGOT_PROPERTY_CAMERA_ZNEAR: return &pose->cameras[channel->object].znear;
    case INGOT_PROPERTY_LIGHT_RANGE: return &pose->lights[channel->object].range;
    default: return NULL;
    }
}

TEST(any_order_of_clips_and_times_gives_the_channels_values) {
    const ingot_model *model = load_rig((rig_recipe){.seed = 1, .joint_count = 5, .influence_set_count = 1}, NULL);
    ingot_pose *pose = create_pose(model);
    uint64_t seed = 2;
    float time = 0;
    for (int frame = 0; frame < 900; frame++) {
        const ingot_clip *clip = &model->clips[frame / 7 % RIG_CLIP_COUNT];
        time = frame % 10 ? time + 0.125F : random_between(&seed, -1, 2);
        ingot_pose_sample(pose, clip, time, INGOT_PLAYBACK_CLAMP);
        for (const ingot_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
            float expected[4];
            ingot_channel_sample(expected, channel, time);
            const float *actual = moved_part(pose, channel);
            for (uint32_t i = 0; actual && i < channel->component_count; i++) assert_near(actual[i], expected[i], 0);
        }
    }
    ingot_pose_free(pose);
    ingot_free(model);
}

// Clip 0 moves node 0 from x = 10 to 30 over seconds 1 to 3. Clip 1 holds node 1 at one key.
static const ingot_model *load_two_clips(void) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "SCALAR", 1, 3);
    ADD_FLOATS(&doc, "VEC3", 10, 0, 0, 30, 0, 0);
    ADD_FLOATS(&doc, "SCALAR", 4);
    ADD_FLOATS(&doc, "VEC3", 0, 5, 0);
    return load_document(
        &doc,
        "'nodes':[{'translation':[1,2,3]},{}],'animations':["
        "{'samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]},"
        "{'samplers':[{'input':2,'output':3}],'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}]}]",
        NULL);
}

TEST(time_is_clamped_or_looped_on_the_clips_own_line) {
    const ingot_model *model = load_two_clips();
    ingot_pose *pose = create_pose(model);
    const struct {
        double time, clamped, looped;
    } cases[] = {{1.5, 15, 15}, {0.5, 10, 25},          {3, 30, 10},       {-6.5, 10, 15},
                 {NAN, 10, 10}, {2e9 + 0.25, 30, 22.5}, {INFINITY, 30, 10}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ingot_pose_sample(pose, &model->clips[0], cases[i].time, INGOT_PLAYBACK_CLAMP);
        assert_near(pose->transforms[0].translation.x, cases[i].clamped, 0);
        ingot_pose_sample(pose, &model->clips[0], cases[i].time, INGOT_PLAYBACK_LOOP);
        assert_near(pose->transforms[0].translation.x, cases[i].looped, 0);
    }
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(sampling_starts_from_rest_and_overlaying_does_not) {
    const ingot_model *model = load_two_clips();
    ingot_pose *pose = pose_at(model, 0, 2);
    ingot_pose_overlay(pose, &model->clips[1], 7, INGOT_PLAYBACK_LOOP);
    assert_floats(&pose->transforms[0].translation, 0, 20, 0, 0);
    assert_floats(&pose->transforms[1].translation, 0, 0, 5, 0);
    ingot_pose_sample(pose, &model->clips[1], 7, INGOT_PLAYBACK_LOOP);
    assert_floats(&pose->transforms[0].translation, 0, 1, 2, 3);
    ingot_pose_free(pose);
    ingot_free(model);
}

#define POINTER(sampler, pointer)                                                                                   \
    "{'sampler':" #sampler ",'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" pointer \
    "'}}}}"

static const ingot_model *load_pointer_clip(void) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    ADD_FLOATS(&doc, "SCALAR", 0.5F, 1);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0.5F, 0.25F);
    ADD_VALUES(&doc, "SCALAR", INGOT_UINT8, uint8_t, "", 0, 1);
    test_bytes json = {0};
    append_json(&json, "%s",
                "'extensionsUsed':['KHR_animation_pointer','KHR_lights_punctual','KHR_node_visibility'],"
                "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'}]}},'materials':[{},{}],"
                "'cameras':[{'type':'perspective','perspective':{'yfov':0.25,'znear':1}}],"
                "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':2},"
                "'targets':[{'POSITION':2},{'POSITION':2}]}]}],"
                "'nodes':[{'children':[1],'extensions':{'KHR_node_visibility':{}}},{'mesh':0,'weights':[0.125,0]}],"
                "'animations':[{'samplers':[{'input':0,'output':1},{'input':0,'output':2},"
                "{'input':0,'output':3,'interpolation':'STEP'}],'channels':[");
    const char *const channels[] = {POINTER(0, "/materials/1/pbrMetallicRoughness/roughnessFactor"),
                                    POINTER(1, "/materials/1/emissiveFactor"),
                                    POINTER(0, "/cameras/0/perspective/yfov"),
                                    POINTER(1, "/extensions/KHR_lights_punctual/lights/0/color"),
                                    POINTER(1, "/nodes/0/translation"),
                                    POINTER(0, "/nodes/1/weights/1"),
                                    POINTER(2, "/nodes/0/extensions/KHR_node_visibility/visible")};
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        append_json(&json, "%s%s", channels[i], i + 1 < COUNT_OF(channels) ? "," : "]}]");
    }
    const ingot_model *model = load_document(&doc, json.data, NULL);
    free(json.data);
    return model;
}

TEST(pointer_channels_come_out_as_typed_values) {
    const ingot_model *model = load_pointer_clip();
    ingot_pose *pose = pose_at(model, 0, 0.5);
    assert_near(pose->materials[1].roughness, 0.75, 0);
    assert_near(pose->materials[0].roughness, 1, 0);
    assert_floats(&pose->materials[1].emissive, 0, 0.5, 0.25, 0.125);
    assert_near(pose->cameras[0].yfov, 0.75, 0);
    assert_floats(&pose->lights[0].color, 0, 0.5, 0.25, 0.125);
    assert_floats(&pose->world[1].m[12], 0, 0.5, 0.25, 0.125);
    assert_floats(pose->weights[1], 0, 0.125, 0.75);
    assert_true(!pose->visible[0] && pose->visible[1] && !pose->shown[1]);
    assert_false(ingot_pose_placement(pose, 0, model->primitives).visible);
    assert_true(box_is_empty(ingot_pose_bounds(pose)));

    ingot_pose_reset(pose);
    assert_near(pose->materials[1].roughness, 1, 0);
    assert_near(pose->cameras[0].yfov, 0.25, 0);
    assert_true(pose->visible[0]);
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(pointer_values_blend_and_add) {
    const ingot_model *model = load_pointer_clip();
    ingot_pose *pose = create_pose(model), *moved = pose_at(model, 0, 0.5);
    ingot_pose_blend(pose, moved, 0.25F, FLOATS(0, 0));
    assert_near(pose->cameras[0].yfov, 0.25, 0);
    ingot_pose_blend(pose, moved, 0.25F, NULL);
    assert_near(pose->cameras[0].yfov, 0.375, 0);
    assert_floats(&pose->materials[1].emissive, 0, 0.125, 0.0625, 0.03125);
    assert_floats(pose->weights[1], 0, 0.125, 0.1875);
    assert_true(pose->visible[0]);
    ingot_pose_add(pose, moved, NULL, 1, NULL);
    assert_near(pose->cameras[0].yfov, 0.875, 0);
    assert_floats(pose->weights[1], 0, 0.125, 0.9375);
    ingot_pose_blend(pose, moved, 0.5F, NULL);
    assert_false(pose->visible[0]);

    ingot_pose_copy(pose, moved);
    ingot_pose_reset(moved);
    assert_floats(&pose->lights[0].color, 0, 0.5, 0.25, 0.125);
    ingot_pose_blend(pose, moved, 0.5F, NULL);
    assert_floats(&pose->lights[0].color, 0, 0.75, 0.625, 0.5625);
    ingot_pose_free(moved);
    ingot_pose_free(pose);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_change_at_their_key),
        cmocka_unit_test(the_later_of_two_keys_at_one_time_wins),
        cmocka_unit_test(a_single_key_is_a_constant),
        cmocka_unit_test(cubic_tangents_are_scaled_by_the_span_and_grouped_by_key),
        cmocka_unit_test(cubic_rotations_are_normalized_and_keep_their_signs),
        cmocka_unit_test(slerp_is_exact_at_every_angle_and_takes_the_short_arc),
        cmocka_unit_test(any_order_of_clips_and_times_gives_the_channels_values),
        cmocka_unit_test(time_is_clamped_or_looped_on_the_clips_own_line),
        cmocka_unit_test(sampling_starts_from_rest_and_overlaying_does_not),
        cmocka_unit_test(pointer_channels_come_out_as_typed_values),
        cmocka_unit_test(pointer_values_blend_and_add),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
