// Rounding to whole multiples of a power of two. Such values are exact floats, and codec/exact_form.h finds their grid
// again, so a model needs no record of it and no node needs a scale.
#ifndef INGOT_PROCESS_GRID_H
#define INGOT_PROCESS_GRID_H

#include "base/vector.h"

// The smallest power of two that is no less than `least`, of those that files can store.
static inline double grid_step(double least) {
    int exponent;
    double fraction = frexp(fmin(fmax(least, 0x1p-100), 0x1p100), &exponent);
    return ldexp(1, fraction > 0.5 ? exponent : exponent - 1);
}

// It never changes the order of two values, so a box can be rounded like what it holds.
static inline float round_to_grid(float value, double step) {
    double steps = (double)value * (1 / step);  // Exact, and a loop works the inverse out only once.
    if (fabs(steps) >= 0x1p23) return value;
    return (float)((int32_t)(steps + copysign(0.5, steps)) * step);
}

// To a whole number of 255ths, for a value from 0 to 1.
static inline float round_to_byte(float value) {
    return (float)(int32_t)(value * UINT8_MAX + 0.5F) / UINT8_MAX;
}

static inline bool are_all_fractions(const float *values, size_t count) {
    bool are = true;
    for (size_t i = 0; i < count; i++) are &= values[i] >= 0 && values[i] <= 1;
    return are;
}

#endif
