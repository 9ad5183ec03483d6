// All of a flat scene's images in one array texture, since a path may meet any of them.
#ifndef INGOT_GL_ATLAS_H
#define INGOT_GL_ATLAS_H

#include "gl/context.h"

// Where an image is, in texels. Around it lies a border of one texel from its opposite edges.
typedef struct atlas_tile {
    uint32_t x, y, width, height, layer, padding;
} atlas_tile;

typedef struct atlas {
    GLuint linear, srgb;  // Two views of the same texels.
    atlas_tile *tiles;    // These two: one for each of the scene's images.
    char **failures;
    uint32_t image_count;
} atlas;

// False after failing the call. Either way, `images` is for ingot__gl_delete_atlas.
bool ingot__gl_build_atlas(ingot_gl *gl, atlas *images, const ingot_flat_scene *scene, const ingot_pose *const *poses,
                           const ingot_decode_options *options);
void ingot__gl_delete_atlas(ingot_gl *gl, atlas *images);

#endif
