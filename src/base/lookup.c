// Finds the files that a model refers to, without ever opening one outside its root. A path is checked as text, then
// again with its symbolic links followed. If no file has the exact name, one that differs only in letter case is looked
// for.
#include <stdio.h>
#include <string.h>

#include "base/input.h"
#include "base/path.h"
#include "base/text.h"

const char *ingot__lookup_cause(lookup outcome) {
    switch (outcome) {
    case LOOKUP_MISSING: return "does not exist";
    case LOOKUP_NOT_REGULAR: return "is not a regular file";
    case LOOKUP_OUTSIDE_ROOT: return "lies outside the root folder; allow it with --root, or `root` in the options";
    case LOOKUP_NO_FOLDER: return "cannot be looked for, as the model is in memory; set `base_folder` in the options";
    default: return "cannot be read; check its permissions";
    }
}

bool ingot__input_refuse(job *work, const input *file, lookup outcome, const char *relative, place where) {
    if (outcome == LOOKUP_FAILED) return false;
    bool is_forbidden = outcome == LOOKUP_OUTSIDE_ROOT || outcome == LOOKUP_NOT_REGULAR;
    return FAIL(work, is_forbidden ? INGOT_ERROR_PATH : INGOT_ERROR_FILE, where,
                "\"%.200s\" (looked for at \"%.300s\") %s", relative, file->path, ingot__lookup_cause(outcome));
}

static const char *or_here(const char *folder) {
    return *folder ? folder : ".";
}

// Follows the links in the model's folder and in the root, once, so that paths can be compared with it.
static bool find_real_folders(job *work, sources *from) {
    if (from->real_root) return true;
    const char *given[] = {from->folder, from->options->root ? from->options->root : from->folder};
    const char **found[] = {&from->real_folder, &from->real_root};
    for (size_t i = 0; i < 2; i++) {
        char real[PATH_CAPACITY];
        const char *path = given[i];
        if (i == 1 && !from->options->root) {
            path = from->real_folder;
        } else if (!from->options->files.open) {
            if (ingot__os_real_path(real, or_here(path)) != OS_OK) {
                return FAIL(work, INGOT_ERROR_FILE, WHOLE_FILE, "the folder \"%s\" cannot be opened", path);
            }
            path = real;
        }
        *found[i] = ingot__path_join(&work->scratch, path, "");
        if (!*found[i]) return false;
    }
    return true;
}

static lookup open_within_root(job *work, input *file, const char *path) {
    if (file->from->options->files.open) return ingot__input_open_path(work, file, path);
    char real[PATH_CAPACITY];
    os_status status = ingot__os_real_path(real, path);
    if (status != OS_OK) return status == OS_NOT_FOUND ? LOOKUP_MISSING : LOOKUP_UNREADABLE;
    if (!ingot__path_is_within(real, file->from->real_root)) return LOOKUP_OUTSIDE_ROOT;
    return ingot__input_open_path(work, file, real);
}

typedef struct case_search {
    const char *wanted;
    char match[256];
    uint32_t match_count;
    bool is_exact;
} case_search;

static void compare_name(void *context, const char *name) {
    case_search *search = context;
    if (!ingot__equal_ignoring_case(name, search->wanted) || strlen(name) >= sizeof search->match) return;
    search->is_exact |= strcmp(name, search->wanted) == 0;
    search->match_count++;
    memcpy(search->match, name, strlen(name) + 1);
}

// Rewrites each component of `path` below the root as the file system spells it. False unless each has one match.
static bool respell(char *path, const char *root) {
    for (char *name = path + strlen(root); *name;) {
        name += *name == '/';
        size_t length = strcspn(name, "/");
        char folder[PATH_CAPACITY], real[PATH_CAPACITY], wanted[256];
        if ((size_t)(name - path) >= sizeof folder || length >= sizeof wanted) return false;
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(name - path), path);
        (void)snprintf(wanted, sizeof wanted, "%.*s", (int)length, name);
        if (ingot__os_real_path(real, folder) != OS_OK || !ingot__path_is_within(real, root)) return false;
        case_search search = {.wanted = wanted};
        if (!ingot__os_list_folder(real, compare_name, &search)) return false;
        if (!search.is_exact && search.match_count != 1) return false;
        if (!search.is_exact) memcpy(name, search.match, length);
        name += length;
    }
    return true;
}

// The usual case: a plain file below the model's folder, which is the root. It needs fewer system calls. Any other
// case gives LOOKUP_MISSING, and the caller then takes the full route.
static lookup open_below_folder(job *work, input *file, const char *relative) {
#ifdef _WIN32
    (void)work, (void)file, (void)relative;
    return LOOKUP_MISSING;
#else
    const sources *from = file->from;
    if (from->options->root || from->options->files.open || from->options->observer.seen || strstr(relative, ".."))
        return LOOKUP_MISSING;
    size_t folder_length = strlen(from->folder), length = strlen(relative);
    char *path = NEW(&work->scratch, char, folder_length + length + 2);
    if (!path) return LOOKUP_FAILED;
    memcpy(path, from->folder, folder_length);
    if (folder_length > 0 && path[folder_length - 1] != '/') path[folder_length++] = '/';
    memcpy(path + folder_length, relative, length + 1);
    return ingot__os_open_directly(&file->file, path, folder_length) ? ingot__input_adopt(work, file) : LOOKUP_MISSING;
#endif
}

lookup ingot__input_open_related(job *work, input *file, sources *from, const char *relative, place where) {
    const ingot_load_options *options = from->options;
    *file = (input){.from = from, .path = relative};
    if (options->self_contained) {
        ingot__error_set(work->error, INGOT_ERROR_LIMIT, where,
                         "the model must be self-contained, but refers to \"%.200s\"; export it as one GLB", relative);
        return LOOKUP_FAILED;
    }
    if (ingot__path_is_absolute(relative)) return LOOKUP_OUTSIDE_ROOT;
    if (!from->folder) return LOOKUP_NO_FOLDER;
    lookup outcome = open_below_folder(work, file, relative);
    if (outcome != LOOKUP_MISSING) return outcome;
    if (!find_real_folders(work, from)) return LOOKUP_FAILED;
    char *path = ingot__path_join(&work->scratch, from->real_folder, relative);
    if (!path) return LOOKUP_FAILED;
    file->path = path;
    if (!ingot__path_is_within(path, from->real_root)) return LOOKUP_OUTSIDE_ROOT;

    outcome = open_within_root(work, file, path);
    if (outcome == LOOKUP_FOUND || outcome == LOOKUP_FAILED) return outcome;
    if (options->observer.seen) options->observer.seen(options->observer.user, path, NULL, 0);
    if (outcome != LOOKUP_MISSING) return outcome;
    char *respelled = ingot__arena_string(&work->scratch, path, strlen(path));
    if (!respelled) return LOOKUP_FAILED;
    if (options->files.open || !respell(respelled, from->real_root)) return LOOKUP_MISSING;
    file->path = respelled;
    outcome = open_within_root(work, file, respelled);
    return outcome == LOOKUP_FOUND ? LOOKUP_FOUND_IN_OTHER_CASE : outcome;
}
