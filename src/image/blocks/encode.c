// Cuts a band of an image into runs of blocks, and hands them to the encoder of their format.
#include "image/blocks/encode.h"

#include "image/blocks/astc.h"
#include "image/blocks/encoders.h"
#include "image/gpu_formats.h"

uint32_t ingot__blocks_band_height(ingot_gpu_format format, uint32_t width) {
    // astcenc builds its tables anew for each band.
    uint32_t texel_count = format == INGOT_GPU_ASTC_4X4 ? THRESHOLD(1 << 18, 1024) : THRESHOLD(1 << 15, 256);
    return 4 * MAX(texel_count / 4 / width, 1);
}

static void load_block_texels(block_texels *texels, ingot_pixel_level band, size_t left, size_t top) {
    for (size_t y = 0; y < 4; y++) {
        const uint8_t *row = (const uint8_t *)band.data + MIN(top + y, band.height - 1) * band.width * 4;
        for (size_t x = 0; x < 4; x++) {
            const uint8_t *texel = row + MIN(left + x, band.width - 1) * 4;
            texels->at[4 * y + x] = float4_from_int4(int4_of(texel[0], texel[1], texel[2], texel[3]));
        }
    }
}

static void encode_block_run(uint8_t *encoded, const block_texels *run, size_t count, const block_encoding *encoding) {
    if (encoding->format == INGOT_GPU_BC7) {
        ingot__bc7_encode(encoded, run, count);
    } else if (encoding->format == INGOT_GPU_BC1) {
        ingot__bc1_encode(encoded, run, count);
    } else if (encoding->format == INGOT_GPU_BC4) {
        ingot__bc4_encode(encoded, 8, run, count, encoding->channel);
    } else {
        assert(encoding->format == INGOT_GPU_BC5);
        ingot__bc4_encode(encoded, 16, run, count, 0);
        ingot__bc4_encode(encoded + 8, 16, run, count, 1);
    }
}

bool ingot__blocks_encode(job *work, uint8_t *encoded, ingot_pixel_level band, const block_encoding *encoding) {
    assert(band.width > 0 && band.height > 0);
    if (encoding->format == INGOT_GPU_ASTC_4X4) return ingot__astc_encode(work, encoded, band, encoding->color_space);
    size_t columns = ((size_t)band.width + 3) / 4, total = columns * (((size_t)band.height + 3) / 4);
    size_t block_size = ingot__gpu_format(encoding->format)->block_size;
    for (size_t first = 0; first < total; first += BLOCK_RUN_LENGTH) {
        block_texels run[BLOCK_RUN_LENGTH];
        size_t count = MIN(total - first, BLOCK_RUN_LENGTH);
        for (size_t i = 0; i < count; i++) {
            load_block_texels(&run[i], band, (first + i) % columns * 4, (first + i) / columns * 4);
        }
        encode_block_run(encoded + first * block_size, run, count, encoding);
    }
    return true;
}
