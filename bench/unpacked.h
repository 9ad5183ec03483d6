// What a parser has to produce to have done the import job. Each accessor is unpacked once, however often it is used.
#ifndef INGOT_BENCH_UNPACKED_H
#define INGOT_BENCH_UNPACKED_H

#include "contender.h"

#ifdef __cplusplus
extern "C" {
#endif

#define UNINDEXED UINT32_MAX

typedef struct unpacked_array {
    void *data;  // From malloc: floats, or uint32_t for indices. NULL until it is first used.
    size_t count, width;
} unpacked_array;

typedef enum unpacked_role {
    ROLE_POSITION,
    ROLE_ATTRIBUTE,
    ROLE_MORPH,
    ROLE_KEYS,
    ROLE_BINDS
} unpacked_role;

typedef struct unpacked_use {
    unpacked_role role;
    uint32_t array;
    uint32_t indices;  // For a position or an attribute: the array of its primitive's indices, or UNINDEXED.
} unpacked_use;

typedef struct unpacked {
    float *worlds;           // 16 for each node.
    unpacked_array *arrays;  // One for each accessor.
    unpacked_use *uses;
    size_t node_count, array_count, use_count, use_capacity;
} unpacked;

// These end the program if memory runs out.
unpacked *unpacked_create(size_t node_count, size_t accessor_count);
void *unpacked_allocate(unpacked *result, size_t array, size_t count, size_t width);
void unpacked_add_use(unpacked *result, unpacked_role role, size_t array, size_t indices);

bool unpacked_indices_fit(const unpacked_array *indices, size_t vertex_count);
// Sets a node's world matrix. `parent` is SIZE_MAX for a root.
void unpacked_place(unpacked *result, size_t node, size_t parent, const float local[16]);

// For a contender.
void unpacked_sum(checksum *total, const void *result);
void unpacked_release(void *result);

#ifdef __cplusplus
}
#endif
#endif
