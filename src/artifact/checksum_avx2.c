// XXH3 for AVX2. xxHash chooses its instructions as it is compiled, so this form needs a file of its own.
#include "artifact/format.h"

#ifdef HAVE_X86_KERNELS
#include <immintrin.h>
#include <stdlib.h>
#include <string.h>

BEGIN_AVX2

#define XXH_INLINE_ALL
#define XXH_VECTOR XXH_AVX2
#include <xxhash.h>

uint64_t ingot__xxh3_avx2(const void *data, size_t size) {
    return XXH3_64bits(data, size);
}

END_AVX2
#endif
