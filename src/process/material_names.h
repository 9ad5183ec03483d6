// The names of material files. They come from a stranger's text, so they are made harmless on every file system.
#ifndef INGOT_PROCESS_MATERIAL_NAMES_H
#define INGOT_PROCESS_MATERIAL_NAMES_H

#include "base/memory.h"

enum {
    NAME_CAPACITY = 256
};

// Percent-encodes what some system, terminal or build tool would take for more than a name. The stem never starts
// with "~", and leaves room for 64 more bytes.
void ingot__material_stem(char stem[NAME_CAPACITY], const char *name, size_t length);

// What the files of a model's unnamed materials start with: the model's name, and a digest of the way to it from the
// materials' folder. No other model has that, and it stays when the model is edited or the project moves. Without
// `materials`, for a model that is not on disk, the digest is of `source` as it is. NULL on failure.
const char *ingot__model_tag(arena *from, const char *source, const char *materials);

#endif
