// UASTC to BC7. Each mode has a BC7 mode with the same patterns and nearly the same weights, so what is lost is mostly
// the rounding of the endpoints.
#include "base/checked.h"
#include "image/basis/uastc.h"
#include "image/blocks/bc7.h"

// Rounds an endpoint to `bits` above a given P-bit, and returns its squared error.
ALWAYS_INLINE uint32_t round_above_p_bit(uint8_t rounded[4], const uint8_t rgba[4], uint32_t p_bit, uint32_t bits,
                                         uint32_t channel_count) {
    uint32_t last = (2U << bits) - 1, error = 0;
    UNROLLED for (uint32_t c = 0; c < channel_count; c++) {
        uint32_t code = MIN((rgba[c] * last + 255 * (1 - p_bit)) / 510, last / 2);
        int miss = bc7_expand(2 * code + p_bit, bits + 1) - rgba[c];
        rounded[c] = (uint8_t)code;
        error += (uint32_t)(miss * miss);
    }
    return error;
}

// Alpha counts in the choice of a P-bit like any channel, so an opaque endpoint may get 254 in mode 6.
ALWAYS_INLINE void round_with_p_bits(bc7_fields *fields, const uastc_block *parts, uint32_t subset_count, uint32_t bits,
                                     uint32_t channel_count, bool shares_p_bit) {
    for (uint32_t s = 0; s < subset_count; s++) {
        uint8_t rounded[2][2][4] = {{{0}}};
        uint32_t errors[2][2];
        UNROLLED for (uint32_t i = 0; i < 4; i++) {
            const uint8_t *rgba = parts->ends[parts->pattern->bc7_sources[s]][i / 2];
            errors[i / 2][i % 2] = round_above_p_bit(rounded[i / 2][i % 2], rgba, i % 2, bits, channel_count);
        }
        UNROLLED for (uint32_t end = 0; end < 2; end++) {
            uint32_t other = shares_p_bit ? !end : end;
            uint8_t p_bit = errors[end][1] + errors[other][1] < errors[end][0] + errors[other][0];
            memcpy(fields->endpoints[2 * s + end], rounded[end][p_bit], 4);
            fields->p_bits[2 * s + end] = p_bit;
        }
    }
}

static inline uint8_t round_to_bits(uint32_t value, uint32_t bits) {
    return (uint8_t)((value * ((1U << bits) - 1) + 127) / 255);
}

static void round_for_mode2(bc7_fields *fields, const uastc_block *parts) {
    UNROLLED for (uint32_t i = 0; i < 6; i++) {
        const uint8_t *rgba = parts->ends[parts->pattern->bc7_sources[i / 2]][i % 2];
        UNROLLED for (uint32_t c = 0; c < 3; c++) fields->endpoints[i][c] = round_to_bits(rgba[c], 5);
    }
}

// BC7 gives the second indices to alpha, and then rotates alpha into the channel that is meant.
static void round_for_mode5(bc7_fields *fields, const uastc_block *parts) {
    fields->rotation = (uint8_t)((parts->second_plane + 1) % 4);
    for (uint32_t end = 0; end < 2; end++) {
        const uint8_t *rgba = parts->ends[0][end];
        UNROLLED for (uint32_t c = 0; c < 3; c++) {
            fields->endpoints[end][c] = round_to_bits(rgba[c == parts->second_plane ? 3 : c], 7);
        }
        fields->endpoints[end][3] = rgba[parts->second_plane];
    }
}

// Mode 5 has every colour exactly, a third of the way between two neighbouring codes.
static void solid_in_mode5(bc7_fields *fields, const uint8_t rgba[4]) {
    for (uint32_t c = 0; c < 3; c++) {
        int code = rgba[c] / 2;
        fields->endpoints[0][c] = (uint8_t)code;
        fields->endpoints[1][c] = (uint8_t)(code + rgba[c] % 2 - rgba[c] / 128);
    }
    fields->endpoints[0][3] = fields->endpoints[1][3] = rgba[3];
    memset(fields->indices, 1, sizeof fields->indices);
}

static void convert_weights(uint8_t indices[16], const uint8_t weights[16], const uastc_mode *mode) {
    // By the weight's bits: from 1 to BC7's 2, and from 2, 3 and 5 to its 4.
    static const uint8_t nearest[6][32] = {
        [1] = {0, 3}, [2] = {0, 5, 10, 15}, [3] = {0, 2, 4, 6, 9, 11, 13, 15}, [5] = {0,  0,  1,  1,  2,  2,  3,  3,
                                                                                      4,  4,  5,  5,  6,  6,  6,  7,
                                                                                      8,  9,  9,  9,  10, 10, 11, 11,
                                                                                      12, 12, 13, 13, 14, 14, 15, 15}};
    if (mode->weight_bits == ingot__bc7_modes[mode->bc7_mode].index_bits) {
        memcpy(indices, weights, 16);
    } else {
        UNROLLED for (uint32_t i = 0; i < 16; i++) indices[i] = nearest[mode->weight_bits][weights[i]];
    }
}

void ingot__uastc_to_bc7(uint8_t *out, const uastc_block *parts) {
    const uastc_mode *mode = &UASTC_MODES[parts->mode];
    bc7_fields fields = {.mode = mode->bc7_mode};
    if (parts->mode == UASTC_SOLID_MODE) {
        solid_in_mode5(&fields, parts->ends[0][0]);
        ingot__bc7_pack(out, &fields);
        return;
    }
    switch (mode->bc7_mode) {
    case 1: round_with_p_bits(&fields, parts, 2, 6, 3, true); break;
    case 2: round_for_mode2(&fields, parts); break;
    case 3: round_with_p_bits(&fields, parts, 2, 7, 3, false); break;
    case 5: round_for_mode5(&fields, parts); break;
    case 6: round_with_p_bits(&fields, parts, 1, 7, 4, false); break;
    default: round_with_p_bits(&fields, parts, 2, 5, 4, false); break;
    }
    fields.partition = parts->pattern->bc7_partition;
    convert_weights(fields.indices, parts->weights[0], mode);
    if (mode->plane_count == 2) convert_weights(fields.second_indices, parts->weights[1], mode);
    ingot__bc7_pack(out, &fields);
}
