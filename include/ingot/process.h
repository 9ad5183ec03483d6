// Processing: makes a new model from an old one, whatever that came from.
//
//     const ingot_model *ready = ingot_process(model, &(ingot_process_options){.optimize = true, .lod_count = 3},
//     &error); ingot_free(model);
//
// docs/processing.md describes each step.
#ifndef INGOT_PROCESS_H
#define INGOT_PROCESS_H

#include "character.h"
#include "ingot.h"

#ifdef __cplusplus
extern "C" {
#endif

#define INGOT_MAX_LODS 16

// docs/cooking.md says what each does for each kind of slot.
typedef enum ingot_texture_encoding {
    INGOT_TEXTURES_KEEP = 0,
    INGOT_TEXTURES_PNG = 1,
    INGOT_TEXTURES_JPEG = 2,  // An image with alpha is PNG instead.
    INGOT_TEXTURES_WEBP = 3,
    INGOT_TEXTURES_BC = 4,   // KTX2 with mips: BC7, BC5 for normals, BC4 for one channel. For artifacts, like the next.
    INGOT_TEXTURES_ASTC = 5  // KTX2 with mips, in blocks of 4 x 4. Needs astcenc.
} ingot_texture_encoding;

// Zero, or a NULL pointer to the whole, means that a step is left out. The steps run in the order of their fields.
typedef struct ingot_process_options {
    ingot_host host;
    ingot_file_observer observer;  // Sees each file that a step reads or looks for.
    ingot_limits limits;           // Zero means the limit that the source was made under.

    // A folder with a JSON file for each material, whose values win over the model's.
    const char *materials;
    const char *shared_materials;  // The folder of materials whose names start with "/". Those are never written.
    const char *source_path;       // The model's own file. Without it, materials that have no name have no file.
    bool write_materials;          // Write the files that are absent from `materials`. Otherwise they are reported.
    bool materials_per_model;      // Keep this model's files in a folder of its own there. It needs source_path.

    // Append the clips of these, as ingot_bind_clips binds them. They may be in any space, and be freed afterwards.
    const ingot_clip_library *clip_libraries;
    uint32_t clip_library_count;

    // Drop what no scene, skin, clip or variant uses, and merge what is equal. Objects are numbered anew.
    bool prune;

    bool tangents;            // Make them for all triangles that have UVs and no tangents.
    uint32_t max_influences;  // As for a load, like the next.
    uint32_t max_joints_per_draw;

    // Convert from the source's space to this one. It is relative to glTF's, so all zeros undo a conversion.
    const ingot_space *space;

    // Round vertex attributes and keys to values that compress well. They stay floats.
    bool quantize;
    uint32_t position_bits, uv_bits, normal_bits;  // From 4 to 16. Zero means 14, 12 and 8.
    bool drop_clips;  // Leave all clips out. Nothing else differs from what it would be with them.
    // Drop the keys and the constant channels without which no limb moves by more than `key_error`.
    bool reduce_keys;
    // A distance in the world, for both steps together. Zero means a millimetre, or a like part of a rig that is far
    // from the size of a person.
    float key_error;

    // Weld equal vertices, and order triangles for the vertex cache and vertices for fetching. With `quantize` the
    // order is that of long strips, which compress better. Needs meshoptimizer.
    bool optimize;
    // Up to this many levels of detail for each triangle primitive, each about half the one before. Likewise.
    // With 0, the source's levels stay.
    uint32_t lod_count;
    // Make this level, from 1, the mesh itself, and drop the others. A primitive that has fewer gives its coarsest.
    uint32_t lod;

    // Convert specular-glossiness materials that have textures to metallic-roughness, texel by texel. An import
    // converts only their factors. The two block encodings below do this too.
    bool convert_gloss;
    uint32_t texture_size;            // Shrink images to at most this many texels a side.
    ingot_texture_encoding textures;  // Encode images so. One that is already right is left alone.

    // Cut the triangles of every primitive and level into meshlets. Needs meshoptimizer. Without this, the source's
    // meshlets stay, and are made again where a step has changed their triangles.
    bool meshlets;
    uint32_t meshlet_vertices;   // The most in one meshlet: from 3 to 255. Zero means 64.
    uint32_t meshlet_triangles;  // Likewise: a multiple of 4, up to 512. Zero means 124.
} ingot_process_options;

// Returns a model for ingot_free, whose report is the source's and then what the steps had to say; or NULL, with
// `error` filled in. `source` is a model that ingot returned, and is not changed. The two share the arrays that no step
// replaced, and may be freed in either order. Any number of calls may run at once, on one source too.
INGOT_API const ingot_model *ingot_process(const ingot_model *source, const ingot_process_options *options,
                                           ingot_error *error);

#ifdef __cplusplus
}
#endif
#endif
