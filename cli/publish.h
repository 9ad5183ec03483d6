// How a command writes its results: all of them or none, never over an input, and with nothing left after Ctrl-C.
#ifndef INGOT_CLI_PUBLISH_H
#define INGOT_CLI_PUBLISH_H

#include "base/output_set.h"
#include "inputs.h"

// The folder of `path`, with its last separator or else empty, for free(). The file's name follows at that length.
char *cli_folder_of(const char *path);

// Where a source that was found in a folder goes in another, with a new extension. For free().
char *cli_output_in(const char *folder, const char *relative, const char *extension);

// False, with a message printed, if writing the file into `folder` would change an input.
bool cli_file_spares_inputs(const cli_inputs *inputs, const char *folder, const output_file *file);

// ingot__publish_files, into a folder as cli_folder_of gives it. Returns the exit status, with any failure printed:
// under the entry file's name if it is the disk's, else under `source`. A `write` function should give
// cli_progress_hook to the library, so that Ctrl-C stops it.
int cli_publish(const cli_inputs *inputs, const char *source, const char *folder, const output_file *files,
                size_t count);

#endif
