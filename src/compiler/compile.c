// ingot_compile_file: loads, processes and writes a model, while a log of the files that it reads makes its identity.
#include "ingot/compile.h"

#include "artifact/write.h"
#include "compiler/identity.h"
#include "process/steps.h"

static bool check_warnings(const dependency_log *inputs, const ingot_model *model) {
    if (!inputs->options.deny_warnings || !model->report.warning_count) return true;
    const ingot_report_entry *first = model->report.entries;
    return FAIL(inputs->work, INGOT_ERROR_STRICT, AT_POINTER(first->subject), "refused by --deny-warnings. %s: %s",
                first->code, first->message);
}

// The load and the processing are jobs of their own, so that the log's error outlasts them.
static const ingot_model *make_model(dependency_log *inputs, const ingot_model **imported) {
    ingot_error error;
    const origin *origins = inputs->origins;
    const ingot_model *loaded = ingot_load_file(inputs->source, &origins[ORIGIN_MODEL].options, &error), *model = NULL;
    // A file that will be refused must leave no material files behind.
    if (loaded && !inputs->failed && check_warnings(inputs, loaded)) {
        material_sources materials = {origins[ORIGIN_MATERIALS].options.observer,
                                      origins[ORIGIN_SHARED_MATERIALS].options.observer, inputs->model};
        model = ingot__process_with(loaded, &inputs->steps, &materials, &error);
    }
    if (error.code != INGOT_OK) *inputs->work->error = error;
    *imported = loaded;
    return model;
}

static bool write_out(dependency_log *inputs, const ingot_model *model, ingot_sink sink, ingot_identity *identity,
                      ingot_artifact_sizes *sizes) {
    job *work = inputs->work;
    work->root->heap.limit = ingot__limits_of(model)->memory;
    artifact_request request = {model,
                                inputs->names.items,
                                inputs->names.count,
                                inputs->options.output_bytes,
                                ingot__recorded_options(model),
                                inputs->options.compress,
                                sizes};
    size_t size;
    uint8_t *bytes = ingot__job_stage(work, "write") ? ingot__write_artifact(work, &request, &size) : NULL;
    if (!bytes) return false;

    artifact_header header;
    memcpy(&header, bytes, sizeof header);
    if (!ingot__sources_digest(inputs, header.sources) || !ingot__settings_digest(inputs, header.settings) ||
        !ingot__finish_identity(work, &header, bytes)) {
        return false;
    }
    memcpy(bytes, &header, sizeof header);
    header.checksum = ingot__header_checksum(bytes, header.section_count);
    memcpy(bytes, &header, sizeof header);
    if (identity) *identity = ingot__identity_of(&header);
    return sink.write(sink.user, bytes, size) ||
           FAIL(work, INGOT_ERROR_FILE, WHOLE_FILE, "the artifact could not be written");
}

bool ingot_compile_file(const char *path, const ingot_compile_options *options, ingot_sink sink,
                        ingot_identity *identity, ingot_error *error) {
    job_root root;
    dependency_log inputs;
    bool started =
        ingot__dependency_log_start(&inputs, &root, path, options, error) &&
        ingot__check_process_options(inputs.work, &inputs.steps) &&
        (sink.write || FAIL(inputs.work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the sink has no write function"));
    const ingot_model *imported = NULL, *model = started ? make_model(&inputs, &imported) : NULL;
    ingot_artifact_sizes sizes;
    bool done =
        model && !inputs.failed && check_warnings(&inputs, model) && write_out(&inputs, model, sink, identity, &sizes);
    if (done && inputs.options.sizes.seen) inputs.options.sizes.seen(inputs.options.sizes.user, imported, &sizes);
    if (done && inputs.options.report.seen) inputs.options.report.seen(inputs.options.report.user, &model->report);
    ingot__job_finish(inputs.work);
    ingot_free(model);
    ingot_free(imported);
    return done;
}
