// The stages of decoding an image: plan, check, find room, decode. ingot_decode_image runs them for one image, and
// ingot_decode_images for each of a model's.
#ifndef INGOT_IMAGE_DECODE_H
#define INGOT_IMAGE_DECODE_H

#include "base/job.h"
#include "image/mips.h"

// The options of one call, checked and with their defaults filled in.
typedef struct decode_plan {
    ingot_decode_options options;
    srgb_tables srgb;  // Only with `mips`.
} decode_plan;

// Also sets the job's memory limit, whose default follows `encoded_size`. `options` may be NULL.
bool ingot__decode_plan(job *work, decode_plan *plan, const ingot_decode_options *options, uint64_t encoded_size);

// Fails if the image is missing, damaged in its header, or of a format that nothing here decodes. The error's
// `location` is left empty.
bool ingot__image_check(const ingot_image *image, const decode_plan *plan, ingot_error *error);

// The bytes that decoding a checked image needs for its first level: a multiple of 64.
uint64_t ingot__image_room(const ingot_image *image, const decode_plan *plan);

// Decodes the first level of a checked image into `room`. The job fails with INGOT_ERROR_INVALID or
// INGOT_ERROR_UNSUPPORTED if the image is at fault. `content` is left as it is.
bool ingot__image_decode(job *work, ingot_pixels *pixels, void *room, const ingot_image *image,
                         const decode_plan *plan);

// The last two stages at once, for a checked image and with ingot's own decoders. `pixels` brings its `bit_depth`.
bool ingot__decode_to_scratch(job *work, ingot_pixels *pixels, const ingot_image *image);

// Such as "WebP".
const char *ingot__image_format_name(ingot_image_format format);

// The same at 8 bits, into memory that holds the pixels and no more.
bool ingot__image_decode_for_caller(job *work, void *memory, const ingot_image *image, ingot_pixel_content content,
                                    const decode_plan *plan);

// If the job has failed on its memory limit, rewrites the message to name the decode option that raises the limit.
void ingot__decode_explain_limit(job *work);

#endif
