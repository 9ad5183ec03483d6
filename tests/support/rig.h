// A seeded random model that uses all that a pose can move, and its geometry in a pose.
#ifndef INGOT_TESTS_RIG_H
#define INGOT_TESTS_RIG_H

#include "ingot/pose.h"
#include "support/document.h"

// A random tree of bones, in which two skins take alternate nodes as joints. One mesh stands under both skins and,
// rigid, as GPU instances on a bone. Another has no normals and is mirrored. Both have a dense and a sparse morph
// target. Bones also carry two cameras and a light. Clips 0 to 2 are linear, step and cubic, from -0.5 to 2 seconds.
typedef struct rig_recipe {
    uint64_t seed;
    uint32_t joint_count;  // Of each skin; at least 4 for each influence set.
    uint32_t influence_set_count;
    bool uneven_scales, mirrored_bones;
} rig_recipe;

enum {
    RIG_VERTEX_COUNT = 43,
    RIG_CLIP_COUNT = 3,
    RIG_CAPACITY = 3 * RIG_VERTEX_COUNT  // No primitive has more vertices.
};

const ingot_model *load_rig(rig_recipe recipe, const ingot_load_options *options);

// These fail the test in place of returning NULL.
ingot_pose *create_pose(const ingot_model *model);
ingot_pose *pose_at(const ingot_model *model, uint32_t clip, double time);

typedef struct rig_vertices {
    ingot_vec3 positions[RIG_CAPACITY], normals[RIG_CAPACITY];
    ingot_vec4 tangents[RIG_CAPACITY];
    ingot_placement placement;
} rig_vertices;

void deform_rig(rig_vertices *deformed, const ingot_pose *pose, uint32_t instance, const ingot_primitive *primitive);

#endif
