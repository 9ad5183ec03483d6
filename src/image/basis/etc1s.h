// An ETC1S image as it comes out of BasisLZ. Each block is a pair of indices into two code books.
//
// An endpoint gives each channel four values: a base of 5 bits, plus or minus the two steps of one of eight
// intensities. A selector picks one of the four for each texel, the same in all channels. Alpha is the green of a
// second slice of blocks.
#ifndef INGOT_IMAGE_BASIS_ETC1S_H
#define INGOT_IMAGE_BASIS_ETC1S_H

#include "image/basis/basis.h"

enum {
    ETC1S_RAMP_COUNT = 256
};

// A ramp is the four values of one channel: its base times 8, plus its intensity.
typedef struct etc1s_endpoint {
    uint8_t ramps[3];
} etc1s_endpoint;

typedef struct etc1s_block {
    uint16_t endpoint, selector;
} etc1s_block;

typedef struct etc1s_image {
    const etc1s_endpoint *endpoints;
    const uint32_t *selectors;  // Two bits for each texel, in rows from the lowest. 0 is the darkest value.
    uint32_t endpoint_count, selector_count;
    // Colour and alpha, each with the blocks of all levels in turn. Alpha is NULL if it is absent or not wanted.
    etc1s_block *slices[2];
    size_t level_starts[INGOT_KTX2_MAX_LEVELS], block_count;
} etc1s_image;

// Every index in the result is in range. The slices are in the job's workspace.
bool ingot__basis_lz_decode(job *work, etc1s_image *image, const transcoding *target);

bool ingot__etc1s_to_etc(job *work, const etc1s_image *image, const transcoding *target);
bool ingot__etc1s_to_bc(job *work, const etc1s_image *image, const transcoding *target);

static inline uint8_t etc1s_value(uint32_t ramp, uint32_t selector) {
    static const int16_t steps[8][4] = {{-8, -2, 2, 8},       {-17, -5, 5, 17},    {-29, -9, 9, 29},
                                        {-42, -13, 13, 42},   {-60, -18, 18, 60},  {-80, -24, 24, 80},
                                        {-106, -33, 33, 106}, {-183, -47, 47, 183}};
    int value = (int)((ramp & 0xf8) | ramp >> 5) + steps[ramp & 7][selector];
    return (uint8_t)MIN(MAX(value, 0), 255);
}

// A bit for each of the four values that some texel picks.
static inline uint8_t etc1s_usage(uint32_t selector) {
    uint32_t low = selector & 0x55555555, high = selector >> 1 & 0x55555555;
    return (uint8_t)(((low | high) != 0x55555555) | ((low & ~high) != 0) << 1 | ((high & ~low) != 0) << 2 |
                     ((low & high) != 0) << 3);
}

// Replaces each texel's selector s by indices[s]. `ones` has the lowest bit of each texel's field.
static inline uint64_t etc1s_remap(uint64_t selectors, uint64_t ones, const uint8_t indices[4]) {
    uint64_t low = selectors & ones, high = selectors >> 1 & ones;
    return (ones ^ (low | high)) * indices[0] | (low & ~high) * indices[1] | (high & ~low) * indices[2] |
           (low & high) * indices[3];
}

#endif
