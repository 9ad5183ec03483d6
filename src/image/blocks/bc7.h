// The BC7 block format, after the BPTC chapter of the Khronos Data Format specification.
//
// A block divides its 4 x 4 texels into one to three subsets. Each subset has two endpoint colours, and each texel an
// index that picks a colour on the line between them. Eight modes share out the 128 bits in different ways.
#ifndef INGOT_IMAGE_BLOCKS_BC7_H
#define INGOT_IMAGE_BLOCKS_BC7_H

#include <stdint.h>

enum {
    BC7_BLOCK_SIZE = 16,
    BC7_MODE_COUNT = 8,
    BC7_PARTITION_COUNT = 64,
    BC7_MAX_ENDPOINTS = 6
};

// A P-bit is one more bit below the stored ones, which all channels of an endpoint have in common.
typedef enum bc7_p_bits {
    BC7_NO_P_BITS,
    BC7_P_BIT_PER_ENDPOINT,
    BC7_P_BIT_PER_SUBSET
} bc7_p_bits;

typedef struct bc7_mode {
    uint8_t subset_count, partition_bits, rotation_bits, selection_bits;
    uint8_t color_bits, alpha_bits;  // Without the P-bit.
    uint8_t p_bits;                  // A bc7_p_bits.
    uint8_t index_bits, second_index_bits;
} bc7_mode;

extern const bc7_mode ingot__bc7_modes[BC7_MODE_COUNT];
// For two and for three subsets. Bits 2 * i and 2 * i + 1 hold the subset of texel i, counted in rows.
extern const uint32_t ingot__bc7_partitions[2][BC7_PARTITION_COUNT];

// The fields of a block, each in a byte of its own.
typedef struct bc7_fields {
    uint8_t mode, partition;
    uint8_t rotation;   // 1, 2 or 3 swaps R, G or B with alpha after interpolation.
    uint8_t selection;  // 1 gives colour the second indices, and alpha the first.
    // RGBA without the P-bit. Subset s has endpoints 2 * s and 2 * s + 1.
    uint8_t endpoints[BC7_MAX_ENDPOINTS][4];
    uint8_t p_bits[BC7_MAX_ENDPOINTS];  // One for each endpoint. Where a subset shares one, both hold it.
    uint8_t indices[16], second_indices[16];
} bc7_fields;

// The subset of each texel, in two bits for each.
static inline uint32_t bc7_subsets(uint32_t subset_count, uint32_t partition) {
    return subset_count == 1 ? 0 : ingot__bc7_partitions[subset_count - 2][partition];
}

// How far from the first endpoint to the second an index of 2, 3 or 4 bits lies, from 0 to 64.
static inline uint32_t bc7_weight(uint32_t index, uint32_t index_bits) {
    uint32_t last = (1U << index_bits) - 1;
    return (64 * index + last / 2) / last;
}

static inline uint8_t bc7_interpolate(uint32_t first, uint32_t second, uint32_t weight) {
    return (uint8_t)(((64 - weight) * first + weight * second + 32) >> 6);
}

// Widens an endpoint's channel of 4 to 8 bits, its P-bit included, to 8.
static inline uint8_t bc7_expand(uint32_t value, uint32_t bits) {
    return (uint8_t)(value << (8 - bits) | value >> (2 * bits - 8));
}

// Any indices will do: where a subset's anchor index has its top bit set, its endpoints are swapped here.
void ingot__bc7_pack(uint8_t encoded[BC7_BLOCK_SIZE], const bc7_fields *fields);

// Writes 16 texels of RGBA in rows. A block of the reserved mode gives zeros.
void ingot__bc7_decode(uint8_t rgba[64], const uint8_t encoded[BC7_BLOCK_SIZE]);

#endif
