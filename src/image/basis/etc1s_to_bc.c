// ETC1S to BC1 and to BC7's mode 5.
//
// Under one mapping of ramp_fit.h the channels are independent, and a channel's best endpoints depend only on its ramp
// and on which values are picked. So each such pair that the image has is fitted once for every mapping, and a block
// then takes the mapping whose three errors have the least sum.
#include "base/lanes.h"
#include "image/basis/ramp_fit.h"
#include "image/blocks/bc7.h"

enum {
    TWO_BIT_ONES = 0x55555555
};

// A format has two codings of a channel. The second is for green in BC1, and for alpha in BC7.
static const ramp_target BC1_CODINGS[2] = {RAMP_TO_BC1_RED_OR_BLUE, RAMP_TO_BC1_GREEN};
static const ramp_target BC7_CODINGS[2] = {RAMP_TO_BC7_COLOR, RAMP_TO_BC7_ALPHA};

typedef struct bc_books {
    const etc1s_image *image;
    uint8_t *usages;  // For each selector.
    ramp_fit *fits;   // Only those that the image needs, so that a small image touches little memory.
    uint16_t fit_indices[2][RAMP_USAGE_COUNT][ETC1S_RAMP_COUNT];  // By coding.
    uint8_t indices[RAMP_USAGE_COUNT][RAMP_MAPPING_COUNT][4];
} bc_books;

// Sets a bit for each usage that the slice has with each ramp. `codings` has the coding of each channel, or -1.
static bool list_wanted_fits(job *work, uint16_t wanted[2][ETC1S_RAMP_COUNT], const bc_books *books,
                             const etc1s_block *slice, const int codings[3]) {
    const etc1s_image *image = books->image;
    uint16_t *by_endpoint = NEW_ZEROED(&work->scratch, uint16_t, image->endpoint_count);
    if (!by_endpoint) return false;
    for (size_t i = 0; i < image->block_count; i++) {
        by_endpoint[slice[i].endpoint] |= (uint16_t)(1U << books->usages[slice[i].selector]);
    }
    for (uint32_t i = 0; i < image->endpoint_count; i++) {
        for (size_t c = 0; c < 3; c++) {
            if (codings[c] >= 0) wanted[codings[c]][image->endpoints[i].ramps[c]] |= by_endpoint[i];
        }
    }
    return true;
}

static bool fit_ramps(job *work, bc_books *books, bool is_bc1) {
    const etc1s_image *image = books->image;
    uint16_t wanted[2][ETC1S_RAMP_COUNT] = {{0}};
    if (!list_wanted_fits(work, wanted, books, image->slices[0], (const int[]){0, is_bc1, 0})) return false;
    if (image->slices[1] && !list_wanted_fits(work, wanted, books, image->slices[1], (const int[]){-1, 1, -1})) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < (size_t)2 * ETC1S_RAMP_COUNT; i++) {
        for (uint32_t rest = wanted[i % 2][i / 2]; rest; rest &= rest - 1) count++;
    }
    books->fits = NEW(&work->scratch, ramp_fit, count);
    if (!books->fits) return false;
    uint16_t next = 0;
    for (size_t coding = 0; coding < 2; coding++) {
        ramp_target target = is_bc1 ? BC1_CODINGS[coding] : BC7_CODINGS[coding];
        // Going by usage keeps the fit's branches predictable.
        for (uint32_t usage = 1; usage < RAMP_USAGE_COUNT; usage++) {
            for (uint32_t ramp = 0; ramp < ETC1S_RAMP_COUNT; ramp++) {
                if (!(wanted[coding][ramp] >> usage & 1)) continue;
                ingot__ramp_fit(&books->fits[next], ramp, usage, target);
                books->fit_indices[coding][usage][ramp] = next++;
            }
        }
    }
    return true;
}

// Each sum of errors gets its mapping's number as a fraction, so that the least one says which it is.
ALWAYS_INLINE size_t best_mapping(const ramp_fit *red, const ramp_fit *green, const ramp_fit *blue) {
    float4 sums[2] = {float4_of(0, 0.125F, 0.25F, 0.375F), float4_of(0.5F, 0.625F, 0.75F, 0.875F)};
    UNROLLED for (size_t i = 0; i < 2; i++) {
        float4 two = float4_add(float4_load(&red->errors[4 * i]), float4_load(&green->errors[4 * i]));
        sums[i] = float4_add(two, float4_add(sums[i], float4_load(&blue->errors[4 * i])));
    }
    float4 least = float4_min(sums[0], sums[1]);
    least = float4_min(least, FLOAT4_SWIZZLE(least, 2, 3, 0, 1));
    least = float4_min(least, FLOAT4_SWIZZLE(least, 1, 0, 3, 2));
    return (uint32_t)(float4_lane(least, 0) * RAMP_MAPPING_COUNT) % RAMP_MAPPING_COUNT;
}

// A block's colour or alpha. Its indices rise from the first endpoint to the second.
typedef struct fitted_block {
    const uint8_t *ends[3];
    uint32_t indices;
} fitted_block;

// With one channel, that is green.
ALWAYS_INLINE fitted_block fit_block(const bc_books *books, etc1s_block pair, size_t channel_count,
                                     size_t green_coding) {
    const uint8_t *ramps = books->image->endpoints[pair.endpoint].ramps;
    size_t usage = books->usages[pair.selector];
    const ramp_fit *green = &books->fits[books->fit_indices[green_coding][usage][ramps[1]]];
    const ramp_fit *red = channel_count == 1 ? green : &books->fits[books->fit_indices[0][usage][ramps[0]]];
    const ramp_fit *blue = channel_count == 1 ? green : &books->fits[books->fit_indices[0][usage][ramps[2]]];
    size_t m = best_mapping(red, green, blue);
    uint64_t indices = etc1s_remap(books->image->selectors[pair.selector], TWO_BIT_ONES, books->indices[usage][m]);
    return (fitted_block){{red->ends[m], green->ends[m], blue->ends[m]}, (uint32_t)indices};
}

// Flat areas repeat one block, which is then copied.
ALWAYS_INLINE bool repeats_last(const etc1s_block *pair) {
    return load_u32(pair) == load_u32(pair - 1);
}

// BC1 has four colours only if its first endpoint is the greater, and numbers them 0, 2, 3, 1.
static bool etc1s_run_to_bc1(const void *source, block_run run) {
    const bc_books *books = source;
    const etc1s_block *blocks = books->image->slices[0] + books->image->level_starts[run.level] + run.first;
    for (size_t i = 0; i < run.count; i++) {
        if (i > 0 && repeats_last(blocks + i)) {
            memcpy(run.out + 8 * i, run.out + 8 * (i - 1), 8);
            continue;
        }
        fitted_block fit = fit_block(books, blocks[i], 3, 1);
        uint32_t first = (uint32_t)(fit.ends[0][0] << 11 | fit.ends[1][0] << 5 | fit.ends[2][0]);
        uint32_t second = (uint32_t)(fit.ends[0][1] << 11 | fit.ends[1][1] << 5 | fit.ends[2][1]);
        uint32_t rising = fit.indices ^ (0U - (first < second));
        uint32_t codes = (rising >> 1 & TWO_BIT_ONES) | ((rising ^ rising >> 1) & TWO_BIT_ONES) << 1;
        uint32_t words[] = {MAX(first, second) | MIN(first, second) << 16, codes & (0U - (first != second))};
        memcpy(run.out + 8 * i, words, sizeof words);
    }
    return true;
}

// The first texel's index is stored without its top bit. Where that is set, the endpoints change places.
ALWAYS_INLINE uint64_t mode5_ends(const fitted_block *fit, size_t channel, uint32_t bits) {
    uint32_t swaps = fit->indices >> 1 & 1;
    return fit->ends[channel][swaps] | (uint64_t)fit->ends[channel][swaps ^ 1] << bits;
}

ALWAYS_INLINE uint64_t mode5_indices(const fitted_block *fit) {
    uint32_t indices = fit->indices ^ (0U - (fit->indices >> 1 & 1));
    return (indices & 1) | indices >> 1;
}

static bool etc1s_run_to_bc7(const void *source, block_run run) {
    const bc_books *books = source;
    const etc1s_block *colors = books->image->slices[0], *alphas = books->image->slices[1];
    size_t first = books->image->level_starts[run.level] + run.first;
    for (size_t i = first; i < first + run.count; i++, run.out += BC7_BLOCK_SIZE) {
        if (i > first && repeats_last(colors + i) && (!alphas || repeats_last(alphas + i))) {
            memcpy(run.out, run.out - BC7_BLOCK_SIZE, BC7_BLOCK_SIZE);
            continue;
        }
        uint64_t alpha_ends = 0xffff, alpha_indices = 0;
        if (alphas) {
            fitted_block alpha = fit_block(books, alphas[i], 1, 1);
            alpha_ends = mode5_ends(&alpha, 1, 8);
            alpha_indices = mode5_indices(&alpha);
        }
        fitted_block color = fit_block(books, colors[i], 3, 0);
        uint64_t ends = mode5_ends(&color, 0, 7) | mode5_ends(&color, 1, 7) << 14 | mode5_ends(&color, 2, 7) << 28;
        uint64_t low = 1U << 5 | ends << 8 | alpha_ends << 50;
        uint64_t high = alpha_ends >> 14 | mode5_indices(&color) << 2 | alpha_indices << 33;
        memcpy(run.out, &low, 8);
        memcpy(run.out + 8, &high, 8);
    }
    return true;
}

bool ingot__etc1s_to_bc(job *work, const etc1s_image *image, const transcoding *target) {
    bool is_bc1 = target->format == INGOT_GPU_BC1;
    bc_books books = {.image = image, .usages = NEW(&work->scratch, uint8_t, image->selector_count)};
    if (!books.usages) return false;
    for (uint32_t i = 0; i < image->selector_count; i++) books.usages[i] = etc1s_usage(image->selectors[i]);
    ingot__ramp_indices(books.indices);
    return fit_ramps(work, &books, is_bc1) &&
           ingot__basis_convert(work, target, is_bc1 ? etc1s_run_to_bc1 : etc1s_run_to_bc7, &books);
}
