// The step `lod`: one level of detail becomes the mesh, for whatever draws or writes only a primitive's own indices.
#include "model/derive.h"
#include "process/morph_work.h"
#include "process/steps.h"

static bool take_level(job *work, ingot_primitive *primitive, const ingot_lod *level) {
    primitive->indices = level->indices;
    primitive->index_count = level->index_count;
    primitive->lods = NULL;
    primitive->lod_count = 0;
    // Its triangles now share vertices, which flat normals under morph targets never do.
    if (primitive->target_count > 0) primitive->generated &= ~(uint32_t)INGOT_GENERATED_FLAT_NORMALS;
    if (!ingot__spend_on_deltas(work, primitive) || !ingot__primitive_compact(work, primitive)) return false;
    primitive->targets = NEW_COPY(&work->result, ingot_morph_target, primitive->targets, primitive->target_count);
    if (!primitive->targets) return false;
    ingot__primitive_measure(primitive);
    return job_pace(work, 100 * (uint64_t)primitive->index_count);
}

bool ingot__pick_lod(model_builder *builder, uint32_t level) {
    const ingot_model *model = builder->model;
    if (level == 0) return true;
    if (!ingot__job_stage(builder->work, "lod")) return false;
    uint32_t most = 0;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        ingot_mesh *mesh = WRITABLE(ingot_mesh, model->meshes) + m;
        bool has_changed = false;
        for (uint32_t i = 0; i < mesh->primitive_count; i++) {
            ingot_primitive *primitive = WRITABLE(ingot_primitive, mesh->primitives) + i;
            uint32_t taken = MIN(level, primitive->lod_count);
            if (taken > 0 && !take_level(builder->work, primitive, &primitive->lods[taken - 1])) return false;
            has_changed |= taken > 0;
            most = MAX(most, taken);
        }
        if (has_changed) ingot__mesh_measure(mesh);
    }
    if (most < level) {
        ingot__note_that(&builder->report, FINDING(REPORT_LOD_MISSING, AT_POINTER("/meshes")),
                         "The model has no level of detail %u, so level %u was taken. --lods makes levels.",
                         (unsigned)level, (unsigned)most);
    }
    return true;
}
