// What the program needs of the operating system beyond base/platform.h. Text is UTF-8, and paths have forward slashes.
#ifndef INGOT_CLI_SYSTEM_H
#define INGOT_CLI_SYSTEM_H

#include "cli.h"

// The program proper, which the system's own entry point calls with the words after the program's name.
int cli_main(char **words, size_t count);

// Respells a path from the command line as the rest of the program expects it.
void cli_normalize_path(char *path);

// Whether the stream goes to a terminal that understands escape sequences.
bool cli_is_terminal(FILE *stream);

// For a command that loads many models in turn: has the C library keep some freed memory for the next.
void cli_keep_freed_memory(void);
// For one that converts a model: the same, and the heap gets huge pages where the system has them.
void cli_prefer_huge_pages(void);

// Why the last call to the system failed. It holds until the next call of this.
const char *cli_system_error(void);

typedef struct cli_file_status {
    uint64_t device, number;  // Together they tell the file, under any name.
    bool is_folder, is_link;
} cli_file_status;

// False if nothing has that name. Without `follows_links`, a link is described itself, and is no folder.
bool cli_get_status(cli_file_status *status, const char *path, bool follows_links);

// For reading bytes. Unlike the library, it also opens a pipe.
FILE *cli_open(const char *path);

// Gives the file the present time.
bool cli_touch(const char *path);

// Makes a symbolic link, where the system lets everybody do so.
bool cli_make_link(const char *link, const char *target);

#endif
