// Measures how far a level of detail strays from its mesh. The simplifier's own figure is an estimate from averaged
// planes, so the real distance is measured here, with a tree of boxes over the triangles in Morton order.
#include "process/optimize.h"

#if INGOT_HAVE_MESHOPT

#include <meshoptimizer.h>

#include "base/vector.h"

enum {
    LEAF_TRIANGLES = 4,
    DEEPEST_TREE = 64,
    // All searches together may visit this many nodes, and this many more for each vertex.
    FREE_VISITS = 1 << 20,
    VISITS_FOR_EACH_VERTEX = 64
};

// Node n has the children 2n and 2n + 1. The leaves start at leaf_count, which is a power of two.
typedef struct box_tree {
    const ingot_vec3 *positions;
    uint32_t *indices;
    ingot_box *boxes;
    size_t triangle_count, leaf_count;
} box_tree;

// In doubles, whose range holds the products of any floats.
typedef struct offset {
    double x, y, z;
} offset;

static offset between(ingot_vec3 from, ingot_vec3 to) {
    return (offset){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

static double dot(offset a, offset b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static offset cross(offset a, offset b) {
    return (offset){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// All distances below are squared.
static double distance_to_edge(offset edge, offset point) {
    double length = dot(edge, edge), along = length > 0 ? MIN(MAX(dot(point, edge) / length, 0), 1) : 0;
    offset rest = {point.x - along * edge.x, point.y - along * edge.y, point.z - along * edge.z};
    return dot(rest, rest);
}

static double distance_to_triangle(const box_tree *tree, size_t triangle, ingot_vec3 point) {
    const uint32_t *corners = tree->indices + 3 * triangle;
    offset edges[3], reaches[3];
    for (size_t i = 0; i < 3; i++) {
        edges[i] = between(tree->positions[corners[i]], tree->positions[corners[(i + 1) % 3]]);
        reaches[i] = between(tree->positions[corners[i]], point);
    }
    offset normal = cross(edges[0], edges[1]);
    double area = dot(normal, normal), height = dot(normal, reaches[0]), nearest = DBL_MAX;
    for (size_t i = 0; i < 3; i++) {
        if (area > 0 && dot(cross(edges[i], reaches[i]), normal) >= 0) continue;
        nearest = fmin(nearest, distance_to_edge(edges[i], reaches[i]));
    }
    return nearest < DBL_MAX ? nearest : height * height / area;
}

static double distance_to_box(ingot_box box, ingot_vec3 point) {
    if (box_is_empty(box)) return DBL_MAX;
    offset gap = between(point, vec3_min(vec3_max(point, box.min), box.max));
    return dot(gap, gap);
}

// It stops at the first triangle within `enough`, or when no visits are left. `hint` is a triangle likely to be near,
// and becomes the one found.
static double distance_to_surface(const box_tree *tree, ingot_vec3 point, double enough, size_t *hint,
                                  uint64_t *visits_left) {
    double nearest = distance_to_triangle(tree, *hint, point);
    size_t stack[DEEPEST_TREE], depth = 0;
    stack[depth++] = 1;
    for (; depth > 0 && nearest > enough && *visits_left > 0; --*visits_left) {
        size_t node = stack[--depth];
        if (distance_to_box(tree->boxes[node], point) >= nearest) continue;
        if (node < tree->leaf_count) {
            bool right_first =
                distance_to_box(tree->boxes[2 * node + 1], point) < distance_to_box(tree->boxes[2 * node], point);
            stack[depth++] = 2 * node + !right_first;
            stack[depth++] = 2 * node + right_first;
            continue;
        }
        size_t first = (node - tree->leaf_count) * LEAF_TRIANGLES;
        for (size_t triangle = first; triangle < MIN(first + LEAF_TRIANGLES, tree->triangle_count); triangle++) {
            double distance = distance_to_triangle(tree, triangle, point);
            if (distance < nearest) *hint = triangle;
            nearest = MIN(nearest, distance);
        }
    }
    return nearest;
}

static void fit_boxes(const box_tree *tree) {
    ingot_box *leaves = tree->boxes + tree->leaf_count;
    for (size_t i = 0; i < tree->leaf_count; i++) leaves[i] = EMPTY_BOX;
    for (size_t i = 0; i < 3 * tree->triangle_count; i++) {
        ingot_box *leaf = &leaves[i / (3 * LEAF_TRIANGLES)];
        *leaf = box_with_point(*leaf, tree->positions[tree->indices[i]]);
    }
    for (size_t node = tree->leaf_count - 1; node > 0; node--) {
        tree->boxes[node] = box_union(tree->boxes[2 * node], tree->boxes[2 * node + 1]);
    }
}

bool ingot__measure_deviation(job *work, float *deviation, triangle_list full, triangle_list simple,
                              const ingot_vec3 *positions, uint32_t vertex_count) {
    box_tree tree = {.positions = positions, .triangle_count = simple.index_count / 3, .leaf_count = 1};
    while (tree.leaf_count * LEAF_TRIANGLES < tree.triangle_count) tree.leaf_count *= 2;
    uint64_t size = 2ULL * tree.leaf_count * sizeof *tree.boxes + 4ULL * simple.index_count + vertex_count;
    tree.boxes = ingot__job_workspace(work, size);
    if (!tree.boxes) return false;
    tree.indices = (uint32_t *)(tree.boxes + 2 * tree.leaf_count);
    meshopt_spatialSortTriangles(tree.indices, simple.indices, simple.index_count, &positions->x, vertex_count,
                                 sizeof *positions);
    fit_boxes(&tree);

    bool *is_measured = memset(tree.indices + simple.index_count, 0, vertex_count);
    for (size_t i = 0; i < simple.index_count; i++) is_measured[simple.indices[i]] = true;
    double worst = 0;
    size_t hint = 0;
    uint64_t visits_left = FREE_VISITS;
    for (size_t i = 0; i < full.index_count; i++) {
        uint32_t vertex = full.indices[i];
        if (is_measured[vertex]) continue;
        is_measured[vertex] = true;
        uint64_t before = visits_left += VISITS_FOR_EACH_VERTEX;
        worst = fmax(worst, distance_to_surface(&tree, positions[vertex], worst, &hint, &visits_left));
        if (!job_pace(work, 50 * (1 + before - visits_left))) return false;
    }
    *deviation = (float)fmin(sqrt(worst), FLT_MAX);
    return true;
}

#endif
