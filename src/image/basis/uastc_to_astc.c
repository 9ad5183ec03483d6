// UASTC to ASTC, which loses nothing: the same endpoints and weights are laid out in ASTC's way.
#include "base/checked.h"
#include "image/basis/uastc.h"

typedef struct astc_writer {
    uint64_t low, high;
    uint32_t position;
} astc_writer;

ALWAYS_INLINE void astc_put(astc_writer *out, uint64_t bits, uint32_t count) {
    if (out->position >= 64) {
        out->high |= bits << (out->position - 64);
    } else {
        out->low |= bits << out->position;
        out->high |= bits >> 1 >> (63 - out->position);
    }
    out->position += count;
}

// The specification says only how to unpack digits. These two give them as one number, the first digit lowest.
static uint32_t astc_unpack_trits(uint32_t packed) {
    uint32_t rest = packed & 31, upper;
    if ((packed >> 2 & 7) == 7) {
        rest = (packed >> 5) << 2 | (packed & 3);
        upper = 2 + 3 * 2;
    } else {
        upper = (packed >> 5 & 3) == 3 ? (packed >> 7) + 3 * 2 : (packed >> 5 & 3) + 3 * (packed >> 7);
    }
    uint32_t low = rest & 3, middle = rest >> 2 & 3, top = rest >> 4;
    if (low == 3) return MIN(middle, 2) + 3 * top + 9 * 2 + 27 * upper;
    return low + (middle == 3 ? 3 * 2 + 9 * 2 : 3 * middle + 9 * top) + 27 * upper;
}

static uint32_t astc_unpack_quints(uint32_t packed) {
    uint32_t rest = packed & 31, last = packed >> 5;
    if ((packed & 6) == 6) {
        if (last == 0) return 4 + 5 * 4 + 25 * (packed & 1 ? 4 : packed >> 3);
        rest = (packed & 0x19) | (last ^ 3) << 1;
        last = 4;
    }
    return ((rest & 7) == 5 ? (rest >> 3) + 5 * 4 : (rest & 7) + 5 * (rest >> 3)) + 25 * last;
}

// Where two codes mean the same, the lower wins. A last group that is not full needs that: its top bits are not stored.
void ingot__astc_digit_tables(uastc_source *source) {
    for (uint32_t packed = 256; packed-- > 0;) source->astc_trits[astc_unpack_trits(packed)] = (uint8_t)packed;
    for (uint32_t packed = 128; packed-- > 0;) source->astc_quints[astc_unpack_quints(packed)] = (uint8_t)packed;
}

// A group's packed digits are dealt out between its values' bits.
ALWAYS_INLINE void put_astc_values(astc_writer *out, const uint8_t *values, const uastc_source *source,
                                   const uastc_mode *mode) {
    static const uint8_t trit_shares[] = {2, 2, 1, 2, 1}, quint_shares[] = {3, 2, 2};
    uint32_t count = 2U * mode->channel_count * mode->subset_count, group_size = mode->radix == 5 ? 3 : 5;
    UNROLLED for (uint32_t first = 0; first < count; first += group_size) {
        uint32_t size = MIN(group_size, count - first), number = 0;
        UNROLLED for (uint32_t i = 0; i < size; i++) {
            number = number * mode->radix + (uint32_t)(values[first + size - 1 - i] >> mode->value_bits);
        }
        uint32_t packed = mode->radix == 5 ? source->astc_quints[number] : source->astc_trits[number];
        UNROLLED for (uint32_t i = 0; i < size; i++) {
            uint32_t share = mode->radix == 1 ? 0 : mode->radix == 5 ? quint_shares[i] : trit_shares[i];
            astc_put(out, values[first + i] & ((1U << mode->value_bits) - 1), mode->value_bits);
            astc_put(out, packed & ((1U << share) - 1), share);
            packed >>= share;
        }
    }
}

static inline uint64_t reverse_64_bits(uint64_t bits) {
    uint64_t mask = UINT64_MAX;
    UNROLLED for (uint32_t step = 0; step < 6; step++) {
        uint32_t width = 32U >> step;
        mask ^= mask << width;
        bits = (bits & mask) << width | (bits >> width & mask);
    }
    return bits;
}

ALWAYS_INLINE void put_astc_mode(astc_writer *out, const uastc_block *parts, const uastc_source *source,
                                 const uastc_mode *mode) {
    uint32_t color_mode = 4U * mode->channel_count - 4;  // Direct grey and alpha, RGB or RGBA.
    astc_put(out, mode->astc_mode, 11);
    astc_put(out, mode->subset_count - 1U, 2);
    if (mode->subset_count > 1) astc_put(out, parts->pattern->astc_seed, 10 + 2);
    astc_put(out, color_mode, 4);

    // ASTC takes a darker second endpoint as a sign for blue contraction. So those change places, and the weights turn.
    uint8_t values[UASTC_MAX_VALUES], flips[3];
    UNROLLED for (uint32_t s = 0; s < mode->subset_count; s++) {
        const uint8_t *from = parts->ends[s][0], *to = parts->ends[s][1];
        uint32_t swaps = mode->channel_count > 2 && from[0] + from[1] + from[2] > to[0] + to[1] + to[2];
        flips[s] = (uint8_t)(swaps * ((1U << mode->weight_bits) - 1));
        UNROLLED for (uint32_t i = 0; i < 2U * mode->channel_count; i++) {
            uint32_t at = 2 * mode->channel_count * s + i;
            values[at] = parts->stored[at ^ swaps];
        }
    }
    put_astc_values(out, values, source, mode);

    // The weights run backwards from the end of the block, and the second plane's channel lies just below them.
    astc_writer weights = {0};
    UNROLLED for (uint32_t i = 0; i < 16; i++) {
        uint32_t flip = flips[mode->subset_count > 1 ? parts->pattern->subsets[i] : 0];
        astc_put(&weights, parts->weights[0][i] ^ flip, mode->weight_bits);
        if (mode->plane_count == 2) astc_put(&weights, parts->weights[1][i] ^ flip, mode->weight_bits);
    }
    out->low |= reverse_64_bits(weights.high);
    out->high |= reverse_64_bits(weights.low);
    out->position = 128 - weights.position - 2;
    if (mode->plane_count == 2) astc_put(out, parts->second_plane, 2);
}

void ingot__uastc_to_astc(uint8_t *out, const uastc_block *parts, const uastc_source *source) {
    astc_writer bits = {0};
    if (parts->mode == UASTC_SOLID_MODE) {
        bits.low = UINT64_C(0xfffffffffffffdfc);  // A void extent of no stated size, in low dynamic range.
        for (uint32_t c = 0; c < 4; c++) bits.high |= (uint64_t)(parts->ends[0][0][c] * 257U) << 16 * c;
    } else {
        FOR_UASTC_MODE(parts->mode, put_astc_mode, &bits, parts, source)
    }
    memcpy(out, &bits.low, 8);
    memcpy(out + 8, &bits.high, 8);
}
