// The colliders of the OMI and KHR physics extensions: as imported, and through steps, artifacts and the glTF writer.
#include "ingot/gltf.h"
#include "support/document.h"
#include "support/hosts.h"
#include "support/processing.h"

#define OMI(members) "'extensions':{'OMI_physics_body':{" members "}}"
#define KHR(members) "'extensions':{'KHR_physics_rigid_bodies':{" members "}}"
#define OMI_SHAPE(index) "{" OMI("'collider':{'shape':" #index "}") "}"
#define KHR_GEOMETRY(members) "{" KHR("'collider':{'geometry':{" members "}}") "}"

// There are three meshes of one triangle. Both families list `shapes`, and are required.
static test_bytes physics_file(const char *shapes, const char *nodes, const char *roots) {
    static const char *const names =
        "['OMI_physics_shape','OMI_physics_body','KHR_implicit_shapes','KHR_physics_rigid_bodies']";
    test_bytes json = {0};
    append_json(&json, "'extensionsUsed':%s,'extensionsRequired':%s,'meshes':[", names, names);
    for (int i = 0; i < 3; i++)
        append_json(&json, "%s{'name':'%d','primitives':[{'attributes':{'POSITION':0}}]}", i ? "," : "", i);
    append_json(&json, "],'extensions':{'OMI_physics_shape':{'shapes':[%s]},'KHR_implicit_shapes':{'shapes':[%s]}},",
                shapes, shapes);
    append_json(&json, "'nodes':[%s],'scenes':[{'nodes':[%s]}]", nodes, roots);
    test_document doc = one_triangle();
    test_bytes file = finish_document(&doc, json.data);
    free(json.data);
    return file;
}

static const ingot_model *load_physics(const char *shapes, const char *nodes, const char *roots) {
    test_bytes file = physics_file(shapes, nodes, roots);
    const ingot_model *model = load_memory(file.data, file.size, NULL);
    free(file.data);
    return model;
}

static void check_round(const ingot_collider *collider, ingot_shape_type type, double radius, double half_height,
                        double taper) {
    assert_int_equal(collider->type, type);
    assert_floats(&collider->radius, 0, radius, half_height);
    assert_near(collider->taper, taper, 0);
    assert_int_equal(collider->axis, type != INGOT_SHAPE_SPHERE);
    assert_int_equal(collider->shape, type == INGOT_SHAPE_SPHERE ? INGOT_COLLIDER_SPHERE : INGOT_COLLIDER_CAPSULE);
}

// clang-format off
static const ingot_model *load_default_shapes(void) {
    return load_physics("{'type':'box'},{'type':'sphere'},{'type':'capsule'},{'type':'cylinder','cylinder':{}}",
        OMI_SHAPE(0) "," OMI_SHAPE(1) "," OMI_SHAPE(2) "," OMI_SHAPE(3) ","
        KHR_GEOMETRY("'shape':0") "," KHR_GEOMETRY("'shape':1") ","
        KHR_GEOMETRY("'shape':2") "," KHR_GEOMETRY("'shape':3"), "0");
}

// Shapes 2 and 3 are as Godot writes and reads them.
static const ingot_model *load_sized_shapes(void) {
    return load_physics(
        "{'type':'box','name':'Crate','box':{'size':[2,4,6],'extras':{'kept':1}}},"
        "{'type':'cylinder','cylinder':{'height':3,'radiusBottom':2,'radiusTop':0}},"
        "{'type':'capsule','capsule':{'height':5,'radius':1}},{'type':'sphere','radius':8},"
        "{'type':'capsule','capsule':{'height':5,'radiusBottom':1,'radiusTop':1.5}}",
        OMI_SHAPE(0) "," KHR_GEOMETRY("'shape':1") "," OMI_SHAPE(2) "," OMI_SHAPE(3) "," OMI_SHAPE(4) ","
        "{'extras':{'collider':'box','a':1}},{'extras':{'collider_size':3,'collider':'sphere'}}", "0,1,2,3,4,5,6");
}

// Nodes 4 and 5, which are in no scene, give their meshes to node 2.
static const ingot_model *load_mesh_shapes(void) {
    return load_physics("{'type':'trimesh','trimesh':{'mesh':1}},{'type':'convex','convex':{'mesh':0}}",
        "{'mesh':0," OMI("'collider':{'shape':0},'trigger':{'shape':1}") "},"
        "{'mesh':0,'scale':[2,2,2]," KHR("'trigger':{'geometry':{'node':1,'convexHull':true}}") "},"
        KHR_GEOMETRY("'node':4") "," KHR_GEOMETRY("'mesh':1,'convexHull':true") ","
        "{'mesh':1,'translation':[9,9,9],'children':[5]},{'mesh':0,'translation':[1,2,3]}", "0,1,2,3");
}

static const ingot_model *load_groups(void) {
    return load_physics("{'type':'box'}",
        "{'children':[1]," OMI("'motion':{'type':'static'},'trigger':{'nodes':[1]},'collider':{'shape':-1}") "},"
        "{'extras':{'navmesh':true}," OMI("'trigger':{'shape':0}") "},"
        "{'children':[3]," KHR("'trigger':{'nodes':[3]}") "},{" KHR("'trigger':{'geometry':{'shape':0}}") "},"
        "{'mesh':0,'extras':{'collider':'mesh'}}", "0,2,4");
}
// clang-format on

TEST(each_family_has_its_own_defaults) {
    const ingot_model *model = load_default_shapes();
    assert_true(model->collider_count == 8 && model->report.warning_count == 0);
    const ingot_collider *omi = model->colliders, *khr = omi + 4;
    assert_floats(&omi[0].center, 0, 0, 0, 0, 0.5, 0.5, 0.5);
    check_round(&omi[1], INGOT_SHAPE_SPHERE, 0.5, 0, 0);
    check_round(&omi[2], INGOT_SHAPE_CAPSULE, 0.5, 0.5, 0);
    check_round(&omi[3], INGOT_SHAPE_CYLINDER, 0.5, 1, 0);
    assert_floats(&khr[0].half_extents, 0, 0.5, 0.5, 0.5);
    check_round(&khr[1], INGOT_SHAPE_SPHERE, 0.5, 0, 0);
    check_round(&khr[2], INGOT_SHAPE_CAPSULE, 0.25, 0.25, 0);
    check_round(&khr[3], INGOT_SHAPE_CYLINDER, 0.25, 0.25, 0);
    ingot_free(model);
}

TEST(sizes_are_read_in_every_form_and_follow_the_space) {
    const ingot_model *model = load_sized_shapes();
    assert_floats(&model->colliders[0].half_extents, 0, 1, 2, 3);
    check_round(&model->colliders[1], INGOT_SHAPE_CYLINDER, 2, 1.5, -2);
    check_round(&model->colliders[2], INGOT_SHAPE_CAPSULE, 1, 1.5, 0);
    check_round(&model->colliders[3], INGOT_SHAPE_SPHERE, 8, 0, 0);
    check_round(&model->colliders[4], INGOT_SHAPE_CAPSULE, 1.5, 2.5, 0.5);

    ingot_space space = {.unit_scale = 10};
    assert_true(ingot_space_parse_axes(&space, "-y,z,x"));
    model = replace_model(model, (ingot_process_options){.space = &space});
    assert_floats(&model->colliders[0].half_extents, 0, 20, 30, 10);
    const ingot_collider *cone = &model->colliders[1];
    assert_true(cone->axis == 0 && cone->radius == 20 && cone->half_height == 15 && cone->taper == 20);
    ingot_free(model);
}

TEST(a_group_has_no_shape_and_extras_keep_their_place) {
    const ingot_model *model = load_groups();
    assert_true(model->collider_count == 4 && model->report.warning_count == 0);
    for (uint32_t i = 0; i < 4; i++) {
        assert_int_equal(model->colliders[i].node, ((uint32_t[]){1, 1, 3, 4})[i]);
        assert_int_equal(model->colliders[i].trigger, i == 1 || i == 2);
    }
    assert_contains(model->nodes[0].extensions, "\"motion\"");
    ingot_free(model);
}

TEST(meshes_come_by_index_or_from_nodes) {
    const ingot_model *source = load_mesh_shapes();
    assert_true(source->report.warning_count == 0 && source->instance_count == 2);
    const ingot_model *model = reopen_as_artifact(source);
    ingot_free(source);
    static const struct {
        uint32_t node, mesh;
        ingot_shape_type type;
        ingot_collider_shape shape;
    } expected[] = {{0, 1, INGOT_SHAPE_MESH, INGOT_COLLIDER_NONE},   {0, 0, INGOT_SHAPE_CONVEX, INGOT_COLLIDER_MESH},
                    {1, 0, INGOT_SHAPE_CONVEX, INGOT_COLLIDER_MESH}, {2, 1, INGOT_SHAPE_MESH, INGOT_COLLIDER_NONE},
                    {2, 0, INGOT_SHAPE_MESH, INGOT_COLLIDER_NONE},   {3, 1, INGOT_SHAPE_CONVEX, INGOT_COLLIDER_NONE}};
    assert_int_equal(model->collider_count, COUNT_OF(expected));
    for (uint32_t i = 0; i < COUNT_OF(expected); i++) {
        const ingot_collider *each = &model->colliders[i];
        assert_true(each->node == expected[i].node && each->mesh == expected[i].mesh);
        assert_true(each->type == expected[i].type && each->shape == expected[i].shape);
        double moved = i == 4;
        assert_floats(&each->mesh_matrix, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, moved, 2 * moved, 3 * moved, 1);
    }
    ingot_space space = {0};
    assert_true(ingot_space_parse_engine(&space, "unreal"));
    model = replace_model(model, (ingot_process_options){.space = &space});
    assert_floats(&model->colliders[4].mesh_matrix.m[12], 0, 100, 300, 200);
    ingot_free(model);
}

TEST(a_mesh_that_is_only_a_shape_is_not_placed) {
    const ingot_model *model = load_physics("{'type':'trimesh','trimesh':{'mesh':0}}",
                                            OMI_SHAPE(0) "," KHR_GEOMETRY("'node':2") ",{'mesh':2}", "0,1");
    for (int pass = 0; pass < 2; pass++) {
        assert_true(model->mesh_count == 3 && model->instance_count == 1 && model->instances[0].mesh == 1);
        model = replace_model(model, (ingot_process_options){.prune = true});
    }
    ingot_free(model);
}

TEST(pruning_keeps_what_colliders_use_and_nothing_for_their_sizes) {
    const ingot_model *model = replace_model(load_mesh_shapes(), (ingot_process_options){.prune = true});
    assert_true(model->mesh_count == 2 && model->node_count == 6 && model->collider_count == 6);
    assert_int_equal(model->report.warning_count, 0);
    ingot_free(model);

    model = load_physics("{'type':'box','box':{'size':[1,2,2]}}",
                         "{'mesh':0," OMI("'collider':{'shape':0}") "},{'mesh':2}", "0");
    model = replace_model(model, (ingot_process_options){.prune = true});
    assert_true(model->mesh_count == 1 && model->node_count == 1 && model->report.warning_count == 0);
    ingot_free(model);
}

TEST(what_cannot_be_read_is_reported_by_place_and_cause) {
    static const char *const cases[][4] = {
        {"", OMI_SHAPE(0), "collider-invalid", "no such shape"},
        {"{'type':'box'}", OMI_SHAPE(0.5), "collider-invalid", "is 0.5"},
        {"{'type':'box','box':{'size':[1,2]}}", OMI_SHAPE(0), "collider-invalid", "\"size\""},
        {"{'type':'box','box':7}", OMI_SHAPE(0), "collider-invalid", "\"box\""},
        {"{'type':'sphere','sphere':{'radius':-1}}", OMI_SHAPE(0), "collider-invalid", "\"radius\""},
        {"{'type':'capsule','capsule':{'height':1e99}}", OMI_SHAPE(0), "collider-invalid", "\"height\""},
        {"{'type':'convex','convex':{'mesh':3}}", OMI_SHAPE(0), "collider-invalid", "\"mesh\""},
        {"7", OMI_SHAPE(0), "collider-invalid", "\"type\""},
        {"", "{" OMI("'trigger':0") "}", "collider-invalid", "must be an object"},
        {"", KHR_GEOMETRY("'node':1"), "collider-invalid", "no such node"},
        {"", KHR_GEOMETRY("'node':0"), "collider-invalid", "no geometry"},
        {"", KHR_GEOMETRY("'mesh':3"), "collider-invalid", "no mesh"},
        {"", KHR_GEOMETRY("'mesh':0,'convexHull':1"), "collider-invalid", "true or false"},
        {"{'type':'plane'}", KHR_GEOMETRY("'shape':0"), "collider-unknown", "\"plane\""},
        {"", "{" KHR("'collider':{'shape':0}") "}", "collider-unknown", "\"geometry\""},
        {"{'type':'box'}", "{'extensions':{'OMI_physics_shape':{'shape':0}}}", "collider-unknown", "OMI_physics_body"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ingot_model *model = load_physics(cases[i][0], cases[i][1], "0");
        const ingot_report_entry *entry = assert_reported(model, cases[i][2]);
        assert_contains(entry->subject, "/nodes/0/extensions/");
        assert_contains(entry->message, cases[i][3]);
        assert_int_equal(model->collider_count, 0);
        ingot_free(model);
    }
    const ingot_model *model =
        load_physics("", KHR_GEOMETRY("'node':1,'convexHull':true") ",{'mesh':0,'children':[2]},{'mesh':1}", "0");
    assert_reported(model, "collider-approximated");
    ingot_free(model);
}

TEST(nodes_that_give_geometry_count_against_a_limit) {
    test_bytes file = physics_file(
        "", KHR_GEOMETRY("'node':2") "," KHR_GEOMETRY("'node':2") ",{'mesh':0,'children':[3,4]},{},{}", "0,1");
    ingot_error error;
    assert_null(try_load_memory(file.data, file.size, &(ingot_load_options){.limits.primitive_instances = 5}, &error));
    assert_error_at(error, INGOT_ERROR_LIMIT, "/nodes/1/extensions/KHR_physics_rigid_bodies", "primitive");
    free(file.data);
}

// Frees the source. `warning` is the only one that the writer may give, or NULL.
static void check_written_colliders(const ingot_model *source, float unit_scale, const char *warning) {
    source = replace_model(source, (ingot_process_options){.space = &(ingot_space){.unit_scale = unit_scale}});
    ingot_space turned = source->space;
    assert_true(ingot_space_parse_axes(&turned, "z,-y,x"));
    const ingot_model *converted = process_model(source, (ingot_process_options){.space = &turned});
    const ingot_gltf *gltf = ingot_gltf_convert(converted, "a.glb", NULL, NULL);
    assert_int_equal(gltf->report.warning_count, warning != NULL);
    if (warning) assert_string_equal(gltf->report.entries[0].code, warning);
    test_bytes file = {0};
    assert_true(ingot_gltf_write(gltf, 0, sink_into(&file), NULL));
    const ingot_model *model = load_memory(file.data, file.size, &(ingot_load_options){.strict = true});

    assert_true(model->collider_count == source->collider_count && model->instance_count == source->instance_count);
    for (uint32_t i = 0; i < source->collider_count; i++) {
        const ingot_collider *a = &model->colliders[i], *b = &source->colliders[i];
        assert_true(a->node == b->node && a->type == b->type && a->mesh == b->mesh && a->trigger == b->trigger);
        assert_true(a->radius == b->radius && a->half_height == b->half_height && a->taper == b->taper);
        assert_vec3_near(a->half_extents, b->half_extents, 0);
        for (size_t k = 0; k < 16; k++) assert_near(a->mesh_matrix.m[k], b->mesh_matrix.m[k], 0);
    }
    if (strstr(source->extensions, "Crate"))
        assert_true(strstr(model->extensions, "Crate") && strstr(model->extensions, "kept"));
    free(file.data);
    ingot_gltf_free(gltf);
    ingot_free(model);
    ingot_free(converted);
    ingot_free(source);
}

TEST(a_written_file_has_the_same_colliders_in_any_unit) {
    for (int scale = 1; scale <= 4; scale *= 4) {
        check_written_colliders(load_default_shapes(), (float)scale, NULL);
        check_written_colliders(load_sized_shapes(), (float)scale, NULL);
        check_written_colliders(load_mesh_shapes(), (float)scale, NULL);
        check_written_colliders(load_groups(), (float)scale, NULL);
        check_written_colliders(load_physics("", "{'mesh':0," KHR("'motion':{'centerOfMass':[0,1,0]}") "}", "0"),
                                (float)scale, scale == 1 ? NULL : "physics-not-scaled");
    }
}

TEST(each_failed_allocation_is_an_error_that_leaks_nothing) {
    test_bytes file =
        physics_file("{'type':'box'}",
                     OMI_SHAPE(0) "," KHR_GEOMETRY("'node':2") ",{'children':[3],'extras':{'collider':'convex'}},"
                                                               "{'mesh':0},{'extras':{'collider':'box'}}",
                     "0,1,4");
    bool is_written = false;
    for (uint64_t granted = 0; !is_written; granted++) {
        call_counter memory = {0};
        fail_call_after(&memory, granted);
        ingot_host host = {.allocator = counting_allocator(&memory)};
        ingot_error error;
        const ingot_model *model =
            try_load_memory(file.data, file.size, &(ingot_load_options){.host = host, .space.unit_scale = 2}, &error);
        if (model) assert_int_equal(model->collider_count, 4);
        const ingot_gltf *gltf =
            model ? ingot_gltf_convert(model, "a.glb", &(ingot_gltf_options){.host = host}, &error) : NULL;
        is_written = gltf != NULL;
        if (!gltf) assert_int_equal(error.code, INGOT_ERROR_MEMORY);
        ingot_gltf_free(gltf);
        ingot_free(model);
        assert_int_equal(memory.held, 0);
    }
    free(file.data);
}

#if INGOT_HAVE_MESHOPT
// MSFT_lod stands in for a whole subtree, so the writer would otherwise move the parent's mesh to a child of its own.
TEST(levels_of_detail_do_not_take_a_mesh_from_its_collider) {
    enum {
        SIDE = 16
    };
    ingot_vec3 points[SIDE * SIDE];
    uint16_t corners[6 * (SIDE - 1) * (SIDE - 1)], *next = corners;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE, row = i / SIDE;
        points[i] = (ingot_vec3){(float)column, (float)row, 0};
        if (column == SIDE - 1 || row == SIDE - 1) continue;
        const int quad[] = {0, 1, SIDE, SIDE, 1, SIDE + 1};
        for (size_t k = 0; k < COUNT_OF(quad); k++) *next++ = (uint16_t)(i + quad[k]);
    }
    test_document doc = {0};
    add_accessor(&doc, "VEC3", INGOT_FLOAT, points, sizeof points, "");
    add_accessor(&doc, "SCALAR", INGOT_UINT16, corners, sizeof corners, "");
    const ingot_model *model = load_document(
        &doc,
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],"
        "'nodes':[{'mesh':0,'children':[1],'extras':{'collider':'mesh','collision_only':true}},{'mesh':0}]",
        NULL);
    check_written_colliders(replace_model(model, (ingot_process_options){.lod_count = 1}), 1, "lods-dropped");
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_family_has_its_own_defaults),
        cmocka_unit_test(sizes_are_read_in_every_form_and_follow_the_space),
        cmocka_unit_test(a_group_has_no_shape_and_extras_keep_their_place),
        cmocka_unit_test(meshes_come_by_index_or_from_nodes),
        cmocka_unit_test(a_mesh_that_is_only_a_shape_is_not_placed),
        cmocka_unit_test(pruning_keeps_what_colliders_use_and_nothing_for_their_sizes),
        cmocka_unit_test(what_cannot_be_read_is_reported_by_place_and_cause),
        cmocka_unit_test(nodes_that_give_geometry_count_against_a_limit),
        cmocka_unit_test(a_written_file_has_the_same_colliders_in_any_unit),
        cmocka_unit_test(each_failed_allocation_is_an_error_that_leaks_nothing),
#if INGOT_HAVE_MESHOPT
        cmocka_unit_test(levels_of_detail_do_not_take_a_mesh_from_its_collider),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
