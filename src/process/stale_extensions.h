// Takes extensions that ingot passes through out of a model, with a warning, once a step has made their JSON wrong.
#ifndef INGOT_PROCESS_STALE_EXTENSIONS_H
#define INGOT_PROCESS_STALE_EXTENSIONS_H

#include "model/builder.h"

// Whether the extension depends on the order of a primitive's triangles, and on the corner at which each starts.
bool ingot__describes_corners(const char *name);

bool ingot__drop_extensions_about_corners(model_builder *builder);
// Those with a key that names animations, or a path to one.
bool ingot__drop_extensions_about_clips(model_builder *builder);

#endif
