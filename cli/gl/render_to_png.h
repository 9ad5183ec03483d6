// One picture or turntable of one or more files, from loading them to writing the PNGs.
#ifndef INGOT_CLI_GL_RENDER_TO_PNG_H
#define INGOT_CLI_GL_RENDER_TO_PNG_H

#include "gl/picture.h"
#include "inputs.h"

typedef struct render_setup {
    const cli_call *call;
    picture settings;
    uint32_t view_count;  // Of a turntable; else 0.
    bool is_traced;
    bool names_pictures;   // On standard output, unless there is --json.
    bool has_many_models;  // --clip and --variant then pass over a model that has none.
    bool is_quiet;         // Only failures are printed: no warnings, and nothing about what is not drawn.
    ingot_gl *gl;
    cli_inputs *inputs;  // Each picture adds its own, and replaces none of them.
} render_setup;

// On failure prints the error and returns false.
bool render_to_png(const render_setup *setup, const char *const *paths, uint32_t count, const char *output);

#endif
