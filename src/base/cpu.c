// The one place that asks the processor which instructions it has. Tests replace this file to see who asks.
#include "base/atomic.h"

#if defined(HAVE_X86_KERNELS)

// __builtin_cpu_supports would be shorter, but it needs a runtime library that clang-cl and zig do not link.
enum {
    CPUID_EAX,
    CPUID_EBX,
    CPUID_ECX,
    CPUID_EDX
};

static int read_cpuid(int leaf, int result) {
    int values[4];
#if defined(_MSC_VER)
    __cpuidex(values, leaf, 0);
#else
    __asm__("cpuid" : "=a"(values[0]), "=b"(values[1]), "=c"(values[2]), "=d"(values[3]) : "a"(leaf), "c"(0));
#endif
    return values[result];
}

// Whether the system saves the wide registers when it switches threads, as bits 1 and 2 of XCR0 tell.
static bool system_saves_wide_registers(void) {
#if defined(_MSC_VER)
    uint32_t saved = (uint32_t)_xgetbv(0);
#else
    uint32_t saved;
    __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
#endif
    return (saved & 6) == 6;
}

static bool ask_for_avx2(void) {
    const int xgetbv_and_avx = 1 << 27 | 1 << 28, avx2_and_bmi2 = 1 << 5 | 1 << 8;
    return read_cpuid(0, CPUID_EAX) >= 7 && (read_cpuid(1, CPUID_ECX) & xgetbv_and_avx) == xgetbv_and_avx &&
           system_saves_wide_registers() && (read_cpuid(7, CPUID_EBX) & avx2_and_bmi2) == avx2_and_bmi2;
}

// In a virtual machine, asking takes longer than posing a skeleton, so the answer is kept.
static bool has_vector_unit(void) {
    static shared_number answer;  // 1 for yes, -1 for no.
    if (shared_peek(&answer) == 0) shared_set(&answer, ask_for_avx2() ? 1 : -1);
    return shared_peek(&answer) > 0;
}

#else

static bool has_vector_unit(void) {
#if defined(HAVE_NEON_KERNELS)
    return true;
#else
    return false;
#endif
}

#endif

bool ingot__use_vectors(bool portable) {
    return !portable && has_vector_unit();
}
