// From a glTF document to a model.
#ifndef INGOT_IMPORT_IMPORT_H
#define INGOT_IMPORT_IMPORT_H

#include "gltf/document.h"
#include "gltf/parse/container.h"

// Fills in all but world matrices, instances and the report, in glTF's space with the origin subtracted.
bool ingot__import_document(model_builder *builder, document *doc, container *opened, input *file);

#endif
