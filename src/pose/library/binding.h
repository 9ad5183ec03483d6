// Binding a library's clips to a model: match_names.c pairs their parts, bind.c points the channels at the model's,
// and retarget.c makes new keys for a skeleton that differs.
#ifndef INGOT_POSE_LIBRARY_BINDING_H
#define INGOT_POSE_LIBRARY_BINDING_H

#include "ingot/character.h"
#include "model/report/report_builder.h"

typedef struct clip_binding {
    job *work;
    report_builder *report;
    const ingot_clip_library *options;
    const ingot_model *library, *model;
    uint32_t *node_from_library, *node_from_model;  // One to one; INGOT_NONE where a node has no match.
    const bool *slides;  // For each node of the library: its translation changes within some clip.
    list channels;       // Of the clip being bound.
} clip_binding;

// Whether clips made in one space suit a model in the other.
bool ingot__same_clip_space(const ingot_space *a, const ingot_space *b);
// The file's name without its folder and extension, which is not terminated. It is empty for a NULL path.
const char *ingot__library_name(const ingot_clip_library *library, size_t *length);

// Fills in all but the report of `bound`, in the job's result. It points to the library's texts and keys.
bool ingot__bind_library(ingot_bound_clips *bound, report_builder *report, const ingot_model *model,
                         const ingot_clip_library *library);

// Fills in the two maps of nodes.
bool ingot__match_nodes(clip_binding *binding);
// The first node with that name, or else with that name after a prefix; INGOT_NONE if there is none.
uint32_t ingot__find_bone(const ingot_model *model, const char *name);
// For each of `from`, the first of `to` that has its name, or INGOT_NONE; none is given twice. Both are arrays of
// things of `size` bytes that begin with a name. NULL on failure.
uint32_t *ingot__match_names(job *work, const void *from, uint32_t from_count, const void *to, uint32_t to_count,
                             size_t size);

typedef struct retargeting retargeting;

// Compares the two rest poses, once for all clips. NULL on failure.
retargeting *ingot__retarget_start(clip_binding *binding);
// Appends the translation, rotation and scale channels for one of the library's clips.
bool ingot__retarget_clip(retargeting *plan, uint32_t clip);

static inline bool append_bound_channel(clip_binding *binding, ingot_channel channel) {
    ingot_channel *added = APPEND(&binding->work->scratch, &binding->channels, ingot_channel);
    if (added) *added = channel;
    return added != NULL;
}

// Whether element `index` of a channel's values is a spline's tangent.
static inline bool is_spline_tangent(const ingot_channel *channel, size_t index) {
    return channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE && index % 3 != 1;
}

#endif
