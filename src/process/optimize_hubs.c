// Keeps hubs, which are vertices with very many triangles, from making meshoptimizer's time quadratic.
//
// Its usual ordering scans all the triangles of a cached vertex for each one that it emits, so a mesh with large hubs
// gets its other ordering, which is linear. Its simplifier collapses one edge of a vertex in each pass over the whole
// mesh, so the triangles of large hubs are set aside, and the others are simplified without moving their borders.
#include "process/optimize.h"

#if INGOT_HAVE_MESHOPT

#include <meshoptimizer.h>
#include <string.h>

#include "geometry/sorting.h"

enum {
    FIFO_CACHE_SIZE = 16,
    SCANS_FOR_EACH_INDEX = 64,  // Ten times what a regular mesh needs.
    SMALLEST_HUB = 128,         // Triangles.
    // A larger vertex is still no hub if its triangles times the mesh's indices are within this.
    FREE_STEPS = 1 << 25
};

bool ingot__find_large_hubs(job *work, bool *has_hubs, triangle_list triangles, uint32_t vertex_count) {
    uint32_t *valences = ingot__job_workspace(work, (uint64_t)vertex_count * sizeof *valences);
    if (!valences) return false;
    memset(valences, 0, vertex_count * sizeof *valences);
    uint64_t scans = 0;
    for (size_t i = 0; i < triangles.index_count; i++) scans += valences[triangles.indices[i]]++;
    *has_hubs = scans > (uint64_t)SCANS_FOR_EACH_INDEX * triangles.index_count + FREE_STEPS / 64;
    return true;
}

bool ingot__order_triangles(job *work, uint32_t *indices, uint32_t index_count, uint32_t vertex_count) {
    bool has_hubs;
    if (!ingot__find_large_hubs(work, &has_hubs, (triangle_list){indices, index_count}, vertex_count)) return false;
    if (!has_hubs) {
        meshopt_optimizeVertexCache(indices, indices, index_count, vertex_count);
    } else {
        meshopt_optimizeVertexCacheFifo(indices, indices, index_count, vertex_count, FIFO_CACHE_SIZE);
    }
    return job_pace(work, 100 * (uint64_t)index_count);
}

bool ingot__set_hubs_aside(job *work, triangle_list *triangles, uint32_t *free_count, const ingot_vec3 *positions,
                           uint32_t vertex_count) {
    uint32_t count = *free_count = triangles->index_count, most = MAX((uint32_t)SMALLEST_HUB, FREE_STEPS / count);
    if (count <= most || vertex_count > INT32_MAX) return true;

    // The simplifier takes all vertices at one position for one.
    uint32_t *welded = ingot__job_workspace(work, (vertex_count + weld_slot_count(vertex_count)) * sizeof *welded);
    if (!welded) return false;
    uint32_t *valences = welded + vertex_count, largest = 0;
    ingot__weld(welded, valences, &(weld_stream){positions, 3}, 1, vertex_count);
    memset(valences, 0, vertex_count * sizeof *valences);
    for (size_t i = 0; i < count; i++) {
        uint32_t valence = ++valences[welded[triangles->indices[i]]];
        largest = MAX(largest, valence);
    }
    if (largest <= most) return true;

    uint32_t *sorted = NEW(&work->scratch, uint32_t, count), front = 0, back = count;
    if (!sorted) return false;
    for (const uint32_t *corners = triangles->indices; corners < triangles->indices + count; corners += 3) {
        bool has_hub = false;
        for (size_t k = 0; k < 3; k++) has_hub |= valences[welded[corners[k]]] > most;
        if (has_hub) back -= 3;
        memcpy(sorted + (has_hub ? back : front), corners, 3 * sizeof *corners);
        if (!has_hub) front += 3;
    }
    triangles->indices = sorted;
    *free_count = front;
    return true;
}

#endif
