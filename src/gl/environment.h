// The light from all around, as the maps that lighting.glsl reads.
#ifndef INGOT_GL_ENVIRONMENT_H
#define INGOT_GL_ENVIRONMENT_H

#include "gl/context.h"

// Each of these returns false after failing the call.

// Binds lighting.glsl's textures. The first call computes those that are built in.
bool ingot__gl_bind_environment(ingot_gl *gl, ingot_gl_environment environment);
// After that, binds the table by which the tracer aims at the environment's bright parts.
bool ingot__gl_bind_environment_table(ingot_gl *gl, ingot_gl_environment environment);

// Replaces the panorama's maps with those of an equirectangular texture, whose texels times `gain` are radiance.
bool ingot__gl_prefilter_panorama(ingot_gl *gl, GLuint texture, float gain);

void ingot__gl_delete_environments(ingot_gl *gl);

#endif
