// Arithmetic on untrusted sizes, and reads from unaligned bytes.
#ifndef INGOT_BASE_CHECKED_H
#define INGOT_BASE_CHECKED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

// These two stop at UINT64_MAX, which no size or limit check then passes.
static inline uint64_t saturating_add(uint64_t a, uint64_t b) {
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static inline uint64_t saturating_multiply(uint64_t a, uint64_t b) {
#if defined(__GNUC__) && !defined(_MSC_VER)
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
#else
    return (a | b) >> 32 == 0 || b == 0 || a <= UINT64_MAX / b ? a * b : UINT64_MAX;
#endif
}

static inline bool span_fits(uint64_t offset, uint64_t size, uint64_t total) {
    return offset <= total && size <= total - offset;
}

// `alignment` is a power of two.
static inline size_t align_up(size_t size, size_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

static inline bool is_aligned(const void *pointer, size_t alignment) {
    return ((uintptr_t)pointer & (alignment - 1)) == 0;
}

static inline uint16_t load_u16(const void *bytes) {
    uint16_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline uint32_t load_u32(const void *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline uint64_t load_u64(const void *bytes) {
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline float load_float(const void *bytes) {
    float value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

#endif
