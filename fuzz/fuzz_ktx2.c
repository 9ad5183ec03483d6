// The KTX2 header and level index; and the JPEG, WebP and AVIF probes, which any bytes also reach.
#include "fuzzing.h"

static void require_within(const ingot_image *image, const uint8_t *data, size_t size) {
    REQUIRE((data == NULL) == (size == 0));
    REQUIRE(!data || (data > image->data && size <= image->size && (size_t)(data - image->data) <= image->size - size));
}

static void check_container(const ingot_ktx2 *ktx2, const ingot_image *image) {
    REQUIRE(ktx2->level_count >= 1 && ktx2->level_count <= INGOT_KTX2_MAX_LEVELS);
    REQUIRE(ktx2->levels[0].width == image->width && ktx2->levels[0].height == image->height);
    REQUIRE(ktx2->depth > 0 && ktx2->layer_count > 0 && ktx2->face_count > 0);
    for (const ingot_ktx2_level *level = ktx2->levels; level < ktx2->levels + ktx2->level_count; level++) {
        REQUIRE(level->data && level->width > 0 && level->height > 0);
        require_within(image, level->data, level->size);
    }
    require_within(image, ktx2->format_descriptor, ktx2->format_descriptor_size);
    require_within(image, ktx2->key_values, ktx2->key_values_size);
    require_within(image, ktx2->global_data, ktx2->global_data_size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ingot_image image;
    ingot_error error;
    bool is_sound = ingot_image_from_memory(&image, data, size, &error);
    check_outcome(is_sound, &error);
    REQUIRE(!is_sound || (image.width > 0 && image.height > 0));
    ingot_ktx2 ktx2;
    bool is_read = ingot_read_ktx2(&ktx2, &image, &error);
    check_outcome(is_read, &error);
    REQUIRE(is_read == (is_sound && image.format == INGOT_IMAGE_FORMAT_KTX2));
    if (is_read) check_container(&ktx2, &image);
    if (is_sound) check_as_texture(data, size);
    return 0;
}
