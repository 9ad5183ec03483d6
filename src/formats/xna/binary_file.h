// Writes a binary file in two passes of the same code: the first measures it, and the second fills it in. Numbers are
// little-endian, as the processor's are.
#ifndef INGOT_FORMATS_XNA_BINARY_FILE_H
#define INGOT_FORMATS_XNA_BINARY_FILE_H

#include <string.h>

#include "base/memory.h"

// Start it as all zeros.
typedef struct binary_file {
    uint8_t *bytes;  // NULL while measuring.
    uint64_t size;   // So far.
} binary_file;

// Ends the first pass and begins the second. The bytes start as zeros.
static inline bool binary_start_filling(binary_file *file, arena *from) {
    *file = (binary_file){NEW_ZEROED(from, uint8_t, file->size), 0};
    return file->bytes != NULL;
}

// Passes over bytes, and returns where they are; NULL while measuring.
static inline uint8_t *binary_skip(binary_file *file, uint64_t size) {
    uint8_t *start = file->bytes ? file->bytes + file->size : NULL;
    file->size += size;
    return start;
}

static inline void binary_put(binary_file *file, const void *data, size_t size) {
    uint8_t *start = binary_skip(file, size);
    if (start && size) memcpy(start, data, size);
}

static inline void binary_put_u8(binary_file *file, uint8_t value) {
    binary_put(file, &value, sizeof value);
}

// INGOT_NONE reads as -1 where the format has a signed number.
static inline void binary_put_u32(binary_file *file, uint32_t value) {
    binary_put(file, &value, sizeof value);
}

static inline void binary_put_u64(binary_file *file, uint64_t value) {
    binary_put(file, &value, sizeof value);
}

static inline void binary_put_float(binary_file *file, float value) {
    binary_put(file, &value, sizeof value);
}

static inline void binary_put_double(binary_file *file, double value) {
    binary_put(file, &value, sizeof value);
}

#endif
