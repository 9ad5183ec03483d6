// image.h: decoding, mips, KTX2 containers and writing PNG.
#include <ingot/image.h>

#include "check.h"

static const uint8_t RED_AND_BLUE[8] = {255, 0, 0, 255, 0, 0, 255, 255};

// Stands in for libspng in a build without it, and for a KTX2 transcoder.
static bool decode_red_and_blue(void *user, const ingot_image *image, uint8_t *rgba) {
    (void)user;
    if (image->format != INGOT_IMAGE_FORMAT_PNG) return false;
    memcpy(rgba, RED_AND_BLUE, sizeof RED_AND_BLUE);
    return true;
}

static const ingot_decode_options WITH_MIPS = {.decoder = {.decode = decode_red_and_blue, .user = NULL}, .mips = true};

static uint8_t red_of_mip(const ingot_pixels *pixels) {
    return *(const uint8_t *)pixels->levels[1].data;
}

static void check_one_image(const ingot_image *image) {
    heap counted = {0};
    ingot_decode_options options = WITH_MIPS;
    options.host.allocator = allocator_of(&counted);
    options.content = INGOT_CONTENT_COLOR;
    options.bit_depth = 8;
    const ingot_pixels *pixels = ingot_decode_image(image, &options, NULL);
    CHECK(pixels && pixels->level_count == 2 && pixels->bit_depth == 8 && pixels->content == INGOT_CONTENT_COLOR);
    CHECK(!pixels->depth_reduced && !pixels->converted_from_cmyk && red_of_mip(pixels) == 188);
    const ingot_pixel_level *top = pixels->levels;
    CHECK(top->width == 2 && top->height == 1 && top->size == 8 && memcmp(top->data, RED_AND_BLUE, 8) == 0);
    ingot_pixels_free(pixels);
    options.memory_limit = 1;
    ingot_error error;
    CHECK(!ingot_decode_image(image, &options, &error) && error.code == INGOT_ERROR_LIMIT && is_settled(&counted));
}

static void check_set(const ingot_model *model) {
    const ingot_pixel_set *set = ingot_decode_images(model, &WITH_MIPS, NULL);
    CHECK(set && set->image_count == 4 && set->failure_count > 0 && set->images[0].other_use);
    CHECK(set->images[0].failure == INGOT_OK && set->images[2].failure != INGOT_OK && set->images[2].message[0]);
    const ingot_texture_slot *slots = model->materials[EVERYTHING].slots;
    CHECK(ingot_slot_content(&slots[INGOT_ROLE_NORMAL]) == INGOT_CONTENT_NORMALS);
    CHECK(ingot_slot_content(&slots[INGOT_ROLE_OCCLUSION]) == INGOT_CONTENT_DATA);
    CHECK(red_of_mip(ingot_slot_pixels(set, &slots[INGOT_ROLE_BASE_COLOR])) == 188);
    CHECK(red_of_mip(ingot_slot_pixels(set, &slots[INGOT_ROLE_OCCLUSION])) == 128 && !ingot_slot_pixels(set, NULL));
    ingot_pixel_set_free(set);
}

static void check_ktx2(const ingot_image *image) {
    ingot_ktx2 ktx2;
    CHECK(ingot_read_ktx2(&ktx2, image, NULL) && COUNT(ktx2.levels) == INGOT_KTX2_MAX_LEVELS);
    CHECK(ktx2.level_count == 1 && ktx2.depth == 1 && ktx2.layer_count == 1 && ktx2.face_count == 1);
    CHECK(ktx2.vk_format == 0 && ktx2.encoding == INGOT_KTX2_UASTC && ktx2.supercompression == INGOT_KTX2_UNCOMPRESSED);
    CHECK(ktx2.color_space == INGOT_COLOR_SPACE_SRGB && ktx2.has_alpha && !ktx2.premultiplied);
    CHECK(ktx2.format_descriptor_size == 44 && ktx2.format_descriptor[0] == 44);
    CHECK(ktx2.key_values_size == 20 && same((const char *)ktx2.key_values + 4, "KTXwriter"));
    CHECK(ktx2.global_data_size == 0 && !ktx2.global_data);
    const ingot_ktx2_level *top = ktx2.levels;
    CHECK(top->width == 4 && top->height == 4 && top->size == 16 && top->uncompressed_size == 16 &&
          top->data[15] == 15);

    // The same container under other headers. Its levels are not looked into.
    static const struct {
        uint8_t vk_format, scheme, color_model, uncompressed_size;
        ingot_ktx2_supercompression supercompression;
        ingot_ktx2_encoding encoding;
    } others[] = {
        {0, 2, 166, 16, INGOT_KTX2_ZSTANDARD, INGOT_KTX2_UASTC},
        {146, 3, 134, 16, INGOT_KTX2_ZLIB, INGOT_KTX2_VK_FORMAT},
        {0, 1, 163, 0, INGOT_KTX2_BASIS_LZ, INGOT_KTX2_ETC1S},
    };
    for (size_t i = 0; i < COUNT(others); i++) {
        uint8_t file[256] = {0};
        memcpy(file, image->data, image->size);
        file[12] = others[i].vk_format;
        file[44] = others[i].scheme;
        file[96] = others[i].uncompressed_size;
        file[116] = others[i].color_model;
        if (others[i].scheme == 1) file[64] = 192, file[72] = 64;  // Where the code books are, and their size.
        ingot_image other;
        CHECK(ingot_image_from_memory(&other, file, sizeof file, NULL) && ingot_read_ktx2(&ktx2, &other, NULL));
        CHECK(ktx2.supercompression == others[i].supercompression && ktx2.encoding == others[i].encoding);
    }
}

static void check_writing(void) {
    static buffer file;
    ingot_png_options options = {.host.thread_count = 1, .channel_count = 1, .bit_depth = 8, .bottom_up = true};
    ingot_error error;
    if (!ingot_encode_png((const uint8_t[]){10, 200}, 1, 2, &options, sink_into(&file), &error)) {
        CHECK(error.code == INGOT_ERROR_UNSUPPORTED && !ingot_can_decode(INGOT_IMAGE_FORMAT_PNG));
        return;
    }
    ingot_image image;
    CHECK(ingot_image_from_memory(&image, file.data, file.size, NULL));
    const ingot_pixels *pixels = ingot_decode_image(&image, NULL, NULL);
    CHECK(pixels && memcmp(pixels->levels[0].data, (const uint8_t[]){200, 200, 200, 255, 10, 10, 10, 255}, 8) == 0);
    ingot_pixels_free(pixels);
}

int main(void) {
    CHECK(ingot_can_decode(INGOT_IMAGE_FORMAT_JPEG) == HAVE_JPEG &&
          ingot_can_decode(INGOT_IMAGE_FORMAT_WEBP) == HAVE_WEBP);
    const ingot_model *model = load(SCENE, NULL);
    check_one_image(&model->images[0]);
    check_set(model);
    check_ktx2(&model->images[1]);
    check_writing();
    ingot_free(model);
    return 0;
}
