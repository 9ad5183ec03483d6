// Models that are only materials and images, for the tests of texture steps. They need a build that decodes PNG.
#ifndef INGOT_TESTS_TEXTURED_H
#define INGOT_TESTS_TEXTURED_H

#include "support/images.h"

// Writes the RGBA of the texel at x and y.
typedef void (*texel_painter)(uint8_t *rgba, uint32_t x, uint32_t y);

// Smooth colours with sharp edges and a little grain; the same with an alpha that varies; and unit normals.
void paint_photo(uint8_t *rgba, uint32_t x, uint32_t y);
void paint_translucent(uint8_t *rgba, uint32_t x, uint32_t y);
void paint_bumps(uint8_t *rgba, uint32_t x, uint32_t y);
// Opaque, and random within a range that differs for each row of blocks.
void paint_noise(uint8_t *rgba, uint32_t x, uint32_t y);

// Tight rows of RGBA8, for free().
uint8_t *paint_texels(texel_painter paint, uint32_t width, uint32_t height);
test_bytes png_of_texels(const uint8_t *rgba, uint32_t width, uint32_t height);
test_bytes paint_png(texel_painter paint, uint32_t width, uint32_t height);

// Texture i has image i. It frees the files. `materials` is what stands between the brackets of that array, and may use
// any extension without listing it.
#define LOAD_TEXTURED(materials, ...) \
    load_textured(materials, (test_bytes[]){__VA_ARGS__}, sizeof((test_bytes[]){__VA_ARGS__}) / sizeof(test_bytes))
const ingot_model *load_textured(const char *materials, const test_bytes *files, size_t count);

// The image of a material's slot, which must exist; and its first level as RGBA8, for free().
const ingot_image *image_in_role(const ingot_model *model, uint32_t material, ingot_texture_role role);
uint8_t *texels_in_role(const ingot_model *model, uint32_t material, ingot_texture_role role);

// The peak signal-to-noise ratio over the channels that have a bit in `channels`. Infinite if they are equal.
double decibels_between(const uint8_t *a, const uint8_t *b, size_t texel_count, uint32_t channels);

#endif
