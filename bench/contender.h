// The contender's side of the benchmark protocol, which docs/benchmarks.md describes.
#ifndef INGOT_BENCH_CONTENDER_H
#define INGOT_BENCH_CONTENDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Sums of absolute values over the result. Those over corners do not depend on how vertices are shared.
typedef struct checksum {
    double worlds;    // The world matrices of all nodes.
    double corners;   // The number of indices.
    double vertices;  // The authored attributes, at each corner.
    double morphs;    // The deltas of all targets.
    double keys;      // The times and values of each channel.
    double binds;     // The inverse bind matrices of each skin.
    double tangents;  // Generated ones, at each corner.
    double pixels;    // The decoded bytes.
} checksum;

typedef struct contender {
    void *(*load)(const char *path);                   // The timed part. NULL if the file is refused.
    void (*sum)(checksum *total, const void *result);  // NULL if the result cannot be compared.
    void (*release)(void *result);
} contender;

// Answers requests until standard input ends, and returns an exit status.
int serve(const contender *loader);

bool has_argument(char **argv, const char *argument);
double sum_floats(const float *values, size_t count);
// Over the `width` floats of the vertex at each corner. NULL indices count up from 0.
double sum_corners(const float *values, size_t width, const uint32_t *indices, size_t index_count);

#ifdef __cplusplus
}
#endif
#endif
