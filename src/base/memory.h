// Memory comes from the system in a few large blocks. A pool owns blocks, and each thread cuts its allocations from a
// pool through an arena of its own. Nothing in a pool is freed before the whole of it.
#ifndef INGOT_BASE_MEMORY_H
#define INGOT_BASE_MEMORY_H

#include <stdatomic.h>

#include "base/compiler.h"
#include "ingot/base.h"

enum {
    MEMORY_ALIGNMENT = 16
};

// The allocator of one call, and how much it has handed out.
typedef struct heap {
    ingot_allocator allocator;
    uint64_t used, limit;
    atomic_flag lock;  // Guards the heap and its pools.
} heap;

typedef struct block block;

typedef struct free_space {
    uint8_t *next;
    size_t size;
} free_space;

typedef struct pool {
    heap *heap;
    block *blocks;
    free_space spaces[2];  // What is left of two of the blocks. The first is used first.
    size_t block_size;     // Of the next one.
} pool;

typedef struct arena {
    uint8_t *next, *end;
    pool *pool;
    size_t slice_size;   // What it next takes from the pool.
    ingot_error *error;  // Where a failure is described.
} arena;

// Blocks that have outlived their call.
typedef struct holdings {
    ingot_allocator allocator;
    block *blocks;
} holdings;

void *ingot__arena_refill(arena *from, uint64_t size);

// Uninitialised and aligned to 16 bytes. NULL, with the error set, only on failure: also for no elements it is not.
static inline void *arena_allocate(arena *from, uint64_t count, size_t element_size) {
    uint64_t size;
    if (UNLIKELY(__builtin_mul_overflow(count, (uint64_t)element_size, &size))) size = UINT64_MAX;
    if (UNLIKELY(size >= (uint64_t)((uintptr_t)from->end - (uintptr_t)from->next)))
        return ingot__arena_refill(from, size);
    uint8_t *memory = from->next;
    from->next += ((size_t)size + MEMORY_ALIGNMENT - 1) & ~(size_t)(MEMORY_ALIGNMENT - 1);
    return memory;
}

void *ingot__arena_zeroed(arena *from, uint64_t count, size_t element_size);
void *ingot__arena_copy(arena *from, const void *elements, uint64_t count, size_t element_size);
// A terminated copy.
char *ingot__arena_string(arena *from, const char *text, size_t length);

#define NEW(from, type, count) ((type *)arena_allocate(from, count, sizeof(type)))
#define NEW_ZEROED(from, type, count) ((type *)ingot__arena_zeroed(from, count, sizeof(type)))
#define NEW_COPY(from, type, elements, count) ((type *)ingot__arena_copy(from, elements, count, sizeof(type)))

// A growing array in an arena; all zero when empty. Growing moves the items.
typedef struct list {
    void *items;
    size_t count, capacity;
} list;

bool ingot__list_reserve(arena *from, list *array, size_t capacity, size_t item_size);

// The new last item, uninitialised; NULL on failure.
static inline void *list_append(arena *from, list *array, size_t item_size) {
    if (UNLIKELY(array->count == array->capacity) && !ingot__list_reserve(from, array, array->count + 1, item_size)) {
        return NULL;
    }
    return (uint8_t *)array->items + item_size * array->count++;
}

#define APPEND(from, array, type) ((type *)list_append(from, array, sizeof(type)))

// A block of its own in the arena's pool, for memory that should be given back early or used again.
void *ingot__block_allocate(arena *from, uint64_t size);
void ingot__block_release(arena *from, void *memory);

// Moves a block to another arena's pool, which then allocates from it beyond its first `kept` bytes. Memory that has
// been touched already costs no page faults.
void ingot__block_recycle(arena *from, void *memory, size_t kept, arena *to);

// Makes the arena's pool unmap a file when it is released. On failure the file is unmapped at once.
bool ingot__arena_adopt_mapping(arena *from, const void *address, size_t size);

// Fails as an allocation would if `size` more bytes are over the limit. For work that allocates bit by bit, and for
// libraries that allocate by themselves.
bool ingot__arena_expect(arena *from, uint64_t size);

// Says that about `size` bytes are coming, so that the pool can take them at once, in huge pages if that pays.
void ingot__pool_plan(pool *owner, uint64_t size);

void ingot__pool_release(pool *owner);
holdings ingot__pool_take(pool *owner);
void ingot__holdings_release(holdings held);

#endif
