// Packs vertices and indices into your own layout and your own memory, such as a mapped GPU buffer.
//
//     static const ingot_vertex_element elements[] = {
//         {.semantic = INGOT_SEMANTIC_POSITION, .offset = 0},
//         {.semantic = INGOT_SEMANTIC_NORMAL, .format = INGOT_FORMAT_OCTAHEDRAL16, .offset = 12},
//         {.semantic = INGOT_SEMANTIC_TEXCOORD, .format = INGOT_FORMAT_HALF, .offset = 16},
//     };
//     ingot_vertex_layout layout = {.elements = elements, .element_count = 3, .stride = 20};
//     ingot_pack_vertices(mapped, mapped_size, primitive, &layout, &error);
//
// The destination needs no alignment, is written from front to back and is never read. After a failure its contents
// are unspecified. Nothing here allocates, and all is safe on any thread.
#ifndef INGOT_PACK_H
#define INGOT_PACK_H

#include "mesh.h"

#define INGOT_MAX_VERTEX_STRIDE 2048
#define INGOT_MAX_VERTEX_ELEMENTS 64

#ifdef __cplusplus
extern "C" {
#endif

// Values are rounded to the nearest that the format has.
typedef enum ingot_vertex_format {
    INGOT_FORMAT_FLOAT = 0,
    INGOT_FORMAT_HALF = 1,
    INGOT_FORMAT_UNORM8 = 2,  // 0..1
    INGOT_FORMAT_SNORM8 = 3,  // -1..1
    INGOT_FORMAT_UNORM16 = 4,
    INGOT_FORMAT_SNORM16 = 5,
    INGOT_FORMAT_UINT8 = 6,  // Whole numbers, such as joints.
    INGOT_FORMAT_UINT16 = 7,
    INGOT_FORMAT_UINT32 = 8,
    // These two: 32 bits, with x in the lowest 10 and w in the highest 2.
    INGOT_FORMAT_UNORM_10_10_10_2 = 9,
    INGOT_FORMAT_SNORM_10_10_10_2 = 10,
    // These two: a direction as two SNORM components, which docs/engines.md shows how to decode. A tangent has four
    // by default: those two, 0, and its sign.
    INGOT_FORMAT_OCTAHEDRAL8 = 11,
    INGOT_FORMAT_OCTAHEDRAL16 = 12
} ingot_vertex_format;

// One field of your vertex.
typedef struct ingot_vertex_element {
    ingot_semantic semantic;
    uint32_t set;
    const char *name;  // For INGOT_SEMANTIC_CUSTOM alone: the attribute's name, such as "_TEMPERATURE".
    ingot_vertex_format format;
    // Stored components, up to 4. Zero means the semantic's own number, or 1 for a custom attribute. Those that the
    // attribute lacks come from the default.
    uint32_t component_count;
    uint32_t offset;  // In bytes from the start of the vertex.
    bool clamp;       // Store the nearest value where one is outside the format's range, instead of failing.
    // What stands in for a missing attribute. Unless set: 0,0,0,1 for a position, 0,0,1,0 for a normal, 1,0,0,1 for a
    // tangent, white for a colour, 1,0,0,0 for the first set of weights, and zeros for the rest.
    bool default_is_set;
    ingot_vec4 default_value;
} ingot_vertex_element;

// One interleaved stream. For several streams, pack once for each.
typedef struct ingot_vertex_layout {
    const ingot_vertex_element *elements;  // They must not overlap. Bytes that none covers are set to zero.
    uint32_t element_count;
    uint32_t stride;  // Zero means the end of the last element.
} ingot_vertex_layout;

// The bytes that an element takes; 0 if it makes no sense.
INGOT_API uint32_t ingot_vertex_element_size(const ingot_vertex_element *element);

// The bytes of one vertex; 0, with `error` filled in, if the layout makes no sense.
INGOT_API uint32_t ingot_vertex_layout_stride(const ingot_vertex_layout *layout, ingot_error *error);

// Writes vertex_count vertices; `size` is the room at `destination`. Fails with INGOT_ERROR_ARGUMENT, naming the
// attribute and the vertex, for a value that its format cannot hold.
//
// A layout's weights must all have one format. Normalised integers are rounded so that they sum to exactly one. It is
// an error to have weights but no room for one that is not zero: load with `max_influences` to drop the lightest.
INGOT_API bool ingot_pack_vertices(void *destination, size_t size, const ingot_primitive *primitive,
                                   const ingot_vertex_layout *layout, ingot_error *error);

// The value is the size of one index in bytes.
typedef enum ingot_index_format {
    INGOT_INDEX_UINT16 = 2,
    INGOT_INDEX_UINT32 = 4
} ingot_index_format;

// The smaller format that holds every index into this many vertices.
INGOT_API ingot_index_format ingot_index_format_for(uint32_t vertex_count);

// Writes `count` indices, of a primitive or of one of its LODs, with `base_vertex` added to each. Fails with
// INGOT_ERROR_ARGUMENT if one does not fit, or would be the format's largest value, which restarts a primitive.
INGOT_API bool ingot_pack_indices(void *destination, size_t size, const uint32_t *indices, uint32_t count,
                                  ingot_index_format format, uint32_t base_vertex, ingot_error *error);

#ifdef __cplusplus
}
#endif
#endif
