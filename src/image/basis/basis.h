// Transcodes Basis Universal's two encodings to what GPUs sample. Written from the BasisLZ appendices of the KTX 2.0
// specification, and the UASTC, ASTC, BPTC, S3TC and ETC chapters of the Khronos Data Format specification.
//
// Each encoding first undoes its entropy coding, level by level. After that any block can be converted by itself, so
// the levels are cut into bands for the threads.
#ifndef INGOT_IMAGE_BASIS_BASIS_H
#define INGOT_IMAGE_BASIS_BASIS_H

#include "base/job.h"
#include "ingot/texture.h"

// The first levels of a KTX2 image on their way to one format.
typedef struct transcoding {
    const ingot_ktx2 *ktx2;  // Of a single 2D image.
    ingot_gpu_format format;
    uint32_t level_count;
    uint8_t *outputs[INGOT_KTX2_MAX_LEVELS];  // Each of ingot__gpu_level_size bytes, at any alignment.
} transcoding;

// To RGBA8, ETC1, ETC2, BC1 or BC7. ETC1 and BC1 leave out the alpha slices.
bool ingot__etc1s_transcode(job *work, const transcoding *target);
// To RGBA8, ASTC or BC7. `levels` are free of supercompression.
bool ingot__uastc_transcode(job *work, const transcoding *target, const uint8_t *const *levels);

static inline size_t blocks_along(uint32_t texel_count) {
    return texel_count / 4 + (texel_count % 4 != 0);
}

// Blocks that lie side by side.
typedef struct block_run {
    uint32_t level;
    size_t first, count;  // Counted in rows from the level's top left.
    uint8_t *out;
    size_t pitch;  // For RGBA8, the bytes from one of the four rows of texels to the next.
} block_run;

// False if a block is invalid.
typedef bool (*run_converter)(const void *source, block_run run);

// Converts every block of the target's levels, and crops RGBA8 at the right and bottom edges.
bool ingot__basis_convert(job *work, const transcoding *target, run_converter convert, const void *source);

// Like ingot__parallel, but on the calling thread alone if the target is small.
bool ingot__basis_spread(job *work, const transcoding *target, size_t count, task_function task, void *context);

#endif
