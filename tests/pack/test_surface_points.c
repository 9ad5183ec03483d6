#include "ingot/surface.h"

#include "base/vector.h"
#include "support/hosts.h"
#include "support/textured.h"

// A right triangle of area 1/2 and its outline: as it is, mirrored and three times as large at z = 5, and hidden.
static const ingot_model *load_triangles(void) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "VEC3", 1, 0, 0, 0, 1, 0, 0, 0, 1);
    return load_document(
        &doc,
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'COLOR_0':1},'material':0},"
        "{'attributes':{'POSITION':0},'mode':2}]}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[0.5,1,1,0.25]}}],"
        "'nodes':[{'mesh':0},{'mesh':0,'scale':[-3,1,1],'translation':[0,0,5]},"
        "{'mesh':0,'extensions':{'KHR_node_visibility':{'visible':false}}}],'extensionsUsed':['KHR_node_visibility']",
        NULL);
}

// A unit square whose UV set 1 equals x and y. Its texture is red and green above, and blue and clear grey below.
static const ingot_model *load_square(const char *sampler, const char *transform, bool is_cut_short,
                                      const ingot_load_options *options) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    ADD_FLOATS(&doc, "VEC2", 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC2", 0, 0, 1, 0, 0, 1, 1, 1);
    const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 128, 128, 128, 0};
    test_bytes png = png_of_texels(texels, 2, 2);
    uint32_t view = add_view(&doc, png.data, is_cut_short ? 45 : png.size, "");
    free(png.data);
    char members[1024];
    snprintf(members, sizeof members,
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':2},'mode':5,"
             "'material':0}]}],'nodes':[{'mesh':0}],'images':[{'bufferView':%u,'mimeType':'image/png'}],"
             "'textures':[{'source':0,'sampler':0}],'samplers':[{%s}],'materials':[{'alphaMode':'MASK',"
             "'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':1,'extensions':"
             "{'KHR_texture_transform':{%s}}}}}],'extensionsUsed':['KHR_texture_transform']",
             view, sampler, transform);
    return load_document(&doc, members, options);
}

static const ingot_surface_points *scatter(const ingot_model *model, uint32_t count, uint64_t seed,
                                           ingot_surface_options options) {
    ingot_error error;
    const ingot_surface_points *points = ingot_sample_surface(model, count, seed, &options, &error);
    if (!points) fail_msg("%s", error.message);
    return points;
}

TEST(a_world_mesh_joins_what_is_visible) {
    const ingot_model *model = load_triangles();
    const ingot_world_mesh *mesh =
        ingot_world_mesh_create(model, &(ingot_world_mesh_options){.normals = true, .colors = true}, NULL);
    const ingot_world_mesh *plain = ingot_world_mesh_create(model, NULL, NULL);
    ingot_free(model);
    assert_int_equal(mesh->part_count, 4);
    assert_int_equal(mesh->vertex_count, 12);
    assert_list(mesh->triangle_indices, mesh->triangle_index_count, 0, 1, 2, 6, 8, 7);
    assert_list(mesh->line_indices, mesh->line_index_count, 3, 4, 4, 5, 5, 3, 9, 10, 10, 11, 11, 9);
    assert_int_equal(mesh->point_index_count, 0);
    assert_int_equal(mesh->parts[3].instance, 1);
    assert_int_equal(mesh->parts[3].primitive, 1);
    assert_int_equal(mesh->parts[3].first_index, 6);
    assert_floats(&mesh->positions[7], 0, -3, 0, 5);
    assert_floats(&mesh->normals[7], 1e-6, 0, 0, 1);
    assert_floats(&mesh->normals[9], 0, 0, 0, 0);
    assert_floats(&mesh->colors[7], 0, 0, 1, 0, 1);
    assert_floats(&mesh->colors[9], 0, 1, 1, 1, 1);
    assert_true(!mesh->uvs && !plain->normals && !plain->colors);
    ingot_world_mesh_free(mesh);
    ingot_world_mesh_free(plain);
}

TEST(points_are_uniform_by_area) {
    const ingot_model *model = load_triangles();
    const ingot_surface_points *points = scatter(model, 20000, 1, (ingot_surface_options){0});
    assert_near(points->area, 2, 1e-12);
    double on_large = 0, in_corner = 0;
    for (uint32_t i = 0; i < points->point_count; i++) {
        ingot_vec3 p = points->positions[i];
        double x = (double)p.x / (points->instances[i] ? -3 : 1), y = p.y;
        assert_true(x >= 0 && y >= 0 && x + y <= 1 + 1e-6);
        assert_near(p.z, points->instances[i] ? 5 : 0, 0);
        assert_int_equal(points->primitives[i], 0);
        assert_floats(&points->normals[i], 1e-6, 0, 0, 1);
        assert_floats(&points->colors[i], 1e-6, (1 - x - y) / 2, x, y, 1);
        on_large += points->instances[i];
        in_corner += x + y < 0.5;
    }
    // Four standard deviations.
    assert_near(on_large / points->point_count, 0.75, 0.0125);
    assert_near(in_corner / points->point_count, 0.25, 0.0125);
    ingot_surface_points_free(points);
    ingot_free(model);
}

TEST(only_the_seed_decides_the_points) {
    const ingot_model *model = load_triangles();
    call_counter tasks = {0};
    const ingot_surface_points *few = scatter(model, 100, 7, (ingot_surface_options){.host.thread_count = 1});
    const ingot_surface_points *many =
        scatter(model, 20000, 7, (ingot_surface_options){.host.scheduler = backward_scheduler(&tasks)});
    const ingot_surface_points *other = scatter(model, 100, 8, (ingot_surface_options){0});
    assert_memory_equal(few->positions, many->positions, 100 * sizeof(ingot_vec3));
    assert_memory_not_equal(few->positions, other->positions, sizeof(ingot_vec3));
    // Data sets are made again from their seeds, so these may never change.
    assert_floats(few->positions, 1e-6, -0.1770113, 0.6978610, 5);
    ingot_surface_points_free(few);
    ingot_surface_points_free(many);
    ingot_surface_points_free(other);
    ingot_free(model);
}

TEST(a_pose_moves_the_points) {
    const ingot_model *model = load_triangles(), *stranger = load_triangles();
    ingot_pose *pose = ingot_pose_create(model, NULL, NULL);
    pose->visible[1] = false;
    pose->transforms[0].translation.z = -2;
    ingot_pose_update(pose, NULL);
    const ingot_surface_points *points = scatter(model, 1, 0, (ingot_surface_options){.pose = pose});
    assert_near(points->area, 0.5, 0);
    assert_near(points->positions[0].z, -2, 0);
    ingot_surface_points_free(points);

    ingot_error error;
    assert_null(ingot_sample_surface(stranger, 1, 0, &(ingot_surface_options){.pose = pose}, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "another model");
    pose->visible[0] = false;
    ingot_pose_update(pose, NULL);
    assert_null(ingot_sample_surface(model, 1, 0, &(ingot_surface_options){.pose = pose}, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "no triangle");
    ingot_pose_free(pose);
    ingot_free(model);
    ingot_free(stranger);
}

// `layout` has the texel at each quarter of the square, as letters, starting at the origin and along x.
static void check_quarters(const char *sampler, const char *transform, const char *layout) {
    for (int flipped = 0; flipped < 2; flipped++) {
        const ingot_model *model =
            load_square(sampler, transform, false, &(ingot_load_options){.space.uv_origin_bottom_left = flipped});
        const ingot_surface_points *points = scatter(model, 64, 3, (ingot_surface_options){0});
        assert_int_equal(points->warning_count, 0);
        for (uint32_t i = 0; i < points->point_count; i++) {
            char texel = layout[(points->positions[i].x > 0.5F) + 2 * (points->positions[i].y > 0.5F)];
            double grey = texel == '-' ? 0.2158605 : 0;
            assert_floats(&points->colors[i], 1e-5, grey + (texel == 'r'), grey + (texel == 'g'), grey + (texel == 'b'),
                          texel != '-');
        }
        ingot_surface_points_free(points);
        ingot_free(model);
    }
}

TEST(textures_follow_their_sampler_and_transform) {
    if (!ingot_can_decode(INGOT_IMAGE_FORMAT_PNG)) skip();
    check_quarters("'magFilter':9728", "", "rgb-");
    check_quarters("'magFilter':9728", "'offset':[-0.5,0]", "gr-b");
    check_quarters("'magFilter':9728,'wrapS':33071", "'offset':[-0.5,0]", "rrbb");
    check_quarters("'magFilter':9728,'wrapT':33648", "'offset':[0,1]", "b-rg");
    check_quarters("'magFilter':9728", "'rotation':1.57079633", "br-g");

    const ingot_model *model = load_square("'wrapS':33071,'wrapT':33071", "'scale':[1,0]", false, NULL);
    const ingot_surface_points *points = scatter(model, 64, 3, (ingot_surface_options){0});
    for (uint32_t i = 0; i < points->point_count; i++) {
        double green = MIN(MAX(2 * (double)points->positions[i].x - 0.5, 0), 1);
        assert_floats(&points->colors[i], 1e-5, 1 - green, green, 0, 1);
    }
    ingot_surface_points_free(points);
    ingot_free(model);
}

TEST(a_broken_texture_is_white_with_a_warning) {
    const ingot_model *model = load_square("", "", true, NULL);
    for (int skips = 0; skips < 2; skips++) {
        const ingot_surface_points *points = scatter(model, 4, 0, (ingot_surface_options){.skip_textures = skips});
        assert_int_equal(points->warning_count, !skips);
        if (!skips) assert_contains(points->warnings[0], "/images/0: ");
        assert_floats(&points->colors[3], 0, 1, 1, 1, 1);
        ingot_surface_points_free(points);
    }
    ingot_free(model);
}

TEST(failures_leave_nothing_behind) {
    const ingot_model *model = load_square("", "", false, NULL);
    ingot_error error;
    for (int cancels = 0; cancels < 2; cancels++) {
        const ingot_surface_points *points = NULL;
        for (uint64_t granted = 0; !points; granted++) {
            call_counter memory = {0}, progress = {0};
            fail_call_after(cancels ? &progress : &memory, granted);
            ingot_host host = {counting_allocator(&memory), .progress = counting_progress(&progress),
                               .thread_count = 1};
            points = ingot_sample_surface(model, 10, 0, &(ingot_surface_options){.host = host}, &error);
            assert_true(points || error.code == (cancels ? INGOT_ERROR_CANCELLED : INGOT_ERROR_MEMORY));
            ingot_surface_points_free(points);
            assert_int_equal(memory.held, 0);
        }
    }
    assert_null(ingot_sample_surface(model, UINT32_MAX, 0, NULL, &error));
    assert_int_equal(error.code, INGOT_ERROR_LIMIT);
    assert_null(ingot_world_mesh_create(NULL, NULL, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "NULL");
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_mesh_joins_what_is_visible),
        cmocka_unit_test(points_are_uniform_by_area),
        cmocka_unit_test(only_the_seed_decides_the_points),
        cmocka_unit_test(a_pose_moves_the_points),
        cmocka_unit_test(textures_follow_their_sampler_and_transform),
        cmocka_unit_test(a_broken_texture_is_white_with_a_warning),
        cmocka_unit_test(failures_leave_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
