// Mip chains of RGBA images. Each texel is the mean of the area that it covers in the level before.
#ifndef INGOT_IMAGE_MIPS_H
#define INGOT_IMAGE_MIPS_H

#include "base/job.h"
#include "ingot/image.h"

// The sRGB curve in both directions, for one bit depth. Any number of threads may read it.
typedef struct srgb_tables {
    const float *linear;     // For each code.
    const float *limits;     // For each code, the linear value from which the next code is nearer.
    const uint16_t *starts;  // For each of `step_count` equal steps of linear value, and for 1, its lowest code.
    float step_count;
} srgb_tables;

bool ingot__srgb_tables_make(srgb_tables *tables, arena *from, uint32_t bit_depth);

// Makes pixels->levels a whole chain that starts with the first level as it is. `srgb` is read only for colour.
bool ingot__mips_make(job *work, ingot_pixels *pixels, arena *from, const srgb_tables *srgb);

#endif
