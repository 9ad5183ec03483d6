// Decodes BC1, BC4, BC5, BC7 and ASTC blocks to RGBA8, as a GPU does.
#ifndef INGOT_IMAGE_BLOCKS_DECODE_H
#define INGOT_IMAGE_BLOCKS_DECODE_H

#include "base/job.h"
#include "ingot/texture.h"

// Decodes one level of ingot__gpu_level_size bytes to tight rows. BC4 gives (r, 0, 0, 255), and BC5 (r, g, 0, 255).
// ETC fails as unsupported, and so does ASTC in a build without astcenc.
bool ingot__blocks_decode(job *work, uint8_t *rgba, const uint8_t *blocks, ingot_gpu_format format, uint32_t width,
                          uint32_t height);

#endif
