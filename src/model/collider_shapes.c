// Derives the five-valued `shape` of each collider, for programs that do not know its `type`.
#include "base/vector.h"
#include "model/derive.h"

// Such a program takes the triangles from the node, so it must not be told of any others.
static bool has_own_mesh(const ingot_model *model, const ingot_collider *collider) {
    bool is_own = collider->mesh == model->nodes[collider->node].mesh;
    for (size_t i = 0; i < COUNT_OF(collider->mesh_matrix.m); i++)
        is_own &= collider->mesh_matrix.m[i] == IDENTITY_MATRIX.m[i];
    return is_own;
}

static ingot_collider_shape nearest_shape(const ingot_model *model, const ingot_collider *collider) {
    switch (collider->type) {
    case INGOT_SHAPE_BOX: return INGOT_COLLIDER_BOX;
    case INGOT_SHAPE_SPHERE: return INGOT_COLLIDER_SPHERE;
    case INGOT_SHAPE_CAPSULE:
    case INGOT_SHAPE_CYLINDER: return INGOT_COLLIDER_CAPSULE;
    case INGOT_SHAPE_MESH:
    case INGOT_SHAPE_CONVEX: return has_own_mesh(model, collider) ? INGOT_COLLIDER_MESH : INGOT_COLLIDER_NONE;
    default: return INGOT_COLLIDER_NONE;
    }
}

void ingot__derive_colliders(ingot_model *model) {
    for (uint32_t i = 0; i < model->collider_count; i++) {
        ingot_collider *collider = WRITABLE(ingot_collider, model->colliders) + i;
        if (collider->type == INGOT_SHAPE_MESH && collider->mesh == INGOT_NONE) {
            collider->mesh = model->nodes[collider->node].mesh;
            collider->mesh_matrix = IDENTITY_MATRIX;
        }
        collider->shape = nearest_shape(model, collider);
    }
}
