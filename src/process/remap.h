// Dropping and renumbering a model's objects. The field table says where the indices are, so a new field that refers
// to an object needs no code here or in any step.
#ifndef INGOT_PROCESS_REMAP_H
#define INGOT_PROCESS_REMAP_H

#include "model/builder.h"
#include "model/schema/fields.h"

// The model's own lists, such as LIST_MESHES, by number.
typedef struct model_lists {
    job *work;
    ingot_model *model;
    const field *fields[LIST_COUNT];
    uint8_t by_count[sizeof(ingot_model) / sizeof(uint32_t)];  // The list_id whose count is that word of the model.
} model_lists;

void ingot__model_lists_start(model_lists *lists, const model_builder *builder);

static inline uint32_t object_total(const model_lists *lists, list_id id) {
    return field_count(lists->model, lists->fields[id]);
}

// With LIST_MODEL and 0, the model itself.
static inline void *object_in(const model_lists *lists, list_id id, uint32_t index) {
    if (id == LIST_MODEL) return lists->model;
    return WRITABLE(uint8_t, field_pointer(lists->model, lists->fields[id])) + index * lists->fields[id]->child->size;
}

// One field of a record, which may be written.
typedef struct visited_field {
    void *record;
    const field *member;
    list_id list;  // That the record is in.
    record_context context;
} visited_field;

// The field's JSON, if it is an object's `extensions` and not empty; else NULL.
static inline const char *extensions_in(const visited_field *at) {
    if (!(at->member->traits & HOLDS_JSON)) return NULL;
    const char *json = field_pointer(at->record, at->member);
    return *json && strcmp(at->member->name, "extensions") == 0 ? json : NULL;
}

typedef bool (*field_visitor)(void *context, const visited_field *at);

// Visits the fields of an object and of all records in its lists, but not those within groups. A list that the builder
// does not own is copied if the visitor changes it.
bool ingot__visit_fields(const model_lists *lists, list_id id, uint32_t index, field_visitor visit, void *context);

// Gives what is to stand in place of an index into a list. It is never asked about INGOT_NONE.
typedef uint32_t (*index_mapper)(void *context, list_id id, uint32_t index);

// Passes every index in an object, and in the records of its lists, through `map`.
bool ingot__map_indices(const model_lists *lists, list_id id, uint32_t index, index_mapper map, void *context);

// Drops the objects whose flag is false; a list without flags stays whole. The rest keep their order, and all indices
// and annotations follow. An index to a dropped object becomes INGOT_NONE. A kept node's parent must be kept, and the
// instances are left for ingot__derive_scene if nodes or meshes go. JSON is not changed.
bool ingot__keep_objects(const model_lists *lists, bool *const is_kept[LIST_COUNT]);

// The object within which an annotation stands: for a node, by its source_index. `rest` is what follows in the pointer.
// The list is LIST_MODEL if it is within none that can be dropped.
typedef struct annotated_object {
    list_id list;
    uint32_t index;
    const char *prefix, *rest;
} annotated_object;

annotated_object ingot__annotated_object(const model_lists *lists, const char *pointer);

#endif
