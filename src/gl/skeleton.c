// Draws the skeleton over a picture: a point for each joint of the scene's skins, and a line to the joint above it.
#include "gl/frame.h"
#include "gl/programs.h"

static void mark_skin(uint32_t *marks, const ingot_skin *skin) {
    for (uint32_t j = 0; j < skin->joint_count; j++) marks[skin->joints[j]] = skin->joints[j] + 1;
}

// Sets each joint's mark to 1 + its node. A file of clips alone often has no skin, and its nodes are then the joints.
static void mark_joints(uint32_t *marks, const ingot_model *model) {
    for (uint32_t i = 0; i < model->group_count; i++) {
        if (model->groups[i].skin != INGOT_NONE) mark_skin(marks, &model->skins[model->groups[i].skin]);
    }
    if (model->instance_count) return;
    for (uint32_t i = 0; i < model->skin_count; i++) mark_skin(marks, &model->skins[i]);
    for (uint32_t i = 0; !model->skin_count && i < model->node_count; i++) {
        const ingot_node *node = &model->nodes[i];
        if (node->in_scene && node->camera == INGOT_NONE && node->light == INGOT_NONE) marks[i] = i + 1;
    }
}

// A line for each joint: to the nearest joint above it, or to itself.
static bool list_bones(ingot_gl *gl, const ingot_pose *pose) {
    const ingot_model *model = pose->model;
    // For each node, 1 + the nearest joint at or above it; 0 if there is none.
    uint32_t *nearest = ingot__job_workspace(&gl->lifetime.main, (uint64_t)model->node_count * sizeof *nearest);
    if (!nearest) return false;
    memset(nearest, 0, model->node_count * sizeof *nearest);
    mark_joints(nearest, model);
    gl->lines.count = 0;
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t parent = model->nodes[i].parent, above = parent == INGOT_NONE ? 0 : nearest[parent];
        if (!nearest[i]) {
            nearest[i] = above;
            continue;
        }
        ingot_vec3 *ends = list_append(gl->memory, &gl->lines, 2 * sizeof *ends);
        if (!ends) return false;
        ends[0] = matrix_column(&pose->world[i], 3);
        ends[1] = matrix_column(&pose->world[above ? above - 1 : i], 3);
    }
    return true;
}

static void draw_bones(ingot_gl *gl) {
    GLuint array, buffer = gl->streams[STREAM_VERTICES];
    ingot__gl_fill(gl, buffer, gl->lines.items, 2 * gl->lines.count * sizeof(ingot_vec3), GL_STREAM_DRAW);
    gl->CreateVertexArrays(1, &array);
    gl->VertexArrayAttribFormat(array, 0, 3, GL_FLOAT, GL_FALSE, 0);
    gl->VertexArrayVertexBuffer(array, 0, buffer, 0, sizeof(ingot_vec3));
    gl->EnableVertexArrayAttrib(array, 0);
    gl->BindVertexArray(array);
    ingot__gl_begin_overlay(gl);
    gl->Enable(GL_DEPTH_CLAMP);  // Joints may lie outside the bounds that placed the clip planes.
    gl->PointSize(5);
    gl->DrawArrays(GL_LINES, 0, 2 * (GLsizei)gl->lines.count);
    gl->DrawArrays(GL_POINTS, 0, 2 * (GLsizei)gl->lines.count);
    gl->Disable(GL_DEPTH_CLAMP);
    gl->DeleteVertexArrays(1, &array);
}

bool ingot_gl_draw_skeleton(ingot_gl *gl, const ingot_pose *pose, const ingot_gl_view *view, ingot_error *error) {
    ingot__gl_begin(gl);
    if (list_bones(gl, pose) && gl->lines.count && ingot__gl_bind_frame(gl, view, NULL) &&
        ingot__gl_use_program(gl, PROGRAM_SKELETON, "")) {
        draw_bones(gl);
    }
    return ingot__gl_end(gl, error);
}
