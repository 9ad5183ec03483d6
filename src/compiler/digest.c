// One call into libcrypto, which uses the processor's SHA instructions.
#include "compiler/digest.h"

#include <openssl/evp.h>

bool ingot__digest(job *work, uint8_t digest[DIGEST_SIZE], const void *data, size_t size) {
    return EVP_Digest(data, size, digest, NULL, EVP_sha256(), NULL) == 1 ||
           FAIL(work, INGOT_ERROR_MEMORY, WHOLE_FILE, "libcrypto could not work out a SHA-256 digest");
}
