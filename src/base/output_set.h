// Publishes files that belong together, such as a .gltf with its buffers and images, so that no reader finds a mix of
// two exports. Every writer of several files goes through here.
//
// After a failure, a full disk or a cancellation, all files are the old ones. After a kill they are all old, or all
// new, or else the entry files are absent, so that the set cannot be opened.
#ifndef INGOT_BASE_OUTPUT_SET_H
#define INGOT_BASE_OUTPUT_SET_H

#include "base/job.h"

typedef struct output_file {
    const char *name;  // Relative to the set's folder. It may lead into further folders, which are made.
    const void *data;
    size_t size;
    // In place of `data`, for a file too large to hold. It may be called on any of the job's threads.
    bool (*write)(void *context, ingot_sink sink, ingot_error *error);
    void *context;
    bool is_entry;  // Readers start from it, and it names the others.
} output_file;

// Replaces regular files of the same names, and nothing else. The entry files come last, and the last one lies in
// `folder` itself, which may be empty for the current one. No two names may be equal, even ignoring letter case.
bool ingot__publish_files(job *work, const char *folder, const output_file *files, size_t count);

#endif
