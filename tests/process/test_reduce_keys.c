// The step `reduce_keys`, checked by posing the model before and after.
#include "base/vector.h"
#include "codec/exact_form.h"
#include "support/processing.h"
#include "support/rig.h"

#define REDUCE ((ingot_process_options){.reduce_keys = true})

enum {
    BONE_COUNT = 10,
    FRAME_COUNT = 121
};

// A chain of bones, each half a metre long, with a triangle at its end. All sway together, so their errors add up.
static const ingot_model *load_swaying_chain(void) {
    test_document doc = one_triangle();
    float times[FRAME_COUNT], turns[FRAME_COUNT][4];
    for (int i = 0; i < FRAME_COUNT; i++) {
        times[i] = (float)i / 60;
        float half_angle = 0.02F * sinf(3 * times[i]);
        memcpy(turns[i], FLOATS(0, 0, sinf(half_angle), cosf(half_angle)), sizeof turns[i]);
    }
    add_accessor(&doc, "SCALAR", INGOT_FLOAT, times, sizeof times, "");
    add_accessor(&doc, "VEC4", INGOT_FLOAT, turns, sizeof turns, "");
    char json[4096] = ONE_MESH ",'nodes':[", *end = json + strlen(json);
    for (int i = 0; i < BONE_COUNT; i++) end += snprintf(end, 100, "{'translation':[0,0.5,0],'children':[%d]},", i + 1);
    end += snprintf(end, 100, "{'mesh':0}],'animations':[{'samplers':[{'input':1,'output':2}],'channels':[");
    for (int i = 0; i < BONE_COUNT; i++)
        end += snprintf(end, 100, "{'sampler':0,'target':{'node':%d,'path':'rotation'}}%s", i,
                        i + 1 < BONE_COUNT ? "," : "]}]");
    return load_valid(&doc, json);
}

// Of any vertex of the first mesh, at each frame and between them.
static double measure_first_instance(const ingot_model *a, const ingot_model *b) {
    double worst = 0;
    for (int i = 0; i < 2 * FRAME_COUNT; i++) {
        ingot_pose *poses[] = {pose_at(a, 0, i / 120.0), pose_at(b, 0, i / 120.0)};
        for (uint32_t v = 0; v < 3; v++) {
            ingot_vec3 point = a->primitives[0].positions[v];
            uint32_t node = a->instances[0].node;
            worst = fmax(worst, vec3_length(vec3_subtract(transform_point(&poses[0]->world[node], point),
                                                          transform_point(&poses[1]->world[node], point))));
        }
        ingot_pose_free(poses[0]);
        ingot_pose_free(poses[1]);
    }
    return worst;
}

TEST(the_end_of_a_long_limb_stays_within_the_error) {
    const ingot_model *source = load_swaying_chain();
    uint64_t dropped = 0;
    for (int i = 0; i < 4; i++) {
        ingot_process_options options = {.reduce_keys = true, .quantize = i % 2, .key_error = i < 2 ? 0.002F : 0.02F};
        const ingot_model *model = process_model(source, options);
        const ingot_report_entry *entry = assert_reported(model, "keys-reduced");
        double measured = measure_first_instance(source, model);
        assert_true(entry->worst <= options.key_error);
        assert_near(measured, 0.85 * entry->worst, 0.16 * entry->worst);
        assert_true(entry->count > BONE_COUNT * FRAME_COUNT / 2);
        if (i == 2) assert_true(entry->count > dropped);
        if (i == 0) dropped = entry->count;
        ingot_free(model);
    }
    ingot_free(source);
}

TEST(rounding_alone_keeps_every_key_in_a_compact_form) {
    const ingot_model *source = load_swaying_chain();
    const ingot_model *model = process_model(source, (ingot_process_options){.quantize = true, .key_error = 0.01F});
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    for (uint32_t i = 0; i < BONE_COUNT; i++) {
        const ingot_channel *channel = &model->clips[0].channels[i];
        stored_array stored;
        assert_int_equal(channel->key_count, FRAME_COUNT);
        assert_true(ingot__find_exact_form(work, &stored, channel->values, FRAME_COUNT, 4, FORM_QUATERNION));
        assert_int_equal(stored.filter, MESHOPT_FILTER_QUATERNION);
    }
    ingot__job_finish(work);
    assert_true(measure_first_instance(source, model) <= 1.01 * assert_reported(model, "keys-quantized")->worst);
    ingot_free(source);
    ingot_free(model);
}

// One node at 1, 2, 3 with one translation channel.
static const ingot_model *reduce_channel(test_document *doc, const char *interpolation, const char *members) {
    char json[512];
    (void)snprintf(json, sizeof json,
                   "'nodes':[{'translation':[1,2,3]}],'animations':[{'samplers':[{'input':0,'output':1,"
                   "'interpolation':'%s'}],'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}%s]}]",
                   interpolation, members);
    return replace_model(load_document(doc, json, NULL), REDUCE);
}

TEST(jumps_and_steps_keep_their_times) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "SCALAR", 0, 1, 2, 2, 3, 4, 5);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 2, 0, 0, 7, 0, 0, 8, 0, 0, 9, 0, 0, 10, 0, 0);
    const ingot_model *model = reduce_channel(&doc, "LINEAR", "");
    assert_int_equal(model->clips[0].channels[0].key_count, 4);
    assert_floats(model->clips[0].channels[0].times, 0, 0, 2, 2, 5);
    ingot_free(model);

    ADD_FLOATS(&doc, "SCALAR", 0, 1, 2, 3, 4, 5);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0);
    model = reduce_channel(&doc, "STEP", "");
    assert_int_equal(model->clips[0].channels[0].key_count, 3);
    assert_floats(model->clips[0].channels[0].times, 0, 0, 3, 5);
    ingot_free(model);
}

TEST(a_clip_that_holds_still_keeps_its_length) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "SCALAR", 1, 2, 3);
    ADD_FLOATS(&doc, "VEC3", 1, 2, 3, 1, 2, 3, 1, 2, 3);
    const ingot_model *model = reduce_channel(&doc, "LINEAR", ",{'sampler':0,'target':{'node':0,'path':'scale'}}");
    uint32_t key_count = 0;
    float start = 9, end = 0;
    for (uint32_t i = 0; i < model->clips[0].channel_count; i++) {
        const ingot_channel *channel = &model->clips[0].channels[i];
        key_count += channel->key_count;
        start = MIN(start, channel->times[0]);
        end = MAX(end, channel->times[channel->key_count - 1]);
    }
    assert_in_range(key_count, 2, 3);
    assert_true(start == 1 && end == 3);
    ingot_free(model);
}

TEST(a_channel_at_rest_goes_unless_it_has_extras) {
    for (int has_extras = 0; has_extras < 2; has_extras++) {
        test_document doc = {0};
        ADD_FLOATS(&doc, "SCALAR", 0, 1);
        ADD_FLOATS(&doc, "VEC3", 1, 2, 3, 1, 2, 3);
        ADD_FLOATS(&doc, "VEC3", 1, 1, 1, 2, 2, 2);
        char json[512];
        (void)snprintf(json, sizeof json,
                       "'nodes':[{'translation':[1,2,3]}],'animations':[{'samplers':[{'input':0,'output':1},"
                       "{'input':0,'output':2}],'channels':[{%s'sampler':0,'target':{'node':0,'path':'translation'}},"
                       "{'sampler':1,'target':{'node':0,'path':'scale'}}]}]",
                       has_extras ? "'extras':{'a':1}," : "");
        const ingot_model *model = replace_model(load_valid(&doc, json), REDUCE);
        assert_int_equal(model->clips[0].channel_count, 1 + has_extras);
        assert_int_equal(model->clips[0].channels[has_extras].source_index, 1);
        ingot_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_end_of_a_long_limb_stays_within_the_error),
        cmocka_unit_test(rounding_alone_keeps_every_key_in_a_compact_form),
        cmocka_unit_test(jumps_and_steps_keep_their_times),
        cmocka_unit_test(a_clip_that_holds_still_keeps_its_length),
        cmocka_unit_test(a_channel_at_rest_goes_unless_it_has_extras),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
