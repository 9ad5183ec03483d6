// ETC1S to each of its targets, and the conversion to RGBA8, which looks each texel up in its endpoint's palette.
#include "image/basis/etc1s.h"

#include "base/checked.h"

typedef struct etc1s_palettes {
    const etc1s_image *image;
    uint32_t (*colors)[4];  // For each endpoint. Their alpha is 0 if there is a slice of it.
    uint32_t alphas[ETC1S_RAMP_COUNT][4];
} etc1s_palettes;

ALWAYS_INLINE void look_up_texels(const etc1s_palettes *palettes, block_run run, bool has_alpha) {
    const etc1s_image *image = palettes->image;
    size_t first = image->level_starts[run.level] + run.first;
    for (size_t i = 0; i < run.count; i++) {
        etc1s_block color = image->slices[0][first + i], alpha = image->slices[has_alpha][first + i];
        const uint32_t *colors = palettes->colors[color.endpoint];
        const uint32_t *alphas = palettes->alphas[image->endpoints[alpha.endpoint].ramps[1]];
        uint32_t color_picks = image->selectors[color.selector], alpha_picks = image->selectors[alpha.selector];
        UNROLLED for (uint32_t t = 0; t < 16; t++) {
            uint32_t texel = colors[color_picks >> 2 * t & 3] | (has_alpha ? alphas[alpha_picks >> 2 * t & 3] : 0);
            memcpy(run.out + 16 * i + t / 4 * run.pitch + t % 4 * 4, &texel, 4);
        }
    }
}

static bool etc1s_run_to_rgba(const void *source, block_run run) {
    const etc1s_palettes *palettes = source;
    if (palettes->image->slices[1]) {
        look_up_texels(palettes, run, true);
    } else {
        look_up_texels(palettes, run, false);
    }
    return true;
}

static bool etc1s_to_rgba(job *work, const etc1s_image *image, const transcoding *target) {
    etc1s_palettes palettes = {.image = image};
    palettes.colors = arena_allocate(&work->scratch, image->endpoint_count, sizeof *palettes.colors);
    if (!palettes.colors) return false;
    for (uint32_t ramp = 0; ramp < ETC1S_RAMP_COUNT; ramp++) {
        for (uint32_t s = 0; s < 4; s++) palettes.alphas[ramp][s] = (uint32_t)etc1s_value(ramp, s) << 24;
    }
    uint32_t opaque = image->slices[1] ? 0 : 0xff000000;
    for (uint32_t i = 0; i < image->endpoint_count; i++) {
        const uint8_t *ramps = image->endpoints[i].ramps;
        for (uint32_t s = 0; s < 4; s++) {
            palettes.colors[i][s] = palettes.alphas[ramps[0]][s] >> 24 | palettes.alphas[ramps[1]][s] >> 16 |
                                    palettes.alphas[ramps[2]][s] >> 8 | opaque;
        }
    }
    return ingot__basis_convert(work, target, etc1s_run_to_rgba, &palettes);
}

bool ingot__etc1s_transcode(job *work, const transcoding *target) {
    etc1s_image image;
    if (!ingot__basis_lz_decode(work, &image, target)) return false;
    switch (target->format) {
    case INGOT_GPU_ETC1:
    case INGOT_GPU_ETC2_RGBA: return ingot__etc1s_to_etc(work, &image, target);
    case INGOT_GPU_BC1:
    case INGOT_GPU_BC7: return ingot__etc1s_to_bc(work, &image, target);
    default: assert(target->format == INGOT_GPU_RGBA8); return etc1s_to_rgba(work, &image, target);
    }
}
