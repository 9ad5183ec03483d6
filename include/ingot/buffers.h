// Packs a whole model into one vertex buffer and one index buffer, with a record for each draw.
//
//     ingot_pack_options options = {.layout = {elements, 3}, .index_format = INGOT_INDEX_UINT16};
//     const ingot_packed_model *packed = ingot_pack_model(model, &options, &error);
//     upload(packed->vertices, packed->vertices_size, packed->indices, packed->indices_size);
//     ingot_draw_range range = ingot_find_draws(packed, primitive, 0, false);
//     ...
//     ingot_packed_model_free(packed);
//
// docs/gpu-buffers.md is the guide.
#ifndef INGOT_BUFFERS_H
#define INGOT_BUFFERS_H

#include "model.h"
#include "pack.h"

#ifdef __cplusplus
extern "C" {
#endif

// Gives the memory for one buffer, such as a mapped one of the GPU's. It needs no alignment, and is never read.
typedef struct ingot_buffer_memory {
    // Runs once, on the calling thread, unless the buffer is empty. NULL fails the call with INGOT_ERROR_MEMORY.
    void *(*reserve)(void *user, size_t size);
    void *user;
} ingot_buffer_memory;

// Apart from the layout, zero means the default.
typedef struct ingot_pack_options {
    ingot_host host;
    // Positions and UVs in a UNORM or SNORM format are fitted to its range, and each draw says how to get them back.
    ingot_vertex_layout layout;
    // With 16 bits, a primitive that uses over 65,535 vertices becomes several draws. Default: 16 bits if none has so
    // many, else 32.
    ingot_index_format index_format;
    // Apply the materials' texture transforms to the UVs. Where that cannot be done, the report has a warning.
    bool bake_texture_transforms;
    // Give each primitive that the scene mirrors a second set of draws, with reversed triangles and tangent signs.
    bool bake_mirrors;
    ingot_buffer_memory vertex_memory, index_memory;  // Default: memory that the result owns.
} ingot_pack_options;

// Bits of ingot_draw.flags.
typedef enum ingot_draw_flag {
    INGOT_DRAW_MIRRORED = 0x1,  // For a mirrored placement, under which its front face is the usual one.
    INGOT_DRAW_UVS_BAKED = 0x2  // Sample with its UVs as they are, whatever transforms its material has.
} ingot_draw_flag;

// One indexed draw call: a level of detail of a primitive, or a part of one. 128 bytes, laid out as std430 would.
typedef struct ingot_draw {
    uint32_t first_index, index_count;
    uint32_t base_vertex, vertex_count;  // Its indices count from the former, and are below the latter.
    ingot_vec3 position_scale;           // position = stored * position_scale + position_offset
    uint32_t primitive;                  // Into the model's primitives.
    ingot_vec3 position_offset;
    uint32_t material;
    ingot_vec2 uv_scales[2], uv_offsets[2];  // Likewise: for set 0, and for all further sets.
    ingot_vec3 bounds_min;                   // In the mesh's space, unmorphed.
    uint32_t level;                          // 0 is the primitive itself, and 1 its first level of detail.
    ingot_vec3 bounds_max;
    float error;                            // Its level's.
    uint32_t first_meshlet, meshlet_count;  // Together they hold the same triangles.
    uint32_t topology;                      // ingot_topology
    uint32_t flags;
} ingot_draw;

// It keeps no pointer into the model.
typedef struct ingot_packed_model {
    const uint8_t *vertices, *indices;   // NULL for a buffer that went into your memory, or is empty.
    size_t vertices_size, indices_size;  // In bytes.
    const ingot_draw *draws;             // By primitive, then the mirrored ones last, then by level.
    // For each vertex, which of its primitive's it is: for morph deltas, and whatever else the layout does not hold.
    const uint32_t *source_vertices;
    // These four only if the model has meshlets, which then order the index buffer: a meshlet is also the range of it
    // from first_index. Its vertices count from its draw's base_vertex.
    const ingot_meshlet *meshlets;
    const ingot_meshlet_bounds *meshlet_bounds;
    const uint32_t *meshlet_vertices;
    const uint8_t *meshlet_indices;
    uint32_t vertex_count, index_count, draw_count, meshlet_count, meshlet_vertex_count, meshlet_index_count;
    uint32_t stride;
    ingot_index_format index_format;
    ingot_report report;
} ingot_packed_model;

// Packs every primitive with its levels of detail. Primitives that share arrays share vertices and indices, and unused
// vertices are left out. The layout works as for ingot_pack_vertices. The buffers must fit the model's limit on memory.
//
// Returns a result for ingot_packed_model_free; or NULL, with `error` filled in. Any number of calls may run at once.
INGOT_API const ingot_packed_model *ingot_pack_model(const ingot_model *model, const ingot_pack_options *options,
                                                     ingot_error *error);
// NULL is fine. Memory that you gave stays yours.
INGOT_API void ingot_packed_model_free(const ingot_packed_model *packed);

typedef struct ingot_draw_range {
    uint32_t first_draw, draw_count;
} ingot_draw_range;

// The draws of one level of a primitive, or of its coarsest if it has fewer. Where it has no mirrored draws, the plain
// ones stand in. The range is empty if there is no such primitive. Safe on any thread.
INGOT_API ingot_draw_range ingot_find_draws(const ingot_packed_model *packed, uint32_t primitive, uint32_t level,
                                            bool mirrored);

#ifdef __cplusplus
}
#endif
#endif
