// The signed permutation that takes glTF's axes to those of an ingot_space.
#ifndef INGOT_MODEL_AXES_H
#define INGOT_MODEL_AXES_H

#include "ingot/model.h"

// New component i is sign[i] times old component source[i].
typedef struct axis_map {
    size_t source[3];
    float sign[3];
    float handedness;  // The determinant: -1 for a reflection.
} axis_map;

static inline axis_map axis_map_of(const ingot_space *space) {
    const ingot_axis axes[3] = {space->x, space->y, space->z};
    axis_map map = {{0, 1, 2}, {1, 1, 1}, 1};
    for (size_t i = 0; i < 3; i++) {
        if (axes[i] == INGOT_AXIS_SAME) continue;
        size_t code = (size_t)axes[i] - INGOT_AXIS_POSITIVE_X;
        map.source[i] = code / 2;
        map.sign[i] = code % 2 ? -1.0F : 1.0F;
    }
    bool is_cyclic = (map.source[0] + 1) % 3 == map.source[1];
    map.handedness = map.sign[0] * map.sign[1] * map.sign[2] * (is_cyclic ? 1.0F : -1.0F);
    return map;
}

// Whether the space names each of x, y and z once, as the function below needs.
static inline bool has_three_axes(const ingot_space *space) {
    axis_map map = axis_map_of(space);
    return map.source[0] != map.source[1] && map.source[0] != map.source[2] && map.source[1] != map.source[2];
}

// The map from the axes of one space to those of another.
static inline axis_map axis_map_between(const ingot_space *from, const ingot_space *to) {
    axis_map old = axis_map_of(from), map = axis_map_of(to);
    for (size_t i = 0; i < 3; i++) {
        size_t k = 0;
        while (old.source[k] != map.source[i]) k++;
        map.source[i] = k;
        map.sign[i] *= old.sign[k];
    }
    map.handedness *= old.handedness;
    return map;
}

// Adding zero turns a negative zero into a plain one.
static inline ingot_vec3 axis_map_apply(const axis_map *map, ingot_vec3 v) {
    const float old[3] = {v.x, v.y, v.z};
    return (ingot_vec3){old[map->source[0]] * map->sign[0] + 0.0F, old[map->source[1]] * map->sign[1] + 0.0F,
                        old[map->source[2]] * map->sign[2] + 0.0F};
}

#endif
