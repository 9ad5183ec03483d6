// Packing any choice of a primitive's vertices, with their values changed on the way.
#ifndef INGOT_PACK_VERTICES_H
#define INGOT_PACK_VERTICES_H

#include "pack/vertex_formats.h"

// Scales and shifts each component. The first two may also mix, as under a texture transform.
typedef struct value_map {
    double scale[4], offset[4];
    double x_from_y, y_from_x;
    bool is_set;        // Otherwise it changes nothing, and need not be applied.
    bool is_plain_fit;  // Components do not mix, and the attribute surely ends within the format's range.
} value_map;

#define IDENTITY_MAP ((value_map){.scale = {1, 1, 1, 1}})

static inline vertex_value mapped_value(const value_map *map, vertex_value value) {
    const double *v = value.components;
    return (vertex_value){{v[0] * map->scale[0] + v[1] * map->x_from_y + map->offset[0],
                           v[1] * map->scale[1] + v[0] * map->y_from_x + map->offset[1],
                           v[2] * map->scale[2] + map->offset[2], v[3] * map->scale[3] + map->offset[3]}};
}

typedef struct vertex_selection {
    const ingot_primitive *primitive;
    const uint32_t *vertices;  // NULL stands for 0, 1, 2 and so on.
    uint32_t first, count;     // A range of those.
    const value_map *maps;     // NULL; or, for a model's primitive, one for each element. Weights have none.
} vertex_selection;

// The layout has been checked and has its stride, and there is room.
bool ingot__pack_some_vertices(uint8_t *destination, const vertex_selection *from, const ingot_vertex_layout *layout,
                               ingot_error *error);

// The attribute that an element stores, or NULL; and what stands in for it and for the components that it lacks.
const ingot_attribute *ingot__element_attribute(const ingot_primitive *primitive, const ingot_vertex_element *element);
vertex_value ingot__default_value(const ingot_vertex_element *element);

#endif
