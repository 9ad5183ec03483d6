// The codecs as a whole load meets them.
#include "codec/codec_testing.h"

static test_bytes draco_grid(void) {
    test_bytes stream = read_draco_fixture("edgebreaker");
    test_document doc = {0};
    add_view(&doc, stream.data, stream.size, "");
    free(stream.data);
    add_accessor_json(&doc, "'type':'VEC3','componentType':5126,'count':25,'min':[0,0,0],'max':[4,4,0]");
    add_accessor_json(&doc, "'type':'SCALAR','componentType':5123,'count':96");
    add_accessor_json(&doc, "'type':'VEC3','componentType':5126,'count':25");
    return finish_document(&doc,
                           "'extensionsUsed':['KHR_draco_mesh_compression'],"
                           "'extensionsRequired':['KHR_draco_mesh_compression'],"
                           "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':2},'indices':1,'extensions':{"
                           "'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{'POSITION':0,'NORMAL':1}}}}]}]");
}

TEST(a_draco_file_loads_or_says_how_to_get_draco) {
    test_bytes file = draco_grid();
    ingot_error error;
    const ingot_model *model = try_load_memory(file.data, file.size, NULL, &error);
    free(file.data);
#if INGOT_HAVE_DRACO
    assert_string_equal(error.message, "");
    assert_int_equal(model->primitives[0].vertex_count, 25);
    assert_int_equal(model->primitives[0].index_count, 96);
    assert_floats(&model->bounds, 1e-3, 0, 0, 0, 4, 4, 0);
#else
    assert_error(error, INGOT_ERROR_UNSUPPORTED, "KHR_draco_mesh_compression");
    assert_error(error, INGOT_ERROR_UNSUPPORTED, "INGOT_WITH_DRACO");
#endif
    ingot_free(model);
}

#if INGOT_HAVE_DRACO
TEST(the_limit_on_vertices_counts_those_of_a_draco_stream_and_not_its_corners) {
    test_bytes file = draco_grid();
    ingot_error error;
    ingot_free(try_load_memory(file.data, file.size, &(ingot_load_options){.limits.vertices = 25}, &error));
    assert_string_equal(error.message, "");
    assert_null(try_load_memory(file.data, file.size, &(ingot_load_options){.limits.vertices = 24}, &error));
    assert_error(error, INGOT_ERROR_LIMIT, "found 25");
    free(file.data);
}
#endif

static bool paint_white(void *user, const ingot_image *image, uint8_t *rgba) {
    (void)user;
    memset(rgba, 0xff, 4 * (size_t)image->width * image->height);
    return true;
}

TEST(a_basis_texture_offers_its_fallback_and_its_levels) {
    test_bytes ktx2 = make_test_ktx2(INGOT_KTX2_ETC1S, 8, 8, 4),
               png = make_test_png(&(test_png){.width = 2, .height = 2});
    test_document doc = {0};
    add_view(&doc, ktx2.data, ktx2.size, "");
    add_view(&doc, png.data, png.size, "");
    const ingot_model *model =
        load_document(&doc,
                      "'extensionsUsed':['KHR_texture_basisu'],'extensionsRequired':['KHR_texture_basisu'],"
                      "'images':[{'bufferView':0,'mimeType':'image/ktx2'},{'bufferView':1,'mimeType':'image/png'}],"
                      "'textures':[{'source':1,'extensions':{'KHR_texture_basisu':{'source':0}}},"
                      "{'extensions':{'KHR_texture_basisu':{'source':0}}}],"
                      "'materials':[{'normalTexture':{'index':0},'emissiveTexture':{'index':1}}]",
                      NULL);
    ingot_ktx2 container;
    assert_true(ingot_read_ktx2(&container, &model->images[model->textures[0].ktx2_image], NULL));
    assert_int_equal(container.level_count, 4);

    const ingot_pixel_set *set =
        ingot_decode_images(model, &(ingot_decode_options){.decoder.decode = paint_white, .mips = true}, NULL);
    const ingot_pixels *normals = ingot_slot_pixels(set, ingot_material_slot(model->materials, INGOT_ROLE_NORMAL));
    const ingot_pixels *glow = ingot_slot_pixels(set, ingot_material_slot(model->materials, INGOT_ROLE_EMISSIVE));
    ingot_free(model);
    assert_true(normals->levels[0].width == 2 && normals->content == INGOT_CONTENT_NORMALS);
    assert_true(glow->levels[0].width == 8 && glow->content == INGOT_CONTENT_COLOR);
    assert_memory_equal(glow->levels[3].data, "\xff\xff\xff\xff", 4);
    ingot_pixel_set_free(set);
    free(ktx2.data);
    free(png.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_draco_file_loads_or_says_how_to_get_draco),
#if INGOT_HAVE_DRACO
        cmocka_unit_test(the_limit_on_vertices_counts_those_of_a_draco_stream_and_not_its_corners),
#endif
        cmocka_unit_test(a_basis_texture_offers_its_fallback_and_its_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
