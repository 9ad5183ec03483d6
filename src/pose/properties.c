// The materials, cameras and lights of a pose, which KHR_animation_pointer channels move.
#include "base/vector.h"
#include "model/derive.h"
#include "pose/state.h"

typedef struct field {
    size_t offset, component_count;
    bool zero_is_none;  // Zero stands for no value, such as no far plane, and is not near the small ones.
} field;

// These two are in the order of ingot_property.
static const field camera_fields[] = {
    {offsetof(ingot_camera, yfov), 1, false},  {offsetof(ingot_camera, aspect_ratio), 1, true},
    {offsetof(ingot_camera, xmag), 1, false},  {offsetof(ingot_camera, ymag), 1, false},
    {offsetof(ingot_camera, znear), 1, false}, {offsetof(ingot_camera, zfar), 1, true},
};

static const field light_fields[] = {
    {offsetof(ingot_light, color), 3, false},
    {offsetof(ingot_light, intensity), 1, false},
    {offsetof(ingot_light, range), 1, true},
    {offsetof(ingot_light, inner_cone_angle), 1, false},
    {offsetof(ingot_light, outer_cone_angle), 1, false},
};

static float *floats_at(void *object, size_t offset) {
    return (float *)((uint8_t *)object + offset);
}

static const float *const_floats_at(const void *object, size_t offset) {
    return (const float *)((const uint8_t *)object + offset);
}

// The properties of another pose, or of the model.
typedef struct property_view {
    const ingot_material *materials;
    const ingot_camera *cameras;
    const ingot_light *lights;
    const ingot_vec2 *slot_offsets;  // NULL at rest, where the slots hold them.
} property_view;

static property_view view_of(const ingot_model *model, const pose_state *state) {
    if (state) return (property_view){state->materials, state->cameras, state->lights, state->slot_offsets};
    return (property_view){model->materials, model->cameras, model->lights, NULL};
}

static const ingot_vec2 *slot_offset(const property_view *view, const ingot_texture_slot *slot, size_t index) {
    return view->slot_offsets ? &view->slot_offsets[index] : &slot->offset;
}

static bool has_moved(const pose_state *state) {
    return state && state->properties_moved;
}

void ingot__properties_copy(pose_state *state, const pose_state *source) {
    if (!has_moved(state) && !has_moved(source)) return;
    const ingot_model *model = state->pose.model;
    property_view from = view_of(model, source);
    size_t slot = 0;
    for (uint32_t i = 0; i < model->material_count; i++) {
        const ingot_material *material = &from.materials[i];
        state->materials[i] = *material;
        state->materials[i].slots = state->slots + slot;
        for (uint32_t s = 0; s < material->slot_count; s++, slot++) {
            state->slots[slot] = material->slots[s];
            state->slot_offsets[slot] = *slot_offset(&from, &material->slots[s], slot);
        }
    }
    for (uint32_t i = 0; i < model->camera_count; i++) state->cameras[i] = from.cameras[i];
    for (uint32_t i = 0; i < model->light_count; i++) state->lights[i] = from.lights[i];
    state->properties_moved = has_moved(source);
}

static void add_fields(void *object, const void *layer, const void *reference, const field *fields, size_t field_count,
                       float weight) {
    for (const field *part = fields; part < fields + field_count; part++) {
        float *values = floats_at(object, part->offset);
        const float *to = const_floats_at(layer, part->offset), *from = const_floats_at(reference, part->offset);
        if (part->zero_is_none && (*values == 0 || *to == 0 || *from == 0)) {
            if (weight >= 0.5F && *to != *from) *values = *to;
            continue;
        }
        for (size_t i = 0; i < part->component_count; i++) values[i] += weight * (to[i] - from[i]);
    }
}

static void add_material(pose_state *state, uint32_t index, const property_view *layer, const property_view *reference,
                         float weight) {
    static const field slot_fields[] = {{offsetof(ingot_texture_slot, scale), 2, false},
                                        {offsetof(ingot_texture_slot, rotation), 1, false}};
    ingot_material *material = &state->materials[index];
    const ingot_material *to = &layer->materials[index], *from = &reference->materials[index];
    const ingot_material_parameter_info *info;
    for (uint32_t i = 0; (info = ingot_material_parameter_at(i)) != NULL; i++) {
        field part = {info->offset, info->component_count,
                      info->offset == offsetof(ingot_material, attenuation_distance)};
        add_fields(material, to, from, &part, 1, weight);
    }
    size_t slot = (size_t)(material->slots - state->slots);
    for (uint32_t s = 0; s < material->slot_count; s++, slot++) {
        add_fields(&state->slots[slot], &to->slots[s], &from->slots[s], slot_fields, COUNT_OF(slot_fields), weight);
        add_fields(&state->slot_offsets[slot], slot_offset(layer, &to->slots[s], slot),
                   slot_offset(reference, &from->slots[s], slot), &(field){0, 2, false}, 1, weight);
    }
}

void ingot__properties_add(pose_state *state, const pose_state *layer, const pose_state *reference, float weight) {
    if (!has_moved(layer) && !has_moved(reference)) return;
    const ingot_model *model = state->pose.model;
    property_view to = view_of(model, layer), from = view_of(model, reference);
    for (uint32_t i = 0; i < model->material_count; i++) add_material(state, i, &to, &from, weight);
    for (uint32_t i = 0; i < model->camera_count; i++) {
        add_fields(&state->cameras[i], &to.cameras[i], &from.cameras[i], camera_fields, COUNT_OF(camera_fields),
                   weight);
    }
    for (uint32_t i = 0; i < model->light_count; i++) {
        add_fields(&state->lights[i], &to.lights[i], &from.lights[i], light_fields, COUNT_OF(light_fields), weight);
    }
    ingot__properties_settle(state);
}

static size_t slot_of(const pose_state *state, const ingot_channel *channel) {
    const ingot_material *material = &state->materials[channel->object];
    return (size_t)(ingot_material_slot(material, (ingot_texture_role)channel->element) - state->slots);
}

float *ingot__property_address(pose_state *state, const ingot_channel *channel) {
    ingot_property property = channel->property;
    if (property >= INGOT_PROPERTY_LIGHT_COLOR) {
        return floats_at(&state->lights[channel->object], light_fields[property - INGOT_PROPERTY_LIGHT_COLOR].offset);
    }
    if (property >= INGOT_PROPERTY_CAMERA_YFOV) {
        return floats_at(&state->cameras[channel->object], camera_fields[property - INGOT_PROPERTY_CAMERA_YFOV].offset);
    }
    switch (property) {
    case INGOT_PROPERTY_MATERIAL_UV_OFFSET: return floats_at(&state->slot_offsets[slot_of(state, channel)], 0);
    case INGOT_PROPERTY_MATERIAL_UV_ROTATION: return &state->slots[slot_of(state, channel)].rotation;
    case INGOT_PROPERTY_MATERIAL_UV_SCALE:
        return floats_at(&state->slots[slot_of(state, channel)], offsetof(ingot_texture_slot, scale));
    default:
        return floats_at(&state->materials[channel->object], ingot_material_parameter_at(channel->element)->offset);
    }
}

// Where a slot's rotation and scale take the point (0, 1).
static ingot_vec2 top_left_corner(const ingot_texture_slot *slot) {
    double sine, cosine;
    ingot__sine_and_cosine(&sine, &cosine, slot->rotation);
    return (ingot_vec2){(float)sine * slot->scale.y, (float)cosine * slot->scale.y};
}

// The metallic-roughness values follow those that they were converted from.
static void follow_specular_glossiness(ingot_material *material, const ingot_material *rest) {
    material->base_color = rest->base_color;
    material->metallic = rest->metallic;
    material->roughness = rest->roughness;
    ingot_vec4 a = material->gloss_diffuse, b = rest->gloss_diffuse;
    ingot_vec3 c = material->gloss_specular, d = rest->gloss_specular;
    if (a.x != b.x || a.y != b.y || a.z != b.z || a.w != b.w || c.x != d.x || c.y != d.y || c.z != d.z ||
        material->glossiness != rest->glossiness) {
        ingot__convert_specular_glossiness(material);
    }
    const ingot_texture_slot *diffuse = ingot_material_slot(material, INGOT_ROLE_GLOSS_DIFFUSE);
    ingot_texture_slot *base = WRITABLE(ingot_texture_slot, ingot_material_slot(material, INGOT_ROLE_BASE_COLOR));
    if (!diffuse || !base) return;
    base->offset = diffuse->offset;
    base->scale = diffuse->scale;
    base->rotation = diffuse->rotation;
}

// A texture turns and scales about its top left corner. Where that is not the UV origin, the offset must follow along
// a curve that no keys could hold, so offset channels assume the rotation and scale at rest and the rest is added here.
void ingot__properties_settle(pose_state *state) {
    const ingot_model *model = state->pose.model;
    ingot_texture_slot *slot = state->slots;
    for (uint32_t i = 0; i < model->material_count; i++) {
        for (uint32_t s = 0; s < model->materials[i].slot_count; s++, slot++) {
            const ingot_texture_slot *rest = &model->materials[i].slots[s];
            slot->offset = state->slot_offsets[slot - state->slots];
            if (!model->space.uv_origin_bottom_left) continue;
            if (slot->rotation == rest->rotation && slot->scale.y == rest->scale.y) continue;
            ingot_vec2 was = top_left_corner(rest), is = top_left_corner(slot);
            slot->offset.x += was.x - is.x;
            slot->offset.y += was.y - is.y;
        }
        if (model->materials[i].features & INGOT_FEATURE_SPECULAR_GLOSSINESS)
            follow_specular_glossiness(&state->materials[i], &model->materials[i]);
    }
    state->properties_moved = true;
}
