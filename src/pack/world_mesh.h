// The world mesh as a stage of another call.
#ifndef INGOT_PACK_WORLD_MESH_H
#define INGOT_PACK_WORLD_MESH_H

#include "base/job.h"
#include "ingot/surface.h"

// Checks the arguments, holds the job to the model's limits, and fills `mesh` with arrays from `memory`. With
// `base_color_uvs`, each part's UVs are the set that its base colour texture samples.
bool ingot__world_mesh_make(job *work, ingot_world_mesh *mesh, arena *memory, const ingot_model *model,
                            const ingot_world_mesh_options *options, bool base_color_uvs);

#endif
