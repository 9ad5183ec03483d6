// A flat scene on the GPU, with its hierarchies, as traverse.glsl and hit.glsl read it.
#ifndef INGOT_GL_TRACED_SCENE_H
#define INGOT_GL_TRACED_SCENE_H

#include "gl/atlas.h"

// The first four, which can be large, are read as buffer textures on the unit of their number. The rest are storage
// blocks, from binding 3.
typedef enum scene_array {
    ARRAY_NODES,
    ARRAY_TRIANGLES,
    ARRAY_POSITIONS,
    ARRAY_VERTICES,
    ARRAY_INSTANCES,
    ARRAY_MATERIALS,
    ARRAY_TEXTURES,
    ARRAY_TILES,
    ARRAY_COUNT
} scene_array;

typedef struct traced_scene {
    GLuint buffers[ARRAY_COUNT];
    GLuint buffer_textures[ARRAY_INSTANCES];
    atlas images;
    uint32_t root;  // A link into the hierarchy of instances; INGOT_NONE if there are none.
} traced_scene;

// False after failing the call. Either way, `traced` is for ingot__gl_delete_scene.
bool ingot__gl_upload_scene(ingot_gl *gl, job *work, traced_scene *traced, const ingot_flat_scene *scene,
                            const ingot_pose *const *poses, const ingot_decode_options *options);
void ingot__gl_bind_scene(ingot_gl *gl, const traced_scene *traced);
void ingot__gl_delete_scene(ingot_gl *gl, traced_scene *traced);

#endif
