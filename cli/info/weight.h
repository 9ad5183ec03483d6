// What a model costs an engine: the figures that audit and info both show. docs/audit.md defines each.
#ifndef INGOT_CLI_INFO_WEIGHT_H
#define INGOT_CLI_INFO_WEIGHT_H

#include "cli.h"

typedef struct model_weight {
    uint64_t file_bytes;
    uint64_t triangles, instanced_triangles, vertices, draw_calls, materials, joints, clips;
    uint64_t texture_width, texture_height;  // Of the texture with the most texels.
    uint64_t geometry_bytes, texture_bytes, gpu_bytes;
    ingot_vec3 size;  // In metres, at rest.
} model_weight;

// `file_bytes` is the size of all that the load read. Safe on any thread, like all here.
model_weight weigh_model(const ingot_model *model, uint64_t file_bytes);

typedef struct texture_weight {
    uint64_t bytes;
    uint32_t width, height;  // Of the one with the most texels.
    uint32_t longest_side;   // Of any.
} texture_weight;

typedef struct shrunk_size {
    uint32_t width, height;
} shrunk_size;

// An image, and the textures in use, as --texture-size would leave them. UINT32_MAX leaves them as they are.
shrunk_size shrink_image(const ingot_image *image, uint32_t most_side);
texture_weight weigh_textures(const ingot_model *model, uint32_t most_side);

// The whole numbers of a weight, in the order in which they are shown.
typedef struct weight_figure {
    const char *key;
    size_t offset;
} weight_figure;

// Ended by {0}.
extern const weight_figure weight_figures[];

static inline uint64_t figure_of(const model_weight *weight, const weight_figure *figure) {
    return *(const uint64_t *)(const void *)((const char *)weight + figure->offset);
}

// Writes each figure, and "size", as members of the object that is open. Unless the model `is_loaded`, all but
// file_bytes are null.
void write_weight(ingot_writer *writer, const model_weight *weight, bool is_loaded);

// "2048 x 1024" and "1.2 x 0.5 x 3". Each is "-" where there is nothing to measure.
cli_label texture_label(const model_weight *weight);
cli_label size_label(const model_weight *weight);

#endif
