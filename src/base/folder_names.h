// Finds a name in a folder that differs from the wanted one at most in letter case or Unicode form.
#ifndef INGOT_BASE_FOLDER_NAMES_H
#define INGOT_BASE_FOLDER_NAMES_H

#include "base/table.h"

// How well a name in a folder fits the wanted one, from worst to best.
typedef enum name_match {
    MATCH_NONE,
    MATCH_OTHER_CASE,
    MATCH_OTHER_FORM,
    MATCH_EXACT
} name_match;

typedef struct found_name {
    const char *name;  // NULL unless exactly one name fits best.
    name_match match;
} found_name;

enum {
    ENTRY_NAME_CAPACITY = 256  // No longer name is found.
};

// `listings` starts as all zero, and keeps each folder's names, so that it is read only once. A folder that cannot be
// read has no names. False if memory runs out.
bool ingot__find_in_folder(arena *from, keyed_list *listings, found_name *found, const char *folder,
                           const char *wanted);

#endif
