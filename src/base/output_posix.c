// output_platform.h for POSIX. A temporary file is live while its writer holds a lock on it. Only the holder of that
// lock moves or removes it.
#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64

#include "base/output_platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/compiler.h"

static write_status last_failure(void) {
    switch (errno) {
    case EEXIST: return WRITE_EXISTS;
    case EISDIR: return WRITE_NOT_REGULAR;
    case ENOENT: return WRITE_NO_FOLDER;
    case ENOTDIR: return WRITE_NOT_A_FOLDER;
    case EACCES:
    case EPERM: return WRITE_DENIED;
    case EROFS: return WRITE_READ_ONLY;
    case EBUSY: return WRITE_IN_USE;
    case ENOSPC:
    case EDQUOT: return WRITE_DISK_FULL;
    case EFBIG: return WRITE_TOO_LARGE;
    case ENAMETOOLONG: return WRITE_BAD_NAME;
    default: return WRITE_FAILED;
    }
}

write_status ingot__os_probe(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0) return errno == ENOENT ? WRITE_OK : last_failure();
    return S_ISREG(status.st_mode) ? WRITE_EXISTS : WRITE_NOT_REGULAR;
}

write_status ingot__os_make_folder(const char *path) {
    return mkdir(path, 0777) == 0 ? WRITE_OK : last_failure();
}

// Between opening a file and locking it, another process may have cleared it away.
static bool still_has_name(int file, const char *path) {
    struct stat opened, named;
    return fstat(file, &opened) == 0 && lstat(path, &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

write_status ingot__os_create_temporary(intptr_t *handle, const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) return last_failure();
    // Where the file system has no locks, nobody can take the file for abandoned either.
    bool taken = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (taken || !still_has_name(file, path)) {
        close(file);
        return WRITE_EXISTS;
    }
    *handle = file;
    return WRITE_OK;
}

// Emscripten grants every lock, so there a live file would look abandoned.
#ifdef __EMSCRIPTEN__
#define LOCKS_EXCLUDE false
#else
#define LOCKS_EXCLUDE true
#endif

void ingot__os_remove_abandoned(const char *path) {
    if (!LOCKS_EXCLUDE || ingot__os_probe(path) != WRITE_EXISTS) return;
    int file = open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return;
    if (flock(file, LOCK_EX | LOCK_NB) == 0 && still_has_name(file, path)) unlink(path);
    close(file);
}

// Every output is synced in the end, so the disk may as well start on one piece while the next is written.
static void start_writeback(int file) {
#if defined(SYNC_FILE_RANGE_WRITE) && !defined(__EMSCRIPTEN__)
    (void)sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
#else
    (void)file;
#endif
}

write_status ingot__os_write(intptr_t handle, const void *data, size_t size) {
    const size_t piece = 512 << 10;
    for (const uint8_t *bytes = data; size > 0;) {
        ssize_t written = write((int)handle, bytes, MIN(size, piece));
        if (written < 0 && errno == EINTR) continue;
        if (written <= 0) return written < 0 ? last_failure() : WRITE_FAILED;
        bytes += written;
        size -= (size_t)written;
        if (size > 0) start_writeback((int)handle);
    }
    return WRITE_OK;
}

write_status ingot__os_sync(intptr_t handle) {
    while (fsync((int)handle) != 0) {
        // Network and user-space file systems have several ways to say that they cannot sync.
        static const int refusals[] = {EINVAL, ENOTSUP, EOPNOTSUPP, ENOSYS};
        for (size_t i = 0; i < COUNT_OF(refusals); i++) {
            if (errno == refusals[i]) return WRITE_OK;
        }
        if (errno != EINTR) return last_failure();
    }
    return WRITE_OK;
}

void ingot__os_sync_folder(const char *path) {
    int listing = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (listing < 0) return;
    (void)fsync(listing);
    close(listing);
}

write_status ingot__os_move(const char *from, const char *to) {
    return rename(from, to) == 0 ? WRITE_OK : last_failure();
}

static write_status move_unless_taken(const char *from, const char *to) {
#if defined(RENAME_NOREPLACE) && defined(__GLIBC__)
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return WRITE_OK;
#endif
    if (link(from, to) == 0) {
        unlink(from);
        return WRITE_OK;
    }
    // Either the name is taken, or the file system has no atomic way, and looking first is the best there is.
    write_status status = errno == EEXIST ? WRITE_EXISTS : ingot__os_probe(to);
    return status == WRITE_OK ? ingot__os_move(from, to) : status;
}

write_status ingot__os_publish(intptr_t handle, const char *temporary, const char *path, bool replace) {
    write_status status = replace ? ingot__os_move(temporary, path) : move_unless_taken(temporary, path);
    if (status == WRITE_OK) close((int)handle);
    return status;
}

void ingot__os_close_written(intptr_t handle) {
    close((int)handle);
}

void ingot__os_discard(intptr_t handle, const char *temporary) {
    if (still_has_name((int)handle, temporary)) unlink(temporary);
    close((int)handle);
}

bool ingot__os_link(const char *from, const char *to) {
    return link(from, to) == 0;
}

void ingot__os_remove(const char *path) {
    unlink(path);
}

void ingot__os_sleep(uint32_t milliseconds) {
    nanosleep(&(struct timespec){(time_t)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000}, NULL);
}
