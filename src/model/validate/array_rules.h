// Holds arrays of numbers to their rules. A long array is checked once, however many records share it.
#ifndef INGOT_MODEL_VALIDATE_ARRAY_RULES_H
#define INGOT_MODEL_VALIDATE_ARRAY_RULES_H

#include "model/schema/fields.h"
#include "model/validate/invariants.h"

// Unit lengths and sums of weights may be off by this much, as quantised ones are.
#define UNIT_TOLERANCE 0.01F

enum {
    MOST_OVERLAP = 64  // The bytes of all distinct arrays, in multiples of their region.
};

// The lists that lead to a record, for an error's location.
typedef struct record_path {
    const struct record_path *up;
    const char *name;
    uint32_t index;
} record_path;

// Sets the job's error for a broken invariant, and returns false. `member` may be NULL.
COLD bool ingot__refuse_model(job *work, const record_path *where, const char *member, const char *fault);

typedef struct array_check {
    const void *data;
    array_spec spec;
    // If not 0, `data` is this many influence sets, whose weights must sum to 1 for each of value_count vertices.
    uint32_t set_count;
    const char *member;
    const record_path *where;
} array_check;

// Checks a short array at once, and adds a long one to `pending`.
bool ingot__check_array(job *work, list *pending, const array_check *check);

// Checks what was left in each of `count` lists. `region` may be NULL.
bool ingot__check_pending_arrays(job *work, const list *pending, size_t count, const array_region *region);

// Whether the values from `begin` to `end` keep the rule. Both are multiples of 12, or the array's ends.
bool ingot__array_keeps_rule(const job *work, const array_check *check, size_t begin, size_t end);

#endif
