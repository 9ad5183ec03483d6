// The tables of BC7, and the writing and reading of a block's bits. Every mode stores its fields in the same order, so
// one routine for each direction serves them all.
#include "image/blocks/bc7.h"

#include <assert.h>

#include "base/checked.h"

// clang-format off
const bc7_mode ingot__bc7_modes[BC7_MODE_COUNT] = {
    {3, 4, 0, 0, 4, 0, BC7_P_BIT_PER_ENDPOINT, 3, 0},
    {2, 6, 0, 0, 6, 0, BC7_P_BIT_PER_SUBSET,   3, 0},
    {3, 6, 0, 0, 5, 0, BC7_NO_P_BITS,          2, 0},
    {2, 6, 0, 0, 7, 0, BC7_P_BIT_PER_ENDPOINT, 2, 0},
    {1, 0, 2, 1, 5, 6, BC7_NO_P_BITS,          2, 3},
    {1, 0, 2, 0, 7, 8, BC7_NO_P_BITS,          2, 2},
    {1, 0, 0, 0, 7, 7, BC7_P_BIT_PER_ENDPOINT, 4, 0},
    {2, 6, 0, 0, 5, 5, BC7_P_BIT_PER_ENDPOINT, 2, 0},
};

const uint32_t ingot__bc7_partitions[2][BC7_PARTITION_COUNT] = {
    {
        0x50505050, 0x40404040, 0x54545454, 0x54505040, 0x50404000, 0x55545450, 0x55545040, 0x54504000,
        0x50400000, 0x55555450, 0x55544000, 0x54400000, 0x55555440, 0x55550000, 0x55555500, 0x55000000,
        0x55150100, 0x00004054, 0x15010000, 0x00405054, 0x00004050, 0x15050100, 0x05010000, 0x40505054,
        0x00404050, 0x05010100, 0x14141414, 0x05141450, 0x01155440, 0x00555500, 0x15014054, 0x05414150,
        0x44444444, 0x55005500, 0x11441144, 0x05055050, 0x05500550, 0x11114444, 0x41144114, 0x44111144,
        0x15055054, 0x01055040, 0x05041050, 0x05455150, 0x14414114, 0x50050550, 0x41411414, 0x00141400,
        0x00041504, 0x00105410, 0x10541000, 0x04150400, 0x50410514, 0x41051450, 0x05415014, 0x14054150,
        0x41050514, 0x41505014, 0x40011554, 0x54150140, 0x50505500, 0x00555050, 0x15151010, 0x54540404,
    },
    {
        0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
        0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
        0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
        0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
        0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
        0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
        0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
        0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254,
    },
};

// The anchor texel of the second of two subsets, then those of the second and the third of three.
static const uint8_t BC7_ANCHORS[3][BC7_PARTITION_COUNT] = {
    {
        15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
        15,  2,  8,  2,  2,  8,  8, 15,  2,  8,  2,  2,  8,  8,  2,  2,
        15, 15,  6,  8,  2,  8, 15, 15,  2,  8,  2,  2,  2, 15, 15,  6,
         6,  2,  6,  8, 15, 15,  2,  2, 15, 15, 15, 15, 15,  2,  2, 15,
    },
    {
         3,  3, 15, 15,  8,  3, 15, 15,  8,  8,  6,  6,  6,  5,  3,  3,
         3,  3,  8, 15,  3,  3,  6, 10,  5,  8,  8,  6,  8,  5, 15, 15,
         8, 15,  3,  5,  6, 10,  8, 15, 15,  3, 15,  5, 15, 15, 15, 15,
         3, 15,  5,  5,  5,  8,  5, 10,  5, 10,  8, 13, 15, 12,  3,  3,
    },
    {
        15,  8,  8,  3, 15, 15,  3,  8, 15, 15, 15, 15, 15, 15, 15,  8,
        15,  8, 15,  3, 15,  8, 15,  8,  3, 15,  6, 10, 15, 15, 10,  8,
        15,  3, 15, 10, 10,  8,  9, 10,  6, 15,  8, 15,  3,  6,  6,  8,
        15,  3, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,  3, 15, 15,  8,
    },
};
// clang-format on

// The texel of a subset whose index is stored without its top bit, which is then zero.
static uint32_t bc7_anchor(uint32_t subset_count, uint32_t partition, uint32_t subset) {
    return subset == 0 ? 0 : BC7_ANCHORS[subset_count + subset - 3][partition];
}

// A bit for each texel that is an anchor.
static uint32_t bc7_anchor_mask(uint32_t subset_count, uint32_t partition) {
    uint32_t mask = 0;
    for (uint32_t subset = 0; subset < subset_count; subset++)
        mask |= 1U << bc7_anchor(subset_count, partition, subset);
    return mask;
}

// The 128 bits of a block as a queue. Writing pushes in at the top and reading takes from the bottom.
typedef struct bc7_bits {
    uint64_t low, high;
} bc7_bits;

static inline void bc7_put(bc7_bits *bits, uint64_t value, uint32_t count) {
    assert(count < 64 && value >> count == 0);
    if (count == 0) return;
    bits->low = bits->low >> count | bits->high << (64 - count);
    bits->high = bits->high >> count | value << (64 - count);
}

static inline uint8_t bc7_take(bc7_bits *bits, uint32_t count) {
    uint8_t value = (uint8_t)(bits->low & ((1U << count) - 1));
    bc7_put(bits, 0, count);
    return value;
}

static inline void bc7_put_indices(bc7_bits *bits, const uint8_t *indices, uint32_t index_bits, uint32_t subsets,
                                   uint32_t swapped, uint32_t anchors) {
    uint64_t all = 0;
    uint32_t count = 0, last = (1U << index_bits) - 1;
    for (uint32_t i = 0; i < 16; i++) {
        all |= (uint64_t)(indices[i] ^ (swapped >> (subsets >> 2 * i & 3) & 1) * last) << count;
        count += index_bits - (anchors >> i & 1);
    }
    bc7_put(bits, all, count);
}

void ingot__bc7_pack(uint8_t encoded[BC7_BLOCK_SIZE], const bc7_fields *fields) {
    assert(fields->mode < BC7_MODE_COUNT);
    const bc7_mode *mode = &ingot__bc7_modes[fields->mode];
    uint32_t endpoint_count = 2U * mode->subset_count;

    // A bit for each subset whose endpoints change places, for each set of indices.
    uint32_t swapped[2] = {0};
    for (uint32_t subset = 0; subset < mode->subset_count; subset++) {
        uint32_t anchor = bc7_anchor(mode->subset_count, fields->partition, subset);
        swapped[0] |= (uint32_t)fields->indices[anchor] >> (mode->index_bits - 1) << subset;
    }
    swapped[1] =
        mode->second_index_bits ? (uint32_t)fields->second_indices[0] >> (mode->second_index_bits - 1) : swapped[0];

    bc7_bits bits = {0};
    bc7_put(&bits, 1U << fields->mode, fields->mode + 1U);
    bc7_put(&bits, fields->partition, mode->partition_bits);
    bc7_put(&bits, fields->rotation, mode->rotation_bits);
    bc7_put(&bits, fields->selection, mode->selection_bits);
    for (uint32_t channel = 0; channel < (mode->alpha_bits ? 4U : 3U); channel++) {
        uint32_t swaps = swapped[fields->selection ^ (channel == 3)];
        uint32_t width = channel == 3 ? mode->alpha_bits : mode->color_bits;
        uint64_t all = 0;
        for (uint32_t i = 0; i < endpoint_count; i++) {
            all |= (uint64_t)fields->endpoints[i ^ (swaps >> i / 2 & 1)][channel] << i * width;
        }
        bc7_put(&bits, all, endpoint_count * width);
    }
    for (uint32_t i = 0; mode->p_bits && i < endpoint_count; i += mode->p_bits == BC7_P_BIT_PER_SUBSET ? 2 : 1) {
        bc7_put(&bits, fields->p_bits[i ^ (swapped[0] >> i / 2 & 1)], 1);
    }
    bc7_put_indices(&bits, fields->indices, mode->index_bits, bc7_subsets(mode->subset_count, fields->partition),
                    swapped[0], bc7_anchor_mask(mode->subset_count, fields->partition));
    if (mode->second_index_bits)
        bc7_put_indices(&bits, fields->second_indices, mode->second_index_bits, 0, swapped[1], 1);
    memcpy(encoded, &bits.low, 8);
    memcpy(encoded + 8, &bits.high, 8);
}

static void bc7_unpack(bc7_fields *fields, const uint8_t *encoded) {
    assert(encoded[0] != 0);
    bc7_bits bits = {load_u64(encoded), load_u64(encoded + 8)};
    *fields = (bc7_fields){0};
    while (!bc7_take(&bits, 1)) fields->mode++;
    const bc7_mode *mode = &ingot__bc7_modes[fields->mode];
    uint32_t endpoint_count = 2U * mode->subset_count;
    fields->partition = bc7_take(&bits, mode->partition_bits);
    fields->rotation = bc7_take(&bits, mode->rotation_bits);
    fields->selection = bc7_take(&bits, mode->selection_bits);
    for (uint32_t channel = 0; channel < 4; channel++) {
        uint32_t width = channel == 3 ? mode->alpha_bits : mode->color_bits;
        for (uint32_t i = 0; i < endpoint_count; i++) fields->endpoints[i][channel] = bc7_take(&bits, width);
    }
    for (uint32_t i = 0; mode->p_bits && i < endpoint_count; i++) {
        fields->p_bits[i] = mode->p_bits == BC7_P_BIT_PER_SUBSET && i % 2 ? fields->p_bits[i - 1] : bc7_take(&bits, 1);
    }
    uint32_t anchors = bc7_anchor_mask(mode->subset_count, fields->partition);
    for (uint32_t i = 0; i < 16; i++) fields->indices[i] = bc7_take(&bits, mode->index_bits - (anchors >> i & 1));
    for (uint32_t i = 0; mode->second_index_bits && i < 16; i++) {
        fields->second_indices[i] = bc7_take(&bits, mode->second_index_bits - (i == 0 ? 1U : 0U));
    }
}

static void bc7_expand_endpoints(bc7_fields *fields, const bc7_mode *mode) {
    uint32_t extra = mode->p_bits != BC7_NO_P_BITS;
    for (uint32_t i = 0; i < 2U * mode->subset_count; i++) {
        for (uint32_t channel = 0; channel < 4; channel++) {
            uint32_t width = channel == 3 ? mode->alpha_bits : mode->color_bits;
            uint32_t value = (uint32_t)fields->endpoints[i][channel] << extra | fields->p_bits[i];
            fields->endpoints[i][channel] = width ? bc7_expand(value, width + extra) : 255;
        }
    }
}

void ingot__bc7_decode(uint8_t rgba[64], const uint8_t encoded[BC7_BLOCK_SIZE]) {
    if (encoded[0] == 0) {
        memset(rgba, 0, 64);
        return;
    }
    bc7_fields fields;
    bc7_unpack(&fields, encoded);
    const bc7_mode *mode = &ingot__bc7_modes[fields.mode];
    bc7_expand_endpoints(&fields, mode);
    uint32_t subsets = bc7_subsets(mode->subset_count, fields.partition);
    for (uint32_t i = 0; i < 16; i++, rgba += 4, subsets >>= 2) {
        const uint8_t *first = fields.endpoints[(size_t)2 * (subsets & 3)];
        const uint8_t *second = fields.endpoints[2 * (subsets & 3) + 1];
        uint32_t weights[2];
        weights[0] = bc7_weight(fields.indices[i], mode->index_bits);
        weights[1] =
            mode->second_index_bits ? bc7_weight(fields.second_indices[i], mode->second_index_bits) : weights[0];
        for (uint32_t c = 0; c < 3; c++) rgba[c] = bc7_interpolate(first[c], second[c], weights[fields.selection]);
        rgba[3] = bc7_interpolate(first[3], second[3], weights[!fields.selection]);
        if (fields.rotation) {
            uint8_t alpha = rgba[fields.rotation - 1];
            rgba[fields.rotation - 1] = rgba[3];
            rgba[3] = alpha;
        }
    }
}
