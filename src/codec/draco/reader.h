// Reads the bytes of a Draco stream in order. Reading past the end gives zeros and sets `failed`, so a caller can read
// a whole record and check once.
#ifndef INGOT_CODEC_DRACO_READER_H
#define INGOT_CODEC_DRACO_READER_H

#include "base/checked.h"

typedef struct draco_reader {
    const uint8_t *next, *end;
    bool failed;
} draco_reader;

static inline size_t draco_bytes_left(const draco_reader *in) {
    return (size_t)(in->end - in->next);
}

// Returns the bytes that it passes. They are not there if the reader has failed.
static inline const uint8_t *draco_take(draco_reader *in, uint64_t size) {
    const uint8_t *bytes = in->next;
    if (size > draco_bytes_left(in)) in->failed = true;
    in->next = in->failed ? in->end : in->next + size;
    return bytes;
}

static inline uint32_t draco_read_byte(draco_reader *in) {
    if (in->next < in->end) return *in->next++;
    in->failed = true;
    return 0;
}

static inline uint32_t draco_read_u32(draco_reader *in) {
    const uint8_t *bytes = draco_take(in, sizeof(uint32_t));
    return in->failed ? 0 : load_u32(bytes);
}

// LEB128. Every count and size that the format can use fits in 32 bits.
static inline uint32_t draco_read_varint(draco_reader *in) {
    uint32_t value = 0;
    for (uint32_t shift = 0; shift < 32; shift += 7) {
        uint32_t byte = draco_read_byte(in);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80) return value;
    }
    draco_take(in, UINT64_MAX);
    return 0;
}

// Signed numbers are stored as 0, -1, 1, -2 and so on. The result is in two's complement.
static inline uint32_t draco_unzigzag(uint32_t symbol) {
    return (symbol >> 1) ^ (0U - (symbol & 1));
}

#endif
