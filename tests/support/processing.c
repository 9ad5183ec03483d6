#include "support/processing.h"

#include "ingot/artifact.h"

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
