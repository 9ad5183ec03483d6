// Decodes a level block by block, and crops the blocks at its right and bottom edges. BC1, BC4 and BC5 follow the S3TC
// and RGTC chapters of the Khronos Data Format specification, rounding to the nearest code where GPUs differ.
#include "image/blocks/decode.h"

#include <assert.h>

#include "base/checked.h"
#include "image/blocks/astc.h"
#include "image/blocks/bc7.h"
#include "image/gpu_formats.h"

typedef void (*block_decoder)(uint8_t rgba[64], const uint8_t *encoded);

static void bc1_decode(uint8_t rgba[64], const uint8_t *encoded) {
    uint32_t ends[2] = {load_u16(encoded), load_u16(encoded + 2)};
    uint8_t palette[4][4] = {{[3] = 255}, {[3] = 255}, {[3] = 255}, {[3] = 255}};
    for (size_t i = 0; i < 2; i++) {
        palette[i][0] = bc7_expand(ends[i] >> 11, 5);
        palette[i][1] = bc7_expand(ends[i] >> 5 & 63, 6);
        palette[i][2] = bc7_expand(ends[i] & 31, 5);
    }
    for (size_t c = 0; c < 3; c++) {
        uint32_t first = palette[0][c], second = palette[1][c];
        palette[2][c] = (uint8_t)(ends[0] > ends[1] ? (2 * first + second + 1) / 3 : (first + second + 1) / 2);
        palette[3][c] = (uint8_t)(ends[0] > ends[1] ? (first + 2 * second + 1) / 3 : 0);
    }
    uint32_t indices = load_u32(encoded + 4);
    for (size_t i = 0; i < 16; i++, indices >>= 2) memcpy(rgba + 4 * i, palette[indices & 3], 4);
}

// Writes every fourth byte.
static void bc4_decode_channel(uint8_t *samples, const uint8_t *encoded) {
    uint32_t first = encoded[0], second = encoded[1];
    uint8_t palette[8] = {encoded[0], encoded[1], [6] = 0, [7] = 255};
    if (first > second) {
        for (uint32_t i = 1; i < 7; i++) palette[i + 1] = (uint8_t)(((7 - i) * first + i * second + 3) / 7);
    } else {
        for (uint32_t i = 1; i < 5; i++) palette[i + 1] = (uint8_t)(((5 - i) * first + i * second + 2) / 5);
    }
    uint64_t indices = load_u64(encoded) >> 16;
    for (size_t i = 0; i < 16; i++, indices >>= 3) samples[4 * i] = palette[indices & 7];
}

static void bc4_decode(uint8_t rgba[64], const uint8_t *encoded) {
    for (size_t i = 0; i < 16; i++) memcpy(rgba + 4 * i, (const uint8_t[]){0, 0, 0, 255}, 4);
    bc4_decode_channel(rgba, encoded);
}

static void bc5_decode(uint8_t rgba[64], const uint8_t *encoded) {
    bc4_decode(rgba, encoded);
    bc4_decode_channel(rgba + 1, encoded + 8);
}

static block_decoder block_decoder_of(ingot_gpu_format format) {
    switch (format) {
    case INGOT_GPU_BC1: return bc1_decode;
    case INGOT_GPU_BC4: return bc4_decode;
    case INGOT_GPU_BC5: return bc5_decode;
    case INGOT_GPU_BC7: return ingot__bc7_decode;
    default: return NULL;
    }
}

bool ingot__blocks_decode(job *work, uint8_t *rgba, const uint8_t *blocks, ingot_gpu_format format, uint32_t width,
                          uint32_t height) {
    assert(format != INGOT_GPU_RGBA8);
    if (format == INGOT_GPU_ASTC_4X4) return ingot__astc_decode(work, rgba, blocks, width, height);
    const gpu_format_info *info = ingot__gpu_format(format);
    block_decoder decode = block_decoder_of(format);
    if (!decode) return FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE, "ingot cannot decode %s blocks", info->name);
    for (size_t y = 0; y < height; y += 4) {
        for (size_t x = 0; x < width; x += 4, blocks += info->block_size) {
            uint8_t texels[64];
            decode(texels, blocks);
            for (size_t row = 0; row < 4 && y + row < height; row++) {
                uint8_t *out = rgba + 4 * ((y + row) * width + x);
                if (x + 4 <= width) {
                    memcpy(out, texels + 16 * row, 16);
                } else {
                    memcpy(out, texels + 16 * row, 4 * (width - x));
                }
            }
        }
    }
    return true;
}
