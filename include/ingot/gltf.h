// Writes a model as glTF 2.0. docs/writing-gltf.md is the guide.
//
//     const ingot_gltf *gltf = ingot_gltf_convert(model, "fox.glb", NULL, &error);
//     if (!gltf || !ingot_gltf_save(gltf, "content", NULL, &error)) ...
//     ingot_gltf_free(gltf);
//
// Every call is safe on any thread, and any number may use one model or one result at once.
#ifndef INGOT_GLTF_H
#define INGOT_GLTF_H

#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

// Zero, or a NULL pointer to the whole, means the default.
typedef struct ingot_gltf_options {
    ingot_host host;
    uint64_t output_bytes;  // The most that all files may have together. Default: no limit.
    bool keep_generated;    // Also write the flat normals and the tangents that ingot made.
    bool compress;          // With EXT_meshopt_compression and KHR_mesh_quantization. No value changes.
} ingot_gltf_options;

typedef struct ingot_gltf_file {
    const char *name;  // Without a folder.
    uint64_t size;
} ingot_gltf_file;

typedef struct ingot_gltf {
    const ingot_gltf_file *files;  // A GLB is one file. A .gltf comes last, after its images and its buffer.
    uint32_t file_count;
    ingot_report report;  // What had to change or was left out. The model's own report is not repeated.
    uint64_t geometry_bytes, key_bytes, image_bytes;  // The rest of the files is JSON and padding.
} ingot_gltf;

// Lays out the files. `name` is the main file's, without a folder: it is a GLB unless that ends in ".gltf". Returns a
// result for ingot_gltf_free; or NULL, with `error` filled in. `model` is one that ingot returned, and its limits
// hold. Images, and arrays that need no change, are not copied: the two share them, and may be freed in either order.
INGOT_API const ingot_gltf *ingot_gltf_convert(const ingot_model *model, const char *name,
                                               const ingot_gltf_options *options, ingot_error *error);

// Streams one of the files. It allocates nothing.
INGOT_API bool ingot_gltf_write(const ingot_gltf *gltf, uint32_t file, ingot_sink sink, ingot_error *error);

// Writes the files into `folder`, which is UTF-8 and is made if need be, replacing any of the same names. After a
// failure all files are the old ones. `host` may be NULL.
INGOT_API bool ingot_gltf_save(const ingot_gltf *gltf, const char *folder, const ingot_host *host, ingot_error *error);

// NULL is fine.
INGOT_API void ingot_gltf_free(const ingot_gltf *gltf);

#ifdef __cplusplus
}
#endif
#endif
