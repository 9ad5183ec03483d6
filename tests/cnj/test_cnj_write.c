// The writer: the faults of the original converter that it avoids, what it reports, and what it refuses.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/compiler.h"
#include "cnj/cnj_testing.h"
#include "ingot/extras.h"
#include "ingot/pose.h"
#include "ingot/xna.h"
#include "support/hosts.h"
#include "support/images.h"

// Accessors 0 to 5 of every document.
#define SHAPE "'POSITION':0,'NORMAL':1,'TEXCOORD_0':2"
#define MESH "'meshes':[{'primitives':[{'attributes':{" SHAPE "}}]}]"
#define SKINNED_PART "{'attributes':{" SHAPE ",'JOINTS_0':3,'WEIGHTS_0':4}}"
#define SKINNED_MESH "'meshes':[{'primitives':[" SKINNED_PART "]}]"
#define MOVES(node, path, output, interpolation)                                         \
    "'samplers':[{'input':5,'output':" #output ",'interpolation':'" interpolation "'}]," \
    "'channels':[{'sampler':0,'target':{'node':" #node ",'path':'" path "'}}]"

static test_document triangle(void) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    ADD_FLOATS(&doc, "VEC2", 0, 0, 1, 0, 0, 1);
    ADD_SHORTS(&doc, "VEC4", 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0);
    ADD_FLOATS(&doc, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 0.5F, 0.5F, 0, 0);
    ADD_FLOATS(&doc, "SCALAR", 0, 1, 2);
    return doc;
}

static const ingot_cnj *convert_with(test_document *doc, const char *members, const ingot_load_options *options,
                                     uint32_t excused) {
    const ingot_model *model = load_document(doc, members, options);
    const ingot_cnj *cnj = convert_to_cnj(model);
    assert_int_equal(check_round_trip(model, cnj, "the document"), excused);
    ingot_free(model);
    return cnj;
}

static const ingot_cnj *convert(test_document *doc, const char *members) {
    return convert_with(doc, members, NULL, 0);
}

static void check_refusal(test_document *doc, const char *members, const char *words) {
    const ingot_model *model = load_document(doc, members, NULL);
    ingot_error error;
    assert_null(ingot_cnj_convert(model, "model", NULL, &error));
    assert_int_equal(error.code, INGOT_ERROR_UNSUPPORTED);
    assert_contains(error.message, words);
    ingot_free(model);
}

static const ingot_report_entry *reported(const ingot_cnj *cnj, const char *code) {
    const ingot_report_entry *entry = ingot_report_find(&cnj->files[cnj->file_count - 1].report, code);
    if (!entry) fail_msg("%s is not reported", code);
    return entry;
}

// `json` is the value as written, with ' for ", or empty if there must be none.
static void check_member(const ingot_cnj *cnj, const char *pointer, const char *json) {
    char *text = cnj_text(cnj, "model.cnj");
    ingot_json value = ingot_extras_find(text, pointer);
    test_bytes expected = {0}, found = {0};
    append_json(&expected, "<%s>", json);
    append_bytes(&found, "<", 1);
    append_bytes(&found, value.size ? value.text : "", value.size);
    append_bytes(&found, ">", 1);
    assert_string_equal(found.data, expected.data);
    free(expected.data);
    free(found.data);
    free(text);
}

static void add_png(test_document *doc, uint16_t grey) {
    test_bytes png = make_test_png(&(test_png){1, 1, 6, .samples = (uint16_t[]){grey, grey, grey, 201}});
    add_view(doc, png.data, png.size, "");
    free(png.data);
}

static void check_pixel(const ingot_cnj_file *png, const uint8_t rgba[4]) {
    ingot_image image;
    assert_true(ingot_image_from_memory(&image, png->data, png->size, NULL));
    assert_int_equal(image.format, INGOT_IMAGE_FORMAT_PNG);
    const ingot_pixels *pixels = ingot_decode_image(&image, NULL, NULL);
    assert_memory_equal(pixels->levels[0].data, rgba, 4);
    ingot_pixels_free(pixels);
}

TEST(skins_land_where_gltf_puts_them) {
    // The mesh's node is moved, a plain node lies between the joints, and an animated one above them.
    test_document doc = triangle();
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 2, 3, 4, 0, 0);
    const ingot_cnj *cnj =
        convert(&doc, SKINNED_MESH
                ",'nodes':[{'mesh':0,'skin':0,'translation':[0,0,50]},{'children':[2],'scale':[2,2,2]},"
                "{'children':[3]},{'children':[4]},{'children':[5],'translation':[0,3,0]},{}],"
                "'skins':[{'joints':[5,3,5]}],'animations':[{" MOVES(
                    2, "translation", 6, "LINEAR") "},"
                                                   "{" MOVES(3, "translation", 6, "LINEAR") "},{" MOVES(5, "scale", 6,
                                                                                                        "LINEAR") "}]");
    const ingot_cnj_file *skeleton = find_cnj_file(cnj, "model.skeleton.bin");
    assert_int_equal(skeleton->size, 4 + 196 * 5);
    assert_memory_equal(skeleton->data, ((int32_t[]){5, -1, 0, 1, 2, 2}), 24);
    assert_int_equal(find_cnj_file(cnj, "model.cnj")->report.warning_count, 0);
    ingot_cnj_free(cnj);
}

TEST(a_rigid_part_of_a_skinned_mesh_follows_its_node) {
    test_document doc = triangle();
    const ingot_cnj *cnj = convert(&doc, "'meshes':[{'primitives':[" SKINNED_PART ",{'attributes':{" SHAPE "}}]}],"
                                         "'nodes':[{'mesh':0,'skin':0,'translation':[0,0,50]},{'children':[2]},{}],"
                                         "'skins':[{'joints':[1,2]}]");
    check_member(cnj, "/meshes/1/parentBone", "1");
    check_member(cnj, "/meshes/1/partOfMesh", "");
    ingot_cnj_free(cnj);
}

// An animated node above a row of joints.
static test_bytes rig_of(uint32_t joint_count) {
    test_bytes json = {0}, joints = {0};
    for (uint32_t i = 0; i < joint_count; i++) append_json(&joints, "%s%u", i ? "," : "", i + 2);
    append_json(&json,
                SKINNED_MESH ",'skins':[{'name':'Centipede','joints':[%s]}],'animations':[{" MOVES(
                    1, "translation", 0, "LINEAR") "}],'nodes':[{'mesh':0,'skin':0},{'children':[%s]}",
                joints.data, joints.data);
    for (uint32_t i = 0; i < joint_count; i++) append_json(&json, ",{}");
    append_json(&json, "]");
    free(joints.data);
    return json;
}

TEST(the_palette_holds_72_joints) {
    for (uint32_t count = 71; count <= 73; count++) {
        test_document doc = triangle();
        test_bytes json = rig_of(count);
        const ingot_cnj *cnj = count < 73 ? convert_with(&doc, json.data, NULL, count == 72 ? 2 : 0) : NULL;
        if (cnj) assert_int_equal(find_cnj_file(cnj, "model.skeleton.bin")->size, 4 + 196 * 72);
        if (count == 72) assert_string_equal(reported(cnj, "skin-hierarchy-approximated")->subject, "Centipede");
        if (count == 73) check_refusal(&doc, json.data, "\"Centipede\" has 73");
        ingot_cnj_free(cnj);
        free(json.data);
    }
}

TEST(clashing_names_are_refused) {
#define CLIPS(a, b)                                        \
    MESH ",'nodes':[{'mesh':0}],'animations':[{'name':'" a \
         "'," MOVES(0, "scale", 0, "LINEAR") "},{'name':'" b "'," MOVES(0, "scale", 0, "LINEAR") "}]"
    const char *cases[][2] = {{CLIPS("a b", "a.b"), "animation 0 \"a b\" and animation 1 \"a.b\""},
                              {CLIPS("é b", "é.B"), "animation 0 \"é b\" and animation 1 \"é.B\""},
                              {CLIPS("Walk", "walk"), "animation 1 \"walk\" would both be \"model_Walk.cnj"},
                              {CLIPS("Clip1", ""), "model_Clip1.cnj"},
                              {CLIPS("clip", "clip_"), "clip_"},
                              {SKINNED_MESH ",'nodes':[{'mesh':0,'skin':0},{'mesh':0,'skin':1},{'children':[3]},{}],"
                                            "'skins':[{'name':'a b','joints':[2,3]},{'name':'a.b','joints':[2,3]}]",
                               "skin 0 \"a b\" and skin 1 \"a.b\""},
                              {SKINNED_MESH ",'nodes':[{'mesh':0,'skin':0},{'mesh':0},{'children':[3]},{}],"
                                            "'skins':[{'name':'static','joints':[2,3]}]",
                               "model_static.cnj"},
                              {"'nodes':[{}]", "no visible mesh"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_document doc = triangle();
        check_refusal(&doc, cases[i][0], cases[i][1]);
    }
}

TEST(skins_named_outside_ascii_are_told_apart) {
    test_document doc = triangle();
    test_bytes file =
        finish_document(&doc, SKINNED_MESH ",'nodes':[{'mesh':0,'skin':0},{'mesh':0,'skin':1},{'children':[3]},{}],"
                                           "'skins':[{'name':'ä','joints':[2,3]},{'name':'ö','joints':[2,3]}]");
    const ingot_model *model = ingot_load_memory(file.data, file.size, NULL, NULL);
    const ingot_cnj *cnj = ingot_cnj_convert(model, "model", NULL, NULL);
    assert_non_null(cnj);
    assert_string_equal(cnj->files[cnj->file_count - 2].name, "model___.cnj");
    assert_string_equal(cnj->files[cnj->file_count - 1].name, "model____1.cnj");
    ingot_cnj_free(cnj);
    ingot_free(model);
    free(file.data);
}

TEST(steps_and_splines_survive_as_keys) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 1, 1, 9, 0, 0, 0, 9, 0, 2, 2, 2, 0, 0, -9, 3, 3, 3, 1, 5, 1, 0, 0, 0);
    ADD_FLOATS(&doc, "SCALAR", 0, 1, 1);
    const ingot_model *model = load_document(
        &doc,
        MESH
        ",'nodes':[{'mesh':0,'translation':[0,4,0]}],'animations':[{" MOVES(0, "translation", 0, "STEP") "},{" MOVES(
            0, "scale", 6, "CUBICSPLINE") "},{'samplers':[{'input':7,'output':0}],"
                                          "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]",
        &(ingot_load_options){.space.unit_scale = 0.5F});
    const ingot_cnj *cnj = convert_to_cnj(model);
    const ingot_model *back = load_cnj(cnj, "model.cnj");
    for (uint32_t c = 0; c < 3; c++) {
        const ingot_channel *source = model->clips[c].channels, *read = &back->clips[c].channels[source->property];
        assert_int_equal(read->interpolation, INGOT_INTERPOLATION_LINEAR);
        for (int step = 0; step <= 2000; step++) {
            float expected[3], actual[3];
            ingot_channel_sample(expected, source, (float)step / 1000);
            ingot_channel_sample(actual, read, (float)step / 1000);
            assert_floats(actual, c == 1 ? 1e-3 : 1e-5, expected[0], expected[1], expected[2]);
        }
    }
    assert_int_equal(back->clips[0].channels[0].key_count, 5);
    assert_floats(back->clips[1].channels[0].values, 0, 0, 2, 0);  // The rest translation is scaled too.
    assert_int_equal(reported(cnj, "animation-curves-baked")->count, 3);
    ingot_free(back);
    ingot_cnj_free(cnj);
    ingot_free(model);
}

TEST(numbers_and_names_cannot_mislead) {
    test_document doc = triangle();
    const ingot_cnj *cnj = convert(
        &doc, "'meshes':[{'name':'texture','primitives':[{'attributes':{" SHAPE "}}]},{'name':'a}{\\'b\\\\\\n\\u0085',"
              "'primitives':[{'attributes':{" SHAPE "}}]}],'nodes':[{'name':'meshes','mesh':0,"
              "'translation':[1234.5677,0,0]},{'name':'sampler3Filter','mesh':1},{'name':'x]'},{'name':'Bön[0]'}]");
    check_member(cnj, "/bones/1/transform/12", "1234.5677");
    check_member(cnj, "/bones/1/name", "'meshes_'");
    check_member(cnj, "/bones/2/name", "'sampler3Filter_'");
    check_member(cnj, "/bones/3/name", "'x)'");
    check_member(cnj, "/bones/4/name", "'Bön[0]'");
    check_member(cnj, "/meshes/0/name", "'texture_'");
    char *text = cnj_text(cnj, "model.cnj");
    assert_contains(text, "\"a)('b/__\"");
    assert_null(strchr(text, '\\'));
    assert_ptr_equal(strstr(text, "\"meshes\"") + strlen("\"meshes\": "), ingot_extras_find(text, "/meshes").text);
    assert_int_equal(reported(cnj, "names-changed")->count, 5);
    free(text);
    ingot_cnj_free(cnj);
}

TEST(unlit_maps_sample_what_gltf_does) {
    if (!ingot_can_decode(INGOT_IMAGE_FORMAT_PNG)) skip();
    test_document doc = triangle();
    ADD_FLOATS(&doc, "VEC2", 1, 2, 3, 4, 5, 6);
    add_png(&doc, 255);
    const ingot_cnj *cnj = convert(
        &doc, "'extensionsUsed':['KHR_materials_unlit','KHR_texture_transform'],'images':[{'bufferView':7,'mimeType':'"
              "image/png'}],"
              "'textures':[{'source':0}],'materials':[{'extensions':{'KHR_materials_unlit':{}},'doubleSided':true,"
              "'occlusionTexture':{'index':0},'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':1,"
              "'extensions':{'KHR_texture_transform':{'offset':[10,20],'scale':[2,1],'rotation':1.57079633}}}}}],"
              "'meshes':[{'primitives':[{'attributes':{" SHAPE ",'TEXCOORD_1':6},'material':0}]}]");
    check_member(cnj, "/meshes/0/effect", "'DualTextureEffect'");
    assert_floats(find_cnj_file(cnj, "model_mesh0_verts.bin")->data + 12, 1e-5, 12, 18);
    const char *codes[] = {"uv-set-mismatch", "uv-sets-dropped", "unlit-state-dropped", "normal-dropped"};
    for (size_t i = 0; i < COUNT_OF(codes); i++) assert_string_equal(reported(cnj, codes[i])->subject, "mesh0");
    // Converting what was read back must not halve the map again.
    const ingot_model *back = load_cnj(cnj, "model.cnj");
    const ingot_cnj *again = convert_to_cnj(back);
    check_pixel(find_cnj_file(again, "model_texocc0.png"), (uint8_t[]){127, 127, 127, 201});
    ingot_cnj_free(again);
    ingot_free(back);
    ingot_cnj_free(cnj);
}

TEST(webp_becomes_png) {
    if (!ingot_can_decode(INGOT_IMAGE_FORMAT_PNG) || !ingot_can_decode(INGOT_IMAGE_FORMAT_WEBP)) skip();
    test_document doc = triangle();
    const ingot_cnj *cnj = convert(
        &doc,
        "'extensionsUsed':['EXT_texture_webp'],'extensionsRequired':['EXT_texture_webp'],"
        "'images':[{'uri':'data:image/webp;base64,UklGRh4AAABXRUJQVlA4TBEAAAAvAAAAAAdQiirUo/+BiOh/AAA='}],"
        "'textures':[{'extensions':{'EXT_texture_webp':{'source':0}}}],'materials':[{'emissiveTexture':{'index':0}}],"
        "'meshes':[{'primitives':[{'attributes':{" SHAPE "},'material':0}]}]");
    check_member(cnj, "/meshes/0/emissiveMap", "'model_tex0.png'");
    check_pixel(find_cnj_file(cnj, "model_tex0.png"), (uint8_t[]){10, 20, 30, 255});
    assert_int_equal(find_cnj_file(cnj, "model.cnj")->report.warning_count, 0);
    ingot_cnj_free(cnj);
}

static const ingot_model *load_overfull_model(void) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "VEC4", 0.1F, 0.2F, 0.3F, 0.15F, 1, 0, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC4", 0.25F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_SHORTS(&doc, "VEC4", 0, 1, 2, 3, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_SHORTS(&doc, "VEC4", 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC3", 2, 0, 0, 0, 1, 0, 0, 0, 1);
    ADD_FLOATS(&doc, "SCALAR", -1, 0, 1);
    add_png(&doc, 9);
#define LAMP "{'extensions':{'KHR_lights_punctual':{'light':0}}}"
    return load_document(
        &doc,
        "'extensionsUsed':['KHR_lights_punctual','KHR_materials_transmission','KHR_materials_sheen','KHR_node_"
        "visibility'],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point','intensity':5,'range':2}]}},"
        "'images':[{'bufferView':12,'mimeType':'image/"
        "png'},{'uri':'absent.png'}],'textures':[{'source':0},{'source':1}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':2}},'normalTexture':{'index':1}"
        ","
        "'emissiveTexture':{'index':0,'texCoord':1},'occlusionTexture':{'index':0},'extensions':{'KHR_materials_sheen':"
        "{},"
        "'KHR_materials_transmission':{'transmissionFactor':0.75,'transmissionTexture':{'index':0}}}}],"
        "'meshes':[{'primitives':[{'attributes':{" SHAPE ",'TEXCOORD_1':2,'TEXCOORD_2':2,'COLOR_0':10,'COLOR_1':1,"
        "'_HEAT':5,'JOINTS_0':8,'WEIGHTS_0':6,'JOINTS_1':9,'WEIGHTS_1':7},'material':0,"
        "'targets':[{'POSITION':0,'TEXCOORD_1':2}]}]},{'primitives':[{'attributes':{" SHAPE "}}]},"
        "{'primitives':[{'attributes':{" SHAPE "}}]}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':1}}],'skins':[{'joints':[2,3,4,5,1]}],"
        "'nodes':[{'mesh':0,'skin':0},{'camera':0,'children':[2,3,4,5],'extras':{'a':1}}," LAMP "," LAMP "," LAMP
        "," LAMP ","
        "{'mesh':1,'extensions':{'KHR_node_visibility':{'visible':false}}}],'scenes':[{'nodes':[0,1,6]},{'nodes':[1]}],"
        "'animations':[{" MOVES(0, "weights", 5, "LINEAR") "},{" MOVES(
            0, "weights", 5, "STEP") "},"
                                     "{'samplers':[{'input':11,'output':0,'interpolation':'STEP'}],"
                                     "'channels':[{'sampler':0,'target':{'node':2,'path':'translation'}}]}]",
        NULL);
}

TEST(nothing_is_lost_in_silence) {
    const ingot_model *model = load_overfull_model();
    const ingot_cnj *cnj = convert_to_cnj(model);
    const struct {
        const char *code;
        uint64_t count;
        double worst;
    } losses[] = {{"influence-sets-dropped", 1, 0.1},
                  {"uv-set-mismatch", 1, 0},
                  {"uv-sets-dropped", 1, 0},
                  {"lights-dropped", 1, 0},
                  {"light-intensity-clamped", 3, 5},
                  {"light-range-ignored", 3, 0},
                  {"point-lights-approximated", 3, 0},
                  {"transmission-approximated", 1, 0.75},
                  {"transmission-texture-dropped", 1, 0},
                  {"cameras-dropped", 1, 0},
                  {"color-sets-dropped", 1, 0},
                  {"colors-clamped", 1, 0},
                  {"custom-attributes-ignored", 1, 0},
                  {"morph-attributes-ignored", 1, 0},
                  {"material-model-dropped", 1, 0},
                  {"texture-source-unsupported", 1, 0},
                  {"image-outside-root", 1, 0},
                  {"scenes-dropped", 1, 0},
                  {"hidden-nodes-dropped", 1, 0},
                  {"unplaced-meshes-dropped", 1, 0},
                  {"morph-tracks-dropped", 1, 0},
                  {"animation-times-negative", 1, 1},
                  {"extras-omitted", 1, 0}};
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        assert_int_equal(reported(cnj, losses[i].code)->count, losses[i].count);
        assert_near(reported(cnj, losses[i].code)->worst, losses[i].worst, 1e-6);
    }
    assert_string_equal(reported(cnj, "uv-set-mismatch")->details[0], "occlusionTexture");
    check_member(cnj, "/meshes/0/alpha", "0.25");
    check_member(cnj, "/meshes/0/textureCoordinateSets", "[0, 0, 0, 1, 0]");
    const uint8_t *vertex = find_cnj_file(cnj, "model_mesh0_verts.bin")->data;
    assert_floats(vertex + 48, 1e-6, 0.25 / 0.9, 0.2 / 0.9, 0.3 / 0.9, 0.15 / 0.9);
    assert_memory_equal(vertex + 64, ((uint8_t[]){0, 2, 3, 4}), 4);
    ingot_free(load_cnj(cnj, "model.cnj"));
    ingot_cnj_free(cnj);
    ingot_free(model);
}

TEST(gpu_instances_get_bones_and_share_files) {
    test_document doc = triangle();
    const ingot_cnj *cnj = convert(&doc, MESH ",'extensionsUsed':['EXT_mesh_gpu_instancing'],'nodes':[{'name':'Tree',"
                                              "'mesh':0,'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':"
                                              "{'attributes':{'TRANSLATION':0}}}},{'mesh':0}]");
    check_member(cnj, "/bones/5/name", "'Tree_2'");
    check_member(cnj, "/meshes/2/vertices", "'model_mesh0_verts.bin'");
    check_member(cnj, "/meshes/3/vertices", "'model_mesh1_verts.bin'");
    assert_int_equal(cnj->file_count, 5);
    assert_int_equal(cnj->files[4].report.warning_count, 0);
    ingot_cnj_free(cnj);
}

TEST(index_width_follows_the_vertex_count) {
    for (size_t count = 65535; count <= 65536; count++) {
        float *positions = calloc(3 * count, sizeof(float));
        for (size_t i = 0; i < count; i++) positions[3 * i] = (float)i;
        test_document doc = {0};
        add_accessor(&doc, "VEC3", INGOT_FLOAT, positions, 3 * count * sizeof(float), "");
        ADD_SHORTS(&doc, "SCALAR", 9, 60000);
        free(positions);
        const ingot_cnj *cnj = convert(&doc, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':0},"
                                             "{'attributes':{'POSITION':0},'mode':1,'indices':1}]}]");
        assert_int_equal(find_cnj_file(cnj, "model_mesh0_idx.bin")->size, count * (count > 65535 ? 4 : 2));
        assert_int_equal(find_cnj_file(cnj, "model_mesh1_verts.bin")->size, 2 * 48);
        ingot_cnj_free(cnj);
    }
}

TEST(files_are_published_with_the_descriptor_last) {
    test_document doc = triangle();
    const ingot_cnj *cnj = convert(&doc, MESH);
    ingot_error error;
    assert_true(ingot_cnj_save(cnj, BUILD_DIR "/cnj-saved/content", NULL, &error));
    ingot_free(load_file(BUILD_DIR "/cnj-saved/content/model.cnj", NULL));
    // A folder in a sidecar's place makes the save fail half way.
    assert_true(ingot_cnj_save(cnj, BUILD_DIR "/cnj-saved/blocked/model_mesh0_verts.bin", NULL, &error));
    assert_false(ingot_cnj_save(cnj, BUILD_DIR "/cnj-saved/blocked/", NULL, &error));
    struct stat status;
    assert_int_not_equal(stat(BUILD_DIR "/cnj-saved/blocked/model.cnj", &status), 0);

    // References start from the content root, where there is one, and never leave it.
    static const char nested[] =
        "{\"cnjVersion\":1,\"type\":\"Model\",\"meshes\":[{\"effect\":\"PbrEffect\",\"vertexStride\":48,"
        "\"vertices\":\"content/model_mesh0_verts.bin\",\"indices\":\"content/model_mesh0_idx.bin\"}]}";
    ingot_cnj_file file = {"nested.cnj", (const uint8_t *)nested, strlen(nested), .kind = INGOT_CNJ_MODEL};
    assert_true(ingot_cnj_save(&(ingot_cnj){&file, 1}, BUILD_DIR "/cnj-saved/content", NULL, &error));
    const ingot_load_options rooted = {.root = BUILD_DIR "/cnj-saved"};
    assert_null(try_load_file(BUILD_DIR "/cnj-saved/content/nested.cnj", NULL, &error));
    ingot_free(load_file(BUILD_DIR "/cnj-saved/content/nested.cnj", &rooted));
    ingot_free(load_file(BUILD_DIR "/cnj-saved/content/model.cnj", &rooted));
    ingot_cnj_free(cnj);
}

TEST(names_that_cannot_begin_a_file_are_refused) {
    test_document doc = triangle();
    const ingot_model *model = load_document(&doc, MESH, NULL);
    const char *names[] = {NULL, "", "../a", "a\\b", "a\"", "a{", "a\n", "\xff"};
    ingot_error error;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_null(ingot_cnj_convert(model, names[i], NULL, &error));
        assert_int_equal(error.code, INGOT_ERROR_ARGUMENT);
    }
    assert_null(ingot_cnj_convert(model, "a", &(ingot_cnj_options){.memory_limit = 1000}, &error));
    assert_int_equal(error.code, INGOT_ERROR_LIMIT);
    ingot_free(model);
}

TEST(any_allocation_may_fail) {
    const ingot_model *model = load_overfull_model(), *back = NULL;
    const ingot_cnj *cnj = NULL;
    ingot_error error;
    call_counter counter = {0};
    ingot_host host = {.allocator = counting_allocator(&counter)};
    for (uint64_t allowed = 0; !back; allowed += 1 + allowed / 200) {
        fail_call_after(&counter, allowed);
        cnj = ingot_cnj_convert(model, "model", &(ingot_cnj_options){.host = host}, &error);
        if (cnj) back = try_load_file("model.cnj", &(ingot_load_options){host, .files = cnj_file_access(cnj)}, &error);
        assert_int_equal(error.code, back ? INGOT_OK : INGOT_ERROR_MEMORY);
        ingot_cnj_free(cnj);
    }
    ingot_free(back);
    ingot_free(model);
}

// tests/cli/test_export_xna.py reads what these write.
TEST(cnb_and_xnb_survive_any_failed_allocation_or_cancellation) {
    const ingot_model *model = load_overfull_model();
    for (uint32_t sweep = 0; sweep < 4; sweep++) {
        bool is_xnb = sweep % 2, cancels = sweep / 2;
        call_counter counter = {0};
        ingot_host host = {.thread_count = 1};
        if (cancels) host.progress = counting_progress(&counter);
        if (!cancels) host.allocator = counting_allocator(&counter);
        const ingot_cnj *files = NULL;
        for (uint64_t allowed = 0; !files; allowed += 1 + allowed / 200) {
            ingot_error error;
            fail_call_after(&counter, allowed);
            files = is_xnb ? ingot_xnb_convert(model, "model", &(ingot_xnb_options){.host = host, .dxt = true}, &error)
                           : ingot_cnb_convert(model, "model", &(ingot_cnj_options){.host = host}, &error);
            assert_true(allowed > 0 || !files);
            assert_int_equal(error.code, files ? INGOT_OK : cancels ? INGOT_ERROR_CANCELLED : INGOT_ERROR_MEMORY);
        }
        assert_non_null(reported(files, "influence-sets-dropped"));
        ingot_cnj_free(files);
        assert_int_equal(counter.held, 0);
    }
    ingot_free(model);
}

TEST(a_sidecar_cut_anywhere_is_refused_or_sound) {
    const ingot_model *model = load_overfull_model();
    const ingot_cnj *whole = convert_to_cnj(model);
    ingot_cnj_file files[16];
    assert_in_range(whole->file_count, 1, COUNT_OF(files));
    memcpy(files, whole->files, whole->file_count * sizeof *files);
    ingot_cnj cut = {files, whole->file_count};
    for (uint32_t f = 0; f < cut.file_count; f++) {
        size_t size = files[f].size, loaded = 0;
        for (files[f].size = 0; files[f].size < size; files[f].size += files[f].size < 64 ? 1 : 37) {
            const ingot_model *back =
                try_load_file("model.cnj", &(ingot_load_options){.files = cnj_file_access(&cut)}, NULL);
            loaded += back != NULL;
            ingot_free(back);
        }
        files[f].size = size;
        // Only a last line break or an optional block can go unnoticed. A bad image never fails a load.
        if (files[f].kind != INGOT_CNJ_IMAGE) assert_in_range(loaded, 0, 1);
    }
    ingot_cnj_free(whole);
    ingot_free(model);
}

TEST(the_manual_lists_every_code) {
    char *manual = read_whole_file(SOURCE_DIR "/docs/cnj.md").data;
    assert_non_null(manual);
    const ingot_report_code_info *info;
    for (uint32_t i = 0; (info = ingot_cnj_code_at(i)); i++) {
        char row[512];
        (void)snprintf(row, sizeof row, "| `%s` | %s | %s |", info->code, ingot_report_kind_name(info->kind),
                       info->meaning);
        if (!strstr(manual, row)) fail_msg("docs/cnj.md lacks the row\n%s", row);
    }
    free(manual);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skins_land_where_gltf_puts_them),
        cmocka_unit_test(a_rigid_part_of_a_skinned_mesh_follows_its_node),
        cmocka_unit_test(the_palette_holds_72_joints),
        cmocka_unit_test(clashing_names_are_refused),
        cmocka_unit_test(skins_named_outside_ascii_are_told_apart),
        cmocka_unit_test(steps_and_splines_survive_as_keys),
        cmocka_unit_test(numbers_and_names_cannot_mislead),
        cmocka_unit_test(unlit_maps_sample_what_gltf_does),
        cmocka_unit_test(webp_becomes_png),
        cmocka_unit_test(nothing_is_lost_in_silence),
        cmocka_unit_test(gpu_instances_get_bones_and_share_files),
        cmocka_unit_test(index_width_follows_the_vertex_count),
        cmocka_unit_test(files_are_published_with_the_descriptor_last),
        cmocka_unit_test(names_that_cannot_begin_a_file_are_refused),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(cnb_and_xnb_survive_any_failed_allocation_or_cancellation),
        cmocka_unit_test(a_sidecar_cut_anywhere_is_refused_or_sound),
        cmocka_unit_test(the_manual_lists_every_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
