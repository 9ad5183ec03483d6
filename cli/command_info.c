// ingot info: what a model holds, and what the import had to say.
#include "info/info.h"
#include "inputs.h"

static int run(const cli_call *call) {
    const char *path = call->operands[0];
    cli_inputs inputs = {0};
    const ingot_model *model = cli_load_noting(&inputs, call, path);
    model_weight weight = model ? weigh_model(model, inputs.bytes) : (model_weight){0};
    cli_free_inputs(&inputs);
    if (!model) return CLI_FAILED;
    if (cli_flag(call, "--json"))
        info_print_json(model, path, &weight);
    else
        info_print_text(model, path, &weight, cli_flag(call, "--all"));
    ingot_free(model);
    return CLI_DONE;
}

const cli_command command_info = {
    .name = "info",
    .usage = "FILE [--json] [--all]",
    .summary = "Show a model's summary, scene tree and import report",
    .description =
        "Imports the file and shows what an engine would get. Triangles, lines, points and vertices are those of the "
        "meshes, however often they are placed, and a vertex array that primitives share counts once. The hash is the "
        "same for the same file and options on every machine. The bounds of a skinned or morphed model are "
        "conservative, so its exact size at rest is shown too. Its weight has the figures of 'ingot audit'.\n"
        "A level of detail shows its largest error, how many primitives have it, and the triangles of all meshes, "
        "where a primitive without that level counts with its coarsest.\n"
        "The report lists whatever was generated, repaired or lost. A valid, fully supported file has no warnings. "
        "Each entry has a stable code, and a JSON pointer to the first place where it applies.",
    .examples = "ingot info robot.glb\n"
                "ingot info level.gltf --axes unity --unit-scale 100\n"
                "ingot info robot.glb --json | jq .counts.triangles",
    .options =
        (const cli_option[]){
            {"--json", NULL,
             "Print counts, weight, bounds, hash, clips, colliders, lods and report as JSON; or the error.", 0},
            {"--all", NULL, "Do not cut long lists and large trees short.", 0},
            {0}},
    .min_operands = 1,
    .max_operands = 1,
    .imports = true,
    .processes = true,
    .run = run,
};
