// The compiler: does an import's work once, and writes an artifact that ingot_load_file opens as the same model.
//
// It is the library ingot::compiler, which needs OpenSSL's libcrypto except on Windows and macOS. These calls run in
// your process. `ingot compile` adds worker processes, deadlines and whole folders: see docs/compiler.md.
#ifndef INGOT_COMPILE_H
#define INGOT_COMPILE_H

#include "artifact.h"
#include "process.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ingot_report_observer {
    void (*seen)(void *user, const ingot_report *report);  // The report holds until this returns.
    void *user;
} ingot_report_observer;

typedef struct ingot_size_observer {
    // `imported` is the model before any step has changed it. Both hold until this returns.
    void (*seen)(void *user, const ingot_model *imported, const ingot_artifact_sizes *sizes);
    void *user;
} ingot_size_observer;

// Zero, or a NULL pointer to the whole, means the default.
typedef struct ingot_compile_options {
    // How to import. Its host and limits serve the whole compilation, and its observer also sees material files.
    const ingot_load_options *load;
    uint64_t output_bytes;  // The largest artifact allowed. Default: no limit.
    // Short for the fields of these names in `process`, over which they win.
    bool optimize;
    uint32_t lod_count;
    const char *materials;
    const char *shared_materials;
    bool deny_warnings;  // Refuse a model whose report has a warning, with INGOT_ERROR_STRICT.
    // Gets the artifact's report, on the calling thread, once ingot_compile_file has written the artifact.
    ingot_report_observer report;
    // The steps to run on the imported model. Its host, observer and limits are those of `load`, its source_path is the
    // file's, and absent material files are always written.
    const ingot_process_options *process;
    bool compress;              // As in ingot_artifact_options.
    ingot_size_observer sizes;  // Called just before `report`.
} ingot_compile_options;

// Compiles whatever ingot_load_file loads. The sink gets nothing unless all else has succeeded. The same files and
// options give the same bytes, at any thread count and from any folder. `identity` may be NULL. Any number of calls
// may run at once.
INGOT_API bool ingot_compile_file(const char *path, const ingot_compile_options *options, ingot_sink sink,
                                  ingot_identity *identity, ingot_error *error);

typedef enum ingot_artifact_state {
    INGOT_ARTIFACT_UNREADABLE = 0,  // There is no such file, or the check itself failed.
    INGOT_ARTIFACT_FOREIGN = 1,     // It is no artifact, or one of a newer format.
    INGOT_ARTIFACT_DAMAGED = 2,
    INGOT_ARTIFACT_STALE = 3,  // The source, a file that it refers to, an option or ingot itself has changed.
    INGOT_ARTIFACT_CURRENT = 4
} ingot_artifact_state;

// Whether compiling `source` would give this very artifact, told from digests alone: neither file's contents are
// parsed. For any state but the last, `error` says why; for the last, the observer has seen every file that the
// artifact depends on, and `identity`, which may be NULL, is set. Any number of calls may run at once.
INGOT_API ingot_artifact_state ingot_check_artifact(const char *artifact_path, const char *source,
                                                    const ingot_compile_options *options, ingot_identity *identity,
                                                    ingot_error *error);

#ifdef __cplusplus
}
#endif
#endif
