// Processing and artifacts in memory, for tests. Each fails the test in place of returning nothing.
#ifndef INGOT_TESTS_PROCESSING_H
#define INGOT_TESTS_PROCESSING_H

#include "ingot/process.h"
#include "support/testing.h"

const ingot_model *process_model(const ingot_model *source, ingot_process_options options);
// The same, and it frees the source.
const ingot_model *replace_model(const ingot_model *source, ingot_process_options options);

// Runs the steps with each call of the allocator failing in turn, and then with each progress report cancelling.
void assert_processing_fails_cleanly(const ingot_model *source, ingot_process_options options);

test_bytes artifact_of(const ingot_model *model);
// The model that its artifact opens as.
const ingot_model *reopen_as_artifact(const ingot_model *model);

#endif
