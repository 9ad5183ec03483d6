// The limits on what one input may ask for.
#ifndef INGOT_BASE_LIMITS_H
#define INGOT_BASE_LIMITS_H

#include "base/job.h"
#include "ingot/ingot.h"

#define DEFAULT_MEMORY_LIMIT ((uint64_t)1 << 30)
#define DEFAULT_MEMORY_PER_INPUT_BYTE 16
#define DEFAULT_MORPH_WORK_LIMIT ((uint64_t)1 << 24)
#define DEFAULT_MORPH_WORK_PER_INPUT_BYTE 16
#define DEFAULT_INPUT_LIMIT ((uint64_t)1 << 36)

// Fails, naming the limit, its value and what was found, if `found` is over it.
#define CHECK_LIMIT(work, limits, field, found, where) \
    ((found) <= (limits)->field || ingot__refuse_over_limit(work, #field, (limits)->field, found, where))
COLD bool ingot__refuse_over_limit(job *work, const char *name, uint64_t limit, uint64_t found, place where);

// Holds a job to the limits on memory and morph work, such as a model's. NULL, as in a model made by hand, is no limit.
void ingot__job_limit(job *work, const ingot_limits *limits);

// Counts work that is about to be done against the job's limit on morph work. Any thread may call it.
bool ingot__spend_morph_work(job *work, uint64_t amount);

// For a writer that has come to `size` bytes. A limit of zero is none.
bool ingot__check_output_size(job *work, uint64_t size, uint64_t limit);

// Each limit that is zero is taken from `fallback`, or without one from the defaults.
ingot_limits ingot__limits_or(const ingot_limits *limits, const ingot_limits *fallback);

#endif
