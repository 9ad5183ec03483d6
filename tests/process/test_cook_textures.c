// The steps texture_size and textures.
#include <math.h>

#include "ingot/texture.h"
#include "support/hosts.h"
#include "support/processing.h"
#include "support/textured.h"

#define COLOR(texture) "'pbrMetallicRoughness':{'baseColorTexture':{'index':" #texture "}}"
#define BLENDED(texture) "{'alphaMode':'BLEND'," COLOR(texture) "}"
#define MASKED(cutoff) "{'alphaMode':'MASK','alphaCutoff':" #cutoff "," COLOR(0) "}"
#define FOUR_MAPS                                                                                      \
    "{'pbrMetallicRoughness':{'baseColorTexture':{'index':0},'metallicRoughnessTexture':{'index':1}}," \
    "'normalTexture':{'index':2},'occlusionTexture':{'index':3}}"

enum {
    WIDTH = 52,
    HEIGHT = 38,
    TEXELS = WIDTH * HEIGHT,
    ALL_FORMATS = 0xff
};

static const ingot_model *cook(const ingot_model *source, ingot_texture_encoding encoding, uint32_t size) {
    return replace_model(source, (ingot_process_options){.textures = encoding, .texture_size = size});
}

static const ingot_model *load_four_maps(uint32_t width, uint32_t height) {
    return LOAD_TEXTURED(FOUR_MAPS, paint_png(paint_photo, width, height), paint_png(paint_photo, width, height),
                         paint_png(paint_bumps, width, height), paint_png(paint_photo, width, height));
}

// What an engine with every format would upload. It borrows from the model.
static ingot_gpu_texture texture_in_role(const ingot_model *model, uint32_t material, ingot_texture_role role) {
    const ingot_texture_slot *slot = ingot_material_slot(&model->materials[material], role);
    const ingot_texture_set *set =
        ingot_slot_textures(model, slot, 1, ALL_FORMATS, &(ingot_decode_options){.mips = true}, NULL);
    assert_non_null(set);
    ingot_gpu_texture texture = set->textures[0];
    ingot_texture_set_free(set);
    assert_true(texture.borrowed);
    return texture;
}

static double decibels_in_role(const ingot_model *model, ingot_texture_role role, texel_painter paint,
                               uint32_t channels) {
    uint8_t *source = paint_texels(paint, WIDTH, HEIGHT), *cooked = texels_in_role(model, 0, role);
    double decibels = decibels_between(source, cooked, TEXELS, channels);
    free(source);
    free(cooked);
    return MIN(decibels, 99);
}

TEST(each_slot_gets_its_block_format_with_mips) {
    const ingot_model *cooked = cook(load_four_maps(WIDTH, HEIGHT), INGOT_TEXTURES_BC, 0);
    const ingot_model *model = reopen_as_artifact(cooked);
    assert_int_equal(ingot_model_hash(model), ingot_model_hash(cooked));
    ingot_free(cooked);
    static const struct {
        ingot_texture_role role;
        uint32_t vk_format, channels, least_decibels;
        texel_painter paint;
    } cases[] = {{INGOT_ROLE_BASE_COLOR, 146, 15, 41, paint_photo},
                 {INGOT_ROLE_METALLIC_ROUGHNESS, 145, 6, 40, paint_photo},
                 {INGOT_ROLE_NORMAL, 141, 7, 46, paint_bumps},
                 {INGOT_ROLE_OCCLUSION, 139, 1, 40, paint_photo}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ingot_gpu_texture texture = texture_in_role(model, 0, cases[i].role);
        assert_int_equal(texture.vk_format, cases[i].vk_format);
        assert_int_equal(texture.level_count, 6);
        assert_int_equal(texture.lacks_z, cases[i].role == INGOT_ROLE_NORMAL);
        assert_false(image_in_role(model, 0, cases[i].role)->has_alpha);
        assert_in_range(decibels_in_role(model, cases[i].role, cases[i].paint, cases[i].channels),
                        cases[i].least_decibels, 99);
    }
    assert_int_equal(model->report.warning_count, 0);
    ingot_free(model);
}

TEST(one_channel_comes_back_where_its_slot_reads_it) {
    const ingot_model *model =
        LOAD_TEXTURED("{'extensions':{'KHR_materials_specular':{'specularTexture':{'index':0}},"
                      "'KHR_materials_clearcoat':{'clearcoatRoughnessTexture':{'index':1}}}}",
                      paint_png(paint_translucent, WIDTH, HEIGHT), paint_png(paint_photo, WIDTH, HEIGHT));
    model = cook(model, INGOT_TEXTURES_BC, 0);
    assert_int_equal(texture_in_role(model, 0, INGOT_ROLE_SPECULAR).format, INGOT_GPU_BC4);
    assert_string_equal(texture_in_role(model, 0, INGOT_ROLE_SPECULAR).swizzle, "111r");
    assert_in_range(decibels_in_role(model, INGOT_ROLE_SPECULAR, paint_translucent, 8), 45, 99);
    assert_int_equal(texture_in_role(model, 0, INGOT_ROLE_CLEARCOAT_ROUGHNESS).format, INGOT_GPU_BC4);
    assert_in_range(decibels_in_role(model, INGOT_ROLE_CLEARCOAT_ROUGHNESS, paint_photo, 2), 38, 99);
    ingot_free(model);
}

TEST(packed_data_stays_one_image_and_two_meanings_get_two) {
    const ingot_model *model = LOAD_TEXTURED(
        "{'pbrMetallicRoughness':{'metallicRoughnessTexture':{'index':0}},'occlusionTexture':{'index':0}},"
        "{" COLOR(1) ",'normalTexture':{'index':1}}",
        paint_png(paint_photo, 8, 8), paint_png(paint_bumps, 8, 8));
    model = cook(model, INGOT_TEXTURES_BC, 0);
    assert_int_equal(model->image_count, 3);
    assert_int_equal(model->texture_count, 3);
    assert_ptr_equal(image_in_role(model, 0, INGOT_ROLE_OCCLUSION),
                     image_in_role(model, 0, INGOT_ROLE_METALLIC_ROUGHNESS));
    assert_int_equal(texture_in_role(model, 0, INGOT_ROLE_OCCLUSION).format, INGOT_GPU_BC7);
    assert_int_equal(texture_in_role(model, 1, INGOT_ROLE_BASE_COLOR).format, INGOT_GPU_BC7);
    assert_int_equal(texture_in_role(model, 1, INGOT_ROLE_NORMAL).format, INGOT_GPU_BC5);
    ingot_free(model);
}

static void paint_backward_bumps(uint8_t *rgba, uint32_t x, uint32_t y) {
    paint_bumps(rgba, x, y);
    if (x < 8) rgba[2] = (uint8_t)(255 - rgba[2]);
}

TEST(normals_that_point_inward_keep_their_z) {
    const ingot_model *model =
        LOAD_TEXTURED("{'normalTexture':{'index':0}}", paint_png(paint_backward_bumps, WIDTH, HEIGHT));
    model = cook(model, INGOT_TEXTURES_BC, 0);
    assert_int_equal(texture_in_role(model, 0, INGOT_ROLE_NORMAL).format, INGOT_GPU_BC7);
    assert_in_range(decibels_in_role(model, INGOT_ROLE_NORMAL, paint_backward_bumps, 4), 35, 99);
    ingot_free(model);
}

TEST(astc_needs_its_library) {
    const ingot_model *model = load_four_maps(WIDTH, HEIGHT);
    if (INGOT_HAVE_ASTC) {
        model = cook(model, INGOT_TEXTURES_ASTC, 0);
        assert_int_equal(texture_in_role(model, 0, INGOT_ROLE_BASE_COLOR).vk_format, 158);
        assert_int_equal(texture_in_role(model, 0, INGOT_ROLE_NORMAL).vk_format, 157);
        assert_in_range(decibels_in_role(model, INGOT_ROLE_BASE_COLOR, paint_photo, 15), 38, 99);
    } else {
        ingot_error error;
        assert_null(ingot_process(model, &(ingot_process_options){.textures = INGOT_TEXTURES_ASTC}, &error));
        assert_error(error, INGOT_ERROR_UNSUPPORTED, "INGOT_WITH_ASTC");
    }
    ingot_free(model);
}

// Black and white as colour; as normals, two that lean opposite ways in X.
static void paint_stripes(uint8_t *rgba, uint32_t x, uint32_t y) {
    (void)y;
    memcpy(rgba, (const uint8_t[2][4]){{37, 128, 218, 255}, {218, 128, 218, 255}}[x % 2], 4);
}

TEST(shrinking_goes_by_the_slots_meaning) {
    const ingot_model *model = LOAD_TEXTURED(
        "{" COLOR(0) ",'normalTexture':{'index':0},'occlusionTexture':{'index':0}}", paint_png(paint_stripes, 16, 6));
    model = cook(model, INGOT_TEXTURES_KEEP, 8);
    static const ingot_texture_role roles[] = {INGOT_ROLE_BASE_COLOR, INGOT_ROLE_OCCLUSION, INGOT_ROLE_NORMAL};
    static const uint8_t expected[][4] = {{162, 128, 218, 255}, {128, 128, 218, 255}, {128, 128, 255, 255}};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        const ingot_image *image = image_in_role(model, 0, roles[i]);
        assert_true(image->format == INGOT_IMAGE_FORMAT_PNG && image->width == 8 && image->height == 3);
        uint8_t *rgba = texels_in_role(model, 0, roles[i]);
        assert_memory_equal(rgba, expected[i], 4);
        free(rgba);
    }
    ingot_free(model);
}

TEST(shrinking_keeps_sixteen_bits_and_gives_whole_blocks) {
    uint16_t samples[8 * 4];
    for (size_t i = 0; i < COUNT_OF(samples); i++) samples[i] = i % 2 ? 1000 : 1002;
    const ingot_model *model =
        LOAD_TEXTURED("{'occlusionTexture':{'index':0}}", make_test_png(&(test_png){8, 4, 0, 16, .samples = samples}));
    model = cook(model, INGOT_TEXTURES_KEEP, 4);
    const ingot_pixels *pixels = ingot_decode_image(model->images, &(ingot_decode_options){.bit_depth = 16}, NULL);
    assert_int_equal(*(const uint16_t *)pixels->levels[0].data, 1001);
    ingot_pixels_free(pixels);
    ingot_free(model);

    model = cook(load_four_maps(WIDTH, HEIGHT), INGOT_TEXTURES_BC, 30);
    assert_true(model->images[0].width == 28 && model->images[0].height == 20);
    ingot_free(model);
}

// Thin, scattered leaves that cover about a quarter.
static void paint_leaves(uint8_t *rgba, uint32_t x, uint32_t y) {
    paint_photo(rgba, x, y);
    uint64_t state = 1 + x + 1000 * y;
    random_next(&state);
    rgba[3] = random_next(&state) >> 40 & 3 ? 0 : 255;
}

static double coverage_of(const uint8_t *rgba, size_t texel_count) {
    size_t covered = 0;
    for (size_t i = 0; i < texel_count; i++) covered += rgba[4 * i + 3] >= 128;
    return (double)covered / (double)texel_count;
}

TEST(a_mask_keeps_its_coverage_at_every_level) {
    const ingot_model *source = LOAD_TEXTURED(MASKED(0.5) "," BLENDED(0), paint_png(paint_leaves, 128, 128));
    const ingot_model *model = process_model(source, (ingot_process_options){.texture_size = 20});
    uint8_t *masked = texels_in_role(model, 0, INGOT_ROLE_BASE_COLOR),
            *blended = texels_in_role(model, 1, INGOT_ROLE_BASE_COLOR);
    assert_near(coverage_of(masked, 400), 0.25, 0.02);
    assert_near(coverage_of(blended, 400), 0, 0.02);
    free(masked);
    free(blended);
    ingot_free(model);

    model = cook(source, INGOT_TEXTURES_BC, 0);
    const ingot_texture_set *set =
        ingot_slot_textures(model, model->materials[0].slots, 1, INGOT_GPU_RGBA8, NULL, NULL);
    for (size_t i = 0; i < 4; i++) {
        ingot_pixel_level level = set->textures[0].levels[i];
        // The mean of a few texels has few values, so the coverage moves in steps. Plain mips fall to 3% and then to 0.
        assert_near(coverage_of(level.data, level.size / 4), 0.25, 0.08);
    }
    ingot_texture_set_free(set);
    ingot_free(model);

    model = cook(LOAD_TEXTURED(MASKED(0.5) "," MASKED(0.2), paint_png(paint_leaves, 8, 8)), INGOT_TEXTURES_KEEP, 4);
    assert_reported_at(model, "alpha-cutoffs-differ", "/images/0");
    masked = texels_in_role(model, 0, INGOT_ROLE_BASE_COLOR);
    for (size_t i = 0; i < 16; i++) assert_near(masked[4 * i + 3], 63.75 * round(masked[4 * i + 3] / 63.75), 0.5);
    free(masked);
    ingot_free(model);
}

static void paint_fade(uint8_t *rgba, uint32_t x, uint32_t y) {
    paint_photo(rgba, x, y);
    rgba[3] = (uint8_t)x;
}

TEST(a_mask_that_survives_averaging_keeps_its_alpha) {
    const ingot_model *model =
        cook(LOAD_TEXTURED(MASKED(0.25), paint_png(paint_fade, 256, 4)), INGOT_TEXTURES_KEEP, 128);
    uint8_t *rgba = texels_in_role(model, 0, INGOT_ROLE_BASE_COLOR);
    for (size_t x = 0; x < 128; x++) assert_int_equal(rgba[4 * x + 3], 2 * x + 1);
    free(rgba);
    ingot_free(model);
}

TEST(an_image_that_is_already_right_is_left_alone) {
    const bool is_built[] = {true, true, INGOT_HAVE_JPEG, INGOT_HAVE_WEBP, true, INGOT_HAVE_ASTC};
    for (ingot_texture_encoding encoding = INGOT_TEXTURES_KEEP; encoding <= INGOT_TEXTURES_ASTC; encoding++) {
        if (!is_built[encoding]) continue;
        const ingot_model *once = cook(load_four_maps(16, 16), encoding, 8);
        const ingot_model *twice =
            process_model(once, (ingot_process_options){.textures = encoding, .texture_size = 8});
        for (uint32_t i = 0; i < 4; i++) assert_ptr_equal(twice->images[i].data, once->images[i].data);
        assert_int_equal(ingot_model_hash(twice), ingot_model_hash(once));
        ingot_free(once);
        ingot_free(twice);
    }
}

TEST(lossy_files_take_more_care_of_normals) {
    for (ingot_texture_encoding encoding = INGOT_TEXTURES_JPEG; encoding <= INGOT_TEXTURES_WEBP; encoding++) {
        bool is_jpeg = encoding == INGOT_TEXTURES_JPEG;
        if (!(const bool[]){INGOT_HAVE_WEBP, INGOT_HAVE_JPEG}[is_jpeg]) continue;
        const ingot_model *model =
            LOAD_TEXTURED("{" COLOR(0) ",'normalTexture':{'index':1}}", paint_png(paint_bumps, WIDTH, HEIGHT),
                          paint_png(paint_bumps, WIDTH, HEIGHT));
        model = cook(model, encoding, 0);
        assert_int_equal(model->images[1].format, is_jpeg ? INGOT_IMAGE_FORMAT_JPEG : INGOT_IMAGE_FORMAT_WEBP);
        assert_int_equal(model->textures[1].fallback_image, is_jpeg ? 1 : INGOT_NONE);
        assert_int_equal(model->textures[1].webp_image, is_jpeg ? INGOT_NONE : 1);
        double color = decibels_in_role(model, INGOT_ROLE_BASE_COLOR, paint_bumps, 7);
        assert_in_range(color, 30, 99);
        assert_true(decibels_in_role(model, INGOT_ROLE_NORMAL, paint_bumps, 7) > color + 2);
        ingot_free(model);
    }
}

static void paint_palette(uint8_t *rgba, uint32_t x, uint32_t y) {
    memcpy(rgba, (const uint8_t[3][4]){{255, 0, 0, 255}, {0, 90, 255, 255}, {9, 200, 9, 255}}[(x / 3 + y / 5) % 3], 4);
}

TEST(flat_art_becomes_lossless_webp_and_stays_so) {
    if (!INGOT_HAVE_WEBP) skip();
    uint8_t *rgba = paint_texels(paint_palette, WIDTH, HEIGHT);
    test_bytes png = {0};
    assert_true(ingot_encode_png(rgba, WIDTH, HEIGHT, NULL, sink_into(&png), NULL));
    free(rgba);
    const ingot_model *model = cook(LOAD_TEXTURED("{" COLOR(0) "}", png), INGOT_TEXTURES_WEBP, 0);
    assert_near(decibels_in_role(model, INGOT_ROLE_BASE_COLOR, paint_palette, 15), 99, 0);
    model = cook(model, INGOT_TEXTURES_KEEP, 20);
    assert_int_equal(model->images[0].format, INGOT_IMAGE_FORMAT_WEBP);
    assert_near(assert_reported(model, "images-cooked")->worst, 0, 0);
    ingot_free(model);
}

TEST(alpha_is_exact_and_never_goes_into_jpeg) {
    const ingot_model *source = LOAD_TEXTURED(BLENDED(0), paint_png(paint_translucent, WIDTH, HEIGHT));
    if (INGOT_HAVE_JPEG) {
        const ingot_model *model = process_model(source, (ingot_process_options){.textures = INGOT_TEXTURES_JPEG});
        assert_ptr_equal(model->images[0].data, source->images[0].data);
        assert_contains(assert_reported_at(model, "image-as-png", "/images/0")->message, "it has alpha");
        ingot_free(model);
    }
    if (INGOT_HAVE_WEBP) {
        const ingot_model *model = process_model(source, (ingot_process_options){.textures = INGOT_TEXTURES_WEBP});
        assert_near(decibels_in_role(model, INGOT_ROLE_BASE_COLOR, paint_translucent, 8), 99, 0);
        ingot_free(model);
    }
    ingot_free(source);
}

TEST(the_report_has_the_bytes_and_the_measured_error) {
    const ingot_model *source = LOAD_TEXTURED("{" COLOR(0) "}", paint_png(paint_photo, WIDTH, HEIGHT));
    size_t before = source->images[0].size;
    const ingot_model *model = cook(source, INGOT_TEXTURES_BC, 0);
    const ingot_report_entry *entry = assert_reported_at(model, "images-cooked", "/images/0");
    char words[128];
    (void)snprintf(words, sizeof words, "PNG, 52 x 38, %zu bytes, became BC7, 52 x 38, %zu bytes", before,
                   model->images[0].size);
    assert_contains(entry->details[0], words);
    assert_near(20 * log10(255 / (double)entry->worst), decibels_in_role(model, INGOT_ROLE_BASE_COLOR, paint_photo, 7),
                1e-3);
    ingot_free(model);
}

TEST(a_bad_image_is_a_warning_and_the_others_are_cooked) {
    test_bytes cut_short = frame_test_png(&(test_png){8, 8, 6, .bit_depth = 8}, "too few", 7), unknown = {0};
    append_bytes(&unknown, "no image", 8);
    const ingot_model *model =
        LOAD_TEXTURED(FOUR_MAPS, cut_short, unknown, paint_png(paint_bumps, 8, 8), paint_png(paint_photo, 8, 8));
    model = cook(model, INGOT_TEXTURES_BC, 0);
    assert_reported_at(model, "image-not-cooked", "/images/0");
    assert_reported_at(model, "image-not-cooked", "/images/1");
    assert_int_equal(model->images[0].format, INGOT_IMAGE_FORMAT_PNG);
    assert_int_equal(model->images[2].format, INGOT_IMAGE_FORMAT_KTX2);

    ingot_error error;
    assert_null(ingot_process(model, &(ingot_process_options){.textures = INGOT_TEXTURES_ASTC + 1}, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "ingot_texture_encoding");
    ingot_free(model);
}

TEST(a_texture_in_two_formats_keeps_one) {
    test_bytes basis = read_whole_file(SOURCE_DIR "/tests/image/fixtures/uastc-modes-96x96.ktx2"),
               png = paint_png(paint_photo, 96, 96);
    test_document doc = {0};
    add_view(&doc, basis.data, basis.size, "");
    add_view(&doc, png.data, png.size, "");
    const ingot_model *source = load_document(
        &doc,
        "'extensionsUsed':['KHR_texture_basisu'],'images':[{'bufferView':0,'mimeType':'image/ktx2'},"
        "{'bufferView':1,'mimeType':'image/png'}],'textures':[{'source':1,'extensions':{'KHR_texture_basisu':"
        "{'source':0}}}],'materials':[{" COLOR(0) "}]",
        NULL);
    free(basis.data);
    free(png.data);
    const ingot_model *model = process_model(source, (ingot_process_options){.textures = INGOT_TEXTURES_PNG});
    assert_int_equal(model->image_count, 1);
    assert_ptr_equal(image_in_role(model, 0, INGOT_ROLE_BASE_COLOR)->data, source->images[1].data);
    assert_int_equal(model->textures[0].ktx2_image, INGOT_NONE);
    ingot_free(model);
    model = cook(source, INGOT_TEXTURES_KEEP, 32);
    assert_true(model->image_count == 1 && model->images[0].width == 32);
    assert_reported_at(model, "fallback-images-dropped", "/textures/0");
    ingot_free(model);
}

TEST(threads_change_no_bit) {
    const ingot_model *source = load_four_maps(THRESHOLD(300, 60), THRESHOLD(130, 30));
    call_counter calls = {0};
    const ingot_host hosts[] = {{.thread_count = 1}, {.thread_count = 3}, {.scheduler = backward_scheduler(&calls)}};
    uint64_t hashes[COUNT_OF(hosts)];
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        const ingot_model *model =
            process_model(source, (ingot_process_options){hosts[i], .textures = INGOT_TEXTURES_BC});
        hashes[i] = ingot_model_hash(model);
        assert_int_equal(hashes[i], hashes[0]);
        ingot_free(model);
    }
    ingot_free(source);
}

TEST(any_allocation_can_fail_and_any_report_can_cancel) {
    const ingot_model *source =
        LOAD_TEXTURED(MASKED(0.5) ",{'normalTexture':{'index':0},'extensions':{'KHR_materials_pbrSpecularGlossiness':"
                                  "{'specularGlossinessTexture':{'index':1}}}}",
                      paint_png(paint_leaves, 12, 12), paint_png(paint_photo, 4, 4));
    const bool is_built[] = {true, true, INGOT_HAVE_JPEG, INGOT_HAVE_WEBP, true};
    for (ingot_texture_encoding encoding = INGOT_TEXTURES_PNG; encoding <= INGOT_TEXTURES_BC; encoding++) {
        ingot_process_options options = {.convert_gloss = true, .texture_size = 8, .textures = encoding};
        if (is_built[encoding]) assert_processing_fails_cleanly(source, options);
    }
    ingot_free(source);
}

int main(void) {
    if (!INGOT_HAVE_PNG) return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_slot_gets_its_block_format_with_mips),
        cmocka_unit_test(one_channel_comes_back_where_its_slot_reads_it),
        cmocka_unit_test(packed_data_stays_one_image_and_two_meanings_get_two),
        cmocka_unit_test(normals_that_point_inward_keep_their_z),
        cmocka_unit_test(astc_needs_its_library),
        cmocka_unit_test(shrinking_goes_by_the_slots_meaning),
        cmocka_unit_test(shrinking_keeps_sixteen_bits_and_gives_whole_blocks),
        cmocka_unit_test(a_mask_keeps_its_coverage_at_every_level),
        cmocka_unit_test(a_mask_that_survives_averaging_keeps_its_alpha),
        cmocka_unit_test(an_image_that_is_already_right_is_left_alone),
        cmocka_unit_test(lossy_files_take_more_care_of_normals),
        cmocka_unit_test(flat_art_becomes_lossless_webp_and_stays_so),
        cmocka_unit_test(alpha_is_exact_and_never_goes_into_jpeg),
        cmocka_unit_test(the_report_has_the_bytes_and_the_measured_error),
        cmocka_unit_test(a_bad_image_is_a_warning_and_the_others_are_cooked),
        cmocka_unit_test(a_texture_in_two_formats_keeps_one),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(any_allocation_can_fail_and_any_report_can_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
