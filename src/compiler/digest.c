// SHA-256 from the system's own library, or else from libcrypto. Each uses the processor's SHA instructions.
#include "compiler/digest.h"

// The first two take lengths of 32 bits.
#define DIGEST_PIECE ((size_t)1 << 30)

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <windows.h>
// Only after windows.h.
#include <bcrypt.h>

static bool system_sha256(uint8_t digest[DIGEST_SIZE], const uint8_t *bytes, size_t size) {
    BCRYPT_ALG_HANDLE algorithm;
    BCRYPT_HASH_HANDLE hash;
    if (BCryptOpenAlgorithmProvider(&algorithm, BCRYPT_SHA256_ALGORITHM, NULL, 0) < 0) return false;
    bool is_good = BCryptCreateHash(algorithm, &hash, NULL, 0, NULL, 0, 0) >= 0;
    if (is_good) {
        for (size_t at = 0; is_good && at < size; at += DIGEST_PIECE)
            is_good =
                BCryptHashData(hash, (PUCHAR)(uintptr_t)(bytes + at), (ULONG)MIN(size - at, DIGEST_PIECE), 0) >= 0;
        is_good = is_good && BCryptFinishHash(hash, digest, DIGEST_SIZE, 0) >= 0;
        BCryptDestroyHash(hash);
    }
    BCryptCloseAlgorithmProvider(algorithm, 0);
    return is_good;
}

#elif defined(__APPLE__)

#include <CommonCrypto/CommonDigest.h>

static bool system_sha256(uint8_t digest[DIGEST_SIZE], const uint8_t *bytes, size_t size) {
    CC_SHA256_CTX state;
    CC_SHA256_Init(&state);
    for (size_t at = 0; at < size; at += DIGEST_PIECE)
        CC_SHA256_Update(&state, bytes + at, (CC_LONG)MIN(size - at, DIGEST_PIECE));
    return CC_SHA256_Final(digest, &state) == 1;
}

#else

#include <openssl/evp.h>

static bool system_sha256(uint8_t digest[DIGEST_SIZE], const uint8_t *bytes, size_t size) {
    return EVP_Digest(bytes, size, digest, NULL, EVP_sha256(), NULL) == 1;
}

#endif

bool ingot__digest(job *work, uint8_t digest[DIGEST_SIZE], const void *data, size_t size) {
    return system_sha256(digest, data, size) ||
           FAIL(work, INGOT_ERROR_MEMORY, WHOLE_FILE, "the system could not work out a SHA-256 digest");
}
