// Shares out the rows of blocks among the threads, for both encodings.
#include <inttypes.h>

#include "base/checked.h"
#include "image/basis/basis.h"
#include "image/gpu_formats.h"

enum {
    BLOCKS_IN_A_BAND = THRESHOLD(1 << 14, 8),
    TEXELS_WORTH_THREADS = THRESHOLD(1 << 18, 0)
};

typedef struct banding {
    const transcoding *target;
    run_converter convert;
    const void *source;
    size_t band_ends[INGOT_KTX2_MAX_LEVELS];  // The bands are numbered through all levels.
} banding;

bool ingot__basis_spread(job *work, const transcoding *target, size_t count, task_function task, void *context) {
    const ingot_ktx2_level *top = target->ktx2->levels;
    if ((uint64_t)top->width * top->height > TEXELS_WORTH_THREADS) return ingot__parallel(work, count, task, context);
    for (size_t i = 0; i < count; i++) {
        if (!task(work, context, i)) return false;
    }
    return true;
}

static size_t rows_in_a_band(const ingot_ktx2_level *level) {
    return MAX(BLOCKS_IN_A_BAND / blocks_along(level->width), 1);
}

// Whole blocks go straight to the image, and those that overhang it by way of a tile.
static bool convert_to_texels(const banding *bands, block_run row, size_t width, size_t height) {
    block_run whole = row;
    whole.count = height == 4 ? width / 4 : 0;
    if (!bands->convert(bands->source, whole)) return false;
    for (size_t x = whole.count; x < row.count; x++) {
        uint8_t tile[4][16];
        if (!bands->convert(bands->source, (block_run){row.level, row.first + x, 1, (uint8_t *)tile, 16})) return false;
        for (size_t y = 0; y < height; y++)
            memcpy(row.out + y * row.pitch + 16 * x, tile[y], 4 * MIN(width - 4 * x, 4));
    }
    return true;
}

static bool convert_band(job *work, void *context, size_t index) {
    const banding *bands = context;
    const transcoding *target = bands->target;
    uint32_t at = 0;
    while (index >= bands->band_ends[at]) at++;
    const ingot_ktx2_level *level = &target->ktx2->levels[at];
    size_t first_row = (index - (at ? bands->band_ends[at - 1] : 0)) * rows_in_a_band(level);
    size_t end_row = MIN(first_row + rows_in_a_band(level), blocks_along(level->height));
    size_t row_size = (size_t)ingot__gpu_level_size(target->format, level->width, 4);
    size_t columns = blocks_along(level->width);
    for (size_t y = first_row; y < end_row; y++) {
        block_run row = {at, y * columns, columns, target->outputs[at] + y * row_size, row_size / 4};
        bool is_valid = target->format == INGOT_GPU_RGBA8
                            ? convert_to_texels(bands, row, level->width, MIN(level->height - 4 * y, 4))
                            : bands->convert(bands->source, row);
        if (is_valid) continue;
        return FAIL(work, INGOT_ERROR_INVALID, WHOLE_FILE,
                    "the KTX2 image is damaged: row %zu of level %" PRIu32 " has an invalid block", y, at);
    }
    return true;
}

bool ingot__basis_convert(job *work, const transcoding *target, run_converter convert, const void *source) {
    banding bands = {.target = target, .convert = convert, .source = source};
    size_t count = 0;
    for (uint32_t i = 0; i < target->level_count; i++) {
        const ingot_ktx2_level *level = &target->ktx2->levels[i];
        count += (blocks_along(level->height) - 1) / rows_in_a_band(level) + 1;
        bands.band_ends[i] = count;
    }
    return ingot__basis_spread(work, target, count, convert_band, &bands);
}
