// One picture of one or more files, from loading them to writing the PNG.
#ifndef INGOT_CLI_GL_RENDER_TO_PNG_H
#define INGOT_CLI_GL_RENDER_TO_PNG_H

#include "gl/picture.h"
#include "inputs.h"

typedef struct studio {
    const cli_call *call;
    picture settings;
    bool is_traced;
    bool has_many_models;  // --clip and --variant then pass over a model that has none.
    ingot_gl *gl;
    cli_inputs *inputs;  // Each shot adds its own, and replaces none of them.
} studio;

// On failure prints the error and returns false.
bool take_shot(const studio *setup, const char *const *paths, uint32_t count, const char *output);

#endif
