// Converts a model to XNB. CNJ's stages give the scene, the packed vertices, the textures and the report. The scene
// becomes one Model if its joints allow, and otherwise one for each group.
#include "formats/xna/xnb/model.h"
#include "ingot/ingot.h"
#include "ingot/xna.h"

static bool xnb_has_triangles(const cnj_converter *converter) {
    for (uint32_t i = 0; i < converter->placement_count; i++) {
        const ingot_mesh *mesh = &converter->model->meshes[converter->placements[i].instance->mesh];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            if (mesh->primitives[p].topology == INGOT_TOPOLOGY_TRIANGLES) return true;
        }
    }
    return false;
}

static bool xnb_prepare(cnj_converter *converter) {
    job *work = converter->work;
    if (strpbrk(converter->name, "#%?")) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                    "\"%s\" cannot begin XNB's file names: FNA and MonoGame take a texture's name as a URI, so leave "
                    "out #, %% and ?",
                    converter->name);
    }
    if (!xnb_has_triangles(converter)) {
        return FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                    "the scene has only points and lines, and XNB holds only triangles");
    }
    if (converter->model->limits) work->root->morph_work.limit = converter->model->limits->morph_work;
    return ingot__xnb_plan_bones(converter);
}

static bool xnb_convert_group(cnj_group *group, ingot_cnj_file *file) {
    xnb_model model = {.group = group};
    if (!ingot__xnb_add_bones(&model) || !ingot__xnb_add_meshes(&model)) return false;
    CNJ_NOTE(group, CLIPS, group->converter->model->clip_count);
    ingot__cnj_note_scene(group);
    cnj_bytes bytes;
    if (!ingot__cnj_finish_report(group, &file->report) || !ingot__xnb_write_model(&model, &bytes)) return false;
    file->data = bytes.data;
    file->size = bytes.size;
    return true;
}

const ingot_cnj *ingot_xnb_convert(const ingot_model *model, const char *name, const ingot_xnb_options *options,
                                   ingot_error *error) {
    ingot_xnb_options chosen = options ? *options : (ingot_xnb_options){0};
    cnj_target target = {"XNB",
                         "xnb",
                         xnb_prepare,
                         xnb_convert_group,
                         ingot__xnb_write_texture,
                         .is_binary = true,
                         .uses_dxt = chosen.dxt};
    ingot_cnj_options common = {.memory_limit = chosen.memory_limit, .output_bytes = chosen.output_bytes};
    common.host = chosen.host;
    return ingot__cnj_convert_to(&target, model, name, &common, error);
}
