// Fills in what all draws of a picture share: the camera's matrices and the punctual lights.
#include "gl/frame.h"

typedef struct frame_block {
    ingot_mat4 view, projection, camera, to_environment;
    float map_gain, white_gain, exposure;
    uint32_t light_count;
} frame_block;

typedef struct punctual_light {
    ingot_vec3 position;
    float inverse_range;
    ingot_vec3 direction;
    float is_directional;
    ingot_vec3 intensity;
    float cone_scale, cone_offset;
    float padding[3];
} punctual_light;

ingot_mat4 ingot__gl_to_gltf_axes(const ingot_space *space) {
    const ingot_axis axes[3] = {space->x, space->y, space->z};
    ingot_mat4 matrix = {.m[15] = 1};
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t axis = axes[i] == INGOT_AXIS_SAME ? 2 * i : (uint32_t)axes[i] - INGOT_AXIS_POSITIVE_X;
        matrix.m[4 * i + axis / 2 % 3] = axis % 2 ? -1.0F : 1.0F;
    }
    return matrix;
}

ingot_vec3 ingot__gl_from_gltf_axes(const ingot_space *space, ingot_vec3 v) {
    ingot_mat4 axes = ingot__gl_to_gltf_axes(space);
    return (ingot_vec3){vec3_dot(matrix_column(&axes, 0), v), vec3_dot(matrix_column(&axes, 1), v),
                        vec3_dot(matrix_column(&axes, 2), v)};
}

static punctual_light place_light(const ingot_light *light, const ingot_mat4 *world) {
    punctual_light result = {.position = matrix_column(world, 3),
                             .inverse_range = light->range > 0 ? 1 / light->range : 0,
                             .direction = vec3_normalize(transform_direction(world, light->forward), light->forward),
                             .is_directional = light->type == INGOT_LIGHT_DIRECTIONAL,
                             .intensity = vec3_scale(light->color, light->intensity),
                             .cone_offset = 1};
    if (light->type == INGOT_LIGHT_SPOT) {
        result.cone_scale = 1 / fmaxf(cosf(light->inner_cone_angle) - cosf(light->outer_cone_angle), 0.001F);
        result.cone_offset = -cosf(light->outer_cone_angle) * result.cone_scale;
    }
    return result;
}

bool ingot__gl_gather_lights(arena *from, list *lights, const ingot_pose *pose) {
    const ingot_model *model = pose->model;
    for (uint32_t i = 0; model->light_count && i < model->node_count; i++) {
        const ingot_node *node = &model->nodes[i];
        if (node->light == INGOT_NONE || !node->in_scene || !pose->shown[i]) continue;
        punctual_light *light = list_append(from, lights, sizeof *light);
        if (!light) return false;
        *light = place_light(&pose->lights[node->light], &pose->world[i]);
        // Candelas fall off with the square of a distance in metres.
        float units_per_metre = model->space.unit_scale;
        if (light->is_directional == 0)
            light->intensity = vec3_scale(light->intensity, units_per_metre * units_per_metre);
    }
    return true;
}

bool ingot__gl_bind_frame(ingot_gl *gl, const ingot_gl_view *view, const list *lights) {
    bool is_studio = view->environment == INGOT_GL_ENVIRONMENT_STUDIO;
    frame_block uniforms = {.view = view->view,
                            .projection = view->projection,
                            .to_environment = ingot__gl_to_gltf_axes(&view->space),
                            .map_gain = view->environment == INGOT_GL_ENVIRONMENT_PANORAMA ? gl->panorama.gain
                                                                                           : (float)is_studio,
                            .white_gain = view->environment == INGOT_GL_ENVIRONMENT_WHITE,
                            .exposure = exp2f(view->exposure),
                            .light_count = lights ? (uint32_t)lights->count : 0};
    if (!ingot_matrix_invert_affine(&uniforms.camera, &view->view)) {
        return ingot__gl_fail(&gl->error, INGOT_ERROR_ARGUMENT, "the view matrix has no inverse");
    }
    if (!ingot__gl_fits(gl, GL_MAX_SHADER_STORAGE_BLOCK_SIZE, uniforms.light_count * sizeof(punctual_light),
                        "bytes of lights"))
        return false;
    ingot__gl_stream(gl, STREAM_FRAME, GL_UNIFORM_BUFFER, 0, &uniforms, sizeof uniforms);
    ingot__gl_stream(gl, STREAM_LIGHTS, GL_SHADER_STORAGE_BUFFER, 0, lights ? lights->items : NULL,
                     uniforms.light_count * sizeof(punctual_light));
    return true;
}
