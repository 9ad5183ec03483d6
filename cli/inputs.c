// Notes each file of a load through the load's observer, by device and number, so that it is known under any name.
#include "inputs.h"

#include <string.h>

#include "base/text.h"
#include "system.h"

struct cli_input {
    uint64_t device, number;
    const char *model;
};

typedef struct reading {
    cli_inputs *inputs;
    const char *model;
} reading;

static void note_file(void *user, const char *path, const void *data, size_t size) {
    (void)data;
    const reading *load = user;
    cli_inputs *inputs = load->inputs;
    inputs->bytes += size;
    cli_file_status status;
    if (!cli_get_status(&status, path, true)) return;
    inputs->files = cli_resize(inputs->files, inputs->count + 1, sizeof *inputs->files);
    inputs->files[inputs->count++] = (cli_input){status.device, status.number, load->model};
}

// An image that was skipped, or lies outside the root, was never opened but is the model's all the same.
static void note_unread_images(reading *load, const ingot_model *model) {
    const char *slash = strrchr(load->model, '/');
    for (uint32_t i = 0; model && i < model->image_count; i++) {
        const ingot_image *image = &model->images[i];
        if (image->size || !*image->uri) continue;
        int folder_length = slash && *image->uri != '/' ? (int)(slash + 1 - load->model) : 0;
        char *path = cli_format("%.*s%s", folder_length, load->model, image->uri);
        char *uri = path + folder_length;
        for (char *backslash = uri; (backslash = strchr(backslash, '\\'));) *backslash = '/';
        ingot__percent_decode(uri, strlen(uri));
        note_file(load, path, NULL, 0);
        free(path);
    }
}

const ingot_model *cli_load_noting(cli_inputs *inputs, const cli_call *call, const char *path) {
    reading load = {inputs, path};
    ingot_load_options options = call->load;
    options.observer = (ingot_file_observer){note_file, &load};
    const ingot_model *model = cli_load_with(call, &options, path);
    note_unread_images(&load, model);
    return model;
}

void cli_note_inputs(cli_inputs *inputs, const cli_call *call, const char *path) {
    reading load = {inputs, path};
    // Only the options that bound what is read: one such as --strict could stop it before the images.
    ingot_load_options options = {.host = call->load.host,
                                  .observer = {note_file, &load},
                                  .limits = call->load.limits,
                                  .root = call->load.root,
                                  .self_contained = call->load.self_contained,
                                  .map_files = call->load.map_files,
                                  .claimed_extensions = call->load.claimed_extensions,
                                  .claimed_extension_count = call->load.claimed_extension_count};
    const ingot_model *model = ingot_load_file(path, &options, NULL);
    note_unread_images(&load, model);
    ingot_free(model);
}

void cli_note_model_file(cli_inputs *inputs, const char *path) {
    note_file(&(reading){inputs, path}, path, NULL, 0);
}

const char *cli_reader_of(const cli_inputs *inputs, const char *path) {
    cli_file_status status;
    if (!cli_get_status(&status, path, true)) return NULL;
    for (size_t i = 0; i < inputs->count; i++) {
        const cli_input *file = &inputs->files[i];
        if (file->device == status.device && file->number == status.number) return file->model;
    }
    return NULL;
}

bool cli_spares_inputs(const cli_inputs *inputs, const char *output) {
    const char *model = cli_reader_of(inputs, output);
    if (model) cli_fail("%s is one of the files of %s, and would be replaced; choose another output", output, model);
    return !model;
}

void cli_free_inputs(cli_inputs *inputs) {
    free(inputs->files);
    *inputs = (cli_inputs){0};
}
