// A skin as a skeleton. One pass down the nodes carries the nearest joint above each, and the nodes in between.
#include "base/job.h"
#include "base/vector.h"
#include "ingot/character.h"

typedef struct joint_ancestry {
    uint32_t own, above;  // Joints of the skin, or INGOT_NONE.
    ingot_mat4 between;
} joint_ancestry;

static joint_ancestry *trace_joints(job *work, const ingot_model *model, const ingot_skin *skin) {
    joint_ancestry *nodes = NEW(&work->scratch, joint_ancestry, model->node_count);
    if (!nodes) return NULL;
    for (uint32_t i = 0; i < model->node_count; i++) {
        nodes[i] = (joint_ancestry){INGOT_NONE, INGOT_NONE, IDENTITY_MATRIX};
    }
    // Of a joint that is listed twice, the first is the parent.
    for (uint32_t j = skin->joint_count; j-- > 0;) nodes[skin->joints[j]].own = j;
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t parent = model->nodes[i].parent;
        if (parent == INGOT_NONE) continue;
        nodes[i].above = nodes[parent].own;
        if (nodes[i].above != INGOT_NONE) continue;
        nodes[i].above = nodes[parent].above;
        affine_multiply(&nodes[i].between, &nodes[parent].between, &model->nodes[parent].local);
    }
    return nodes;
}

static ingot_mat4 bound_world(const ingot_model *model, const ingot_skin *skin, uint32_t joint) {
    ingot_mat4 world;
    return ingot_matrix_invert_affine(&world, &skin->inverse_binds[joint]) ? world
                                                                           : model->nodes[skin->joints[joint]].world;
}

static bool write_joints(job *work, ingot_joint *joints, const ingot_model *model, const ingot_skin *skin) {
    const joint_ancestry *nodes = ingot__job_stage(work, "skeleton") ? trace_joints(work, model, skin) : NULL;
    if (!nodes) return false;
    for (uint32_t j = 0; j < skin->joint_count; j++) {
        uint32_t node = skin->joints[j];
        ingot_joint *joint = &joints[j];
        *joint = (ingot_joint){node, nodes[node].above, bound_world(model, skin, j), .between = nodes[node].between};
        affine_multiply(&joint->rest, &joint->between, &model->nodes[node].local);
        if (joint->parent == INGOT_NONE) continue;
        ingot_mat4 parent = bound_world(model, skin, joint->parent), inverse;
        (void)ingot_matrix_invert_affine(&inverse, &parent);
        affine_multiply(&joint->bind, &inverse, &joint->bind);
    }
    return true;
}

bool ingot_skin_skeleton(ingot_joint *joints, const ingot_model *model, uint32_t skin, const ingot_host *host,
                         ingot_error *error) {
    job_root root;
    job *work = ingot__job_start(&root, host, error);
    bool written = joints && model && skin < model->skin_count
                       ? write_joints(work, joints, model, &model->skins[skin])
                       : FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                              "a skeleton needs room for its joints, a model and one of its skins");
    ingot__job_finish(work);
    return written;
}

bool ingot_transform_from_matrix(ingot_transform *transform, const ingot_mat4 *matrix) {
    return ingot__matrix_decompose(transform, matrix);
}
