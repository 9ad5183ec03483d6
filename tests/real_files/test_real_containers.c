// The JSON, the GLB container, URIs and sheer size.
#include <locale.h>

#include "ingot/obj.h"
#include "ingot/output.h"
#include "real_files/real_files.h"
#include "support/images.h"

// Whether a file's name may be other than Unicode.
#if defined(_WIN32) || defined(__EMSCRIPTEN__)
#define NAMES_ARE_BYTES false
#else
#define NAMES_ARE_BYTES true
#endif

#define ASSET "'asset':{'version':'2.0'}"
#define FOLDER BUILD_DIR "/real-files/"
#define ON_BUFFER(members)                                                                                          \
    "{" ASSET ",'buffers':[{'byteLength':36" members "}],'bufferViews':[{'buffer':0,'byteLength':36}],"             \
    "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':3,'min':[0,0,0],'max':[1,1,0]}]," MESH \
    "}"
#define ON_URI(uri) ON_BUFFER(",'uri':'" uri "'")
#define WITH_IMAGE(uri) \
    "{" ASSET ",'images':[{'uri':'" uri "'}],'textures':[{'source':0}],'materials':[{'emissiveTexture':{'index':0}}]}"
#define TRIANGLE_BASE64 "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"
#define LFS_POINTER "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 36\n"
#define GZIP "\x1f\x8b\x08\0\0\0\0\0\0\x03\x03\0\0\0\0\0\0\0\0\0"

static const float positions[] = {TRIANGLE};

static const ingot_model *load_text(const char *json, const char *code) {
    return load_bytes(text_of(json), code, (ingot_load_options){.base_folder = FOLDER "models"});
}

static void check_triangle(const ingot_model *model) {
    assert_floats(model->primitives[0].positions, 0, TRIANGLE);
    ingot_free(model);
}

static void save(const char *path, const void *data, size_t size) {
    ingot_output output;
    assert_true(ingot_output_open(&output, path, INGOT_OUTPUT_REPLACE | INGOT_OUTPUT_MAKE_FOLDERS, NULL));
    ingot_sink sink = ingot_output_sink(&output);
    assert_true(ingot_output_close(&output, sink.write(sink.user, data, size), NULL));
}

static void save_and_free(const char *path, test_bytes bytes) {
    save(path, bytes.data, bytes.size);
    free(bytes.data);
}

static int save_files(void **state) {
    (void)state;
    const char *buffers[] = {FOLDER "models/plain.bin",
                             FOLDER "models/caf\xc3\xa9 1.bin",
                             FOLDER "models/100%+a%41.bin",
                             FOLDER "models/50%.bin",
                             FOLDER "models/data/deep.bin",
                             FOLDER "above.bin",
                             FOLDER "models/a#[1].bin",
                             FOLDER "models/u\xcc\x88"
                                    "ber/n\xcc\x83.bin"};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) save(buffers[i], positions, sizeof positions);
    if (NAMES_ARE_BYTES) save(FOLDER "models/caf\xe9.bin", positions, sizeof positions);
    save_and_free(FOLDER "models/wood.png", make_test_png(&(test_png){3, 2, .color_type = 2}));
    save_and_free(FOLDER "above.png", make_test_png(&(test_png){3, 2, .color_type = 2}));
    save(FOLDER "models/pointer", LFS_POINTER, strlen(LFS_POINTER));
    save(FOLDER "models/zipped.bin", GZIP, sizeof GZIP);
    return 0;
}

static ingot_error refuse_text(const char *json, const char *location, const char *words) {
    test_bytes text = text_of(json);
    ingot_error error;
    assert_null(try_load_memory(text.data, text.size, &(ingot_load_options){.base_folder = FOLDER "models"}, &error));
    free(text.data);
    assert_contains(error.location, location);
    assert_contains(error.message, words);
    return error;
}

static void set_word(test_bytes *file, size_t offset, size_t value) {
    memcpy(file->data + offset, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

static void append_chunk(test_bytes *file, const char *type, const void *data, size_t size) {
    append_bytes(file, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
    append_bytes(file, type, 4);
    append_bytes(file, data, size);
    set_word(file, 8, file->size);
}

// The JSON chunk alone, filled with `padding` up to a multiple of 4 and `excess` more.
static test_bytes start_glb(const char *json, char padding, size_t excess) {
    test_bytes text = text_of(json), file = {0};
    do append_bytes(&text, &padding, 1);
    while (text.size % 4 != excess);
    append_bytes(&file, "glTF\2\0\0\0\0\0\0\0", 12);
    append_chunk(&file, "JSON", text.data, text.size);
    free(text.data);
    return file;
}

static test_bytes triangle_glb(char padding, size_t excess, size_t binary_size) {
    test_bytes file = start_glb(ON_BUFFER(""), padding, excess);
    append_chunk(&file, "BIN", (const float[16]){TRIANGLE}, binary_size);
    return file;
}

static void check_triangle_in(test_bytes file, const char *code) {
    check_triangle(load_bytes(file, code, (ingot_load_options){0}));
}

TEST(json_byte_order_mark) {
    check_triangle(load_text("\xef\xbb\xbf" ON_URI("plain.bin"), "byte-order-mark"));
}

TEST(json_not_utf8) {
    const ingot_model *model = load_triangle("'nodes':[{'name':'caf\xe9'}]", "text-repaired");
    assert_string_equal(model->nodes[0].name, "caf\xef\xbf\xbd");
    ingot_free(model);
    if (NAMES_ARE_BYTES) check_triangle(load_text(ON_URI("caf\xe9.bin"), "text-repaired"));
}

TEST(glb_wrong_padding) {
    check_triangle_in(triangle_glb(0, 0, 36), "glb-padding");
    check_triangle_in(triangle_glb(' ', 1, 36), "glb-padding");
}

TEST(glb_surplus_bytes) {
    test_bytes file = triangle_glb(' ', 0, 36);
    append_bytes(&file, "surplus", 7);
    check_triangle_in(file, "surplus-bytes");
    check_triangle_in(triangle_glb(' ', 0, 64), "surplus-bytes");
}

TEST(glb_declared_length_too_large) {
    test_bytes file = triangle_glb(' ', 0, 40);
    file.size -= 4;
    check_triangle_in(file, "glb-length");
    file = triangle_glb(' ', 0, 36);
    char declared[32], real[32];
    (void)snprintf(declared, sizeof declared, "%zu", file.size);
    (void)snprintf(real, sizeof real, "%zu", file.size -= 4);
    ingot_error error = refuse_bytes(file, "", declared);
    assert_contains(error.message, real);
    assert_int_equal(error.code, INGOT_ERROR_TRUNCATED);
}

TEST(glb_no_bin_empty_bin_or_unknown_chunk) {
    const char *embedded = ON_URI("data:application/octet-stream;base64," TRIANGLE_BASE64);
    check_triangle_in(start_glb(embedded, ' ', 0), NULL);
    test_bytes file = start_glb(embedded, ' ', 0);
    append_chunk(&file, "BIN", "", 0);
    check_triangle_in(file, NULL);
    file = triangle_glb(' ', 0, 36);
    append_chunk(&file, "MINE", "data", 4);
    check_triangle_in(file, "unknown-chunk");
    refuse_bytes(start_glb(ON_BUFFER(""), ' ', 0), "/buffers/0", "");
    ingot_free(
        load_bytes(start_glb("{" ASSET ",'buffers':[{'byteLength':4}]}", ' ', 0), NULL, (ingot_load_options){0}));
}

TEST(json_number_spelling) {
    test_document doc = triangle();
    add_accessor_json(&doc, "'bufferView':0.0,'componentType':5126.0,'type':'VEC3','count':0.3e1");
    const ingot_model *model = load(
        &doc, MESH_WITH(",'COLOR_0':3e0", "") ",'materials':[{'pbrMetallicRoughness':{'metallicFactor':0}}]", NULL);
    assert_floats(&model->primitives[0].colors[1], 0, 1, 0, 0, 1);
    assert_near(model->materials[0].metallic, 0, 0);
    ingot_free(model);
    refuse_triangle(MESH ",'nodes':[{'mesh':0.5}]", "/nodes/0/mesh", "");
}

TEST(json_host_locale) {
    test_document doc = triangle();
    test_bytes file =
        finish_document(&doc, MESH ",'nodes':[{'mesh':0,'translation':[1.5,2.5e-1,0.1234567890123456789012]}]");
    test_bytes obj = {0};
    bool has_comma = setlocale(LC_NUMERIC, "de_DE") && *localeconv()->decimal_point == ',';
    const ingot_model *model = load_bytes(file, NULL, (ingot_load_options){0});
    bool is_written = ingot_export_obj(model, NULL, sink_into(&obj), NULL);
    (void)setlocale(LC_NUMERIC, "C");
    assert_floats(&model->nodes[0].transform.translation, 1e-8, 1.5, 0.25, 0.123456789);
    assert_true(is_written && strstr(obj.data, "v 1.5 0.25 0.1234567"));
    free(obj.data);
    ingot_free(model);
    if (!has_comma) skip();
}

TEST(json_null_values) {
    test_document doc = {0};
    ADD_VALUES(&doc, "VEC3", INGOT_FLOAT, float, "'min':[null,0,0],'max':null", TRIANGLE);
    const ingot_model *model =
        load(&doc, MESH ",'nodes':[{'name':null,'extensions':null,'scale':[2,null,2]}]", "null-value");
    assert_reported(model, "number-not-finite");
    assert_floats(&model->primitives[0].bounds, 0, 0, 0, 0, 1, 1, 0);
    assert_floats(&model->nodes[0].transform.scale, 0, 1, 1, 1);
    ingot_free(model);
    doc = triangle();
    add_accessor_json(&doc, "'bufferView':0,'componentType':5126,'type':'VEC3','count':null");
    refuse(&doc, MESH, "/accessors/3", "");
}

TEST(json_nan_or_inf_token) {
    const ingot_model *model = load_triangle("'nodes':[{'translation':[1,-inf,1]}],'materials':[{'alphaMode':'MASK',"
                                             "'alphaCutoff':NaN,'emissiveFactor':[Infinity,1,1]}]",
                                             "number-not-finite");
    assert_int_equal(assert_reported(model, "number-not-finite")->subject_count, 3);
    assert_floats(&model->nodes[0].transform.translation, 0, 0, 0, 0);
    assert_near(model->materials[0].alpha_cutoff, 0.5, 0);
    ingot_free(model);
    refuse_triangle(MESH ",'nodes':[{'mesh':NaN}]", "/nodes/0/mesh", "");
}

TEST(json_string_escapes) {
    const ingot_model *model = load_triangle("'\\u006eodes':[{'n\\u0061me':'\\ud83e\\udd8a\\t\\/'}]", NULL);
    assert_string_equal(model->nodes[0].name, "\xf0\x9f\xa6\x8a\t/");
    ingot_free(model);
    check_triangle(load_text(ON_URI("caf\\u00e9\\u002520\\u0031.bin"), NULL));
}

TEST(json_empty_arrays) {
    const ingot_model *model =
        load_triangle("'meshes':[{'primitives':[]},{'primitives':[{'attributes':{'POSITION':0}}]}],"
                      "'nodes':[{'mesh':1}],'scenes':[{'nodes':[]},{'nodes':[0]}],'scene':1",
                      "empty-collection");
    assert_true(model->meshes[0].primitive_count == 0 && model->scenes[0].root_count == 0);
    assert_int_equal(model->instances[0].mesh, 1);
    ingot_free(model);
}

TEST(json_minus_one_meaning_none) {
    const ingot_model *model =
        load_triangle("'nodes':[{'mesh':-1}],'skins':[{'joints':[0],'skeleton':-1}]", "negative-reference");
    assert_true(model->skins[0].skeleton == INGOT_NONE && model->nodes[0].mesh == INGOT_NONE);
    ingot_free(model);
    refuse_triangle(MESH ",'nodes':[{'mesh':-2}]", "/nodes/0/mesh", "");
    refuse_triangle(MESH ",'nodes':[{'mesh':1}]", "/nodes/0/mesh", "");
}

TEST(json_extras_not_an_object) {
    const ingot_model *model = load_triangle("'nodes':[{'extras':[1, 2.50]},{'extras':'a'},{'extras':7}]", NULL);
    assert_string_equal(model->nodes[0].extras, "[1, 2.50]");
    assert_string_equal(model->nodes[1].extras, "\"a\"");
    assert_string_equal(model->nodes[2].extras, "7");
    ingot_free(model);
}

TEST(container_gltf_1) {
    assert_int_equal(refuse_text("{'nodes':{'a':{}},'asset':{'version':'1.0'}}", "", "glTF 1.0").code,
                     INGOT_ERROR_VERSION);
    test_bytes file = triangle_glb(' ', 0, 36);
    set_word(&file, 4, 1);
    assert_int_equal(refuse_bytes(file, "", "glTF 1.0").code, INGOT_ERROR_VERSION);
}

TEST(container_lfs_pointer_or_web_page) {
    refuse_text(LFS_POINTER, "", "LFS");
    refuse_text("\n<!DOCTYPE html><html></html>", "", "HTML");
    refuse_text(ON_URI("pointer"), "/buffers/0", "LFS");
    const ingot_model *model = load_text(WITH_IMAGE("pointer"), "image-format-unknown");
    assert_int_equal(model->images[0].status, INGOT_IMAGE_MISSING);
    assert_contains(model->report.entries[0].message, "LFS");
    ingot_free(model);
}

TEST(container_gzip) {
    test_bytes file = {0};
    append_bytes(&file, GZIP, sizeof GZIP);
    refuse_bytes(file, "", "gzip");
    refuse_text(ON_URI("zipped.bin"), "/buffers/0", "gzip");
    save_and_free(FOLDER "binary.gltf", triangle_glb(' ', 0, 36));
    check_triangle(load_file(FOLDER "binary.gltf", NULL));
}

TEST(uri_spaces_and_percent_encoding) {
    check_triangle(load_text(ON_URI("caf%C3%a9%201.bin"), NULL));
    check_triangle(load_text(ON_URI("caf\xc3\xa9 1.bin"), NULL));
    check_triangle(load_text(ON_URI("100%25+a%2541.bin"), NULL));
}

TEST(uri_unencoded_percent) {
    check_triangle(load_text(ON_URI("100%+a%41.bin"), "uri-not-encoded"));
    check_triangle(load_text(ON_URI("50%.bin"), NULL));
}

TEST(uri_backslashes) {
    check_triangle(load_text(ON_URI("data\\\\deep.bin"), "uri-backslash"));
    check_triangle(load_text(ON_URI("data%5Cdeep.bin"), "uri-backslash"));
    assert_int_equal(refuse_text(ON_URI("..%5Cabove.bin"), "/buffers/0", "").code, INGOT_ERROR_PATH);
}

TEST(uri_letter_case) {
    save_and_free(FOLDER "models/UPPER.GLTF", text_of(ON_URI("Data/DEEP.bin")));
    const ingot_model *model = load_file(FOLDER "models/UPPER.GLTF", NULL);
#ifndef _WIN32  // There the file system finds it by itself.
    assert_reported(model, "uri-letter-case");
#endif
    check_triangle(model);
}

TEST(uri_parent_folder) {
    check_triangle(load_text(ON_URI("./data/../plain.bin"), NULL));
    assert_contains(refuse_text(ON_URI("../above.bin"), "/buffers/0", "above.bin").message, "--root");
    const ingot_model *model = load_text(WITH_IMAGE("../above.png"), "image-outside-root");
    assert_int_equal(model->images[0].status, INGOT_IMAGE_MISSING);
    assert_contains(model->report.entries[0].message, "--root");
    ingot_free(model);
    check_triangle(load_bytes(text_of(ON_URI("../above.bin")), NULL,
                              (ingot_load_options){.base_folder = FOLDER "models", .root = FOLDER}));
}

TEST(uri_absolute_path) {
    const char *files[] = {WITH_IMAGE("C:\\\\Users\\\\art\\\\wood.png"), WITH_IMAGE("/home/art/wood.png")};
    for (size_t i = 0; i < 2; i++) {
        const ingot_model *model = load_text(files[i], "uri-absolute");
        assert_int_equal(model->images[0].width, 3);
        ingot_free(model);
    }
    const ingot_model *model = load_text(WITH_IMAGE(FOLDER "above.png"), "image-missing");
    assert_int_equal(model->images[0].status, INGOT_IMAGE_MISSING);
    ingot_free(model);
}

TEST(uri_data_media_type) {
#define ZERO "%00%00%00%00"
    check_triangle(load_text(ON_URI("data:application/gltf-buffer;base64," TRIANGLE_BASE64), NULL));
    check_triangle(load_text(ON_URI("data:text/plain;base64," TRIANGLE_BASE64), "media-type-wrong"));
    check_triangle(load_text(ON_URI("data:," ZERO ZERO ZERO "%00%00%80?" ZERO ZERO ZERO "%00%00%80%3F" ZERO), NULL));
    test_bytes png = make_test_png(&(test_png){3, 2, .color_type = 2});
    test_bytes json = text_of("{" ASSET ",'images':[{'uri':'data:application/octet-stream,");
    for (size_t i = 0; i < png.size; i++) append_json(&json, "%%%02x", (unsigned)(uint8_t)png.data[i]);
    append_json(&json, "'}]}");
    const ingot_model *model = load_bytes(json, "media-type-wrong", (ingot_load_options){0});
    assert_int_equal(model->images[0].format, INGOT_IMAGE_FORMAT_PNG);
    ingot_free(model);
    free(png.data);
}

TEST(uri_missing_file) {
    const ingot_model *model = load_text(WITH_IMAGE("absent.png"), "image-missing");
    assert_string_equal(model->images[0].uri, "absent.png");
    assert_int_equal(ingot_material_slot(model->materials, INGOT_ROLE_EMISSIVE)->status, INGOT_IMAGE_MISSING);
    ingot_free(model);
    refuse_text(ON_URI("absent.bin"), "/buffers/0", "models/absent.bin");
}

// A buffer of 5 GiB, all zeros but for a triangle at its end.
#define VAST_SIZE ((UINT64_C(5) << 30) + sizeof positions)

static void *open_vast(void *user, MAY_BE_UNUSED const char *path, uint64_t *size) {
    *size = VAST_SIZE;
    return user;
}

static bool read_vast(MAY_BE_UNUSED void *user, MAY_BE_UNUSED void *file, uint64_t offset, void *destination,
                      size_t size) {
    memset(destination, 0, size);
    for (uint64_t at = VAST_SIZE - sizeof positions, i = 0; at < offset + size; at++, i++) {
        if (at >= offset) ((uint8_t *)destination)[at - offset] = ((const uint8_t *)positions)[i];
    }
    return true;
}

static void close_vast(MAY_BE_UNUSED void *user, MAY_BE_UNUSED void *file) {
}

TEST(size_over_2_gib) {
    test_bytes text =
        text_of("{" ASSET ",'buffers':[{'byteLength':5368709156,'uri':'vast.bin'}],'bufferViews':[{'buffer':0,"
                "'byteOffset':5368709120,'byteLength':36}],'accessors':[{'bufferView':0,'componentType':5126,"
                "'type':'VEC3','count':3,'min':[0,0,0],'max':[1,1,0]}]," MESH "}");
    ingot_load_options options = {.files = {open_vast, read_vast, close_vast, &text}, .limits.memory = 64 << 20};
    ingot_error error;
    const ingot_model *model = try_load_memory(text.data, text.size, &options, &error);
    if (model) {
        check_triangle(model);
    } else {
        assert_int_equal(error.code, INGOT_ERROR_LIMIT);
        assert_contains(error.message, "memory");
    }
    options.limits.input_bytes = UINT64_C(1) << 32;
    assert_null(try_load_memory(text.data, text.size, &options, &error));
    assert_contains(error.message, "input_bytes");
    free(text.data);
}

TEST(json_numbers_as_strings) {
    test_document doc = triangle();
    add_accessor_json(&doc, "'bufferView':'0','componentType':'5126','type':'VEC3','count':' 3 '");
    const ingot_model *model =
        load(&doc,
             MESH_WITH(",'COLOR_0':'3'", "") ",'nodes':[{'mesh':'0','children':['1']},"
                                             "{'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,'1.5','-2e1',3,'1']}],"
                                             "'materials':[{'pbrMetallicRoughness':{'metallicFactor':'0.25'}}]",
             "number-as-string");
    assert_floats(&model->primitives[0].colors[1], 0, 1, 0, 0, 1);
    assert_true(model->nodes[0].mesh == 0 && model->nodes[1].parent == 0);
    assert_floats(&model->nodes[1].transform.translation, 0, 1.5, -20, 3);
    assert_near(model->materials[0].metallic, 0.25, 0);
    ingot_free(model);
    refuse_triangle("'nodes':[{'scale':['1,5',1,1]}]", "/nodes/0/scale/0", "number");
    refuse_triangle("'nodes':[{'scale':[1,'',1]}]", "/nodes/0/scale/1", "number");
}

TEST(json_comment_or_xml) {
    refuse_text("// Made by hand\n{" ASSET "}", "", "comment");
    refuse_text("\xef\xbb\xbf /* Made by hand */{" ASSET "}", "", "comment");
    assert_int_equal(refuse_text("{" ASSET ",\n'nodes':[{} // The root\n]}", "/nodes", "comment").line, 2);
    refuse_text("<?xml version='1.0'?><Error><Code>AccessDenied</Code></Error>", "", "XML");
    refuse_text("<Error><Code>NoSuchKey</Code></Error>", "", "XML");
    refuse_text("\r\n<COLLADA></COLLADA>", "", "XML");
    save_and_free(FOLDER "models/denied", text_of("<?xml version='1.0'?><Error/>"));
    refuse_text(ON_URI("denied"), "/buffers/0", "XML");
    const ingot_model *model = load_text(WITH_IMAGE("denied"), "image-format-unknown");
    assert_contains(model->report.entries[0].message, "XML");
    ingot_free(model);
}

TEST(container_version_absent_or_a_number) {
    static const char *const cases[][2] = {
        {"{'asset':{},'nodes':[{}]}", "property-missing"},
        {"{'accessors':[{'componentType':5126,'type':'VEC2','count':1}],'nodes':[{}]}", "property-missing"},
        {"{'asset':{'version':2},'nodes':[{}]}", "value-malformed"},
        {"{'asset':{'version':2.0,'minVersion':2},'nodes':[{}]}", "value-malformed"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ingot_model *model = load_text(cases[i][0], cases[i][1]);
        assert_string_equal(model->asset.version, "2.0");
        assert_int_equal(model->node_count, 1);
        ingot_free(model);
    }
    refuse_text("{'name':'a package','nodes':[{}]}", "/asset", "required");
    refuse_text("{'asset':{'version':1},'nodes':[{}]}", "/asset/version", "glTF 1.0");
    refuse_text("{'asset':{},'accessors':{'a':{}}}", "", "glTF 1.0");
}

TEST(glb_buffer_0_has_a_uri) {
    const ingot_load_options beside = {.base_folder = FOLDER "models"};
    test_bytes file = start_glb(ON_URI("absent.bin"), ' ', 0);
    append_chunk(&file, "BIN", positions, sizeof positions);
    check_triangle(load_bytes(file, "glb-buffer-uri", beside));

    // A file that exists comes first, and a chunk that is too short is of no use.
    file = start_glb(ON_URI("plain.bin"), ' ', 0);
    append_chunk(&file, "BIN", (const float[9]){0}, sizeof positions);
    check_triangle(load_bytes(file, NULL, beside));
    file = start_glb(ON_URI("absent.bin"), ' ', 0);
    append_chunk(&file, "BIN", positions, sizeof positions - 4);
    refuse_bytes(file, "/buffers/0", "absent.bin");
}

TEST(uri_query_or_fragment) {
    check_triangle(load_text(ON_URI("plain.bin?v=2&from=a/b"), "uri-query"));
    check_triangle(load_text(ON_URI("caf%C3%A9%201.bin#top"), "uri-query"));
    const ingot_model *model = load_text(WITH_IMAGE("wood.png?raw=true"), NULL);
    assert_int_equal(model->images[0].width, 3);
    ingot_free(model);
    refuse_text(ON_URI("absent.bin?v=2"), "/buffers/0", "absent.bin");
    refuse_text(ON_URI("../above.bin?v=2"), "/buffers/0", "--root");
}

TEST(uri_bad_syntax) {
    check_triangle(load_text(ON_URI("a#[1].bin"), "uri-syntax"));
    check_triangle(load_text(ON_URI("50%.bin"), "uri-syntax"));
    check_triangle(load_text(ON_URI("data:application/octet-stream;;base64," TRIANGLE_BASE64), "uri-syntax"));
    check_triangle(load_text(ON_URI("data:application/octet-stream;base64,\\n" TRIANGLE_BASE64), "uri-syntax"));
    static const char *const valid[] = {ON_URI("a%23%5B1%5D.bin"), ON_URI("caf\xc3\xa9 1.bin"), ON_URI("plain.bin?v=2"),
                                        ON_URI("data:application/octet-stream;name=a;base64," TRIANGLE_BASE64)};
    for (size_t i = 0; i < COUNT_OF(valid); i++)
        check_triangle(
            load_bytes(text_of(valid[i]), NULL, (ingot_load_options){.base_folder = FOLDER "models", .strict = true}));
}

// The first file's name is composed on disk, and those of the second and its folder are decomposed.
TEST(uri_unicode_normal_form) {
    if (!INGOT_HAVE_UTF8PROC) skip();
    check_triangle(load_text(ON_URI("cafe%CC%81%201.bin"), "uri-unicode-form"));
    check_triangle(load_text(ON_URI("\\u00fcber/\\u00f1.bin"), "uri-unicode-form"));
    check_triangle(load_text(ON_URI("CAFE\\u0301 1.bin"), "uri-letter-case"));
    refuse_text(ON_URI("cafe 1.bin"), "/buffers/0", "does not exist");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_byte_order_mark),
        cmocka_unit_test(json_not_utf8),
        cmocka_unit_test(glb_wrong_padding),
        cmocka_unit_test(glb_surplus_bytes),
        cmocka_unit_test(glb_declared_length_too_large),
        cmocka_unit_test(glb_no_bin_empty_bin_or_unknown_chunk),
        cmocka_unit_test(json_number_spelling),
        cmocka_unit_test(json_host_locale),
        cmocka_unit_test(json_null_values),
        cmocka_unit_test(json_nan_or_inf_token),
        cmocka_unit_test(json_string_escapes),
        cmocka_unit_test(json_empty_arrays),
        cmocka_unit_test(json_minus_one_meaning_none),
        cmocka_unit_test(json_extras_not_an_object),
        cmocka_unit_test(container_gltf_1),
        cmocka_unit_test(container_lfs_pointer_or_web_page),
        cmocka_unit_test(container_gzip),
        cmocka_unit_test(uri_spaces_and_percent_encoding),
        cmocka_unit_test(uri_unencoded_percent),
        cmocka_unit_test(uri_backslashes),
        cmocka_unit_test(uri_letter_case),
        cmocka_unit_test(uri_parent_folder),
        cmocka_unit_test(uri_absolute_path),
        cmocka_unit_test(uri_data_media_type),
        cmocka_unit_test(uri_missing_file),
        cmocka_unit_test(size_over_2_gib),
        cmocka_unit_test(json_numbers_as_strings),
        cmocka_unit_test(json_comment_or_xml),
        cmocka_unit_test(container_version_absent_or_a_number),
        cmocka_unit_test(glb_buffer_0_has_a_uri),
        cmocka_unit_test(uri_query_or_fragment),
        cmocka_unit_test(uri_bad_syntax),
        cmocka_unit_test(uri_unicode_normal_form),
    };
    return cmocka_run_group_tests(tests, save_files, NULL);
}
