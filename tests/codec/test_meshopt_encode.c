// The meshopt encoders against meshoptimizer's decoders, and the search for exact forms.
#include "base/vector.h"
#include "codec/exact_form.h"
#include "codec/meshopt_encode.h"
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

#if INGOT_HAVE_MESHOPT

// Returns the decoded elements, and leaves the encoded size in the stream.
static void *encode_and_decode(job *work, meshopt_stream *stream) {
    uint8_t *encoded = malloc((size_t)ingot__meshopt_bound(stream));
    void *decoded = arena_allocate(&work->scratch, stream->count, stream->stride);
    stream->size = ingot__meshopt_encode(encoded, stream);
    stream->data = encoded;
    assert_true(ingot__meshopt_decode(work, decoded, stream, WHOLE_FILE));
    free(encoded);
    return decoded;
}

TEST(attributes_of_any_shape_decode) {
    uint64_t seed = 1;
    static uint8_t bytes[256 * 600];
    for (uint32_t round = 0; round < 200; round++) {
        uint32_t stride = 4 + 4 * (round % 64), count = 1 + (uint32_t)(random_next(&seed) % 600);
        for (size_t i = 0; i < (size_t)stride * count; i++)
            bytes[i] = (uint8_t)(random_next(&seed) % (1U << round % 9));
        meshopt_stream stream = {bytes, .count = count, .stride = stride};
        assert_memory_equal(encode_and_decode(*state, &stream), bytes, (size_t)stride * count);
    }
}

TEST(indices_decode_and_triangles_only_turn) {
    uint64_t seed = 2;
    uint32_t indices[900];
    for (uint32_t round = 0; round < 400; round++) {
        // New vertices, recent ones and far ones, with restarts and degenerate triangles.
        for (uint32_t i = 0, next = 0; i < COUNT_OF(indices); i++) {
            uint32_t choice = (uint32_t)(random_next(&seed) % 100),
                     back = (uint32_t)(random_next(&seed) % (2 + round % 40));
            if (i % 150 == 0) next = 0;
            indices[i] = choice < 25 || i % 150 < 3 ? next++
                         : choice < 97              ? next - MIN(next, back)
                                                    : choice << round % 23;
        }
        meshopt_stream sequence = {(const uint8_t *)indices, 0, COUNT_OF(indices), 4, .mode = MESHOPT_INDICES},
                       triangles = sequence;
        assert_memory_equal(encode_and_decode(*state, &sequence), indices, sizeof indices);
        triangles.mode = MESHOPT_TRIANGLES;
        const uint32_t *decoded = encode_and_decode(*state, &triangles);
        for (size_t i = 0; i < COUNT_OF(indices); i += 3) {
            bool is_turned = false;
            for (size_t k = 0; k < 3; k++)
                is_turned |= decoded[i] == indices[i + k] && decoded[i + 1] == indices[i + (k + 1) % 3] &&
                             decoded[i + 2] == indices[i + (k + 2) % 3];
            assert_true(is_turned);
        }
    }
}

// The first triangle comes again, turned, and the decoder gives it as one that starts a new primitive.
TEST(decoded_triangles_encode_to_the_same_size) {
    const uint32_t indices[] = {0, 1, 2, 1, 0, 3, 1, 0, 4, 0, 2, 1, 1, 2, 0, 2, 1, 5, 5, 1, 6};
    meshopt_stream first = {(const uint8_t *)indices, 0, COUNT_OF(indices), 4, .mode = MESHOPT_TRIANGLES},
                   second = first;
    second.data = encode_and_decode(*state, &first);
    (void)encode_and_decode(*state, &second);
    assert_int_equal(second.size, first.size);
}

TEST(a_strip_takes_a_byte_for_each_triangle) {
    uint16_t indices[600];
    for (uint16_t t = 0; t < 200; t++) {
        uint16_t first = t % 100, odd = t % 2;
        memcpy(indices + 3 * (size_t)t,
               (uint16_t[]){(uint16_t)(first + odd), (uint16_t)(first + 1 - odd), (uint16_t)(first + 2)}, 6);
    }
    meshopt_stream stream = {(const uint8_t *)indices, 0, 600, 2, .mode = MESHOPT_TRIANGLES};
    encode_and_decode(*state, &stream);
    assert_int_equal(stream.size, 1 + 200 + 1 + 16);  // The header, the codes, a restart and the table.
}

#endif

static stored_array form_of(void **state, const float *values, uint32_t count, uint32_t width, uint32_t forms) {
    stored_array stored;
    assert_true(ingot__find_exact_form(*state, &stored, values, count, width, forms));
    return stored;
}

TEST(snapped_values_are_found_again) {
    uint64_t seed = 3;
    static ingot_vec3 directions[2000];
    static ingot_quat rotations[COUNT_OF(directions)];
    for (uint32_t bits = 4; bits <= 14; bits++) {
        for (size_t i = 0; i < COUNT_OF(directions); i++) {
            float v[4];
            for (size_t k = 0; k < 4; k++) v[k] = random_between(&seed, -1, 1);
            directions[i] = vec3_normalize((ingot_vec3){v[0], v[1], i % 9 ? v[2] : 0}, (ingot_vec3){1, 0, 0});
            rotations[i] = ingot__quat_normalize((ingot_quat){v[0], v[1], v[2], i % 9 ? v[3] : v[0]});
            ingot__snap_directions((float *)&directions[i], 1, 3, bits, false);
            ingot__snap_rotation((float *)&rotations[i], bits);
        }
        stored_array stored = form_of(state, (const float *)directions, COUNT_OF(directions), 3, FORM_OCTAHEDRAL);
        assert_int_equal(stored.filter, MESHOPT_FILTER_OCTAHEDRAL);
        assert_int_equal(stored.stride, bits > 8 ? 8 : 4);
        stored = form_of(state, (const float *)rotations, COUNT_OF(rotations), 4, FORM_QUATERNION);
        assert_int_equal(stored.filter, MESHOPT_FILTER_QUATERNION);
    }
}

TEST(only_an_exact_form_is_taken) {
    const uint32_t forms = FORM_UNORM8 | FORM_INT16 | FORM_EXPONENTIAL | FORM_PADDED;
    assert_memory_equal(form_of(state, FLOATS(0, 1, 51 / 255.0F), 1, 3, forms).data, "\0\xff\x33", 4);
    assert_int_equal(form_of(state, FLOATS(-3, 7, 300), 1, 3, forms).stride, 8);
    assert_list(form_of(state, FLOATS(-0.75F, 0, 4), 1, 3, forms).data, 3, 0xfefffffd, 0xfe000000, 0xfe000010);
    const float *const inexact[] = {FLOATS(0.1F, 7, 0), FLOATS(1e-40F, 0, 0), FLOATS(1e38F, 0, 0)};
    for (size_t i = 0; i < COUNT_OF(inexact); i++)
        assert_ptr_equal(form_of(state, inexact[i], 1, 3, forms).data, inexact[i]);
    assert_int_equal(form_of(state, FLOATS(0.28F, 0.9600001F, 0), 1, 3, FORM_OCTAHEDRAL | FORM_UNIT_SNORM).type,
                     INGOT_FLOAT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
#if INGOT_HAVE_MESHOPT
        cmocka_unit_test(attributes_of_any_shape_decode),
        cmocka_unit_test(indices_decode_and_triangles_only_turn),
        cmocka_unit_test(decoded_triangles_encode_to_the_same_size),
        cmocka_unit_test(a_strip_takes_a_byte_for_each_triangle),
#endif
        cmocka_unit_test(snapped_values_are_found_again),
        cmocka_unit_test(only_an_exact_form_is_taken),
    };
    return cmocka_run_group_tests(tests, start_job, finish_job);
}
