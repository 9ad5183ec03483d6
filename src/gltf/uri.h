// Fetches the bytes that a URI stands for: inline data, or a file within the root.
#ifndef INGOT_GLTF_URI_H
#define INGOT_GLTF_URI_H

#include "base/input.h"
#include "gltf/document.h"
#include "model/findings.h"

// Start it as {.from = ..., .found = ...}. A file is read once, however many URIs name it.
typedef struct fetcher {
    sources *from;
    findings *found;
    table file_by_path;
    list files;
} fetcher;

typedef struct fetched {
    const uint8_t *data;  // The model may keep it. NULL if there is none.
    uint64_t size;
    const char *uri;      // Without its JSON escapes, in scratch memory; empty for a data URI.
    char media_type[32];  // Of a data URI.
    // Without data: why, to follow the URI in a report. Unlike the error, it never names a folder of this machine.
    const char *cause;
    const ingot_error *absence;
    bool is_forbidden;  // It may well exist, but not where ingot may look.
} fetched;

// Fails only if the job must: what is merely absent or malformed is for the caller to judge. For an image, an
// absolute path falls back to the file of that name beside the model.
bool ingot__fetch(fetcher *state, fetched *result, text_span uri, bool is_image, place where);

// A URI as the model keeps it, without fetching anything: empty for a data URI. NULL on failure.
const char *ingot__file_uri(job *work, text_span uri, place where);

#endif
