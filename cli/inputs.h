// The files that loads have read, so that no output replaces one of them.
#ifndef INGOT_CLI_INPUTS_H
#define INGOT_CLI_INPUTS_H

#include "cli.h"

typedef struct cli_input cli_input;

// Start with all zero.
typedef struct cli_inputs {
    cli_input *files;
    size_t count;
    uint64_t bytes;  // Of all that were read.
} cli_inputs;

// cli_load, which also notes the model's files. `path` must outlive `inputs`.
const ingot_model *cli_load_noting(cli_inputs *inputs, const cli_call *call, const char *path);
// Only notes them, and prints nothing. Of a model that is refused, those that were read until then.
void cli_note_inputs(cli_inputs *inputs, const cli_call *call, const char *path);
// Notes a model's own file, without reading it.
void cli_note_model_file(cli_inputs *inputs, const char *path);
// The model that reads this file, under any name; else NULL.
const char *cli_reader_of(const cli_inputs *inputs, const char *path);
// False, with a message printed, if writing `output` would replace an input.
bool cli_spares_inputs(const cli_inputs *inputs, const char *output);
void cli_free_inputs(cli_inputs *inputs);

#endif
