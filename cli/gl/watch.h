// Notices when any file that a load read, or looked for, has changed.
#ifndef INGOT_CLI_GL_WATCH_H
#define INGOT_CLI_GL_WATCH_H

#include "cli.h"

typedef struct watched_file watched_file;

// Start with all zero.
typedef struct watch {
    watched_file *files;
    size_t count;
    double last_look;
    bool is_settling;
} watch;

// Adds the files of each load that it is given to.
ingot_file_observer watch_observer(watch *watcher);
// True once after a change, when the files have stopped changing. Cheap enough for every frame.
bool has_changed(watch *watcher);
void free_watch(watch *watcher);

#endif
