// Cutting one list of triangles into meshlets. It needs a build with meshoptimizer.
#ifndef INGOT_PROCESS_MESHLETS_H
#define INGOT_PROCESS_MESHLETS_H

#include "base/job.h"
#include "ingot/mesh.h"

// All that meshlets depend on, so equal requests give equal sets.
typedef struct meshlet_request {
    const uint32_t *indices;
    const ingot_vec3 *positions;
    uint32_t index_count, vertex_count;
    uint32_t max_vertices, max_triangles;
    bool reverse_winding;
} meshlet_request;

// Sets all but the set's primitive and level. Its arrays are in the job's result.
bool ingot__build_meshlets(job *work, ingot_meshlet_set *set, const meshlet_request *request);

#endif
