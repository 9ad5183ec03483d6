// Most fields are sound if one word lies in a range: floats, indices, flags and enumerations without gaps. A screen
// tests all such fields of a record at once, four words at a time. It tells only whether they pass, not which fails.
#ifndef INGOT_MODEL_VALIDATE_RANGE_PRECHECK_H
#define INGOT_MODEL_VALIDATE_RANGE_PRECHECK_H

#include "base/job.h"
#include "model/schema/fields.h"

typedef struct screen {
    struct word_ranges *ranges;  // NULL if there is no screen for these records.
    size_t record_size;
    // The fields that it does not test, without those of which nothing is promised.
    const field **others;
    size_t other_count;
} screen;

// One for each list_id, in the job's scratch memory; NULL on failure. With `trusts_text`, strings are not among the
// others.
const screen *ingot__make_screens(job *work, const ingot_model *model, bool trusts_text);

bool ingot__screen_passes(const screen *test, const uint8_t *records, size_t count);

#endif
