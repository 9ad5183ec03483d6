// View and projection matrices, by section 3.10 of the glTF specification.
#include "base/vector.h"
#include "ingot/pose.h"
#include "model/axes.h"

// A unit vector across `forward`, as close to `up` as can be; some such vector if `up` is of no help.
static ingot_vec3 upright(ingot_vec3 forward, ingot_vec3 up) {
    ingot_vec3 spare = fabsf(forward.y) < 0.9F ? (ingot_vec3){0, 1, 0} : (ingot_vec3){0, 0, 1};
    ingot_vec3 side = vec3_normalize(vec3_cross(forward, up), vec3_normalize(vec3_cross(forward, spare), spare));
    return vec3_cross(side, forward);
}

ingot_mat4 ingot_pose_view_matrix(const ingot_pose *pose, uint32_t node) {
    assert(node < pose->model->node_count);
    axis_map axes = axis_map_of(&pose->model->space);
    ingot_vec3 forward = axis_map_apply(&axes, (ingot_vec3){0, 0, -1});
    ingot_vec3 up = axis_map_apply(&axes, (ingot_vec3){0, 1, 0});
    const ingot_mat4 *world = &pose->world[node];
    forward = vec3_normalize(transform_direction(world, forward), forward);
    up = upright(forward, vec3_normalize(transform_direction(world, up), up));
    ingot_vec3 right = vec3_scale(vec3_cross(forward, up), axes.handedness), eye = matrix_column(world, 3);
    ingot_mat4 view = IDENTITY_MATRIX;
    const ingot_vec3 rows[3] = {right, up, vec3_scale(forward, -1)};
    for (size_t i = 0; i < 3; i++) {
        view.m[i] = rows[i].x;
        view.m[4 + i] = rows[i].y;
        view.m[8 + i] = rows[i].z;
        view.m[12 + i] = -vec3_dot(rows[i], eye);
    }
    return view;
}

ingot_mat4 ingot_camera_projection(const ingot_camera *camera, float viewport_aspect_ratio, ingot_depth_range depth) {
    double near_depth = depth == INGOT_DEPTH_ONE_TO_ZERO ? 1 : 0;
    double far_depth = 1 - near_depth;
    if (depth == INGOT_DEPTH_MINUS_ONE_TO_ONE) near_depth = -1;
    double znear = camera->znear, zfar = camera->zfar, depth_span = far_depth - near_depth;
    ingot_mat4 projection = {{0}};
    if (camera->projection == INGOT_PROJECTION_ORTHOGRAPHIC) {
        double slope = depth_span / (zfar - znear);
        projection.m[0] = 1 / camera->xmag;
        projection.m[5] = 1 / camera->ymag;
        projection.m[10] = (float)-slope;
        projection.m[14] = (float)(near_depth - slope * znear);
        projection.m[15] = 1;
        return projection;
    }
    double aspect_ratio = camera->aspect_ratio > 0 ? camera->aspect_ratio : viewport_aspect_ratio;
    double sine, cosine;
    ingot__sine_and_cosine(&sine, &cosine, (double)camera->yfov / 2);
    // The depth at distance d is near_depth + reach * (1 - znear / d).
    double reach = zfar > 0 ? depth_span * zfar / (zfar - znear) : depth_span;
    projection.m[0] = (float)(cosine / sine / (aspect_ratio > 0 ? aspect_ratio : 1));
    projection.m[5] = (float)(cosine / sine);
    projection.m[10] = (float)-(near_depth + reach);
    projection.m[11] = -1;
    projection.m[14] = (float)(-reach * znear);
    return projection;
}
