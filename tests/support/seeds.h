// Lets the tests' own inputs seed the fuzzers.
#ifndef INGOT_TESTS_SEEDS_H
#define INGOT_TESTS_SEEDS_H

#include <stddef.h>

// If the environment names a folder in INGOT_SEED_FOLDER, saves a small input there. See scripts/fuzz.
void keep_as_seed(const void *data, size_t size);

#endif
