// Shadows and ambient occlusion for the rasteriser. draw.c draws the scene's depth twice, from the camera and from the
// studio's key light, and a picture of how much light reaches each pixel is then computed for mesh.frag to read.
#ifndef INGOT_GL_OCCLUSION_H
#define INGOT_GL_OCCLUSION_H

#include "gl/context.h"

// Draws the depth of the solid surfaces, or only of those that cast shadows. False after failing the call.
typedef bool (*depth_drawer)(ingot_gl *gl, const void *scene, const ingot_gl_view *view, bool only_casters);

// Computes that picture for the current viewport, and binds occlusion.glsl's inputs. `focus` is not empty. The
// framebuffer and the viewport are left as they were. False after failing the call.
bool ingot__gl_bind_occlusion(ingot_gl *gl, const ingot_gl_view *view, const ingot_gl_look *look, depth_drawer draw,
                              const void *scene);
void ingot__gl_delete_occlusion(ingot_gl *gl);

#endif
