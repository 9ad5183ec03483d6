// ASTC with blocks of 4 x 4 texels, through astcenc. Without that library both calls fail as unsupported.
#ifndef INGOT_IMAGE_BLOCKS_ASTC_H
#define INGOT_IMAGE_BLOCKS_ASTC_H

#include "base/job.h"
#include "ingot/image.h"

#define HOW_TO_GET_ASTC "install astcenc (Debian: libastcenc-dev) and configure with -DINGOT_WITH_ASTC=ON"

// Encodes tight rows of RGBA8 on the calling thread.
bool ingot__astc_encode(job *work, uint8_t *blocks, ingot_pixel_level level, ingot_color_space color_space);
bool ingot__astc_decode(job *work, uint8_t *rgba, const uint8_t *blocks, uint32_t width, uint32_t height);

#endif
