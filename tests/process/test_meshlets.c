// Meshlets: their triangles, spheres and cones, and what other steps and the artifact do to them.
#include "base/vector.h"
#include "ingot/artifact.h"
#include "ingot/gltf.h"
#include "model/derive.h"
#include "support/processing.h"
#include "support/rig.h"
#include "support/triangles.h"

// In doubles, so that it serves meshes of any size.
typedef struct wide_vector {
    double x, y, z;
} wide_vector;

static wide_vector between(ingot_vec3 from, ingot_vec3 to) {
    return (wide_vector){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

static double wide_dot(wide_vector a, wide_vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static bool is_culled(const ingot_meshlet_bounds *bounds, ingot_vec3 eye) {
    wide_vector v = between(eye, bounds->center);
    return wide_dot(v, between((ingot_vec3){0}, bounds->cone_axis)) >
           bounds->cone_cutoff * sqrt(wide_dot(v, v)) + bounds->radius;
}

static bool faces_eye(const ingot_vec3 *positions, const uint32_t *corners, ingot_vec3 eye) {
    wide_vector a = between(positions[corners[0]], positions[corners[1]]);
    wide_vector b = between(positions[corners[0]], positions[corners[2]]);
    wide_vector normal = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return wide_dot(normal, between(positions[corners[0]], eye)) > 0;
}

// Each meshlet is seen from a random eye. Returns how many were culled.
static uint32_t check_set(const ingot_model *model, const ingot_meshlet_set *set, uint64_t *seed) {
    const ingot_primitive *primitive = &model->primitives[set->primitive];
    uint64_t digest = 0;
    uint32_t culled = 0, faults = 0;
    float reach = 1.5F * fminf((float)vec3_length(primitive->bounds.max), FLT_MAX / 2);
    for (uint32_t m = 0; m < set->meshlet_count; m++) {
        const ingot_meshlet *meshlet = &set->meshlets[m];
        ingot_vec3 eye = {reach * random_between(seed, -1, 1), reach * random_between(seed, -1, 1), 0};
        bool is_hidden = is_culled(&set->bounds[m], eye);
        culled += is_hidden;
        for (uint32_t t = 0; t < meshlet->triangle_count; t++) {
            uint32_t corners[3];
            for (uint32_t k = 0; k < 3; k++) {
                corners[k] = set->vertices[meshlet->first_vertex + set->indices[meshlet->first_index + 3 * t + k]];
                wide_vector out = between(set->bounds[m].center, primitive->positions[corners[k]]);
                faults += sqrt(wide_dot(out, out)) > set->bounds[m].radius;
            }
            digest += triangle_digest(corners[0], corners[1], corners[2]);
            const uint32_t reversed[] = {corners[0], corners[2], corners[1]};
            faults +=
                is_hidden && faces_eye(primitive->positions, model->space.reverse_winding ? reversed : corners, eye);
        }
    }
    ingot_lod own = primitive_level(primitive, set->level);
    assert_int_equal(digest, digest_of_triangles(own.indices, own.index_count));
    assert_int_equal(faults, 0);
    return culled;
}

// ingot_process has checked the ranges and sizes.
static uint32_t check_meshlets(const ingot_model *model) {
    uint64_t seed = 1;
    uint32_t culled = 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        for (uint32_t level = 0; level <= model->primitives[i].lod_count + 1; level++) {
            const ingot_meshlet_set *set = ingot_find_meshlets(model, i, level);
            assert_int_equal(set != NULL, model->primitives[i].topology == INGOT_TOPOLOGY_TRIANGLES &&
                                              level <= model->primitives[i].lod_count);
            if (set) culled += check_set(model, set, &seed);
        }
    }
    return culled;
}

TEST(meshlets_are_full_and_cull_only_what_faces_away_at_any_scale) {
    const float sizes[] = {1, 1e-30F, 1e37F};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        // The first takes several batches.
        const ingot_model *model =
            replace_model(load_tube(i ? 60 : 140, sizes[i], NULL), (ingot_process_options){.meshlets = true});
        const ingot_meshlet_set *set = model->meshlet_sets;
        assert_true(set->max_vertices == 64 && set->max_triangles == 124);
        assert_in_range(set->index_count / 3 / set->meshlet_count, 75, 124);
        assert_true(check_meshlets(model) > set->meshlet_count / 4);
        ingot_free(model);
    }
}

TEST(any_size_suits_triangles_that_coincide_or_have_no_area) {
    uint64_t seed = 2;
    for (uint32_t round = 0; round < 24; round++) {
        ingot_vec3 positions[40];
        uint16_t indices[1500];  // On a single vertex, enough for a large hub.
        for (size_t i = 0; i < COUNT_OF(positions); i++)
            positions[i] = (ingot_vec3){(float)random_below(&seed, 9), (float)random_below(&seed, 1 + round % 3), 5};
        for (size_t i = 0; i < COUNT_OF(indices); i++)
            indices[i] = (uint16_t)random_below(&seed, 1 + round * round % 40);
        test_document doc = {0};
        add_accessor(&doc, "VEC3", INGOT_FLOAT, positions, sizeof positions, "");
        add_accessor(&doc, "SCALAR", INGOT_UINT16, indices, sizeof indices, "");
        ingot_process_options options = {.meshlets = true, .meshlet_vertices = round % 2 ? 3 + round / 2 : 255};
        options.meshlet_triangles = round % 4 < 2 ? 4 + 4 * round : 512;
        const ingot_model *model = replace_model(
            load_document(&doc, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}]", NULL),
            options);
        assert_int_equal(model->meshlet_sets->max_vertices, options.meshlet_vertices);
        check_meshlets(model);
        ingot_free(model);
    }
}

TEST(every_step_leaves_them_right) {
    const ingot_process_options steps[] = {
        {.prune = true},
        {.tangents = true},
        {.max_influences = 2, .max_joints_per_draw = 6},
        {.space = &(ingot_space){INGOT_AXIS_NEGATIVE_X, .unit_scale = 100}},
        {.space = &(ingot_space){.reverse_winding = true}},
        {.quantize = true, .position_bits = 4},
        {.optimize = true},
        {.lod_count = 1},
        {.lod = 1},
    };
    const ingot_model *sources[] = {load_tube(20, 1, NULL), load_rig((rig_recipe){1, 24, 1, false, false}, NULL)};
    for (size_t s = 0; s < COUNT_OF(sources); s++) {
        const ingot_model *source = replace_model(
            sources[s], (ingot_process_options){.lod_count = 2, .meshlets = true, .meshlet_triangles = 16});
        check_meshlets(source);
        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            const ingot_model *model = process_model(source, steps[i]);
            check_meshlets(model);
            assert_int_equal(model->meshlet_sets->max_triangles, 16);
            assert_null(ingot_report_find(&model->report, "meshlets-dropped"));
            ingot_free(model);
        }
        const ingot_model *model = process_model(source, (ingot_process_options){.reduce_keys = true});
        assert_ptr_equal(model->meshlet_sets->meshlets, source->meshlet_sets->meshlets);
        model = replace_model(model, (ingot_process_options){.meshlets = true});
        assert_int_equal(model->meshlet_sets->max_triangles, 124);
        ingot_free(model);
        ingot_free(source);
    }
}

static void check_refused(const ingot_model *model, const char *fault) {
    test_bytes bytes = artifact_of(model);
    ingot_error error;
    assert_null(try_load_memory(bytes.data, bytes.size, NULL, &error));
    assert_error(error, INGOT_ERROR_INVALID, fault);
    assert_contains(error.location, "/meshlet_sets/");
    free(bytes.data);
}

#define BREAK(type, member, value, fault)         \
    do {                                          \
        type *target = WRITABLE(type, &(member)); \
        type old = *target;                       \
        *target = value;                          \
        check_refused(model, fault);              \
        *target = old;                            \
    } while (0)

TEST(an_artifact_holds_them_and_checks_them_and_gltf_says_that_it_cannot) {
    const ingot_model *model =
        replace_model(load_tube(20, 1, NULL), (ingot_process_options){.lod_count = 1, .meshlets = true});
    const ingot_model *opened = reopen_as_artifact(model);
    assert_int_equal(ingot_model_hash(opened), ingot_model_hash(model));
    check_meshlets(opened);
    ingot_free(opened);

    const ingot_meshlet_set *set = model->meshlet_sets;
    BREAK(uint32_t, set->primitive, 1, "out of range");
    BREAK(uint32_t, set[1].level, 0, "ascend");
    BREAK(uint32_t, set[1].level, 2, "no such level");
    BREAK(uint32_t, set->index_count, 3, "as many triangles");
    BREAK(uint32_t, set->max_triangles, 126, "size");
    BREAK(uint32_t, set->max_vertices, 3, "too large");
    BREAK(uint32_t, set->meshlet_count, 1, "partition");
    BREAK(uint32_t, set->meshlets[1].first_vertex, 0, "partition");
    BREAK(uint32_t, set->meshlets[1].triangle_count, 0, "empty");
    BREAK(uint32_t, set->vertices[70], 400, "a vertex is out of range");
    BREAK(uint8_t, set->indices[set->index_count - 1], 64, "an index is out of range");
    BREAK(float, set->bounds[1].cone_cutoff, NAN, "not finite");

    const ingot_gltf *gltf = ingot_gltf_convert(model, "tube.glb", NULL, NULL);
    assert_non_null(ingot_report_find(&gltf->report, "meshlets-dropped"));
    ingot_gltf_free(gltf);
    ingot_free(model);
}

// Such a file has next to no plain data, so the bound on overlap must count what it unpacks to.
TEST(a_compressed_artifact_holds_them_too) {
    const ingot_model *model =
        replace_model(load_tube(60, 1, NULL), (ingot_process_options){.quantize = true, .meshlets = true});
    test_bytes bytes = {0};
    assert_true(ingot_write_artifact(model, &(ingot_artifact_options){.compress = true}, sink_into(&bytes), NULL));
    const ingot_model *opened = load_memory(bytes.data, bytes.size, NULL);
    assert_int_equal(ingot_model_hash(opened), ingot_model_hash(model));
    ingot_free(opened);
    ingot_free(model);
    free(bytes.data);
}

TEST(bad_options_and_failures_give_errors) {
    const ingot_model *model = load_tube(12, 1, NULL);
    ingot_error error;
    assert_null(ingot_process(model, &(ingot_process_options){.meshlets = true, .meshlet_vertices = 256}, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "meshlet_vertices");
    assert_null(ingot_process(model, &(ingot_process_options){.meshlets = true, .meshlet_triangles = 126}, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "multiple of 4");
    assert_processing_fails_cleanly(model, (ingot_process_options){.meshlets = true});
    ingot_free(model);
}

// The fixture is the artifact of a model with meshlets, so this test suits a build that cannot make any.
TEST(without_meshoptimizer_they_stay_or_are_dropped_with_a_warning) {
    const ingot_model *source = load_file(SOURCE_DIR "/tests/artifact/fixtures/meshlets.ingot", NULL);
    const ingot_model *model = process_model(source, (ingot_process_options){.reduce_keys = true});
    assert_true(model->meshlet_set_count > 0);
    check_meshlets(model);
    model = replace_model(model, (ingot_process_options){.space = &(ingot_space){.unit_scale = 2}});
    assert_int_equal(model->meshlet_set_count, INGOT_HAVE_MESHOPT ? source->meshlet_set_count : 0);
    assert_int_equal(ingot_report_find(&model->report, "meshlets-dropped") == NULL, INGOT_HAVE_MESHOPT);
    ingot_error error;
    ingot_free(ingot_process(source, &(ingot_process_options){.meshlets = true}, &error));
    assert_int_equal(error.code, INGOT_HAVE_MESHOPT ? INGOT_OK : INGOT_ERROR_UNSUPPORTED);
    ingot_free(model);
    ingot_free(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshlets_are_full_and_cull_only_what_faces_away_at_any_scale),
        cmocka_unit_test(any_size_suits_triangles_that_coincide_or_have_no_area),
        cmocka_unit_test(every_step_leaves_them_right),
        cmocka_unit_test(an_artifact_holds_them_and_checks_them_and_gltf_says_that_it_cannot),
        cmocka_unit_test(a_compressed_artifact_holds_them_too),
        cmocka_unit_test(bad_options_and_failures_give_errors),
    };
    const struct CMUnitTest any_build[] = {
        cmocka_unit_test(without_meshoptimizer_they_stay_or_are_dropped_with_a_warning)};
    return cmocka_run_group_tests(any_build, NULL, NULL) +
           (INGOT_HAVE_MESHOPT ? cmocka_run_group_tests(tests, NULL, NULL) : 0);
}
