// Mixes poses node by node. Blending interpolates towards another pose, with slerp for rotations. Adding applies the
// difference between two poses on top of a third.
#include "pose/rotation.h"
#include "pose/state.h"

static uint32_t weight_count_of(const ingot_pose *pose, size_t node) {
    return pose->weights[node] ? pose->model->meshes[pose->model->nodes[node].mesh].target_count : 0;
}

static ingot_vec3 add_difference(ingot_vec3 base, ingot_vec3 to, ingot_vec3 from, float weight) {
    return vec3_add(base, vec3_scale(vec3_subtract(to, from), weight));
}

// A pose may be blended into itself frame after frame, so rounding must not build up.
static ingot_quat renormalized(float4 q) {
    return lanes_quat(float4_divide(q, float4_sqrt(float4_dot(q, q))));
}

static void blend_transform(ingot_transform *transform, const ingot_transform *target, float weight) {
    float4 from = quat_lanes(transform->rotation), to = quat_lanes(target->rotation);
    // A node at rest in both poses must stay so to the bit, to keep its exact matrix.
    if (!mask4_all(float4_equal(from, to))) transform->rotation = renormalized(slerp(from, to, weight));
    transform->translation =
        add_difference(transform->translation, target->translation, transform->translation, weight);
    transform->scale = add_difference(transform->scale, target->scale, transform->scale, weight);
}

void ingot_pose_blend(ingot_pose *pose, const ingot_pose *target, float weight, const float *mask) {
    assert(pose->model == target->model);
    if (!mask && weight >= 1) {
        ingot_pose_copy(pose, target);
        return;
    }
    for (size_t node = 0; node < pose->model->node_count; node++) {
        float share = mask ? weight * mask[node] : weight;
        if (!(share > 0)) continue;
        if (share >= 1) {
            pose->transforms[node] = target->transforms[node];
        } else {
            blend_transform(&pose->transforms[node], &target->transforms[node], share);
        }
        if (share >= 0.5F) pose->visible[node] = target->visible[node];
        float *weights = pose->weights[node];
        const float *goals = target->weights[node];
        for (uint32_t i = 0, count = weight_count_of(pose, node); i < count; i++) {
            weights[i] = share >= 1 ? goals[i] : weights[i] + share * (goals[i] - weights[i]);
        }
    }
    if (!mask && weight > 0) ingot__properties_add(state_of(pose), const_state_of(target), state_of(pose), weight);
}

// Multiplies `base` by to / from, weighted. Where `from` is zero there is no such ratio, so the difference is added.
static float add_scale(float base, float to, float from, float weight) {
    return base + weight * (to - from) * (from != 0 ? base / from : 1);
}

static void add_transform(ingot_transform *transform, const ingot_transform *to, const ingot_transform *from,
                          float weight) {
    ingot_quat start = from->rotation, end = to->rotation;
    if (!mask4_all(float4_equal(quat_lanes(start), quat_lanes(end)))) {
        float4 turn = quat_lanes(rotation_product(rotation_inverse(start), end));
        float4 part = slerp(quat_lanes(IDENTITY_ROTATION), turn, weight);
        transform->rotation = renormalized(quat_lanes(rotation_product(transform->rotation, lanes_quat(part))));
    }
    transform->translation = add_difference(transform->translation, to->translation, from->translation, weight);
    transform->scale = (ingot_vec3){add_scale(transform->scale.x, to->scale.x, from->scale.x, weight),
                                    add_scale(transform->scale.y, to->scale.y, from->scale.y, weight),
                                    add_scale(transform->scale.z, to->scale.z, from->scale.z, weight)};
}

void ingot_pose_add(ingot_pose *pose, const ingot_pose *layer, const ingot_pose *reference, float weight,
                    const float *mask) {
    assert(pose->model == layer->model && (!reference || pose->model == reference->model));
    pose_state *state = state_of(pose);
    const ingot_transform *from = reference ? reference->transforms : state->rest_transforms;
    for (size_t node = 0; node < pose->model->node_count; node++) {
        float share = mask ? weight * mask[node] : weight;
        if (share == 0) continue;
        add_transform(&pose->transforms[node], &layer->transforms[node], &from[node], share);
        for (uint32_t i = 0, count = weight_count_of(pose, node); i < count; i++) {
            float start = reference ? reference->weights[node][i] : pose->model->nodes[node].weights[i];
            pose->weights[node][i] += share * (layer->weights[node][i] - start);
        }
    }
    if (!mask) ingot__properties_add(state, const_state_of(layer), const_state_of(reference), weight);
}
