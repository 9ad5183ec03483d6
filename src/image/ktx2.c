// Reads a KTX2 file's header, format descriptor and level index, and checks that all they point to lies in the file.
// Nothing is decompressed or allocated.
#include "image/ktx2.h"

#include "base/error.h"
#include "image/gpu_formats.h"

enum {
    KTX2_HEADER_SIZE = 80,
    LEVEL_ENTRY_SIZE = 24,
    DESCRIPTOR_HEADER_SIZE = 28,  // The total size, and the basic block without its samples.
    SAMPLE_SIZE = 16
};

// From the Khronos Data Format specification.
enum {
    MODEL_ETC1S = 163,
    MODEL_UASTC = 166,
    TRANSFER_SRGB = 2,
    CHANNEL_ETC1S_GGG = 4,
    CHANNEL_UASTC_RGBA = 3,
    CHANNEL_UASTC_RRRG = 5,
    CHANNEL_UASTC_RG = 6,
    CHANNEL_ALPHA = 15
};

// The part of the file that follows the level index.
typedef struct ktx2_contents {
    const uint8_t *file;
    size_t start, end;
} ktx2_contents;

static bool find_section(const uint8_t **data, size_t *size, const ktx2_contents *in, uint64_t offset,
                         uint64_t length) {
    if (length == 0) return true;
    if (offset < in->start || !span_fits(offset, length, in->end)) return false;
    *data = in->file + offset;
    *size = (size_t)length;
    return true;
}

static const char *read_ktx2_header(ingot_ktx2 *ktx2, const uint8_t *file) {
    uint32_t width = load_u32(file + 20), height = load_u32(file + 24), depth = load_u32(file + 28);
    uint32_t level_count = MAX(load_u32(file + 40), 1), scheme = load_u32(file + 44);
    ktx2->vk_format = load_u32(file + 12);
    ktx2->depth = MAX(depth, 1);
    ktx2->layer_count = MAX(load_u32(file + 32), 1);
    ktx2->face_count = load_u32(file + 36);
    if (width == 0 || (height == 0 && depth != 0)) return "its width or height is zero";
    if (ktx2->face_count != 1 && ktx2->face_count != 6) return "its face count is neither 1 nor 6";
    if (level_count > INGOT_KTX2_MAX_LEVELS || (width | height | depth) >> (level_count - 1) == 0) {
        return "it has more levels than its size allows";
    }
    if (scheme > INGOT_KTX2_ZLIB) return "its supercompression scheme is unknown";
    ktx2->supercompression = (ingot_ktx2_supercompression)scheme;
    ktx2->level_count = level_count;
    for (uint32_t i = 0; i < level_count; i++) {
        ktx2->levels[i].width = MAX(width >> i, 1);
        ktx2->levels[i].height = MAX(height >> i, 1);
    }
    return NULL;
}

const char *ingot__ktx2_text(const ingot_ktx2 *ktx2, const char *key) {
    size_t key_size = strlen(key) + 1;
    for (size_t at = 0; span_fits(at, 4, ktx2->key_values_size);) {
        size_t size = load_u32(ktx2->key_values + at);
        if (!span_fits(at + 4, size, ktx2->key_values_size)) break;
        const char *pair = (const char *)ktx2->key_values + at + 4;
        if (size > key_size && memcmp(pair, key, key_size) == 0) return pair[size - 1] ? NULL : pair + key_size;
        at += 4 + align_up(size, 4);
    }
    return NULL;
}

static size_t descriptor_end(const ingot_ktx2 *ktx2) {
    return 4 + (size_t)load_u16(ktx2->format_descriptor + 10);
}

static bool has_sample_of(const ingot_ktx2 *ktx2, int channel) {
    for (size_t at = DESCRIPTOR_HEADER_SIZE; at + SAMPLE_SIZE <= descriptor_end(ktx2); at += SAMPLE_SIZE) {
        if ((ktx2->format_descriptor[at + 3] & 15) == channel) return true;
    }
    return false;
}

char ingot__basis_second_channel(const ingot_ktx2 *ktx2) {
    assert(ktx2->encoding != INGOT_KTX2_VK_FORMAT);
    if (ktx2->encoding == INGOT_KTX2_ETC1S) return has_sample_of(ktx2, CHANNEL_ETC1S_GGG) ? 'a' : 0;
    return has_sample_of(ktx2, CHANNEL_UASTC_RRRG) ? 'a' : has_sample_of(ktx2, CHANNEL_UASTC_RG) ? 'g' : 0;
}

// The descriptor of BC7 or ASTC cannot say whether alpha is used, so ingot writes a key where it is not.
static bool ktx2_has_alpha(const ingot_ktx2 *ktx2) {
    const char *swizzle = ingot__ktx2_text(ktx2, "KTXswizzle"), *alpha = ingot__ktx2_text(ktx2, "ingotAlpha");
    if (swizzle && strlen(swizzle) == 4 && swizzle[3] != 'a') return swizzle[3] != '1';
    const gpu_format_info *info = ingot__gpu_format_from_vk(ktx2->vk_format);
    if (info && info->format & (INGOT_GPU_BC7 | INGOT_GPU_ASTC_4X4)) return !alpha || strcmp(alpha, "opaque") != 0;
    return has_sample_of(ktx2, ktx2->encoding == INGOT_KTX2_UASTC ? CHANNEL_UASTC_RGBA : CHANNEL_ALPHA);
}

static const char *read_descriptor(ingot_ktx2 *ktx2) {
    const uint8_t *fields = ktx2->format_descriptor;
    if (ktx2->format_descriptor_size < DESCRIPTOR_HEADER_SIZE) return "it has no format descriptor";
    if (descriptor_end(ktx2) < DESCRIPTOR_HEADER_SIZE || descriptor_end(ktx2) > ktx2->format_descriptor_size) {
        return "its format descriptor has the wrong size";
    }
    if (fields[12] == MODEL_ETC1S) ktx2->encoding = INGOT_KTX2_ETC1S;
    if (fields[12] == MODEL_UASTC) ktx2->encoding = INGOT_KTX2_UASTC;
    ktx2->color_space = fields[14] == TRANSFER_SRGB ? INGOT_COLOR_SPACE_SRGB : INGOT_COLOR_SPACE_LINEAR;
    ktx2->premultiplied = fields[15] & 1;
    ktx2->has_alpha = ktx2_has_alpha(ktx2);
    if (ktx2->encoding != INGOT_KTX2_VK_FORMAT && ktx2->vk_format != 0) return "it is Basis Universal with a vkFormat";
    if ((ktx2->encoding == INGOT_KTX2_ETC1S) != (ktx2->supercompression == INGOT_KTX2_BASIS_LZ)) {
        return "it has only one of ETC1S and BasisLZ";
    }
    return NULL;
}

static uint64_t images_in_level(const ingot_ktx2 *ktx2, uint32_t level) {
    return saturating_multiply((uint64_t)ktx2->layer_count * ktx2->face_count, MAX(ktx2->depth >> level, 1));
}

static const char *read_level(ingot_ktx2 *ktx2, const ktx2_contents *in, uint32_t index) {
    const uint8_t *entry = in->file + KTX2_HEADER_SIZE + (size_t)index * LEVEL_ENTRY_SIZE;
    ingot_ktx2_level *level = &ktx2->levels[index];
    if (!find_section(&level->data, &level->size, in, load_u64(entry), load_u64(entry + 8)) || !level->data) {
        return "a level is empty or lies outside the file";
    }
    level->uncompressed_size = ktx2->supercompression == INGOT_KTX2_BASIS_LZ ? 0 : load_u64(entry + 16);
    if (ktx2->supercompression == INGOT_KTX2_UNCOMPRESSED && level->uncompressed_size != level->size) {
        return "an uncompressed level has two different sizes";
    }
    uint64_t uastc_size = saturating_multiply(ingot__gpu_level_size(INGOT_GPU_ASTC_4X4, level->width, level->height),
                                              images_in_level(ktx2, index));
    if (ktx2->encoding == INGOT_KTX2_UASTC && (level->uncompressed_size != uastc_size || uastc_size == UINT64_MAX)) {
        return "a level's size does not fit its width and height";
    }
    return NULL;
}

// BasisLZ's global data says where in its level each image's colour and alpha lie, and then holds four tables.
static const char *check_code_books(const ingot_ktx2 *ktx2) {
    static const char cut_short[] = "its BasisLZ data is cut short";
    const uint8_t *data = ktx2->global_data;
    size_t next = BASIS_LZ_HEADER_SIZE;
    if (ktx2->global_data_size < next) return cut_short;
    for (uint32_t level = 0; level < ktx2->level_count; level++) {
        for (uint64_t left = images_in_level(ktx2, level); left > 0; left--, next += BASIS_LZ_ENTRY_SIZE) {
            if (!span_fits(next, BASIS_LZ_ENTRY_SIZE, ktx2->global_data_size)) return cut_short;
            size_t size = ktx2->levels[level].size;
            if (!span_fits(load_u32(data + next + 4), load_u32(data + next + 8), size) ||
                !span_fits(load_u32(data + next + 12), load_u32(data + next + 16), size)) {
                return "a BasisLZ slice lies outside its level";
            }
        }
    }
    uint64_t tables = (uint64_t)load_u32(data + 4) + load_u32(data + 8) + load_u32(data + 12) + load_u32(data + 16);
    return span_fits(next, tables, ktx2->global_data_size) ? NULL : cut_short;
}

const char *ingot__ktx2_parse(ingot_ktx2 *ktx2, const uint8_t *data, size_t size) {
    *ktx2 = (ingot_ktx2){0};
    if (size < KTX2_HEADER_SIZE) return "it ends within its header";
    const char *fault = read_ktx2_header(ktx2, data);
    if (fault) return fault;
    ktx2_contents in = {data, KTX2_HEADER_SIZE + (size_t)ktx2->level_count * LEVEL_ENTRY_SIZE, size};
    if (size < in.start) return "it ends within its level index";
    if (!find_section(&ktx2->format_descriptor, &ktx2->format_descriptor_size, &in, load_u32(data + 48),
                      load_u32(data + 52)) ||
        !find_section(&ktx2->key_values, &ktx2->key_values_size, &in, load_u32(data + 56), load_u32(data + 60)) ||
        !find_section(&ktx2->global_data, &ktx2->global_data_size, &in, load_u64(data + 64), load_u64(data + 72))) {
        return "a section lies outside the file";
    }
    fault = read_descriptor(ktx2);
    for (uint32_t i = 0; i < ktx2->level_count && !fault; i++) fault = read_level(ktx2, &in, i);
    return !fault && ktx2->encoding == INGOT_KTX2_ETC1S ? check_code_books(ktx2) : fault;
}

bool ingot_read_ktx2(ingot_ktx2 *ktx2, const ingot_image *image, ingot_error *error) {
    ingot__error_clear(error);
    if (!ktx2 || !image) return ingot__error_set(error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "an argument is NULL");
    *ktx2 = (ingot_ktx2){0};
    size_t signature_size = sizeof KTX2_SIGNATURE - 1;
    if (!image->data || image->size < signature_size || memcmp(image->data, KTX2_SIGNATURE, signature_size) != 0) {
        return ingot__error_set(error, INGOT_ERROR_FORMAT, WHOLE_FILE, "the image is not KTX2");
    }
    const char *fault = ingot__ktx2_parse(ktx2, image->data, image->size);
    if (!fault) return true;
    *ktx2 = (ingot_ktx2){0};
    return ingot__error_set(error, INGOT_ERROR_INVALID, WHOLE_FILE, "the KTX2 image is damaged: %s", fault);
}
