// The materials, cameras and lights of a pose, which KHR_animation_pointer channels move. The pose has a copy of each,
// and the channel table says where in it a property lies. Most clips move none of them, so a flag lets copying and
// blending skip them all.
#include "base/vector.h"
#include "model/derive.h"
#include "model/schema/channel_table.h"
#include "pose/state.h"

static float *floats_at(void *object, size_t offset) {
    return (float *)((uint8_t *)object + offset);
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

static void add_property(void *object, const void *layer, const void *reference, const property_info *info,
                         float weight) {
    float *values = floats_at(object, info->offset);
    const float *to = (const float *)layer + info->offset / sizeof *to;
    const float *from = (const float *)reference + info->offset / sizeof *from;
    if (info->zero_is_none && (*values == 0 || *to == 0 || *from == 0)) {
        if (weight >= 0.5F && *to != *from) *values = *to;
        return;
    }
    for (size_t i = 0; i < info->width; i++) values[i] += weight * (to[i] - from[i]);
}

static void add_properties_of(property_owner owner, void *object, const void *layer, const void *reference,
                              float weight) {
    for (ingot_property property = 0; property < PROPERTY_COUNT; property++) {
        const property_info *info = &ingot__properties[property];
        if (info->owner == owner) add_property(object, layer, reference, info, weight);
    }
}

static void add_material(pose_state *state, uint32_t index, const property_view *layer, const property_view *reference,
                         float weight) {
    ingot_material *material = &state->materials[index];
    const ingot_material *to = &layer->materials[index], *from = &reference->materials[index];
    const ingot_material_parameter_info *parameter;
    for (uint32_t i = 0; (parameter = ingot_material_parameter_at(i)) != NULL; i++) {
        property_info info = {OWNER_MATERIAL, parameter->component_count, parameter->offset,
                              .zero_is_none = parameter->offset == offsetof(ingot_material, attenuation_distance)};
        add_property(material, to, from, &info, weight);
    }
    size_t slot = (size_t)(material->slots - state->slots);
    for (uint32_t s = 0; s < material->slot_count; s++, slot++) {
        // Settling will replace the slot's own offset with one derived from slot_offsets.
        add_properties_of(OWNER_SLOT, &state->slots[slot], &to->slots[s], &from->slots[s], weight);
        add_property(&state->slot_offsets[slot], slot_offset(layer, &to->slots[s], slot),
                     slot_offset(reference, &from->slots[s], slot), &(property_info){.width = 2}, weight);
    }
}

void ingot__properties_add(pose_state *state, const pose_state *layer, const pose_state *reference, float weight) {
    if (!has_moved(layer) && !has_moved(reference)) return;
    const ingot_model *model = state->pose.model;
    property_view to = view_of(model, layer), from = view_of(model, reference);
    for (uint32_t i = 0; i < model->material_count; i++) add_material(state, i, &to, &from, weight);
    for (uint32_t i = 0; i < model->camera_count; i++) {
        add_properties_of(OWNER_CAMERA, &state->cameras[i], &to.cameras[i], &from.cameras[i], weight);
    }
    for (uint32_t i = 0; i < model->light_count; i++) {
        add_properties_of(OWNER_LIGHT, &state->lights[i], &to.lights[i], &from.lights[i], weight);
    }
    ingot__properties_settle(state);
}

float *ingot__property_address(pose_state *state, const ingot_channel *channel) {
    const property_info *info = &ingot__properties[channel->property];
    assert(info->owner != OWNER_NODE);
    if (info->owner == OWNER_LIGHT) return floats_at(&state->lights[channel->object], info->offset);
    if (info->owner == OWNER_CAMERA) return floats_at(&state->cameras[channel->object], info->offset);
    ingot_material *material = &state->materials[channel->object];
    if (info->owner == OWNER_MATERIAL)
        return floats_at(material, ingot_material_parameter_at(channel->element)->offset);
    ptrdiff_t slot = ingot_material_slot(material, (ingot_texture_role)channel->element) - state->slots;
    if (channel->property == INGOT_PROPERTY_MATERIAL_UV_OFFSET) return floats_at(&state->slot_offsets[slot], 0);
    return floats_at(&state->slots[slot], info->offset);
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

// Derives what depends on animated values. A texture turns and scales about its top left corner, so in a model whose
// UV origin is at the bottom left, the offset depends on the rotation and the scale. Offset channels were converted for
// the rotation and scale at rest, and the difference is added here.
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
