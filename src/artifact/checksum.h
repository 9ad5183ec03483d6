// XXH3, with the widest instructions that the processor has.
#ifndef INGOT_ARTIFACT_CHECKSUM_H
#define INGOT_ARTIFACT_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

#ifdef HAVE_X86_KERNELS
uint64_t ingot__xxh3_avx2(const void *data, size_t size);
#endif

#endif
