// A counting sort for listing items by key, and a hash table for welding. Welding hashes a batch of items and
// prefetches their slots before it looks any up, since a large table does not fit the cache.
#include "geometry/sorting.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/checked.h"
#include "base/compiler.h"
#include "ingot/base.h"

void ingot__list_by_key(uint32_t *starts, uint32_t *items, const uint32_t *keys, uint32_t item_count,
                        uint32_t key_count) {
    // Key k is counted at k + 2. After the running sum, starts[k + 1] is where its list begins; filling the list moves
    // that to its end, which is where list k + 1 begins.
    memset(starts, 0, ((size_t)key_count + 2) * sizeof *starts);
    for (uint32_t i = 0; i < item_count; i++) {
        assert(keys[i] < key_count || keys[i] == INGOT_NONE);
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
        assert(word + stream->width <= key->words + WELD_MAX_WIDTH);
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
    assert(item_count <= INT32_MAX);
    uint64_t slot_count = weld_slot_count(item_count);
    memset(slots, 0xff, (size_t)slot_count * sizeof *slots);
    // An address is a seed that a file cannot know, so it cannot force collisions. The result does not depend on it.
    uint64_t seed = (uintptr_t)slots;
    // A slot holds an item, and in the bits above it enough of its hash to spare most comparisons.
    uint32_t item_mask = UINT32_MAX >> LEADING_ZEROS_32(item_count | 1);
    weld_key keys[WELD_BATCH] = {0}, other = {0};
    uint64_t hashes[WELD_BATCH];
    for (uint32_t start = 0; start < item_count; start += WELD_BATCH) {
        uint32_t count = MIN(item_count - start, (uint32_t)WELD_BATCH);
        for (uint32_t i = 0; i < count; i++) read_key(&keys[i], streams, stream_count, start + i);
        for (uint32_t i = 0; i < count; i++) {
            hashes[i] = XXH3_64bits_withSeed(&keys[i], sizeof keys[i], seed);
            PREFETCH(&slots[(hashes[i] >> 32) * slot_count >> 32]);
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
