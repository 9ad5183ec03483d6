// The whole model as JSON, for reading and for comparing.
#ifndef INGOT_DUMP_H
#define INGOT_DUMP_H

#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

// Writes one object whose keys are the names of the structs' fields. Primitives appear under their meshes, INGOT_NONE
// is null, an enumeration is a name, an array of numbers is flat, and encoded bytes are hexadecimal. The identity and
// the short cuts into attributes are left out, so a file and its artifact give the same text. It allocates nothing,
// fails only if the sink does, and is safe on any thread.
INGOT_API bool ingot_dump_model(const ingot_model *model, ingot_sink sink, ingot_error *error);

#ifdef __cplusplus
}
#endif
#endif
