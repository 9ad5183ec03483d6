// Checks on reports, errors and lists, for tests of the loader.
#ifndef INGOT_TESTS_EXPECT_H
#define INGOT_TESTS_EXPECT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/document.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

// assert_list(primitive->indices, primitive->index_count, 0, 1, 2)
#define assert_list(values, count, ...)                                   \
    do {                                                                  \
        const uint32_t expected_list[] = {__VA_ARGS__};                   \
        assert_int_equal(count, COUNT_OF(expected_list));                 \
        assert_memory_equal(values, expected_list, sizeof expected_list); \
    } while (0)

static inline void expect_words(const char *text, const char *words) {
    if (!strstr(text, words)) fail_msg("\"%s\" lacks \"%s\"", text, words);
}

static inline void expect_error(ingot_error error, ingot_error_code code, const char *location, const char *words) {
    if (error.code == code && strcmp(error.location, location) == 0 && strstr(error.message, words)) return;
    fail_msg("expected %s at \"%s\" with \"%s\"; found %s at \"%s\": %s", ingot_error_code_name(code), location, words,
             ingot_error_code_name(error.code), error.location, error.message);
}

// The report must have `code`, with `subject` among its places.
static inline ingot_report_entry expect_entry(const ingot_model *model, const char *code, const char *subject) {
    const ingot_report_entry *entry = ingot_report_find(&model->report, code);
    for (uint32_t i = 0; entry && i < entry->subject_count; i++) {
        if (strcmp(entry->subjects[i], subject) == 0) return *entry;
    }
    for (uint32_t i = 0; i < model->report.entry_count; i++)
        print_error("found %s at %s\n", model->report.entries[i].code, model->report.entries[i].subject);
    fail_msg("%s is not reported at \"%s\"", code, subject);
    abort();
}

// Loads a valid, fully supported file: `strict` accepts it, and there is no warning.
static inline const ingot_model *load_valid(test_document *doc, const char *members) {
    const ingot_model *model = load_document(doc, members, &(ingot_load_options){.strict = true});
    if (model->report.warning_count > 0)
        fail_msg("it warns of %s at %s", model->report.entries[0].code, model->report.entries[0].subject);
    return model;
}

// A document whose accessor 0 is a right triangle in the XY plane.
static inline test_document one_triangle(void) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    return doc;
}

#define ONE_MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"

// Empty if there is no such file.
static inline test_bytes read_whole_file(const char *path) {
    test_bytes bytes = {0};
    FILE *file = fopen(path, "rb");
    if (!file) return bytes;
    char piece[4096];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file)) > 0;) append_bytes(&bytes, piece, size);
    (void)fclose(file);
    return bytes;
}

#endif
