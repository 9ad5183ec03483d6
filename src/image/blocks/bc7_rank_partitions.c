// Ranks BC7's partitions for a block without fitting any. The squared distance of a subset's texels from their best
// line is the trace of their covariance less its largest eigenvalue. Where the texels are near a line, the Frobenius
// norm is near that eigenvalue, and costs one square root. The covariance comes from sums that are tabled for each row.
#include <float.h>

#include "image/blocks/bc7_fit.h"

enum {
    MAX_MOMENTS = 14  // Four channels, and their ten products.
};

// Sums over a set of texels: of each channel, and then of the product of each pair of channels.
typedef struct texel_moments {
    float4 sums[MAX_MOMENTS];
} texel_moments;

// For each row of a block, the moments of each of the sixteen sets of its texels.
typedef struct row_moments {
    texel_moments of[4][16];
} row_moments;

// The texels are taken relative to the first. All sums are then whole numbers that a float holds exactly.
ALWAYS_INLINE void table_row_moments(row_moments *rows, const texel_lanes *texels, size_t n, size_t moment_count) {
    for (size_t y = 0; y < 4; y++) {
        texel_moments *sets = rows->of[y];
        for (size_t m = 0; m < moment_count; m++) sets[0].sums[m] = float4_all(0);
        for (size_t x = 0; x < 4; x++) {
            float4 own[MAX_MOMENTS], *next = own + n;
            UNROLLED for (size_t c = 0; c < n; c++) {
                own[c] = float4_subtract(texels->channels[c][4 * y + x], texels->channels[c][0]);
                UNROLLED for (size_t d = 0; d <= c; d++) *next++ = float4_multiply(own[c], own[d]);
            }
            for (size_t bit = (size_t)1 << x, set = 0; set < bit; set++) {
                UNROLLED for (size_t m = 0; m < moment_count; m++) {
                    sets[bit + set].sums[m] = float4_add(sets[set].sums[m], own[m]);
                }
            }
        }
    }
}

// A bit for each texel that is in the subset, from two bits for each that name its subset.
static uint32_t subset_members(uint32_t subsets, uint32_t subset) {
    uint32_t differences = subsets ^ subset * 0x55555555U, bits = ~(differences | differences >> 1) & 0x55555555U;
    bits = (bits | bits >> 1) & 0x33333333U;
    bits = (bits | bits >> 2) & 0x0f0f0f0fU;
    bits = (bits | bits >> 4) & 0x00ff00ffU;
    return (bits | bits >> 8) & 0xffffU;
}

// The error that a line through these texels would leave. A little of the spread along the line counts too, since
// indices have few bits.
ALWAYS_INLINE float4 estimate_line_error(const row_moments *rows, uint32_t members, size_t n, size_t moment_count) {
    static const uint8_t bit_counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const uint32_t sets[4] = {members & 15, members >> 4 & 15, members >> 8 & 15, members >> 12};
    float4 sums[MAX_MOMENTS];
    UNROLLED for (size_t m = 0; m < moment_count; m++) {
        sums[m] = float4_add(float4_add(rows->of[0][sets[0]].sums[m], rows->of[1][sets[1]].sums[m]),
                             float4_add(rows->of[2][sets[2]].sums[m], rows->of[3][sets[3]].sums[m]));
    }
    float share = -1 / (float)(bit_counts[sets[0]] + bit_counts[sets[1]] + bit_counts[sets[2]] + bit_counts[sets[3]]);
    float4 trace = float4_all(0), on_diagonal = trace, off_diagonal = trace;
    const float4 *product = sums + n;
    UNROLLED for (size_t c = 0; c < n; c++) {
        float4 minus_mean = float4_scale(sums[c], share);
        UNROLLED for (size_t d = 0; d < c; d++) {
            float4 covariance = float4_add_product(*product++, minus_mean, sums[d]);
            off_diagonal = float4_add_product(off_diagonal, covariance, covariance);
        }
        float4 variance = float4_add_product(*product++, minus_mean, sums[c]);
        trace = float4_add(trace, variance);
        on_diagonal = float4_add_product(on_diagonal, variance, variance);
    }
    return float4_add_scaled(trace, float4_sqrt(float4_add_scaled(on_diagonal, off_diagonal, 2)), -0.98F);
}

// Each score carries its partition in its lowest bits, so that a minimum and a maximum sort both at once.
ALWAYS_INLINE partition_ranking rank_with_channels(const texel_lanes *texels, uint32_t subset_count, size_t n) {
    const size_t moment_count = n + n * (n + 1) / 2;
    const int4 partition_bits = int4_all(BC7_PARTITION_COUNT - 1);
    row_moments rows;
    table_row_moments(&rows, texels, n, moment_count);
    partition_ranking ranking;
    float4 best[RANKED_PARTITIONS];
    for (size_t k = 0; k < RANKED_PARTITIONS; k++) best[k] = float4_all(FLT_MAX);
    for (uint32_t partition = 0; partition < BC7_PARTITION_COUNT; partition++) {
        float4 score = float4_all(1);
        for (uint32_t subset = 0; subset < subset_count; subset++) {
            uint32_t members = subset_members(bc7_subsets(subset_count, partition), subset);
            score = float4_add(score, estimate_line_error(&rows, members, n, moment_count));
        }
        score =
            float4_from_bits(int4_or(int4_and_not(float4_bits(score), partition_bits), int4_all((int32_t)partition)));
        UNROLLED for (size_t k = 0; k < RANKED_PARTITIONS; k++) {
            float4 lower = float4_min(score, best[k]);
            score = float4_max(score, best[k]);
            best[k] = lower;
        }
        if (partition == 15) ranking.best_of_sixteen = int4_and(float4_bits(best[0]), partition_bits);
    }
    for (size_t k = 0; k < RANKED_PARTITIONS; k++) ranking.best[k] = int4_and(float4_bits(best[k]), partition_bits);
    return ranking;
}

partition_ranking ingot__bc7_rank_partitions(const texel_lanes *texels, uint32_t channel_count, uint32_t subset_count) {
    assert((channel_count == 3 || channel_count == 4) && (subset_count == 2 || subset_count == 3));
    return channel_count == 3 ? rank_with_channels(texels, subset_count, 3)
                              : rank_with_channels(texels, subset_count, 4);
}
