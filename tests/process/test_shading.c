// Generated and rebuilt normals and tangents, through whole loads.
#include <stdlib.h>

#include "base/vector.h"
#include "support/document.h"

#define PRIMITIVE(members) "'meshes':[{'primitives':[{" members "}]}]"
#define NORMAL_MAPPED(slot) ",'materials':[{'normalTexture':{'index':0" slot "}}],'textures':[{}]"

// Accessors 0 to 3: positions, indices, normals and upright UVs.
static test_document square(void) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0);
    ADD_SHORTS(&doc, "SCALAR", 0, 1, 2, 0, 2, 3);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    ADD_FLOATS(&doc, "VEC2", 0, 1, 1, 1, 1, 0, 0, 0);
    return doc;
}

static uint64_t reported(const ingot_model *model, const char *code) {
    const ingot_report_entry *entry = ingot_report_find(&model->report, code);
    return entry ? entry->count : 0;
}

TEST(flat_normals_split_every_attribute_and_replace_tangents) {
    test_document doc = square();
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1);
    ADD_FLOATS(&doc, "VEC4", 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1);
    const ingot_model *model =
        load_document(&doc, PRIMITIVE("'attributes':{'POSITION':4,'TEXCOORD_0':3,'TANGENT':5},'indices':1"), NULL);
    const ingot_primitive *primitive = model->primitives;
    assert_int_equal(primitive->vertex_count, 6);
    assert_memory_equal(primitive->indices, ((uint32_t[]){0, 2, 3, 1, 4, 5}), 6 * sizeof(uint32_t));
    assert_floats(primitive->normals, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0);
    assert_floats(primitive->uvs, 0, 0, 1, 0, 1, 1, 1, 1, 0, 1, 0, 0, 0);
    assert_null(primitive->tangents);
    assert_int_equal(primitive->generated, INGOT_GENERATED_FLAT_NORMALS);
    assert_int_equal(reported(model, "normals-generated"), 6);
    assert_int_equal(reported(model, "tangents-discarded"), 1);
    assert_int_equal(model->report.warning_count, 0);
    ingot_free(model);
}

TEST(the_crease_angle_decides_what_is_smooth) {
    const ingot_load_options options[] = {{.smooth_normals = true},
                                          {.smooth_normals = true, .crease_angle_is_set = true, .crease_angle = 0.7F}};
    for (size_t i = 0; i < 2; i++) {
        test_document doc = square();
        ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 0, 1);  // Folded by 45 degrees.
        const ingot_model *model =
            load_document(&doc, PRIMITIVE("'attributes':{'POSITION':4},'indices':1"), &options[i]);
        double angle = i == 0 ? PI / 8 : 0;
        assert_int_equal(model->primitives->vertex_count, i == 0 ? 4 : 6);
        assert_floats(model->primitives->normals, 1e-6, sin(angle), 0, cos(angle));
        assert_int_equal(model->primitives->generated, INGOT_GENERATED_SMOOTH_NORMALS);
        ingot_free(model);
    }
}

TEST(tangents_follow_the_mode_and_the_normal_maps_uv_set) {
    for (int mode = 0; mode < 3; mode++) {
        test_document doc = square();
        ADD_FLOATS(&doc, "VEC2", 0, 0, 0, 1, 1, 1, 1, 0);
        const ingot_model *model = load_document(
            &doc,
            PRIMITIVE("'attributes':{'POSITION':0,'NORMAL':2,'TEXCOORD_0':3,'TEXCOORD_1':4},'indices':1,'material':0},"
                      "{'attributes':{'POSITION':0,'NORMAL':2,'TEXCOORD_0':3},'indices':1")
                NORMAL_MAPPED(",'texCoord':1"),
            &(ingot_load_options){.tangents = (ingot_tangent_mode)mode});
        const ingot_primitive *mapped = &model->primitives[0], *plain = &model->primitives[1];
        assert_int_equal(mapped->tangents != NULL, mode != INGOT_TANGENTS_NEVER);
        assert_int_equal(plain->tangents != NULL, mode == INGOT_TANGENTS_ALWAYS);
        if (mapped->tangents) assert_floats(mapped->tangents, 1e-6, 0, 1, 0, 1);
        if (plain->tangents) assert_floats(plain->tangents, 1e-6, 1, 0, 0, 1);
        assert_ptr_equal(mapped->positions, plain->positions);
        ingot_free(model);
    }
}

TEST(zero_vectors_are_rebuilt_and_the_others_kept) {
    test_document doc = square();
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 0, 1, 0, NAN, 0, 0, 0, 0, 1);
    ADD_FLOATS(&doc, "VEC4", 0, 0, 0, -1, 0, 0, 1, -1, 0, 1, 0, 1, 0, 1, 0, 1);
    const ingot_model *model =
        load_document(&doc,
                      PRIMITIVE("'attributes':{'POSITION':0,'NORMAL':4,'TEXCOORD_0':3,'TANGENT':5},'indices':1},"
                                "{'attributes':{'POSITION':0,'NORMAL':4,'TANGENT':5},'mode':0"),
                      NULL);
    for (size_t i = 0; i < 2; i++) assert_floats(model->primitives[i].normals, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 1);
    assert_floats(model->primitives[0].tangents, 1e-6, 1, 0, 0, 1, 0, 0, 1, -1, 0, 1, 0, 1);
    assert_floats(model->primitives[1].tangents, 1e-6, 1, 0, 0);
    assert_int_equal(reported(model, "vectors-rebuilt"), 4);
    assert_int_equal(reported(model, "unused-tangents-repaired"), 2);
    ingot_free(model);
}

TEST(placeholder_normals_are_valid) {
    test_document doc = square();
    add_accessor_json(&doc, "'type':'VEC3','componentType':5126,'count':4");
    const ingot_model *model = load_document(&doc, PRIMITIVE("'attributes':{'POSITION':0,'NORMAL':4},'indices':1"),
                                             &(ingot_load_options){.strict = true});
    assert_floats(&model->primitives->normals[3], 0, 0, 0, 1);
    assert_int_equal(reported(model, "placeholder-repaired"), 4);
    ingot_free(model);
}

TEST(a_legacy_pair_becomes_a_tangent) {
    test_document doc = square();
    ADD_FLOATS(&doc, "VEC3", 2, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC3", 0, 1, 0, 0, -1, 0, -1, 0, 0, 0, 1, 0);
    const ingot_model *model =
        load_document(&doc,
                      PRIMITIVE("'attributes':{'POSITION':0,'NORMAL':2,'TEXCOORD_0':3,'_TANGENT':4,'_BINORMAL':5},"
                                "'indices':1,'targets':[{'_TANGENT':5}]"),
                      NULL);
    assert_floats(model->primitives->tangents, 1e-6, 1, 0, 0, 1, 1, 0, 0, -1, 0, 1, 0, 1, 1, 0, 0, 1);
    assert_floats(ingot_target_delta(model->primitives->targets, INGOT_SEMANTIC_TANGENT, 0)->values, 0, 0, 1, 0);
    assert_int_equal(reported(model, "legacy-tangents-converted"), 4);
    ingot_free(model);
}

enum {
    SIDE = 12,
    GRID_VERTICES = SIDE * SIDE,
    GRID_INDICES = (SIDE - 1) * (SIDE - 1) * 6
};

// A bumpy grid with a mirror seam. Both its morph targets are `moves`, which may already be added to it.
static const ingot_model *load_grid(const ingot_vec3 *moves, bool moved, const ingot_load_options *options) {
    ingot_vec3 positions[GRID_VERTICES];
    ingot_vec2 uvs[GRID_VERTICES];
    uint32_t indices[GRID_INDICES], *next = indices;
    uint64_t seed = 11;
    for (uint32_t i = 0; i < GRID_VERTICES; i++) {
        uint32_t x = i % SIDE, y = i / SIDE;
        positions[i] = (ingot_vec3){(float)x, (float)y, random_between(&seed, 0, 0.4F)};
        if (moved) positions[i] = vec3_add(positions[i], moves[i]);
        uvs[i] = (ingot_vec2){fabsf((float)x - 5), (float)y};
        if (x == SIDE - 1 || y == SIDE - 1) continue;
        memcpy(next, (uint32_t[]){i, i + 1, i + SIDE, i + 1, i + SIDE + 1, i + SIDE}, 6 * sizeof *next);
        next += 6;
    }
    test_document doc = {0};
    add_accessor(&doc, "VEC3", INGOT_FLOAT, positions, sizeof positions, "");
    add_accessor(&doc, "VEC2", INGOT_FLOAT, uvs, sizeof uvs, "");
    add_accessor(&doc, "SCALAR", INGOT_UINT32, indices, sizeof indices, "");
    add_accessor(&doc, "VEC3", INGOT_FLOAT, moves, sizeof positions, "");
    return load_document(
        &doc,
        PRIMITIVE("'attributes':{'POSITION':0,'TEXCOORD_0':1},'indices':2,'targets':[{'POSITION':3},{'POSITION':3}]"),
        options);
}

static ingot_vec3 with_delta(const float *base, const ingot_morph_delta *delta, uint32_t vertex) {
    ingot_vec3 v = {base[0], base[1], base[2]};
    for (uint32_t i = 0; i < delta->count; i++) {
        if ((delta->vertices ? delta->vertices[i] : i) != vertex) continue;
        v = vec3_add(v, ((const ingot_vec3 *)delta->values)[i]);
    }
    return v;
}

static void compare_with_morphed(const ingot_primitive *ours, const ingot_morph_target *target,
                                 const ingot_primitive *morphed, bool sparse) {
    const ingot_morph_delta *normals = ingot_target_delta(target, INGOT_SEMANTIC_NORMAL, 0);
    const ingot_morph_delta *tangents = ingot_target_delta(target, INGOT_SEMANTIC_TANGENT, 0);
    assert_true(sparse ? tangents->count < ours->vertex_count / 2 : tangents->vertices == NULL);
    assert_true(sparse ? normals->count < ours->vertex_count / 2 : normals->vertices == NULL);
    for (uint32_t i = 0; i < GRID_INDICES; i++) {
        uint32_t vertex = ours->indices[i];
        ingot_vec3 n = with_delta(&ours->normals[vertex].x, normals, vertex);
        ingot_vec3 t = with_delta(&ours->tangents[vertex].x, tangents, vertex);
        assert_floats(&morphed->normals[morphed->indices[i]], 1e-5, n.x, n.y, n.z);
        assert_floats(&morphed->tangents[morphed->indices[i]], 1e-5, t.x, t.y, t.z, ours->tangents[vertex].w);
    }
}

TEST(a_full_morph_is_shaded_like_the_morphed_mesh) {
    for (int round = 0; round < 4; round++) {
        bool sparse = round / 2;
        ingot_load_options options = {.tangents = INGOT_TANGENTS_ALWAYS, .smooth_normals = round % 2};
        ingot_vec3 moves[GRID_VERTICES] = {0};
        uint64_t seed = 13;
        for (uint32_t i = 0; i < GRID_VERTICES; i += sparse ? 65 : 1) {
            moves[i] = (ingot_vec3){0.05F, random_between(&seed, 0, 0.1F), random_between(&seed, 0.05F, 0.15F)};
        }
        const ingot_model *model = load_grid(moves, false, &options), *morphed = load_grid(moves, true, &options);
        if (!options.smooth_normals) assert_int_equal(model->primitives->vertex_count, GRID_INDICES);
        for (size_t i = 0; i < 2; i++) {
            compare_with_morphed(model->primitives, &model->primitives->targets[i], morphed->primitives, sparse);
        }
        ingot_free(model);
        ingot_free(morphed);
    }
}

// A sparse target sends its whole primitive the general way, so the other target shows whether the two ways agree.
TEST(flat_deltas_are_the_same_with_and_without_a_sparse_target) {
    enum {
        COUNT = 3 * 23
    };
    const float coordinates[] = {0, -0.0F, 0, 1, -1, 0.3F, 1e-30F, 3e38F};
    uint64_t seed = 17;
    for (int round = 0; round < 100; round++) {
        float values[2][3 * COUNT];
        for (size_t i = 0; i < COUNT_OF(values[0]); i++) {
            for (size_t array = 0; array < 2; array++) {
                values[array][i] =
                    round % 2 ? random_between(&seed, -1, 1) : coordinates[(int)random_between(&seed, 0, 7.5F)];
            }
            if (round % 4 >= 2 && i % 27 < 20) values[1][i] = 0;
        }
        const char *const meshes[] = {
            PRIMITIVE("'attributes':{'POSITION':0},'targets':[{'POSITION':1}]"),
            PRIMITIVE("'attributes':{'POSITION':0},'targets':[{'POSITION':1},{'POSITION':2}]")};
        const ingot_model *models[2];
        const ingot_morph_delta *deltas[2];
        for (size_t i = 0; i < 2; i++) {
            test_document doc = {0};
            for (size_t array = 0; array < 2; array++)
                add_accessor(&doc, "VEC3", INGOT_FLOAT, values[array], sizeof values[array], "");
            add_view(&doc, (uint32_t[]){0}, sizeof(uint32_t), "");
            add_accessor_json(&doc, "'type':'VEC3','componentType':5126,'count':69,'sparse':{'count':1,"
                                    "'indices':{'bufferView':2,'componentType':5125},'values':{'bufferView':0}}");
            models[i] = load_document(&doc, meshes[i], NULL);
            deltas[i] = ingot_target_delta(models[i]->primitives->targets, INGOT_SEMANTIC_NORMAL, 0);
        }
        assert_non_null(models[1]->primitives->targets[1].deltas->vertices);
        assert_int_equal(deltas[0]->count, deltas[1]->count);
        assert_memory_equal(deltas[0]->values, deltas[1]->values, deltas[0]->count * sizeof(ingot_vec3));
        if (deltas[1]->vertices)
            assert_memory_equal(deltas[0]->vertices, deltas[1]->vertices, deltas[0]->count * sizeof(uint32_t));
        ingot_free(models[0]);
        ingot_free(models[1]);
    }
}

TEST(a_small_part_of_a_vast_array_stays_small) {
    ingot_vec3 *positions = calloc(5000, sizeof *positions);
    positions[4000].y = positions[4999].z = 1;
    test_document doc = {0};
    add_accessor(&doc, "VEC3", INGOT_FLOAT, positions, 5000 * sizeof *positions, "");
    ADD_SHORTS(&doc, "SCALAR", 7, 4000, 4999);
    const ingot_model *model = load_document(&doc, PRIMITIVE("'attributes':{'POSITION':0},'indices':1"), NULL);
    assert_int_equal(model->primitives->vertex_count, 3);
    assert_floats(model->primitives->normals, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0);
    ingot_free(model);
    free(positions);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_normals_split_every_attribute_and_replace_tangents),
        cmocka_unit_test(the_crease_angle_decides_what_is_smooth),
        cmocka_unit_test(tangents_follow_the_mode_and_the_normal_maps_uv_set),
        cmocka_unit_test(zero_vectors_are_rebuilt_and_the_others_kept),
        cmocka_unit_test(placeholder_normals_are_valid),
        cmocka_unit_test(a_legacy_pair_becomes_a_tangent),
        cmocka_unit_test(a_full_morph_is_shaded_like_the_morphed_mesh),
        cmocka_unit_test(flat_deltas_are_the_same_with_and_without_a_sparse_target),
        cmocka_unit_test(a_small_part_of_a_vast_array_stays_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
