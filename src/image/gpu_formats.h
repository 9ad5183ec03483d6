// What each ingot_gpu_format is called by the graphics APIs, and how large it is.
#ifndef INGOT_IMAGE_GPU_FORMATS_H
#define INGOT_IMAGE_GPU_FORMATS_H

#include "ingot/texture.h"

typedef struct gpu_format_info {
    ingot_gpu_format format;
    const char *name;
    uint32_t block_side, block_size;        // In texels and in bytes.
    uint32_t vk_formats[2], gl_formats[2];  // By ingot_color_space. The same twice where there is no sRGB form.
} gpu_format_info;

const gpu_format_info *ingot__gpu_format(ingot_gpu_format format);
// NULL if that VkFormat is no ingot_gpu_format.
const gpu_format_info *ingot__gpu_format_from_vk(uint32_t vk_format);

// The bytes of one level; UINT64_MAX if they cannot be counted.
uint64_t ingot__gpu_level_size(ingot_gpu_format format, uint32_t width, uint32_t height);

#endif
