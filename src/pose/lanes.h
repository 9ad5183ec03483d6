// What the pose kernels need of four-lane vectors beyond arithmetic.
#ifndef INGOT_POSE_LANES_H
#define INGOT_POSE_LANES_H

#include "base/vector.h"

#if defined(HAVE_X86_KERNELS)
#include <xmmintrin.h>
#elif defined(HAVE_NEON_KERNELS)
#include <arm_neon.h>
#endif

typedef int32_t int4 __attribute__((vector_size(16)));

// Lanes 0 to 3 are those of `a`, and 4 to 7 those of `b`.
#ifdef __clang__
#define SHUFFLE(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, k, l)
#else
#define SHUFFLE(a, b, i, j, k, l) __builtin_shuffle(a, b, (int4){i, j, k, l})
#endif
#define SWIZZLE(a, i, j, k, l) SHUFFLE(a, a, i, j, k, l)

ALWAYS_INLINE float4 float4_sqrt(float4 v) {
#if defined(HAVE_X86_KERNELS)
    return _mm_sqrt_ps(v);
#elif defined(HAVE_NEON_KERNELS)
    return vsqrtq_f32(v);
#else
    return (float4){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])};
#endif
}

// Whether a comparison held in every lane.
ALWAYS_INLINE bool all_lanes(int4 outcome) {
#if defined(HAVE_X86_KERNELS)
    return _mm_movemask_ps((float4)outcome) == 15;
#else
    return (outcome[0] & outcome[1] & outcome[2] & outcome[3]) != 0;
#endif
}

// The sum of all lanes, in every lane.
ALWAYS_INLINE float4 float4_sum(float4 v) {
    float4 pairs = v + SWIZZLE(v, 1, 0, 3, 2);
    return pairs + SWIZZLE(pairs, 2, 3, 0, 1);
}

// Four vectors, a lane for each.
typedef struct quartet {
    float4 x, y, z, w;
} quartet;

ALWAYS_INLINE quartet transpose(const float4 v[4]) {
    float4 low_first = SHUFFLE(v[0], v[1], 0, 4, 1, 5), low_second = SHUFFLE(v[2], v[3], 0, 4, 1, 5);
    float4 high_first = SHUFFLE(v[0], v[1], 2, 6, 3, 7), high_second = SHUFFLE(v[2], v[3], 2, 6, 3, 7);
    return (quartet){SHUFFLE(low_first, low_second, 0, 1, 4, 5), SHUFFLE(low_first, low_second, 2, 3, 6, 7),
                     SHUFFLE(high_first, high_second, 0, 1, 4, 5), SHUFFLE(high_first, high_second, 2, 3, 6, 7)};
}

// A kernel is written once, and on x86-64 compiled a second time for AVX2, which gives the same bits sooner.
#ifdef HAVE_X86_KERNELS
static inline bool has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}
#endif

#endif
