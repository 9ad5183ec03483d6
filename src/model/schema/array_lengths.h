// The length and the promise of each array of numbers in the model, for the table in fields.c.
#ifndef INGOT_MODEL_SCHEMA_ARRAY_LENGTHS_H
#define INGOT_MODEL_SCHEMA_ARRAY_LENGTHS_H

#include "model/schema/fields.h"

static inline array_shape floats(uint64_t count, uint64_t lanes, array_rule rule) {
    return (array_shape){saturating_multiply(count, lanes), INGOT_FLOAT, rule, 0};
}

static inline array_shape indices_below(uint32_t count, uint32_t limit) {
    return (array_shape){count, INGOT_UINT32, RULE_BELOW, limit};
}

static inline array_shape raw_bytes(size_t size) {
    return (array_shape){size, INGOT_UINT8, RULE_NONE, 0};
}

// Defines NAME_shape, whose expression sees the record as `it`.
#define SHAPE(name, type, ...)                                                        \
    static inline array_shape name##_shape(const void *record, surroundings around) { \
        const type *it = record;                                                      \
        (void)it;                                                                     \
        (void)around;                                                                 \
        return __VA_ARGS__;                                                           \
    }
#define OWNER(type) ((const type *)around.owner)

static inline array_shape attribute_values(const ingot_attribute *attribute, uint32_t count) {
    return (array_shape){(uint64_t)count * attribute->component_count, attribute->component_type,
                         attribute->component_type == INGOT_FLOAT ? RULE_FINITE : RULE_NONE, 0};
}

static inline array_shape vertex_values(const ingot_attribute *attribute, const ingot_primitive *primitive) {
    array_shape shape = attribute_values(attribute, primitive->vertex_count);
    if (attribute->semantic == INGOT_SEMANTIC_JOINTS && shape.type == INGOT_UINT16) {
        shape.rule = RULE_BELOW;
        shape.limit = primitive->joint_map_count ? primitive->joint_map_count : primitive->skin_joint_count;
    } else if (shape.type == INGOT_FLOAT) {
        if (attribute->semantic == INGOT_SEMANTIC_NORMAL) shape.rule = RULE_UNIT_VECTORS;
        if (attribute->semantic == INGOT_SEMANTIC_TANGENT) shape.rule = RULE_TANGENTS;
        if (attribute->semantic == INGOT_SEMANTIC_WEIGHTS) {
            shape.rule = primitive->influence_set_count == 1 ? RULE_WEIGHTS : RULE_FRACTIONS;
        }
    }
    return shape;
}

static inline uint32_t node_weight_count(const ingot_model *model, const ingot_node *node) {
    return node->mesh < model->mesh_count ? model->meshes[node->mesh].target_count : 0;
}

static inline uint64_t channel_element_count(const ingot_channel *channel) {
    return (uint64_t)channel->key_count * (channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? 3 : 1);
}

SHAPE(vertex_data, ingot_attribute, vertex_values(it, OWNER(ingot_primitive)))
SHAPE(copy_data, ingot_attribute, attribute_values(it, OWNER(ingot_instancing)->count))
SHAPE(set_joints, ingot_influence_set,
      (array_shape){4ULL * OWNER(ingot_primitive)->vertex_count, INGOT_UINT16, RULE_NONE, 0})
SHAPE(set_weights, ingot_influence_set, floats(OWNER(ingot_primitive)->vertex_count, 4, RULE_NONE))
// That the last is a vertex is checked with the primitive, which is not the owner of a delta.
SHAPE(delta_vertices, ingot_morph_delta, (array_shape){it->count, INGOT_UINT32, RULE_ASCENDING, 0})
SHAPE(delta_values, ingot_morph_delta, floats(it->count, it->component_count, RULE_FINITE))
SHAPE(lod_indices, ingot_lod, indices_below(it->index_count, OWNER(ingot_primitive)->vertex_count))
SHAPE(indices, ingot_primitive, indices_below(it->index_count, it->vertex_count))
SHAPE(joint_map, ingot_primitive, indices_below(it->joint_map_count, it->skin_joint_count))
SHAPE(source_vertices, ingot_primitive, (array_shape){it->vertex_count, INGOT_UINT32, RULE_NONE, 0})
SHAPE(vertex_vec2, ingot_primitive, floats(it->vertex_count, 2, RULE_NONE))
SHAPE(vertex_vec3, ingot_primitive, floats(it->vertex_count, 3, RULE_NONE))
SHAPE(vertex_vec4, ingot_primitive, floats(it->vertex_count, 4, RULE_NONE))
SHAPE(mesh_weights, ingot_mesh, floats(it->target_count, 1, RULE_FINITE))
SHAPE(node_weights, ingot_node, floats(node_weight_count(around.model, it), 1, RULE_FINITE))
SHAPE(roots, ingot_scene, indices_below(it->root_count, around.model->node_count))
SHAPE(copy_matrices, ingot_instancing, floats(it->count, 16, RULE_FINITE))
SHAPE(joints, ingot_skin, indices_below(it->joint_count, around.model->node_count))
SHAPE(inverse_binds, ingot_skin, floats(it->joint_count, 16, RULE_FINITE))
SHAPE(times, ingot_channel, floats(it->key_count, 1, RULE_NEVER_DECREASING))
SHAPE(key_values, ingot_channel, floats(channel_element_count(it), it->component_count, RULE_FINITE))
SHAPE(image_data, ingot_image, raw_bytes(it->size))
SHAPE(view_data, ingot_buffer_view, raw_bytes(it->size))
SHAPE(accessor_data, ingot_accessor,
      (array_shape){(uint64_t)it->count * it->component_count, it->component_type, RULE_NONE, 0})
SHAPE(node_from_source, ingot_model, indices_below(it->node_count, it->node_count))

#endif
