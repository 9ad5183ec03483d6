// Opens an artifact as the model that it was compiled from.
#ifndef INGOT_ARTIFACT_READ_H
#define INGOT_ARTIFACT_READ_H

#include "base/input.h"
#include "model/builder.h"

// Tells from the first bytes of a file.
bool ingot__is_artifact(const uint8_t *head, size_t size);

// Fills in the whole of builder->model, with its report and recorded options, and verifies it. Honours `strict`, the
// limits and `map_files`.
bool ingot__read_artifact(model_builder *builder, input *file);

#endif
