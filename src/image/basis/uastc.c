// Takes UASTC blocks apart, and decodes them to RGBA8.
#include "image/basis/uastc.h"

#include "base/checked.h"
#include "image/blocks/bc7.h"

// The subset of each texel, and what gives the same division in ASTC and in BC7. The whole block comes first, then the
// patterns of two subsets, those of three, and those of two that BC7 has only among its partitions of three.
static const struct {
    char subsets[17];
    uint16_t astc_seed;
    uint8_t bc7_partition;
} UASTC_PATTERNS[UASTC_PATTERN_COUNT] = {
    {"0000000000000000", 0, 0},    {"0011001100110011", 28, 0},   {"0001000100010001", 20, 1},
    {"1000100010001000", 16, 2},   {"0001001100110111", 29, 3},   {"1111111011101100", 91, 4},
    {"0011011101111111", 9, 5},    {"1110110010000000", 107, 6},  {"1111111011001000", 72, 7},
    {"0000000000010011", 149, 8},  {"1100100000000000", 204, 9},  {"0000000101111111", 50, 10},
    {"1111111111101000", 114, 11}, {"1110100000000000", 496, 12}, {"1111111100000000", 17, 13},
    {"0000111111111111", 78, 14},  {"1111111111110000", 39, 15},  {"1000111011111111", 252, 17},
    {"1111111101110001", 828, 18}, {"0111001100010000", 43, 19},  {"0011000100000000", 156, 20},
    {"0000100011001110", 116, 21}, {"1111111101110011", 210, 22}, {"1000110011001110", 476, 23},
    {"0011000100010000", 273, 24}, {"1111011101110011", 684, 25}, {"0110011001100110", 359, 26},
    {"1111000000001111", 246, 29}, {"1010101010101010", 195, 32}, {"1111000011110000", 694, 33},
    {"1001001101101100", 524, 52}, {"0000000011221122", 260, 4},  {"1111111100002222", 74, 8},
    {"1111000000002222", 32, 9},   {"1111222200000000", 156, 10}, {"1120112011201120", 183, 11},
    {"0112011201120112", 15, 12},  {"0211021102110211", 745, 13}, {"2000200021112111", 0, 20},
    {"2012201220122012", 335, 35}, {"1111000022221111", 902, 36}, {"0022001100110022", 254, 57},
    {"0000111100000000", 36, 10},  {"0010001000100010", 48, 11},  {"1100110010000000", 61, 0},
    {"0000000100110011", 137, 2},  {"1111111100001111", 161, 8},  {"0100010001000100", 183, 13},
    {"0001001111111111", 226, 1},  {"0111001100110011", 281, 33}, {"1100000000111100", 302, 40},
    {"0111011100000000", 307, 20}, {"0000000011101110", 479, 21}, {"1100000000001100", 495, 58},
    {"0111001100000000", 593, 3},  {"0000000111111111", 594, 32}, {"1111111111110110", 605, 59},
    {"1100110011001000", 799, 34}, {"1111111110001000", 812, 20}, {"0011011011001000", 988, 14},
    {"1111011100000000", 993, 31},
};

// ASTC's rule for widening an endpoint's value to 8 bits. Under a digit, the lowest bit mirrors the result.
static uint8_t unquantize_value(uint32_t value, const uastc_mode *mode) {
    uint32_t bits = mode->value_bits, digit = value >> bits, upper = (value & ((1U << bits) - 1)) >> 1, scaled;
    if (mode->radix == 1) return bc7_expand(value, bits);
    switch (bits) {
    case 2: scaled = digit * 93 + upper * 0x116; break;
    case 3: scaled = digit * 26 + (upper << 7 | upper << 1 | upper >> 1); break;
    case 4: scaled = digit * 22 + (upper << 6 | upper); break;
    case 5: scaled = digit * 6 + (upper << 5 | upper >> 3); break;
    default: scaled = digit * 5 + (upper << 4 | upper >> 4); break;
    }
    return (uint8_t)(value & 1 ? 255 - (scaled >> 2) : scaled >> 2);
}

static uint8_t unquantize_weight(uint32_t weight, uint32_t bits) {
    uint32_t repeated = weight << (6 - bits);
    for (uint32_t filled = bits; filled < 6; filled *= 2) repeated |= repeated >> filled;
    return (uint8_t)(repeated + (repeated > 32));
}

static void derive_pattern(uastc_pattern *pattern, size_t index, uint32_t bc7_subset_count) {
    *pattern = (uastc_pattern){.astc_seed = UASTC_PATTERNS[index].astc_seed,
                               .bc7_partition = UASTC_PATTERNS[index].bc7_partition};
    uint32_t seen = 0, in_bc7 = bc7_subsets(bc7_subset_count, pattern->bc7_partition);
    for (uint32_t i = 0; i < 16; i++) {
        uint8_t subset = pattern->subsets[i] = (uint8_t)(UASTC_PATTERNS[index].subsets[i] - '0');
        if (!(seen >> subset & 1)) pattern->anchors |= (uint16_t)(1U << i);
        seen |= 1U << subset;
        pattern->bc7_sources[in_bc7 >> 2 * i & 3] = subset;
    }
}

static void derive_tables(uastc_source *source) {
    memset(source->modes, UASTC_MODE_COUNT, sizeof source->modes);
    size_t pattern = 0;
    for (size_t m = 0; m < UASTC_MODE_COUNT; m++) {
        const uastc_mode *mode = &UASTC_MODES[m];
        for (uint32_t code = mode->code; code < 128; code += 1U << mode->code_bits) source->modes[code] = (uint8_t)m;
        for (uint32_t i = 0; i < (uint32_t)mode->radix << mode->value_bits; i++)
            source->values[m][i] = unquantize_value(i, mode);
        for (; pattern < (size_t)mode->first_pattern + mode->pattern_count; pattern++) {
            derive_pattern(&source->patterns[pattern], pattern, ingot__bc7_modes[mode->bc7_mode].subset_count);
        }
    }
    for (uint32_t bits = 1; bits <= 5; bits++) {
        for (uint32_t i = 0; i < 1U << bits; i++) source->weights[bits][i] = unquantize_weight(i, bits);
    }
    ingot__astc_digit_tables(source);
}

typedef struct uastc_reader {
    uint64_t low, high;
    uint32_t position;
} uastc_reader;

// As many of the next 64 bits as there are.
ALWAYS_INLINE uint64_t uastc_peek(const uastc_reader *in) {
    if (in->position >= 64) return in->high >> (in->position - 64);
    return in->low >> in->position | in->high << 1 << (63 - in->position);
}

ALWAYS_INLINE uint32_t uastc_take(uastc_reader *in, uint32_t count) {
    uint32_t bits = (uint32_t)uastc_peek(in) & ((1U << count) - 1);
    in->position += count;
    return bits;
}

// First come the digits, five trits or three quints to a number, and then each value's bits.
ALWAYS_INLINE void unpack_values(uastc_block *parts, uastc_reader *in, const uastc_source *source,
                                 const uastc_mode *mode) {
    static const uint8_t trit_bits[] = {0, 2, 4, 5, 7, 8};
    uint32_t pair_count = (uint32_t)mode->channel_count * mode->subset_count, per_number = mode->radix == 3 ? 5 : 3;
    uint32_t numbers[4] = {0};
    UNROLLED for (uint32_t i = 0; i < 4; i++) {
        if (mode->radix == 1 || i * per_number >= 2 * pair_count) break;
        numbers[i] = uastc_take(in, mode->radix == 3 ? trit_bits[MIN(2 * pair_count - 5 * i, 5)] : 7);
    }
    UNROLLED for (uint32_t pair = 0; pair < pair_count; pair++) {
        UNROLLED for (uint32_t end = 0; end < 2; end++) {
            uint32_t i = 2 * pair + end, value = uastc_take(in, mode->value_bits), channel = pair % mode->channel_count;
            if (mode->radix > 1) {
                value |= numbers[i / per_number] % mode->radix << mode->value_bits;
                numbers[i / per_number] /= mode->radix;
            }
            parts->stored[i] = (uint8_t)value;
            uint8_t wide = source->values[mode - UASTC_MODES][value],
                    *rgba = parts->ends[pair / mode->channel_count][end];
            rgba[mode->channel_count == 2 ? 3 * channel : channel] = wide;
            if (channel == 0 && mode->channel_count == 2) rgba[1] = rgba[2] = wide;
            if (channel == 0 && mode->channel_count == 3) rgba[3] = 255;
        }
    }
}

ALWAYS_INLINE void read_weights(uastc_block *parts, uastc_reader *in, const uastc_mode *mode) {
    uint32_t anchors = mode->subset_count == 1 ? 1 : parts->pattern->anchors;
    uint64_t bits = uastc_peek(in);
    UNROLLED for (uint32_t i = 0; i < 16; i++) {
        uint32_t width = mode->weight_bits - (anchors >> i & 1);
        // Only weights of five bits take more than 64 in all.
        if (mode->weight_bits == 5 && i == 8) bits = uastc_peek(in);
        UNROLLED for (uint32_t plane = 0; plane < mode->plane_count; plane++) {
            parts->weights[plane][i] = (uint8_t)(bits & ((1U << width) - 1));
            bits >>= width;
            in->position += width;
        }
    }
}

// Leaves the pattern NULL if the mode has none of that number.
ALWAYS_INLINE void unpack_mode(uastc_block *parts, uastc_reader in, const uastc_source *source,
                               const uastc_mode *mode) {
    in.position = (uint32_t)mode->code_bits + mode->hint_bits;
    uint32_t pattern = uastc_take(&in, mode->pattern_bits);
    if (pattern >= mode->pattern_count) return;
    parts->pattern = &source->patterns[mode->first_pattern + pattern];
    parts->second_plane = mode->plane_count == 2 && mode->channel_count > 2 ? uastc_take(&in, 2) : 3;
    unpack_values(parts, &in, source, mode);
    read_weights(parts, &in, mode);
}

static bool unpack_uastc(uastc_block *parts, const uint8_t *bytes, const uastc_source *source) {
    uastc_reader in = {load_u64(bytes), load_u64(bytes + 8), 0};
    parts->mode = source->modes[bytes[0] & 127];
    parts->pattern = NULL;
    if (parts->mode == UASTC_MODE_COUNT) return false;
    if (parts->mode == UASTC_SOLID_MODE) {
        uint32_t color = (uint32_t)(in.low >> UASTC_MODES[UASTC_SOLID_MODE].code_bits);
        memcpy(parts->ends[0][0], &color, sizeof color);
        return true;
    }
    FOR_UASTC_MODE(parts->mode, unpack_mode, parts, in, source)
    return parts->pattern != NULL;
}

// Colours are interpolated in four lanes of 16 bits, in the order R, B, G, A, which one shift folds back to RGBA.
#define UASTC_LANE_BYTES UINT64_C(0x00ff00ff00ff00ff)

static inline uint64_t color_lanes(const uint8_t rgba[4]) {
    return (uint64_t)rgba[0] | (uint64_t)rgba[2] << 16 | (uint64_t)rgba[1] << 32 | (uint64_t)rgba[3] << 48;
}

// ASTC widens the endpoints to 16 bits by repeating them, and keeps the top 8 of the result. Given the weighted sum t
// of the narrow ones, that is (257 * t + 32) >> 14. Like other transcoders, this does so for sRGB too, where the
// specification would fill the low byte with 0x80; the two differ by at most 1.
static inline uint32_t lanes_to_texel(uint64_t sums) {
    uint64_t carries = (sums + UINT64_C(0x0020002000200020)) >> 8 & UASTC_LANE_BYTES;
    uint64_t bytes = (sums + carries) >> 6 & UASTC_LANE_BYTES;
    return (uint32_t)(bytes | bytes >> 24);
}

ALWAYS_INLINE void interpolate_texels(uint8_t *out, size_t pitch, const uastc_block *parts, const uint8_t *weights,
                                      bool has_second_plane) {
    static const uint64_t lane_masks[] = {0xffff, UINT64_C(0xffff) << 32, 0xffffU << 16, UINT64_C(0xffff) << 48};
    uint64_t second = has_second_plane ? lane_masks[parts->second_plane] : 0, starts[3], spans[3], second_span = 0;
    // A span may be negative, and borrow from the lane above. The sum that it goes into never is.
    for (size_t s = 0; s < UASTC_MODES[parts->mode].subset_count; s++) {
        uint64_t from = color_lanes(parts->ends[s][0]), to = color_lanes(parts->ends[s][1]);
        starts[s] = 64 * from;
        spans[s] = (to & ~second) - (from & ~second);
        second_span = (to & second) - (from & second);
    }
    const uint8_t *subsets = parts->pattern->subsets;
    UNROLLED for (size_t i = 0; i < 16; i++) {
        uint64_t sums = starts[subsets[i]] + spans[subsets[i]] * weights[parts->weights[0][i]];
        uint32_t texel = lanes_to_texel(has_second_plane ? sums + second_span * weights[parts->weights[1][i]] : sums);
        memcpy(out + i / 4 * pitch + i % 4 * 4, &texel, sizeof texel);
    }
}

static void uastc_to_texels(uint8_t *out, size_t pitch, const uastc_block *parts, const uastc_source *source) {
    const uastc_mode *mode = &UASTC_MODES[parts->mode];
    if (parts->mode == UASTC_SOLID_MODE) {
        UNROLLED for (size_t i = 0; i < 16; i++) memcpy(out + i / 4 * pitch + i % 4 * 4, parts->ends[0][0], 4);
    } else if (mode->plane_count == 2) {
        interpolate_texels(out, pitch, parts, source->weights[mode->weight_bits], true);
    } else {
        interpolate_texels(out, pitch, parts, source->weights[mode->weight_bits], false);
    }
}

typedef struct uastc_conversion {
    uastc_source source;
    ingot_gpu_format format;
} uastc_conversion;

// Every target takes 16 bytes along a row for each block.
static bool convert_uastc_run(const void *context, block_run run) {
    const uastc_conversion *conversion = context;
    const uastc_source *source = &conversion->source;
    const uint8_t *bytes = source->levels[run.level] + run.first * UASTC_BLOCK_SIZE;
    for (size_t i = 0; i < run.count; i++, bytes += UASTC_BLOCK_SIZE, run.out += 16) {
        uastc_block parts;
        if (!unpack_uastc(&parts, bytes, source)) return false;
        switch (conversion->format) {
        case INGOT_GPU_ASTC_4X4: ingot__uastc_to_astc(run.out, &parts, source); break;
        case INGOT_GPU_BC7: ingot__uastc_to_bc7(run.out, &parts); break;
        default: uastc_to_texels(run.out, run.pitch, &parts, source); break;
        }
    }
    return true;
}

bool ingot__uastc_transcode(job *work, const transcoding *target, const uint8_t *const *levels) {
    assert(target->format & (INGOT_GPU_RGBA8 | INGOT_GPU_ASTC_4X4 | INGOT_GPU_BC7));
    uastc_conversion conversion = {.source.levels = levels, .format = target->format};
    derive_tables(&conversion.source);
    return ingot__basis_convert(work, target, convert_uastc_run, &conversion);
}
