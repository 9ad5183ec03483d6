// Tells an image's format and size from its bytes, without decoding it and without any library.
#ifndef INGOT_IMAGE_PROBE_H
#define INGOT_IMAGE_PROBE_H

#include "ingot/material.h"

// Sets format, width, height, bit_depth and has_alpha from `data` and `size`. Returns NULL, or for a known format that
// is damaged or cut short, a static phrase that says how, such as "it ends within a chunk".
const char *ingot__image_probe(ingot_image *image);

// For a JPEG or PNG image that the probe found sound: whether it lacks its end marker, as a download that stopped does.
// Only decoding can tell whether any pixels are missing.
bool ingot__image_lacks_end(const ingot_image *image);

bool ingot__is_lossless_webp(const ingot_image *image);

// The part of ingot__image_probe for AVIF.
bool ingot__is_avif(const uint8_t *data, size_t size);
const char *ingot__avif_probe(ingot_image *image);

#endif
