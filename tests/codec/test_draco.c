#include "codec/codec_testing.h"
#include "codec/mesh_codecs.h"

enum {
    POSITION,
    NORMAL,
    COLOR,
    IDENTIFIER,
    UV,
    ATTRIBUTE_COUNT
};

// Decodes one attribute within 64 MiB, and returns the outcome.
static ingot_error try_stream(const void *data, size_t size, uint32_t unique_id) {
    test_bytes copy = copy_exactly(data, size);
    ingot_error error;
    job_root root;
    job *work = ingot__job_start(&root, NULL, &error);
    root.heap.limit = 64 << 20;
    draco_mesh mesh = {.attributes = &(draco_attribute){.unique_id = unique_id}, .attribute_count = 1};
    bool is_decoded = ingot__draco_decode(work, &mesh, (const uint8_t *)copy.data, size, AT("/bufferViews/#", 3));
    assert_int_equal(is_decoded, error.code == INGOT_OK);
    ingot__job_finish(work);
    free(copy.data);
    return error;
}

TEST(a_stream_is_measured_without_decoding) {
    static const struct {
        const char *name;
        draco_size size;
    } cases[] = {{"edgebreaker", {25, 96}}, {"metadata", {25, 96}}, {"valence", {625, 3456}},
                 {"sequential", {25, 96}},  {"points", {25, 0}},    {"points_tree", {25, 0}}};
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_bytes file = read_draco_fixture(cases[i].name);
        draco_size size;
        assert_true(ingot__draco_measure(work, &size, (const uint8_t *)file.data, file.size, WHOLE_FILE));
        assert_int_equal(size.vertex_count, cases[i].size.vertex_count);
        assert_int_equal(size.index_count, cases[i].size.index_count);
        free(file.data);
    }
    ingot__job_finish(work);
}

static void check_vertices(const draco_attribute *attributes, uint32_t side) {
    uint32_t sum = 0;
    for (size_t i = 0; i < (size_t)side * side; i++) {
        const uint8_t *color = (const uint8_t *)attributes[COLOR].values.data + 4 * i;
        double x = color[0], y = color[1];
        assert_memory_equal(color + 2, "\x07\xff", 2);
        assert_floats((const ingot_vec3 *)attributes[POSITION].values.data + i, 2e-3, x, y, 0);
        assert_floats((const ingot_vec3 *)attributes[NORMAL].values.data + i, 5e-3, 0, 0, 1);
        assert_floats((const ingot_vec2 *)attributes[UV].values.data + i, 3e-4, x / (side - 1), y / (side - 1));
        assert_int_equal(((const uint32_t *)attributes[IDENTIFIER].values.data)[i], 100 * color[1] + color[0]);
        sum += color[1] * side + color[0];
    }
    assert_int_equal(sum, side * side * (side * side - 1) / 2);
}

static void check_triangles(const draco_mesh *mesh) {
    const ingot_vec3 *positions = mesh->attributes[POSITION].values.data;
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        ingot_vec3 a = positions[mesh->indices[i]], b = positions[mesh->indices[i + 1]],
                   c = positions[mesh->indices[i + 2]];
        assert_near((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x), 1, 0.01);
    }
}

static void check_grid(const char *name, uint32_t side, bool has_triangles) {
    test_bytes file = read_draco_fixture(name);
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    draco_attribute attributes[ATTRIBUTE_COUNT];
    for (uint32_t i = 0; i < ATTRIBUTE_COUNT; i++) attributes[i].unique_id = i;
    draco_mesh mesh = {.attributes = attributes, .attribute_count = ATTRIBUTE_COUNT};
    if (!ingot__draco_decode(work, &mesh, (const uint8_t *)file.data, file.size, WHOLE_FILE)) {
        fail_msg("%s: %s", name, work->error->message);
    }
    assert_int_equal(mesh.vertex_count, side * side);
    assert_int_equal(mesh.index_count, has_triangles ? 6 * (side - 1) * (side - 1) : 0);
    assert_int_equal(mesh.indices != NULL, has_triangles);
    assert_int_equal(attributes[COLOR].values.component_type, INGOT_UINT8);
    assert_int_equal(attributes[COLOR].values.component_count, 4);
    assert_true(attributes[COLOR].values.normalized);
    assert_int_equal(attributes[IDENTIFIER].values.component_type, INGOT_UINT32);
    assert_int_equal(attributes[UV].values.count, side * side);
    check_vertices(attributes, side);
    if (mesh.indices) check_triangles(&mesh);
    ingot__job_finish(work);
    free(file.data);
}

TEST(every_method_decodes) {
    check_grid("edgebreaker", 5, true);
    check_grid("valence", 25, true);
    check_grid("sequential", 5, true);
    check_grid("metadata", 5, true);
    check_grid("points", 5, false);
    check_grid("points_tree", 5, false);
}

TEST(an_attribute_that_cannot_be_given_is_an_error) {
    test_bytes file = read_draco_fixture("negative");
    ingot_error error = try_stream(file.data, file.size, 9);
    assert_error(error, INGOT_ERROR_INVALID, "attribute 9 of the Draco stream is not there");
    assert_string_equal(error.location, "/bufferViews/3");
    error = try_stream(file.data, file.size, IDENTIFIER);
    assert_error(error, INGOT_ERROR_INVALID, "negative");
    free(file.data);
}

TEST(a_stream_cut_anywhere_is_refused) {
    static const char *const names[] = {"edgebreaker", "metadata", "sequential", "points", "points_tree"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        test_bytes file = read_draco_fixture(names[i]);
        for (size_t size = 0; size < file.size; size++) {
            assert_int_equal(try_stream(file.data, size, POSITION).code, INGOT_ERROR_INVALID);
        }
        free(file.data);
    }
}

#define TRY_TEXT(text) try_stream(text, sizeof(text) - 1, POSITION)
#define HALF_A_BILLION "\x80\x80\x80\x80\x02"

TEST(vast_counts_are_refused_before_they_are_allocated) {
    ingot_error error = TRY_TEXT("DRACO\2\2\1\1\0\0\2\3" HALF_A_BILLION "\0" HALF_A_BILLION "\0");
    assert_error(error, INGOT_ERROR_LIMIT, "memory");
    // The standard traversal takes a bit or more for each face.
    error = TRY_TEXT("DRACO\2\2\1\1\0\0\0\3" HALF_A_BILLION "\0" HALF_A_BILLION "\0");
    assert_error(error, INGOT_ERROR_INVALID, "declares more than it can hold");
    // A million points, with one attribute of 255 quantized floats.
    error = TRY_TEXT("DRACO\2\3\0\0\0\0\0\0\x10\0\1\1\4\x09\xff\0\0\2\xfe");
    assert_error(error, INGOT_ERROR_LIMIT, "memory");
    // One point, of which the tree then has four billion.
    error = TRY_TEXT("DRACO\2\3\0\1\0\0\1\0\0\0\1\1\4\2\1\0\0\0\0\0\0\0\xff\xff\xff\xff");
    assert_error(error, INGOT_ERROR_INVALID, "wrong point count");
    // A million points, in a tree of 255 dimensions.
    error = TRY_TEXT("DRACO\2\3\0\1\0\0\0\0\x10\0\1\1\4\2\xff\0\0\0\x08\0\0\0\0\0\x10\0");
    assert_error(error, INGOT_ERROR_LIMIT, "memory");
    error = TRY_TEXT("DRACO\2\2\1\1\0\x80\0\0" HALF_A_BILLION "\0\0" HALF_A_BILLION);
    assert_error(error, INGOT_ERROR_INVALID, "cut short");
}

TEST(a_vast_count_of_uv_flags_is_refused) {
    enum {
        FLAG_COUNT = 0x127
    };
    test_bytes file = read_draco_fixture("edgebreaker");
    assert_int_equal(file.data[FLAG_COUNT], 23);
    file.data[FLAG_COUNT + 3] = 0x7f;
    ingot_error error = try_stream(file.data, file.size, UV);
    assert_error(error, INGOT_ERROR_INVALID, "texture coordinate prediction");
    free(file.data);
}

TEST(other_versions_are_refused_by_number) {
    ingot_error error = TRY_TEXT("DRACO\1\3\1\1\0\0\0");
    assert_error(error, INGOT_ERROR_VERSION, "version 1.3, not 2.2");
    error = TRY_TEXT("DRACO\2\2\2\1\0\0\0");
    assert_error(error, INGOT_ERROR_INVALID, "unknown geometry type");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_is_measured_without_decoding),
        cmocka_unit_test(every_method_decodes),
        cmocka_unit_test(an_attribute_that_cannot_be_given_is_an_error),
        cmocka_unit_test(a_stream_cut_anywhere_is_refused),
        cmocka_unit_test(vast_counts_are_refused_before_they_are_allocated),
        cmocka_unit_test(a_vast_count_of_uv_flags_is_refused),
        cmocka_unit_test(other_versions_are_refused_by_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
