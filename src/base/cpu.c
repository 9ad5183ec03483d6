// The one place that asks the processor which instructions it has. Tests replace this file to see who asks.
#include "base/atomic.h"

#if defined(HAVE_X86_KERNELS) && defined(_MSC_VER)

// The system must also save the wide registers when it switches threads, as bits 1 and 2 of XCR0 tell.
static bool ask_for_avx2(void) {
    const int system_saves_state = 1 << 27, avx = 1 << 28, avx2 = 1 << 5, bmi2 = 1 << 8;
    int highest[4], basic[4], extended[4];  // EAX, EBX, ECX and EDX.
    __cpuid(highest, 0);
    if (highest[0] < 7) return false;
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    return (basic[2] & system_saves_state) && (basic[2] & avx) && (_xgetbv(0) & 6) == 6 && (extended[1] & avx2) &&
           (extended[1] & bmi2);
}

// In a virtual machine, asking takes longer than posing a skeleton, so the answer is kept, as gcc's runtime keeps its.
static bool has_vector_unit(void) {
    static shared_number answer;  // 1 for yes, -1 for no.
    if (shared_peek(&answer) == 0) shared_set(&answer, ask_for_avx2() ? 1 : -1);
    return shared_peek(&answer) > 0;
}

#else

static bool has_vector_unit(void) {
#if defined(HAVE_X86_KERNELS)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#elif defined(HAVE_NEON_KERNELS)
    return true;
#else
    return false;
#endif
}

#endif

bool ingot__use_vectors(bool portable) {
    return !portable && has_vector_unit();
}
