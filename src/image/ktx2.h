// The KTX 2.0 container: its header, level index, format descriptor and keys.
#ifndef INGOT_IMAGE_KTX2_H
#define INGOT_IMAGE_KTX2_H

#include "base/checked.h"
#include "ingot/image.h"

#define KTX2_SIGNATURE "\xabKTX 20\xbb\r\n\x1a\n"

enum {
    BASIS_LZ_HEADER_SIZE = 20,
    BASIS_LZ_ENTRY_SIZE = 20
};

// For a file that has the signature. Returns NULL, or a static phrase that says how it is damaged.
const char *ingot__ktx2_parse(ingot_ktx2 *ktx2, const uint8_t *data, size_t size);

// The value of a key, if it is terminated text; else NULL.
const char *ingot__ktx2_text(const ingot_ktx2 *ktx2, const char *key);

// Whether a Basis Universal image says that it has two channels, and keeps the second in green or in alpha: 'g' or
// 'a'. Otherwise 0.
char ingot__basis_second_channel(const ingot_ktx2 *ktx2);

// An image's flags, then the offset and size within its level of its first slice and of its second.
static inline const uint8_t *basis_lz_slice_entry(const ingot_ktx2 *ktx2, size_t image) {
    return ktx2->global_data + BASIS_LZ_HEADER_SIZE + image * BASIS_LZ_ENTRY_SIZE;
}

static inline bool basis_lz_has_second_slice(const ingot_ktx2 *ktx2) {
    return load_u32(basis_lz_slice_entry(ktx2, 0) + 16) != 0;
}

#endif
