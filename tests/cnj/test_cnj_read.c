// The strict reader, on files written out by hand. In their JSON, ' stands for ".
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "cnj/cnj_testing.h"
#include "ingot/extras.h"
#include "ingot/pose.h"
#include "support/document.h"

#define ONE 0x3f800000
#define MOVED(x, y, z) 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1
#define IDENTITY_TEXT "[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]"
#define ROOT "{'name':'Root','parent':-1,'transform':" IDENTITY_TEXT "}"
#define BONE(name, parent, x) \
    "{'name':'" name "','parent':" #parent ",'transform':[1,0,0,0,0,1,0,0,0,0,1,0," #x ",0,0,1]}"
#define BONES "'bones':[" ROOT "," BONE("Arm", 0, 5) "]"
#define MODEL(members) "{'cnjVersion':2,'type':'Model'," members "}"
#define BASIC "'vertices':'v32','indices':'i','vertexStride':32"
#define PBR "'vertices':'v48','indices':'i','vertexStride':48,'effect':'PbrEffect'"
#define SKINNED "'vertices':'v52','indices':'i','vertexStride':52,'effect':'SkinnedEffect'"
#define WITH(members) MODEL(members ",'meshes':[]")
#define ENTRY(members) MODEL(BONES ",'meshes':[{" members "}]")
#define VARIANTS(members) MODEL("'materialVariantNames':['a','b'],'meshes':[{" BASIC "}," members "]")
#define CLIP(members) "{'cnjVersion':1,'type':'AnimationClip'," members "}"
#define ANIMATED(file) WITH(BONES ",'skeleton':'skeleton','animations':[{'name':'a','clip':'" file "'}]")

static const float v32[] = {0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 1, 0, 1};
static const float v32_flipped[] = {0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1, 1, 0};
static const float v32_moved[] = {9, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 1, 0, 1};
static const float v32_nan[24] = {[9] = NAN};
static const float v48[] = {0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1,
                            1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1};
static const struct {
    float position[3];
    uint8_t color[4];
} v16[] = {{{0, 0, 0}, {255, 0, 51, 255}}, {{1, 0, 0}, {0}}, {{0, 0, -1}, {0}}};
static const struct {
    float position[3], normal[3], uv[2], weights[4];
    uint8_t joints[4];
} v52[] = {{{0, 0, 0}, {0, 0, 2}, {0}, {1}, {0}},
           {{1, 0, 0}, {0, 0, 1}, {0}, {0}, {1}},
           {{0, 1, 0}, {0, 0, 1}, {0}, {1, 1}, {0, 1}}};
static const uint16_t indices[] = {0, 1, 2, 3};
typedef struct skeleton_file {
    int32_t count, parents[2];
    float matrices[6 * 16];
    uint32_t extra;
} skeleton_file;
static const skeleton_file skeleton = {
    2, {-1, 0}, {MOVED(1, 0, 0), MOVED(0, 2, 0), MOVED(0, 0, 0), MOVED(0, 0, 0), MOVED(0, 0, 7), MOVED(0, 0, 0)}, 0};
static const uint32_t morph[] = {1, 3, [10] = ONE, 0, 0x4E41544D, 1, 1, 1, ONE, [25] = 0};
static const uint32_t binary_clip[] = {0, 0x3ff00000, 1, 1, 1,   0,   0x3ff00000, ONE, 0,
                                       0, 0,          0, 0, ONE, ONE, ONE,        ONE, 0};
static const uint8_t png[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};

#define PART(name, array, bytes) \
    { name, (const uint8_t *)(array), bytes, .kind = INGOT_CNJ_SIDECAR }
#define WHOLE(array) PART(#array, array, sizeof(array))
#define WORDS(name, ...) PART(name, ((const int32_t[]){__VA_ARGS__}), sizeof((int32_t[]){__VA_ARGS__}))

static const ingot_cnj_file sidecars[] = {
    WHOLE(v16),
    WHOLE(v32),
    WHOLE(v32_flipped),
    WHOLE(v32_moved),
    WHOLE(v32_nan),
    WHOLE(v48),
    WHOLE(v52),
    WHOLE(png),
    PART("v32_ragged", v32, sizeof v32 - 1),
    PART("v32_two", v32, 64),
    PART("i", indices, 6),
    PART("i_ragged", indices, 7),
    PART("i_two", indices, 4),
    PART("i_one", indices, 2),
    PART("skeleton", &skeleton, 4 + 196 * 2),
    PART("skeleton_old", &skeleton, 4 + 132 * 2),
    PART("skeleton_cut", &skeleton, 100),
    PART("skeleton_partial", &skeleton, 4 + 132 * 2 + 64),
    PART("skeleton_extra", &skeleton, sizeof skeleton),
    WORDS("skeleton_forward", 2, 1, -1),
    WORDS("skeleton_vast", 100001),
    PART("morph", morph, 48),
    PART("morph_tangents", morph, 100),
    PART("morph_cut", morph, 40),
    PART("morph_extra", morph, 104),
    PART("morph_cut_trailer", morph, 60),
    WORDS("morph_count", 1, 2),
    WORDS("morph_flag", 1, 0, 2),
    WORDS("morph_magic", 1, 0, 0, 7),
    WORDS("morph_negative", -1),
    WORDS("morph_version", 1, 0, 0, 0x4E41544D, 2),
    WORDS("morph_recount", 1, 0, 0, 0x4E41544D, 1, 2),
    WORDS("morph_empty_tangents", 1, 0, 0, 0x4E41544D, 1, 1, 1),
    PART("clip", binary_clip, 68),
    PART("clip_cut", binary_clip, 60),
    PART("clip_extra", binary_clip, 72),
    WORDS("clip_bone", 0, 0, 1, 2, 0),
};

// Loads `text` as model.cnj, with the sidecars and with `clip` as clip.cnj.
static const ingot_model *try_load(const char *text, const char *clip, ingot_load_options options, ingot_error *error) {
    ingot_cnj_file files[COUNT_OF(sidecars) + 2];
    test_bytes model_text = {0}, clip_text = {0};
    append_json(&model_text, "%s", text);
    append_json(&clip_text, "%s", clip ? clip : "{}");
    files[0] = (ingot_cnj_file)PART("model.cnj", model_text.data, model_text.size);
    files[1] = (ingot_cnj_file)PART("clip.cnj", clip_text.data, clip_text.size);
    memcpy(files + 2, sidecars, sizeof sidecars);
    ingot_cnj all = {files, COUNT_OF(files)};
    options.files = cnj_file_access(&all);
    const ingot_model *model = try_load_file("model.cnj", &options, error);
    free(model_text.data);
    free(clip_text.data);
    return model;
}

static const ingot_model *load(const char *text, const char *clip) {
    ingot_error error;
    const ingot_model *model = try_load(text, clip, (ingot_load_options){0}, &error);
    if (!model) fail_msg("%s: %s", error.location, error.message);
    return model;
}

typedef struct fault {
    const char *text, *location, *words;
} fault;

// clang-format off
static const fault model_faults[] = {
    {"{'cnjVersion':3,'type':'Model'}", "/cnjVersion", "version 3"},
    {"{'cnjVersion':'2','type':'Model'}", "/cnjVersion", "an integer"},
    {"{'cnjVersion':2,'type':'AnimationClip'}", "/cnjVersion", "version 2"},
    {"{'cnjVersion':1}", "/type", "missing"},
    {"{'cnjVersion':1,'type':'Texture2D'}", "/type", "Texture2D"},
    {"{'cnjVersion':1,'type':'Model'}", "/meshes", "missing"},
    {WITH("'sourceFile':'a.gltf'"), "/sourceFile", "source file"},
    {ENTRY("'vertices':'absent','indices':'i'"), "/meshes/0/vertices", "absent"},
    {ENTRY("'vertices':'../v16','indices':'i'"), "/meshes/0/vertices", "../v16"},
    {ENTRY("'vertices':'..\\\\v16','indices':'i'"), "/meshes/0/vertices", "../v16"},
    {ENTRY("'vertices':'/v16','indices':'i'"), "/meshes/0/vertices", "/v16"},
    {ENTRY(BASIC ",'texture':'absent.png'"), "/meshes/0/texture", "absent.png"},
    {WITH("'skeleton':'skeleton_cut'"), "/skeleton", "\"skeleton_cut\" ends within the bind matrices"},
    {WITH("'gltfImportReport':[]"), "/gltfImportReport", "an object"},
    {WITH("'gltfImportReport':{'nodeCount':-1}"), "/gltfImportReport/nodeCount", "found -1"},
    {WITH("'gltfImportReport':{'diagnostics':[{'severity':'Error','kind':'Information'}]}"), "/gltfImportReport/diagnostics/0/severity", "Error"},
    {WITH("'gltfImportReport':{'diagnostics':[{'severity':'Warning'}]}"), "/gltfImportReport/diagnostics/0/kind", "missing"},
    {WITH("'gltfImportReport':{'diagnostics':[{'severity':'Warning','kind':'DroppedData','worstMagnitude':-1}]}"), "/gltfImportReport/diagnostics/0/worstMagnitude", "negative"},
    {WITH("'gltfImportReport':{'diagnostics':[{'severity':'Warning','kind':'DroppedData','details':[1]}]}"), "/gltfImportReport/diagnostics/0/details/0", "a string"},
    {ENTRY(BASIC ",'vertexStride':36"), "/meshes/0/vertexStride", "36"},
    {ENTRY(BASIC ",'sampler3Filter':9"), "/meshes/0/sampler3Filter", "0 to 8"},
    {ENTRY(BASIC ",'sampler0AddressV':3"), "/meshes/0/sampler0AddressV", "0 to 2"},
    {ENTRY(PBR ",'textureCoordinateSets':[0,2,0,0,0]"), "/meshes/0/textureCoordinateSets/1", "0 to 1"},
    {ENTRY(PBR ",'specularTextureCoordinateSets':[0]"), "/meshes/0/specularTextureCoordinateSets", "2 slots"},
    {ENTRY(PBR ",'texture':'png','textureCoordinateSets':[1,0,0,0,0]"), "/meshes/0/texture", "stride 48"},
    {ENTRY(PBR ",'textureTransforms':[0,0,1,1,0]"), "/meshes/0/textureTransforms", "25"},
    {WITH("'bones':[" ROOT "," BONE("a", 7, 0) "]"), "/bones/1/parent", "earlier bone"},
    {ENTRY(BASIC ",'parentBone':2"), "/meshes/0/parentBone", "0 to 1"},
    {VARIANTS("{" BASIC ",'variantOf':1,'materialVariant':0}"), "/meshes/1/variantOf", "found 1"},
    {VARIANTS("{" BASIC ",'variantOf':0,'materialVariant':2}"), "/meshes/1/materialVariant", "found 2"},
    {VARIANTS("{" BASIC ",'variantOf':0}"), "/meshes/1/materialVariant", "both"},
    {VARIANTS("{" BASIC ",'variantOf':0,'materialVariant':0},{" BASIC ",'variantOf':1,'materialVariant':1}"), "/meshes/2/variantOf", "itself a variant"},
    {VARIANTS("{" BASIC ",'variantOf':0,'materialVariant':0},{" BASIC ",'variantOf':0,'materialVariant':0}"), "/meshes/2/materialVariant", "already"},
    {VARIANTS("{" BASIC ",'vertices':'v32_moved','variantOf':0,'materialVariant':0}"), "/meshes/1/vertices", "other geometry"},
    {ENTRY(PBR ",'morphTargets':'morph_cut'"), "/meshes/0/morphTargets", "\"morph_cut\" ends within position deltas"},
    {ENTRY(PBR ",'morphTargets':'morph_extra'"), "/meshes/0/morphTargets", "4 extra bytes"},
    {ENTRY(PBR ",'morphTargets':'morph_cut_trailer'"), "/meshes/0/morphTargets", "hasTangents"},
    {ENTRY(PBR ",'morphTargets':'morph_count'"), "/meshes/0/morphTargets", "2 vertices"},
    {ENTRY(PBR ",'morphTargets':'morph_flag'"), "/meshes/0/morphTargets", "hasNormals"},
    {ENTRY(PBR ",'morphTargets':'morph_magic'"), "/meshes/0/morphTargets", "extra bytes"},
    {ENTRY(PBR ",'morphTargets':'morph_negative'"), "/meshes/0/morphTargets", "count is -1"},
    {ENTRY(PBR ",'morphTargets':'morph_version'"), "/meshes/0/morphTargets", "version is 2"},
    {ENTRY(PBR ",'morphTargets':'morph_recount'"), "/meshes/0/morphTargets", "count is 2"},
    {ENTRY(PBR ",'morphTargets':'morph_empty_tangents'"), "/meshes/0/morphTargets", "hasTangents"},
    {ENTRY(BASIC ",'vertexStride':0"), "/meshes/0/vertexStride", "stride 0"},
    {ENTRY("'indices':'i'"), "/meshes/0/vertices", "missing"},
    {ENTRY("'vertices':'v16'"), "/meshes/0/indices", "missing"},
    {ENTRY(BASIC ",'vertices':'v32_ragged'"), "/meshes/0/vertices", "\"v32_ragged\", 95 bytes"},
    {ENTRY(BASIC ",'indices':'i_ragged'"), "/meshes/0/indices", "\"i_ragged\", 7 bytes"},
    {ENTRY(BASIC ",'vertices':'v32_two'"), "/meshes/0/indices", "index 2 is 2"},
    {ENTRY(BASIC ",'vertices':'v32_nan'"), "/meshes/0/vertices", "POSITION of vertex 1"},
    {ENTRY(SKINNED), "/meshes/0/vertices", "0 joints"},
    {ENTRY(BASIC ",'effect':'PbrEffect'"), "/meshes/0/effect", "does not fit"},
    {ENTRY("'vertices':'v48','indices':'i','vertexStride':48"), "/meshes/0/effect", "does not fit"},
    {ENTRY(BASIC ",'indices':'i_two'"), "/meshes/0/indices", "incomplete"},
    {ENTRY(BASIC ",'primitiveTopology':'LINES'"), "/meshes/0/indices", "incomplete"},
    {ENTRY(BASIC ",'indices':'i_one','primitiveTopology':'LINE_STRIP'"), "/meshes/0/indices", "incomplete"},
    {WITH("'bones':[" ROOT "," BONE("a", 2, 0) "," BONE("b", 0, 0) "]"), "/bones/1/parent", "earlier bone"},
    {WITH("'bones':[" ROOT "," BONE("a", -1, 0) "]"), "/bones/1/parent", "earlier bone"},
    {WITH("'bones':[" BONE("a", 0, 0) "]"), "/bones/0/parent", "root"},
    {WITH("'bones':[" BONE("a", -1, 1) "]"), "/bones/0/transform", "identity"},
    {WITH("'bones':[" ROOT ",{'parent':0,'transform':[1,0,0]}]"), "/bones/1/transform", "16"},
    {WITH("'bones':[" ROOT ",{'parent':0,'transform':[1,0,0,5,0,1,0,0,0,0,1,0,0,0,0,1]}]"), "/bones/1/transform", "affine"},
    {ENTRY(BASIC ",'primitiveTopology':'QUADS'"), "/meshes/0/primitiveTopology", "QUADS"},
    {ENTRY(PBR ",'alphaMode':'blend'"), "/meshes/0/alphaMode", "\"OPAQUE\", \"MASK\" or \"BLEND\""},
    {ENTRY(PBR ",'metallicFactor':'1'"), "/meshes/0/metallicFactor", "number"},
    {ENTRY(PBR ",'doubleSided':1"), "/meshes/0/doubleSided", "true or false"},
    {ENTRY(PBR ",'parentBone':0.5"), "/meshes/0/parentBone", "an integer"},
    {ENTRY(PBR ",'name':null"), "/meshes/0/name", "a string"},
    {WITH("'skeleton':'skeleton_partial'"), "/skeleton", "prefix matrices"},
    {WITH("'skeleton':'skeleton_extra'"), "/skeleton", "extra bytes"},
    {WITH("'skeleton':'skeleton_forward'"), "/skeleton", "parent of joint 0"},
    {WITH("'skeleton':'skeleton_vast'"), "/skeleton", "100001"},
    {ENTRY(PBR ",'morphTargets':'morph','morphWeights':[1,0]"), "/meshes/0/morphWeights", "1 finite number"},
    {ENTRY(PBR ",'morphTargets':'morph','morphWeightTrack':{'keys':[{'time':0,'weights':[]}]}"), "/meshes/0/morphWeightTrack/keys/0/weights", "1 finite number"},
    {ENTRY(PBR ",'morphTargets':'morph','morphWeightTrack':{'keys':[{'time':1,'weights':[0]},{'time':0,'weights':[0]}]}"), "/meshes/0/morphWeightTrack/keys/1/time", "sorted"},
    {WITH("'lights':[{},{},{},{}]"), "/lights", "4 lights"},
    {ANIMATED("clip_cut"), "/animations/0/clip", "\"clip_cut\" ends within a track's keys"},
    {ANIMATED("clip_extra"), "/animations/0/clip", "extra bytes"},
    {ANIMATED("clip_bone"), "/animations/0/clip", "bone index is 2"},
    {MODEL("'meshes':[{},]"), "/meshes/1", ""},
};

static const fault clip_faults[] = {
    {CLIP("'duration':1,'tracks':[{'boneIndex':2,'keys':[]}]"), "/tracks/0/boneIndex", "0 to 1"},
    {CLIP("'duration':1,'targetSpace':'SceneNode','tracks':[{'boneIndex':2,'keys':[]}]"), "/tracks/0/boneIndex", "0 to 1"},
    {CLIP("'duration':1,'tracks':[{'boneIndex':0,'keys':[{'time':1},{'time':0}]}]"), "/tracks/0/keys/1/time", "sorted"},
    {CLIP("'duration':1,'tracks':[{'boneIndex':0,'keys':[{}]}]"), "/tracks/0/keys/0/time", "missing"},
    {CLIP("'duration':1,'tracks':[{'boneIndex':0,'keys':[{'time':0,'scale':[1]}]}]"), "/tracks/0/keys/0/scale", "3"},
    {CLIP("'duration':1,'tracks':[{'boneIndex':0,'keys':[]},{'boneIndex':0,'keys':[]}]"), "/tracks/1", "both move"},
    {CLIP("'tracks':[]"), "/duration", "missing"},
    {CLIP("'duration':1"), "/tracks", "exactly one"},
    {CLIP("'tracks':[],'clipFile':'clip'"), "/tracks", "exactly one"},
    {CLIP("'clipFile':'absent'"), "/clipFile", "absent"},
    {MODEL("'meshes':[]"), "/type", "AnimationClip"},
    {CLIP("'tracks':[}"), "/tracks", ""},
};
// clang-format on

static ingot_error check_fault(const fault *row, const char *text, const char *clip) {
    ingot_error error;
    if (try_load(text, clip, (ingot_load_options){0}, &error)) fail_msg("%s loads", row->text);
    if (strcmp(error.location, row->location) != 0 || !strstr(error.message, row->words)) {
        fail_msg("%s gives %s: %s", row->text, error.location, error.message);
    }
    return error;
}

TEST(each_fault_names_its_file_and_field) {
    for (size_t i = 0; i < COUNT_OF(model_faults); i++) check_fault(&model_faults[i], model_faults[i].text, NULL);
    for (size_t i = 0; i < COUNT_OF(clip_faults); i++) {
        ingot_error error = check_fault(&clip_faults[i], ANIMATED("clip.cnj"), clip_faults[i].text);
        assert_contains(error.message, "\"clip.cnj\"");
    }
    ingot_error error = check_fault(&(fault){"", "/meshes", "an array"}, MODEL("\n\n 'meshes':7"), NULL);
    assert_int_equal(error.line, 3);
    assert_int_equal(error.column, 11);
}

TEST(version_1_gives_each_mesh_a_node) {
    const ingot_model *model =
        load("{'cnjVersion':1,'type':'Model','meshes':[{'name':'Fan','vertices':'v16','indices':'i','parentBone':4,"
             "'vertexColorEnabled':true,'alpha':0.5},{" BASIC ",'primitiveTopology':'LINE_STRIP','effect':'Toon'}]}",
             NULL);
    assert_int_equal(model->node_count, 3);
    assert_string_equal(model->nodes[1].name, "Fan");
    assert_string_equal(model->meshes[1].name, "mesh");
    assert_floats(model->primitives[0].colors, 1e-7, 1, 0, 0.2, 1);
    assert_floats(model->primitives[0].normals, 0, 0, 1, 0);
    assert_floats(&model->materials[0].base_color, 0, 1, 1, 1, 1);
    assert_int_equal(model->material_count, 1);
    assert_memory_equal(model->primitives[1].indices, ((uint32_t[]){0, 1, 1, 2}), 4 * sizeof(uint32_t));
    assert_string_equal(ingot_report_find(&model->report, "value-unknown")->details[0], "Toon");
    ingot_free(model);
}

TEST(bones_come_out_depth_first) {
    const ingot_model *model = load(
        MODEL("'bones':[" ROOT "," BONE("a", 0, 1) "," BONE("b", 0, 2) "," BONE(
            "c", 1,
            4) "],"
               "'animations':[{'name':'x','clip':'clip.cnj'},{'name':'','clip':'absent'},{'name':'y','clip':'clip'}],"
               "'lights':[{'direction':[2,0,0],'diffuseColor':[4,2,0]}],'gltfImportReport':{'nodeCount':3},"
               "'meshes':[{" BASIC ",'parentBone':3,'partOfMesh':0},{" PBR ",'parentBone':1,'partOfMesh':0},{" BASIC
               ",'parentBone':3}]"),
        CLIP("'duration':1,'targetSpace':'SceneNode','tracks':[{'boneIndex':2,'keys':[{'time':0.5}]}]"));
    assert_int_equal(ingot_find_node(model, "c"), 2);
    assert_int_equal(model->node_from_source[3], 2);
    assert_int_equal(model->meshes[0].primitive_count, 2);
    assert_int_equal(model->instance_count, 2);
    for (size_t i = 0; i < 2; i++) assert_floats(&model->instances[i].world.m[12], 0, 5, 0, 0);
    assert_int_equal(model->clip_count, 1);
    assert_int_equal(model->clips[0].channels[0].object, ingot_find_node(model, "b"));
    assert_non_null(ingot_report_find(&model->report, "channel-unsupported"));
    assert_floats(&model->nodes[ingot_find_node(model, "Light0")].world.m[8], 1e-6, -1, 0, 0);
    assert_floats(&model->lights[0].color, 0, 1, 0.5, 0, 4);
    assert_near(ingot_extras_number(model->extras, "/gltfImportReport/nodeCount", 0), 3, 0);
    ingot_free(model);
}

static void posed_corners(ingot_vec3 corners[3], const ingot_model *model, uint32_t instance, uint32_t clip) {
    ingot_pose *pose = ingot_pose_create(model, NULL, NULL);
    if (clip != INGOT_NONE) ingot_pose_sample(pose, &model->clips[clip], 1, INGOT_PLAYBACK_CLAMP);
    ingot_pose_update(pose, NULL);
    const ingot_primitive *primitive = model->meshes[model->instances[instance].mesh].primitives;
    ingot_placement placement = ingot_pose_placement(pose, instance, primitive);
    ingot_deform(&(ingot_vertices){.positions = corners}, primitive, &placement);
    ingot_pose_free(pose);
}

TEST(skins_follow_the_formats_formula) {
    const ingot_model *model = load(
        MODEL(BONES ",'skeleton':'skeleton','animations':[{'name':'a','clip':'clip.cnj'},{'name':'b','clip':'clip'}],"
                    "'meshes':[{" SKINNED "},{" SKINNED ",'parentBone':1}]"),
        CLIP("'clipFile':'clip'"));
    ingot_vec3 corners[3];
    posed_corners(corners, model, 0, INGOT_NONE);
    assert_floats(corners, 1e-6, 1, 0, 7, 2, 2, 7, 1, 2, 7);
    for (uint32_t clip = 0; clip < 2; clip++) {
        posed_corners(corners, model, 1, clip);
        assert_floats(corners, 1e-6, 6, 0, 7, 8, 0, 7, 6.5, 1, 7);
    }
    assert_non_null(ingot_report_find(&model->report, "weights-all-zero"));
    assert_non_null(ingot_report_find(&model->report, "weights-renormalized"));
    assert_non_null(ingot_report_find(&model->report, "vectors-renormalized"));
    ingot_free(model);

    model = load(MODEL("'skeleton':'skeleton_old','meshes':[{" SKINNED "}]"), NULL);
    posed_corners(corners, model, 0, INGOT_NONE);
    assert_floats(corners, 1e-6, 1, 0, 0);
    ingot_free(model);
}

TEST(morphs_keep_their_weights_tracks_and_flat_faces) {
    const ingot_model *model = load(
        MODEL(
            "'meshes':[{" PBR ",'partOfMesh':0,'morphTargets':'morph_tangents','morphWeights':[0.5],"
            "'morphWeightTrack':{'stepInterpolation':true,'keys':[{'time':0,'weights':[0]},{'time':1,'weights':[2]}]}},"
            "{" PBR ",'partOfMesh':0,'morphTargets':'morph','morphFlatNormals':true}]"),
        NULL);
    assert_int_equal(model->mesh_count, 2);
    ingot_vec3 corners[3];
    posed_corners(corners, model, 0, INGOT_NONE);
    assert_floats(&corners[2], 0, 0, 1, 0.5);
    posed_corners(corners, model, 0, ingot_find_clip(model, "morphWeightTrack"));
    assert_floats(&corners[2], 0, 0, 1, 2);
    assert_int_equal(model->clips[0].channels[0].interpolation, INGOT_INTERPOLATION_STEP);
    assert_floats(ingot_target_delta(model->primitives[0].targets, INGOT_SEMANTIC_TANGENT, 0)->values, 0, 1, 0, 0);
    assert_floats(ingot_target_delta(model->primitives[1].targets, INGOT_SEMANTIC_NORMAL, 0)->values, 1e-6, 0,
                  -sqrt(0.5), sqrt(0.5) - 1);
    ingot_free(model);
}

TEST(materials_and_variants_keep_their_values) {
    const ingot_model *model =
        load(VARIANTS("{" BASIC ",'vertices':'v32_flipped','variantOf':0,'materialVariant':1,'texture':'png',"
                      "'unlit':true,'alpha':0.25},{" PBR ",'variantOf':0,'materialVariant':0,'normalMap':'png',"
                      "'metallicRoughnessMap':'png','sampler1Filter':4,'sampler1AddressV':2,'emissiveFactor':[4,2,0],"
                      "'textureTransforms':[0,0,1,1,0,1,2,3,4,5,0,0,1,1,0,0,0,1,1,0,0,0,1,1,0],'ior':1.25,"
                      "'roughnessFactor':7,'alphaMode':'MASK','doubleSided':true}"),
             NULL);
    const ingot_primitive *primitive = model->primitives;
    assert_int_equal(model->primitive_count, 1);
    assert_non_null(primitive->tangents);
    const ingot_material *pbr = &model->materials[ingot_primitive_material(primitive, 0)];
    const ingot_material *unlit = &model->materials[ingot_primitive_material(primitive, 1)];
    assert_int_equal(unlit->features, INGOT_FEATURE_UNLIT);
    assert_near(unlit->base_color.w, 0.25, 0);
    assert_floats(ingot_primitive_attribute(primitive, INGOT_SEMANTIC_TEXCOORD, unlit->slots[0].uv_set)->data, 0, 1, 1);
    assert_int_equal(pbr->features, INGOT_FEATURE_IOR | INGOT_FEATURE_EMISSIVE_STRENGTH);
    assert_floats(&pbr->emissive, 0, 1, 0.5, 0, 4);
    assert_true(pbr->roughness == 1 && pbr->alpha_mode == INGOT_ALPHA_MASK && pbr->double_sided);
    const ingot_texture_slot *slot = ingot_material_slot(pbr, INGOT_ROLE_NORMAL);
    assert_int_equal(slot->uv_set, 0);
    assert_floats(&slot->offset, 0, 1, 2, 3, 4, 5);
    const ingot_sampler *sampler = &model->samplers[slot->sampler];
    assert_true(sampler->mag_filter == INGOT_FILTER_NEAREST &&
                sampler->min_filter == INGOT_FILTER_NEAREST_MIPMAP_LINEAR);
    assert_true(sampler->wrap_s == INGOT_WRAP_REPEAT && sampler->wrap_t == INGOT_WRAP_MIRRORED_REPEAT);
    assert_int_equal(model->image_count, 1);
    assert_int_equal(slot->status, INGOT_IMAGE_BROKEN);
    ingot_free(model);
}

TEST(a_clip_loads_without_its_model) {
    const ingot_model *model =
        load(CLIP("'duration':2,'tracks':[{'boneIndex':900,'keys':[{'time':1},{'time':2,'scale':[2,3,4]}]}]"), NULL);
    assert_string_equal(model->nodes[model->clips[0].channels[2].object].name, "Joint900");
    assert_floats(model->clips[0].channels[2].values, 0, 1, 1, 1, 2, 3, 4);
    assert_floats(&model->clips[0].start, 0, 1, 2);
    ingot_free(model);
}

TEST(factors_are_clamped_as_in_gltf) {
    const ingot_model *model =
        try_load(ENTRY(PBR ",'ior':0.5,'metallicFactor':2"), NULL, (ingot_load_options){0}, NULL);
    assert_non_null(model);
    const ingot_material *material = &model->materials[model->primitives[0].material];
    assert_true(material->ior == 1 && material->metallic == 1);
    assert_int_equal(ingot_report_find(&model->report, "value-out-of-range")->count, 2);
    ingot_free(model);
}

TEST(load_options_apply) {
    const char *text = ENTRY(BASIC ",'parentBone':1,'texture':'absent'},{" BASIC ",'parentBone':1");
    ingot_error error;
    const ingot_model *model = try_load(
        text, NULL, (ingot_load_options){.skip_images = true, .space = {.unit_scale = 2, .origin = {1, 0, 0}}}, &error);
    assert_non_null(model);
    assert_floats(&model->bounds, 1e-5, 8, 0, 0, 10, 2, 0);
    ingot_free(model);
    const ingot_limits limits[] = {{.vertices = 2},   {.indices = 2},    {.nodes = 1},
                                   {.node_depth = 1}, {.primitives = 1}, {.materials = 1}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        assert_null(try_load(text, NULL, (ingot_load_options){.skip_images = true, .limits = limits[i]}, &error));
        assert_int_equal(error.code, INGOT_ERROR_LIMIT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_names_its_file_and_field),
        cmocka_unit_test(version_1_gives_each_mesh_a_node),
        cmocka_unit_test(bones_come_out_depth_first),
        cmocka_unit_test(skins_follow_the_formats_formula),
        cmocka_unit_test(morphs_keep_their_weights_tracks_and_flat_faces),
        cmocka_unit_test(materials_and_variants_keep_their_values),
        cmocka_unit_test(a_clip_loads_without_its_model),
        cmocka_unit_test(factors_are_clamped_as_in_gltf),
        cmocka_unit_test(load_options_apply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
