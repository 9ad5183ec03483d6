// The distinct strings, or the distinct arrays, of a model that is being written.
#ifndef INGOT_ARTIFACT_BLOBS_H
#define INGOT_ARTIFACT_BLOBS_H

#include "base/job.h"
#include "base/table.h"
#include "model/schema/fields.h"

typedef struct blob {
    const void *data;
    size_t size;
    uint64_t offset;
    uint64_t stored_size;  // What it takes in the file.
    // The rest is for arrays.
    array_spec spec;
    bool is_encoded;  // Its bytes mean nothing one by one.
    list_id owner;    // The list of the model's in which it was first met.
} blob;

typedef enum blob_kind {
    BLOBS_OF_TEXT,
    BLOBS_OF_BYTES,
    BLOBS_OF_NUMBERS  // Arrays of different types are never the same, and floats lose the sign of a zero.
} blob_kind;

typedef struct blob_set {
    blob_kind kind;
    list blobs;
    table by_address, by_content;
    uint64_t size;  // Of its section.
} blob_set;

static inline blob *blob_at(const blob_set *kept, size_t number) {
    return (blob *)kept->blobs.items + number;
}

// The blob that equals `wanted`, which is added if there is none; NULL on failure. It holds until the next call. Leave
// a string's size at 0: it is measured only if it is new.
blob *ingot__find_blob(job *work, blob_set *kept, blob wanted);

// Gives a blob its place at the end of the set's section.
void ingot__place_blob(blob_set *kept, blob *added);

#endif
