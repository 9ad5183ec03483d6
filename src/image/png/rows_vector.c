// The vector version of rows.c. A pixel's bytes are the lanes. Sub, Average and Paeth each need the pixel to the
// left, so their speed is that of the chain from one pixel to the next, which is kept as short as it can be.
#include "image/png/rows.h"

#include "base/compiler.h"

#if defined(HAVE_X86_KERNELS)

#include <immintrin.h>

#define ROW_KERNEL TARGET_AVX2
typedef __m128i lanes;

ROW_KERNEL ALWAYS_INLINE lanes load_cell(const uint8_t *bytes) {
    return _mm_cvtsi32_si128((int)load_u32(bytes));
}

ROW_KERNEL ALWAYS_INLINE uint32_t first_cell(lanes cells) {
    return (uint32_t)_mm_cvtsi128_si32(cells);
}

ROW_KERNEL ALWAYS_INLINE lanes add_bytes(lanes a, lanes b) {
    return _mm_add_epi8(a, b);
}

// PNG's average rounds down and the instruction rounds up, so it is applied to the complements of the bytes. The left
// pixel stays complemented from one step to the next, which keeps that work out of the chain.
ROW_KERNEL ALWAYS_INLINE void undo_average(png_row row, uint32_t padding) {
    const lanes ones = _mm_set1_epi8(-1);
    lanes not_left = ones;
    for (size_t x = 0; x < row.width; x++) {
        lanes not_above = _mm_xor_si128(load_cell(row.above + x * PNG_CELL_SIZE), ones);
        not_left = _mm_sub_epi8(_mm_avg_epu8(not_left, not_above), load_cell(row.filtered + x * row.pixel_size));
        uint32_t cell = ~first_cell(not_left) | padding;
        memcpy(row.cells + x * PNG_CELL_SIZE, &cell, sizeof cell);
    }
}

// With t = 3 * corner - left - above, Paeth's choice is the larger of left and above if t is at most the smaller, the
// smaller if t is at least the larger, and the corner between them. In lanes of 16 bits.
ROW_KERNEL ALWAYS_INLINE void undo_paeth(png_row row, uint32_t padding) {
    lanes left = _mm_setzero_si128(), corner = left;
    for (size_t x = 0; x < row.width; x++) {
        lanes above = _mm_cvtepu8_epi16(load_cell(row.above + x * PNG_CELL_SIZE));
        lanes filtered = _mm_cvtepu8_epi16(load_cell(row.filtered + x * row.pixel_size));
        lanes t = _mm_sub_epi16(_mm_sub_epi16(_mm_add_epi16(corner, _mm_add_epi16(corner, corner)), above), left);
        lanes low = _mm_min_epi16(left, above), high = _mm_max_epi16(left, above);
        lanes choice = _mm_blendv_epi8(low, corner, _mm_cmpgt_epi16(high, t));
        left = _mm_add_epi8(_mm_blendv_epi8(high, choice, _mm_cmpgt_epi16(t, low)), filtered);
        corner = above;
        uint32_t cell = first_cell(_mm_packus_epi16(left, left)) | padding;
        memcpy(row.cells + x * PNG_CELL_SIZE, &cell, sizeof cell);
    }
}

#elif defined(HAVE_NEON_KERNELS)

#include <arm_neon.h>

#define ROW_KERNEL
typedef uint8x8_t lanes;

ALWAYS_INLINE lanes load_cell(const uint8_t *bytes) {
    return vcreate_u8(load_u32(bytes));
}

ALWAYS_INLINE uint32_t first_cell(lanes cells) {
    return vget_lane_u32(vreinterpret_u32_u8(cells), 0);
}

ALWAYS_INLINE lanes add_bytes(lanes a, lanes b) {
    return vadd_u8(a, b);
}

ALWAYS_INLINE void undo_average(png_row row, uint32_t padding) {
    lanes left = vdup_n_u8(0);
    for (size_t x = 0; x < row.width; x++) {
        lanes above = load_cell(row.above + x * PNG_CELL_SIZE);
        left = vadd_u8(vhadd_u8(left, above), load_cell(row.filtered + x * row.pixel_size));
        uint32_t cell = first_cell(left) | padding;
        memcpy(row.cells + x * PNG_CELL_SIZE, &cell, sizeof cell);
    }
}

ALWAYS_INLINE void undo_paeth(png_row row, uint32_t padding) {
    lanes left = vdup_n_u8(0), corner = left;
    for (size_t x = 0; x < row.width; x++) {
        lanes above = load_cell(row.above + x * PNG_CELL_SIZE);
        lanes from_left = vabd_u8(above, corner), from_above = vabd_u8(left, corner);
        lanes from_corner = vqmovn_u16(vabdq_u16(vaddl_u8(left, above), vaddl_u8(corner, corner)));
        lanes choice = vbsl_u8(vcle_u8(from_above, from_corner), above, corner);
        choice = vbsl_u8(vcle_u8(from_left, vmin_u8(from_above, from_corner)), left, choice);
        left = vadd_u8(choice, load_cell(row.filtered + x * row.pixel_size));
        corner = above;
        uint32_t cell = first_cell(left) | padding;
        memcpy(row.cells + x * PNG_CELL_SIZE, &cell, sizeof cell);
    }
}

#endif

#ifdef ROW_KERNEL

ROW_KERNEL ALWAYS_INLINE void undo_addition(png_row row, uint32_t padding, png_filter filter) {
    lanes left = load_cell((const uint8_t[PNG_CELL_SIZE]){0});
    for (size_t x = 0; x < row.width; x++) {
        lanes pixel = load_cell(row.filtered + x * row.pixel_size);
        if (filter == PNG_FILTER_SUB) pixel = left = add_bytes(pixel, left);
        if (filter == PNG_FILTER_UP) pixel = add_bytes(pixel, load_cell(row.above + x * PNG_CELL_SIZE));
        uint32_t cell = first_cell(pixel) | padding;
        memcpy(row.cells + x * PNG_CELL_SIZE, &cell, sizeof cell);
    }
}

ROW_KERNEL void ingot__png_unfilter_vector(png_row row) {
    // The lanes past a pixel's own hold parts of the next pixel, and are covered up when they are stored.
    uint32_t padding = (uint32_t)(UINT64_C(0xffffffff) << 8 * row.pixel_size);
    switch (row.filter) {
    case PNG_FILTER_SUB: undo_addition(row, padding, PNG_FILTER_SUB); break;
    case PNG_FILTER_UP: undo_addition(row, padding, PNG_FILTER_UP); break;
    case PNG_FILTER_AVERAGE: undo_average(row, padding); break;
    case PNG_FILTER_PAETH: undo_paeth(row, padding); break;
    default: undo_addition(row, padding, PNG_FILTER_NONE); break;
    }
}

#else

void ingot__png_unfilter_vector(png_row row) {
    ingot__png_unfilter_plain(row);
}

#endif
