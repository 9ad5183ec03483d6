// Holds the writer to the output of CNA's own converter, and round-trips the corpus of real files.
#include <stdio.h>
#include <stdlib.h>

#include "base/platform.h"
#include "base/vector.h"
#include "cnj/cnj_testing.h"
#include "ingot/extras.h"
#include "ingot/image.h"

typedef enum difference {
    SAME,
    FURTHER_WARNING,    // `what` is its code.
    FURTHER_KEYS,       // In the clip `what`, for a step or a cubic spline.
    PREFIX_UNCANCELLED  // In the skeleton `what`: the mesh's node is left out.
} difference;

// Every intended difference from the reference. docs/cnj.md lists the same.
static const struct {
    const char *name;
    difference kind;
    const char *what;
} differences[] = {
    {"camera-perspective", FURTHER_WARNING, "cameras-dropped"},
    {"mat-material-variants", FURTHER_WARNING, "unlit-state-dropped"},
    {"mat-unlit-vertex-color-alpha", FURTHER_WARNING, "unlit-state-dropped"},
    {"own-skinned-clips", FURTHER_KEYS, "model_Walk_cycle.cnj"},
    {"own-skinned-clips", FURTHER_KEYS, "model_Clip1.cnj"},
    {"own-skinned-clips", FURTHER_WARNING, "animation-curves-baked"},
    {"own-skinned-clips-half-scale", FURTHER_KEYS, "model_Walk_cycle.cnj"},
    {"own-skinned-clips-half-scale", FURTHER_KEYS, "model_Clip1.cnj"},
    {"own-skinned-clips-half-scale", FURTHER_WARNING, "animation-curves-baked"},
    {"skin-mesh-node-transform", PREFIX_UNCANCELLED, "model.skeleton.bin"},
};

typedef struct reference_case {
    const char *name;
    const ingot_cnj *cnj;
    const char *file;  // The one being compared.
    uint32_t file_count;
} reference_case;

static bool difference_seen[COUNT_OF(differences)];
static uint32_t case_count, mismatch_count;

static void differ(const reference_case *c, difference kind, const char *what, const char *where) {
    for (size_t i = 0; i < COUNT_OF(differences); i++) {
        if (strcmp(differences[i].name, c->name) != 0 || differences[i].kind != kind) continue;
        if (strcmp(differences[i].what, what) != 0) continue;
        difference_seen[i] = true;
        return;
    }
    print_error("%s: %s differs at %s (kind %d, %s)\n", c->name, c->file, where, kind, what);
    mismatch_count++;
}

static bool is_near(double a, double b) {
    return fabs(a - b) <= 1e-5 * MAX(fabs(b), 0.1);
}

static bool has_warning(ingot_json diagnostics, const char *code) {
    for (ingot_json_iterator each = ingot_json_iterate(diagnostics); ingot_json_next(&each);) {
        if (ingot_json_string_equals(ingot_json_member(each.value, "severity"), "Warning") &&
            ingot_json_string_equals(ingot_json_member(each.value, "code"), code)) {
            return true;
        }
    }
    return false;
}

static void find_warnings_not_in(const reference_case *c, ingot_json some, ingot_json others, difference kind) {
    for (ingot_json_iterator each = ingot_json_iterate(some); ingot_json_next(&each);) {
        char code[64];
        assert_true(ingot_json_read_string(ingot_json_member(each.value, "code"), code, sizeof code));
        if (has_warning(some, code) && !has_warning(others, code)) differ(c, kind, code, "diagnostics");
    }
}

static double time_of(ingot_json key) {
    double time = NAN;
    ingot_json_read_double(ingot_json_member(key, "time"), &time);
    return time;
}

// Members must come in the same order. Where there are further keys, the reference's must still be among them.
static void compare_json(const reference_case *c, ingot_json ours, ingot_json theirs, const char *key) {
    double a = 0, b = 0;
    if (strcmp(key, "diagnostics") == 0) {
        find_warnings_not_in(c, ours, theirs, FURTHER_WARNING);
        find_warnings_not_in(c, theirs, ours, SAME);
    } else if (ingot_json_read_double(ours, &a) && ingot_json_read_double(theirs, &b)) {
        if (!is_near(a, b)) differ(c, SAME, "", key);
    } else if (ours.type != theirs.type || ours.type < INGOT_JSON_ARRAY) {
        if (ours.size != theirs.size || memcmp(ours.text, theirs.text, ours.size) != 0) differ(c, SAME, "", key);
    } else {
        ingot_json_iterator x = ingot_json_iterate(ours), y = ingot_json_iterate(theirs);
        while (ingot_json_next(&x) + ingot_json_next(&y) > 0) {
            while (strcmp(key, "keys") == 0 && time_of(x.value) < time_of(y.value)) {
                differ(c, FURTHER_KEYS, c->file, key);
                ingot_json_next(&x);
            }
            if (ingot_json_string_equals(x.key, "sidecarChecksums")) ingot_json_next(&x);  // In every Model.
            char member[64] = "";
            if (ingot_json_read_string(y.key, member, sizeof member)) compare_json(c, x.key, y.key, "a member's name");
            compare_json(c, x.value, y.value, *member ? member : "an element");
        }
    }
}

static void compare_words(const reference_case *c, const ingot_cnj_file *ours, const char *theirs) {
    for (size_t at = 0; at < ours->size; at += sizeof(float)) {
        float a = 0, b = 0;
        size_t width = MIN(sizeof(float), ours->size - at);
        memcpy(&a, ours->data + at, width);
        memcpy(&b, theirs + at, width);
        // Integers and bytes look like tiny or huge floats, and must be equal.
        bool are_floats = !strstr(c->file, "_idx") && fpclassify(a) != FP_SUBNORMAL && fpclassify(b) != FP_SUBNORMAL &&
                          fabsf(b) < 1e6F;
        if (memcmp(&a, &b, sizeof a) == 0 || (are_floats && is_near(a, b))) continue;
        char where[64];
        (void)snprintf(where, sizeof where, "byte %zu: %g for %g", at, (double)a, (double)b);
        bool is_prefix = strstr(c->file, ".skeleton") && at >= 4 + (ours->size - 4) / 196 * 132 && a == 0;
        differ(c, is_prefix ? PREFIX_UNCANCELLED : SAME, c->file, where);
    }
}

static void compare_pixels(const ingot_cnj_file *ours, const char *theirs, size_t size) {
    ingot_image images[2];
    assert_true(ingot_image_from_memory(&images[0], ours->data, ours->size, NULL));
    assert_true(ingot_image_from_memory(&images[1], theirs, size, NULL));
    const ingot_pixels *a = ingot_decode_image(&images[0], NULL, NULL), *b = ingot_decode_image(&images[1], NULL, NULL);
    assert_int_equal(a->levels[0].size, b->levels[0].size);
    assert_memory_equal(a->levels[0].data, b->levels[0].data, b->levels[0].size);
    ingot_pixels_free(a);
    ingot_pixels_free(b);
}

static void compare_file(void *context, const char *name) {
    reference_case *c = context;
    if (*name == '.') return;
    char path[PATH_CAPACITY];
    (void)snprintf(path, sizeof path, CORPUS "cnj/%s/out/%s", c->name, name);
    test_bytes reference = read_whole_file(path);
    char *theirs = reference.data;
    size_t size = reference.size;
    const ingot_cnj_file *ours = find_cnj_file(c->cnj, name);
    c->file = name;
    c->file_count++;
    if (!ours) {
        differ(c, SAME, "", "its name");
    } else if (ours->kind == INGOT_CNJ_MODEL || ours->kind == INGOT_CNJ_CLIP) {
        char *text = cnj_text(c->cnj, name);
        compare_json(c, ingot_extras_find(text, ""), ingot_extras_find(theirs, ""), "");
        free(text);
        ingot_free(load_file(path, NULL));
    } else if (strstr(name, "_texocc")) {
        compare_pixels(ours, theirs, size);
    } else if (ours->size != size) {
        differ(c, SAME, "", "its size");
    } else if (ours->kind == INGOT_CNJ_IMAGE) {
        assert_memory_equal(ours->data, theirs, size);
    } else {
        compare_words(c, ours, theirs);
    }
    free(theirs);
}

static void compare_case(void *context, const char *name) {
    (void)context;
    if (strchr(name, '.') || strcmp(name, "LICENSE") == 0) return;
    char path[PATH_CAPACITY];
    (void)snprintf(path, sizeof path, CORPUS "cnj/%s/input.gltf", name);
    ingot_load_options options = {.space.unit_scale = strstr(name, "half-scale") ? 0.5F : 1};
    const ingot_model *model = load_file(path, &options);
    reference_case c = {name, .cnj = convert_to_cnj(model)};
    (void)snprintf(path, sizeof path, CORPUS "cnj/%s/out", name);
    assert_true(ingot__os_list_folder(path, compare_file, &c));
    assert_int_equal(c.file_count, c.cnj->file_count);
    assert_int_equal(check_round_trip(model, c.cnj, name), 0);
    ingot_cnj_free(c.cnj);
    ingot_free(model);
    case_count++;
}

TEST(output_matches_the_original_converters) {
    if (!ingot_can_decode(INGOT_IMAGE_FORMAT_PNG)) skip();
    assert_true(ingot__os_list_folder(CORPUS "cnj", compare_case, state));
    assert_int_equal(case_count, 27);
    assert_int_equal(mismatch_count, 0);
    for (size_t i = 0; i < COUNT_OF(differences); i++) {
        if (!difference_seen[i]) fail_msg("%s no longer differs in %s", differences[i].name, differences[i].what);
    }
}

typedef struct outcomes {
    uint32_t exact, excused, refused;
} outcomes;

// Stress builds run under the sanitizers, which take minutes over the large files.
static bool is_too_large(const ingot_model *model) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const ingot_mesh *mesh = &model->meshes[model->instances[i].mesh];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) size += mesh->primitives[p].index_count;
    }
    for (uint32_t c = 0; c < model->clip_count; c++) {
        for (uint32_t i = 0; i < model->clips[c].channel_count; i++) size += 10 * model->clips[c].channels[i].key_count;
    }
    return size > THRESHOLD(UINT32_MAX, 3000);
}

static void round_trip_case(outcomes *counts, const char *corpus, const char *line) {
    char file[512], path[PATH_CAPACITY], root[PATH_CAPACITY];
    assert_true(ingot_extras_string(line, "/file", file, sizeof file));
    (void)snprintf(root, sizeof root, CORPUS "%s", corpus);
    (void)snprintf(path, sizeof path, CORPUS "%s/%s", corpus, file);
    ingot_error error;
    const ingot_model *model = try_load_file(path, &(ingot_load_options){.root = root}, &error);
    if (!model || is_too_large(model)) {
        ingot_free(model);
        return;
    }
    const ingot_cnj *cnj = ingot_cnj_convert(model, "model", NULL, &error);
    if (cnj) {
        ++*(check_round_trip(model, cnj, file) ? &counts->excused : &counts->exact);
    } else {
        if (error.code != INGOT_ERROR_UNSUPPORTED) fail_msg("%s: %s", file, error.message);
        print_message("%s: %s\n", file, error.message);
        counts->refused++;
    }
    ingot_cnj_free(cnj);
    ingot_free(model);
}

TEST(corpus_survives_a_round_trip) {
    const char *corpus = *state;
    char path[PATH_CAPACITY];
    (void)snprintf(path, sizeof path, CORPUS "%s/expected.jsonl", corpus);
    char *lines = read_whole_file(path).data;
    assert_non_null(lines);
    outcomes counts = {0};
    for (char *line = strtok(lines, "\n"); line; line = strtok(NULL, "\n")) round_trip_case(&counts, corpus, line);
    free(lines);
    print_message("%s: %u the same, %u up to their reports, %u refused\n", corpus, counts.exact, counts.excused,
                  counts.refused);
    assert_true(counts.exact > 8 * (counts.excused + counts.refused));
}

int main(void) {
    require_corpus("cnj");
    require_corpus("real");
    require_corpus("cna");
    require_corpus("quirks");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(output_matches_the_original_converters),
        cmocka_unit_test_prestate(corpus_survives_a_round_trip, "real"),
        cmocka_unit_test_prestate(corpus_survives_a_round_trip, "cna"),
        cmocka_unit_test_prestate(corpus_survives_a_round_trip, "quirks"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
