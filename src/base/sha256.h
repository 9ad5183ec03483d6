// SHA-256 after FIPS 180-4, for short texts. The names of material files hold such digests, and the core links no
// cryptographic library; the compiler hashes whole files with the system's, which is several times as fast.
#ifndef INGOT_BASE_SHA256_H
#define INGOT_BASE_SHA256_H

#include <stddef.h>
#include <stdint.h>

void ingot__sha256(uint8_t digest[32], const void *data, size_t size);

#endif
