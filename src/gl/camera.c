// An orbiting camera that stays upright: framing a box, orbiting, panning and the matrices of its view. It works in
// glTF's axes, so that a model converted to others gives the same picture.

#include "gl/frame.h"

#define STEEPEST_PITCH 1.55F
#define MARGIN 1.05F

// A camera's axes, in the model's space.
typedef struct basis {
    ingot_vec3 right, up, back;
} basis;

static float distance_of(const ingot_gl_camera *camera) {
    return (float)vec3_length(vec3_subtract(camera->eye, camera->target));
}

// Towards the eye, in glTF's axes.
static ingot_vec3 heading_of(const ingot_gl_camera *camera) {
    const ingot_vec3 three_quarters = {0.4330127F, 0.3420201F, 0.8340392F};
    ingot_mat4 axes = ingot__gl_to_gltf_axes(&camera->space);
    return vec3_normalize(transform_direction(&axes, vec3_subtract(camera->eye, camera->target)), three_quarters);
}

static basis basis_of(const ingot_gl_camera *camera) {
    ingot_vec3 back = heading_of(camera),
               right = vec3_normalize((ingot_vec3){back.z, 0, -back.x}, (ingot_vec3){1, 0, 0});
    const ingot_space *space = &camera->space;
    return (basis){ingot__gl_from_gltf_axes(space, right), ingot__gl_from_gltf_axes(space, vec3_cross(back, right)),
                   ingot__gl_from_gltf_axes(space, back)};
}

static ingot_vec3 corner_of(ingot_box box, uint32_t i) {
    return (ingot_vec3){i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y, i & 4 ? box.max.z : box.min.z};
}

// An empty box, or a single point, gets a size that can be framed.
static ingot_box with_some_size(ingot_box box) {
    if (box_is_empty(box)) box = (ingot_box){{0, 0, 0}, {0, 0, 0}};
    if (vec3_length(vec3_subtract(box.max, box.min)) > 0) return box;
    ingot_vec3 room = vec3_scale((ingot_vec3){1, 1, 1}, fmaxf(1, (float)vec3_length(box.min) / 1024));
    return (ingot_box){vec3_subtract(box.min, room), vec3_add(box.max, room)};
}

void ingot_gl_camera_frame(ingot_gl_camera *camera, ingot_box bounds, float aspect_ratio) {
    bounds = with_some_size(bounds);
    basis axes = basis_of(camera);
    float slope = tanf(camera->yfov / 2) / MARGIN;
    camera->target = box_center(bounds);
    float distance = 0.55F * (float)vec3_length(vec3_subtract(bounds.max, bounds.min));
    for (uint32_t i = 0; i < 8; i++) {
        ingot_vec3 corner = vec3_subtract(corner_of(bounds, i), camera->target);
        float reach = fmaxf(fabsf(vec3_dot(corner, axes.right)) / aspect_ratio, fabsf(vec3_dot(corner, axes.up)));
        distance = fmaxf(distance, vec3_dot(corner, axes.back) + reach / slope);
    }
    camera->eye = vec3_add(camera->target, vec3_scale(axes.back, distance));
}

void ingot_gl_camera_orbit(ingot_gl_camera *camera, float right, float up, float distance_factor) {
    ingot_vec3 heading = heading_of(camera);
    float yaw = atan2f(heading.x, heading.z) + right, pitch = atan2f(heading.y, hypotf(heading.x, heading.z)) + up;
    pitch = fmaxf(-STEEPEST_PITCH, fminf(pitch, STEEPEST_PITCH));
    heading = (ingot_vec3){sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)};
    // Any nearer, and the eye would round to the target.
    float distance = fmaxf(distance_of(camera) * distance_factor, 1e-5F * (float)vec3_length(camera->target) + FLT_MIN);
    if (isfinite(distance))
        camera->eye = vec3_add(camera->target, vec3_scale(ingot__gl_from_gltf_axes(&camera->space, heading), distance));
}

void ingot_gl_camera_pan(ingot_gl_camera *camera, float right, float up) {
    basis axes = basis_of(camera);
    float height = 2 * distance_of(camera) * tanf(camera->yfov / 2);
    ingot_vec3 shift = vec3_add(vec3_scale(axes.right, right * height), vec3_scale(axes.up, up * height));
    camera->eye = vec3_add(camera->eye, shift);
    camera->target = vec3_add(camera->target, shift);
}

void ingot_gl_view_from_camera(ingot_gl_view *view, const ingot_gl_camera *camera, ingot_box bounds,
                               float aspect_ratio) {
    basis axes = basis_of(camera);
    ingot_vec3 x = axes.right, y = axes.up, z = axes.back, eye = camera->eye;
    view->space = camera->space;
    view->view = (ingot_mat4){{x.x, y.x, z.x, 0, x.y, y.y, z.y, 0, x.z, y.z, z.z, 0,  //
                               -vec3_dot(x, eye), -vec3_dot(y, eye), -vec3_dot(z, eye), 1}};
    bounds = with_some_size(bounds);
    float nearest = FLT_MAX, farthest = (float)vec3_length(vec3_subtract(bounds.max, bounds.min));
    for (uint32_t i = 0; i < 8; i++) {
        float depth = -transform_point(&view->view, corner_of(bounds, i)).z;
        nearest = fminf(nearest, depth);
        farthest = fmaxf(farthest, depth);
    }
    ingot_camera lens = {
        .yfov = camera->yfov, .znear = fmaxf(0.9F * nearest, 2e-4F * farthest), .zfar = 1.1F * farthest};
    view->projection = ingot_camera_projection(&lens, aspect_ratio, INGOT_DEPTH_MINUS_ONE_TO_ONE);
}
