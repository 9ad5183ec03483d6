#include "support/seeds.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/atomic.h"

enum {
    LARGEST_SEED = 32 << 10,
    MOST_SEEDS = 1000  // From one program: a sweep has thousands that are nearly the same.
};

void keep_as_seed(const void *data, size_t size) {
    static shared_number count;
    const char *folder = getenv("INGOT_SEED_FOLDER");
    if (!folder || !data || size == 0 || size > LARGEST_SEED || shared_add(&count, 1) >= MOST_SEEDS) return;
    uint64_t hash = 0xcbf29ce484222325U;  // FNV-1a
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3U;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%016" PRIx64, folder, hash);
    FILE *file = fopen(path, "wb");
    if (!file) return;
    (void)fwrite(data, 1, size, file);
    (void)fclose(file);
}
