// Reads a CNJ Model or AnimationClip, strictly. Both functions take zero-padded text without a byte order mark.
#ifndef INGOT_FORMATS_XNA_CNJ_READ_H
#define INGOT_FORMATS_XNA_CNJ_READ_H

#include "base/input.h"
#include "model/builder.h"

// Whether the top-level object has "cnjVersion". The text may be malformed after it.
bool ingot__is_cnj(const char *text, size_t size);

// Fills in the model in glTF's space, all but its world matrices and instances.
bool ingot__read_cnj(model_builder *builder, sources *from, const char *text, size_t size);

#endif
