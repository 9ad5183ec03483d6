// The report: whatever an import generated, repaired or lost. docs/report-codes.md lists the codes.
#ifndef INGOT_REPORT_H
#define INGOT_REPORT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ingot_severity {
    INGOT_SEVERITY_INFO = 0,
    INGOT_SEVERITY_WARNING = 1  // A value was repaired or guessed, or something the author meant was changed or lost.
} ingot_severity;

typedef enum ingot_report_kind {
    INGOT_KIND_INFORMATION = 0,
    INGOT_KIND_GENERATED = 1,
    INGOT_KIND_INVALID_SOURCE = 2,  // A breach of the specification. `strict` refuses exactly these.
    INGOT_KIND_APPROXIMATED = 3,
    INGOT_KIND_DROPPED = 4,
    INGOT_KIND_UNSUPPORTED = 5
} ingot_report_kind;

// One finding, with its repeats merged into it.
typedef struct ingot_report_entry {
    const char *code;  // Stable, such as "normals-generated".
    ingot_severity severity;
    ingot_report_kind kind;
    const char *subject;          // A JSON pointer to the first place where it was found.
    const char *message;          // About that place. For people: the wording may change.
    uint64_t count;               // Vertices, keys or objects affected, in all places together.
    float worst;                  // The largest deviation, where the code has one; else 0.
    uint32_t subject_count;       // At most 32.
    const char *const *subjects;  // The first places, `subject` among them.
    const char *const *details;   // Names of the attributes, files or extensions concerned.
    uint32_t detail_count;
} ingot_report_entry;

typedef struct ingot_report {
    const ingot_report_entry *entries;  // Warnings first.
    uint32_t entry_count;
    uint32_t warning_count;  // Of entries.
} ingot_report;

// Sums of the entries' counts.
typedef struct ingot_losses {
    uint64_t dropped;  // Also what was left out because it was invalid or unsupported.
    uint64_t approximated;
} ingot_losses;

// Whether anything was dropped or approximated. `losses` may be NULL. Safe on any thread, like all below.
INGOT_API bool ingot_report_has_losses(const ingot_report *report, ingot_losses *losses);

// The first entry with this code, or NULL. It belongs to the report.
INGOT_API const ingot_report_entry *ingot_report_find(const ingot_report *report, const char *code);

// Stable lower-case names such as "warning" and "invalid-source". Static.
INGOT_API const char *ingot_severity_name(ingot_severity severity);
INGOT_API const char *ingot_report_kind_name(ingot_report_kind kind);

typedef struct ingot_report_code_info {
    const char *code;
    ingot_severity severity;
    ingot_report_kind kind;
    const char *meaning;
} ingot_report_code_info;

// The table of codes, a row for each index from 0, then NULL. Static.
INGOT_API const ingot_report_code_info *ingot_report_code_at(uint32_t index);

#ifdef __cplusplus
}
#endif
#endif
