// The order of triangles for meshes that are to be compressed.
#include "codec/meshopt_encode.h"
#include "geometry/strips.h"
#include "process/optimize.h"
#include "support/triangles.h"

// It must give the same triangles, wound as before. Vertices are then numbered by first use, as the step does.
static void check_order(uint32_t *indices, uint32_t index_count, uint32_t vertex_count) {
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    uint64_t digest = digest_of_triangles(indices, index_count);
    assert_true(ingot__order_as_strips(work, indices, index_count, vertex_count));
    assert_int_equal(digest_of_triangles(indices, index_count), digest);
    renumbering map = {.sources = NEW(&work->scratch, uint32_t, vertex_count)};
    assert_true(ingot__renumber_vertices(work, &map, indices, index_count, vertex_count));
    ingot__job_finish(work);
}

static double bytes_for_each_triangle(const uint32_t *indices, uint32_t index_count) {
    meshopt_stream stream = {(const uint8_t *)indices, .count = index_count, .stride = 4, .mode = MESHOPT_TRIANGLES};
    uint8_t *encoded = malloc((size_t)ingot__meshopt_bound(&stream));
    size_t size = ingot__meshopt_encode(encoded, &stream);
    free(encoded);
    return 3 * (double)size / index_count;
}

// With a FIFO cache of 16 vertices.
static double misses_for_each_triangle(const uint32_t *indices, uint32_t index_count, uint32_t vertex_count) {
    uint32_t *entered = calloc(vertex_count, sizeof *entered), misses = 0;
    for (uint32_t i = 0; i < index_count; i++) {
        if (entered[indices[i]] == 0 || misses - entered[indices[i]] >= 16) entered[indices[i]] = ++misses;
    }
    free(entered);
    return 3 * (double)misses / index_count;
}

TEST(a_shuffled_grid_takes_a_byte_and_a_vertex_for_each_triangle) {
    const uint32_t side = 100;
    uint32_t count, *indices = grid_triangles(&count, side, 1);
    uint64_t seed = 1;
    for (size_t i = count / 3; i > 1; i--) {
        uint32_t held[3], *other = indices + 3 * (size_t)random_below(&seed, (uint32_t)i);
        memcpy(held, other, sizeof held);
        memmove(other, indices + 3 * (i - 1), sizeof held);
        memcpy(indices + 3 * (i - 1), held, sizeof held);
    }
    assert_true(bytes_for_each_triangle(indices, count) > 5);
    check_order(indices, count, side * side);
    assert_near(bytes_for_each_triangle(indices, count), 1, 0.08);
    assert_near(misses_for_each_triangle(indices, count, side * side), 1, 0.05);
    free(indices);
}

// With few vertices there are triangles without area, equal ones, and edges that dozens share.
TEST(any_soup_keeps_its_triangles) {
    uint32_t indices[3 * 400];
    for (uint64_t round = 1, seed = 1; round <= 300; round++) {
        uint32_t count = 3 * (1 + random_below(&seed, 400)),
                 vertex_count = 1 + random_below(&seed, round % 3 ? 9 : 2000);
        for (uint32_t i = 0; i < count; i++) indices[i] = random_below(&seed, vertex_count);
        check_order(indices, count, vertex_count);
    }
}

TEST(a_fan_is_walked_around_its_hub) {
    enum {
        BLADES = 5000
    };
    uint32_t *indices = malloc(sizeof(uint32_t[BLADES][3]));
    for (uint32_t i = 0; i < BLADES; i++)
        memcpy(indices + 3 * (size_t)i, (uint32_t[]){0, 1 + i, 1 + (i + 1) % BLADES}, sizeof(uint32_t[3]));
    check_order(indices, 3 * BLADES, BLADES + 1);
    assert_near(bytes_for_each_triangle(indices, 3 * BLADES), 1, 0.01);
    free(indices);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shuffled_grid_takes_a_byte_and_a_vertex_for_each_triangle),
        cmocka_unit_test(any_soup_keeps_its_triangles),
        cmocka_unit_test(a_fan_is_walked_around_its_hub),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
