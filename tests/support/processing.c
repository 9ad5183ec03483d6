#include "support/processing.h"

#include "ingot/artifact.h"
#include "support/hosts.h"

const ingot_model *process_model(const ingot_model *source, ingot_process_options options) {
    ingot_error error;
    const ingot_model *model = ingot_process(source, &options, &error);
    if (!model) fail_msg("%s: %s", error.location, error.message);
    assert_int_equal(error.code, INGOT_OK);
    return model;
}

const ingot_model *replace_model(const ingot_model *source, ingot_process_options options) {
    const ingot_model *model = process_model(source, options);
    ingot_free(source);
    return model;
}

static void check_failures(const ingot_model *source, ingot_process_options options, ingot_error_code expected) {
    const ingot_model *model = process_model(source, options);
    uint64_t hash = ingot_model_hash(model), step = 0;
    ingot_free(model);
    for (bool has_failed = true; has_failed;) {
        step++;
        call_counter memory = {0}, progress = {0}, *failing = expected == INGOT_ERROR_MEMORY ? &memory : &progress;
        failing->first_failure = failing->last_failure = step;
        options.host = (ingot_host){counting_allocator(&memory), .progress = counting_progress(&progress), 1};
        ingot_error error;
        model = ingot_process(source, &options, &error);
        assert_int_equal(error.code, model ? INGOT_OK : expected);
        if (model) assert_int_equal(ingot_model_hash(model), hash);
        ingot_free(model);
        assert_int_equal(memory.held, 0);
        has_failed = failing->call_count >= step;
    }
    assert_true(step > 3);
}

void assert_processing_fails_cleanly(const ingot_model *source, ingot_process_options options) {
    check_failures(source, options, INGOT_ERROR_MEMORY);
    check_failures(source, options, INGOT_ERROR_CANCELLED);
}

test_bytes artifact_of(const ingot_model *model) {
    test_bytes bytes = {0};
    ingot_error error;
    if (!ingot_write_artifact(model, NULL, sink_into(&bytes), &error)) fail_msg("%s", error.message);
    return bytes;
}

const ingot_model *reopen_as_artifact(const ingot_model *model) {
    test_bytes bytes = artifact_of(model);
    const ingot_model *opened = load_memory(bytes.data, bytes.size, NULL);
    free(bytes.data);
    return opened;
}
