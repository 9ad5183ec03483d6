// Asks about files, and finds the models in a folder.
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "cli.h"

bool cli_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool cli_is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool cli_file_holds(const char *path, const void *data, size_t size) {
    struct stat status;
    bool is_equal = lstat(path, &status) == 0 && S_ISREG(status.st_mode) && (uint64_t)status.st_size == size;
    FILE *file = is_equal ? fopen(path, "rb") : NULL;
    if (!file) return false;
    char piece[1 << 14];
    for (size_t at = 0; is_equal && at < size; at += sizeof piece) {
        size_t length = size - at < sizeof piece ? size - at : sizeof piece;
        is_equal = fread(piece, 1, length, file) == length && memcmp(piece, (const char *)data + at, length) == 0;
    }
    fclose(file);
    return is_equal;
}

bool cli_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), extension_length = strlen(extension);
    return length >= extension_length && strcasecmp(path + length - extension_length, extension) == 0;
}

static bool is_model(const char *name, uint32_t kinds) {
    if (cli_has_extension(name, ".ingot")) return kinds & CLI_ARTIFACTS;
    if (cli_has_extension(name, ".cnj")) return kinds & CLI_DESCRIPTORS;
    return (kinds & CLI_SOURCES) &&
           (cli_has_extension(name, ".gltf") || cli_has_extension(name, ".glb") || cli_has_extension(name, ".vrm"));
}

static void append(cli_files *files, char *path, size_t prefix_length) {
    if (files->count == files->capacity) {
        files->capacity = 2 * files->capacity + 16;
        files->items = cli_resize(files->items, files->capacity, sizeof *files->items);
    }
    files->items[files->count++] = (cli_file){path, path + prefix_length};
}

// Adds the folder's models to `files` and its folders to `folders`. Folder paths end with a slash.
static bool read_folder(cli_files *files, cli_files *folders, const char *path, size_t prefix_length, uint32_t kinds) {
    DIR *folder = opendir(path);
    if (!folder) {
        cli_fail("cannot read the folder %s: %s", path, strerror(errno));
        return false;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] == '.') continue;
        char *child = cli_format("%s%s", path, entry->d_name);
        struct stat status;
        if (lstat(child, &status) == 0 && S_ISDIR(status.st_mode))
            append(folders, cli_format("%s/", child), 0);
        else if (is_model(entry->d_name, kinds))
            append(files, cli_format("%s", child), prefix_length);
        free(child);
    }
    closedir(folder);
    return true;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const cli_file *)a)->path, ((const cli_file *)b)->path);
}

bool cli_find_files(cli_files *files, const char *path, uint32_t kinds) {
    const char *slash = strrchr(path, '/');
    if (!cli_is_folder(path)) {
        append(files, cli_format("%s", path), slash ? (size_t)(slash + 1 - path) : 0);
        return true;
    }
    cli_files folders = {0};
    append(&folders, cli_format("%s%s", path, slash && !slash[1] ? "" : "/"), 0);
    size_t first = files->count, prefix_length = strlen(folders.items[0].path);
    bool is_complete = true;
    for (size_t i = 0; i < folders.count; i++)
        is_complete &= read_folder(files, &folders, folders.items[i].path, prefix_length, kinds);
    cli_free_files(&folders);
    if (files->count > first) qsort(files->items + first, files->count - first, sizeof *files->items, compare_paths);
    return is_complete;
}

void cli_free_files(cli_files *files) {
    for (size_t i = 0; i < files->count; i++) free(files->items[i].path);
    free(files->items);
    *files = (cli_files){0};
}
