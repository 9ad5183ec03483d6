// print_hashes LIST OUT [--pixels]: writes the hash of each model that LIST names, or the code of its refusal, under
// two sets of options; and if asked, a hash of each image's pixels. Every platform must write the same. The paths come
// in a file, as Windows does not give arguments in UTF-8.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ingot/image.h"
#include "ingot/ingot.h"

enum {
    MOST_PIXELS = 1 << 20  // Larger images only take longer under an emulator.
};

static bool has_avif(const ingot_model *model) {
    bool found = false;
    for (uint32_t i = 0; i < model->extension_used_count; i++)
        found |= strcmp(model->extensions_used[i], "EXT_texture_avif") == 0;
    for (uint32_t i = 0; i < model->image_count; i++) found |= model->images[i].format == INGOT_IMAGE_FORMAT_AVIF;
    return found;
}

static void print_pixels(FILE *out, const char *path, const ingot_image *image) {
    if (image->status != INGOT_IMAGE_OK || (uint64_t)image->width * image->height > MOST_PIXELS) return;
    ingot_error error;
    const ingot_pixels *pixels = ingot_decode_image(image, NULL, &error);
    if (!pixels) {
        fprintf(out, "pixels %s %s\n", ingot_error_code_name(error.code), path);
        return;
    }
    uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
    const uint8_t *bytes = pixels->levels[0].data;
    for (size_t i = 0; i < pixels->levels[0].size; i++) hash = (hash ^ bytes[i]) * 0x100000001b3;
    fprintf(out, "pixels %016" PRIx64 " %s\n", hash, path);
    ingot_pixels_free(pixels);
}

static void print_hash(FILE *out, const char *path, const ingot_load_options *options, bool with_pixels) {
    ingot_error error;
    const ingot_model *model = ingot_load_file(path, options, &error);
    if (model && ingot_report_find(&model->report, "uri-letter-case"))
        fprintf(out, "letter-case %s\n", path);
    else if (model && with_pixels && has_avif(model))
        fprintf(out, "avif %s\n", path);
    else if (model)
        fprintf(out, "%016" PRIx64 " %s\n", ingot_model_hash(model), path);
    else
        fprintf(out, "%s %s\n", ingot_error_code_name(error.code), path);
    for (uint32_t i = 0; model && with_pixels && i < model->image_count; i++)
        print_pixels(out, path, &model->images[i]);
    ingot_free(model);
}

int main(int argc, char **argv) {
    FILE *list = argc == 3 || (argc == 4 && strcmp(argv[3], "--pixels") == 0) ? fopen(argv[1], "rb") : NULL;
    FILE *out = list ? fopen(argv[2], "wb") : NULL;
    if (!out) return 2;
    ingot_load_options reshaping = {.host.thread_count = 3,
                                    .map_files = true,
                                    .space = {.unit_scale = 2.54F, .uv_origin_bottom_left = true},
                                    .tangents = INGOT_TANGENTS_ALWAYS,
                                    .smooth_normals = true,
                                    .max_influences = 2};
    ingot_space_parse_axes(&reshaping.space, "unreal");
    char path[4096];
    while (fgets(path, sizeof path, list)) {
        path[strcspn(path, "\n")] = '\0';
        print_hash(out, path, NULL, argc == 4);
        print_hash(out, path, &reshaping, false);
    }
    fclose(list);
    return fclose(out) != 0;
}
