// The promises that tie a record's fields to each other and to other records.
#ifndef INGOT_MODEL_VALIDATE_RELATIONS_H
#define INGOT_MODEL_VALIDATE_RELATIONS_H

#include "model/validate/array_rules.h"
#include "model/validate/range_precheck.h"

// The state of one task of the invariant checker.
typedef struct validator {
    job *work;
    const ingot_model *model;
    const array_region *region;         // May be NULL.
    const uint32_t *mesh_joint_counts;  // For each mesh, the joints that a skin needs to move it.
    list *pending;                      // Of array_check.
    const range_precheck *prechecks;    // For each list_id. NULL for a small model.
} validator;

// The record that a relation is asked about. Its own fields and its lists have been checked, but no other record need
// have been.
typedef struct checked_record {
    const validator *check;
    const void *record, *owner;
    record_path where;
} checked_record;

// Returns NULL, or the promise that the record breaks. If it runs out of memory, it returns "".
typedef const char *(*relation)(const checked_record *at);

// For each list_id; NULL for a list that has none.
extern const relation ingot__relations[LIST_COUNT];

#endif
