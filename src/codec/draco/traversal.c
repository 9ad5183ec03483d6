// Finds the order of an attribute's values by walking over the faces: "EdgeBreaker Traversal" and "EdgeBreaker
// Traversal Prediction Degree" in the specification.
//
// The walk enters a face by one corner's edge, meets that corner's wedge, and leaves to the right or the left. One byte
// for each corner says whether it may be entered, so seams, the boundary and visited faces all cost the same test.
#include "codec/draco/connectivity.h"

// What `value_of_wedge` holds for a wedge that has not been met. Any value is lower.
#define UNMET UINT32_MAX
#define APPROACHED (UINT32_MAX - 1)  // In the walk by degree, once a face with this wedge is waiting.

enum {
    VISITED_FACE = 2  // In `is_blocked`, where a seam is 1.
};

typedef struct face_walk {
    const uint32_t *opposite, *indices, *wedge_of;
    uint32_t *value_of_wedge, *corner_of;
    uint8_t *is_blocked;
    uint32_t value_count;
} face_walk;

ALWAYS_INLINE uint32_t *wedge_entry(const face_walk *walk, uint32_t corner) {
    return &walk->value_of_wedge[walk->wedge_of[walk->indices[draco_index_of(corner)]]];
}

// Whether a wedge is new cannot be predicted, so this writes its corner either way, and counts it only if it is.
ALWAYS_INLINE void meet_wedge(face_walk *walk, uint32_t corner) {
    uint32_t *entry = wedge_entry(walk, corner), before = *entry;
    walk->corner_of[walk->value_count] = corner;
    *entry = MIN(before, walk->value_count);
    walk->value_count += before >= APPROACHED;
}

ALWAYS_INLINE void block_face(const face_walk *walk, uint32_t corner) {
    memset(walk->is_blocked + (corner & ~3U), VISITED_FACE, 4);
}

ALWAYS_INLINE bool is_face_visited(const face_walk *walk, uint32_t face) {
    return walk->is_blocked[4 * (size_t)face] == VISITED_FACE;
}

// The specification does not keep the left face for later where the walk meets a new closed fan. That makes no
// difference, since the walk comes around to that face by itself. So the route here never waits for a wedge.
static bool walk_depth_first(job *work, face_walk *walked, const draco_traversal *plan) {
    face_walk walk = *walked;
    uint32_t *stack = plan->value_of, face_count = plan->mesh->face_count, visited = 0;
    for (uint32_t face = 0; face < face_count; face++) {
        if (is_face_visited(&walk, face)) continue;
        uint32_t corner = 4 * face, *top = stack;
        meet_wedge(&walk, corner + 1);
        meet_wedge(&walk, corner + 2);
        for (;;) {
            if (!draco_goes_on(work, visited++, face_count)) return false;
            uint32_t right = walk.opposite[draco_next(corner)], left = walk.opposite[draco_previous(corner)];
            block_face(&walk, corner);
            meet_wedge(&walk, corner);
            *top = left;
            top += !walk.is_blocked[left];
            corner = right;
            while (walk.is_blocked[corner] && top > stack) corner = *--top;
            if (walk.is_blocked[corner]) break;
        }
    }
    *walked = walk;
    return true;
}

// Faces wait on three stacks, and the lowest that has any goes first: those whose wedge has been met, those whose
// wedge has been approached before, and the rest. So most values are met with several known faces around them.
enum {
    PRIORITY_COUNT = 3
};

ALWAYS_INLINE uint32_t approach_wedge(const face_walk *walk, uint32_t corner) {
    uint32_t *entry = wedge_entry(walk, corner), before = *entry;
    *entry = MIN(before, APPROACHED);
    return (uint32_t)(before >= APPROACHED) + (before == UNMET);
}

static bool walk_by_degree(job *work, face_walk *walked, const draco_traversal *plan) {
    face_walk walk = *walked;
    uint32_t face_count = plan->mesh->face_count, visited = 0;
    // An inner edge is pushed at most once, and so is a wedge on the last stack.
    size_t most_edges = 3 * (size_t)face_count / 2 + 1;
    uint32_t *const bottoms[PRIORITY_COUNT] = {plan->value_of, plan->value_of + most_edges,
                                               plan->value_of + 2 * most_edges};
    uint32_t *tops[PRIORITY_COUNT] = {bottoms[0], bottoms[1], bottoms[2]};
    for (uint32_t face = 0; face < face_count; face++) {
        if (is_face_visited(&walk, face)) continue;
        uint32_t corner = 4 * face, best = 0;
        meet_wedge(&walk, corner + 1);
        meet_wedge(&walk, corner + 2);
        while (best < PRIORITY_COUNT) {
            if (!draco_goes_on(work, visited++, face_count)) return false;
            block_face(&walk, corner);
            meet_wedge(&walk, corner);
            uint32_t right = walk.opposite[draco_next(corner)], left = walk.opposite[draco_previous(corner)];
            if (!walk.is_blocked[left]) {
                uint32_t priority = approach_wedge(&walk, left);
                if (walk.is_blocked[right] && priority <= best) {
                    corner = left;
                    continue;
                }
                *tops[priority]++ = left;
                best = MIN(best, priority);
            }
            if (!walk.is_blocked[right]) {
                uint32_t priority = approach_wedge(&walk, right);
                if (priority <= best) {
                    corner = right;
                    continue;
                }
                *tops[priority]++ = right;
            }
            while (best < PRIORITY_COUNT) {
                if (tops[best] == bottoms[best]) {
                    best++;
                } else if (!walk.is_blocked[corner = *--tops[best]]) {
                    break;
                }
            }
        }
    }
    *walked = walk;
    return true;
}

draco_traversal *ingot__draco_plan_traversal(draco_decoder *decoder, const draco_connectivity *mesh,
                                             const draco_seams *seams, draco_traversal_method method) {
    arena *memory = &decoder->memory;
    draco_traversal *plan = NEW(memory, draco_traversal, 1);
    if (!plan) return NULL;
    *plan = (draco_traversal){.mesh = mesh, .seams = seams, .method = method};
    uint64_t stack_size = method == DRACO_DEPTH_FIRST ? mesh->face_count : 3ULL * mesh->face_count + mesh->point_count;
    bool has_memory = (plan->value_of = NEW(memory, uint32_t, MAX(stack_size + 2, mesh->point_count))) &&
                      (plan->value_of_wedge = NEW(memory, uint32_t, mesh->point_count)) &&
                      (plan->corner_of = NEW(memory, uint32_t, mesh->point_count + 1ULL)) &&
                      (plan->is_blocked = NEW(memory, uint8_t, 4ULL * mesh->face_count));
    return has_memory ? plan : NULL;
}

bool ingot__draco_walk(job *work, draco_traversal *traversal) {
    const draco_connectivity *mesh = traversal->mesh;
    const draco_seams *seams = traversal->seams;
    face_walk walk = {mesh->opposite,
                      mesh->indices,
                      seams->wedge_of,
                      traversal->value_of_wedge,
                      traversal->corner_of,
                      traversal->is_blocked,
                      0};
    memcpy(walk.is_blocked, seams->is_cut, 4 * (size_t)mesh->face_count);
    memset(walk.value_of_wedge, 0xff, mesh->point_count * sizeof(uint32_t));
    if (!(traversal->method == DRACO_DEPTH_FIRST ? walk_depth_first : walk_by_degree)(work, &walk, traversal)) {
        return false;
    }
    traversal->value_count = walk.value_count;
    return true;
}

bool ingot__draco_adopt_walk(draco_decoder *decoder, draco_traversal *traversal, const draco_connectivity *mesh) {
    traversal->mesh = mesh;
    traversal->seams = &mesh->whole;
    traversal->is_by_vertex = true;
    // The stack has room for a value for each face.
    if (mesh->point_count > mesh->face_count) traversal->value_of = NEW(&decoder->memory, uint32_t, mesh->point_count);
    return traversal->value_of != NULL;
}

bool ingot__draco_traverse(job *work, const draco_decoder *decoder, draco_traversal *traversal) {
    if (!traversal->is_by_vertex && !ingot__draco_walk(work, traversal)) return false;
    const uint32_t *wedge_of = traversal->is_by_vertex ? traversal->mesh->vertex_of : traversal->seams->wedge_of;
    const uint32_t *value_of_wedge = traversal->value_of_wedge;
    uint32_t *value_of = traversal->value_of, highest = 0;
    for (uint32_t point = 0, count = traversal->mesh->point_count; point < count; point++) {
        uint32_t value = value_of[point] = value_of_wedge[wedge_of[point]];
        highest = MAX(highest, value);
    }
    return (traversal->value_count == traversal->seams->wedge_count && highest < APPROACHED) ||
           DRACO_DAMAGED(work, decoder, "a vertex belongs to no face");
}
