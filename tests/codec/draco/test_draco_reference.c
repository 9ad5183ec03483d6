// Holds the Draco decoder equal to libdraco, bit for bit, on streams that libdraco's encoder writes.
// Given the paths of .drc files, it compares those instead.
#include "codec/codec_testing.h"
#include "codec/draco/attributes.h"
#include "codec/draco/seeded_mesh.h"
#include "support/seeds.h"

static const libdraco_settings USUAL = {.speed = 3,
                                        .method = LIBDRACO_CHOOSES,
                                        .edgebreaker_coding = LIBDRACO_CHOOSES,
                                        .symbol_scheme = LIBDRACO_CHOOSES,
                                        .symbol_level = LIBDRACO_CHOOSES,
                                        .splits_on_seams = LIBDRACO_CHOOSES,
                                        .compresses_attributes = true};

static bool can_gltf_hold(const libdraco_attribute *attribute) {
    size_t count = (size_t)attribute->value_count * attribute->component_count;
    for (size_t i = 0; attribute->data_type == DRACO_INT32 && i < count; i++) {
        if (load_u32(attribute->values + 4 * i) >> 31) return false;
    }
    return attribute->value_size <= 4 * attribute->component_count;
}

// Asks for the attributes whose bits are set in `wanted`.
static void expect_mesh(const libdraco_mesh *expected, test_bytes stream, ingot_host host, uint64_t wanted,
                        const char *name) {
    draco_attribute attributes[LIBDRACO_MOST_ATTRIBUTES];
    const libdraco_attribute *sources[LIBDRACO_MOST_ATTRIBUTES];
    draco_mesh mesh = {.attributes = attributes};
    for (uint32_t i = 0; i < expected->attribute_count; i++) {
        if (!(wanted >> i & 1) || !can_gltf_hold(&expected->attributes[i])) continue;
        sources[mesh.attribute_count] = &expected->attributes[i];
        attributes[mesh.attribute_count++].unique_id = expected->attributes[i].unique_id;
    }
    job_root root;
    job *work = ingot__job_start(&root, &host, NULL);
    if (!ingot__draco_decode(work, &mesh, (const uint8_t *)stream.data, stream.size, WHOLE_FILE)) {
        fail_msg("%s: %s", name, work->error->message);
    }
    if (mesh.vertex_count != expected->point_count || mesh.index_count != 3 * expected->face_count ||
        !mesh.indices != !expected->indices ||
        (mesh.indices && memcmp(mesh.indices, expected->indices, sizeof(uint32_t) * mesh.index_count) != 0)) {
        fail_msg("%s: the faces differ", name);
    }
    for (size_t i = 0; i < mesh.attribute_count; i++) {
        const ingot_accessor *values = &attributes[i].values;
        if (values->component_count != sources[i]->component_count || values->normalized != sources[i]->is_normalized ||
            memcmp(values->data, sources[i]->values, (size_t)mesh.vertex_count * sources[i]->value_size) != 0) {
            fail_msg("%s: attribute %u differs", name, (unsigned)sources[i]->unique_id);
        }
    }
    ingot__job_finish(work);
}

// Frees the stream. False if there is none or libdraco refuses it, as it does some of its own encoder's.
static bool compare_stream(test_bytes stream, const char *label, uint32_t number) {
    char name[1024];
    (void)snprintf(name, sizeof name, "%s-%u", label, (unsigned)number);
    libdraco_mesh expected;
    bool is_decoded = stream.data && libdraco_decode(&expected, (const uint8_t *)stream.data, stream.size);
    if (is_decoded) {
        if (number < 100) keep_as_seed(stream.data, stream.size);
        expect_mesh(&expected, stream, (ingot_host){.thread_count = 1}, UINT64_MAX, name);
        expect_mesh(&expected, stream, (ingot_host){.thread_count = 3, .portable = true},
                    number % 2 ? number / 2 : UINT64_MAX, name);
        libdraco_free(&expected);
    }
    free(stream.data);
    return is_decoded;
}

// Frees the mesh.
static test_bytes encode(libdraco_mesh *mesh, libdraco_settings settings) {
    test_bytes stream = {0};
    stream.data = (char *)libdraco_encode(&stream.size, mesh, &settings);
    libdraco_free(mesh);
    return stream;
}

static void compare_seeded(const char *label, uint32_t count, uint32_t most_side, uint32_t most_attributes,
                           bool has_faces) {
    uint32_t compared = 0;
    for (uint32_t number = 0; number < count; number++) {
        uint64_t seed = (uint64_t)number << 32 | most_side;
        libdraco_mesh mesh = seeded_shape(&seed, 2 + roll(&seed, most_side - 1), has_faces);
        add_seeded_attributes(&seed, &mesh, most_attributes);
        compared += compare_stream(encode(&mesh, seeded_settings(&seed)), label, number);
    }
    print_message("%u of %u streams were written and read by libdraco\n", (unsigned)compared, (unsigned)count);
    assert_true(4 * compared >= 3 * count);
}

static void seeded_meshes_decode_alike(void **state) {
    (void)state;
    compare_seeded("small", 1500, 9, 4, true);
    compare_seeded("medium", 200, 40, 4, true);
    compare_seeded("large", 8, 150, 3, true);
    compare_seeded("many-attributes", 20, 12, LIBDRACO_MOST_ATTRIBUTES - 1, true);
}

static void seeded_point_clouds_decode_alike(void **state) {
    (void)state;
    compare_seeded("small-cloud", 400, 10, 3, false);
    compare_seeded("large-cloud", 60, 60, 3, false);
}

static void the_finest_quantization_decodes_alike(void **state) {
    (void)state;
    for (uint32_t number = 0; number < 24; number++) {
        uint64_t seed = number;
        libdraco_mesh mesh = seeded_shape(&seed, 6, true);
        mesh.attributes[0].quantization_bits = 19 + (int)number / 2;
        add_seeded_attribute(&seed, &mesh, LIBDRACO_NORMAL, DRACO_FLOAT, 3)->quantization_bits = 30 - (int)number / 2;
        libdraco_settings settings = USUAL;
        settings.compresses_attributes = false;
        assert_true(compare_stream(encode(&mesh, settings), "fine", number));
    }
}

// A sequential mesh stores an index in one byte, two, a varint or four, by its number of points.
static void indices_of_each_size_decode_alike(void **state) {
    (void)state;
    static const uint32_t POINT_COUNTS[] = {255, 256, 65535, 65536, (1 << 21) - 1, 1 << 21};
    for (uint32_t i = 0; i < COUNT_OF(POINT_COUNTS); i++) {
        uint32_t count = POINT_COUNTS[i], face_count = count / 3 + 1;
        libdraco_mesh mesh = {count, face_count, 1, calloc(face_count, 3 * sizeof(uint32_t)), {{0}}};
        for (uint32_t point = 0; mesh.indices && point < count; point++) mesh.indices[point] = count - 1 - point;
        mesh.attributes[0] = (libdraco_attribute){.data_type = DRACO_BOOL,
                                                  .component_count = 1,
                                                  .value_size = 1,
                                                  .values = calloc(1, 1),
                                                  .value_count = 1,
                                                  .value_of = calloc(count, sizeof(uint32_t))};
        libdraco_settings settings = USUAL;
        settings.method = 0;
        assert_true(compare_stream(encode(&mesh, settings), "indices", i));
    }
}

static void integer_normals_that_the_encoder_lost_become_zeros(void **state) {
    (void)state;
    uint64_t seed = 5;
    libdraco_mesh mesh = seeded_shape(&seed, 6, true), expected;
    add_seeded_attribute(&seed, &mesh, LIBDRACO_NORMAL, DRACO_INT8, 3);
    add_seeded_attribute(&seed, &mesh, LIBDRACO_UV, DRACO_FLOAT, 2);
    test_bytes stream = encode(&mesh, USUAL);
    assert_true(libdraco_decode(&expected, (const uint8_t *)stream.data, stream.size));
    memset(expected.attributes[1].values, 0, 3 * (size_t)expected.point_count);
    expect_mesh(&expected, stream, (ingot_host){0}, UINT64_MAX, "integer normals");
    libdraco_free(&expected);
    free(stream.data);
}

// More distinct symbols than 16 bits can number.
static void a_vast_alphabet_decodes_alike(void **state) {
    (void)state;
    uint64_t seed = 1;
    libdraco_mesh mesh = seeded_shape(&seed, 300, false);
    libdraco_attribute *added = add_seeded_attribute(&seed, &mesh, LIBDRACO_GENERIC, DRACO_UINT32, 1);
    added->predictor = -2;
    for (uint32_t point = 0; point < mesh.point_count; point++) {
        added->value_of[point] = point;
        memcpy(added->values + 4 * (size_t)point, &point, 4);
    }
    libdraco_settings settings = USUAL;
    settings.method = 0;
    settings.symbol_scheme = 1;
    assert_true(compare_stream(encode(&mesh, settings), "alphabet", 0));
}

// Where the last attribute's predictor, transform and "is compressed" byte are, in a stream that stores plain integers.
static char *find_predictor(test_bytes stream, int predictor, int transform) {
    for (char *at = stream.data + stream.size - 4; at > stream.data; at--) {
        if (at[0] == predictor && at[1] == transform && at[2] == 0 && at[3] == 2) return at;
    }
    return NULL;
}

// No encoder writes these any more. Each is made of its successor: the values are then nonsense, but the same nonsense.
static void retired_predictors_decode_alike(void **state) {
    (void)state;
    uint32_t compared[3] = {0};
    for (uint32_t number = 0; number < 300; number++) {
        static const int PREDICTORS[] = {DRACO_PARALLELOGRAM, DRACO_UV, DRACO_DIFFERENCE};
        uint64_t seed = number;
        uint32_t which = number % 3;
        libdraco_mesh mesh = seeded_shape(&seed, 7, true);
        add_seeded_attribute(&seed, &mesh, which == 2 ? LIBDRACO_NORMAL : LIBDRACO_UV, DRACO_FLOAT, which == 2 ? 3 : 2)
            ->predictor = PREDICTORS[which];
        libdraco_settings settings = USUAL;
        settings.compresses_attributes = false;
        test_bytes stream = encode(&mesh, settings);
        char *at = stream.data ? find_predictor(stream, PREDICTORS[which], which == 2 ? 3 : 1) : NULL;
        libdraco_mesh before;
        if (at && which == 0) at[0] = DRACO_ALL_PARALLELOGRAMS;
        if (at && which == 1 && libdraco_decode(&before, (const uint8_t *)stream.data, stream.size)) {
            // Its count of flags is a varint. That follows four bytes for each value, and precedes a short run of bits.
            at[0] = DRACO_UV_BY_FLOATS;
            char *count = at + 4, *range = stream.data + stream.size - 21;
            while (count < range && count + 6 + (uint8_t)count[5] != range) count += 4;
            uint32_t flags = load_u32(count);
            memcpy(count, (uint8_t[]){(uint8_t)(flags | 128), (uint8_t)(flags >> 7 | 128), 128, 0}, 4);
            libdraco_free(&before);
        }
        if (at && which == 2) {
            // Its transform has no second field before the closing number of bits.
            at[1] = 2;
            stream.data[stream.size - 5] = stream.data[stream.size - 1];
        }
        compared[which] += compare_stream(stream, "retired", number) && at;
    }
    for (size_t i = 0; i < COUNT_OF(compared); i++) assert_in_range(compared[i], 30, 100);
}

static void the_given_files_decode_alike(void **state) {
    uint32_t compared = 0;
    for (char **path = *state; *path; path++) {
        test_bytes stream = read_whole_file(*path);
        assert_non_null(stream.data);
        if (compare_stream(stream, *path, 0)) {
            compared++;
        } else {
            print_message("libdraco refuses %s\n", *path);
        }
    }
    print_message("%u streams are equal\n", (unsigned)compared);
    assert_true(compared > 0);
}

int main(int argument_count, char **arguments) {
    if (argument_count > 1) {
        const struct CMUnitTest files[] = {cmocka_unit_test_prestate(the_given_files_decode_alike, arguments + 1)};
        return cmocka_run_group_tests(files, NULL, NULL);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeded_meshes_decode_alike),
        cmocka_unit_test(seeded_point_clouds_decode_alike),
        cmocka_unit_test(the_finest_quantization_decodes_alike),
        cmocka_unit_test(indices_of_each_size_decode_alike),
        cmocka_unit_test(integer_normals_that_the_encoder_lost_become_zeros),
        cmocka_unit_test(a_vast_alphabet_decodes_alike),
        cmocka_unit_test(retired_predictors_decode_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
