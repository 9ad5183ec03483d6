// How each ingot_vertex_format stores a value.
#ifndef INGOT_PACK_VERTEX_FORMATS_H
#define INGOT_PACK_VERTEX_FORMATS_H

#include "ingot/pack.h"

// In doubles, which hold every float and every 32-bit integer.
typedef struct vertex_value {
    double components[4];
} vertex_value;

typedef enum format_family {
    FAMILY_FLOATING,
    FAMILY_NORMALIZED,
    FAMILY_INTEGER,
    FAMILY_PACKED,
    FAMILY_OCTAHEDRAL
} format_family;

typedef struct format_info {
    const char *name;
    format_family family;
    uint32_t component_size;
    double min, max;     // The range of values.
    double steps;        // Codes for each unit of value; for a floating format, those that all of 0..1 has.
    double max_integer;  // Every whole number up to it is exact.
} format_info;

// NULL for a value that is no format.
const format_info *ingot__format_info(ingot_vertex_format format);

// The components that an element stores; 0 if it makes no sense.
uint32_t ingot__element_components(const ingot_vertex_element *element);

// Writes `count` values, `stride` bytes apart, and may change them. Returns the number of the first that does not fit,
// or `count`. `are_integers` are identifiers, which must not be rounded.
size_t ingot__encode_values(uint8_t *destination, size_t stride, const ingot_vertex_element *element,
                            vertex_value *values, size_t count, bool are_integers);

#endif
