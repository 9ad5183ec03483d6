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
} ingot_artifact_options;

// `model` is one that ingot returned. The sink gets nothing unless all else has succeeded, and equal models give the
// same bytes. The digests of the artifact's identity are zeros, since only compile.h knows which files it came from.
// Any number of calls may run at once.
INGOT_API bool ingot_write_artifact(const ingot_model *model, const ingot_artifact_options *options, ingot_sink sink,
                                    ingot_error *error);

#ifdef __cplusplus
}
#endif
#endif
