// Builds a hierarchy from the top down. At each node the items' centres are sorted into bins along each axis, and the
// boundary with the least surface area cost parts them.
#include "gl/bvh.h"

enum {
    BIN_COUNT = 12
};

typedef struct builder {
    bvh_nodes *nodes;
    bvh_item *items;
    uint32_t first_item, leaf_size;
} builder;

// Items go to the first child if their centres fall into a bin below `bin`.
typedef struct split {
    uint32_t axis, bin;
    float start, bins_per_unit;
    double cost;
} split;

static float along(ingot_vec3 v, uint32_t axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static double half_area(ingot_box box) {
    double x = (double)box.max.x - box.min.x, y = (double)box.max.y - box.min.y, z = (double)box.max.z - box.min.z;
    return x * y + y * z + z * x;
}

static uint32_t bin_of(const split *plane, const bvh_item *item) {
    float position = (along(box_center(item->box), plane->axis) - plane->start) * plane->bins_per_unit;
    return position >= BIN_COUNT - 1 ? BIN_COUNT - 1 : position > 0 ? (uint32_t)position : 0;
}

static void try_axis(split *best, split plane, const bvh_item *items, uint32_t count) {
    ingot_box boxes[BIN_COUNT], upper_boxes[BIN_COUNT], box = EMPTY_BOX;
    uint32_t counts[BIN_COUNT] = {0}, below = 0;
    for (uint32_t i = 0; i < BIN_COUNT; i++) boxes[i] = EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bin = bin_of(&plane, &items[i]);
        boxes[bin] = box_union(boxes[bin], items[i].box);
        counts[bin]++;
    }
    for (uint32_t i = BIN_COUNT; i-- > 0;) upper_boxes[i] = box = box_union(box, boxes[i]);
    box = EMPTY_BOX;
    for (plane.bin = 1; plane.bin < BIN_COUNT; plane.bin++) {
        box = box_union(box, boxes[plane.bin - 1]);
        below += counts[plane.bin - 1];
        if (below == 0 || below == count) continue;
        plane.cost = half_area(box) * below + half_area(upper_boxes[plane.bin]) * (count - below);
        if (plane.cost < best->cost) *best = plane;
    }
}

// Returns how many items go to the first child: at least one, and not all.
static uint32_t partition(bvh_item *items, uint32_t count) {
    ingot_box centers = EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++) centers = box_with_point(centers, box_center(items[i].box));
    split best = {.cost = DBL_MAX};
    for (uint32_t axis = 0; axis < 3; axis++) {
        float start = along(centers.min, axis), extent = along(centers.max, axis) - start;
        if (extent > 0) try_axis(&best, (split){axis, 0, start, (float)BIN_COUNT / extent, 0}, items, count);
    }
    if (best.bin == 0) return count / 2;
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bin_of(&best, &items[i]) >= best.bin) continue;
        bvh_item moved = items[i];
        items[i] = items[below];
        items[below++] = moved;
    }
    return below;
}

// Recurses at most BVH_MAX_DEPTH deep: where an uneven split could go deeper than that, it splits in the middle.
static bvh_child build(const builder *b, uint32_t first, uint32_t count, uint32_t levels_left) {
    bvh_item *items = b->items + first;
    if (count <= b->leaf_size) {
        ingot_box box = EMPTY_BOX;
        for (uint32_t i = 0; i < count; i++) box = box_union(box, items[i].box);
        items[count - 1].ends_leaf = true;
        return (bvh_child){box.min, BVH_LEAF | (b->first_item + first), box.max, 0};
    }
    assert(levels_left > 0 && b->nodes->count < b->nodes->capacity);
    uint32_t index = b->nodes->count++;
    uint32_t below = count > (uint64_t)1 << (levels_left - 1) ? count / 2 : partition(items, count);
    bvh_child low = build(b, first, below, levels_left - 1);
    bvh_child high = build(b, first + below, count - below, levels_left - 1);
    b->nodes->items[index] = (bvh_node){{low, high}};
    ingot_box box = box_union((ingot_box){low.min, low.max}, (ingot_box){high.min, high.max});
    return (bvh_child){box.min, index, box.max, 0};
}

uint32_t ingot__gl_build_bvh(bvh_nodes *nodes, bvh_item *items, uint32_t count, uint32_t first_item,
                             uint32_t leaf_size) {
    assert(count > 0 && leaf_size > 0);
    return build(&(builder){nodes, items, first_item, leaf_size}, 0, count, BVH_MAX_DEPTH).link;
}
