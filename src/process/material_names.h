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

// How material files know a model.
typedef struct model_name {
    // The way to it from the materials' folder, which stays when the model is edited or the project moves.
    const char *way;
    // Its name and a digest of that way, which no other model has. The files that are its alone start with this.
    const char *tag;
} model_name;

// Without `materials`, for a model that is not on disk, the way is `source` as it is.
bool ingot__name_model(arena *from, model_name *named, const char *source, const char *materials);

#endif
