// The path tracer, against physics and against the rasteriser.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "canvas.h"
#include "gl/bvh.h"
#include "support/hosts.h"

#define PBR(members) "'pbrMetallicRoughness':{" members "}"
#define GLASS "'KHR_materials_transmission':{'transmissionFactor':1}"
#define VELVET "'KHR_materials_sheen':{'sheenColorFactor':[1,1,1],'sheenRoughnessFactor':0.6}"
#define NO_SPECULAR "'KHR_materials_specular':{'specularFactor':0}"
#define PRISM GLASS ",'KHR_materials_volume':{'thicknessFactor':1},'KHR_materials_dispersion':{'dispersion':20}"

typedef struct film {
    ingot_vec4 pixels[CANVAS_SIZE][CANVAS_SIZE];
} film;

static ingot_gl_tracer *try_tracer(const ingot_model *const *models, uint32_t count, ingot_gl_environment environment,
                                   ingot_error *error) {
    ingot_flat_scene scene = {0};
    ingot_pose *poses[2];
    for (uint32_t i = 0; i < count; i++) {
        poses[i] = ingot_pose_create(models[i], NULL, NULL);
        assert_true(ingot_flat_append(&scene, models[i], &(ingot_flat_options){.pose = poses[i]}, NULL, NULL));
    }
    ingot_gl_trace_options options = {
        front_view(INGOT_GL_PASS_SHADED, environment), CANVAS_SIZE, CANVAS_SIZE, {.mips = false}};
    ingot_gl_tracer *tracer =
        ingot_gl_tracer_create(test_gl, &scene, (const ingot_pose *const *)poses, &options, error);
    for (uint32_t i = 0; i < count; i++) ingot_pose_free(poses[i]);
    ingot_flat_free(&scene);
    return tracer;
}

static film finish(ingot_gl_tracer *tracer, uint32_t samples) {
    film result;
    ingot_error error;
    assert_non_null(tracer);
    if (!ingot_gl_trace(tracer, samples, NULL, &error)) fail_msg("%s", error.message);
    assert_true(ingot_gl_tracer_read(tracer, &result.pixels[0][0], NULL));
    ingot_gl_tracer_free(tracer);
    return result;
}

static film trace_and_free(const ingot_model *model, ingot_gl_environment environment, uint32_t samples) {
    ingot_gl_tracer *tracer = try_tracer(&model, 1, environment, NULL);
    ingot_free(model);
    return finish(tracer, samples);
}

static ingot_vec4 texel_at(const film *picture, float x, float y) {
    return picture->pixels[(int)((1 - y) * CANVAS_SIZE / 2)][(int)((1 + x) * CANVAS_SIZE / 2)];
}

// Of the green channel, over what the scene covers.
static double mean_radiance(const film *picture) {
    double radiance = 0, coverage = 0;
    for (int y = 0; y < CANVAS_SIZE; y++) {
        for (int x = 0; x < CANVAS_SIZE; x++) {
            radiance += picture->pixels[y][x].y;
            coverage += picture->pixels[y][x].w;
        }
    }
    return radiance / coverage;
}

enum {
    RINGS = 12,
    SEGMENTS = 24
};

// Accessors 0 and 1: a unit sphere's positions, which are also its normals, and its indices.
static test_document sphere_document(void) {
    ingot_vec3 points[RINGS + 1][SEGMENTS];
    uint16_t indices[RINGS][SEGMENTS][6];
    for (int ring = 0; ring <= RINGS; ring++) {
        for (int i = 0; i < SEGMENTS; i++) {
            double radius = ring % RINGS ? sin(PI * ring / RINGS) : 0, angle = 2 * PI * i / SEGMENTS;
            points[ring][i] =
                (ingot_vec3){(float)(radius * sin(angle)), (float)cos(PI * ring / RINGS), (float)(radius * cos(angle))};
            int a = ring * SEGMENTS + i, b = ring * SEGMENTS + (i + 1) % SEGMENTS;
            const int corners[] = {a, a + SEGMENTS, b, b, a + SEGMENTS, b + SEGMENTS};
            for (int k = 0; ring < RINGS && k < 6; k++) indices[ring][i][k] = (uint16_t)corners[k];
        }
    }
    test_document doc = {0};
    add_accessor(&doc, "VEC3", INGOT_FLOAT, points, sizeof points, "");
    add_accessor(&doc, "SCALAR", INGOT_UINT16, indices, sizeof indices, "");
    return doc;
}

static const ingot_model *load_spheres(const char *material, const char *nodes) {
    test_document doc = sphere_document();
    test_bytes json = {0};
    append_json(&json,
                "'materials':[{%s}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':0},'indices':1,"
                "'material':0}]}],'nodes':[%s]",
                material, nodes);
    const ingot_model *model = load_scene(&doc, json.data, NULL);
    free(json.data);
    return model;
}

// Whatever absorbs nothing vanishes in a uniform environment, however often light bounces between its parts.
TEST(white_things_vanish_in_a_white_furnace) {
    static const char *const materials[] = {
        PBR("'metallicFactor':0"),
        PBR("'metallicFactor':0,'roughnessFactor':0.3"),
        PBR("'roughnessFactor':0"),
        PBR("'roughnessFactor':0.5"),
        PBR("'roughnessFactor':1"),
        PBR("'metallicFactor':0") ",'extensions':{" VELVET "}",
        PBR("'metallicFactor':0.5") ",'extensions':{'KHR_materials_clearcoat':{'clearcoatFactor':1}}",
        PBR("'metallicFactor':0,'roughnessFactor':0.4") ",'extensions':{" GLASS "}",
        PBR("'metallicFactor':0,'roughnessFactor':0.2") ",'extensions':{" GLASS
                                                        ",'KHR_materials_volume':{'thicknessFactor':1}}",
        PBR("'roughnessFactor':0.2") ",'extensions':{'KHR_materials_anisotropy':{'anisotropyStrength':1}}",
        PBR("'roughnessFactor':0.5") ",'extensions':{'KHR_materials_iridescence':{'iridescenceFactor':1}}",
        PBR("'metallicFactor':0") ",'extensions':{'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0."
                                  "5}}",
        PBR("'metallicFactor':0,'roughnessFactor':0") ",'extensions':{" PRISM "}",
    };
    const char *nodes = "{'mesh':0,'translation':[-0.46,0,0],'scale':[0.45,0.9,0.6]},"
                        "{'mesh':0,'translation':[0.46,0,0],'scale':[-0.45,0.9,0.6]}";
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        film picture = trace_and_free(load_spheres(materials[i], nodes), INGOT_GL_ENVIRONMENT_WHITE, 16);
        print_message("material %zu returns %.4f\n", i, mean_radiance(&picture));
        assert_near(mean_radiance(&picture), 1, 0.02);
    }
    const char *grey = PBR("'metallicFactor':0,'baseColorFactor':[0.5,0.5,0.5,1]") ",'extensions':{" NO_SPECULAR "}";
    film picture = trace_and_free(load_spheres(grey, "{'mesh':0}"), INGOT_GL_ENVIRONMENT_WHITE, 4);
    assert_near(mean_radiance(&picture), 0.5, 0.005);
}

TEST(a_volume_absorbs_along_its_depth) {
    const char *material =
        PBR("'metallicFactor':0,'roughnessFactor':0") ",'extensions':{" GLASS ",'KHR_materials_ior':"
                                                      "{'ior':1},'KHR_materials_volume':{'thicknessFactor':1,'"
                                                      "attenuationDistance':1,'attenuationColor':[1,0.5,1]}}";
    film picture = trace_and_free(load_spheres(material, "{'mesh':0}"), INGOT_GL_ENVIRONMENT_WHITE, 4);
    ingot_vec4 center = texel_at(&picture, 0, 0);
    assert_floats(&center, 0.01, 1, 0.25, 1, 1);
}

// A ball lens turns what is behind it upside down.
TEST(glass_refracts) {
    test_document doc = quad_document();
    const ingot_model *models[] = {
        load_spheres(PBR("'metallicFactor':0,'roughnessFactor':0") ",'extensions':{" GLASS "," NO_SPECULAR
                                                                   ",'KHR_materials_volume':{'thicknessFactor':1}}",
                     "{'mesh':0}"),
        load_scene(&doc,
                   "'materials':[{'extensions':{'KHR_materials_unlit':{}}}]," QUAD_MESH
                   ",'nodes':[{'mesh':0,'translation':[0,5,-3],'scale':[10,10,1]}]",
                   NULL)};
    film picture = finish(try_tracer(models, 2, INGOT_GL_ENVIRONMENT_NONE, NULL), 4);
    assert_near(texel_at(&picture, 0, -0.4F).y, 1, 0.02);
    assert_near(texel_at(&picture, 0, 0.4F).y, 0, 0.02);
    for (size_t i = 0; i < 2; i++) ingot_free(models[i]);
}

// A ball lens brings blue to a focus before red, so a wall between the two is upside down for blue alone.
TEST(glass_disperses) {
    test_document doc = quad_document();
    const ingot_model *models[] = {load_spheres(PBR("'metallicFactor':0,'roughnessFactor':0") ",'extensions':{" PRISM
                                                                                              "," NO_SPECULAR "}",
                                                "{'mesh':0}"),
                                   load_scene(&doc,
                                              "'materials':[{'extensions':{'KHR_materials_unlit':{}}}]," QUAD_MESH
                                              ",'nodes':[{'mesh':0,'translation':[0,5,-1.5],'scale':[10,10,1]}]",
                                              NULL)};
    film picture = finish(try_tracer(models, 2, INGOT_GL_ENVIRONMENT_NONE, NULL), 16);
    ingot_vec4 above = texel_at(&picture, 0, 0.35F), below = texel_at(&picture, 0, -0.35F);
    assert_true(above.x > 0.8F && above.z < 0.2F && below.x < 0.2F && below.z > 0.8F);
    for (size_t i = 0; i < 2; i++) ingot_free(models[i]);
}

// Inside walls that emit 1 and reflect half, the radiance is 1 + 1/2 + 1/4 ... however the samples share the work. A
// mask sends them by way of gather.comp, and the scale makes the triangles' chances uneven.
TEST(a_glowing_room_is_counted_once) {
#define GLOWING                                                 \
    PBR("'metallicFactor':0,'baseColorFactor':[0.5,0.5,0.5,1]") \
    ",'emissiveFactor':[1,1,1],'doubleSided':true,'extensions':{" NO_SPECULAR "}"
    const char *const materials[] = {GLOWING, GLOWING ",'alphaMode':'MASK'"};
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        film picture =
            trace_and_free(load_spheres(materials[i], "{'mesh':0,'scale':[3,4,6]}"), INGOT_GL_ENVIRONMENT_STUDIO, 8);
        assert_near(mean_radiance(&picture), 2, 0.03);
    }
}

// A panel of 0.02 by 0.02 hangs two units above a white floor. One path in 30,000 would meet it by chance. It has
// either its own radiance, or four times that in the one green texel of four.
TEST(a_small_panel_lights_every_pixel) {
    const char *const panels[] = {"'emissiveFactor':[0,0.25,0]",
                                  "'emissiveFactor':[0,1,0],'emissiveTexture':{'index':0}"};
    for (size_t i = 0; i < COUNT_OF(panels); i++) {
        test_document doc = quad_document();
        add_image(&doc, (const uint8_t[]){0, 0, 0, 255, 0, 255, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255}, 2, 2);
        test_bytes json = {0};
        append_json(
            &json,
            ONE_IMAGE(NEAREST) ",'materials':[{" PBR(
                "'metallicFactor':0") ",'extensions':{" NO_SPECULAR "}},"
                                      "{%s,'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':40000}}}"
                                      "],"
                                      "'meshes':[{'primitives':[{" QUAD ",'material':0}]},{'primitives':[{" QUAD
                                      ",'material':1}]}],"
                                      "'nodes':[{'mesh':0},{'mesh':1,'translation':[0,0,2],'scale':[-0.02,0.02,-1]}]",
            panels[i]);
        film picture = trace_and_free(load_scene(&doc, json.data, NULL), INGOT_GL_ENVIRONMENT_NONE, 64);
        for (int x = -3; x < 3; x++) assert_near(texel_at(&picture, (float)x / 16, 0.1F).y, 1 / PI, 0.08);
        free(json.data);
    }
}

static const ingot_model *load_glowing_texture(void) {
    test_document doc = quad_document();
    add_four_colors(&doc);
    return load_scene(
        &doc,
        ONE_IMAGE(NEAREST) ",'materials':[{'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0},"
                           "'alphaMode':'MASK'," PBR(
                               "'baseColorTexture':{'index':0}") "}]," QUAD_MESH
                                                                 ",'nodes':[{'mesh':0,'translation':[-0.5,0,0]}]",
        NULL);
}

TEST(two_files_keep_their_own_textures) {
    test_document doc = quad_document();
    add_image(&doc, (const uint8_t[]){128, 188, 0, 255}, 1, 1);
    const ingot_model *models[] = {
        load_glowing_texture(),
        load_scene(&doc,
                   ONE_IMAGE("") ",'materials':[{'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0}}]," QUAD_MESH
                                 ",'nodes':[{'mesh':0,'translation':[0.5,0,0]}]",
                   NULL)};
    film picture = finish(try_tracer(models, 2, INGOT_GL_ENVIRONMENT_NONE, NULL), 2);
    ingot_vec4 texels[] = {texel_at(&picture, -0.75F, 0.25F), texel_at(&picture, -0.75F, -0.25F),
                           texel_at(&picture, -0.25F, -0.25F), texel_at(&picture, 0.1F, 0.4F)};
    assert_floats(texels, 0.005, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0.216, 0.503, 0, 1);
    for (size_t i = 0; i < 2; i++) ingot_free(models[i]);
}

TEST(a_light_casts_a_shadow) {
    test_document doc = quad_document();
    // The sun comes from 45 degrees to the right, so the shadow lies to the left of what casts it.
    const char *json = "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'directional'}]}},'materials':[{" PBR(
        "'metallicFactor':0") ",'extensions':{" NO_SPECULAR "}}]," QUAD_MESH ",'nodes':[{'mesh':0,'scale':[2,2,1]},"
                              "{'mesh':0,'translation':[0.5,0,1],'scale':[0.4,0.4,1]},"
                              "{'rotation':[0,0.3826834,0,0.9238795],'extensions':{'KHR_lights_punctual':{'light':0}}}"
                              "]";
    film picture = trace_and_free(load_scene(&doc, json, NULL), INGOT_GL_ENVIRONMENT_NONE, 4);
    assert_near(texel_at(&picture, -0.5F, 0.7F).y, sqrt(0.5) / PI, 0.005);
    assert_near(texel_at(&picture, -0.5F, 0).y, 0, 0.005);
}

static void compare_with_rasteriser(const char *material, ingot_gl_environment environment) {
    canvas drawn = draw_and_free(load_spheres(material, "{'mesh':0}"), front_view(INGOT_GL_PASS_SHADED, environment));
    film traced = trace_and_free(load_spheres(material, "{'mesh':0}"), environment, 32);
    double sums[2][2] = {{0}};
    for (int y = 6; y < CANVAS_SIZE - 6; y++) {
        for (int x = 6; x < CANVAS_SIZE - 6; x++) {
            sums[y / 16][0] += radiance_of(drawn.pixels[y][x]);
            sums[y / 16][1] += traced.pixels[y][x].y;
        }
    }
    for (size_t half = 0; half < 2; half++) assert_near(sums[half][1] / sums[half][0], 1, 0.04);
    if (environment == INGOT_GL_ENVIRONMENT_STUDIO) assert_true(sums[0][0] > 1.2 * sums[1][0]);
}

TEST(it_agrees_with_the_rasteriser) {
#define GREY PBR("'metallicFactor':0,'baseColorFactor':[0.2,0.2,0.2,1]")
    compare_with_rasteriser(GREY, INGOT_GL_ENVIRONMENT_STUDIO);
    // The rasteriser lights sheen from around the normal, which is exact only in uniform light.
    compare_with_rasteriser(GREY ",'extensions':{" VELVET "}", INGOT_GL_ENVIRONMENT_WHITE);
}

// A square under a directional light, which is turned about Y by a quaternion's y and w. It always has a little of each
// rare layer, so that all such squares share their shaders.
typedef struct lit_square {
    const char *members, *anisotropy, *iridescence, *diffuse_transmission, *coat, *turn;
} lit_square;

static const ingot_model *load_lit_square(lit_square square) {
    test_document doc = quad_document();
    add_image(&doc, (const uint8_t[]){176, 128, 245, 255}, 1, 1);  // A normal 22.5 degrees towards +X.
    test_bytes json = {0};
    append_json(
        &json,
        ONE_IMAGE(
            "") ",'extensions':{'KHR_lights_punctual':{'lights':[{'type':'directional'}]}},"
                "'materials':[{%s,'extensions':{'KHR_materials_anisotropy':{'anisotropyStrength':%s},"
                "'KHR_materials_iridescence':{'iridescenceFactor':%s},"
                "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':%s},"
                "'KHR_materials_clearcoat':{'clearcoatNormalTexture':{'index':0},'clearcoatFactor':%s}}}]," QUAD_MESH
                ",'nodes':[{'mesh':0},{'rotation':[0,%s],'extensions':{'KHR_lights_punctual':{'light':0}}}]",
        square.members, square.anisotropy ? square.anisotropy : "1e-6",
        square.iridescence ? square.iridescence : "1e-6",
        square.diffuse_transmission ? square.diffuse_transmission : "1e-6", square.coat ? square.coat : "1e-6",
        square.turn);
    const ingot_model *model = load_scene(&doc, json.data, NULL);
    free(json.data);
    return model;
}

static void check_both_renderers(lit_square square, ingot_gl_environment environment, double expected,
                                 double tolerance) {
    canvas drawn = draw_and_free(load_lit_square(square), front_view(INGOT_GL_PASS_SHADED, environment));
    film traced = trace_and_free(load_lit_square(square), environment, 2);
    print_message("expected %.4f, drawn %.4f, traced %.4f\n", expected, radiance_of(pixel_at(&drawn, 0, 0)),
                  mean_radiance(&traced));
    assert_near(radiance_of(pixel_at(&drawn, 0, 0)), expected, tolerance);
    assert_near(mean_radiance(&traced), expected, tolerance);
}

#define FROM_THE_RIGHT "0.3826834,0,0.9238795"
#define FROM_BEHIND "1,0,0"
#define BLACK_MIRROR PBR("'metallicFactor':0,'roughnessFactor':0,'baseColorFactor':[0,0,0,1]")

// D V cos at 45 degrees is 0.296 for alphas of 0.52 along the light and 0.25 across it, and 0.059 the other way round.
TEST(anisotropy_stretches_a_highlight_along_its_direction) {
    lit_square square = {PBR("'roughnessFactor':0.5,'baseColorFactor':[0.2,0.2,0.2,1]"), .anisotropy = "0.6",
                         .turn = FROM_THE_RIGHT};
    check_both_renderers(square, INGOT_GL_ENVIRONMENT_NONE, 0.2 * 0.296, 0.005);
    square.anisotropy = "0.6,'anisotropyRotation':1.5708";
    check_both_renderers(square, INGOT_GL_ENVIRONMENT_NONE, 0.2 * 0.059, 0.002);
}

// For green, a film of a quarter wave reflects ((n^2 - 1.5) / (n^2 + 1.5))^2, and one of half a wave is not there.
TEST(a_thin_film_interferes) {
    lit_square square = {BLACK_MIRROR, .iridescence = "1,'iridescenceIor':2,'iridescenceThicknessMaximum':68",
                         .turn = FROM_BEHIND};
    check_both_renderers(square, INGOT_GL_ENVIRONMENT_WHITE, 0.207, 0.01);
    square.iridescence = "1,'iridescenceIor':2,'iridescenceThicknessMaximum':136";
    check_both_renderers(square, INGOT_GL_ENVIRONMENT_WHITE, 0.04, 0.01);
}

TEST(light_from_behind_diffuses_through) {
    lit_square square = {BLACK_MIRROR, .diffuse_transmission = "0.8,'diffuseTransmissionColorFactor':[0.5,0.5,0.5]",
                         .turn = FROM_BEHIND};
    check_both_renderers(square, INGOT_GL_ENVIRONMENT_NONE, 0.96 * 0.4 / PI, 0.003);
    check_both_renderers(square, INGOT_GL_ENVIRONMENT_WHITE, 0.96 * 0.4 * (1 + 1 / PI) + 0.04, 0.01);
}

TEST(a_coat_darkens_emission_and_has_its_own_normal) {
    lit_square square = {BLACK_MIRROR ",'emissiveFactor':[0.7,0.7,0.7]", .coat = "1", .turn = FROM_BEHIND};
    check_both_renderers(square, INGOT_GL_ENVIRONMENT_NONE, 0.96 * 0.7, 0.006);
    // Its normal lies halfway between the eye and the light, where D is 1 / (pi alpha^2).
    square = (lit_square){BLACK_MIRROR, .coat = "1,'clearcoatRoughnessFactor':0.4", .turn = FROM_THE_RIGHT};
    check_both_renderers(square, INGOT_GL_ENVIRONMENT_NONE, 0.04 / (PI * 0.0256 * 4 * 0.9239), 0.005);
}

// A sun of one pixel, too bright for a half, in a picture that must be averaged down. It stands at (1, 0, 1), and gives
// an irradiance of 2.
TEST(a_panorama_lights_both_renderers) {
    enum {
        WIDTH = 1500,
        HEIGHT = 601
    };
    ingot_vec3 *pixels = calloc((size_t)WIDTH * HEIGHT, sizeof *pixels);
    assert_non_null(pixels);
    float sun = (float)(2 / (2 * PI / WIDTH * PI / HEIGHT));
    pixels[HEIGHT / 2 * WIDTH + WIDTH * 5 / 8] = (ingot_vec3){sun, sun, sun};
    assert_true(ingot_gl_set_panorama(test_gl, pixels, WIDTH, HEIGHT, NULL));
    free(pixels);
    const char *white = PBR("'metallicFactor':0") ",'extensions':{" NO_SPECULAR "}";
    canvas drawn = draw_and_free(load_spheres(white, "{'mesh':0}"),
                                 front_view(INGOT_GL_PASS_SHADED, INGOT_GL_ENVIRONMENT_PANORAMA));
    film traced = trace_and_free(load_spheres(white, "{'mesh':0}"), INGOT_GL_ENVIRONMENT_PANORAMA, 96);
    for (int column = 1; column < CANVAS_SIZE - 2; column += 7) {
        float x = ((float)column + 0.5F) * 2 / CANVAS_SIZE - 1;
        double expected = 2 / PI * fmax(sqrt(0.5) * (x + sqrt(1 - x * x)), 0);
        print_message("expected %.4f, drawn %.4f, traced %.4f\n", expected, radiance_of(pixel_at(&drawn, x, 0)),
                      texel_at(&traced, x, 0).y);
        assert_near(radiance_of(pixel_at(&drawn, x, 0)), expected, 0.04);
        assert_near(texel_at(&traced, x, 0).y, expected, 0.04);
    }
}

TEST(many_instances_are_all_found) {
    test_bytes nodes = {0};
    uint64_t seed = 7;
    append_json(&nodes, "{'mesh':0,'scale':[0,0,0]}");
    for (int i = 0; i < 60; i++) {
        double x = random_between(&seed, -1, 1), y = random_between(&seed, -1, 1), z = random_between(&seed, -1, 1);
        append_json(&nodes, ",{'mesh':0,'translation':[%de-3,%de-3,%de-3],'scale':[0.15,0.1,0.1]}", (int)(x * 1000),
                    (int)(y * 1000), (int)(z * 1000));
    }
    canvas drawn =
        draw_and_free(load_spheres("", nodes.data), front_view(INGOT_GL_PASS_COLOR, INGOT_GL_ENVIRONMENT_NONE));
    film traced = trace_and_free(load_spheres("", nodes.data), INGOT_GL_ENVIRONMENT_NONE, 16);
    double overlap = 0, area = 0;
    for (int y = 0; y < CANVAS_SIZE; y++) {
        for (int x = 0; x < CANVAS_SIZE; x++) {
            bool is_drawn = drawn.pixels[y][x][3], is_traced = traced.pixels[y][x].w > 0.5F;
            if (is_drawn) assert_true(traced.pixels[y][x].w > 0);
            overlap += is_drawn && is_traced;
            area += is_drawn || is_traced;
        }
    }
    assert_true(area > 300 && overlap > 0.9 * area);
    free(nodes.data);
}

static uint32_t depth_below(const bvh_node *nodes, uint32_t link) {
    if (link & BVH_LEAF) return 0;
    uint32_t first = depth_below(nodes, nodes[link].children[0].link),
             second = depth_below(nodes, nodes[link].children[1].link);
    return 1 + (first > second ? first : second);
}

// Boxes that grow this fast make the heuristic peel them off one at a time.
TEST(a_hierarchy_never_outgrows_the_stack) {
    bvh_item items[60];
    for (uint32_t i = 0; i < COUNT_OF(items); i++) {
        float size = ldexpf(1, 4 * (int)i - 120);
        items[i] = (bvh_item){.box = {{0, 0, 0}, {size, size, size}}};
    }
    static bvh_node room[COUNT_OF(items)];
    bvh_nodes nodes = {room, 0, COUNT_OF(room)};
    uint32_t root = ingot__gl_build_bvh(&nodes, items, COUNT_OF(items), 0, 1);
    assert_int_equal(nodes.count, COUNT_OF(items) - 1);
    assert_int_equal(depth_below(nodes.items, root), BVH_MAX_DEPTH);
}

TEST(samples_add_up_and_can_be_cancelled) {
    const ingot_model *model = load_spheres("", "{'mesh':0}");
    ingot_gl_tracer *tracer = try_tracer(&model, 1, INGOT_GL_ENVIRONMENT_STUDIO, NULL);
    assert_true(ingot_gl_trace(tracer, 1, NULL, NULL));
    film in_steps = finish(tracer, 2), at_once = finish(try_tracer(&model, 1, INGOT_GL_ENVIRONMENT_STUDIO, NULL), 3);
    assert_memory_equal(&in_steps, &at_once, sizeof at_once);

    ingot_error error;
    tracer = try_tracer(&model, 1, INGOT_GL_ENVIRONMENT_STUDIO, NULL);
    call_counter counter = {0};
    fail_call_after(&counter, 0);
    ingot_progress progress = counting_progress(&counter);
    assert_false(ingot_gl_trace(tracer, 1000000, &progress, &error));
    assert_int_equal(error.code, INGOT_ERROR_CANCELLED);
    ingot_gl_tracer_free(tracer);
    ingot_free(model);
}

TEST(an_empty_scene_and_failed_allocations_are_harmless) {
    film empty = finish(try_tracer(NULL, 0, INGOT_GL_ENVIRONMENT_STUDIO, NULL), 1);
    assert_memory_equal(&empty, &(film){0}, sizeof empty);

    const ingot_model *model = load_glowing_texture();
    ingot_gl_tracer *tracer = NULL;
    int count = 0;
    for (ingot_error error; !tracer; count++) {
        fail_allocation_after(count);
        tracer = try_tracer(&model, 1, INGOT_GL_ENVIRONMENT_NONE, &error);
        assert_int_equal(error.code, tracer ? INGOT_OK : INGOT_ERROR_MEMORY);
    }
    fail_allocation_after(-1);
    assert_true(count > 1);
    ingot_gl_tracer_free(tracer);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(white_things_vanish_in_a_white_furnace),
        cmocka_unit_test(a_volume_absorbs_along_its_depth),
        cmocka_unit_test(glass_refracts),
        cmocka_unit_test(glass_disperses),
        cmocka_unit_test(a_glowing_room_is_counted_once),
        cmocka_unit_test(a_small_panel_lights_every_pixel),
        cmocka_unit_test(two_files_keep_their_own_textures),
        cmocka_unit_test(a_light_casts_a_shadow),
        cmocka_unit_test(it_agrees_with_the_rasteriser),
        cmocka_unit_test(anisotropy_stretches_a_highlight_along_its_direction),
        cmocka_unit_test(a_thin_film_interferes),
        cmocka_unit_test(light_from_behind_diffuses_through),
        cmocka_unit_test(a_coat_darkens_emission_and_has_its_own_normal),
        cmocka_unit_test(a_panorama_lights_both_renderers),
        cmocka_unit_test(many_instances_are_all_found),
        cmocka_unit_test(a_hierarchy_never_outgrows_the_stack),
        cmocka_unit_test(samples_add_up_and_can_be_cancelled),
        cmocka_unit_test(an_empty_scene_and_failed_allocations_are_harmless),
    };
    return open_canvas() ? close_canvas(cmocka_run_group_tests(tests, NULL, NULL)) : EXIT_SKIPPED;
}
