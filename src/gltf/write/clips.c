// Exports clips. A channel's pointer comes from the channel table and the material tables. KHR_animation_pointer can
// move only what the file defines, so each such channel also marks its target to be spelled out.
#include <float.h>
#include <stdio.h>

#include "gltf/write/exporter.h"
#include "model/schema/channel_table.h"

typedef struct clip_export {
    exporter *out;
    list channels, samplers;
    table sampler_by_keys;
} clip_export;

// For a property that is absent at rest. A distance without a limit becomes the largest there is.
static void define_absent(float *value, const ingot_channel *channel) {
    bool is_cubic = channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE;
    if (*value > 0) return;
    *value = channel->property == INGOT_PROPERTY_CAMERA_ASPECT_RATIO ? channel->values[is_cubic] : FLT_MAX;
}

// False for a factor within a texture's object, such as "/normalTexture/scale", if there is no such texture.
static bool define_parameter(doc_material *material, const ingot_channel *channel) {
    const ingot_material_parameter_info *parameter = ingot_material_parameter_at(channel->element);
    const ingot_texture_role_info *role;
    for (uint32_t i = 0; (role = ingot_texture_role_at(i)); i++) {
        if (!material->slots[i] && strncmp(parameter->pointer, role->pointer, strlen(role->pointer)) == 0) return false;
    }
    material->has_metallic_roughness |= parameter->pointer[1] == 'p';
    material->values.features |= parameter->feature;
    if (parameter->offset == offsetof(ingot_material, attenuation_distance))
        define_absent(&material->values.attenuation_distance, channel);
    return true;
}

// Leaves the pointer empty if the channel moves nothing.
static void point_at_property(char pointer[POINTER_CAPACITY], exporter *out, const ingot_channel *channel) {
    const property_info *info = &ingot__properties[channel->property];
    const char *member = info->pointers[0];
    unsigned object = channel->object;
    if (info->owner == OWNER_MATERIAL) {
        member = ingot_material_parameter_at(channel->element)->pointer;
        if (define_parameter(object_at(out, IN_MATERIALS, object), channel))
            (void)snprintf(pointer, POINTER_CAPACITY, "/materials/%u%s", object, member);
    } else if (info->owner == OWNER_SLOT) {
        doc_texture_info *slot = ((doc_material *)object_at(out, IN_MATERIALS, object))->slots[channel->element];
        slot->has_transform = true;
        (void)snprintf(pointer, POINTER_CAPACITY, "/materials/%u%s/extensions/KHR_texture_transform%s", object,
                       ingot_texture_role_at(channel->element)->pointer, member);
    } else if (info->owner == OWNER_CAMERA) {
        const doc_camera *camera = object_at(out, IN_CAMERAS, object);
        if (camera->orthographic && info->pointers[1]) member = info->pointers[1];
        if (camera->perspective && info->zero_is_none)
            define_absent((float *)((uint8_t *)camera->perspective + info->offset), channel);
        (void)snprintf(pointer, POINTER_CAPACITY, "/cameras/%u%s", object, member);
    } else {
        if (info->zero_is_none) define_absent(&((doc_light *)object_at(out, IN_LIGHTS, object))->values.range, channel);
        (void)snprintf(pointer, POINTER_CAPACITY, "/extensions/KHR_lights_punctual/lights/%u%s", object, member);
    }
}

static uint32_t add_key_values(exporter *out, const ingot_channel *channel) {
    bool is_cubic = channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE;
    uint64_t count = (uint64_t)channel->key_count * (is_cubic ? 3 : 1);
    uint32_t width = channel->component_count;
    array_role role = ROLE_OTHER_KEYS;
    // A spline's tangents are no rotations, and its signs matter.
    if (channel->property <= INGOT_PROPERTY_NODE_WEIGHTS && !(is_cubic && width == 4))
        role = (array_role)(ROLE_TRANSLATION_KEYS + (int)channel->property);
    if (channel->property == INGOT_PROPERTY_NODE_VISIBLE) role = ROLE_VISIBILITY_KEYS;
    if (channel->property == INGOT_PROPERTY_NODE_WEIGHTS) {
        count *= width;
        width = 1;
    }
    if (count < INGOT_NONE) return add_float_accessor(out, role, channel->values, (uint32_t)count, width);
    out->failed = !FAIL(out->work, INGOT_ERROR_LIMIT, WHOLE_FILE, "a channel has more values than 32 bits can count");
    return INGOT_NONE;
}

static bool add_channel(clip_export *state, const ingot_channel *channel, doc_channel target) {
    exporter *out = state->out;
    doc_animation_sampler keys = {add_float_accessor(out, ROLE_TIMES, channel->times, channel->key_count, 1), 0,
                                  channel->interpolation};
    keys.output = add_key_values(out, channel);
    uint32_t *sampler = ingot__table_entry(&out->work->scratch, &state->sampler_by_keys, &keys, sizeof keys);
    if (!sampler) return false;
    if (*sampler == INGOT_NONE) {
        *sampler = (uint32_t)state->samplers.count;
        ingot__add_object(out, &state->samplers, &keys, sizeof keys);
    }
    target.sampler = *sampler;
    return ingot__add_object(out, &state->channels, &target, sizeof target) && !out->failed;
}

static bool add_pointer_channel(clip_export *state, const ingot_channel *channel, const char *pointer) {
    const char *copy = ingot__arena_string(&state->out->work->scratch, pointer, strlen(pointer));
    return copy && add_channel(state, channel, (doc_channel){copy, 0, INGOT_NONE, PATH_POINTER});
}

// The paths are in the order of the first properties.
static bool add_node_channel(clip_export *state, const ingot_channel *channel, uint32_t node) {
    if (channel->property <= INGOT_PROPERTY_NODE_WEIGHTS)
        return add_channel(state, channel, (doc_channel){NULL, 0, node, channel->property});
    char pointer[POINTER_CAPACITY];
    if (channel->property == INGOT_PROPERTY_NODE_WEIGHT) {
        (void)snprintf(pointer, sizeof pointer, "/nodes/%u/weights/%u", (unsigned)node, (unsigned)channel->element);
    } else {
        (void)snprintf(pointer, sizeof pointer, "/nodes/%u%s", (unsigned)node,
                       ingot__properties[channel->property].pointers[0]);
    }
    return add_pointer_channel(state, channel, pointer);
}

// Morph weights go to each node that has a part or a level of the mesh.
static bool add_weight_channels(clip_export *state, const ingot_channel *channel) {
    const mesh_holders *holders = &state->out->holders[channel->object];
    for (size_t i = 0; i < COUNT_OF(holders->nodes); i++) {
        if (holders->nodes[i] == INGOT_NONE) continue;
        const planned_node *holder = object_at(state->out, IN_NODES, holders->nodes[i]);
        if (!add_node_channel(state, channel, holders->nodes[i])) return false;
        for (uint32_t level = 0; level < holder->level_count; level++) {
            if (!add_node_channel(state, channel, holder->first_level + level)) return false;
        }
    }
    return true;
}

static bool export_channel(clip_export *state, const ingot_channel *channel, uint32_t clip) {
    exporter *out = state->out;
    if (channel->property == INGOT_PROPERTY_NODE_WEIGHTS || channel->property == INGOT_PROPERTY_NODE_WEIGHT)
        return add_weight_channels(state, channel);
    if (ingot__properties[channel->property].owner == OWNER_NODE)
        return add_node_channel(state, channel, out->model->nodes[channel->object].source_index);
    char pointer[POINTER_CAPACITY] = "";
    point_at_property(pointer, out, channel);
    if (*pointer) return add_pointer_channel(state, channel, pointer);
    NOTE(out->report, REPORT_EMPTY_OBJECT_DROPPED, AT("/animations/#/channels/#", clip, channel->source_index));
    return true;
}

static bool export_clip(exporter *out, uint32_t index) {
    const ingot_clip *clip = &out->model->clips[index];
    clip_export state = {.out = out};
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        if (!export_channel(&state, &clip->channels[i], index)) return false;
    }
    // An animation needs a channel. One without a node moves nothing, and lets the clip keep its name and its index.
    static const float zeros[3] = {0};
    static const ingot_channel idle = {zeros, zeros, .key_count = 1, .component_count = 3};
    if (state.channels.count == 0 && !add_node_channel(&state, &idle, INGOT_NONE)) return false;
    const char *extensions = ingot__pass_extensions(out, clip->extensions, AT("/animations/#", index), NULL);
    return ADD_OBJECT(out, &out->animations, doc_animation, clip->name, clip->extras, extensions,
                      {state.channels.items, (uint32_t)state.channels.count},
                      {state.samplers.items, (uint32_t)state.samplers.count}) != NULL;
}

bool ingot__export_clips(exporter *out) {
    for (uint32_t i = 0; i < out->model->clip_count; i++) {
        if (!export_clip(out, i)) return false;
    }
    return true;
}
