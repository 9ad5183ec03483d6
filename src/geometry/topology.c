// Counts and lists the elements of glTF's seven modes. An ingot_topology's value is the corners of one element.
#include "geometry/topology.h"

#include <assert.h>

ingot_topology ingot__topology_of(ingot_mode mode) {
    if (mode == INGOT_MODE_POINTS) return INGOT_TOPOLOGY_POINTS;
    return mode < INGOT_MODE_TRIANGLES ? INGOT_TOPOLOGY_LINES : INGOT_TOPOLOGY_TRIANGLES;
}

uint64_t ingot__list_length(ingot_mode mode, uint32_t count) {
    uint32_t corners = (uint32_t)ingot__topology_of(mode);
    if (count < corners) return 0;
    if (mode_is_list(mode)) return count - count % corners;
    return (uint64_t)corners * (mode == INGOT_MODE_LINE_LOOP ? count : count - corners + 1);
}

void ingot__convert_to_list(uint32_t *listed, ingot_mode mode, const uint32_t *indices, uint32_t count) {
    assert(!mode_is_list(mode));
    size_t element_count = (size_t)(ingot__list_length(mode, count) / (uint32_t)ingot__topology_of(mode));
    for (size_t i = 0; i < element_count; i++) {
        if (mode == INGOT_MODE_TRIANGLE_STRIP) {
            *listed++ = indices[i];
            *listed++ = indices[i + 1 + i % 2];
            *listed++ = indices[i + 2 - i % 2];
        } else if (mode == INGOT_MODE_TRIANGLE_FAN) {
            *listed++ = indices[i + 1];
            *listed++ = indices[i + 2];
            *listed++ = indices[0];
        } else {
            *listed++ = indices[i];
            *listed++ = indices[i + 1 == count ? 0 : i + 1];
        }
    }
}
