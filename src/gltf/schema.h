// The shape of a glTF document, as tables that drive the reader.
#ifndef INGOT_GLTF_SCHEMA_H
#define INGOT_GLTF_SCHEMA_H

#include "gltf/document.h"

// A word with its quotes, so that it can be compared with the text eight bytes at a time.
typedef struct keyword {
    char text[32];
    uint8_t length;
} keyword;

#define KEYWORD(word) \
    { "\"" word "\"", sizeof(word) + 1 }

// What a field holds in the document.
typedef enum field_kind {
    FIELD_INTEGER,      // uint32_t; a reference if `detail` is a collection.
    FIELD_SIZE,         // uint64_t
    FIELD_BOOL,         // bool
    FIELD_KEYWORD,      // uint32_t: a place in `keywords`, or UNKNOWN_KEYWORD.
    FIELD_FLOATS,       // `detail` floats; a plain number if that is 1.
    FIELD_MATRIX,       // ingot_mat4 *
    FIELD_FLOAT_LIST,   // float_list *
    FIELD_BOUNDS,       // float_list *, and never a reason to refuse.
    FIELD_INDEX_LIST,   // index_list *, of references into `detail`.
    FIELD_STRING,       // const char *
    FIELD_UNUSED_NAME,  // Nothing: a string that the model has no place for.
    FIELD_STRING_LIST,  // string_list
    FIELD_URI,          // text_span
    FIELD_PART,         // An object whose fields lie within the same struct.
    FIELD_OBJECT,       // A pointer to a struct of its own.
    FIELD_OBJECT_LIST,  // object_list
    FIELD_ATTRIBUTES,   // doc_attributes, of references into `detail`.
    FIELD_EXTRAS,       // const char *: JSON text.
    FIELD_EXTENSIONS    // const char *: JSON text of those that the registry does not bind.
} field_kind;

enum {
    REQUIRED = 1,
    EXPECTED = 2,  // Required by the specification, but ingot can do without it.
    LENIENT = 4    // A value of the wrong type or length is reported, not refused.
};

typedef struct schema schema;

typedef struct field {
    keyword key;
    uint8_t kind, flags, detail;
    uint16_t offset;
    const schema *schema;
    const keyword *keywords;  // Ends with an empty one.
} field;

typedef struct reader reader;

// `at` is the opening brace. Returns the position after the closing one, or NULL.
typedef const char *(*object_reader)(reader *state, const char *at, void *object);

// Any object may have "extras" and "extensions". Where its schema has no row for them, they become an annotation.
struct schema {
    const field *fields;
    uint32_t field_count;
    uint32_t size;            // 0 for a part.
    const void *defaults;     // NULL: all zero.
    uint32_t present_offset;  // Where to store a bit for each row that was found; 0 for nowhere.
    object_reader read;       // One made for this schema alone, or NULL for the general one.
    // Its further fields are rows of the material tables, found by their pointers.
    bool is_of_material;
};

extern const schema ingot__document_schema;

// The schemas of which a file may have very many objects, ending with NULL.
extern const schema *const ingot__bulk_schemas[];

// How a row of the extension registry is read on an object; NULL if it does not belong there.
const field *ingot__extension_field(uint32_t extension, const schema *host);

// The field that a pointer within a material names, such as "/pbrMetallicRoughness/metallicFactor".
bool ingot__material_field(field *found, const char *pointer);

#endif
