// The heap, pools and arenas of memory.h. Blocks and slices start small and double, so that a large model takes few
// allocations. Those of a small result stay small, so that it holds little more than it uses. Each block starts with a
// header that links it into its pool.
#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/error.h"
#include "base/platform.h"

struct block {
    block *older, *newer;
    size_t size;          // As allocated, with this header.
    const void *mapping;  // A mapped file to unmap with the block, or NULL.
    size_t mapping_size;
};

enum {
    BLOCK_HEADER_SIZE = 64,
    SMALLEST_SLICE = 2 << 10,
    LARGEST_SLICE = 64 << 10,
    SMALLEST_BLOCK = 16 << 10,
    LARGEST_BLOCK = 4 << 20,
    // glibc reuses freed blocks of up to 32 MiB, and unmaps larger ones. This leaves room for their alignment.
    LARGEST_PLANNED_BLOCK = 28 << 20,
    // From here on, one huge page costs less than the small pages would.
    HUGE_PAGE_WORTHWHILE = 512 << 10,
    // An engine holds thousands of results. Up to this size, one is given little more than it uses.
    SNUG_RESULT = 4 << 20,
    SNUG_SLICE = (SMALLEST_BLOCK - BLOCK_HEADER_SIZE) / 4,
    // Under stress every allocation is a block, so that sanitizers see its edges and a test can fail any of them.
    SHARE_BLOCKS = THRESHOLD(1, 0)
};

static void lock(heap *owner) {
    while (!shared_try_lock(&owner->lock)) ingot__os_yield();
}

static void unlock(heap *owner) {
    shared_unlock(&owner->lock);
}

static void *system_allocate(const ingot_allocator *allocator, size_t size) {
    if (!allocator->allocate) return size >= HUGE_PAGE_SIZE ? ingot__os_allocate_large(size) : malloc(size);
    return allocator->allocate(allocator->user, size);
}

static void system_release(const ingot_allocator *allocator, block *old) {
    if (old->mapping) ingot__os_unmap(old->mapping, old->mapping_size);
    if (allocator->allocate) {
        allocator->release(allocator->user, old, old->size);
    } else if (old->size >= HUGE_PAGE_SIZE) {
        ingot__os_release_large(old, old->size);
    } else {
        free(old);
    }
}

static uint64_t room_left(const heap *owner) {
    return MIN(owner->limit - MIN(owner->used, owner->limit), (uint64_t)(SIZE_MAX / 2));
}

static bool has_room(arena *from, uint64_t size) {
    const heap *owner = from->pool->heap;
    if (size <= room_left(owner)) return true;
    return ingot__error_set(from->error, INGOT_ERROR_LIMIT, WHOLE_FILE,
                            "over the limit on memory: at least %" PRIu64 " bytes are needed and the limit is %" PRIu64
                            "; raise it with --max-memory, or limits.memory in the options",
                            saturating_add(owner->used, size), MIN(owner->limit, (uint64_t)(SIZE_MAX / 2)));
}

static void attach(pool *owner, block *added) {
    added->older = owner->blocks;
    added->newer = NULL;
    if (owner->blocks) owner->blocks->newer = added;
    owner->blocks = added;
    owner->size += added->size;
}

static block *detach(pool *owner, void *memory) {
    block *old = (block *)((uint8_t *)memory - BLOCK_HEADER_SIZE);
    if (old->older) old->older->newer = old->newer;
    *(old->newer ? &old->newer->older : &owner->blocks) = old->older;
    owner->size -= old->size;
    return old;
}

// Lets the pool allocate from what follows the first `used` bytes of a block. A pool remembers only two free spaces,
// so the smallest of the three is forgotten.
static void add_free_space(pool *owner, block *source, size_t used, bool goes_first) {
    assert(used <= source->size - BLOCK_HEADER_SIZE);
    free_space offered = {(uint8_t *)source + BLOCK_HEADER_SIZE + used,
                          (source->size - BLOCK_HEADER_SIZE - used) & ~(size_t)(MEMORY_ALIGNMENT - 1)};
    size_t smaller = owner->spaces[1].size < owner->spaces[0].size;
    if (offered.size <= owner->spaces[smaller].size) return;
    owner->spaces[goes_first] = owner->spaces[!smaller];
    owner->spaces[!goes_first] = offered;
}

// Whether a pool that needs more is still a small result. A plan is an upper bound, so about half of it counts.
static bool is_snug(const pool *owner, uint64_t needed) {
    return owner->is_kept && owner->block_size < SNUG_RESULT * 3 / 2 &&
           saturating_add(owner->size, needed) < SNUG_RESULT;
}

// Adds a block with room for `needed` bytes. It is enlarged to `wanted` bytes and, outside a small result, to whole
// huge pages, unless `wanted` is zero or that would take more than a quarter of what the limit leaves. The caller holds
// the lock.
static block *add_block(arena *from, uint64_t needed, size_t wanted) {
    pool *owner = from->pool;
    needed = saturating_add(needed, BLOCK_HEADER_SIZE);
    if (!has_room(from, needed)) return NULL;
    size_t size = MAX((size_t)needed, wanted);
    if (wanted > 0 && size >= HUGE_PAGE_WORTHWHILE && !is_snug(owner, needed)) size = align_up(size, HUGE_PAGE_SIZE);
#ifdef __GLIBC__
    // glibc gives free memory back to the system once there is twice as much as the largest block that it has seen.
    // With small blocks alone, every call would then fault in the same pages again. Room that is never touched costs
    // nothing.
    bool is_first_scratch = SHARE_BLOCKS && !owner->is_kept && !owner->blocks && wanted >= SMALLEST_BLOCK;
    if (is_first_scratch && !owner->heap->allocator.allocate && room_left(owner->heap) / 64 > HUGE_PAGE_SIZE)
        size = MAX(size, (size_t)HUGE_PAGE_SIZE - SMALLEST_BLOCK);
#endif
    if (size > room_left(owner->heap) / 4) size = (size_t)needed;

    block *added = system_allocate(&owner->heap->allocator, size);
    if (!added) {
        ingot__error_set(from->error, INGOT_ERROR_MEMORY, WHOLE_FILE, "out of memory: %zu bytes could not be allocated",
                         size);
        return NULL;
    }
    *added = (block){.size = size};
    attach(owner, added);
    owner->heap->used += size;
    return added;
}

// Takes `size` bytes from a free space, or else from a new block. The caller holds the lock.
static uint8_t *cut_from_pool(arena *from, uint64_t size) {
    pool *owner = from->pool;
    size = saturating_add(size, MEMORY_ALIGNMENT - 1) & ~(uint64_t)(MEMORY_ALIGNMENT - 1);
    for (free_space *space = owner->spaces; space < owner->spaces + COUNT_OF(owner->spaces); space++) {
        if (size > space->size) continue;
        space->size -= (size_t)size;
        space->next += size;
        return space->next - size;
    }
    bool snug = is_snug(owner, size);
    size_t share = (size_t)MIN(owner->size / (snug ? 32 : 4), (uint64_t)LARGEST_BLOCK);
    size_t wanted = MAX(MAX(snug ? 0 : owner->block_size, share), (size_t)SMALLEST_BLOCK);
    block *added = add_block(from, size, wanted);
    if (!added) return NULL;
    if (!snug) owner->block_size = MIN(2 * wanted, (size_t)LARGEST_BLOCK);
    add_free_space(owner, added, (size_t)size, false);
    return (uint8_t *)added + BLOCK_HEADER_SIZE;
}

void *ingot__arena_refill(arena *from, uint64_t size) {
    if (!SHARE_BLOCKS) return ingot__block_allocate(from, size);
    size_t slice_size = MAX(from->slice_size, (size_t)SMALLEST_SLICE);
    // A large allocation comes straight from the pool, and the current slice stays in use.
    bool takes_slice = size <= slice_size / 4;
    lock(from->pool->heap);
    size_t largest_slice = is_snug(from->pool, 0) ? SNUG_SLICE : LARGEST_SLICE;
    uint8_t *memory = cut_from_pool(from, takes_slice ? slice_size : size);
    unlock(from->pool->heap);
    if (!memory) return NULL;
    from->slice_size = MIN(2 * slice_size, largest_slice);
    if (takes_slice) {
        from->next = memory + align_up((size_t)size, MEMORY_ALIGNMENT);
        from->end = memory + slice_size;
    }
    return memory;
}

void *ingot__arena_zeroed(arena *from, uint64_t count, size_t element_size) {
    void *memory = arena_allocate(from, count, element_size);
    return memory ? memset(memory, 0, (size_t)count * element_size) : NULL;
}

void *ingot__arena_copy(arena *from, const void *elements, uint64_t count, size_t element_size) {
    void *memory = arena_allocate(from, count, element_size);
    return memory && count > 0 ? memcpy(memory, elements, (size_t)count * element_size) : memory;
}

char *ingot__arena_string(arena *from, const char *text, size_t length) {
    char *copy = NEW(from, char, (uint64_t)length + 1);
    if (!copy) return NULL;
    if (length > 0) memcpy(copy, text, length);
    copy[length] = 0;
    return copy;
}

bool ingot__list_reserve(arena *from, list *array, size_t capacity, size_t item_size) {
    if (capacity <= array->capacity) return true;
    capacity = MAX(capacity, MAX(2 * array->capacity, 4U));
    void *items = arena_allocate(from, capacity, item_size);
    if (!items) return false;
    if (array->count > 0) memcpy(items, array->items, array->count * item_size);
    array->items = items;
    array->capacity = capacity;
    return true;
}

void *ingot__block_allocate(arena *from, uint64_t size) {
    // Stress builds want exactly `size` bytes; others let add_block round up to huge pages.
    lock(from->pool->heap);
    block *added = add_block(from, size, (size_t)SHARE_BLOCKS);
    unlock(from->pool->heap);
    return added ? (uint8_t *)added + BLOCK_HEADER_SIZE : NULL;
}

void ingot__block_release(arena *from, void *memory) {
    if (!memory) return;
    pool *owner = from->pool;
    lock(owner->heap);
    block *old = detach(owner, memory);
    owner->heap->used -= old->size;
    system_release(&owner->heap->allocator, old);
    unlock(owner->heap);
}

void ingot__block_recycle(arena *from, void *memory, size_t kept, arena *to) {
    assert(from->pool->heap == to->pool->heap);
    lock(from->pool->heap);
    block *moved = detach(from->pool, memory);
    attach(to->pool, moved);
    add_free_space(to->pool, moved, MIN(align_up(kept, MEMORY_ALIGNMENT), moved->size - BLOCK_HEADER_SIZE), true);
    unlock(from->pool->heap);
}

bool ingot__arena_adopt_mapping(arena *from, const void *address, size_t size) {
    uint8_t *memory = ingot__block_allocate(from, 0);
    if (!memory) {
        ingot__os_unmap(address, size);
        return false;
    }
    block *added = (block *)(memory - BLOCK_HEADER_SIZE);
    added->mapping = address;
    added->mapping_size = size;
    return true;
}

bool ingot__arena_expect(arena *from, uint64_t size) {
    lock(from->pool->heap);
    bool fits = has_room(from, size);
    unlock(from->pool->heap);
    return fits;
}

bool ingot__arena_charge(arena *from, uint64_t size) {
    lock(from->pool->heap);
    bool fits = has_room(from, size);
    if (fits) from->pool->heap->used += size;
    unlock(from->pool->heap);
    return fits;
}

void ingot__pool_plan(pool *owner, uint64_t size) {
    owner->block_size = (size_t)MAX((uint64_t)owner->block_size, MIN(size, (uint64_t)LARGEST_PLANNED_BLOCK));
}

void ingot__pool_release(pool *owner) {
    heap *shared = owner->heap;
    if (!shared) return;
    lock(shared);
    for (const block *old = owner->blocks; old; old = old->older) shared->used -= old->size;
    ingot__block_list_release(ingot__pool_take(owner));
    unlock(shared);
}

block_list ingot__pool_take(pool *owner) {
    block_list owned = {owner->heap->allocator, owner->blocks};
    *owner = (pool){.heap = owner->heap, .is_kept = owner->is_kept};
    return owned;
}

void ingot__block_list_release(block_list owned) {
    while (owned.blocks) {
        block *old = owned.blocks;
        owned.blocks = old->older;
        system_release(&owned.allocator, old);
    }
}
