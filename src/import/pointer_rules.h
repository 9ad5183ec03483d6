// The rules of KHR_animation_pointer that a channel must keep, beyond having a target.
#ifndef INGOT_IMPORT_POINTER_RULES_H
#define INGOT_IMPORT_POINTER_RULES_H

#include "import/importer.h"

// For a pointer to something that the model cannot animate: whether it may be valid all the same, because it leads to
// a mesh's weights, into extras or into an extension that ingot does not implement.
bool ingot__pointer_may_be_valid(const char *pointer);

// False if a bound channel's pointer names one projection and its camera has the other.
bool ingot__pointer_fits_projection(const ingot_model *model, const ingot_channel *channel, const char *pointer);

// Reports what a bound channel with its keys does wrong, and clamps its values to the range of their property.
// `values` is the stream of its sampler's output.
bool ingot__check_pointer_channel(report_builder *report, const importer *import, ingot_channel *channel,
                                  const doc_animation_sampler *keys, const stream *values, place where);

#endif
