// Decodes blocks with the OpenGL driver, which shares no code with ingot.
#ifndef INGOT_TESTS_DRIVER_DECODE_H
#define INGOT_TESTS_DRIVER_DECODE_H

#include "gl/context.h"

// Writes tight rows of RGBA8. False if the driver lacks the format, or the level is of the wrong size.
static inline bool driver_decode(ingot_gl *gl, uint8_t *rgba, ingot_pixel_level level, uint32_t gl_format) {
    GLsizei width = (GLsizei)level.width, height = (GLsizei)level.height;
    GLuint texture;
    gl->CreateTextures(GL_TEXTURE_2D, 1, &texture);
    gl->TextureStorage2D(texture, 1, gl_format, width, height);
    gl->CompressedTextureSubImage2D(texture, 0, 0, 0, width, height, gl_format, (GLsizei)level.size, level.data);
    gl->GetTextureImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, 4 * width * height, rgba);
    gl->DeleteTextures(1, &texture);
    return gl->GetError() == GL_NO_ERROR;
}

#endif
