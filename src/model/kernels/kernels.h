// The passes that test and measure vertex, index and key data, shared by the importer and the invariant checker.
// A job picks a table of plain or vector functions. Every version of a kernel gives the same bits.
#ifndef INGOT_MODEL_KERNELS_KERNELS_H
#define INGOT_MODEL_KERNELS_KERNELS_H

#include "base/job.h"

// Of each component. Meaningless unless all values are finite. Never negative zero.
typedef struct float_range {
    float min[4], max[4];
} float_range;

typedef struct index_range {
    uint32_t min, max;
} index_range;

typedef struct tolerances {
    float squared_length, weight_sum;  // How far each may be from 1.
    float largest_weight;
} tolerances;

// An import leaves data within these as it is, and repairs the rest.
#define SQUARED_LENGTH_TOLERANCE 5e-4F
#define WEIGHT_SUM_TOLERANCE 1e-4F
#define IMPORT_TOLERANCES ((tolerances){SQUARED_LENGTH_TOLERANCE, WEIGHT_SUM_TOLERANCE, 1})

// What a group of four floats must be.
typedef enum quad_rule {
    QUAD_ROTATION,  // Of length 1.
    QUAD_TANGENT,   // Three of length 1, then exactly +1 or -1.
    QUAD_WEIGHTS    // From 0 to 1, with a sum of 1.
} quad_rule;

// No array may be empty. NaN fails every test.
typedef struct kernels {
    bool (*are_finite)(const float *values, size_t count);
    // `count` values in elements of `width`, from 1 to 4. Returns whether all are finite.
    bool (*measure_floats)(float_range *range, const float *values, size_t count, size_t width);
    float (*farthest_squared)(const ingot_vec3 *points, size_t count, ingot_vec3 center);
    bool (*are_unit_vectors)(const ingot_vec3 *vectors, size_t count, tolerances allowed);
    bool (*keep_quad_rule)(const ingot_vec4 *quads, size_t count, quad_rule rule, tolerances allowed);
    index_range (*measure_indices)(const uint32_t *indices, size_t count);
    index_range (*widen_indices)(uint32_t *wide, const uint16_t *narrow, size_t count);
} kernels;

extern const kernels ingot__plain_kernels;

#if defined(HAVE_X86_KERNELS) || defined(HAVE_NEON_KERNELS)
extern const kernels ingot__vector_kernels;
// A vector kernel leaves an array shorter than one block to the plain one. A longer array ends with a block that
// overlaps the one before, which none of these passes minds.
#define FOR_BLOCKS(i, count, size) \
    for (size_t next = 0, i = 0; next < (count); next += (size), (i) = MIN(next, (count) - (size)))
#else
#define ingot__vector_kernels ingot__plain_kernels
#endif

static inline const kernels *kernels_of(const job *work) {
    return work->vectors ? &ingot__vector_kernels : &ingot__plain_kernels;
}

#endif
