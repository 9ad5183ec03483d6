// A small model in each form that ingot reads, held in memory and served through ingot_file_access.
#ifndef INGOT_TESTS_FIXTURES_H
#define INGOT_TESTS_FIXTURES_H

#include "support/document.h"

typedef struct fixture_file {
    char name[128];
    test_bytes bytes;
} fixture_file;

typedef struct fixture {
    const char *name;
    fixture_file files[32];  // The first is the one to load.
    size_t file_count;
    ingot_load_options options;

    uint64_t read_count, failing_read;  // Reads count from 1.
    int open_count;
} fixture;

// False past the last that this build can load.
bool make_fixture(fixture *made, size_t index);
void free_fixture(fixture *made);

// Takes over `bytes`.
void add_file(fixture *made, const char *name, test_bytes bytes);
ingot_file_access access_to(fixture *made);

// With the fixture's own options. Fails the test if a file is left open.
const ingot_model *try_fixture(fixture *made, ingot_host host, ingot_error *error);
uint64_t fixture_hash(fixture *made);

// Frees the model.
uint64_t take_hash(const ingot_model *model);

// Skins, morphs, clips, textures and extensions, with enough faults to bring the repairs and the report into play.
test_bytes make_rich_glb(void);

#endif
