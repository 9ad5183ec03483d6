// Unfilters a PNG row in plain C, a byte at a time. rows_vector.c gives the same bytes with vector instructions.
#include "image/png/rows.h"

#include <assert.h>

#include "base/compiler.h"

ALWAYS_INLINE void unfilter(png_row row, png_filter filter) {
    uint8_t left[PNG_CELL_SIZE] = {0xff, 0xff, 0xff, 0xff}, corner[PNG_CELL_SIZE];
    memcpy(left, &row.left, row.pixel_size);
    memcpy(corner, &row.corner, sizeof corner);
    for (size_t x = 0; x < row.width; x++) {
        const uint8_t *above = row.above + x * PNG_CELL_SIZE, *filtered = row.filtered + x * row.stride;
        for (size_t i = 0; i < row.pixel_size; i++) {
            left[i] = (uint8_t)(filtered[i] + png_predict(filter, left[i], above[i], corner[i]));
        }
        memcpy(corner, above, PNG_CELL_SIZE);
        memcpy(row.cells + x * PNG_CELL_SIZE, left, PNG_CELL_SIZE);
    }
}

void ingot__png_unfilter_plain(png_row row) {
    assert(row.pixel_size >= 1 && row.pixel_size <= PNG_CELL_SIZE && row.filter < PNG_FILTER_COUNT);
    switch (row.filter) {
    case PNG_FILTER_SUB: unfilter(row, PNG_FILTER_SUB); break;
    case PNG_FILTER_UP: unfilter(row, PNG_FILTER_UP); break;
    case PNG_FILTER_AVERAGE: unfilter(row, PNG_FILTER_AVERAGE); break;
    case PNG_FILTER_PAETH: unfilter(row, PNG_FILTER_PAETH); break;
    default: unfilter(row, PNG_FILTER_NONE); break;
    }
}
