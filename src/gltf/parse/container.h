// Finds the JSON text and the binary chunk in a .gltf or .glb file, and recognises what is neither.
#ifndef INGOT_GLTF_PARSE_CONTAINER_H
#define INGOT_GLTF_PARSE_CONTAINER_H

#include "base/input.h"
#include "model/builder.h"

enum {
    HEAD_SIZE = 64,
    // JSON of at least this many bytes gets a memory block of its own, which the model can reuse.
    LONG_TEXT = THRESHOLD(1 << 20, 1),
    // The document of JSON this long goes into staging memory, which is freed before the model is finished.
    LARGE_DOCUMENT = THRESHOLD(8 << 20, 1)
};

typedef struct json_text {
    const char *text;  // Without a byte order mark, and followed by TEXT_PADDING zeros.
    size_t size;
    char *block;      // The scratch block that holds a long text, to be used again; else NULL.
    size_t kept_end;  // How much of that block the model needs, if data was decoded into it.
} json_text;

typedef struct container {
    json_text json;
    bool is_glb;
    bool has_binary;
    uint64_t binary_offset, binary_size;  // Of the bytes that are really there.
    uint64_t declared_size;               // Of the whole file. More than its real size if it was cut short.
} container;

static inline bool starts_comment(const char *text) {
    return text[0] == '/' && (text[1] == '/' || text[1] == '*');
}

// A model seldom takes more than its JSON and twice its binary data.
static inline void plan_model_memory(job *work, uint64_t json_size, uint64_t binary_size) {
    ingot__pool_plan(&work->root->result, json_size + 2 * binary_size);
}

// `head` is the file's first HEAD_SIZE bytes, padded with zeros.
bool ingot__open_container(model_builder *builder, container *opened, input *file, const uint8_t *head);

// Recognises what users often have in place of the real file, such as a Git LFS pointer or a web page. Returns a
// description with advice, or NULL.
const char *ingot__describe_foreign_format(const uint8_t *bytes, size_t size);

#endif
