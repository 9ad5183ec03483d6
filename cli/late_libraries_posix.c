// Opens two shared libraries only when they are first called. Linking libavif, with its AV1 codecs, and libcrypto would
// make up more than half of the program's start, and most commands use neither. CMakeLists.txt names their files.
#include "cli.h"

#if defined(LATE_AVIF) || defined(LATE_CRYPTO)
#include <dlfcn.h>
#include <string.h>

// A missing library ends the program, as it would have at its start.
static void find_late_function(void *pointer, const char *library, const char *name) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL), *function = handle ? dlsym(handle, name) : NULL;
    if (!function) _Exit(cli_fail("%s", dlerror()));
    memcpy(pointer, (void *)&function, sizeof function);
}

// Defines a function of the library's. `call` is a statement that calls `late`.
#define LATE_FUNCTION(library, type, name, parameters, call) \
    type name parameters {                                   \
        type(*late) parameters;                              \
        find_late_function((void *)&late, library, #name);   \
        call;                                                \
    }
#endif

// clang-format off
#ifdef LATE_AVIF
#include <avif/avif.h>

LATE_FUNCTION(LATE_AVIF, avifDecoder *, avifDecoderCreate, (void), return late())
LATE_FUNCTION(LATE_AVIF, void, avifDecoderDestroy, (avifDecoder *decoder), late(decoder))
LATE_FUNCTION(LATE_AVIF, avifResult, avifDecoderSetIOMemory, (avifDecoder *decoder, const uint8_t *data, size_t size),
              return late(decoder, data, size))
LATE_FUNCTION(LATE_AVIF, avifResult, avifDecoderParse, (avifDecoder *decoder), return late(decoder))
LATE_FUNCTION(LATE_AVIF, avifResult, avifDecoderNextImage, (avifDecoder *decoder), return late(decoder))
LATE_FUNCTION(LATE_AVIF, void, avifRGBImageSetDefaults, (avifRGBImage *rgb, const avifImage *image), late(rgb, image))
LATE_FUNCTION(LATE_AVIF, avifResult, avifImageYUVToRGB, (const avifImage *image, avifRGBImage *rgb),
              return late(image, rgb))
LATE_FUNCTION(LATE_AVIF, const char *, avifResultToString, (avifResult result), return late(result))
#endif

#ifdef LATE_CRYPTO
#include <openssl/evp.h>

LATE_FUNCTION(LATE_CRYPTO, const EVP_MD *, EVP_sha256, (void), return late())
LATE_FUNCTION(LATE_CRYPTO, int, EVP_Digest,
              (const void *data, size_t count, unsigned char *md, unsigned int *size, const EVP_MD *type, ENGINE *impl),
              return late(data, count, md, size, type, impl))
#endif
// clang-format on
