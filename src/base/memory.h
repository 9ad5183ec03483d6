// Arena allocation, in three levels:
//
// - The heap is the host's allocator with a limit. It hands out a few large blocks.
// - A pool owns blocks that are all freed together. Threads share it, under the heap's lock.
// - An arena belongs to one thread. It takes a slice of a pool's block, and allocates from that by advancing a pointer.
//
// A function here that fails returns NULL or false, and describes the failure in the arena's error.
#ifndef INGOT_BASE_MEMORY_H
#define INGOT_BASE_MEMORY_H

#include "base/atomic.h"
#include "base/checked.h"
#include "ingot/base.h"

enum {
    MEMORY_ALIGNMENT = 16
};

// The allocator of one call, and how much it has handed out.
typedef struct heap {
    ingot_allocator allocator;
    uint64_t used, limit;
    shared_number lock;  // Guards the heap and its pools.
} heap;

typedef struct block block;

typedef struct free_space {
    uint8_t *next;
    size_t size;
} free_space;

typedef struct pool {
    heap *heap;
    block *blocks;
    free_space spaces[2];  // The two largest unused ends of blocks, in the order in which they are tried.
    size_t block_size;     // The size of the next block to allocate.
    uint64_t size;         // Of all its blocks.
    bool is_kept;          // It outlives the call, so unused room in it stays lost.
} pool;

typedef struct arena {
    uint8_t *next, *end;  // The unused part of the current slice.
    pool *pool;
    size_t slice_size;   // The size of the next slice to take.
    ingot_error *error;  // Where a failure is described.
} arena;

// Blocks taken from a pool, so that a result can outlive the call that made it.
typedef struct block_list {
    ingot_allocator allocator;
    block *blocks;
} block_list;

// The slow path of arena_allocate, for a size that does not fit in the current slice.
void *ingot__arena_refill(arena *from, uint64_t size);

// Uninitialised and aligned to 16 bytes. NULL always means failure: a count of zero gives a valid pointer too.
static inline void *arena_allocate(arena *from, uint64_t count, size_t element_size) {
    uint64_t size = saturating_multiply(count, element_size);
    if (UNLIKELY(size >= (uint64_t)((uintptr_t)from->end - (uintptr_t)from->next)))
        return ingot__arena_refill(from, size);
    uint8_t *memory = from->next;
    from->next += ((size_t)size + MEMORY_ALIGNMENT - 1) & ~(size_t)(MEMORY_ALIGNMENT - 1);
    return memory;
}

void *ingot__arena_zeroed(arena *from, uint64_t count, size_t element_size);
void *ingot__arena_copy(arena *from, const void *elements, uint64_t count, size_t element_size);
// Copies `length` bytes and adds a terminating zero.
char *ingot__arena_string(arena *from, const char *text, size_t length);

#define NEW(from, type, count) ((type *)arena_allocate(from, count, sizeof(type)))
#define NEW_ZEROED(from, type, count) ((type *)ingot__arena_zeroed(from, count, sizeof(type)))
#define NEW_COPY(from, type, elements, count) ((type *)ingot__arena_copy(from, elements, count, sizeof(type)))

// A growing array in an arena; all zero when empty. Growing moves the items.
typedef struct list {
    void *items;
    size_t count, capacity;
} list;

// Makes room for at least `capacity` items.
bool ingot__list_reserve(arena *from, list *array, size_t capacity, size_t item_size);

// The new last item, uninitialised; NULL on failure.
static inline void *list_append(arena *from, list *array, size_t item_size) {
    if (UNLIKELY(array->count == array->capacity) && !ingot__list_reserve(from, array, array->count + 1, item_size)) {
        return NULL;
    }
    return (uint8_t *)array->items + item_size * array->count++;
}

#define APPEND(from, array, type) ((type *)list_append(from, array, sizeof(type)))

// Allocates a separate block in the arena's pool. Unlike other allocations, it can be released early or recycled.
void *ingot__block_allocate(arena *from, uint64_t size);
void ingot__block_release(arena *from, void *memory);

// Moves such a block to another arena's pool. Its first `kept` bytes stay as they are, and the rest serves new
// allocations. That is faster than a fresh block, whose pages would each fault when first touched.
void ingot__block_recycle(arena *from, void *memory, size_t kept, arena *to);

// Makes the arena's pool unmap a file when it is released. On failure the file is unmapped at once.
bool ingot__arena_adopt_mapping(arena *from, const void *address, size_t size);

// Checks that `size` more bytes would be within the limit, without allocating them. Call it before many small
// allocations, to fail early, or before a library allocates outside the heap.
bool ingot__arena_expect(arena *from, uint64_t size);

// The same, and they count as used until the job finishes: for what the job adds to memory of the caller's.
bool ingot__arena_charge(arena *from, uint64_t size);

// Says that about `size` bytes are coming, so that the pool can take them at once, in huge pages if that pays.
void ingot__pool_plan(pool *owner, uint64_t size);

// Both leave the pool empty. The first frees its blocks, and the second gives them to the caller.
void ingot__pool_release(pool *owner);
block_list ingot__pool_take(pool *owner);
void ingot__block_list_release(block_list owned);

#endif
