// Checks the options of a load.
#ifndef INGOT_LOAD_OPTIONS_H
#define INGOT_LOAD_OPTIONS_H

#include "model/builder.h"

// Refuses options that make no sense, and sets the model's space and its record of options from the rest.
bool ingot__apply_options(model_builder *builder);

// For a model that was read from an artifact. Refuses an option that is not zero and not what the model was made with.
bool ingot__check_artifact_options(const model_builder *builder);

#endif
