// Makes a KTX 2.0 file around levels of blocks, which are then encoded straight into it.
#ifndef INGOT_IMAGE_KTX2_WRITE_H
#define INGOT_IMAGE_KTX2_WRITE_H

#include "image/blocks/encode.h"

typedef struct ktx2_file {
    uint8_t *data;
    size_t size;
    uint8_t *levels[INGOT_KTX2_MAX_LEVELS];  // Where each level's blocks go, aligned to the size of a block.
} ktx2_file;

// Allocates the file and writes all of it but the blocks. Only the sizes of `pixels` are read.
bool ingot__ktx2_start_file(ktx2_file *file, arena *from, const ingot_pixels *pixels, const block_encoding *encoding,
                            bool has_alpha);

#endif
