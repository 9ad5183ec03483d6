#include "geometry/sorting.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/checked.h"
#include "ingot/base.h"

void ingot__list_by_key(uint32_t *starts, uint32_t *items, const uint32_t *keys, uint32_t item_count,
                        uint32_t key_count) {
    // Counted two places up, so that filling the lists moves each start into its own place.
    memset(starts, 0, ((size_t)key_count + 2) * sizeof *starts);
    for (uint32_t i = 0; i < item_count; i++) {
        if (keys[i] != INGOT_NONE) starts[keys[i] + 2]++;
    }
    for (uint32_t key = 0; key < key_count; key++) starts[key + 2] += starts[key + 1];
    for (uint32_t i = 0; i < item_count; i++) {
        if (keys[i] != INGOT_NONE) items[starts[keys[i] + 1]++] = i;
    }
}

typedef struct weld_key {
    uint32_t words[WELD_MAX_WIDTH];
} weld_key;

static inline void read_key(weld_key *key, const weld_stream *streams, size_t stream_count, uint32_t item) {
    uint32_t *word = key->words;
    for (const weld_stream *stream = streams; stream < streams + stream_count; stream++) {
        const uint8_t *bytes = (const uint8_t *)stream->words + (size_t)item * stream->width * sizeof *word;
        for (uint32_t i = 0; i < stream->width; i++) {
            uint32_t bits = load_u32(bytes + i * sizeof *word);
            *word++ = bits == 0x80000000U ? 0 : bits;
        }
    }
}

enum {
    WELD_BATCH = 64
};

void ingot__weld(uint32_t *firsts, uint32_t *slots, const weld_stream *streams, size_t stream_count,
                 uint32_t item_count) {
    uint64_t slot_count = weld_slot_count(item_count);
    memset(slots, 0xff, (size_t)slot_count * sizeof *slots);
    // The result does not depend on the seed, and a file cannot be made to collide under one that it cannot know.
    uint64_t seed = (uintptr_t)slots;
    // A slot holds an item, and in the bits above it enough of its hash to spare most comparisons.
    uint32_t item_mask = UINT32_MAX >> __builtin_clz(item_count | 1);
    weld_key keys[WELD_BATCH] = {0}, other = {0};
    uint64_t hashes[WELD_BATCH];
    for (uint32_t start = 0; start < item_count; start += WELD_BATCH) {
        uint32_t count = item_count - start < WELD_BATCH ? item_count - start : WELD_BATCH;
        for (uint32_t i = 0; i < count; i++) read_key(&keys[i], streams, stream_count, start + i);
        for (uint32_t i = 0; i < count; i++) {
            hashes[i] = XXH3_64bits_withSeed(&keys[i], sizeof keys[i], seed);
            __builtin_prefetch(&slots[(hashes[i] >> 32) * slot_count >> 32]);
        }
        for (uint32_t i = 0; i < count; i++) {
            uint32_t tag = (uint32_t)hashes[i] & ~item_mask;
            uint64_t slot = (hashes[i] >> 32) * slot_count >> 32;
            for (; slots[slot] != INGOT_NONE; slot = slot + 1 == slot_count ? 0 : slot + 1) {
                if ((slots[slot] & ~item_mask) != tag) continue;
                read_key(&other, streams, stream_count, slots[slot] & item_mask);
                if (memcmp(&other, &keys[i], sizeof other) == 0) break;
            }
            if (slots[slot] == INGOT_NONE) slots[slot] = tag | (start + i);
            firsts[start + i] = slots[slot] & item_mask;
        }
    }
}
