// The table of animated properties. Its pointers follow the glTF 2.0 Asset Object Model.
#include "model/schema/channel_table.h"

#include "model/schema/array_lengths.h"

#define OF_NODE(width, field) OWNER_NODE, width, offsetof(ingot_transform, field)
#define OF_SLOT(width, field) OWNER_SLOT, width, offsetof(ingot_texture_slot, field)
#define OF_CAMERA(field) OWNER_CAMERA, 1, offsetof(ingot_camera, field)
#define OF_LIGHT(width, field) OWNER_LIGHT, width, offsetof(ingot_light, field)

// clang-format off
const property_info ingot__properties[PROPERTY_COUNT] = {
    [INGOT_PROPERTY_NODE_TRANSLATION] = {OF_NODE(3, translation), .pointers = {"/translation"}, .is_length = true},
    [INGOT_PROPERTY_NODE_ROTATION] = {OF_NODE(4, rotation), .pointers = {"/rotation"}},
    [INGOT_PROPERTY_NODE_SCALE] = {OF_NODE(3, scale), .pointers = {"/scale"}},
    [INGOT_PROPERTY_NODE_WEIGHTS] = {OWNER_NODE, .pointers = {"/weights"}},
    [INGOT_PROPERTY_NODE_WEIGHT] = {.owner = OWNER_NODE},
    [INGOT_PROPERTY_NODE_VISIBLE] = {OWNER_NODE, 1, .pointers = {"/extensions/KHR_node_visibility/visible"}},
    [INGOT_PROPERTY_MATERIAL_PARAMETER] = {.owner = OWNER_MATERIAL},
    [INGOT_PROPERTY_MATERIAL_UV_OFFSET] = {OF_SLOT(2, offset), .pointers = {"/offset"}},
    [INGOT_PROPERTY_MATERIAL_UV_ROTATION] = {OF_SLOT(1, rotation), .pointers = {"/rotation"}},
    [INGOT_PROPERTY_MATERIAL_UV_SCALE] = {OF_SLOT(2, scale), .pointers = {"/scale"}},
    [INGOT_PROPERTY_CAMERA_YFOV] = {OF_CAMERA(yfov), .pointers = {"/perspective/yfov"}},
    [INGOT_PROPERTY_CAMERA_ASPECT_RATIO] = {OF_CAMERA(aspect_ratio), {"/perspective/aspectRatio"}, .zero_is_none = true},
    [INGOT_PROPERTY_CAMERA_XMAG] = {OF_CAMERA(xmag), {"/orthographic/xmag"}, .is_length = true},
    [INGOT_PROPERTY_CAMERA_YMAG] = {OF_CAMERA(ymag), {"/orthographic/ymag"}, .is_length = true},
    [INGOT_PROPERTY_CAMERA_ZNEAR] = {OF_CAMERA(znear), {"/perspective/znear", "/orthographic/znear"}, .is_length = true},
    [INGOT_PROPERTY_CAMERA_ZFAR] = {OF_CAMERA(zfar), {"/perspective/zfar", "/orthographic/zfar"}, .is_length = true,
                                    .zero_is_none = true},
    [INGOT_PROPERTY_LIGHT_COLOR] = {OF_LIGHT(3, color), .pointers = {"/color"}},
    [INGOT_PROPERTY_LIGHT_INTENSITY] = {OF_LIGHT(1, intensity), .pointers = {"/intensity"}},
    [INGOT_PROPERTY_LIGHT_RANGE] = {OF_LIGHT(1, range), {"/range"}, .is_length = true, .zero_is_none = true},
    [INGOT_PROPERTY_LIGHT_INNER_CONE_ANGLE] = {OF_LIGHT(1, inner_cone_angle), .pointers = {"/spot/innerConeAngle"}},
    [INGOT_PROPERTY_LIGHT_OUTER_CONE_ANGLE] = {OF_LIGHT(1, outer_cone_angle), .pointers = {"/spot/outerConeAngle"}},
};
// clang-format on

// The validator calls this for each channel of an untrusted model, so a material with a huge slot count must not make
// it slow. A valid one has no more slots than there are roles.
static bool has_slot(const ingot_material *material, uint32_t role) {
    for (uint32_t i = 0; i < material->slot_count && ingot_texture_role_at(i); i++) {
        if (material->slots[i].role == role) return true;
    }
    return false;
}

static NEVER_INLINE uint32_t material_width(const ingot_material *material, const ingot_channel *channel,
                                            uint32_t slot_width) {
    if (slot_width) return has_slot(material, channel->element) ? slot_width : 0;
    const ingot_material_parameter_info *parameter = ingot_material_parameter_at(channel->element);
    return parameter ? parameter->component_count : 0;
}

uint32_t ingot__channel_width(const ingot_model *model, const ingot_channel *channel) {
    assert((size_t)channel->property < PROPERTY_COUNT);
    const property_info *info = &ingot__properties[channel->property];
    uint32_t object = channel->object, width = channel->element == 0 ? info->width : 0;
    switch (info->owner) {
    case OWNER_NODE:
        if (object >= model->node_count) return 0;
        if (info->width) return width;
        width = node_weight_count(model, &model->nodes[object]);
        if (channel->property == INGOT_PROPERTY_NODE_WEIGHT) return channel->element < width;
        return channel->element == 0 ? width : 0;
    case OWNER_CAMERA: return object < model->camera_count ? width : 0;
    case OWNER_LIGHT: return object < model->light_count ? width : 0;
    default:
        return object < model->material_count ? material_width(&model->materials[object], channel, info->width) : 0;
    }
}
