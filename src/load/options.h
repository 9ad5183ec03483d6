// Checks the options of a load.
#ifndef INGOT_LOAD_OPTIONS_H
#define INGOT_LOAD_OPTIONS_H

#include "model/builder.h"

// Refuses options that make no sense, and sets the model's space from the rest.
bool ingot__apply_options(model_builder *builder);

// Whether axes, units or UVs differ from glTF's, in a space with its defaults filled in.
bool ingot__space_converts(const ingot_space *space);

// The first option that would change a model, by its name, or NULL.
const char *ingot__changing_option(const model_builder *builder);

#endif
