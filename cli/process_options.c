// The options that name processing steps, and running those on a model that has been loaded.
#include "frame.h"

const cli_option cli_process_options[] = {
    {"--materials", "DIR",
     "Take each material's values from its JSON file here. compile writes the files that are absent; the other "
     "commands only read.",
     0},
    {"--shared-materials", "DIR", "Where materials whose names start with / are. They are never written.", 0},
    {"--optimize", NULL, "Weld equal vertices, and order triangles and vertices for the GPU's caches.", 0},
    {"--lods", "N", "Add up to N levels of detail, each with about half the triangles of the one before.", 0},
    {0}};

void cli_read_process_options(cli_call *call) {
    call->process = (ingot_process_options){.materials = cli_value(call, "--materials"),
                                            .shared_materials = cli_value(call, "--shared-materials"),
                                            .optimize = cli_flag(call, "--optimize"),
                                            .lod_count = cli_integer(call, "--lods", 0, 0, INGOT_MAX_LODS)};
}

static bool names_a_step(const cli_call *call) {
    for (const cli_option *option = cli_process_options; option->name; option++)
        if (cli_flag(call, option->name)) return true;
    return false;
}

const ingot_model *cli_process(const cli_call *call, const ingot_model *model, const ingot_load_options *load,
                               const char *path, ingot_error *error) {
    if (!model || !names_a_step(call)) return model;
    ingot_process_options options = call->process;
    options.host = load->host;
    options.observer = load->observer;
    options.source_path = path;
    const ingot_model *processed = ingot_process(model, &options, error);
    ingot_free(model);
    return processed;
}
