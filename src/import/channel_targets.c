// Pointers follow the glTF 2.0 Asset Object Model.
#include "import/channel_targets.h"

#include <string.h>

typedef struct pointer_pattern {
    const char *objects, *member;
    ingot_property property;
} pointer_pattern;

#define LIGHTS "/extensions/KHR_lights_punctual/lights/"

static const pointer_pattern PATTERNS[] = {
    {"/nodes/", "/translation", INGOT_PROPERTY_NODE_TRANSLATION},
    {"/nodes/", "/rotation", INGOT_PROPERTY_NODE_ROTATION},
    {"/nodes/", "/scale", INGOT_PROPERTY_NODE_SCALE},
    {"/nodes/", "/weights", INGOT_PROPERTY_NODE_WEIGHTS},
    {"/nodes/", "/extensions/KHR_node_visibility/visible", INGOT_PROPERTY_NODE_VISIBLE},
    {"/cameras/", "/perspective/yfov", INGOT_PROPERTY_CAMERA_YFOV},
    {"/cameras/", "/perspective/aspectRatio", INGOT_PROPERTY_CAMERA_ASPECT_RATIO},
    {"/cameras/", "/perspective/znear", INGOT_PROPERTY_CAMERA_ZNEAR},
    {"/cameras/", "/perspective/zfar", INGOT_PROPERTY_CAMERA_ZFAR},
    {"/cameras/", "/orthographic/xmag", INGOT_PROPERTY_CAMERA_XMAG},
    {"/cameras/", "/orthographic/ymag", INGOT_PROPERTY_CAMERA_YMAG},
    {"/cameras/", "/orthographic/znear", INGOT_PROPERTY_CAMERA_ZNEAR},
    {"/cameras/", "/orthographic/zfar", INGOT_PROPERTY_CAMERA_ZFAR},
    {LIGHTS, "/color", INGOT_PROPERTY_LIGHT_COLOR},
    {LIGHTS, "/intensity", INGOT_PROPERTY_LIGHT_INTENSITY},
    {LIGHTS, "/range", INGOT_PROPERTY_LIGHT_RANGE},
    {LIGHTS, "/spot/innerConeAngle", INGOT_PROPERTY_LIGHT_INNER_CONE_ANGLE},
    {LIGHTS, "/spot/outerConeAngle", INGOT_PROPERTY_LIGHT_OUTER_CONE_ANGLE},
};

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

static bool parse_material_member(ingot_channel *channel, const char *member) {
    static const char *const transform_parts[] = {"offset", "rotation", "scale"};
    const ingot_material_parameter_info *parameter;
    channel->property = INGOT_PROPERTY_MATERIAL_PARAMETER;
    for (channel->element = 0; (parameter = ingot_material_parameter_at(channel->element)); channel->element++) {
        if (is_exactly(member, parameter->pointer)) return true;
    }
    const ingot_texture_role_info *role;
    for (channel->element = 0; (role = ingot_texture_role_at(channel->element)); channel->element++) {
        const char *part = after_prefix(after_prefix(member, role->pointer), "/extensions/KHR_texture_transform/");
        for (size_t i = 0; i < COUNT_OF(transform_parts); i++) {
            channel->property = (ingot_property)(INGOT_PROPERTY_MATERIAL_UV_OFFSET + i);
            if (is_exactly(part, transform_parts[i])) return true;
        }
    }
    return false;
}

static bool parse_pointer(ingot_channel *channel, const char *pointer) {
    for (const pointer_pattern *pattern = PATTERNS; pattern < PATTERNS + COUNT_OF(PATTERNS); pattern++) {
        channel->property = pattern->property;
        if (is_exactly(after_index(after_prefix(pointer, pattern->objects), &channel->object), pattern->member))
            return true;
    }
    const char *member = after_index(after_prefix(pointer, "/materials/"), &channel->object);
    if (member) return parse_material_member(channel, member);
    member = after_index(after_prefix(pointer, "/nodes/"), &channel->object);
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

// These give the floats in one value, or 0.
static uint32_t bind_node(ingot_channel *channel, const ingot_model *model) {
    if (channel->object >= model->node_count) return 0;
    channel->object = model->node_from_source[channel->object];
    if (channel->property < INGOT_PROPERTY_NODE_WEIGHTS)
        return channel->property == INGOT_PROPERTY_NODE_ROTATION ? 4 : 3;
    if (channel->property == INGOT_PROPERTY_NODE_VISIBLE) return 1;
    uint32_t mesh = model->nodes[channel->object].mesh;
    uint32_t target_count = mesh == INGOT_NONE ? 0 : model->meshes[mesh].target_count;
    return channel->property == INGOT_PROPERTY_NODE_WEIGHTS ? target_count : channel->element < target_count;
}

static uint32_t bind_material(const ingot_channel *channel, const ingot_model *model) {
    if (channel->object >= model->material_count || channel->object == model->default_material) return 0;
    if (channel->property == INGOT_PROPERTY_MATERIAL_PARAMETER) {
        const ingot_material_parameter_info *parameter = ingot_material_parameter_at(channel->element);
        return parameter->feature & ~model->materials[channel->object].features ? 0 : parameter->component_count;
    }
    if (!ingot_material_slot(&model->materials[channel->object], (ingot_texture_role)channel->element)) return 0;
    return channel->property == INGOT_PROPERTY_MATERIAL_UV_ROTATION ? 1 : 2;
}

static uint32_t bind_camera(const ingot_channel *channel, const ingot_model *model) {
    if (channel->object >= model->camera_count) return 0;
    bool is_perspective = model->cameras[channel->object].projection == INGOT_PROJECTION_PERSPECTIVE;
    return channel->property >= INGOT_PROPERTY_CAMERA_ZNEAR ||
           is_perspective == (channel->property <= INGOT_PROPERTY_CAMERA_ASPECT_RATIO);
}

static uint32_t bind_light(const ingot_channel *channel, const ingot_model *model) {
    if (channel->object >= model->light_count) return 0;
    if (channel->property == INGOT_PROPERTY_LIGHT_COLOR) return 3;
    return channel->property < INGOT_PROPERTY_LIGHT_INNER_CONE_ANGLE ||
           model->lights[channel->object].type == INGOT_LIGHT_SPOT;
}

bool ingot__bind_channel_target(ingot_channel *channel, const ingot_model *model) {
    if (channel->property <= INGOT_PROPERTY_NODE_VISIBLE) {
        channel->component_count = bind_node(channel, model);
    } else if (channel->property <= INGOT_PROPERTY_MATERIAL_UV_SCALE) {
        channel->component_count = bind_material(channel, model);
    } else if (channel->property <= INGOT_PROPERTY_CAMERA_ZFAR) {
        channel->component_count = bind_camera(channel, model);
    } else {
        channel->component_count = bind_light(channel, model);
    }
    return channel->component_count > 0;
}
