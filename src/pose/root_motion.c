// Root motion. At each moment of a clip, a rigid *ground frame* says how far the root has travelled and turned since
// the clip's start. The motion between two times is the step from one frame to the other, so steps add up to the same
// whole however the time is cut. The pose without it is the pose as seen from the frame.
#include "ingot/character.h"
#include "pose/curve.h"
#include "pose/rotation.h"

typedef struct rigid_motion {
    ingot_quat turn;
    ingot_vec3 shift;
} rigid_motion;

// Applies `b` and then `a`.
static rigid_motion motion_product(rigid_motion a, rigid_motion b) {
    return (rigid_motion){ingot__quat_normalize(rotation_product(a.turn, b.turn)),
                          vec3_add(a.shift, rotation_apply(a.turn, b.shift))};
}

static rigid_motion motion_inverse(rigid_motion motion) {
    ingot_quat back = rotation_inverse(motion.turn);
    return (rigid_motion){back, rotation_apply(back, vec3_scale(motion.shift, -1))};
}

// By squaring. `count` is a whole number.
static rigid_motion motion_repeated(rigid_motion motion, double count) {
    rigid_motion whole = {IDENTITY_ROTATION, {0, 0, 0}};
    if (count < 0) motion = motion_inverse(motion);
    for (uint64_t left = (uint64_t)fmin(fabs(count), 0x1p62); left > 0; left /= 2) {
        if (left % 2) whole = motion_product(whole, motion);
        motion = motion_product(motion, motion);
    }
    return whole;
}

// A root in one clip. Its ancestors count as at rest.
typedef struct root_track {
    ingot_motion_root root;
    const ingot_channel *translation, *rotation;  // Either may be NULL.
    ingot_transform rest, start;
    ingot_mat4 parent, parent_inverse;
    ingot_vec3 up, local_up;  // In the model's space, and in the parent's.
} root_track;

static ingot_transform track_at(const root_track *track, float time) {
    ingot_transform now = track->rest;
    if (track->translation) ingot_channel_sample((float *)&now.translation, track->translation, time);
    if (track->rotation) ingot_channel_sample((float *)&now.rotation, track->rotation, time);
    return now;
}

static root_track find_track(const ingot_model *model, const ingot_clip *clip, const ingot_motion_root *root) {
    assert(root->node < model->node_count);
    const ingot_node *node = &model->nodes[root->node];
    root_track track = {.root = *root, .rest = node->transform, .up = up_axis_of(model)};
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ingot_channel *channel = &clip->channels[i];
        if (channel->object != root->node) continue;
        if (channel->property == INGOT_PROPERTY_NODE_TRANSLATION) track.translation = channel;
        if (channel->property == INGOT_PROPERTY_NODE_ROTATION) track.rotation = channel;
    }
    track.start = track_at(&track, clip->start);
    track.parent = node->parent == INGOT_NONE ? IDENTITY_MATRIX : model->nodes[node->parent].world;
    (void)ingot_matrix_invert_affine(&track.parent_inverse, &track.parent);
    track.local_up = vec3_normalize(transform_direction(&track.parent_inverse, track.up), track.up);
    return track;
}

// In the parent's space.
static ingot_quat turn_since_start(const root_track *track, const ingot_transform *now) {
    if (track->root.no_turn) return IDENTITY_ROTATION;
    return rotation_twist(rotation_product(now->rotation, rotation_inverse(track->start.rotation)), track->local_up);
}

// In the model's space.
static ingot_vec3 travel_since_start(const root_track *track, const ingot_transform *now) {
    ingot_vec3 travel = transform_direction(&track->parent, vec3_subtract(now->translation, track->start.translation));
    return track->root.vertical ? travel : vec3_reject(travel, track->up);
}

static rigid_motion ground_frame(const root_track *track, float time) {
    ingot_transform now = track_at(track, time);
    ingot_quat local = turn_since_start(track, &now);
    // A parent that mirrors reverses the sense of a turn.
    float sine = vec3_dot((ingot_vec3){local.x, local.y, local.z}, track->local_up);
    ingot_vec3 axis = vec3_scale(track->up, matrix_mirrors(&track->parent) ? -sine : sine);
    ingot_quat turn = {axis.x, axis.y, axis.z, local.w};
    // The turn is about the root, wherever that starts.
    ingot_vec3 pivot = vec3_reject(transform_point(&track->parent, track->start.translation), track->up);
    return (rigid_motion){turn,
                          vec3_add(travel_since_start(track, &now), vec3_subtract(pivot, rotation_apply(turn, pivot)))};
}

// How many whole loops were taken off `time` to give `wrapped`.
static double loops_before(const ingot_clip *clip, double time, float wrapped, ingot_playback playback) {
    double duration = (double)clip->end - (double)clip->start;
    if (playback != INGOT_PLAYBACK_LOOP || !(duration > 0 && fabs(time) <= (double)FLT_MAX)) return 0;
    return floor((time - (double)wrapped) / duration + 0.5);
}

ingot_transform ingot_root_motion(const ingot_model *model, const ingot_clip *clip, const ingot_motion_root *root,
                                  double from, double to, ingot_playback playback) {
    root_track track = find_track(model, clip, root);
    float first = clip_time(clip, from, playback), last = clip_time(clip, to, playback);
    double loops = loops_before(clip, to, last, playback) - loops_before(clip, from, first, playback);
    rigid_motion reached = ground_frame(&track, last);
    if (loops != 0) reached = motion_product(motion_repeated(ground_frame(&track, clip->end), loops), reached);
    rigid_motion step = motion_product(motion_inverse(ground_frame(&track, first)), reached);
    return (ingot_transform){step.shift, step.turn, {1, 1, 1}};
}

void ingot_pose_remove_root_motion(ingot_pose *pose, const ingot_clip *clip, const ingot_motion_root *root) {
    root_track track = find_track(pose->model, clip, root);
    ingot_transform *now = &pose->transforms[root->node];
    ingot_vec3 travel = transform_direction(&track.parent_inverse, travel_since_start(&track, now));
    now->rotation = rotation_product(rotation_inverse(turn_since_start(&track, now)), now->rotation);
    now->translation = vec3_subtract(now->translation, travel);
}
