// The corners of a triangle list are numbered as its indices are. These step around one triangle.
#ifndef INGOT_GEOMETRY_CORNERS_H
#define INGOT_GEOMETRY_CORNERS_H

#include <stdint.h>

static inline uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t previous_corner(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

#endif
