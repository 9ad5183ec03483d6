// KTX2 files that hold plain pixels or blocks, and the textures of a model's slots.
#include "codec/codec_testing.h"
#include "support/hosts.h"
#include "support/ktx2.h"
#include "support/processing.h"

enum {
    BC_FORMATS = INGOT_GPU_BC1 | INGOT_GPU_BC4 | INGOT_GPU_BC5 | INGOT_GPU_BC7,
    VK_RGB8 = 23,
    VK_RGBA8 = 37,
    VK_BC4 = 139,
    VK_BC5 = 141
};

// BC4 blocks of one value each. Two of them are a BC5 block.
static const uint8_t FLAT_BLOCKS[4][8] = {{204}, {128}, {60}, {9}};

static void check_first_texel(const test_container *container, ingot_pixel_content content, const char *rgba) {
    test_bytes file = make_test_container(container);
    const ingot_pixels *pixels = decode_or_fail(file, &(ingot_decode_options){.content = content});
    assert_memory_equal(pixels->levels[0].data, rgba, 4);
    ingot_pixels_free(pixels);
    free(file.data);
}

TEST(plain_pixels_of_each_format_decode) {
    static const struct {
        uint32_t vk_format, texel_size;
        const char *swizzle, *first, *last;
    } cases[] = {
        {9, 1, NULL, "a\0\0\xff", "f\0\0\xff"},
        {15, 1, "rrr1", "aaa\xff", "fff\xff"},
        {16, 2, "rrrg", "aaab", "kkkl"},
        {22, 2, NULL, "ab\0\xff", "kl\0\xff"},
        {23, 3, NULL, "abc\xff", "pqr\xff"},
        {29, 3, "ab0r",
         "\xff"
         "c\0a",
         "\xffr\0p"},
        {30, 3, NULL, "cba\xff", "rqp\xff"},
        {43, 4, NULL, "abcd", "uvwx"},
        {50, 4, NULL, "cbad", "wvux"},
    };
    const bool is_readable[] = {true, false, INGOT_HAVE_ZSTD, INGOT_HAVE_PNG};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (uint32_t scheme = 0; scheme <= INGOT_KTX2_ZLIB; scheme += scheme ? 1 : 2) {
            test_bytes file = make_test_container(&(test_container){cases[i].vk_format,
                                                                    3,
                                                                    2,
                                                                    "abcdefghijklmnopqrstuvwx",
                                                                    {6 * cases[i].texel_size},
                                                                    (ingot_ktx2_supercompression)scheme,
                                                                    cases[i].swizzle});
            if (is_readable[scheme]) {
                const ingot_pixels *pixels = decode_or_fail(file, NULL);
                assert_memory_equal(pixels->levels[0].data, cases[i].first, 4);
                assert_memory_equal((const char *)pixels->levels[0].data + 20, cases[i].last, 4);
                ingot_pixels_free(pixels);
            } else {
                assert_error(try_decode(file.data, file.size, NULL), INGOT_ERROR_UNSUPPORTED, "configure with");
            }
            free(file.data);
        }
    }
}

TEST(blocks_decode_to_what_they_mean) {
    check_first_texel(&(test_container){VK_BC4, 3, 3, FLAT_BLOCKS, {8}, .swizzle = "rrr1"}, INGOT_CONTENT_DATA,
                      "\xcc\xcc\xcc\xff");
    check_first_texel(&(test_container){VK_BC4, 3, 3, FLAT_BLOCKS, {8}, .swizzle = "111r"}, INGOT_CONTENT_DATA,
                      "\xff\xff\xff\xcc");
    // X is 0.6, so Z is 0.8, which is 229.5 as a byte. Y is a little over 0.
    check_first_texel(&(test_container){VK_BC5, 3, 3, FLAT_BLOCKS, .level_sizes = {16}}, INGOT_CONTENT_DATA,
                      "\xcc\x80\xe5\xff");
    check_first_texel(&(test_container){16, 1, 1, "\xcc\x80", .level_sizes = {2}}, INGOT_CONTENT_NORMALS,
                      "\xcc\x80\xe5\xff");
}

TEST(what_cannot_be_read_says_why) {
    const struct {
        test_container container;
        uint32_t offset, value;
        ingot_error_code code;
        const char *words;
    } cases[] = {
        {{97, 1, 1, FLAT_BLOCKS, .level_sizes = {8}}, 16, 1, INGOT_ERROR_UNSUPPORTED, "vkFormat 97"},
        {{VK_RGB8, 2, 1, FLAT_BLOCKS, .level_sizes = {8}}, 16, 1, INGOT_ERROR_INVALID, "does not fit its width"},
        {{VK_BC5, 5, 1, FLAT_BLOCKS, .level_sizes = {16}}, 16, 1, INGOT_ERROR_INVALID, "does not fit its width"},
        {{VK_BC4, 1, 1, FLAT_BLOCKS, {8}, .swizzle = "rrrx"}, 16, 1, INGOT_ERROR_INVALID, "KTXswizzle"},
        {{VK_RGBA8, 1, 1, FLAT_BLOCKS, .level_sizes = {24}}, 36, 6, INGOT_ERROR_UNSUPPORTED, "cube map"},
#if INGOT_HAVE_ZSTD
        {{VK_RGBA8, 3, 1, FLAT_BLOCKS, .level_sizes = {8}, INGOT_KTX2_ZSTANDARD},
         96,
         12,
         INGOT_ERROR_INVALID,
         "does not decompress"},
        {{VK_RGBA8, 8192, 8192, FLAT_BLOCKS, .level_sizes = {8}, INGOT_KTX2_ZSTANDARD},
         96,
         1 << 28,
         INGOT_ERROR_INVALID,
         "too short"},
#endif
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_bytes file = make_test_container(&cases[i].container);
        memcpy(file.data + cases[i].offset, &cases[i].value, sizeof cases[i].value);
        assert_error(try_decode(file.data, file.size, NULL), cases[i].code, cases[i].words);
        free(file.data);
    }
}

TEST(stored_levels_are_borrowed_only_if_they_suit) {
    test_bytes file = make_test_container(&(test_container){VK_BC4, 4, 4, FLAT_BLOCKS, {8, 8}, .swizzle = "rrr1"});
    ingot_image image = describe_image(file);
    ingot_gpu_texture texture;
    assert_true(ingot_transcode_image(&texture, NULL, 0, &image, BC_FORMATS, NULL, NULL));
    assert_true(texture.borrowed && texture.format == INGOT_GPU_BC4 && texture.level_count == 2 && texture.size == 32);
    assert_ptr_equal(texture.levels[1].data, file.data + file.size - 8);
    assert_string_equal(texture.swizzle, "rrr1");

    texture = transcode_or_fail(file, BC_FORMATS, NULL);
    assert_false(texture.borrowed);
    assert_memory_equal(texture.levels[0].data, ((uint8_t[32]){204, [16] = 128}), 32);
    free_transcoded(&texture);

    // The device lacks BC4; BC4 has no sRGB form; the file's chain stops short.
    const ingot_decode_options options[] = {{.bit_depth = 8}, {.content = INGOT_CONTENT_COLOR}, {.mips = true}};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        texture = transcode_or_fail(file, i == 0 ? INGOT_GPU_BC7 : BC_FORMATS, &options[i]);
        assert_true(texture.format == INGOT_GPU_RGBA8 && texture.level_count == (options[i].mips ? 3 : 2));
        assert_memory_equal(texture.levels[1].data, options[i].mips ? "\xcc\xcc\xcc\xff" : "\x80\x80\x80\xff", 4);
        assert_string_equal(texture.swizzle, "rgba");
        free_transcoded(&texture);
    }
    free(file.data);
}

static bool paint_basis_white(void *user, const ingot_image *image, uint8_t *rgba) {
    (void)user;
    ingot_ktx2 ktx2;
    if (!ingot_read_ktx2(&ktx2, image, NULL) || ktx2.encoding == INGOT_KTX2_VK_FORMAT) return false;
    memset(rgba, 0xff, 4 * (size_t)image->width * image->height);
    return true;
}

TEST(a_callers_decoder_wins_and_may_refuse_cooked_images) {
    ingot_decode_options options = {.decoder.decode = paint_basis_white};
    test_bytes basis = read_basis_fixture("etc1s-rgb-70x50");
    ingot_gpu_texture texture = transcode_or_fail(basis, BC_FORMATS, &options);
    assert_int_equal(texture.format, INGOT_GPU_RGBA8);
    assert_memory_equal(texture.levels[0].data, "\xff\xff\xff\xff", 4);
    free_transcoded(&texture);

    test_bytes cooked = make_test_container(&(test_container){VK_BC4, 1, 1, FLAT_BLOCKS, {8}, .swizzle = "rrr1"});
    const ingot_pixels *pixels = decode_or_fail(cooked, &options);
    assert_memory_equal(pixels->levels[0].data, "\xcc\xcc\xcc\xff", 4);
    ingot_pixels_free(pixels);
    free(basis.data);
    free(cooked.data);
}

// Images: 0 is Basis, 1 a PNG, 2 BC5 and 3 damaged Basis. Textures: 0 and 5 have a fallback, and 4 no image.
static const ingot_model *load_textured_model(void) {
    test_bytes files[] = {read_basis_fixture("etc1s-rgb-70x50"), make_test_png(&(test_png){.width = 4, .height = 2}),
                          make_test_container(&(test_container){VK_BC5, 2, 2, FLAT_BLOCKS, .level_sizes = {16, 16}}),
                          make_test_ktx2(INGOT_KTX2_ETC1S, 8, 8, 4)};
    test_document doc = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        add_view(&doc, files[i].data, files[i].size, "");
        free(files[i].data);
    }
    return load_document(
        &doc,
        "'extensionsUsed':['KHR_texture_basisu','KHR_materials_clearcoat'],"
        "'images':[{'bufferView':0,'mimeType':'image/ktx2'},{'bufferView':1,'mimeType':'image/png'},"
        "{'bufferView':2,'mimeType':'image/ktx2'},{'bufferView':3,'mimeType':'image/ktx2'}],"
        "'textures':[{'source':1,'extensions':{'KHR_texture_basisu':{'source':0}}},{'source':1},"
        "{'extensions':{'KHR_texture_basisu':{'source':2}}},{'extensions':{'KHR_texture_basisu':{'source':3}}},{},"
        "{'source':1,'extensions':{'KHR_texture_basisu':{'source':3}}}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0},'metallicRoughnessTexture':{'index':1}},"
        "'normalTexture':{'index':2},'occlusionTexture':{'index':3},'emissiveTexture':{'index':0},"
        "'extensions':{'KHR_materials_clearcoat':{'clearcoatTexture':{'index':4},"
        "'clearcoatRoughnessTexture':{'index':5}}}}]",
        NULL);
}

static const ingot_gpu_texture *texture_of(const ingot_texture_set *set, const ingot_model *model,
                                           ingot_texture_role role) {
    return &set->textures[ingot_material_slot(model->materials, role) - model->materials->slots];
}

TEST(one_call_gives_the_slots_textures_whatever_the_file_held) {
    const ingot_model *source = load_textured_model(), *model = reopen_as_artifact(source);
    const ingot_material *material = model->materials;
    for (uint32_t threads = 1; threads <= 3; threads++) {
        ingot_decode_options options = {.host.thread_count = threads, .mips = true};
        const ingot_texture_set *set =
            ingot_slot_textures(model, material->slots, material->slot_count, BC_FORMATS, &options, NULL);
        assert_true(set->texture_count == 7 && set->failure_count == (INGOT_HAVE_PNG ? 2 : 4));
        const ingot_gpu_texture *color = texture_of(set, model, INGOT_ROLE_BASE_COLOR);
        assert_true(color->image == 0 && color->vk_format == 146 && color->level_count == 7);
        assert_ptr_equal(texture_of(set, model, INGOT_ROLE_EMISSIVE)->levels[0].data, color->levels[0].data);
        const ingot_gpu_texture *packed = texture_of(set, model, INGOT_ROLE_METALLIC_ROUGHNESS);
        assert_true(!INGOT_HAVE_PNG ||
                    (packed->image == 1 && packed->vk_format == VK_RGBA8 && packed->level_count == 3));
        const ingot_gpu_texture *normals = texture_of(set, model, INGOT_ROLE_NORMAL);
        assert_true(normals->format == INGOT_GPU_BC5 && normals->lacks_z && normals->borrowed);
        assert_ptr_equal(normals->levels[1].data, model->images[2].data + model->images[2].size - 16);
        const ingot_gpu_texture *damaged = texture_of(set, model, INGOT_ROLE_OCCLUSION);
        assert_true(damaged->failure == INGOT_ERROR_INVALID && damaged->image == 3 && damaged->level_count == 0);
        assert_contains(damaged->message, "KTX2 image is damaged");
        assert_int_equal(texture_of(set, model, INGOT_ROLE_CLEARCOAT)->image, INGOT_NONE);
        ingot_texture_set_free(set);
    }
    ingot_free(source);
    ingot_free(model);
}

TEST(a_fallback_stands_in_for_a_damaged_image) {
    if (!INGOT_HAVE_PNG) skip();
    const ingot_model *model = load_textured_model();
    const ingot_texture_slot *slot = ingot_material_slot(model->materials, INGOT_ROLE_CLEARCOAT_ROUGHNESS);
    const ingot_texture_set *set = ingot_slot_textures(model, slot, 1, BC_FORMATS, NULL, NULL);
    assert_true(set->failure_count == 0 && set->textures->image == 1 && set->textures->levels[0].width == 4);
    assert_contains(set->textures->message, "KTX2 image is damaged");
    ingot_texture_set_free(set);
    ingot_free(model);
}

TEST(a_set_leaves_nothing_behind_when_it_fails) {
    const ingot_model *model = load_textured_model();
    const ingot_material *material = model->materials;
    ingot_error error;
    for (int cancels = 0; cancels < 2; cancels++) {
        for (uint64_t failing = 1;; failing++) {
            call_counter calls[2] = {{0}, {0}};
            calls[cancels].first_failure = calls[cancels].last_failure = failing;
            ingot_host host = {counting_allocator(&calls[0]), .progress = counting_progress(&calls[1]),
                               .thread_count = 1};
            ingot_texture_set_free(ingot_slot_textures(model, material->slots, material->slot_count, BC_FORMATS,
                                                       &(ingot_decode_options){.host = host, .mips = true}, &error));
            assert_int_equal(calls[0].held, 0);
            if (calls[cancels].call_count < failing) break;
            assert_int_equal(error.code, cancels ? INGOT_ERROR_CANCELLED : INGOT_ERROR_MEMORY);
        }
    }
    assert_null(ingot_slot_textures(model, &(ingot_texture_slot){.image = 9}, 1, 0, NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "not of this model");
    assert_null(ingot_slot_textures(NULL, NULL, 0, 0, NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "NULL");
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_pixels_of_each_format_decode),
        cmocka_unit_test(blocks_decode_to_what_they_mean),
        cmocka_unit_test(what_cannot_be_read_says_why),
        cmocka_unit_test(stored_levels_are_borrowed_only_if_they_suit),
        cmocka_unit_test(a_callers_decoder_wins_and_may_refuse_cooked_images),
        cmocka_unit_test(one_call_gives_the_slots_textures_whatever_the_file_held),
        cmocka_unit_test(a_fallback_stands_in_for_a_damaged_image),
        cmocka_unit_test(a_set_leaves_nothing_behind_when_it_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
