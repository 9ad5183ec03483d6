// The growing arrays of a flat scene, and the parts of an append that have files of their own.
#ifndef INGOT_PACK_FLAT_SCENE_H
#define INGOT_PACK_FLAT_SCENE_H

#include "base/job.h"
#include "ingot/flat.h"

typedef enum flat_array {
    FLAT_POSITIONS,
    FLAT_VERTICES,
    FLAT_INDICES,
    FLAT_SHAPES,
    FLAT_INSTANCES,
    FLAT_MATERIALS,
    FLAT_TEXTURES,
    FLAT_IMAGES,
    FLAT_LAYERS,
    FLAT_ARRAY_COUNT
} flat_array;

// Makes room for `extra` elements after an array's count, which stays as it is.
bool ingot__flat_reserve(job *work, ingot_flat_scene *scene, flat_array array, uint32_t extra);

// The UV set that each of a flat vertex's two places holds, where it has this material.
void ingot__flat_uv_sets(uint32_t sets[2], const ingot_material *material);

// Appends `materials`, which are the model's or a pose's, with their textures and images, and notes them in `part`.
bool ingot__flat_add_materials(job *work, ingot_flat_scene *scene, ingot_flat_part *part, const ingot_model *model,
                               const ingot_material *materials);

#endif
