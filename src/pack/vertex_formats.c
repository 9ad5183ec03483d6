// The table of vertex formats, and the encoding of values into them: range check, rounding, then the bytes.
#include "pack/vertex_formats.h"

#include "base/checked.h"
#include "base/vector.h"

const format_info *ingot__format_info(ingot_vertex_format format) {
    static const format_info formats[] = {
        [INGOT_FORMAT_FLOAT] = {"FLOAT", FAMILY_FLOATING, 4, -FLT_MAX, FLT_MAX, 1 << 24, 1 << 24},
        [INGOT_FORMAT_HALF] = {"HALF", FAMILY_FLOATING, 2, -65504, 65504, 2048, 2048},
        [INGOT_FORMAT_UNORM8] = {"UNORM8", FAMILY_NORMALIZED, 1, 0, 1, 255, 1},
        [INGOT_FORMAT_SNORM8] = {"SNORM8", FAMILY_NORMALIZED, 1, -1, 1, 127, 1},
        [INGOT_FORMAT_UNORM16] = {"UNORM16", FAMILY_NORMALIZED, 2, 0, 1, 65535, 1},
        [INGOT_FORMAT_SNORM16] = {"SNORM16", FAMILY_NORMALIZED, 2, -1, 1, 32767, 1},
        [INGOT_FORMAT_UINT8] = {"UINT8", FAMILY_INTEGER, 1, 0, UINT8_MAX, 1, UINT8_MAX},
        [INGOT_FORMAT_UINT16] = {"UINT16", FAMILY_INTEGER, 2, 0, UINT16_MAX, 1, UINT16_MAX},
        [INGOT_FORMAT_UINT32] = {"UINT32", FAMILY_INTEGER, 4, 0, UINT32_MAX, 1, UINT32_MAX},
        [INGOT_FORMAT_UNORM_10_10_10_2] = {"UNORM_10_10_10_2", FAMILY_PACKED, 1, 0, 1, 1023, 1},
        [INGOT_FORMAT_SNORM_10_10_10_2] = {"SNORM_10_10_10_2", FAMILY_PACKED, 1, -1, 1, 511, 1},
        [INGOT_FORMAT_OCTAHEDRAL8] = {"OCTAHEDRAL8", FAMILY_OCTAHEDRAL, 1, -1, 1, 127, 1},
        [INGOT_FORMAT_OCTAHEDRAL16] = {"OCTAHEDRAL16", FAMILY_OCTAHEDRAL, 2, -1, 1, 32767, 1},
    };
    return (size_t)format < COUNT_OF(formats) ? &formats[format] : NULL;
}

static bool family_suits(format_family family, ingot_semantic semantic) {
    switch (semantic) {
    case INGOT_SEMANTIC_NORMAL:
    case INGOT_SEMANTIC_TANGENT: return family != FAMILY_INTEGER;
    case INGOT_SEMANTIC_JOINTS: return family == FAMILY_INTEGER || family == FAMILY_FLOATING;
    case INGOT_SEMANTIC_WEIGHTS: return family == FAMILY_NORMALIZED || family == FAMILY_FLOATING;
    case INGOT_SEMANTIC_CUSTOM: return true;
    default: return family != FAMILY_OCTAHEDRAL;
    }
}

uint32_t ingot__element_components(const ingot_vertex_element *element) {
    static const uint8_t natural[] = {
        [INGOT_SEMANTIC_POSITION] = 3, [INGOT_SEMANTIC_NORMAL] = 3, [INGOT_SEMANTIC_TANGENT] = 4,
        [INGOT_SEMANTIC_TEXCOORD] = 2, [INGOT_SEMANTIC_COLOR] = 4,  [INGOT_SEMANTIC_JOINTS] = 4,
        [INGOT_SEMANTIC_WEIGHTS] = 4,  [INGOT_SEMANTIC_CUSTOM] = 1};
    const format_info *format = ingot__format_info(element->format);
    uint32_t count = element->component_count;
    if (!format || (size_t)element->semantic >= COUNT_OF(natural) || count > 4) return 0;
    if (!family_suits(format->family, element->semantic)) return 0;
    if (format->family == FAMILY_PACKED) return count == 0 || count >= 3 ? 4 : 0;
    if (format->family != FAMILY_OCTAHEDRAL) return count ? count : natural[element->semantic];
    if (count == 0) return element->semantic == INGOT_SEMANTIC_TANGENT ? 4 : 2;
    return count % 2 == 0 ? count : 0;
}

uint32_t ingot_vertex_element_size(const ingot_vertex_element *element) {
    uint32_t count = ingot__element_components(element);
    return count ? count * ingot__format_info(element->format)->component_size : 0;
}

// Rounds to a half-precision float, with ties to even. The value must be within its range.
static inline uint32_t half_bits(float value) {
    uint32_t bits = load_u32(&value), sign = bits >> 16 & 0x8000, magnitude = bits & 0x7fffffff;
    if (fabsf(value) < 0x1p-14F) {
        // The floats from one half up are spaced like the subnormal halves, so this sum rounds as it should.
        float shifted = fabsf(value) + 0.5F;
        return sign | (load_u32(&shifted) & 0x7ff);
    }
    magnitude -= (uint32_t)(127 - 15) << 23;
    return sign | (magnitude + 0xfff + (magnitude >> 13 & 1)) >> 13;
}

// In two's complement. Ties go away from zero.
static inline uint32_t nearest_code(double value, double steps) {
    return (uint32_t)(int64_t)(value * steps + copysign(0.5, value));
}

// Projects a direction onto an octahedron, whose lower half is folded outwards (Cigolle and others, 2014).
static vertex_value fold_onto_octahedron(vertex_value direction) {
    const double *v = direction.components;
    double sum = fabs(v[0]) + fabs(v[1]) + fabs(v[2]);
    if (sum == 0) return (vertex_value){{0, 0, 0, v[3]}};
    double x = v[0] / sum, y = v[1] / sum;
    if (v[2] >= 0) return (vertex_value){{x, y, 0, v[3]}};
    return (vertex_value){{copysign(1 - fabs(y), x), copysign(1 - fabs(x), y), 0, v[3]}};
}

static uint32_t packed_bits(const format_info *format, const double *value) {
    uint32_t bits = nearest_code(value[3], format->min < 0 ? 1 : 3) << 30;
    for (uint32_t i = 0; i < 3; i++) bits |= (nearest_code(value[i], format->steps) & 0x3ff) << 10 * i;
    return bits;
}

typedef struct value_limits {
    double min, max;
    double slack;  // How far outside a value may lie, and still be stored as the nearest.
} value_limits;

static inline bool bring_within(double *value, value_limits limits) {
    if (LIKELY(*value >= limits.min && *value <= limits.max)) return true;
    double nearest = *value < limits.min ? limits.min : limits.max, distance = fabs(*value - nearest);
    *value = nearest;
    return distance < limits.slack;
}

// Some values, and where they go.
typedef struct encoding {
    uint8_t *destination;
    size_t stride;
    vertex_value *values;
    size_t count;
    value_limits limits;
    double steps;
} encoding;

// One component of all the values. The last two arguments are constants, so that each format has a loop of its own.
FOLDED size_t encode_sized(encoding some, size_t component, bool is_floating, size_t size) {
    for (size_t i = 0; i < some.count; i++) {
        double value = some.values[i].components[component];
        if (!bring_within(&value, some.limits)) return i;
        float single = (float)value;
        uint32_t bits = !is_floating ? nearest_code(value, some.steps)
                        : size == 4  ? load_u32(&single)
                                     : half_bits(single);
        memcpy(some.destination + i * some.stride + component * size, &bits, size);
    }
    return some.count;
}

static size_t encode_component(const encoding *some, const format_info *format, size_t component) {
    bool is_floating = format->family == FAMILY_FLOATING;
    switch (format->component_size) {
    case 1: return encode_sized(*some, component, false, 1);
    case 2: return is_floating ? encode_sized(*some, component, true, 2) : encode_sized(*some, component, false, 2);
    default: return is_floating ? encode_sized(*some, component, true, 4) : encode_sized(*some, component, false, 4);
    }
}

static size_t encode_packed(encoding some, const format_info *format) {
    for (size_t i = 0; i < some.count; i++) {
        vertex_value value = some.values[i];
        UNROLLED for (size_t c = 0; c < 4; c++) {
            if (!bring_within(&value.components[c], some.limits)) return i;
        }
        memcpy(some.destination + i * some.stride, &(uint32_t){packed_bits(format, value.components)}, 4);
    }
    return some.count;
}

size_t ingot__encode_values(uint8_t *destination, size_t stride, const ingot_vertex_element *element,
                            vertex_value *values, size_t count, bool are_integers) {
    const format_info format = *ingot__format_info(element->format);
    uint32_t component_count = ingot__element_components(element);
    assert(component_count > 0);
    // A value that rounds to the end of the range fits: a unit normal may have a component of 1.0000001.
    value_limits limits = {format.min, are_integers ? format.max_integer : format.max,
                           element->clamp ? DBL_MAX : 0.5 / format.steps};
    encoding some = {destination, stride, values, count, limits, format.steps};
    if (format.family == FAMILY_PACKED) return encode_packed(some, &format);
    for (size_t i = 0; format.family == FAMILY_OCTAHEDRAL && i < count; i++)
        values[i] = fold_onto_octahedron(values[i]);
    for (size_t c = 0; c < component_count; c++) some.count = encode_component(&some, &format, c);
    return some.count;
}
