// Builds fans and sums over them, in three steps. Linking welds the vertices and joins corners whose triangles share an
// edge. Summing walks those links to form groups, and adds up each group's shares. Splitting gives each vertex its
// group's vector, and copies a vertex whose corners are in groups that differ.
#include "geometry/fans.h"

#include "geometry/corners.h"

#include "base/carver.h"
#include "base/vector.h"

enum {
    CORNERS_PER_TASK = 3 * THRESHOLD(32768, 4)
};

static void carve_fans(fans *around, carver *from) {
    uint32_t corners = around->mesh->corner_count, vertices = around->mesh->vertex_count;
    around->shares = CARVE(from, ingot_vec3, corners);
    around->after = CARVE(from, uint32_t, corners);
    around->before = CARVE(from, uint32_t, corners);
    around->groups = CARVE(from, uint32_t, corners);
    around->spare_for_corners = CARVE(from, uint32_t, corners);
    around->welded = CARVE(from, uint32_t, vertices);
    around->spare_for_vertices = CARVE(from, uint32_t, weld_slot_count(vertices) + 1);
    around->kinds = CARVE(from, uint8_t, corners / 3);
}

typedef struct preparation {
    fans *around;
    share_function share;
    const weld_stream *streams;
    size_t stream_count;
} preparation;

static void take_shares(const preparation *plan, uint32_t first_corner, uint32_t count) {
    surface part = *plan->around->mesh;
    part.indices += first_corner;
    part.corner_count = count;
    plan->share(plan->around->shares + first_corner, plan->around->kinds + first_corner / 3, &part);
}

// The first task welds, and the others take the shares. A small surface is one task.
static bool prepare(job *work, void *context, size_t task) {
    (void)work;
    const preparation *plan = context;
    const surface *mesh = plan->around->mesh;
    if (task > 0) {
        take_shares(plan, (uint32_t)(task - 1) * CORNERS_PER_TASK, CORNERS_PER_TASK);
        return true;
    }
    ingot__weld(plan->around->welded, plan->around->spare_for_vertices, plan->streams, plan->stream_count,
                mesh->vertex_count);
    uint32_t rest = mesh->corner_count % CORNERS_PER_TASK;
    take_shares(plan, mesh->corner_count - rest, rest);
    return true;
}

// Links the corners at one vertex. Each waits in a queue at the vertex that its incoming edge starts from, for a corner
// whose outgoing edge ends there. `queues` is all INGOT_NONE before and after.
static void link_at_vertex(const fans *around, const uint32_t *corners, uint32_t count, const uint32_t *vertex_of,
                           uint32_t *queues) {
    uint32_t *after = around->after, *before = around->before;
    for (uint32_t i = count; i-- > 0;) {
        uint32_t *queue = &queues[vertex_of[previous_corner(corners[i])]];
        before[corners[i]] = *queue;  // While it waits: the next in the queue.
        *queue = corners[i];
    }
    uint32_t waiting = count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *queue = &queues[vertex_of[next_corner(corners[i])]];
        uint32_t neighbour = after[corners[i]] = *queue;
        if (neighbour == INGOT_NONE) continue;
        *queue = before[neighbour];
        before[neighbour] = corners[i];
        waiting--;
    }
    for (uint32_t i = 0; waiting > 0; i++) {
        for (uint32_t *queue = &queues[vertex_of[previous_corner(corners[i])]]; *queue != INGOT_NONE; waiting--) {
            uint32_t unmatched = *queue;
            *queue = before[unmatched];
            before[unmatched] = INGOT_NONE;
        }
    }
}

bool ingot__fans_link(job *work, fans *around, const surface *mesh, share_function share, const weld_stream *streams,
                      size_t stream_count) {
    preparation plan = {around, share, streams, stream_count};
    assert(mesh->corner_count % 3 == 0);
    *around = (fans){.mesh = mesh};
    carver from = {0};
    carve_fans(around, &from);
    from = (carver){.block = ingot__job_workspace(work, from.size)};
    if (!from.block) return false;
    carve_fans(around, &from);
    if (!ingot__parallel(work, 1 + mesh->corner_count / CORNERS_PER_TASK, prepare, &plan)) return false;

    uint32_t *vertex_of = around->groups;
    for (uint32_t first = 0; first < mesh->corner_count; first += 3) {
        bool collapsed = around->kinds[first / 3] == TRIANGLE_COLLAPSED;
        for (uint32_t corner = first; corner < first + 3; corner++) {
            vertex_of[corner] = around->welded[mesh->indices[corner]];
            if (collapsed) vertex_of[corner] = around->after[corner] = around->before[corner] = INGOT_NONE;
        }
    }
    uint32_t *starts = around->spare_for_vertices, *queues = starts + mesh->vertex_count + 2;
    ingot__list_by_key(starts, around->spare_for_corners, vertex_of, mesh->corner_count, mesh->vertex_count);
    memset(queues, 0xff, mesh->vertex_count * sizeof *queues);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        link_at_vertex(around, around->spare_for_corners + starts[vertex], starts[vertex + 1] - starts[vertex],
                       vertex_of, queues);
        if (!job_pace(work, 10 * (uint64_t)(starts[vertex + 1] - starts[vertex]))) return false;
    }
    return true;
}

// An unmapped triangle takes the kind of the first group that reaches it, plus this bit, so that it starts no group.
enum {
    ADOPTED = 0x80
};

// Adds the corners on one side of `group` to it, for as long as they are free and of its kind.
static inline ingot_vec3 extend_group(const fans *around, const uint32_t *links, uint32_t group, ingot_vec3 sum) {
    uint8_t kind = around->kinds[group / 3];
    for (uint32_t corner = links[group]; corner != INGOT_NONE; corner = links[corner]) {
        if (around->groups[corner] != INGOT_NONE) break;
        uint8_t *other = &around->kinds[corner / 3];
        if (UNLIKELY(*other != kind)) {
            if (*other == TRIANGLE_UNMAPPED) *other = kind | ADOPTED;
            if (*other != (kind | ADOPTED)) break;
        }
        around->groups[corner] = group;
        sum = vec3_add(sum, around->shares[corner]);
    }
    return sum;
}

void ingot__fans_sum(fans *around) {
    uint32_t corner_count = around->mesh->corner_count;
    memset(around->groups, 0xff, corner_count * sizeof *around->groups);
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        if (around->groups[corner] != INGOT_NONE || around->kinds[corner / 3] > TRIANGLE_MIRRORED) continue;
        around->groups[corner] = corner;
        ingot_vec3 sum = extend_group(around, around->after, corner, around->shares[corner]);
        sum = extend_group(around, around->before, corner, sum);
        around->shares[corner] = vec3_normalize(sum, (ingot_vec3){0, 0, 0});
    }
}

static ingot_vec4 group_vector(const fans *around, uint32_t group) {
    if (group == INGOT_NONE) return (ingot_vec4){0, 0, 0, 1};
    ingot_vec3 v = around->shares[group];
    return (ingot_vec4){v.x, v.y, v.z, around->kinds[group / 3] == TRIANGLE_MIRRORED ? -1.0F : 1.0F};
}

static bool same_vector(ingot_vec4 a, ingot_vec4 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

// Gives each vertex the first group that reaches it, and lists the corners that need another vector than that.
static uint32_t find_strays(const fans *around, uint32_t *owners, uint32_t *strays) {
    const surface *mesh = around->mesh;
    uint32_t stray_count = 0;
    memset(owners, 0xff, mesh->vertex_count * sizeof *owners);
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        uint32_t group = around->groups[corner], *owner = &owners[mesh->indices[corner]];
        *owner = *owner == INGOT_NONE ? group : *owner;
        if (LIKELY(*owner == group) || group == INGOT_NONE) continue;
        if (!same_vector(group_vector(around, group), group_vector(around, *owner))) strays[stray_count++] = corner;
    }
    return stray_count;
}

// A vertex with only degenerate triangles borrows from one that it is welded to.
static void borrow_owners(const fans *around, uint32_t *owners) {
    for (uint32_t vertex = 0; vertex < around->mesh->vertex_count; vertex++) {
        if (owners[around->welded[vertex]] == INGOT_NONE) owners[around->welded[vertex]] = owners[vertex];
    }
    for (uint32_t vertex = 0; vertex < around->mesh->vertex_count; vertex++) {
        if (owners[vertex] == INGOT_NONE) owners[vertex] = owners[around->welded[vertex]];
    }
}

typedef struct vertex_copy {
    ingot_vec4 vector;
    uint32_t source;
} vertex_copy;

// Moves the stray corners to new vertices, one for each old vertex and vector. Returns the groups of all vertices.
static const uint32_t *copy_vertices(job *work, shaded_surface *shaded, const fans *around, const uint32_t *owners,
                                     const uint32_t *strays, uint32_t stray_count) {
    const surface *mesh = around->mesh;
    uint64_t most = (uint64_t)mesh->vertex_count + stray_count;
    vertex_copy *copies = NEW(&work->scratch, vertex_copy, stray_count);
    uint32_t *firsts = NEW(&work->scratch, uint32_t, stray_count + weld_slot_count(stray_count));
    uint32_t *sources = NEW(&work->scratch, uint32_t, most), *groups = NEW(&work->scratch, uint32_t, most);
    uint32_t *indices = NEW_COPY(&work->result, uint32_t, mesh->indices, mesh->corner_count);
    if (!copies || !firsts || !sources || !groups || !indices) return NULL;

    for (uint32_t i = 0; i < stray_count; i++) {
        copies[i] = (vertex_copy){group_vector(around, around->groups[strays[i]]), mesh->indices[strays[i]]};
    }
    ingot__weld(firsts, firsts + stray_count, &(weld_stream){copies, sizeof *copies / 4}, 1, stray_count);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) sources[vertex] = vertex;
    memcpy(groups, owners, mesh->vertex_count * sizeof *groups);
    for (uint32_t i = 0; i < stray_count; i++) {
        if (firsts[i] != i) {
            indices[strays[i]] = indices[strays[firsts[i]]];
            continue;
        }
        sources[shaded->vertex_count] = copies[i].source;
        groups[shaded->vertex_count] = around->groups[strays[i]];
        indices[strays[i]] = shaded->vertex_count++;
    }
    shaded->indices = indices;
    shaded->sources = sources;
    return groups;
}

bool ingot__fans_split(job *work, shaded_surface *shaded, const fans *around, bool signed_vectors) {
    const surface *mesh = around->mesh;
    uint32_t *owners = around->spare_for_vertices, *strays = around->spare_for_corners;
    // Summing, and then each pass here, goes once through the corners.
    uint64_t pass_cost = 5 * (uint64_t)mesh->corner_count;
    if (!job_pace(work, pass_cost)) return false;
    uint32_t stray_count = find_strays(around, owners, strays);
    if (!job_pace(work, pass_cost)) return false;
    borrow_owners(around, owners);
    shaded->vertex_count = mesh->vertex_count;
    shaded->indices = mesh->indices;
    shaded->sources = NULL;
    const uint32_t *groups = stray_count ? copy_vertices(work, shaded, around, owners, strays, stray_count) : owners;
    if (!groups || !job_pace(work, pass_cost)) return false;

    shaded->vectors =
        arena_allocate(&work->result, shaded->vertex_count, signed_vectors ? sizeof(ingot_vec4) : sizeof(ingot_vec3));
    if (!shaded->vectors) return false;
    for (uint32_t vertex = 0; vertex < shaded->vertex_count; vertex++) {
        ingot_vec4 v = group_vector(around, groups[vertex]);
        if (signed_vectors) {
            ((ingot_vec4 *)shaded->vectors)[vertex] = v;
        } else {
            ((ingot_vec3 *)shaded->vectors)[vertex] = (ingot_vec3){v.x, v.y, v.z};
        }
    }
    if (!shaded->keep_groups) return true;
    shaded->corner_groups = NEW_COPY(&work->scratch, uint32_t, around->groups, mesh->corner_count);
    shaded->vertex_groups = NEW_COPY(&work->scratch, uint32_t, groups, shaded->vertex_count);
    return shaded->corner_groups && shaded->vertex_groups;
}
