// Palettes and grey of up to 8 bits go through a table. The padding of a cell is all ones, so a pixel without alpha
// already has an opaque one where it belongs.
#include "image/png/colors.h"

#include "base/compiler.h"

enum {
    PNG_OPAQUE = 0xff
};

// An index past the palette is opaque black, as in other decoders.
static bool read_palette(png_colors *colors, const png_chunk *palette, const png_chunk *alphas) {
    size_t count = palette->size / 3;
    if (palette->size % 3 || count == 0 || count > COUNT_OF(colors->table) || alphas->size > count) return false;
    for (size_t i = 0; i < COUNT_OF(colors->table); i++) {
        if (i < count) memcpy(colors->table[i], palette->data + 3 * i, 3);
        colors->table[i][3] = i < alphas->size ? alphas->data[i] : PNG_OPAQUE;
    }
    return true;
}

static bool read_color_key(png_colors *colors, const png_outline *outline) {
    const png_chunk *key = &outline->transparency;
    uint8_t cells[sizeof colors->key];
    if (key->size != 2 * outline->channel_count) return false;
    memset(cells, 0xff, sizeof cells);
    if (outline->bit_depth == 16) memcpy(cells, key->data, key->size);
    for (size_t i = 0; outline->bit_depth < 16 && i < outline->channel_count; i++) {
        if (key->data[2 * i] != 0 || key->data[2 * i + 1] >> outline->bit_depth != 0) return false;
        cells[i] = key->data[2 * i + 1];
    }
    memcpy(colors->key, cells, sizeof cells);
    colors->has_key = true;
    return true;
}

bool ingot__png_read_colors(png_colors *colors, const png_outline *outline, uint32_t output_depth) {
    *colors = (png_colors){.type = outline->color_type, .bit_depth = outline->bit_depth, .output_depth = output_depth};
    if (colors->type == PNG_PALETTE) return read_palette(colors, &outline->palette, &outline->transparency);
    if (outline->transparency.data && !read_color_key(colors, outline)) return false;
    uint32_t white = (1U << colors->bit_depth) - 1;
    for (uint32_t i = 0; colors->type == PNG_GREY && colors->bit_depth <= 8 && i <= white; i++) {
        memset(colors->table[i], (int)(i * (255 / white)), 3);
        colors->table[i][3] = colors->has_key && i == colors->key[0][0] ? 0 : PNG_OPAQUE;
    }
    return true;
}

// Each cell has one byte, with its first pixel in the highest bits.
ALWAYS_INLINE void look_up_colors(uint8_t *rgba, const uint8_t *cells, size_t count, const png_colors *colors,
                                  size_t depth) {
    size_t per_cell = 8 / depth, mask = ((size_t)1 << depth) - 1;
    for (; count >= per_cell; count -= per_cell, cells += PNG_CELL_SIZE, rgba += 4 * per_cell) {
        size_t byte = *cells;
        for (size_t i = 0; i < per_cell; i++)
            memcpy(rgba + 4 * i, colors->table[byte >> (8 - depth * (i + 1)) & mask], 4);
    }
    for (size_t i = 0; i < count; i++) memcpy(rgba + 4 * i, colors->table[*cells >> (8 - depth * (i + 1)) & mask], 4);
}

static void color_bytes(uint8_t *rgba, const uint8_t *cells, size_t count, const png_colors *colors) {
    uint32_t key = load_u32(colors->key[0]);
    if (colors->type == PNG_GREY_ALPHA) {
        for (size_t i = 0; i < 4 * count; i += 4) {
            uint32_t cell = load_u32(cells + i), pixel = (cell & 0xff) * 0x010101U | cell >> 8 << 24;
            memcpy(rgba + i, &pixel, sizeof pixel);
        }
    } else if (colors->has_key) {
        for (size_t i = 0; i < 4 * count; i += 4) {
            uint32_t cell = load_u32(cells + i), pixel = cell == key ? cell & 0xffffff : cell;
            memcpy(rgba + i, &pixel, sizeof pixel);
        }
    } else {
        memcpy(rgba, cells, 4 * count);
    }
}

// Two big-endian samples to little-endian ones.
static uint32_t swap_samples(uint32_t pair) {
    return (pair & 0x00ff00ffU) << 8 | (pair >> 8 & 0x00ff00ffU);
}

// Two samples of 16 bits to the nearest ones of 8. In this range, the shifts divide by 257.
static uint32_t round_samples(uint32_t pair) {
    uint32_t first = (pair & 0xffff) + 128, second = (pair >> 16) + 128;
    return (first - (first >> 8)) >> 8 | ((second - (second >> 8)) & 0xff00);
}

ALWAYS_INLINE void color_words(uint8_t *rgba, const uint8_t *cells, const uint8_t *more_cells, size_t count,
                               const png_colors *colors, bool is_grey, bool rounds) {
    uint32_t key = load_u32(colors->key[0]), more_key = load_u32(colors->key[1]);
    uint32_t keyed_alpha = colors->has_key ? 0xffff0000U : 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t low = load_u32(cells + PNG_CELL_SIZE * i),
                 high = is_grey ? low : load_u32(more_cells + PNG_CELL_SIZE * i);
        uint32_t cleared = (low == key) & (is_grey | (high == more_key)) ? keyed_alpha : 0;
        if (is_grey) low = (low & 0xffff) | low << 16;
        low = swap_samples(low);
        high = swap_samples(high & ~cleared);
        if (rounds) {
            uint32_t pixel = round_samples(low) | round_samples(high) << 16;
            memcpy(rgba + 4 * i, &pixel, sizeof pixel);
        } else {
            memcpy(rgba + 8 * i, &low, sizeof low);
            memcpy(rgba + 8 * i + 4, &high, sizeof high);
        }
    }
}

void ingot__png_color_row(uint8_t *rgba, const uint8_t *cells, const uint8_t *more_cells, size_t count,
                          const png_colors *colors) {
    bool is_grey = colors->type == PNG_GREY || colors->type == PNG_GREY_ALPHA, rounds = colors->output_depth == 8;
    switch (colors->bit_depth) {
    case 1: look_up_colors(rgba, cells, count, colors, 1); break;
    case 2: look_up_colors(rgba, cells, count, colors, 2); break;
    case 4: look_up_colors(rgba, cells, count, colors, 4); break;
    case 8:
        if (colors->type == PNG_GREY || colors->type == PNG_PALETTE) {
            look_up_colors(rgba, cells, count, colors, 8);
        } else {
            color_bytes(rgba, cells, count, colors);
        }
        break;
    default:
        if (is_grey && rounds) color_words(rgba, cells, NULL, count, colors, true, true);
        if (is_grey && !rounds) color_words(rgba, cells, NULL, count, colors, true, false);
        if (!is_grey && rounds) color_words(rgba, cells, more_cells, count, colors, false, true);
        if (!is_grey && !rounds) color_words(rgba, cells, more_cells, count, colors, false, false);
    }
}
