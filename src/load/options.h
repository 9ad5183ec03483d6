// Checks the options of a load.
#ifndef INGOT_LOAD_OPTIONS_H
#define INGOT_LOAD_OPTIONS_H

#include "model/builder.h"

// Refuses options that make no sense, and sets the model's space from the rest.
bool ingot__apply_options(model_builder *builder);

// The first option that would change a model, by its name, or NULL.
const char *ingot__changing_option(const model_builder *builder);

#endif
