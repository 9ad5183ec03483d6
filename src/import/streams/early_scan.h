// Checks the large vertex and index arrays of a buffer while it is being read, a piece at a time, when each piece is
// still in the cache. It only looks ahead: an array that it cannot vouch for is checked in the usual way.
#ifndef INGOT_IMPORT_STREAMS_EARLY_SCAN_H
#define INGOT_IMPORT_STREAMS_EARLY_SCAN_H

#include "base/input.h"
#include "import/streams/streams.h"
#include "model/kernels/kernels.h"

// What was found in the whole of an array, or in a piece of it.
typedef struct scan_result {
    bool is_valid;  // It needs no repair.
    float_range positions;
    ingot_vec3 center;  // Of the declared bounds.
    float farthest_squared;
    index_range indices;
} scan_result;

typedef struct early_scan {
    const document *doc;
    list arrays;  // By buffer and offset.
    size_t next;  // The first array of the buffers that are still to come, which are read in order.
    table by_accessor;
} early_scan;

bool ingot__early_scan_start(job *work, early_scan *scan, const document *doc);

// As ingot__input_keep, for the bytes of a buffer. `context` is the early_scan.
const uint8_t *ingot__read_and_scan(job *work, void *context, uint32_t buffer, input *file, uint64_t offset,
                                    uint64_t size);

// NULL unless the accessor was scanned for this use and found sound.
const scan_result *ingot__early_result(const early_scan *scan, uint32_t accessor, stream_use use);

#endif
