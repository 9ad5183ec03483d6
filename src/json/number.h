// JSON numbers, correctly rounded and the same in every locale.
#ifndef INGOT_JSON_NUMBER_H
#define INGOT_JSON_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

// Each returns the position after the number, or NULL if `at` is not one. There must be a zero byte at `end`.
// A number out of range gives an infinity, and the tokens NaN, inf and Infinity (signed or not) give what they say.
const char *ingot__json_float(const char *at, const char *end, float *value);
const char *ingot__json_double(const char *at, const char *end, double *value);

#endif
