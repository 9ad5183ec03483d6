// The options that name processing steps, and running those on a model that has been loaded.
#include "clip_libraries.h"
#include "frame.h"

const cli_option cli_process_options[] = {
    {"--materials", "DIR",
     "Take each material's values from its JSON file here. compile writes the files that are absent; the other "
     "commands only read.",
     0},
    {"--materials-per-model", NULL, "Give each model its own material files, also where names are equal.", 0},
    {"--shared-materials", "DIR", "Where materials whose names start with / are. They are never written.", 0},
    {"--add-clips", "FILE", "Append this file's clips, matching its nodes and morph targets by name. May be repeated.",
     0},
    {"--retarget", NULL, "Adapt those clips to a skeleton with other proportions and other rest rotations.", 0},
    {"--prune", NULL, "Drop what no scene, skin, clip or variant uses, and merge equal meshes, materials and images.",
     0},
    {"--quantize", NULL, "Round vertex attributes and keys to values that compress well.", 0},
    {"--quantize-bits", "P,U,N", "Quantize with these bits for positions, UVs and normals. Default: 14,12,8.", 0},
    {"--drop-clips", NULL, "Leave all clips out: for a prop, or a character whose clips are held apart.", 0},
    {"--reduce-keys", NULL, "Drop the keys and constant channels that no limb would miss.", 0},
    {"--key-error", "DISTANCE", "Reduce keys, and let no limb move further than this. Default: about a millimetre.", 0},
    {"--optimize", NULL, "Weld equal vertices, and order triangles and vertices for the GPU's caches.", 0},
    {"--lods", "N", "Add up to N levels of detail, each with about half the triangles of the one before.", 0},
    {"--lod", "N", "Use level of detail N in place of the full mesh: one of the file's, or one that --lods makes.", 0},
    {"--meshlets", NULL, "Cut triangles into meshlets, with bounds and cones for culling. Only artifacts hold them.",
     0},
    {"--meshlet-size", "V,T", "Make meshlets of at most this many vertices and triangles. Default: 64,124.", 0},
    {"--convert-gloss", NULL,
     "Convert specular-glossiness textures to metallic-roughness. render, view, and --textures bc or astc always do.",
     0},
    {"--texture-size", "N", "Shrink images to at most N texels a side.", 0},
    {"--textures", "png|jpeg|webp|bc|astc",
     "Encode images so. The last two are for artifacts: blocks with mips, ready for the GPU. For XNB, bc is DXT.", 0},
    {0}};

static void read_precision_options(const cli_call *call, ingot_process_options *options) {
    double bits[3] = {0};
    bool has_bits = cli_numbers(call, "--quantize-bits", bits, 3);
    for (size_t i = 0; has_bits && i < 3; i++) {
        if (bits[i] < 4 || bits[i] > 16 || bits[i] != (uint32_t)bits[i])
            cli_usage_error(call, "--quantize-bits takes whole numbers from 4 to 16.");
    }
    options->quantize = has_bits || cli_flag(call, "--quantize");
    options->position_bits = (uint32_t)bits[0];
    options->uv_bits = (uint32_t)bits[1];
    options->normal_bits = (uint32_t)bits[2];
    options->key_error = (float)cli_number(call, "--key-error", 0);
    if (cli_flag(call, "--key-error") && options->key_error <= 0)
        cli_usage_error(call, "--key-error takes a distance above 0.");
    options->reduce_keys = options->key_error > 0 || cli_flag(call, "--reduce-keys");
}

static void read_meshlet_options(const cli_call *call, ingot_process_options *options) {
    double size[2] = {0};
    bool has_size = cli_numbers(call, "--meshlet-size", size, 2);
    if (has_size && (size[0] < 3 || size[0] > 255 || size[0] != (uint32_t)size[0] || size[1] < 4 || size[1] > 512 ||
                     size[1] != (uint32_t)size[1] || (uint32_t)size[1] % 4 != 0))
        cli_usage_error(call, "--meshlet-size takes from 3 to 255 vertices, and a multiple of 4 up to 512 triangles.");
    options->meshlets = has_size || cli_flag(call, "--meshlets");
    options->meshlet_vertices = (uint32_t)size[0];
    options->meshlet_triangles = (uint32_t)size[1];
}

void cli_read_process_options(cli_call *call) {
    call->process = (ingot_process_options){.materials = cli_value(call, "--materials"),
                                            .materials_per_model = cli_flag(call, "--materials-per-model"),
                                            .shared_materials = cli_value(call, "--shared-materials"),
                                            .prune = cli_flag(call, "--prune"),
                                            .drop_clips = cli_flag(call, "--drop-clips"),
                                            .optimize = cli_flag(call, "--optimize"),
                                            .lod_count = cli_integer(call, "--lods", 0, 0, INGOT_MAX_LODS),
                                            .lod = cli_integer(call, "--lod", 0, 0, INGOT_MAX_LODS),
                                            .convert_gloss = cli_flag(call, "--convert-gloss"),
                                            .texture_size = cli_integer(call, "--texture-size", 0, 1, UINT32_MAX)};
    read_precision_options(call, &call->process);
    read_meshlet_options(call, &call->process);
    if (cli_flag(call, "--ship"))
        call->process.prune = call->process.optimize = call->process.quantize = call->process.reduce_keys = true;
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
    return cli_flag(call, "--ship");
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
    for (size_t i = 0; load->observer.seen && cli_clip_library_file(i); i++)
        load->observer.seen(load->observer.user, cli_clip_library_file(i), NULL, 0);
    const ingot_model *processed = ingot_process(model, &options, error);
    ingot_free(model);
    return processed;
}
