// Makes one image a texture for a device. A KTX2 image keeps its own levels, in the best format that both it and the
// device have. Any other image goes the way of ingot_decode_image.
#include "image/texture.h"

#include <inttypes.h>

#include "image/gpu_formats.h"
#include "image/ktx2.h"
#include "image/ktx2_levels.h"

enum {
    LEVEL_ALIGNMENT = 16
};

// The best first: what loses nothing, then BC7, which loses little. Each list ends with RGBA8.
static const ingot_gpu_format UASTC_TARGETS[] = {INGOT_GPU_ASTC_4X4, INGOT_GPU_BC7, INGOT_GPU_RGBA8};
static const ingot_gpu_format ETC1S_ALPHA_TARGETS[] = {INGOT_GPU_ETC2_RGBA, INGOT_GPU_BC7, INGOT_GPU_RGBA8};
static const ingot_gpu_format ETC1S_TARGETS[] = {INGOT_GPU_ETC1, INGOT_GPU_ETC2_RGBA, INGOT_GPU_BC7, INGOT_GPU_BC1,
                                                 INGOT_GPU_RGBA8};

bool ingot__texture_plan(job *work, decode_plan *plan, const ingot_decode_options *options, uint64_t encoded_size) {
    if (options && options->bit_depth != 0 && options->bit_depth != 8) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "bit_depth is %" PRIu32 ", and textures have 8 bits",
                    options->bit_depth);
    }
    return ingot__decode_plan(work, plan, options, encoded_size);
}

static uint32_t whole_chain_length(const ingot_image *image) {
    return 32 - LEADING_ZEROS_32(image->width | image->height);
}

static ingot_gpu_format best_format(const ktx2_layout *layout, const texture_request *request) {
    if (layout->stored) {
        // Sampling colour needs a format that has an sRGB form.
        const gpu_format_info *info = ingot__gpu_format(layout->stored);
        bool suits = request->content != INGOT_CONTENT_COLOR || info->vk_formats[0] != info->vk_formats[1];
        return suits && request->formats & layout->stored ? layout->stored : INGOT_GPU_RGBA8;
    }
    if (layout->file.encoding == INGOT_KTX2_VK_FORMAT) return INGOT_GPU_RGBA8;
    const ingot_gpu_format *target = layout->file.encoding == INGOT_KTX2_UASTC  ? UASTC_TARGETS
                                     : basis_lz_has_second_slice(&layout->file) ? ETC1S_ALPHA_TARGETS
                                                                                : ETC1S_TARGETS;
    while (!((request->formats | INGOT_GPU_RGBA8) & *target)) target++;
    return *target;
}

// Whether the texture has the file's own levels. If not, the first is decoded and any others are made from it. A
// caller's decoder wins wherever there is something to decode.
static bool keeps_levels(ktx2_layout *layout, const texture_request *request) {
    const ingot_decode_options *options = &request->plan->options;
    if (request->image->format != INGOT_IMAGE_FORMAT_KTX2 || !ingot__ktx2_layout(layout, request->image, NULL))
        return false;
    if (options->mips && layout->file.level_count < whole_chain_length(request->image)) return false;
    return !options->decoder.decode || best_format(layout, request) == layout->stored;
}

static void describe_kept_levels(ingot_gpu_texture *texture, const ktx2_layout *layout,
                                 const texture_request *request) {
    texture->format = best_format(layout, request);
    texture->level_count = layout->file.level_count;
    texture->borrowed = texture->format == layout->stored && layout->file.supercompression == INGOT_KTX2_UNCOMPRESSED;
    for (uint32_t i = 0; texture->borrowed && i < texture->level_count; i++)
        texture->levels[i].data = layout->file.levels[i].data;
    if (texture->format == INGOT_GPU_RGBA8) return;
    memcpy(texture->swizzle, layout->swizzle, sizeof layout->swizzle);
    texture->lacks_z = ktx2_lacks_z(layout, request->content);
    // Opaque UASTC may come out of BC7 with an alpha of 254.
    bool is_opaque_uastc = layout->file.encoding == INGOT_KTX2_UASTC && !layout->file.has_alpha;
    if (is_opaque_uastc && texture->format == INGOT_GPU_BC7) texture->swizzle[3] = '1';
}

bool ingot__texture_describe(ingot_gpu_texture *texture, const texture_request *request, ingot_error *error) {
    const ingot_image *image = request->image;
    *texture = (ingot_gpu_texture){.format = INGOT_GPU_RGBA8, .swizzle = "rgba", .message = ""};
    if (!ingot__image_check(image, request->plan, error)) return false;
    ktx2_layout layout;
    if (keeps_levels(&layout, request)) {
        describe_kept_levels(texture, &layout, request);
    } else {
        texture->level_count = request->plan->options.mips ? whole_chain_length(image) : 1;
    }
    const gpu_format_info *info = ingot__gpu_format(texture->format);
    texture->vk_format = info->vk_formats[request->content == INGOT_CONTENT_COLOR];
    texture->gl_format = info->gl_formats[request->content == INGOT_CONTENT_COLOR];
    for (uint32_t i = 0; i < texture->level_count; i++) {
        ingot_pixel_level *level = &texture->levels[i];
        level->width = MAX(image->width >> i, 1);
        level->height = MAX(image->height >> i, 1);
        uint64_t size = ingot__gpu_level_size(texture->format, level->width, level->height);
        if (!span_fits(texture->size, size, SIZE_MAX / 2)) {
            return ingot__error_set(error, INGOT_ERROR_LIMIT, WHOLE_FILE, "the texture is too large for any memory");
        }
        level->size = (size_t)size;
        texture->size += align_up(level->size, LEVEL_ALIGNMENT);
    }
    return true;
}

// Lays the levels out one after another, and clears the padding.
static void place_levels(ingot_gpu_texture *texture, uint8_t **places, uint8_t *memory) {
    for (uint32_t i = 0; i < texture->level_count; i++) {
        size_t size = texture->levels[i].size, padded = align_up(size, LEVEL_ALIGNMENT);
        texture->levels[i].data = places[i] = memory;
        memset(memory + size, 0, padded - size);
        memory += padded;
    }
}

static bool fill_by_decoding(job *work, ingot_gpu_texture *texture, uint8_t *memory, const texture_request *request) {
    const decode_plan *plan = request->plan;
    uint8_t *places[INGOT_KTX2_MAX_LEVELS];
    if (memory) place_levels(texture, places, memory);
    // Mips are made from the first level, and the caller's memory may be slow to read.
    if (memory && !plan->options.mips)
        return ingot__image_decode_for_caller(work, memory, request->image, request->content, plan);
    ingot_pixels pixels = {.content = request->content};
    uint8_t *room = NEW(&work->result, uint8_t, ingot__image_room(request->image, plan));
    if (!room || !ingot__image_decode(work, &pixels, room, request->image, plan)) return false;
    if (plan->options.mips && !ingot__mips_make(work, &pixels, &work->result, &plan->srgb)) return false;
    assert(pixels.level_count == texture->level_count);
    if (!memory) {
        memcpy(texture->levels, pixels.levels, pixels.level_count * sizeof *pixels.levels);
        return true;
    }
    for (uint32_t i = 0; i < texture->level_count; i++) memcpy(places[i], pixels.levels[i].data, pixels.levels[i].size);
    return true;
}

bool ingot__texture_fill(job *work, ingot_gpu_texture *texture, uint8_t *memory, const texture_request *request) {
    ktx2_layout layout;
    if (!keeps_levels(&layout, request)) return fill_by_decoding(work, texture, memory, request);
    if (!memory && !(memory = NEW(&work->result, uint8_t, texture->size))) return false;
    transcoding target = {.ktx2 = &layout.file, .format = texture->format, .level_count = texture->level_count};
    place_levels(texture, target.outputs, memory);
    texture->borrowed = false;
    return ingot__ktx2_write_levels(work, &layout, &target, request->content);
}

static bool transcode_alone(job *work, ingot_gpu_texture *texture, uint8_t *memory, size_t memory_size,
                            const texture_request *request) {
    if (!ingot__texture_describe(texture, request, work->error)) return false;
    if (!memory) return true;
    if (memory_size < texture->size) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the texture needs %zu bytes, and memory_size is %zu",
                    texture->size, memory_size);
    }
    if (ingot__job_stage(work, "decode") && ingot__texture_fill(work, texture, memory, request)) return true;
    ingot__decode_explain_limit(work);
    return false;
}

bool ingot_transcode_image(ingot_gpu_texture *texture, void *memory, size_t memory_size, const ingot_image *image,
                           uint32_t formats, const ingot_decode_options *options, ingot_error *error) {
    if (!texture || !image) return ingot__error_set(error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "an argument is NULL");
    job_root root;
    job *work = ingot__job_start(&root, options ? &options->host : NULL, error);
    decode_plan plan;
    texture_request request = {image, options ? options->content : INGOT_CONTENT_DATA, formats, &plan};
    bool is_done = ingot__texture_plan(work, &plan, options, image->size) &&
                   transcode_alone(work, texture, memory, memory_size, &request);
    if (!is_done) *texture = (ingot_gpu_texture){.message = ""};
    ingot__job_finish(work);
    return is_done;
}
