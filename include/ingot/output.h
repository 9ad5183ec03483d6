// Files that appear whole or not at all.
//
//     ingot_output output;
//     if (!ingot_output_open(&output, "fox.obj", INGOT_OUTPUT_REPLACE, &error)) ...
//     bool written = write_something(ingot_output_sink(&output), &error);
//     if (!ingot_output_close(&output, written, &error)) ...
//
// The bytes go to a hidden temporary file beside the output, which is synced and then given its name in one step. A
// full disk or a kill at any moment leaves the old file or the new one.
#ifndef INGOT_OUTPUT_H
#define INGOT_OUTPUT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ingot_output_flag {
    INGOT_OUTPUT_REPLACE = 0x1,      // A regular file of that name may be replaced. Nothing else ever is.
    INGOT_OUTPUT_MAKE_FOLDERS = 0x2  // Create the folders that lead to it.
} ingot_output_flag;

// Owned by the caller and used by one thread at a time. It allocates nothing. `temporary` is where the bytes are until
// they are published, for a check of your own; the other fields are private.
typedef struct ingot_output {
    intptr_t handle;
    uint32_t flags;
    int32_t failure;
    char path[4096], temporary[4096];
} ingot_output;

// Starts writing `path`, which is UTF-8, and clears what killed writers of that path left behind. `flags` are bits of
// ingot_output_flag. After success, call ingot_output_close once. Up to 16 writers may race for one path.
INGOT_API bool ingot_output_open(ingot_output *output, const char *path, uint32_t flags, ingot_error *error);

// Unbuffered. It holds until the output is closed.
INGOT_API ingot_sink ingot_output_sink(ingot_output *output);

// Publishes the file if it is `complete`, else discards it. Returns whether it was published. If it is not complete,
// `error` is left as it is, unless the sink failed: it then gets the cause, such as a full disk.
INGOT_API bool ingot_output_close(ingot_output *output, bool complete, ingot_error *error);

// Removes the temporary files of killed writers from one folder, and leaves those of live ones. Safe on any thread.
// Where files have no locks, as in WebAssembly, the two look alike and all are left.
INGOT_API void ingot_output_clear_litter(const char *folder);

#ifdef __cplusplus
}
#endif
#endif
