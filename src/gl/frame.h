// What a whole picture shares: the view and the punctual lights.
#ifndef INGOT_GL_FRAME_H
#define INGOT_GL_FRAME_H

#include "gl/context.h"

// The matrix from a model's axes back to glTF's.
ingot_mat4 ingot__gl_to_gltf_axes(const ingot_space *space);
// And a direction the other way.
ingot_vec3 ingot__gl_from_gltf_axes(const ingot_space *space, ingot_vec3 v);

// Each of these returns false after failing the call.

// Appends the lights that a pose shows, as lighting.glsl lays them out.
bool ingot__gl_gather_lights(arena *from, list *lights, const ingot_pose *pose);
// Binds frame.glsl's block and the lights, which may be NULL.
bool ingot__gl_bind_frame(ingot_gl *gl, const ingot_gl_view *view, const list *lights);

#endif
