// SHA-256, from libcrypto.
#ifndef INGOT_COMPILER_SHA256_H
#define INGOT_COMPILER_SHA256_H

#include "artifact/format.h"

bool ingot__sha256(job *work, uint8_t digest[DIGEST_SIZE], const void *data, size_t size);

#endif
