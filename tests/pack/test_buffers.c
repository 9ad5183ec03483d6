// Whole models in one vertex and one index buffer.
#include "ingot/pose.h"
#include "packed_testing.h"
#include "support/hosts.h"
#include "support/processing.h"
#include "support/rig.h"

#define PICK(seed, ...) \
    ((const ingot_vertex_format[]){__VA_ARGS__})[random_below(seed, COUNT_OF(((ingot_vertex_format[]){__VA_ARGS__})))]
#define TEXTURES "'images':[{'uri':'absent.png'}],'textures':[{'source':0}],'extensionsUsed':['KHR_texture_transform'"
#define TRANSFORMED(set, members) "{'index':0,'texCoord':" #set ",'extensions':{'KHR_texture_transform':{" members "}}}"

static const ingot_vertex_element COMPACT[] = {
    {INGOT_SEMANTIC_POSITION, .format = INGOT_FORMAT_UNORM16},
    {INGOT_SEMANTIC_TEXCOORD, .format = INGOT_FORMAT_UNORM16, .offset = 8},
};
#define COMPACT_LAYOUT \
    { COMPACT, COUNT_OF(COMPACT), 0 }

static ingot_vertex_format random_fitted_format(uint64_t *seed) {
    return PICK(seed, INGOT_FORMAT_FLOAT, INGOT_FORMAT_HALF, INGOT_FORMAT_UNORM8, INGOT_FORMAT_SNORM8,
                INGOT_FORMAT_UNORM16, INGOT_FORMAT_SNORM16, INGOT_FORMAT_UNORM_10_10_10_2,
                INGOT_FORMAT_SNORM_10_10_10_2);
}

static ingot_vertex_format random_direction_format(uint64_t *seed) {
    return PICK(seed, INGOT_FORMAT_FLOAT, INGOT_FORMAT_HALF, INGOT_FORMAT_SNORM8, INGOT_FORMAT_SNORM_10_10_10_2,
                INGOT_FORMAT_OCTAHEDRAL8, INGOT_FORMAT_OCTAHEDRAL16);
}

// `elements` needs room for ten.
static ingot_pack_options random_options(ingot_vertex_element *elements, uint64_t *seed) {
    ingot_vertex_format weights = PICK(seed, INGOT_FORMAT_FLOAT, INGOT_FORMAT_UNORM8, INGOT_FORMAT_UNORM16);
    uint32_t count = 0, offset = 0;
    for (uint32_t i = 0; i < 10; i++) {
        static const uint8_t semantics[] = {0, 1, 2, 3, 3, 4, 5, 5, 6, 6};
        ingot_vertex_element element = {(ingot_semantic)semantics[i], .set = i && semantics[i] == semantics[i - 1]};
        switch (element.semantic) {
        case INGOT_SEMANTIC_NORMAL:
        case INGOT_SEMANTIC_TANGENT: element.format = random_direction_format(seed); break;
        case INGOT_SEMANTIC_COLOR: element.format = PICK(seed, INGOT_FORMAT_HALF, INGOT_FORMAT_UNORM8); break;
        case INGOT_SEMANTIC_JOINTS: element.format = PICK(seed, INGOT_FORMAT_UINT8, INGOT_FORMAT_UINT32); break;
        case INGOT_SEMANTIC_WEIGHTS: element.format = weights; break;
        default: element.format = random_fitted_format(seed); break;
        }
        if (element.semantic != INGOT_SEMANTIC_WEIGHTS && random_below(seed, 4) == 0) continue;
        element.offset = offset + random_below(seed, 3);
        offset = element.offset + ingot_vertex_element_size(&element);
        elements[count++] = element;
    }
    ingot_pack_options options = {.layout = {elements, count, offset + random_below(seed, 5)}};
    options.index_format = (ingot_index_format)(2 * random_below(seed, 3));
    options.bake_texture_transforms = random_below(seed, 2);
    options.bake_mirrors = random_below(seed, 2);
    return options;
}

enum {
    POOL_VERTICES = 150,
    POOL_SIZE = 3  // Accessors of each kind.
};

// Positions, normals, tangents, UVs, colours and indices, in turn. Some are flat, and some far from the origin.
static void add_random_accessors(test_document *doc, uint64_t *seed) {
    static const uint32_t widths[] = {3, 3, 4, 2, 4};
    for (uint32_t kind = 0; kind < 5; kind++) {
        float values[4 * POOL_VERTICES], middle = random_between(seed, -900, 900) * (float)random_below(seed, 2);
        float reach[4] = {0};
        for (size_t c = 0; c < 3; c++)
            reach[c] = random_below(seed, 6) ? ldexpf(1, (int)random_below(seed, 16) - 8) : 0;
        for (size_t i = 0, width = widths[kind]; i < POOL_VERTICES; i++) {
            float *value = values + i * width;
            for (size_t c = 0; c < width; c++) value[c] = random_between(seed, kind == 4 ? 0 : -1, 1);
            for (size_t c = 0; kind % 3 == 0 && c < width; c++) value[c] = middle + value[c] * reach[c];
            if (kind == 1 || kind == 2)
                *(ingot_vec3 *)value = vec3_normalize(*(ingot_vec3 *)value, (ingot_vec3){0, 0, 1});
            if (kind == 2) value[3] = value[3] < 0 ? -1 : 1;
        }
        add_accessor(doc, (const char *[]){"VEC2", "VEC3", "VEC4"}[widths[kind] - 2], INGOT_FLOAT, values,
                     sizeof *values * widths[kind] * POOL_VERTICES, "");
    }
    uint16_t indices[6 * POOL_VERTICES];
    uint32_t count = 3 * (1 + random_below(seed, 2 * POOL_VERTICES)),
             low = random_below(seed, 2) * random_below(seed, 100);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = (uint16_t)(low + (i < POOL_VERTICES - low ? i : random_below(seed, POOL_VERTICES - low)));
    add_accessor(doc, "SCALAR", INGOT_UINT16, indices, count * sizeof *indices, "");
}

static void append_random_primitive(test_bytes *json, uint64_t *seed) {
    static const char *const names[] = {"NORMAL", "TANGENT", "TEXCOORD_0", "COLOR_0", "TEXCOORD_1"};
    uint32_t own = 6 * random_below(seed, POOL_SIZE);
    append_json(json, "{'attributes':{'POSITION':%u", own);
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        uint32_t from = i < 4 && random_below(seed, 4) ? own : 6 * random_below(seed, POOL_SIZE);
        if (random_below(seed, 8)) append_json(json, ",'%s':%u", names[i], from + (i < 4 ? i + 1 : 3));
    }
    append_json(json, "},'material':%u", random_below(seed, 4));
    if (random_below(seed, 8)) append_json(json, ",'indices':%u", 6 * random_below(seed, POOL_SIZE) + 5);
    append_json(json, ",'mode':%u}", random_below(seed, 4) ? 4 : random_below(seed, 2));
}

// Primitives draw their arrays from a small pool, so they share them in every way.
static const ingot_model *load_random_model(uint64_t *seed) {
    test_document doc = {0};
    for (uint32_t i = 0; i < POOL_SIZE; i++) add_random_accessors(&doc, seed);
    test_bytes json = {0};
    append_json(
        &json, "%s",
        TEXTURES "],'materials':[{},{'emissiveTexture':" TRANSFORMED(
            0,
            "'offset':[0.5,-3],'scale':[2,-0.25]") "},"
                                                   "{'emissiveTexture':" TRANSFORMED(0, "'rotation':0.7,'scale':[1,3]") ",'occlusionTexture':" TRANSFORMED(
                                                       1, "'rotation':-2") "},"
                                                                           "{'emissiveTexture':" TRANSFORMED(
                                                                               0,
                                                                               "'rotation':1") ",'occlusionTexture':{'"
                                                                                               "index':0}}],"
                                                                                               "'nodes':[{'mesh':0},{'"
                                                                                               "mesh':0,'scale':[-1,1,"
                                                                                               "1]},{'mesh':1,'scale':["
                                                                                               "2,2,-2]},{'mesh':2}],"
                                                                                               "'scenes':[{'nodes':[0,"
                                                                                               "1,2,3]}],'meshes':[");
    for (uint32_t m = 0; m < 4; m++) {
        append_json(&json, "%s{'primitives':[", m ? "," : "");
        for (uint32_t i = 0, count = 1 + random_below(seed, 3); i < count; i++) {
            if (i) append_json(&json, ",");
            append_random_primitive(&json, seed);
        }
        append_json(&json, "]}");
    }
    append_json(&json, "]");
    const ingot_model *model = load_document(&doc, json.data, NULL);
    free(json.data);
    return model;
}

static void check_mirrors_and_grids(const ingot_model *model, const ingot_packed_model *packed, bool bakes_mirrors) {
    ingot_pose *pose = create_pose(model);
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const ingot_mesh *mesh = &model->meshes[model->instances[i].mesh];
        const ingot_draw *first = NULL;
        for (const ingot_primitive *each = mesh->primitives; each < mesh->primitives + mesh->primitive_count; each++) {
            bool mirrored = ingot_pose_placement(pose, i, each).mirrored;
            const ingot_draw *draw =
                &packed->draws[ingot_find_draws(packed, (uint32_t)(each - model->primitives), 99, mirrored).first_draw];
            assert_int_equal(draw->level, each->lod_count);
            assert_int_equal(draw->flags & INGOT_DRAW_MIRRORED,
                             bakes_mirrors && mirrored && each->topology == INGOT_TOPOLOGY_TRIANGLES);
            if (!first) first = draw;
            assert_vec3_near(draw->position_scale, first->position_scale, 0);
            assert_vec3_near(draw->position_offset, first->position_offset, 0);
        }
    }
    ingot_pose_free(pose);
}

TEST(random_models_in_random_layouts_draw_the_same_triangles) {
    for (uint64_t round = 1; round <= 120; round++) {
        uint64_t seed = round;
        const ingot_model *model =
            round % 4 ? load_random_model(&seed)
                      : load_rig((rig_recipe){round, 12, 1 + (uint32_t)round / 4 % 2, .mirrored_bones = round % 3 == 0},
                                 NULL);
        ingot_process_options steps = {.meshlets = round % 3 == 0, .meshlet_vertices = 3 + random_below(&seed, 40)};
        steps.lod_count = round % 5 == 0 ? 2 : 0;
        if (INGOT_HAVE_MESHOPT) model = replace_model(model, steps);
        ingot_vertex_element elements[10];
        ingot_pack_options options = random_options(elements, &seed);
        const ingot_packed_model *packed = pack_and_check(model, &options);
        check_mirrors_and_grids(model, packed, options.bake_mirrors);
        ingot_packed_model_free(packed);
        ingot_free(model);
    }
}

TEST(shared_arrays_are_stored_once_and_unused_vertices_not_at_all) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 4, 0, 0, 0, 2, 0, 999, 9, 9, 4, 2, 0);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 1, 1, 0, 1, 0, 1, 1);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 2, 1, 0, 2, 0, 1, 2);
    ADD_SHORTS(&doc, "SCALAR", 0, 1, 2);
    ADD_SHORTS(&doc, "SCALAR", 1, 4, 2);
#define POINTS(positions, indices) "{'mode':0,'attributes':{'POSITION':" #positions "},'indices':" #indices "}"
    const ingot_model *model =
        load_document(&doc,
                      "'meshes':[{'primitives':[" POINTS(0, 3) "," POINTS(0, 4) "]},{'primitives':[" POINTS(
                          0, 4) "]},"
                                "{'primitives':[" POINTS(1, 3) "," POINTS(2, 3) "]}]",
                      NULL);
    const ingot_packed_model *packed = pack_and_check(model, &(ingot_pack_options){.layout = COMPACT_LAYOUT});
    assert_list(packed->source_vertices, packed->vertex_count, 0, 1, 2, 4, 0, 1, 2, 0, 1, 2);
    assert_int_equal(packed->index_format, INGOT_INDEX_UINT16);
    assert_int_equal(packed->index_count, 3 * 4);
    assert_floats(&packed->draws[2].position_scale, 0, 4, 2, 0);
    assert_floats(&packed->draws[3].position_scale, 0, 1, 1, 1);
    assert_floats(&packed->draws[3].position_offset, 0, 0, 0, 1);
    assert_int_equal(ingot_find_draws(packed, 5, 0, false).draw_count, 0);
    ingot_packed_model_free(packed);
    ingot_free(model);
}

// With levels made by hand, since simplifying so much would take long.
static void check_split(bool has_meshlets) {
    enum {
        SIDE = 261
    };
    const ingot_model *source = load_tube(SIDE, 3, NULL);
    ingot_lod lods[2] = {{.error = 1}, {.error = 2}};
    for (uint32_t i = 0; i < 2; i++) lods[i].indices = grid_triangles(&lods[i].index_count, SIDE, 2 + 8 * i);
    WRITABLE(ingot_primitive, source->primitives)->lods = lods;
    WRITABLE(ingot_primitive, source->primitives)->lod_count = 2;
    const ingot_model *model = replace_model(source, (ingot_process_options){.meshlets = has_meshlets});
    ingot_pack_options options = {.layout = COMPACT_LAYOUT, .index_format = INGOT_INDEX_UINT16, .bake_mirrors = true};
    options.host.thread_count = 1;
    const ingot_packed_model *packed = pack_and_check(model, &options);
    assert_int_equal(ingot_find_draws(packed, 0, 0, true).draw_count, 2);
    assert_int_equal(ingot_find_draws(packed, 0, 2, true).draw_count, 1);
    assert_in_range(packed->vertex_count, SIDE * SIDE, SIDE * SIDE * (has_meshlets ? 1.1 : 1.03));

    call_counter tasks = {0};
    options.host = (ingot_host){.scheduler = backward_scheduler(&tasks), .portable = true};
    const ingot_packed_model *again = ingot_pack_model(model, &options, NULL);
    assert_true(tasks.call_count > 0 && again->vertices_size == packed->vertices_size);
    assert_true(memcmp(again->vertices, packed->vertices, packed->vertices_size) == 0);
    assert_true(memcmp(again->indices, packed->indices, packed->indices_size) == 0);
    ingot_packed_model_free(again);
    ingot_packed_model_free(packed);

    packed = ingot_pack_model(model, &(ingot_pack_options){.layout = COMPACT_LAYOUT}, NULL);
    assert_true(packed->index_format == INGOT_INDEX_UINT32 && packed->draw_count == 3);
    assert_int_equal(packed->vertex_count, SIDE * SIDE);
    ingot_packed_model_free(packed);
    ingot_free(model);
    for (uint32_t i = 0; i < 2; i++) free(WRITABLE(uint32_t, lods[i].indices));
}

TEST(a_large_primitive_is_split_and_its_levels_share_the_parts) {
    check_split(false);
    if (INGOT_HAVE_MESHOPT) check_split(true);
}

// The first two primitives use 65,535 and 65,536 vertices of one array. The last must not be cut where a window ends.
TEST(only_what_does_not_fit_16_bits_is_split) {
    enum {
        COUNT = 140000
    };
    ingot_vec3 *positions = calloc(COUNT, sizeof *positions);
    uint32_t *indices = calloc(COUNT, sizeof *indices);
    for (uint32_t i = 0; i < COUNT; i++) positions[i].x = (float)(indices[i] = i);
    test_document doc = {0};
    add_accessor(&doc, "VEC3", INGOT_FLOAT, positions, COUNT * sizeof *positions, "");
    add_accessor(&doc, "SCALAR", INGOT_UINT32, indices + 7, 65535 * sizeof *indices, "");
    add_accessor(&doc, "SCALAR", INGOT_UINT32, indices, 65536 * sizeof *indices, "");
    add_accessor(&doc, "SCALAR", INGOT_UINT32, indices + 70000, 65535 * sizeof *indices, "");
    const ingot_model *model =
        load_document(&doc, "'meshes':[{'primitives':[" POINTS(0, 1) "," POINTS(0, 2) "," POINTS(0, 3) "]}]", NULL);
    const ingot_packed_model *packed =
        pack_and_check(model, &(ingot_pack_options){.layout = {COMPACT, 1, 0}, .index_format = INGOT_INDEX_UINT16});
    for (uint32_t i = 0; i < 3; i++) assert_int_equal(ingot_find_draws(packed, i, 0, false).draw_count, 1 + i % 2);
    ingot_packed_model_free(packed);
    ingot_free(model);
    free(positions);
    free(indices);
}

// `obstacle` is NULL if the transform can be baked.
static void check_baking(const char *material, const char *primitive, const char *document, const char *obstacle) {
    test_document doc = one_triangle();
    ADD_FLOATS(&doc, "VEC2", 0, 0, 1, 0, 0, 1);
    ADD_FLOATS(&doc, "SCALAR", 0, 1, 2);
    test_bytes json = {0};
    append_json(
        &json,
        TEXTURES
        ",'KHR_animation_pointer','KHR_materials_variants'],%s"
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'v'}]}},"
        "'materials':[{'emissiveTexture':" TRANSFORMED(
            0,
            "'offset':[2,3]") "%s},{'emissiveTexture':{'index':0}}],"
                              "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0%s}]}]",
        document, material, primitive);
    const ingot_model *model = load_document(&doc, json.data, NULL);
    const ingot_packed_model *packed =
        pack_and_check(model, &(ingot_pack_options){.layout = COMPACT_LAYOUT, .bake_texture_transforms = true});
    assert_int_equal(packed->draws->flags, obstacle ? 0 : INGOT_DRAW_UVS_BAKED);
    assert_floats(packed->draws->uv_offsets, 0, obstacle ? 0 : 2, obstacle ? 0 : 3);
    assert_int_equal(packed->report.warning_count, obstacle != NULL);
    if (obstacle)
        assert_contains(ingot_report_find(&packed->report, "texture-transforms-not-baked")->details[0], obstacle);
    ingot_packed_model_free(packed);
    ingot_free(model);
    free(json.data);
}

TEST(a_transform_is_baked_unless_that_would_be_wrong) {
    check_baking(",'occlusionTexture':" TRANSFORMED(0, "'offset':[2,3]"), "", "", NULL);
    check_baking(",'occlusionTexture':{'index':0}", "", "", "different");
    check_baking("", ",'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[0]}]}}", "",
                 "different");
    check_baking("", ",'targets':[{'TEXCOORD_0':1}]", "", "morph");
    check_baking(
        "", "",
        "'animations':[{'samplers':[{'input':2,'output':1}],'channels':[{'sampler':0,'target':{'path':'pointer',"
        "'extensions':{'KHR_animation_pointer':{'pointer':"
        "'/materials/0/emissiveTexture/extensions/KHR_texture_transform/offset'}}}}]}],",
        "animates");
}

// At an odd address, and of exactly the size, so that a sanitizer sees a byte too many.
static void *reserve_odd(void *user, size_t size) {
    test_bytes *bytes = user;
    assert_null(bytes->data);
    *bytes = (test_bytes){memset(malloc(size + 1), 0xaa, size + 1), size};
    return bytes->data + 1;
}

static void *reserve_nothing(MAY_BE_UNUSED void *user, MAY_BE_UNUSED size_t size) {
    return NULL;
}

TEST(the_callers_memory_gets_the_same_bytes) {
    uint64_t seed = 5;
    const ingot_model *model = load_random_model(&seed);
    ingot_pack_options options = {.layout = COMPACT_LAYOUT};
    const ingot_packed_model *owned = pack_and_check(model, &options);
    test_bytes vertices = {0}, indices = {0};
    options.vertex_memory = (ingot_buffer_memory){reserve_odd, &vertices};
    options.index_memory = (ingot_buffer_memory){reserve_odd, &indices};
    const ingot_packed_model *packed = ingot_pack_model(model, &options, NULL);
    assert_true(packed && !packed->vertices && !packed->indices);
    assert_true(vertices.size == owned->vertices_size && indices.size == owned->indices_size);
    assert_memory_equal(vertices.data + 1, owned->vertices, vertices.size);
    assert_memory_equal(indices.data + 1, owned->indices, indices.size);
    ingot_error error;
    options.vertex_memory.reserve = reserve_nothing;
    assert_null(ingot_pack_model(model, &options, &error));
    assert_error(error, INGOT_ERROR_MEMORY, "gave no memory");
    ingot_packed_model_free(packed);
    ingot_packed_model_free(owned);
    ingot_free(model);
    free(vertices.data);
    free(indices.data);

    model = load_document(&(test_document){0}, "'materials':[{}]", NULL);
    packed = pack_and_check(model, &options);
    assert_true(packed->draw_count == 0 && ingot_find_draws(packed, 0, 0, true).draw_count == 0);
    ingot_packed_model_free(packed);
    ingot_free(model);
}

static ingot_error refuse_packing(const ingot_model *model, const ingot_vertex_element *elements, uint32_t count) {
    ingot_error error;
    assert_null(ingot_pack_model(model, &(ingot_pack_options){.layout = {elements, count, 0}}, &error));
    return error;
}

TEST(what_cannot_be_packed_is_named) {
    const ingot_model *model = load_tube(3, 3e38F, NULL);
    assert_error(refuse_packing(NULL, COMPACT, 1), INGOT_ERROR_ARGUMENT, "a model");
    assert_error(refuse_packing(model, NULL, 0), INGOT_ERROR_ARGUMENT, "a layout needs");
    assert_error_at(refuse_packing(model, COMPACT, 1), INGOT_ERROR_ARGUMENT, "/meshes/0/primitives/0", "span more");
    assert_error_at(refuse_packing(model, &(ingot_vertex_element){.format = INGOT_FORMAT_HALF}, 1),
                    INGOT_ERROR_ARGUMENT, "/meshes/0/primitives/0", "POSITION of vertex 0");
    assert_error(refuse_packing(model, (ingot_vertex_element[]){COMPACT[0], {.offset = 8}}, 2), INGOT_ERROR_ARGUMENT,
                 "shares");
    ingot_error error;
    assert_null(ingot_pack_model(model, &(ingot_pack_options){.layout = COMPACT_LAYOUT, .index_format = 1}, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "2 or 4");
    ingot_free(model);

    model = load_tube(100, 1, &(ingot_load_options){.limits.memory = 16 << 20});
    ingot_pack_options wide = {.layout = {COMPACT, 1, INGOT_MAX_VERTEX_STRIDE},
                               .vertex_memory.reserve = reserve_nothing};
    assert_null(ingot_pack_model(model, &wide, &error));
    assert_int_equal(error.code, INGOT_ERROR_LIMIT);
    ingot_free(model);
}

TEST(any_allocation_can_fail_and_any_report_can_cancel) {
    const ingot_model *model = replace_model(load_rig((rig_recipe){3, 12, 1, .mirrored_bones = true}, NULL),
                                             (ingot_process_options){.meshlets = INGOT_HAVE_MESHOPT});
    for (int cancels = 0; cancels < 2; cancels++) {
        const ingot_packed_model *packed = NULL;
        for (uint64_t step = 1; !packed; step++) {
            call_counter memory = {0}, progress = {0}, *failing = cancels ? &progress : &memory;
            failing->first_failure = failing->last_failure = step;
            ingot_pack_options options = {{counting_allocator(&memory), .progress = counting_progress(&progress), 1},
                                          COMPACT_LAYOUT,
                                          .bake_texture_transforms = true,
                                          .bake_mirrors = true};
            ingot_error error;
            packed = ingot_pack_model(model, &options, &error);
            assert_int_equal(error.code, packed ? INGOT_OK : cancels ? INGOT_ERROR_CANCELLED : INGOT_ERROR_MEMORY);
            assert_true(!packed || step > 2);
            ingot_packed_model_free(packed);
            assert_int_equal(memory.held, 0);
        }
    }
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_models_in_random_layouts_draw_the_same_triangles),
        cmocka_unit_test(shared_arrays_are_stored_once_and_unused_vertices_not_at_all),
        cmocka_unit_test(a_large_primitive_is_split_and_its_levels_share_the_parts),
        cmocka_unit_test(only_what_does_not_fit_16_bits_is_split),
        cmocka_unit_test(a_transform_is_baked_unless_that_would_be_wrong),
        cmocka_unit_test(the_callers_memory_gets_the_same_bytes),
        cmocka_unit_test(what_cannot_be_packed_is_named),
        cmocka_unit_test(any_allocation_can_fail_and_any_report_can_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
