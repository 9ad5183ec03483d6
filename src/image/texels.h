// Reads a texel into the form in which it can be averaged, and writes it back. That form depends on what the image
// holds.
#ifndef INGOT_IMAGE_TEXELS_H
#define INGOT_IMAGE_TEXELS_H

#include "base/vector.h"
#include "image/mips.h"

typedef struct texel_format {
    srgb_tables srgb;
    ingot_pixel_content content;
    bool is_deep;
} texel_format;

// The channels keep their stored range, except that the R, G and B of colour become linear values from 0 to 1.
ALWAYS_INLINE float4 load_texel(const void *texels, size_t index, const texel_format *format) {
    const uint16_t *deep = (const uint16_t *)texels + (format->is_deep ? 4 * index : 0);
    const uint8_t *bytes = (const uint8_t *)texels + 4 * index;
    int4 codes =
        format->is_deep ? int4_of(deep[0], deep[1], deep[2], deep[3]) : int4_of(bytes[0], bytes[1], bytes[2], bytes[3]);
    if (format->content != INGOT_CONTENT_COLOR) return float4_from_int4(codes);
    const float *linear = format->srgb.linear;
    return float4_of(linear[int4_lane(codes, 0)], linear[int4_lane(codes, 1)], linear[int4_lane(codes, 2)],
                     (float)int4_lane(codes, 3));
}

ALWAYS_INLINE uint32_t linear_to_code(float value, const srgb_tables *srgb) {
    uint32_t code = srgb->starts[(uint32_t)(MIN(value, 1.0F) * srgb->step_count)];
    return code + (value >= srgb->limits[code]);
}

// `middle` is the code of zero. A mean that is too short to have a direction becomes +Z, the surface's own normal.
ALWAYS_INLINE float4 renormalize(float4 codes, float middle) {
    ingot_vec3 v = vec3_subtract(vec3_from_lanes(codes), (ingot_vec3){middle, middle, middle});
    float length = sqrtf(vec3_dot(v, v));
    v = length < 1 ? (ingot_vec3){0, 0, middle} : vec3_scale(v, middle / length);
    return float4_of(v.x + middle, v.y + middle, v.z + middle, float4_lane(codes, 3));
}

ALWAYS_INLINE void store_texel(void *texels, size_t index, float4 value, const texel_format *format) {
    if (format->content == INGOT_CONTENT_NORMALS) value = renormalize(value, format->is_deep ? 32767.5F : 127.5F);
    int4 rounded = float4_truncate(float4_add(value, float4_all(0.5F)));
    for (size_t i = 0; i < 4; i++) {
        bool is_color = format->content == INGOT_CONTENT_COLOR && i < 3;
        uint32_t code =
            is_color ? linear_to_code(float4_lane(value, i), &format->srgb) : (uint32_t)int4_lane(rounded, i);
        if (format->is_deep) {
            ((uint16_t *)texels)[4 * index + i] = (uint16_t)code;
        } else {
            ((uint8_t *)texels)[4 * index + i] = (uint8_t)code;
        }
    }
}

#endif
