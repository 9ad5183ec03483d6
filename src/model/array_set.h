// A set of arrays by their content, which makes equal arrays one.
#ifndef INGOT_MODEL_ARRAY_SET_H
#define INGOT_MODEL_ARRAY_SET_H

#include "base/job.h"
#include "base/table.h"

// All zero when empty.
typedef struct array_set {
    keyed_list by_address, by_digest;  // Of pointers.
} array_set;

// The first array in the set with these bytes; NULL on failure. A new one joins it: as it is, or as a copy in the job's
// result if it `is_temporary`. The arrays must all be aligned for the same types, and must not change meanwhile.
const void *ingot__intern_array(job *work, array_set *set, const void *data, size_t size, bool is_temporary);

#endif
