// Files as exporters and people really produce them. Each test is one kind of oddity, and checks the values that come
// out. In all JSON here, ' stands for ".
#ifndef INGOT_TESTS_REAL_FILES_H
#define INGOT_TESTS_REAL_FILES_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ingot/extras.h"
#include "support/document.h"

#define TRIANGLE 0, 0, 0, 1, 0, 0, 0, 1, 0
#define FACING_Z 0, 0, 1, 0, 0, 1, 0, 0, 1
#define MESH_WITH(attributes, members) \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0" attributes "}" members "}]}]"
#define MESH MESH_WITH("", "")

// Accessor 0 has the positions, 1 the normals and 2 the UVs.
static inline test_document triangle(void) {
    test_document doc = {0};
    ADD_FLOATS(&doc, "VEC3", TRIANGLE);
    ADD_FLOATS(&doc, "VEC3", FACING_Z);
    ADD_FLOATS(&doc, "VEC2", 0, 0, 1, 0, 0, 1);
    return doc;
}

// Loads a file, and frees it. The report must have `code`, or no warning if that is NULL. `strict` must refuse the file
// exactly if the report calls it invalid.
static inline const ingot_model *load_bytes(test_bytes file, const char *code, ingot_load_options options) {
    const ingot_model *model = load_memory(file.data, file.size, &options);
    bool is_invalid = false;
    for (uint32_t i = 0; i < model->report.entry_count; i++) {
        is_invalid |= model->report.entries[i].kind == INGOT_KIND_INVALID_SOURCE;
    }
    if (code) assert_reported(model, code);
    if (!code && model->report.warning_count) fail_msg("it warns of %s", model->report.entries[0].code);
    ingot_error error;
    options.strict = true;
    ingot_free(try_load_memory(file.data, file.size, &options, &error));
    assert_int_equal(error.code, is_invalid ? INGOT_ERROR_STRICT : INGOT_OK);
    free(file.data);
    return model;
}

static inline const ingot_model *load(test_document *doc, const char *members, const char *code) {
    return load_bytes(finish_document(doc, members), code, (ingot_load_options){0});
}

static inline const ingot_model *load_triangle(const char *members, const char *code) {
    test_document doc = triangle();
    return load(&doc, members, code);
}

// The error's location must begin with `location`, and its message must have `words`.
static inline ingot_error refuse_bytes(test_bytes file, const char *location, const char *words) {
    ingot_error error;
    assert_null(try_load_memory(file.data, file.size, NULL, &error));
    free(file.data);
    if (strncmp(error.location, location, strlen(location)) != 0) fail_msg("%s: %s", error.location, error.message);
    assert_contains(error.message, words);
    return error;
}

static inline ingot_error refuse(test_document *doc, const char *members, const char *location, const char *words) {
    return refuse_bytes(finish_document(doc, members), location, words);
}

static inline ingot_error refuse_triangle(const char *members, const char *location, const char *words) {
    test_document doc = triangle();
    return refuse(&doc, members, location, words);
}

static inline test_bytes text_of(const char *json) {
    test_bytes text = {0};
    append_json(&text, "%s", json);
    return text;
}

static inline bool is_claimed(const char *extension) {
    return ingot_find_extension(extension)->claimed;
}

#endif
