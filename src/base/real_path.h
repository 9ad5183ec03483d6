// Where folders really are, for names and digests that must not depend on how a path was spelled.
#ifndef INGOT_BASE_REAL_PATH_H
#define INGOT_BASE_REAL_PATH_H

#include "base/memory.h"

// The absolute path of a folder, with its links followed. It is the same before and after the folder has been made.
// NULL on failure, like the next.
const char *ingot__real_folder(arena *from, const char *folder);

// The way from `folder` to `path`, with "../" as needed. Both are as ingot__path_join leaves them.
const char *ingot__relative_path(arena *from, const char *folder, const char *path);

#endif
