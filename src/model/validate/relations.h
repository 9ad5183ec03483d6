// The promises that tie a record's fields to each other and to other records.
#ifndef INGOT_MODEL_VALIDATE_RELATIONS_H
#define INGOT_MODEL_VALIDATE_RELATIONS_H

#include "model/validate/array_rules.h"
#include "model/validate/range_precheck.h"

// Belongs to one task.
typedef struct inspection {
    job *work;
    const ingot_model *model;
    const array_region *region;         // May be NULL.
    const uint32_t *mesh_joint_counts;  // For each mesh, the joints that a skin needs to move it.
    list *pending;                      // Of array_check.
    const screen *screens;              // For each list_id. NULL for a small model.
} inspection;

// Returns NULL, or the promise that records[where->index] breaks. That record's own fields and its lists have been
// checked, but no other record need have been. If it fails for want of memory, it returns "".
typedef const char *(*relation)(const inspection *check, const void *records, const record_path *where,
                                const void *owner);

// NULL for a list that has none.
relation ingot__relation_of(list_id id);

#endif
