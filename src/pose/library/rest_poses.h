// How the rest poses of a library and a model relate, which is all that retargeting needs to know of them.
#ifndef INGOT_POSE_LIBRARY_REST_POSES_H
#define INGOT_POSE_LIBRARY_REST_POSES_H

#include "pose/library/binding.h"

// One for each node of the model.
typedef struct rest_bone {
    ingot_quat world;  // At rest.
    // In world space: turns it from rest to stand as the library's does at rest, as from an A pose to a T pose.
    ingot_quat alignment;
    uint32_t above;  // The nearest ancestor that has a match, or INGOT_NONE.
    bool carries;    // It is the hips or above them, so it may translate.
} rest_bone;

typedef struct rest_poses {
    rest_bone *bones;
    ingot_quat *library_world;  // For each node of the library.
    float stature;              // The model's size over the library's.
} rest_poses;

bool ingot__compare_rest_poses(rest_poses *rests, const clip_binding *binding);

#endif
