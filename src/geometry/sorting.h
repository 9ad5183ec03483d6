// Finding which items belong together, in linear time.
#ifndef INGOT_GEOMETRY_SORTING_H
#define INGOT_GEOMETRY_SORTING_H

#include <stddef.h>
#include <stdint.h>

// Lists the items by key, each list ascending: those with key k are items[starts[k]] to items[starts[k + 1] - 1].
// Items whose key is INGOT_NONE are left out. `starts` needs room for key_count + 2 entries.
void ingot__list_by_key(uint32_t *starts, uint32_t *items, const uint32_t *keys, uint32_t item_count,
                        uint32_t key_count);

// Part of each item's value: `width` words of 32 bits, in a tight array.
typedef struct weld_stream {
    const void *words;
    uint32_t width;
} weld_stream;

enum {
    WELD_MAX_WIDTH = 8  // Of all streams together.
};

static inline uint64_t weld_slot_count(uint32_t item_count) {
    return (uint64_t)item_count * 2 + 1;
}

// Writes, for each of fewer than 2^31 items, the first item with the same value; a float's two zeros are the same.
// `slots` is working memory for weld_slot_count entries.
void ingot__weld(uint32_t *firsts, uint32_t *slots, const weld_stream *streams, size_t stream_count,
                 uint32_t item_count);

#endif
