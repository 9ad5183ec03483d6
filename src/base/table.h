// A hash table from byte strings to numbers, in an arena.
#ifndef INGOT_BASE_TABLE_H
#define INGOT_BASE_TABLE_H

#include "base/memory.h"

// All zero when empty.
typedef struct table {
    struct table_slot *slots;
    size_t count, capacity;
} table;

// The value under a key, which is INGOT_NONE if this call added the key; NULL on failure. The key is copied. The
// pointer holds until the next call.
uint32_t *ingot__table_entry(arena *from, table *map, const void *key, size_t key_size);

// INGOT_NONE if the key is not there.
uint32_t ingot__table_find(const table *map, const void *key, size_t key_size);

// For a table of 2^bits slots that an algorithm keeps itself: where the search for a number starts. The slots' address
// is the seed, which a file cannot know, so it cannot make its numbers collide.
static inline size_t first_slot_for(uint64_t key, const void *slots, unsigned bits) {
    uint64_t mixed = (key ^ (uintptr_t)slots) * 0x9e3779b97f4a7c15U;
    return (size_t)((mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U >> (64 - bits));
}

// A list whose items can also be found by a key, such as results that are worked out once. All zero when empty.
typedef struct keyed_list {
    list list;
    table index_by_key;
} keyed_list;

// The item under a key; NULL on failure. A new key appends a zeroed item. `is_new` says whether it did, and may be
// NULL. The pointer holds until the next item is added.
void *ingot__keyed_item(arena *from, keyed_list *items, size_t item_size, const void *key, size_t key_size,
                        bool *is_new);

#define KEYED_ITEM(from, items, type, key, key_size, is_new) \
    ((type *)ingot__keyed_item(from, items, sizeof(type), key, key_size, is_new))

#endif
