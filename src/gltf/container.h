// Finds the JSON text and the binary chunk in a .gltf or .glb file, and recognises what is neither.
#ifndef INGOT_GLTF_CONTAINER_H
#define INGOT_GLTF_CONTAINER_H

#include "base/input.h"
#include "model/builder.h"

enum {
    HEAD_SIZE = 64
};

typedef struct container {
    const char *text;  // Without a byte order mark, and followed by TEXT_PADDING zeros.
    size_t text_size;
    bool is_glb;
    bool has_binary;
    uint64_t binary_offset, binary_size;  // Of the bytes that are really there.
    uint64_t declared_size;               // Of the whole file. More than its real size if it was cut short.
} container;

// `head` is the file's first HEAD_SIZE bytes, padded with zeros.
bool ingot__open_container(model_builder *builder, container *opened, input *file, const uint8_t *head);

// What these bytes are if they are a well-known stand-in for a file, such as "a Git LFS pointer, ..."; else NULL.
const char *ingot__describe_impostor(const uint8_t *bytes, size_t size);

#endif
