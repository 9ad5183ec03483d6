// Fetches the bytes that a URI stands for: inline data, or a file within the root.
#ifndef INGOT_GLTF_STORAGE_URI_H
#define INGOT_GLTF_STORAGE_URI_H

#include "gltf/document.h"
#include "gltf/parse/container.h"

// A file is read once, however many URIs name it.
typedef struct fetcher {
    sources *from;
    report_builder *report;
    json_text *json;
    // As ingot__input_keep, for the bytes of a buffer.
    const uint8_t *(*read_buffer)(job *work, void *context, uint32_t buffer, input *file, uint64_t offset,
                                  uint64_t size);
    void *read_context;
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
    const ingot_error *read_error;
    bool is_malformed;  // The URI breaks the syntax of URIs.
    bool is_forbidden;  // It may well exist, but not where ingot may look.
} fetched;

// A missing file or a malformed data URI is no failure: the result then has no data, and the caller decides. `buffer`
// is INGOT_NONE for an image, whose absolute path falls back to the file of that name beside the model.
bool ingot__fetch(fetcher *state, fetched *result, text_span uri, uint32_t buffer, place where);

// A URI as the model keeps it, without fetching anything: empty for a data URI. NULL on failure.
const char *ingot__file_uri(job *work, text_span uri, place where);

// Between uri.c and data_uri.c.
bool ingot__is_data_uri(text_span uri);
// `is_escaped`: it is still the JSON's text, though its header has no escape.
bool ingot__fetch_data(fetcher *state, fetched *result, text_span uri, bool is_escaped, place where);
// A terminated copy of the rest of a JSON string, whose escapes are checked first.
char *ingot__unescape_uri(job *work, text_span uri, size_t *length, place where);
// Moves the job's error aside, so that the load can go on until something needs the data. False if memory runs out.
bool ingot__defer_error(job *work, const ingot_error **deferred);
// The same for a URI whose data cannot be had.
bool ingot__defer_fetch_error(job *work, fetched *result, const char *cause);

#endif
