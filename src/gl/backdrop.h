// What glass shows in the rasteriser: a copy of the picture so far, with mips for rough glass.
#ifndef INGOT_GL_BACKDROP_H
#define INGOT_GL_BACKDROP_H

#include "gl/context.h"

// The draw calls of one picture that show the backdrop.
typedef struct glass_layers {
    size_t count, begun;
} glass_layers;

// Call it before each of them. It copies the viewport where that is due, and binds backdrop.glsl's inputs. False after
// failing the call.
bool ingot__gl_begin_glass_layer(ingot_gl *gl, glass_layers *layers);
void ingot__gl_delete_backdrop(ingot_gl *gl);

#endif
