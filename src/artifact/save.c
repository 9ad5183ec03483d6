// ingot_write_artifact: an artifact of a model that is already in memory, with checksums but no identity.
#include "artifact/write.h"
#include "ingot/artifact.h"
#include "model/builder.h"

static bool save_artifact(job *work, const ingot_model *model, const ingot_artifact_options *options, ingot_sink sink) {
    if (!model || !sink.write) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the model and the sink's write function must not be NULL");
    }
    work->root->heap.limit = ingot__limits_of(model)->memory;
    if (!ingot__job_stage(work, "write")) return false;
    artifact_request request = {.model = model,
                                .dependencies = "",
                                .size_limit = options->output_bytes,
                                .compress = options->compress,
                                .recorded_options = ingot__recorded_options(model)};
    size_t size;
    uint8_t *bytes = ingot__write_artifact(work, &request, &size);
    if (!bytes) return false;
    return sink.write(sink.user, bytes, size) ||
           FAIL(work, INGOT_ERROR_FILE, WHOLE_FILE, "the artifact could not be written");
}

bool ingot_write_artifact(const ingot_model *model, const ingot_artifact_options *options, ingot_sink sink,
                          ingot_error *error) {
    job_root root;
    job *work = ingot__job_start(&root, options ? &options->host : NULL, error);
    bool succeeded = save_artifact(work, model, options ? options : &(ingot_artifact_options){0}, sink);
    ingot__job_finish(work);
    return succeeded;
}
