// Paths as text, with forward slashes. Nothing here touches the file system.
#ifndef INGOT_BASE_PATH_H
#define INGOT_BASE_PATH_H

#include "base/memory.h"

// "/a", "\a", and "C:" in any form, on every system.
bool ingot__path_is_absolute(const char *path);

// `folder`, then `relative`, with "." and ".." resolved and no repeated or final slash. Only leading ".." remain, and
// nothing at all gives "". A leading "scheme://" or "//" stays. NULL on failure.
char *ingot__path_join(arena *from, const char *folder, const char *relative);

// The folder of a file; "" for a bare name. NULL on failure.
char *ingot__path_folder(arena *from, const char *path);

// Whether `path` is `folder` or lies under it, by whole components. Both are as ingot__path_join leaves them.
bool ingot__path_is_within(const char *path, const char *folder);

#endif
