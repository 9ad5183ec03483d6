// Converts a model to the binary content formats of the XNA family: XNB, which FNA, MonoGame and CNA load, and CNB,
// CNA's own. docs/xna.md is the guide. They share CNJ's conversion, so cnj.h describes the result, saves it and frees
// it.
//
//     const ingot_cnj *files = ingot_xnb_convert(model, "fox", NULL, &error);
//     if (!files || !ingot_cnj_save(files, "Content", NULL, &error)) ...
//     ingot_cnj_free(files);
//
// A result has only Models and images; each image is a texture in the same format, with mips. Like ingot_cnj_convert,
// both calls return NULL with `error` filled in if they fail, and are safe on any thread. In a build without
// INGOT_WITH_XNA they fail with INGOT_ERROR_UNSUPPORTED.
#ifndef INGOT_XNA_H
#define INGOT_XNA_H

#include "cnj.h"

#ifdef __cplusplus
extern "C" {
#endif

// Zero, or a NULL pointer to the whole, means the default.
typedef struct ingot_xnb_options {
    ingot_host host;
    uint64_t memory_limit;  // Bytes allocated at once. Default: 4 GiB.
    uint64_t output_bytes;  // The most that all files may have together. Default: no limit.
    bool dxt;               // Textures are DXT1, or DXT5 where they have alpha, in place of RGBA8.
} ingot_xnb_options;

// Gives one Model of the scene at rest, with BasicEffect and SkinnedEffect; or one for each of CNJ's groups, if more
// than 72 joints move vertices. Its report lists what XNB has no place for, such as PBR, morph targets and clips. A
// single skin with that many joints, or a scene without triangles, is INGOT_ERROR_UNSUPPORTED.
INGOT_API const ingot_cnj *ingot_xnb_convert(const ingot_model *model, const char *name,
                                             const ingot_xnb_options *options, ingot_error *error);

// Gives a Model of schema 1 for each of CNJ's groups. It holds what CNJ does, and cameras, but no material variants.
INGOT_API const ingot_cnj *ingot_cnb_convert(const ingot_model *model, const char *name,
                                             const ingot_cnj_options *options, ingot_error *error);

#ifdef __cplusplus
}
#endif
#endif
