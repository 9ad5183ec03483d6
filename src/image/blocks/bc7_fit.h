// The two searches of the BC7 encoder: for the line that suits a set of texels, and for the partitions that suit a
// block.
#ifndef INGOT_IMAGE_BLOCKS_BC7_FIT_H
#define INGOT_IMAGE_BLOCKS_BC7_FIT_H

#include "image/blocks/bc7.h"
#include "image/blocks/encoders.h"

// How a mode stores a line.
typedef struct line_format {
    uint32_t channel_count;  // 1, 3 or 4.
    uint32_t endpoint_bits;  // Without the P-bit.
    bc7_p_bits p_bits;
    bool needs_odd_ends;  // Both P-bits must be 1, because only that gives an alpha of 255.
    uint32_t index_bits;
} line_format;

// All are whole numbers.
typedef struct fitted_line {
    float4 error;  // The sum of the squared differences between the texels and what they decode to.
    float4 endpoints[2][4], p_bits[2];
    float4 indices[16];
} fitted_line;

// Fits the texels for which `members` is 1 and not 0. Each lane needs at least one.
void ingot__bc7_fit_line(fitted_line *line, const float4 (*channels)[16], const float4 members[16],
                         const line_format *format);

enum {
    RANKED_PARTITIONS = 2
};

// For each lane, the partitions whose subsets lie nearest to lines, the best first.
typedef struct partition_ranking {
    int4 best[RANKED_PARTITIONS];
    int4 best_of_sixteen;  // Mode 0 has only the first sixteen.
} partition_ranking;

// `channel_count` is 3 or 4, and `subset_count` 2 or 3.
partition_ranking ingot__bc7_rank_partitions(const texel_lanes *texels, uint32_t channel_count, uint32_t subset_count);

#endif
