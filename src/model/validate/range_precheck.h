// A quick test that all the plain fields of some records are sound. Floats, indices, flags and enumerations without
// gaps each need only one 32-bit word to lie in a range, so a record is tested four words at a time. The test does not
// tell which field fails: the invariant checker then goes through them one by one.
#ifndef INGOT_MODEL_VALIDATE_RANGE_PRECHECK_H
#define INGOT_MODEL_VALIDATE_RANGE_PRECHECK_H

#include "base/job.h"
#include "model/schema/fields.h"

typedef struct range_precheck {
    struct word_ranges *ranges;  // NULL if there is no precheck for these records.
    size_t record_size;
    // The fields that are still to be checked when it passes.
    const field **others;
    size_t other_count;
} range_precheck;

// One for each list_id, in the job's scratch memory; NULL on failure. With `trusts_text`, strings are not among the
// others.
const range_precheck *ingot__make_prechecks(job *work, const ingot_model *model, bool trusts_text);

bool ingot__precheck_passes(const range_precheck *test, const uint8_t *records, size_t count);

#endif
