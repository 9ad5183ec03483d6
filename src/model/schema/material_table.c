// The public tables of material parameters and texture roles, made from the lists in material_table.h. They drive the
// glTF reader, animation pointers and the front ends.
#include "model/schema/material_table.h"

#include "model/derive.h"

#define PARAMETER_INFO(member, pointer, feature, ...) \
    {#member, pointer, feature, offsetof(ingot_material, member), PARAMETER_LANES(member), __VA_ARGS__},
static const ingot_material_parameter_info PARAMETERS[] = {MATERIAL_PARAMETERS(PARAMETER_INFO)
                                                               ADDED_MATERIAL_PARAMETERS(PARAMETER_INFO)};

#define ROLE_INFO(role, name, pointer, feature, color_space, is_normal_map) \
    [INGOT_ROLE_##role] = {name, pointer, feature, INGOT_COLOR_SPACE_##color_space, is_normal_map},
static const ingot_texture_role_info ROLES[] = {TEXTURE_ROLES(ROLE_INFO)};

const ingot_material_parameter_info *ingot_material_parameter_at(uint32_t index) {
    return index < COUNT_OF(PARAMETERS) ? &PARAMETERS[index] : NULL;
}

const ingot_texture_role_info *ingot_texture_role_at(uint32_t role) {
    return role < COUNT_OF(ROLES) ? &ROLES[role] : NULL;
}

static void fill_lanes(void *member, size_t lane_count, float value) {
    for (size_t k = 0; k < lane_count; k++) ((float *)member)[k] = value;
}

ingot_material ingot__default_material(void) {
    ingot_material material = {.name = "", .extras = "", .extensions = ""};
    // Spelled out, so that it compiles to a few stores: this runs for every material that is read.
#define SET_DEFAULT(member, pointer, feature, value, ...) fill_lanes(&material.member, PARAMETER_LANES(member), value);
    MATERIAL_PARAMETERS(SET_DEFAULT)
    ADDED_MATERIAL_PARAMETERS(SET_DEFAULT)
#undef SET_DEFAULT
    return material;
}

float ingot__clamp_parameter(const ingot_material_parameter_info *parameter, float value) {
    // The range of the index of refraction has a gap: 0 has a meaning of its own.
    if (parameter->offset == offsetof(ingot_material, ior) && value > 0 && value < 1) return 1;
    return MIN(MAX(value, parameter->min), parameter->max);
}
