// Resizes with a box filter when shrinking and a tent filter when growing. Positions along an axis are whole numbers,
// in units that divide both a source texel and a result texel, so the weights of any ratio are exact.
#include "image/resize.h"

#include "image/texels.h"

// The source texels along one axis that make a result texel. Only the first and the last can be partly in it.
typedef struct resize_span {
    uint32_t first, last;
    float first_weight, inner_weight, last_weight;
} resize_span;

static resize_span resize_span_of(uint64_t index, uint64_t size, uint64_t source_size) {
    if (size > source_size) {
        // The result texel's centre, from that of the first source texel, where a source texel is 2 * size long.
        uint64_t center = MIN(MAX((2 * index + 1) * source_size, size) - size, 2 * size * (source_size - 1));
        uint32_t first = (uint32_t)(center / (2 * size));
        float past = (float)(center % (2 * size)) / (float)(2 * size);
        return (resize_span){first, first + (past > 0), 1 - past, 0, past};
    }
    uint64_t begin = index * source_size, end = begin + source_size, first = begin / size, last = (end - 1) / size;
    float total = (float)source_size;
    return (resize_span){(uint32_t)first, (uint32_t)last, (float)((first + 1) * size - begin) / total,
                         (float)size / total, (float)(end - last * size) / total};
}

ALWAYS_INLINE float resize_weight(const resize_span *span, uint32_t at) {
    if (at == span->first) return span->first_weight;
    return at == span->last ? span->last_weight : span->inner_weight;
}

static float4 resized_texel(ingot_pixel_level source, const resize_span *columns, const resize_span *rows,
                            const texel_format *format) {
    float4 mean = float4_all(0);
    for (uint32_t y = rows->first; y <= rows->last; y++) {
        float4 sum = float4_all(0);
        for (uint32_t x = columns->first; x <= columns->last; x++) {
            float4 texel = load_texel(source.data, (size_t)y * source.width + x, format);
            sum = float4_add_scaled(sum, texel, resize_weight(columns, x));
        }
        mean = float4_add_scaled(mean, sum, resize_weight(rows, y));
    }
    // Rounding in a long sum could take it past the highest code.
    return float4_min(mean, float4_all(format->is_deep ? 65535.0F : 255.0F));
}

bool ingot__resize(ingot_pixels *pixels, arena *from, uint32_t width, uint32_t height, const srgb_tables *srgb) {
    assert(pixels->level_count == 1 && width > 0 && height > 0);
    ingot_pixel_level source = pixels->levels[0];
    if (source.width == width && source.height == height) return true;
    uint64_t size = saturating_multiply((uint64_t)width * height, pixels->bit_depth / 2);
    uint8_t *texels = NEW(from, uint8_t, size);
    ingot_pixel_level *level = texels ? NEW(from, ingot_pixel_level, 1) : NULL;
    resize_span *columns = level ? NEW(from, resize_span, width) : NULL;
    if (!columns) return false;
    for (uint32_t x = 0; x < width; x++) columns[x] = resize_span_of(x, width, source.width);
    texel_format format = {*srgb, pixels->content, pixels->bit_depth == 16};
    for (uint32_t y = 0; y < height; y++) {
        resize_span rows = resize_span_of(y, height, source.height);
        for (uint32_t x = 0; x < width; x++) {
            store_texel(texels, (size_t)y * width + x, resized_texel(source, &columns[x], &rows, &format), &format);
        }
    }
    *level = (ingot_pixel_level){texels, (size_t)size, width, height};
    pixels->levels = level;
    return true;
}

double ingot__alpha_coverage(ingot_pixel_level level, uint32_t threshold) {
    size_t texel_count = (size_t)level.width * level.height, covered = 0;
    for (size_t i = 0; i < texel_count; i++) covered += ((const uint8_t *)level.data)[4 * i + 3] >= threshold;
    return (double)covered / (double)texel_count;
}

// The alpha from which `wanted` texels pass, given how many have at least each alpha. It lies midway between the alphas
// that pass and those that do not, so that a lossy encoder moves few texels across it.
static uint32_t find_covering_alpha(const double *at_least, double wanted) {
    uint32_t first = 1, last = 1;
    for (uint32_t alpha = 2; alpha <= 255; alpha++) {
        if (fabs(at_least[alpha] - wanted) < fabs(at_least[first] - wanted)) first = alpha;
        if (at_least[alpha] == at_least[first]) last = alpha;
    }
    return (first + last) / 2;
}

void ingot__restore_alpha_coverage(uint8_t *rgba, size_t texel_count, uint32_t threshold, double coverage) {
    assert(threshold >= 1 && threshold <= 255);
    double at_least[257] = {0}, wanted = coverage * (double)texel_count;
    for (size_t i = 0; i < texel_count; i++) at_least[rgba[4 * i + 3]]++;
    for (size_t alpha = 256; alpha-- > 0;) at_least[alpha] += at_least[alpha + 1];

    // Large shapes and gradients survive averaging, even with an encoder's small error, and are best left as they are.
    double tolerance = MAX(MIN(wanted, (double)texel_count - wanted) / 20, 1);
    double most = at_least[threshold - 1], fewest = at_least[MIN(threshold + 1, 255)];
    if (most <= wanted + tolerance && fewest >= wanted - tolerance) return;

    uint32_t passing = find_covering_alpha(at_least, wanted);
    // A line takes `passing` to the threshold. It is twice as steep as keeping 0 and 255 requires, since a block
    // encoder gives few bits to an alpha that hardly varies, and its errors would then carry texels across.
    double slope = 2 * MAX((double)threshold / passing, (255.0 - threshold) / MAX(255 - passing, 1));
    uint8_t scaled[256];
    for (uint32_t alpha = 0; alpha < 256; alpha++) {
        double value = threshold + slope * ((double)alpha - passing);
        scaled[alpha] = (uint8_t)MIN(MAX(value, 0), 255);
    }
    scaled[255] = 255;
    for (size_t i = 0; i < texel_count; i++) rgba[4 * i + 3] = scaled[rgba[4 * i + 3]];
}
