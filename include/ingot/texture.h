// Textures in the form that a GPU samples, whatever the file held: PNG, JPEG, WebP, Basis Universal or cooked blocks.
//
//     uint32_t formats = INGOT_GPU_BC1 | INGOT_GPU_BC4 | INGOT_GPU_BC5 | INGOT_GPU_BC7;  // What the device has.
//     const ingot_texture_set *set =
//         ingot_slot_textures(model, material->slots, material->slot_count, formats, NULL, &error);
//     for (uint32_t i = 0; set && i < set->texture_count; i++) upload(material->slots[i].role, &set->textures[i]);
//     ingot_texture_set_free(set);
//
// Any number of these calls may run at once, on one model too.
#ifndef INGOT_TEXTURE_H
#define INGOT_TEXTURE_H

#include "image.h"

#ifdef __cplusplus
extern "C" {
#endif

// Each is a bit, so that a sum of them says what a device has. All but the first hold blocks of 4 x 4 texels, in tight
// rows from the top.
typedef enum ingot_gpu_format {
    INGOT_GPU_RGBA8 = 0x1,  // Every device has it, whether or not the sum says so.
    INGOT_GPU_BC1 = 0x2,    // Without alpha.
    INGOT_GPU_BC4 = 0x4,
    INGOT_GPU_BC5 = 0x8,
    INGOT_GPU_BC7 = 0x10,
    INGOT_GPU_ETC1 = 0x20,  // Also valid as ETC2 RGB8, which is how its vk_format and gl_format name it.
    INGOT_GPU_ETC2_RGBA = 0x40,
    INGOT_GPU_ASTC_4X4 = 0x80
} ingot_gpu_format;

typedef struct ingot_gpu_texture {
    ingot_pixel_level levels[INGOT_KTX2_MAX_LEVELS];  // The largest first. A borrowed level may not be aligned.
    uint32_t level_count;                             // 0 only within a set, where there is a failure.
    ingot_gpu_format format;
    uint32_t vk_format, gl_format;  // The VkFormat and OpenGL's internal format: the sRGB ones for colour.
    // Where sampling should take R, G, B and A from: four of the letters "rgba01", terminated. Mostly "rgba".
    char swizzle[8];
    bool lacks_z;   // Only X and Y of a normal are stored: compute Z as sqrt(1 - x * x - y * y).
    bool borrowed;  // The levels point into the image's bytes, and last as long as they do.
    size_t size;    // Of all levels, each padded to a multiple of 16 bytes.
    // The rest are for a set.
    uint32_t image;            // Which of the model's it is made from, or an equal one. INGOT_NONE if it has none.
    ingot_error_code failure;  // Why there is no texture; else INGOT_OK.
    const char *message;       // The same in words, or why a fallback stands in; else empty.
} ingot_gpu_texture;

typedef struct ingot_texture_set {
    const ingot_gpu_texture *textures;  // One for each slot asked for.
    uint32_t texture_count;
    uint32_t failure_count;
} ingot_texture_set;

// Gives the textures of one or more of a model's slots, each in the best of `formats` that its image can become
// without being encoded anew. The images are prepared in parallel, and slots with the same image and content share
// their levels' bytes. Levels that the file already holds in a suitable format are borrowed, not copied. A
// texture that has both a KHR_texture_basisu image and a fallback gives the former, unless that fails.
//
// A texture has the levels that its file has. With options->mips it has all down to 1 x 1, and is RGBA8 if some had
// to be made. options->bit_depth must be 0 or 8. A bad image fails only its own entries. Returns a set for
// ingot_texture_set_free; or NULL if an argument is wrong, memory runs out or the caller cancels.
INGOT_API const ingot_texture_set *ingot_slot_textures(const ingot_model *model, const ingot_texture_slot *slots,
                                                       uint32_t slot_count, uint32_t formats,
                                                       const ingot_decode_options *options, ingot_error *error);
// NULL is fine.
INGOT_API void ingot_texture_set_free(const ingot_texture_set *set);

// The same for one image and into your memory, such as a mapped staging buffer. options->content says what it holds.
//
// With `memory` NULL it only describes the texture: `size` is the memory to bring, and the levels have no data unless
// they are borrowed. Otherwise it writes the levels there one after another, and borrows nothing.
INGOT_API bool ingot_transcode_image(ingot_gpu_texture *texture, void *memory, size_t memory_size,
                                     const ingot_image *image, uint32_t formats, const ingot_decode_options *options,
                                     ingot_error *error);

#ifdef __cplusplus
}
#endif
#endif
