// From JSON text to a document.
#ifndef INGOT_GLTF_PARSE_PARSE_H
#define INGOT_GLTF_PARSE_PARSE_H

#include "gltf/document.h"
#include "model/builder.h"

// Also checks the version, the extensions, every reference, and the limits on counts. `text` is followed by
// TEXT_PADDING zero bytes, and must stay for as long as the document.
bool ingot__parse_document(model_builder *builder, document *doc, const char *text, size_t size);

#endif
