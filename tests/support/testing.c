#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void check_near(double actual, double expected, double tolerance, const char *what, const char *file, int line) {
    if (fabs(actual - expected) <= tolerance) return;
    print_error("%s is %.9g, expected %.9g within %g\n", what, actual, expected, tolerance);
    _fail(file, line);
}

void check_floats(const void *actual, const double *expected, size_t count, double tolerance, const char *what,
                  const char *file, int line) {
    if (!actual) {
        print_error("%s is NULL\n", what);
        _fail(file, line);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        char name[256];
        float value;
        memcpy(&value, (const char *)actual + i * sizeof value, sizeof value);
        (void)snprintf(name, sizeof name, "float %zu of %s", i, what);
        check_near(value, expected[i], tolerance, name, file, line);
    }
}

// SplitMix64.
uint64_t random_next(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

float random_between(uint64_t *state, float low, float high) {
    return low + (high - low) * ((float)(random_next(state) >> 40) / (float)(1 << 24));
}
