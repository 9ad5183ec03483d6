// Loads the files of --add-clips, and notes what was read, so that no output replaces it and depfiles list it.
#include "clip_libraries.h"

#include <string.h>

static char **library_files;
static size_t library_file_count;

const char *cli_clip_library_file(size_t index) {
    return index < library_file_count ? library_files[index] : NULL;
}

bool cli_is_clip_library_file(const char *path) {
    for (size_t i = 0; i < library_file_count; i++)
        if (cli_is_same_file(path, library_files[i])) return true;
    return false;
}

static void note_library_file(void *user, const char *path, const void *data, size_t size) {
    (void)user, (void)size;
    if (!data) return;
    library_files = cli_resize((void *)library_files, library_file_count + 1, sizeof *library_files);
    library_files[library_file_count++] = cli_format("%s", path);
}

// Of the import options it takes only those that bound what is read. The step converts it to each model's space.
static bool load_library(ingot_clip_library *library, const cli_call *call, const char *path) {
    ingot_load_options options = {.host = call->load.host,
                                  .observer = {note_library_file, NULL},
                                  .limits = call->load.limits,
                                  .self_contained = call->load.self_contained,
                                  .strict = call->load.strict,
                                  .claimed_extensions = call->load.claimed_extensions,
                                  .claimed_extension_count = call->load.claimed_extension_count};
    ingot_error error;
    *library =
        (ingot_clip_library){ingot_load_file(path, &options, &error), path, .retarget = cli_flag(call, "--retarget")};
    return library->model || !cli_print_error(path, &error);
}

int cli_run_with_clip_libraries(cli_call *call) {
    if (cli_flag(call, "--retarget") && !cli_flag(call, "--add-clips")) {
        cli_usage_error(call, "--retarget adapts the clips of --add-clips, which is not given.");
    }
    ingot_clip_library *libraries = cli_allocate((size_t)call->argument_count + 1, sizeof *libraries);
    uint32_t count = 0;
    bool loaded = true;
    for (uint32_t i = 0; loaded && i < call->argument_count; i++) {
        if (strcmp(call->arguments[i].option->name, "--add-clips") != 0) continue;
        loaded = load_library(&libraries[count++], call, call->arguments[i].value);
    }
    call->process.clip_libraries = libraries;
    call->process.clip_library_count = count;
    int status = loaded ? call->command->run(call) : CLI_FAILED;
    while (count > 0) ingot_free(libraries[--count].model);
    free(libraries);
    while (library_file_count > 0) free(library_files[--library_file_count]);
    free((void *)library_files);
    library_files = NULL;
    return status;
}
