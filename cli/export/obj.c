// Exports a posed model as OBJ, with its MTL file and images if they are asked for.
#include "export/obj.h"

#include <string.h>

#include "clips.h"
#include "ingot/obj.h"
#include "publish.h"
#include "warnings.h"

static void warn_of_long_names(const char *source, const ingot_model *model) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < model->node_count; i++) {
        count += model->nodes[i].mesh != INGOT_NONE && strlen(model->nodes[i].name) > INGOT_OBJ_LONGEST_NAME;
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) count += strlen(model->meshes[i].name) > INGOT_OBJ_LONGEST_NAME;
    for (uint32_t i = 0; i < model->material_count; i++)
        count += strlen(model->materials[i].name) > INGOT_OBJ_LONGEST_NAME;
    if (count)
        cli_line(stderr, CLI_YELLOW, "%s: names of over %d bytes are cut in the OBJ", source, INGOT_OBJ_LONGEST_NAME);
}

// `mtl` may be NULL.
static int save_obj(const cli_inputs *inputs, const char *source, const char *path, const ingot_obj_options *options,
                    const ingot_mtl *mtl) {
    char *folder = cli_folder_of(path);
    bool is_safe = cli_spares_inputs(inputs, path);
    for (uint32_t i = 0; is_safe && mtl && i < mtl->file_count; i++) {
        const ingot_mtl_file *file = &mtl->files[i];
        is_safe = cli_file_spares_inputs(inputs, folder, &(output_file){file->name, file->data, .size = file->size});
    }
    free(folder);
    if (!is_safe) return CLI_FAILED;
    ingot_error error;
    cli_defer_interruptions();
    bool is_saved = ingot_obj_save(options->pose->model, options, mtl, path, &error);
    cli_allow_interruptions();
    if (!is_saved) return cli_print_error(error.code == INGOT_ERROR_FILE ? path : source, &error);
    if (mtl) cli_print_warnings(source, &mtl->report);
    return CLI_DONE;
}

int export_obj(const cli_call *call, const char *source, const char *path) {
    cli_check_pose_options(call);
    cli_inputs inputs = {0};
    const ingot_model *model = cli_load_noting(&inputs, call, source);
    if (model) cli_print_warnings(source, &model->report);
    if (model) warn_of_long_names(source, model);
    ingot_pose *pose = model ? cli_pose(call, model, source) : NULL;
    char *folder = cli_folder_of(path);
    const char *name = path + strlen(folder);
    char *mtl_name =
        cli_flag(call, "--mtl") ? cli_format("%.*s.mtl", (int)(strlen(name) - strlen(".obj")), name) : NULL;
    ingot_obj_options options = {.host.progress = cli_progress_hook(),
                                 .pose = pose,
                                 .output_bytes = cli_limit(call, "--max-output-bytes"),
                                 .mtl_name = mtl_name,
                                 .vertex_colors = cli_flag(call, "--vertex-colors")};
    ingot_error error;
    const ingot_mtl *mtl = pose && mtl_name ? ingot_mtl_convert(model, &options, &error) : NULL;
    int status = CLI_FAILED;
    if (pose)
        status = mtl_name && !mtl ? cli_print_error(source, &error) : save_obj(&inputs, source, path, &options, mtl);
    ingot_mtl_free(mtl);
    free(mtl_name);
    free(folder);
    ingot_pose_free(pose);
    ingot_free(model);
    cli_free_inputs(&inputs);
    return status;
}
