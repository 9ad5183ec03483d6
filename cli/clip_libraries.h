// The files of --add-clips. They are loaded once, and serve every model of the command.
#ifndef INGOT_CLI_CLIP_LIBRARIES_H
#define INGOT_CLI_CLIP_LIBRARIES_H

#include "cli.h"

// Runs the call's command with its libraries in call->process, and gives its status.
int cli_run_with_clip_libraries(cli_call *call);

// Every file that they were read from, for each index from 0, and then NULL.
const char *cli_clip_library_file(size_t index);
bool cli_is_clip_library_file(const char *path);

#endif
