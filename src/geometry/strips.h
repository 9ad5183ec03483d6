// Orders triangles into long strips, for meshes that are to be compressed.
#ifndef INGOT_GEOMETRY_STRIPS_H
#define INGOT_GEOMETRY_STRIPS_H

#include "base/job.h"

// Works in place and in linear time, in the job's workspace. A triangle keeps its winding, but may start at another
// corner.
bool ingot__order_as_strips(job *work, uint32_t *indices, uint32_t index_count, uint32_t vertex_count);

#endif
