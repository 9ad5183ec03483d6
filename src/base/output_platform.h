// What publishing a file needs of the operating system. Paths are UTF-8.
#ifndef INGOT_BASE_OUTPUT_PLATFORM_H
#define INGOT_BASE_OUTPUT_PLATFORM_H

#include "base/platform.h"

typedef enum write_status {
    WRITE_OK,
    WRITE_EXISTS,
    WRITE_NOT_REGULAR,
    WRITE_NO_FOLDER,
    WRITE_NOT_A_FOLDER,
    WRITE_DENIED,
    WRITE_READ_ONLY,
    WRITE_IN_USE,
    WRITE_DISK_FULL,
    WRITE_TOO_LARGE,
    WRITE_BAD_NAME,
    WRITE_CROWDED,
    WRITE_FAILED
} write_status;

// WRITE_OK if the name is free, WRITE_EXISTS for a regular file, WRITE_NOT_REGULAR for all else, symbolic links too.
write_status ingot__os_probe(const char *path);
// WRITE_EXISTS if anything has the name.
write_status ingot__os_make_folder(const char *path);

// Creates a file that counts as live until its handle is closed, as it is when the process dies.
write_status ingot__os_create_temporary(intptr_t *handle, const char *path);
// Removes such a file unless it is live.
void ingot__os_remove_abandoned(const char *path);

write_status ingot__os_write(intptr_t handle, const void *data, size_t size);
// Waits until the bytes are on the disk, where the file system can tell.
write_status ingot__os_sync(intptr_t handle);
// The same for the names in a folder.
void ingot__os_sync_folder(const char *path);
// Moves the file to `path`. On success the handle is closed.
write_status ingot__os_publish(intptr_t handle, const char *temporary, const char *path, bool replace);
// Closes the handle and leaves the file.
void ingot__os_close_written(intptr_t handle);
// Removes the file and closes the handle.
void ingot__os_discard(intptr_t handle, const char *temporary);

// Replaces any file at `to`, also one that a reader has open.
write_status ingot__os_move(const char *from, const char *to);
// Gives a file a second name. Not every file system can.
bool ingot__os_link(const char *from, const char *to);
void ingot__os_remove(const char *path);
void ingot__os_sleep(uint32_t milliseconds);

#endif
