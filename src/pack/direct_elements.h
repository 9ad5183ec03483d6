// Short cuts for the commonest elements, whose values need no range check.
#ifndef INGOT_PACK_DIRECT_ELEMENTS_H
#define INGOT_PACK_DIRECT_ELEMENTS_H

#include "pack/vertices.h"

// Where one element of some vertices goes.
typedef struct element_block {
    uint8_t *destination;
    size_t stride;
    const uint32_t *vertices;
    size_t count;
} element_block;

// False if there is no short cut for these values, so that the general way must write them all.
// `map` is NULL unless the attribute is known to be a model's, and so to keep its promises.
bool ingot__pack_directly(element_block block, const ingot_vertex_element *element, const ingot_attribute *attribute,
                          const value_map *map);

#endif
