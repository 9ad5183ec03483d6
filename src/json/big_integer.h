// Unsigned integers of up to 5120 bits, for converting exactly between decimal and binary numbers. They only need to
// be multiplied and divided by powers of 2 and 5, one limb's worth at a time.
#ifndef INGOT_JSON_BIG_INTEGER_H
#define INGOT_JSON_BIG_INTEGER_H

#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

typedef struct big_integer {
    size_t count;
    uint32_t limbs[160];  // The lowest first. Enough for 800 digits times the powers that a double can need.
} big_integer;

// Leaves the unused limbs uninitialised, which saves clearing them for every number.
ALWAYS_INLINE void big_set(big_integer *number, uint64_t value) {
    number->limbs[0] = (uint32_t)value;
    number->limbs[1] = (uint32_t)(value >> 32);
    number->count = value >> 32 ? 2 : 1;
}

ALWAYS_INLINE void big_multiply_add(big_integer *number, uint32_t factor, uint64_t carry) {
    for (size_t i = 0; i < number->count; i++) {
        carry += (uint64_t)number->limbs[i] * factor;
        number->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    assert(!carry || number->count < COUNT_OF(number->limbs));
    if (carry) number->limbs[number->count++] = (uint32_t)carry;
}

// The highest power of `base` that fits a limb, up to base^*power. Its exponent is taken off `power`.
ALWAYS_INLINE uint32_t big_next_factor(uint32_t base, int *power) {
    uint32_t factor = 1;
    for (; *power > 0 && factor <= UINT32_MAX / base; --*power) factor *= base;
    return factor;
}

// These two do nothing if `power` is negative. The division returns whether it left no remainder.
ALWAYS_INLINE void big_multiply_by_power(big_integer *number, uint32_t base, int power) {
    while (power > 0) big_multiply_add(number, big_next_factor(base, &power), 0);
}

ALWAYS_INLINE bool big_divide_by_power(big_integer *number, uint32_t base, int power) {
    bool exact = true;
    while (power > 0) {
        uint64_t divisor = big_next_factor(base, &power), rest = 0;
        for (size_t i = number->count; i-- > 0;) {
            rest = rest << 32 | number->limbs[i];
            number->limbs[i] = (uint32_t)(rest / divisor);
            rest %= divisor;
        }
        exact = exact && rest == 0;
    }
    return exact;
}

#endif
