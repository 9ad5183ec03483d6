// Generates normals. Smooth ones are sums over fans (fans.h) that have been cut at creases. Flat ones go vertex by
// vertex: the faces around a vertex are sorted into directions, and each direction gets a copy of the vertex.
#include "geometry/normals.h"

#include "base/carver.h"
#include "base/vector.h"
#include "geometry/fans.h"

// Faces whose unit normals have at least this dot product are of one direction.
#define SAME_DIRECTION (1 - 1e-6)

// In doubles, in which no face of finite floats is too small or too large.
typedef struct wide_vec3 {
    double x, y, z;
} wide_vec3;

static wide_vec3 widen_vec3(ingot_vec3 v) {
    return (wide_vec3){v.x, v.y, v.z};
}

static wide_vec3 wide_add(wide_vec3 a, wide_vec3 b) {
    return (wide_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static wide_vec3 wide_between(ingot_vec3 from, ingot_vec3 to) {
    return (wide_vec3){(double)to.x - (double)from.x, (double)to.y - (double)from.y, (double)to.z - (double)from.z};
}

static double wide_dot(wide_vec3 a, wide_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static ingot_vec3 direction_of(wide_vec3 v) {
    double length = sqrt(wide_dot(v, v));
    if (length == 0) return DEFAULT_NORMAL;
    return (ingot_vec3){(float)(v.x / length), (float)(v.y / length), (float)(v.z / length)};
}

// The normal times twice the area.
ALWAYS_INLINE wide_vec3 face_vector(const surface *mesh, uint32_t first_corner) {
    const uint32_t *corners = mesh->indices + first_corner;
    wide_vec3 a = wide_between(mesh->positions[corners[0]], mesh->positions[corners[1]]);
    wide_vec3 b = wide_between(mesh->positions[corners[0]], mesh->positions[corners[2]]);
    return (wide_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static void cut_at_creases(const fans *around, float crease_angle) {
    double sine = 0, least_cosine = 0;
    ingot__sine_and_cosine(&sine, &least_cosine, MIN((double)crease_angle, PI));
    least_cosine -= 1 - SAME_DIRECTION;  // Faces that meet at just that angle stay smooth, however they round.
    for (uint32_t corner = 0; corner < around->mesh->corner_count; corner++) {
        uint32_t neighbour = around->after[corner];
        if (neighbour == INGOT_NONE) continue;
        wide_vec3 a = widen_vec3(around->shares[corner]), b = widen_vec3(around->shares[neighbour]);
        if (wide_dot(a, b) >= least_cosine * sqrt(wide_dot(a, a) * wide_dot(b, b))) continue;
        around->after[corner] = around->before[neighbour] = INGOT_NONE;
    }
}

bool ingot__generate_smooth_normals(job *work, shaded_surface *shaded, const surface *mesh, float crease_angle) {
    fans around;
    if (!ingot__fans_link(work, &around, mesh, ingot__normal_shares, &(weld_stream){mesh->positions, 3}, 1)) {
        return false;
    }
    cut_at_creases(&around, crease_angle);
    if (!job_pace(work, 5 * (uint64_t)mesh->corner_count)) return false;
    ingot__fans_sum(&around);
    if (!ingot__fans_split(work, shaded, &around, false)) return false;
    ingot_vec3 *normals = shaded->vectors;
    for (uint32_t vertex = 0; vertex < shaded->vertex_count; vertex++) {
        if (vec3_dot(normals[vertex], normals[vertex]) == 0) normals[vertex] = DEFAULT_NORMAL;
    }
    return true;
}

bool ingot__rebuild_zero_normals(job *work, ingot_vec3 *normals, const surface *mesh) {
    wide_vec3 *sums = ingot__job_workspace(work, (uint64_t)mesh->vertex_count * sizeof *sums);
    if (!sums) return false;
    memset(sums, 0, mesh->vertex_count * sizeof *sums);
    for (uint32_t first = 0; first < mesh->corner_count; first += 3) {
        wide_vec3 face = face_vector(mesh, first);
        for (uint32_t i = first; i < first + 3; i++) sums[mesh->indices[i]] = wide_add(sums[mesh->indices[i]], face);
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (vec3_dot(normals[vertex], normals[vertex]) == 0) normals[vertex] = direction_of(sums[vertex]);
    }
    return true;
}

// Flat normals in the making. The arrays are in the workspace.
typedef struct faceting {
    const surface *mesh;
    flat_face *faces;
    ingot_vec3 *normals;  // For each copy so far, as is `sources`.
    uint32_t *sources;
    uint32_t *copy_of;           // For each corner.
    uint32_t *corners, *starts;  // The corners of each vertex, from ingot__list_by_key.
    uint32_t copy_count;
} faceting;

// The copies of one vertex that a face may still join. A vertex with more directions than this keeps its first ones
// and its latest, so that the tip of a fine cone costs linear time.
enum {
    OPEN_COPIES = 64
};

typedef struct open_copy {
    ingot_vec3 direction;       // The normal of its first face.
    uint32_t first_face, copy;  // That face's first corner, and the copy's index.
    bool is_shared;
    wide_vec3 sum;  // Of its faces' vectors, once there is more than one.
} open_copy;

static uint32_t add_copy(faceting *state, uint32_t vertex, ingot_vec3 normal) {
    state->normals[state->copy_count] = normal;
    state->sources[state->copy_count] = vertex;
    return state->copy_count++;
}

static void join_copy(const faceting *state, open_copy *open, uint32_t first_corner) {
    if (!open->is_shared) open->sum = face_vector(state->mesh, open->first_face);
    open->is_shared = true;
    open->sum = wide_add(open->sum, face_vector(state->mesh, first_corner));
}

static void close_copy(const faceting *state, const open_copy *open) {
    if (open->is_shared) state->normals[open->copy] = direction_of(open->sum);
}

static void copy_for_each_direction(faceting *state, uint32_t vertex, const uint32_t *corners, uint32_t count) {
    open_copy open[OPEN_COPIES];
    uint32_t open_count = 0, first_copy = state->copy_count;
    for (const uint32_t *corner = corners; corner < corners + count; corner++) {
        const flat_face *face = &state->faces[*corner / 3];
        state->copy_of[*corner] = first_copy;
        if (!face->has_area) continue;
        uint32_t i = 0, first_corner = *corner - *corner % 3;
        while (i < open_count && wide_dot(widen_vec3(open[i].direction), widen_vec3(face->normal)) < SAME_DIRECTION)
            i++;
        if (i < open_count) {
            join_copy(state, &open[i], first_corner);
        } else {
            if (i == OPEN_COPIES) close_copy(state, &open[--i]);
            open[i] = (open_copy){face->normal, first_corner, .copy = add_copy(state, vertex, face->normal)};
            open_count = i + 1;
        }
        state->copy_of[*corner] = open[i].copy;
    }
    for (uint32_t i = 0; i < open_count; i++) close_copy(state, &open[i]);
}

static void copy_for_each_corner(faceting *state, uint32_t vertex, const uint32_t *corners, uint32_t count) {
    for (const uint32_t *corner = corners; corner < corners + count; corner++) {
        state->copy_of[*corner] = add_copy(state, vertex, state->faces[*corner / 3].normal);
    }
}

// Each corner is a group of its own.
static bool keep_corners_as_groups(job *work, shaded_surface *shaded, uint32_t corner_count) {
    uint32_t *corner_groups = NEW(&work->scratch, uint32_t, corner_count);
    uint32_t *vertex_groups = NEW(&work->scratch, uint32_t, shaded->vertex_count);
    if (!corner_groups || !vertex_groups) return false;
    memset(vertex_groups, 0xff, shaded->vertex_count * sizeof *vertex_groups);
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        corner_groups[corner] = vertex_groups[shaded->indices[corner]] = corner;
    }
    shaded->is_faceted = true;
    shaded->corner_groups = corner_groups;
    shaded->vertex_groups = vertex_groups;
    return true;
}

static bool publish_facets(job *work, shaded_surface *shaded, const faceting *state) {
    const surface *mesh = state->mesh;
    shaded->vertex_count = state->copy_count;
    shaded->vectors = NEW_COPY(&work->result, ingot_vec3, state->normals, state->copy_count);
    shaded->indices = mesh->indices;
    shaded->sources = NULL;
    if (!shaded->vectors) return false;
    if (state->copy_count > mesh->vertex_count) {
        shaded->indices = NEW_COPY(&work->result, uint32_t, state->copy_of, mesh->corner_count);
        shaded->sources = NEW_COPY(&work->scratch, uint32_t, state->sources, state->copy_count);
        if (!shaded->indices || !shaded->sources) return false;
    }
    return !shaded->keep_groups || keep_corners_as_groups(work, shaded, mesh->corner_count);
}

static void carve_faceting(faceting *state, carver *from) {
    uint64_t corners = state->mesh->corner_count, vertices = state->mesh->vertex_count;
    state->faces = CARVE(from, flat_face, corners / 3 + 3);
    state->normals = CARVE(from, ingot_vec3, corners + vertices);
    state->sources = CARVE(from, uint32_t, corners + vertices);
    state->copy_of = CARVE(from, uint32_t, corners);
    state->corners = CARVE(from, uint32_t, corners);
    state->starts = CARVE(from, uint32_t, vertices + 2);
}

bool ingot__generate_flat_normals(job *work, shaded_surface *shaded, const surface *mesh) {
    assert(mesh->corner_count % 3 == 0);
    faceting state = {.mesh = mesh};
    carver from = {0};
    carve_faceting(&state, &from);
    from = (carver){.block = ingot__job_workspace(work, from.size)};
    if (!from.block) return false;
    carve_faceting(&state, &from);
    uint32_t *corners = state.corners, *starts = state.starts;

    ingot__flat_faces(state.faces, mesh);
    ingot__list_by_key(starts, corners, mesh->indices, mesh->corner_count, mesh->vertex_count);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        uint32_t count = starts[vertex + 1] - starts[vertex], first_copy = state.copy_count;
        if (shaded->keep_groups || count == 1) {
            copy_for_each_corner(&state, vertex, corners + starts[vertex], count);
        } else {
            copy_for_each_direction(&state, vertex, corners + starts[vertex], count);
        }
        if (state.copy_count == first_copy) add_copy(&state, vertex, DEFAULT_NORMAL);
        if (!job_pace(work, 20 * (uint64_t)count)) return false;
    }
    return publish_facets(work, shaded, &state);
}
