// ETC1S to ETC1, of which it is a subset, and to ETC2 RGBA, which puts an EAC block of alpha before each ETC1 block.
//
// EAC has eight values to a block: a base, plus a multiple of the steps in one of 16 tables. Finding the nearest to a
// ramp's four takes a search of them all, so the answers are in a table.
#include "base/checked.h"
#include "image/basis/etc1s.h"

// The lowest bit of each of 16 fields of 3 bits.
#define EAC_ONES UINT64_C(0x249249249249)

enum {
    EAC_SPAN_COUNT = 4,
    EAC_SOLID = 0x1d,  // Multiplier 1 and table 13, which has a step of zero
    EAC_ZERO_STEP = 4  // at this index.
};

// The lower four steps of each table. The upper four are their complements.
static const int16_t EAC_STEPS[16][4] = {{-3, -6, -9, -15}, {-3, -7, -10, -13}, {-2, -5, -8, -13}, {-2, -4, -6, -13},
                                         {-3, -6, -8, -12}, {-3, -7, -9, -11},  {-4, -7, -8, -11}, {-3, -5, -8, -11},
                                         {-2, -6, -8, -10}, {-2, -5, -8, -10},  {-2, -4, -8, -10}, {-2, -5, -7, -10},
                                         {-3, -4, -7, -10}, {-1, -2, -3, -10},  {-4, -6, -8, -9},  {-3, -5, -7, -9}};

// A block's first two bytes, for each ramp and for texels that pick its values 1 to 2, 0 to 2, 1 to 3 or 0 to 3.
static const uint16_t EAC_HEADERS[ETC1S_RAMP_COUNT * EAC_SPAN_COUNT] = {
#include "image/basis/eac_headers.def"
};

typedef struct eac_fit {
    uint16_t header;
    uint8_t indices[4];
} eac_fit;

typedef struct etc_books {
    const etc1s_image *image;
    bool writes_alpha;
    uint32_t *color_halves, *index_halves;  // Of an ETC1 block, for each endpoint and for each selector.
    uint64_t *alpha_selectors;              // In EAC's order of texels.
    eac_fit *alpha_fits;                    // In the order of EAC_HEADERS.
} etc_books;

// Both halves of the block have the same base and intensity, in the differential mode.
static uint32_t etc1_color_half(etc1s_endpoint endpoint) {
    uint32_t intensity = endpoint.ramps[0] & 7U;
    uint32_t bases = (uint32_t)(endpoint.ramps[0] | endpoint.ramps[1] << 8 | endpoint.ramps[2] << 16) & 0xf8f8f8;
    return bases | (intensity << 5 | intensity << 2 | 2) << 24;
}

// ETC counts texels in columns.
static uint32_t selector_by_columns(uint32_t selector) {
    uint32_t moved = (selector ^ selector >> 6) & 0x00cc00cc;
    selector ^= moved | moved << 6;
    moved = (selector ^ selector >> 12) & 0x0000f0f0;
    return selector ^ (moved | moved << 12);
}

// Bits 0, 2, 4 and so on as a big-endian word.
static uint32_t etc1_bit_plane(uint32_t bits) {
    bits &= 0x55555555;
    bits = (bits | bits >> 1) & 0x33333333;
    bits = (bits | bits >> 2) & 0x0f0f0f0f;
    bits = (bits | bits >> 4) & 0x00ff00ff;
    return (bits >> 16 | bits << 8) & 0xffff;
}

// One plane says which texels are darker than the base, and the other which take the larger step.
static uint32_t etc1_index_half(uint32_t selector) {
    uint32_t columns = selector_by_columns(selector);
    return etc1_bit_plane(~columns >> 1) | etc1_bit_plane(~(columns ^ columns >> 1)) << 16;
}

static uint64_t eac_selector(uint32_t selector) {
    uint64_t fields = 0, columns = selector_by_columns(selector);
    UNROLLED for (uint32_t i = 0; i < 16; i++) fields |= (columns >> 2 * i & 3) << (45 - 3 * i);
    return fields;
}

static eac_fit fit_eac(uint32_t ramp, uint16_t header) {
    int values[8];
    for (size_t i = 0; i < 8; i++) {
        int step = EAC_STEPS[header & 15][i % 4];
        int value = (header >> 8) + (header >> 4 & 15) * (i < 4 ? step : -1 - step);
        values[i] = MIN(MAX(value, 0), 255);
    }
    eac_fit fit = {.header = header};
    for (uint32_t s = 0; s < 4; s++) {
        int wanted = etc1s_value(ramp, s), best = INT32_MAX;
        for (int i = 0; i < 8; i++) best = MIN(best, (values[i] - wanted) * (values[i] - wanted) * 8 + i);
        fit.indices[s] = (uint8_t)(best % 8);
    }
    return fit;
}

// As a big-endian number.
static uint64_t eac_solid_block(uint64_t alpha) {
    return (alpha << 8 | EAC_SOLID) << 48 | EAC_ZERO_STEP * EAC_ONES;
}

static uint64_t eac_block(const etc_books *books, etc1s_block pair) {
    uint32_t ramp = books->image->endpoints[pair.endpoint].ramps[1];
    uint32_t selector = books->image->selectors[pair.selector], usage = etc1s_usage(selector);
    if ((usage & (usage - 1)) == 0) return eac_solid_block(etc1s_value(ramp, selector & 3));
    const eac_fit *fit = &books->alpha_fits[ramp * EAC_SPAN_COUNT + (usage & 1) + (usage >> 2 & 2)];
    return (uint64_t)fit->header << 48 | etc1s_remap(books->alpha_selectors[pair.selector], EAC_ONES, fit->indices);
}

static bool etc1s_run_to_etc(const void *source, block_run run) {
    const etc_books *books = source;
    const etc1s_block *colors = books->image->slices[0], *alphas = books->image->slices[1];
    size_t first = books->image->level_starts[run.level] + run.first;
    for (size_t i = first; i < first + run.count; i++, run.out += 8) {
        if (books->writes_alpha) {
            uint64_t alpha = alphas ? eac_block(books, alphas[i]) : eac_solid_block(255);
            UNROLLED for (size_t b = 0; b < 8; b++) run.out[b] = (uint8_t)(alpha >> (56 - 8 * b));
            run.out += 8;
        }
        uint32_t halves[] = {books->color_halves[colors[i].endpoint], books->index_halves[colors[i].selector]};
        memcpy(run.out, halves, sizeof halves);
    }
    return true;
}

static bool prepare_eac(job *work, etc_books *books) {
    const etc1s_image *image = books->image;
    books->alpha_selectors = NEW(&work->scratch, uint64_t, image->selector_count);
    books->alpha_fits = books->alpha_selectors ? NEW(&work->scratch, eac_fit, COUNT_OF(EAC_HEADERS)) : NULL;
    if (!books->alpha_fits) return false;
    for (uint32_t i = 0; i < image->selector_count; i++) books->alpha_selectors[i] = eac_selector(image->selectors[i]);
    for (uint32_t i = 0; i < COUNT_OF(EAC_HEADERS); i++)
        books->alpha_fits[i] = fit_eac(i / EAC_SPAN_COUNT, EAC_HEADERS[i]);
    return true;
}

bool ingot__etc1s_to_etc(job *work, const etc1s_image *image, const transcoding *target) {
    etc_books books = {.image = image, .writes_alpha = target->format == INGOT_GPU_ETC2_RGBA};
    books.color_halves = NEW(&work->scratch, uint32_t, image->endpoint_count + image->selector_count);
    if (!books.color_halves || (image->slices[1] && !prepare_eac(work, &books))) return false;
    books.index_halves = books.color_halves + image->endpoint_count;
    for (uint32_t i = 0; i < image->endpoint_count; i++) books.color_halves[i] = etc1_color_half(image->endpoints[i]);
    for (uint32_t i = 0; i < image->selector_count; i++) books.index_halves[i] = etc1_index_half(image->selectors[i]);
    return ingot__basis_convert(work, target, etc1s_run_to_etc, &books);
}
