// A folder that does not exist yet is resolved through its nearest ancestor that does.
#include "base/real_path.h"

#include <string.h>

#include "base/path.h"
#include "base/platform.h"

const char *ingot__real_folder(arena *from, const char *folder) {
    char real[PATH_CAPACITY];
    if (ingot__os_real_path(real, *folder ? folder : ".") == OS_OK) return ingot__path_join(from, real, "");
    const char *path = ingot__path_join(from, folder, ""), *above = path;
    while (above && ingot__os_real_path(real, *above ? above : ".") != OS_OK) {
        const char *next = ingot__path_folder(from, above);
        if (next) next = ingot__path_join(from, next, "");
        if (next && strlen(next) >= strlen(above)) return path;
        above = next;
    }
    return above ? ingot__path_join(from, real, path + strlen(above)) : NULL;
}

const char *ingot__relative_path(arena *from, const char *folder, const char *path) {
    while (*folder) {
        size_t length = strcspn(folder, "/");
        if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/')) break;
        folder += length + (folder[length] == '/');
        path += length + (path[length] == '/');
    }
    char *way = NEW(from, char, 3 * (uint64_t)strlen(folder) + strlen(path) + 1), *end = way;
    if (!way) return NULL;
    for (; *folder; end += 3) {
        memcpy(end, "../", sizeof "../");
        folder += strcspn(folder, "/");
        folder += *folder == '/';
    }
    memcpy(end, path, strlen(path) + 1);
    return way;
}
