// The BC encoders. Most work on four blocks at a time, one in each lane of a float4. Lanes never affect one another,
// and every operation is one that IEEE 754 rounds exactly, so a block's bits depend on its texels alone.
#ifndef INGOT_IMAGE_BLOCKS_ENCODERS_H
#define INGOT_IMAGE_BLOCKS_ENCODERS_H

#include "base/lanes.h"

enum {
    BLOCK_RUN_LENGTH = 64  // The most blocks that one call encodes.
};

// The 16 texels of a block in rows, each as R, G, B and A from 0 to 255.
typedef struct block_texels {
    float4 at[16];
} block_texels;

// Four blocks, by channel and then by texel.
typedef struct texel_lanes {
    float4 channels[4][16];
} texel_lanes;

// An opaque block decodes to an alpha of exactly 255, and a block of one colour to exactly that colour.
void ingot__bc7_encode(uint8_t *encoded, const block_texels *blocks, size_t count);

// Encodes one channel of each block into 8 bytes. These lie `stride` bytes apart, so that two calls can make BC5.
void ingot__bc4_encode(uint8_t *encoded, size_t stride, const block_texels *blocks, size_t count, uint32_t channel);

// Ignores alpha, and never uses the mode with three colours, so a block also serves as the colour of BC3.
void ingot__bc1_encode(uint8_t *encoded, const block_texels *blocks, size_t count);

static inline void texel_lanes_load(texel_lanes *lanes, const block_texels *const blocks[4]) {
    for (size_t i = 0; i < 16; i++) {
        float4x4 texel =
            float4_transpose((const float4[4]){blocks[0]->at[i], blocks[1]->at[i], blocks[2]->at[i], blocks[3]->at[i]});
        lanes->channels[0][i] = texel.x;
        lanes->channels[1][i] = texel.y;
        lanes->channels[2][i] = texel.z;
        lanes->channels[3][i] = texel.w;
    }
}

// To the nearest whole number, for values within two million of zero. A sum this large has no bits for a fraction.
ALWAYS_INLINE float4 float4_nearest(float4 v) {
    const float4 large = float4_all(12582912.0F);
    return float4_subtract(float4_add(v, large), large);
}

ALWAYS_INLINE float4 float4_clamp_up_to(float4 v, float highest) {
    return float4_min(float4_max(v, float4_all(0)), float4_all(highest));
}

#endif
