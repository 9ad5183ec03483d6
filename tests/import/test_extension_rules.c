// What KHR_animation_pointer and KHR_texture_basisu allow and forbid. load() checks that `strict` refuses a file
// exactly if its report calls it invalid.
#include "real_files/real_files.h"
#include "support/images.h"

#define POINTER(pointer) \
    "{'sampler':0,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" pointer "'}}}}"
#define LIGHT "/extensions/KHR_lights_punctual/lights/0"
#define METALLIC POINTER("/materials/0/pbrMetallicRoughness/metallicFactor")
#define VISIBLE(node) POINTER("/nodes/" #node "/extensions/KHR_node_visibility/visible")

// Accessor 0 is a triangle, and 1 has two times. The caller adds the values.
static test_document two_keys(void) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 1);
    return doc;
}

// With a NULL `code`, the file must be valid.
static const ingot_model *load_channels(test_document *doc, const char *interpolation, const char *channels,
                                        const char *code) {
    test_bytes json = {0};
    append_json(&json,
                "'extensionsUsed':['KHR_animation_pointer','KHR_lights_punctual','KHR_node_visibility',"
                "'KHR_materials_ior','KHR_materials_volume'],"
                "'nodes':[{'mesh':0,'extensions':{'KHR_node_visibility':{}}},{}],"
                "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0}]}]}],"
                "'materials':[{'pbrMetallicRoughness':{},'extensions':{'KHR_materials_ior':{},"
                "'KHR_materials_volume':{}}},{}],"
                "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':1}}],"
                "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'}]}},"
                "'animations':[{'samplers':[{'input':1,'output':2,'interpolation':'%s'}],'channels':[%s]}]",
                interpolation, channels);
    const ingot_model *model = code ? load(doc, json.data, code) : load_valid(doc, json.data);
    free(json.data);
    return model;
}

#define check_keys(doc, interpolation, channel, code, ...)                           \
    do {                                                                             \
        const ingot_model *model = load_channels(doc, interpolation, channel, code); \
        assert_floats(model->clips[0].channels[0].values, 1e-6, __VA_ARGS__);        \
        ingot_free(model);                                                           \
    } while (0)

TEST(integer_keys_keep_their_value_unless_normalised) {
    test_document doc = two_keys();
    ADD_VALUES(&doc, "VEC3", INGOT_INT16, int16_t, "", 0, 5, 0, -300, 0, 1);
    check_keys(&doc, "LINEAR", POINTER("/nodes/0/translation"), NULL, 0, 5, 0, -300, 0, 1);
    doc = two_keys();
    ADD_VALUES(&doc, "SCALAR", INGOT_UINT32, uint32_t, "", 0, 70000);
    check_keys(&doc, "LINEAR", POINTER(LIGHT "/intensity"), NULL, 0, 70000);
    doc = two_keys();
    ADD_VALUES(&doc, "SCALAR", INGOT_UINT8, uint8_t, "", 1, 2);
    check_keys(&doc, "LINEAR", POINTER("/nodes/0/weights"), NULL, 1, 2);
    doc = two_keys();
    ADD_VALUES(&doc, "SCALAR", INGOT_UINT8, uint8_t, "'normalized':true", 51, 255);
    check_keys(&doc, "LINEAR", METALLIC, NULL, 0.2, 1);
    doc = two_keys();
#define CUBIC_TURN 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 0, 0, 0, 0, -2, 0, 1, 0, 0, 0, 0, 0, 0
    ADD_VALUES(&doc, "VEC4", INGOT_INT8, int8_t, "", CUBIC_TURN);
    check_keys(&doc, "CUBICSPLINE", POINTER("/nodes/0/rotation"), NULL, CUBIC_TURN);
}

TEST(keys_are_held_to_the_range_of_their_property) {
    static const struct {
        const char *channel, *code;
        float given[2], kept[2];
    } cases[] = {
        {METALLIC, "keys-out-of-range", {-5, 7}, {0, 1}},
        {METALLIC, "value-rounded", {0, 1.0001F}, {0, 1}},
        {POINTER("/materials/0/extensions/KHR_materials_ior/ior"), "keys-out-of-range", {0.5F, 2}, {1, 2}},
        {POINTER("/materials/0/extensions/KHR_materials_ior/ior"), NULL, {0, 2}, {0, 2}},
        {POINTER(LIGHT "/intensity"), "keys-out-of-range", {-1, 9}, {0, 9}},
        {POINTER("/cameras/0/perspective/znear"), "keys-out-of-range", {0, 1}, {0, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_document doc = two_keys();
        add_accessor(&doc, "SCALAR", INGOT_FLOAT, cases[i].given, sizeof cases[i].given, "");
        check_keys(&doc, "STEP", cases[i].channel, cases[i].code, (double)cases[i].kept[0], (double)cases[i].kept[1]);
    }
    // Tangents have no range, and emission above 1 has a meaning.
    test_document doc = two_keys();
    ADD_FLOATS(&doc, "SCALAR", -9, 0, 9, -9, 1, 9);
    check_keys(&doc, "CUBICSPLINE", METALLIC, NULL, -9, 0, 9, -9, 1, 9);
    doc = two_keys();
    ADD_FLOATS(&doc, "SCALAR", -9, -1, 9, -9, 2, 9);
    check_keys(&doc, "CUBICSPLINE", METALLIC, "keys-out-of-range", -9, 0, 9, -9, 1, 9);
    doc = two_keys();
    ADD_FLOATS(&doc, "VEC3", -1, 0, 0, 5, 0, 0);
    check_keys(&doc, "LINEAR", POINTER("/materials/0/emissiveFactor"), "keys-out-of-range", 0, 0, 0, 5, 0, 0);
}

TEST(a_channel_that_breaks_a_rule_but_is_clear_is_kept) {
    static const char *const channels[] = {
        POINTER("/materials/1/pbrMetallicRoughness/metallicFactor"),
        POINTER("/materials/0/extensions/KHR_materials_volume/attenuationDistance"),
        POINTER("/cameras/0/perspective/zfar"),
        POINTER("/cameras/0/perspective/aspectRatio"),
        POINTER(LIGHT "/range"),
        POINTER("/nodes/0/weights") "," POINTER("/nodes/0/weights/0"),
        POINTER("/nodes/0/weights/0") ",{'sampler':0,'target':{'node':0,'path':'weights'}}",
        VISIBLE(0),
    };
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        test_document doc = two_keys();
        ADD_FLOATS(&doc, "SCALAR", 1, 1);
        check_keys(&doc, "STEP", channels[i], "pointer-not-allowed", 1, 1);
    }
}

TEST(visibility_needs_steps_of_bytes_and_its_extension) {
    static const char *const cases[][3] = {{"STEP", VISIBLE(0), NULL},
                                           {"LINEAR", VISIBLE(0), "pointer-not-allowed"},
                                           {"STEP", VISIBLE(1), "pointer-not-allowed"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_document doc = two_keys();
        ADD_VALUES(&doc, "SCALAR", INGOT_UINT8, uint8_t, "", 0, 7);
        check_keys(&doc, cases[i][0], cases[i][1], cases[i][2], 0, 1);
    }
}

// Byte offsets in a KTX2 file of one level.
enum {
    LAYERS_AT = 32,
    FACES_AT = 36,
    METADATA_AT = 56,
    PRIMARIES_AT = 104 + 13,
    FLAGS_AT = 104 + 15,
    CHANNEL_AT = 104 + 31
};

// The fixture is sRGB as ETC1S, and linear as UASTC.
static test_bytes ktx2_with_byte(ingot_ktx2_encoding encoding, size_t offset, char value) {
    test_bytes file = make_test_ktx2(encoding, 4, 4, 1);
    file.data[offset] = value;
    return file;
}

static test_bytes ktx2_with_entry(const char *key, const char *value) {
    test_bytes file = make_test_ktx2(INGOT_KTX2_UASTC, 4, 4, 1);
    uint32_t size = (uint32_t)(strlen(key) + strlen(value) + 2), padding = (4 - size % 4) % 4;
    memcpy(file.data + METADATA_AT, (uint32_t[]){(uint32_t)file.size, 4 + size + padding}, 8);
    append_bytes(&file, &size, sizeof size);
    append_bytes(&file, key, strlen(key) + 1);
    append_bytes(&file, value, strlen(value) + 1);
    append_bytes(&file, "\0\0\0", padding);
    return file;
}

// A cube map or an array, with as many images as it needs.
static test_bytes ktx2_of_six(size_t count_at) {
    test_bytes file = make_test_ktx2(INGOT_KTX2_UASTC, 24, 4, 1);
    file.data[20] = 4;
    file.data[count_at] = 6;
    return file;
}

// Frees the image. With a NULL `code` it must be allowed in that slot.
static void check_image(test_bytes image, const char *slot, const char *code, const char *words) {
    test_document doc = {0};
    add_view(&doc, image.data, image.size, "");
    test_bytes json = {0};
    append_json(&json,
                "'extensionsUsed':['KHR_texture_basisu'],'images':[{'bufferView':0,'mimeType':'image/ktx2'}],"
                "'textures':[{'extensions':{'KHR_texture_basisu':{'source':0}}}],"
                "'materials':[{'%sTexture':{'index':0}}]",
                slot);
    const ingot_model *model = code ? load(&doc, json.data, code) : load_valid(&doc, json.data);
    if (code) assert_contains(assert_reported_at(model, code, "/images/0")->message, words);
    assert_int_equal(model->images[0].status, INGOT_IMAGE_OK);
    ingot_free(model);
    free(json.data);
    free(image.data);
}

TEST(basisu_images_keep_to_their_part_of_ktx2) {
    check_image(make_test_ktx2(INGOT_KTX2_ETC1S, 8, 4, 1), "emissive", NULL, NULL);
    check_image(ktx2_with_entry("KTXorientation", "rd"), "normal", NULL, NULL);
    check_image(ktx2_with_entry("KTXswizzle", "rgba"), "normal", NULL, NULL);

    check_image(ktx2_with_entry("KTXorientation", "ru"), "normal", "ktx2-not-allowed", "KTXorientation");
    check_image(ktx2_with_entry("KTXswizzle", "rg01"), "normal", "ktx2-not-allowed", "KTXswizzle");
    check_image(ktx2_of_six(FACES_AT), "normal", "ktx2-not-allowed", "2D");
    check_image(ktx2_of_six(LAYERS_AT), "normal", "ktx2-not-allowed", "2D");
    check_image(ktx2_with_byte(INGOT_KTX2_UASTC, CHANNEL_AT, 5), "normal", "ktx2-not-allowed", "channels");
    check_image(ktx2_with_byte(INGOT_KTX2_ETC1S, FLAGS_AT, 1), "emissive", "ktx2-not-allowed", "premultiplied");
    check_image(make_test_png(&(test_png){.width = 4, .height = 4}), "normal", "ktx2-not-allowed", "be KTX2");

    check_image(make_test_ktx2(INGOT_KTX2_UASTC, 6, 4, 1), "normal", "ktx2-nonconforming", "multiples of 4");
    check_image(make_test_ktx2(INGOT_KTX2_UASTC, 4, 4, 1), "emissive", "ktx2-nonconforming", "sRGB");
    check_image(make_test_ktx2(INGOT_KTX2_ETC1S, 4, 4, 1), "normal", "ktx2-nonconforming", "linear");
    check_image(ktx2_with_byte(INGOT_KTX2_ETC1S, PRIMARIES_AT, 4), "emissive", "ktx2-nonconforming", "BT.709");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integer_keys_keep_their_value_unless_normalised),
        cmocka_unit_test(keys_are_held_to_the_range_of_their_property),
        cmocka_unit_test(a_channel_that_breaks_a_rule_but_is_clear_is_kept),
        cmocka_unit_test(visibility_needs_steps_of_bytes_and_its_extension),
        cmocka_unit_test(basisu_images_keep_to_their_part_of_ktx2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
