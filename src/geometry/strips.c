// A walk from each triangle to a neighbour, which keeps to the edge of what is left and so spirals over the surface,
// much as Rossignac's Edgebreaker does. Nearly every triangle then has an edge of the one before, and a third vertex
// that is new or follows one of the last turn. The triangle codec stores that in one byte, and vertices that are
// numbered in this order differ little from one to the next.
//
// A corner also stands for the edge that leads from it to the next corner of its triangle.
#include "geometry/strips.h"

#include "geometry/corners.h"

enum {
    // Of the open edges at a vertex, only this many of the latest are searched. Only a hub has more.
    LONGEST_SEARCH = 16
};

typedef struct strip_vertex {
    uint32_t triangles_left;
    uint32_t is_used;
} strip_vertex;

typedef struct strip_walk {
    const uint32_t *indices;
    uint32_t *across;  // For each corner: the same edge in the neighbouring triangle, or INGOT_NONE.
    strip_vertex *vertices;
    bool *is_taken;  // For each triangle.
    // Edges through which the walk could have gone on. It comes back to the latest when it meets a dead end.
    uint32_t *forks, fork_count;
} strip_walk;

// An edge that has no partner yet is open, and waits in a list of its lower vertex. `across` links that list meanwhile.
static void pair_edge(const strip_walk *walk, uint32_t *open_edges, uint32_t corner, uint32_t from, uint32_t to) {
    uint32_t *first = &open_edges[MIN(from, to)], *link = first;
    for (uint32_t tries = 0; *link != INGOT_NONE && tries < LONGEST_SEARCH; tries++) {
        uint32_t other = *link;
        if (walk->indices[other] == to && walk->indices[next_corner(other)] == from) {
            *link = walk->across[other];
            walk->across[other] = corner;
            walk->across[corner] = other;
            return;
        }
        link = &walk->across[other];
    }
    walk->across[corner] = *first;
    *first = corner;
}

static bool find_neighbors(job *work, const strip_walk *walk, uint32_t *open_edges, uint32_t index_count,
                           uint32_t vertex_count) {
    memset(open_edges, 0xff, vertex_count * sizeof *open_edges);
    for (uint32_t first = 0; first < index_count; first += 3) {
        const uint32_t *corners = walk->indices + first;
        UNROLLED for (uint32_t k = 0; k < 3; k++) {
            walk->vertices[corners[k]].triangles_left++;
            pair_edge(walk, open_edges, first + k, corners[k], corners[(k + 1) % 3]);
        }
        if (!job_pace(work, 20)) return false;
    }
    for (uint32_t v = 0; v < vertex_count; v++) {
        for (uint32_t corner = open_edges[v], next; corner != INGOT_NONE; corner = next) {
            next = walk->across[corner];
            walk->across[corner] = INGOT_NONE;
        }
    }
    return true;
}

// The way on through one edge of a triangle.
typedef struct strip_exit {
    uint32_t corner;  // INGOT_NONE if there is no triangle left behind that edge.
    uint32_t cost;
} strip_exit;

// A triangle that needs no new vertex is best, and then one that brings a vertex nearer to having none left.
ALWAYS_INLINE strip_exit exit_through(const strip_walk *walk, uint32_t corner, uint32_t from, uint32_t to) {
    const uint32_t new_vertex_cost = 1U << 30;
    uint32_t entry = walk->across[corner];
    if (entry == INGOT_NONE || walk->is_taken[entry / 3]) return (strip_exit){INGOT_NONE, UINT32_MAX};
    uint32_t apex = walk->indices[previous_corner(entry)];
    uint32_t left = MIN(walk->vertices[from].triangles_left, walk->vertices[to].triangles_left);
    return (strip_exit){entry, MIN(left, new_vertex_cost) + (walk->vertices[apex].is_used ? 0 : new_vertex_cost)};
}

// Writes the triangle that is entered at `corner`, and gives where the next is entered, or INGOT_NONE at a dead end.
ALWAYS_INLINE uint32_t take_triangle(strip_walk *walk, uint32_t to[3], uint32_t corner) {
    uint32_t second = next_corner(corner), third = next_corner(second);
    const uint32_t vertices[] = {walk->indices[corner], walk->indices[second], walk->indices[third]};
    walk->is_taken[corner / 3] = true;
    UNROLLED for (size_t k = 0; k < 3; k++) {
        to[k] = vertices[k];
        walk->vertices[vertices[k]] = (strip_vertex){walk->vertices[vertices[k]].triangles_left - 1, true};
    }
    strip_exit right = exit_through(walk, second, vertices[1], vertices[2]);
    strip_exit left = exit_through(walk, third, vertices[2], vertices[0]);
    uint32_t passed = left.cost <= right.cost ? right.corner : left.corner;
    if (passed != INGOT_NONE) walk->forks[walk->fork_count++] = passed;
    return left.cost <= right.cost ? left.corner : right.corner;
}

// The latest fork that still leads somewhere, or else the first triangle that is left.
static uint32_t resume_walk(strip_walk *walk, uint32_t *first_left) {
    while (walk->fork_count > 0) {
        uint32_t corner = walk->forks[--walk->fork_count];
        if (!walk->is_taken[corner / 3]) return corner;
    }
    while (walk->is_taken[*first_left / 3]) *first_left += 3;
    // This one is entered through no edge, so its first is a way on too.
    if (walk->across[*first_left] != INGOT_NONE) walk->forks[walk->fork_count++] = walk->across[*first_left];
    return *first_left;
}

bool ingot__order_as_strips(job *work, uint32_t *indices, uint32_t index_count, uint32_t vertex_count) {
    uint32_t triangle_count = index_count / 3;
    // The open edges are done with before the first fork is noted, so the two share their room.
    uint64_t shared_count = MAX(vertex_count, triangle_count + 1ULL);
    uint64_t zeroed_size = (uint64_t)vertex_count * sizeof(strip_vertex) + triangle_count * sizeof(bool);
    uint32_t *source = ingot__job_workspace(work, (2ULL * index_count + shared_count) * sizeof *source + zeroed_size);
    if (!source) return false;
    strip_walk walk = {memcpy(source, indices, index_count * sizeof *source), .across = source + index_count};
    walk.forks = walk.across + index_count;
    walk.vertices = memset(walk.forks + shared_count, 0, (size_t)zeroed_size);
    walk.is_taken = (bool *)(walk.vertices + vertex_count);
    if (!find_neighbors(work, &walk, walk.forks, index_count, vertex_count)) return false;

    uint32_t corner = INGOT_NONE, first_left = 0;
    for (uint32_t *to = indices; to < indices + index_count; to += 3) {
        corner = take_triangle(&walk, to, corner == INGOT_NONE ? resume_walk(&walk, &first_left) : corner);
        if (!job_pace(work, 20)) return false;
    }
    return true;
}
