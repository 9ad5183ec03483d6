// Welding, ordering and levels of detail, on an unindexed, skinned and morphed hill.
#include <math.h>
#include <meshoptimizer.h>
#include <stdio.h>

#include "base/vector.h"
#include "process/optimize.h"
#include "support/document.h"
#include "support/processing.h"

#define HILL BUILD_DIR "/hill.glb"

enum {
    SIDE = 16,
    CORNERS = 6 * SIDE * SIDE,
    // The morph target lifts one corner of one triangle, which can then not be welded to its neighbours.
    LIFTED = 700,
    WELDED_VERTICES = (SIDE + 1) * (SIDE + 1) + 1
};

static ingot_vec3 hill_point(uint32_t corner) {
    static const uint32_t steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    uint32_t cell = corner / 6 * 101 % (SIDE * SIDE);
    uint32_t column = cell % SIDE + steps[corner % 6][0], row = cell / SIDE + steps[corner % 6][1];
    float x = (float)column, y = (float)row;
    return (ingot_vec3){x, y, x * (SIDE - x) * y * (SIDE - y) / 1024};
}

static int write_hill(void **state) {
    (void)state;
    static ingot_vec3 positions[CORNERS], normals[CORNERS];
    static ingot_vec4 weights[CORNERS];
    static uint16_t joints[CORNERS][4];
    for (uint32_t i = 0; i < CORNERS; i++) {
        positions[i] = hill_point(i);
        normals[i].z = 1;
        weights[i] = (ingot_vec4){positions[i].x / SIDE, 1 - positions[i].x / SIDE, 0, 0};
        joints[i][0] = 2 * positions[i].y < SIDE ? 0 : 2;
        joints[i][1] = (uint16_t)(joints[i][0] + 1);
    }
    test_document doc = {0};
    add_accessor(&doc, "VEC3", INGOT_FLOAT, positions, sizeof positions, "");
    add_accessor(&doc, "VEC3", INGOT_FLOAT, normals, sizeof normals, "");
    add_accessor(&doc, "VEC4", INGOT_UINT16, joints, sizeof joints, "");
    add_accessor(&doc, "VEC4", INGOT_FLOAT, weights, sizeof weights, "");
    add_view(&doc, &(uint32_t){LIFTED}, 4, "");
    add_view(&doc, &(ingot_vec3){0, 0, 9}, 12, "");
    add_accessor_json(&doc, "'type':'VEC3','componentType':5126,'count':1536,'min':[0,0,0],'max':[0,0,9],'sparse':{"
                            "'count':1,'indices':{'bufferView':4,'componentType':5125},'values':{'bufferView':5}}");
    ADD_SHORTS(&doc, "SCALAR", 600, 601, 602, 603, 604, 605, 900, 901, 902);
    test_bytes file =
        finish_document(&doc, "'nodes':[{'mesh':0,'skin':0},{'children':[2,3,4]},{},{},{}],'skins':[{'joints':[1,2,3,4]"
                              "}],'materials':[{}],'meshes':["
                              "{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'JOINTS_0':2,'WEIGHTS_0':3},"
                              "'targets':[{'POSITION':4}]}]},"
                              "{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1},'indices':5},"
                              "{'attributes':{'POSITION':0,'NORMAL':1},'indices':5,'material':0},"
                              "{'attributes':{'POSITION':0},'mode':0}]}]");
    write_whole_file(HILL, file.data, file.size);
    free(file.data);
    return 0;
}

static const ingot_model *process_hill(ingot_process_options options) {
    const ingot_model *source = load_file(HILL, NULL);
    options.host.thread_count = 1;
    const ingot_model *model = process_model(source, options);
    options.host.thread_count = 4;
    const ingot_model *again = replace_model(source, options);
    assert_same_bytes(artifact_of(model), artifact_of(again));
    ingot_free(again);
    return model;
}

// A sum over the triangles that no order of triangles or vertices changes, but any wrong value or winding does.
static uint64_t fingerprint(const ingot_primitive *primitive) {
    const ingot_morph_delta *delta = primitive->target_count ? primitive->targets->deltas : NULL;
    uint64_t sum = 0, corners[3];
    for (uint32_t i = 0; i < primitive->index_count; i++) {
        uint32_t vertex = primitive->indices[i];
        uint64_t key = load_u64(&primitive->positions[vertex]) ^ load_u32(&primitive->positions[vertex].z);
        if (delta) {
            assert_int_equal(delta->count, 1);
            key += 3 * load_u64(&primitive->influence_sets->weights[vertex]) + (delta->vertices[0] == vertex);
        }
        corners[i % 3] = random_next(&key);
        for (size_t k = 0; i % 3 == 2 && k < 3; k++)
            sum += random_next(&(uint64_t){corners[k] + 3 * corners[(k + 1) % 3]});
    }
    return sum;
}

TEST(keeps_the_surface_and_improves_the_order) {
    const ingot_model *plain = load_file(HILL, NULL), *model = process_hill((ingot_process_options){.optimize = true});
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        assert_int_equal(fingerprint(&model->primitives[i]), fingerprint(&plain->primitives[i]));
        assert_int_equal(model->primitives[i].material, plain->primitives[i].material);
    }
    const ingot_primitive *hill = model->primitives;
    assert_int_equal(hill->vertex_count, WELDED_VERTICES);
    assert_int_equal(model->primitives[2].vertex_count, 7);
    assert_true(meshopt_analyzeVertexCache(hill->indices, CORNERS, WELDED_VERTICES, 16, 0, 0).acmr < 0.8F);
    for (uint32_t i = 0, next = 0; i < CORNERS; i++) {
        assert_true(hill->indices[i] <= next);
        next += hill->indices[i] == next;
    }
    ingot_free(model);
    ingot_free(plain);
}

TEST(optimizing_keeps_its_levels) {
    const ingot_model *before = process_hill((ingot_process_options){.lod_count = 2});
    const ingot_model *after = process_model(before, (ingot_process_options){.optimize = true});
    assert_int_equal(after->primitives->vertex_count, WELDED_VERTICES);
    assert_int_equal(after->primitives->index_count, CORNERS);
    assert_int_equal(after->primitives->lod_count, 2);
    for (uint32_t i = 0; i < 2; i++) {
        ingot_primitive levels[] = {*before->primitives, *after->primitives};
        for (size_t k = 0; k < COUNT_OF(levels); k++) {
            levels[k].indices = levels[k].lods[i].indices;
            levels[k].index_count = levels[k].lods[i].index_count;
        }
        assert_int_equal(fingerprint(&levels[1]), fingerprint(&levels[0]));
        assert_true(levels[1].lods[i].error == levels[0].lods[i].error);
    }
    ingot_free(after);
    ingot_free(before);
}

// By sampling each triangle on a fine grid: never less than the true distance, and not much more.
static double sampled_distance(const ingot_primitive *primitive, const ingot_lod *lod, ingot_vec3 point) {
    enum {
        STEPS = 48
    };
    double nearest = DBL_MAX;
    for (const uint32_t *corner = lod->indices; corner < lod->indices + lod->index_count; corner += 3) {
        ingot_vec3 a = primitive->positions[corner[0]], b = primitive->positions[corner[1]],
                   c = primitive->positions[corner[2]];
        ingot_vec3 low = vec3_min(a, vec3_min(b, c)), high = vec3_max(a, vec3_max(b, c));
        if (point.x < low.x || point.x > high.x || point.y < low.y || point.y > high.y) continue;
        for (int u = 0; u <= STEPS; u++) {
            for (int v = 0; u + v <= STEPS; v++) {
                ingot_vec3 across = vec3_add(vec3_scale(vec3_subtract(b, a), (float)u / STEPS),
                                             vec3_scale(vec3_subtract(c, a), (float)v / STEPS));
                nearest = fmin(nearest, vec3_length(vec3_subtract(vec3_add(a, across), point)));
            }
        }
    }
    return nearest;
}

TEST(levels_share_the_vertices_and_know_their_error) {
    const ingot_model *plain = load_file(HILL, NULL), *model = process_hill((ingot_process_options){.lod_count = 4});
    const ingot_primitive *hill = model->primitives;
    assert_int_equal(hill->vertex_count, CORNERS);
    assert_memory_equal(hill->indices, plain->primitives->indices, CORNERS * sizeof *hill->indices);
    assert_int_equal(hill->lod_count, 4);
    for (uint32_t i = 0; i < 4; i++) {
        assert_in_range(hill->lods[i].index_count, 3, CORNERS >> (i + 1));
        assert_true(hill->lods[i].error > 0 && (i == 0 || hill->lods[i].error >= hill->lods[i - 1].error));
    }
    double worst = 0;
    for (uint32_t i = 0; i < CORNERS; i += 6)
        worst = fmax(worst, sampled_distance(hill, &hill->lods[3], hill_point(i)));
    assert_near(hill->lods[3].error, worst, 0.05);
    assert_int_equal(model->primitives[3].lod_count, 0);
    ingot_free(model);
    ingot_free(plain);

    model = process_hill((ingot_process_options){.lod_count = INGOT_MAX_LODS, .optimize = true});
    assert_in_range(model->primitives->lod_count, 4, INGOT_MAX_LODS - 1);
    ingot_free(model);
}

// A closed ball whose every face has vertices of its own, in two halves of different colours.
static const ingot_model *load_faceted_ball(void) {
    enum {
        RINGS = 24,
        CORNER_COUNT = 6 * RINGS * RINGS
    };
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    static ingot_vec3 positions[CORNER_COUNT], colors[CORNER_COUNT];
    for (int i = 0; i < CORNER_COUNT; i++) {
        int ring = i / 6 / RINGS, row = ring + corners[i % 6][0], column = (i / 6 + corners[i % 6][1]) % RINGS;
        float down = 3.14159265F * (float)row / RINGS, around = 6.2831853F * (float)column / RINGS;
        float radius = 0.1F + sinf(down);
        positions[i] = (ingot_vec3){radius * cosf(around), cosf(down), radius * sinf(around)};
        colors[i] = (ingot_vec3){ring < RINGS / 2 ? 1.0F : 0.0F, 0, 0};
    }
    test_document doc = {0};
    add_accessor(&doc, "VEC3", INGOT_FLOAT, positions, sizeof positions, "");
    add_accessor(&doc, "VEC3", INGOT_FLOAT, colors, sizeof colors, "");
    return load_document(&doc, "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'COLOR_0':1}}]}]", NULL);
}

TEST(flat_shading_does_not_stop_the_levels) {
    const ingot_model *model = replace_model(load_faceted_ball(), (ingot_process_options){.lod_count = 3});
    const ingot_primitive *ball = model->primitives;
    assert_int_equal(ball->lod_count, 3);
    const ingot_lod *last = &ball->lods[2];
    assert_true(last->index_count <= ball->index_count / 5);
    assert_near(last->error, 0.1, 0.1);
    for (uint32_t i = 0; i < last->index_count; i++) {
        uint32_t vertex = last->indices[i];
        assert_near(ball->colors[vertex].x, ball->colors[last->indices[i - i % 3]].x, 0);
        assert_true(ball->positions[vertex].y * (ball->colors[vertex].x - 0.5F) > -1e-5F);
    }
    ingot_free(model);
}

TEST(a_level_can_become_the_mesh) {
    const ingot_model *source = process_hill((ingot_process_options){.lod_count = 2});
    const ingot_lod *level = &source->primitives->lods[1];
    for (uint32_t picked = 2; picked <= 3; picked++) {
        const ingot_model *model = process_model(source, (ingot_process_options){.lod = picked});
        const ingot_primitive *hill = model->primitives;
        assert_int_equal(hill->lod_count, 0);
        assert_int_equal(hill->index_count, level->index_count);
        assert_true(hill->vertex_count < source->primitives->vertex_count);
        for (uint32_t i = 0; i < level->index_count; i++)
            assert_vec3_near(hill->positions[hill->indices[i]], source->primitives->positions[level->indices[i]], 0);
        assert_int_equal(ingot_report_find(&model->report, "lod-missing") != NULL, picked == 3);
        ingot_free(model);
    }
    ingot_free(source);
}

TEST(a_space_reaches_the_levels) {
    const ingot_model *before = process_hill((ingot_process_options){.lod_count = 1});
    ingot_space mirrored = {INGOT_AXIS_NEGATIVE_X, .unit_scale = 4};
    const ingot_model *after = process_model(before, (ingot_process_options){.space = &mirrored});
    const ingot_lod *old = before->primitives->lods, *level = after->primitives->lods;
    assert_true(old->error > 0);
    assert_near(level->error, 4 * old->error, 0);
    assert_list(level->indices, 3, old->indices[0], old->indices[2], old->indices[1]);
    ingot_free(before);
    ingot_free(after);
}

TEST(splitting_a_primitive_drops_its_levels_with_a_warning) {
    const ingot_model *model = process_hill((ingot_process_options){.max_influences = 1, .lod_count = 1});
    assert_int_equal(model->primitives->lod_count, 1);
    model = replace_model(model, (ingot_process_options){.max_joints_per_draw = 3});
    assert_int_equal(model->primitives->lod_count, 0);
    assert_int_equal(assert_reported(model, "lods-dropped")->severity, INGOT_SEVERITY_WARNING);
    ingot_free(model);
}

TEST(measures_to_faces_edges_and_corners) {
    const ingot_vec3 points[] = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {1, 1, -2}, {2, -3, 4}, {-6, -8, 0}, {2, 0, 0}};
    const float expected[] = {2, 5, 10, 0};
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    for (uint32_t i = 0; i < COUNT_OF(expected); i++) {
        float deviation;
        triangle_list full = {(uint32_t[]){0, 1, 3 + i}, 3}, simple = {(uint32_t[]){0, 1, 2}, 3};
        assert_true(ingot__measure_deviation(work, &deviation, full, simple, points, COUNT_OF(points)));
        assert_near(deviation, expected[i], 1e-6);
    }
    ingot__job_finish(work);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(keeps_the_surface_and_improves_the_order),
                                       cmocka_unit_test(optimizing_keeps_its_levels),
                                       cmocka_unit_test(levels_share_the_vertices_and_know_their_error),
                                       cmocka_unit_test(flat_shading_does_not_stop_the_levels),
                                       cmocka_unit_test(a_level_can_become_the_mesh),
                                       cmocka_unit_test(a_space_reaches_the_levels),
                                       cmocka_unit_test(splitting_a_primitive_drops_its_levels_with_a_warning),
                                       cmocka_unit_test(measures_to_faces_edges_and_corners)};
    return cmocka_run_group_tests(tests, write_hill, NULL);
}
