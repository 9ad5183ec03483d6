// Converts a model to CNJ: JSON descriptors with binary sidecars, as the CNA engine loads them. docs/cnj.md is the
// guide. To read CNJ, give a descriptor to ingot_load_file. xna.h gives CNB and XNB as the same kind of result.
//
//     const ingot_cnj *cnj = ingot_cnj_convert(model, "fox", NULL, &error);
//     if (!cnj || !ingot_cnj_save(cnj, "content", NULL, &error)) ...
//     ingot_cnj_free(cnj);
//
// In a build without INGOT_WITH_XNA, converting, saving and loading CNJ fail with INGOT_ERROR_UNSUPPORTED.
//
// Every call is safe on any thread, and any number may use one model or one result at once.
#ifndef INGOT_CNJ_H
#define INGOT_CNJ_H

#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

// Zero, or a NULL pointer to the whole, means the default.
typedef struct ingot_cnj_options {
    ingot_host host;
    uint64_t memory_limit;  // Bytes allocated at once. Default: 4 GiB.
    uint64_t output_bytes;  // The most that all files may have together. Default: no limit.
} ingot_cnj_options;

typedef enum ingot_cnj_file_kind {
    INGOT_CNJ_SIDECAR = 0,  // Vertices, indices, morph targets or a skeleton.
    INGOT_CNJ_IMAGE = 1,
    INGOT_CNJ_CLIP = 2,
    INGOT_CNJ_MODEL = 3  // The descriptor of one group: a skin's instances, or all those without one.
} ingot_cnj_file_kind;

typedef struct ingot_cnj_file {
    const char *name;  // Without a folder. No two are equal, even ignoring letter case.
    const uint8_t *data;
    size_t size;
    ingot_cnj_file_kind kind;
    // For a Model, the diagnostics that it holds: what the import and CNJ changed or lost. A subject is the name of an
    // entry, a node, a material or a clip, or is empty. Other files have no entries.
    ingot_report report;
} ingot_cnj_file;

typedef struct ingot_cnj {
    const ingot_cnj_file *files;  // The Models come last.
    uint32_t file_count;
} ingot_cnj;

// Converts the visible instances of the model's scene, in memory. Every file's name begins with `name`. Returns a
// result for ingot_cnj_free, which does not refer to the model; or NULL, with `error` filled in. What CNJ cannot hold
// at all is INGOT_ERROR_UNSUPPORTED: no mesh, a skin of over 72 joints, skins or clips whose file names clash, or
// UVs that start at the bottom left.
INGOT_API const ingot_cnj *ingot_cnj_convert(const ingot_model *model, const char *name,
                                             const ingot_cnj_options *options, ingot_error *error);

// Writes the files into `folder`, which is UTF-8 and is made if need be, replacing any of the same names. A failure
// leaves the old files; a kill leaves those, the new ones, or no Model. `host` may be NULL; by default, many files are
// written by more threads than there are processors. If a descriptor would replace one of another type, such as
// another Model's clip, nothing is written.
INGOT_API bool ingot_cnj_save(const ingot_cnj *cnj, const char *folder, const ingot_host *host, ingot_error *error);

// NULL is fine.
INGOT_API void ingot_cnj_free(const ingot_cnj *cnj);

// The table of a conversion's own codes, a row for each index from 0, then NULL. Static.
INGOT_API const ingot_report_code_info *ingot_cnj_code_at(uint32_t index);

#ifdef __cplusplus
}
#endif
#endif
