// All of a flat scene's images in one array texture, since a path may meet any of them.
#ifndef INGOT_GL_ATLAS_H
#define INGOT_GL_ATLAS_H

#include "gl/context.h"

// Where an image is, in texels. Around it lies a border of one texel from its opposite edges.
typedef struct atlas_tile {
    uint32_t x, y, width, height, layer, padding;
} atlas_tile;

typedef struct atlas {
    GLuint linear, srgb;    // Two views of the same texels.
    atlas_tile *tiles;      // For each of the scene's images, in the job's scratch memory.
    const char **failures;  // For each of them too, in its result.
    uint32_t image_count;
} atlas;

// False after failing the call. Either way, the textures are the caller's to delete.
bool ingot__gl_build_atlas(ingot_gl *gl, job *work, atlas *images, const ingot_flat_scene *scene,
                           const ingot_pose *const *poses, const ingot_decode_options *options);

#endif
