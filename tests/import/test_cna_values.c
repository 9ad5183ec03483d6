// Accessors, materials, cameras and skins against the values that come with CNA's conformance fixtures.
#include <math.h>

#include "ingot/extras.h"
#include "support/document.h"

#define FIXTURES CORPUS "cna/"

typedef struct comparison {
    const ingot_model *model;
    const char *path;
    size_t accessors, materials, cameras, joints;
} comparison;

static uint32_t index_in(ingot_json object, const char *key) {
    int64_t index = INGOT_NONE;
    (void)ingot_json_read_integer(ingot_json_member(object, key), &index);
    return (uint32_t)index;
}

static void compare_number(const comparison *state, float actual, ingot_json number, const char *key) {
    double expected = 0;
    assert_true(ingot_json_read_double(number, &expected));
    if (!(fabs((double)actual - expected) <= 1e-5 * fmax(1, fabs(expected))))
        fail_msg("%s: %s has %g, not %g", state->path, key, (double)actual, expected);
}

// A number or an array of them, if the fixture states it.
static void compare(const comparison *state, const void *actual, ingot_json object, const char *key) {
    const float *values = actual;
    ingot_json expected = ingot_json_member(object, key);
    if (expected.type == INGOT_JSON_NUMBER) compare_number(state, *values, expected, key);
    for (ingot_json_iterator each = ingot_json_iterate(expected); ingot_json_next(&each);)
        compare_number(state, values[each.index], each.value, key);
}

static void compare_accessor(comparison *state, ingot_json expected) {
    // Draco reorders and rounds.
    if (ingot_json_member(expected, "encodedWith").type == INGOT_JSON_STRING) return;
    assert_true(index_in(expected, "index") < state->model->accessor_count);
    const ingot_accessor *accessor = &state->model->accessors[index_in(expected, "index")];
    size_t count = (size_t)accessor->count * accessor->component_count;
    assert_int_equal(count, ingot_json_count(ingot_json_member(expected, "values")));
    assert_int_equal(accessor->component_type, index_in(expected, "componentType"));
    float *values = malloc(count * sizeof *values);
    if (!values) abort();
    ingot_accessor_read_floats(values, accessor);
    compare(state, values, expected, "values");
    free(values);
    state->accessors++;
}

static void compare_material(comparison *state, ingot_json primitive) {
    ingot_json expected = ingot_json_member(primitive, "material");
    if (expected.type != INGOT_JSON_OBJECT) return;
    uint32_t index = index_in(expected, "index");
    const ingot_material *material =
        &state->model->materials[index == INGOT_NONE ? state->model->default_material : index];
    // CNA has a conversion of its own.
    if (material->features & INGOT_FEATURE_SPECULAR_GLOSSINESS) return;
    compare(state, &material->base_color, expected, "baseColorFactor");
    compare(state, &material->metallic, expected, "metallicFactor");
    compare(state, &material->roughness, expected, "roughnessFactor");
    compare(state, &material->emissive, expected, "emissiveFactor");
    compare(state, &material->emissive_strength, expected, "emissiveStrength");
    compare(state, &material->alpha_cutoff, expected, "alphaCutoff");
    compare(state, &material->normal_scale, expected, "normalScale");
    compare(state, &material->occlusion_strength, expected, "occlusionStrength");
    compare(state, &material->ior, expected, "ior");
    compare(state, &material->specular, expected, "specularFactor");
    compare(state, &material->specular_color, expected, "specularColorFactor");
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    assert_true(ingot_json_string_equals(ingot_json_member(expected, "alphaMode"), modes[material->alpha_mode]));
    static const char *const flags[] = {"hasBaseColorTexture", "hasMetallicRoughnessTexture", "hasNormalTexture",
                                        "hasOcclusionTexture", "hasEmissiveTexture",          "doubleSided"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        bool flag = false;
        assert_true(ingot_json_read_bool(ingot_json_member(expected, flags[i]), &flag));
        bool actual = i < 5 ? ingot_material_slot(material, (ingot_texture_role)i) != NULL : material->double_sided;
        if (flag != actual) fail_msg("%s: %s", state->path, flags[i]);
    }
    state->materials++;
}

static void compare_camera(comparison *state, ingot_json expected) {
    const ingot_node *node = &state->model->nodes[state->model->node_from_source[index_in(expected, "node")]];
    assert_int_equal(node->camera, index_in(expected, "camera"));
    const ingot_camera *camera = &state->model->cameras[node->camera];
    compare(state, &node->world, expected, "worldTransformColumnMajor");
    compare(state, &camera->yfov, expected, "fieldOfView");
    compare(state, &camera->znear, expected, "nearPlaneDistance");
    compare(state, &camera->zfar, expected, "farPlaneDistance");
    if (camera->aspect_ratio != 0) compare(state, &camera->aspect_ratio, expected, "aspectRatio");
    state->cameras++;
}

static void compare_joint(comparison *state, ingot_json expected) {
    const ingot_skin *skin = state->model->skins;
    uint32_t joint = index_in(expected, "joint");
    const ingot_node *node = &state->model->nodes[skin->joints[joint]];
    assert_int_equal(node->source_index, index_in(expected, "node"));
    compare(state, &node->world, expected, "jointGlobalColumnMajor");
    compare(state, &skin->inverse_binds[joint], expected, "inverseBindMatrixColumnMajor");
    state->joints++;
}

static void compare_fixture(comparison *state, const char *name) {
    static const struct {
        const char *pointer;
        void (*compare)(comparison *state, ingot_json expected);
    } lists[] = {{"/l2/accessors", compare_accessor},
                 {"/l3/primitives", compare_material},
                 {"/l4/cameras/entries", compare_camera},
                 {"/l4/skin/joints", compare_joint}};
    char path[1024];
    (void)snprintf(path, sizeof path, FIXTURES "%s.expected.json", name);
    test_bytes expected = read_whole_file(path);
    // The manifest also lists fixtures that are not there.
    bool can_load = expected.data && (INGOT_HAVE_DRACO || !strstr(expected.data, "KHR_draco_mesh_compression"));
    for (int is_glb = 0; can_load && is_glb < 2; is_glb++) {
        (void)snprintf(path, sizeof path, FIXTURES "%s.%s", name, is_glb ? "glb" : "gltf");
        state->path = path;
        state->model = load_file(path, &(ingot_load_options){.keep_accessors = true});
        for (size_t i = 0; i < COUNT_OF(lists); i++) {
            ingot_json_iterator each = ingot_json_iterate(ingot_extras_find(expected.data, lists[i].pointer));
            while (ingot_json_next(&each)) lists[i].compare(state, each.value);
        }
        ingot_free(state->model);
    }
    state->path = NULL;
    free(expected.data);
}

TEST(every_fixture_has_its_values) {
    test_bytes manifest = read_whole_file(FIXTURES "manifest.json");
    assert_non_null(manifest.data);
    comparison all = {0};
    for (ingot_json_iterator each = ingot_json_iterate(ingot_extras_find(manifest.data, "/assets"));
         ingot_json_next(&each);) {
        char name[128];
        assert_true(ingot_json_read_string(ingot_json_member(each.value, "id"), name, sizeof name));
        compare_fixture(&all, name);
    }
    free(manifest.data);
    print_message("%zu accessors, %zu materials, %zu cameras, %zu joints\n", all.accessors, all.materials, all.cameras,
                  all.joints);
    assert_true(all.accessors > 1000 && all.materials > 50 && all.cameras == 10 && all.joints == 38);
}

int main(void) {
    require_corpus("cna");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_fixture_has_its_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
