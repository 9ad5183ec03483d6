// The SHA-256 of whole files.
#ifndef INGOT_COMPILER_DIGEST_H
#define INGOT_COMPILER_DIGEST_H

#include "artifact/format.h"

bool ingot__digest(job *work, uint8_t digest[DIGEST_SIZE], const void *data, size_t size);

#endif
