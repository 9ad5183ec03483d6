// Clip libraries, retargeting, root motion and skeletons.
#include "base/vector.h"
#include "support/processing.h"
#include "support/skeletons.h"

enum {
    FIGURE_NODES = 11
};

// A root bone below a turned and scaled armature, as files from FBX have. Every bone swings, and the root and the hips
// travel. Clips 0 to 2 are linear, step and cubic, from 0.25 to 1.5 seconds.
static const ingot_model *load_figure(uint64_t seed, const ingot_load_options *options) {
    static const char *const kinds[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    test_document doc = {0};
    test_bytes json = {0};
    ADD_FLOATS(&doc, "SCALAR", 0.25F, 0.5F, 1, 1.5F);
    append_json(&json,
                "'nodes':[{'name':'Armature','children':[1],'rotation':[0.70710678,0,0,0.70710678],"
                "'scale':[0.5,0.5,0.5],'translation':[1,0,2]},{'name':'Root','children':[2]},"
                "{'name':'Hips','children':[3,7,9],'translation':[0,0,-2]},"
                "{'name':'Spine','children':[4],'translation':[0,0.1,-0.4]},"
                "{'name':'Chest','children':[5],'translation':[0,0,-0.5]},"
                "{'name':'Arm','children':[6],'translation':[0.4,0,-0.1]},{'name':'Hand','translation':[1,0,0]},"
                "{'name':'Left','children':[8],'translation':[0.3,0,0.1]},{'name':'Foot','translation':[0,0,1.8]},"
                "{'name':'Right','children':[10],'translation':[-0.3,0,0.1]},{'name':'Foot','translation':[0,0,1.8]}]");
    for (uint32_t c = 0; c < 3; c++) {
        test_bytes samplers = {0};
        append_json(&json, "%s{'name':'%s','channels':[", c ? "," : ",'animations':[", kinds[c]);
        for (uint32_t i = 0; i < FIGURE_NODES + 1; i++) {
            size_t width = i < 2 ? 3 : 4, count = c == 2 ? 12 : 4;
            float values[48];
            for (size_t k = 0; k < count; k++) {
                float q[4];
                for (size_t lane = 0; lane < 4; lane++) q[lane] = random_between(&seed, -0.4F, 0.4F);
                ingot_quat key = {q[0], q[1], q[2], q[3]};
                if (c != 2 || k % 3 == 1) key = ingot__quat_normalize((ingot_quat){q[0], q[1], q[2], 1});
                memcpy(values + k * width, &key, width * sizeof(float));
            }
            uint32_t output =
                add_accessor(&doc, i < 2 ? "VEC3" : "VEC4", INGOT_FLOAT, values, count * width * sizeof(float), "");
            append_json(&samplers, "%s{'input':0,'output':%u,'interpolation':'%s'}", i ? "," : "", output, kinds[c]);
            append_json(&json, "%s{'sampler':%u,'target':{'node':%u,'path':'%s'}}", i ? "," : "", i,
                        i < 2 ? i + 1 : i - 1, i < 2 ? "translation" : "rotation");
        }
        append_json(&json, "],'samplers':[%s]}", samplers.data);
        free(samplers.data);
    }
    append_json(&json, "]");
    const ingot_model *model = load_document(&doc, json.data, options);
    free(json.data);
    return model;
}

static void check_matrix(const ingot_mat4 *actual, const ingot_mat4 *expected, double tolerance) {
    for (size_t i = 0; i < 16; i++) assert_near(actual->m[i], expected->m[i], tolerance);
}

static ingot_process_options adding(const ingot_clip_library *library) {
    return (ingot_process_options){.clip_libraries = library, .clip_library_count = 1};
}

TEST(a_shuffled_and_prefixed_library_poses_alike_with_its_own_keys) {
    static const char *const prefixes[] = {"", "mixamorig:", "mixamorig2_", "Rig|"};
    const ingot_model *model = load_figure(1, NULL);
    for (uint32_t i = 0; i < 3 * COUNT_OF(prefixes); i++) {
        const ingot_model *pack = copy_skeleton(model, (skeleton_recipe){i + 1, prefixes[i / 3], .keeps_clips = true});
        const ingot_bound_clips *bound = bind_clips(model, (ingot_clip_library){.model = pack});
        assert_int_equal(bound->report.entry_count, 0);
        assert_ptr_equal(bound->clips[i % 3].channels[4].values, pack->clips[i % 3].channels[4].values);
        ingot_pose *expected = pose_at(model, i % 3, 0.7), *actual = create_pose(model);
        ingot_pose_sample(actual, &bound->clips[i % 3], 0.7, INGOT_PLAYBACK_CLAMP);
        assert_memory_equal(actual->transforms, expected->transforms, FIGURE_NODES * sizeof(ingot_transform));
        ingot_pose_free(expected);
        ingot_pose_free(actual);
        ingot_bound_clips_free(bound);
        ingot_free(pack);
    }
    ingot_free(model);
}

TEST(what_is_missing_or_ambiguous_is_reported_until_it_is_paired) {
    const ingot_model *pack = load_figure(1, NULL);
    const ingot_model *model = load_document(&(test_document){0}, "'nodes':[{'name':'Paw'},{'name':'Foot'}]", NULL);
    const ingot_bound_clips *bound = bind_clips(model, (ingot_clip_library){.model = pack});
    assert_int_equal(bound->clips[0].channel_count, 0);
    assert_int_equal(ingot_report_find(&bound->report, "clip-target-unmatched")->detail_count, 9);
    ingot_bound_clips_free(bound);

    ingot_node_pair pairs[] = {{"Hand", "Paw"}, {"Arm", "Paw"}, {"Tail", "Paw"}};
    bound = bind_clips(model, (ingot_clip_library){pack, .pairs = pairs, .pair_count = 1});
    assert_int_equal(bound->clips[0].channel_count, 1);
    assert_int_equal(bound->node_from_library[ingot_find_node(pack, "Hand")], 0);
    assert_non_null(ingot_report_find(&bound->report, "clip-skeleton-differs"));
    ingot_bound_clips_free(bound);

    ingot_error error;
    assert_null(ingot_bind_clips(model, &(ingot_clip_library){pack, .pairs = pairs, .pair_count = 2}, NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "two pairs");
    assert_null(
        ingot_bind_clips(model, &(ingot_clip_library){pack, .pairs = pairs + 2, .pair_count = 1}, NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "\"Tail\", but the clip library has no");
    assert_null(ingot_bind_clips(model, &(ingot_clip_library){pack, .retarget = true, .hips = "Hips"}, NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "has a match");
    assert_null(ingot_process(model, &(ingot_process_options){.clip_library_count = 1}, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "has no model");
    ingot_free(model);
    ingot_free(pack);
}

static const ingot_model *load_face(const char *targets, const char *clip) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    ADD_FLOATS(&doc, "SCALAR", 0, 0, 0.25F, 0.75F);
    test_bytes json = {0};
    append_json(&json,
                "'nodes':[{'name':'Face','mesh':0}],'meshes':[{'weights':[0.5,0.5],'extras':{'targetNames':[%s]},"
                "'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0},{'POSITION':0}]}]}],"
                "'animations':[{'name':'%s','samplers':[{'input':1,'output':2}],"
                "'channels':[{'sampler':0,'target':{'node':0,'path':'weights'}}]}]",
                targets, clip);
    const ingot_model *model = load_document(&doc, json.data, NULL);
    free(json.data);
    return model;
}

TEST(weights_follow_their_names_and_a_nameless_clip_its_file) {
    const ingot_model *pack = load_face("\"Frown\",\"Smile\"", "mixamo.com");
    const ingot_model *model = load_face("\"Smile\",\"Blink\"", "Grin");
    ingot_clip_library library = {pack, .path = "packs.d/Grin.glb"};
    model = replace_model(model, adding(&library));
    ingot_free(pack);
    assert_string_equal(model->clips[1].name, "Grin");
    assert_reported_at(model, "clip-name-repeated", "/animations/1");
    assert_string_equal(assert_reported(model, "clip-target-unmatched")->details[0], "Frown");
    ingot_pose *pose = pose_at(model, 1, 1);
    assert_floats(pose->weights[0], 0, 0.75, 0.5);
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(the_step_converts_a_library_that_binding_refuses) {
    ingot_load_options options = {.space.unit_scale = 100};
    assert_true(ingot_space_parse_axes(&options.space, "unreal"));
    const ingot_model *pack = load_figure(1, NULL), *model = load_figure(1, &options);
    ingot_clip_library library = {.model = pack};
    ingot_error error;
    assert_null(ingot_bind_clips(model, &library, NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "same space");
    assert_processing_fails_cleanly(model, adding(&library));
    model = replace_model(model, adding(&library));
    ingot_free(pack);
    ingot_pose *expected = pose_at(model, 2, 0.7), *actual = pose_at(model, 5, 0.7);
    assert_memory_equal(actual->transforms, expected->transforms, FIGURE_NODES * sizeof(ingot_transform));
    ingot_pose_free(expected);
    ingot_pose_free(actual);
    ingot_free(model);
}

TEST(retargeted_bones_point_as_their_matches_do) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        const ingot_model *pack = load_figure(seed, NULL);
        const ingot_model *model = copy_skeleton(pack, (skeleton_recipe){seed, .is_rebuilt = true});
        const ingot_bound_clips *plain = bind_clips(model, (ingot_clip_library){.model = pack});
        const ingot_bound_clips *bound = bind_clips(model, (ingot_clip_library){pack, .retarget = true});
        assert_true(worst_bone_angle(model, pack, plain, "Hips") > 30);
        assert_near(worst_bone_angle(model, pack, bound, "Spine"), 0, 0.01);
        assert_near(worst_bone_angle(model, pack, bound, "Left"), 0, 0.01);
        assert_int_equal(bound->report.warning_count, 0);
        ingot_bound_clips_free(plain);
        ingot_bound_clips_free(bound);
        ingot_free(model);
        ingot_free(pack);
    }
}

TEST(a_bone_that_the_model_lacks_is_folded_into_the_next) {
    const ingot_model *pack = load_figure(3, NULL);
    static const char *const skipped[] = {"Spine", "Root"};
    for (size_t i = 0; i < COUNT_OF(skipped); i++) {
        const ingot_model *model = copy_skeleton(pack, (skeleton_recipe){1, .skipped = skipped[i]});
        ingot_clip_library library = {pack, .retarget = true};
        const ingot_bound_clips *bound = bind_clips(model, library);
        assert_non_null(ingot_report_find(&bound->report, "clips-resampled"));
        assert_near(worst_bone_angle(model, pack, bound, "Hips"), 0, 1);
        ingot_bound_clips_free(bound);
        assert_processing_fails_cleanly(model, adding(&library));
        model = replace_model(model, adding(&library));
        ingot_pose *expected = pose_at(pack, 0, 0.8), *actual = pose_at(model, 0, 0.8);
        check_matrix(&actual->world[ingot_find_node(model, "Hips")], &expected->world[2], 1e-3);
        ingot_pose_free(expected);
        ingot_pose_free(actual);
        ingot_free(model);
    }
    ingot_free(pack);
}

TEST(only_the_hips_travel_and_in_proportion) {
    const ingot_model *pack = load_figure(1, NULL);
    const ingot_model *giant =
        load_document(&(test_document){0},
                      "'nodes':[{'name':'Root','children':[1]},{'name':'Hips','translation':[0,3,0],'children':[2]},"
                      "{'name':'Spine','translation':[0,1,0]}]",
                      NULL);
    giant = replace_model(giant, adding(&(ingot_clip_library){pack, .retarget = true}));
    assert_near(assert_reported(giant, "clips-retargeted")->worst, 3, 1e-5);
    for (uint32_t clip = 0; clip < 3; clip++) {
        ingot_pose *source = pose_at(pack, clip, 0.8), *pose = pose_at(giant, clip, 0.8);
        ingot_vec3 from_feet = vec3_subtract(matrix_column(&source->world[2], 3), (ingot_vec3){1, 0, 2});
        assert_vec3_near(matrix_column(&pose->world[1], 3), vec3_scale(from_feet, 3), 1e-4);
        assert_floats(&pose->transforms[2].translation, 0, 0, 1, 0);
        ingot_pose_free(source);
        ingot_pose_free(pose);
    }
    ingot_free(giant);
    ingot_free(pack);
}

static ingot_mat4 walk(const ingot_model *model, const ingot_clip *clip, ingot_motion_root root, double from, double to,
                       uint32_t frames) {
    ingot_mat4 place = IDENTITY_MATRIX;
    for (uint32_t i = 0; i < frames; i++) {
        ingot_transform motion = ingot_root_motion(model, clip, &root, from + (to - from) * i / frames,
                                                   from + (to - from) * (i + 1) / frames, INGOT_PLAYBACK_LOOP);
        ingot_mat4 step = ingot_matrix_from_transform(&motion);
        place = ingot_matrix_multiply(&place, &step);
    }
    return place;
}

TEST(summed_root_motion_does_not_depend_on_the_frame_rate) {
    static const uint32_t frame_counts[] = {2, 7, 240, 1000};
    for (uint64_t seed = 1, random = 1; seed <= 24; seed++) {
        ingot_load_options options = {0};
        assert_true(ingot_space_parse_axes(&options.space, seed % 2 ? "gltf" : "unreal"));
        const ingot_model *model = load_figure(seed, &options);
        const ingot_clip *clip = &model->clips[seed % 3];
        ingot_motion_root root = {1, seed % 4 == 0, seed % 5 == 0};
        double from = random_between(&random, -8, 8), to = random_between(&random, -8, 8);
        ingot_mat4 whole = walk(model, clip, root, from, to, 1);
        for (size_t i = 0; i < COUNT_OF(frame_counts); i++) {
            ingot_mat4 summed = walk(model, clip, root, from, to, frame_counts[i]);
            check_matrix(&summed, &whole, 2e-4);
        }

        // The motion and the pose without it together give the clip.
        ingot_pose *expected = pose_at(model, (uint32_t)(seed % 3), 1.2),
                   *pose = pose_at(model, (uint32_t)(seed % 3), 1.2);
        ingot_mat4 place = walk(model, clip, root, clip->start, 1.2, 5);
        ingot_pose_remove_root_motion(pose, clip, &root);
        ingot_pose_update(pose, &place);
        for (uint32_t i = 1; i < FIGURE_NODES; i++) check_matrix(&pose->world[i], &expected->world[i], 1e-4);
        ingot_pose_free(expected);
        ingot_pose_free(pose);
        ingot_free(model);
    }
}

TEST(a_clip_that_turns_a_corner_walks_a_square) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    ADD_FLOATS(&doc, "VEC3", 0, 1, 0, 0, 1.5F, 2);
    ADD_FLOATS(&doc, "VEC4", 0, 0, 0, 1, 0, 0.70710678F, 0, 0.70710678F);
    const ingot_model *model = load_document(
        &doc,
        "'nodes':[{}],'animations':[{'samplers':[{'input':0,'output':1},{'input':0,'output':2}],'channels':["
        "{'sampler':0,'target':{'node':0,'path':'translation'}},{'sampler':1,'target':{'node':0,'path':'rotation'}}]}]",
        NULL);
    const ingot_clip *clip = model->clips;
    ingot_motion_root root = {0};
    ingot_transform motion = ingot_root_motion(model, clip, &root, 0, 2, INGOT_PLAYBACK_LOOP);
    assert_floats(&motion, 1e-5, 2, 0, 2, 0, 1, 0, 0, 1, 1, 1);
    motion = ingot_root_motion(model, clip, &root, 0, 2, INGOT_PLAYBACK_CLAMP);
    assert_floats(&motion.translation, 1e-5, 0, 0, 2);
    motion = ingot_root_motion(model, clip, &(ingot_motion_root){0, true, true}, 0.5, 4.5, INGOT_PLAYBACK_LOOP);
    assert_floats(&motion, 1e-5, 0, 2, 8, 0, 0, 0, 1);
    ingot_pose *pose = pose_at(model, 0, 0.5);
    ingot_pose_remove_root_motion(pose, clip, &root);
    assert_floats(pose->transforms, 1e-6, 0, 1.25, 0, 0, 0, 0, 1);
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(a_skeleton_folds_in_the_nodes_between_joints) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -9, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2,
               0, 1);
    const ingot_model *model = load_document(
        &doc,
        "'nodes':[{'translation':[1,0,0],'children':[1]},{'translation':[0,2,0],'children':[2]},"
        "{'scale':[2,2,2],'children':[3]},{'translation':[0,3,0]}],'skins':[{'joints':[3,1],'inverseBindMatrices':0}]",
        NULL);
    ingot_joint joints[2];
    assert_true(ingot_skin_skeleton(joints, model, 0, NULL, NULL));
    assert_int_equal(joints[0].parent, 1);
    assert_int_equal(joints[1].parent, INGOT_NONE);
    assert_floats(joints[0].bind.m + 12, 0, 0, 7, 0);
    assert_floats(joints[1].rest.m + 12, 0, 1, 2, 0);
    assert_floats(joints[0].between.m, 0, 2, 0, 0, 0);
    ingot_transform parts;
    assert_true(ingot_transform_from_matrix(&parts, &joints[0].rest));
    assert_floats(&parts, 0, 0, 6, 0, 0, 0, 0, 1, 2, 2, 2);
    joints[0].rest.m[4] = 1;
    assert_false(ingot_transform_from_matrix(&parts, &joints[0].rest));
    ingot_error error;
    assert_false(ingot_skin_skeleton(joints, model, 1, NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "one of its skins");
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shuffled_and_prefixed_library_poses_alike_with_its_own_keys),
        cmocka_unit_test(what_is_missing_or_ambiguous_is_reported_until_it_is_paired),
        cmocka_unit_test(weights_follow_their_names_and_a_nameless_clip_its_file),
        cmocka_unit_test(the_step_converts_a_library_that_binding_refuses),
        cmocka_unit_test(retargeted_bones_point_as_their_matches_do),
        cmocka_unit_test(a_bone_that_the_model_lacks_is_folded_into_the_next),
        cmocka_unit_test(only_the_hips_travel_and_in_proportion),
        cmocka_unit_test(summed_root_motion_does_not_depend_on_the_frame_rate),
        cmocka_unit_test(a_clip_that_turns_a_corner_walks_a_square),
        cmocka_unit_test(a_skeleton_folds_in_the_nodes_between_joints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
