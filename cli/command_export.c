// ingot export: a model in another format.
#include <string.h>

#include "cli.h"
#include "export/gltf.h"
#include "export/obj.h"
#include "ingot/xna.h"
#include "publish.h"
#include "warnings.h"

// A line for each Model on standard output, and its warnings on standard error.
static void print_models(const ingot_cnj *cnj, const char *folder) {
    for (uint32_t i = 0; i < cnj->file_count; i++) {
        const ingot_cnj_file *file = &cnj->files[i];
        if (file->kind == INGOT_CNJ_MODEL) cli_line(stdout, CLI_PLAIN, "%s%s", folder, file->name);
        cli_print_warnings(file->name, &file->report);
    }
}

static bool spares_inputs(const cli_inputs *inputs, const ingot_cnj *cnj, const char *folder) {
    bool is_spared = true;
    for (const ingot_cnj_file *file = cnj->files; is_spared && file < cnj->files + cnj->file_count; file++) {
        is_spared = cli_file_spares_inputs(inputs, folder, &(output_file){file->name, file->data, .size = file->size});
    }
    return is_spared;
}

static const ingot_cnj *convert_for_xna(const cli_call *call, const ingot_model *model, const char *name,
                                        const ingot_cnj_options *options, ingot_error *error) {
    const char *path = cli_required_value(call, "--output");
    if (cli_has_extension(path, ".cnj")) return ingot_cnj_convert(model, name, options, error);
    if (cli_has_extension(path, ".cnb")) return ingot_cnb_convert(model, name, options, error);
    ingot_xnb_options xnb = {.host = options->host,
                             .memory_limit = options->memory_limit,
                             .output_bytes = options->output_bytes,
                             .dxt = call->process.textures == INGOT_TEXTURES_BC};
    return ingot_xnb_convert(model, name, &xnb, error);
}

static int write_xna(const cli_call *call, cli_inputs *inputs, const char *source, const char *folder,
                     const char *name) {
    // XNB's writer encodes its own blocks, from the source's texels.
    cli_call loading = *call;
    if (call->process.textures == INGOT_TEXTURES_BC && cli_has_extension(cli_required_value(call, "--output"), ".xnb"))
        loading.process.textures = INGOT_TEXTURES_KEEP;
    const ingot_model *model = cli_load_noting(inputs, &loading, source);
    if (!model) return CLI_FAILED;
    ingot_error error;
    ingot_cnj_options options = {.host = call->load.host,
                                 .memory_limit = call->load.limits.memory,
                                 .output_bytes = cli_limit(call, "--max-output-bytes")};
    options.host.progress = cli_progress_hook();
    const ingot_cnj *cnj = convert_for_xna(call, model, name, &options, &error);
    ingot_free(model);
    if (!cnj) return cli_print_error(source, &error);
    int status = spares_inputs(inputs, cnj, folder) ? CLI_DONE : CLI_FAILED;
    cli_defer_interruptions();
    bool is_lost = status == CLI_DONE && !ingot_cnj_save(cnj, folder, &options.host, &error);
    cli_allow_interruptions();
    if (is_lost) status = cli_print_error(*folder ? folder : ".", &error);
    if (status == CLI_DONE) print_models(cnj, folder);
    ingot_cnj_free(cnj);
    return status;
}

// CNJ, CNB or XNB.
static int export_xna(const cli_call *call, const char *source, const char *path) {
    if (cli_value(call, "--clip") || cli_value(call, "--time"))
        cli_usage_error(call, "--clip and --time pose an OBJ; CNJ and CNB keep every clip, and XNB is at rest");
    if (call->process.textures >= INGOT_TEXTURES_BC && cli_has_extension(path, ".cnb"))
        cli_usage_error(call, "CNA uploads only RGBA8 from CNB, so it takes neither --textures bc nor astc");
    if (call->process.textures == INGOT_TEXTURES_ASTC && cli_has_extension(path, ".xnb"))
        cli_usage_error(call, "XNB has no ASTC; --textures bc gives it DXT");
    char *folder = cli_folder_of(path);
    const char *file = path + strlen(folder);
    char *name = cli_format("%.*s", (int)(strlen(file) - strlen(".cnj")), file);
    cli_inputs inputs = {0};
    int status = write_xna(call, &inputs, source, folder, name);
    cli_free_inputs(&inputs);
    free(name);
    free(folder);
    return status;
}

static int export_gltf(const cli_call *call, const char *source, const char *path) {
    if (cli_value(call, "--clip") || cli_value(call, "--time"))
        cli_usage_error(call, "--clip and --time pose an OBJ; glTF keeps every clip");
    if (call->process.textures >= INGOT_TEXTURES_BC)
        cli_usage_error(call, "--textures bc and astc are for artifacts; glTF takes png, jpeg or webp");
    bool is_named = cli_has_extension(path, ".glb") || cli_has_extension(path, ".gltf");
    if (!cli_is_folder(source) && !cli_flag(call, "--format")) return export_gltf_file(call, source, path);
    if (is_named || !*path) cli_usage_error(call, "with a folder or with --format, the output is a folder");
    return export_gltf_folder(call, source, path, cli_choice(call, "--format", 0) == 0 ? ".glb" : ".gltf");
}

static int run(const cli_call *call) {
    const char *source = call->operands[0], *path = cli_required_value(call, "--output");
    if ((cli_flag(call, "--mtl") || cli_flag(call, "--vertex-colors")) &&
        (cli_flag(call, "--format") || !cli_has_extension(path, ".obj")))
        cli_usage_error(call, "--mtl and --vertex-colors are for .obj");
    if (cli_flag(call, "--format") || cli_has_extension(path, ".glb") || cli_has_extension(path, ".gltf"))
        return export_gltf(call, source, path);
    if (cli_flag(call, "--compress") || cli_flag(call, "--ship") || cli_flag(call, "--keep-generated"))
        cli_usage_error(call, "--compress, --ship and --keep-generated are for .glb and .gltf");
    if (call->process.meshlets)
        cli_line(stderr, CLI_YELLOW, "%s: meshlets are left out; only an artifact holds them", path);
    if (cli_has_extension(path, ".cnj") || cli_has_extension(path, ".cnb") || cli_has_extension(path, ".xnb"))
        return export_xna(call, source, path);
    if (!cli_has_extension(path, ".obj"))
        cli_usage_error(call,
                        "the output's name must end in .glb, .gltf, .obj, .cnj, .cnb or .xnb; a folder needs --format");
    return export_obj(call, source, path);
}

const cli_command command_export = {
    .name = "export",
    .usage = "FILE -o OUT.glb|OUT.gltf\n"
             "DIR -o DIR --format glb|gltf\n"
             "FILE -o OUT.obj [--mtl] [--clip N|NAME --time T]\n"
             "FILE -o DIR/NAME.cnj|NAME.cnb|NAME.xnb",
    .summary = "Write a model as glTF, OBJ, CNJ, CNB or XNB",
    .description = "glTF holds the whole model with its repairs, in glTF's own axes. A .gltf has its buffer and its "
                   "images beside it. "
                   "For a folder, every model below it is written, and a bad file does not stop the rest.\n"
                   "The OBJ holds the visible instances in world space, morphed and skinned: at rest, or at one moment "
                   "of a clip. Every face is counter-clockwise from its front, also where an instance is mirrored.\n"
                   "CNJ is a descriptor for each skin and one for the meshes without a skin, with their sidecars, "
                   "textures and clips beside them. "
                   "Every file's name begins with NAME. The descriptors' paths are printed, and a warning for whatever "
                   "CNJ could not hold. CNB is the same with one binary file for each descriptor and each texture.\n"
                   "XNB, for FNA and MonoGame, is a Model at rest with stock effects, and a file for each texture. "
                   "--textures bc makes those DXT.\n"
                   "The import's warnings go to standard error. An export that would change a file of the source is "
                   "refused, and writes nothing.",
    .examples = "ingot export broken.gltf -o repaired.glb\n"
                "ingot export art -o site/models --format glb --ship\n"
                "ingot export fox.glb -o fox.obj --mtl\n"
                "ingot export fox.glb -o stride.obj --clip Run --time 0.4\n"
                "ingot export fox.glb -o content/fox.cnj --unit-scale 0.01\n"
                "ingot export fox.glb -o Content/fox.xnb --textures bc",
    .options =
        (const cli_option[]){
            {"--output", "FILE", "The file to write. Its extension chooses the format.", 'o'},
            {"--format", "glb|gltf", "Write each model in this format, into the folder that --output names.", 0},
            {"--compress", NULL, "Compress glTF's geometry and keys without loss, and print the sizes.", 0},
            {"--ship", NULL, "Make glTF small: --prune --optimize --quantize --reduce-keys --compress.", 0},
            {"--keep-generated", NULL, "Also write the flat normals and the tangents that ingot made into glTF.", 0},
            {"--mtl", NULL, "Also write the OBJ's materials as OUT.mtl, with their images beside it.", 0},
            {"--vertex-colors", NULL, "Also write vertex colours into the OBJ, for a reader that knows them.", 0},
            {"--clip", "N|NAME", "Pose the model with this clip, by its number or its name.", 0},
            {"--time", "T", "Seconds on the clip's own time line. Default: its start.", 0},
            {"--max-output-bytes", "N", "Refuse to write more, in all files together.", 0},
            {0},
        },
    .min_operands = 1,
    .max_operands = 1,
    .imports = true,
    .processes = true,
    .run = run,
};
