// Compiler attributes, and which vector kernels this build has.
#ifndef INGOT_BASE_COMPILER_H
#define INGOT_BASE_COMPILER_H

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define COLD __attribute__((cold))
#ifdef __MINGW32__
#define PRINTF_LIKE(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// AVX2 kernels are compiled function by function and chosen at run time. SSE2 and NEON are always there.
#if defined(__x86_64__)
#define HAVE_X86_KERNELS 1
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#elif defined(__aarch64__)
#define HAVE_NEON_KERNELS 1
#endif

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
