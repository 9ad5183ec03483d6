// Breaks each promise in turn. An artifact of the broken model must be refused for the same reason.
#include <math.h>

#include "artifact_testing.h"
#include "model/builder.h"
#include "model/validate/array_rules.h"

static void check_refusal(const ingot_model *model, const char *location, const char *fault) {
    job_root root;
    ingot_error error;
    job *work = ingot__job_start(&root, NULL, &error);
    assert_false(ingot__check_invariants(work, model));
    ingot__job_finish(work);
    assert_string_equal(error.location, location);
    assert_contains(error.message, fault);

    test_bytes bytes = write_artifact(model);
    assert_null(try_load_memory(bytes.data, bytes.size, NULL, &error));
    assert_int_equal(error.code, INGOT_ERROR_INVALID);
    free(bytes.data);
}

#define BREAK(type, member, value, location, fault) \
    do {                                            \
        type *target = WRITABLE(type, &(member));   \
        type old = *target;                         \
        *target = value;                            \
        check_refusal(model, location, fault);      \
        *target = old;                              \
    } while (0)
#define FIRST "/meshes/0/primitives/0"

static int load(void **state) {
    *state = WRITABLE(ingot_model, load_everything());
    return 0;
}

static int unload(void **state) {
    ingot_free(*state);
    return 0;
}

TEST(of_scenes) {
    const ingot_model *model = *state;
    const ingot_scene *scene = &model->scenes[0];
    assert_true(scene->root_count > 1 && model->nodes[1].parent == 0);
    BREAK(uint32_t, scene->roots[1], scene->roots[0], "/scenes/0/roots", "listed twice");
    BREAK(uint32_t, scene->roots[1], 1, "/scenes/0/roots", "has a parent");
}

TEST(of_kept_accessors) {
    ingot_model *model = *state, original = *model;
    ingot_accessor accessor = {FLOATS(1, 2, 3, 4, 5, 6, 7, 8), 1, 8, INGOT_FLOAT, false};
    model->accessors = &accessor;
    model->accessor_count = 1;
    check_refusal(model, "/accessors/0", "no type");
    *model = original;
}

TEST(extras_and_extensions_must_be_json) {
    ingot_model *model = *state;
    const char **texts[] = {&model->extras, &model->asset.extensions, &WRITABLE(ingot_node, model->nodes)[2].extras};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *old = *texts[i];
        *texts[i] = i == 0 ? "{" : "1,\"scene\":9";
        test_bytes bytes = write_artifact(model);
        *texts[i] = old;
        ingot_error error;
        assert_null(try_load_memory(bytes.data, bytes.size, NULL, &error));
        assert_error(error, INGOT_ERROR_INVALID, "not JSON");
        free(bytes.data);
    }
}

TEST(of_nodes_and_instances) {
    const ingot_model *model = *state;
    BREAK(ingot_axis, model->space.x, model->space.y, "", "an axis twice");
    BREAK(float, model->space.unit_scale, 0, "", "not positive");
    BREAK(float, model->nodes[1].world.m[13], INFINITY, "/nodes/1/world", "not finite");
    BREAK(float, model->nodes[1].transform.rotation.w, 2, "/nodes/1", "length 1");
    BREAK(uint32_t, model->nodes[1].camera, 1, "/nodes/1/camera", "out of range");
    BREAK(uint32_t, model->nodes[2].parent, 1, "/nodes/1", "depth-first");
    BREAK(uint32_t, model->nodes[0].subtree_end, 7, "/nodes/0", "depth-first");
    BREAK(uint32_t, model->node_from_source[0], 1, "/nodes/0", "node_from_source");
    BREAK(uint32_t, model->scenes[0].roots[3], 6, "/scenes/0/roots", "out of range");
    BREAK(uint32_t, model->scene, 1, "", "chosen scene");
    BREAK(uint32_t, model->instances[0].mesh, INGOT_NONE, "/instances/0/mesh", "out of range");
    BREAK(uint32_t, model->instances[0].copy, 2, "/instances/0", "no copy");
    BREAK(uint32_t, model->instances[1].skin, 0, "/instances/1", "group");
    BREAK(uint8_t, *(const uint8_t *)&model->nodes[0].in_scene, 2, "/nodes/0/in_scene", "flag");
    BREAK(uint32_t, model->groups[1].instance_count, 2, "", "partition");
    BREAK(uint32_t, model->colliders[0].axis, 3, "/colliders/0", "axis");
    BREAK(uint32_t, model->skins[0].joint_count, 1, "/nodes/3", "fewer joints");
    BREAK(uint32_t, model->report.warning_count, 0, "/entries/0", "warnings");
    const char *name = model->nodes[0].name;
    WRITABLE(ingot_node, model->nodes)->name = "\xff";
    check_refusal(model, "/nodes/0/name", "UTF-8");
    WRITABLE(ingot_node, model->nodes)->name = name;
}

TEST(of_primitives) {
    const ingot_model *model = *state;
    const ingot_primitive *primitive = model->primitives;
    BREAK(uint32_t, primitive->indices[5], 4, FIRST "/indices", "out of range");
    BREAK(uint32_t, primitive->index_count, 5, FIRST, "whole number");
    BREAK(ingot_topology, primitive->topology, (ingot_topology)0, FIRST "/topology", "enumeration");
    BREAK(float, primitive->colors[3].w, NAN, FIRST "/attributes/5/data", "not finite");
    BREAK(float, primitive->normals[3].z, 0.9F, FIRST "/attributes/1/data", "length 1");
    BREAK(float, primitive->tangents[3].w, 0, FIRST "/attributes/2/data", "sign");
    BREAK(uint16_t, primitive->influence_sets[1].joints[15], 2, FIRST "/attributes/7/data", "out of range");
    BREAK(float, primitive->influence_sets[1].weights[3].y, 0.5F, FIRST "/influence_sets", "sum to 1");
    BREAK(float, primitive[1].influence_sets[0].weights[3].x, 0.5F, "/meshes/0/primitives/1/attributes/2/data",
          "sum to 1");
    BREAK(uint32_t, primitive->attributes[4].set, 0, FIRST, "out of order");
    BREAK(uint32_t, primitive->attributes[0].component_count, 2, FIRST, "format");
    BREAK(uint32_t, primitive->target_count, 1, FIRST, "as many morph targets");
    BREAK(uint32_t, primitive->targets[0].deltas[0].count, 3, FIRST, "does not fit");
    BREAK(uint32_t, primitive->targets[0].deltas[0].set, 1, FIRST, "no attribute");
    BREAK(uint32_t, primitive->targets[1].deltas[0].vertices[1], 4, FIRST, "does not fit");
    BREAK(uint32_t, primitive->targets[1].deltas[0].vertices[1], 1, FIRST "/targets/1/deltas/0/vertices", "ascend");
    BREAK(uint32_t, primitive->variant_mappings[1].variant, 0, FIRST, "ascend");
    BREAK(uint32_t, model->materials[0].slots[1].uv_set, 2, FIRST, "UV set");
    const ingot_vec3 *normals = primitive->normals;
    WRITABLE(ingot_primitive, primitive)->normals = primitive->positions;
    check_refusal(model, FIRST, "short cut");
    WRITABLE(ingot_primitive, primitive)->normals = normals;
}

TEST(of_materials_and_clips) {
    const ingot_model *model = *state;
    const ingot_channel *channels = model->clips[0].channels;
    BREAK(ingot_texture_role, model->materials[0].slots[1].role, INGOT_ROLE_BASE_COLOR, "/materials/0/slots/1",
          "ascend");
    BREAK(uint32_t, model->textures[0].image, INGOT_NONE, "/materials/0/slots/0", "differs");
    BREAK(size_t, model->images[0].size, 0, "/images/0", "no bytes");
    BREAK(float, channels[0].times[1], -1, "/clips/0/channels/0/times", "goes back");
    BREAK(uint32_t, channels[1].key_count, 1, "/clips/0/channels/1", "too few keys");
    BREAK(uint32_t, channels[0].component_count, 3, "/clips/0/channels/0", "do not fit");
    BREAK(uint32_t, channels[2].object, 0, "/clips/0/channels/2", "does not exist");
    BREAK(uint32_t, channels[3].element, 999, "/clips/0/channels/3", "does not exist");
    BREAK(ingot_channel, channels[1], channels[0], "/clips/0", "one target");
    BREAK(float, model->clips[0].start, 2, "/clips/0", "before it starts");
}

// Each kernel, in both forms, finds a fault wherever in the array it lies.
TEST(kernels_see_every_value) {
    enum {
        COUNT = 120
    };
    static const struct {
        array_rule rule;
        float pattern[4];
        size_t period;
        float bad;
    } cases[] = {{RULE_FINITE, {-3e38F}, 1, NAN},
                 {RULE_UNIT_VECTORS, {0, 0.6F, 0.8F}, 3, 0.3F},
                 {RULE_TANGENTS, {0, 0.6F, 0.8F, -1}, 4, 0.3F},
                 {RULE_WEIGHTS, {0.5F, 0.25F, 0.25F, 0}, 4, 0.1F},
                 {RULE_FRACTIONS, {0.5F}, 1, -0.001F},
                 {RULE_NEVER_DECREASING, {1}, 1, NAN}};
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    bool has_vectors = work->vectors;
    for (size_t form = 0; form < 2 * COUNT_OF(cases); form++) {
        size_t c = form / 2;
        work->vectors = form % 2 && has_vectors;
        float values[COUNT];
        array_check check = {.data = values, .spec = {COUNT, INGOT_FLOAT, cases[c].rule, 0}};
        for (size_t bad = 0; bad <= COUNT; bad++) {
            for (size_t i = 0; i < COUNT; i++)
                values[i] = i == bad ? cases[c].bad : cases[c].pattern[i % cases[c].period];
            bool kept =
                ingot__array_keeps_rule(work, &check, 0, 36) && ingot__array_keeps_rule(work, &check, 36, COUNT);
            assert_int_equal(kept, bad == COUNT);
        }
    }
    ingot__job_finish(&root.main);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(of_scenes),
                                       cmocka_unit_test(of_kept_accessors),
                                       cmocka_unit_test(extras_and_extensions_must_be_json),
                                       cmocka_unit_test(of_nodes_and_instances),
                                       cmocka_unit_test(of_primitives),
                                       cmocka_unit_test(of_materials_and_clips),
                                       cmocka_unit_test(kernels_see_every_value)};
    return cmocka_run_group_tests(tests, load, unload);
}
