// The types of the tables that describe a glTF document. A schema lists the properties of one kind of JSON object, and
// the reader follows it to fill a struct of document.h.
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
typedef enum value_kind {
    VALUE_INTEGER,      // uint32_t; a reference if `detail` is a collection.
    VALUE_SIZE,         // uint64_t
    VALUE_BOOL,         // bool
    VALUE_KEYWORD,      // uint32_t: a place in `keywords`, or UNKNOWN_KEYWORD.
    VALUE_FLOATS,       // `detail` floats; a plain number if that is 1.
    VALUE_MATRIX,       // ingot_mat4 *
    VALUE_FLOAT_LIST,   // float_list *
    VALUE_BOUNDS,       // float_list *. A malformed value is reported, never refused.
    VALUE_INDEX_LIST,   // index_list *, of references into `detail`.
    VALUE_STRING,       // const char *
    VALUE_VERSION,      // const char *, which the file may spell as a number.
    VALUE_UNUSED_NAME,  // Nothing: a string that the model has no place for.
    VALUE_STRING_LIST,  // string_list
    VALUE_URI,          // text_span
    VALUE_PART,    // An object whose fields lie within the same struct. A nonzero offset is of a bool that it sets.
    VALUE_OBJECT,  // A pointer to a struct of its own.
    VALUE_OBJECT_LIST,  // object_list
    VALUE_ATTRIBUTES,   // doc_attributes, of references into `detail`.
    VALUE_EXTRAS,       // const char *: JSON text.
    VALUE_EXTENSIONS    // const char *: JSON text of those that the registry does not bind.
} value_kind;

enum {
    REQUIRED = 1,
    EXPECTED = 2,  // Required by the specification, but ingot can do without it.
    LENIENT = 4,   // A value of the wrong type or length is reported, not refused.
    // No geometry, hierarchy or skinning depends on the reference. Out of range, it is reported and taken as absent.
    MAY_DANGLE = 8,
    COSMETIC = LENIENT | MAY_DANGLE
};

typedef struct schema schema;

typedef struct schema_field {
    keyword key;
    uint8_t kind, flags, detail;
    uint16_t offset;
    const schema *schema;
    const keyword *keywords;  // Ends with an empty one.
} schema_field;

typedef struct gltf_reader gltf_reader;

// `at` is the opening brace. Returns the position after the closing one, or NULL.
typedef const char *object_reader(gltf_reader *state, const char *at, void *object);

// Any object may have "extras" and "extensions". Where its schema has no row for them, they become an annotation.
struct schema {
    const schema_field *fields;
    uint32_t field_count;
    uint32_t size;            // 0 for a part.
    const void *defaults;     // NULL: all zero.
    uint32_t present_offset;  // Where to store a bit for each row that was found; 0 for nowhere.
    object_reader *read;      // A reader specialised for this schema, or NULL for the general one.
    // Keys that are not among `fields` are looked up in the material tables, by their JSON pointers.
    bool is_of_material;
    bool is_lenient;  // A value that is no object is reported, and gives the defaults.
};

extern const schema ingot__document_schema;

// The schemas of which a file may have very many objects, ending with NULL.
extern const schema *const ingot__bulk_schemas[];

// How a row of the extension registry is read on an object; NULL if it does not belong there.
const schema_field *ingot__extension_field(uint32_t extension, const schema *parent);

// The field that a pointer within a material names, such as "/pbrMetallicRoughness/metallicFactor".
bool ingot__material_field(schema_field *found, const char *pointer);

#endif
