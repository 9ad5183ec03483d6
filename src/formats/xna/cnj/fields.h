// Typed reads from a CNJ file's JSON and its sidecars, whose errors name the file and the field.
#ifndef INGOT_FORMATS_XNA_CNJ_FIELDS_H
#define INGOT_FORMATS_XNA_CNJ_FIELDS_H

#include "base/input.h"
#include "ingot/extras.h"
#include "model/builder.h"

typedef struct cnj_document {
    model_builder *builder;
    sources *from;
    sources *from_root;  // Has no folder unless the caller named a root.
    const char *name;    // NULL for the file that the caller named.
    const char *text;
    keyed_list checksums;  // Of ingot_json, by the name of a sidecar.
} cnj_document;

// An object's members, found in one pass over its text.
typedef struct cnj_members {
    struct {
        ingot_json key, value;
    } pairs[64];  // Enough for every member of a mesh entry.
    size_t count;
} cnj_members;

// A JSON value and its path from the root. It refers to its parent, which must outlive it.
typedef struct cnj_field {
    ingot_json json;
    const cnj_document *document;
    const struct cnj_field *parent;
    const char *key;  // NULL for an element of an array.
    size_t index;
    const cnj_members *members;  // NULL where they were not listed: a effect-up then reads through the text.
} cnj_field;

// Parses the document, and checks its version, its type and that it has no "sourceFile". `is_clip` says which type it
// is on return; if it is already true, a Model is an error.
bool ingot__cnj_open_document(cnj_field *root, const cnj_document *document, size_t size, bool *is_clip);

COLD PRINTF_LIKE(3) void ingot__cnj_set_error(const cnj_field *field, ingot_error_code code, const char *format, ...);
#define CNJ_INVALID(field, ...) (ingot__cnj_set_error(field, INGOT_ERROR_INVALID, __VA_ARGS__), false)

static inline bool cnj_present(const cnj_field *field) {
    return field->json.type != INGOT_JSON_ABSENT;
}

cnj_field ingot__cnj_member(const cnj_field *object, const char *key);

// for (cnj_elements each = cnj_iterate(&array); ingot__cnj_next(&each);) use(&each.field);
typedef struct cnj_elements {
    cnj_field field;
    ingot_json_iterator iterator;
    cnj_members members;
} cnj_elements;

static inline cnj_elements cnj_iterate(const cnj_field *array) {
    return (cnj_elements){{.document = array->document, .parent = array}, .iterator = ingot_json_iterate(array->json)};
}

bool ingot__cnj_next(cnj_elements *each);

// Fails if the field is present and of another type.
bool ingot__cnj_expect(const cnj_field *field, ingot_json_type type);
// Fails unless `object` is an object with this member.
bool ingot__cnj_require(const cnj_field *object, const char *key);
bool ingot__cnj_integer_value(const cnj_field *field, int64_t min, int64_t max, int64_t *value);

// Each reads an optional member, and leaves the result as it was if there is none.
bool ingot__cnj_array(const cnj_field *object, const char *key, cnj_field *array);  // This one gives an absent field.
bool ingot__cnj_bool(const cnj_field *object, const char *key, bool *value);
bool ingot__cnj_integer(const cnj_field *object, const char *key, int64_t min, int64_t max, int64_t *value);
bool ingot__cnj_number(const cnj_field *object, const char *key, float *value);
bool ingot__cnj_numbers(const cnj_field *object, const char *key, void *floats, uint32_t count);
bool ingot__cnj_choice(const cnj_field *object, const char *key, const char *const *names, uint32_t count,
                       uint32_t *choice);
// In the job's result.
bool ingot__cnj_string(const cnj_field *object, const char *key, const char **text);
bool ingot__cnj_string_value(const cnj_field *field, const char **text);

// Opens the file that a string field names, within the content root.
bool ingot__cnj_open_file(const cnj_field *field, input *file, const char **name);

// The unread part of a binary file. The bytes lie in the job's workspace, and hold until the next use of that.
typedef struct cnj_sidecar {
    cnj_field field;
    const char *name;
    const uint8_t *at;
    uint64_t left;
} cnj_sidecar;

// Reads those that a Model lists. A sidecar that has one is refused on opening unless it matches.
bool ingot__cnj_read_checksums(cnj_document *document, const cnj_field *root);
bool ingot__cnj_open_sidecar(cnj_sidecar *sidecar, cnj_field field);

#define CNJ_BAD_SIDECAR(sidecar, format, ...) \
    CNJ_INVALID(&(sidecar)->field, "in \"%s\", " format, (sidecar)->name, __VA_ARGS__)

// Each fails if the file ends early or a value is out of range or not finite. `what` names the data.
const uint8_t *ingot__cnj_take(cnj_sidecar *sidecar, uint64_t size, const char *what);
bool ingot__cnj_take_integer(cnj_sidecar *sidecar, int64_t min, int64_t max, const char *what, int64_t *value);
float *ingot__cnj_take_floats(cnj_sidecar *sidecar, uint64_t count, const char *what);  // In the job's result.
bool ingot__cnj_take_end(const cnj_sidecar *sidecar);

#endif
