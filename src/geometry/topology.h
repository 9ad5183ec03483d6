// Turns strips, fans and loops into lists, with the vertex order of section 3.7.2.1 of the glTF specification.
#ifndef INGOT_GEOMETRY_TOPOLOGY_H
#define INGOT_GEOMETRY_TOPOLOGY_H

#include "ingot/mesh.h"

ingot_topology ingot__topology_of(ingot_mode mode);

static inline bool mode_is_list(ingot_mode mode) {
    return mode == INGOT_MODE_POINTS || mode == INGOT_MODE_LINES || mode == INGOT_MODE_TRIANGLES;
}

// The indices of the whole elements that `count` indices make in a mode.
uint64_t ingot__list_length(ingot_mode mode, uint32_t count);

// For a mode that is no list. `listed` needs room for ingot__list_length entries.
void ingot__convert_to_list(uint32_t *listed, ingot_mode mode, const uint32_t *indices, uint32_t count);

#endif
