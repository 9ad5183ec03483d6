// Four floats or four 32-bit integers at once. Each operation has an SSE2 body, a NEON body and a plain C one, and all
// three give the same bits, apart from which NaN an invalid operation makes. Use only these functions on the types:
// operators, indexing and brace initialisers are extensions that not every compiler has.
#ifndef INGOT_BASE_LANES_H
#define INGOT_BASE_LANES_H

#include <math.h>

#include "base/checked.h"
#include "base/compiler.h"

// BY_PROCESSOR picks one of three expressions. RETURN_LANES returns one, where the plain one gives lane `i`.
#if defined(HAVE_X86_KERNELS)
#include <emmintrin.h>
typedef __m128 float4;
typedef __m128i int4;
#define BY_PROCESSOR(sse2, neon, plain) (sse2)
#define RETURN_LANES(type, sse2, neon, plain) return sse2
#elif defined(HAVE_NEON_KERNELS)
#include <arm_neon.h>
typedef float32x4_t float4;
typedef int32x4_t int4;
#define BY_PROCESSOR(sse2, neon, plain) (neon)
#define RETURN_LANES(type, sse2, neon, plain) return neon
#else
typedef struct float4 {
    float lane[4];
} float4;
typedef struct int4 {
    int32_t lane[4];
} int4;
#define BY_PROCESSOR(sse2, neon, plain) (plain)
#define RETURN_LANES(type, sse2, neon, plain)           \
    type result;                                        \
    for (int i = 0; i < 4; i++) result.lane[i] = plain; \
    return result
#endif

// What a comparison gives: all bits set in the lanes where it holds, and none in the others.
typedef int4 mask4;

// Each row defines `type name(operand a)` or `type name(operand a, operand b)` by its three bodies.
#define UNARY_LANES(type, name, operand, sse2, neon, plain) \
    ALWAYS_INLINE type name(operand a) {                    \
        RETURN_LANES(type, sse2, neon, plain);              \
    }
#define BINARY_LANES(type, name, operand, sse2, neon, plain) \
    ALWAYS_INLINE type name(operand a, operand b) {          \
        RETURN_LANES(type, sse2, neon, plain);               \
    }

// clang-format off
// The same value in every lane.
UNARY_LANES(float4, float4_all, float, _mm_set1_ps(a), vdupq_n_f32(a), a)
UNARY_LANES(int4, int4_all, int32_t, _mm_set1_epi32(a), vdupq_n_s32(a), a)

// Addresses need no more alignment than a single element does.
UNARY_LANES(float4, float4_load, const float *, _mm_loadu_ps(a), vld1q_f32(a), a[i])
UNARY_LANES(int4, int4_load, const int32_t *, _mm_loadu_si128((const void *)a), vld1q_s32(a), a[i])

BINARY_LANES(float4, float4_add, float4, _mm_add_ps(a, b), vaddq_f32(a, b), a.lane[i] + b.lane[i])
BINARY_LANES(float4, float4_subtract, float4, _mm_sub_ps(a, b), vsubq_f32(a, b), a.lane[i] - b.lane[i])
BINARY_LANES(float4, float4_multiply, float4, _mm_mul_ps(a, b), vmulq_f32(a, b), a.lane[i] * b.lane[i])
BINARY_LANES(float4, float4_divide, float4, _mm_div_ps(a, b), vdivq_f32(a, b), a.lane[i] / b.lane[i])
UNARY_LANES(float4, float4_sqrt, float4, _mm_sqrt_ps(a), vsqrtq_f32(a), sqrtf(a.lane[i]))
UNARY_LANES(float4, float4_abs, float4, _mm_andnot_ps(_mm_set1_ps(-0.0F), a), vabsq_f32(a), fabsf(a.lane[i]))

// These give `b` where the two are equal or either is NaN, which NEON's own minimum and maximum do not.
BINARY_LANES(float4, float4_min, float4, _mm_min_ps(a, b), vbslq_f32(vcltq_f32(a, b), a, b), MIN(a.lane[i], b.lane[i]))
BINARY_LANES(float4, float4_max, float4, _mm_max_ps(a, b), vbslq_f32(vcgtq_f32(a, b), a, b), MAX(a.lane[i], b.lane[i]))

BINARY_LANES(mask4, float4_equal, float4,
             _mm_castps_si128(_mm_cmpeq_ps(a, b)), vreinterpretq_s32_u32(vceqq_f32(a, b)), -(a.lane[i] == b.lane[i]))
BINARY_LANES(mask4, float4_less, float4,
             _mm_castps_si128(_mm_cmplt_ps(a, b)), vreinterpretq_s32_u32(vcltq_f32(a, b)), -(a.lane[i] < b.lane[i]))

// Lanes a0 b0 a1 b1, and a2 b2 a3 b3.
BINARY_LANES(float4, float4_zip_low, float4, _mm_unpacklo_ps(a, b), vzip1q_f32(a, b), (i % 2 ? b : a).lane[i / 2])
BINARY_LANES(float4, float4_zip_high, float4, _mm_unpackhi_ps(a, b), vzip2q_f32(a, b), (i % 2 ? b : a).lane[2 + i / 2])

// Conversions of value. Truncation rounds towards zero, and needs values that fit.
UNARY_LANES(float4, float4_from_int4, int4, _mm_cvtepi32_ps(a), vcvtq_f32_s32(a), (float)a.lane[i])
UNARY_LANES(int4, float4_truncate, float4, _mm_cvttps_epi32(a), vcvtq_s32_f32(a), (int32_t)a.lane[i])

// The same bits as the other type.
UNARY_LANES(int4, float4_bits, float4, _mm_castps_si128(a), vreinterpretq_s32_f32(a), (int32_t)load_u32(&a.lane[i]))
UNARY_LANES(float4, float4_from_bits, int4, _mm_castsi128_ps(a), vreinterpretq_f32_s32(a), load_float(&a.lane[i]))

// The sum wraps around.
BINARY_LANES(int4, int4_add, int4, _mm_add_epi32(a, b), vaddq_s32(a, b), (int32_t)((uint32_t)a.lane[i] + (uint32_t)b.lane[i]))
BINARY_LANES(mask4, int4_less, int4, _mm_cmplt_epi32(a, b), vreinterpretq_s32_u32(vcltq_s32(a, b)), -(a.lane[i] < b.lane[i]))

BINARY_LANES(int4, int4_and, int4, _mm_and_si128(a, b), vandq_s32(a, b), a.lane[i] & b.lane[i])
BINARY_LANES(int4, int4_and_not, int4, _mm_andnot_si128(b, a), vbicq_s32(a, b), a.lane[i] & ~b.lane[i])
BINARY_LANES(int4, int4_or, int4, _mm_or_si128(a, b), vorrq_s32(a, b), a.lane[i] | b.lane[i])
BINARY_LANES(int4, int4_xor, int4, _mm_xor_si128(a, b), veorq_s32(a, b), a.lane[i] ^ b.lane[i])
// clang-format on

// Lanes i and j of `a`, then k and l of `b`. The four are constants, and `a` and `b` may be evaluated twice.
#ifdef HAVE_X86_KERNELS
#define FLOAT4_SHUFFLE(a, b, i, j, k, l) _mm_shuffle_ps(a, b, _MM_SHUFFLE(l, k, j, i))
#else
#define FLOAT4_SHUFFLE(a, b, i, j, k, l) \
    float4_of(float4_lane(a, i), float4_lane(a, j), float4_lane(b, k), float4_lane(b, l))
#endif
#define FLOAT4_SWIZZLE(a, i, j, k, l) FLOAT4_SHUFFLE(a, a, i, j, k, l)

ALWAYS_INLINE float4 float4_of(float x, float y, float z, float w) {
    return BY_PROCESSOR(_mm_setr_ps(x, y, z, w), vld1q_f32(((float[]){x, y, z, w})), ((float4){{x, y, z, w}}));
}

ALWAYS_INLINE int4 int4_of(int32_t x, int32_t y, int32_t z, int32_t w) {
    return BY_PROCESSOR(_mm_setr_epi32(x, y, z, w), vld1q_s32(((int32_t[]){x, y, z, w})), ((int4){{x, y, z, w}}));
}

ALWAYS_INLINE void float4_store(float *values, float4 v) {
    memcpy(values, &v, sizeof v);
}

// C allows a union to be read as any of its members, and compilers keep this one in a register.
typedef union any_lanes {
    float4 floats;
    int4 ints;
    float float_lanes[4];
    int32_t int_lanes[4];
} any_lanes;

ALWAYS_INLINE float float4_lane(float4 v, size_t lane) {
    return (any_lanes){.floats = v}.float_lanes[lane];
}

ALWAYS_INLINE int32_t int4_lane(int4 v, size_t lane) {
    return (any_lanes){.ints = v}.int_lanes[lane];
}

ALWAYS_INLINE bool mask4_all(mask4 m) {
    return BY_PROCESSOR(_mm_movemask_epi8(m) == 0xffff, vmaxvq_s32(m) != 0,
                        m.lane[0] & m.lane[1] & m.lane[2] & m.lane[3]);
}

// The rest is made of the operations above, so it needs only one body.

ALWAYS_INLINE int4 int4_select(mask4 condition, int4 if_true, int4 if_false) {
    return int4_or(int4_and(if_true, condition), int4_and_not(if_false, condition));
}

ALWAYS_INLINE float4 float4_select(mask4 condition, float4 if_true, float4 if_false) {
    return float4_from_bits(int4_select(condition, float4_bits(if_true), float4_bits(if_false)));
}

ALWAYS_INLINE float4 float4_scale(float4 v, float factor) {
    return float4_multiply(v, float4_all(factor));
}

// sum + a * b and sum + v * factor. The product is rounded first: these are never fused.
ALWAYS_INLINE float4 float4_add_product(float4 sum, float4 a, float4 b) {
    return float4_add(sum, float4_multiply(a, b));
}

ALWAYS_INLINE float4 float4_add_scaled(float4 sum, float4 v, float factor) {
    return float4_add(sum, float4_scale(v, factor));
}

// The dot product, in every lane.
ALWAYS_INLINE float4 float4_dot(float4 a, float4 b) {
    float4 products = float4_multiply(a, b), pairs = float4_add(products, FLOAT4_SWIZZLE(products, 1, 0, 3, 2));
    return float4_add(pairs, FLOAT4_SWIZZLE(pairs, 2, 3, 0, 1));
}

// A 4x4 matrix by its columns, or four vectors by their components.
typedef struct float4x4 {
    float4 x, y, z, w;
} float4x4;

ALWAYS_INLINE float4x4 float4_transpose(const float4 v[4]) {
    float4 low01 = float4_zip_low(v[0], v[1]), low23 = float4_zip_low(v[2], v[3]);
    float4 high01 = float4_zip_high(v[0], v[1]), high23 = float4_zip_high(v[2], v[3]);
    return (float4x4){FLOAT4_SHUFFLE(low01, low23, 0, 1, 0, 1), FLOAT4_SHUFFLE(low01, low23, 2, 3, 2, 3),
                      FLOAT4_SHUFFLE(high01, high23, 0, 1, 0, 1), FLOAT4_SHUFFLE(high01, high23, 2, 3, 2, 3)};
}

#endif
