// Checks and repairs of decoded data, for stream_decode.c.
#ifndef INGOT_IMPORT_STREAMS_STREAM_CHECKS_H
#define INGOT_IMPORT_STREAMS_STREAM_CHECKS_H

#include "import/streams/early_scan.h"

typedef struct stream_decoder {
    report_builder *report;
    const doc_accessor *accessor;
    uint32_t index;  // In the file.
    stream_use use;
    stream *result;
    float *own;                  // The stream's floats, if they are its own and not the file's.
    const scan_result *scanned;  // Set if it is known to be sound.
    bool tangents_are_unused;    // They are tangents that no material needs, so their faults matter little.
} stream_decoder;

static inline place accessor_place(const stream_decoder *state) {
    return AT("/accessors/#", state->index);
}

// Whether the file declares bounds that its data must have.
static inline bool has_checkable_bounds(const doc_accessor *accessor) {
    return (accessor->min || accessor->max) && !accessor->is_decoded && (accessor->data || accessor->sparse);
}

// declared_bounds.c. These compare the accessor's min and max with its data in the file's type: as a range that is
// already known, or as tight values. `has_zeros` says that there are zeros besides those.
void ingot__compare_bounds(const stream_decoder *state, const float *min, const float *max);
void ingot__check_declared_bounds(const stream_decoder *state, const ingot_accessor *values, bool has_zeros);

// repairs.c. Holds a stream of floats to the rules of its use, copying it before it changes anything.
bool ingot__repair_floats(stream_decoder *state);

#endif
