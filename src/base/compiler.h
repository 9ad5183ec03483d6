// Names for what depends on the compiler, and which vector kernels this build has. Nearly every file includes this, so
// it also brings assert().
#ifndef INGOT_BASE_COMPILER_H
#define INGOT_BASE_COMPILER_H

#include <assert.h>
#include <stdbool.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define COLD __attribute__((cold))
#define PREFETCH(address) __builtin_prefetch(address)
// Goes before a `for` of at most 16 rounds, so that the arrays that it indexes can stay in registers.
#define UNROLLED _Pragma("GCC unroll 16")
// The zero bits below the lowest set bit, and above the highest of 32. The value must not be zero.
#define TRAILING_ZEROS(value) ((unsigned)__builtin_ctzll(value))
#define LEADING_ZEROS_32(value) ((unsigned)__builtin_clz(value))
#ifdef __MINGW32__
#define PRINTF_LIKE(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// AVX2 kernels are compiled function by function and chosen at run time. SSE2 and NEON are always there.
// INGOT_PLAIN_C leaves out all three, as on a processor or a compiler that has none of them.
#if defined(__x86_64__) && !defined(__TINYC__) && !defined(INGOT_PLAIN_C)
#define HAVE_X86_KERNELS 1
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define TARGET_AVX2
#if defined(__aarch64__) && !defined(__TINYC__) && !defined(INGOT_PLAIN_C)
#define HAVE_NEON_KERNELS 1
#endif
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

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "ingot uses glTF's little-endian data in place, and needs a little-endian processor"
#endif

#endif
