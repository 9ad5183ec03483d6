// Converting and then posing equals posing and then converting, for every map of the axes.
#include "base/vector.h"
#include "ingot/flat.h"
#include "ingot/surface.h"
#include "support/processing.h"
#include "support/rig.h"

// A space, and its axis map as a plain matrix.
typedef struct conversion {
    ingot_space space;
    ingot_mat4 axes;
    bool reflects;
} conversion;

static conversion nth_conversion(uint32_t n) {
    static const uint32_t orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    static const float scales[] = {1, 100, 0.0254F, 1, 3};
    conversion made = {.space = {.unit_scale = scales[n % COUNT_OF(scales)], .uv_origin_bottom_left = n % 3 == 0}};
    ingot_axis *axes[3] = {&made.space.x, &made.space.y, &made.space.z};
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t source = orders[n / 8][i], negated = n >> i & 1;
        *axes[i] = (ingot_axis)(INGOT_AXIS_POSITIVE_X + 2 * source + negated);
        made.axes.m[4 * source + i] = negated ? -1.0F : 1.0F;
    }
    made.reflects = matrix_determinant(&made.axes) < 0;
    return made;
}

static void check_direction(const conversion *to, ingot_vec3 converted, ingot_vec3 original) {
    assert_vec3_near(converted, transform_direction(&to->axes, original), 2e-4);
}

static void check_point(const conversion *to, ingot_vec3 converted, ingot_vec3 original) {
    check_direction(to, vec3_scale(converted, 1 / to->space.unit_scale), original);
}

static void check_length(const conversion *to, float converted, float original) {
    assert_near(converted / to->space.unit_scale, original, 1e-5);
}

static void check_box(const conversion *to, ingot_box converted, ingot_box original) {
    ingot_box expected = ingot__box_transform(&to->axes, original);
    assert_vec3_near(vec3_scale(converted.min, 1 / to->space.unit_scale), expected.min, 2e-4);
    assert_vec3_near(vec3_scale(converted.max, 1 / to->space.unit_scale), expected.max, 2e-4);
}

static ingot_vec3 tangent_of(const rig_vertices *vertices, uint32_t v) {
    return (ingot_vec3){vertices->tangents[v].x, vertices->tangents[v].y, vertices->tangents[v].z};
}

static ingot_vec3 bitangent_of(const rig_vertices *vertices, uint32_t v) {
    return vec3_scale(vec3_cross(vertices->normals[v], tangent_of(vertices, v)), vertices->tangents[v].w);
}

static void check_geometry(const conversion *to, const ingot_pose *converted, const ingot_pose *original, uint32_t i) {
    uint32_t mesh = original->model->instances[i].mesh;
    const ingot_primitive *was = original->model->meshes[mesh].primitives;
    const ingot_primitive *is = converted->model->meshes[mesh].primitives;
    rig_vertices a, b;
    deform_rig(&a, converted, i, is);
    deform_rig(&b, original, i, was);
    assert_int_equal(a.placement.mirrored, b.placement.mirrored);
    for (uint32_t v = 0; v < was->vertex_count; v++) {
        check_point(to, a.positions[v], b.positions[v]);
        check_direction(to, a.normals[v], b.normals[v]);
        if (!was->tangents) continue;
        check_direction(to, tangent_of(&a, v), tangent_of(&b, v));
        check_direction(to, bitangent_of(&a, v), bitangent_of(&b, v));
    }
    for (uint32_t k = 0; k < was->index_count; k++) {
        assert_int_equal(is->indices[k], was->indices[to->reflects ? k - k % 3 + (3 - k % 3) % 3 : k]);
    }
}

static ingot_vec4 to_clip_space(const ingot_pose *pose, uint32_t node, ingot_vec3 point, float unit) {
    ingot_mat4 view = ingot_pose_view_matrix(pose, node);
    ingot_mat4 projection =
        ingot_camera_projection(&pose->cameras[pose->model->nodes[node].camera], 1.5F, INGOT_DEPTH_ZERO_TO_ONE);
    ingot_vec3 seen = transform_point(&view, point), clip = transform_point(&projection, seen);
    // A perspective's homogeneous coordinates grow with the unit.
    if (projection.m[15] == 1) return (ingot_vec4){clip.x, clip.y, clip.z, 1};
    return (ingot_vec4){clip.x / unit, clip.y / unit, clip.z / unit, -seen.z / unit};
}

static void check_aim(const conversion *to, const ingot_pose *converted, const ingot_pose *original, uint32_t node,
                      ingot_vec3 forward, ingot_vec3 up) {
    const ingot_mat4 *is = &converted->world[node], *was = &original->world[node];
    check_direction(to, transform_direction(is, forward), transform_direction(was, (ingot_vec3){0, 0, -1}));
    check_direction(to, transform_direction(is, up), transform_direction(was, (ingot_vec3){0, 1, 0}));
}

static void check_node(const conversion *to, const ingot_pose *converted, const ingot_pose *original, uint32_t index) {
    const ingot_node *node = &converted->model->nodes[index];
    check_point(to, matrix_column(&converted->world[index], 3), matrix_column(&original->world[index], 3));
    if (node->light != INGOT_NONE) {
        const ingot_light *light = &converted->lights[node->light];
        check_aim(to, converted, original, index, light->forward, light->up);
        check_length(to, light->range, original->lights[node->light].range);
    }
    if (node->camera == INGOT_NONE) return;
    const ingot_camera *camera = &converted->cameras[node->camera];
    check_aim(to, converted, original, index, camera->forward, camera->up);
    float unit = to->space.unit_scale;
    ingot_vec3 point = {1, 2, 3}, moved = vec3_scale(transform_direction(&to->axes, point), unit);
    ingot_vec4 is = to_clip_space(converted, index, moved, unit), was = to_clip_space(original, index, point, 1);
    assert_floats(&is, 2e-4, was.x, was.y, was.z, was.w);
}

static ingot_vec2 texel_of_first_vertex(const ingot_pose *pose) {
    const ingot_model *model = pose->model;
    const ingot_primitive *primitive = model->primitives;
    ingot_vec2 uvs[RIG_CAPACITY];
    ingot_morph_attribute((float *)uvs, primitive, ingot_primitive_attribute(primitive, INGOT_SEMANTIC_TEXCOORD, 0),
                          (const float[]){0.7F, 0});
    const ingot_texture_slot *slot = ingot_material_slot(pose->materials, INGOT_ROLE_NORMAL);
    float u = uvs[0].x * slot->scale.x, v = uvs[0].y * slot->scale.y, c = cosf(slot->rotation),
          s = sinf(slot->rotation);
    ingot_vec2 texel = {slot->offset.x + c * u + s * v, slot->offset.y - s * u + c * v};
    return (ingot_vec2){texel.x, model->space.uv_origin_bottom_left ? 1 - texel.y : texel.y};
}

static void check_pose(const conversion *to, const ingot_pose *converted, const ingot_pose *original) {
    for (uint32_t i = 0; i < original->model->instance_count; i++) check_geometry(to, converted, original, i);
    for (uint32_t i = 0; i < original->model->node_count; i++) check_node(to, converted, original, i);
    check_length(to, converted->materials->attenuation_distance, original->materials->attenuation_distance);
    check_length(to, converted->materials->thickness, original->materials->thickness);
    assert_near(converted->materials->normal_scale, original->materials->normal_scale, 0);
    ingot_vec2 is = texel_of_first_vertex(converted), was = texel_of_first_vertex(original);
    assert_floats(&is, 1e-5, was.x, was.y);
}

static void check_at_rest(const conversion *to, const ingot_model *converted, const ingot_model *original) {
    assert_int_equal(converted->node_count, original->node_count);
    for (uint32_t i = 0; i < original->instance_count; i++) {
        check_box(to, converted->instances[i].bounds, original->instances[i].bounds);
    }
    for (uint32_t i = 0; i < original->mesh_count; i++) {
        check_box(to, converted->meshes[i].bounds, original->meshes[i].bounds);
        check_point(to, converted->meshes[i].sphere.center, original->meshes[i].sphere.center);
        check_length(to, converted->meshes[i].sphere.radius, original->meshes[i].sphere.radius);
    }
    const ingot_primitive *triangles = &converted->primitives[0], *lines = &converted->primitives[1];
    assert_ptr_equal(triangles->positions, lines->positions);
    assert_ptr_equal(triangles->targets[0].deltas[0].values, lines->targets[0].deltas[0].values);
    assert_memory_equal(lines->indices, original->primitives[1].indices, lines->index_count * sizeof(uint32_t));
}

TEST(all_48_axis_maps_commute_with_posing) {
    for (uint32_t n = 0; n < 48; n++) {
        conversion to = nth_conversion(n);
        rig_recipe recipe = {n, 4, 1, .uneven_scales = n % 7 < 4, .mirrored_bones = n % 5 < 2};
        const ingot_model *original = load_rig(recipe, NULL);
        const ingot_model *converted = load_rig(recipe, &(ingot_load_options){.space = to.space});
        check_at_rest(&to, converted, original);
        ingot_pose *a = create_pose(converted), *b = create_pose(original);
        check_pose(&to, a, b);
        for (uint32_t clip = 0; clip < RIG_CLIP_COUNT; clip++) {
            double time = random_between(&recipe.seed, -0.5F, 2);
            ingot_pose_sample(a, &converted->clips[clip], time, INGOT_PLAYBACK_CLAMP);
            ingot_pose_sample(b, &original->clips[clip], time, INGOT_PLAYBACK_CLAMP);
            ingot_pose_update(a, NULL);
            ingot_pose_update(b, NULL);
            check_pose(&to, a, b);
        }
        ingot_pose_free(a);
        ingot_pose_free(b);
        ingot_free(converted);
        ingot_free(original);
    }
}

TEST(unity_negates_x_and_scales_only_lengths) {
    ingot_load_options options = {.space.unit_scale = 10};
    assert_true(ingot_space_parse_axes(&options.space, "unity"));
    const ingot_model *model =
        load_document(&(test_document){0},
                      "'nodes':[{'translation':[1,2,3],'rotation':[0.1,0.7,0.5,0.5],'scale':[4,5,6]},"
                      "{'matrix':[1,0,0,0,0.5,1,0,0,0,0.25,1,0,1,2,3,1]}]",
                      &options);
    assert_floats(&model->nodes[0].transform, 1e-6, -10, 20, 30, -0.1, 0.7, 0.5, -0.5, 4, 5, 6);
    assert_floats(&model->nodes[1].local, 0, 1, 0, 0, 0, -0.5, 1, 0, 0, 0, 0.25, 1, 0, -10, 20, 30, 1);
    ingot_free(model);
}

// What each engine's own importer makes of the vertex (1, 2, 3) with the UV (0, 0.25), and of the triangle 0, 1, 2.
TEST(each_engine_gets_what_its_importer_gives) {
    static const struct {
        const char *name;
        ingot_vec3 position;
        float v;
        uint32_t second_corner;
    } engines[] = {{"unity", {-1, 2, 3}, 0.75F, 2},
                   {"unreal", {100, 300, 200}, 0.25F, 1},
                   {"blender", {1, -3, 2}, 0.75F, 1},
                   {"godot", {1, 2, 3}, 0.25F, 2}};
    ingot_load_options options = {0};
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        assert_true(ingot_space_parse_engine(&options.space, engines[i].name));
        assert_false(ingot_space_parse_engine(&options.space, "x,y,z"));
        test_document doc = {0};
        ADD_FLOATS(&doc, "VEC3", 1, 2, 3, 2, 2, 3, 1, 3, 3);
        ADD_FLOATS(&doc, "VEC2", 0, 0.25F, 1, 0, 0, 1);
        const ingot_model *model =
            load_document(&doc, "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1}}]}]", &options);
        assert_vec3_near(model->primitives->positions[0], engines[i].position, 0);
        assert_near(model->primitives->uvs[0].y, engines[i].v, 0);
        assert_indices(model->primitives, 0, engines[i].second_corner, 3 - engines[i].second_corner);
        ingot_free(model);
    }
}

static ingot_flat_scene flat_scene_in_motion(const ingot_model *model) {
    ingot_pose *pose = pose_at(model, 0, 0.3);
    ingot_flat_scene scene = {0};
    assert_true(ingot_flat_append(&scene, model, &(ingot_flat_options){.pose = pose}, NULL, NULL));
    ingot_pose_free(pose);
    return scene;
}

// The rig has morphed flat faces, whose normals are made from the order of their corners.
TEST(a_reversed_winding_changes_only_the_order_of_corners) {
    const rig_recipe recipe = {2, 4, 1, false, false};
    const ingot_model *plain = load_rig(recipe, NULL);
    const ingot_model *reversed = load_rig(recipe, &(ingot_load_options){.space.reverse_winding = true});
    assert_int_equal(reversed->primitives->indices[1], plain->primitives->indices[2]);
    ingot_flat_scene expected = flat_scene_in_motion(plain), actual = flat_scene_in_motion(reversed);
    assert_memory_equal(actual.indices, expected.indices, expected.index_count * sizeof *expected.indices);
    assert_memory_equal(actual.vertices, expected.vertices, expected.vertex_count * sizeof *expected.vertices);
    ingot_flat_free(&expected);
    ingot_flat_free(&actual);
    const ingot_world_mesh *meshes[] = {ingot_world_mesh_create(plain, NULL, NULL),
                                        ingot_world_mesh_create(reversed, NULL, NULL)};
    assert_memory_equal(meshes[1]->triangle_indices, meshes[0]->triangle_indices,
                        meshes[0]->triangle_index_count * sizeof(uint32_t));
    for (size_t i = 0; i < COUNT_OF(meshes); i++) ingot_world_mesh_free(meshes[i]);

    const ingot_model *opened = reopen_as_artifact(reversed);
    assert_true(opened->space.reverse_winding);
    opened = replace_model(opened, (ingot_process_options){.space = &(ingot_space){0}});
    assert_int_equal(ingot_model_hash(opened), ingot_model_hash(plain));
    ingot_free(opened);
    ingot_free(reversed);
    ingot_free(plain);
}

TEST(a_scale_that_overflows_is_refused_by_place) {
    const ingot_load_options options = {.space.unit_scale = 1e30F};
    ingot_error error = refuse_document(&(test_document){0}, "'nodes':[{},{'translation':[1e20,0,0]}]", &options);
    assert_string_equal(error.location, "/nodes/1");
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 1e20F, 0, 0);
    error = refuse_document(&doc, "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0}}]}]", &options);
    assert_string_equal(error.location, "/meshes/0/primitives/0");
    assert_contains(error.message, "unit scale");
}

// The second delta belongs to no vertex, so no array of the model holds it, but the target's bounds do.
TEST(morph_bounds_that_overflow_alone_are_refused) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0);
    ADD_FLOATS(&doc, "VEC3", 1, 0, 0, -1e20F, 0, 0);
    ingot_error error = refuse_document(
        &doc, "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0},'targets':[{'POSITION':1}]}]}]",
        &(ingot_load_options){.space.unit_scale = 1e30F});
    assert_string_equal(error.location, "/meshes/0/primitives/0");
    assert_contains(error.message, "unit scale");
}

TEST(the_largest_float_stays_a_reach_without_limit) {
    static const float scales[] = {100, 0.01F};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        test_document doc = {0};
        ADD_FLOATS(&doc, "SCALAR", 0, 1);
        ADD_FLOATS(&doc, "SCALAR", 200, FLT_MAX);
        const ingot_model *model = load_document(
            &doc,
            "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':1,'zfar':3.4028235e38}}],"
            "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point','range':3.4028235e38}]}},"
            "'materials':[{'extensions':{'KHR_materials_volume':{'attenuationDistance':3.4028235e38}}}],"
            "'animations':[{'samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,'target':{'path':'pointer',"
            "'extensions':{'KHR_animation_pointer':{'pointer':'/cameras/0/perspective/zfar'}}}}]}]",
            &(ingot_load_options){.space.unit_scale = scales[i]});
        assert_true(model->cameras[0].zfar == FLT_MAX && model->cameras[0].znear == scales[i]);
        assert_true(model->lights[0].range == FLT_MAX && model->materials[0].attenuation_distance == FLT_MAX);
        assert_floats(model->clips[0].channels[0].values, 1e-3, 200 * (double)scales[i], (double)FLT_MAX);
        ingot_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_48_axis_maps_commute_with_posing),
        cmocka_unit_test(unity_negates_x_and_scales_only_lengths),
        cmocka_unit_test(each_engine_gets_what_its_importer_gives),
        cmocka_unit_test(a_reversed_winding_changes_only_the_order_of_corners),
        cmocka_unit_test(a_scale_that_overflows_is_refused_by_place),
        cmocka_unit_test(morph_bounds_that_overflow_alone_are_refused),
        cmocka_unit_test(the_largest_float_stays_a_reach_without_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
