#include "ingot/flat.h"

#include <stdlib.h>

#include "base/vector.h"
#include "ingot/pose.h"
#include "support/document.h"
#include "support/hosts.h"

#define PIXEL                                                                                                        \
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5E" \
    "rkJggg=="

// Accessors 0 to 2: a triangle's positions, joints and weights.
static test_document triangle(void) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    ADD_SHORTS(&doc, "VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    return doc;
}

// One mesh of a triangle and a line: on an inner node, mirrored, collapsed and hidden.
static const ingot_model *load_rigid(void) {
    test_document doc = triangle();
    return load_document(
        &doc,
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0}},{'attributes':{'POSITION':0},'mode':3}]}],"
        "'nodes':[{'mesh':0,'children':[1,2,3],'translation':[0,0,5]},{'mesh':0,'scale':[-2,1,1]},"
        "{'mesh':0,'scale':[0,0,0]},{'mesh':0,'extensions':{'KHR_node_visibility':{'visible':false}}}],"
        "'extensionsUsed':['KHR_node_visibility']",
        NULL);
}

// Instances 0 to 2 are morphed by 0, 1 and 1; instance 3 is skinned to node 4.
static const ingot_model *load_deformed(void) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "VEC2", 0, 0, 1, 0, 0, 1);
    return load_document(
        &doc,
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':3},'targets':[{'POSITION':0,'TEXCOORD_0':3}]"
        "}]},"
        "{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],'skins':[{'joints':[4]}],"
        "'nodes':[{'mesh':0},{'mesh':0,'weights':[1]},{'mesh':0,'weights':[1]},"
        "{'mesh':1,'skin':0,'translation':[9,9,9]},{'translation':[0,0,2]}]",
        NULL);
}

static const ingot_model *load_textured(void) {
    test_document doc = triangle();
    ADD_FLOATS(&doc, "VEC2", 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC2", 7, 8, 0, 0, 0, 0);
    return load_document(
        &doc,
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':3,'TEXCOORD_1':3,'TEXCOORD_2':4,'TEXCOORD_3'"
        ":3},"
        "'material':0,'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[0]}]}}}]}],"
        "'nodes':[{'mesh':0}],'images':[{'uri':'" PIXEL "'}],'textures':[{'source':0,'sampler':0},{}],"
        "'samplers':[{'wrapS':33071}],'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':"
        "{'KHR_texture_transform':{'rotation':1.57079633,'scale':[2,3],'offset':[4,5]}}},'metallicRoughnessTexture':"
        "{'index':1}},'occlusionTexture':{'index':0,'texCoord':2},'emissiveTexture':{'index':0,'texCoord':3},"
        "'emissiveFactor':[1,0.5,0],'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':4}}},{}],"
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'plain'}]}},"
        "'extensionsUsed':['KHR_texture_transform','KHR_materials_emissive_strength','KHR_materials_variants']",
        NULL);
}

static ingot_flat_part append(ingot_flat_scene *scene, const ingot_model *model, ingot_flat_options options) {
    ingot_flat_part part;
    ingot_error error;
    if (!ingot_flat_append(scene, model, &options, &part, &error)) fail_msg("%s", error.message);
    return part;
}

static void check_corner(const ingot_flat_scene *scene, uint32_t instance, uint32_t corner, ingot_vec3 expected) {
    const ingot_flat_instance *placed = &scene->instances[instance];
    ingot_vec4 p = scene->positions[scene->indices[scene->shapes[placed->shape].first_index + corner]];
    ingot_vec3 world = transform_point(&placed->world, (ingot_vec3){p.x, p.y, p.z});
    assert_floats(&world, 1e-6, expected.x, expected.y, expected.z);
}

TEST(instances_share_shapes_under_a_root) {
    const ingot_model *model = load_rigid();
    ingot_flat_scene scene = {0};
    ingot_flat_part first = append(&scene, model, (ingot_flat_options){0});
    assert_int_equal(first.instance_count, 3);
    assert_int_equal(first.skipped_primitives, 3);
    assert_int_equal(scene.shape_count, 1);
    assert_int_equal(scene.instances[0].material, model->default_material);
    assert_floats(&scene.instances[1].inverse_world.m[12], 0, 0, 0, -5);
    assert_floats(&scene.bounds, 0, -2, 0, 5, 1, 1, 5);

    ingot_mat4 mirror = IDENTITY_MATRIX;
    mirror.m[10] = -1;
    mirror.m[12] = 100;
    ingot_flat_part second =
        append(&scene, model, (ingot_flat_options){.root = &mirror, .include_hidden = true, .share_with = &first});
    ingot_free(model);
    assert_true(second.index == 1 && second.first_instance == 3 && second.instance_count == 4);
    assert_true(second.shape_count == 0 && scene.material_count == 1 && scene.vertex_count == 3);
    const uint32_t flags[] = {0, INGOT_FLAT_MIRRORED, INGOT_FLAT_COLLAPSED, INGOT_FLAT_MIRRORED, 0};
    for (size_t i = 0; i < COUNT_OF(flags); i++) assert_int_equal(scene.instances[i].flags, flags[i]);
    assert_int_equal(scene.instances[6].flags, INGOT_FLAT_MIRRORED | INGOT_FLAT_HIDDEN);
    check_corner(&scene, 4, 1, (ingot_vec3){98, 0, -5});
    ingot_flat_free(&scene);
    assert_null(scene.positions);
}

TEST(skins_and_morphs_are_applied) {
    const ingot_model *model = load_deformed();
    ingot_flat_scene scene = {0};
    append(&scene, model, (ingot_flat_options){0});
    assert_int_equal(scene.shape_count, 3);
    assert_true(!scene.shapes[0].deformed && scene.shapes[1].deformed && scene.instances[2].shape == 1);
    check_corner(&scene, 0, 1, (ingot_vec3){1, 0, 0});
    check_corner(&scene, 2, 1, (ingot_vec3){2, 0, 0});
    check_corner(&scene, 3, 1, (ingot_vec3){1, 0, 2});
    assert_floats(scene.vertices[4].uvs, 0, 2, 0, 0, 0);

    ingot_pose *pose = ingot_pose_create(model, NULL, NULL);
    pose->transforms[4].translation.z = 7;
    pose->weights[2][0] = 0.5F;
    ingot_pose_update(pose, NULL);
    ingot_mat4 root = IDENTITY_MATRIX;
    root.m[13] = 10;
    const ingot_flat_instance *instances = scene.instances;
    ingot_flat_clear(&scene);
    append(&scene, model, (ingot_flat_options){.root = &root, .pose = pose});
    assert_ptr_equal(scene.instances, instances);
    assert_int_equal(scene.shape_count, 4);
    check_corner(&scene, 2, 1, (ingot_vec3){1.5F, 10, 0});
    check_corner(&scene, 3, 1, (ingot_vec3){1, 10, 7});
    assert_floats(&scene.bounds, 0, 0, 10, 0, 2, 12, 7);
    ingot_pose_free(pose);
    ingot_flat_free(&scene);
    ingot_free(model);
}

TEST(a_second_file_is_rebased) {
    const ingot_model *model = load_textured();
    ingot_flat_scene scene = {0};
    ingot_flat_part first = append(&scene, model, (ingot_flat_options){0});
    ingot_flat_part second = append(&scene, model, (ingot_flat_options){0});
    assert_memory_equal(scene.indices, ((uint32_t[]){0, 1, 2, 3, 4, 5}), 6 * sizeof(uint32_t));
    const ingot_flat_material *material = &scene.materials[scene.instances[1].material];
    assert_ptr_equal(material, &scene.materials[second.first_material]);
    assert_floats(&material->emissive, 0, 4, 2, 0);
    assert_true(material->first_texture == 3 && material->texture_count == 3 && material->base_color_texture == 3);
    assert_int_equal(material->metallic_roughness_texture, INGOT_NONE);
    const ingot_flat_texture *color = &scene.textures[3];
    assert_floats(&color->u_transform, 1e-6, 0, 3, 4);
    assert_floats(&color->v_transform, 1e-6, -2, 0, 5);
    assert_true(color->wrap_s == INGOT_WRAP_CLAMP_TO_EDGE && color->color_space == INGOT_COLOR_SPACE_SRGB);
    assert_true(scene.image_count == 2 && color->image == 1 && scene.images[1].part == 1);
    assert_floats(&scene.vertices[3].uvs[scene.textures[material->occlusion_texture].uv_set], 0, 7, 8);
    assert_int_equal(second.approximated_textures, 1);

    append(&scene, model, (ingot_flat_options){.variant_is_set = true, .share_with = &first});
    assert_int_equal(scene.instances[2].material, 1);
    ingot_flat_free(&scene);
    ingot_free(model);
}

TEST(sharing_passes_from_part_to_part_of_one_model) {
    const ingot_model *model = load_rigid(), *lookalike = load_rigid();
    ingot_flat_scene scene = {0};
    ingot_flat_part part = append(&scene, model, (ingot_flat_options){0});
    for (int i = 0; i < 3; i++) part = append(&scene, model, (ingot_flat_options){.share_with = &part});
    assert_true(scene.part_count == 4 && scene.shape_count == 1 && scene.material_count == 1);
    assert_false(ingot_flat_append(&scene, lookalike, &(ingot_flat_options){.share_with = &part}, NULL, NULL));
    ingot_flat_free(&scene);
    ingot_free(model);
    ingot_free(lookalike);
}

TEST(senseless_options_are_refused) {
    const ingot_model *model = load_rigid(), *other = load_deformed();
    ingot_pose *pose = ingot_pose_create(other, NULL, NULL);
    ingot_mat4 row_major = IDENTITY_MATRIX, vast = IDENTITY_MATRIX;
    row_major.m[3] = 1;
    vast.m[0] = FLT_MAX;
    const ingot_flat_options options[] = {{.root = &row_major},
                                          {.root = &vast},
                                          {.pose = pose},
                                          {.variant_is_set = true},
                                          {.share_with = &(ingot_flat_part){.shape_count = 9}}};
    ingot_flat_scene scene = {0};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        ingot_error error;
        assert_false(ingot_flat_append(&scene, model, &options[i], NULL, &error));
        assert_int_equal(error.code, INGOT_ERROR_ARGUMENT);
        assert_int_equal(scene.instance_count + scene.part_count + scene.material_count, 0);
    }
    ingot_flat_free(&scene);
    ingot_pose_free(pose);
    ingot_free(model);
    ingot_free(other);
}

TEST(a_failed_allocation_leaves_the_scene_as_it_was) {
    const ingot_model *first = load_textured(), *second = load_deformed();
    size_t allowed = 0;
    for (bool added = false; !added; allowed++) {
        call_counter counter = {0};
        ingot_flat_scene scene = {.allocator = counting_allocator(&counter)};
        append(&scene, first, (ingot_flat_options){0});
        fail_call_after(&counter, allowed);
        ingot_error error;
        added = ingot_flat_append(&scene, second, NULL, NULL, &error);
        assert_int_equal(error.code, added ? INGOT_OK : INGOT_ERROR_MEMORY);
        assert_int_equal(scene.vertex_count, added ? 12 : 3);
        assert_int_equal(scene.instance_count, added ? 5 : 1);
        assert_near(scene.bounds.max.x, added ? 2 : 1, 0);
        check_corner(&scene, 0, 2, (ingot_vec3){0, 1, 0});
        ingot_flat_free(&scene);
        assert_int_equal(counter.held, 0);
    }
    assert_true(allowed > 6);
    ingot_free(first);
    ingot_free(second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instances_share_shapes_under_a_root),
        cmocka_unit_test(skins_and_morphs_are_applied),
        cmocka_unit_test(a_second_file_is_rebased),
        cmocka_unit_test(sharing_passes_from_part_to_part_of_one_model),
        cmocka_unit_test(senseless_options_are_refused),
        cmocka_unit_test(a_failed_allocation_leaves_the_scene_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
