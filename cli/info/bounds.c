// Measures a model whose own box is only conservative, by placing its vertices at rest.
#include "base/vector.h"
#include "info.h"
#include "ingot/pose.h"

// About a second of work: a small file can place a large mesh very many times.
#define MOST_VERTEX_STEPS 2e8

// What it costs to place each mesh once. For free().
static double *count_mesh_steps(const ingot_model *model) {
    double *steps = cli_allocate(model->mesh_count, sizeof *steps);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const ingot_mesh *mesh = &model->meshes[i];
        for (uint32_t j = 0; j < mesh->primitive_count; j++)
            steps[i] += (1.0 + mesh->primitives[j].index_count) * (1.0 + mesh->target_count);
    }
    return steps;
}

static bool is_deformed(const ingot_model *model, const ingot_instance *instance) {
    return instance->skin != INGOT_NONE || model->meshes[instance->mesh].target_count > 0;
}

bool info_exact_bounds(ingot_box *box, const ingot_model *model) {
    double *mesh_steps = count_mesh_steps(model), steps = 0;
    bool deforms = false;
    for (uint32_t i = 0; i < model->instance_count; i++) {
        deforms |= is_deformed(model, &model->instances[i]);
        steps += mesh_steps[model->instances[i].mesh];
    }
    free(mesh_steps);
    ingot_pose *pose = deforms && steps <= MOST_VERTEX_STEPS ? ingot_pose_create(model, NULL, NULL) : NULL;
    if (!pose) return false;
    *box = ingot_pose_bounds(pose);
    ingot_pose_free(pose);
    return true;
}

// Whether each world axis comes from one of the mesh's, apart from rounding, so that the box of its box is tight.
static bool keeps_axes(const ingot_mat4 *world) {
    for (size_t row = 0; row < 3; row++) {
        float x = fabsf(world->m[row]), y = fabsf(world->m[4 + row]), z = fabsf(world->m[8 + row]);
        if (x + y + z > 1.00001F * MAX(x, MAX(y, z))) return false;
    }
    return true;
}

static bool has_tight_box(const ingot_model *model, const ingot_instance *instance) {
    if (instance->skin != INGOT_NONE || !keeps_axes(&instance->world)) return false;
    const ingot_mesh *mesh = &model->meshes[instance->mesh];
    const float *weights = instance->node == INGOT_NONE ? mesh->weights : model->nodes[instance->node].weights;
    for (uint32_t i = 0; i < mesh->target_count; i++) {
        if (weights[i] != 0) return false;
    }
    return true;
}

static bool holds(ingot_box outer, ingot_box inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           outer.max.x >= inner.max.x && outer.max.y >= inner.max.y && outer.max.z >= inner.max.z;
}

// An audit should cost little more than the import, so only the instances that could widen the box are placed.
ingot_box info_tight_bounds(const ingot_model *model) {
    ingot_box box = EMPTY_BOX;
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const ingot_instance *instance = &model->instances[i];
        if (instance->visible && has_tight_box(model, instance)) box = box_union(box, instance->bounds);
    }
    if (holds(box, model->bounds)) return box;
    ingot_pose *pose = ingot_pose_create(model, NULL, NULL);
    if (!pose) return model->bounds;
    double *mesh_steps = count_mesh_steps(model), steps = 0;
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const ingot_instance *instance = &model->instances[i];
        if (!instance->visible || holds(box, instance->bounds)) continue;
        steps += mesh_steps[instance->mesh];
        box = box_union(box, steps <= MOST_VERTEX_STEPS ? ingot_pose_instance_bounds(pose, i) : instance->bounds);
    }
    free(mesh_steps);
    ingot_pose_free(pose);
    return box;
}
