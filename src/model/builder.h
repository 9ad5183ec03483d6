// A model under construction, and the lifetime of a finished one.
//
// The public structs are const all through, so that users cannot change a model. While a builder holds one, some of
// its arrays are the builder's own and may be written: see WRITABLE.
#ifndef INGOT_MODEL_BUILDER_H
#define INGOT_MODEL_BUILDER_H

#include "base/job.h"
#include "base/limits.h"
#include "ingot/ingot.h"
#include "model/report/report_builder.h"

typedef struct model_builder {
    job *work;
    report_builder report;
    const ingot_load_options *options;  // Never NULL.
    ingot_limits limits;                // With the defaults filled in.
    ingot_model *model;                 // In the job's result.
    // The options that the model was made with: see process/recorded_options.h. NULL if they are unknown.
    const char *recorded_options;
} model_builder;

// The builder owns the lists that the model itself points to, each clip's channels, and what it has just allocated.
// Anything else, such as attributes, morph targets, slots and all vertex, index and key data, must be copied to be
// changed: it may be shared within the model or with another one, or be the file's own bytes.
#define WRITABLE(type, array) ((type *)(uintptr_t)(const type *){array})

#define GLTF_SPACE ((ingot_space){INGOT_AXIS_POSITIVE_X, INGOT_AXIS_POSITIVE_Y, INGOT_AXIS_POSITIVE_Z, .unit_scale = 1})

// Allocates an empty model: no objects, empty strings, glTF's space.
bool ingot__builder_start(model_builder *builder, job *work, const ingot_load_options *options);

// Starts from a finished model instead. The builder gets its own copy of the records named above, and shares the rest.
// It has no meshlets, which most changes would make wrong: ingot__make_meshlets brings them back.
// A limit of zero is taken from the source, and the job gets those on memory and morph work.
bool ingot__builder_start_from(model_builder *builder, job *work, const ingot_model *source,
                               const ingot_limits *limits);

// Hands the model everything in the job's result, for ingot_free, and keeps its source alive for as long. It cannot
// fail. Finish the job afterwards.
const ingot_model *ingot__builder_finish(model_builder *builder);

// The limits that a finished model was made under, none of them zero.
const ingot_limits *ingot__limits_of(const ingot_model *model);

// What its builder's recorded_options held. It belongs to the model.
const char *ingot__recorded_options(const ingot_model *model);

#endif
