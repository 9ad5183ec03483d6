// Finds what a glTF channel moves. Its path or its KHR_animation_pointer is matched against the channel table and the
// material tables; once the model's objects exist, the target is checked against them.
#include "import/channel_targets.h"

#include <string.h>

#include "model/schema/channel_table.h"

// These return the rest of the text, or NULL, and take NULL.
static const char *after_prefix(const char *text, const char *prefix) {
    return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const char *after_index(const char *text, uint32_t *index) {
    size_t length = text ? strspn(text, "0123456789") : 0;
    if (length == 0 || length > 9 || (length > 1 && *text == '0')) return NULL;
    *index = 0;
    for (size_t i = 0; i < length; i++) *index = 10 * *index + (uint32_t)(text[i] - '0');
    return text + length;
}

static bool is_exactly(const char *text, const char *wanted) {
    return text && strcmp(text, wanted) == 0;
}

// `member` is what follows the owner in the pointer.
static bool find_property(ingot_channel *channel, property_owner owner, const char *member) {
    for (channel->property = 0; member && channel->property < PROPERTY_COUNT; channel->property++) {
        const property_info *info = &ingot__properties[channel->property];
        if (info->owner != owner) continue;
        if (is_exactly(info->pointers[0], member) || is_exactly(info->pointers[1], member)) return true;
    }
    return false;
}

static bool parse_material_member(ingot_channel *channel, const char *member) {
    const ingot_material_parameter_info *parameter;
    channel->property = INGOT_PROPERTY_MATERIAL_PARAMETER;
    for (channel->element = 0; (parameter = ingot_material_parameter_at(channel->element)); channel->element++) {
        if (is_exactly(member, parameter->pointer)) return true;
    }
    const ingot_texture_role_info *role;
    for (channel->element = 0; (role = ingot_texture_role_at(channel->element)); channel->element++) {
        const char *part = after_prefix(after_prefix(member, role->pointer), "/extensions/KHR_texture_transform");
        if (find_property(channel, OWNER_SLOT, part)) return true;
    }
    return false;
}

static bool parse_pointer(ingot_channel *channel, const char *pointer) {
    const char *member = after_index(after_prefix(pointer, "/materials/"), &channel->object);
    if (member) return parse_material_member(channel, member);
    member = after_index(after_prefix(pointer, "/cameras/"), &channel->object);
    if (member) return find_property(channel, OWNER_CAMERA, member);
    member = after_index(after_prefix(pointer, "/extensions/KHR_lights_punctual/lights/"), &channel->object);
    if (member) return find_property(channel, OWNER_LIGHT, member);
    member = after_index(after_prefix(pointer, "/nodes/"), &channel->object);
    if (find_property(channel, OWNER_NODE, member)) return true;
    channel->property = INGOT_PROPERTY_NODE_WEIGHT;
    return is_exactly(after_index(after_prefix(member, "/weights/"), &channel->element), "");
}

bool ingot__parse_channel_target(ingot_channel *channel, const doc_channel *source) {
    channel->element = 0;
    if (source->path == PATH_POINTER) return source->pointer && parse_pointer(channel, source->pointer);
    // The paths are in the order of the first properties.
    channel->property = source->path < PATH_POINTER ? (ingot_property)source->path : INGOT_PROPERTY_NODE_TRANSLATION;
    channel->object = source->node;
    return source->path < PATH_POINTER;
}

// Whether the file's own object has the property, which the model's struct has room for in any case.
static bool applies_to_object(const ingot_channel *channel, const ingot_model *model) {
    uint32_t object = channel->object;
    switch (channel->property) {
    case INGOT_PROPERTY_MATERIAL_PARAMETER:
        return object != model->default_material &&
               !(ingot_material_parameter_at(channel->element)->feature & ~model->materials[object].features);
    case INGOT_PROPERTY_CAMERA_YFOV:
    case INGOT_PROPERTY_CAMERA_ASPECT_RATIO: return model->cameras[object].projection == INGOT_PROJECTION_PERSPECTIVE;
    case INGOT_PROPERTY_CAMERA_XMAG:
    case INGOT_PROPERTY_CAMERA_YMAG: return model->cameras[object].projection != INGOT_PROJECTION_PERSPECTIVE;
    case INGOT_PROPERTY_LIGHT_INNER_CONE_ANGLE:
    case INGOT_PROPERTY_LIGHT_OUTER_CONE_ANGLE: return model->lights[object].type == INGOT_LIGHT_SPOT;
    default: return true;
    }
}

bool ingot__bind_channel_target(ingot_channel *channel, const ingot_model *model) {
    if (ingot__properties[channel->property].owner == OWNER_NODE && channel->object < model->node_count) {
        channel->object = model->node_from_source[channel->object];
    }
    channel->component_count = ingot__channel_width(model, channel);
    return channel->component_count > 0 && applies_to_object(channel, model);
}
