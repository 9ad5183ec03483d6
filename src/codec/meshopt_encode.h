// Encodes the three bitstreams of EXT_meshopt_compression. It needs no library.
#ifndef INGOT_CODEC_MESHOPT_ENCODE_H
#define INGOT_CODEC_MESHOPT_ENCODE_H

#include "codec/mesh_codecs.h"

enum {
    TRIANGLES_HEADER = 0xe1,
    BYTE_GROUP = 16,
    FIFO_LENGTH = 16,
    SHORT_CODES = 14,  // The entries of the triangle stream's table that a code can name.
    FREE_INDEX = 15    // In place of a vertex's age: the index is spelled out.
};

// A difference with its sign in the lowest bit, so that small ones of either sign are small numbers.
static inline uint32_t zigzag_difference(uint32_t value, uint32_t base) {
    return (value - base) << 1 ^ (0U - ((value - base) >> 31));
}

static inline uint32_t unzigzag(uint32_t code) {
    return code >> 1 ^ (0U - (code & 1));
}

// One byte of each element of a block: two bits for each group of 16 say how it is packed, and the groups follow. It
// takes at most 17 bytes for each group. Returns the end.
uint8_t *ingot__encode_byte_plane(uint8_t *to, const uint8_t *deltas, size_t group_count);

// From here on the stream's `data` is the elements, of which there is at least one, and its size and filter are not
// used.

// The room that ingot__meshopt_encode needs.
uint64_t ingot__meshopt_bound(const meshopt_stream *stream);

// Returns the size. Triangles keep their order and their winding, but may start at another corner.
size_t ingot__meshopt_encode(uint8_t *destination, const meshopt_stream *stream);

#endif
