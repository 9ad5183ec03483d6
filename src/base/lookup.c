// Finds the files that a model refers to, without ever opening one outside its root. A path is checked as text, then
// again with its symbolic links followed. If no file has the exact name, one that differs only in letter case is looked
// for.
#include <stdio.h>
#include <string.h>

#include "base/input.h"
#include "base/path.h"
#include "base/text.h"

#if INGOT_HAVE_UTF8PROC
#include <utf8proc.h>
#endif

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

enum {
    PART_CAPACITY = 256
};

// Whether two names are one text in Unicode's decomposed form, with or without letter case. The form differs between
// systems: macOS stores an accent apart from its letter, and most others do not.
static bool are_equivalent(const char *a, const char *b, bool ignores_case) {
#if INGOT_HAVE_UTF8PROC
    utf8proc_int32_t points[2][2 * PART_CAPACITY];
    utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | (ignores_case ? UTF8PROC_CASEFOLD : 0);
    utf8proc_ssize_t room = COUNT_OF(points[0]);
    utf8proc_ssize_t length = utf8proc_decompose((const utf8proc_uint8_t *)a, 0, points[0], room, options);
    return length >= 0 && length <= room &&
           utf8proc_decompose((const utf8proc_uint8_t *)b, 0, points[1], room, options) == length &&
           memcmp(points[0], points[1], (size_t)length * sizeof points[0][0]) == 0;
#else
    (void)a, (void)b, (void)ignores_case;
    return false;
#endif
}

static bool is_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x80) text++;
    return *text == 0;
}

// How well a name in a folder fits the wanted one, from worst to best.
typedef enum name_match {
    MATCH_NONE,
    MATCH_OTHER_CASE,
    MATCH_OTHER_FORM,
    MATCH_EXACT
} name_match;

static name_match match_name(const char *name, const char *wanted) {
    if (ingot__equal_ignoring_case(name, wanted)) return strcmp(name, wanted) == 0 ? MATCH_EXACT : MATCH_OTHER_CASE;
    if (is_ascii(wanted) || !are_equivalent(wanted, name, true)) return MATCH_NONE;
    return are_equivalent(wanted, name, false) ? MATCH_OTHER_FORM : MATCH_OTHER_CASE;
}

typedef struct name_search {
    char wanted[PART_CAPACITY], found[PART_CAPACITY];
    name_match best;
    uint32_t best_count;  // How many names fit that well.
} name_search;

static void compare_name(void *context, const char *name) {
    name_search *search = context;
    name_match match = strlen(name) < PART_CAPACITY ? match_name(name, search->wanted) : MATCH_NONE;
    if (match == MATCH_NONE || match < search->best) return;
    search->best_count = match == search->best ? search->best_count + 1 : 1;
    search->best = match;
    memcpy(search->found, name, strlen(name) + 1);
}

// Writes `file->path` with each component below the root as the file system spells it. False unless each has one best
// match.
static bool respell(char respelled[PATH_CAPACITY], input *file) {
    const char *root = file->from->real_root;
    size_t size = (size_t)snprintf(respelled, PATH_CAPACITY, "%s", root);
    for (const char *name = file->path + size; *name && size < PATH_CAPACITY;) {
        const char *slash = *name == '/' ? "/" : "";
        name += strlen(slash);
        size_t length = strcspn(name, "/");
        char real[PATH_CAPACITY];
        name_search search = {0};
        if (length >= PART_CAPACITY) return false;
        memcpy(search.wanted, name, length);
        if (ingot__os_real_path(real, respelled) != OS_OK || !ingot__path_is_within(real, root)) return false;
        if (!ingot__os_list_folder(real, compare_name, &search) || search.best_count != 1) return false;
        file->is_in_other_form |= search.best == MATCH_OTHER_FORM;
        size += (size_t)snprintf(respelled + size, PATH_CAPACITY - size, "%s%s", slash, search.found);
        name += length;
    }
    return size < PATH_CAPACITY;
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
    char respelled[PATH_CAPACITY];
    if (options->files.open || !respell(respelled, file)) return LOOKUP_MISSING;
    file->path = ingot__arena_string(&work->scratch, respelled, strlen(respelled));
    if (!file->path) return LOOKUP_FAILED;
    outcome = open_within_root(work, file, file->path);
    return outcome == LOOKUP_FOUND ? LOOKUP_FOUND_IN_OTHER_CASE : outcome;
}
