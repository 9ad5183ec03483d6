// The options that name processing steps, and running those on a model that has been loaded.
#include "frame.h"

const cli_option cli_process_options[] = {
    {"--materials", "DIR",
     "Take each material's values from its JSON file here. compile writes the files that are absent; the other "
     "commands only read.",
     0},
    {"--materials-per-model", NULL, "Give each model its own material files, also where names are equal.", 0},
    {"--shared-materials", "DIR", "Where materials whose names start with / are. They are never written.", 0},
    {"--optimize", NULL, "Weld equal vertices, and order triangles and vertices for the GPU's caches.", 0},
    {"--lods", "N", "Add up to N levels of detail, each with about half the triangles of the one before.", 0},
    {"--convert-gloss", NULL,
     "Convert specular-glossiness textures to metallic-roughness. render, view, and --textures bc or astc always do.",
     0},
    {"--texture-size", "N", "Shrink images to at most N texels a side.", 0},
    {"--textures", "png|jpeg|webp|bc|astc",
     "Encode images so. The last two are for artifacts: blocks with mips, ready for the GPU.", 0},
    {0}};

void cli_read_process_options(cli_call *call) {
    call->process = (ingot_process_options){.materials = cli_value(call, "--materials"),
                                            .materials_per_model = cli_flag(call, "--materials-per-model"),
                                            .shared_materials = cli_value(call, "--shared-materials"),
                                            .optimize = cli_flag(call, "--optimize"),
                                            .lod_count = cli_integer(call, "--lods", 0, 0, INGOT_MAX_LODS),
                                            .convert_gloss = cli_flag(call, "--convert-gloss"),
                                            .texture_size = cli_integer(call, "--texture-size", 0, 1, UINT32_MAX)};
    if (cli_flag(call, "--textures")) call->process.textures = INGOT_TEXTURES_PNG + cli_choice(call, "--textures", 0);
    if (call->process.materials_per_model && !call->process.materials)
        cli_usage_error(call, "--materials-per-model needs --materials DIR.");
}

static bool has_gloss_material(const ingot_model *model) {
    for (uint32_t i = 0; i < model->material_count; i++)
        if (model->materials[i].features & INGOT_FEATURE_SPECULAR_GLOSSINESS) return true;
    return false;
}

static bool names_a_step(const cli_call *call) {
    for (const cli_option *option = cli_process_options; option->name; option++)
        if (cli_flag(call, option->name)) return true;
    return false;
}

const ingot_model *cli_process(const cli_call *call, const ingot_model *model, const ingot_load_options *load,
                               const char *path, ingot_error *error) {
    if (!model) return NULL;
    ingot_process_options options = call->process;
    options.convert_gloss |= call->command->draws && has_gloss_material(model);
    if (!options.convert_gloss && !names_a_step(call)) return model;
    options.host = load->host;
    options.observer = load->observer;
    options.source_path = path;
    const ingot_model *processed = ingot_process(model, &options, error);
    ingot_free(model);
    return processed;
}
