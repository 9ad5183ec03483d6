// ingot: one call from a glTF file to a validated, engine-ready model.
//
//     ingot_error error;
//     const ingot_model *model = ingot_load_file("fox.glb", NULL, &error);
//     if (!model) fprintf(stderr, "%s: %s\n", error.location, error.message);
//     ...
//     ingot_free(model);
//
// This header loads; model.h describes the result. ingot has no global state: calls share only what you pass them.
#ifndef INGOT_INGOT_H
#define INGOT_INGOT_H

#include "base.h"
#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

// Your archive or asset store in place of the file system. Set all three functions or none. They are called from one
// thread at a time. The model's own path arrives as you gave it. The others are normalised, keeping any "scheme://" at
// its start, and checked against the root.
typedef struct ingot_file_access {
    void *(*open)(void *user, const char *path, uint64_t *size);  // Any handle, or NULL if there is no such file.
    bool (*read)(void *user, void *file, uint64_t offset, void *destination, size_t size);  // All of it, or false.
    void (*close)(void *user, void *file);
    void *user;
} ingot_file_access;

// Tells a build system or a hot reloader what a load depended on.
typedef struct ingot_file_observer {
    // Called on the calling thread for the model's file and each one that it refers to. `data` holds the very bytes
    // that the load uses, until this returns; it is NULL for a file that was looked for and not found.
    void (*seen)(void *user, const char *path, const void *data, size_t size);
    void *user;
} ingot_file_observer;

// Zero means the default, which docs/limits.md gives; UINT64_MAX means no limit. Each is checked before the work that
// it bounds.
typedef struct ingot_limits {
    uint64_t memory;       // Bytes allocated at once. Default: 1 GiB and 16 times the input's size.
    uint64_t input_bytes;  // Of all files read.
    uint64_t json_bytes;
    uint64_t json_depth;
    uint64_t accessors;
    uint64_t buffer_views;
    uint64_t decoded_values;  // Components of all accessors in use, compressed ones too.
    uint64_t vertices;        // After normals and tangents have split them. Shared ones count once, as do indices.
    uint64_t indices;
    uint64_t primitives;
    uint64_t nodes;
    uint64_t node_depth;
    uint64_t materials;
    uint64_t scenes;
    uint64_t primitive_instances;  // Primitives, counted once for each instance of their mesh.
    uint64_t instanced_triangles;  // Likewise.
    uint64_t image_pixels;         // Of one image. A larger one is marked and reported, and the model still loads.
    uint64_t total_image_pixels;   // Of all images. One that would exceed it is marked and reported likewise.
    uint64_t morph_work;  // Deltas and corners visited for morph targets. Default: 16M, and 16 for each input byte.
} ingot_limits;

typedef enum ingot_tangent_mode {
    INGOT_TANGENTS_WHERE_NEEDED = 0,  // For primitives that have none and whose material has a normal map.
    INGOT_TANGENTS_NEVER = 1,
    INGOT_TANGENTS_ALWAYS = 2  // For all triangles that have UVs and no tangents.
} ingot_tangent_mode;

// Zero, or a NULL pointer to the whole, means the default.
typedef struct ingot_load_options {
    ingot_host host;
    ingot_file_access files;
    ingot_file_observer observer;
    ingot_limits limits;

    // The folder that no URI may leave. Default: the model's own.
    const char *root;
    // For ingot_load_memory: the folder that URIs start from. Without it and `files`, nothing outside is opened.
    const char *base_folder;
    bool self_contained;  // Refuse a model that refers to another file.
    // Point into the mapped files, or into the memory given to ingot_load_memory, instead of copying. They must then
    // stay as they are until ingot_free.
    bool map_files;
    bool strict;  // Refuse every breach of the specification that ingot would repair or pass over.

    // The rest change the model. An artifact is already converted: it refuses one that is not zero and differs
    // from what it was compiled with.
    bool scene_is_set;
    uint32_t scene;
    ingot_space space;
    ingot_tangent_mode tangents;
    bool smooth_normals;  // Where triangles have no normals, make smooth ones in place of flat ones.
    bool crease_angle_is_set;
    float crease_angle;            // Radians: faces that meet more sharply keep a hard edge. Default: 60 degrees.
    uint32_t max_influences;       // Keep only this many of each vertex's heaviest influences.
    uint32_t max_joints_per_draw;  // Split primitives that use more: see ingot_primitive.joint_map.
    bool skip_images;              // Neither open nor keep any image.
    bool keep_accessors;           // Fill in the model's buffer_views and accessors.
    // Extensions that you handle yourself, from their JSON. A file may then require them. Implies keep_accessors.
    const char *const *claimed_extensions;
    uint32_t claimed_extension_count;
} ingot_load_options;

// Loads glTF, GLB, VRM, an ingot artifact or CNJ (see cnj.h), told apart by content. `path` is UTF-8. Returns a model
// for ingot_free; or NULL, with `error` filled in and nothing left allocated. Any number of loads may run at once.
INGOT_API const ingot_model *ingot_load_file(const char *path, const ingot_load_options *options, ingot_error *error);

// The same from memory, which is free to reuse once this returns, unless `map_files` is set.
INGOT_API const ingot_model *ingot_load_memory(const void *data, size_t size, const ingot_load_options *options,
                                               ingot_error *error);

// Sets the axes of `space` from text such as "z,-x,y", or "gltf", "unity", "blender" or "unreal". Returns false, and
// changes nothing, for any other text. Safe on any thread, like all below.
INGOT_API bool ingot_space_parse_axes(ingot_space *space, const char *text);

// Sets the axes, unit, UV origin and winding of `space` to those that an engine's own glTF importer gives: "unity",
// "unreal", "blender" or "godot". Its origin stays. Returns false, and changes nothing, for any other name.
INGOT_API bool ingot_space_parse_engine(ingot_space *space, const char *name);

typedef struct ingot_limit_info {
    const char *name;  // The field of ingot_limits.
    const char *meaning;
    uint64_t default_value;
    uint32_t offset;  // Of the field, in bytes.
} ingot_limit_info;

// The table of limits, a row for each index from 0, then NULL. Static.
INGOT_API const ingot_limit_info *ingot_limit_at(uint32_t index);

typedef enum ingot_support {
    INGOT_SUPPORT_IMPLEMENTED = 0,
    INGOT_SUPPORT_LIMITED = 1,  // Implemented, with a limit that the note names.
    INGOT_SUPPORT_APPROXIMATED = 2,
    INGOT_SUPPORT_PASSED_THROUGH = 3,  // As JSON, in `extensions`.
    INGOT_SUPPORT_UNSUPPORTED = 4
} ingot_support;

typedef struct ingot_extension_info {
    const char *name;
    const char *note;
    const char *build_option;  // The CMake option that it depends on, or empty.
    ingot_support support;
    bool claimed;   // This build accepts a file that requires it.
    bool in_model;  // It becomes typed data. Otherwise it is only JSON.
    bool drawn;     // ingot_gl shows its effect.
} ingot_extension_info;

// The extension registry of this build, a row for each index from 0, then NULL; or the row with a name. Static.
INGOT_API const ingot_extension_info *ingot_extension_at(uint32_t index);
INGOT_API const ingot_extension_info *ingot_find_extension(const char *name);
// A stable lower-case name such as "passed-through". Static.
INGOT_API const char *ingot_support_name(ingot_support support);

#ifdef __cplusplus
}
#endif
#endif
