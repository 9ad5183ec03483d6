// Decodes one image to RGBA. The image is first checked for every fault that shows without decoding it. Then the codec
// of its format, or the caller's decoder, writes the pixels, which are widened to 16 bits and given mips if asked.
#include "image/decode.h"

#include <assert.h>
#include <inttypes.h>

#include "image/decoders.h"
#include "image/ktx2_levels.h"
#include "image/png/rows.h"
#include "image/probe.h"

#define DECODE_MEMORY_LIMIT (UINT64_C(4) << 30)

enum {
    MAX_DEFLATE_RATIO = 1032  // At best, deflate codes a match of 258 bytes in two bits.
};

typedef struct image_codec {
    const char *name;
    const char *how_to_get;
    bool (*decode)(job *work, raster *out);  // NULL in a build without it.
} image_codec;

static const image_codec codecs[] = {
    [INGOT_IMAGE_FORMAT_AVIF] = {.name = "AVIF",
#if INGOT_HAVE_AVIF
                                 .decode = ingot__avif_decode,
#endif
                                 .how_to_get = HOW_TO_GET_AVIF},
    [INGOT_IMAGE_FORMAT_PNG] = {.name = "PNG",
#if INGOT_HAVE_PNG
                                .decode = ingot__png_decode,
#endif
                                .how_to_get = HOW_TO_GET_PNG},
    [INGOT_IMAGE_FORMAT_JPEG] = {.name = "JPEG",
#if INGOT_HAVE_JPEG
                                 .decode = ingot__jpeg_decode,
#endif
                                 .how_to_get = HOW_TO_GET_JPEG},
    [INGOT_IMAGE_FORMAT_WEBP] = {.name = "WebP",
#if INGOT_HAVE_WEBP
                                 .decode = ingot__webp_decode,
#endif
                                 .how_to_get = HOW_TO_GET_WEBP},
    [INGOT_IMAGE_FORMAT_KTX2] = {.name = "KTX2", .decode = ingot__ktx2_decode},
};

bool ingot_can_decode(ingot_image_format format) {
    return (size_t)format < COUNT_OF(codecs) && codecs[format].decode;
}

const char *ingot__image_format_name(ingot_image_format format) {
    assert(format != INGOT_IMAGE_FORMAT_UNKNOWN && (size_t)format < COUNT_OF(codecs));
    return codecs[format].name;
}

bool ingot_image_from_memory(ingot_image *image, const void *data, size_t size, ingot_error *error) {
    ingot__error_clear(error);
    if (!image) return ingot__error_set(error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the image is NULL");
    *image = (ingot_image){.name = "", .extras = "", .extensions = "", .uri = "", .data = data, .size = size};
    const char *fault = ingot__image_probe(image);
    if (image->format == INGOT_IMAGE_FORMAT_UNKNOWN) {
        image->status = INGOT_IMAGE_MISSING;
        return ingot__error_set(error, INGOT_ERROR_FORMAT, WHOLE_FILE,
                                "the image is not PNG, JPEG, WebP, AVIF or KTX2");
    }
    if (!fault) return true;
    image->status = INGOT_IMAGE_BROKEN;
    return ingot__error_set(error, INGOT_ERROR_INVALID, WHOLE_FILE, DAMAGED_IMAGE, codecs[image->format].name, fault);
}

bool ingot__decode_plan(job *work, decode_plan *plan, const ingot_decode_options *options, uint64_t encoded_size) {
    *plan = (decode_plan){0};
    if (options) plan->options = *options;
    ingot_decode_options *chosen = &plan->options;
    if (!chosen->bit_depth) chosen->bit_depth = 8;
    if (chosen->bit_depth != 8 && chosen->bit_depth != 16) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "bit_depth is %" PRIu32 ", not 8 or 16", chosen->bit_depth);
    }
    if ((uint32_t)chosen->content > INGOT_CONTENT_NORMALS) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "content is no ingot_pixel_content");
    }
    if (!chosen->memory_limit) {
        chosen->memory_limit = saturating_add(DECODE_MEMORY_LIMIT, saturating_multiply(encoded_size, 16));
    }
    work->root->heap.limit = chosen->memory_limit;
    return !chosen->mips || ingot__srgb_tables_make(&plan->srgb, &work->scratch, chosen->bit_depth);
}

static bool check_status(const ingot_image *image, ingot_error *error) {
    if (image->status == INGOT_IMAGE_SKIPPED) {
        return ingot__error_set(error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the model was loaded with skip_images");
    }
    if (image->status == INGOT_IMAGE_TOO_LARGE) {
        return ingot__error_set(error, INGOT_ERROR_LIMIT, WHOLE_FILE,
                                "the image has %" PRIu32 " x %" PRIu32
                                " pixels; raise limits.image_pixels to decode it",
                                image->width, image->height);
    }
    if (image->data) return true;
    return image->status == INGOT_IMAGE_BROKEN
               ? ingot__error_set(error, INGOT_ERROR_INVALID, WHOLE_FILE, "the image is damaged: the report says how")
               : ingot__error_set(error, INGOT_ERROR_FILE, WHOLE_FILE, "the image is missing: the report says why");
}

bool ingot__image_check(const ingot_image *image, const decode_plan *plan, ingot_error *error) {
    ingot_image found;
    if (!check_status(image, error) || !ingot_image_from_memory(&found, image->data, image->size, error)) return false;
    if (found.format != image->format || found.width != image->width || found.height != image->height ||
        found.bit_depth != image->bit_depth) {
        return ingot__error_set(error, INGOT_ERROR_INVALID, WHOLE_FILE, "the image's fields do not describe its bytes");
    }
    const image_codec *codec = &codecs[image->format];
    if (!codec->decode && !plan->options.decoder.decode) {
        return ingot__error_set(error, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE, "this build cannot decode %s; %s",
                                codec->name, codec->how_to_get);
    }
    if (image->format == INGOT_IMAGE_FORMAT_KTX2 && !plan->options.decoder.decode) {
        ktx2_layout layout;
        return ingot__ktx2_layout(&layout, image, error);
    }
    // A pixel takes at least one bit before deflate. This stops a tiny file from making the call allocate gigabytes.
    if (image->format == INGOT_IMAGE_FORMAT_PNG &&
        (uint64_t)image->width * image->height / 8 / MAX_DEFLATE_RATIO > image->size) {
        return ingot__error_set(error, INGOT_ERROR_INVALID, WHOLE_FILE, DAMAGED_IMAGE, codec->name,
                                "it is too short for its width and height");
    }
    return true;
}

static bool run_decoder(job *work, raster *out, const ingot_image_decoder *callers) {
    const image_codec *codec = &codecs[out->image->format];
    // The caller's decoder goes first for KTX2. It may know Basis Universal and not cooked blocks, so it may refuse.
    bool asks_caller = callers->decode && (!codec->decode || out->image->format == INGOT_IMAGE_FORMAT_KTX2);
    if (asks_caller && callers->decode(callers->user, out->image, out->pixels)) {
        out->bit_depth = 8;
        return true;
    }
    if (codec->decode) return codec->decode(work, out);
    return FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE, "the decoder in the options refused the %s image",
                codec->name);
}

// Turns 8-bit samples into 16-bit ones, from the last to the first so that it works in place. Repeating the byte maps
// 255 to 65535.
static void widen(uint8_t *samples, size_t count) {
    while (count-- > 0) samples[2 * count] = samples[2 * count + 1] = samples[count];
}

// Somewhat more than the pixels, because PNG is inflated in place with a byte before each row.
uint64_t ingot__image_room(const ingot_image *image, const decode_plan *plan) {
    uint64_t pixel_size = RGBA_CHANNELS * plan->options.bit_depth / 8;
    uint64_t lead = image->format == INGOT_IMAGE_FORMAT_PNG && is_worth_two_threads(image) ? PNG_LEAD_ROWS : 0;
    uint64_t size = saturating_multiply(image->width * (image->height + lead), pixel_size);
    return saturating_add(size, (uint64_t)image->height + PNG_ROW_OVERREAD + 63) & ~UINT64_C(63);
}

void ingot__decode_explain_limit(job *work) {
    if (work->error->code != INGOT_ERROR_LIMIT) return;
    ingot__error_set(work->error, INGOT_ERROR_LIMIT, AT_POINTER(work->error->location),
                     "over the limit on memory: decoding needs more than %" PRIu64
                     " bytes; raise it with --max-memory, or memory_limit in the options",
                     work->root->heap.limit);
}

bool ingot__image_decode(job *work, ingot_pixels *pixels, void *room, const ingot_image *image,
                         const decode_plan *plan) {
    assert(image->data && image->format != INGOT_IMAGE_FORMAT_UNKNOWN);
    uint32_t depth = plan->options.bit_depth;
    raster out = {
        .image = image, .pixels = room, .bit_depth = MIN(depth, image->bit_depth), .content = pixels->content};
    ingot_pixel_level *level = NEW(&work->result, ingot_pixel_level, 1);
    if (!level || !run_decoder(work, &out, &plan->options.decoder)) return false;
    size_t sample_count = (size_t)image->width * image->height * RGBA_CHANNELS;
    if (out.bit_depth < depth) widen(out.pixels, sample_count);
    *level = (ingot_pixel_level){out.pixels, sample_count * (depth / 8), image->width, image->height};
    *pixels = (ingot_pixels){.levels = level,
                             .level_count = 1,
                             .bit_depth = depth,
                             .content = pixels->content,
                             .depth_reduced = out.bit_depth < image->bit_depth,
                             .converted_from_cmyk = out.converted_from_cmyk,
                             .message = ""};
    return true;
}

bool ingot__image_decode_for_caller(job *work, void *memory, const ingot_image *image, ingot_pixel_content content,
                                    const decode_plan *plan) {
    assert(plan->options.bit_depth == 8);
    raster out = {.image = image, .pixels = memory, .bit_depth = 8, .content = content, .is_callers = true};
    return run_decoder(work, &out, &plan->options.decoder);
}

bool ingot__decode_to_scratch(job *work, ingot_pixels *pixels, const ingot_image *image) {
    decode_plan plan = {.options.bit_depth = pixels->bit_depth};
    uint8_t *room = NEW(&work->scratch, uint8_t, ingot__image_room(image, &plan));
    return room && ingot__image_decode(work, pixels, room, image, &plan);
}

static const ingot_pixels *decode_alone(job *work, const ingot_image *image, const decode_plan *plan) {
    if (!ingot__job_stage(work, "decode")) return NULL;
    ingot_pixels pixels = {.content = plan->options.content};
    uint8_t *room = NEW(&work->result, uint8_t, ingot__image_room(image, plan));
    if (!room || !ingot__image_decode(work, &pixels, room, image, plan)) return NULL;
    if (plan->options.mips && !ingot__mips_make(work, &pixels, &work->result, &plan->srgb)) return NULL;
    return ingot__job_return(work, &pixels, sizeof pixels);
}

const ingot_pixels *ingot_decode_image(const ingot_image *image, const ingot_decode_options *options,
                                       ingot_error *error) {
    if (!image) {
        ingot__error_set(error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the image is NULL");
        return NULL;
    }
    job_root root;
    job *work = ingot__job_start(&root, options ? &options->host : NULL, error);
    decode_plan plan;
    bool is_ready =
        ingot__decode_plan(work, &plan, options, image->size) && ingot__image_check(image, &plan, work->error);
    const ingot_pixels *pixels = is_ready ? decode_alone(work, image, &plan) : NULL;
    if (image->status != INGOT_IMAGE_TOO_LARGE) ingot__decode_explain_limit(work);
    ingot__job_finish(work);
    return pixels;
}

void ingot_pixels_free(const ingot_pixels *pixels) {
    ingot__result_free(pixels);
}
