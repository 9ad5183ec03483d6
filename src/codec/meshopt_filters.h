// The filters of EXT_meshopt_compression and KHR_meshopt_compression.
#ifndef INGOT_CODEC_MESHOPT_FILTERS_H
#define INGOT_CODEC_MESHOPT_FILTERS_H

#include "codec/mesh_codecs.h"

// In place, on elements whose stride suits the filter. Any data gives the same bits everywhere, with or without
// `vectors`.
void ingot__meshopt_unfilter(void *elements, size_t count, size_t stride, meshopt_filter filter, bool vectors);

#ifdef HAVE_X86_KERNELS
// Does the elements that make whole groups of eight, and returns their number. For the exponential filter, the
// elements are single values.
size_t ingot__meshopt_unfilter_avx2(uint8_t *elements, size_t count, size_t stride, meshopt_filter filter);
#endif

// The quaternion filter stores its components times the square root of 2.
#define QUATERNION_RANGE 0.70710678F

#endif
