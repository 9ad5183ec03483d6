// Tables from which light_choice.glsl picks one of several items, each in proportion to its weight.
#ifndef INGOT_GL_DISTRIBUTION_H
#define INGOT_GL_DISTRIBUTION_H

#include "base/vector.h"

// A distribution of `count` items is count + 1 floats that rise from 0 to 1, and an item's chance is the step between
// two of them. They are multiples of 2^-24, like the shaders' random numbers, so that the steps are exact.
//
// The first `count` hold the weights, which are finite. Returns their sum; if that is zero, so is the whole table.
static inline double accumulate_weights(float *values, size_t count) {
    double total = 0, sum = 0;
    for (size_t i = 0; i < count; i++) total += values[i];
    values[count] = 0;
    for (size_t i = 0; total > 0 && i <= count; i++) {
        double weight = values[i];
        values[i] = (float)(round(sum / total * 0x1p24) * 0x1p-24);
        sum += weight;
    }
    return total;
}

#endif
