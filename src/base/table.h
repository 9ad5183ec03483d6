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

#endif
