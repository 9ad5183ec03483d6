// The promises of meshlets.
#ifndef INGOT_MODEL_VALIDATE_MESHLET_RULES_H
#define INGOT_MODEL_VALIDATE_MESHLET_RULES_H

#include "model/validate/invariants.h"

// What meshoptimizer takes in all its versions.
static inline bool is_meshlet_size(uint32_t max_vertices, uint32_t max_triangles) {
    return max_vertices >= 3 && max_vertices <= 255 && max_triangles >= 4 && max_triangles <= 512 &&
           max_triangles % 4 == 0;
}

// For a model whose other invariants hold. Like bounds, the meshlets' triangles are not compared with the primitive's:
// they must only be as many, and of its vertices. `region` may be NULL.
bool ingot__check_meshlets(job *work, const ingot_model *model, const array_region *region);

#endif
