// The one place that asks the processor which instructions it has. Tests replace this file to see who asks.
#include "base/compiler.h"

bool ingot__use_vectors(bool portable) {
#if defined(HAVE_X86_KERNELS)
    return !portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#elif defined(HAVE_NEON_KERNELS)
    return !portable;
#else
    (void)portable;
    return false;
#endif
}
