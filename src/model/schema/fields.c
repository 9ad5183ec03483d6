// The table of the model's fields. Each RECORD lists the fields of one public struct, T, and the macros below make
// the rows. A record comes before those that contain it, so the model itself is last.
#include "model/schema/fields.h"

#include <assert.h>

#include "base/compiler.h"
#include "model/schema/array_lengths.h"
#include "model/schema/enum_names.h"

// A row that these macros cannot say, as one with `.traits = ADDED` or a `.default_value`, is written with ROW.
#define ROW(member, field_kind, ...) \
    { .name = #member, .kind = (field_kind), .offset = offsetof(T, member), __VA_ARGS__ }
#define NUMBER(member) ROW(member, FIELD_NUMBER, .traits = 0)
#define FLAG(member) ROW(member, FIELD_FLAG, .traits = 0)
#define TEXT(member) ROW(member, FIELD_TEXT, .traits = 0)
#define ENUM(member, names) ROW(member, FIELD_ENUM, .enum_names = (names))
#define FLOATS(member, count) ROW(member, FIELD_FLOATS, .lanes = (count))
#define FLOAT(member) FLOATS(member, 1)
#define INDEX(member, of, how)                                                                   \
    ROW(member, FIELD_INDEX, .count_offset = offsetof(ingot_model, of##_count), .traits = (how), \
        .default_value = INGOT_NONE)
#define ARRAY(member, of, how) ROW(member, FIELD_ARRAY, .describe = describe_##of, .traits = (how))
#define INDICES(member, of) \
    ROW(member, FIELD_ARRAY, .describe = describe_##member, .count_offset = offsetof(ingot_model, of##_count))
#define GROUP(member, of) ROW(member, FIELD_GROUP, .child = &of##_record)
#define LIST(member, count, of, id, how) \
    ROW(member, FIELD_LIST, .count_offset = offsetof(T, count), .child = &of##_record, .list = (id), .traits = (how))
#define JSON ROW(extras, FIELD_TEXT, .traits = HOLDS_JSON), ROW(extensions, FIELD_TEXT, .traits = HOLDS_JSON)
#define NAMED TEXT(name), JSON

#define RECORD(name, ...)                             \
    static const field name##_rows[] = {__VA_ARGS__}; \
    static const record_type name##_record = {name##_rows, name##_rows + COUNT_OF(name##_rows), sizeof(T)}

_Static_assert(sizeof(ingot_topology) == sizeof(uint32_t) && sizeof(bool) == 1, "The table relies on these sizes.");

// clang-format off
#define T const char *
RECORD(text, {.kind = FIELD_TEXT});
#undef T

#define T ingot_box
RECORD(box, FLOATS(min, 3), FLOATS(max, 3));
#undef T

#define T ingot_sphere
RECORD(sphere, FLOATS(center, 3), FLOAT(radius));
#undef T

#define T ingot_transform
RECORD(transform, FLOATS(translation, 3), FLOATS(rotation, 4), FLOATS(scale, 3));
#undef T

#define T ingot_report_entry
RECORD(entry, TEXT(code), ENUM(severity, severity_enum), ENUM(kind, report_kind_enum), TEXT(subject),
       ROW(message, FIELD_TEXT, .traits = UNHASHED), ROW(count, FIELD_TOTAL, .traits = 0), FLOAT(worst),
       LIST(subjects, subject_count, text, LIST_REPORT_SUBJECTS, 0),
       LIST(details, detail_count, text, LIST_REPORT_DETAILS, 0));
#undef T

#define T ingot_report
RECORD(report, NUMBER(warning_count), LIST(entries, entry_count, entry, LIST_REPORT_ENTRIES, 0));
#undef T

#define T ingot_attribute
#define ATTRIBUTE_FORMAT TEXT(name), ENUM(semantic, semantic_enum), NUMBER(set), \
       ENUM(component_type, component_type_enum), NUMBER(component_count), FLAG(normalized)
RECORD(vertex_attribute, ATTRIBUTE_FORMAT, ARRAY(data, vertex_data, 0));
RECORD(copy_attribute, ATTRIBUTE_FORMAT, ARRAY(data, copy_data, 0));
#undef T

#define T ingot_influence_set
RECORD(influence_set, ARRAY(joints, set_joints, ALIAS), ARRAY(weights, set_weights, ALIAS));
#undef T

#define T ingot_morph_delta
RECORD(delta, TEXT(name), ENUM(semantic, semantic_enum), NUMBER(set), NUMBER(component_count),
       NUMBER(count), ARRAY(vertices, delta_vertices, MAY_BE_ABSENT), ARRAY(values, delta_values, 0));
#undef T

#define T ingot_morph_target
RECORD(target, GROUP(bounds, box), LIST(deltas, delta_count, delta, LIST_DELTAS, 0));
#undef T

#define T ingot_variant_mapping
RECORD(mapping, INDEX(variant, variant, 0), INDEX(material, material, 0));
#undef T

#define T ingot_lod
RECORD(lod, NUMBER(index_count), FLOAT(error), ARRAY(indices, lod_indices, 0));
#undef T

#define T ingot_primitive
RECORD(primitive, JSON, NUMBER(index_count), NUMBER(vertex_count), ENUM(topology, topology_enum),
       ENUM(source_mode, mode_enum), NUMBER(source_index), INDEX(material, material, 0),
       NUMBER(joint_map_count), NUMBER(skin_joint_count), NUMBER(generated), GROUP(bounds, box),
       ARRAY(indices, indices, 0), ARRAY(joint_map, joint_map, 0),
       ARRAY(positions, vertex_vec3, ALIAS), ARRAY(normals, vertex_vec3, ALIAS | MAY_BE_ABSENT),
       ARRAY(tangents, vertex_vec4, ALIAS | MAY_BE_ABSENT),
       ARRAY(uvs, vertex_vec2, ALIAS | MAY_BE_ABSENT), ARRAY(colors, vertex_vec4, ALIAS | MAY_BE_ABSENT),
       LIST(influence_sets, influence_set_count, influence_set, LIST_INFLUENCE_SETS, ALIAS),
       LIST(attributes, attribute_count, vertex_attribute, LIST_ATTRIBUTES, 0),
       LIST(targets, target_count, target, LIST_TARGETS, 0),
       LIST(variant_mappings, variant_mapping_count, mapping, LIST_VARIANT_MAPPINGS, 0),
       LIST(lods, lod_count, lod, LIST_LODS, 0), ARRAY(source_vertices, source_vertices, MAY_BE_ABSENT));
#undef T

#define T ingot_meshlet_set
RECORD(meshlet_set, INDEX(primitive, primitive, 0), NUMBER(level), NUMBER(max_vertices), NUMBER(max_triangles),
       NUMBER(meshlet_count), NUMBER(vertex_count), NUMBER(index_count), ARRAY(meshlets, meshlets, 0),
       ARRAY(bounds, meshlet_bounds, 0), ARRAY(vertices, meshlet_vertices, 0), ARRAY(indices, meshlet_indices, 0));
#undef T

#define T ingot_mesh
RECORD(mesh, NAMED, GROUP(bounds, box), GROUP(sphere, sphere),
       LIST(target_names, target_count, text, LIST_TARGET_NAMES, 0), ARRAY(weights, mesh_weights, 0),
       LIST(primitives, primitive_count, primitive, LIST_PRIMITIVES, 0));
#undef T

#define T ingot_node
RECORD(node, NAMED, FLOATS(local, 16), FLOATS(world, 16), GROUP(transform, transform),
       INDEX(parent, node, MAY_BE_ABSENT), NUMBER(subtree_end), INDEX(source_index, node, 0),
       INDEX(mesh, mesh, MAY_BE_ABSENT), INDEX(skin, skin, MAY_BE_ABSENT),
       INDEX(camera, camera, MAY_BE_ABSENT), INDEX(light, light, MAY_BE_ABSENT),
       FLAG(sheared), ROW(visible, FIELD_FLAG, .default_value = 1), ROW(in_scene, FIELD_FLAG, .default_value = 1), ARRAY(weights, node_weights, 0),
       ROW(collision_only, FIELD_FLAG, .traits = ADDED));
#undef T

#define T ingot_scene
RECORD(scene, NAMED, NUMBER(root_count), INDICES(roots, node));
#undef T

#define T ingot_instance
RECORD(instance, FLOATS(world, 16), GROUP(bounds, box), INDEX(node, node, MAY_BE_ABSENT),
       INDEX(mesh, mesh, 0), INDEX(skin, skin, MAY_BE_ABSENT), INDEX(instancing, instancing, MAY_BE_ABSENT),
       ROW(copy, FIELD_NUMBER, .traits = MAY_BE_ABSENT), FLAG(mirrored), ROW(visible, FIELD_FLAG, .default_value = 1));
#undef T

#define T ingot_instancing
RECORD(instancing, INDEX(node, node, 0), NUMBER(count), ARRAY(matrices, copy_matrices, 0),
       LIST(attributes, attribute_count, copy_attribute, LIST_INSTANCING_ATTRIBUTES, 0));
#undef T

#define T ingot_group
RECORD(group, INDEX(skin, skin, MAY_BE_ABSENT), NUMBER(first_instance), NUMBER(instance_count));
#undef T

#define T ingot_texture_slot
RECORD(slot, ENUM(role, role_enum), ENUM(color_space, color_space_enum), ENUM(status, image_status_enum),
       INDEX(texture, texture, 0), INDEX(image, image, MAY_BE_ABSENT), INDEX(sampler, sampler, 0),
       NUMBER(uv_set), FLOATS(offset, 2), ROW(scale, FIELD_FLOATS, .lanes = 2, .default_value = 1), FLOAT(rotation));
#undef T

#define T ingot_material
#define PARAMETER_FIELD(member, pointer, feature, initial, ...) \
    ROW(member, FIELD_FLOATS, .lanes = PARAMETER_LANES(member), .default_value = (initial)),
#define ADDED_PARAMETER_FIELD(member, pointer, feature, initial, ...) \
    ROW(member, FIELD_FLOATS, .lanes = PARAMETER_LANES(member), .default_value = (initial), .traits = ADDED),
RECORD(material, NAMED, NUMBER(features), ENUM(alpha_mode, alpha_mode_enum), FLAG(double_sided),
       MATERIAL_PARAMETERS(PARAMETER_FIELD) LIST(slots, slot_count, slot, LIST_SLOTS, 0),
       ADDED_MATERIAL_PARAMETERS(ADDED_PARAMETER_FIELD));
#undef T

#define T ingot_variant
RECORD(variant, NAMED);
#undef T

#define T ingot_texture
RECORD(texture, NAMED, INDEX(sampler, sampler, 0), INDEX(image, image, MAY_BE_ABSENT),
       INDEX(fallback_image, image, MAY_BE_ABSENT), INDEX(webp_image, image, MAY_BE_ABSENT),
       INDEX(ktx2_image, image, MAY_BE_ABSENT), INDEX(avif_image, image, MAY_BE_ABSENT | ADDED));
#undef T

#define T ingot_sampler
RECORD(sampler, NAMED, ENUM(mag_filter, filter_enum), ENUM(min_filter, filter_enum), ENUM(wrap_s, wrap_enum),
       ENUM(wrap_t, wrap_enum));
#undef T

#define T ingot_image
RECORD(image, NAMED, TEXT(uri), ENUM(status, image_status_enum), ENUM(format, image_format_enum),
       NUMBER(width), NUMBER(height), NUMBER(bit_depth), FLAG(has_alpha), ROW(size, FIELD_SIZE, .traits = 0),
       ARRAY(data, image_data, ENCODED));
#undef T

#define T ingot_skin
RECORD(skin, NAMED, NUMBER(joint_count), INDEX(skeleton, node, MAY_BE_ABSENT), INDICES(joints, node),
       ARRAY(inverse_binds, inverse_binds, 0));
#undef T

#define T ingot_channel
RECORD(channel, NUMBER(key_count), NUMBER(component_count), ENUM(interpolation, interpolation_enum),
       ENUM(property, property_enum), NUMBER(object), NUMBER(element), NUMBER(source_index),
       ARRAY(times, times, 0), ARRAY(values, key_values, 0));
#undef T

#define T ingot_clip
RECORD(clip, NAMED, FLOAT(start), FLOAT(end), LIST(channels, channel_count, channel, LIST_CHANNELS, 0));
#undef T

#define T ingot_camera
RECORD(camera, NAMED, ENUM(projection, projection_enum), FLOAT(yfov), FLOAT(aspect_ratio), FLOAT(xmag),
       FLOAT(ymag), FLOAT(znear), FLOAT(zfar), FLOATS(forward, 3), FLOATS(up, 3));
#undef T

#define T ingot_light
RECORD(light, NAMED, ENUM(type, light_type_enum), FLOATS(color, 3), FLOAT(intensity), FLOAT(range),
       FLOAT(inner_cone_angle), FLOAT(outer_cone_angle), FLOATS(forward, 3), FLOATS(up, 3));
#undef T

// The row "shape" holds `type`, which has the same first values; the member `shape` is derived from it. Release 1 left
// the mesh to the node, so it cannot be hashed, but it follows from JSON that is.
#define T ingot_collider
RECORD(collider, INDEX(node, node, 0),
       {.name = "shape", .kind = FIELD_ENUM, .offset = offsetof(T, type), .enum_names = shape_type_enum},
       FLOATS(center, 3), FLOATS(half_extents, 3), FLOAT(radius), FLOAT(half_height), NUMBER(axis), FLAG(navmesh),
       ROW(trigger, FIELD_FLAG, .traits = ADDED), ROW(taper, FIELD_FLOATS, .lanes = 1, .traits = ADDED),
       INDEX(mesh, mesh, MAY_BE_ABSENT | ADDED | UNHASHED),
       ROW(mesh_matrix, FIELD_FLOATS, .lanes = 16, .traits = ADDED | UNHASHED));
#undef T

#define T ingot_annotation
RECORD(annotation, TEXT(pointer), JSON);
#undef T

#define T ingot_buffer_view
RECORD(view, NUMBER(stride), ROW(size, FIELD_SIZE, .traits = 0), ARRAY(data, view_data, ENCODED | MAY_BE_ABSENT));
#undef T

#define T ingot_accessor
RECORD(accessor, NUMBER(count), NUMBER(component_count), ENUM(component_type, component_type_enum),
       FLAG(normalized), ARRAY(data, accessor_data, MAY_BE_ABSENT));
#undef T

#define T ingot_asset
RECORD(asset, TEXT(version), TEXT(generator), TEXT(copyright), JSON);
#undef T

#define T ingot_space
RECORD(space, ENUM(x, axis_enum), ENUM(y, axis_enum), ENUM(z, axis_enum), FLOAT(unit_scale),
       ROW(origin, FIELD_DOUBLES, .lanes = 3), FLAG(uv_origin_bottom_left));
#undef T

#define T ingot_model
static const field model_fields[] = {
    GROUP(asset, asset), JSON, GROUP(space, space), GROUP(bounds, box),
    ROW(scene, FIELD_NUMBER, .traits = MAY_BE_ABSENT),
    INDEX(default_material, material, MAY_BE_ABSENT), INDEX(default_sampler, sampler, MAY_BE_ABSENT),
    GROUP(report, report),
    LIST(meshes, mesh_count, mesh, LIST_MESHES, 0),
    LIST(nodes, node_count, node, LIST_NODES, 0),
    ARRAY(node_from_source, node_from_source, 0),
    LIST(scenes, scene_count, scene, LIST_SCENES, 0),
    LIST(instances, instance_count, instance, LIST_INSTANCES, 0),
    LIST(instancings, instancing_count, instancing, LIST_INSTANCINGS, 0),
    LIST(groups, group_count, group, LIST_GROUPS, 0),
    LIST(materials, material_count, material, LIST_MATERIALS, 0),
    LIST(variants, variant_count, variant, LIST_VARIANTS, 0),
    LIST(textures, texture_count, texture, LIST_TEXTURES, 0),
    LIST(samplers, sampler_count, sampler, LIST_SAMPLERS, 0),
    LIST(images, image_count, image, LIST_IMAGES, 0),
    LIST(skins, skin_count, skin, LIST_SKINS, 0),
    LIST(clips, clip_count, clip, LIST_CLIPS, 0),
    LIST(cameras, camera_count, camera, LIST_CAMERAS, 0),
    LIST(lights, light_count, light, LIST_LIGHTS, 0),
    LIST(colliders, collider_count, collider, LIST_COLLIDERS, 0),
    LIST(annotations, annotation_count, annotation, LIST_ANNOTATIONS, 0),
    LIST(extensions_used, extension_used_count, text, LIST_EXTENSIONS_USED, 0),
    LIST(buffer_views, buffer_view_count, view, LIST_BUFFER_VIEWS, 0),
    LIST(accessors, accessor_count, accessor, LIST_ACCESSORS, 0),
    ROW(space.reverse_winding, FIELD_FLAG, .traits = ADDED),
    LIST(meshlet_sets, meshlet_set_count, meshlet_set, LIST_MESHLET_SETS, ADDED),
};
// clang-format on

const record_type ingot__model_type = {model_fields, model_fields + COUNT_OF(model_fields), sizeof(T)};

const enum_name *ingot__find_enum_name(const enum_name *enum_names, uint32_t value) {
    for (; enum_names->name; enum_names++) {
        if (enum_names->value == value) return enum_names;
    }
    return NULL;
}

// For the kinds that have a default_value: one lane of it, as the struct holds it. Returns its size.
static size_t default_lane(uint8_t lane[8], const field *member) {
    double value = member->default_value;
    switch (member->kind) {
    case FIELD_FLAG: memcpy(lane, &(bool){value != 0}, 1); return 1;
    case FIELD_TOTAL: memcpy(lane, &(uint64_t){(uint64_t)value}, 8); return 8;
    case FIELD_SIZE: memcpy(lane, &(size_t){(size_t)value}, sizeof(size_t)); return sizeof(size_t);
    case FIELD_FLOATS: memcpy(lane, &(float){(float)value}, 4); return 4;
    case FIELD_DOUBLES: memcpy(lane, &value, 8); return 8;
    default: memcpy(lane, &(uint32_t){(uint32_t)value}, 4); return 4;
    }
}

void ingot__set_default(void *record, const field *member) {
    uint8_t *to = (uint8_t *)record + member->offset, lane[8];
    if (member->kind == FIELD_GROUP) {
        for (const field *inner = member->child->fields; inner < member->child->end; inner++)
            ingot__set_default(to, inner);
    } else if (member->kind >= FIELD_TEXT) {
        store_pointer(to, member->kind == FIELD_TEXT ? "" : NULL);
        if (member->kind == FIELD_LIST) memset((uint8_t *)record + member->count_offset, 0, sizeof(uint32_t));
    } else {
        size_t size = default_lane(lane, member);
        for (size_t i = 0; i < MAX(member->lanes, 1U); i++) memcpy(to + i * size, lane, size);
    }
}

bool ingot__holds_default(const void *record, const field *member, record_context context) {
    const uint8_t *at = field_at(record, member);
    if (member->kind == FIELD_TEXT) return !*(const char *)field_pointer(record, member);
    if (member->kind == FIELD_LIST) return !field_count(record, member);
    if (member->kind == FIELD_ARRAY)
        return !field_pointer(record, member) || !member->describe(record, context).value_count;
    assert(member->kind != FIELD_GROUP && "Add a struct's members one by one.");
    uint8_t lane[8];
    size_t size = default_lane(lane, member);
    bool holds = true;
    for (size_t i = 0; i < MAX(member->lanes, 1U); i++, at += size) {
        // Numbers are compared by value, since the hash does not see the sign of a zero.
        holds &= member->kind == FIELD_FLOATS    ? load_float(at) == load_float(lane)
                 : member->kind == FIELD_DOUBLES ? *(const double *)(const void *)at == member->default_value
                                                 : memcmp(at, lane, size) == 0;
    }
    return holds;
}

static void find_lists_in(const field **lists, const record_type *type) {
    for (const field *member = type->fields; member < type->end; member++) {
        if (member->kind == FIELD_LIST) lists[member->list] = member;
        if (member->child) find_lists_in(lists, member->child);
    }
}

void ingot__find_lists(const field *lists[LIST_COUNT]) {
    static const field root = {.name = "model", .kind = FIELD_LIST, .list = LIST_MODEL, .child = &ingot__model_type};
    lists[LIST_MODEL] = &root;
    find_lists_in(lists, &ingot__model_type);
}
