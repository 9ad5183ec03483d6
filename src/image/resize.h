// Changes the size of RGBA images, and keeps the coverage of those that are drawn with an alpha mask.
#ifndef INGOT_IMAGE_RESIZE_H
#define INGOT_IMAGE_RESIZE_H

#include "image/mips.h"

// Replaces a single level by one of another size, in `from`. Texels are mixed by the content, as for mips. Along an
// axis that shrinks, a texel is the mean of the area that it covers; along one that grows, it is interpolated linearly.
bool ingot__resize(ingot_pixels *pixels, arena *from, uint32_t width, uint32_t height, const srgb_tables *srgb);

// The share of an 8-bit level's texels whose alpha is at least `threshold`.
double ingot__alpha_coverage(ingot_pixel_level level, uint32_t threshold);

// Scales the alpha of 8-bit texels so that their coverage is as near to `coverage` as it can be. Averaging alone thins
// out fine shapes, such as leaves or a fence, until they vanish.
void ingot__restore_alpha_coverage(uint8_t *rgba, size_t texel_count, uint32_t threshold, double coverage);

#endif
