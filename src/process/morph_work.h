// Counts the work that morph targets will cause against the limit on it, before that work is done.
#ifndef INGOT_PROCESS_MORPH_WORK_H
#define INGOT_PROCESS_MORPH_WORK_H

#include "base/job.h"
#include "geometry/surface.h"
#include "ingot/mesh.h"

// For giving each target deltas of generated vectors. `shaded` has its groups, and is not yet the primitive's.
bool ingot__spend_on_shading_targets(job *work, const ingot_primitive *primitive, const shaded_surface *shaded);

// For a step that goes through every delta of the vertices in use.
bool ingot__spend_on_deltas(job *work, const ingot_primitive *primitive);

#endif
