// A model under construction. The public structs are const all through; a builder holds the same arrays writable.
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
    ingot_model *model;                 // In the job's result, like everything that it points to.
} model_builder;

// An array of the model under construction that the builder allocated itself. Vertex, index and key data is never
// writable: it may be shared, or be the file's own bytes.
#define WRITABLE(type, array) ((type *)(uintptr_t)(const type *){array})

// Allocates an empty model: no objects, empty strings, glTF's space.
bool ingot__builder_start(model_builder *builder, job *work, const ingot_load_options *options);

// Hands the model everything in the job's result, for ingot_free. It cannot fail. Finish the job afterwards.
const ingot_model *ingot__builder_finish(model_builder *builder);

#endif
