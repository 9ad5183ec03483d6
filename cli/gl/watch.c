// Records the state of each file that a load reports to its observer, and compares it again when asked.
#include "gl/watch.h"

#include <string.h>
#include <sys/stat.h>

#define SECONDS_BETWEEN_LOOKS 0.15

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

// All zero for a file that is not there.
typedef struct stamp {
    int64_t inode, size, seconds, nanoseconds;
} stamp;

struct watched_file {
    char *path;
    stamp seen;
};

static stamp stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return (stamp){0};
    return (stamp){(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

// A file that is already watched keeps its stamp from before the load, so that a save during the load is noticed.
static void add_file(void *user, const char *path, const void *data, size_t size) {
    (void)data, (void)size;
    watch *watcher = user;
    for (size_t i = 0; i < watcher->count; i++) {
        if (strcmp(watcher->files[i].path, path) == 0) return;
    }
    watcher->files = cli_resize(watcher->files, watcher->count + 1, sizeof *watcher->files);
    watcher->files[watcher->count++] = (watched_file){cli_format("%s", path), stamp_of(path)};
}

ingot_file_observer watch_observer(watch *watcher) {
    return (ingot_file_observer){add_file, watcher};
}

bool has_changed(watch *watcher) {
    if (cli_seconds() - watcher->last_look < SECONDS_BETWEEN_LOOKS) return false;
    watcher->last_look = cli_seconds();
    bool was_settling = watcher->is_settling;
    watcher->is_settling = false;
    for (size_t i = 0; i < watcher->count; i++) {
        stamp now = stamp_of(watcher->files[i].path);
        if (memcmp(&now, &watcher->files[i].seen, sizeof now) != 0) watcher->is_settling = true;
        watcher->files[i].seen = now;
    }
    return was_settling && !watcher->is_settling;
}

void free_watch(watch *watcher) {
    for (size_t i = 0; i < watcher->count; i++) free(watcher->files[i].path);
    free(watcher->files);
}
