// Channel repacking.
#include "ingot/repack.h"
#include "support/hosts.h"
#include "support/textured.h"

#define MATERIAL(occlusion)                                                                                        \
    "{'pbrMetallicRoughness':{'metallicRoughnessTexture':{'index':0},'metallicFactor':0.5,'roughnessFactor':0.25," \
    "'baseColorTexture':{'index':0},'baseColorFactor':[0.5,1,1,0.5]},'occlusionTexture':{'index':1" occlusion "}}"

static const ingot_repack_rule MASK_MAP[4] = {
    {INGOT_REPACK_B, INGOT_ROLE_METALLIC_ROUGHNESS, .bake_factor = true},
    {INGOT_REPACK_R, INGOT_ROLE_OCCLUSION, .bake_factor = true},
    {.source = INGOT_REPACK_ZERO},
    {INGOT_REPACK_G, INGOT_ROLE_METALLIC_ROUGHNESS, .bake_factor = true, .invert = true}};

static const ingot_model *load_material(const char *material) {
    return LOAD_TEXTURED(material, png_of_texels((uint8_t[]){255, 100, 200, 80, 0, 40, 60, 255}, 2, 1),
                         png_of_texels((uint8_t[]){55, 0, 0, 255}, 1, 1));
}

static void check_repacked(const ingot_model *model, const ingot_repack_rule *rules, const uint8_t *expected,
                           size_t size) {
    const ingot_pixels *pixels = ingot_repack_channels(model, model->materials, rules, NULL, NULL);
    assert_non_null(pixels);
    assert_int_equal(pixels->levels[0].size, size);
    assert_memory_equal(pixels->levels[0].data, expected, size);
    ingot_pixels_free(pixels);
}

TEST(channels_move_with_or_without_their_factors) {
    const ingot_model *model = load_material(MATERIAL(",'strength':0.5"));
    check_repacked(model, MASK_MAP, (uint8_t[]){100, 155, 0, 230, 30, 155, 0, 245}, 8);
    ingot_repack_rule unbaked[4];
    memcpy(unbaked, MASK_MAP, sizeof unbaked);
    for (size_t c = 0; c < 4; c++) unbaked[c].bake_factor = false;
    check_repacked(model, unbaked, (uint8_t[]){200, 55, 0, 155, 60, 55, 0, 215}, 8);
    ingot_free(model);
}

TEST(color_is_multiplied_in_linear_light) {
    const ingot_model *model = load_material(MATERIAL(""));
    const ingot_repack_rule rules[4] = {{INGOT_REPACK_R, INGOT_ROLE_BASE_COLOR, .bake_factor = true},
                                        {INGOT_REPACK_G, INGOT_ROLE_BASE_COLOR, .bake_factor = true},
                                        {INGOT_REPACK_A, INGOT_ROLE_BASE_COLOR, .bake_factor = true}};
    check_repacked(model, rules, (uint8_t[]){188, 100, 40, 255, 0, 40, 128, 255}, 8);
    ingot_free(model);
}

TEST(an_absent_texture_gives_what_gltf_assumes) {
    const ingot_model *model = load_material("{'pbrMetallicRoughness':{'metallicFactor':0.2,'roughnessFactor':0.4}}");
    check_repacked(model, MASK_MAP, (uint8_t[]){51, 255, 0, 153}, 4);
    const ingot_repack_rule normal[4] = {{.source = INGOT_REPACK_R, .role = INGOT_ROLE_NORMAL},
                                         {.source = INGOT_REPACK_B, .role = INGOT_ROLE_NORMAL}};
    check_repacked(model, normal, (uint8_t[]){128, 255, 255, 255}, 4);
    ingot_free(model);
}

TEST(the_options_give_depth_and_mips) {
    const ingot_model *model = load_material(MATERIAL(""));
    const ingot_pixels *pixels = ingot_repack_channels(model, model->materials, MASK_MAP,
                                                       &(ingot_decode_options){.bit_depth = 16, .mips = true}, NULL);
    assert_int_equal(pixels->level_count, 2);
    assert_int_equal(*(const uint16_t *)pixels->levels[1].data, 65 * 257);
    ingot_pixels_free(pixels);
    ingot_free(model);
}

TEST(what_one_image_cannot_hold_is_an_error) {
    const ingot_model *model = load_material(MATERIAL(",'texCoord':1"));
    ingot_error error;
    assert_null(ingot_repack_channels(model, model->materials, MASK_MAP, NULL, &error));
    assert_error(error, INGOT_ERROR_UNSUPPORTED, "different UV sets");
    assert_null(ingot_repack_channels(model, model->materials, (ingot_repack_rule[4]){[2].source = INGOT_REPACK_A + 1},
                                      NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "rule 2");
    assert_null(ingot_repack_channels(model, NULL, MASK_MAP, NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "NULL");
    ingot_free(model);

    model = LOAD_TEXTURED(MATERIAL(""), paint_png(paint_photo, 8, 8),
                          frame_test_png(&(test_png){8, 8, 6, .bit_depth = 8}, "too few", 7));
    assert_null(ingot_repack_channels(model, model->materials, MASK_MAP, NULL, &error));
    assert_error_at(error, INGOT_ERROR_INVALID, "/images/1", "damaged");
    ingot_free(model);
}

TEST(each_allocation_can_fail) {
    const ingot_model *model = load_material(MATERIAL(""));
    uint64_t granted = 0;
    for (bool has_failed = true; has_failed; granted++) {
        call_counter memory = {0};
        fail_call_after(&memory, granted);
        ingot_decode_options options = {.host.allocator = counting_allocator(&memory), .mips = true};
        ingot_error error;
        const ingot_pixels *pixels = ingot_repack_channels(model, model->materials, MASK_MAP, &options, &error);
        assert_int_equal(error.code, pixels ? INGOT_OK : INGOT_ERROR_MEMORY);
        has_failed = memory.call_count > granted;
        ingot_pixels_free(pixels);
        assert_int_equal(memory.held, 0);
    }
    assert_true(granted > 1);
    ingot_free(model);
}

int main(void) {
    if (!INGOT_HAVE_PNG) return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(channels_move_with_or_without_their_factors),
        cmocka_unit_test(color_is_multiplied_in_linear_light),
        cmocka_unit_test(an_absent_texture_gives_what_gltf_assumes),
        cmocka_unit_test(the_options_give_depth_and_mips),
        cmocka_unit_test(what_one_image_cannot_hold_is_an_error),
        cmocka_unit_test(each_allocation_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
