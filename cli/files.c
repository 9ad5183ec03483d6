// Asks about files, and finds the models in a folder.
#include <ctype.h>
#include <string.h>

#include "base/platform.h"
#include "system.h"

bool cli_is_folder(const char *path) {
    cli_file_status status;
    return cli_get_status(&status, path, true) && status.is_folder;
}

bool cli_is_same_file(const char *a, const char *b) {
    cli_file_status first, second;
    return cli_get_status(&first, a, true) && cli_get_status(&second, b, true) && first.device == second.device &&
           first.number == second.number;
}

bool cli_file_holds(const char *path, const void *data, size_t size) {
    cli_file_status status;
    os_file file;
    if (!cli_get_status(&status, path, false) || status.is_link || ingot__os_open(&file, path) != OS_OK) return false;
    bool is_equal = file.size == size;
    char piece[1 << 14];
    for (size_t at = 0; is_equal && at < size; at += sizeof piece) {
        size_t length = size - at < sizeof piece ? size - at : sizeof piece;
        is_equal = ingot__os_read(&file, at, piece, length) && memcmp(piece, (const char *)data + at, length) == 0;
    }
    ingot__os_close(&file);
    return is_equal;
}

int cli_compare_ignoring_case(const char *a, const char *b) {
    for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++) b++;
    return tolower((unsigned char)*a) - tolower((unsigned char)*b);
}

bool cli_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), extension_length = strlen(extension);
    return length >= extension_length && cli_compare_ignoring_case(path + length - extension_length, extension) == 0;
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

typedef struct folder_search {
    cli_files *files, folders;  // Folder paths end with a slash.
    const char *folder;         // The one that is being read.
    size_t prefix_length;
    uint32_t kinds;
} folder_search;

static void add_entry(void *context, const char *name) {
    folder_search *search = context;
    if (name[0] == '.') return;
    char *child = cli_format("%s%s", search->folder, name);
    cli_file_status status;
    if (cli_get_status(&status, child, false) && status.is_folder)
        append(&search->folders, cli_format("%s/", child), 0);
    else if (is_model(name, search->kinds))
        append(search->files, cli_format("%s", child), search->prefix_length);
    free(child);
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
    folder_search search = {files, .kinds = kinds};
    append(&search.folders, cli_format("%s%s", path, slash && !slash[1] ? "" : "/"), 0);
    search.prefix_length = strlen(search.folders.items[0].path);
    size_t first = files->count;
    bool is_complete = true;
    for (size_t i = 0; i < search.folders.count; i++) {
        search.folder = search.folders.items[i].path;
        if (ingot__os_list_folder(search.folder, add_entry, &search)) continue;
        cli_fail("cannot read the folder %s: %s", search.folder, cli_system_error());
        is_complete = false;
    }
    cli_free_files(&search.folders);
    if (files->count > first) qsort(files->items + first, files->count - first, sizeof *files->items, compare_paths);
    return is_complete;
}

bool cli_find_models(cli_files *files, const cli_call *call) {
    bool is_complete = true;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        size_t before = files->count;
        if (!cli_find_files(files, call->operands[i], CLI_SOURCES | CLI_ARTIFACTS | CLI_DESCRIPTORS))
            is_complete = false;
        else if (files->count == before)
            is_complete = !cli_fail("%s has no .gltf, .glb, .vrm, .cnj or .ingot file.", call->operands[i]);
    }
    return is_complete;
}

void cli_free_files(cli_files *files) {
    for (size_t i = 0; i < files->count; i++) free(files->items[i].path);
    free(files->items);
    *files = (cli_files){0};
}
