// pose.h: sampling, blending, deforming, cameras and baking. From second 1 to 3, the clip Wave moves the hand from
// x = 1 to 3, scales the lamp from 1 to 3 along a spline, and raises the body's morph weight from 0 to 1.
#include <ingot/pose.h>

#include "check.h"

static float hand_x(const ingot_pose *pose) {
    return pose->transforms[HAND].translation.x;
}

static void check_sampling(ingot_pose *pose) {
    const ingot_clip *wave = &pose->model->clips[0], *pointers = &pose->model->clips[1];
    ingot_pose_sample(pose, wave, 4, INGOT_PLAYBACK_LOOP);
    CHECK(hand_x(pose) == 2 && pose->weights[BODY][0] == 0.5);
    ingot_pose_sample(pose, wave, 4, INGOT_PLAYBACK_CLAMP);
    ingot_pose_overlay(pose, pointers, 3, INGOT_PLAYBACK_CLAMP);
    CHECK(hand_x(pose) == 3 && !pose->visible[SIGN]);
    CHECK(pose->materials[RED].metallic == 0.5 && pose->cameras[0].zfar == 60 && pose->lights[0].intensity == 0.5);
    ingot_pose_update(pose, &(ingot_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1}});
    CHECK(pose->root.m[14] == 7 && !pose->shown[SIGN] && pose->shown[BODY]);
    CHECK_FLOATS(&pose->world[HAND].m[12], 3, 1, 7);
    CHECK_FLOATS(&pose->palettes[0][1].m[12], 2, 0, 7);
    float value[3];
    ingot_channel_sample(value, &wave->channels[0], 1.5F);
    CHECK_FLOATS(value, 1.5, 0, 0);
}

static void check_blending(ingot_pose *pose) {
    ingot_pose *moved = ingot_pose_create(pose->model, NULL, NULL);
    ingot_pose_sample(moved, &pose->model->clips[0], 3, INGOT_PLAYBACK_CLAMP);
    ingot_pose_reset(pose);
    ingot_pose_blend(pose, moved, 0.25F, NULL);
    CHECK(hand_x(pose) == 1.5);
    ingot_pose_add(pose, moved, NULL, 1, (const float[MODES + 1]){[HAND] = 0.5F});
    CHECK(hand_x(pose) == 2.5);
    ingot_pose_copy(pose, moved);
    CHECK(hand_x(pose) == 3);
    ingot_pose_free(moved);
}

static void check_deforming(ingot_pose *pose) {
    const ingot_primitive *body = pose->model->primitives;
    ingot_pose_sample(pose, &pose->model->clips[0], 3, INGOT_PLAYBACK_CLAMP);
    ingot_pose_update(pose, NULL);
    ingot_placement placement = ingot_pose_placement(pose, BODY_INSTANCE, body);
    CHECK(placement.palette == pose->palettes[0] && placement.weights[0] == 1 && placement.world.m[0] == 1);
    CHECK(placement.visible && !placement.mirrored);
    ingot_vec3 positions[3], normals[3];
    ingot_vec4 tangents[3];
    ingot_deform(&(ingot_vertices){.positions = positions, .normals = normals, .tangents = tangents}, body, &placement);
    CHECK_FLOATS(positions, 0, 0, 0, 3, 0, 0, 0.5, 2, 4);
    CHECK_FLOATS(normals, 0, 0, 1);
    CHECK_FLOATS(tangents, 1, 0, 0, 1);
    float morphed[9];
    ingot_morph_attribute(morphed, body, &body->attributes[0], placement.weights);
    CHECK_FLOATS(morphed + 6, 0, 2, 4);

    ingot_mat4 small_palette[2];
    CHECK(body->joint_map_count == 2 && body->joint_map[1] == 1);
    ingot_gather_palette(small_palette, body, placement.palette);
    CHECK_FLOATS(&small_palette[1].m[12], 2, 0, 0);

    ingot_box one = ingot_pose_instance_bounds(pose, BODY_INSTANCE), all = ingot_pose_bounds(pose), whole_clip[5];
    CHECK_FLOATS(&one, 0, 0, 0, 3, 2, 4);
    CHECK_FLOATS(&all, -2, 0, -4, 3, 2, 4);
    CHECK(ingot_clip_bounds(whole_clip, pose->model, &pose->model->clips[0], NULL, NULL));
    CHECK(whole_clip[BODY_INSTANCE].max.x >= 3 && whole_clip[BODY_INSTANCE].max.x < 6 &&
          whole_clip[BODY_INSTANCE].max.z >= 4);
}

// Where a point at `distance` before the camera lands.
static double depth_at(const ingot_camera *camera, ingot_depth_range range, double distance) {
    ingot_mat4 projection = ingot_camera_projection(camera, 1, range);
    return (projection.m[14] - projection.m[10] * distance) / distance;
}

static void check_camera(ingot_pose *pose) {
    ingot_pose_reset(pose);
    ingot_pose_update(pose, NULL);
    ingot_mat4 view = ingot_pose_view_matrix(pose, EYE);
    CHECK_FLOATS(&view.m[12], 0, 0, -5);
    CHECK(is_near(depth_at(pose->cameras, INGOT_DEPTH_MINUS_ONE_TO_ONE, 1), -1));
    CHECK(is_near(depth_at(pose->cameras, INGOT_DEPTH_ZERO_TO_ONE, 1), 0));
    CHECK(is_near(depth_at(pose->cameras, INGOT_DEPTH_ONE_TO_ZERO, 9), 0));
}

static void check_baking(const ingot_clip *wave) {
    ingot_bake_options options = {
        .host.thread_count = 1, .translation_error = 1, .rotation_error = 1, .value_error = 0.01F};
    const ingot_clip *baked = ingot_clip_bake(wave, &options, NULL);
    CHECK(baked && baked->channels[2].interpolation == INGOT_INTERPOLATION_LINEAR);
    float scale[3];
    ingot_channel_sample(scale, &baked->channels[2], 1.5F);
    CHECK(fabs(scale[0] - 1.3125) <= 0.01);
    ingot_baked_clip_free(baked);
}

int main(void) {
    heap counted = {0};
    ingot_allocator allocator = allocator_of(&counted);
    const ingot_model *model = load(SCENE, &(ingot_load_options){.max_joints_per_draw = 12});
    ingot_pose *pose = ingot_pose_create(model, &allocator, NULL);
    CHECK(pose && pose->model == model);
    check_sampling(pose);
    check_blending(pose);
    check_deforming(pose);
    check_camera(pose);
    check_baking(&model->clips[0]);
    ingot_pose_free(pose);
    CHECK(is_settled(&counted));
    ingot_free(model);
    return 0;
}
