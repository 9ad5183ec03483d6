// Has meshoptimizer cut triangles into meshlets. Its time is quadratic on triangles that coincide, so a
// large list is sorted along a space-filling curve and given to it in batches. It also squares areas, and loses
// triangles if those overflow, so it sees positions scaled by a power of two.
#include "process/meshlets.h"

#if INGOT_HAVE_MESHOPT

#include <meshoptimizer.h>

#include "base/bad_alloc.h"
#include "base/vector.h"
#include "model/derive.h"
#include "process/optimize.h"

enum {
    BATCH_INDICES = 3 * THRESHOLD(16384, 1024),
    SCALED_EXPONENT = 10,  // Of the largest coordinate.
    SORTING_BYTES_PER_INDEX = 16
};

// How much a narrow cone counts against a small sphere, from 0 to 1.
#define CONE_WEIGHT 0.25F

// Triangles on vertices of their own.
typedef struct triangle_batch {
    uint32_t *indices, index_count;
    renumbering vertices;
    ingot_vec3 *positions;
    double scale;
} triangle_batch;

typedef struct meshlet_builder {
    const meshlet_request *request;
    ingot_meshlet_set *set;
    list meshlets, bounds;
    uint32_t *vertices;
    uint8_t *indices;
    // What the library gives for one batch.
    struct meshopt_Meshlet *new_meshlets;
    uint32_t *new_vertices;
    uint8_t *new_indices;
} meshlet_builder;

static bool reserve_batch(job *work, triangle_batch *batch, uint32_t index_count, uint32_t vertex_count) {
    vertex_count = MIN(index_count, vertex_count);
    return (batch->indices = NEW(&work->scratch, uint32_t, index_count)) != NULL &&
           (batch->vertices.sources = NEW(&work->scratch, uint32_t, vertex_count)) != NULL &&
           (batch->positions = NEW(&work->scratch, ingot_vec3, vertex_count)) != NULL;
}

static bool fill_batch(job *work, triangle_batch *batch, const meshlet_request *from, triangle_list triangles) {
    batch->index_count = triangles.index_count;
    memcpy(batch->indices, triangles.indices, triangles.index_count * sizeof *batch->indices);
    if (!ingot__renumber_vertices(work, &batch->vertices, batch->indices, batch->index_count, from->vertex_count))
        return false;
    float largest = 0;
    for (size_t i = 0; i < batch->vertices.count; i++) {
        ingot_vec3 p = batch->positions[i] = from->positions[batch->vertices.sources[i]];
        largest = fmaxf(fmaxf(largest, fabsf(p.x)), fmaxf(fabsf(p.y), fabsf(p.z)));
    }
    int exponent;
    (void)frexpf(largest, &exponent);
    double scale = batch->scale = ldexp(1, SCALED_EXPONENT - exponent);
    for (ingot_vec3 *p = batch->positions; p < batch->positions + batch->vertices.count; p++)
        *p = (ingot_vec3){(float)((double)p->x * scale), (float)((double)p->y * scale), (float)((double)p->z * scale)};
    return job_pace(work, 20 * (uint64_t)batch->index_count);
}

// NULL on failure.
static const uint32_t *sort_spatially(job *work, const meshlet_request *from) {
    triangle_batch all;
    uint32_t count = from->index_count, *sorted = NEW(&work->scratch, uint32_t, count);
    if (!sorted || !reserve_batch(work, &all, count, from->vertex_count) ||
        !fill_batch(work, &all, from, (triangle_list){from->indices, count}) ||
        !ingot__arena_expect(&work->scratch, (uint64_t)SORTING_BYTES_PER_INDEX * count))
        return NULL;
    meshopt_spatialSortTriangles(sorted, all.indices, count, &all.positions->x, all.vertices.count, sizeof(ingot_vec3));
    for (size_t i = 0; i < count; i++) sorted[i] = all.vertices.sources[sorted[i]];
    return sorted;
}

static float unscaled(float value, double scale) {
    return (float)fmax(fmin((double)value / scale, (double)FLT_MAX), -(double)FLT_MAX) + 0.0F;
}

// The library leaves triangles without area out of its sphere, so the radius is measured here.
static ingot_meshlet_bounds measure_meshlet(const meshlet_builder *state, const triangle_batch *batch,
                                            const struct meshopt_Meshlet *made) {
    const uint32_t *vertices = state->new_vertices + made->vertex_offset;
    struct meshopt_Bounds found =
        meshopt_computeMeshletBounds(vertices, state->new_indices + made->triangle_offset, made->triangle_count,
                                     &batch->positions->x, batch->vertices.count, sizeof(ingot_vec3));
    ingot_vec3 center = {found.center[0], found.center[1], found.center[2]};
    if (found.radius == 0) center = batch->positions[vertices[0]];
    ingot_meshlet_bounds bounds = {.center = {unscaled(center.x, batch->scale), unscaled(center.y, batch->scale),
                                              unscaled(center.z, batch->scale)},
                                   .cone_cutoff = 1};
    double radius = 0;
    for (size_t i = 0; i < made->vertex_count; i++) {
        ingot_vec3 position = state->request->positions[batch->vertices.sources[vertices[i]]];
        radius = fmax(radius, vec3_length(vec3_subtract(position, bounds.center)));
    }
    bounds.radius = ingot__safe_radius(radius);
    if (found.radius > 0 && found.cone_cutoff < 1) {
        ingot_vec3 axis = {found.cone_axis[0], found.cone_axis[1], found.cone_axis[2]};
        bounds.cone_axis = vec3_scale(axis, state->request->reverse_winding ? -1.0F : 1.0F);
        bounds.cone_cutoff = found.cone_cutoff;
    }
    return bounds;
}

// Some versions of the library pad each meshlet's indices, which a set does not.
static bool add_meshlet(job *work, meshlet_builder *state, const triangle_batch *batch,
                        const struct meshopt_Meshlet *made) {
    ingot_meshlet_set *set = state->set;
    ingot_meshlet *meshlet = APPEND(&work->scratch, &state->meshlets, ingot_meshlet);
    ingot_meshlet_bounds *bounds = meshlet ? APPEND(&work->scratch, &state->bounds, ingot_meshlet_bounds) : NULL;
    if (!bounds) return false;
    *meshlet = (ingot_meshlet){set->vertex_count, set->index_count, made->vertex_count, made->triangle_count};
    *bounds = measure_meshlet(state, batch, made);
    for (size_t i = 0; i < made->vertex_count; i++)
        state->vertices[set->vertex_count++] = batch->vertices.sources[state->new_vertices[made->vertex_offset + i]];
    memcpy(state->indices + set->index_count, state->new_indices + made->triangle_offset,
           3 * (size_t)made->triangle_count);
    set->index_count += 3 * made->triangle_count;
    set->meshlet_count++;
    return true;
}

static bool reserve_meshlets(job *work, meshlet_builder *state, uint32_t batch_size) {
    const meshlet_request *request = state->request;
    size_t most = meshopt_buildMeshletsBound(batch_size, request->max_vertices, request->max_triangles);
    return (state->vertices = NEW(&work->scratch, uint32_t, request->index_count)) != NULL &&
           (state->indices = NEW(&work->result, uint8_t, request->index_count)) != NULL &&
           (state->new_meshlets = NEW(&work->scratch, struct meshopt_Meshlet, most)) != NULL &&
           (state->new_vertices = NEW(&work->scratch, uint32_t, batch_size)) != NULL &&
           (state->new_indices = NEW(&work->scratch, uint8_t, batch_size + 3 * most)) != NULL;
}

// With large hubs, triangles are taken in the order in which they come.
static bool cut_batch(job *work, meshlet_builder *state, const triangle_batch *batch) {
    uint32_t max_vertices = state->request->max_vertices, max_triangles = state->request->max_triangles;
    bool has_hubs;
    if (!ingot__find_large_hubs(work, &has_hubs, (triangle_list){batch->indices, batch->index_count},
                                batch->vertices.count))
        return false;
    size_t count;
    if (has_hubs) {
        count = meshopt_buildMeshletsScan(state->new_meshlets, state->new_vertices, state->new_indices, batch->indices,
                                          batch->index_count, batch->vertices.count, max_vertices, max_triangles);
    } else {
        count = meshopt_buildMeshlets(state->new_meshlets, state->new_vertices, state->new_indices, batch->indices,
                                      batch->index_count, &batch->positions->x, batch->vertices.count,
                                      sizeof(ingot_vec3), max_vertices, max_triangles, CONE_WEIGHT);
    }
    for (size_t i = 0; i < count; i++) {
        if (!add_meshlet(work, state, batch, &state->new_meshlets[i])) return false;
    }
    return true;
}

static bool build_in_batches(job *work, void *context, MAY_BE_UNUSED size_t index) {
    meshlet_builder *state = context;
    const meshlet_request *request = state->request;
    uint32_t total = request->index_count, batch_count = (total - 1) / BATCH_INDICES + 1;
    uint32_t size = 3 * ((total / 3 - 1) / batch_count + 1);
    const uint32_t *indices = batch_count > 1 ? sort_spatially(work, request) : request->indices;
    triangle_batch batch;
    if (!indices || !reserve_batch(work, &batch, size, request->vertex_count) || !reserve_meshlets(work, state, size))
        return false;
    for (uint32_t done = 0; done < total; done += batch.index_count) {
        if (!fill_batch(work, &batch, request, (triangle_list){indices + done, MIN(size, total - done)})) return false;
        if (!cut_batch(work, state, &batch)) return false;
        if (!job_pace(work, 300 * (uint64_t)batch.index_count)) return false;
    }
    ingot_meshlet_set *set = state->set;
    set->indices = state->indices;
    set->vertices = NEW_COPY(&work->result, uint32_t, state->vertices, set->vertex_count);
    set->bounds = NEW_COPY(&work->result, ingot_meshlet_bounds, state->bounds.items, set->meshlet_count);
    set->meshlets = NEW_COPY(&work->result, ingot_meshlet, state->meshlets.items, set->meshlet_count);
    return set->vertices && set->bounds && set->meshlets;
}

bool ingot__build_meshlets(job *work, ingot_meshlet_set *set, const meshlet_request *request) {
    *set = (ingot_meshlet_set){.max_vertices = request->max_vertices, .max_triangles = request->max_triangles};
    private_scratch own = {0};
    ingot__scratch_enter(work, &own);
    bool is_built = ingot__catch_bad_alloc(work, build_in_batches, &(meshlet_builder){request, .set = set}, 0);
    ingot__scratch_leave(work, &own);
    ingot__pool_release(&own.memory);
    return is_built && job_pace(work, 300 * (uint64_t)request->index_count);
}

#endif
