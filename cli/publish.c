// Checks a command's outputs against its inputs, and publishes them as one set while interruptions are put off.
#include "publish.h"

#include <string.h>

#include "base/output_names.h"

char *cli_folder_of(const char *path) {
    return cli_format("%.*s", (int)ingot__folder_length(path), path);
}

char *cli_output_in(const char *folder, const char *relative, const char *extension) {
    const char *dot = strrchr(relative, '.');
    int length = (int)(dot ? (size_t)(dot - relative) : strlen(relative));
    return cli_format("%s%s%.*s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", length, relative, extension);
}

bool cli_file_spares_inputs(const cli_inputs *inputs, const char *folder, const output_file *file) {
    char *path = cli_format("%s%s", folder, file->name);
    bool is_spared = !cli_reader_of(inputs, path) || (!file->write && cli_file_holds(path, file->data, file->size)) ||
                     cli_spares_inputs(inputs, path);
    free(path);
    return is_spared;
}

int cli_publish(const cli_inputs *inputs, const char *source, const char *folder, const output_file *files,
                size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!cli_file_spares_inputs(inputs, folder, &files[i])) return CLI_FAILED;
    }
    ingot_error error;
    job_root root;
    cli_defer_interruptions();
    // One thread, since the progress bar and the `write` functions expect no other.
    job *work = ingot__job_start(&root, &(ingot_host){.thread_count = 1, .progress = cli_progress_hook()}, &error);
    bool is_published = ingot__publish_files(work, folder, files, count);
    ingot__job_finish(work);
    cli_allow_interruptions();
    if (is_published) return CLI_DONE;
    char *path = cli_format("%s%s", folder, files[count - 1].name);
    cli_print_error(error.code == INGOT_ERROR_FILE ? path : source, &error);
    free(path);
    return CLI_FAILED;
}
