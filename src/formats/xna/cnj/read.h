// Reads a CNJ Model or AnimationClip, strictly. These functions take zero-padded text without a byte order mark.
#ifndef INGOT_FORMATS_XNA_CNJ_READ_H
#define INGOT_FORMATS_XNA_CNJ_READ_H

#include "base/input.h"
#include "ingot/extras.h"
#include "model/builder.h"

// A member of the top-level object, which is absent if the text is no object. The text may be malformed after it.
ingot_json ingot__cnj_peek(const char *text, size_t size, const char *key);

static inline bool ingot__is_cnj(const char *text, size_t size) {
    return ingot__cnj_peek(text, size, "cnjVersion").type != INGOT_JSON_ABSENT;
}

// Fills in the model in glTF's space, all but its world matrices and instances. Without INGOT_WITH_XNA it fails.
bool ingot__read_cnj(model_builder *builder, sources *from, const char *text, size_t size);

#endif
