// What output.c and output_set.c share: folders, the names of hidden files, and the message of a failed write.
#ifndef INGOT_BASE_OUTPUT_NAMES_H
#define INGOT_BASE_OUTPUT_NAMES_H

#include "base/output_platform.h"
#include "ingot/output.h"

// A temporary file is the prefix, TEMPORARY_DIGITS hexadecimal digits and the suffix. The files that a set has staged
// or set aside are named after the temporary file that its writer holds: that name, then ".12.new" or ".12.old".
#define TEMPORARY_PREFIX ".ingot-"
#define TEMPORARY_SUFFIX ".tmp"

enum {
    TEMPORARY_DIGITS = 17
};

// Returns false.
bool ingot__refuse_output(ingot_error *error, const char *path, write_status status);
// With its last separator.
size_t ingot__folder_length(const char *path);
// Makes the folders that lead to `path`, which is changed and restored.
write_status ingot__make_folders(char *path);

#endif
