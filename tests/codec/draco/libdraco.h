// libdraco's encoder and decoder behind a C interface, as the reference for ingot's decoder.
#ifndef INGOT_TESTS_CODEC_DRACO_LIBDRACO_H
#define INGOT_TESTS_CODEC_DRACO_LIBDRACO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    LIBDRACO_CHOOSES = -1,
    LIBDRACO_MOST_ATTRIBUTES = 48
};

typedef enum libdraco_kind {
    LIBDRACO_POSITION,
    LIBDRACO_NORMAL,
    LIBDRACO_COLOR,
    LIBDRACO_UV,
    LIBDRACO_GENERIC
} libdraco_kind;

// The arrays are from malloc.
typedef struct libdraco_attribute {
    libdraco_kind kind;
    int data_type;  // As a stream numbers them.
    uint32_t component_count, value_size, unique_id;
    bool is_normalized;
    uint8_t *values;
    uint32_t value_count;
    uint32_t *value_of;  // For each point. A decoded attribute has none: it has a value for each point.
    int quantization_bits, predictor;
} libdraco_attribute;

typedef struct libdraco_mesh {
    uint32_t point_count, face_count, attribute_count;
    uint32_t *indices;  // From malloc. NULL for a point cloud.
    libdraco_attribute attributes[LIBDRACO_MOST_ATTRIBUTES];
} libdraco_mesh;

typedef struct libdraco_settings {
    int speed, method, edgebreaker_coding, symbol_scheme, symbol_level, splits_on_seams;
    bool compresses_indices, compresses_attributes, has_metadata;
} libdraco_settings;

// Returns a stream from malloc, or NULL if the encoder refuses.
uint8_t *libdraco_encode(size_t *size, const libdraco_mesh *mesh, const libdraco_settings *settings);
bool libdraco_decode(libdraco_mesh *mesh, const uint8_t *stream, size_t size);
void libdraco_free(libdraco_mesh *mesh);

#ifdef __cplusplus
}
#endif
#endif
