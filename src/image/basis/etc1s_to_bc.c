// ETC1S to BC1 and to BC7's mode 5. Both have two endpoints and four evenly spaced colours from one to the other.
//
// The values that a block picks from its ramps can be laid on those four in several ways, called mappings here. Under
// one mapping the channels are independent, and a channel's best endpoints depend only on its ramp and on which values
// are picked. So each such pair that the image has is fitted once for every mapping, and a block then takes the mapping
// whose three errors have the least sum.
#include "base/checked.h"
#include "image/basis/etc1s.h"
#include "image/blocks/bc7.h"

enum {
    MAPPING_COUNT = 8,
    USAGE_COUNT = 16,    // Of the results of etc1s_usage.
    WHOLE_WEIGHT = 192,  // Has whole thirds for BC1, and whole 64ths for BC7.
    NO_FIT = 1 << 24,    // Above any error.
    TWO_BIT_ONES = 0x55555555
};

// For one to four values, from the darkest: the index that each gets. Two share one where a ramp is cut off at black
// or white, or is narrower than the endpoints' precision.
static const uint8_t BC_MAPPINGS[4][MAPPING_COUNT][4] = {
    {{1}},
    {{0, 3}, {1, 2}, {0, 1}, {2, 3}, {0, 2}, {1, 3}},
    {{0, 1, 2}, {1, 2, 3}, {0, 1, 3}, {0, 2, 3}, {0, 0, 3}, {0, 3, 3}, {0, 0, 1}, {2, 3, 3}},
    {{0, 1, 2, 3}, {0, 0, 1, 3}, {0, 2, 3, 3}, {0, 0, 2, 3}, {0, 1, 3, 3}, {0, 1, 1, 2}, {0, 0, 1, 2}, {1, 2, 3, 3}}};
static const uint8_t BC_MAPPING_COUNTS[4] = {1, 6, 8, 8};

// How a format stores and interpolates one channel.
typedef struct channel_coding {
    int bits, rounding;
    int end_importance;  // How many times an error in a value of 0 or 255 counts.
    int weights[4];
} channel_coding;

// The first serves red and blue. The second serves green in BC1, and alpha in BC7, where clear and opaque should stay
// so.
static const channel_coding BC1_CODINGS[2] = {{5, 0, 1, {0, 64, 128, 192}}, {6, 0, 1, {0, 64, 128, 192}}};
static const channel_coding BC7_CODINGS[2] = {{7, 96, 1, {0, 63, 129, 192}}, {8, 96, 5, {0, 63, 129, 192}}};

typedef struct ramp_fit {
    uint32_t errors[MAPPING_COUNT];
    uint8_t ends[MAPPING_COUNT][2];
} ramp_fit;

typedef struct bc_books {
    const etc1s_image *image;
    uint8_t *usages;    // For each selector.
    ramp_fit *fits[2];  // For each coding, by usage and ramp. Only those that the image needs are filled in.
    uint8_t indices[USAGE_COUNT][MAPPING_COUNT][4];  // The mappings again, by selector.
} bc_books;

// The values of one channel, and where each is to lie between the endpoints.
typedef struct line_problem {
    int count, values[4], weights[4], importances[4];
} line_problem;

// The highest code that does not stand for more than `value`, or the nearest that has one above it.
static int code_below(float value, int bits) {
    int last = (1 << bits) - 1, code = (int)(value * ((float)last / 255));
    return MIN(MAX(code, 0), last - 1);
}

// Solves for the first endpoint by least squares, and tries the codes around it. For each it solves for the second
// endpoint, and tries the codes on either side.
static uint32_t fit_line(uint8_t ends[2], const line_problem *line, const channel_coding *coding) {
    float aa = 0, ab = 0, bb = 0, av = 0, bv = 0;
    for (int i = 0; i < line->count; i++) {
        float b = (float)line->weights[i] * (1.0F / WHOLE_WEIGHT), a = 1 - b, value = (float)line->values[i];
        float importance = (float)line->importances[i];
        aa += importance * a * a;
        ab += importance * a * b;
        bb += importance * b * b;
        av += importance * a * value;
        bv += importance * b * value;
    }
    float ideal = line->count == 1 ? (float)line->values[0] : (av * bb - bv * ab) / (aa * bb - ab * ab);
    int middle = code_below(ideal, coding->bits), reach = line->count == 1 ? 2 : 0, last = (1 << coding->bits) - 1;
    uint64_t best = UINT64_MAX;
    for (int first = MAX(middle - reach, 0); first <= MIN(middle + 1 + reach, last); first++) {
        int from = bc7_expand((uint32_t)first, (uint32_t)coding->bits);
        int below = code_below((bv - ab * (float)from) / bb, coding->bits);
        for (int second = below; second <= below + 1; second++) {
            int span = bc7_expand((uint32_t)second, (uint32_t)coding->bits) - from, error = 0;
            for (int i = 0; i < line->count; i++) {
                uint32_t scaled = (uint32_t)(from * WHOLE_WEIGHT + span * line->weights[i] + coding->rounding);
                int miss = (int)(scaled / WHOLE_WEIGHT) - line->values[i];
                error += line->importances[i] * miss * miss;
            }
            best = MIN(best, (uint64_t)error << 16 | (uint64_t)(second << 8 | first));
        }
    }
    ends[0] = (uint8_t)best;
    ends[1] = (uint8_t)(best >> 8);
    return (uint32_t)(best >> 16);
}

static void fit_ramp(ramp_fit *fit, uint32_t ramp, uint32_t usage, const channel_coding *coding) {
    line_problem line = {0};
    for (uint32_t s = 0; s < 4; s++) {
        if (!(usage >> s & 1)) continue;
        int value = line.values[line.count] = etc1s_value(ramp, s);
        line.importances[line.count++] = value == 0 || value == 255 ? coding->end_importance : 1;
    }
    for (size_t m = 0; m < MAPPING_COUNT; m++) {
        for (int i = 0; i < line.count; i++) line.weights[i] = coding->weights[BC_MAPPINGS[line.count - 1][m][i]];
        fit->errors[m] = m < BC_MAPPING_COUNTS[line.count - 1] ? fit_line(fit->ends[m], &line, coding) : NO_FIT;
    }
}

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
    for (size_t coding = 0; coding < 2; coding++) {
        ramp_fit *fits = books->fits[coding] = NEW(&work->scratch, ramp_fit, USAGE_COUNT * ETC1S_RAMP_COUNT);
        if (!fits) return false;
        for (uint32_t i = ETC1S_RAMP_COUNT; i < USAGE_COUNT * ETC1S_RAMP_COUNT; i++) {
            uint32_t usage = i / ETC1S_RAMP_COUNT, ramp = i % ETC1S_RAMP_COUNT;
            if (wanted[coding][ramp] >> usage & 1)
                fit_ramp(&fits[i], ramp, usage, &(is_bc1 ? BC1_CODINGS : BC7_CODINGS)[coding]);
        }
    }
    return true;
}

static void spread_mappings(bc_books *books) {
    for (uint32_t usage = 1; usage < USAGE_COUNT; usage++) {
        uint32_t count = (usage & 1) + (usage >> 1 & 1) + (usage >> 2 & 1) + (usage >> 3);
        for (uint32_t s = 0, rank = 0; s < 4; rank += usage >> s++ & 1) {
            for (size_t m = 0; m < MAPPING_COUNT; m++) books->indices[usage][m][s] = BC_MAPPINGS[count - 1][m][rank];
        }
    }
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
    size_t usage = books->usages[pair.selector], row = usage * ETC1S_RAMP_COUNT;
    const ramp_fit *green = &books->fits[green_coding][row + ramps[1]];
    const ramp_fit *red = channel_count == 1 ? green : &books->fits[0][row + ramps[0]];
    const ramp_fit *blue = channel_count == 1 ? green : &books->fits[0][row + ramps[2]];
    uint32_t best = UINT32_MAX;
    UNROLLED for (uint32_t m = 0; m < MAPPING_COUNT; m++) {
        uint32_t ranked = (red->errors[m] + green->errors[m] + blue->errors[m]) * 8 + m;
        best = MIN(best, ranked);
    }
    size_t m = best % 8;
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
    spread_mappings(&books);
    return fit_ramps(work, &books, is_bc1) &&
           ingot__basis_convert(work, target, is_bc1 ? etc1s_run_to_bc1 : etc1s_run_to_bc7, &books);
}
