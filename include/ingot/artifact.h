// Writes any model as an artifact, which ingot_load_file and ingot_load_memory open as the same model.
// docs/artifact-format.md specifies the bytes.
#ifndef INGOT_ARTIFACT_H
#define INGOT_ARTIFACT_H

#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

// Zero, or a NULL pointer to the whole, means the default.
typedef struct ingot_artifact_options {
    ingot_host host;
    uint64_t output_bytes;  // The largest artifact allowed. Default: no limit.
    // Write format 2, which release 1 cannot open. No value changes, but opening has to decode the arrays.
    bool compress;
} ingot_artifact_options;

// What an artifact's bytes went to. The rest of the file is records and strings.
typedef struct ingot_artifact_sizes {
    uint64_t geometry_bytes, key_bytes, image_bytes;
    uint64_t file_bytes;
} ingot_artifact_sizes;

// `model` is one that ingot returned. The sink gets nothing unless all else has succeeded, and equal models give the
// same bytes. The digests of the artifact's identity are zeros, since only compile.h knows which files it came from.
// Any number of calls may run at once.
INGOT_API bool ingot_write_artifact(const ingot_model *model, const ingot_artifact_options *options, ingot_sink sink,
                                    ingot_error *error);

#ifdef __cplusplus
}
#endif
#endif
