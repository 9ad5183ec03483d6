// astcenc's shared library exports C functions, but its header is C++, so the few that ingot needs are declared here.
// The build takes only a shared library, and one whose astcenc_context_alloc has these parameters.
// They are in base/ because the program, which opens the library late, needs them too.
#ifndef INGOT_BASE_ASTCENC_FUNCTIONS_H
#define INGOT_BASE_ASTCENC_FUNCTIONS_H

#include <stddef.h>
#include <stdint.h>

// The library fills this in and reads it. Its fields change from version to version, and take about 120 bytes.
typedef struct astcenc_config {
    uint64_t opaque[128];
} astcenc_config;

typedef struct astcenc_context astcenc_context;

typedef struct astcenc_image {
    unsigned width, height, depth;
    int data_type;
    const void *const *slices;
} astcenc_image;

int astcenc_config_init(int profile, unsigned block_width, unsigned block_height, unsigned block_depth, float quality,
                        unsigned flags, astcenc_config *config);
int astcenc_context_alloc(const astcenc_config *config, unsigned thread_count, astcenc_context **context);
int astcenc_compress_image(astcenc_context *context, astcenc_image *image, const int swizzle[4], uint8_t *blocks,
                           size_t size, unsigned thread);
int astcenc_decompress_image(astcenc_context *context, const uint8_t *blocks, size_t size, astcenc_image *image,
                             const int swizzle[4], unsigned thread);
void astcenc_context_free(astcenc_context *context);
const char *astcenc_get_error_string(int status);

#endif
