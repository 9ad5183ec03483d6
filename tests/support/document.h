// Builds small GLB files for tests: add accessors, then write the rest of the JSON by hand.
//
//     test_document doc = {0};
//     ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
//     const ingot_model *model = load_document(&doc, "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]",
//     NULL);
//
// In all JSON given here, ' stands for ".
#ifndef INGOT_TESTS_DOCUMENT_H
#define INGOT_TESTS_DOCUMENT_H

#include "support/testing.h"

typedef struct test_document {
    test_bytes binary, views, accessors;
    uint32_t view_count, accessor_count;
} test_document;

// Each returns the new index. `members` is further JSON for the object, or "".
uint32_t add_view(test_document *doc, const void *data, size_t size, const char *members);
uint32_t add_accessor_json(test_document *doc, const char *members);
// With a view of its own. Finite floats of type SCALAR or VEC3 get a true min and max, unless there are `members`.
uint32_t add_accessor(test_document *doc, const char *type, ingot_component_type component_type, const void *data,
                      size_t size, const char *members);

#define ADD_VALUES(doc, type, component_type, c_type, members, ...) \
    add_accessor(doc, type, component_type, (const c_type[]){__VA_ARGS__}, sizeof((c_type[]){__VA_ARGS__}), members)
#define ADD_FLOATS(doc, type, ...) ADD_VALUES(doc, type, INGOT_FLOAT, float, "", __VA_ARGS__)
#define ADD_SHORTS(doc, type, ...) ADD_VALUES(doc, type, INGOT_UINT16, uint16_t, "", __VA_ARGS__)

// `members` is the document's other top-level members, without braces. These three empty `doc`.
test_bytes finish_document(test_document *doc, const char *members);
const ingot_model *load_document(test_document *doc, const char *members, const ingot_load_options *options);
// Fails the test if it loads.
ingot_error refuse_document(test_document *doc, const char *members, const ingot_load_options *options);
// For a valid, fully supported file: `strict` must accept it, and there must be no warning.
const ingot_model *load_valid(test_document *doc, const char *members);

// A document whose accessor 0 is a right triangle in the XY plane, and the JSON of a mesh of it.
test_document one_triangle(void);
#define ONE_MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"

#endif
