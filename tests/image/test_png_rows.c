// Holds the vector kernels equal to the plain one.
#include "base/job.h"
#include "codec/codec_testing.h"
#include "image/png/rows.h"

enum {
    MAX_WIDTH = 256
};

static int need_vectors(void **state) {
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    *state = work->vectors ? state : NULL;
    ingot__job_finish(work);
    return 0;
}

static void compare_kernels(png_row row) {
    uint8_t plain[MAX_WIDTH * PNG_CELL_SIZE], vector[MAX_WIDTH * PNG_CELL_SIZE];
    row.cells = plain;
    ingot__png_unfilter_plain(row);
    row.cells = vector;
    ingot__png_unfilter_vector(row);
    if (memcmp(plain, vector, row.width * PNG_CELL_SIZE) != 0) {
        fail_msg("filter %d differs on %d pixels of %d bytes", (int)row.filter, (int)row.width, (int)row.pixel_size);
    }
}

TEST(the_kernels_agree_on_random_rows) {
    if (!*state) skip();
    uint64_t seed = 1;
    uint8_t above[MAX_WIDTH * PNG_CELL_SIZE], filtered[MAX_WIDTH * 2 * PNG_CELL_SIZE + PNG_ROW_OVERREAD];
    for (size_t width = 1; width <= MAX_WIDTH; width++) {
        // Small numbers make Paeth's ties common.
        uint8_t mask = width % 2 ? 0xff : 0x03;
        for (size_t i = 0; i < sizeof above; i++) above[i] = (uint8_t)random_next(&seed) & mask;
        for (size_t i = 0; i < sizeof filtered; i++) filtered[i] = (uint8_t)(((uint8_t)random_next(&seed) & mask) - 1);
        uint32_t left = (uint32_t)random_next(&seed), corner = width % 4 < 2 ? left : (uint32_t)random_next(&seed);
        // Flat stretches have a way of their own.
        if (width % 3 == 0) memset(filtered, 0, width);
        for (size_t x = 0; width % 5 < 2 && x < width / 2; x++)
            memcpy(above + x * PNG_CELL_SIZE, &corner, sizeof corner);
        for (size_t stride = 1; stride <= 2 * (size_t)PNG_CELL_SIZE; stride++) {
            size_t size = MIN(stride, (size_t)PNG_CELL_SIZE);
            for (png_filter filter = PNG_FILTER_NONE; filter < PNG_FILTER_COUNT; filter++) {
                compare_kernels((png_row){NULL, above, filtered, width, size, filter, stride, left, corner});
            }
        }
    }
}

// The first pixel becomes `left` in each lane, so that the second sees every left, above and corner together.
TEST(paeth_agrees_on_every_input) {
    if (!*state) skip();
    uint8_t above[2 * PNG_CELL_SIZE], filtered[2 * PNG_CELL_SIZE + PNG_ROW_OVERREAD] = {0}, cells[2 * PNG_CELL_SIZE];
    for (int pair = 0; pair < 0x10000; pair++) {
        int corner = pair >> 8, up = pair & 0xff;
        memset(above, corner, PNG_CELL_SIZE);
        memset(above + PNG_CELL_SIZE, up, PNG_CELL_SIZE);
        for (int left = 0; left < 0x100; left += PNG_CELL_SIZE) {
            for (int i = 0; i < PNG_CELL_SIZE; i++) filtered[i] = (uint8_t)(left + i - corner);
            ingot__png_unfilter_vector(
                (png_row){cells, above, filtered, 2, PNG_CELL_SIZE, PNG_FILTER_PAETH, .stride = PNG_CELL_SIZE});
            for (int i = 0; i < PNG_CELL_SIZE; i++) {
                if (cells[PNG_CELL_SIZE + i] == png_predict(PNG_FILTER_PAETH, left + i, up, corner)) continue;
                fail_msg("left %d, above %d, corner %d", left + i, up, corner);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kernels_agree_on_random_rows),
        cmocka_unit_test(paeth_agrees_on_every_input),
    };
    return cmocka_run_group_tests(tests, need_vectors, NULL);
}
