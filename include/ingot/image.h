// Decodes a model's images to RGBA, makes their mip chains, opens KTX2 containers and writes PNG.
//
//     const ingot_pixel_set *set = ingot_decode_images(model, &(ingot_decode_options){.mips = true}, &error);
//     const ingot_pixels *pixels = ingot_slot_pixels(set, ingot_material_slot(material, INGOT_ROLE_BASE_COLOR));
//     for (uint32_t i = 0; pixels && i < pixels->level_count; i++) upload(i, &pixels->levels[i]);
//     ingot_pixel_set_free(set);
//
// Any number of these calls may run at once, on one model too. No result refers to the model, except a KTX2 level.
#ifndef INGOT_IMAGE_H
#define INGOT_IMAGE_H

#include "base.h"
#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

// What the R, G and B of an image mean, which decides how its mips are averaged. Alpha is always averaged as it is.
typedef enum ingot_pixel_content {
    INGOT_CONTENT_DATA = 0,    // Plain numbers, such as roughness.
    INGOT_CONTENT_COLOR = 1,   // sRGB: averaged in linear light.
    INGOT_CONTENT_NORMALS = 2  // Unit vectors: averaged, then renormalised.
} ingot_pixel_content;

// Tight rows from the top, each pixel R, G, B, A as uint8_t, or as uint16_t at a bit depth of 16. Alpha is not
// premultiplied. Colour profiles, gamma and Exif orientation are ignored, as glTF requires.
typedef struct ingot_pixel_level {
    const void *data;  // Aligned to 16 bytes.
    size_t size;
    uint32_t width, height;
} ingot_pixel_level;

typedef struct ingot_pixels {
    // The full image, then with `mips` each half as large, rounded down, to 1 x 1.
    const ingot_pixel_level *levels;
    uint32_t level_count;  // 0 only within a set, for an image that is unused or could not be decoded.
    uint32_t bit_depth;    // 8 or 16.
    ingot_pixel_content content;
    bool depth_reduced;        // The file has 16 bits, which were rounded to 8.
    bool converted_from_cmyk;  // Without a colour profile, so only approximately.
    // The rest are for a set.
    ingot_error_code failure;              // Why it could not be decoded; else INGOT_OK.
    const char *message;                   // The same in words; else empty.
    const struct ingot_pixels *other_use;  // The same first level with mips for another content, or NULL.
} ingot_pixels;

// Your decoder, for formats whose library is absent. It is also asked first for KTX2, and ingot decodes what it
// refuses.
typedef struct ingot_image_decoder {
    // Writes the image's width * height pixels of 8-bit RGBA, or returns false. May run on several threads at once.
    bool (*decode)(void *user, const ingot_image *image, uint8_t *rgba);
    void *user;
} ingot_image_decoder;

// Zero, or a NULL pointer to the whole, means the default.
typedef struct ingot_decode_options {
    ingot_host host;
    ingot_image_decoder decoder;
    // Bytes allocated at once. Default: 4 GiB, which holds an image of 16384 x 16384, and 16 times the encoded size.
    uint64_t memory_limit;
    uint32_t bit_depth;           // 8, the default, or 16. Every image is converted to it.
    bool mips;                    // Make the whole mip chain.
    ingot_pixel_content content;  // For ingot_decode_image. A set takes each image's from the slots that use it.
} ingot_decode_options;

// Whether this build has a decoder of its own for a format.
INGOT_API bool ingot_can_decode(ingot_image_format format);

// Describes encoded bytes that come from no model, so that the calls below can take them. `image` borrows `data`.
// Returns false, with image->status saying why, if they are of no known format or damaged.
INGOT_API bool ingot_image_from_memory(ingot_image *image, const void *data, size_t size, ingot_error *error);

// Decodes one image. Returns pixels for ingot_pixels_free; or NULL, with `error` filled in and nothing left allocated.
INGOT_API const ingot_pixels *ingot_decode_image(const ingot_image *image, const ingot_decode_options *options,
                                                 ingot_error *error);
// NULL is fine. Not for the pixels of a set.
INGOT_API void ingot_pixels_free(const ingot_pixels *pixels);

typedef struct ingot_pixel_set {
    const ingot_pixels *images;  // One for each of the model's images.
    uint32_t image_count;
    uint32_t failure_count;  // Images in use that could not be decoded.
} ingot_pixel_set;

// Decodes every image that a material's slot refers to, each once, in parallel. A bad image fails only its own entry.
// Returns a set for ingot_pixel_set_free; or NULL if the options are wrong, memory runs out or the caller cancels.
INGOT_API const ingot_pixel_set *ingot_decode_images(const ingot_model *model, const ingot_decode_options *options,
                                                     ingot_error *error);
// NULL is fine.
INGOT_API void ingot_pixel_set_free(const ingot_pixel_set *set);

// The pixels for a slot of the set's model, with the mips that suit it. They belong to the set. NULL if `slot` is
// NULL, has no image, or has one that could not be decoded.
INGOT_API const ingot_pixels *ingot_slot_pixels(const ingot_pixel_set *set, const ingot_texture_slot *slot);
INGOT_API ingot_pixel_content ingot_slot_content(const ingot_texture_slot *slot);

// The numbers are those of the KTX 2.0 specification.
typedef enum ingot_ktx2_supercompression {
    INGOT_KTX2_UNCOMPRESSED = 0,
    INGOT_KTX2_BASIS_LZ = 1,
    INGOT_KTX2_ZSTANDARD = 2,
    INGOT_KTX2_ZLIB = 3
} ingot_ktx2_supercompression;

typedef enum ingot_ktx2_encoding {
    INGOT_KTX2_VK_FORMAT = 0,  // Not Basis Universal: see vk_format.
    INGOT_KTX2_ETC1S = 1,
    INGOT_KTX2_UASTC = 2
} ingot_ktx2_encoding;

typedef struct ingot_ktx2_level {
    const uint8_t *data;  // Still supercompressed, with all layers and faces.
    size_t size;
    uint64_t uncompressed_size;  // 0 under BasisLZ.
    uint32_t width, height;
} ingot_ktx2_level;

#define INGOT_KTX2_MAX_LEVELS 32

// What a transcoder needs of a KTX2 file. Every pointer is into the image's bytes, and NULL for an empty section.
typedef struct ingot_ktx2 {
    ingot_ktx2_level levels[INGOT_KTX2_MAX_LEVELS];  // The largest first.
    uint32_t level_count;
    uint32_t depth, layer_count, face_count;  // Each at least 1; exactly 1 in what KHR_texture_basisu allows.
    uint32_t vk_format;                       // 0 for Basis Universal.
    ingot_ktx2_supercompression supercompression;
    ingot_ktx2_encoding encoding;
    ingot_color_space color_space;
    bool has_alpha;
    bool premultiplied;
    const uint8_t *format_descriptor, *key_values, *global_data;  // The last holds BasisLZ's code books.
    size_t format_descriptor_size, key_values_size, global_data_size;
} ingot_ktx2;

// Checks the header and the level index of a KTX2 image and points into it. Allocates nothing and needs no library.
INGOT_API bool ingot_read_ktx2(ingot_ktx2 *ktx2, const ingot_image *image, ingot_error *error);

// Zero, or a NULL pointer to the whole, means the default.
typedef struct ingot_png_options {
    ingot_host host;
    uint32_t channel_count;  // 1: grey. 2: grey and alpha. 3: RGB. 4, the default: RGBA.
    uint32_t bit_depth;      // 8, the default, or 16 for uint16_t samples.
    bool bottom_up;          // The first row is the bottom one, as glReadPixels gives them.
} ingot_png_options;

// Writes tight rows of pixels as a PNG file. Without INGOT_WITH_PNG it fails as unsupported.
INGOT_API bool ingot_encode_png(const void *pixels, uint32_t width, uint32_t height, const ingot_png_options *options,
                                ingot_sink sink, ingot_error *error);

#ifdef __cplusplus
}
#endif
#endif
