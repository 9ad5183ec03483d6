// Writes the parts of a KTX 2.0 file in the order that its specification gives: the header, the level index, the format
// descriptor, the keys, and then the levels from the smallest to the largest. Nothing is supercompressed, so that a
// level can go to a GPU from where it lies.
#include "image/ktx2_write.h"

#include "image/gpu_formats.h"
#include "image/ktx2.h"

// Room for all that comes before the levels.
typedef struct ktx2_head {
    uint8_t bytes[80 + 24 * INGOT_KTX2_MAX_LEVELS + 256];
    size_t size;
} ktx2_head;

static void head_put_words(ktx2_head *head, const uint32_t *words, size_t count) {
    assert(head->size % 4 == 0 && head->size + 4 * count <= sizeof head->bytes);
    memcpy(head->bytes + head->size, words, 4 * count);
    head->size += 4 * count;
}

// The basic descriptor block of the Khronos Data Format specification. BC5 has a sample for each channel, and the other
// formats one for the whole block.
static void head_put_descriptor(ktx2_head *head, const block_encoding *encoding) {
    enum {
        MODEL_BC4 = 131,
        MODEL_BC5 = 132,
        MODEL_BC7 = 134,
        MODEL_ASTC = 162,
        PRIMARIES_BT709 = 1
    };
    uint32_t model = MODEL_ASTC;
    if (encoding->format == INGOT_GPU_BC4) model = MODEL_BC4;
    if (encoding->format == INGOT_GPU_BC5) model = MODEL_BC5;
    if (encoding->format == INGOT_GPU_BC7) model = MODEL_BC7;
    bool is_color = encoding->color_space == INGOT_COLOR_SPACE_SRGB;
    uint32_t primaries = is_color ? PRIMARIES_BT709 : 0, transfer = is_color ? 2 : 1;
    uint32_t block_size = ingot__gpu_format(encoding->format)->block_size;
    uint32_t sample_count = model == MODEL_BC5 ? 2 : 1, sample_bits = 8 * block_size / sample_count;
    uint32_t size = 24 + 16 * sample_count, version = 2, texels_less_one = 3 | 3 << 8;
    const uint32_t words[] = {
        4 + size, 0, version | size << 16, model | primaries << 8 | transfer << 16, texels_less_one, block_size, 0};
    head_put_words(head, words, COUNT_OF(words));
    for (uint32_t channel = 0; channel < sample_count; channel++) {
        const uint32_t sample[] = {channel * sample_bits | (sample_bits - 1) << 16 | channel << 24, 0, 0, UINT32_MAX};
        head_put_words(head, sample, COUNT_OF(sample));
    }
}

static void head_put_key(ktx2_head *head, const char *key, const char *value) {
    size_t key_size = strlen(key) + 1, value_size = strlen(value) + 1;
    head_put_words(head, &(uint32_t){(uint32_t)(key_size + value_size)}, 1);
    assert(head->size + key_size + value_size <= sizeof head->bytes);
    memcpy(head->bytes + head->size, key, key_size);
    memcpy(head->bytes + head->size + key_size, value, value_size);
    head->size += align_up(key_size + value_size, 4);
}

// In the order of their bytes. The descriptors of BC7 and ASTC cannot say that alpha is unused, so a key does.
static void head_put_keys(ktx2_head *head, const block_encoding *encoding, bool has_alpha) {
    bool has_four_channels = encoding->format == INGOT_GPU_BC7 || encoding->format == INGOT_GPU_ASTC_4X4;
    if (encoding->format == INGOT_GPU_BC4) head_put_key(head, "KTXswizzle", encoding->channel == 3 ? "111r" : "rrr1");
    head_put_key(head, "KTXwriter", "ingot");
    if (has_four_channels && !has_alpha) head_put_key(head, "ingotAlpha", "opaque");
}

bool ingot__ktx2_start_file(ktx2_file *file, arena *from, const ingot_pixels *pixels, const block_encoding *encoding,
                            bool has_alpha) {
    assert(pixels->level_count >= 1 && pixels->level_count <= INGOT_KTX2_MAX_LEVELS);
    const size_t index_offset = 80, entry_size = 24;
    uint32_t descriptor_offset = (uint32_t)(index_offset + entry_size * pixels->level_count);
    ktx2_head head = {.bytes = KTX2_SIGNATURE, .size = descriptor_offset};
    head_put_descriptor(&head, encoding);
    uint32_t keys_offset = (uint32_t)head.size;
    head_put_keys(&head, encoding, has_alpha);

    const uint32_t type_size = 1, face_count = 1;
    const uint32_t format[] = {ingot__gpu_format(encoding->format)->vk_formats[encoding->color_space], type_size};
    const uint32_t shape[] = {pixels->levels[0].width, pixels->levels[0].height, 0, 0, face_count, pixels->level_count};
    const uint32_t sections[] = {descriptor_offset, keys_offset - descriptor_offset, keys_offset,
                                 (uint32_t)head.size - keys_offset};
    memcpy(head.bytes + 12, format, sizeof format);
    memcpy(head.bytes + 20, shape, sizeof shape);
    memcpy(head.bytes + 48, sections, sizeof sections);

    // The pixels are in memory and are no smaller than their blocks, small levels apart, so this cannot overflow.
    size_t padded_size = align_up(head.size, ingot__gpu_format(encoding->format)->block_size);
    uint64_t offsets[INGOT_KTX2_MAX_LEVELS], end = padded_size;
    for (size_t i = pixels->level_count; i-- > 0;) {
        uint64_t size = ingot__gpu_level_size(encoding->format, pixels->levels[i].width, pixels->levels[i].height);
        memcpy(head.bytes + index_offset + entry_size * i, (const uint64_t[]){end, size, size}, entry_size);
        offsets[i] = end;
        end += size;
    }
    file->data = NEW(from, uint8_t, end);
    if (!file->data) return false;
    file->size = (size_t)end;
    memcpy(file->data, head.bytes, padded_size);
    for (size_t i = 0; i < pixels->level_count; i++) file->levels[i] = file->data + offsets[i];
    return true;
}
