// What each node carries and how far that reaches: where an error in its transform would show, and how much.
#ifndef INGOT_PROCESS_LIMBS_H
#define INGOT_PROCESS_LIMBS_H

#include "model/builder.h"

// Lengths are in the node's own space.
typedef struct limb {
    ingot_box box;      // Around its origin, its rigid mesh, and the skinned vertices that follow it.
    double rest_reach;  // To the furthest point of its subtree's boxes, at rest.
    double reach;       // The same in any clip, or more.
    double scale;       // The most by which the world magnifies its space, at rest or in any clip.
    uint32_t height;    // The nodes on the longest way down from it, itself among them.
    bool aims;          // Its subtree has a camera or a light, whose direction shows at any distance.
} limb;

// One for each node, in scratch memory; NULL on failure. It brings the world matrices up to date.
const limb *ingot__measure_limbs(model_builder *builder);

// For each mesh, the most by which the world magnifies it wherever it stands; 1 if it stands nowhere.
const double *ingot__measure_mesh_scales(model_builder *builder);

#endif
