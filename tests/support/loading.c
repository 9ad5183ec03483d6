// Every model that a test loads passes through here, and so through the invariant checker.
#include <stdlib.h>

#include "base/job.h"
#include "model/validate/invariants.h"
#include "support/document.h"
#include "support/seeds.h"

static const ingot_model *checked(const ingot_model *model, const ingot_error *load_error) {
    if (load_error) assert_true((model != NULL) == (load_error->code == INGOT_OK));
    if (!model) return NULL;
    ingot_error error;
    job_root root;
    job *work = ingot__job_start(&root, &(ingot_host){.thread_count = 1}, &error);
    bool is_sound = ingot__check_invariants(work, model);
    ingot__job_finish(work);
    if (!is_sound) fail_msg("the model breaks an invariant at %s: %s", error.location, error.message);
    return model;
}

const ingot_model *try_load_file(const char *path, const ingot_load_options *options, ingot_error *error) {
    return checked(ingot_load_file(path, options, error), error);
}

const ingot_model *try_load_memory(const void *data, size_t size, const ingot_load_options *options,
                                   ingot_error *error) {
    keep_as_seed(data, size);
    return checked(ingot_load_memory(data, size, options, error), error);
}

const ingot_model *load_file(const char *path, const ingot_load_options *options) {
    ingot_error error;
    const ingot_model *model = try_load_file(path, options, &error);
    if (!model) fail_msg("%s: %s: %s", path, error.location, error.message);
    return model;
}

const ingot_model *load_memory(const void *data, size_t size, const ingot_load_options *options) {
    ingot_error error;
    const ingot_model *model = try_load_memory(data, size, options, &error);
    if (!model) fail_msg("%s: %s", error.location, error.message);
    return model;
}

const ingot_model *load_document(test_document *doc, const char *members, const ingot_load_options *options) {
    test_bytes file = finish_document(doc, members);
    const ingot_model *model = load_memory(file.data, file.size, options);
    free(file.data);
    return model;
}

ingot_error refuse_document(test_document *doc, const char *members, const ingot_load_options *options) {
    test_bytes file = finish_document(doc, members);
    ingot_error error;
    const ingot_model *model = try_load_memory(file.data, file.size, options, &error);
    free(file.data);
    ingot_free(model);
    if (model) fail_msg("this should have been refused: %s", members);
    return error;
}

const ingot_model *load_valid(test_document *doc, const char *members) {
    const ingot_model *model = load_document(doc, members, &(ingot_load_options){.strict = true});
    if (model->report.warning_count > 0)
        fail_msg("it warns of %s at %s", model->report.entries[0].code, model->report.entries[0].subject);
    return model;
}
