// BasisLZ's bit streams and its Huffman tables, which are canonical codes as in Deflate, of up to 16 bits.
#ifndef INGOT_IMAGE_BASIS_HUFFMAN_H
#define INGOT_IMAGE_BASIS_HUFFMAN_H

#include "base/checked.h"
#include "base/job.h"

// Read from the lowest bit of each byte. Past the end it gives zeros, so lz_overran need only be asked now and then.
typedef struct lz_stream {
    const uint8_t *data;
    size_t size;
    uint64_t position;  // In bits.
} lz_stream;

enum {
    HUFFMAN_PREFIX_BITS = 10,
    HUFFMAN_NO_SYMBOL = 0xffffff  // What bits that are no code decode to. It fails every check of a symbol's range.
};

// The codes that start with the same ten bits. In a canonical code they nearly always have one length, so the stream
// can move on after a look-up in this small table, and need not wait for the symbol.
typedef struct huffman_prefix {
    uint16_t first;  // Of their entries.
    uint8_t mask;    // For the bits after the ten, which choose among those.
    uint8_t length;  // 0 if they differ.
} huffman_prefix;

typedef struct huffman_table {
    const huffman_prefix *prefixes;
    const uint32_t *entries;  // Each has a symbol above its lowest byte, and the code's length in it.
    uint32_t prefix_mask;     // Of fewer than ten bits if all the codes are shorter.
} huffman_table;

// At least 57 bits.
ALWAYS_INLINE uint64_t lz_peek(const lz_stream *stream) {
    uint64_t byte = stream->position / 8, bits = 0;
    if (LIKELY(byte + 8 <= stream->size)) return load_u64(stream->data + byte) >> stream->position % 8;
    for (uint64_t i = stream->size; i > byte; i--) bits = bits << 8 | stream->data[i - 1];
    return bits >> stream->position % 8;
}

ALWAYS_INLINE uint32_t lz_take(lz_stream *stream, uint32_t count) {
    uint32_t bits = (uint32_t)lz_peek(stream) & ((1U << count) - 1);
    stream->position += count;
    return bits;
}

ALWAYS_INLINE uint32_t lz_symbol(lz_stream *stream, huffman_table table) {
    uint64_t bits = lz_peek(stream);
    const huffman_prefix *prefix = &table.prefixes[bits & table.prefix_mask];
    uint32_t entry = table.entries[prefix->first + (bits >> HUFFMAN_PREFIX_BITS & prefix->mask)];
    stream->position += prefix->length;
    if (UNLIKELY(prefix->length == 0)) stream->position += entry & 0xff;
    return entry >> 8;
}

static inline bool lz_overran(const lz_stream *stream) {
    return stream->position > 8 * (uint64_t)stream->size;
}

// Reads `count` tables into the job's scratch memory.
bool ingot__huffman_read(job *work, huffman_table *tables, size_t count, lz_stream *stream);

#endif
