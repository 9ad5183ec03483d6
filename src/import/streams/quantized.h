// The two passes that quantized attributes spend their time in, with AVX2. Each does the start of an array, gives the
// bits that the plain code of its caller would, and leaves the rest to that. Without AVX2 they do nothing.
#ifndef INGOT_IMPORT_STREAMS_QUANTIZED_H
#define INGOT_IMPORT_STREAMS_QUANTIZED_H

#include "base/job.h"
#include "gltf/document.h"

// Writes the floats of the first elements, and returns how many those are: all but the last few. The accessor has data
// and is not sparse. Its components have 8 or 16 bits, and it has at most four. `floats` has room for every element.
size_t ingot__dequantize_start(const job *work, float *floats, const doc_accessor *accessor, bool normalized);

typedef struct length_repairs {
    uint64_t count;  // Of the lengths that were off by more than UNIT_LENGTH_ROUNDING.
    float worst;
} length_repairs;

// Brings normals (`width` 3) or tangents (4) to unit length, four at a time, and returns how many it did. It stops at
// a group in which one has no direction, or a sign other than +1 or -1.
size_t ingot__normalize_start(const job *work, length_repairs *repairs, float *vectors, size_t count, size_t width);

#endif
