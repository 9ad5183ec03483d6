#include "ingot/pack.h"

#include "base/checked.h"
#include "base/vector.h"
#include "support/testing.h"

#define FLOAT_ATTRIBUTE(name, semantic, set, width, data) \
    { name, data, INGOT_SEMANTIC_##semantic, set, INGOT_FLOAT, width, false }
#define LAYOUT(stride, ...)                                                                                           \
    (&(ingot_vertex_layout){(ingot_vertex_element[]){__VA_ARGS__}, COUNT_OF(((ingot_vertex_element[]){__VA_ARGS__})), \
                            stride})

static ingot_primitive primitive_of(const ingot_attribute *attributes, uint32_t count, uint32_t vertex_count) {
    return (ingot_primitive){.attributes = attributes, .attribute_count = count, .vertex_count = vertex_count};
}

// Packs one colour, and returns its first eight bytes; UINT64_MAX if it is refused.
static uint64_t pack_color(ingot_vertex_format format, bool clamp, ingot_vec4 color) {
    const ingot_attribute attribute = FLOAT_ATTRIBUTE("COLOR_0", COLOR, 0, 4, &color);
    ingot_primitive primitive = primitive_of(&attribute, 1, 1);
    uint8_t bytes[16] = {0};
    bool packed = ingot_pack_vertices(bytes, sizeof bytes, &primitive,
                                      LAYOUT(0, {INGOT_SEMANTIC_COLOR, .format = format, .clamp = clamp}), NULL);
    return packed ? load_u64(bytes) : UINT64_MAX;
}

TEST(each_format_has_its_known_bits) {
    const ingot_vec4 positive = {0, 0.5F, 1, 0.3F}, both = {-1, -0.5F, 1.0000001F, -1};
    assert_int_equal(pack_color(INGOT_FORMAT_FLOAT, false, both), 0xbf000000bf800000);
    assert_int_equal(pack_color(INGOT_FORMAT_HALF, false, both), 0xbc003c00b800bc00);
    assert_int_equal(pack_color(INGOT_FORMAT_UNORM8, false, positive), 0x4dff8000);
    assert_int_equal(pack_color(INGOT_FORMAT_SNORM8, false, both), 0x817fc081);
    assert_int_equal(pack_color(INGOT_FORMAT_UNORM16, false, positive), 0x4ccdffff80000000);
    assert_int_equal(pack_color(INGOT_FORMAT_SNORM16, false, both), 0x80017fffc0008001);
    assert_int_equal(pack_color(INGOT_FORMAT_UINT8, false, (ingot_vec4){0, 1, 254.6F, 7}), 0x07ff0100);
    assert_int_equal(pack_color(INGOT_FORMAT_UNORM_10_10_10_2, false, positive), 1U << 30 | 1023U << 20 | 512U << 10);
    assert_int_equal(pack_color(INGOT_FORMAT_SNORM_10_10_10_2, false, both), 3U << 30 | 511U << 20 | 768U << 10 | 513U);
}

static float half_value(uint32_t bits) {
    return bits < 1024 ? ldexpf((float)bits, -24) : ldexpf((float)(1024 + bits % 1024), (int)(bits / 1024) - 25);
}

TEST(halves_round_to_nearest_and_ties_to_even) {
    for (uint64_t bits = 0; bits < 0x7bff; bits++) {
        float exact = half_value((uint32_t)bits), tie = (exact + half_value((uint32_t)bits + 1)) / 2;
        ingot_vec4 values = {exact, nextafterf(tie, 0), tie, -nextafterf(tie, INFINITY)};
        assert_int_equal(pack_color(INGOT_FORMAT_HALF, false, values),
                         bits | bits << 16 | (bits + bits % 2) << 32 | (0x8001 + bits) << 48);
    }
}

TEST(a_value_out_of_range_fails_unless_clamped) {
    assert_int_equal(pack_color(INGOT_FORMAT_UNORM8, false, (ingot_vec4){0, 0, 1.01F, 0}), UINT64_MAX);
    assert_int_equal(pack_color(INGOT_FORMAT_UNORM8, true, (ingot_vec4){-3, 0, 1.01F, FLT_MAX}), 0xffff0000);
    assert_int_equal(pack_color(INGOT_FORMAT_HALF, false, (ingot_vec4){70000, 0, 0, 0}), UINT64_MAX);
    assert_int_equal(pack_color(INGOT_FORMAT_HALF, true, (ingot_vec4){70000, 0, 0, 0}), 0x7bff);

    const uint16_t joints[] = {0, 1, 2, 3, 0, 256, 0, 0};
    const uint32_t ids[] = {7, 0xfffffffd};
    const ingot_attribute attributes[] = {{"JOINTS_0", joints, INGOT_SEMANTIC_JOINTS, 0, INGOT_UINT16, 4, false},
                                          {"_ID", ids, INGOT_SEMANTIC_CUSTOM, 0, INGOT_UINT32, 1, false}};
    ingot_primitive primitive = primitive_of(attributes, 2, 2);
    uint8_t bytes[8];
    ingot_error error;
    assert_false(ingot_pack_vertices(bytes, 8, &primitive,
                                     LAYOUT(0, {INGOT_SEMANTIC_JOINTS, .format = INGOT_FORMAT_UINT8}), &error));
    assert_contains(error.message, "JOINTS_0 of vertex 1");
    assert_false(ingot_pack_vertices(bytes, 8, &primitive, LAYOUT(0, {INGOT_SEMANTIC_CUSTOM, .name = "_ID"}), &error));
    assert_true(ingot_pack_vertices(bytes, 8, &primitive,
                                    LAYOUT(0, {INGOT_SEMANTIC_CUSTOM, .name = "_ID", .format = INGOT_FORMAT_UINT32}),
                                    &error));
    assert_memory_equal(bytes, ids, 8);
}

TEST(interleaves_with_defaults_and_zeroed_gaps) {
    enum {
        COUNT = 300,
        STRIDE = 57
    };
    static ingot_vec3 positions[COUNT];
    static uint8_t bytes[1 + COUNT * STRIDE + 1];
    for (int i = 0; i < COUNT; i++) positions[i] = (ingot_vec3){(float)i, 1, 2};
    const ingot_attribute attribute = FLOAT_ATTRIBUTE("POSITION", POSITION, 0, 3, positions);
    ingot_primitive primitive = primitive_of(&attribute, 1, COUNT);
    const ingot_vertex_layout *layout = LAYOUT(
        STRIDE, {INGOT_SEMANTIC_POSITION, .offset = 1}, {INGOT_SEMANTIC_POSITION, .component_count = 4, .offset = 13},
        {INGOT_SEMANTIC_NORMAL, .offset = 29}, {INGOT_SEMANTIC_COLOR, .format = INGOT_FORMAT_UNORM8, .offset = 41},
        {INGOT_SEMANTIC_WEIGHTS, .format = INGOT_FORMAT_UNORM8, .offset = 45},
        {INGOT_SEMANTIC_TEXCOORD, 3, .component_count = 1, .offset = 49, .default_is_set = true, .default_value.x = 9});
    memset(bytes, 0xaa, sizeof bytes);
    assert_false(ingot_pack_vertices(bytes + 1, COUNT * STRIDE - 1, &primitive, layout, NULL));
    assert_true(ingot_pack_vertices(bytes + 1, COUNT * STRIDE, &primitive, layout, NULL));
    for (int i = 0; i < COUNT; i++) {
        const uint8_t *vertex = bytes + 1 + i * STRIDE;
        assert_floats(vertex + 1, 0, i, 1, 2, i, 1, 2, 1, 0, 0, 1);
        assert_int_equal(load_u64(vertex + 41), 0xffffffffff);
        assert_floats(vertex + 49, 0, 9);
        assert_int_equal(vertex[0] | load_u32(vertex + 53), 0);
    }
    assert_int_equal(bytes[0] & bytes[sizeof bytes - 1], 0xaa);
}

// The decoder of docs/engines.md.
static ingot_vec3 unfold(float x, float y) {
    float z = 1 - fabsf(x) - fabsf(y), fold = MAX(-z, 0);
    return vec3_normalize((ingot_vec3){x - (x >= 0 ? fold : -fold), y - (y >= 0 ? fold : -fold), z}, (ingot_vec3){0});
}

TEST(octahedral_directions_come_back) {
    uint64_t seed = 3;
    for (int i = 0; i < 2000; i++) {
        ingot_vec3 v = {random_between(&seed, -1, 1), random_between(&seed, -1, 1), random_between(&seed, -1, 1)};
        if (i < 27) v = (ingot_vec3){(float)(i % 3 - 1), (float)(i / 3 % 3 - 1), (float)((int)(i / 9) - 1)};
        v = vec3_normalize(v, (ingot_vec3){0, 0, -1});
        ingot_vec4 tangent = {v.x, v.y, v.z, i % 2 ? 1.0F : -1.0F};
        const ingot_attribute attributes[] = {FLOAT_ATTRIBUTE("NORMAL", NORMAL, 0, 3, &v),
                                              FLOAT_ATTRIBUTE("TANGENT", TANGENT, 0, 4, &tangent)};
        ingot_primitive primitive = primitive_of(attributes, 2, 1);
        struct {
            int16_t normal[2];
            int8_t tangent[4];
        } out;
        assert_true(
            ingot_pack_vertices(&out, sizeof out, &primitive,
                                LAYOUT(0, {INGOT_SEMANTIC_NORMAL, .format = INGOT_FORMAT_OCTAHEDRAL16},
                                       {INGOT_SEMANTIC_TANGENT, .format = INGOT_FORMAT_OCTAHEDRAL8, .offset = 4}),
                                NULL));
        ingot_vec3 fine = unfold(out.normal[0] / 32767.0F, out.normal[1] / 32767.0F);
        ingot_vec3 coarse = unfold(out.tangent[0] / 127.0F, out.tangent[1] / 127.0F);
        assert_floats(&fine, 7e-5, v.x, v.y, v.z);
        assert_floats(&coarse, 0.017, v.x, v.y, v.z);
        assert_near(out.tangent[3], 127 * tangent.w, 0);
    }
}

static void check_weights(const ingot_primitive *primitive, const float *weights, ingot_vertex_format format) {
    const ingot_vertex_layout *layout = LAYOUT(0, {INGOT_SEMANTIC_WEIGHTS, 1, .format = format, .offset = 8},
                                               {INGOT_SEMANTIC_WEIGHTS, 0, .format = format});
    uint8_t bytes[16];
    assert_true(ingot_pack_vertices(bytes, sizeof bytes, primitive, layout, NULL));
    double steps = format == INGOT_FORMAT_UNORM8 ? 255 : format == INGOT_FORMAT_HALF ? 2048 : 65535, sum = 0;
    for (size_t i = 0; i < 8; i++) {
        double code = format == INGOT_FORMAT_UNORM8 ? bytes[i / 4 * 8 + i % 4] : load_u16(bytes + 2 * i);
        if (format == INGOT_FORMAT_HALF) code = half_value((uint32_t)code) * steps;
        assert_near(code, weights[i] * steps, weights[i] == 0 ? 0 : 0.9);
        sum += code;
    }
    assert_near(sum, steps, 0);
}

TEST(quantised_weights_sum_to_one_and_none_is_dropped) {
    ingot_vec4 sets[2];
    float weights[8];
    const ingot_attribute attributes[] = {FLOAT_ATTRIBUTE("WEIGHTS_0", WEIGHTS, 0, 4, &sets[0]),
                                          FLOAT_ATTRIBUTE("WEIGHTS_1", WEIGHTS, 1, 4, &sets[1])};
    ingot_primitive primitive = primitive_of(attributes, 2, 1);
    primitive.influence_sets = (const ingot_influence_set[]){{NULL, &sets[0]}, {NULL, &sets[1]}};
    primitive.influence_set_count = 2;
    uint64_t seed = 7;
    for (size_t round = 0; round < 400; round++) {
        size_t used = 1 + round % 8;
        float sum = 0;
        for (size_t i = 0; i < 8; i++) sum += weights[i] = i >= used ? 0 : round < 8 ? 1 : random_between(&seed, 0, 1);
        for (size_t i = 0; i < 8; i++) weights[i] /= sum;
        memcpy(sets, weights, sizeof sets);
        check_weights(&primitive, weights, INGOT_FORMAT_UNORM8);
        check_weights(&primitive, weights, INGOT_FORMAT_UNORM16);
        check_weights(&primitive, weights, INGOT_FORMAT_HALF);

        ingot_vec4 four;
        ingot_error error;
        bool packed = ingot_pack_vertices(&four, sizeof four, &primitive,
                                          LAYOUT(0, {.semantic = INGOT_SEMANTIC_WEIGHTS}), &error);
        assert_int_equal(packed, used <= 4);
        if (packed) assert_memory_equal(&four, weights, sizeof four);
        if (!packed) assert_contains(error.message, "max_influences");
    }
}

static void check_refusal(const ingot_vertex_layout *layout, const char *cause) {
    ingot_error error;
    assert_int_equal(ingot_vertex_layout_stride(layout, &error), 0);
    assert_int_equal(error.code, INGOT_ERROR_ARGUMENT);
    assert_contains(error.message, cause);
}

TEST(senseless_layouts_are_refused) {
    assert_int_equal(ingot_vertex_layout_stride(LAYOUT(0, {.offset = 8}, {.semantic = INGOT_SEMANTIC_TEXCOORD}), NULL),
                     20);
    check_refusal(NULL, "needs from 1");
    check_refusal(LAYOUT(0, {.offset = 0}, {INGOT_SEMANTIC_NORMAL, .offset = 11}), "overlap");
    check_refusal(LAYOUT(11, {.offset = 0}), "beyond the stride");
    check_refusal(LAYOUT(0, {.offset = UINT32_MAX}), "at most 2048");
    check_refusal(LAYOUT(0, {.component_count = 5}), "do not go together");
    check_refusal(LAYOUT(0, {.format = (ingot_vertex_format)99}), "do not go together");
    check_refusal(LAYOUT(0, {.format = INGOT_FORMAT_OCTAHEDRAL8}), "do not go together");
    check_refusal(LAYOUT(0, {INGOT_SEMANTIC_JOINTS, .format = INGOT_FORMAT_UNORM8}), "do not go together");
    check_refusal(LAYOUT(0, {.semantic = INGOT_SEMANTIC_CUSTOM}), "needs a name");
    check_refusal(LAYOUT(0, {.default_is_set = true, .default_value.w = NAN}), "not finite");
    check_refusal(LAYOUT(0, {.semantic = INGOT_SEMANTIC_WEIGHTS}, {INGOT_SEMANTIC_WEIGHTS, .offset = 16}), "weights");
}

TEST(indices_are_never_truncated) {
    const uint32_t indices[] = {0, 65530, 2};
    uint16_t narrow[3];
    uint32_t wide[3];
    assert_true(ingot_pack_indices(narrow, 6, indices, 3, INGOT_INDEX_UINT16, 4, NULL));
    assert_memory_equal(narrow, ((uint16_t[]){4, 65534, 6}), 6);
    assert_false(ingot_pack_indices(narrow, 6, indices, 3, INGOT_INDEX_UINT16, 5, NULL));
    assert_false(ingot_pack_indices(narrow, 5, indices, 3, INGOT_INDEX_UINT16, 0, NULL));
    assert_true(ingot_pack_indices(wide, 12, indices, 3, INGOT_INDEX_UINT32, 10, NULL));
    assert_memory_equal(wide, ((uint32_t[]){10, 65540, 12}), 12);
    assert_false(ingot_pack_indices(wide, 12, indices, 3, INGOT_INDEX_UINT32, UINT32_MAX - 5, NULL));
    assert_false(ingot_pack_indices(wide, 12, indices, 3, (ingot_index_format)1, 0, NULL));
    assert_int_equal(ingot_index_format_for(65535), INGOT_INDEX_UINT16);
    assert_int_equal(ingot_index_format_for(65536), INGOT_INDEX_UINT32);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_has_its_known_bits),
        cmocka_unit_test(halves_round_to_nearest_and_ties_to_even),
        cmocka_unit_test(a_value_out_of_range_fails_unless_clamped),
        cmocka_unit_test(interleaves_with_defaults_and_zeroed_gaps),
        cmocka_unit_test(octahedral_directions_come_back),
        cmocka_unit_test(quantised_weights_sum_to_one_and_none_is_dropped),
        cmocka_unit_test(senseless_layouts_are_refused),
        cmocka_unit_test(indices_are_never_truncated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
