// Each loop goes from an attribute straight to the bytes. Its last arguments are constants, so that it has no branch on
// the format.
#include "pack/direct_elements.h"

#include "base/lanes.h"

FOLDED bool gather_elements(element_block block, const uint8_t *values, size_t value_size, size_t size) {
    for (size_t i = 0; i < block.count; i++)
        memcpy(block.destination + i * block.stride, values + block.vertices[i] * value_size, size);
    return true;
}

// To 16 bits. A fourth component is 1.
FOLDED bool fit_elements(element_block block, const float *values, const value_map *map, const format_info *format,
                         size_t width, size_t count) {
    // Truncating rounds down only what is positive, so signed codes are shifted for it.
    int32_t shift = format->min < 0 ? (int32_t)format->steps : 0;
    uint16_t one = (uint16_t)format->steps;
    double scale[3], offset[3];
    for (size_t c = 0; c < width; c++) {
        scale[c] = map->scale[c] * format->steps;
        offset[c] = map->offset[c] * format->steps + shift + 0.5;
    }
    for (size_t i = 0; i < block.count; i++) {
        const float *value = values + block.vertices[i] * width;
        uint8_t *to = block.destination + i * block.stride;
        UNROLLED for (size_t c = 0; c < count; c++) {
            uint16_t code = c < width ? (uint16_t)((int32_t)((double)value[c] * scale[c] + offset[c]) - shift) : one;
            memcpy(to + 2 * c, &code, 2);
        }
    }
    return true;
}

ALWAYS_INLINE float4 with_sign_of(float4 magnitude, float4 sign) {
    return float4_from_bits(int4_or(float4_bits(magnitude), int4_and(float4_bits(sign), int4_all(INT32_MIN))));
}

// One component of four directions on the octahedron: `own`, unless they are in its lower half.
ALWAYS_INLINE void store_folded(int32_t codes[4], float4 own, float4 other, mask4 is_lower, float steps) {
    float4 folded = float4_select(is_lower, float4_subtract(float4_all(1), float4_abs(other)), float4_abs(own));
    int4 rounded = float4_truncate(with_sign_of(float4_add_scaled(float4_all(0.5F), folded, steps), own));
    memcpy(codes, &rounded, sizeof rounded);
}

// A model's normals to two components, or its tangents to four. It works on four at a time, in floats.
FOLDED bool fold_elements(element_block block, const float *values, bool flips_sign, size_t width, size_t size) {
    const int32_t steps = size == 1 ? INT8_MAX : INT16_MAX;
    for (size_t first = 0; first < block.count; first += 4) {
        // The last one is repeated to fill the lanes.
        size_t at[4];
        const float *v[4];
        UNROLLED for (size_t k = 0; k < 4; k++) {
            at[k] = MIN(first + k, block.count - 1);
            v[k] = values + block.vertices[at[k]] * width;
        }
        float4 x = float4_of(v[0][0], v[1][0], v[2][0], v[3][0]), y = float4_of(v[0][1], v[1][1], v[2][1], v[3][1]);
        float4 z = float4_of(v[0][2], v[1][2], v[2][2], v[3][2]);
        float4 sum = float4_add(float4_add(float4_abs(x), float4_abs(y)), float4_abs(z));
        x = float4_divide(x, sum);
        y = float4_divide(y, sum);
        int32_t codes[2][4];
        store_folded(codes[0], x, y, float4_less(z, float4_all(0)), (float)steps);
        store_folded(codes[1], y, x, float4_less(z, float4_all(0)), (float)steps);
        UNROLLED for (size_t k = 0; k < 4; k++) {
            uint8_t *to = block.destination + at[k] * block.stride;
            memcpy(to, &codes[0][k], size);
            memcpy(to + size, &codes[1][k], size);
            if (width == 3) continue;
            memset(to + 2 * size, 0, size);
            memcpy(to + 3 * size, &(int32_t){(v[k][3] < 0) != flips_sign ? -steps : steps}, size);
        }
    }
    return true;
}

static bool copy_directly(element_block block, const void *values, size_t value_size, size_t size) {
    switch (size) {
    case 4: return gather_elements(block, values, value_size, 4);
    case 8: return gather_elements(block, values, value_size, 8);
    case 12: return gather_elements(block, values, value_size, 12);
    case 16: return gather_elements(block, values, value_size, 16);
    default: return false;
    }
}

bool ingot__pack_directly(element_block block, const ingot_vertex_element *element, const ingot_attribute *attribute,
                          const value_map *map) {
    const format_info *format = ingot__format_info(element->format);
    const void *values = attribute->data;
    size_t width = attribute->component_count, count = ingot__element_components(element);
    size_t size = format->component_size;
    bool are_floats = attribute->component_type == INGOT_FLOAT;
    bool is_same_type = are_floats
                            ? element->format == INGOT_FORMAT_FLOAT
                            : attribute->component_type == INGOT_UINT16 && element->format == INGOT_FORMAT_UINT16;
    if (is_same_type)
        return !(map && map->is_set) && count <= width && copy_directly(block, values, width * size, count * size);
    if (!map || element->semantic == INGOT_SEMANTIC_CUSTOM) return false;
    if (map->is_plain_fit && size == 2) {
        if (width == 2 && count == 2) return fit_elements(block, values, map, format, 2, 2);
        if (width == 3 && count == 3) return fit_elements(block, values, map, format, 3, 3);
        return width == 3 && count == 4 && !element->default_is_set && fit_elements(block, values, map, format, 3, 4);
    }
    if (format->family != FAMILY_OCTAHEDRAL) return false;
    bool flips = map->scale[3] < 0;  // All that is ever done to a direction.
    if (width == 3 && count == 2)
        return size == 1 ? fold_elements(block, values, flips, 3, 1) : fold_elements(block, values, flips, 3, 2);
    if (width != 4 || count != 4) return false;
    return size == 1 ? fold_elements(block, values, flips, 4, 1) : fold_elements(block, values, flips, 4, 2);
}
