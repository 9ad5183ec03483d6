// One decoder for each image format. All but KTX2's exist only in a build that has their library.
#ifndef INGOT_IMAGE_DECODERS_H
#define INGOT_IMAGE_DECODERS_H

#include "base/job.h"
#include "image/png/format.h"
#include "ingot/image.h"

enum {
    RGBA_CHANNELS = 4,
    // Two threads unfilter a PNG by bands of rows. Its room has some more rows, for the one that runs ahead.
    PNG_BAND_ROWS = THRESHOLD(32, 2),
    PNG_LEAD_ROWS = 2 * PNG_BAND_ROWS
};

// A decoder's input and output. A damaged image fails the job with INGOT_ERROR_INVALID.
typedef struct raster {
    const ingot_image *image;  // Probed and sound.
    uint8_t *pixels;           // Has room for ingot__image_room bytes, unless it is the caller's.
    uint32_t bit_depth;        // The depth to write. It is 16 only if the file has 16 bits.
    ingot_pixel_content content;
    bool converted_from_cmyk;  // Set by the decoder.
    bool is_callers;           // `pixels` has no spare room, and may be slow to read, as memory that a GPU maps is.
} raster;

// Whether an image takes some times longer to decode than a thread takes to start.
static inline bool is_worth_two_threads(const ingot_image *image) {
    uint64_t nanoseconds = (uint64_t)image->width * image->height / 2 + 8 * (uint64_t)image->size;
    return MIN(image->width, image->height) >= THRESHOLD(256, 9) && nanoseconds >= THRESHOLD(1000000, 1);
}

#define DAMAGED_IMAGE "the %s image is damaged: %s"
#define FAIL_DAMAGED(work, format_name, cause) \
    FAIL(work, INGOT_ERROR_INVALID, WHOLE_FILE, DAMAGED_IMAGE, format_name, cause)

#define HOW_TO_GET_PNG \
    "install libspng and libdeflate (Debian: libspng-dev, libdeflate-dev) and configure with -DINGOT_WITH_PNG=ON"

#define HOW_TO_GET_JPEG "install libjpeg-turbo (Debian: libjpeg-dev) and configure with -DINGOT_WITH_JPEG=ON"
#define HOW_TO_GET_WEBP "install libwebp (Debian: libwebp-dev) and configure with -DINGOT_WITH_WEBP=ON"
#define HOW_TO_GET_AVIF "install libavif (Debian: libavif-dev) and configure with -DINGOT_WITH_AVIF=ON"

bool ingot__avif_decode(job *work, raster *out);
bool ingot__png_decode(job *work, raster *out);
bool ingot__jpeg_decode(job *work, raster *out);
bool ingot__webp_decode(job *work, raster *out);
bool ingot__ktx2_decode(job *work, raster *out);

typedef enum png_outcome {
    PNG_DECODED,
    PNG_DECLINED,  // Irregular in any way: libspng decodes it or says what is wrong.
    PNG_FAILED     // The job has failed.
} png_outcome;

// The two paths of ingot__png_decode, which give the same pixels. Neither checks the chunks' checksums.
png_outcome ingot__png_decode_common(job *work, raster *out, const png_outline *outline);
// Inflates the filtered rows, and declines unless they are exactly `size` bytes and match their checksum. `joined` has
// room for the compressed data.
png_outcome ingot__png_inflate(job *work, uint8_t *rows, size_t size, uint8_t *joined, const png_outline *outline);
bool ingot__png_decode_any(job *work, raster *out, const png_outline *outline);

#endif
