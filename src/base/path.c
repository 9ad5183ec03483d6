// Joins, splits and compares paths as text. Joining copies one component at a time, and ".." takes the last one back.
#include "base/path.h"

#include <string.h>

#ifdef _WIN32
#define SEPARATORS "/\\"
#else
#define SEPARATORS "/"
#endif

bool ingot__path_is_absolute(const char *path) {
    bool is_letter = (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z';
    return path[0] == '/' || path[0] == '\\' || (is_letter && path[1] == ':');
}

typedef struct path_writer {
    char *text;
    size_t length;
    size_t root_length;  // What no ".." takes back.
    size_t depth;        // Components that ".." can take back.
} path_writer;

static void add_components(path_writer *path, const char *rest) {
    while (*rest) {
        size_t length = strcspn(rest, SEPARATORS);
        bool is_parent = length == 2 && rest[0] == '.' && rest[1] == '.';
        bool is_here = length == 0 || (length == 1 && rest[0] == '.');
        if (is_parent && path->depth > 0) {
            while (path->length > path->root_length && path->text[--path->length] != '/') continue;
            path->depth--;
        } else if (!is_here && !(is_parent && path->root_length > 0)) {
            if (path->length > path->root_length) path->text[path->length++] = '/';
            memcpy(path->text + path->length, rest, length);
            path->length += length;
            path->depth += !is_parent;
        }
        rest += length + (rest[length] != 0);
    }
}

// A caller's file access may have paths such as "res://models".
static size_t scheme_length(const char *path) {
    size_t length = strcspn(path, ":" SEPARATORS);
    return length > 1 && strncmp(path + length, "://", 3) == 0 ? length + 1 : 0;
}

char *ingot__path_join(arena *from, const char *folder, const char *relative) {
    path_writer path = {.text = NEW(from, char, (uint64_t)strlen(folder) + strlen(relative) + 2)};
    if (!path.text) return NULL;
    size_t scheme = scheme_length(folder), slashes = strspn(folder + scheme, SEPARATORS);
    // Exactly two begin a network path.
    path.length = path.root_length = scheme + (scheme > 0 || slashes == 2 ? slashes : MIN(slashes, (size_t)1));
    memcpy(path.text, folder, scheme);
    memset(path.text + scheme, '/', path.length - scheme);
    add_components(&path, folder + scheme);
    add_components(&path, relative);
    path.text[path.length] = 0;
    return path.text;
}

char *ingot__path_folder(arena *from, const char *path) {
    size_t length = strlen(path);
    while (length > 0 && !strchr(SEPARATORS, path[length - 1])) length--;
    return ingot__arena_string(from, path, length);
}

bool ingot__path_is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0) return false;
    const char *rest = path + length;
    if (length == 0 && *rest == '/') return false;
    if (length > 0 && folder[length - 1] != '/' && *rest != 0 && *rest++ != '/') return false;
    return !(rest[0] == '.' && rest[1] == '.' && (rest[2] == '/' || rest[2] == 0));
}
