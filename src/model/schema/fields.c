#include "model/schema/fields.h"

#include "base/compiler.h"
#include "model/schema/array_lengths.h"
#include "model/schema/enum_names.h"

// In each row, T is the record's struct.
#define ROW(T, member, field_kind, ...) \
    { .name = #member, .kind = (field_kind), .offset = offsetof(T, member), __VA_ARGS__ }
#define NUMBER(T, member) ROW(T, member, FIELD_NUMBER, .traits = 0)
#define TOTAL(T, member) ROW(T, member, FIELD_TOTAL, .traits = 0)
#define SIZE(T, member) ROW(T, member, FIELD_SIZE, .traits = 0)
#define FLAG(T, member) ROW(T, member, FIELD_FLAG, .traits = 0)
#define TEXT(T, member) ROW(T, member, FIELD_TEXT, .traits = 0)
#define ENUM(T, member, values) ROW(T, member, FIELD_ENUM, .enum_names = (values))
#define FLOATS(T, member, count) ROW(T, member, FIELD_FLOATS, .lanes = (count))
#define FLOAT(T, member) FLOATS(T, member, 1)
#define INDEX(T, member, of, how) \
    ROW(T, member, FIELD_INDEX, .count_offset = offsetof(ingot_model, of##_count), .traits = (how))
#define ARRAY(T, member, of, how) ROW(T, member, FIELD_ARRAY, .describe = describe_##of, .traits = (how))
#define GROUP(T, member, of) ROW(T, member, FIELD_GROUP, .child = &of##_type)
#define LIST_WITH(how, T, member, count, of, id) \
    ROW(T, member, FIELD_LIST, .count_offset = offsetof(T, count), .child = &of##_type, .list = (id), .traits = (how))
#define LIST(T, member, count, of, id) LIST_WITH(0, T, member, count, of, id)
#define JSON(T) TEXT(T, extras), TEXT(T, extensions)
#define NAMED(T) TEXT(T, name), JSON(T)

#define RECORD(name, T, ...)                            \
    static const field name##_fields[] = {__VA_ARGS__}; \
    static const record_type name##_type = {name##_fields, name##_fields + COUNT_OF(name##_fields), sizeof(T)}

_Static_assert(sizeof(ingot_topology) == sizeof(uint32_t) && sizeof(bool) == 1, "The table relies on these sizes.");

// clang-format off
RECORD(text, const char *, {.kind = FIELD_TEXT});

#define T ingot_box
RECORD(box, T, FLOATS(T, min, 3), FLOATS(T, max, 3));
#undef T

#define T ingot_sphere
RECORD(sphere, T, FLOATS(T, center, 3), FLOAT(T, radius));
#undef T

#define T ingot_transform
RECORD(transform, T, FLOATS(T, translation, 3), FLOATS(T, rotation, 4), FLOATS(T, scale, 3));
#undef T

#define T ingot_report_entry
RECORD(entry, T, TEXT(T, code), ENUM(T, severity, severities), ENUM(T, kind, report_kinds), TEXT(T, subject),
       ROW(T, message, FIELD_TEXT, .traits = UNHASHED), TOTAL(T, count), FLOAT(T, worst),
       LIST(T, subjects, subject_count, text, LIST_REPORT_SUBJECTS),
       LIST(T, details, detail_count, text, LIST_REPORT_DETAILS));
#undef T

#define T ingot_report
RECORD(report, T, NUMBER(T, warning_count), LIST(T, entries, entry_count, entry, LIST_REPORT_ENTRIES));
#undef T

#define T ingot_attribute
#define ATTRIBUTE_FORMAT TEXT(T, name), ENUM(T, semantic, semantics), NUMBER(T, set), \
       ENUM(T, component_type, component_types), NUMBER(T, component_count), FLAG(T, normalized)
RECORD(vertex_attribute, T, ATTRIBUTE_FORMAT, ARRAY(T, data, vertex_data, 0));
RECORD(copy_attribute, T, ATTRIBUTE_FORMAT, ARRAY(T, data, copy_data, 0));
#undef T

#define T ingot_influence_set
RECORD(influence_set, T, ARRAY(T, joints, set_joints, ALIAS), ARRAY(T, weights, set_weights, ALIAS));
#undef T

#define T ingot_morph_delta
RECORD(delta, T, TEXT(T, name), ENUM(T, semantic, semantics), NUMBER(T, set), NUMBER(T, component_count),
       NUMBER(T, count), ARRAY(T, vertices, delta_vertices, MAY_BE_ABSENT), ARRAY(T, values, delta_values, 0));
#undef T

#define T ingot_morph_target
RECORD(target, T, GROUP(T, bounds, box), LIST(T, deltas, delta_count, delta, LIST_DELTAS));
#undef T

#define T ingot_variant_mapping
RECORD(mapping, T, INDEX(T, variant, variant, 0), INDEX(T, material, material, 0));
#undef T

#define T ingot_lod
RECORD(lod, T, NUMBER(T, index_count), FLOAT(T, error), ARRAY(T, indices, lod_indices, 0));
#undef T

#define T ingot_primitive
RECORD(primitive, T, JSON(T), NUMBER(T, index_count), NUMBER(T, vertex_count), ENUM(T, topology, topologies),
       ENUM(T, source_mode, modes), NUMBER(T, source_index), INDEX(T, material, material, 0),
       NUMBER(T, joint_map_count), NUMBER(T, skin_joint_count), NUMBER(T, generated), GROUP(T, bounds, box),
       ARRAY(T, indices, indices, 0), ARRAY(T, joint_map, joint_map, 0),
       ARRAY(T, positions, vertex_vec3, ALIAS), ARRAY(T, normals, vertex_vec3, ALIAS | MAY_BE_ABSENT),
       ARRAY(T, tangents, vertex_vec4, ALIAS | MAY_BE_ABSENT),
       ARRAY(T, uvs, vertex_vec2, ALIAS | MAY_BE_ABSENT), ARRAY(T, colors, vertex_vec4, ALIAS | MAY_BE_ABSENT),
       LIST_WITH(ALIAS, T, influence_sets, influence_set_count, influence_set, LIST_INFLUENCE_SETS),
       LIST(T, attributes, attribute_count, vertex_attribute, LIST_ATTRIBUTES),
       LIST(T, targets, target_count, target, LIST_TARGETS),
       LIST(T, variant_mappings, variant_mapping_count, mapping, LIST_VARIANT_MAPPINGS),
       LIST(T, lods, lod_count, lod, LIST_LODS), ARRAY(T, source_vertices, source_vertices, MAY_BE_ABSENT));
#undef T

#define T ingot_mesh
RECORD(mesh, T, NAMED(T), GROUP(T, bounds, box), GROUP(T, sphere, sphere),
       LIST(T, target_names, target_count, text, LIST_TARGET_NAMES), ARRAY(T, weights, mesh_weights, 0),
       LIST(T, primitives, primitive_count, primitive, LIST_PRIMITIVES));
#undef T

#define T ingot_node
RECORD(node, T, NAMED(T), FLOATS(T, local, 16), FLOATS(T, world, 16), GROUP(T, transform, transform),
       INDEX(T, parent, node, MAY_BE_ABSENT), NUMBER(T, subtree_end), INDEX(T, source_index, node, 0),
       INDEX(T, mesh, mesh, MAY_BE_ABSENT), INDEX(T, skin, skin, MAY_BE_ABSENT),
       INDEX(T, camera, camera, MAY_BE_ABSENT), INDEX(T, light, light, MAY_BE_ABSENT),
       FLAG(T, sheared), FLAG(T, visible), FLAG(T, in_scene), ARRAY(T, weights, node_weights, 0));
#undef T

#define T ingot_scene
RECORD(scene, T, NAMED(T), NUMBER(T, root_count), ARRAY(T, roots, roots, 0));
#undef T

#define T ingot_instance
RECORD(instance, T, FLOATS(T, world, 16), GROUP(T, bounds, box), INDEX(T, node, node, MAY_BE_ABSENT),
       INDEX(T, mesh, mesh, 0), INDEX(T, skin, skin, MAY_BE_ABSENT), INDEX(T, instancing, instancing, MAY_BE_ABSENT),
       ROW(T, copy, FIELD_NUMBER, .traits = MAY_BE_ABSENT), FLAG(T, mirrored), FLAG(T, visible));
#undef T

#define T ingot_instancing
RECORD(instancing, T, INDEX(T, node, node, 0), NUMBER(T, count), ARRAY(T, matrices, copy_matrices, 0),
       LIST(T, attributes, attribute_count, copy_attribute, LIST_INSTANCING_ATTRIBUTES));
#undef T

#define T ingot_group
RECORD(group, T, INDEX(T, skin, skin, MAY_BE_ABSENT), NUMBER(T, first_instance), NUMBER(T, instance_count));
#undef T

#define T ingot_texture_slot
RECORD(slot, T, ENUM(T, role, roles), ENUM(T, color_space, color_spaces), ENUM(T, status, image_statuses),
       INDEX(T, texture, texture, 0), INDEX(T, image, image, MAY_BE_ABSENT), INDEX(T, sampler, sampler, 0),
       NUMBER(T, uv_set), FLOATS(T, offset, 2), FLOATS(T, scale, 2), FLOAT(T, rotation));
#undef T

#define T ingot_material
RECORD(material, T, NAMED(T), NUMBER(T, features), ENUM(T, alpha_mode, alpha_modes), FLAG(T, double_sided),
       FLOATS(T, base_color, 4), FLOAT(T, metallic), FLOAT(T, roughness), FLOAT(T, normal_scale),
       FLOAT(T, occlusion_strength), FLOATS(T, emissive, 3), FLOAT(T, emissive_strength), FLOAT(T, alpha_cutoff),
       FLOAT(T, anisotropy_strength), FLOAT(T, anisotropy_rotation), FLOAT(T, clearcoat),
       FLOAT(T, clearcoat_roughness), FLOAT(T, clearcoat_normal_scale), FLOAT(T, diffuse_transmission),
       FLOATS(T, diffuse_transmission_color, 3), FLOAT(T, dispersion), FLOAT(T, ior), FLOAT(T, iridescence),
       FLOAT(T, iridescence_ior), FLOAT(T, iridescence_thickness_min), FLOAT(T, iridescence_thickness_max),
       FLOATS(T, sheen_color, 3), FLOAT(T, sheen_roughness), FLOAT(T, specular), FLOATS(T, specular_color, 3),
       FLOAT(T, transmission), FLOAT(T, thickness), FLOAT(T, attenuation_distance), FLOATS(T, attenuation_color, 3),
       FLOATS(T, gloss_diffuse, 4), FLOATS(T, gloss_specular, 3), FLOAT(T, glossiness),
       LIST(T, slots, slot_count, slot, LIST_SLOTS));
#undef T

RECORD(variant, ingot_variant, NAMED(ingot_variant));

#define T ingot_texture
RECORD(texture, T, NAMED(T), INDEX(T, sampler, sampler, 0), INDEX(T, image, image, MAY_BE_ABSENT),
       INDEX(T, fallback_image, image, MAY_BE_ABSENT), INDEX(T, webp_image, image, MAY_BE_ABSENT),
       INDEX(T, ktx2_image, image, MAY_BE_ABSENT));
#undef T

#define T ingot_sampler
RECORD(sampler, T, NAMED(T), ENUM(T, mag_filter, filters), ENUM(T, min_filter, filters), ENUM(T, wrap_s, wraps),
       ENUM(T, wrap_t, wraps));
#undef T

#define T ingot_image
RECORD(image, T, NAMED(T), TEXT(T, uri), ENUM(T, status, image_statuses), ENUM(T, format, image_formats),
       NUMBER(T, width), NUMBER(T, height), NUMBER(T, bit_depth), FLAG(T, has_alpha), SIZE(T, size),
       ARRAY(T, data, image_data, ENCODED));
#undef T

#define T ingot_skin
RECORD(skin, T, NAMED(T), NUMBER(T, joint_count), INDEX(T, skeleton, node, MAY_BE_ABSENT), ARRAY(T, joints, joints, 0),
       ARRAY(T, inverse_binds, inverse_binds, 0));
#undef T

#define T ingot_channel
RECORD(channel, T, NUMBER(T, key_count), NUMBER(T, component_count), ENUM(T, interpolation, interpolations),
       ENUM(T, property, properties), NUMBER(T, object), NUMBER(T, element), NUMBER(T, source_index),
       ARRAY(T, times, times, 0), ARRAY(T, values, key_values, 0));
#undef T

#define T ingot_clip
RECORD(clip, T, NAMED(T), FLOAT(T, start), FLOAT(T, end), LIST(T, channels, channel_count, channel, LIST_CHANNELS));
#undef T

#define T ingot_camera
RECORD(camera, T, NAMED(T), ENUM(T, projection, projections), FLOAT(T, yfov), FLOAT(T, aspect_ratio), FLOAT(T, xmag),
       FLOAT(T, ymag), FLOAT(T, znear), FLOAT(T, zfar), FLOATS(T, forward, 3), FLOATS(T, up, 3));
#undef T

#define T ingot_light
RECORD(light, T, NAMED(T), ENUM(T, type, light_types), FLOATS(T, color, 3), FLOAT(T, intensity), FLOAT(T, range),
       FLOAT(T, inner_cone_angle), FLOAT(T, outer_cone_angle), FLOATS(T, forward, 3), FLOATS(T, up, 3));
#undef T

#define T ingot_collider
RECORD(collider, T, INDEX(T, node, node, 0), ENUM(T, shape, collider_shapes), FLOATS(T, center, 3),
       FLOATS(T, half_extents, 3), FLOAT(T, radius), FLOAT(T, half_height), NUMBER(T, axis), FLAG(T, navmesh));
#undef T

RECORD(annotation, ingot_annotation, TEXT(ingot_annotation, pointer), JSON(ingot_annotation));

#define T ingot_buffer_view
RECORD(view, T, NUMBER(T, stride), SIZE(T, size), ARRAY(T, data, view_data, ENCODED | MAY_BE_ABSENT));
#undef T

#define T ingot_accessor
RECORD(accessor, T, NUMBER(T, count), NUMBER(T, component_count), ENUM(T, component_type, component_types),
       FLAG(T, normalized), ARRAY(T, data, accessor_data, MAY_BE_ABSENT));
#undef T

#define T ingot_asset
RECORD(asset, T, TEXT(T, version), TEXT(T, generator), TEXT(T, copyright), JSON(T));
#undef T

#define T ingot_space
RECORD(space, T, ENUM(T, x, axes), ENUM(T, y, axes), ENUM(T, z, axes), FLOAT(T, unit_scale),
       ROW(T, origin, FIELD_DOUBLES, .lanes = 3), FLAG(T, uv_origin_bottom_left));
#undef T

#define T ingot_model
static const field model_fields[] = {
    GROUP(T, asset, asset), JSON(T), GROUP(T, space, space), GROUP(T, bounds, box),
    ROW(T, scene, FIELD_NUMBER, .traits = MAY_BE_ABSENT),
    INDEX(T, default_material, material, MAY_BE_ABSENT), INDEX(T, default_sampler, sampler, MAY_BE_ABSENT),
    GROUP(T, report, report),
    LIST(T, meshes, mesh_count, mesh, LIST_MESHES),
    LIST(T, nodes, node_count, node, LIST_NODES),
    ARRAY(T, node_from_source, node_from_source, 0),
    LIST(T, scenes, scene_count, scene, LIST_SCENES),
    LIST(T, instances, instance_count, instance, LIST_INSTANCES),
    LIST(T, instancings, instancing_count, instancing, LIST_INSTANCINGS),
    LIST(T, groups, group_count, group, LIST_GROUPS),
    LIST(T, materials, material_count, material, LIST_MATERIALS),
    LIST(T, variants, variant_count, variant, LIST_VARIANTS),
    LIST(T, textures, texture_count, texture, LIST_TEXTURES),
    LIST(T, samplers, sampler_count, sampler, LIST_SAMPLERS),
    LIST(T, images, image_count, image, LIST_IMAGES),
    LIST(T, skins, skin_count, skin, LIST_SKINS),
    LIST(T, clips, clip_count, clip, LIST_CLIPS),
    LIST(T, cameras, camera_count, camera, LIST_CAMERAS),
    LIST(T, lights, light_count, light, LIST_LIGHTS),
    LIST(T, colliders, collider_count, collider, LIST_COLLIDERS),
    LIST(T, annotations, annotation_count, annotation, LIST_ANNOTATIONS),
    LIST(T, extensions_used, extension_used_count, text, LIST_EXTENSIONS_USED),
    LIST(T, buffer_views, buffer_view_count, view, LIST_BUFFER_VIEWS),
    LIST(T, accessors, accessor_count, accessor, LIST_ACCESSORS),
};
// clang-format on

const record_type ingot__model_type = {model_fields, model_fields + COUNT_OF(model_fields), sizeof(T)};

const enum_name *ingot__find_enum_name(const enum_name *enum_names, uint32_t value) {
    for (; enum_names->name; enum_names++) {
        if (enum_names->value == value) return enum_names;
    }
    return NULL;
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
