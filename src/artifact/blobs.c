// Blobs are found by their addresses, and failing that by their bytes, so that a file does not depend on which of a
// model's arrays happen to share memory.
#include "artifact/blobs.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "artifact/format.h"

enum {
    LONG_ARRAY = 64,  // From this size on, an array is aligned for vector instructions and uploads.
    LONG_ARRAY_ALIGNMENT = 16
};

void ingot__place_blob(blob_set *kept, blob *added) {
    uint64_t alignment = added->size >= LONG_ARRAY ? LONG_ARRAY_ALIGNMENT : ARRAY_ALIGNMENT;
    added->offset = kept->kind == BLOBS_OF_TEXT ? kept->size : round_up_to(kept->size, alignment);
    added->stored_size = added->size;
    kept->size = added->offset + added->size;
}

// The floats themselves, or a copy; NULL on failure.
static const void *without_negative_zeros(job *work, const uint8_t *floats, size_t count) {
    const uint32_t negative_zero = 0x80000000U;
    uint32_t has_any = 0;
    for (size_t i = 0; i < count; i++) has_any |= load_u32(floats + 4 * i) == negative_zero;
    if (!has_any) return floats;
    uint8_t *copy = ingot__arena_copy(&work->scratch, floats, count, sizeof(float));
    for (size_t i = 0; copy && i < count; i++) {
        if (load_u32(copy + 4 * i) == negative_zero) memset(copy + 4 * i, 0, sizeof(float));
    }
    return copy;
}

// The number of the blob with these bytes; INGOT_NONE on failure.
static uint32_t find_by_content(job *work, blob_set *kept, blob wanted, uint64_t type) {
    if (kept->kind == BLOBS_OF_TEXT) wanted.size = strlen(wanted.data) + 1;
    if (type == INGOT_FLOAT) wanted.data = without_negative_zeros(work, wanted.data, wanted.size / sizeof(float));
    if (!wanted.data) return INGOT_NONE;
    XXH128_hash_t hash = XXH3_128bits(wanted.data, wanted.size);
    const uint64_t key[] = {hash.low64, hash.high64, type};
    uint32_t *entry = ingot__table_entry(&work->scratch, &kept->by_content, key, sizeof key);
    if (!entry) return INGOT_NONE;
    const blob *known = *entry == INGOT_NONE ? NULL : blob_at(kept, *entry);
    if (known && known->size == wanted.size && memcmp(known->data, wanted.data, wanted.size) == 0) return *entry;

    blob *added = APPEND(&work->scratch, &kept->blobs, blob);
    if (!added) return INGOT_NONE;
    *added = wanted;
    ingot__place_blob(kept, added);
    return *entry = (uint32_t)(kept->blobs.count - 1);
}

blob *ingot__find_blob(job *work, blob_set *kept, blob wanted) {
    uint64_t type = kept->kind == BLOBS_OF_NUMBERS ? wanted.spec.type : 0;
    const uint64_t key[] = {(uintptr_t)wanted.data, wanted.size, type};
    uint32_t *entry = ingot__table_entry(&work->scratch, &kept->by_address, key, sizeof key);
    if (!entry) return NULL;
    if (*entry == INGOT_NONE) *entry = find_by_content(work, kept, wanted, type);
    if (*entry == INGOT_NONE) return NULL;
    blob *found = blob_at(kept, *entry);
    // A short cut to an attribute comes before it, and has no rule.
    if (found->spec.rule == RULE_NONE && found->spec.type == wanted.spec.type) found->spec.rule = wanted.spec.rule;
    return found;
}
