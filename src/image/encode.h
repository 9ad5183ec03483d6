// Encodes RGBA as a PNG, JPEG or WebP file, with as much care as its content needs.
#ifndef INGOT_IMAGE_ENCODE_H
#define INGOT_IMAGE_ENCODE_H

#include "base/job.h"
#include "ingot/image.h"

typedef struct file_encoding {
    ingot_image_format format;
    bool has_alpha;    // Never for JPEG.
    bool is_lossless;  // For WebP.
} file_encoding;

// NULL if this build writes that format, else how to get one that does.
const char *ingot__missing_encoder(ingot_image_format format);

// The longest side that a file of that format can have.
uint32_t ingot__largest_side(ingot_image_format format);

bool ingot__has_alpha(ingot_pixel_level level, uint32_t bit_depth);

// Encodes the first level, which has 16 bits only for PNG. `image` describes the pixels' source, if they have one, and
// then the new file, which is in the job's result; its labels stay. It takes scratch memory of about twice the pixels.
bool ingot__image_encode(job *work, ingot_image *image, const ingot_pixels *pixels, const file_encoding *encoding);

// Gives `image` the bytes of a file that was just written, and the fields that follow from them.
void ingot__image_set_bytes(ingot_image *image, const uint8_t *data, size_t size);

// What ingot__image_encode calls. The last two exist only in a build that has their library. A sink that fails may set
// the job's error, which is then kept.
bool ingot__png_encode(job *work, ingot_sink sink, const void *pixels, uint32_t width, uint32_t height,
                       const ingot_png_options *options);
bool ingot__jpeg_encode(job *work, ingot_sink sink, ingot_pixel_level level, ingot_pixel_content content);
bool ingot__webp_encode(job *work, ingot_sink sink, ingot_pixel_level level, ingot_pixel_content content,
                        bool is_lossless);

#endif
