// Animation: sampling, blending, skinning and morphing. docs/animation.md is the guide.
//
//     ingot_pose *pose = ingot_pose_create(model, NULL, &error);  // Once for each character.
//     ingot_pose_sample(pose, &model->clips[walk], time, INGOT_PLAYBACK_LOOP);
//     ingot_pose_update(pose, NULL);  // Now pose->world and pose->palettes are ready to draw with.
//
// Only the calls that take an ingot_error allocate. Every call is safe on any thread, so long as no other thread is
// changing a pose that it uses. Indices must be in range, and poses that meet in one call must be of one model.
#ifndef INGOT_POSE_H
#define INGOT_POSE_H

#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

// Everything about a model that animation can change. Write to the local state as you like, for IK or a ragdoll, but
// leave the pointers themselves alone.
typedef struct ingot_pose {
    const ingot_model *model;

    // The local state, with an entry for each node.
    ingot_transform *transforms;
    float *const *weights;  // One for each morph target of the node's mesh; NULL if it has none.
    bool *visible;          // The node's own flag.

    // The model's own, as KHR_animation_pointer channels have changed them.
    const ingot_material *materials;
    const ingot_camera *cameras;
    const ingot_light *lights;

    // What ingot_pose_update last derived from the local state.
    ingot_mat4 root;
    const ingot_mat4 *world;            // For each node.
    const bool *shown;                  // For each node: neither it nor any ancestor is hidden.
    const ingot_mat4 *const *palettes;  // For each skin: joint world * inverse bind, for each of its joints.

    bool portable;  // Set it to have the calls on this pose use the plain kernels, as ingot_host.portable does.
} ingot_pose;

// A pose at rest and up to date, in one allocation, for ingot_pose_free; NULL on failure. The model must outlive it.
// `allocator` may be NULL. One larger than the model's limit on memory is refused.
INGOT_API ingot_pose *ingot_pose_create(const ingot_model *model, const ingot_allocator *allocator, ingot_error *error);
// NULL is fine.
INGOT_API void ingot_pose_free(ingot_pose *pose);

// The calls from here to ingot_pose_add change the local state and the materials, cameras and lights.

// Back to rest.
INGOT_API void ingot_pose_reset(ingot_pose *pose);
INGOT_API void ingot_pose_copy(ingot_pose *pose, const ingot_pose *source);

typedef enum ingot_playback {
    INGOT_PLAYBACK_CLAMP = 0,  // Outside its keys, a channel holds its first or last value.
    INGOT_PLAYBACK_LOOP = 1    // The time wraps into the clip's start to end.
} ingot_playback;

// Sets the pose to a clip at `time`, in seconds on the clip's own time line; what the clip does not move is at rest.
// The pose remembers where it was among the keys, so playing costs constant time for each channel, and a seek a search.
INGOT_API void ingot_pose_sample(ingot_pose *pose, const ingot_clip *clip, double time, ingot_playback playback);
// The same, but what the clip does not move stays as it is: for clips that each move a part of the model.
INGOT_API void ingot_pose_overlay(ingot_pose *pose, const ingot_clip *clip, double time, ingot_playback playback);

// Moves `pose` towards `target`: not at all at a weight of 0, all the way at 1. Visibility switches at one half.
// `mask` is NULL, or a factor of the weight for each node; with one, materials, cameras and lights stay as they are.
INGOT_API void ingot_pose_blend(ingot_pose *pose, const ingot_pose *target, float weight, const float *mask);

// Adds `weight` times the difference from `reference` to `layer`; a NULL reference is the rest pose. Rotations follow
// in each node's own space, scales multiply, and visibility stays. `mask` is as above.
INGOT_API void ingot_pose_add(ingot_pose *pose, const ingot_pose *layer, const ingot_pose *reference, float weight,
                              const float *mask);

// Derives the world matrices, `shown` and the palettes, which all calls below read. `root` is an affine matrix that
// places the whole model, or NULL. A node at rest keeps its exact local matrix, shear included.
INGOT_API void ingot_pose_update(ingot_pose *pose, const ingot_mat4 *root);

// One channel's value, clamped: component_count floats. For engines that keep poses of their own.
INGOT_API void ingot_channel_sample(float *value, const ingot_channel *channel, float time);

// All that is needed to draw one primitive of one instance. Its pointers are into the pose or the model.
typedef struct ingot_placement {
    ingot_mat4 world;           // Applied last. The identity where there is a palette, which is in world space.
    const ingot_mat4 *palette;  // Of the instance's skin; NULL if there is none, or the primitive has no influences.
    const float *weights;       // One for each morph target; NULL means all zero.
    bool mirrored;              // Its triangles appear clockwise: swap the front face.
    bool visible;
    bool portable;         // The pose's: ingot_deform uses the plain kernels.
    bool reverse_winding;  // The model's space's, which ingot_deform needs for the normals of morphed flat faces.
} ingot_placement;

// `instance` is an index into the model's instances, and `primitive` one of its mesh's.
INGOT_API ingot_placement ingot_pose_placement(const ingot_pose *pose, uint32_t instance,
                                               const ingot_primitive *primitive);

// For a primitive with a joint_map: picks the joint_map_count matrices that a shader needs from its skin's palette.
INGOT_API void ingot_gather_palette(ingot_mat4 *small_palette, const ingot_primitive *primitive,
                                    const ingot_mat4 *palette);

// Your memory, each array with room for a primitive's vertex_count. `normals` and `tangents` may be NULL, and are not
// written where the primitive has none.
typedef struct ingot_vertices {
    ingot_vec3 *positions;
    ingot_vec3 *normals;
    ingot_vec4 *tangents;
} ingot_vertices;

// Morphs, skins and places a primitive's vertices. Normals and tangents come out of length 1, and a tangent's sign
// flips where its vertex is mirrored. The palette is the whole skin's, also for a primitive with a joint_map.
INGOT_API void ingot_deform(const ingot_vertices *deformed, const ingot_primitive *primitive,
                            const ingot_placement *placement);

// One of a primitive's float attributes, such as a UV or colour set, with its morph deltas added and nothing else done.
// `values` needs room for vertex_count * component_count. `weights` may be NULL.
INGOT_API void ingot_morph_attribute(float *values, const ingot_primitive *primitive, const ingot_attribute *attribute,
                                     const float *weights);

// The exact world box of one instance, or of all visible ones. Both deform every vertex in use.
INGOT_API ingot_box ingot_pose_instance_bounds(const ingot_pose *pose, uint32_t instance);
INGOT_API ingot_box ingot_pose_bounds(const ingot_pose *pose);

// For culling: writes a box for each of the model's instances that holds it at every moment of the clip, between the
// keys too, with no root matrix. `host` may be NULL.
INGOT_API bool ingot_clip_bounds(ingot_box *instance_bounds, const ingot_model *model, const ingot_clip *clip,
                                 const ingot_host *host, ingot_error *error);

// From world space to the space of the camera on `node`: X to the right, Y up, looking along -Z, and never scaled.
// That holds whatever the model's axes, so in a left-handed model the matrix reflects, and fronts appear clockwise.
// A node without a camera is taken to look along glTF's -Z.
INGOT_API ingot_mat4 ingot_pose_view_matrix(const ingot_pose *pose, uint32_t node);

// Where the near and the far plane land.
typedef enum ingot_depth_range {
    INGOT_DEPTH_MINUS_ONE_TO_ONE = 0,  // OpenGL, and the formulas of glTF.
    INGOT_DEPTH_ZERO_TO_ONE = 1,       // Direct3D, Metal, Vulkan and WebGPU.
    INGOT_DEPTH_ONE_TO_ZERO = 2        // Reversed, for precision.
} ingot_depth_range;

// From that space to clip space, with Y up. `viewport_aspect_ratio` is width over height, and is used only where a
// perspective camera has none of its own. Pass one of a pose's cameras to have its animation.
INGOT_API ingot_mat4 ingot_camera_projection(const ingot_camera *camera, float viewport_aspect_ratio,
                                             ingot_depth_range depth);

// How far a baked channel may be from the original at any time, apart from the rounding of its values to floats. Zero,
// or NULL for the whole, means 0.0001.
typedef struct ingot_bake_options {
    ingot_host host;
    float translation_error;  // A distance, in the parent's space.
    float rotation_error;     // Radians.
    float value_error;        // For each component of anything else: scales, morph weights, colours.
} ingot_bake_options;

// A copy of a clip in which every cubic spline has become linear keys; linear and step channels are unchanged. It owns
// all its memory, plays like any clip of the model, and is for ingot_baked_clip_free. NULL on failure.
INGOT_API const ingot_clip *ingot_clip_bake(const ingot_clip *clip, const ingot_bake_options *options,
                                            ingot_error *error);
// NULL is fine.
INGOT_API void ingot_baked_clip_free(const ingot_clip *clip);

#ifdef __cplusplus
}
#endif
#endif
