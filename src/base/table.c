// A hash table with open addressing and linear probing. It doubles when three quarters full, and never removes a key.
#include "base/table.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct table_slot {
    const void *key;  // NULL in a free slot.
    size_t key_size;
    uint32_t hash, value;
} table_slot;

// Seeded by an address, so that a file cannot be made of keys that all collide. Nothing observes the slots' order.
static uint32_t hash_key(const void *key, size_t key_size) {
    static const char seed = 0;
    return (uint32_t)XXH64(key, key_size, (uintptr_t)&seed);
}

// The key's slot, or the free one where it belongs.
static table_slot *probe(const table *map, const void *key, size_t key_size, uint32_t hash) {
    for (size_t i = hash;; i++) {
        table_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key) return slot;
        if (slot->hash == hash && slot->key_size == key_size && memcmp(slot->key, key, key_size) == 0) return slot;
    }
}

static bool grow(arena *from, table *map) {
    table grown = {.count = map->count, .capacity = MAX(2 * map->capacity, 8U)};
    grown.slots = NEW_ZEROED(from, table_slot, grown.capacity);
    if (!grown.slots) return false;
    for (size_t i = 0; i < map->capacity; i++) {
        const table_slot *slot = &map->slots[i];
        if (slot->key) *probe(&grown, slot->key, slot->key_size, slot->hash) = *slot;
    }
    *map = grown;
    return true;
}

uint32_t *ingot__table_entry(arena *from, table *map, const void *key, size_t key_size) {
    if (4 * map->count >= 3 * map->capacity && !grow(from, map)) return NULL;
    uint32_t hash = hash_key(key, key_size);
    table_slot *slot = probe(map, key, key_size, hash);
    if (!slot->key) {
        *slot = (table_slot){ingot__arena_copy(from, key, key_size, 1), key_size, hash, INGOT_NONE};
        if (!slot->key) return NULL;
        map->count++;
    }
    return &slot->value;
}

uint32_t ingot__table_find(const table *map, const void *key, size_t key_size) {
    if (map->count == 0) return INGOT_NONE;
    const table_slot *slot = probe(map, key, key_size, hash_key(key, key_size));
    return slot->key ? slot->value : INGOT_NONE;
}

void *ingot__keyed_item(arena *from, keyed_list *items, size_t item_size, const void *key, size_t key_size,
                        bool *is_new) {
    uint32_t *index = ingot__table_entry(from, &items->index_by_key, key, key_size);
    if (!index) return NULL;
    if (is_new) *is_new = *index == INGOT_NONE;
    if (*index != INGOT_NONE) return (uint8_t *)items->list.items + *index * item_size;
    void *added = list_append(from, &items->list, item_size);
    if (!added) return NULL;
    *index = (uint32_t)items->list.count - 1;
    return memset(added, 0, item_size);
}
