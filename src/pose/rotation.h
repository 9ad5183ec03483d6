// Composing rotations, and turning vectors by them.
#ifndef INGOT_POSE_ROTATION_H
#define INGOT_POSE_ROTATION_H

#include "model/axes.h"
#include "pose/curve.h"

// Turns by `b` and then by `a`. It is linear in each, so it serves the tangents of a spline too.
static inline ingot_quat rotation_product(ingot_quat a, ingot_quat b) {
    float4 product = float4_add_scaled(float4_scale(quat_lanes(b), a.w), float4_of(b.w, -b.z, b.y, -b.x), a.x);
    product = float4_add_scaled(product, float4_of(b.z, b.w, -b.x, -b.y), a.y);
    return lanes_quat(float4_add_scaled(product, float4_of(-b.y, b.x, b.w, -b.z), a.z));
}

static inline ingot_quat rotation_inverse(ingot_quat q) {
    return (ingot_quat){-q.x, -q.y, -q.z, q.w};
}

static inline ingot_vec3 rotation_apply(ingot_quat q, ingot_vec3 v) {
    ingot_vec3 axis = {q.x, q.y, q.z}, twice = vec3_scale(vec3_cross(axis, v), 2);
    return vec3_add(vec3_add(v, vec3_scale(twice, q.w)), vec3_cross(axis, twice));
}

// The part of a rotation that is about a unit axis.
static inline ingot_quat rotation_twist(ingot_quat q, ingot_vec3 axis) {
    ingot_vec3 along = vec3_scale(axis, vec3_dot(axis, (ingot_vec3){q.x, q.y, q.z}));
    return ingot__quat_normalize((ingot_quat){along.x, along.y, along.z, q.w});
}

static inline ingot_vec3 up_axis_of(const ingot_model *model) {
    axis_map axes = axis_map_of(&model->space);
    return axis_map_apply(&axes, (ingot_vec3){0, 1, 0});
}

#endif
