// Cuts several arrays from one block of memory. Run the same calls twice: first with no block, which only adds up
// `size`, then with a block of that size.
#ifndef INGOT_BASE_CARVER_H
#define INGOT_BASE_CARVER_H

#include "base/checked.h"

#define CACHE_LINE_SIZE 64

typedef struct carver {
    uint8_t *block;
    uint64_t size;  // Cut so far. After an overflow it stays too large for any allocation.
} carver;

// Each array starts a whole number of cache lines into the block. NULL while there is no block.
static inline void *carve(carver *from, uint64_t count, size_t element_size) {
    void *array = from->block ? from->block + from->size : NULL;
    uint64_t end = saturating_add(from->size, saturating_multiply(count, element_size));
    from->size = saturating_add(end, CACHE_LINE_SIZE - 1) & ~(uint64_t)(CACHE_LINE_SIZE - 1);
    return array;
}

#define CARVE(from, type, count) ((type *)carve(from, count, sizeof(type)))

#endif
