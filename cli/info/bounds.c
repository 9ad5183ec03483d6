// Measures a model whose own box is only conservative, by deforming it at rest.
#include "info.h"
#include "ingot/pose.h"

// About a second of work: a small file can place a large mesh very many times.
#define MOST_VERTEX_STEPS 2e8

bool info_exact_bounds(ingot_box *box, const ingot_model *model) {
    double *mesh_steps = cli_allocate(model->mesh_count, sizeof *mesh_steps), steps = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const ingot_mesh *mesh = &model->meshes[i];
        for (const ingot_primitive *each = mesh->primitives; each < mesh->primitives + mesh->primitive_count; each++)
            mesh_steps[i] += (1.0 + each->index_count) * (1.0 + each->target_count);
    }
    bool is_deformed = false;
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const ingot_instance *instance = &model->instances[i];
        is_deformed |= instance->skin != INGOT_NONE || model->meshes[instance->mesh].target_count > 0;
        steps += mesh_steps[instance->mesh];
    }
    free(mesh_steps);
    ingot_pose *pose = is_deformed && steps <= MOST_VERTEX_STEPS ? ingot_pose_create(model, NULL, NULL) : NULL;
    if (!pose) return false;
    *box = ingot_pose_bounds(pose);
    ingot_pose_free(pose);
    return true;
}
