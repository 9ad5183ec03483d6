// Copies of a model's nodes and clips, changed as files from other tools differ, and comparisons of their poses.
#ifndef INGOT_TESTS_SKELETONS_H
#define INGOT_TESTS_SKELETONS_H

#include "ingot/character.h"
#include "support/rig.h"

typedef struct skeleton_recipe {
    uint64_t seed;
    const char *prefix;  // Before each name.
    bool keeps_clips;    // Their translations, rotations and scales.
    // Each bone gets another length and random axes, and one with a single child also another direction at rest.
    bool is_rebuilt;
    const char *skipped;  // A node that is folded into its children.
} skeleton_recipe;

// Without meshes, and with the nodes shuffled.
const ingot_model *copy_skeleton(const ingot_model *model, skeleton_recipe recipe);

const ingot_bound_clips *bind_clips(const ingot_model *model, ingot_clip_library library);

// The largest angle in degrees, over all clips, between a bone below the library's `hips` and its match.
double worst_bone_angle(const ingot_model *model, const ingot_model *library, const ingot_bound_clips *bound,
                        const char *hips);

#endif
