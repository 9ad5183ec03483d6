// The limits on geometry, which can be checked as soon as the primitives are finished.
#ifndef INGOT_MODEL_VALIDATE_GEOMETRY_LIMITS_H
#define INGOT_MODEL_VALIDATE_GEOMETRY_LIMITS_H

#include "base/job.h"
#include "ingot/ingot.h"

// The vertices and indices of the finished primitives. An array that several share counts once.
bool ingot__count_distinct_geometry(job *work, const ingot_model *model, uint64_t *vertices, uint64_t *indices);

// Holds those to their limits.
bool ingot__check_geometry_limits(job *work, const ingot_model *model, const ingot_limits *limits);

#endif
