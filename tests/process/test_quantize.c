// The step `quantize` for vertices: its errors are within the bits and as reported, and its values have compact forms.
#include "base/vector.h"
#include "codec/exact_form.h"
#include "support/processing.h"
#include "support/rig.h"

#define QUANTIZE ((ingot_process_options){.quantize = true})

static const ingot_report_entry *find_rounding(const ingot_model *model, const char *name) {
    for (uint32_t i = 0; i < model->report.entry_count; i++) {
        const ingot_report_entry *entry = &model->report.entries[i];
        if (strcmp(entry->code, "attributes-quantized") == 0 && strcmp(entry->details[0], name) == 0) return entry;
    }
    fail_msg("%s is not reported", name);
    return &model->report.entries[0];
}

static bool has_form(const void *values, uint32_t count, uint32_t width, uint32_t form) {
    job_root root;
    job *work = ingot__job_start(&root, NULL, NULL);
    stored_array stored;
    assert_true(ingot__find_exact_form(work, &stored, values, count, width, form));
    ingot__job_finish(work);
    return stored.data != values;
}

static double largest_move(const ingot_vec3 *before, const ingot_vec3 *after, uint32_t count) {
    double worst = 0;
    for (uint32_t i = 0; i < count; i++) {
        double move = vec3_length(vec3_subtract(before[i], after[i]));
        worst = MAX(worst, move);  // gcc 12 for aarch64 crashes on fmax() here.
    }
    return worst;
}

TEST(every_attribute_gets_a_compact_form) {
    const ingot_model *source = load_rig((rig_recipe){3, 24, 2, false, false}, NULL);
    const ingot_model *model = process_model(source, QUANTIZE);
    double worst_normal = 0;
    for (uint32_t p = 0; p < model->primitive_count; p++) {
        const ingot_primitive *old = &source->primitives[p], *now = &model->primitives[p];
        uint32_t count = now->vertex_count;
        assert_false(has_form(old->normals, count, 3, FORM_OCTAHEDRAL));
        assert_true(has_form(now->normals, count, 3, FORM_OCTAHEDRAL));
        assert_true(has_form(now->positions, count, 3, FORM_EXPONENTIAL));
        assert_true(!now->tangents || has_form(now->tangents, count, 4, FORM_OCTAHEDRAL));
        worst_normal = fmax(worst_normal, largest_move(old->normals, now->normals, count));
        ingot_box bounds = EMPTY_BOX;
        for (uint32_t i = 0; i < now->index_count; i++)
            bounds = box_with_point(bounds, now->positions[now->indices[i]]);
        assert_memory_equal(&bounds, &now->bounds, sizeof bounds);
        for (uint32_t s = 0; s < now->influence_set_count; s++)
            assert_true(has_form(now->influence_sets[s].weights, count, 4, FORM_UNORM8));
        for (uint32_t v = 0; now->influence_set_count > 0 && v < count; v++) {
            double sum = 0;
            for (uint32_t k = 0; k < 4 * now->influence_set_count; k++) {
                float weight = ((const float *)&now->influence_sets[k / 4].weights[v])[k % 4];
                assert_near(weight, ((const float *)&old->influence_sets[k / 4].weights[v])[k % 4], 1.001 / 255);
                sum += weight;
            }
            assert_near(sum, 1, 1e-6);
        }
    }
    assert_near(worst_normal, 0.01, 0.01);
    assert_true(find_rounding(model, "NORMAL")->worst >= worst_normal - 1e-7);
    ingot_free(source);
    ingot_free(model);
}

// Mesh 0 is 1 long and mesh 1 a tenth of that. Mesh 2 is tiny, but its node makes it as large as the first.
static const ingot_model *load_three_sizes(void) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0.0123456F, 0.1F, 0);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 0.1F, 0, 0, 0.0123456F, 0.1F, 0);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 0x1p-10F, 0, 0, 0.0123456F * 0x1p-10F, 0.1F * 0x1p-10F, 0);
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1e-5F, 0, 0, 0, 1e-5F, 0);
    ADD_FLOATS(&doc, "VEC2", 0, 0, 100.123F, 0, 0.3F, 0.7F);
    return load_valid(&doc,
                      "'scenes':[{'nodes':[0,1,2,3]}],"
                      "'nodes':[{'mesh':0},{'mesh':1},{'mesh':2,'scale':[1024,1024,1024]},{'mesh':3}],"
                      "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':4}}]},"
                      "{'primitives':[{'attributes':{'POSITION':1}}]},{'primitives':[{'attributes':{'POSITION':2}}]},"
                      "{'primitives':[{'attributes':{'POSITION':3}}]}]");
}

TEST(meshes_that_meet_share_a_grid_and_tiny_ones_survive) {
    const ingot_model *source = load_three_sizes(), *model = process_model(source, QUANTIZE);
    const ingot_primitive *primitives = model->primitives;
    assert_floats(&primitives[0].positions[2], 0, 202 / 16384.0, 1638 / 16384.0, 0);
    assert_vec3_near(primitives[1].positions[2], primitives[0].positions[2], 0);
    assert_vec3_near(vec3_scale(primitives[2].positions[2], 1024), primitives[0].positions[2], 0);
    assert_near(primitives[3].positions[1].x, 1e-5, 1e-8);
    assert_near(primitives[0].uvs[1].x, 410104 / 4096.0, 0);
    assert_near(find_rounding(model, "POSITION")->worst,
                largest_move(source->primitives[0].positions, primitives[0].positions, 3), 1e-9);
    ingot_free(source);
    ingot_free(model);
}

TEST(the_bits_can_be_chosen) {
    const ingot_model *source = load_three_sizes();
    ingot_error error;
    assert_null(ingot_process(source, &(ingot_process_options){.quantize = true, .uv_bits = 17}, &error));
    assert_error(error, INGOT_ERROR_ARGUMENT, "from 4 to 16");
    const ingot_model *model =
        replace_model(source, (ingot_process_options){.quantize = true, .position_bits = 6, .uv_bits = 4});
    assert_floats(&model->primitives[0].positions[2], 0, 1 / 64.0, 6 / 64.0, 0);
    assert_floats(&model->primitives[0].uvs[2], 0, 5 / 16.0, 11 / 16.0);
    ingot_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_attribute_gets_a_compact_form),
        cmocka_unit_test(meshes_that_meet_share_a_grid_and_tiny_ones_survive),
        cmocka_unit_test(the_bits_can_be_chosen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
