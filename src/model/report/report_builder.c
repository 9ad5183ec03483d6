#include "model/report/report_builder.h"

#include <float.h>

#include "base/checked.h"
#include "base/text.h"

enum {
    MOST_SUBJECTS = 32,
    MOST_RANGES = 256,
    // Nanoseconds of work: less is not worth starting a thread for, or making a range of.
    PARALLEL_COST = THRESHOLD(300000, 1),
    RANGE_COST = THRESHOLD(50000, 1)
};

enum {
    LOSS = 1,
    BY_NAME = 2
};

typedef struct code_row {
    ingot_report_code_info info;
    uint32_t traits;
} code_row;

static const code_row CODES[] = {
#define REPORT_CODE(identifier, code, severity, kind, traits, meaning) \
    {{code, INGOT_SEVERITY_##severity, INGOT_KIND_##kind, meaning}, traits},
#include "model/report/report_codes.def"
#undef REPORT_CODE
};

const ingot_report_code_info *ingot_report_code_at(uint32_t index) {
    return index < COUNT_OF(CODES) ? &CODES[index].info : NULL;
}

bool ingot_report_has_losses(const ingot_report *report, ingot_losses *losses) {
    ingot_losses sums = {0};
    for (uint32_t i = 0; i < report->entry_count; i++) {
        const ingot_report_entry *entry = &report->entries[i];
        bool is_lost = entry->kind == INGOT_KIND_DROPPED || entry->kind == INGOT_KIND_UNSUPPORTED;
        for (size_t code = 0; code < COUNT_OF(CODES) && !is_lost; code++) {
            is_lost = (CODES[code].traits & LOSS) && strcmp(CODES[code].info.code, entry->code) == 0;
        }
        if (is_lost) sums.dropped = saturating_add(sums.dropped, entry->count);
        if (entry->kind == INGOT_KIND_APPROXIMATED) sums.approximated = saturating_add(sums.approximated, entry->count);
    }
    if (losses) *losses = sums;
    return sums.dropped > 0 || sums.approximated > 0;
}

// Its strings are in scratch memory.
typedef struct merged_finding {
    report_code code;
    const char *message;
    uint64_t count;
    float worst;
    list subjects, details;
} merged_finding;

static const char **strings_of(const list *strings) {
    return strings->items;
}

static bool append_string(report_builder *builder, list *strings, const char *text) {
    const char **added = APPEND(&builder->work->scratch, strings, const char *);
    if (added) *added = ingot__utf8_repair(&builder->work->scratch, text, strlen(text));
    if (added && !*added) strings->count--;
    return added && *added;
}

// Keys join a number and a name. Two names that agree in so many bytes count as one.
static uint32_t *table_entry(report_builder *builder, table *map, uint32_t number, const char *name) {
    char key[sizeof number + 512];
    size_t length = 0;
    for (; name[length] && length < sizeof key - sizeof number; length++) key[sizeof number + length] = name[length];
    memcpy(key, &number, sizeof number);
    return ingot__table_entry(&builder->work->scratch, map, key, sizeof number + length);
}

static merged_finding *entry_for(report_builder *builder, report_code code, const char *detail) {
    if (builder->failed) return NULL;
    merged_finding *entries = builder->entries.items;
    // Most findings repeat the one before.
    bool is_named = CODES[code].traits & BY_NAME;
    if (!is_named && entries && entries[builder->entries.count - 1].code == code)
        return &entries[builder->entries.count - 1];
    uint32_t *index = table_entry(builder, &builder->entry_by_key, code, is_named && detail ? detail : "");
    if (!index) return NULL;
    if (*index != INGOT_NONE) return &entries[*index];
    merged_finding *added = APPEND(&builder->work->scratch, &builder->entries, merged_finding);
    if (!added) return NULL;
    *index = (uint32_t)builder->entries.count - 1;
    *added = (merged_finding){.code = code};
    return added;
}

static bool add_subject(report_builder *builder, merged_finding *entry, const char *pointer) {
    if (entry->subjects.count == MOST_SUBJECTS) return true;
    for (size_t i = 0; i < entry->subjects.count; i++) {
        if (strcmp(strings_of(&entry->subjects)[i], pointer) == 0) return true;
    }
    return append_string(builder, &entry->subjects, pointer);
}

static bool add_detail(report_builder *builder, merged_finding *entry, const char *detail) {
    uint32_t entry_index = (uint32_t)(entry - (merged_finding *)builder->entries.items);
    uint32_t *known = table_entry(builder, &builder->known_details, entry_index, detail);
    if (!known || *known != INGOT_NONE) return known != NULL;
    *known = 1;
    return append_string(builder, &entry->details, detail);
}

static merged_finding *record(report_builder *builder, const finding *what) {
    merged_finding *entry = entry_for(builder, what->code, what->detail);
    bool succeeded = entry && (!what->detail || add_detail(builder, entry, what->detail));
    if (succeeded && entry->subjects.count < MOST_SUBJECTS) {
        char pointer[POINTER_CAPACITY];
        ingot__place_format(pointer, what->where);
        succeeded = add_subject(builder, entry, pointer);
    }
    builder->failed |= !succeeded;
    if (!succeeded) return NULL;
    entry->count = saturating_add(entry->count, MAX(what->count, 1U));
    if (what->worst > entry->worst) entry->worst = MIN(what->worst, FLT_MAX);
    return entry;
}

void ingot__note(report_builder *builder, finding what) {
    merged_finding *entry = record(builder, &what);
    if (entry && !entry->message) entry->message = CODES[what.code].info.meaning;
}

void ingot__note_that(report_builder *builder, finding what, const char *format, ...) {
    merged_finding *entry = record(builder, &what);
    if (!entry || entry->message) return;
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    ingot__message_format(message, format, arguments);
    va_end(arguments);
    entry->message = ingot__arena_string(&builder->work->scratch, message, strlen(message));
    builder->failed |= !entry->message;
}

// A note cannot fail its caller, so by the time that it counts, the job's error may say something else or nothing.
static bool refuse_failed(report_builder *builder) {
    ingot_error_code code = builder->work->error->code;
    if (code == INGOT_ERROR_MEMORY || code == INGOT_ERROR_LIMIT) return false;
    return FAIL(builder->work, INGOT_ERROR_MEMORY, WHOLE_FILE, "out of memory while making the report");
}

static bool merge_entry(report_builder *builder, const merged_finding *later) {
    merged_finding *entry =
        entry_for(builder, later->code, later->details.count ? strings_of(&later->details)[0] : NULL);
    if (!entry) return false;
    if (!entry->message) entry->message = later->message;
    entry->count = saturating_add(entry->count, later->count);
    entry->worst = MAX(entry->worst, later->worst);
    for (size_t i = 0; i < later->subjects.count; i++) {
        if (!add_subject(builder, entry, strings_of(&later->subjects)[i])) return false;
    }
    for (size_t i = 0; i < later->details.count; i++) {
        if (!add_detail(builder, entry, strings_of(&later->details)[i])) return false;
    }
    return true;
}

bool ingot__report_merge(report_builder *builder, const report_builder *later) {
    builder->failed |= later->failed;
    for (size_t i = 0; i < later->entries.count && !builder->failed; i++) {
        builder->failed = !merge_entry(builder, (const merged_finding *)later->entries.items + i);
    }
    return !builder->failed || refuse_failed(builder);
}

static const char *const *keep_strings(job *work, const list *strings) {
    const char **kept = NEW(&work->result, const char *, strings->count);
    for (size_t i = 0; kept && i < strings->count; i++) {
        kept[i] = ingot__arena_string(&work->result, strings_of(strings)[i], strlen(strings_of(strings)[i]));
        if (!kept[i]) return NULL;
    }
    return kept;
}

static bool publish_entry(job *work, ingot_report_entry *published, const merged_finding *entry) {
    const ingot_report_code_info *info = &CODES[entry->code].info;
    const char *const *subjects = keep_strings(work, &entry->subjects);
    if (!subjects) return false;
    *published = (ingot_report_entry){
        .code = info->code,
        .severity = info->severity,
        .kind = info->kind,
        .subject = subjects[0],
        .message = ingot__arena_string(&work->result, entry->message, strlen(entry->message)),
        .count = entry->count,
        .worst = entry->worst,
        .subject_count = (uint32_t)entry->subjects.count,
        .subjects = subjects,
        .details = keep_strings(work, &entry->details),
        .detail_count = (uint32_t)entry->details.count,
    };
    return published->message && published->details;
}

bool ingot__report_publish(report_builder *builder, ingot_report *report, bool strict) {
    if (builder->failed) return refuse_failed(builder);
    const merged_finding *entries = builder->entries.items;
    size_t count = builder->entries.count;
    uint32_t warning_count = 0;
    for (size_t i = 0; i < count; i++) warning_count += CODES[entries[i].code].info.severity == INGOT_SEVERITY_WARNING;
    ingot_report_entry *published = NEW(&builder->work->result, ingot_report_entry, count);
    if (!published) return false;
    for (size_t i = 0, next_warning = 0, next_info = warning_count; i < count; i++) {
        bool is_warning = CODES[entries[i].code].info.severity == INGOT_SEVERITY_WARNING;
        if (!publish_entry(builder->work, &published[is_warning ? next_warning++ : next_info++], &entries[i]))
            return false;
    }
    *report = (ingot_report){count ? published : NULL, (uint32_t)count, warning_count};
    return !strict || ingot__report_is_strictly_valid(builder->work, report);
}

bool ingot__report_is_strictly_valid(job *work, const ingot_report *report) {
    for (uint32_t i = 0; i < report->entry_count; i++) {
        const ingot_report_entry *entry = &report->entries[i];
        if (entry->kind != INGOT_KIND_INVALID_SOURCE) continue;
        return FAIL(work, INGOT_ERROR_STRICT, AT_POINTER(entry->subject),
                    "refused by --strict, which allows no repair. %s: %s", entry->code, entry->message);
    }
    return true;
}

typedef struct ranges {
    range_function function;
    void *context;
    size_t count, range_count;
    report_builder *builder;
} ranges;

static bool run_range(job *work, void *context, size_t index) {
    const ranges *all = context;
    report_builder builder = {.work = work};
    uint64_t count = all->count;
    bool succeeded = all->function(&builder, all->context, (size_t)(count * index / all->range_count),
                                   (size_t)(count * (index + 1) / all->range_count));
    all->builder[index] = builder;
    return succeeded && (!builder.failed || refuse_failed(&builder));
}

bool ingot__for_ranges(report_builder *builder, size_t count, uint64_t cost, range_function function, void *context) {
    if (count < 2 || cost < PARALLEL_COST || builder->work->in_task) return function(builder, context, 0, count);
    size_t range_count = (size_t)MIN(MIN(cost / RANGE_COST, (uint64_t)count), (uint64_t)THRESHOLD(MOST_RANGES, 3));
    ranges all = {function, context, count, range_count, NEW(&builder->work->scratch, report_builder, range_count)};
    if (!all.builder || !ingot__parallel(builder->work, range_count, run_range, &all)) return false;
    for (size_t i = 0; i < range_count; i++) {
        if (!ingot__report_merge(builder, &all.builder[i])) return false;
    }
    return true;
}
