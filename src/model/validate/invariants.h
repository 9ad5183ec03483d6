// The invariant checker: tests everything that the public headers promise of a model.
#ifndef INGOT_MODEL_VALIDATE_INVARIANTS_H
#define INGOT_MODEL_VALIDATE_INVARIANTS_H

#include "base/job.h"
#include "ingot/model.h"

// Fails with INGOT_ERROR_INVALID, the place in the model and the promise that is broken. It trusts only that each
// pointer leads to as many elements as the counts say. Derived numbers, such as world matrices and bounds, must be
// finite, but are not worked out again.
bool ingot__check_invariants(job *work, const ingot_model *model);

enum {
    REGION_BLOCK_SIZE = 1 << 18
};

// The memory that holds all of a model's arrays, as an artifact's does.
typedef struct array_region {
    const uint8_t *bytes;
    size_t size;
    // Called once for each block, just before the arrays in it are checked, so that memory is read only once. May be
    // NULL.
    void (*visit)(void *context, size_t number);
    void *context;
    // Further memory, for a region without `visit`: the arrays that a compressed artifact was unpacked into.
    const uint8_t *unpacked;
    size_t unpacked_size;
} array_region;

static inline bool region_holds(const array_region *region, const void *array, uint64_t size) {
    return span_fits((uintptr_t)array - (uintptr_t)region->bytes, size, region->size) ||
           span_fits((uintptr_t)array - (uintptr_t)region->unpacked, size, region->unpacked_size);
}

// The same for a model whose strings are known to be sound. It also refuses arrays that leave the region, or
// overlap so much that checking them would take far longer than reading it.
bool ingot__check_invariants_in(job *work, const ingot_model *model, const array_region *region);

// ingot__parallel if `is_worth_threads`; otherwise the tasks run in turn. Most artifacts open faster than a thread
// starts.
static inline bool parallel_if(bool is_worth_threads, job *work, size_t count, task_function task, void *context) {
    if (is_worth_threads) return ingot__parallel(work, count, task, context);
    for (size_t i = 0; i < count; i++) {
        if (!task(work, context, i)) return false;
    }
    return true;
}

#endif
