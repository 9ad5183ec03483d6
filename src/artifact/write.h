// Lays a model out as an artifact.
#ifndef INGOT_ARTIFACT_WRITE_H
#define INGOT_ARTIFACT_WRITE_H

#include "artifact/format.h"
#include "ingot/artifact.h"

typedef struct artifact_request {
    const ingot_model *model;  // It must keep the invariants.
    const char *dependencies;  // The bytes of that section.
    size_t dependencies_size;
    uint64_t size_limit;           // 0 for none.
    const char *recorded_options;  // From ingot__recorded_options. May be NULL.
    bool compress;
    ingot_artifact_sizes *sizes;  // Gets those of the file. May be NULL.
} artifact_request;

// A whole file in the job's scratch memory, with an identity of zeros; NULL on failure. The bytes depend on the
// model's values alone: equal arrays are stored once, whether or not the model shares them.
uint8_t *ingot__write_artifact(job *work, const artifact_request *request, size_t *size);

// Sets every checksum of a file whose header and directory are in place.
bool ingot__seal_artifact(job *work, uint8_t *bytes);

#endif
