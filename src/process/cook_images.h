// The work on pixels behind the texture step: decoding, shrinking, making mips, encoding, and measuring the result.
#ifndef INGOT_PROCESS_COOK_IMAGES_H
#define INGOT_PROCESS_COOK_IMAGES_H

#include "base/job.h"
#include "ingot/image.h"
#include "ingot/process.h"

// The differences between the samples that an encoder was given and those that its output decodes to.
typedef struct encoding_error {
    uint64_t sum_of_squares, sample_count;
    uint32_t largest;
} encoding_error;

// One image to make from another.
typedef struct cooking_order {
    uint32_t source;  // The index of the model's image, which passes ingot__image_check.
    uint32_t width, height;
    ingot_texture_encoding encoding;  // Not INGOT_TEXTURES_KEEP.
    bool is_lossless;                 // For WebP.
    ingot_pixel_content content;
    uint32_t channels;         // Those that slots read, as READS_ bits.
    uint32_t alpha_threshold;  // If not zero, the share of texels whose alpha reaches it is kept.

    // The results. `image` starts as a copy of the source, and stays one if nothing is made.
    ingot_image image;
    const char *format_name;  // NULL if nothing was made.
    const char *fault;        // Why the source could not be decoded or encoded, or NULL.
    const char *refusal;      // Why it is PNG and not in the format that was ordered, or NULL.
    encoding_error error;
} cooking_order;

// PNG, JPEG or WebP; KTX2 for blocks.
ingot_image_format ingot__encoding_format(ingot_texture_encoding encoding);

// Fills in the results, on several threads. A bad image fails only its own order.
bool ingot__cook_images(job *work, cooking_order *orders, size_t count);

#endif
