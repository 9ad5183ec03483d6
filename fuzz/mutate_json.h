// Mutations that leave JSON well formed, so that an input gets past the parser to what interprets it.
#ifndef INGOT_FUZZ_MUTATE_JSON_H
#define INGOT_FUZZ_MUTATE_JSON_H

#include "fuzzing.h"

// A file taken apart: its JSON, and the binary data that goes with it.
typedef struct fuzz_parts {
    test_bytes json, binary;
} fuzz_parts;

typedef struct fuzz_format {
    bool (*split)(fuzz_parts *parts, const uint8_t *data, size_t size);  // False, with `parts` empty, if it cannot.
    test_bytes (*join)(const fuzz_parts *parts);
    const char *const *members;  // To insert. Each is the key of a place that it suits, a space, and JSON with ' for ".
    size_t member_count;
} fuzz_format;

// For LLVMFuzzerCustomMutator and LLVMFuzzerCustomCrossOver.
size_t mutate_file(const fuzz_format *format, uint8_t *data, size_t size, size_t max_size, uint64_t seed);
size_t cross_files(const fuzz_format *format, const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                   uint8_t *child, size_t max_size, uint64_t seed);

#endif
