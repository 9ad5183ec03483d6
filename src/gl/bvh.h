// Bounding volume hierarchies, split by the binned surface area heuristic (Wald, "On fast construction of SAH-based
// bounding volume hierarchies"). The tracer has one over each shape's triangles, and one over the instances.
#ifndef INGOT_GL_BVH_H
#define INGOT_GL_BVH_H

#include "base/vector.h"

// A link is the index of a node, or this bit and the index of a leaf's first item.
#define BVH_LEAF 0x80000000U

// Two hierarchies of this depth fit the stack of traverse.glsl.
enum {
    BVH_MAX_DEPTH = 32
};

typedef struct bvh_child {
    ingot_vec3 min;
    uint32_t link;
    ingot_vec3 max;
    uint32_t padding;
} bvh_child;

typedef struct bvh_node {
    bvh_child children[2];
} bvh_node;

typedef struct bvh_item {
    ingot_box box;
    uint32_t id;
    bool ends_leaf;
} bvh_item;

// The nodes of all hierarchies. One over n items adds fewer than n.
typedef struct bvh_nodes {
    bvh_node *items;
    uint32_t count, capacity;
} bvh_nodes;

// Reorders the items, of which there is at least one, marks the leaves' ends and appends nodes. In links, the items
// count from `first_item`. Returns the link to the root.
uint32_t ingot__gl_build_bvh(bvh_nodes *nodes, bvh_item *items, uint32_t count, uint32_t first_item,
                             uint32_t leaf_size);

#endif
