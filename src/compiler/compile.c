#include "ingot/compile.h"

#include "artifact/write.h"
#include "compiler/identity.h"
#include "compiler/materials.h"
#include "compiler/optimize.h"
#include "model/validate/model_limits.h"

static bool check_options(job *work, const ingot_compile_options *options, ingot_sink sink) {
    if (!sink.write) return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the sink has no write function");
    if (options->lod_count > INGOT_MAX_LODS) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "lod_count is at most %d", INGOT_MAX_LODS);
    }
    return INGOT_HAVE_MESHOPT || !(options->optimize || options->lod_count) ||
           FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                "optimising and levels of detail need meshoptimizer; build ingot with INGOT_WITH_MESHOPT");
}

static void limit_memory(const dependency_log *inputs) {
    uint64_t allowance = saturating_multiply(inputs->input_size, DEFAULT_MEMORY_PER_INPUT_BYTE);
    uint64_t given = inputs->given.limits.memory;
    inputs->work->root->heap.limit = given ? given : saturating_add(DEFAULT_MEMORY_LIMIT, allowance);
}

// `model` is a copy, and what changes in it is copied in turn.
static bool process(dependency_log *inputs, ingot_model *model) {
    job *work = inputs->work;
    if (inputs->options.deny_warnings && model->report.warning_count) {
        const ingot_report_entry *first = model->report.entries;
        return FAIL(work, INGOT_ERROR_STRICT, AT_POINTER(first->subject), "refused by --deny-warnings. %s: %s",
                    first->code, first->message);
    }
    if (!ingot__apply_material_files(inputs, model)) return false;
    limit_memory(inputs);
#if INGOT_HAVE_MESHOPT
    if (!ingot__optimize_model(work, model, &inputs->options)) return false;
#endif
    // What is written must open, also under these limits.
    ingot_limits limits = ingot__limits_with_defaults(&inputs->given.limits);
    return ingot__job_stage(work, "verify") && ingot__check_invariants(work, model) &&
           ingot__check_model_limits(work, model, &limits);
}

static bool write_out(dependency_log *inputs, const ingot_model *model, ingot_sink sink, ingot_identity *identity) {
    job *work = inputs->work;
    artifact_request request = {model, inputs->names.items, inputs->names.count, inputs->options.output_bytes};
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
    const ingot_model *loaded = NULL;
    if (ingot__dependency_log_start(&inputs, &root, path, options, error) &&
        check_options(inputs.work, &inputs.options, sink)) {
        ingot_error load_error;
        loaded = ingot_load_file(path, &inputs.origins[ORIGIN_MODEL].options, &load_error);
        if (!loaded) *inputs.work->error = load_error;
    }
    bool done = loaded && !inputs.failed;
    if (done) {
        ingot_model model = *loaded;
        done = process(&inputs, &model) && write_out(&inputs, &model, sink, identity);
        if (done && inputs.options.report.seen) inputs.options.report.seen(inputs.options.report.user, &model.report);
    }
    ingot__job_finish(inputs.work);
    ingot_free(loaded);
    return done;
}
