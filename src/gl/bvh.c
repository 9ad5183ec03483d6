#include "gl/bvh.h"

#include <float.h>

#include "gl/algebra.h"

#define NOTHING ((ingot_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

enum {
    BIN_COUNT = 12
};

typedef struct builder {
    ingot_gl *gl;
    list *nodes;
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
    float place = (along(center_of(item->box), plane->axis) - plane->start) * plane->bins_per_unit;
    return place >= BIN_COUNT - 1 ? BIN_COUNT - 1 : place > 0 ? (uint32_t)place : 0;
}

static void try_axis(split *best, split plane, const bvh_item *items, uint32_t count) {
    ingot_box boxes[BIN_COUNT], upper_boxes[BIN_COUNT], box = NOTHING;
    uint32_t counts[BIN_COUNT] = {0}, below = 0;
    for (uint32_t i = 0; i < BIN_COUNT; i++) boxes[i] = NOTHING;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bin = bin_of(&plane, &items[i]);
        boxes[bin] = joined(boxes[bin], items[i].box);
        counts[bin]++;
    }
    for (uint32_t i = BIN_COUNT; i-- > 0;) upper_boxes[i] = box = joined(box, boxes[i]);
    box = NOTHING;
    for (plane.bin = 1; plane.bin < BIN_COUNT; plane.bin++) {
        box = joined(box, boxes[plane.bin - 1]);
        below += counts[plane.bin - 1];
        if (below == 0 || below == count) continue;
        plane.cost = half_area(box) * below + half_area(upper_boxes[plane.bin]) * (count - below);
        if (plane.cost < best->cost) *best = plane;
    }
}

// Returns how many items go to the first child: at least one, and not all.
static uint32_t partition(bvh_item *items, uint32_t count) {
    ingot_box centers = NOTHING;
    for (uint32_t i = 0; i < count; i++) {
        ingot_vec3 center = center_of(items[i].box);
        centers = joined(centers, (ingot_box){center, center});
    }
    split best = {.cost = DBL_MAX};
    for (uint32_t axis = 0; axis < 3; axis++) {
        float start = along(centers.min, axis), extent = along(centers.max, axis) - start;
        if (extent > 0) try_axis(&best, (split){axis, 0, start, BIN_COUNT / extent, 0}, items, count);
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

// Recurses at most BVH_MAX_DEPTH deep: once the levels that are left only just suffice, it halves.
static bvh_child build(const builder *b, uint32_t first, uint32_t count, uint32_t levels_left) {
    bvh_item *items = b->items + first;
    if (count <= b->leaf_size) {
        ingot_box box = NOTHING;
        for (uint32_t i = 0; i < count; i++) box = joined(box, items[i].box);
        items[count - 1].ends_leaf = true;
        return (bvh_child){box.min, BVH_LEAF | (b->first_item + first), box.max, 0};
    }
    size_t index = b->nodes->count;
    if (has_failed(b->gl) || !ingot__gl_append(b->gl, b->nodes, 1, sizeof(bvh_node))) return (bvh_child){0};
    uint32_t below = count > (uint64_t)1 << (levels_left - 1) ? count / 2 : partition(items, count);
    bvh_child low = build(b, first, below, levels_left - 1);
    bvh_child high = build(b, first + below, count - below, levels_left - 1);
    ((bvh_node *)b->nodes->items)[index] = (bvh_node){{low, high}};
    ingot_box box = joined((ingot_box){low.min, low.max}, (ingot_box){high.min, high.max});
    return (bvh_child){box.min, (uint32_t)index, box.max, 0};
}

uint32_t ingot__gl_build_bvh(ingot_gl *gl, list *nodes, bvh_item *items, uint32_t count, uint32_t first_item,
                             uint32_t leaf_size) {
    return build(&(builder){gl, nodes, items, first_item, leaf_size}, 0, count, BVH_MAX_DEPTH).link;
}
