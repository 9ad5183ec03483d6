// The stages of making one image a texture: choose its format, then fill in its levels. ingot_transcode_image runs them
// for one image, and ingot_slot_textures for those of a model's slots.
#ifndef INGOT_IMAGE_TEXTURE_H
#define INGOT_IMAGE_TEXTURE_H

#include "image/decode.h"
#include "ingot/texture.h"

// What to make a texture of, and for what device.
typedef struct texture_request {
    const ingot_image *image;
    ingot_pixel_content content;
    uint32_t formats;
    const decode_plan *plan;
} texture_request;

// Like ingot__decode_plan, but refuses a depth of 16 bits.
bool ingot__texture_plan(job *work, decode_plan *plan, const ingot_decode_options *options, uint64_t encoded_size);

// Describes the texture, and points to the levels if they can be borrowed. Allocates nothing.
bool ingot__texture_describe(ingot_gpu_texture *texture, const texture_request *request, ingot_error *error);

// Makes a described texture's levels in `memory`, or in the job's result if that is NULL. The job fails with
// INGOT_ERROR_INVALID or INGOT_ERROR_UNSUPPORTED if the image is at fault.
bool ingot__texture_fill(job *work, ingot_gpu_texture *texture, uint8_t *memory, const texture_request *request);

#endif
