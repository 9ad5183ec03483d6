// Decodes AVIF through libavif, which converts the primary image to RGBA straight into the result.
#include "image/decoders.h"

#if INGOT_HAVE_AVIF

#include <avif/avif.h>

static avifResult run_libavif(avifDecoder *decoder, raster *out) {
    const ingot_image *image = out->image;
    decoder->maxThreads = 1;
    decoder->ignoreExif = decoder->ignoreXMP = AVIF_TRUE;
    decoder->strictFlags = AVIF_STRICT_DISABLED;  // Early encoders left out boxes that the strict checks ask for.
    decoder->requestedSource = AVIF_DECODER_SOURCE_PRIMARY_ITEM;
    // The AV1 stream states a size of its own, which may be padded, and must not be much more than was planned for.
    uint64_t padded = ((uint64_t)image->width + 64) * ((uint64_t)image->height + 64);
    decoder->imageSizeLimit = (uint32_t)MIN(padded, decoder->imageSizeLimit);
    avifResult status = avifDecoderSetIOMemory(decoder, image->data, image->size);
    if (status == AVIF_RESULT_OK) status = avifDecoderParse(decoder);
    if (status == AVIF_RESULT_OK) status = avifDecoderNextImage(decoder);
    if (status != AVIF_RESULT_OK) return status;
    if (decoder->image->width != image->width || decoder->image->height != image->height) {
        return AVIF_RESULT_ISPE_SIZE_MISMATCH;
    }
    avifRGBImage rgba;
    avifRGBImageSetDefaults(&rgba, decoder->image);
    rgba.depth = out->bit_depth;
    rgba.pixels = out->pixels;
    rgba.rowBytes = image->width * RGBA_CHANNELS * (out->bit_depth / 8);
    return avifImageYUVToRGB(decoder->image, &rgba);
}

bool ingot__avif_decode(job *work, raster *out) {
    // The AV1 decoder keeps a few frames of its own.
    uint64_t texel_count = (uint64_t)out->image->width * out->image->height;
    if (!ingot__arena_expect(&work->scratch, saturating_multiply(texel_count, out->image->bit_depth))) return false;
    avifDecoder *decoder = avifDecoderCreate();
    if (!decoder) return FAIL(work, INGOT_ERROR_MEMORY, WHOLE_FILE, "libavif ran out of memory");
    avifResult status = run_libavif(decoder, out);
    avifDecoderDestroy(decoder);
    switch (status) {
    case AVIF_RESULT_OK: return true;
    case AVIF_RESULT_OUT_OF_MEMORY: return FAIL(work, INGOT_ERROR_MEMORY, WHOLE_FILE, "libavif ran out of memory");
    case AVIF_RESULT_NO_CODEC_AVAILABLE:
        return FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE, "this libavif was built without an AV1 decoder");
    default: return FAIL_DAMAGED(work, "AVIF", avifResultToString(status));
    }
}

#endif
