// The KTX 2.0 container: its header, level index and format descriptor.
#ifndef INGOT_IMAGE_KTX2_H
#define INGOT_IMAGE_KTX2_H

#include "ingot/image.h"

#define KTX2_SIGNATURE "\xabKTX 20\xbb\r\n\x1a\n"

// For a file that has the signature. Returns NULL, or a static phrase that says how it is damaged.
const char *ingot__ktx2_parse(ingot_ktx2 *ktx2, const uint8_t *data, size_t size);

#endif
