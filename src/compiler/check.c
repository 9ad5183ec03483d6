// Tells whether an artifact is up to date by reading the files that it lists, without importing anything.
#include "artifact/read.h"
#include "compiler/identity.h"

static ingot_artifact_state open_intact(dependency_log *inputs, artifact *file, const char *path) {
    job *work = inputs->work;
    ingot_load_options plain = {.limits = {.memory = UINT64_MAX, .input_bytes = UINT64_MAX}};
    sources from;
    input opened;
    if (!ingot__input_open(work, &opened, &from, &plain, path)) return INGOT_ARTIFACT_UNREADABLE;
    uint8_t head[MAGIC_SIZE];
    size_t size = (size_t)MIN(opened.size, sizeof head);
    const uint8_t *bytes = ingot__input_read(work, &opened, 0, head, size) ? head : NULL;
    if (bytes && ingot__is_artifact(head, size)) {
        bytes = ingot__input_keep(work, &opened, 0, opened.size);
        size = (size_t)opened.size;
    }
    ingot__input_close(&opened);
    if (!bytes) return INGOT_ARTIFACT_UNREADABLE;

    if (ingot__artifact_open(work, file, bytes, size)) {
        artifact_header expected = file->header;
        if (memcmp(expected.digest, (uint8_t[DIGEST_SIZE]){0}, DIGEST_SIZE) == 0) {
            ingot__error_set(work->error, INGOT_ERROR_ALTERED, WHOLE_FILE,
                             "the artifact was written from a model in memory, not compiled");
            return INGOT_ARTIFACT_STALE;
        }
        if (!ingot__finish_identity(work, &expected, bytes)) return INGOT_ARTIFACT_UNREADABLE;
        if (memcmp(&expected, &file->header, sizeof expected) == 0) return INGOT_ARTIFACT_CURRENT;
        ingot__error_set(work->error, INGOT_ERROR_ALTERED, WHOLE_FILE, "the artifact does not match its own SHA-256");
    }
    ingot_error_code code = work->error->code;
    if (code == INGOT_ERROR_MEMORY) return INGOT_ARTIFACT_UNREADABLE;
    return bytes == head || code == INGOT_ERROR_VERSION ? INGOT_ARTIFACT_FOREIGN : INGOT_ARTIFACT_DAMAGED;
}

// Each name is looked up as a URI would be, so a list from a stranger leads nowhere that a model could not.
static bool read_dependencies(dependency_log *inputs, const section *names) {
    const char *name = (const char *)names->bytes, *end = name + names->entry.count * names->entry.record_size;
    if (name < end && end[-1] != '\0') return ingot__refuse_malformed(inputs->work, "its dependencies do not end");
    for (; name < end; name += strlen(name) + 1) {
        unsigned kind = (unsigned)(*name - '0');
        if (kind >= ORIGIN_COUNT) return ingot__refuse_malformed(inputs->work, "a dependency is of no known kind");
        input file;
        const char *file_name = ingot__dependency_file_name(inputs, (origin_kind)kind, name + 1);
        if (!file_name || ingot__dependency_open(inputs, &file, (origin_kind)kind, file_name) == LOOKUP_FAILED)
            return false;
    }
    return true;
}

static bool is_up_to_date(dependency_log *inputs, const artifact *file) {
    job *work = inputs->work;
    uint8_t digest[DIGEST_SIZE];
    if (!ingot__settings_digest(inputs, digest)) return false;
    if (memcmp(digest, file->header.settings, sizeof digest) != 0) {
        return FAIL(work, INGOT_ERROR_ALTERED, WHOLE_FILE, "the artifact was made with other options or another ingot");
    }
    for (size_t kind = 0; kind < ORIGIN_COUNT; kind++) inputs->origins[kind].options.limits.memory = UINT64_MAX;
    origin *base = &inputs->origins[ORIGIN_MODEL];
    input opened;
    if (!ingot__input_open(work, &opened, &base->from, &base->options, inputs->source)) return false;
    ingot__input_close(&opened);
    if (!read_dependencies(inputs, ingot__artifact_section(file, SECTION_DEPENDENCIES))) return false;
    return ingot__sources_digest(inputs, digest) &&
           (memcmp(digest, file->header.sources, sizeof digest) == 0 ||
            FAIL(work, INGOT_ERROR_ALTERED, WHOLE_FILE, "the source, or a file that it depends on, has changed"));
}

static ingot_artifact_state find_state(dependency_log *inputs, const char *path, ingot_identity *identity) {
    if (!path) {
        ingot__error_set(inputs->work->error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the path is NULL");
        return INGOT_ARTIFACT_UNREADABLE;
    }
    artifact file;
    ingot_artifact_state state = open_intact(inputs, &file, path);
    if (state != INGOT_ARTIFACT_CURRENT) return state;
    if (!is_up_to_date(inputs, &file)) return INGOT_ARTIFACT_STALE;
    if (identity) *identity = ingot__identity_of(&file.header);
    return state;
}

ingot_artifact_state ingot_check_artifact(const char *artifact_path, const char *source,
                                          const ingot_compile_options *options, ingot_identity *identity,
                                          ingot_error *error) {
    job_root root;
    dependency_log inputs;
    ingot_artifact_state state = INGOT_ARTIFACT_UNREADABLE;
    if (ingot__dependency_log_start(&inputs, &root, source, options, error)) {
        state = find_state(&inputs, artifact_path, identity);
    }
    ingot__job_finish(inputs.work);
    return state;
}
