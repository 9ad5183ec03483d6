// The step `space`: converts a model from one set of axes, units, UV origin and winding to another.
//
// With M the axis map and s the unit scale, a point becomes s M p and a transform is conjugated, so that the hierarchy
// keeps its shape and needs no correcting root. Where M reflects, triangles are reversed and tangent signs flip, which
// keeps fronts and bitangents where they were; anisotropy, measured from tangent towards bitangent, needs no change.
// A change of winding reverses triangles once more, and nothing else.
//
// With the UV origin at the bottom left, v becomes 1 - v and each texel stays where it was on the surface. Tangent
// frames stay too: the bitangent points up the image in both conventions.
#include "base/vector.h"
#include "model/derive.h"
#include "model/schema/channel_table.h"
#include "process/space_arrays.h"
#include "process/steps.h"

static bool scale_length(const converter *space, float *length, place where) {
    *length *= space->unit_scale;
    return is_finite(*length) || ingot__refuse_unit_scale(space->work, where);
}

// A box can be larger than what it bounds, and so overflow where no array does.
static bool convert_box(const converter *space, ingot_box *box, place where) {
    if (box_is_empty(*box)) return true;
    ingot_vec3 first = convert_point(space, box->min), second = convert_point(space, box->max);
    *box = (ingot_box){vec3_min(first, second), vec3_max(first, second)};
    return box_is_finite(*box) || ingot__refuse_unit_scale(space->work, where);
}

static array_kind kind_of_attribute(ingot_semantic semantic, bool is_delta) {
    switch (semantic) {
    case INGOT_SEMANTIC_POSITION: return ARRAY_POINTS;
    case INGOT_SEMANTIC_NORMAL: return ARRAY_DIRECTIONS;
    case INGOT_SEMANTIC_TANGENT: return is_delta ? ARRAY_DIRECTIONS : ARRAY_TANGENTS;
    case INGOT_SEMANTIC_TEXCOORD: return is_delta ? ARRAY_UV_DELTAS : ARRAY_UVS;
    default: return ARRAY_UNCHANGED;
    }
}

static bool convert_target(converter *space, ingot_morph_target *target, place where) {
    if (!convert_box(space, &target->bounds, where)) return false;
    if (target->delta_count == 0) return true;
    ingot_morph_delta *deltas = NEW_COPY(&space->work->result, ingot_morph_delta, target->deltas, target->delta_count);
    if (!deltas) return false;
    target->deltas = deltas;
    for (ingot_morph_delta *delta = deltas; delta < deltas + target->delta_count; delta++) {
        array_kind kind = kind_of_attribute(delta->semantic, true);
        delta->values = ingot__convert_later(space, delta->values, delta->count, kind, where);
        if (!delta->values) return false;
    }
    return true;
}

static bool convert_targets(converter *space, ingot_primitive *primitive, place where) {
    if (primitive->target_count == 0) return true;
    bool is_new;
    ingot_morph_target *targets =
        ingot__room_to_convert(space, primitive->targets, primitive->target_count, sizeof *targets, &is_new);
    if (!targets) return false;
    for (uint32_t i = 0; is_new && i < primitive->target_count; i++) {
        targets[i] = primitive->targets[i];
        if (!convert_target(space, &targets[i], where)) return false;
    }
    primitive->targets = targets;
    return true;
}

static bool convert_lods(converter *space, ingot_primitive *primitive, place where) {
    if (primitive->lod_count == 0) return true;
    ingot_lod *lods = NEW_COPY(&space->work->result, ingot_lod, primitive->lods, primitive->lod_count);
    if (!lods) return false;
    primitive->lods = lods;
    array_kind kind = primitive->topology == INGOT_TOPOLOGY_TRIANGLES ? ARRAY_TRIANGLES : ARRAY_UNCHANGED;
    for (ingot_lod *lod = lods; lod < lods + primitive->lod_count; lod++) {
        lod->indices = ingot__convert_later(space, lod->indices, lod->index_count / 3, kind, where);
        if (!lod->indices || !scale_length(space, &lod->error, where)) return false;
    }
    return true;
}

static bool convert_primitive(converter *space, ingot_primitive *primitive, place where) {
    uint32_t count = primitive->attribute_count;
    ingot_attribute *attributes = NEW_COPY(&space->work->result, ingot_attribute, primitive->attributes, count);
    if (!attributes) return false;
    for (uint32_t i = 0; i < count; i++) {
        array_kind kind = kind_of_attribute(attributes[i].semantic, false);
        attributes[i].data = ingot__convert_later(space, attributes[i].data, primitive->vertex_count, kind, where);
        if (!attributes[i].data) return false;
    }
    if (primitive->topology == INGOT_TOPOLOGY_TRIANGLES) {
        primitive->indices =
            ingot__convert_later(space, primitive->indices, primitive->index_count / 3, ARRAY_TRIANGLES, where);
        if (!primitive->indices) return false;
    }
    return convert_box(space, &primitive->bounds, where) &&
           ingot__primitive_set_attributes(space->work, primitive, attributes, count) &&
           convert_targets(space, primitive, where) && convert_lods(space, primitive, where);
}

static bool convert_mesh(converter *space, ingot_mesh *mesh, uint32_t index) {
    ingot_primitive *primitives = WRITABLE(ingot_primitive, mesh->primitives);
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        place where = AT("/meshes/#/primitives/#", index, primitives[i].source_index);
        if (!convert_primitive(space, &primitives[i], where)) return false;
    }
    if (!convert_box(space, &mesh->bounds, AT("/meshes/#", index))) return false;
    ingot_sphere *sphere = &mesh->sphere;
    // Scaling rounds the centre and each vertex anew.
    if (space->unit_scale != 1 && sphere->radius > 0) {
        sphere->radius += 2 * FLT_EPSILON * (sphere->radius + (float)vec3_length(sphere->center));
    }
    sphere->center = convert_point(space, sphere->center);
    return scale_length(space, &sphere->radius, AT("/meshes/#", index));
}

static bool convert_node(const converter *space, ingot_node *node) {
    node->local = ingot__convert_matrix(space, &node->local);
    node->transform.translation = convert_point(space, node->transform.translation);
    node->transform.rotation = convert_rotation(space, node->transform.rotation);
    node->transform.scale = convert_scale(space, node->transform.scale);
    return vec3_is_finite(node->transform.translation) ||
           ingot__refuse_unit_scale(space->work, AT("/nodes/#", node->source_index));
}

static bool convert_hierarchy(converter *space, ingot_model *model) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (!convert_node(space, &WRITABLE(ingot_node, model->nodes)[i])) return false;
    }
    for (uint32_t i = 0; i < model->skin_count; i++) {
        ingot_skin *skin = &WRITABLE(ingot_skin, model->skins)[i];
        if (skin->joint_count == 0) continue;
        skin->inverse_binds =
            ingot__convert_later(space, skin->inverse_binds, skin->joint_count, ARRAY_MATRICES, AT("/skins/#", i));
        if (!skin->inverse_binds) return false;
    }
    for (uint32_t i = 0; i < model->instancing_count; i++) {
        ingot_instancing *copies = &WRITABLE(ingot_instancing, model->instancings)[i];
        if (copies->count == 0) continue;
        place where = AT("/nodes/#", model->nodes[copies->node].source_index);
        copies->matrices = ingot__convert_later(space, copies->matrices, copies->count, ARRAY_MATRICES, where);
        if (!copies->matrices) return false;
    }
    return true;
}

static bool convert_colliders(const converter *space, ingot_model *model) {
    for (uint32_t i = 0; i < model->collider_count; i++) {
        ingot_collider *collider = &WRITABLE(ingot_collider, model->colliders)[i];
        collider->center = convert_point(space, collider->center);
        collider->half_extents = vec3_scale(convert_scale(space, collider->half_extents), space->unit_scale);
        if (collider->type == INGOT_SHAPE_CAPSULE || collider->type == INGOT_SHAPE_CYLINDER) {
            uint32_t old_axis = collider->axis;
            for (collider->axis = 0; space->axes.source[collider->axis] != old_axis;) collider->axis++;
            collider->taper = collider->taper * space->axes.sign[collider->axis] * space->unit_scale + 0.0F;
        }
        if (collider->mesh != INGOT_NONE) collider->mesh_matrix = ingot__convert_matrix(space, &collider->mesh_matrix);
        place where = AT("/nodes/#", model->nodes[collider->node].source_index);
        if (!vec3_is_finite(collider->center) || !vec3_is_finite(collider->half_extents) ||
            !matrix_is_finite(&collider->mesh_matrix)) {
            return ingot__refuse_unit_scale(space->work, where);
        }
        if (!scale_length(space, &collider->radius, where) || !scale_length(space, &collider->half_height, where)) {
            return false;
        }
    }
    return true;
}

static bool convert_cameras_and_lights(const converter *space, ingot_model *model) {
    for (uint32_t i = 0; i < model->camera_count; i++) {
        ingot_camera *camera = &WRITABLE(ingot_camera, model->cameras)[i];
        camera->forward = axis_map_apply(&space->axes, camera->forward);
        camera->up = axis_map_apply(&space->axes, camera->up);
        camera->zfar = convert_reach(space, camera->zfar);
        float *lengths[] = {&camera->xmag, &camera->ymag, &camera->znear};
        for (size_t k = 0; k < COUNT_OF(lengths); k++) {
            if (!scale_length(space, lengths[k], AT("/cameras/#", i))) return false;
        }
    }
    for (uint32_t i = 0; i < model->light_count; i++) {
        ingot_light *light = &WRITABLE(ingot_light, model->lights)[i];
        light->forward = axis_map_apply(&space->axes, light->forward);
        light->up = axis_map_apply(&space->axes, light->up);
        light->range = convert_reach(space, light->range);
    }
    return true;
}

// With F the flip of v, a texture transform T becomes F T F: the same scale, the opposite rotation, and this offset.
static ingot_vec2 flipped_offset(ingot_vec2 offset, const ingot_texture_slot *slot) {
    double sine, cosine, scale = slot->scale.y;
    ingot__sine_and_cosine(&sine, &cosine, slot->rotation);
    return (ingot_vec2){(float)((double)offset.x + sine * scale), (float)(1 - cosine * scale - (double)offset.y)};
}

static bool flip_offset(const converter *space, ingot_vec2 *offset, const ingot_texture_slot *slot, place where) {
    *offset = flipped_offset(*offset, slot);
    return (is_finite(offset->x) && is_finite(offset->y)) ||
           FAIL(space->work, INGOT_ERROR_INVALID, where, "a texture transform is too large for its UV origin to move");
}

static bool is_reach(const ingot_material_parameter_info *parameter) {
    return parameter->offset == offsetof(ingot_material, attenuation_distance);
}

static bool convert_material(const converter *space, ingot_material *material, place where) {
    const ingot_material_parameter_info *info;
    for (uint32_t i = 0; (info = ingot_material_parameter_at(i)) != NULL; i++) {
        float *value = (float *)((uint8_t *)material + info->offset);
        if (is_reach(info)) *value = convert_reach(space, *value);
        if (info->is_length && !is_reach(info) && !scale_length(space, value, where)) return false;
    }
    if (!space->flips_uvs || material->slot_count == 0) return true;
    ingot_texture_slot *slots =
        NEW_COPY(&space->work->result, ingot_texture_slot, material->slots, material->slot_count);
    if (!slots) return false;
    material->slots = slots;
    for (uint32_t i = 0; i < material->slot_count; i++) {
        if (!flip_offset(space, &slots[i].offset, &slots[i], where)) return false;
        slots[i].rotation = 0 - slots[i].rotation;
    }
    return true;
}

// Each of these maps is linear, so cubic tangents take it as values do.
static array_kind kind_of_channel(const ingot_channel *channel) {
    switch (channel->property) {
    case INGOT_PROPERTY_NODE_TRANSLATION: return ARRAY_POINTS;
    case INGOT_PROPERTY_NODE_ROTATION: return ARRAY_ROTATIONS;
    case INGOT_PROPERTY_NODE_SCALE: return ARRAY_SCALES;
    case INGOT_PROPERTY_MATERIAL_UV_ROTATION: return ARRAY_UV_ANGLES;
    case INGOT_PROPERTY_CAMERA_ZFAR:
    case INGOT_PROPERTY_LIGHT_RANGE: return ARRAY_REACHES;
    case INGOT_PROPERTY_MATERIAL_PARAMETER:
        if (is_reach(ingot_material_parameter_at(channel->element))) return ARRAY_REACHES;
        return ingot_material_parameter_at(channel->element)->is_length ? ARRAY_LENGTHS : ARRAY_UNCHANGED;
    default: return ingot__properties[channel->property].is_length ? ARRAY_LENGTHS : ARRAY_UNCHANGED;
    }
}

// The offsets are those for the slot's rotation and scale at rest. A pose adds what follows if those move too.
static bool flip_offset_keys(const converter *space, ingot_channel *channel, size_t count,
                             const ingot_texture_slot *slot, place where) {
    ingot_vec2 *keys = NEW_COPY(&space->work->result, ingot_vec2, channel->values, count);
    if (!keys) return false;
    channel->values = (const float *)keys;
    for (size_t i = 0; i < count; i++) {
        bool is_tangent = channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE && i % 3 != 1;
        if (is_tangent) keys[i].y = 0 - keys[i].y;
        if (!is_tangent && !flip_offset(space, &keys[i], slot, where)) return false;
    }
    return true;
}

static bool convert_channel(converter *space, const ingot_model *model, ingot_channel *channel, place where) {
    size_t count = (size_t)channel->key_count * (channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? 3 : 1);
    if (channel->property == INGOT_PROPERTY_MATERIAL_UV_OFFSET && space->flips_uvs) {
        const ingot_material *material = &model->materials[channel->object];
        return flip_offset_keys(space, channel, count,
                                ingot_material_slot(material, (ingot_texture_role)channel->element), where);
    }
    channel->values = ingot__convert_later(space, channel->values, count, kind_of_channel(channel), where);
    return channel->values != NULL;
}

static bool convert_clips(converter *space, const ingot_model *model) {
    for (uint32_t c = 0; c < model->clip_count; c++) {
        ingot_channel *channels = WRITABLE(ingot_channel, model->clips[c].channels);
        for (uint32_t i = 0; i < model->clips[c].channel_count; i++) {
            place where = AT("/animations/#/channels/#", c, channels[i].source_index);
            if (!convert_channel(space, model, &channels[i], where)) return false;
        }
    }
    return true;
}

bool ingot__convert_space(model_builder *builder, const ingot_space *from) {
    ingot_model *model = builder->model;
    const ingot_space *to = &model->space;
    converter space = {.work = builder->work,
                       .axes = axis_map_between(from, to),
                       .unit_scale = to->unit_scale / from->unit_scale,
                       .flips_uvs = to->uv_origin_bottom_left != from->uv_origin_bottom_left};
    space.reverses_triangles = (space.axes.handedness < 0) != (to->reverse_winding != from->reverse_winding);
    bool keeps_axes = from->x == to->x && from->y == to->y && from->z == to->z;
    if (keeps_axes && space.unit_scale == 1 && !space.flips_uvs && !space.reverses_triangles) return true;
    if (!is_finite(space.unit_scale) || space.unit_scale == 0) return ingot__refuse_unit_scale(space.work, WHOLE_FILE);
    // Clips go before materials, since they need the texture slots as they were.
    if (!convert_clips(&space, model)) return false;
    for (uint32_t i = 0; i < model->material_count; i++) {
        ingot_material *material = &WRITABLE(ingot_material, model->materials)[i];
        if (!convert_material(&space, material, AT("/materials/#", i))) return false;
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if (!convert_mesh(&space, &WRITABLE(ingot_mesh, model->meshes)[i], i)) return false;
    }
    if (!convert_hierarchy(&space, model) || !convert_colliders(&space, model)) return false;
    if (!convert_cameras_and_lights(&space, model)) return false;
    // So far the long arrays have only been given room.
    return ingot__convert_arrays(&space, &builder->report);
}
