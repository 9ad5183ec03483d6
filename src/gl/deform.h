// Tells mesh.vert which morph deltas and influences move a draw's vertices.
#ifndef INGOT_GL_DEFORM_H
#define INGOT_GL_DEFORM_H

#include "gl/material.h"

// SHADER_MORPHED and SHADER_SKINNED, where they apply.
uint32_t ingot__gl_deformation_flags(const ingot_primitive *primitive, const ingot_placement *placement);

// `bound_palette` is the palette that the last call left on the GPU, or NULL. False after failing the call.
bool ingot__gl_bind_deformation(const ingot_gl_model *model, const ingot_primitive *primitive,
                                const ingot_placement *placement, uint32_t joint_count, const shading *chosen,
                                const ingot_mat4 **bound_palette);

#endif
