// Turns the levels of a KTX2 image into a GPU format. Supercompression is undone first. Then Basis Universal is
// transcoded, blocks are copied or decoded, and plain pixels are widened to RGBA.
#include "image/ktx2_levels.h"

#include <inttypes.h>
#include <math.h>

#if INGOT_HAVE_PNG
#include <libdeflate.h>
#endif
#if INGOT_HAVE_ZSTD
#include <zstd.h>
#include <zstd_errors.h>
#endif

#include "image/blocks/decode.h"
#include "image/decoders.h"
#include "image/gpu_formats.h"
#include "image/ktx2.h"

#define HOW_TO_GET_ZSTD "install libzstd (Debian: libzstd-dev) and configure with -DINGOT_WITH_ZSTD=ON"

enum {
    MAX_ZSTD_RATIO = 32768  // At best, four bytes stand for a block of 128 KiB. Deflate does far worse.
};

// The formats of 8 bits a channel, by their VkFormat. The sRGB form of each is 6 higher.
static const struct {
    uint32_t vk_format, texel_size;
    char swizzle[5];
} KTX2_PLAIN_FORMATS[] = {{9, 1, "r001"},  {16, 2, "rg01"}, {23, 3, "rgb1"},
                          {30, 3, "bgr1"}, {37, 4, "rgba"}, {44, 4, "bgra"}};

static const char SWIZZLE_LETTERS[] = "rgba01";

static size_t swizzle_index(char letter) {
    return (size_t)(strchr(SWIZZLE_LETTERS, letter) - SWIZZLE_LETTERS);
}

static bool is_plain_rgba(const char *swizzle) {
    return strcmp(swizzle, "rgba") == 0;
}

static bool refuse_ktx2(ingot_error *error, const char *cause) {
    return ingot__error_set(error, INGOT_ERROR_INVALID, WHOLE_FILE, DAMAGED_IMAGE, "KTX2", cause);
}

static bool find_texel_format(ktx2_layout *layout, ingot_error *error) {
    const ingot_ktx2 *file = &layout->file;
    if (file->encoding != INGOT_KTX2_VK_FORMAT) {
        char second = ingot__basis_second_channel(file);
        layout->has_two_channels = second != 0;
        if (second) memcpy(layout->swizzle, second == 'a' ? "ra01" : "rg01", 4);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(KTX2_PLAIN_FORMATS); i++) {
        uint32_t vk_format = KTX2_PLAIN_FORMATS[i].vk_format;
        if (file->vk_format != vk_format && file->vk_format != vk_format + 6) continue;
        layout->texel_size = KTX2_PLAIN_FORMATS[i].texel_size;
        layout->has_two_channels = layout->texel_size == 2;
        memcpy(layout->swizzle, KTX2_PLAIN_FORMATS[i].swizzle, 4);
        return true;
    }
    const gpu_format_info *info = ingot__gpu_format_from_vk(file->vk_format);
    if (!info) {
        return ingot__error_set(error, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                                "ingot cannot decode a KTX2 image of vkFormat %" PRIu32
                                "; take its levels from ingot_read_ktx2, or set a decoder in the options",
                                file->vk_format);
    }
    layout->stored = info->format;
    layout->has_two_channels = info->format == INGOT_GPU_BC5;
    return true;
}

// The file's own swizzle applies after that of its format.
static bool apply_swizzle_key(ktx2_layout *layout, ingot_error *error) {
    const char *key = ingot__ktx2_text(&layout->file, "KTXswizzle");
    if (!key) return true;
    if (strlen(key) != 4 || strspn(key, SWIZZLE_LETTERS) != 4) return refuse_ktx2(error, "its KTXswizzle is invalid");
    const char sources[] = {layout->swizzle[0], layout->swizzle[1], layout->swizzle[2], layout->swizzle[3], '0', '1'};
    for (size_t c = 0; c < 4; c++) layout->swizzle[c] = sources[swizzle_index(key[c])];
    layout->has_two_channels &= key[2] == 'b' || key[2] == '0';
    return true;
}

static bool check_level_sizes(const ktx2_layout *layout, ingot_error *error) {
    const ingot_ktx2 *file = &layout->file;
    for (const ingot_ktx2_level *level = file->levels; level < file->levels + file->level_count; level++) {
        uint64_t size = layout->stored
                            ? ingot__gpu_level_size(layout->stored, level->width, level->height)
                            : saturating_multiply((uint64_t)level->width * level->height, layout->texel_size);
        if (file->encoding == INGOT_KTX2_VK_FORMAT && level->uncompressed_size != size) {
            return refuse_ktx2(error, "a level's size does not fit its width and height");
        }
        // This stops a tiny file from making the call allocate gigabytes.
        if (level->uncompressed_size / MAX_ZSTD_RATIO > level->size) {
            return refuse_ktx2(error, "a level is too short for its width and height");
        }
    }
    return true;
}

bool ingot__ktx2_layout(ktx2_layout *layout, const ingot_image *image, ingot_error *error) {
    *layout = (ktx2_layout){.swizzle = "rgba"};
    const ingot_ktx2 *file = &layout->file;
    const char *fault = ingot__ktx2_parse(&layout->file, image->data, image->size);
    if (fault) return refuse_ktx2(error, fault);
    if (file->depth > 1 || file->layer_count > 1 || file->face_count > 1) {
        return ingot__error_set(error, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                                "the KTX2 image is an array, a cube map or a volume, and glTF has only 2D textures");
    }
    const char *remedy = file->supercompression == INGOT_KTX2_ZSTANDARD && !INGOT_HAVE_ZSTD ? HOW_TO_GET_ZSTD
                         : file->supercompression == INGOT_KTX2_ZLIB && !INGOT_HAVE_PNG     ? HOW_TO_GET_PNG
                                                                                            : NULL;
    if (remedy) {
        return ingot__error_set(error, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                                "this build cannot undo the KTX2 image's supercompression; %s", remedy);
    }
    if (!find_texel_format(layout, error) || !apply_swizzle_key(layout, error)) return false;
    if (layout->texel_size == 4 && is_plain_rgba(layout->swizzle)) layout->stored = INGOT_GPU_RGBA8;
    return check_level_sizes(layout, error);
}

// Levels on their way out of supercompression.
typedef struct ktx2_inflation {
    const ingot_ktx2 *file;
    uint8_t *outputs[INGOT_KTX2_MAX_LEVELS];
} ktx2_inflation;

static bool inflate_ktx2_level(job *work, void *context, size_t index) {
    const ktx2_inflation *inflation = context;
    const ingot_ktx2_level *level = &inflation->file->levels[index];
    size_t size = (size_t)level->uncompressed_size;
    bool is_whole = inflation->file->supercompression == INGOT_KTX2_UNCOMPRESSED, lacks_memory = false;
    if (is_whole) memcpy(inflation->outputs[index], level->data, size);
#if INGOT_HAVE_ZSTD
    if (inflation->file->supercompression == INGOT_KTX2_ZSTANDARD) {
        size_t result = ZSTD_decompress(inflation->outputs[index], size, level->data, level->size);
        lacks_memory = ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation;
        is_whole = result == size;
    }
#endif
#if INGOT_HAVE_PNG
    if (inflation->file->supercompression == INGOT_KTX2_ZLIB) {
        struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
        lacks_memory = !inflater;
        is_whole = inflater && libdeflate_zlib_decompress(inflater, level->data, level->size, inflation->outputs[index],
                                                          size, NULL) == LIBDEFLATE_SUCCESS;
        libdeflate_free_decompressor(inflater);
    }
#endif
    if (lacks_memory) return FAIL(work, INGOT_ERROR_MEMORY, WHOLE_FILE, "out of memory while inflating a KTX2 level");
    return is_whole || FAIL(work, INGOT_ERROR_INVALID, WHOLE_FILE,
                            "the KTX2 image is damaged: level %zu does not decompress to its size", index);
}

// Points `levels` into the file, or into the job's workspace if they are supercompressed.
static bool find_plain_levels(job *work, const uint8_t **levels, const transcoding *target) {
    ktx2_inflation inflation = {.file = target->ktx2};
    uint64_t size = 0;
    for (uint32_t i = 0; i < target->level_count; i++) {
        levels[i] = inflation.file->levels[i].data;
        size = saturating_add(size, inflation.file->levels[i].uncompressed_size);
    }
    if (inflation.file->supercompression == INGOT_KTX2_UNCOMPRESSED) return true;
    uint8_t *next = ingot__job_workspace(work, size);
    if (!next) return false;
    for (uint32_t i = 0; i < target->level_count; i++) {
        levels[i] = inflation.outputs[i] = next;
        next += inflation.file->levels[i].uncompressed_size;
    }
    return ingot__basis_spread(work, target, target->level_count, inflate_ktx2_level, &inflation);
}

// `texels` may be `rgba` itself.
static void swizzle_texels(uint8_t *rgba, const uint8_t *texels, size_t count, size_t texel_size, const char *swizzle) {
    uint32_t shifts[4], masks[4], ones = 0;
    for (size_t c = 0; c < 4; c++) {
        size_t source = swizzle_index(swizzle[c]);
        shifts[c] = 8 * (source % 4);
        masks[c] = source < 4 ? 255 : 0;
        if (swizzle[c] == '1') ones |= 255U << 8 * c;
    }
    for (size_t i = 0; i < count; i++, texels += texel_size) {
        uint32_t stored = 0, meant = ones;
        if (count - i >= 4) {
            stored = load_u32(texels);
        } else {
            memcpy(&stored, texels, texel_size);
        }
        UNROLLED for (size_t c = 0; c < 4; c++) meant |= (stored >> shifts[c] & masks[c]) << 8 * c;
        memcpy(rgba + 4 * i, &meant, sizeof meant);
    }
}

// Everything is scaled by 255 here, so that only the square root rounds.
static void rebuild_z(uint8_t *rgba, size_t count) {
    for (; count > 0; count--, rgba += 4) {
        int x = 2 * rgba[0] - 255, y = 2 * rgba[1] - 255, z_squared = 255 * 255 - x * x - y * y;
        rgba[2] = (uint8_t)(128 + (int)sqrtf((float)MAX(z_squared, 0)) / 2);
    }
}

typedef struct rgba_finishing {
    const ktx2_layout *layout;
    const transcoding *target;
    const uint8_t *const *levels;
    bool lacks_z;
} rgba_finishing;

// Basis Universal is in the output already.
static bool finish_rgba_level(job *work, void *context, size_t index) {
    const rgba_finishing *finishing = context;
    const ktx2_layout *layout = finishing->layout;
    const ingot_ktx2_level *level = &layout->file.levels[index];
    uint8_t *rgba = finishing->target->outputs[index];
    size_t count = (size_t)level->width * level->height;
    if (layout->stored &&
        !ingot__blocks_decode(work, rgba, finishing->levels[index], layout->stored, level->width, level->height)) {
        return false;
    }
    if (layout->texel_size) {
        swizzle_texels(rgba, finishing->levels[index], count, layout->texel_size, layout->swizzle);
    } else if (!is_plain_rgba(layout->swizzle)) {
        swizzle_texels(rgba, rgba, count, RGBA_CHANNELS, layout->swizzle);
    }
    if (finishing->lacks_z) rebuild_z(rgba, count);
    return true;
}

bool ingot__ktx2_write_levels(job *work, const ktx2_layout *layout, const transcoding *target,
                              ingot_pixel_content content) {
    assert(target->ktx2 == &layout->file && target->level_count <= layout->file.level_count);
    if (target->format == layout->stored) {
        ktx2_inflation inflation = {.file = target->ktx2};
        memcpy(inflation.outputs, target->outputs, sizeof inflation.outputs);
        return ingot__basis_spread(work, target, target->level_count, inflate_ktx2_level, &inflation);
    }
    const uint8_t *levels[INGOT_KTX2_MAX_LEVELS] = {0};
    ingot_ktx2_encoding encoding = layout->file.encoding;
    if (encoding == INGOT_KTX2_ETC1S ? !ingot__etc1s_transcode(work, target)
                                     : !find_plain_levels(work, levels, target)) {
        return false;
    }
    if (encoding == INGOT_KTX2_UASTC && !ingot__uastc_transcode(work, target, levels)) return false;
    bool is_done = encoding != INGOT_KTX2_VK_FORMAT && is_plain_rgba(layout->swizzle);
    if (is_done || target->format != INGOT_GPU_RGBA8) return true;
    rgba_finishing finishing = {layout, target, levels, ktx2_lacks_z(layout, content)};
    return ingot__basis_spread(work, target, target->level_count, finish_rgba_level, &finishing);
}

bool ingot__ktx2_decode(job *work, raster *out) {
    ktx2_layout layout;
    transcoding target = {&layout.file, INGOT_GPU_RGBA8, 1, {out->pixels}};
    return ingot__ktx2_layout(&layout, out->image, work->error) &&
           ingot__ktx2_write_levels(work, &layout, &target, out->content);
}
