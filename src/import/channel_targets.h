// What a channel moves: a node's property, or whatever its KHR_animation_pointer names.
#ifndef INGOT_IMPORT_CHANNEL_TARGETS_H
#define INGOT_IMPORT_CHANNEL_TARGETS_H

#include "gltf/document.h"

// Sets a channel's property, element and object, a node by its index in the file. False if the model holds no such
// kind of thing; whether the object exists is not looked at.
bool ingot__parse_channel_target(ingot_channel *channel, const doc_channel *source);

// Turns a node's index into the model's, and sets component_count. False if the target does not exist.
bool ingot__bind_channel_target(ingot_channel *channel, const ingot_model *model);

#endif
