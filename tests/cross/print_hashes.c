// print_hashes LIST OUT: writes the hash of each model that LIST names, or the code of its refusal, under two sets of
// options. Every platform must write the same. The paths come in a file, as Windows does not give arguments in UTF-8.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ingot/ingot.h"

static void print_hash(FILE *out, const char *path, const ingot_load_options *options) {
    ingot_error error;
    const ingot_model *model = ingot_load_file(path, options, &error);
    if (model && ingot_report_find(&model->report, "uri-letter-case"))
        fprintf(out, "letter-case %s\n", path);
    else if (model)
        fprintf(out, "%016" PRIx64 " %s\n", ingot_model_hash(model), path);
    else
        fprintf(out, "%s %s\n", ingot_error_code_name(error.code), path);
    ingot_free(model);
}

int main(int argc, char **argv) {
    FILE *list = argc == 3 ? fopen(argv[1], "rb") : NULL;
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
        print_hash(out, path, NULL);
        print_hash(out, path, &reshaping);
    }
    fclose(list);
    return fclose(out) != 0;
}
