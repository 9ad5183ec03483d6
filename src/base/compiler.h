// Names for what depends on the compiler, and which vector kernels this build has. There is a branch for MSVC (and
// clang-cl), one for gcc and clang, and one in plain C11 for any other compiler. Nearly every file includes this, so it
// also sets the rules for floating point, and brings assert().
#ifndef INGOT_BASE_COMPILER_H
#define INGOT_BASE_COMPILER_H

#if defined(_MSC_VER) && !defined(__STDC_VERSION__) && !defined(__cplusplus)
#error "ingot is C11: compile it with /std:c11 or /std:c17"
#endif
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "ingot uses glTF's little-endian data in place, and needs a little-endian processor"
#endif
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "ingot must see NaN and infinity to repair them: add -fno-fast-math (clang-cl: /fp:precise) for its files"
#endif

// A fused multiply-add would make results depend on the processor. These stand here rather than among the build's
// flags, so that they hold however the source is compiled.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma float_control(precise, on)
#pragma fp_contract(off)
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
// gcc 12 can reorder the stores of a loop that assigns compound literals, so that zeros overwrite the values.
#pragma GCC optimize("no-tree-loop-distribution")
// When it vectorises straight code, it fuses in spite of being told not to.
#if defined(__FMA__) || defined(__FMA4__) || defined(__AVX512F__) || defined(__ARM_FEATURE_COMPLEX)
#pragma GCC optimize("no-tree-slp-vectorize")
#endif
#endif

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

// Each branch defines these:
//
//   LIKELY, UNLIKELY, COLD, PREFETCH   Hints.
//   ALWAYS_INLINE, NEVER_INLINE        The first includes `static`.
//   UNROLLED                           Before a `for` of at most 16 rounds, so that its arrays can stay in registers.
//   MAY_BE_UNUSED                      Before a parameter.
//   PRINTF_LIKE(index)                 Before a function whose parameter of that number is a format.
//   TRAILING_ZEROS, LEADING_ZEROS_32   The zero bits below the lowest set bit of 64, and above the highest of 32. The
//                                      value must not be zero.
#if defined(_MSC_VER)

#include <intrin.h>

// Visual Studio's default of /sdl makes errors of these: negating an unsigned number, a pointer that only seems to be
// unset, and the string functions of standard C.
#pragma warning(disable : 4146 4703 4996)

#define LIKELY(condition) (!!(condition))
#define UNLIKELY(condition) (!!(condition))
#define COLD
#ifdef _M_X64
#define PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define PREFETCH(address) ((void)(address))
#endif
#define ALWAYS_INLINE static __forceinline
#define NEVER_INLINE __declspec(noinline)
#define UNROLLED
#define MAY_BE_UNUSED
#define PRINTF_LIKE(index)
#define TRAILING_ZEROS(value) scan_bits_forward(value)
#define LEADING_ZEROS_32(value) (31 - scan_bits_backward(value))

ALWAYS_INLINE unsigned scan_bits_forward(uint64_t value) {
    unsigned long index;
#ifdef _WIN64
    _BitScanForward64(&index, value);
#else
    if (_BitScanForward(&index, (unsigned long)value)) return index;
    _BitScanForward(&index, (unsigned long)(value >> 32));
    index += 32;
#endif
    return index;
}

ALWAYS_INLINE unsigned scan_bits_backward(uint32_t value) {
    unsigned long index;
    _BitScanReverse(&index, value);
    return index;
}

#elif defined(__GNUC__)

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COLD __attribute__((cold))
#define PREFETCH(address) __builtin_prefetch(address)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define UNROLLED _Pragma("GCC unroll 16")
#define MAY_BE_UNUSED __attribute__((unused))
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#endif
#define TRAILING_ZEROS(value) ((unsigned)__builtin_ctzll(value))
#define LEADING_ZEROS_32(value) ((unsigned)__builtin_clz(value))

#else

#define LIKELY(condition) (!!(condition))
#define UNLIKELY(condition) (!!(condition))
#define COLD
#define PREFETCH(address) ((void)(address))
#define ALWAYS_INLINE static inline
#define NEVER_INLINE
#define UNROLLED
#define MAY_BE_UNUSED
#define PRINTF_LIKE(index)
#define TRAILING_ZEROS(value) count_trailing_zeros(value)
#define LEADING_ZEROS_32(value) count_leading_zeros(value)

static inline unsigned count_trailing_zeros(uint64_t value) {
    unsigned count = 0;
    for (unsigned step = 32; step > 0; step /= 2) {
        if (value << (64 - count - step) == 0) count += step;
    }
    return count;
}

static inline unsigned count_leading_zeros(uint32_t value) {
    unsigned count = 0;
    for (unsigned step = 16; step > 0; step /= 2) {
        if (value >> (32 - count - step) == 0) count += step;
    }
    return count;
}

#endif

// For a function that is large until its constant arguments are folded away. Without optimisation nothing would be, and
// each copy would take seconds to compile. MSVC does not say whether it optimises, but inlines nothing unless it does.
#if (defined(__OPTIMIZE__) || (defined(_MSC_VER) && !defined(__clang__))) && !defined(INGOT_STRESS)
#define FOLDED ALWAYS_INLINE
#else
#define FOLDED static inline
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// AVX2 kernels are compiled function by function and chosen at run time. SSE2 and NEON are always there.
// INGOT_PLAIN_C leaves out all three, as on a processor or a compiler that has none of them.
#if !defined(INGOT_PLAIN_C) && (defined(__GNUC__) || defined(_MSC_VER))
#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)
#define HAVE_X86_KERNELS 1
#elif defined(__aarch64__)
#define HAVE_NEON_KERNELS 1
#endif
#endif

// TARGET_AVX2 goes before a function that uses AVX2. BEGIN_AVX2 and END_AVX2 enclose a library's header whose functions
// do. MSVC needs neither: it allows any intrinsic anywhere.
#if defined(HAVE_X86_KERNELS) && defined(__clang__)
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define BEGIN_AVX2 _Pragma("clang attribute push(__attribute__((target(\"avx2\"))), apply_to = function)")
#define END_AVX2 _Pragma("clang attribute pop")
#elif defined(HAVE_X86_KERNELS) && defined(__GNUC__)
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define BEGIN_AVX2 _Pragma("GCC push_options") _Pragma("GCC target(\"avx2\")")
#define END_AVX2 _Pragma("GCC pop_options")
#else
#define TARGET_AVX2
#define BEGIN_AVX2
#define END_AVX2
#endif

// clang-cl's <immintrin.h> leaves out the instructions that the whole file may not use. Each of these needs the last.
#if defined(HAVE_X86_KERNELS) && defined(__clang__) && defined(_MSC_VER)
#include <smmintrin.h>

#include <avxintrin.h>

#include <avx2intrin.h>
#endif

// Whether to run the vector kernels: the caller allows it, and the processor has AVX2 or NEON. A job keeps the answer.
bool ingot__use_vectors(bool portable);

// A size at which the code changes its method. Stress builds take the second value, so that small test files reach
// the paths meant for large ones.
#ifdef INGOT_STRESS
#define THRESHOLD(normal, stressed) (stressed)
#else
#define THRESHOLD(normal, stressed) (normal)
#endif

#endif
