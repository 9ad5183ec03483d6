// KTX2 files for tests: Basis Universal from tests/image/fixtures, and containers around any texels.
#ifndef INGOT_TESTS_KTX2_H
#define INGOT_TESTS_KTX2_H

#include "ingot/texture.h"
#include "support/images.h"

// scripts/compare_basis.mjs generates these files, from pixels of its own.
test_bytes read_basis_fixture(const char *name);

typedef struct test_container {
    uint32_t vk_format, width, height;
    const void *texels;  // Of all levels, the largest first.
    size_t level_sizes[4];
    ingot_ktx2_supercompression supercompression;  // Written without compressing anything.
    const char *swizzle;
} test_container;

test_bytes make_test_container(const test_container *container);

// Fails the test in place of returning false. Free levels[0].data with free_transcoded.
ingot_gpu_texture transcode_or_fail(test_bytes file, uint32_t formats, const ingot_decode_options *options);
void free_transcoded(const ingot_gpu_texture *texture);

// The FNV-1a hash of all levels. ./dev compare-basis prints the same for three.js's RGBA8.
uint32_t hash_levels(const ingot_gpu_texture *texture);

#endif
