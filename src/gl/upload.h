// A model on the GPU.
#ifndef INGOT_GL_UPLOAD_H
#define INGOT_GL_UPLOAD_H

#include "gl/arrays.h"

// The inputs of mesh.vert.
enum {
    LOCATION_POSITION = 0,
    LOCATION_NORMAL = 1,
    LOCATION_TANGENT = 2,
    LOCATION_COLOR = 3,
    LOCATION_WORLD = 4,
    LOCATION_UVS = 8,
    LOCATION_COUNT = 16,
    MAX_UV_SETS = LOCATION_COUNT - LOCATION_UVS
};

enum {
    CONTENT_COUNT = INGOT_CONTENT_NORMALS + 1
};

typedef struct uploaded_image {
    GLuint textures[CONTENT_COUNT];  // By ingot_pixel_content: mips differ between them. Most images have one.
    bool lacks_z;                    // As a normal map.
    const char *failure;
} uploaded_image;

struct ingot_gl_model {
    ingot_gl *gl;
    const ingot_model *source;
    array_buffer geometry;     // Attributes and indices.
    array_buffer deformation;  // Morph deltas, influences and joint maps.
    GLuint vertex_array;
    uploaded_image *images;
    uint32_t *texture_images;  // For each texture in use, which of its images was uploaded.
    GLuint *samplers;
};

// The texture for a slot; 0 if the slot is NULL or its image was left out.
GLuint ingot__gl_slot_texture(const ingot_gl_model *model, const ingot_texture_slot *slot);
// For a slot that has a texture.
bool ingot__gl_slot_lacks_z(const ingot_gl_model *model, const ingot_texture_slot *slot);

#endif
