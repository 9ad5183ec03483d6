// Finds the files that a model refers to, without ever opening one outside its root. A path is checked as text, then
// again with its symbolic links followed. If no file has the exact name, one that differs only in letter case is looked
// for.
#include <stdio.h>
#include <string.h>

#include "base/folder_names.h"
#include "base/input.h"
#include "base/path.h"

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

// Writes `file->path` with each component below the root as the file system spells it. It is missing unless each has
// one best match.
static lookup respell(job *work, char respelled[PATH_CAPACITY], input *file) {
    const char *root = file->from->real_root;
    size_t size = (size_t)snprintf(respelled, PATH_CAPACITY, "%s", root);
    for (const char *name = file->path + size; *name && size < PATH_CAPACITY;) {
        const char *slash = *name == '/' ? "/" : "";
        name += strlen(slash);
        size_t length = strcspn(name, "/");
        char real[PATH_CAPACITY], wanted[ENTRY_NAME_CAPACITY] = {0};
        found_name found;
        if (length >= sizeof wanted) return LOOKUP_MISSING;
        memcpy(wanted, name, length);
        if (ingot__os_real_path(real, respelled) != OS_OK || !ingot__path_is_within(real, root)) return LOOKUP_MISSING;
        if (!ingot__find_in_folder(&work->scratch, &file->from->listings, &found, real, wanted)) return LOOKUP_FAILED;
        if (!found.name) return LOOKUP_MISSING;
        file->is_in_other_form |= found.match == MATCH_OTHER_FORM;
        size += (size_t)snprintf(respelled + size, PATH_CAPACITY - size, "%s%s", slash, found.name);
        name += length;
    }
    return size < PATH_CAPACITY ? LOOKUP_FOUND : LOOKUP_MISSING;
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
    if (!job_pace(work, 20000)) return LOOKUP_FAILED;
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
    char respelled[PATH_CAPACITY];
    outcome = options->files.open ? LOOKUP_MISSING : respell(work, respelled, file);
    if (outcome != LOOKUP_FOUND) return outcome;
    file->path = ingot__arena_string(&work->scratch, respelled, strlen(respelled));
    if (!file->path) return LOOKUP_FAILED;
    outcome = open_within_root(work, file, file->path);
    return outcome == LOOKUP_FOUND ? LOOKUP_FOUND_IN_OTHER_CASE : outcome;
}
