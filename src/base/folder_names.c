// A folder's names are sorted by a hash that ignores letter case and Unicode form, so a search compares only those that
// are likely to fit.
#include "base/folder_names.h"

#include <stdlib.h>
#include <string.h>

#include "base/platform.h"
#include "base/text.h"

#if INGOT_HAVE_UTF8PROC
#include <utf8proc.h>
#endif

// A name in Unicode's decomposed form. The form differs between systems: macOS stores an accent apart from its letter,
// and most others do not.
typedef struct decomposed_name {
    int32_t points[2 * ENTRY_NAME_CAPACITY];
    size_t length;
} decomposed_name;

// False if the name is not UTF-8, or this build lacks the tables.
static bool decompose_name(decomposed_name *result, const char *name, bool ignores_case) {
#if INGOT_HAVE_UTF8PROC
    utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | (ignores_case ? UTF8PROC_CASEFOLD : 0);
    utf8proc_ssize_t room = COUNT_OF(result->points);
    utf8proc_ssize_t length = utf8proc_decompose((const utf8proc_uint8_t *)name, 0, result->points, room, options);
    result->length = (size_t)length;
    return length >= 0 && length <= room;
#else
    (void)result, (void)name, (void)ignores_case;
    return false;
#endif
}

static bool are_equivalent(const char *a, const char *b, bool ignores_case) {
    decomposed_name first, second;
    return decompose_name(&first, a, ignores_case) && decompose_name(&second, b, ignores_case) &&
           first.length == second.length &&
           memcmp(first.points, second.points, first.length * sizeof *first.points) == 0;
}

static bool is_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x80) text++;
    return *text == 0;
}

static name_match match_name(const char *name, const char *wanted) {
    if (ingot__equal_ignoring_case(name, wanted)) return strcmp(name, wanted) == 0 ? MATCH_EXACT : MATCH_OTHER_CASE;
    if (is_ascii(wanted) || !are_equivalent(wanted, name, true)) return MATCH_NONE;
    return are_equivalent(wanted, name, false) ? MATCH_OTHER_FORM : MATCH_OTHER_CASE;
}

// Equal for any two names that match. It is FNV-1a over the folded characters.
static uint64_t hash_folded(const char *name) {
    decomposed_name folded;
    if (is_ascii(name) || !decompose_name(&folded, name, true)) {
        for (folded.length = 0; name[folded.length]; folded.length++) {
            unsigned char byte = (unsigned char)name[folded.length];
            folded.points[folded.length] = byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte;
        }
    }
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < folded.length; i++) hash = (hash ^ (uint32_t)folded.points[i]) * 0x100000001b3;
    return hash;
}

typedef struct folder_entry {
    uint64_t hash;
    const char *name;
} folder_entry;

typedef struct folder_lister {
    arena *from;
    list *entries;
    bool failed;
} folder_lister;

static void add_folder_entry(void *context, const char *name) {
    folder_lister *lister = context;
    size_t length = strlen(name);
    if (lister->failed || length >= ENTRY_NAME_CAPACITY) return;
    const char *copy = ingot__arena_string(lister->from, name, length);
    folder_entry *added = copy ? APPEND(lister->from, lister->entries, folder_entry) : NULL;
    if (added) *added = (folder_entry){hash_folded(name), copy};
    lister->failed = !added;
}

static int compare_folder_entries(const void *first, const void *second) {
    const folder_entry *a = first, *b = second;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

static const list *folder_listing(arena *from, keyed_list *listings, const char *folder) {
    bool is_new = false;
    folder_lister lister = {from, KEYED_ITEM(from, listings, list, folder, strlen(folder), &is_new), false};
    if (!lister.entries || !is_new) return lister.entries;
    (void)ingot__os_list_folder(folder, add_folder_entry, &lister);
    if (lister.entries->count > 1) {
        qsort(lister.entries->items, lister.entries->count, sizeof(folder_entry), compare_folder_entries);
    }
    return lister.failed ? NULL : lister.entries;
}

bool ingot__find_in_folder(arena *from, keyed_list *listings, found_name *found, const char *folder,
                           const char *wanted) {
    assert(strlen(wanted) < ENTRY_NAME_CAPACITY);
    const list *listing = folder_listing(from, listings, folder);
    if (!listing) return false;
    const folder_entry *entries = listing->items;
    uint64_t hash = hash_folded(wanted);
    size_t first = 0;
    for (size_t end = listing->count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (entries[middle].hash < hash) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    *found = (found_name){NULL, MATCH_NONE};
    for (size_t i = first; i < listing->count && entries[i].hash == hash; i++) {
        name_match match = match_name(entries[i].name, wanted);
        if (match == found->match) found->name = NULL;
        if (match > found->match) *found = (found_name){entries[i].name, match};
    }
    return true;
}
