// Morphing, skinning and exact bounds, against the specification's formula written out.
#include "pose/skin.h"
#include "support/rig.h"

static const rig_recipe recipes[] = {
    {.seed = 1, .joint_count = 4, .influence_set_count = 1},
    {.seed = 2, .joint_count = 6, .influence_set_count = 1, .uneven_scales = true},
    {.seed = 3, .joint_count = 8, .influence_set_count = 2, .mirrored_bones = true},
    {.seed = 4, .joint_count = 14, .influence_set_count = 3, .uneven_scales = true, .mirrored_bones = true},
    {.seed = 5, .joint_count = 1500, .influence_set_count = 1},
};

// By every ancestor in turn, with no matrix.
static ingot_vec3 carry_to_world(const ingot_pose *pose, uint32_t node, ingot_vec3 point) {
    for (; node != INGOT_NONE; node = pose->model->nodes[node].parent) {
        ingot_transform t = pose->transforms[node];
        ingot_vec3 axis = {t.rotation.x, t.rotation.y, t.rotation.z};
        point = (ingot_vec3){point.x * t.scale.x, point.y * t.scale.y, point.z * t.scale.z};
        ingot_vec3 turn = vec3_cross(axis, vec3_add(vec3_cross(axis, point), vec3_scale(point, t.rotation.w)));
        point = vec3_add(vec3_add(point, vec3_scale(turn, 2)), t.translation);
    }
    return point;
}

static ingot_vec3 morphed_position(const ingot_primitive *primitive, const float *weights, uint32_t vertex) {
    ingot_vec3 point = primitive->positions[vertex];
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        const ingot_morph_delta *delta = ingot_target_delta(&primitive->targets[t], INGOT_SEMANTIC_POSITION, 0);
        for (uint32_t i = 0; delta && i < delta->count; i++) {
            if ((delta->vertices ? delta->vertices[i] : i) != vertex) continue;
            point = vec3_add(point, vec3_scale(((const ingot_vec3 *)delta->values)[i], weights[t]));
        }
    }
    return point;
}

static ingot_vec3 expected_position(const ingot_pose *pose, const ingot_instance *instance,
                                    const ingot_primitive *primitive, uint32_t vertex) {
    ingot_vec3 point = morphed_position(primitive, pose->weights[instance->node], vertex), sum = {0, 0, 0};
    if (instance->instancing != INGOT_NONE) {
        point = transform_point(&pose->model->instancings[instance->instancing].matrices[instance->copy], point);
    }
    if (instance->skin == INGOT_NONE) return carry_to_world(pose, instance->node, point);
    const ingot_skin *skin = &pose->model->skins[instance->skin];
    for (uint32_t slot = 0; slot < 4 * primitive->influence_set_count; slot++) {
        const ingot_influence_set *set = &primitive->influence_sets[slot / 4];
        uint32_t joint = set->joints[4 * vertex + slot % 4];
        ingot_vec3 moved =
            carry_to_world(pose, skin->joints[joint], transform_point(&skin->inverse_binds[joint], point));
        sum = vec3_add(sum, vec3_scale(moved, ((const float *)&set->weights[vertex])[slot % 4]));
    }
    return sum;
}

static void check_instance(const ingot_pose *pose, uint32_t index) {
    const ingot_instance *instance = &pose->model->instances[index];
    const ingot_primitive *primitive = pose->model->meshes[instance->mesh].primitives;
    rig_vertices deformed;
    deform_rig(&deformed, pose, index, primitive);
    ingot_box box = EMPTY_BOX;
    for (uint32_t v = 0; v < primitive->vertex_count; v++) {
        assert_vec3_near(deformed.positions[v], expected_position(pose, instance, primitive, v), 1e-4);
        assert_near(vec3_length(deformed.normals[v]), 1, 1e-6);
        box = box_with_point(box, deformed.positions[v]);
    }
    ingot_box bounds = ingot_pose_instance_bounds(pose, index);
    assert_vec3_near(bounds.min, box.min, 0);
    assert_vec3_near(bounds.max, box.max, 0);
}

TEST(positions_and_bounds_follow_the_formula) {
    for (size_t r = 0; r < COUNT_OF(recipes); r++) {
        const ingot_model *model = load_rig(recipes[r], NULL);
        assert_int_equal(model->instance_count, 5);
        for (uint32_t clip = 0; clip < RIG_CLIP_COUNT; clip++) {
            ingot_pose *pose = pose_at(model, clip, 0.8);
            for (uint32_t i = 0; i < model->instance_count; i++) check_instance(pose, i);
            ingot_pose_free(pose);
        }
        ingot_free(model);
    }
}

static ingot_vec3 xyz(ingot_vec4 v) {
    return (ingot_vec3){v.x, v.y, v.z};
}

static ingot_vertices arrays_of(rig_vertices *vertices) {
    return (ingot_vertices){vertices->positions, vertices->normals, vertices->tangents};
}

static void check_same_vertices(const rig_vertices *actual, const rig_vertices *expected, size_t count,
                                double tolerance) {
    for (size_t v = 0; v < count; v++) {
        assert_vec3_near(actual->positions[v], expected->positions[v], 0);
        assert_vec3_near(actual->normals[v], expected->normals[v], tolerance);
        assert_vec3_near(xyz(actual->tangents[v]), xyz(expected->tangents[v]), tolerance);
        assert_near(actual->tangents[v].w, expected->tangents[v].w, 0);
    }
}

TEST(the_kernel_equals_the_plain_version) {
    for (size_t r = 0; r < COUNT_OF(recipes); r++) {
        const ingot_model *model = load_rig(recipes[r], NULL);
        ingot_pose *pose = pose_at(model, 0, 0.3);
        const ingot_primitive *primitive = model->primitives;
        const ingot_mat4 *palette = pose->palettes[1];
        rig_vertices plain, chosen, portable, fastest;
        ingot__skin_plain(&(skinning){arrays_of(&plain), primitive, palette}, 0, RIG_VERTEX_COUNT);
        ingot_vertices out = arrays_of(&chosen);
        ingot_deform(&out, primitive, &(ingot_placement){.world = IDENTITY_MATRIX, .palette = palette});
        check_same_vertices(&chosen, &plain, RIG_VERTEX_COUNT, 2e-5);

        size_t count = ingot__skin_vector(&(skinning){arrays_of(&portable), primitive, palette}, palette, 1, true);
        ingot__skin_vector(&(skinning){arrays_of(&fastest), primitive, palette}, palette, 1, false);
        assert_int_equal(count, RIG_VERTEX_COUNT / 4 * 4);
        check_same_vertices(&fastest, &portable, count, 0);

        ingot_deform(&(ingot_vertices){.positions = fastest.positions}, primitive,
                     &(ingot_placement){.world = IDENTITY_MATRIX, .palette = palette});
        assert_memory_equal(fastest.positions, chosen.positions, RIG_VERTEX_COUNT * sizeof(ingot_vec3));
        ingot_pose_free(pose);
        ingot_free(model);
    }
}

// With one matrix for every joint, and then for the node, the answer is known.
static void check_frames_under(const ingot_model *model, ingot_vec3 scale) {
    const ingot_primitive *primitive = model->primitives;
    ingot_mat4 matrix = ingot_matrix_from_transform(&(ingot_transform){{1, 2, 3}, {0.5F, 0.5F, 0.5F, 0.5F}, scale});
    const ingot_mat4 palette[] = {matrix, matrix, matrix, matrix};
    const ingot_mat4 identities[] = {IDENTITY_MATRIX, IDENTITY_MATRIX, IDENTITY_MATRIX, IDENTITY_MATRIX};
    const ingot_placement placements[] = {
        {.world = IDENTITY_MATRIX, .palette = palette}, {.world = matrix}, {.world = matrix, .palette = identities}};
    for (size_t p = 0; p < COUNT_OF(placements); p++) {
        rig_vertices deformed;
        ingot_vertices out = arrays_of(&deformed);
        ingot_deform(&out, primitive, &placements[p]);
        for (uint32_t v = 0; v < primitive->vertex_count; v++) {
            ingot_vec3 n = primitive->normals[v], t = xyz(primitive->tangents[v]);
            // The rotation takes x to y, y to z and z to x.
            ingot_vec3 normal = vec3_normalize((ingot_vec3){n.z / scale.z, n.x / scale.x, n.y / scale.y}, n);
            ingot_vec3 tangent = vec3_normalize((ingot_vec3){t.z * scale.z, t.x * scale.x, t.y * scale.y}, t);
            assert_vec3_near(deformed.normals[v], normal, 1e-6);
            assert_vec3_near(xyz(deformed.tangents[v]), tangent, 1e-6);
            assert_near(deformed.tangents[v].w, scale.y < 0 ? -primitive->tangents[v].w : primitive->tangents[v].w, 0);
        }
    }
}

TEST(normals_take_the_inverse_transpose_and_mirrors_flip_the_sign) {
    const ingot_model *model = load_rig(recipes[0], NULL);
    const ingot_vec3 scales[] = {
        {2, 2, 2}, {1, 2, 5}, {2, -2, 2}, {1, -2, 5}, {0, 0, 0}, {1e-25F, 2e-25F, 5e-25F}, {1e25F, 2e25F, 5e25F}};
    for (size_t i = 0; i < COUNT_OF(scales); i++) check_frames_under(model, scales[i]);
    ingot_free(model);
}

TEST(generated_flat_normals_stay_across_their_faces) {
    const ingot_model *model = load_rig(recipes[1], NULL);
    ingot_pose *pose = pose_at(model, 0, 0.4);
    uint32_t instance = 0;
    while (model->instances[instance].mesh != 1) instance++;
    const ingot_primitive *primitive = model->meshes[1].primitives;
    rig_vertices deformed;
    deform_rig(&deformed, pose, instance, primitive);
    assert_true(deformed.placement.mirrored);
    for (uint32_t i = 0; i < primitive->index_count; i++) {
        const uint32_t *face = &primitive->indices[i - i % 3];
        ingot_vec3 a = deformed.positions[face[0]], b = deformed.positions[face[1]], c = deformed.positions[face[2]];
        ingot_vec3 front = vec3_normalize(vec3_cross(vec3_subtract(c, a), vec3_subtract(b, a)), a);
        assert_vec3_near(deformed.normals[primitive->indices[i]], front, 1e-4);
    }
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(normals_tangents_and_other_attributes_morph) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 1);
    ADD_FLOATS(&doc, "VEC4", 1, 0, 0, -1);
    ADD_FLOATS(&doc, "VEC3", 0, 1.5F, 0);
    ADD_FLOATS(&doc, "VEC2", 0.25F, 0.5F);
    const ingot_model *model = load_document(
        &doc,
        "'meshes':[{'weights':[0.5],'primitives':[{'mode':0,'attributes':{'POSITION':0,'NORMAL':0,'TANGENT':1,"
        "'TEXCOORD_0':3,'_A':0,'_B':0},'targets':[{'NORMAL':2,'TANGENT':2,'TEXCOORD_0':3,'_B':2}]}]}]",
        NULL);
    ingot_pose *pose = create_pose(model);
    const ingot_primitive *primitive = model->primitives;
    rig_vertices deformed;
    deform_rig(&deformed, pose, 0, primitive);
    assert_floats(deformed.positions, 0, 0, 0, 1);
    assert_floats(deformed.normals, 1e-7, 0, 0.6, 0.8);
    assert_floats(deformed.tangents, 1e-7, 0.8, 0.6, 0, -1);
    float values[3];
    const float *weights = deformed.placement.weights;
    ingot_morph_attribute(values, primitive, ingot_primitive_named_attribute(primitive, "TEXCOORD_0"), weights);
    assert_floats(values, 0, 0.375, 0.75);
    ingot_morph_attribute(values, primitive, ingot_primitive_named_attribute(primitive, "_A"), weights);
    assert_floats(values, 0, 0, 0, 1);
    ingot_morph_attribute(values, primitive, ingot_primitive_named_attribute(primitive, "_B"), weights);
    assert_floats(values, 0, 0, 0.75, 1);
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(a_primitive_without_influences_follows_its_node) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 1, 0, 0);
    ADD_SHORTS(&doc, "VEC4", 0, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC4", 1, 0, 0, 0);
    const ingot_model *model =
        load_document(&doc,
                      "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}},"
                      "{'mode':0,'attributes':{'POSITION':0}}]}],'skins':[{'joints':[1]}],"
                      "'nodes':[{'mesh':0,'skin':0,'translation':[0,5,0],'scale':[1,1,-1]},{'translation':[0,0,7]}]",
                      NULL);
    ingot_pose *pose = create_pose(model);
    rig_vertices deformed;
    deform_rig(&deformed, pose, 0, &model->primitives[0]);
    assert_floats(deformed.positions, 0, 1, 0, 7);
    assert_false(deformed.placement.mirrored);
    deform_rig(&deformed, pose, 0, &model->primitives[1]);
    assert_floats(deformed.positions, 0, 1, 5, 0);
    assert_true(deformed.placement.mirrored);
    ingot_box bounds = ingot_pose_bounds(pose);
    assert_floats(&bounds, 0, 1, 0, 0, 1, 5, 7);
    ingot_pose_free(pose);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_and_bounds_follow_the_formula),
        cmocka_unit_test(the_kernel_equals_the_plain_version),
        cmocka_unit_test(normals_take_the_inverse_transpose_and_mirrors_flip_the_sign),
        cmocka_unit_test(generated_flat_normals_stay_across_their_faces),
        cmocka_unit_test(normals_tangents_and_other_attributes_morph),
        cmocka_unit_test(a_primitive_without_influences_follows_its_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
