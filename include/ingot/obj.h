// Wavefront OBJ: a model's geometry in world space, for tools that read nothing else.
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
} ingot_obj_options;

// Writes an object for each visible instance: `v` with nine digits, `vn`, TEXCOORD_0 as `vt` with OBJ's origin at
// the bottom left, and `f`, `l` or `p`. Every face is counter-clockwise from its front, a mirrored instance's too.
// Materials are named but not described. It keeps to the model's limits, and keeps nothing; safe on any thread.
INGOT_API bool ingot_export_obj(const ingot_model *model, const ingot_obj_options *options, ingot_sink sink,
                                ingot_error *error);

#ifdef __cplusplus
}
#endif
#endif
