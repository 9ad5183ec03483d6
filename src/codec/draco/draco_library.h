// libdraco behind a C interface. No exception leaves these functions.
#ifndef INGOT_CODEC_DRACO_DRACO_LIBRARY_H
#define INGOT_CODEC_DRACO_DRACO_LIBRARY_H

#include "ingot/model.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    DRACO_HEADER_SIZE = 11,
    DRACO_REASON_CAPACITY = 128
};

typedef enum draco_method {
    DRACO_POINTS_IN_SEQUENCE,
    DRACO_POINTS_IN_TREE,
    DRACO_MESH_IN_SEQUENCE,
    DRACO_MESH_EDGEBREAKER
} draco_method;

typedef struct draco_request {
    uint8_t header[DRACO_HEADER_SIZE];  // With the metadata flag cleared.
    const uint8_t *body;                // What follows the header and the metadata.
    size_t body_size;
    draco_method method;
    // Asked once the attributes are known, before `size` bytes are allocated for them.
    bool (*admit)(void *context, uint64_t size);
    void *context;
} draco_request;

typedef enum draco_status {
    DRACO_DECODED,
    DRACO_DAMAGED,
    DRACO_NOT_ADMITTED,
    DRACO_OUT_OF_MEMORY
} draco_status;

typedef struct draco_geometry {
    void *handle;  // For ingot__draco_library_release, if the status was DRACO_DECODED.
    uint32_t vertex_count, triangle_count;
    char reason[DRACO_REASON_CAPACITY];  // For DRACO_DAMAGED.
} draco_geometry;

draco_status ingot__draco_library_decode(draco_geometry *geometry, const draco_request *request);
void ingot__draco_library_release(const draco_geometry *geometry);

// Both return NULL, or a static phrase that says what is wrong with the attribute. The first fills in all but the
// data, and `element_size` in bytes; the second writes an element for each vertex.
const char *ingot__draco_library_describe(ingot_accessor *values, size_t *element_size, const draco_geometry *geometry,
                                          uint32_t unique_id);
const char *ingot__draco_library_copy_values(void *values, const draco_geometry *geometry, uint32_t unique_id);
void ingot__draco_library_copy_indices(uint32_t *indices, const draco_geometry *geometry);

#ifdef __cplusplus
}
#endif
#endif
