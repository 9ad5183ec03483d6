// UASTC blocks, taken apart into their fields.
//
// UASTC is a subset of ASTC 4 x 4 in a simpler layout. A block has one of 19 modes. A pattern divides its texels into
// up to three subsets, each with two endpoints, and a weight puts each texel between its subset's two. In a mode with
// two planes, one channel has weights of its own.
#ifndef INGOT_IMAGE_BASIS_UASTC_H
#define INGOT_IMAGE_BASIS_UASTC_H

#include "image/basis/basis.h"

enum {
    UASTC_BLOCK_SIZE = 16,
    UASTC_MODE_COUNT = 19,
    UASTC_SOLID_MODE = 8,
    UASTC_PATTERN_COUNT = 61,
    UASTC_MAX_VALUES = 18
};

typedef struct uastc_mode {
    uint8_t code, code_bits;
    uint8_t hint_bits;      // They serve UASTC's conversion to BC1 and ETC, which is not done here.
    uint8_t channel_count;  // 2: grey and alpha. 3: RGB. 4: RGBA.
    uint8_t subset_count, plane_count, weight_bits;
    uint8_t value_bits, radix;  // An endpoint's value has that many bits, below a digit in that base: 3, 5 or just 1.
    uint8_t pattern_bits, first_pattern, pattern_count;
    uint8_t bc7_mode;
    uint16_t astc_mode;
} uastc_mode;

// clang-format off
static const uastc_mode UASTC_MODES[UASTC_MODE_COUNT] = {
    // code      hints  channels, subsets, planes, weights
    //                               values patterns    BC7 ASTC
    {0x01, 4,    15,    3, 1, 1, 4,  6, 3,  0,  0,  1,  6,  578},
    {0x35, 6,    15,    3, 1, 1, 2,  8, 1,  0,  0,  1,  3,  66},
    {0x1d, 5,    15,    3, 2, 1, 3,  4, 1,  5,  1, 30,  1,  83},
    {0x03, 5,    15,    3, 3, 1, 2,  2, 3,  4, 31, 11,  2,  66},
    {0x13, 5,    15,    3, 2, 1, 2,  3, 5,  5,  1, 30,  3,  66},
    {0x0b, 5,    15,    3, 1, 1, 3,  8, 1,  0,  0,  1,  6,  83},
    {0x1b, 5,    15,    3, 1, 2, 2,  5, 5,  0,  0,  1,  5,  1090},
    {0x07, 5,    15,    3, 2, 1, 2,  3, 5,  5, 42, 19,  2,  66},
    {0x17, 5,     0,    4, 0, 0, 0,  8, 1,  0,  0,  1,  5,  0},
    {0x0f, 5,    23,    4, 2, 1, 2,  4, 1,  5,  1, 30,  7,  66},
    {0x02, 3,    17,    4, 1, 1, 4,  4, 3,  0,  0,  1,  6,  578},
    {0x00, 2,    17,    4, 1, 2, 2,  4, 3,  0,  0,  1,  5,  1090},
    {0x06, 3,    17,    4, 1, 1, 3,  6, 3,  0,  0,  1,  6,  83},
    {0x1f, 5,    23,    4, 1, 2, 1,  8, 1,  0,  0,  1,  5,  1089},
    {0x0d, 5,    23,    4, 1, 1, 2,  8, 1,  0,  0,  1,  6,  66},
    {0x05, 7,    23,    2, 1, 1, 4,  8, 1,  0,  0,  1,  6,  578},
    {0x15, 6,    23,    2, 2, 1, 2,  8, 1,  5,  1, 30,  7,  66},
    {0x25, 6,    23,    2, 1, 2, 2,  8, 1,  0,  0,  1,  5,  1090},
    {0x09, 4,    15,    3, 1, 1, 5,  5, 1,  0,  0,  1,  6,  595},
};
// clang-format on

typedef struct uastc_pattern {
    uint8_t subsets[16];
    uint16_t anchors;  // A bit for the first texel of each subset, whose weight is stored without its top bit.
    uint16_t astc_seed;
    uint8_t bc7_partition;
    uint8_t bc7_sources[3];  // For each subset of that partition, the one here that covers it.
} uastc_pattern;

// One image's levels, and tables that take a few microseconds to derive.
typedef struct uastc_source {
    const uint8_t *const *levels;
    uint8_t modes[128];  // By a block's first seven bits.
    uastc_pattern patterns[UASTC_PATTERN_COUNT];
    uint8_t values[UASTC_MODE_COUNT][256];      // What each stored value of an endpoint stands for.
    uint8_t weights[6][32];                     // By their bits: what each stands for, from 0 to 64.
    uint8_t astc_trits[243], astc_quints[125];  // How ASTC packs five digits in base 3, and three in base 5.
} uastc_source;

typedef struct uastc_block {
    uint32_t mode;
    const uastc_pattern *pattern;
    uint32_t second_plane;             // Its channel.
    uint8_t stored[UASTC_MAX_VALUES];  // By subset, channel and endpoint. Not for a solid block.
    uint8_t ends[3][2][4];             // RGBA by subset and endpoint. A solid block has only the first.
    uint8_t weights[2][16];            // As stored, by plane and texel.
} uastc_block;

void ingot__astc_digit_tables(uastc_source *source);
void ingot__uastc_to_astc(uint8_t *out, const uastc_block *parts, const uastc_source *source);
void ingot__uastc_to_bc7(uint8_t *out, const uastc_block *parts);

// A switch that calls `function(..., mode)` with the mode as a constant, so that an inlined function's loops and shifts
// are worked out for each one by the compiler.
#define UASTC_CASE(mode, function, ...)            \
    case mode:                                     \
        function(__VA_ARGS__, &UASTC_MODES[mode]); \
        break;
#define UASTC_CASES(a, b, c, ...) UASTC_CASE(a, __VA_ARGS__) UASTC_CASE(b, __VA_ARGS__) UASTC_CASE(c, __VA_ARGS__)
#define FOR_UASTC_MODE(mode, ...)            \
    switch (mode) {                          \
        UASTC_CASES(0, 1, 2, __VA_ARGS__)    \
        UASTC_CASES(3, 4, 5, __VA_ARGS__)    \
        UASTC_CASES(6, 7, 9, __VA_ARGS__)    \
        UASTC_CASES(10, 11, 12, __VA_ARGS__) \
        UASTC_CASES(13, 14, 15, __VA_ARGS__) \
        UASTC_CASES(16, 17, 18, __VA_ARGS__) \
    default: assert(false);                  \
    }

#endif
