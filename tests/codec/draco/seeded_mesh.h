// Meshes, point clouds and encoder settings that follow from a seed.
#ifndef INGOT_TESTS_CODEC_DRACO_SEEDED_MESH_H
#define INGOT_TESTS_CODEC_DRACO_SEEDED_MESH_H

#include "codec/draco/libdraco.h"

// A number below `bound`.
uint32_t roll(uint64_t *seed, uint32_t bound);

// A surface of `side` by `side` vertices with positions and no other attribute, or a cloud of as many points. It may
// be closed, have handles, holes and several parts, or be no manifold at all.
libdraco_mesh seeded_shape(uint64_t *seed, uint32_t side, bool has_faces);

// Adds an attribute whose values are smooth or noisy, with few seams, many or none.
libdraco_attribute *add_seeded_attribute(uint64_t *seed, libdraco_mesh *mesh, libdraco_kind kind, int data_type,
                                         uint32_t component_count);

// Adds up to `most` attributes of any kind, type, precision and predictor.
void add_seeded_attributes(uint64_t *seed, libdraco_mesh *mesh, uint32_t most);

libdraco_settings seeded_settings(uint64_t *seed);

#endif
