// Files in memory, for loading CNJ without a disk, and the comparison of a model with its CNJ read back.
#ifndef INGOT_TESTS_CNJ_TESTING_H
#define INGOT_TESTS_CNJ_TESTING_H

#include "ingot/cnj.h"
#include "support/testing.h"

// The file of that name, or NULL.
const ingot_cnj_file *find_cnj_file(const ingot_cnj *cnj, const char *name);
ingot_file_access cnj_file_access(const ingot_cnj *cnj);

// These two fail the test if the call fails. The files' names begin with "model".
const ingot_cnj *convert_to_cnj(const ingot_model *model);
const ingot_model *load_cnj(const ingot_cnj *cnj, const char *name);

// A terminated copy, for free().
char *cnj_text(const ingot_cnj *cnj, const char *name);

// Fails the test unless each primitive is placed alike, and has the same corners at rest and along every clip, save
// where the report declares a loss. Returns how many comparisons the report excused.
uint32_t check_round_trip(const ingot_model *model, const ingot_cnj *cnj, const char *label);

#endif
