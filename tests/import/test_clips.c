// Clips, and the targets of KHR_animation_pointer.
#include "support/document.h"

TEST(keys_stay_as_authored) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "SCALAR", 1, 2);
    ADD_FLOATS(&doc, "VEC3", 1, 2, 3, 4, 5, 6);
    ADD_FLOATS(&doc, "SCALAR", 0.5F, 1.5F);
    ADD_FLOATS(&doc, "VEC4", 9, 0, 0, 0, 0, 0, 0, 1, 0, 8, 0, 0, 0, 0, 7, 0, 0, -1, 0, 0, 0, 0, 0, 6);
    const ingot_model *model = load_valid(
        &doc,
        "'nodes':[{},{'children':[0]}],'animations':[{'name':'walk','samplers':[{'input':0,'output':1},"
        "{'input':0,'output':1,'interpolation':'STEP'},{'input':2,'output':3,'interpolation':'CUBICSPLINE'}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}},{'sampler':0,'target':{'path':'scale'}},"
        "{'sampler':1,'target':{'node':1,'path':'scale'}},{'sampler':2,'target':{'node':0,'path':'rotation'}}]}]");
    const ingot_clip *clip = &model->clips[ingot_find_clip(model, "walk")];
    assert_true(clip->channel_count == 3 && clip->start == 0.5F && clip->end == 2);
    // The checks list key_count, component_count, interpolation, property, object, element and source_index.
    const ingot_channel *channels = clip->channels;
    assert_list(&channels[0].key_count, 7, 2, 3, INGOT_INTERPOLATION_LINEAR, INGOT_PROPERTY_NODE_TRANSLATION, 1, 0, 0);
    assert_list(&channels[1].key_count, 7, 2, 3, INGOT_INTERPOLATION_STEP, INGOT_PROPERTY_NODE_SCALE, 0, 0, 2);
    assert_list(&channels[2].key_count, 7, 2, 4, INGOT_INTERPOLATION_CUBIC_SPLINE, INGOT_PROPERTY_NODE_ROTATION, 1, 0,
                3);
    assert_floats(channels[0].times, 0, 1, 2);
    assert_floats(channels[1].values, 0, 1, 2, 3, 4, 5, 6);
    assert_floats(channels[2].values, 0, 9, 0, 0, 0, 0, 0, 0, 1, 0, 8, 0, 0, 0, 0, 7, 0, 0, -1, 0, 0, 0, 0, 0, 6);
    ingot_free(model);
}

TEST(of_two_channels_with_one_target_the_later_wins) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "SCALAR", 0, 2, 1);
    const ingot_model *model = load_document(
        &doc,
        "'nodes':[{'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}],'animations':[{'samplers':[{'input':1,'output':0,"
        "'interpolation':'BEZIER'}],'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}},"
        "{'sampler':0,'target':{'node':0,'path':'colour'}},{'sampler':0,'target':{'node':0,'path':'scale'}}]}]",
        NULL);
    const ingot_channel *channel = model->clips[0].channels;
    assert_true(model->clips[0].channel_count == 1 && channel->source_index == 2 && channel->key_count == 2);
    assert_floats(channel->times, 0, 0, 2);
    assert_reported_at(model, "channel-invalid", "/animations/0/channels/0");
    assert_reported_at(model, "channel-unsupported", "/animations/0/channels/1");
    assert_reported_at(model, "keys-dropped", "/animations/0/channels/2");
    assert_reported_at(model, "value-unknown", "/animations/0/samplers/0/interpolation");
    assert_reported_at(model, "animated-node-has-matrix", "/nodes/0");
    ingot_free(model);
}

// One channel with one key, of `count` floats of `type`: 1 and then zeros. The file's node 0 is the model's node 1.
static const ingot_model *load_pointer(const char *pointer, const char *type, size_t count) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "SCALAR", 0);
    add_accessor(&doc, type, INGOT_FLOAT, (float[4]){1}, count * sizeof(float), "");
    test_bytes json = {0};
    append_json(
        &json,
        "'extensionsUsed':['KHR_animation_pointer','KHR_lights_punctual','KHR_texture_transform',"
        "'KHR_materials_sheen','KHR_node_visibility'],"
        "'nodes':[{'mesh':0,'weights':[0,0],'extensions':{'KHR_node_visibility':{}}},{'children':[0]}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0},{'POSITION':0}]}]}],"
        "'images':[{'uri':'a.png'}],'textures':[{'source':0}],'materials':[{'pbrMetallicRoughness':{}},"
        "{'extensions':{'KHR_materials_sheen':{}},"
        "'emissiveTexture':{'index':0,'extensions':{'KHR_texture_transform':{}}}}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':1,'zfar':2,'aspectRatio':1}},"
        "{'type':'orthographic','orthographic':{'xmag':1,'ymag':1,'znear':1,'zfar':2}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'},{'type':'spot','range':1,'spot':{}}]}},"
        "'animations':[{'samplers':[{'input':1,'output':2,'interpolation':'STEP'}],'channels':[{'sampler':0,"
        "'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'%s'}}}}]}]",
        pointer);
    const ingot_model *model = load_document(&doc, json.data, &(ingot_load_options){.skip_images = true});
    free(json.data);
    return model;
}

#define LIGHT "/extensions/KHR_lights_punctual/lights/"
#define TRANSFORM "/materials/1/emissiveTexture/extensions/KHR_texture_transform/"

TEST(pointers_become_typed_targets) {
    static const struct {
        const char *pointer;
        uint32_t width;
        ingot_property property;
        uint32_t object, element;
    } cases[] = {
        {"/nodes/0/translation", 3, INGOT_PROPERTY_NODE_TRANSLATION, 1, 0},
        {"/nodes/1/rotation", 4, INGOT_PROPERTY_NODE_ROTATION, 0, 0},
        {"/nodes/0/scale", 3, INGOT_PROPERTY_NODE_SCALE, 1, 0},
        {"/nodes/0/weights", 2, INGOT_PROPERTY_NODE_WEIGHTS, 1, 0},
        {"/nodes/0/weights/1", 1, INGOT_PROPERTY_NODE_WEIGHT, 1, 1},
        {"/nodes/0/extensions/KHR_node_visibility/visible", 1, INGOT_PROPERTY_NODE_VISIBLE, 1, 0},
        {"/materials/0/pbrMetallicRoughness/baseColorFactor", 4, INGOT_PROPERTY_MATERIAL_PARAMETER, 0, 0},
        {"/materials/1/extensions/KHR_materials_sheen/sheenColorFactor", 3, INGOT_PROPERTY_MATERIAL_PARAMETER, 1, 21},
        {TRANSFORM "offset", 2, INGOT_PROPERTY_MATERIAL_UV_OFFSET, 1, INGOT_ROLE_EMISSIVE},
        {TRANSFORM "rotation", 1, INGOT_PROPERTY_MATERIAL_UV_ROTATION, 1, INGOT_ROLE_EMISSIVE},
        {TRANSFORM "scale", 2, INGOT_PROPERTY_MATERIAL_UV_SCALE, 1, INGOT_ROLE_EMISSIVE},
        {"/cameras/0/perspective/yfov", 1, INGOT_PROPERTY_CAMERA_YFOV, 0, 0},
        {"/cameras/0/perspective/aspectRatio", 1, INGOT_PROPERTY_CAMERA_ASPECT_RATIO, 0, 0},
        {"/cameras/0/perspective/znear", 1, INGOT_PROPERTY_CAMERA_ZNEAR, 0, 0},
        {"/cameras/0/perspective/zfar", 1, INGOT_PROPERTY_CAMERA_ZFAR, 0, 0},
        {"/cameras/1/orthographic/xmag", 1, INGOT_PROPERTY_CAMERA_XMAG, 1, 0},
        {"/cameras/1/orthographic/ymag", 1, INGOT_PROPERTY_CAMERA_YMAG, 1, 0},
        {"/cameras/1/orthographic/znear", 1, INGOT_PROPERTY_CAMERA_ZNEAR, 1, 0},
        {"/cameras/1/orthographic/zfar", 1, INGOT_PROPERTY_CAMERA_ZFAR, 1, 0},
        {LIGHT "0/color", 3, INGOT_PROPERTY_LIGHT_COLOR, 0, 0},
        {LIGHT "0/intensity", 1, INGOT_PROPERTY_LIGHT_INTENSITY, 0, 0},
        {LIGHT "1/range", 1, INGOT_PROPERTY_LIGHT_RANGE, 1, 0},
        {LIGHT "1/spot/innerConeAngle", 1, INGOT_PROPERTY_LIGHT_INNER_CONE_ANGLE, 1, 0},
        {LIGHT "1/spot/outerConeAngle", 1, INGOT_PROPERTY_LIGHT_OUTER_CONE_ANGLE, 1, 0},
    };
    static const char *const types[] = {"", "SCALAR", "VEC2", "VEC3", "VEC4"};
    assert_string_equal(ingot_material_parameter_at(21)->name, "sheen_color");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *type = types[cases[i].property == INGOT_PROPERTY_NODE_WEIGHTS ? 1 : cases[i].width];
        const ingot_model *model = load_pointer(cases[i].pointer, type, cases[i].width);
        if (model->clips[0].channel_count != 1 || model->report.warning_count) fail_msg("%s", cases[i].pointer);
        const ingot_channel *channel = model->clips[0].channels;
        assert_list(&channel->component_count, 5, cases[i].width, INGOT_INTERPOLATION_STEP, cases[i].property,
                    cases[i].object, cases[i].element);
        assert_floats(channel->values, 0, 1);
        ingot_free(model);
    }
}

static void check_left_out(const char *pointer, const char *code) {
    const ingot_model *model = load_pointer(pointer, "SCALAR", 1);
    if (model->clips[0].channel_count != 0) fail_msg("%s was kept", pointer);
    assert_reported_at(model, code, "/animations/0/channels/0");
    assert_true(ingot_report_has_losses(&model->report, NULL));
    ingot_free(model);
}

TEST(a_pointer_to_nothing_loses_only_its_channel) {
    static const char *const invalid[] = {"/nodes/2/weights/0",
                                          "/nodes/0/weights/2",
                                          "/nodes/1/weights",
                                          "/nodes/0/scale",
                                          "nodes/0/weights/0",
                                          "/materials/2/alphaCutoff",
                                          "/materials/0/emissiveTexture/extensions/KHR_texture_transform/rotation",
                                          "/cameras/2/perspective/yfov",
                                          "/extensions/KHR_lights_punctual/lights/2/range"};
    for (size_t i = 0; i < COUNT_OF(invalid); i++) check_left_out(invalid[i], "channel-invalid");
    check_left_out("/nodes/0/extras/health", "channel-unsupported");
    check_left_out("/nodes/0/extensions/ACME_door/angle", "channel-unsupported");
    check_left_out("/meshes/0/weights", "channel-unsupported");
    check_left_out("/meshes/0/name", "channel-invalid");
    check_left_out("/materials/0/doubleSided", "channel-invalid");
    check_left_out("/nodes/0/translation/1", "channel-invalid");
}

TEST(a_pointer_into_an_absent_part_of_an_object_is_invalid) {
    check_left_out("/cameras/0/orthographic/xmag", "channel-invalid");
    check_left_out("/cameras/1/perspective/yfov", "channel-invalid");
    check_left_out("/cameras/0/orthographic/znear", "channel-invalid");
    check_left_out("/cameras/1/perspective/zfar", "channel-invalid");
    check_left_out(LIGHT "0/spot/outerConeAngle", "channel-invalid");
    check_left_out("/materials/0/extensions/KHR_materials_sheen/sheenRoughnessFactor", "channel-invalid");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_stay_as_authored),
        cmocka_unit_test(of_two_channels_with_one_target_the_later_wins),
        cmocka_unit_test(pointers_become_typed_targets),
        cmocka_unit_test(a_pointer_to_nothing_loses_only_its_channel),
        cmocka_unit_test(a_pointer_into_an_absent_part_of_an_object_is_invalid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
