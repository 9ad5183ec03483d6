// Most of a node's and an instance's bytes follow from its other fields. The writer leaves out each value that equals
// what is worked out here, so files depend on every bit that these functions give. The fixtures pin them.
#include "artifact/packed_records.h"
#include "base/vector.h"
#include "model/builder.h"

// No float of a model is infinite.
static const uint32_t OMITTED_FLOAT = 0x7f800000;

static bool is_omitted(const void *floats) {
    return load_u32(floats) == OMITTED_FLOAT;
}

static void omit_if_equal(void *floats, const void *derived, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        if (load_float((const uint8_t *)floats + at) != load_float((const uint8_t *)derived + at)) return;
    }
    for (size_t at = 0; at < size; at += sizeof(float)) memcpy((uint8_t *)floats + at, &OMITTED_FLOAT, sizeof(float));
}

// These three leave the result alone where an index is out of range.

static void derive_node_world(ingot_mat4 *world, const ingot_model *model, uint32_t index) {
    const ingot_node *node = &model->nodes[index];
    if (node->parent == INGOT_NONE) *world = node->local;
    if (node->parent < index) affine_multiply(world, &model->nodes[node->parent].world, &node->local);
}

// Without a region, the model is known to be sound.
static void derive_instance_world(ingot_mat4 *world, const ingot_model *model, const ingot_instance *instance,
                                  const array_region *region) {
    if (instance->node == INGOT_NONE || instance->skin != INGOT_NONE) {
        *world = IDENTITY_MATRIX;
    } else if (instance->node < model->node_count && instance->instancing == INGOT_NONE) {
        *world = model->nodes[instance->node].world;
    } else if (instance->node < model->node_count && instance->instancing < model->instancing_count) {
        const ingot_instancing *copies = &model->instancings[instance->instancing];
        if (instance->copy >= copies->count) return;
        if (!region || region_holds(region, copies->matrices, (uint64_t)copies->count * sizeof *world))
            affine_multiply(world, &model->nodes[instance->node].world, &copies->matrices[instance->copy]);
    }
}

static void derive_instance_bounds(ingot_box *bounds, const ingot_model *model, const ingot_instance *instance) {
    if (instance->mesh < model->mesh_count)
        *bounds = ingot__box_transform(&instance->world, model->meshes[instance->mesh].bounds);
}

const ingot_model *ingot__omit_derived_fields(job *work, const ingot_model *model) {
    ingot_model *copy = NEW_COPY(&work->scratch, ingot_model, model, 1);
    ingot_node *nodes = copy ? NEW_COPY(&work->scratch, ingot_node, model->nodes, model->node_count) : NULL;
    ingot_instance *instances =
        nodes ? NEW_COPY(&work->scratch, ingot_instance, model->instances, model->instance_count) : NULL;
    if (!instances) return NULL;
    ingot_mat4 matrix = {0};
    ingot_box box = {0};
    for (uint32_t i = 0; i < model->node_count; i++) {
        matrix_compose(&matrix, &nodes[i].transform);
        omit_if_equal(&nodes[i].local, &matrix, sizeof matrix);
        derive_node_world(&matrix, model, i);
        omit_if_equal(&nodes[i].world, &matrix, sizeof matrix);
    }
    for (uint32_t i = 0; i < model->instance_count; i++) {
        memcpy(&matrix, &OMITTED_FLOAT, sizeof OMITTED_FLOAT);  // It equals nothing, if none can be derived.
        derive_instance_world(&matrix, model, &model->instances[i], NULL);
        omit_if_equal(&instances[i].world, &matrix, sizeof matrix);
        derive_instance_bounds(&box, model, &model->instances[i]);
        omit_if_equal(&instances[i].bounds, &box, sizeof box);
    }
    copy->nodes = nodes;
    copy->instances = instances;
    return copy;
}

void ingot__restore_derived_fields(ingot_model *model, const array_region *region) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        ingot_node *node = WRITABLE(ingot_node, model->nodes) + i;
        if (is_omitted(&node->local)) matrix_compose(&node->local, &node->transform);
        if (is_omitted(&node->world)) derive_node_world(&node->world, model, i);
    }
    for (uint32_t i = 0; i < model->instance_count; i++) {
        ingot_instance *instance = WRITABLE(ingot_instance, model->instances) + i;
        if (is_omitted(&instance->world)) derive_instance_world(&instance->world, model, instance, region);
        if (is_omitted(&instance->bounds)) derive_instance_bounds(&instance->bounds, model, instance);
    }
}
