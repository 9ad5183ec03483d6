// What a game's characters need beyond a pose: clips from other files, root motion, packed clips and skeletons.
//
//     const ingot_bound_clips *moves = ingot_bind_clips(knight, &(ingot_clip_library){.model = pack}, NULL, &error);
//     ingot_pose_sample(pose, &moves->clips[ingot_find_clip(pack, "Run")], time, INGOT_PLAYBACK_LOOP);
//
// docs/characters.md is the guide. As in pose.h, only the calls that take an ingot_error allocate, all are safe on any
// thread, and indices must be in range.
#ifndef INGOT_CHARACTER_H
#define INGOT_CHARACTER_H

#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

// Two nodes that correspond, by their names.
typedef struct ingot_node_pair {
    const char *library, *model;
} ingot_node_pair;

// A model whose clips are to move another. Only `model` is needed.
typedef struct ingot_clip_library {
    const ingot_model *model;
    // Its file. A clip that is named "mixamo.com" or nothing takes this name, without folder and extension.
    const char *path;
    const ingot_node_pair *pairs;  // For nodes whose names differ. The rest are matched by name.
    uint32_t pair_count;
    bool retarget;     // Adapt the clips to a skeleton with other proportions and other rest rotations.
    const char *hips;  // For that: the node of the library that carries the body. Default: found by its name or keys.
} ingot_clip_library;

typedef struct ingot_bound_clips {
    const ingot_clip *clips;            // In the library's order. They play like the model's own, on any of its poses.
    const uint32_t *node_from_library;  // For each node of the library: the model's, or INGOT_NONE.
    uint32_t clip_count, library_node_count;
    ingot_report report;  // What found no match. Its subjects are places in the library.
} ingot_bound_clips;

// Points a library's clips at a model, for ingot_bound_clips_free; NULL on failure. The keys stay the library's, which
// must outlive the result; only those that are retargeted, and weights for another list of morph targets, are made
// anew. Both models must have the same axes, unit and origins. `host` may be NULL.
INGOT_API const ingot_bound_clips *ingot_bind_clips(const ingot_model *model, const ingot_clip_library *library,
                                                    const ingot_host *host, ingot_error *error);
// NULL is fine.
INGOT_API void ingot_bound_clips_free(const ingot_bound_clips *clips);

// Which motion belongs to the character as a whole. By default that is the node's travel over the ground and its turn
// about the up axis.
typedef struct ingot_motion_root {
    uint32_t node;  // The topmost one that the clip moves: a root bone, or else the hips.
    bool vertical;  // Its rise and fall too, as for a climb.
    bool no_turn;   // Leave the turn in the pose, as for hips that only sway.
} ingot_motion_root;

// How the character moves from one time to another, in its own space at the first: multiply its place by this, on the
// right. The times are those given to ingot_pose_sample, not wrapped, and may be any number of loops apart either way.
INGOT_API ingot_transform ingot_root_motion(const ingot_model *model, const ingot_clip *clip,
                                            const ingot_motion_root *root, double from, double to,
                                            ingot_playback playback);

// Takes that motion out of a pose that was just sampled from the clip, so that it plays on the spot where it starts.
INGOT_API void ingot_pose_remove_root_motion(ingot_pose *pose, const ingot_clip *clip, const ingot_motion_root *root);

// Clips in less memory, which play as they are.
typedef struct ingot_packed_clips {
    // Each clip's name, start and end, but only the few channels that stayed floats: one of these is not the whole
    // clip, and would play or be bounded as if it hardly moved.
    const ingot_clip *float_clips;
    uint32_t clip_count;
} ingot_packed_clips;

// Copies clips, for ingot_packed_clips_free; NULL on failure. The copy owns all its memory, and loses nothing: a
// translation, rotation or scale takes 16 bits a component if those hold it exactly, so quantize the clips first. The
// channels of `root` stay floats, so that the two calls above work on `float_clips`. It and `host` may be NULL.
INGOT_API const ingot_packed_clips *ingot_pack_clips(const ingot_clip *clips, uint32_t clip_count,
                                                     const ingot_motion_root *root, const ingot_host *host,
                                                     ingot_error *error);
// NULL is fine.
INGOT_API void ingot_packed_clips_free(const ingot_packed_clips *clips);

// These give the pose that ingot_pose_sample and ingot_pose_overlay give with the clip that was packed.
INGOT_API void ingot_pose_sample_packed(ingot_pose *pose, const ingot_packed_clips *clips, uint32_t clip, double time,
                                        ingot_playback playback);
INGOT_API void ingot_pose_overlay_packed(ingot_pose *pose, const ingot_packed_clips *clips, uint32_t clip, double time,
                                         ingot_playback playback);

// The matrices lead from a joint's space to its parent's, or for a joint without one to the model's.
typedef struct ingot_joint {
    uint32_t node;
    uint32_t parent;  // The nearest ancestor among the skin's joints, or INGOT_NONE. It may come later in the skin.
    ingot_mat4
        bind;  // As the mesh was bound. Where an inverse bind matrix has no inverse, the joint counts as at rest.
    ingot_mat4 rest;     // As the nodes stand: `between` times the node's local matrix.
    ingot_mat4 between;  // The nodes between the parent and the joint, at rest. Multiply the joint's keys by it.
} ingot_joint;

// For engines with skeletons of their own: writes the skin's joint_count joints, in its order. `host` may be NULL.
INGOT_API bool ingot_skin_skeleton(ingot_joint *joints, const ingot_model *model, uint32_t skin, const ingot_host *host,
                                   ingot_error *error);

// An affine matrix in parts; a reflection goes into scale.x. False if it shears, so that they only approximate it.
INGOT_API bool ingot_transform_from_matrix(ingot_transform *transform, const ingot_mat4 *matrix);

#ifdef __cplusplus
}
#endif
#endif
