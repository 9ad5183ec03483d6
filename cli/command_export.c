// ingot export: a model in another format.
#include "cli.h"
#include "clips.h"
#include "ingot/obj.h"
#include "ingot/output.h"

static int write_obj(const char *source, const char *path, const ingot_pose *pose) {
    ingot_error error;
    ingot_output output;
    if (!ingot_output_open(&output, path, INGOT_OUTPUT_REPLACE | INGOT_OUTPUT_MAKE_FOLDERS, &error)) {
        return cli_print_error(path, &error);
    }
    ingot_obj_options options = {.host.progress = cli_progress_hook(), .pose = pose};
    bool complete = ingot_export_obj(ingot_output_sink(&output), pose->model, &options, &error);
    if (ingot_output_close(&output, complete, &error)) return CLI_DONE;
    return cli_print_error(error.code == INGOT_ERROR_FILE ? path : source, &error);
}

static int export_obj(const cli_call *call, const char *source, const char *path) {
    cli_check_pose_options(call);
    const ingot_model *model = cli_load(call, source);
    ingot_pose *pose = model ? cli_pose(call, model, source) : NULL;
    int status = pose ? write_obj(source, path, pose) : CLI_FAILED;
    ingot_pose_free(pose);
    ingot_free(model);
    return status;
}

static int run(const cli_call *call) {
    const char *path = cli_required_value(call, "--output");
    if (!cli_has_extension(path, ".obj")) cli_usage_error(call, "the output's name must end in .obj");
    return export_obj(call, call->operands[0], path);
}

const cli_command command_export = {
    .name = "export",
    .usage = "FILE -o OUT.obj [--clip N|NAME --time T]",
    .summary = "Write a model's geometry as OBJ, at rest or in a pose",
    .description = "The OBJ holds the visible instances in world space, morphed and skinned: at rest, or at one moment "
                   "of a clip. Every face is counter-clockwise from its front, also where an instance is mirrored.",
    .examples = "ingot export fox.glb -o fox.obj\n"
                "ingot export fox.glb -o stride.obj --clip Run --time 0.4",
    .options =
        (const cli_option[]){
            {"--output", "FILE", "The file to write. Its extension chooses the format.", 'o'},
            {"--clip", "N|NAME", "Pose the model with this clip, by its number or its name.", 0},
            {"--time", "T", "Seconds on the clip's own time line. Default: its start.", 0},
            {0},
        },
    .min_operands = 1,
    .max_operands = 1,
    .imports = true,
    .run = run,
};
