// What must hold at every moment of a clip: its bounds, and the error of its baked copy.
#include "base/vector.h"
#include "support/rig.h"

static bool box_holds(ingot_box outer, ingot_box inner) {
    ingot_box both = box_union(outer, inner);
    return memcmp(&both, &outer, sizeof both) == 0;
}

static double diagonal(ingot_box box) {
    return vec3_length(vec3_subtract(box.max, box.min));
}

// Returns how many times too long the loosest box's diagonal is.
static double check_clip_bounds(const ingot_model *model, const ingot_clip *clip) {
    ingot_box boxes[5], seen[5] = {EMPTY_BOX, EMPTY_BOX, EMPTY_BOX, EMPTY_BOX, EMPTY_BOX};
    assert_in_range(model->instance_count, 1, COUNT_OF(boxes));
    assert_true(ingot_clip_bounds(boxes, model, clip, NULL, NULL));
    ingot_pose *pose = create_pose(model);
    for (int frame = -45; frame <= 165; frame++) {
        ingot_pose_sample(pose, clip, frame / 80.0, INGOT_PLAYBACK_CLAMP);
        ingot_pose_update(pose, NULL);
        for (uint32_t i = 0; i < model->instance_count; i++) {
            seen[i] = box_union(seen[i], ingot_pose_instance_bounds(pose, i));
        }
    }
    ingot_pose_free(pose);
    double loosest = 0;
    for (uint32_t i = 0; i < model->instance_count; i++) {
        assert_true(box_holds(boxes[i], seen[i]));
        loosest = fmax(loosest, diagonal(boxes[i]) / diagonal(seen[i]));
    }
    return loosest;
}

TEST(clip_bounds_hold_random_rigs) {
    for (uint32_t seed = 0; seed < 3; seed++) {
        rig_recipe recipe = {seed, 14, 1, .uneven_scales = seed > 0, .mirrored_bones = seed == 1};
        const ingot_model *model = load_rig(recipe, &(ingot_load_options){.max_joints_per_draw = seed == 2 ? 12 : 0});
        for (uint32_t clip = 0; clip < RIG_CLIP_COUNT; clip++) check_clip_bounds(model, &model->clips[clip]);
        ingot_free(model);
    }
}

// The keys alone say little: the point swings far out between them.
TEST(clip_bounds_are_close_and_see_between_keys) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 10, 0, 0);
    const ingot_model *model = load_document(
        &doc,
        "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0}}]}],'nodes':[{'children':[1]},{'mesh':0}]",
        NULL);
    const ingot_channel channels[] = {{FLOATS(0, 1), FLOATS(0, 0, -0.6F, 0.8F, 0, 0, 0.6F, 0.8F), 2, 4,
                                       INGOT_INTERPOLATION_LINEAR, INGOT_PROPERTY_NODE_ROTATION, 0, 0, 0},
                                      {FLOATS(0, 1), FLOATS(0, 0, 0, 0, 0, 0, 0, 90, 0, 0, -30, 0, 0, 0, 0, 0, 0, 0), 2,
                                       3, INGOT_INTERPOLATION_CUBIC_SPLINE, INGOT_PROPERTY_NODE_TRANSLATION, 0, 0, 0},
                                      {FLOATS(0, 0, 1), FLOATS(9, 9, 9, 1, 1, 1, -2, 1, 1), 3, 3,
                                       INGOT_INTERPOLATION_STEP, INGOT_PROPERTY_NODE_SCALE, 0, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        ingot_clip clip = {"", "", "", &channels[i], 1, 0, 1};
        assert_near(check_clip_bounds(model, &clip), 1, 0.03);
    }
    ingot_box box;
    assert_true(ingot_clip_bounds(&box, model, &(ingot_clip){0}, NULL, NULL));
    assert_floats(&box, 1e-3, 10, 0, 0, 10, 0, 0);
    ingot_free(model);
}

static double error_at(const ingot_channel *baked, const ingot_channel *source, float time) {
    float a[4], b[4];
    ingot_channel_sample(a, baked, time);
    ingot_channel_sample(b, source, time);
    double apart = 0, opposed = 0, largest = 0;
    for (uint32_t i = 0; i < source->component_count; i++) {
        double gap = (double)a[i] - b[i], sum = (double)a[i] + b[i];
        apart += gap * gap;
        opposed += sum * sum;
        largest = fmax(largest, fabs(gap));
    }
    if (source->property == INGOT_PROPERTY_NODE_ROTATION) return 4 * asin(sqrt(fmin(apart, opposed)) / 2);
    return source->property == INGOT_PROPERTY_NODE_TRANSLATION ? sqrt(apart) : largest;
}

static double worst_error(const ingot_channel *baked, const ingot_channel *source) {
    double worst = 0;
    for (uint32_t key = 0; key + 1 < baked->key_count; key++) {
        for (int i = 0; i < 7; i++) {
            float time = baked->times[key] + (baked->times[key + 1] - baked->times[key]) * (float)i / 7;
            worst = fmax(worst, error_at(baked, source, time));
        }
    }
    return worst;
}

TEST(baked_splines_stay_within_the_error_and_use_most_of_it) {
    const ingot_model *model = load_rig((rig_recipe){.seed = 7, .joint_count = 6, .influence_set_count = 1}, NULL);
    const ingot_clip *source = &model->clips[2];
    const ingot_bake_options options = {.translation_error = 0.01F, .rotation_error = 0.002F};
    const ingot_clip *baked = ingot_clip_bake(source, &options, NULL);
    assert_non_null(baked);
    assert_int_equal(baked->channel_count, source->channel_count);
    for (uint32_t i = 0; i < baked->channel_count; i++) {
        const ingot_channel *channel = &baked->channels[i];
        double allowed = channel->property == INGOT_PROPERTY_NODE_TRANSLATION ? 0.01 : 1e-4;
        if (channel->property == INGOT_PROPERTY_NODE_ROTATION) allowed = 0.002;
        assert_int_equal(channel->interpolation, INGOT_INTERPOLATION_LINEAR);
        assert_near(worst_error(channel, &source->channels[i]) / allowed, 0.7, 0.3);
    }
    ingot_baked_clip_free(baked);
    ingot_free(model);
}

TEST(steps_stay_steps_and_the_copy_outlives_its_model) {
    rig_recipe recipe = {.seed = 8, .joint_count = 4, .influence_set_count = 1};
    const ingot_model *model = load_rig(recipe, NULL);
    const ingot_clip *baked = ingot_clip_bake(&model->clips[1], NULL, NULL);
    assert_non_null(baked);
    ingot_free(model);
    model = load_rig(recipe, NULL);
    for (uint32_t i = 0; i < baked->channel_count; i++) {
        assert_int_equal(baked->channels[i].interpolation, INGOT_INTERPOLATION_STEP);
        assert_int_equal(baked->channels[i].key_count, model->clips[1].channels[i].key_count);
        assert_near(worst_error(&baked->channels[i], &model->clips[1].channels[i]), 0, 0);
    }
    assert_string_equal(baked->name, "");
    ingot_baked_clip_free(baked);
    ingot_free(model);
}

TEST(awkward_splines_bake_to_few_keys) {
    const struct {
        ingot_channel channel;
        uint32_t most_keys;
        double error;
    } cases[] = {
        // A straight line, a jump and a constant.
        {{FLOATS(0, 1, 1, 2), FLOATS(0, 0, 2, 2, 2, 0, 0, 7, 0, 0, 7, 0), 4, 1, INGOT_INTERPOLATION_CUBIC_SPLINE,
          INGOT_PROPERTY_LIGHT_RANGE, 0, 0, 0},
         4,
         1e-6},
        // From a quaternion to its negative, through zero.
        {{FLOATS(0, 1), FLOATS(0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0), 2, 4,
          INGOT_INTERPOLATION_CUBIC_SPLINE, INGOT_PROPERTY_NODE_ROTATION, 0, 0, 0},
         100,
         1e-6},
        // Values whose rounding is above the error asked for.
        {{FLOATS(0, 1), FLOATS(0, 1e7F, 0, 0, 2e7F, 0), 2, 1, INGOT_INTERPOLATION_CUBIC_SPLINE,
          INGOT_PROPERTY_LIGHT_RANGE, 0, 0, 0},
         3000,
         8},
        // Times that floats can hardly tell apart.
        {{FLOATS(1e7F, 1e7F + 4), FLOATS(0, 0, 0, 0, 1, 0), 2, 1, INGOT_INTERPOLATION_CUBIC_SPLINE,
          INGOT_PROPERTY_LIGHT_RANGE, 0, 0, 0},
         5,
         0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ingot_clip *baked = ingot_clip_bake(&(ingot_clip){"", "", "", &cases[i].channel, 1, 0, 1}, NULL, NULL);
        assert_non_null(baked);
        assert_in_range(baked->channels->key_count, 2, cases[i].most_keys);
        assert_near(worst_error(baked->channels, &cases[i].channel), 0, cases[i].error);
        ingot_baked_clip_free(baked);
    }
    ingot_error error;
    assert_null(ingot_clip_bake(&(ingot_clip){0}, &(ingot_bake_options){.value_error = -1}, &error));
    assert_int_equal(error.code, INGOT_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clip_bounds_hold_random_rigs),
        cmocka_unit_test(clip_bounds_are_close_and_see_between_keys),
        cmocka_unit_test(baked_splines_stay_within_the_error_and_use_most_of_it),
        cmocka_unit_test(steps_stay_steps_and_the_copy_outlives_its_model),
        cmocka_unit_test(awkward_splines_bake_to_few_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
