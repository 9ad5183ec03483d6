// What the fuzz targets share. A broken promise aborts, which libFuzzer takes for a find.
#ifndef INGOT_FUZZ_FUZZING_H
#define INGOT_FUZZ_FUZZING_H

#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "support/images.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *child, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

#define REQUIRE(condition) ((condition) ? (void)0 : report_find(#condition, __FILE__, __LINE__))
_Noreturn void report_find(const char *what, const char *file, int line);

void require_success(const ingot_error *error, const char *what);

// A failure has a code and a message, in UTF-8, and a success has neither.
void check_outcome(bool succeeded, const ingot_error *error);

// Limits that keep every input quick.
ingot_load_options small_limits(void);

// Loads the bytes. If they load, the model must keep its invariants, be the same by another route through the
// loader and through an artifact, and be safe to pose and to ship.
void check_loading(const void *data, size_t size, const ingot_load_options *options);

// The model's artifact must open with the same hash.
void check_artifact(const ingot_model *model, bool compress);

// Written as glTF, plain or after the steps of --ship as the bits of `choices` say, the model must load again, with
// all its triangles and clips.
void check_shipping(const ingot_model *model, uint64_t choices);

// Loads the bytes as a model's texture, which must never fail the model, and decodes them.
void check_as_texture(const void *data, size_t size);

#endif
