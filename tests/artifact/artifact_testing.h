// A model with something in every list, and artifacts in memory.
#ifndef INGOT_TESTS_ARTIFACT_TESTING_H
#define INGOT_TESTS_ARTIFACT_TESTING_H

#include <stdlib.h>

#include "artifact/write.h"
#include "ingot/dump.h"
#include "support/document.h"

#define FIXTURES SOURCE_DIR "/tests/artifact/fixtures/"

static inline const ingot_model *load_everything(void) {
    return load_file(FIXTURES "everything.gltf", &(ingot_load_options){.keep_accessors = true});
}

static inline test_bytes write_artifact(const ingot_model *model) {
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    size_t size = 0;
    const uint8_t *bytes = ingot__write_artifact(work, &(artifact_request){.model = model}, &size);
    assert_non_null(bytes);
    test_bytes copy = {0};
    append_bytes(&copy, bytes, size);
    ingot__job_finish(work);
    return copy;
}

static inline test_bytes write_compressed(const ingot_model *model, ingot_host host) {
    test_bytes bytes = {0};
    assert_true(
        ingot_write_artifact(model, &(ingot_artifact_options){host, .compress = true}, sink_into(&bytes), NULL));
    return bytes;
}

// Puts the checksums of an edited artifact right.
static inline bool seal(char *bytes) {
    job_root root;
    job *work = ingot__job_start(&root, &(ingot_host){.thread_count = 1}, NULL);
    bool sealed = ingot__seal_artifact(work, (uint8_t *)bytes);
    ingot__job_finish(work);
    return sealed;
}

static inline test_bytes dump_of(const ingot_model *model) {
    test_bytes text = {0};
    assert_true(ingot_dump_model(model, sink_into(&text), NULL));
    return text;
}

#endif
