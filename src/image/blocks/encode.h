// Encodes RGBA8 as BC1, BC4, BC5, BC7 or ASTC blocks, a band of rows at a time. Bands are independent, so they can be
// encoded on any threads and in any order, and always give the same bytes.
#ifndef INGOT_IMAGE_BLOCKS_ENCODE_H
#define INGOT_IMAGE_BLOCKS_ENCODE_H

#include "base/job.h"
#include "ingot/texture.h"

typedef struct block_encoding {
    ingot_gpu_format format;
    ingot_color_space color_space;
    uint32_t channel;  // For BC4, the one of R, G, B and A to store. BC5 stores R and G.
} block_encoding;

// How many rows of a level this wide make a band that is worth a task and still short: a multiple of 4.
uint32_t ingot__blocks_band_height(ingot_gpu_format format, uint32_t width);

// Writes the ingot__gpu_level_size bytes of a band, or of a whole level. Blocks at the edges repeat the last texels.
bool ingot__blocks_encode(job *work, uint8_t *encoded, ingot_pixel_level band, const block_encoding *encoding);

#endif
