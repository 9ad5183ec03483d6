// Makes mip chains with a box filter. Colour is averaged in linear light, through tables of the sRGB curve, and normals
// are renormalised. Where a size is odd, a smaller texel covers parts of three larger ones, so none is dropped.
#include "image/mips.h"

#include "image/texels.h"

// The sRGB curve of IEC 61966-2-1.
static float srgb_to_linear(double value) {
    return (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}

bool ingot__srgb_tables_make(srgb_tables *tables, arena *from, uint32_t bit_depth) {
    assert(bit_depth == 8 || bit_depth == 16);
    // The curve's slope is below 16, so with 16 steps for each code, a step spans at most two codes.
    uint32_t code_count = 1U << bit_depth, step_count = 16 * code_count;
    float *linear = NEW(from, float, 2 * (size_t)code_count);
    uint16_t *starts = linear ? NEW(from, uint16_t, step_count + 1) : NULL;
    if (!starts) return false;
    float *limits = linear + code_count;
    for (uint32_t code = 0; code < code_count; code++) {
        linear[code] = srgb_to_linear((double)code / (code_count - 1));
        limits[code] = code + 1 < code_count ? srgb_to_linear((code + 0.5) / (code_count - 1)) : FLT_MAX;
    }
    for (uint32_t step = 0, code = 0; step <= step_count; step++) {
        while ((float)step / (float)step_count >= limits[code]) code++;
        starts[step] = (uint16_t)code;
    }
    *tables = (srgb_tables){linear, limits, starts, (float)step_count};
    return true;
}

// The texels along one axis that a smaller texel covers: two, or parts of three where the size is odd.
typedef struct footprint {
    size_t first, count;
    float weights[3];
} footprint;

ALWAYS_INLINE footprint footprint_of(uint32_t index, uint32_t larger_size) {
    if (larger_size == 1) return (footprint){0, 1, {1}};
    if (larger_size % 2 == 0) return (footprint){2 * (size_t)index, 2, {0.5F, 0.5F}};
    uint32_t size = larger_size / 2;
    float total = (float)larger_size;
    return (footprint){
        2 * (size_t)index, 3, {(float)(size - index) / total, (float)size / total, (float)(index + 1) / total}};
}

ALWAYS_INLINE float4 mean_of(ingot_pixel_level larger, footprint columns, footprint rows, const texel_format *format) {
    float4 mean = float4_all(0);
    for (size_t j = 0; j < rows.count; j++) {
        size_t first = (rows.first + j) * larger.width + columns.first;
        float4 sum = float4_scale(load_texel(larger.data, first, format), columns.weights[0]);
        if (columns.count > 1)
            sum = float4_add_scaled(sum, load_texel(larger.data, first + 1, format), columns.weights[1]);
        if (columns.count > 2)
            sum = float4_add_scaled(sum, load_texel(larger.data, first + 2, format), columns.weights[2]);
        mean = float4_add_scaled(mean, sum, rows.weights[j]);
    }
    return mean;
}

ALWAYS_INLINE void shrink_as(void *texels, ingot_pixel_level larger, uint32_t y, texel_format format) {
    uint32_t width = MAX(larger.width / 2, 1);
    bool is_even = (larger.width | larger.height) % 2 == 0;
    for (uint32_t x = 0; x < width; x++) {
        float4 mean = is_even ? mean_of(larger, footprint_of(x, 2), footprint_of(y, 2), &format)
                              : mean_of(larger, footprint_of(x, larger.width), footprint_of(y, larger.height), &format);
        store_texel(texels, (size_t)y * width + x, mean, &format);
    }
}

// Each 8-bit content is passed as a constant, so that the compiler makes a loop without branches for it.
static void shrink_row(void *texels, ingot_pixel_level larger, uint32_t y, texel_format format) {
    if (format.is_deep) {
        shrink_as(texels, larger, y, format);
    } else if (format.content == INGOT_CONTENT_COLOR) {
        shrink_as(texels, larger, y, (texel_format){.srgb = format.srgb, .content = INGOT_CONTENT_COLOR});
    } else if (format.content == INGOT_CONTENT_NORMALS) {
        shrink_as(texels, larger, y, (texel_format){.content = INGOT_CONTENT_NORMALS});
    } else {
        shrink_as(texels, larger, y, (texel_format){.content = INGOT_CONTENT_DATA});
    }
}

bool ingot__mips_make(job *work, ingot_pixels *pixels, arena *from, const srgb_tables *srgb) {
    ingot_pixel_level level = pixels->levels[0];
    assert(level.width > 0 && level.height > 0);
    assert(pixels->content != INGOT_CONTENT_COLOR || srgb->linear);
    uint32_t count = 32 - LEADING_ZEROS_32(level.width | level.height);
    ingot_pixel_level *levels = NEW(from, ingot_pixel_level, count);
    if (!levels) return false;
    levels[0] = level;
    for (uint32_t i = 1; i < count; i++) {
        level.width = MAX(level.width / 2, 1);
        level.height = MAX(level.height / 2, 1);
        level.size = (size_t)level.width * level.height * (pixels->bit_depth / 2);
        uint8_t *texels = NEW(from, uint8_t, level.size);
        if (!texels) return false;
        for (uint32_t y = 0; y < level.height; y++) {
            shrink_row(texels, levels[i - 1], y, (texel_format){*srgb, pixels->content, pixels->bit_depth == 16});
            if (!job_pace(work, 10 * (uint64_t)level.width)) return false;
        }
        level.data = texels;
        levels[i] = level;
    }
    pixels->levels = levels;
    pixels->level_count = count;
    return true;
}
