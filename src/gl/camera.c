// The upright camera. It thinks in glTF's axes, so that a converted model gives the same picture.
#include <float.h>

#include "gl/algebra.h"
#include "ingot/gl.h"

#define STEEPEST_PITCH 1.55F
#define MARGIN 1.05F

// A camera's axes, in the model's space.
typedef struct basis {
    ingot_vec3 right, up, back;
} basis;

static ingot_vec3 from_gltf(const ingot_space *space, ingot_vec3 v) {
    ingot_mat4 axes = to_gltf_axes(space);
    return (ingot_vec3){dot(column(&axes, 0), v), dot(column(&axes, 1), v), dot(column(&axes, 2), v)};
}

static float distance_of(const ingot_gl_camera *camera) {
    return length(add_scaled(camera->eye, camera->target, -1));
}

// Towards the eye, in glTF's axes.
static ingot_vec3 heading_of(const ingot_gl_camera *camera) {
    const ingot_vec3 three_quarters = {0.4330127F, 0.3420201F, 0.8340392F};
    ingot_mat4 axes = to_gltf_axes(&camera->space);
    return unit(turned(&axes, add_scaled(camera->eye, camera->target, -1)), three_quarters);
}

static basis basis_of(const ingot_gl_camera *camera) {
    ingot_vec3 back = heading_of(camera), right = unit((ingot_vec3){back.z, 0, -back.x}, (ingot_vec3){1, 0, 0});
    const ingot_space *space = &camera->space;
    return (basis){from_gltf(space, right), from_gltf(space, cross(back, right)), from_gltf(space, back)};
}

static ingot_vec3 corner_of(ingot_box box, uint32_t i) {
    return (ingot_vec3){i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y, i & 4 ? box.max.z : box.min.z};
}

// An empty box, or a single point, gets some room.
static ingot_box roomy(ingot_box box) {
    if (box.min.x > box.max.x) box = (ingot_box){{0, 0, 0}, {0, 0, 0}};
    if (length(add_scaled(box.max, box.min, -1)) > 0) return box;
    ingot_vec3 room = scaled((ingot_vec3){1, 1, 1}, fmaxf(1, length(box.min) / 1024));
    return (ingot_box){add_scaled(box.min, room, -1), add_scaled(box.max, room, 1)};
}

void ingot_gl_camera_frame(ingot_gl_camera *camera, ingot_box bounds, float aspect_ratio) {
    bounds = roomy(bounds);
    basis axes = basis_of(camera);
    float slope = tanf(camera->yfov / 2) / MARGIN;
    camera->target = center_of(bounds);
    float distance = 0.55F * length(add_scaled(bounds.max, bounds.min, -1));
    for (uint32_t i = 0; i < 8; i++) {
        ingot_vec3 corner = add_scaled(corner_of(bounds, i), camera->target, -1);
        float reach = fmaxf(fabsf(dot(corner, axes.right)) / aspect_ratio, fabsf(dot(corner, axes.up)));
        distance = fmaxf(distance, dot(corner, axes.back) + reach / slope);
    }
    camera->eye = add_scaled(camera->target, axes.back, distance);
}

void ingot_gl_camera_orbit(ingot_gl_camera *camera, float right, float up, float distance_factor) {
    ingot_vec3 heading = heading_of(camera);
    float yaw = atan2f(heading.x, heading.z) + right, pitch = atan2f(heading.y, hypotf(heading.x, heading.z)) + up;
    pitch = fmaxf(-STEEPEST_PITCH, fminf(pitch, STEEPEST_PITCH));
    heading = (ingot_vec3){sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)};
    // Any nearer, and the eye would round to the target.
    float distance = fmaxf(distance_of(camera) * distance_factor, 1e-5F * length(camera->target) + FLT_MIN);
    if (isfinite(distance)) camera->eye = add_scaled(camera->target, from_gltf(&camera->space, heading), distance);
}

void ingot_gl_camera_pan(ingot_gl_camera *camera, float right, float up) {
    basis axes = basis_of(camera);
    float height = 2 * distance_of(camera) * tanf(camera->yfov / 2);
    ingot_vec3 shift = add_scaled(scaled(axes.right, right * height), axes.up, up * height);
    camera->eye = add_scaled(camera->eye, shift, 1);
    camera->target = add_scaled(camera->target, shift, 1);
}

void ingot_gl_view_from_camera(ingot_gl_view *view, const ingot_gl_camera *camera, ingot_box bounds,
                               float aspect_ratio) {
    basis axes = basis_of(camera);
    ingot_vec3 x = axes.right, y = axes.up, z = axes.back, eye = camera->eye;
    view->space = camera->space;
    view->view = (ingot_mat4){{x.x, y.x, z.x, 0, x.y, y.y, z.y, 0, x.z, y.z, z.z, 0,  //
                               -dot(x, eye), -dot(y, eye), -dot(z, eye), 1}};
    bounds = roomy(bounds);
    float nearest = FLT_MAX, farthest = length(add_scaled(bounds.max, bounds.min, -1));
    for (uint32_t i = 0; i < 8; i++) {
        float depth = -placed(&view->view, corner_of(bounds, i)).z;
        nearest = fminf(nearest, depth);
        farthest = fmaxf(farthest, depth);
    }
    ingot_camera lens = {
        .yfov = camera->yfov, .znear = fmaxf(0.9F * nearest, 2e-4F * farthest), .zfar = 1.1F * farthest};
    view->projection = ingot_camera_projection(&lens, aspect_ratio, INGOT_DEPTH_MINUS_ONE_TO_ONE);
}
