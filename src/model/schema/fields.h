// The model described as data: a table with a row for every field of every record. The hash, the dump, the invariant
// checker and the artifact all walk it, so a field that has a row is hashed, dumped, checked and stored.
//
// The order of a record's rows is their order in an artifact. A new row goes at the end, wherever the struct has the
// field, and is marked ADDED. docs/architecture.md has the steps.
#ifndef INGOT_MODEL_SCHEMA_FIELDS_H
#define INGOT_MODEL_SCHEMA_FIELDS_H

#include "base/checked.h"
#include "ingot/model.h"

typedef enum field_kind {
    FIELD_NUMBER,   // uint32_t
    FIELD_TOTAL,    // uint64_t
    FIELD_SIZE,     // size_t
    FIELD_FLAG,     // bool
    FIELD_ENUM,     // An enumeration: one of `enum_names`.
    FIELD_INDEX,    // Below the model's count at `count_offset`.
    FIELD_FLOATS,   // `lanes` of them.
    FIELD_DOUBLES,  // Likewise.
    FIELD_TEXT,     // This and the kinds after it are not plain values.
    FIELD_ARRAY,    // Points to plain numbers, as `describe` says. Records may share them.
    FIELD_GROUP,    // A `child` struct in place.
    FIELD_LIST      // Points to `child` records, as many as the record's count at `count_offset`.
} field_kind;

enum {
    MAY_BE_ABSENT = 0x1,  // It may be INGOT_NONE, or an array may be NULL.
    ALIAS = 0x2,          // It repeats other fields, so it is neither hashed nor dumped.
    UNHASHED = 0x4,
    ENCODED = 0x8,     // An array of bytes that mean nothing one by one.
    ADDED = 0x10,      // Newer than release 1. At its default it is left out of the hash, so that old hashes hold.
    HOLDS_JSON = 0x20  // A text that is one JSON value, or empty.
};

// What is promised of an array's values.
typedef enum array_rule {
    RULE_NONE,  // Bytes of the file's, which may be anything.
    RULE_FINITE,
    RULE_UNIT_VECTORS,
    RULE_TANGENTS,
    RULE_WEIGHTS,  // Fours that sum to 1.
    RULE_FRACTIONS,
    RULE_NEVER_DECREASING,
    RULE_BELOW,  // `limit`
    RULE_ASCENDING
} array_rule;

typedef struct array_spec {
    uint64_t value_count;
    ingot_component_type type;
    array_rule rule;
    uint32_t limit;
} array_spec;

// What the length of an array may depend on, besides its own record.
typedef struct record_context {
    const ingot_model *model;
    const void *owner;  // The record whose list it is in.
} record_context;

// Gives the length, type and rule of an array field. The record may not have been checked yet.
typedef array_spec (*array_describer)(const void *record, record_context context);

typedef struct enum_name {
    uint32_t value;
    const char *name;
} enum_name;

// Each list field of the model, by the number of its section in an artifact. New ones go at the end.
typedef enum list_id {
    LIST_MODEL,
    LIST_REPORT_ENTRIES,
    LIST_REPORT_SUBJECTS,
    LIST_REPORT_DETAILS,
    LIST_MESHES,
    LIST_TARGET_NAMES,
    LIST_PRIMITIVES,
    LIST_ATTRIBUTES,
    LIST_INFLUENCE_SETS,
    LIST_TARGETS,
    LIST_DELTAS,
    LIST_VARIANT_MAPPINGS,
    LIST_LODS,
    LIST_NODES,
    LIST_SCENES,
    LIST_INSTANCES,
    LIST_INSTANCINGS,
    LIST_INSTANCING_ATTRIBUTES,
    LIST_GROUPS,
    LIST_MATERIALS,
    LIST_SLOTS,
    LIST_VARIANTS,
    LIST_TEXTURES,
    LIST_SAMPLERS,
    LIST_IMAGES,
    LIST_SKINS,
    LIST_CLIPS,
    LIST_CHANNELS,
    LIST_CAMERAS,
    LIST_LIGHTS,
    LIST_COLLIDERS,
    LIST_ANNOTATIONS,
    LIST_EXTENSIONS_USED,
    LIST_BUFFER_VIEWS,
    LIST_ACCESSORS,
    LIST_MESHLET_SETS,
    LIST_COUNT
} list_id;

typedef struct field {
    const char *name;  // NULL for the only field of a record that is a bare string.
    field_kind kind;
    uint16_t offset, count_offset;
    uint8_t lanes, traits;
    uint8_t list;                 // A list_id.
    const enum_name *enum_names;  // Ended by a NULL name.
    array_describer describe;
    const struct record_type *child;
    // What a number, flag or enumeration, or each lane, is when an artifact lacks it. Anything else is then empty.
    double default_value;
} field;

typedef struct record_type {
    const field *fields, *end;
    size_t size;
} record_type;

// Primitives appear under their meshes. The identity and the limits are no part of it.
extern const record_type ingot__model_type;

// Finds the field that holds each list. That of LIST_MODEL stands for the model itself.
void ingot__find_lists(const field *lists[LIST_COUNT]);

// Gives a field the value that it has when an artifact lacks it, or tells whether it has that value.
void ingot__set_default(void *record, const field *member);
bool ingot__holds_default(const void *record, const field *member, record_context context);

// What ingot_model_hash does, for any record that the model's arrays can be described from.
uint64_t ingot__hash_record(const ingot_model *model, const record_type *type, const void *record);

// The row of `enum_names` with this value, or NULL.
const enum_name *ingot__find_enum_name(const enum_name *enum_names, uint32_t value);

static inline const uint8_t *field_at(const void *record, const field *member) {
    return (const uint8_t *)record + member->offset;
}

static inline const void *field_pointer(const void *record, const field *member) {
    const void *pointer;
    memcpy((void *)&pointer, field_at(record, member), sizeof pointer);
    return pointer;
}

static inline void store_pointer(void *to, const void *pointer) {
    memcpy(to, (const void *)&pointer, sizeof pointer);
}

static inline uint64_t field_size_value(const void *record, const field *member) {
    size_t size;
    memcpy(&size, field_at(record, member), sizeof size);
    return size;
}

static inline uint32_t field_count(const void *record, const field *member) {
    return load_u32((const uint8_t *)record + member->count_offset);
}

static inline size_t component_bytes(ingot_component_type type) {
    return type >= INGOT_UINT32 ? 4 : 1 + (type >= INGOT_INT16);
}

static inline uint64_t array_bytes(array_spec spec) {
    return saturating_multiply(spec.value_count, component_bytes(spec.type));
}

#endif
