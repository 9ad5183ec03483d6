// Says for each array of numbers in the model how long it is, what its type is and which rule its values keep. The
// ARRAY rows of fields.c name these functions.
#ifndef INGOT_MODEL_SCHEMA_ARRAY_LENGTHS_H
#define INGOT_MODEL_SCHEMA_ARRAY_LENGTHS_H

#include "model/schema/fields.h"

static inline array_spec float_array(uint64_t count, uint64_t lanes, array_rule rule) {
    return (array_spec){saturating_multiply(count, lanes), INGOT_FLOAT, rule, 0};
}

static inline array_spec indices_below(uint32_t count, uint32_t limit) {
    return (array_spec){count, INGOT_UINT32, RULE_BELOW, limit};
}

static inline array_spec raw_bytes(size_t size) {
    return (array_spec){size, INGOT_UINT8, RULE_NONE, 0};
}

// Defines describe_NAME, whose expression sees the record as `it`.
#define DESCRIBE(name, type, ...)                                                          \
    static inline array_spec describe_##name(const void *record, record_context context) { \
        const type *it = record;                                                           \
        (void)it;                                                                          \
        (void)context;                                                                     \
        return __VA_ARGS__;                                                                \
    }
#define OWNER(type) ((const type *)context.owner)

static inline array_spec attribute_values(const ingot_attribute *attribute, uint32_t count) {
    return (array_spec){(uint64_t)count * attribute->component_count, attribute->component_type,
                        attribute->component_type == INGOT_FLOAT ? RULE_FINITE : RULE_NONE, 0};
}

static inline array_spec vertex_values(const ingot_attribute *attribute, const ingot_primitive *primitive) {
    array_spec spec = attribute_values(attribute, primitive->vertex_count);
    if (attribute->semantic == INGOT_SEMANTIC_JOINTS && spec.type == INGOT_UINT16) {
        spec.rule = RULE_BELOW;
        spec.limit = primitive->joint_map_count ? primitive->joint_map_count : primitive->skin_joint_count;
    } else if (spec.type == INGOT_FLOAT) {
        if (attribute->semantic == INGOT_SEMANTIC_NORMAL) spec.rule = RULE_UNIT_VECTORS;
        if (attribute->semantic == INGOT_SEMANTIC_TANGENT) spec.rule = RULE_TANGENTS;
        if (attribute->semantic == INGOT_SEMANTIC_WEIGHTS) {
            spec.rule = primitive->influence_set_count == 1 ? RULE_WEIGHTS : RULE_FRACTIONS;
        }
    }
    return spec;
}

static inline uint32_t node_weight_count(const ingot_model *model, const ingot_node *node) {
    return node->mesh < model->mesh_count ? model->meshes[node->mesh].target_count : 0;
}

static inline uint64_t channel_element_count(const ingot_channel *channel) {
    return (uint64_t)channel->key_count * (channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? 3 : 1);
}

DESCRIBE(vertex_data, ingot_attribute, vertex_values(it, OWNER(ingot_primitive)))
DESCRIBE(copy_data, ingot_attribute, attribute_values(it, OWNER(ingot_instancing)->count))
DESCRIBE(set_joints, ingot_influence_set,
         (array_spec){4ULL * OWNER(ingot_primitive)->vertex_count, INGOT_UINT16, RULE_NONE, 0})
DESCRIBE(set_weights, ingot_influence_set, float_array(OWNER(ingot_primitive)->vertex_count, 4, RULE_NONE))
// A delta cannot see its primitive, so the primitive's relation checks that the last of these is a vertex.
DESCRIBE(delta_vertices, ingot_morph_delta, (array_spec){it->count, INGOT_UINT32, RULE_ASCENDING, 0})
DESCRIBE(delta_values, ingot_morph_delta, float_array(it->count, it->component_count, RULE_FINITE))
DESCRIBE(lod_indices, ingot_lod, indices_below(it->index_count, OWNER(ingot_primitive)->vertex_count))
DESCRIBE(indices, ingot_primitive, indices_below(it->index_count, it->vertex_count))
DESCRIBE(joint_map, ingot_primitive, indices_below(it->joint_map_count, it->skin_joint_count))
DESCRIBE(source_vertices, ingot_primitive, (array_spec){it->vertex_count, INGOT_UINT32, RULE_NONE, 0})
DESCRIBE(vertex_vec2, ingot_primitive, float_array(it->vertex_count, 2, RULE_NONE))
DESCRIBE(vertex_vec3, ingot_primitive, float_array(it->vertex_count, 3, RULE_NONE))
DESCRIBE(vertex_vec4, ingot_primitive, float_array(it->vertex_count, 4, RULE_NONE))
// The ranges, vertices and indices of meshlets depend on each other, so validate/meshlet_rules.c checks them.
DESCRIBE(meshlets, ingot_meshlet_set, (array_spec){4ULL * it->meshlet_count, INGOT_UINT32, RULE_NONE, 0})
DESCRIBE(meshlet_bounds, ingot_meshlet_set, float_array(it->meshlet_count, 8, RULE_FINITE))
DESCRIBE(meshlet_vertices, ingot_meshlet_set, (array_spec){it->vertex_count, INGOT_UINT32, RULE_NONE, 0})
DESCRIBE(meshlet_indices, ingot_meshlet_set, raw_bytes(it->index_count))
DESCRIBE(mesh_weights, ingot_mesh, float_array(it->target_count, 1, RULE_FINITE))
DESCRIBE(node_weights, ingot_node, float_array(node_weight_count(context.model, it), 1, RULE_FINITE))
DESCRIBE(roots, ingot_scene, indices_below(it->root_count, context.model->node_count))
DESCRIBE(copy_matrices, ingot_instancing, float_array(it->count, 16, RULE_FINITE))
DESCRIBE(joints, ingot_skin, indices_below(it->joint_count, context.model->node_count))
DESCRIBE(inverse_binds, ingot_skin, float_array(it->joint_count, 16, RULE_FINITE))
DESCRIBE(times, ingot_channel, float_array(it->key_count, 1, RULE_NEVER_DECREASING))
DESCRIBE(key_values, ingot_channel, float_array(channel_element_count(it), it->component_count, RULE_FINITE))
DESCRIBE(image_data, ingot_image, raw_bytes(it->size))
DESCRIBE(view_data, ingot_buffer_view, raw_bytes(it->size))
DESCRIBE(accessor_data, ingot_accessor,
         (array_spec){(uint64_t)it->count * it->component_count, it->component_type, RULE_NONE, 0})
DESCRIBE(node_from_source, ingot_model, indices_below(it->node_count, it->node_count))

#endif
