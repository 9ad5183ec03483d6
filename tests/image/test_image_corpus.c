// Every image that the real files of the corpus use must decode.
#include "base/platform.h"
#include "support/images.h"

#define REAL_FILES CORPUS "real"

typedef struct image_tally {
    const char *folder;
    int *sound_by_format;
} image_tally;

static void decode_images_of(const char *path, int *sound_by_format) {
    const ingot_model *model = try_load_file(path, &(ingot_load_options){.root = REAL_FILES}, NULL);
    if (!model) return;
    const ingot_pixel_set *set = ingot_decode_images(model, NULL, NULL);
    assert_non_null(set);
    for (uint32_t i = 0; i < model->image_count; i++) {
        const ingot_image *image = &model->images[i];
        if (image->status == INGOT_IMAGE_MISSING) continue;
        if (image->status != INGOT_IMAGE_OK || (ingot_can_decode(image->format) && set->images[i].failure)) {
            fail_msg("%s, image %u, status %d: %s", path, (unsigned)i, (int)image->status, set->images[i].message);
        }
        sound_by_format[image->format] += set->images[i].level_count > 0 || set->images[i].failure;
    }
    ingot_pixel_set_free(set);
    ingot_free(model);
}

static void visit_entry(void *context, const char *name) {
    const image_tally *tally = context;
    char path[PATH_CAPACITY];
    (void)snprintf(path, sizeof path, "%s/%s", tally->folder, name);
    if (name[0] == '.' || ingot__os_list_folder(path, visit_entry, &(image_tally){path, tally->sound_by_format}))
        return;
    if (strstr(name, ".gl") || strstr(name, ".vrm")) decode_images_of(path, tally->sound_by_format);
}

TEST(every_image_of_the_real_files_decodes) {
    int sound[INGOT_IMAGE_FORMAT_AVIF + 1] = {0};
    assert_true(ingot__os_list_folder(REAL_FILES, visit_entry, &(image_tally){REAL_FILES, sound}));
    print_message("in use: %d PNG, %d JPEG, %d WebP, %d KTX2\n", sound[INGOT_IMAGE_FORMAT_PNG],
                  sound[INGOT_IMAGE_FORMAT_JPEG], sound[INGOT_IMAGE_FORMAT_WEBP], sound[INGOT_IMAGE_FORMAT_KTX2]);
    assert_true(sound[INGOT_IMAGE_FORMAT_PNG] > 0 && sound[INGOT_IMAGE_FORMAT_JPEG] > 0);
}

int main(void) {
    require_corpus("real");
    // It would take long in the unoptimised builds, and show nothing more.
    if (!INGOT_HAVE_PNG || THRESHOLD(false, true)) return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_image_of_the_real_files_decodes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
