// Turns the unfiltered cells of a PNG row into RGBA, for every colour type and bit depth.
#ifndef INGOT_IMAGE_PNG_COLORS_H
#define INGOT_IMAGE_PNG_COLORS_H

#include "image/png/rows.h"

typedef struct png_colors {
    png_color_type type;
    uint32_t bit_depth, output_depth;
    uint8_t table[256][4];  // For a palette, and for grey of up to 8 bits.
    bool has_key;           // For the other kinds: pixels whose cells are `key` are transparent.
    uint8_t key[2][PNG_CELL_SIZE];
} png_colors;

// False if the palette or the transparent colour is irregular.
bool ingot__png_read_colors(png_colors *colors, const png_outline *outline, uint32_t output_depth);

// Writes `count` pixels, and never reads them. A pixel of six or eight bytes has its last ones in `more_cells`.
void ingot__png_color_row(uint8_t *rgba, const uint8_t *cells, const uint8_t *more_cells, size_t count,
                          const png_colors *colors);

#endif
