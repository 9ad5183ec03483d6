// Makes a file name of a stranger's text.
#ifndef INGOT_COMPILER_MATERIAL_STEM_H
#define INGOT_COMPILER_MATERIAL_STEM_H

#include "base/job.h"

enum {
    NAME_CAPACITY = 256
};

// Percent-encodes what some system, terminal or build tool would take for more than a name. The stem never starts
// with "~", and leaves room for 64 more bytes.
bool ingot__material_stem(job *work, char stem[NAME_CAPACITY], const char *name, size_t length);

#endif
