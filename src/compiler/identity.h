// What a compilation depends on, and the digests of it. Files are known by their places within a folder, so that
// neither the digests nor the artifact's bytes depend on where that folder is.
#ifndef INGOT_COMPILER_IDENTITY_H
#define INGOT_COMPILER_IDENTITY_H

#include "artifact/format.h"
#include "base/input.h"
#include "base/table.h"
#include "ingot/compile.h"
#include "process/material_names.h"

// What a dependency's name starts from. An artifact stores it as a digit.
typedef enum origin_kind {
    ORIGIN_MODEL,
    ORIGIN_MATERIALS,
    ORIGIN_SHARED_MATERIALS,
    ORIGIN_COUNT
} origin_kind;

typedef struct origin {
    struct dependency_log *inputs;
    const char *folder, *real_folder;
    ingot_load_options options;  // Every file opened with these is entered in the log.
    sources from;
} origin;

// Its origins point back to it, so it must not be moved.
typedef struct dependency_log {
    job *work;
    const char *source;
    ingot_compile_options options;
    ingot_load_options given;
    ingot_process_options steps;
    origin origins[ORIGIN_COUNT];
    list names;          // Of char: the artifact's section of dependencies.
    list contents;       // Of bytes: what the digest of the sources is taken over.
    keyed_list digests;  // Of the model's files, by the address of their bytes.
    table known;
    model_name model;  // All NULL without `materials`.
    bool failed;       // An observer cannot fail a load, so ingot__sources_digest does.
} dependency_log;

// Starts the job as well, which must be finished whatever the result. `options` may be NULL.
bool ingot__dependency_log_start(dependency_log *inputs, job_root *root, const char *source,
                                 const ingot_compile_options *options, ingot_error *error);

// The file that a dependency's name stands for; NULL on failure. A material file whose name starts with "~" belongs to
// this model alone, and has the model's tag in front. The artifact lists it without, as the tag depends on a place.
const char *ingot__dependency_file_name(dependency_log *inputs, origin_kind kind, const char *name);

// Opens a file of one origin, which then has file->bytes.
lookup ingot__dependency_open(dependency_log *inputs, input *file, origin_kind kind, const char *name);

bool ingot__settings_digest(dependency_log *inputs, uint8_t digest[DIGEST_SIZE]);
bool ingot__sources_digest(dependency_log *inputs, uint8_t digest[DIGEST_SIZE]);
// Sets the header's `output` from the file's bytes, and its `digest` from the other three.
bool ingot__finish_identity(job *work, artifact_header *header, const uint8_t *bytes);

#endif
