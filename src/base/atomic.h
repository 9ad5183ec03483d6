// A number that several threads may change at once, and which can also serve as a lock. It stands in for
// <stdatomic.h>, which MSVC and tcc lack. There, everything is built on one instruction: compare and swap.
#ifndef INGOT_BASE_ATOMIC_H
#define INGOT_BASE_ATOMIC_H

#include "base/compiler.h"

// Each branch defines the type, which may start as zeroed memory, and these:
//
//   shared_peek       The value. Alone among these, it orders no other access to memory.
//   shared_set        Replaces the value.
//   shared_add        Adds, and returns the value from before.
//   shared_swap_if    Replaces the value if it is the expected one, and says whether it was.
#if defined(_MSC_VER) || (defined(__TINYC__) && defined(__x86_64__))

typedef struct shared_number {
    volatile intptr_t value;
} shared_number;

static inline intptr_t shared_peek(shared_number *number) {
    return number->value;
}

static inline bool shared_swap_if(shared_number *number, intptr_t expected, intptr_t value) {
#if defined(_MSC_VER) && defined(_WIN64)
    return _InterlockedCompareExchange64(&number->value, value, expected) == expected;
#elif defined(_MSC_VER)
    return _InterlockedCompareExchange((volatile long *)&number->value, value, expected) == expected;
#else
    intptr_t found = expected;
    __asm__ volatile("lock; cmpxchgq %2, (%1)" : "+a"(found) : "r"(&number->value), "r"(value) : "memory");
    return found == expected;
#endif
}

static inline void shared_set(shared_number *number, intptr_t value) {
    while (!shared_swap_if(number, shared_peek(number), value)) continue;
}

static inline intptr_t shared_add(shared_number *number, intptr_t amount) {
    for (;;) {
        intptr_t before = shared_peek(number);
        if (shared_swap_if(number, before, before + amount)) return before;
    }
}

#else

#include <stdatomic.h>

typedef struct shared_number {
    _Atomic intptr_t value;
} shared_number;

static inline intptr_t shared_peek(shared_number *number) {
    return atomic_load_explicit(&number->value, memory_order_relaxed);
}

static inline bool shared_swap_if(shared_number *number, intptr_t expected, intptr_t value) {
    return atomic_compare_exchange_strong(&number->value, &expected, value);
}

static inline void shared_set(shared_number *number, intptr_t value) {
    atomic_store_explicit(&number->value, value, memory_order_release);
}

static inline intptr_t shared_add(shared_number *number, intptr_t amount) {
    return atomic_fetch_add(&number->value, amount);
}

#endif

// As a lock, the number is zero while it is free.
static inline bool shared_try_lock(shared_number *lock) {
    return shared_swap_if(lock, 0, 1);
}

static inline void shared_unlock(shared_number *lock) {
    shared_set(lock, 0);
}

#endif
