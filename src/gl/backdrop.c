// Copies the bound framebuffer into a texture. Drawing the scene a second time would keep light brighter than white,
// but it would miss the background and all that the caller drew, and double the shaders to compile.
#include "gl/backdrop.h"

// Each copy lets glass show the glass that was drawn before it, at the cost of a pass over the whole viewport.
enum {
    MOST_COPIES = 8
};

void ingot__gl_delete_backdrop(ingot_gl *gl) {
    gl->DeleteTextures(2, (GLuint[]){gl->backdrop.encoded, gl->backdrop.decoded});
    gl->DeleteFramebuffers(1, &gl->backdrop.framebuffer);
    gl->backdrop = (backdrop_copy){0};
}

// The copy goes to a plain view of the texels, so that nothing converts it. Mips are made, and glass looks, through an
// sRGB view, so that both average linear light.
static bool size_backdrop(ingot_gl *gl, GLsizei width, GLsizei height) {
    backdrop_copy *copy = &gl->backdrop;
    if (copy->width == width && copy->height == height) return true;
    if (!ingot__gl_fits(gl, GL_MAX_TEXTURE_SIZE, (uint64_t)MAX(width, height), "pixels on a side")) return false;
    ingot__gl_delete_backdrop(gl);
    *copy = (backdrop_copy){.width = width, .height = height};
    GLsizei levels = 1;
    while (MAX(width, height) >> levels) levels++;
    gl->CreateTextures(GL_TEXTURE_2D, 1, &copy->encoded);
    gl->TextureStorage2D(copy->encoded, levels, GL_RGBA8, width, height);
    gl->GenTextures(1, &copy->decoded);
    gl->TextureView(copy->decoded, GL_TEXTURE_2D, copy->encoded, GL_SRGB8_ALPHA8, 0, (GLuint)levels, 0, 1);
    gl->TextureParameteri(copy->decoded, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    gl->TextureParameteri(copy->decoded, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TextureParameteri(copy->decoded, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->CreateFramebuffers(1, &copy->framebuffer);
    gl->NamedFramebufferTexture(copy->framebuffer, GL_COLOR_ATTACHMENT0, copy->encoded, 0);
    if (ingot__gl_end(gl, NULL)) return true;
    ingot__gl_delete_backdrop(gl);
    return false;
}

bool ingot__gl_begin_glass_layer(ingot_gl *gl, glass_layers *layers) {
    size_t layers_per_copy = (layers->count + MOST_COPIES - 1) / MOST_COPIES;
    if (layers->begun++ % layers_per_copy != 0) return !has_failed(gl);
    GLint64 viewport[4];
    gl->GetInteger64v(GL_VIEWPORT, viewport);
    GLint x = (GLint)viewport[0], y = (GLint)viewport[1];
    GLsizei width = (GLsizei)MAX(viewport[2], 1), height = (GLsizei)MAX(viewport[3], 1);
    if (!size_backdrop(gl, width, height)) return false;
    GLuint drawn = (GLuint)ingot__gl_limit(gl, GL_DRAW_FRAMEBUFFER_BINDING);
    gl->BlitNamedFramebuffer(drawn, gl->backdrop.framebuffer, x, y, x + width, y + height, 0, 0, width, height,
                             GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl->GenerateTextureMipmap(gl->backdrop.decoded);
    ingot__gl_bind_texture(gl, UNIT_SPARE, gl->backdrop.decoded);
    return true;
}
