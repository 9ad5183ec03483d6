// Undoes the filter of one PNG row, and spreads its pixels to cells of four bytes.
#ifndef INGOT_IMAGE_PNG_ROWS_H
#define INGOT_IMAGE_PNG_ROWS_H

#include "image/png/format.h"

enum {
    PNG_CELL_SIZE = 4,
    PNG_ROW_OVERREAD = 16  // So many bytes after the filtered ones must be readable.
};

typedef struct png_row {
    uint8_t *cells;           // The result. A cell's bytes past the pixel's own are 255, so RGB comes out as RGBA.
    const uint8_t *above;     // The cells of the row before, or zeros.
    const uint8_t *filtered;  // May overlap `cells`, if no cell reaches into a later pixel.
    size_t width;
    size_t pixel_size;  // 1 to 4 bytes.
    png_filter filter;
    size_t stride;          // From one filtered pixel to the next.
    uint32_t left, corner;  // The cells before the first of `cells` and of `above`; zero at the image's edge.
} png_row;

typedef void (*png_row_function)(png_row row);

void ingot__png_unfilter_plain(png_row row);
// Only where job.vectors is set.
void ingot__png_unfilter_vector(png_row row);

#endif
