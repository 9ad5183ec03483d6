// The texels of a KTX2 image: what they are stored as, and turning its levels into a GPU format.
#ifndef INGOT_IMAGE_KTX2_LEVELS_H
#define INGOT_IMAGE_KTX2_LEVELS_H

#include "image/basis/basis.h"

typedef struct ktx2_layout {
    ingot_ktx2 file;
    ingot_gpu_format stored;  // 0 for Basis Universal, and for plain pixels that are not simply RGBA.
    uint32_t texel_size;      // Of plain pixels; else 0.
    char swizzle[5];          // From what is stored to what is meant, as in ingot_gpu_texture.
    bool has_two_channels;
} ktx2_layout;

// For a probed and sound image. Fails if it is not a single 2D image of a format that this build reads, or if its
// levels are of the wrong size.
bool ingot__ktx2_layout(ktx2_layout *layout, const ingot_image *image, ingot_error *error);

// Whether the texels are X and Y of a normal. glTF has no other use for BC5.
static inline bool ktx2_lacks_z(const ktx2_layout *layout, ingot_pixel_content content) {
    return layout->has_two_channels && (layout->stored == INGOT_GPU_BC5 || content == INGOT_CONTENT_NORMALS);
}

// The format is RGBA8, the stored one, or one that the image's Basis encoding has. RGBA8 comes out as it is meant:
// swizzled, and with Z.
bool ingot__ktx2_write_levels(job *work, const ktx2_layout *layout, const transcoding *target,
                              ingot_pixel_content content);

#endif
