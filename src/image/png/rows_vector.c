// The vector version of rows.c. A pixel's bytes are the lanes. Sub, Average and Paeth each need the pixel to the
// left, so their speed is that of the chain from one pixel to the next, which is kept as short as it can be. Most
// textures also have flat stretches, whose filtered bytes are zero, and those are copied.
#include "image/png/rows.h"

#include "base/compiler.h"

#if defined(HAVE_X86_KERNELS)

#include <immintrin.h>

#define ROW_KERNEL TARGET_AVX2
typedef __m128i lanes;

ROW_KERNEL ALWAYS_INLINE lanes load_cell(const uint8_t *bytes) {
    return _mm_cvtsi32_si128((int)load_u32(bytes));
}

ROW_KERNEL ALWAYS_INLINE lanes cell_lanes(uint32_t cell) {
    return _mm_cvtsi32_si128((int)cell);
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
    lanes not_left = cell_lanes(~row.left);
    for (size_t x = 0; x < row.width; x++) {
        lanes not_above = _mm_xor_si128(load_cell(row.above + x * PNG_CELL_SIZE), ones);
        not_left = _mm_sub_epi8(_mm_avg_epu8(not_left, not_above), load_cell(row.filtered + x * row.stride));
        uint32_t cell = ~first_cell(not_left) | padding;
        memcpy(row.cells + x * PNG_CELL_SIZE, &cell, sizeof cell);
    }
}

// With t = 3 * corner - left - above, Paeth's choice is the larger of left and above if t is at most the smaller, the
// smaller if t is at least the larger, and the corner between them. In lanes of 16 bits.
ROW_KERNEL ALWAYS_INLINE void undo_paeth(png_row row, uint32_t padding) {
    lanes left = _mm_cvtepu8_epi16(cell_lanes(row.left)), corner = _mm_cvtepu8_epi16(cell_lanes(row.corner));
    for (size_t x = 0; x < row.width; x++) {
        lanes above = _mm_cvtepu8_epi16(load_cell(row.above + x * PNG_CELL_SIZE));
        lanes filtered = _mm_cvtepu8_epi16(load_cell(row.filtered + x * row.stride));
        lanes t = _mm_sub_epi16(_mm_sub_epi16(_mm_add_epi16(corner, _mm_add_epi16(corner, corner)), above), left);
        lanes low = _mm_min_epi16(left, above), high = _mm_max_epi16(left, above);
        lanes choice = _mm_blendv_epi8(low, corner, _mm_cmpgt_epi16(high, t));
        left = _mm_add_epi8(_mm_blendv_epi8(high, choice, _mm_cmpgt_epi16(t, low)), filtered);
        corner = above;
        uint32_t cell = first_cell(_mm_packus_epi16(left, left)) | padding;
        memcpy(row.cells + x * PNG_CELL_SIZE, &cell, sizeof cell);
    }
}

// None, Sub or Up, for four pixels at a time. Returns how many it has done.
ROW_KERNEL ALWAYS_INLINE size_t undo_addition_in_fours(png_row row, uint32_t padding, png_filter filter) {
    if (row.stride > PNG_CELL_SIZE) return 0;
    int step = (int)row.stride * 0x01010101;
    const lanes spread = _mm_add_epi8(_mm_set1_epi32(0x03020100), _mm_setr_epi32(0, step, 2 * step, 3 * step));
    lanes left = _mm_set1_epi32((int)row.left);
    size_t x = 0;
    for (; x + 4 <= row.width; x += 4) {
        lanes pixels = _mm_shuffle_epi8(_mm_loadu_si128((const void *)(row.filtered + x * row.stride)), spread);
        if (filter == PNG_FILTER_UP)
            pixels = _mm_add_epi8(pixels, _mm_loadu_si128((const void *)(row.above + x * PNG_CELL_SIZE)));
        if (filter == PNG_FILTER_SUB) {
            pixels = _mm_add_epi8(pixels, _mm_slli_si128(pixels, 4));
            pixels = _mm_add_epi8(_mm_add_epi8(pixels, _mm_slli_si128(pixels, 8)), left);
            left = _mm_shuffle_epi32(pixels, 0xff);
        }
        _mm_storeu_si128((void *)(row.cells + x * PNG_CELL_SIZE), _mm_or_si128(pixels, _mm_set1_epi32((int)padding)));
    }
    return x;
}

#elif defined(HAVE_NEON_KERNELS)

#include <arm_neon.h>

#define ROW_KERNEL
typedef uint8x8_t lanes;

ALWAYS_INLINE lanes load_cell(const uint8_t *bytes) {
    return vcreate_u8(load_u32(bytes));
}

ALWAYS_INLINE lanes cell_lanes(uint32_t cell) {
    return vcreate_u8(cell);
}

ALWAYS_INLINE uint32_t first_cell(lanes cells) {
    return vget_lane_u32(vreinterpret_u32_u8(cells), 0);
}

ALWAYS_INLINE lanes add_bytes(lanes a, lanes b) {
    return vadd_u8(a, b);
}

ALWAYS_INLINE void undo_average(png_row row, uint32_t padding) {
    lanes left = cell_lanes(row.left);
    for (size_t x = 0; x < row.width; x++) {
        lanes above = load_cell(row.above + x * PNG_CELL_SIZE);
        left = vadd_u8(vhadd_u8(left, above), load_cell(row.filtered + x * row.stride));
        uint32_t cell = first_cell(left) | padding;
        memcpy(row.cells + x * PNG_CELL_SIZE, &cell, sizeof cell);
    }
}

ALWAYS_INLINE void undo_paeth(png_row row, uint32_t padding) {
    lanes left = cell_lanes(row.left), corner = cell_lanes(row.corner);
    for (size_t x = 0; x < row.width; x++) {
        lanes above = load_cell(row.above + x * PNG_CELL_SIZE);
        lanes from_left = vabd_u8(above, corner), from_above = vabd_u8(left, corner);
        lanes from_corner = vqmovn_u16(vabdq_u16(vaddl_u8(left, above), vaddl_u8(corner, corner)));
        lanes choice = vbsl_u8(vcle_u8(from_above, from_corner), above, corner);
        choice = vbsl_u8(vcle_u8(from_left, vmin_u8(from_above, from_corner)), left, choice);
        left = vadd_u8(choice, load_cell(row.filtered + x * row.stride));
        corner = above;
        uint32_t cell = first_cell(left) | padding;
        memcpy(row.cells + x * PNG_CELL_SIZE, &cell, sizeof cell);
    }
}

#endif

#ifdef ROW_KERNEL

enum {
    FLAT_STRETCH = 16  // Pixels.
};

// What is left of a row after its first `count` pixels, which have their cells.
ALWAYS_INLINE png_row rest_of_row(png_row row, size_t count) {
    if (count == 0) return row;
    row.cells += count * PNG_CELL_SIZE;
    row.above += count * PNG_CELL_SIZE;
    row.filtered += count * row.stride;
    row.width -= count;
    row.left = load_u32(row.cells - PNG_CELL_SIZE);
    row.corner = load_u32(row.above - PNG_CELL_SIZE);
    return row;
}

ROW_KERNEL ALWAYS_INLINE void undo_addition(png_row row, uint32_t padding, png_filter filter) {
#ifdef HAVE_X86_KERNELS
    row = rest_of_row(row, undo_addition_in_fours(row, padding, filter));
#endif
    lanes left = cell_lanes(row.left);
    for (size_t x = 0; x < row.width; x++) {
        lanes pixel = load_cell(row.filtered + x * row.stride);
        if (filter == PNG_FILTER_SUB) pixel = left = add_bytes(pixel, left);
        if (filter == PNG_FILTER_UP) pixel = add_bytes(pixel, load_cell(row.above + x * PNG_CELL_SIZE));
        uint32_t cell = first_cell(pixel) | padding;
        memcpy(row.cells + x * PNG_CELL_SIZE, &cell, sizeof cell);
    }
}

// Does the first FLAT_STRETCH pixels if they only repeat others. Where the left pixel equals the corner, Paeth predicts
// the one above. Where the one above does, it predicts the left one. Where both do, so does Average.
ROW_KERNEL ALWAYS_INLINE bool copy_flat_stretch(png_row row, uint32_t padding, png_filter filter) {
    for (size_t i = 0; i < FLAT_STRETCH * row.stride; i += 16) {
        if (load_u64(row.filtered + i) | load_u64(row.filtered + i + 8)) return false;
    }
    uint32_t cells[FLAT_STRETCH], unlike_corner = 0;
    memcpy(cells, row.above, sizeof cells);
    bool is_left_like_corner = (row.left | padding) == (row.corner | padding);
    if (filter == PNG_FILTER_AVERAGE || !is_left_like_corner) {
        for (size_t i = 0; i < FLAT_STRETCH; i++) unlike_corner |= cells[i] ^ row.corner;
        if (unlike_corner & ~padding || (filter == PNG_FILTER_AVERAGE && !is_left_like_corner)) return false;
        for (size_t i = 0; i < FLAT_STRETCH; i++) cells[i] = row.left;
    }
    for (size_t i = 0; i < FLAT_STRETCH; i++) cells[i] |= padding;
    memcpy(row.cells, cells, sizeof cells);
    return true;
}

ROW_KERNEL ALWAYS_INLINE void undo_prediction(png_row row, uint32_t padding, png_filter filter) {
    while (row.width > 0) {
        png_row stretch = row;
        stretch.width = MIN(row.width, (size_t)FLAT_STRETCH);
        if (stretch.width < FLAT_STRETCH || !copy_flat_stretch(stretch, padding, filter)) {
            if (filter == PNG_FILTER_AVERAGE) undo_average(stretch, padding);
            if (filter == PNG_FILTER_PAETH) undo_paeth(stretch, padding);
        }
        row = rest_of_row(row, stretch.width);
    }
}

ROW_KERNEL void ingot__png_unfilter_vector(png_row row) {
    // The lanes past a pixel's own hold parts of the next pixel, and are covered up when they are stored.
    uint32_t padding = (uint32_t)(UINT64_C(0xffffffff) << 8 * row.pixel_size);
    switch (row.filter) {
    case PNG_FILTER_SUB: undo_addition(row, padding, PNG_FILTER_SUB); break;
    case PNG_FILTER_UP: undo_addition(row, padding, PNG_FILTER_UP); break;
    case PNG_FILTER_AVERAGE: undo_prediction(row, padding, PNG_FILTER_AVERAGE); break;
    case PNG_FILTER_PAETH: undo_prediction(row, padding, PNG_FILTER_PAETH); break;
    default: undo_addition(row, padding, PNG_FILTER_NONE); break;
    }
}

#else

void ingot__png_unfilter_vector(png_row row) {
    ingot__png_unfilter_plain(row);
}

#endif
