// The generators of normals and tangents, on bare arrays.
#include <stdlib.h>

#include "geometry/normals.h"
#include "geometry/sorting.h"
#include "geometry/tangents.h"
#include "geometry/vec3x4.h"
#include "support/testing.h"

static int start_job(void **state) {
    *state = ingot__job_start(malloc(sizeof(job_root)), NULL, NULL);
    return 0;
}

static int finish_job(void **state) {
    job_root *root = ((job *)*state)->root;
    ingot__job_finish(*state);
    free(root);
    return 0;
}

#define SURFACE(indices, positions, normals, uvs) \
    ((surface){indices, positions, normals, uvs, COUNT_OF(indices), COUNT_OF(positions)})

static const ingot_vec3 UP[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
static const ingot_vec3 SQUARE[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
static const uint32_t TWO_TRIANGLES[] = {0, 1, 2, 0, 2, 3};
static const ingot_vec3 CUBE[] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                  {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
static const uint32_t CUBE_FACES[] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                      2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};

static shaded_surface tangents_of(job *work, surface mesh) {
    shaded_surface shaded = {0};
    assert_true(ingot__generate_tangents(work, &shaded, &mesh));
    return shaded;
}

static const ingot_vec4 *tangent_at(const shaded_surface *shaded, uint32_t corner) {
    return (const ingot_vec4 *)shaded->vectors + shaded->indices[corner];
}

static const ingot_vec3 *normal_at(const shaded_surface *shaded, uint32_t corner) {
    return (const ingot_vec3 *)shaded->vectors + shaded->indices[corner];
}

TEST(angles_are_those_of_libm) {
    for (int i = -1000; i <= 1000; i++) {
        float cosine = (float)i / 1000;
        assert_near(float4_lane(float4_angle(float4_all(cosine)), i & 3), acos(cosine), 5e-7);
    }
    assert_near(float4_lane(float4_angle(float4_all(1.0001F)), 0), 0, 1e-8);
}

TEST(welding_finds_the_first_equal_item) {
    float values[300][2];
    uint32_t firsts[300], slots[601];
    uint64_t seed = 1;
    const float choices[] = {0.0F, -0.0F, 1, 2, 3, 4, 5, 6, 7, 8, 9, 1e-40F};
    for (size_t i = 0; i < 600; i++) values[i / 2][i % 2] = choices[random_next(&seed) % COUNT_OF(choices)];
    ingot__weld(firsts, slots, &(weld_stream){values, 2}, 1, 300);
    for (uint32_t i = 0; i < 300; i++) {
        uint32_t first = 0;
        while (values[first][0] != values[i][0] || values[first][1] != values[i][1]) first++;
        assert_int_equal(firsts[i], first);
    }
}

// In glTF the top of an upright picture has V = 0, and the bitangent points to that top.
TEST(an_upright_texture_has_a_positive_sign) {
    const ingot_vec2 upright[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}}, mirrored[] = {{1, 1}, {0, 1}, {0, 0}, {1, 0}};
    shaded_surface shaded = tangents_of(*state, SURFACE(TWO_TRIANGLES, SQUARE, UP, upright));
    assert_null(shaded.sources);
    assert_ptr_equal(shaded.indices, TWO_TRIANGLES);
    for (uint32_t i = 0; i < 6; i++) assert_floats(tangent_at(&shaded, i), 1e-6, 1, 0, 0, 1);
    shaded = tangents_of(*state, SURFACE(TWO_TRIANGLES, SQUARE, UP, mirrored));
    for (uint32_t i = 0; i < 6; i++) assert_floats(tangent_at(&shaded, i), 1e-6, -1, 0, 0, -1);
}

TEST(only_a_mirror_seam_is_split) {
    const ingot_vec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {1, 1, 0}, {2, 1, 0}};
    const ingot_vec2 uvs[] = {{0, 1}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {0, 0}};
    const uint32_t indices[] = {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4};
    shaded_surface shaded = tangents_of(*state, SURFACE(indices, positions, UP, uvs));
    assert_int_equal(shaded.vertex_count, 8);
    assert_memory_equal(shaded.sources, ((uint32_t[]){0, 1, 2, 3, 4, 5, 1, 4}), 8 * sizeof(uint32_t));
    for (uint32_t i = 0; i < 12; i++) assert_floats(tangent_at(&shaded, i), 1e-6, i < 6 ? 1 : -1, 0, 0, i < 6 ? 1 : -1);
}

// At the origin, a corner of 90 degrees has U along +X, and one of 45 degrees has U along +X+Y.
TEST(equal_vertices_share_a_tangent_weighted_by_angle) {
    const ingot_vec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-0.0F, 0, 0}, {0, 1, 0}, {-1, 1, 0}};
    const ingot_vec2 uvs[] = {{0, 0}, {1, 0}, {0, -1}, {0, 0}, {0, -1}, {-1, -2}};
    const uint32_t indices[] = {0, 1, 2, 3, 4, 5};
    shaded_surface shaded = tangents_of(*state, SURFACE(indices, positions, UP, uvs));
    double x = 2 + sqrt(0.5), y = sqrt(0.5);
    assert_floats(tangent_at(&shaded, 0), 1e-6, x / hypot(x, y), y / hypot(x, y), 0, 1);
    assert_memory_equal(tangent_at(&shaded, 0), tangent_at(&shaded, 3), sizeof(ingot_vec4));
}

TEST(triangles_that_touch_at_a_point_split_only_if_they_differ) {
    const ingot_vec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}};
    const ingot_vec2 alike[] = {{0, 0}, {1, 0}, {0, -1}, {-1, 0}, {0, 1}};
    const ingot_vec2 turned[] = {{0, 0}, {1, 0}, {0, -1}, {0, -1}, {-1, 0}};
    const uint32_t indices[] = {0, 1, 2, 0, 3, 4};
    assert_int_equal(tangents_of(*state, SURFACE(indices, positions, UP, alike)).vertex_count, 5);
    shaded_surface shaded = tangents_of(*state, SURFACE(indices, positions, UP, turned));
    assert_int_equal(shaded.vertex_count, 6);
    assert_floats(tangent_at(&shaded, 3), 1e-6, 0, 1, 0, 1);
}

TEST(a_triangle_without_uv_area_takes_its_neighbours_tangent) {
    const ingot_vec2 uvs[] = {{0, 0}, {0, -1}, {-1, -1}, {-2, -2}};
    shaded_surface shaded = tangents_of(*state, SURFACE(TWO_TRIANGLES, SQUARE, UP, uvs));
    assert_int_equal(shaded.vertex_count, 4);
    assert_floats(tangent_at(&shaded, 3), 1e-6, 0, -1, 0, 1);
    assert_floats(tangent_at(&shaded, 5), 1e-6, 1, 0, 0, 1);
}

static void check_split(const shaded_surface *shaded, const surface *mesh, size_t width) {
    for (uint32_t i = 0; i < mesh->corner_count; i++) {
        assert_in_range(shaded->indices[i], 0, shaded->vertex_count - 1);
        assert_int_equal(shaded->sources ? shaded->sources[shaded->indices[i]] : shaded->indices[i], mesh->indices[i]);
    }
    for (uint32_t i = 0; i < shaded->vertex_count; i++) {
        const float *v = (const float *)shaded->vectors + i * width;
        ingot_vec3 vector = {v[0], v[1], v[2]};
        assert_near(vec3_length(vector), 1, 1e-6);
        if (width == 3) continue;
        assert_near(fabsf(v[3]), 1, 0);
        assert_near(vec3_dot(vector, mesh->normals[shaded->sources ? shaded->sources[i] : i]), 0, 1e-3);
    }
}

static void check_all_generators(job *work, const surface *mesh) {
    shaded_surface shaded = tangents_of(work, *mesh);
    check_split(&shaded, mesh, 4);
    assert_true(ingot__generate_flat_normals(work, &shaded, mesh));
    check_split(&shaded, mesh, 3);
    assert_true(ingot__generate_smooth_normals(work, &shaded, mesh, 4));
    check_split(&shaded, mesh, 3);
}

// Few values, so that vertices coincide, edges have many triangles, and products overflow and vanish.
TEST(degenerate_soups_give_unit_vectors) {
    const float values[] = {0, 0, 1, 1, -1, 2, 1e-30F, 1e-42F, 1e30F, -FLT_MAX, FLT_MAX};
    uint64_t seed = 5;
    for (uint32_t round = 0; round < 600; round++) {
        ingot_vec3 positions[10], normals[10];
        ingot_vec2 uvs[10];
        uint32_t indices[90];
        for (size_t i = 0; i < 10; i++) {
            float v[8];
            for (size_t c = 0; c < 8; c++) v[c] = values[random_next(&seed) % (round % 2 ? COUNT_OF(values) : 5)];
            positions[i] = (ingot_vec3){v[0], v[1], v[2]};
            normals[i] = vec3_normalize((ingot_vec3){v[3], v[4], v[5]}, DEFAULT_NORMAL);
            uvs[i] = (ingot_vec2){v[6], v[7]};
        }
        for (size_t i = 0; i < 90; i++) indices[i] = (uint32_t)(random_next(&seed) % 10);
        check_all_generators(*state, &(surface){indices, positions, normals, uvs, 3 + round % 30 * 3, 10});
    }
}

// Anything quadratic in the triangles at a vertex or an edge would not finish.
TEST(a_vast_cone_and_a_vast_book_finish) {
    job *work = *state;
    const uint32_t count = 100000;
    ingot_vec3 *positions = NEW(&work->scratch, ingot_vec3, count + 2);
    ingot_vec3 *normals = NEW(&work->scratch, ingot_vec3, count + 2);
    ingot_vec2 *uvs = NEW(&work->scratch, ingot_vec2, count + 2);
    uint32_t *indices = NEW(&work->scratch, uint32_t, 3 * count);
    uint64_t seed = 9;
    for (uint32_t i = 0; i < count + 2; i++) {
        positions[i] = (ingot_vec3){random_between(&seed, -1, 1), random_between(&seed, -1, 1), (float)(i % 7)};
        normals[i] = DEFAULT_NORMAL;
        uvs[i] = (ingot_vec2){random_between(&seed, 0, 1), random_between(&seed, 0, 1)};
    }
    for (int book = 0; book < 2; book++) {
        for (uint32_t i = 0; i < count; i++) {
            memcpy(indices + 3 * i, (uint32_t[]){book ? i % 2 : 0, book ? 1 - i % 2 : i + 1, i + 2}, 12);
        }
        check_all_generators(work, &(surface){indices, positions, normals, uvs, 3 * count, count + 2});
    }
}

TEST(flat_copies_are_adjacent_and_shared_by_coplanar_faces) {
    shaded_surface shaded = {0};
    assert_true(ingot__generate_flat_normals(*state, &shaded, &SURFACE(CUBE_FACES, CUBE, NULL, NULL)));
    assert_int_equal(shaded.vertex_count, 24);
    for (uint32_t i = 0; i < 24; i++) assert_int_equal(shaded.sources[i], i / 3);
    assert_floats(shaded.vectors, 0, 0, 0, -1, 0, -1, 0, -1, 0, 0);
    assert_floats(normal_at(&shaded, 35), 0, 1, 0, 0);

    shaded.keep_groups = true;
    assert_true(ingot__generate_flat_normals(*state, &shaded, &SURFACE(CUBE_FACES, CUBE, NULL, NULL)));
    assert_int_equal(shaded.vertex_count, 36);
}

TEST(flat_normals_survive_degenerate_faces_and_extreme_sizes) {
    const float sizes[] = {1e-40F, 1, 3e38F};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const ingot_vec3 positions[] = {{0, 0, 0}, {0, sizes[i], 0}, {0, 0, sizes[i]}, {5, 5, 5}};
        const uint32_t indices[] = {0, 0, 1, 0, 1, 2};
        shaded_surface shaded = {0};
        assert_true(ingot__generate_flat_normals(*state, &shaded, &SURFACE(indices, positions, NULL, NULL)));
        assert_null(shaded.sources);
        assert_floats(shaded.vectors, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1);
    }
}

TEST(smooth_normals_stop_at_creases) {
    shaded_surface shaded = {0};
    surface cube = SURFACE(CUBE_FACES, CUBE, NULL, NULL);
    assert_true(ingot__generate_smooth_normals(*state, &shaded, &cube, 0));
    assert_int_equal(shaded.vertex_count, 24);
    assert_true(ingot__generate_smooth_normals(*state, &shaded, &cube, 1.56F));
    assert_int_equal(shaded.vertex_count, 24);
    assert_floats(normal_at(&shaded, 35), 1e-6, 1, 0, 0);
    assert_true(ingot__generate_smooth_normals(*state, &shaded, &cube, (float)(PI / 2)));
    assert_int_equal(shaded.vertex_count, 8);

    // Unindexed, as across a UV seam. However a face is cut into triangles, it weighs the same.
    ingot_vec3 soup[36];
    uint32_t indices[36];
    for (uint32_t i = 0; i < 36; i++) soup[indices[i] = i] = CUBE[CUBE_FACES[i]];
    assert_true(ingot__generate_smooth_normals(*state, &shaded, &SURFACE(indices, soup, NULL, NULL), 2));
    for (uint32_t i = 0; i < 36; i++) assert_near(vec3_dot(*normal_at(&shaded, i), soup[i]), sqrt(3), 1e-6);
}

#define WITH_JOB(name) cmocka_unit_test_setup_teardown(name, start_job, finish_job)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_JOB(angles_are_those_of_libm),
        WITH_JOB(welding_finds_the_first_equal_item),
        WITH_JOB(an_upright_texture_has_a_positive_sign),
        WITH_JOB(only_a_mirror_seam_is_split),
        WITH_JOB(equal_vertices_share_a_tangent_weighted_by_angle),
        WITH_JOB(triangles_that_touch_at_a_point_split_only_if_they_differ),
        WITH_JOB(a_triangle_without_uv_area_takes_its_neighbours_tangent),
        WITH_JOB(degenerate_soups_give_unit_vectors),
        WITH_JOB(a_vast_cone_and_a_vast_book_finish),
        WITH_JOB(flat_copies_are_adjacent_and_shared_by_coplanar_faces),
        WITH_JOB(flat_normals_survive_degenerate_faces_and_extreme_sizes),
        WITH_JOB(smooth_normals_stop_at_creases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
