// Collects what an import, a processing step or a writer finds, merges the repeats, and makes an ingot_report of them.
#ifndef INGOT_MODEL_REPORT_REPORT_BUILDER_H
#define INGOT_MODEL_REPORT_REPORT_BUILDER_H

#include "base/job.h"
#include "base/table.h"
#include "ingot/report.h"

typedef enum report_code {
#define REPORT_CODE(identifier, ...) REPORT_##identifier,
#include "model/report/report_codes.def"
#undef REPORT_CODE
    REPORT_CODE_COUNT
} report_code;

// Belongs to one thread. Start it as {.work = job}.
typedef struct report_builder {
    job *work;  // The job of that thread: a function that takes a builder needs no job beside it.
    keyed_list entries;
    uint32_t detail_limit;  // The most details that an entry keeps. 0 means all.
    bool failed;            // It ran out of memory. ingot__report_merge and ingot__report_publish then fail.
} report_builder;

typedef struct finding {
    report_code code;
    place where;
    uint64_t count;  // 0 means 1.
    float worst;
    const char *detail;
} finding;

// With the meaning from the table as its message.
void ingot__note(report_builder *builder, finding what);
// With a message of its own.
PRINTF_LIKE(3) void ingot__note_that(report_builder *builder, finding what, const char *format, ...);

// NOTE(report, REPORT_NULL_VALUE, AT("/nodes/#", n), .count = 3)
#define NOTE(builder, report, ...) ingot__note(builder, (finding){.code = (report), .where = __VA_ARGS__})
// ingot__note_that(report, FINDING(REPORT_NULL_VALUE, AT("/nodes/#", n)), "...")
#define FINDING(report, ...) ((finding){.code = (report), .where = __VA_ARGS__})

// Adds a whole entry, whose code may be of any table. Entries with equal keys are merged, and the first gives the
// severity, the kind and the message. With a NULL key it is merged as a finding of its code would be. The code is not
// copied, so it must outlive the report; the message must last until that is published.
void ingot__report_add(report_builder *builder, const ingot_report_entry *entry, const void *key, size_t key_size);

// As if all of `later` had been noted in `builder`. Keys given to ingot__report_add are not carried over.
bool ingot__report_merge(report_builder *builder, const report_builder *later);

// Writes the report into the job's result. Under `strict` it fails with the first breach of the specification.
bool ingot__report_publish(report_builder *builder, ingot_report *report, bool strict);

// Adds the findings to a report that is already published, in a new array of entries.
bool ingot__report_extend(report_builder *builder, ingot_report *report);

// The check of `strict` alone.
bool ingot__report_is_strictly_valid(job *work, const ingot_report *report);

typedef bool (*range_function)(report_builder *builder, void *context, size_t begin, size_t end);

// Covers 0 to count in parallel ranges, and gives the findings and the error that one pass in order would. `cost`
// estimates the whole work in nanoseconds, and decides how many ranges are worth making.
bool ingot__for_ranges(report_builder *builder, size_t count, uint64_t cost, range_function function, void *context);

#endif
