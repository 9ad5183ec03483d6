// The private state behind a public ingot_pose: the rest pose, key cursors, and writable views of its const arrays.
#ifndef INGOT_POSE_STATE_H
#define INGOT_POSE_STATE_H

#include "ingot/pose.h"

enum {
    // Translation, rotation, scale and weights.
    CURSORS_FOR_EACH_NODE = INGOT_PROPERTY_NODE_WEIGHTS + 1
};

// What the frame loop needs of a node, apart from the model's large struct.
typedef struct node_link {
    uint32_t parent;
    bool has_own_matrix;  // Its parts do not give back its local matrix exactly.
} node_link;

typedef struct pose_state {
    ingot_pose pose;  // First, so that a pointer to it is one to the whole.
    ingot_allocator allocator;
    size_t size;

    node_link *links;
    ingot_transform *rest_transforms;
    bool *rest_visible;
    float *weights, *rest_weights;  // Of all nodes, in order.
    size_t weight_count;
    float **node_weights;

    // Where the last sample fell among the keys: for each node's own channels, then for pointer channels.
    uint32_t *cursors;
    uint32_t pointer_cursor_count;

    ingot_material *materials;
    ingot_texture_slot *slots;  // Of all materials, in order.
    ingot_vec2 *slot_offsets;   // As channels give them: see ingot__properties_settle.
    ingot_camera *cameras;
    ingot_light *lights;
    bool properties_moved;  // Any of those may differ from the model's.

    ingot_mat4 *world;
    bool *shown;
    ingot_mat4 *joint_matrices;  // Of all skins, in order.
    const ingot_mat4 **palettes;
} pose_state;

static inline pose_state *state_of(ingot_pose *pose) {
    return (pose_state *)pose;
}

static inline const pose_state *const_state_of(const ingot_pose *pose) {
    return (const pose_state *)pose;
}

// Properties are the materials, cameras and lights. Where these take another pose, NULL is the rest pose.
void ingot__properties_copy(pose_state *state, const pose_state *source);
// Adds weight * (layer - reference). `reference` may be `state`.
void ingot__properties_add(pose_state *state, const pose_state *layer, const pose_state *reference, float weight);
// Where the value of a channel that moves a property goes. Settle the properties after writing there.
float *ingot__property_address(pose_state *state, const ingot_channel *channel);
void ingot__properties_settle(pose_state *state);

#endif
