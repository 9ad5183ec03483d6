// The table of GPU formats. The numbers are those of Vulkan's and OpenGL's registries.
#include "image/gpu_formats.h"

#include <assert.h>

#include "base/checked.h"
#include "base/compiler.h"

static const gpu_format_info GPU_FORMATS[] = {
    {INGOT_GPU_RGBA8, "RGBA8", 1, 4, {37, 43}, {0x8058, 0x8c43}},
    {INGOT_GPU_BC1, "BC1", 4, 8, {131, 132}, {0x83f0, 0x8c4c}},
    {INGOT_GPU_BC4, "BC4", 4, 8, {139, 139}, {0x8dbb, 0x8dbb}},
    {INGOT_GPU_BC5, "BC5", 4, 16, {141, 141}, {0x8dbd, 0x8dbd}},
    {INGOT_GPU_BC7, "BC7", 4, 16, {145, 146}, {0x8e8c, 0x8e8d}},
    {INGOT_GPU_ETC1, "ETC2 RGB", 4, 8, {147, 148}, {0x9274, 0x9275}},
    {INGOT_GPU_ETC2_RGBA, "ETC2 RGBA", 4, 16, {151, 152}, {0x9278, 0x9279}},
    {INGOT_GPU_ASTC_4X4, "ASTC 4 x 4", 4, 16, {157, 158}, {0x93b0, 0x93d0}},
};

const gpu_format_info *ingot__gpu_format(ingot_gpu_format format) {
    const gpu_format_info *info = GPU_FORMATS;
    while (info->format != format && info + 1 < GPU_FORMATS + COUNT_OF(GPU_FORMATS)) info++;
    assert(info->format == format);
    return info;
}

const gpu_format_info *ingot__gpu_format_from_vk(uint32_t vk_format) {
    for (const gpu_format_info *info = GPU_FORMATS; info < GPU_FORMATS + COUNT_OF(GPU_FORMATS); info++) {
        if (info->vk_formats[0] == vk_format || info->vk_formats[1] == vk_format) return info;
    }
    return NULL;
}

uint64_t ingot__gpu_level_size(ingot_gpu_format format, uint32_t width, uint32_t height) {
    const gpu_format_info *info = ingot__gpu_format(format);
    uint64_t side = info->block_side;
    return saturating_multiply(((width + side - 1) / side) * ((height + side - 1) / side), info->block_size);
}
