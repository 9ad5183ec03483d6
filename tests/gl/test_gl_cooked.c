// What ingot's encoders write, as the OpenGL driver decodes and draws it.
#include "canvas.h"
#include "driver_decode.h"
#include "image/blocks/decode.h"
#include "image/blocks/encode.h"
#include "image/gpu_formats.h"
#include "support/processing.h"
#include "support/textured.h"

enum {
    WIDTH = 126,
    HEIGHT = 90,
    TEXELS = WIDTH * HEIGHT
};

// The driver must decode the blocks as ingot does, to within `rounding`, and to nearly the picture. Returns a bit for
// each BC7 mode that was used.
static uint32_t check_encoder(ingot_gpu_format format, texel_painter paint, uint32_t channels, int rounding,
                              int least_decibels) {
    static uint8_t blocks[4 * TEXELS], ours[4 * TEXELS], theirs[4 * TEXELS];
    uint8_t *source = paint_texels(paint, WIDTH, HEIGHT);
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    assert_true(ingot__blocks_encode(work, blocks, (ingot_pixel_level){source, sizeof ours, WIDTH, HEIGHT},
                                     &(block_encoding){.format = format}));
    assert_true(ingot__blocks_decode(work, ours, blocks, format, WIDTH, HEIGHT));
    ingot__job_finish(work);
    ingot_pixel_level level = {blocks, (size_t)ingot__gpu_level_size(format, WIDTH, HEIGHT), WIDTH, HEIGHT};
    assert_true(driver_decode(test_gl, theirs, level, ingot__gpu_format(format)->gl_formats[0]));
    for (size_t i = 0; i < sizeof ours; i++) assert_near(theirs[i], ours[i], rounding);
    assert_in_range(decibels_between(source, theirs, TEXELS, channels), least_decibels, 99);
    free(source);
    uint32_t modes = 0;
    for (size_t at = 0; at < level.size; at += 16) modes |= blocks[at] & (0U - blocks[at]);
    return modes;
}

TEST(the_driver_decodes_every_bc7_mode_as_meant) {
    uint32_t modes = check_encoder(INGOT_GPU_BC7, paint_photo, 15, 0, 41);
    modes |= check_encoder(INGOT_GPU_BC7, paint_noise, 15, 0, 20);
    assert_int_equal(modes | check_encoder(INGOT_GPU_BC7, paint_translucent, 15, 0, 35), 0xff);
}

TEST(the_driver_decodes_bc4_and_bc5_as_meant) {
    check_encoder(INGOT_GPU_BC4, paint_photo, 1, 2, 40);
    check_encoder(INGOT_GPU_BC5, paint_bumps, 3, 2, 44);
}

TEST(the_driver_decodes_astc_as_meant) {
    uint8_t zeros[16] = {0}, rgba[64];
    uint32_t gl_format = ingot__gpu_format(INGOT_GPU_ASTC_4X4)->gl_formats[0];
    if (!INGOT_HAVE_ASTC || !driver_decode(test_gl, rgba, (ingot_pixel_level){zeros, 16, 4, 4}, gl_format)) skip();
    check_encoder(INGOT_GPU_ASTC_4X4, paint_translucent, 15, 1, 33);
}

static void add_painted_image(test_document *doc, texel_painter paint) {
    uint8_t *rgba = paint_texels(paint, 16, 16);
    add_image(doc, rgba, 16, 16);
    free(rgba);
}

#define TWO_IMAGES                                                                         \
    "'images':[{'bufferView':4,'mimeType':'image/png'},{'bufferView':5,'mimeType':'image/" \
    "png'}],'textures':[{'source':0},{'source':1}],"

TEST(a_cooked_model_draws_as_its_source) {
    test_document doc = quad_document();
    add_painted_image(&doc, paint_photo);
    add_painted_image(&doc, paint_bumps);
    const ingot_model *source = load_scene(
        &doc,
        TWO_IMAGES ONE_QUAD ",'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0},'metallicFactor':0},"
                            "'occlusionTexture':{'index':0},'normalTexture':{'index':1}}]",
        NULL);
    static const ingot_gl_pass passes[] = {INGOT_GL_PASS_COLOR, INGOT_GL_PASS_NORMAL, INGOT_GL_PASS_SHADED};
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        ingot_gl_view view = front_view(passes[i], INGOT_GL_ENVIRONMENT_WHITE);
        canvas plain = draw_and_free(process_model(source, (ingot_process_options){0}), view);
        canvas cooked =
            draw_and_free(process_model(source, (ingot_process_options){.textures = INGOT_TEXTURES_BC}), view);
        assert_in_range(decibels_between(plain.pixels[0][0], cooked.pixels[0][0], sizeof plain.pixels / 4, 15), 44, 98);
    }
    ingot_free(source);
}

TEST(specular_gold_draws_gold) {
    test_document doc = quad_document();
    add_image(&doc, (const uint8_t[]){0, 0, 0, 255}, 1, 1);
    add_image(&doc, (const uint8_t[]){200, 170, 90, 255}, 1, 1);
    const ingot_model *model =
        load_scene(&doc,
                   TWO_IMAGES ONE_QUAD
                   ",'materials':[{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseTexture':{'index':0},"
                   "'specularGlossinessTexture':{'index':1}}}}]",
                   NULL);
    model = replace_model(model, (ingot_process_options){.convert_gloss = true});
    canvas picture = draw_and_free(model, front_view(INGOT_GL_PASS_COLOR, INGOT_GL_ENVIRONMENT_NONE));
    assert_pixel(&picture, 0, 0, 200, 170, 90, 255);
}

int main(void) {
    if (!INGOT_HAVE_PNG || !open_canvas()) return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_driver_decodes_every_bc7_mode_as_meant),
        cmocka_unit_test(the_driver_decodes_bc4_and_bc5_as_meant),
        cmocka_unit_test(the_driver_decodes_astc_as_meant),
        cmocka_unit_test(a_cooked_model_draws_as_its_source),
        cmocka_unit_test(specular_gold_draws_gold),
    };
    return close_canvas(cmocka_run_group_tests(tests, NULL, NULL));
}
