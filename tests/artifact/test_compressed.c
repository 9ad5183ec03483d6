// Format 2: the same model from fewer bytes, in every release, and nothing worse than an error from any other bytes.
//
// fixtures/terrain.glb has a skinned grid with a normal map, mirrored UVs and a collapsed triangle; an instanced one
// with a dense and a sparse morph target; a quantized one with normals of its own; and a clip. Only the third has
// normals.
#include "artifact/packed_records.h"
#include "artifact/pieces.h"
#include "artifact_testing.h"
#include "codec/triangle_lists.h"
#include "support/hosts.h"
#include "support/processing.h"

static const ingot_load_options one_thread = {.host.thread_count = 1};

// These are never compiled again. If one fails, a decoder or a generator has changed its bits, and users' files would
// open as other models.
static const struct {
    const char *path;
    uint64_t hash;
} pinned[] = {{FIXTURES "terrain-flat.ingot", 0x464ad4293f80bc4a},
              {FIXTURES "terrain-smooth.ingot", 0x5198ac3dffa3aa3b},
              {FIXTURES "terrain-shipped.ingot", 0x6fb0aca252931111},
              {FIXTURES "terrain-fine.ingot", 0xd96156917f8f29e4}};

typedef struct piece_census {
    uint32_t methods, forms;  // A bit for each.
    uint64_t bytes[PIECE_METHOD_COUNT];
} piece_census;

static void count_pieces(piece_census *census, test_bytes bytes) {
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    artifact file;
    assert_true(ingot__artifact_open(work, &file, (const uint8_t *)bytes.data, bytes.size));
    assert_true(ingot__unpack_records(work, &file));
    const section *rows = ingot__artifact_section(&file, SECTION_PIECES);
    for (size_t i = 0; i < rows->entry.count; i++) {
        piece_entry entry;
        memcpy(&entry, rows->bytes + i * sizeof entry, sizeof entry);
        census->methods |= 1U << entry.method;
        census->forms |= 1U << entry.format.form;
        census->bytes[entry.method] += entry.size;
    }
    ingot__job_finish(work);
}

// Takes the model.
static piece_census assert_comes_back(const ingot_model *model) {
    test_bytes bytes = write_compressed(model, (ingot_host){.thread_count = 3});
    piece_census census = {0};
    count_pieces(&census, bytes);
    for (int variant = 0; variant < 2; variant++) {
        ingot_load_options options = {.map_files = variant, .host = {.portable = variant, .thread_count = 3}};
        const ingot_model *opened = load_memory(bytes.data, bytes.size, &options);
        assert_int_equal(opened->identity->format_version, 2);
        assert_int_equal(ingot_model_hash(opened), ingot_model_hash(model));
        test_bytes again = write_compressed(opened, (ingot_host){.thread_count = 1, .portable = variant});
        assert_int_equal(again.size, bytes.size);
        assert_memory_equal(again.data, bytes.data, bytes.size);
        free(again.data);
        ingot_free(opened);
    }
    free(bytes.data);
    ingot_free(model);
    return census;
}

TEST(the_fixtures_open_as_they_did_and_use_all_of_the_format) {
    piece_census census = {0};
    for (size_t i = 0; i < 2 * COUNT_OF(pinned); i++) {
        test_bytes bytes = read_whole_file(pinned[i / 2].path);
        const ingot_model *model = load_memory(bytes.data, bytes.size, &(ingot_load_options){.host.portable = i % 2});
        assert_int_equal(ingot_model_hash(model), pinned[i / 2].hash);
        count_pieces(&census, bytes);
        if (i % 2) assert_comes_back(model);
        if (i % 2 == 0) ingot_free(model);
        free(bytes.data);
    }
    assert_int_equal(census.methods, (1U << PIECE_METHOD_COUNT) - 1);
    assert_int_equal(census.forms, (1U << ELEMENT_FORM_COUNT) - 1);
}

TEST(any_model_comes_back) {
    assert_comes_back(load_everything());
    assert_comes_back(load_document(&(test_document){0}, "'extras':0", NULL));
    ingot_load_options converted = {
        .space = {INGOT_AXIS_NEGATIVE_X, .unit_scale = 3, .origin = {1, 2, 3}, .uv_origin_bottom_left = true},
        .max_joints_per_draw = 3,
        .keep_accessors = true};
    assert_comes_back(load_file(FIXTURES "terrain.glb", &converted));

    const ingot_model *model = load_file(FIXTURES "terrain.glb", NULL);
    test_bytes bytes = write_compressed(model, one_thread.host);
    const ingot_model *opened = load_memory(bytes.data, bytes.size, NULL);
    assert_same_bytes(dump_of(opened), dump_of(model));
    ingot_free(opened);
    ingot_free(model);
    free(bytes.data);
}

// A bumpy square of `side` by `side` vertices, with UVs and without normals.
static const ingot_model *load_hills(size_t side, const ingot_load_options *options) {
    float *positions = malloc(side * side * 5 * sizeof *positions), *uvs = positions + side * side * 3;
    uint32_t *indices = malloc(side * side * 6 * sizeof *indices), *next = indices, row = (uint32_t)side;
    uint64_t seed = 1;
    for (size_t i = 0; i < side * side; i++) {
        size_t column = i % side, line = i / side;
        float x = (float)column / 7, y = (float)line / 7;
        memcpy(positions + 3 * i, (float[]){x, y, random_between(&seed, 0, 0.1F)}, 12);
        memcpy(uvs + 2 * i, (float[]){x, y}, 8);
        uint32_t a = (uint32_t)i;
        if (column + 1 == side || line + 1 == side) continue;
        next = (uint32_t *)memcpy(next, (uint32_t[]){a, a + 1, a + row, a + 1, a + row + 1, a + row}, 24) + 6;
    }
    test_document doc = {0};
    add_accessor(&doc, "VEC3", INGOT_FLOAT, positions, side * side * 12, "");
    add_accessor(&doc, "VEC2", INGOT_FLOAT, uvs, side * side * 8, "");
    add_accessor(&doc, "SCALAR", INGOT_UINT32, indices, (size_t)(next - indices) * sizeof *indices, "");
    free(positions);
    free(indices);
    return load_document(&doc, "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'indices':2}]}]",
                         options);
}

static void assert_next_to_nothing(const piece_census *census, piece_method method) {
    assert_in_range(census->bytes[method], 1, 200);
}

TEST(what_was_generated_is_not_stored) {
    piece_census flat = assert_comes_back(load_hills(24, &(ingot_load_options){.tangents = INGOT_TANGENTS_ALWAYS}));
    assert_next_to_nothing(&flat, PIECE_OF_FLAT_NORMALS);
    assert_next_to_nothing(&flat, PIECE_OF_TANGENTS);
    assert_in_range(flat.bytes[PIECE_OF_COPIES], 1, 24 * 24 * 20);

    ingot_load_options creased = {.smooth_normals = true, .crease_angle_is_set = true, .crease_angle = 0.5F};
    piece_census smooth = assert_comes_back(load_hills(24, &creased));
    assert_next_to_nothing(&smooth, PIECE_OF_SMOOTH_NORMALS);

    for (int is_reversed = 0; is_reversed < 2; is_reversed++) {
        const ingot_model *source = load_hills(24, &(ingot_load_options){.space.reverse_winding = is_reversed});
        piece_census rounded = assert_comes_back(process_model(source, (ingot_process_options){.quantize = true}));
        assert_next_to_nothing(&rounded, PIECE_OF_FLAT_NORMALS);
        ingot_free(source);
    }
}

TEST(long_arrays_and_sections_are_cut_for_threads) {
    const ingot_model *source = load_hills(230, &(ingot_load_options){.smooth_normals = true});
    ingot_model model = *source;
    static ingot_variant variants[9000];
    for (size_t i = 0; i < COUNT_OF(variants); i++) variants[i] = (ingot_variant){i % 7 ? "a" : "b", "", ""};
    model.variants = variants;
    model.variant_count = COUNT_OF(variants);
    job_root root;
    size_t size;
    const uint8_t *bytes = ingot__write_artifact(ingot__job_start(&root, NULL, NULL),
                                                 &(artifact_request){.model = &model, .compress = true}, &size);
    const ingot_model *opened = load_memory(bytes, size, &(ingot_load_options){.host.thread_count = 3});
    assert_int_equal(ingot_model_hash(opened), ingot_model_hash(&model));
    ingot__job_finish(&root.main);
    ingot_free(opened);
    ingot_free(source);
}

// Few values, so that edges repeat, triangles collapse, and the stream restarts.
TEST(any_triangles_come_back_with_their_first_corners) {
    enum {
        COUNT = 900
    };
    static uint32_t indices[COUNT], room[COUNT];
    static uint8_t bytes[8 * COUNT];
    uint64_t seed = 3;
    for (uint32_t round = 0; round < 200; round++) {
        for (uint32_t i = 0; i < COUNT; i++) {
            uint32_t value = (uint32_t)(random_next(&seed) % (3 + round % 40));
            indices[i] = round % 3 == 0 ? value - 1 : round % 3 == 1 ? value + i / 4 : value * 0x7654321;
        }
        uint8_t *end = ingot__encode_triangle_list(bytes, indices, COUNT, room);
        assert_in_range(end - bytes, 1, triangle_list_bound(COUNT));
        column_reader in = {bytes, end, round % 2 && ingot__use_vectors(false)};
        assert_true(ingot__decode_triangle_list(&in, room, COUNT, 0) && in.next == end);
        assert_memory_equal(room, indices, sizeof indices);
    }
}

TEST(damage_is_named_and_limits_hold) {
    test_bytes bytes = read_whole_file(pinned[0].path);
    ingot_error error;
    for (size_t at = sizeof(artifact_header); at < bytes.size; at += 23) {
        bytes.data[at] ^= 0x40;
        assert_null(try_load_memory(bytes.data, bytes.size, &one_thread, &error));
        assert_int_equal(error.code, INGOT_ERROR_ALTERED);
        bytes.data[at] ^= 0x40;
    }
    assert_null(try_load_memory(bytes.data, bytes.size, &(ingot_load_options){.limits.decoded_values = 999}, &error));
    assert_contains(error.message, "decoded_values");
    assert_null(try_load_memory(bytes.data, bytes.size, &(ingot_load_options){.limits.vertices = 99}, &error));
    assert_contains(error.message, "vertices");
    free(bytes.data);
}

// With the checksums put right, whatever opens must be sound, and the same with and without the vector kernels.
TEST(survives_forgery) {
    size_t opened = 0, refused = 0;
    uint64_t seed = 6;
    for (size_t i = 0; i < COUNT_OF(pinned); i++) {
        test_bytes bytes = read_whole_file(pinned[i].path);
        char *forged = malloc(bytes.size);
        for (size_t at = sizeof(artifact_header); at < bytes.size; at += 1 + random_next(&seed) % THRESHOLD(40, 160)) {
            static const uint8_t steps[] = {1, 0xff, 4, 0x80};
            memcpy(forged, bytes.data, bytes.size);
            forged[at] = (char)(forged[at] + steps[random_next(&seed) % COUNT_OF(steps)]);
            if (!seal(forged)) continue;
            ingot_error error;
            ingot_load_options options = {.host.thread_count = 1, .limits.memory = 16 << 20};
            const ingot_model *model = try_load_memory(forged, bytes.size, &options, &error);
            if (!model && error.code != INGOT_ERROR_LIMIT) assert_int_equal(error.code, INGOT_ERROR_INVALID);
            *(model ? &opened : &refused) += 1;
            if (!model) continue;
            options.host.portable = true;
            const ingot_model *same = try_load_memory(forged, bytes.size, &options, &error);
            assert_true(same && ingot_model_hash(same) == ingot_model_hash(model));
            ingot_free(same);
            ingot_free(model);
        }
        free(forged);
        free(bytes.data);
    }
    assert_true(opened > 50 && refused > 50);
}

TEST(writing_can_run_out_of_memory_or_be_cancelled) {
    const ingot_model *model = load_file(FIXTURES "terrain.glb", NULL);
    for (int cancels = 0; cancels < 2; cancels++) {
        bool is_written = false;
        for (uint64_t step = 1; !is_written; step += THRESHOLD(1, 7)) {
            call_counter failing = {.first_failure = step, .last_failure = UINT64_MAX}, never = {0};
            ingot_artifact_options options = {{counting_allocator(cancels ? &never : &failing), .thread_count = 1},
                                              .compress = true};
            if (cancels) options.host.progress = counting_progress(&failing);
            test_bytes bytes = {0};
            ingot_error error;
            is_written = ingot_write_artifact(model, &options, sink_into(&bytes), &error);
            assert_int_equal(error.code, is_written ? INGOT_OK : cancels ? INGOT_ERROR_CANCELLED : INGOT_ERROR_MEMORY);
            assert_true(is_written == (bytes.size > 0) && failing.held == 0 && never.held == 0);
            free(bytes.data);
        }
    }
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_fixtures_open_as_they_did_and_use_all_of_the_format),
                                       cmocka_unit_test(any_model_comes_back),
                                       cmocka_unit_test(what_was_generated_is_not_stored),
                                       cmocka_unit_test(long_arrays_and_sections_are_cut_for_threads),
                                       cmocka_unit_test(any_triangles_come_back_with_their_first_corners),
                                       cmocka_unit_test(damage_is_named_and_limits_hold),
                                       cmocka_unit_test(survives_forgery),
                                       cmocka_unit_test(writing_can_run_out_of_memory_or_be_cancelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
