#include "support/ktx2.h"

#include "support/seeds.h"

test_bytes read_basis_fixture(const char *name) {
    char path[1024];
    (void)snprintf(path, sizeof path, SOURCE_DIR "/tests/image/fixtures/%s.ktx2", name);
    test_bytes file = read_whole_file(path);
    assert_non_null(file.data);
    keep_as_seed(file.data, file.size);
    return file;
}

#define APPEND_WORDS(bytes, ...) append_bytes(bytes, (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))
#define APPEND_BYTES(bytes, ...) append_bytes(bytes, (const uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

// Zstandard and zlib both have a kind of block that holds its bytes as they are.
static void append_level(test_bytes *file, const uint8_t *texels, size_t size, ingot_ktx2_supercompression scheme) {
    assert_true(size < 256 || scheme == INGOT_KTX2_UNCOMPRESSED);
    uint8_t length = (uint8_t)size;
    if (scheme == INGOT_KTX2_ZSTANDARD) {
        APPEND_BYTES(file, 0x28, 0xb5, 0x2f, 0xfd, 0x20, length, (uint8_t)(length << 3 | 1), length >> 5, 0);
    }
    if (scheme == INGOT_KTX2_ZLIB) APPEND_BYTES(file, 0x78, 0x01, 1, length, 0, (uint8_t)~length, 0xff);
    append_bytes(file, texels, size);
    if (scheme != INGOT_KTX2_ZLIB) return;
    uint32_t sum = 1, sums = 0;
    for (size_t i = 0; i < size; i++) sums = (sums + (sum += texels[i])) % 65521;
    APPEND_BYTES(file, (uint8_t)(sums >> 8), (uint8_t)sums, (uint8_t)(sum >> 8), (uint8_t)sum);
}

test_bytes make_test_container(const test_container *container) {
    uint32_t count = 0;
    while (count < COUNT_OF(container->level_sizes) && container->level_sizes[count]) count++;
    uint32_t descriptor = 80 + 24 * count, key_size = container->swizzle ? 20 : 0, start = descriptor + 28 + key_size;
    test_bytes file = {0}, levels = {0};
    append_bytes(&file, "\xabKTX 20\xbb\r\n\x1a\n", 12);
    APPEND_WORDS(&file, container->vk_format, 1, container->width, container->height, 0, 0, 1, count,
                 container->supercompression, descriptor, 28, descriptor + 28, key_size, 0, 0, 0, 0);
    const uint8_t *texels = container->texels;
    for (uint32_t i = 0; i < count; texels += container->level_sizes[i++]) {
        uint32_t before = (uint32_t)levels.size;
        append_level(&levels, texels, container->level_sizes[i], container->supercompression);
        APPEND_WORDS(&file, start + before, 0, (uint32_t)levels.size - before, 0, (uint32_t)container->level_sizes[i],
                     0);
    }
    APPEND_WORDS(&file, 28, 0, 24 << 16 | 2, 0x010101, 0, 0, 0);
    if (container->swizzle) {
        APPEND_WORDS(&file, 16);
        append_bytes(&file, "KTXswizzle", 11);
        append_bytes(&file, container->swizzle, 5);
    }
    append_bytes(&file, levels.data, levels.size);
    free(levels.data);
    keep_as_seed(file.data, file.size);
    return file;
}

ingot_gpu_texture transcode_or_fail(test_bytes file, uint32_t formats, const ingot_decode_options *options) {
    ingot_image image = describe_image(file);
    ingot_gpu_texture texture;
    ingot_error error;
    if (!ingot_transcode_image(&texture, NULL, 0, &image, formats, options, &error)) fail_msg("%s", error.message);
    size_t size = texture.size;
    if (!ingot_transcode_image(&texture, malloc(size), size, &image, formats, options, &error))
        fail_msg("%s", error.message);
    assert_int_equal(texture.size, size);
    return texture;
}

void free_transcoded(const ingot_gpu_texture *texture) {
    void *memory;
    memcpy(&memory, &texture->levels[0].data, sizeof memory);
    free(memory);
}

uint32_t hash_levels(const ingot_gpu_texture *texture) {
    uint32_t hash = 2166136261U;
    for (const ingot_pixel_level *level = texture->levels; level < texture->levels + texture->level_count; level++) {
        for (size_t i = 0; i < level->size; i++) hash = (hash ^ ((const uint8_t *)level->data)[i]) * 16777619U;
    }
    return hash;
}
