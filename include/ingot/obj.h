// Wavefront OBJ: a model's geometry in world space, for tools that read nothing else; and its materials as MTL.
#ifndef INGOT_OBJ_H
#define INGOT_OBJ_H

#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

// OBJ repeats a name wherever it is used, so one of more bytes is cut, and made unique by its kind and index.
#define INGOT_OBJ_LONGEST_NAME 1024

// How elements refer to their vertices.
typedef enum ingot_obj_indices {
    INGOT_OBJ_INDICES_BY_SIZE = 0,   // Relative for scenes of more than two million vertices.
    INGOT_OBJ_INDICES_ABSOLUTE = 1,  // Counted from the start of the file.
    INGOT_OBJ_INDICES_RELATIVE = 2   // Negative, counted back from the element, which makes a large file much smaller.
} ingot_obj_indices;

// Zero, or a NULL pointer to the whole, means the default.
typedef struct ingot_obj_options {
    ingot_host host;
    const ingot_pose *pose;  // Up to date. Default: at rest, with default morph weights and skins applied.
    ingot_obj_indices indices;
    uint64_t output_bytes;  // The call fails before the sink would get more. Default: no limit.
    // The file of ingot_mtl_convert, such as "fox.mtl". The OBJ then refers to it, and tells materials of one name
    // apart. Default: none.
    const char *mtl_name;
    // If any primitive has COLOR_0, end every `v` with a colour in sRGB. Not all readers know that.
    bool vertex_colors;
} ingot_obj_options;

// Writes an object for each visible instance: `v` with nine digits, `vn`, TEXCOORD_0 as `vt` with OBJ's origin at
// the bottom left, and `f`, `l` or `p`. Every face is counter-clockwise from its front, a mirrored instance's too.
// It keeps to the model's limits, and keeps nothing; safe on any thread.
INGOT_API bool ingot_export_obj(const ingot_model *model, const ingot_obj_options *options, ingot_sink sink,
                                ingot_error *error);

typedef struct ingot_mtl_file {
    const char *name;     // Without a folder. They all belong beside the OBJ.
    const uint8_t *data;  // An image's bytes are the model's own.
    size_t size;
} ingot_mtl_file;

typedef struct ingot_mtl {
    const ingot_mtl_file *files;  // The images, and last the MTL file.
    uint32_t file_count;
    ingot_report report;  // The textures that MTL could not hold.
} ingot_mtl;

// Describes the materials of the OBJ that has the same options, which need an `mtl_name`. In the files' names, spaces
// and other such characters become underscores. Returns a result for ingot_mtl_free, which must not be read after the
// model is freed; or NULL, with `error` filled in. Safe on any thread.
INGOT_API const ingot_mtl *ingot_mtl_convert(const ingot_model *model, const ingot_obj_options *options,
                                             ingot_error *error);

// Writes the OBJ to `path`, and beside it the files of `mtl`, which may be NULL. It makes missing folders, and replaces
// either all of the files or none. `output_bytes` bounds their sum. Safe on any thread.
INGOT_API bool ingot_obj_save(const ingot_model *model, const ingot_obj_options *options, const ingot_mtl *mtl,
                              const char *path, ingot_error *error);

// NULL is fine.
INGOT_API void ingot_mtl_free(const ingot_mtl *mtl);

#ifdef __cplusplus
}
#endif
#endif
