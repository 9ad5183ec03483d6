// Accessors, meshes and compression.
#include "real_files/real_files.h"

#define DRACO "'KHR_draco_mesh_compression'"
#define OF_FLOATS "'componentType':5126,'type':'VEC3','count':3,'min':[0,0,0],'max':[1,1,0]"
#define NORMAL_MAP(members) "'textures':[{}],'materials':[{'normalTexture':{'index':0" members "}}]"

static const ingot_attribute *named(const ingot_model *model, const char *name) {
    const ingot_attribute *attribute = ingot_primitive_named_attribute(model->primitives, name);
    if (!attribute) fail_msg("there is no %s", name);
    return attribute;
}

TEST(accessor_stride_0) {
    test_document doc = {0};
    add_view(&doc, (float[]){TRIANGLE}, 36, "'byteStride':0");
    add_view(&doc, (uint16_t[]){2, 0, 1}, 6, "'byteStride':0");
    add_accessor_json(&doc, "'bufferView':0," OF_FLOATS);
    add_accessor_json(&doc, "'bufferView':1,'componentType':5123,'type':'SCALAR','count':3");
    const ingot_model *model = load(&doc, MESH_WITH("", ",'indices':1"), "view-layout");
    assert_floats(model->primitives[0].positions, 0, TRIANGLE);
    assert_indices(model->primitives, 2, 0, 1);
    ingot_free(model);
}

TEST(accessor_unaligned) {
    uint8_t bytes[37] = {0};
    memcpy(bytes + 1, (float[]){TRIANGLE}, 36);
    test_document doc = {0};
    add_view(&doc, bytes, sizeof bytes, "");
    add_accessor_json(&doc, "'bufferView':0,'byteOffset':1," OF_FLOATS);
    ADD_VALUES(&doc, "VEC3", INGOT_UINT8, uint8_t, "'normalized':true", 255, 0, 0, 0, 51, 0, 0, 0, 255);
    const ingot_model *model = load(&doc, MESH_WITH(",'COLOR_0':1", ""), "accessor-unaligned");
    assert_floats(model->primitives[0].positions, 0, TRIANGLE);
    assert_floats(model->primitives[0].colors, 1e-7, 1, 0, 0, 1, 0, 0.2, 0, 1, 0, 0, 1, 1);
    ingot_free(model);
}

TEST(accessor_short_last_stride) {
    const float interleaved[] = {0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0};
    test_document doc = {0};
    add_view(&doc, interleaved, sizeof interleaved, "'byteStride':16");
    add_accessor_json(&doc, "'bufferView':0," OF_FLOATS);
    const ingot_model *model = load(&doc, MESH, NULL);
    assert_floats(model->primitives[0].positions, 0, TRIANGLE);
    ingot_free(model);
    add_view(&doc, interleaved, sizeof interleaved - 4, "'byteStride':16");
    add_accessor_json(&doc, "'bufferView':0," OF_FLOATS);
    refuse(&doc, MESH, "/accessors/0", "iew");
}

TEST(accessor_sparse_or_without_a_view) {
    test_document doc = {0};
    add_view(&doc, (uint8_t[]){1, 2}, 2, "");
    add_view(&doc, (float[]){1, 0, 0, 0, 1, 0}, 24, "");
    add_accessor_json(
        &doc,
        OF_FLOATS ",'sparse':{'count':2,'indices':{'bufferView':0,'componentType':5121},'values':{'bufferView':1}}");
    add_accessor_json(&doc, "'componentType':5126,'type':'VEC2','count':3");
    const ingot_model *model = load(&doc, MESH_WITH(",'TEXCOORD_0':1", ",'mode':0,'targets':[{'POSITION':0}]"), NULL);
    assert_floats(model->primitives[0].positions, 0, TRIANGLE);
    assert_floats(model->primitives[0].uvs, 0, 0, 0, 0, 0, 0, 0);
    const ingot_morph_delta *delta = model->primitives[0].targets[0].deltas;
    assert_memory_equal(delta->vertices, ((uint32_t[]){1, 2}), 8);
    assert_floats(delta->values, 0, 1, 0, 0, 0, 1, 0);
    ingot_free(model);
}

TEST(accessor_bad_min_max) {
    const char *cases[][2] = {{"'name':'bare'", "bounds-missing"},
                              {"'min':[0,0,0],'max':[0.5,1,0]", "bounds-wrong"},
                              {"'min':0,'max':1", "bounds-missing"}};
    for (size_t i = 0; i < 3; i++) {
        test_document doc = {0};
        ADD_VALUES(&doc, "VEC3", INGOT_FLOAT, float, cases[i][0], TRIANGLE);
        const ingot_model *model = load(&doc, MESH, cases[i][1]);
        assert_floats(&model->primitives[0].bounds, 0, 0, 0, 0, 1, 1, 0);
        ingot_free(model);
    }
}

TEST(accessor_zero_count) {
    test_document doc = triangle();
    add_view(&doc, "", 0, "");
    add_accessor_json(&doc, "'bufferView':3,'componentType':5126,'type':'VEC3','count':0");
    add_accessor_json(&doc, "'bufferView':3,'componentType':5126,'type':'SCALAR','count':0");
    const ingot_model *model =
        load(&doc,
             "'meshes':[{'primitives':[{'attributes':{'POSITION':3}},{'attributes':{'POSITION':0}}]}],"
             "'nodes':[{'mesh':0}],'animations':[{'samplers':[{'input':4,'output':3}],"
             "'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]",
             "accessor-empty");
    assert_int_equal(model->primitive_count, 1);
    assert_int_equal(model->primitives[0].source_index, 1);
    assert_int_equal(model->clips[0].channel_count, 0);
    ingot_free(model);
}

TEST(mesh_counts_disagree) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "VEC3", 1, 1, 1);
    ADD_FLOATS(&doc, "VEC2", 1, 2, 3, 4, 5, 6, 7, 8);
    ADD_SHORTS(&doc, "SCALAR", 0, 1, 2, 1, 0);
    const ingot_model *model =
        load(&doc, MESH_WITH(",'COLOR_0':3,'TEXCOORD_0':4", ",'indices':5"), "attribute-dropped");
    assert_reported(model, "attribute-trimmed");
    assert_int_equal(assert_reported(model, "indices-left-over")->count, 2);
    assert_null(model->primitives[0].colors);
    assert_floats(model->primitives[0].uvs, 0, 1, 2, 3, 4, 5, 6);
    assert_indices(model->primitives, 0, 1, 2);
    ingot_free(model);
    doc = triangle();
    ADD_SHORTS(&doc, "SCALAR", 0, 1, 3);
    refuse(&doc, MESH_WITH("", ",'indices':3"), "/meshes/0/primitives/0", "3");
}

TEST(mesh_no_normals) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", TRIANGLE, 0, 0, 1);
    ADD_SHORTS(&doc, "SCALAR", 0, 1, 2, 0, 3, 1);
    ADD_FLOATS(&doc, "VEC4", 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 0, 0, 0, 0, -1, 1, 0, 0, 0);
    const ingot_model *model =
        load(&doc, MESH_WITH(",'TANGENT':2", ",'indices':1,'targets':[{'POSITION':3}]"), "normals-generated");
    const ingot_primitive *primitive = model->primitives;
    assert_reported(model, "tangents-discarded");
    assert_null(primitive->tangents);
    assert_int_equal(primitive->vertex_count, 6);
    for (size_t i = 0; i < 6; i++) assert_floats(&primitive->normals[primitive->indices[i]], 1e-6, 0, i >= 3, i < 3);
    const ingot_morph_delta *turns = ingot_target_delta(primitive->targets, INGOT_SEMANTIC_NORMAL, 0);
    assert_floats(turns->values, 1e-6, 0, -1, -1);
    ingot_free(model);
}

TEST(mesh_zero_or_non_unit_vectors) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 0, 3, 4, NAN, 0, 0);
    ADD_FLOATS(&doc, "VEC4", 2, 0, 0, -0.5F, 0, 0, 0, 1, 1, 0, 0, 3);
    const ingot_model *model =
        load(&doc, MESH_WITH(",'NORMAL':3,'TEXCOORD_0':2,'TANGENT':4", ""), "vectors-renormalized");
    assert_int_equal(assert_reported(model, "vectors-rebuilt")->count, 2);
    assert_floats(model->primitives[0].normals, 1e-6, 0, 0, 1, 0, 0.6, 0.8, 0, 0, 1);
    assert_floats(model->primitives[0].tangents, 1e-6, 1, 0, 0, -1, 1, 0, 0);
    assert_floats(&model->primitives[0].tangents[2], 0, 1, 0, 0, 1);
    ingot_free(model);
}

TEST(mesh_no_tangents_and_degenerate_triangles) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", TRIANGLE, 5, 5, 5, 5, 5, 5, 5, 5, 5);
    ADD_FLOATS(&doc, "VEC3", FACING_Z, 1, 0, 0, 1, 0, 0, 1, 0, 0);
    ADD_FLOATS(&doc, "VEC2", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC2", 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0);  // An upright picture: V runs down.
    const ingot_model *model = load(
        &doc, MESH_WITH(",'NORMAL':1,'TEXCOORD_0':2,'TEXCOORD_1':3", ",'material':0") "," NORMAL_MAP(",'texCoord':1"),
        "tangents-generated");
    const ingot_vec4 *tangents = model->primitives[0].tangents;
    assert_floats(tangents, 1e-6, 1, 0, 0, 1);
    assert_near(tangents[3].x, 0, 1e-6);
    assert_near(hypot(tangents[3].y, tangents[3].z), 1, 1e-6);
    assert_int_equal(model->primitives[0].index_count, 6);
    ingot_free(model);
}

TEST(mesh_strips_fans_and_loops) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", TRIANGLE, 1, 1, 0);
    ADD_FLOATS(&doc, "VEC3", FACING_Z, 0, 0, 1);
    ADD_SHORTS(&doc, "SCALAR", 3, 1, 0, 2);
#define IN_MODE(members) "{'attributes':{'POSITION':0,'NORMAL':1},'mode':" members "}"
    const ingot_model *model = load(
        &doc,
        "'meshes':[{'primitives':[" IN_MODE("5") "," IN_MODE("6") "," IN_MODE("2") "," IN_MODE("3,'indices':2") "]}]",
        "topology-converted");
    assert_indices(&model->primitives[0], 0, 1, 2, 1, 3, 2);
    assert_indices(&model->primitives[1], 1, 2, 0, 2, 3, 0);
    assert_indices(&model->primitives[2], 0, 1, 1, 2, 2, 3, 3, 0);
    assert_indices(&model->primitives[3], 3, 1, 1, 0, 0, 2);
    ingot_free(model);
}

static test_document vertices_in_a_row(size_t count) {
    float *positions = calloc(3 * count, sizeof(float));
    for (size_t i = 0; i < count; i++) positions[3 * i] = (float)i;
    test_document doc = {0};
    add_accessor(&doc, "VEC3", INGOT_FLOAT, positions, 3 * count * sizeof(float), "");
    free(positions);
    return doc;
}

TEST(mesh_index_65535) {
    test_document doc = vertices_in_a_row(65537);
    ADD_SHORTS(&doc, "SCALAR", 65535);
    ADD_VALUES(&doc, "SCALAR", INGOT_UINT32, uint32_t, "", 65536);
    const ingot_model *model = load(&doc,
                                    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':0,'indices':1},"
                                    "{'attributes':{'POSITION':0},'mode':0,'indices':2}]}]",
                                    "restart-index");
    for (uint32_t i = 0; i < 2; i++)
        assert_near(model->primitives[i].positions[model->primitives[i].indices[0]].x, 65535 + i, 0);
    ingot_free(model);
}

TEST(mesh_shared_vertex_accessors) {
    // A copy for each primitive would take 1.2 GB.
    test_document doc = vertices_in_a_row(50000);
    test_bytes json = text_of("'meshes':[{'primitives':[");
    for (uint16_t i = 0; i < 2000; i++) {
        uint32_t indices = ADD_SHORTS(&doc, "SCALAR", i, 40000, 49999);
        append_json(&json, "%s{'attributes':{'POSITION':0},'indices':%u}", i ? "," : "", indices);
    }
    append_json(&json, "]}]");
    const ingot_model *model = load_document(&doc, json.data, &(ingot_load_options){.limits.memory = 32 << 20});
    const ingot_primitive *last = &model->primitives[1999];
    assert_near(last->positions[last->indices[0]].x, 1999, 0);
    assert_floats(&last->bounds, 0, 1999, 0, 0, 49999, 0, 0);
    ingot_free(model);
    free(json.data);
}

TEST(mesh_several_sets_and_custom_attributes) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "VEC2", 1, 2, 3, 4, 5, 6);
    ADD_FLOATS(&doc, "SCALAR", 7, 8, 9);
    const ingot_model *model =
        load(&doc,
             MESH_WITH(",'TEXCOORD_0':2,'TEXCOORD_1':2,'TEXCOORD_2':3,'COLOR_0':0,'COLOR_1':1,'_HEAT':4",
                       ",'material':0") "," NORMAL_MAP(",'texCoord':2"),
             "texture-without-image");
    assert_floats(named(model, "TEXCOORD_2")->data, 0, 1, 2, 3, 4, 5, 6);
    assert_floats(named(model, "COLOR_1")->data, 0, 0, 0, 1, 1);
    assert_floats(named(model, "_HEAT")->data, 0, 7, 8, 9);
    assert_int_equal(model->materials[0].slots[0].uv_set, 2);
    ingot_free(model);
}

TEST(mesh_material_wants_an_absent_uv_set) {
    const ingot_model *model =
        load_triangle(MESH_WITH(",'TEXCOORD_0':2", ",'material':0") "," NORMAL_MAP(",'texCoord':1"), "uv-set-missing");
    assert_floats(named(model, "TEXCOORD_1")->data, 0, 0, 0, 1, 0, 0, 1);
    ingot_free(model);
    model = load_triangle(MESH_WITH("", ",'material':0") "," NORMAL_MAP(""), "uv-set-missing");
    assert_floats(model->primitives[0].uvs, 0, 0, 0, 0, 0, 0, 0);
    ingot_free(model);
}

TEST(mesh_vertex_color_formats) {
    test_document doc = triangle();
    ADD_VALUES(&doc, "VEC4", INGOT_UINT8, uint8_t, "'normalized':true", 255, 51, 0, 102, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_SHORTS(&doc, "VEC3", 65535, 13107, 0, 0, 0, 0, 0, 0, 0);
    const ingot_model *model = load(&doc, MESH_WITH(",'COLOR_0':3,'COLOR_1':4", ""), "normalized-assumed");
    assert_floats(named(model, "COLOR_0")->data, 1e-7, 1, 0.2, 0, 0.4);
    assert_floats(named(model, "COLOR_1")->data, 1e-7, 1, 0.2, 0, 1);
    ingot_free(model);
}

TEST(mesh_no_position) {
    const ingot_model *model =
        load_triangle("'meshes':[{'primitives':[{'attributes':{'NORMAL':1}},{'attributes':{'POSITION':0}}]}]",
                      "primitive-without-positions");
    assert_int_equal(model->primitive_count, 1);
    assert_floats(&model->bounds, 1e-6, 0, 0, 0, 1, 1, 0);
    ingot_free(model);
}

TEST(mesh_positions_not_finite) {
    test_document doc = {0};
    ADD_VALUES(&doc, "VEC3", INGOT_FLOAT, float, "'min':[0,0,0],'max':[1,1,0]", TRIANGLE, 5, NAN, 5, INFINITY, 0, 0);
    ADD_SHORTS(&doc, "SCALAR", 0, 3, 1, 2, 4, 0);
    const ingot_model *model = load(&doc, MESH_WITH("", ",'mode':1,'indices':1"), "positions-not-finite");
    assert_int_equal(assert_reported(model, "positions-not-finite")->count, 2);
    assert_int_equal(model->primitives[0].index_count, 2);
    assert_floats(&model->primitives[0].positions[model->primitives[0].indices[1]], 0, 0, 1, 0);
    assert_floats(&model->primitives[0].bounds, 0, 0, 0, 0, 1, 1, 0);
    ingot_free(model);
}

// A flat grid of 5 x 5 vertices. `required` is the document's extensionsRequired, and `claims` the accessor's members.
static test_bytes draco_grid(const char *required, const char *claims) {
    char stream[4096];
    FILE *file = fopen(SOURCE_DIR "/tests/codec/fixtures/sequential.drc", "rb");
    assert_non_null(file);
    test_document doc = {0};
    add_view(&doc, stream, fread(stream, 1, sizeof stream, file), "");
    (void)fclose(file);
    add_view(&doc, (float[3 * 25]){[3] = 4, [7] = 4}, 3 * 25 * sizeof(float), "");
    test_bytes json = {0};
    append_json(&json, "'type':'VEC3','componentType':5126,'min':[0,0,0],'max':[4,4,0],%s", claims);
    add_accessor_json(&doc, json.data);
    json.size = 0;
    append_json(&json,
                "'extensionsUsed':[" DRACO "],%s" MESH_WITH("", ",'mode':%d,'extensions':{" DRACO
                                                                ":{'bufferView':0,'attributes':{'POSITION':0}}}"),
                required, *required ? 4 : 0);
    test_bytes glb = finish_document(&doc, json.data);
    free(json.data);
    return glb;
}

static void check_grid(const char *claims, const char *code) {
    test_bytes file = draco_grid("'extensionsRequired':[" DRACO "],", claims);
    if (!is_claimed("KHR_draco_mesh_compression")) {
        refuse_bytes(file, "/extensionsRequired", "KHR_draco_mesh_compression");
        return;
    }
    const ingot_model *model = load_bytes(file, code, (ingot_load_options){0});
    assert_int_equal(model->primitives[0].index_count, 96);
    assert_floats(&model->primitives[0].bounds, 2e-3, 0, 0, 0, 4, 4, 0);
    ingot_free(model);
}

TEST(compression_draco) {
    check_grid("'count':25", NULL);
    test_bytes optional = draco_grid("", "'count':25,'bufferView':1");
    const ingot_model *model = load_memory(optional.data, optional.size, NULL);
    assert_floats(&model->primitives[0].bounds, 2e-3, 0, 0, 0, 4, 4, 0);
    ingot_free(model);
    free(optional.data);
}

TEST(compression_draco_disagrees_with_accessors) {
    check_grid("'count':7", "draco-mismatch");
}

TEST(compression_meshopt) {
    // An index sequence: a header, each step from the last index as a byte of four times its size, and four zeros.
    const uint8_t stream[] = {0xd1, 0, 4, 4, 0, 0, 0, 0};
    const char *names[] = {"EXT_meshopt_compression", "KHR_meshopt_compression"};
    for (size_t i = 0; i < 2; i++) {
        test_bytes json = {0};
        append_json(&json,
                    "{'asset':{'version':'2.0'},'extensionsUsed':['%s'],'extensionsRequired':['%s'],'buffers':["
                    "{'byteLength':8,'uri':'data:application/octet-stream,",
                    names[i], names[i]);
        for (size_t b = 0; b < sizeof stream; b++) append_json(&json, "%%%02x", stream[b]);
        append_json(
            &json,
            "'},{'byteLength':6,'extensions':{'%s':{'fallback':true}}}],'bufferViews':[{'buffer':1,'byteLength':6,"
            "'extensions':{'%s':{'buffer':0,'byteLength':8,'byteStride':2,'count':3,'mode':'INDICES'}}}],'accessors':["
            "{'componentType':5126,'type':'VEC3','count':3,'min':[0,0,0],'max':[0,0,0]},"
            "{'bufferView':0,'componentType':5123,'type':'SCALAR','count':3}]," MESH_WITH("",
                                                                                          ",'mode':0,'indices':1") "}",
            names[i], names[i]);
        if (!is_claimed(names[i])) {
            refuse_bytes(json, "/extensionsRequired", names[i]);
            continue;
        }
        const ingot_model *model = load_bytes(json, NULL, (ingot_load_options){0});
        assert_indices(model->primitives, 0, 1, 2);
        ingot_free(model);
    }
}

TEST(compression_quantised_attributes) {
    test_document doc = {0};
    ADD_VALUES(&doc, "VEC3", INGOT_INT16, int16_t, "'min':[-100,0,0],'max':[0,200,0]", 0, 0, 0, -100, 0, 0, 0, 200, 0);
    ADD_VALUES(&doc, "VEC3", INGOT_INT8, int8_t, "'normalized':true", 0, 0, -128, 0, 0, -127, 0, 0, -127);
    ADD_SHORTS(&doc, "VEC2", 1000, 2, 0, 0, 0, 0);
    const ingot_model *model =
        load(&doc,
             "'extensionsUsed':['KHR_mesh_quantization'],'extensionsRequired':['KHR_mesh_quantization']," MESH_WITH(
                 ",'NORMAL':1,'TEXCOORD_0':2", "") ",'nodes':[{'mesh':0,'scale':[0.01,0.01,0.01]}]",
             NULL);
    assert_floats(model->primitives[0].normals, 0, 0, 0, -1, 0, 0, -1);
    assert_floats(model->primitives[0].uvs, 0, 1000, 2);
    assert_floats(&model->bounds, 1e-5, -1, 0, 0, 0, 2, 0);
    ingot_free(model);
}

TEST(accessor_empty_with_an_offset) {
    test_document doc = triangle();
    add_view(&doc, "", 0, "");
    add_accessor_json(&doc, "'bufferView':3,'byteOffset':24,'componentType':5126,'type':'VEC3','count':0");
    add_accessor_json(&doc, "'bufferView':0,'byteOffset':400,'componentType':5123,'type':'SCALAR','count':0");
    const ingot_model *model = load(&doc,
                                    "'meshes':[{'primitives':[{'attributes':{'POSITION':3}},"
                                    "{'attributes':{'POSITION':0},'indices':4},{'attributes':{'POSITION':0}}]}]",
                                    "accessor-empty");
    assert_int_equal(model->primitive_count, 1);
    assert_floats(model->primitives[0].positions, 0, TRIANGLE);
    ingot_free(model);
}

static const ingot_model *load_interleaved(const char *view_members, const char *accessor_members, const char *code) {
    test_document doc = {0};
    add_view(&doc, (float[]){0, 0, 0, 2, 3, 1, 0, 0, 4, 5, 0, 1, 0, 6, 7}, 60, view_members);
    test_bytes positions = {0}, uvs = {0};
    append_json(&positions, "'bufferView':0," OF_FLOATS "%s", accessor_members);
    append_json(&uvs, "'bufferView':0,'byteOffset':12,'componentType':5126,'type':'VEC2','count':3%s",
                accessor_members);
    add_accessor_json(&doc, positions.data);
    add_accessor_json(&doc, uvs.data);
    free(positions.data);
    free(uvs.data);
    return load(&doc, MESH_WITH(",'TEXCOORD_0':1", ""), code);
}

TEST(accessor_stride_on_the_accessor) {
    static const char *const cases[][3] = {{"", ",'byteStride':20", "accessor-stride"},
                                           {"'byteStride':0", ",'byteStride':20", "accessor-stride"},
                                           {"'byteStride':20", ",'byteStride':16", NULL}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ingot_model *model = load_interleaved(cases[i][0], cases[i][1], cases[i][2]);
        assert_floats(model->primitives[0].positions, 0, TRIANGLE);
        assert_floats(named(model, "TEXCOORD_0")->data, 0, 2, 3, 4, 5, 6, 7);
        ingot_free(model);
    }
}

TEST(accessor_shares_a_view_without_a_stride) {
    const ingot_model *model = load_interleaved("", "", "view-layout");
    assert_floats(named(model, "TEXCOORD_0")->data, 0, 2, 3, 1, 0, 0, 4);
    ingot_free(model);
}

TEST(accessor_wrong_width) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC2", 0, 0, 1, 0, 0, 1);
    ADD_FLOATS(&doc, "VEC4", 0, 0, 1, 9, 0, 0, 1, 9, 0, 0, 1, 9);
    ADD_FLOATS(&doc, "VEC3", 1, 0, 0, 0, 1, 0, -1, 0, 0);
    ADD_FLOATS(&doc, "VEC3", 1, 2, 9, 3, 4, 9, 5, 6, 9);
    ADD_VALUES(&doc, "VEC4", INGOT_UINT8, uint8_t, "'normalized':true", 255, 0, 9, 9, 0, 255, 9, 9, 0, 0, 9, 9);
    ADD_SHORTS(&doc, "VEC2", 0, 1, 2, 0, 1, 2);
    ADD_FLOATS(&doc, "SCALAR", 1, 1, 1);
    const ingot_model *model =
        load(&doc,
             MESH_WITH(",'NORMAL':1,'TANGENT':2,'TEXCOORD_0':3,'TEXCOORD_1':4,'JOINTS_0':5,'WEIGHTS_0':6",
                       ",'targets':[{'NORMAL':1,'TEXCOORD_0':3}]"),
             "accessor-width");
    const ingot_primitive *primitive = model->primitives;
    assert_floats(primitive->positions, 0, TRIANGLE);
    assert_floats(primitive->normals, 0, FACING_Z);
    assert_floats(primitive->tangents, 0, 1, 0, 0, 1, 0, 1, 0, 1, -1, 0, 0, 1);
    assert_floats(named(model, "TEXCOORD_0")->data, 0, 1, 2, 3, 4, 5, 6);
    assert_floats(named(model, "TEXCOORD_1")->data, 0, 1, 0, 0, 1, 0, 0);
    assert_memory_equal(primitive->influence_sets[0].joints, ((uint16_t[]){0, 1, 0, 0, 2, 0, 0, 0, 1, 2, 0, 0}), 24);
    assert_floats(primitive->influence_sets[0].weights, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    assert_int_equal(primitive->targets[0].delta_count, 2);
    assert_false(ingot_report_has_losses(&model->report, NULL));
    ingot_free(model);
}

// Seven vertices, and two runs of indices that the largest value of `type` parts.
static test_document two_runs(ingot_component_type type) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", TRIANGLE, 1, 1, 0, TRIANGLE);
    ADD_FLOATS(&doc, "VEC3", FACING_Z, 0, 0, 1, FACING_Z);
#define TWO_RUNS(restart) restart, 0, 1, 2, 3, restart, restart, 4, 5, 6, restart
    if (type == INGOT_UINT8) ADD_VALUES(&doc, "SCALAR", type, uint8_t, "'min':[0],'max':[6]", TWO_RUNS(UINT8_MAX));
    if (type == INGOT_UINT16) ADD_SHORTS(&doc, "SCALAR", TWO_RUNS(UINT16_MAX));
    if (type == INGOT_UINT32) ADD_VALUES(&doc, "SCALAR", type, uint32_t, "", TWO_RUNS(UINT32_MAX));
    return doc;
}

TEST(mesh_primitive_restart) {
#define RUNS_IN(mode) "{'attributes':{'POSITION':0,'NORMAL':1},'indices':2,'mode':" #mode "}"
#define ALL_RUNS "'meshes':[{'primitives':[" RUNS_IN(2) "," RUNS_IN(3) "," RUNS_IN(5) "," RUNS_IN(6) "]}]"
    static const ingot_component_type types[] = {INGOT_UINT8, INGOT_UINT16, INGOT_UINT32};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        test_document doc = two_runs(types[i]);
        const ingot_model *model = load(&doc, ALL_RUNS, "primitive-restarted");
        assert_int_equal(model->report.warning_count, 0);
        assert_indices(&model->primitives[0], 0, 1, 1, 2, 2, 3, 3, 0, 4, 5, 5, 6, 6, 4);
        assert_indices(&model->primitives[1], 0, 1, 1, 2, 2, 3, 4, 5, 5, 6);
        assert_indices(&model->primitives[2], 0, 1, 2, 1, 3, 2, 4, 5, 6);
        assert_indices(&model->primitives[3], 1, 2, 0, 2, 3, 0, 5, 6, 4);
        ingot_free(model);
    }
    test_document doc = two_runs(INGOT_UINT16);
    ingot_free(load_valid(&doc, "'extensionsUsed':['EXT_mesh_primitive_restart']," ALL_RUNS));
    doc = two_runs(INGOT_UINT16);
    ingot_free(load_valid(&doc, "'extensionsUsed':['KHR_mesh_primitive_restart'],"
                                "'extensionsRequired':['KHR_mesh_primitive_restart']," ALL_RUNS));
    doc = two_runs(INGOT_UINT16);
    refuse(&doc, "'meshes':[{'primitives':[" RUNS_IN(4) "]}]", "/meshes/0/primitives/0", "65535");
    doc = triangle();
    ADD_SHORTS(&doc, "SCALAR", 0, 1, UINT16_MAX, 2, 3);
    refuse(&doc, MESH_WITH("", ",'indices':3,'mode':3"), "/meshes/0/primitives/0", "index 3");
}

TEST(report_bad_tangents_that_nothing_uses) {
#define WITH_TANGENTS ",'NORMAL':1,'TEXCOORD_0':2,'TANGENT':3"
    for (int is_used = 0; is_used < 2; is_used++) {
        test_document doc = triangle();
        ADD_FLOATS(&doc, "VEC4", 0, 0, 0, 1, 2, 0, 0, 1, 1, 0, 0, 1);
        const ingot_model *model =
            is_used ? load(&doc, MESH_WITH(WITH_TANGENTS, ",'material':0") "," NORMAL_MAP(""), "vectors-rebuilt")
                    : load(&doc, MESH_WITH(WITH_TANGENTS, ""), "unused-tangents-repaired");
        if (is_used) assert_reported(model, "vectors-renormalized");
        if (!is_used) assert_int_equal(model->report.warning_count, 0);
        assert_floats(&model->primitives[0].tangents[1], 0, 1, 0, 0, 1);
        ingot_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accessor_stride_0),
        cmocka_unit_test(accessor_unaligned),
        cmocka_unit_test(accessor_short_last_stride),
        cmocka_unit_test(accessor_sparse_or_without_a_view),
        cmocka_unit_test(accessor_bad_min_max),
        cmocka_unit_test(accessor_zero_count),
        cmocka_unit_test(mesh_counts_disagree),
        cmocka_unit_test(mesh_no_normals),
        cmocka_unit_test(mesh_zero_or_non_unit_vectors),
        cmocka_unit_test(mesh_no_tangents_and_degenerate_triangles),
        cmocka_unit_test(mesh_strips_fans_and_loops),
        cmocka_unit_test(mesh_index_65535),
        cmocka_unit_test(mesh_shared_vertex_accessors),
        cmocka_unit_test(mesh_several_sets_and_custom_attributes),
        cmocka_unit_test(mesh_material_wants_an_absent_uv_set),
        cmocka_unit_test(mesh_vertex_color_formats),
        cmocka_unit_test(mesh_no_position),
        cmocka_unit_test(mesh_positions_not_finite),
        cmocka_unit_test(compression_draco),
        cmocka_unit_test(compression_draco_disagrees_with_accessors),
        cmocka_unit_test(compression_meshopt),
        cmocka_unit_test(compression_quantised_attributes),
        cmocka_unit_test(accessor_empty_with_an_offset),
        cmocka_unit_test(accessor_stride_on_the_accessor),
        cmocka_unit_test(accessor_shares_a_view_without_a_stride),
        cmocka_unit_test(accessor_wrong_width),
        cmocka_unit_test(mesh_primitive_restart),
        cmocka_unit_test(report_bad_tangents_that_nothing_uses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
