// Compresses columns of 32-bit numbers in which neighbours are alike. Each number becomes its difference from the one
// before, and each byte of the differences is packed as EXT_meshopt_compression packs a byte of its vertices.
// Decoding is safe on any bytes, and needs no library.
#ifndef INGOT_CODEC_COLUMNS_H
#define INGOT_CODEC_COLUMNS_H

#include "base/checked.h"

enum {
    COLUMN_BLOCK = 256  // The most values that are coded at once.
};

// Bytes that are read in order. Any below `end` may be looked at, and decoding is faster while many are left.
typedef struct column_reader {
    const uint8_t *next, *end;
    bool vectors;
} column_reader;

// False if too few are left.
static inline bool take_bytes(column_reader *in, void *to, size_t size) {
    if (size > (size_t)(in->end - in->next)) return false;
    memcpy(to, in->next, size);
    in->next += size;
    return true;
}

// The most bytes that a column of any length takes.
static inline uint64_t column_bound(uint64_t count) {
    return (count / 16 + 1) * 69;
}

// These code one block, of 1 to COLUMN_BLOCK values, that follows the value `previous`. An encoder returns the end of
// what it wrote. A decoder may fill the whole block, and returns false if the bytes run out.
uint8_t *ingot__encode_column(uint8_t *to, const uint32_t *values, size_t count, uint32_t previous);
bool ingot__decode_column(column_reader *in, uint32_t values[COLUMN_BLOCK], size_t count, uint32_t previous);

// A block of small bytes, as they are. ingot__encode_byte_plane is its encoder.
bool ingot__decode_byte_plane(column_reader *in, uint8_t bytes[COLUMN_BLOCK], size_t count);

// A table of any length, with a column for every four bytes of a row. Rows have at least four, and the last column is
// the last four, so it may overlap the one before.
uint8_t *ingot__encode_rows(uint8_t *to, const void *rows, size_t count, size_t row_size);
bool ingot__decode_rows(column_reader *in, void *rows, size_t count, size_t row_size);

#ifdef HAVE_X86_KERNELS
// It checks nothing, and may look at 24 bytes for each group and 20 more. Returns the end of the plane.
const uint8_t *ingot__decode_byte_plane_avx2(uint8_t *bytes, const uint8_t *from, size_t group_count);
// Turns the planes of the differences, lowest first, into values. The last two may both be NULL.
void ingot__sum_byte_planes_avx2(uint32_t *values, const uint8_t *const planes[4], size_t count, uint32_t previous);
#endif

#endif
