// Every form of accessor and every primitive mode, by value.
#include <math.h>

#include "support/document.h"

static const struct {
    ingot_component_type type;
    size_t size;
    double lowest, highest;
} COMPONENTS[] = {{INGOT_INT8, 1, -128, 127},  {INGOT_UINT8, 1, 0, 255},       {INGOT_INT16, 2, -32768, 32767},
                  {INGOT_UINT16, 2, 0, 65535}, {INGOT_UINT32, 4, 0, 16777216}, {INGOT_FLOAT, 4, -1.5, 2.25}};

static const struct {
    const char *name;
    size_t rows, columns;
} SHAPES[] = {{"SCALAR", 1, 1}, {"VEC2", 2, 1}, {"VEC3", 3, 1}, {"VEC4", 4, 1},
              {"MAT2", 2, 2},   {"MAT3", 3, 3}, {"MAT4", 4, 4}};

typedef struct form {
    size_t component, shape;
    bool normalized, strided, sparse, has_view;
} form;

// Elements 0 to 2 are in the view, and element 3 is the sparse value that replaces element 1.
static double stored_value(const form *kind, size_t element, size_t k) {
    if (k == 0 && element == 0) return COMPONENTS[kind->component].lowest;
    return k == 0 && element == 2 ? COMPONENTS[kind->component].highest : (double)(20 * element + k + 1);
}

// Returns its size, with the padding of its columns.
static size_t store_element(uint8_t *to, const form *kind, size_t element) {
    size_t size = COMPONENTS[kind->component].size, rows = SHAPES[kind->shape].rows;
    size_t columns = SHAPES[kind->shape].columns, column_size = columns > 1 ? (rows * size + 3) / 4 * 4 : rows * size;
    for (size_t k = 0; k < rows * columns; k++) {
        float real = (float)stored_value(kind, element, k);
        int32_t whole = (int32_t)real;
        memcpy(to + k / rows * column_size + k % rows * size,
               COMPONENTS[kind->component].type == INGOT_FLOAT ? (void *)&real : (void *)&whole, size);
    }
    return columns * column_size;
}

static void add_form(test_document *doc, const form *kind) {
    uint8_t bytes[256];
    memset(bytes, 0x6b, sizeof bytes);
    size_t size = store_element(bytes + 8, kind, 0), stride = kind->strided ? (size + 7) / 4 * 4 : size;
    for (size_t i = 1; i < 3; i++) store_element(bytes + 8 + i * stride, kind, i);
    test_bytes json = {0};
    append_json(&json, kind->strided ? "'byteStride':%zu" : "'name':'%zu'", stride);
    unsigned view = add_view(doc, bytes, 8 + 2 * stride + size, json.data);
    json.size = 0;
    append_json(&json, "'count':3,'type':'%s','componentType':%d,'normalized':%s", SHAPES[kind->shape].name,
                (int)COMPONENTS[kind->component].type, kind->normalized ? "true" : "false");
    if (kind->has_view) append_json(&json, ",'bufferView':%u,'byteOffset':8", view);
    if (kind->sparse) {
        memcpy(bytes, "\x6b\x6b\x6b\x6b\1\0\0", 8);
        view = add_view(doc, bytes, 8 + store_element(bytes + 8, kind, 3), "");
        append_json(&json,
                    ",'sparse':{'count':1,'indices':{'bufferView':%u,'byteOffset':4,'componentType':%d},"
                    "'values':{'bufferView':%u,'byteOffset':8}}",
                    view, INGOT_UINT8 + 2 * (int)(kind->shape % 3), view);
    }
    add_accessor_json(doc, json.data);
    free(json.data);
}

static void check_form(const form *kind) {
    test_document doc = one_triangle();
    add_form(&doc, kind);
    const ingot_model *model =
        load_document(&doc, "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0,'_DATA':1}}]}]",
                      &(ingot_load_options){.keep_accessors = true});
    assert_int_equal(model->report.warning_count, 0);
    const ingot_attribute *attribute = ingot_primitive_named_attribute(model->primitives, "_DATA");
    size_t width = SHAPES[kind->shape].rows * SHAPES[kind->shape].columns;
    assert_true(attribute->component_count == width && model->accessors[1].component_count == width);
    bool is_exact = COMPONENTS[kind->component].type == INGOT_UINT32;
    assert_int_equal(attribute->component_type, is_exact ? INGOT_UINT32 : INGOT_FLOAT);
    float read[3 * 16];
    ingot_accessor_read_floats(read, &model->accessors[1]);
    for (size_t i = 0; i < 3 * width; i++) {
        bool is_replaced = kind->sparse && i / width == 1;
        double expected =
            is_replaced || kind->has_view ? stored_value(kind, is_replaced ? 3 : i / width, i % width) : 0;
        if (kind->normalized) expected = fmax(expected / COMPONENTS[kind->component].highest, -1);
        assert_near(read[i], expected, 1e-7);
        assert_near(is_exact ? (float)((const uint32_t *)attribute->data)[i] : ((const float *)attribute->data)[i],
                    expected, 1e-7);
    }
    ingot_free(model);
}

TEST(every_type_in_every_layout) {
    for (size_t component = 0; component < COUNT_OF(COMPONENTS); component++) {
        for (size_t shape = 0; shape < COUNT_OF(SHAPES); shape++) {
            for (unsigned bits = 0; bits < 16; bits++) {
                form kind = {component, shape, bits & 1, bits & 2, bits & 4, bits & 8};
                if (!kind.normalized || COMPONENTS[component].size < 4) check_form(&kind);
            }
        }
    }
}

TEST(standard_attributes_take_their_documented_form) {
    test_document doc = {0};
    ADD_VALUES(&doc, "VEC3", INGOT_INT16, int16_t, "'min':[-300,2,3],'max':[-300,2,3]", -300, 2, 3);
    ADD_VALUES(&doc, "VEC3", INGOT_INT8, int8_t, "'normalized':true", 0, -128, 0);
    ADD_VALUES(&doc, "VEC4", INGOT_INT16, int16_t, "'normalized':true", 32767, 0, 0, -32767);
    ADD_VALUES(&doc, "VEC2", INGOT_UINT16, uint16_t, "'normalized':true", 65535, 13107);
    ADD_SHORTS(&doc, "VEC2", 7, 9);
    ADD_VALUES(&doc, "VEC3", INGOT_UINT8, uint8_t, "'normalized':true", 255, 51, 0);
    ADD_FLOATS(&doc, "VEC4", 0.125F, 0.25F, 0.5F, 0.75F);
    const ingot_model *model = load_document(
        &doc,
        "'extensionsUsed':['KHR_mesh_quantization'],'extensionsRequired':['KHR_mesh_quantization'],"
        "'meshes':[{'primitives':[{'mode':0,'attributes':{'_B':4,'COLOR_1':6,'TEXCOORD_1':4,'_A':6,'COLOR_0':5,"
        "'TEXCOORD_0':3,'TANGENT':2,'NORMAL':1,'POSITION':0}}]}]",
        NULL);
    assert_int_equal(model->report.warning_count, 0);
    assert_null(ingot_report_find(&model->report, "accessor-format"));
    const ingot_primitive *point = model->primitives;
    static const char *const names[] = {"POSITION", "NORMAL",  "TANGENT", "TEXCOORD_0", "TEXCOORD_1",
                                        "COLOR_0",  "COLOR_1", "_A",      "_B"};
    assert_int_equal(point->attribute_count, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++) assert_string_equal(point->attributes[i].name, names[i]);
    assert_floats(point->positions, 0, -300, 2, 3);
    assert_floats(point->normals, 0, 0, -1, 0);
    assert_floats(point->tangents, 0, 1, 0, 0, -1);
    assert_floats(point->uvs, 1e-7, 1, 0.2);
    assert_floats(point->colors, 1e-7, 1, 0.2, 0, 1);
    assert_floats(ingot_primitive_attribute(point, INGOT_SEMANTIC_TEXCOORD, 1)->data, 0, 7, 9);
    assert_floats(ingot_primitive_attribute(point, INGOT_SEMANTIC_COLOR, 1)->data, 0, 0.125, 0.25, 0.5, 0.75);
    assert_null(ingot_primitive_attribute(point, INGOT_SEMANTIC_COLOR, 2));
    ingot_free(model);
}

// Five vertices with normals. Accessors 2 to 5 hold the indices 4, 3, 2, 1, 0 in four ways.
static const ingot_model *load_mode(int mode, int indices) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    ADD_VALUES(&doc, "SCALAR", INGOT_UINT8, uint8_t, "", 4, 3, 2, 1, 0);
    ADD_SHORTS(&doc, "SCALAR", 4, 3, 2, 1, 0);
    ADD_VALUES(&doc, "SCALAR", INGOT_UINT32, uint32_t, "", 4, 3, 2, 1, 0);
    ADD_VALUES(&doc, "SCALAR", INGOT_UINT8, uint8_t, "", 0, 1, 2, 3);
    add_accessor_json(&doc, "'type':'SCALAR','componentType':5123,'count':5,'sparse':{'count':4,"
                            "'indices':{'bufferView':5,'componentType':5121},'values':{'bufferView':3}}");
    char json[256];
    (void)snprintf(json, sizeof json,
                   "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1},'mode':%d,'%s':%d}]}]", mode,
                   indices ? "indices" : "extras", indices);
    return load_document(&doc, json, NULL);
}

TEST(every_mode_becomes_a_list) {
    static const struct {
        ingot_topology topology;
        const char *corners;  // In the specification's order.
    } modes[] = {{INGOT_TOPOLOGY_POINTS, "01234"},       {INGOT_TOPOLOGY_LINES, "0123"},
                 {INGOT_TOPOLOGY_LINES, "0112233440"},   {INGOT_TOPOLOGY_LINES, "01122334"},
                 {INGOT_TOPOLOGY_TRIANGLES, "012"},      {INGOT_TOPOLOGY_TRIANGLES, "012132234"},
                 {INGOT_TOPOLOGY_TRIANGLES, "120230340"}};
    static const int sources[] = {0, 2, 3, 4, 6};
    for (int mode = 0; mode < (int)COUNT_OF(modes); mode++) {
        for (size_t s = 0; s < COUNT_OF(sources); s++) {
            const ingot_model *model = load_mode(mode, sources[s]);
            const ingot_primitive *primitive = model->primitives;
            assert_int_equal(primitive->source_mode, mode);
            assert_int_equal(primitive->topology, modes[mode].topology);
            assert_int_equal(primitive->generated, s ? 0 : INGOT_GENERATED_INDICES);
            assert_int_equal(primitive->index_count, strlen(modes[mode].corners));
            for (size_t i = 0; i < primitive->index_count; i++)
                assert_int_equal(primitive->indices[i],
                                 s ? '4' - modes[mode].corners[i] : modes[mode].corners[i] - '0');
            assert_true(!ingot_report_find(&model->report, "indices-left-over") == (mode != 1 && mode != 4));
            ingot_free(model);
        }
    }
}

TEST(a_shared_accessor_is_decoded_once) {
    test_document doc = {0};
    ADD_SHORTS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 50, 60, 70);
    ADD_SHORTS(&doc, "SCALAR", 0, 1);
    const ingot_model *model = load_document(&doc,
                                             "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0}}]},"
                                             "{'primitives':[{'mode':1,'attributes':{'POSITION':0},'indices':1}]}]",
                                             NULL);
    assert_ptr_equal(model->primitives[0].positions, model->primitives[1].positions);
    assert_floats(&model->primitives[0].bounds, 0, 0, 0, 0, 50, 60, 70);
    assert_floats(&model->primitives[1].bounds, 0, 0, 0, 0, 1, 0, 0);
    assert_reported_at(model, "accessor-format", "/accessors/0");
    ingot_free(model);
}

// Accessor 1 is the positions. View 0 has 36 bytes, and view 1 the bytes 2, 1, 7, 0 and a stride.
static const ingot_model *try_positions(const char *accessor, ingot_error *error) {
    test_document doc = one_triangle();
    add_view(&doc, "\2\1\7", 4, "'byteStride':4");
    add_accessor_json(&doc, accessor);
    test_bytes file = finish_document(&doc, "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':1}}]}]");
    const ingot_model *model = try_load_memory(file.data, file.size, NULL, error);
    free(file.data);
    return model;
}

#define POINTS "'type':'VEC3','componentType':5126,"
#define SPARSE(count, indices, values)                                                 \
    POINTS "'count':3,'sparse':{'count':" #count ",'indices':{'bufferView':1," indices \
           "},'values':{'bufferView':0" values "}}"

TEST(spans_are_checked) {
    static const char *const cases[][3] = {
        {POINTS "'bufferView':0,'count':4", "/accessors/1", "end at byte 48"},
        {POINTS "'bufferView':0,'count':3,'byteOffset':4", "/accessors/1", "end at byte 40"},
        {POINTS "'bufferView':0,'count':357913942", "/accessors/1", "end at byte 4294967304"},
        {POINTS "'bufferView':0,'count':1,'byteOffset':4294967296", "/accessors/1", "end at byte 4294967308"},
        {POINTS "'bufferView':0,'count':1,'byteOffset':18446744073709551612", "/accessors/1/byteOffset",
         "whole number"},
        {POINTS "'bufferView':1,'count':1", "/accessors/1", "byteStride"},
        {SPARSE(3, "'componentType':5121", ""), "/accessors/1/sparse/indices", "entry 2 is 7"},
        {SPARSE(2, "'componentType':5125", ""), "/accessors/1/sparse/indices", "end at byte 8"},
        {SPARSE(1, "'componentType':5126", ""), "/accessors/1/sparse/indices/componentType", "5126"},
        {SPARSE(1, "'componentType':5121", ",'byteOffset':28"), "/accessors/1/sparse/values", "end at byte 40"},
        {"'type':'SCALAR','componentType':5126,'bufferView':0,'count':3", "/meshes/0/primitives/0", "VEC3"},
        {"'type':'VEC3','componentType':5124,'bufferView':0,'count':3", "/meshes/0/primitives/0", "componentType"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ingot_error error;
        assert_null(try_positions(cases[i][0], &error));
        assert_error_at(error, INGOT_ERROR_INVALID, cases[i][1], cases[i][2]);
    }
}

TEST(harmless_faults_in_accessors_are_reported) {
    static const char *const cases[][3] = {
        {SPARSE(2, "'componentType':5121", ""), "sparse-unordered", "/accessors/1/sparse/indices"},
        {SPARSE(0, "'componentType':5121", ""), "empty-collection", "/accessors/1/sparse"},
        {POINTS "'count':3,'byteOffset':0", "property-misplaced", "/accessors/1/byteOffset"},
        {POINTS "'bufferView':0,'count':3,'normalized':true", "property-misplaced", "/accessors/1/normalized"},
        {POINTS "'bufferView':0,'count':3,'min':[0,0],'max':[1,1,0]", "bounds-missing", "/accessors/1"},
        {POINTS "'bufferView':0,'count':3,'min':[0,0,0],'max':[1,1.00001,0]", "bounds-inexact", "/accessors/1"},
        {POINTS "'bufferView':0,'count':3,'min':[0,0,0],'max':[1,2,0]", "bounds-wrong", "/accessors/1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ingot_model *model = try_positions(cases[i][0], NULL);
        assert_non_null(model);
        assert_reported_at(model, cases[i][1], cases[i][2]);
        if (i == 0) assert_floats(model->primitives[0].positions, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0);
        ingot_free(model);
    }
}

TEST(indices_in_a_wrong_type_must_still_be_whole) {
    static const char mesh[] = "'meshes':[{'primitives':[{'mode':1,'attributes':{'POSITION':0},'indices':1}]}]";
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "SCALAR", 2, 0);
    const ingot_model *model = load_document(&doc, mesh, NULL);
    assert_list(model->primitives[0].indices, model->primitives[0].index_count, 2, 0);
    ingot_free(model);
    static const float wrong[] = {0.5F, -1, 3, NAN};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        doc = one_triangle();
        ADD_FLOATS(&doc, "SCALAR", 0, wrong[i]);
        assert_error_at(refuse_document(&doc, mesh, NULL), INGOT_ERROR_INVALID, "/meshes/0/primitives/0",
                        "out of range");
    }
}

// Random elements. Now and then one has no direction, and a fourth component is not +1 or -1.
static void add_quantized(test_document *doc, const form *kind, uint32_t count, size_t padding, uint64_t *seed) {
    size_t size = COMPONENTS[kind->component].size, width = SHAPES[kind->shape].rows, stride = size * width + padding;
    double lowest = COMPONENTS[kind->component].lowest, highest = COMPONENTS[kind->component].highest;
    uint8_t bytes[64 * 16] = {0};
    for (size_t i = 0; i < count * width; i++) {
        int32_t value = (int32_t)random_between(seed, (float)lowest, (float)highest);
        if (i % width == 3 && i / width != 29) value = (int32_t)(value < 0 ? lowest : highest);
        if (i / width == 9 && count % 2) value = 0;
        memcpy(bytes + i / width * stride + i % width * size, &value, size);
    }
    test_bytes json = {0};
    append_json(&json, padding ? "'byteStride':%zu" : "'name':'%zu'", stride);
    unsigned view = add_view(doc, bytes, (count - 1) * stride + size * width, json.data);
    json.size = 0;
    append_json(&json, "'bufferView':%u,'count':%u,'type':'%s','componentType':%d,'normalized':%s", view,
                (unsigned)count, SHAPES[kind->shape].name, (int)COMPONENTS[kind->component].type,
                kind->normalized ? "true" : "false");
    add_accessor_json(doc, json.data);
    free(json.data);
}

static const ingot_model *load_quantized(form kind, uint32_t count, size_t padding, bool portable) {
    test_document doc = {0};
    uint64_t seed = count;
    for (kind.shape = 0; kind.shape < 4; kind.shape++) add_quantized(&doc, &kind, count, padding, &seed);
    kind.shape = 2;
    add_quantized(&doc, &kind, count, padding, &seed);
    return load_document(&doc,
                         "'meshes':[{'primitives':[{'mode':0,'attributes':"
                         "{'_ONE':0,'TEXCOORD_0':1,'NORMAL':2,'TANGENT':3,'POSITION':4}}]}]",
                         &(ingot_load_options){.host.portable = portable});
}

TEST(vector_code_converts_and_normalizes_as_plain_code_does) {
    for (size_t i = 0; i < 4 * 2 * 3; i++) {
        form kind = {.component = i % 4, .normalized = i / 4 % 2};
        for (uint32_t count = 1; count < 64; count += 1 + count / 12 * 2) {
            size_t padding = i / 8 * COMPONENTS[kind.component].size;
            const ingot_model *plain = load_quantized(kind, count, padding, true);
            const ingot_model *model = load_quantized(kind, count, padding, false);
            assert_int_equal(model->primitives[0].attribute_count, 5);
            assert_int_equal(ingot_model_hash(model), ingot_model_hash(plain));
            assert_int_equal(model->report.entry_count, plain->report.entry_count);
            for (uint32_t e = 0; e < model->report.entry_count; e++) {
                assert_int_equal(model->report.entries[e].count, plain->report.entries[e].count);
                assert_true(model->report.entries[e].worst == plain->report.entries[e].worst);
            }
            ingot_free(plain);
            ingot_free(model);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_in_every_layout),
        cmocka_unit_test(standard_attributes_take_their_documented_form),
        cmocka_unit_test(vector_code_converts_and_normalizes_as_plain_code_does),
        cmocka_unit_test(every_mode_becomes_a_list),
        cmocka_unit_test(a_shared_accessor_is_decoded_once),
        cmocka_unit_test(spans_are_checked),
        cmocka_unit_test(harmless_faults_in_accessors_are_reported),
        cmocka_unit_test(indices_in_a_wrong_type_must_still_be_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
