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
    atlas_tile *tiles;    // For each of the scene's images, in the job's scratch memory.
    // Likewise, until ingot__gl_release_pixels: the 8-bit RGBA that each tile was filled from, or NULL, and its owner.
    const ingot_pixel_level **levels;
    const ingot_pixels **decoded;
    const char **failures;  // For each image too, in the job's result.
    uint32_t image_count;
} atlas;

// False after failing the call. Either way, the textures are the caller's to delete, and the pixels to release.
bool ingot__gl_build_atlas(ingot_gl *gl, job *work, atlas *images, const ingot_flat_scene *scene,
                           const ingot_pose *const *poses, const ingot_decode_options *options);
void ingot__gl_release_pixels(atlas *images);

#endif
