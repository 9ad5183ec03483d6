// The limits on geometry, which can be checked as soon as the primitives are finished.
#ifndef INGOT_MODEL_VALIDATE_GEOMETRY_LIMITS_H
#define INGOT_MODEL_VALIDATE_GEOMETRY_LIMITS_H

#include "base/job.h"
#include "ingot/ingot.h"

// Holds the finished primitives to the limits on vertices and indices. An array that several share counts once.
bool ingot__check_geometry_limits(job *work, const ingot_model *model, const ingot_limits *limits);

#endif
