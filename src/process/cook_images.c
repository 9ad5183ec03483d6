// Cooks images in batches that fit in a share of the memory limit. A batch takes two parallel passes. The first has a
// task for each image, which decodes and shrinks it, and then either encodes it as a file or makes its mips. The second
// has a task for each band of blocks, so that one large image still keeps every thread busy.
#include "process/cook_images.h"

#include <stdlib.h>

#include "base/vector.h"
#include "image/blocks/decode.h"
#include "image/decode.h"
#include "image/encode.h"
#include "image/gpu_formats.h"
#include "image/ktx2_write.h"
#include "image/resize.h"
#include "model/schema/role_channels.h"
#include "process/image_edits.h"

#define LARGEST_BATCH_SIZE THRESHOLD(UINT64_C(256) << 20, 8192)

// An order while it is worked on.
typedef struct cooking_image {
    cooking_order *order;
    private_scratch scratch;
    ingot_pixels pixels;
    block_encoding blocks;
    uint32_t stored_channels;  // As READS_ bits.
    ktx2_file file;            // Its data is NULL unless blocks are to be encoded.
} cooking_image;

typedef struct cooking_band {
    cooking_image *image;
    uint32_t level, top, height;
    encoding_error error;
} cooking_band;

typedef struct cooking_batch {
    const srgb_tables *srgb;  // For 8 bits.
    cooking_image *images;
    cooking_band *bands;
    size_t image_count, band_count;
    float progress_before, progress_span;  // The batch's share of all the work.
} cooking_batch;

ingot_image_format ingot__encoding_format(ingot_texture_encoding encoding) {
    switch (encoding) {
    case INGOT_TEXTURES_PNG: return INGOT_IMAGE_FORMAT_PNG;
    case INGOT_TEXTURES_JPEG: return INGOT_IMAGE_FORMAT_JPEG;
    case INGOT_TEXTURES_WEBP: return INGOT_IMAGE_FORMAT_WEBP;
    default: assert(encoding != INGOT_TEXTURES_KEEP); return INGOT_IMAGE_FORMAT_KTX2;
    }
}

// `channels` says which of the original's to compare. One alone is compared with the decoded R, where BC4 puts it.
static void measure_encoding(encoding_error *error, ingot_pixel_level original, const uint8_t *decoded,
                             uint32_t channels) {
    const uint8_t *samples = original.data;
    size_t texel_count = (size_t)original.width * original.height;
    for (size_t c = 0; c < 4; c++) {
        if (!(channels >> c & 1)) continue;
        size_t decoded_channel = channels == 1U << c ? 0 : c;
        uint64_t sum = 0;
        uint32_t largest = error->largest;
        for (size_t i = 0; i < texel_count; i++) {
            uint32_t difference = (uint32_t)abs(samples[4 * i + c] - decoded[4 * i + decoded_channel]);
            sum += (uint64_t)difference * difference;
            largest = MAX(largest, difference);
        }
        *error = (encoding_error){error->sum_of_squares + sum, error->sample_count + texel_count, largest};
    }
}

static bool encode_as_file(job *work, cooking_image *image) {
    cooking_order *order = image->order;
    ingot_pixel_level level = image->pixels.levels[0];
    file_encoding encoding = {ingot__encoding_format(order->encoding), ingot__has_alpha(level, image->pixels.bit_depth),
                              order->is_lossless};
    if (encoding.format == INGOT_IMAGE_FORMAT_JPEG && encoding.has_alpha) order->refusal = "it has alpha";
    if (MAX(level.width, level.height) > ingot__largest_side(encoding.format)) order->refusal = "it is too large";
    if (order->refusal) {
        encoding.format = INGOT_IMAGE_FORMAT_PNG;
        bool is_shrunk = level.width != order->image.width || level.height != order->image.height;
        if (order->image.format == encoding.format && !is_shrunk) return true;
    }
    const char *remedy = ingot__missing_encoder(encoding.format);
    if (remedy) return FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE, "this build cannot write it; %s", remedy);

    ingot_image made = order->image;
    if (!ingot__image_encode(work, &made, &image->pixels, &encoding)) return false;
    if (encoding.format != INGOT_IMAGE_FORMAT_PNG) {
        ingot_pixels decoded = {.bit_depth = 8};
        if (!ingot__decode_to_scratch(work, &decoded, &made)) return false;
        measure_encoding(&order->error, level, decoded.levels[0].data, encoding.has_alpha ? READS_RGBA : READS_RGB);
    }
    order->image = made;
    order->format_name = ingot__image_format_name(made.format);
    return true;
}

static ingot_vec3 normal_of_texel(const uint8_t *texel) {
    return (ingot_vec3){texel[0] - 127.5F, texel[1] - 127.5F, texel[2] - 127.5F};
}

// Whether a real part of the map holds unit vectors that point into the surface. Black filler is no unit vector.
static bool has_backward_normals(ingot_pixel_level level) {
    size_t texel_count = (size_t)level.width * level.height, backward = 0;
    for (size_t i = 0; i < texel_count; i++) {
        ingot_vec3 normal = normal_of_texel((const uint8_t *)level.data + 4 * i);
        backward += normal.z < -16 && fabsf(sqrtf(vec3_dot(normal, normal)) - 127.5F) < 16;
    }
    return backward > texel_count / 200;
}

// Z will be rebuilt as if the vector had a length of 1, so one that has not would change its direction.
static void normalize_texels(uint8_t *texels, size_t texel_count) {
    for (uint8_t *texel = texels; texel < texels + 4 * texel_count; texel += 4) {
        ingot_vec3 normal = normal_of_texel(texel);
        float length = sqrtf(vec3_dot(normal, normal));
        if (fabsf(length - 127.5F) < 1) continue;
        normal = length < 1 ? (ingot_vec3){0, 0, 0} : vec3_scale(normal, 127.5F / length);
        texel[0] = (uint8_t)MIN(normal.x + 128, 255);
        texel[1] = (uint8_t)MIN(normal.y + 128, 255);
    }
}

static void choose_block_format(cooking_image *image, bool has_alpha) {
    const cooking_order *order = image->order;
    bool is_color = order->content == INGOT_CONTENT_COLOR;
    image->blocks = (block_encoding){order->encoding == INGOT_TEXTURES_ASTC ? INGOT_GPU_ASTC_4X4 : INGOT_GPU_BC7,
                                     is_color ? INGOT_COLOR_SPACE_SRGB : INGOT_COLOR_SPACE_LINEAR, 0};
    image->stored_channels = has_alpha ? READS_RGBA : READS_RGB;
    if (order->encoding == INGOT_TEXTURES_ASTC || is_color) return;
    if (order->content == INGOT_CONTENT_NORMALS && !has_backward_normals(image->pixels.levels[0])) {
        image->blocks.format = INGOT_GPU_BC5;
        image->stored_channels = READS_R | READS_G;
    } else if ((order->channels & (order->channels - 1)) == 0) {
        image->blocks.format = INGOT_GPU_BC4;
        image->blocks.channel = TRAILING_ZEROS(order->channels);
        image->stored_channels = order->channels;
    }
}

// The levels are this task's own scratch memory, though their type says that they are constant.
static uint8_t *texels_of(ingot_pixel_level level) {
    return WRITABLE(uint8_t, (const uint8_t *)level.data);
}

static bool prepare_in_scratch(job *work, cooking_image *image, const srgb_tables *srgb) {
    const cooking_order *order = image->order;
    const ingot_image *source = &order->image;
    ingot_pixels *pixels = &image->pixels;
    bool is_blocks = ingot__encoding_format(order->encoding) == INGOT_IMAGE_FORMAT_KTX2;
    bool stays_deep = order->encoding == INGOT_TEXTURES_PNG && source->bit_depth == 16 && !order->alpha_threshold;
    *pixels = (ingot_pixels){.bit_depth = stays_deep ? 16 : 8, .content = order->content};
    if (!ingot__decode_to_scratch(work, pixels, source)) return false;
    ingot_pixel_level original = pixels->levels[0];

    srgb_tables tables = *srgb;
    if (stays_deep && !ingot__srgb_tables_make(&tables, &work->scratch, 16)) return false;
    if (!ingot__resize(pixels, &work->scratch, order->width, order->height, &tables)) return false;
    if (is_blocks && !ingot__mips_make(work, pixels, &work->scratch, &tables)) return false;
    double coverage = order->alpha_threshold ? ingot__alpha_coverage(original, order->alpha_threshold) : 0;
    for (uint32_t i = 0; order->alpha_threshold && i < pixels->level_count; i++) {
        ingot_pixel_level level = pixels->levels[i];
        if (level.data == original.data) continue;
        ingot__restore_alpha_coverage(texels_of(level), level.size / 4, order->alpha_threshold, coverage);
    }
    if (!is_blocks) return encode_as_file(work, image);

    bool has_alpha = ingot__has_alpha(pixels->levels[0], 8);
    choose_block_format(image, has_alpha);
    if (image->blocks.format == INGOT_GPU_BC5)
        normalize_texels(texels_of(pixels->levels[0]), pixels->levels[0].size / 4);
    return ingot__ktx2_start_file(&image->file, &work->result, pixels, &image->blocks, has_alpha);
}

static bool report_batch_progress(job *work, const cooking_batch *batch, size_t pass, size_t index, size_t count) {
    float within = ((float)pass + (float)index / (float)count) / 2;
    return ingot__job_progress(work, MIN(batch->progress_before + within * batch->progress_span, 1));
}

static bool prepare_image(job *work, void *context, size_t index) {
    const cooking_batch *batch = context;
    cooking_image *image = &batch->images[index];
    if (!report_batch_progress(work, batch, 0, index, batch->image_count)) return false;
    ingot__scratch_enter(work, &image->scratch);
    bool is_prepared = prepare_in_scratch(work, image, batch->srgb);
    ingot__scratch_leave(work, &image->scratch);
    if (!image->file.data) ingot__pool_release(&image->scratch.memory);
    if (is_prepared) return true;
    image->order->fault = ingot__take_image_fault(work);
    if (!image->order->fault) ingot__place_format(work->error->location, AT("/images/#", image->order->source));
    return image->order->fault != NULL;
}

static bool list_bands(job *work, cooking_batch *batch) {
    list bands = {0};
    for (cooking_image *image = batch->images; image < batch->images + batch->image_count; image++) {
        for (uint32_t i = 0; image->file.data && i < image->pixels.level_count; i++) {
            ingot_pixel_level level = image->pixels.levels[i];
            uint32_t height = ingot__blocks_band_height(image->blocks.format, level.width);
            for (uint32_t top = 0; top < level.height; top += height) {
                cooking_band *band = APPEND(&work->scratch, &bands, cooking_band);
                if (!band) return false;
                *band =
                    (cooking_band){.image = image, .level = i, .top = top, .height = MIN(height, level.height - top)};
            }
        }
    }
    batch->bands = bands.items;
    batch->band_count = bands.count;
    return true;
}

// Only the first level is measured.
static bool encode_band(job *work, void *context, size_t index) {
    const cooking_batch *batch = context;
    cooking_band *band = &batch->bands[index];
    const cooking_image *image = band->image;
    if (!report_batch_progress(work, batch, 1, index, batch->band_count)) return false;
    ingot_pixel_level level = image->pixels.levels[band->level];
    size_t pitch = (size_t)level.width * 4;
    ingot_pixel_level rows = {texels_of(level) + band->top * pitch, band->height * pitch, level.width, band->height};
    uint8_t *encoded =
        image->file.levels[band->level] + ingot__gpu_level_size(image->blocks.format, level.width, band->top);
    if (!ingot__blocks_encode(work, encoded, rows, &image->blocks)) return false;
    if (band->level > 0) return true;
    uint8_t *decoded = ingot__job_workspace(work, rows.size);
    if (!decoded || !ingot__blocks_decode(work, decoded, encoded, image->blocks.format, rows.width, rows.height)) {
        return false;
    }
    measure_encoding(&band->error, rows, decoded, image->stored_channels);
    return true;
}

static void finish_block_images(const cooking_batch *batch) {
    for (const cooking_band *band = batch->bands; band < batch->bands + batch->band_count; band++) {
        cooking_order *order = band->image->order;
        order->error.sum_of_squares += band->error.sum_of_squares;
        order->error.sample_count += band->error.sample_count;
        order->error.largest = MAX(order->error.largest, band->error.largest);
        if (order->format_name) continue;
        order->format_name = ingot__gpu_format(band->image->blocks.format)->name;
        ingot__image_set_bytes(&order->image, band->image->file.data, band->image->file.size);
    }
}

static bool cook_batch(job *work, cooking_batch *batch) {
    bool is_done = ingot__parallel(work, batch->image_count, prepare_image, batch) && list_bands(work, batch) &&
                   ingot__parallel(work, batch->band_count, encode_band, batch);
    if (is_done && batch->band_count > 0) finish_block_images(batch);
    for (size_t i = 0; i < batch->image_count; i++) ingot__pool_release(&batch->images[i].scratch.memory);
    return is_done;
}

// About the memory that an order needs at once. Encoders of files keep several copies of the pixels.
static uint64_t cooking_cost(const cooking_order *order) {
    uint64_t copies = ingot__encoding_format(order->encoding) == INGOT_IMAGE_FORMAT_KTX2 ? 2 : 4;
    uint64_t size = saturating_multiply((uint64_t)order->image.width * order->image.height, order->image.bit_depth / 2);
    return saturating_add(saturating_multiply(size, copies), 1 << 16);
}

bool ingot__cook_images(job *work, cooking_order *orders, size_t count) {
    srgb_tables srgb;
    cooking_image *images = NEW_ZEROED(&work->scratch, cooking_image, count);
    if (!images || !ingot__srgb_tables_make(&srgb, &work->scratch, 8)) return false;
    for (size_t i = 0; i < count; i++) images[i].order = &orders[i];
    uint64_t budget = MIN(work->root->heap.limit / 4, LARGEST_BATCH_SIZE);
    for (size_t first = 0, end; first < count; first = end) {
        uint64_t cost = cooking_cost(&orders[first]);
        for (end = first + 1; end < count; end++) {
            cost = saturating_add(cost, cooking_cost(&orders[end]));
            if (cost > budget) break;
        }
        cooking_batch batch = {.srgb = &srgb,
                               .images = images + first,
                               .image_count = end - first,
                               .progress_before = (float)first / (float)count,
                               .progress_span = (float)(end - first) / (float)count};
        if (!cook_batch(work, &batch)) return false;
    }
    return true;
}
