// Compresses a list of triangles exactly. The triangle stream of EXT_meshopt_compression may start a triangle at any of
// its corners, so it is followed by how far to turn each one back. Decoding is safe on any bytes, and needs no library.
#ifndef INGOT_CODEC_TRIANGLE_LISTS_H
#define INGOT_CODEC_TRIANGLE_LISTS_H

#include "codec/columns.h"

// The most bytes that so many indices take.
static inline uint64_t triangle_list_bound(uint64_t count) {
    return 7 * count + 64;
}

// `count` is a multiple of 3 from 3 to 2^29. `room` is working memory for as many indices. Returns the end.
uint8_t *ingot__encode_triangle_list(uint8_t *to, const uint32_t *indices, uint32_t count, uint32_t *room);

// Adds `base` to each index. False if the bytes are no such list.
bool ingot__decode_triangle_list(column_reader *in, uint32_t *indices, uint32_t count, uint32_t base);

#endif
