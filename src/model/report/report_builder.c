// Builds a report. Findings with one key are merged into one entry as they come, in scratch memory, and publishing
// copies the entries into the result with the warnings first. Parallel work gives each range a builder of its own and
// merges them in order, so the report does not depend on the threads.
#include "model/report/report_builder.h"

#include <float.h>

#include "base/checked.h"
#include "base/text.h"

enum {
    MAX_ENTRY_SUBJECTS = 32,
    MOST_RANGES = 256,
    NAME_KEY_SIZE = 512,  // In a file's names, only so many bytes are compared.
    // Nanoseconds of work: less is not worth starting a thread for, or making a range of. Once threads are running, two
    // ranges are enough.
    PARALLEL_COST = THRESHOLD(150000, 1),
    RANGE_COST = THRESHOLD(25000, 1)
};

enum {
    LOSS = 1,    // It counts as dropped, whatever its kind.
    BY_NAME = 2  // Each detail has an entry of its own.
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

static uint32_t traits_of(const char *code) {
    for (size_t i = 0; i < COUNT_OF(CODES); i++) {
        if (strcmp(CODES[i].info.code, code) == 0) return CODES[i].traits;
    }
    return 0;
}

bool ingot_report_has_losses(const ingot_report *report, ingot_losses *losses) {
    ingot_losses sums = {0};
    for (uint32_t i = 0; i < report->entry_count; i++) {
        const ingot_report_entry *entry = &report->entries[i];
        bool is_lost = entry->kind == INGOT_KIND_DROPPED || entry->kind == INGOT_KIND_UNSUPPORTED;
        if (is_lost || (traits_of(entry->code) & LOSS)) sums.dropped = saturating_add(sums.dropped, entry->count);
        if (entry->kind == INGOT_KIND_APPROXIMATED) sums.approximated = saturating_add(sums.approximated, entry->count);
    }
    if (losses) *losses = sums;
    return sums.dropped > 0 || sums.approximated > 0;
}

// An entry while it is built. Its subjects and details are in the lists, in scratch memory.
typedef struct merged_finding {
    ingot_report_entry entry;
    list subjects, details;
    table known_details;
} merged_finding;

static ingot_report_entry with_lists(const merged_finding *merged) {
    ingot_report_entry entry = merged->entry;
    entry.subjects = merged->subjects.items;
    entry.subject_count = (uint32_t)merged->subjects.count;
    entry.details = merged->details.items;
    entry.detail_count = (uint32_t)merged->details.count;
    return entry;
}

static size_t name_key_size(const char *name) {
    size_t size = 0;
    while (size < NAME_KEY_SIZE && name[size]) size++;
    return size;
}

// Adds an empty entry if the key is new. NULL on failure.
static merged_finding *entry_under(report_builder *builder, const void *key, size_t key_size) {
    merged_finding *merged =
        KEYED_ITEM(&builder->work->scratch, &builder->entries, merged_finding, key, key_size, NULL);
    builder->failed |= !merged;
    return merged;
}

// `name` is NULL unless the code has an entry for each name.
static merged_finding *entry_for_code(report_builder *builder, const char *code, const char *name) {
    char key[2 * NAME_KEY_SIZE + 1];
    size_t code_size = name_key_size(code), name_size = name ? name_key_size(name) : 0;
    memcpy(key, code, code_size);
    key[code_size] = 0;
    if (name) memcpy(key + code_size + 1, name, name_size);
    return entry_under(builder, key, code_size + 1 + name_size);
}

static void append_string(report_builder *builder, list *strings, const char *text) {
    const char *copy = ingot__utf8_repair(&builder->work->scratch, text, strlen(text));
    const char **added = copy ? APPEND(&builder->work->scratch, strings, const char *) : NULL;
    if (added) *added = copy;
    builder->failed |= !added;
}

// For short lists: the text is added unless the list has it or is full.
static void add_up_to(report_builder *builder, list *strings, size_t limit, const char *text) {
    if (strings->count == limit) return;
    for (size_t i = 0; i < strings->count; i++) {
        if (strcmp(((const char **)strings->items)[i], text) == 0) return;
    }
    append_string(builder, strings, text);
}

static void add_detail(report_builder *builder, merged_finding *merged, const char *detail) {
    if (builder->detail_limit) {
        add_up_to(builder, &merged->details, builder->detail_limit, detail);
        return;
    }
    uint32_t *known =
        ingot__table_entry(&builder->work->scratch, &merged->known_details, detail, name_key_size(detail));
    builder->failed |= !known;
    if (!known || *known != INGOT_NONE) return;
    *known = 1;
    append_string(builder, &merged->details, detail);
}

// Does all but set the message. NULL on failure.
static ingot_report_entry *record_finding(report_builder *builder, const finding *what) {
    assert(what->code < REPORT_CODE_COUNT);
    if (builder->failed) return NULL;
    const ingot_report_code_info *info = &CODES[what->code].info;
    bool is_named = CODES[what->code].traits & BY_NAME;
    const list *entries = &builder->entries.list;
    // Most findings repeat the last entry, which saves a lookup.
    merged_finding *merged = entries->count ? (merged_finding *)entries->items + entries->count - 1 : NULL;
    if (!merged || merged->entry.code != info->code || is_named)
        merged = entry_for_code(builder, info->code, is_named ? what->detail : NULL);
    if (!merged) return NULL;
    ingot_report_entry *entry = &merged->entry;
    if (!entry->code) *entry = (ingot_report_entry){.code = info->code, .severity = info->severity, .kind = info->kind};
    entry->count = saturating_add(entry->count, MAX(what->count, 1U));
    if (what->worst > entry->worst) entry->worst = MIN(what->worst, FLT_MAX);
    if (what->detail) add_detail(builder, merged, what->detail);
    if (merged->subjects.count < MAX_ENTRY_SUBJECTS) {
        char pointer[POINTER_CAPACITY];
        ingot__place_format(pointer, what->where);
        add_up_to(builder, &merged->subjects, MAX_ENTRY_SUBJECTS, pointer);
    }
    return entry;
}

void ingot__note(report_builder *builder, finding what) {
    ingot_report_entry *entry = record_finding(builder, &what);
    if (entry && !entry->message) entry->message = CODES[what.code].info.meaning;
}

void ingot__note_that(report_builder *builder, finding what, const char *format, ...) {
    ingot_report_entry *entry = record_finding(builder, &what);
    if (!entry || entry->message) return;
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    ingot__message_format(message, format, arguments);
    va_end(arguments);
    entry->message = ingot__arena_string(&builder->work->scratch, message, strlen(message));
    builder->failed |= !entry->message;
}

void ingot__report_add(report_builder *builder, const ingot_report_entry *entry, const void *key, size_t key_size) {
    if (builder->failed) return;
    assert(entry->code && entry->message);
    const char *name = !key && entry->detail_count && (traits_of(entry->code) & BY_NAME) ? entry->details[0] : NULL;
    merged_finding *merged = key ? entry_under(builder, key, key_size) : entry_for_code(builder, entry->code, name);
    if (!merged) return;
    ingot_report_entry *sum = &merged->entry;
    if (!sum->code) *sum = (ingot_report_entry){entry->code, entry->severity, entry->kind, .message = entry->message};
    sum->count = saturating_add(sum->count, entry->count);
    sum->worst = MAX(sum->worst, entry->worst);
    for (uint32_t i = 0; i < entry->subject_count; i++)
        add_up_to(builder, &merged->subjects, MAX_ENTRY_SUBJECTS, entry->subjects[i]);
    for (uint32_t i = 0; i < entry->detail_count; i++) add_detail(builder, merged, entry->details[i]);
}

// Noting returns nothing, so a failed allocation shows only here. The job's error may have been replaced since.
static bool refuse_failed(report_builder *builder) {
    ingot_error_code code = builder->work->error->code;
    if (code == INGOT_ERROR_MEMORY || code == INGOT_ERROR_LIMIT) return false;
    return FAIL(builder->work, INGOT_ERROR_MEMORY, WHOLE_FILE, "out of memory while making the report");
}

bool ingot__report_merge(report_builder *builder, const report_builder *later) {
    builder->failed |= later->failed;
    for (size_t i = 0; i < later->entries.list.count; i++) {
        ingot_report_entry entry = with_lists((const merged_finding *)later->entries.list.items + i);
        ingot__report_add(builder, &entry, NULL, 0);
    }
    return !builder->failed || refuse_failed(builder);
}

static const char *const *keep_strings(job *work, const char *const *strings, uint32_t count) {
    const char **kept = NEW(&work->result, const char *, count);
    for (uint32_t i = 0; kept && i < count; i++) {
        kept[i] = ingot__arena_string(&work->result, strings[i], strlen(strings[i]));
        if (!kept[i]) return NULL;
    }
    return kept;
}

static bool publish_entry(job *work, ingot_report_entry *entry, const merged_finding *merged) {
    *entry = with_lists(merged);
    entry->subjects = keep_strings(work, entry->subjects, entry->subject_count);
    if (!entry->subjects) return false;
    entry->subject = entry->subject_count ? entry->subjects[0] : "";
    entry->message = ingot__arena_string(&work->result, entry->message, strlen(entry->message));
    entry->details = keep_strings(work, entry->details, entry->detail_count);
    return entry->message && entry->details;
}

bool ingot__report_publish(report_builder *builder, ingot_report *report, bool strict) {
    if (builder->failed) return refuse_failed(builder);
    const merged_finding *merged = builder->entries.list.items;
    size_t count = builder->entries.list.count;
    uint32_t warning_count = 0;
    for (size_t i = 0; i < count; i++) warning_count += merged[i].entry.severity == INGOT_SEVERITY_WARNING;
    ingot_report_entry *published = NEW(&builder->work->result, ingot_report_entry, count);
    if (!published) return false;
    for (size_t i = 0, next_warning = 0, next_info = warning_count; i < count; i++) {
        size_t slot = merged[i].entry.severity == INGOT_SEVERITY_WARNING ? next_warning++ : next_info++;
        if (!publish_entry(builder->work, &published[slot], &merged[i])) return false;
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
    report_builder *builders;  // One for each range.
} ranges;

static bool run_range(job *work, void *context, size_t index) {
    const ranges *all = context;
    report_builder builder = {.work = work};
    uint64_t count = all->count;
    bool succeeded = all->function(&builder, all->context, (size_t)(count * index / all->range_count),
                                   (size_t)(count * (index + 1) / all->range_count));
    all->builders[index] = builder;
    return succeeded && (!builder.failed || refuse_failed(&builder));
}

bool ingot__for_ranges(report_builder *builder, size_t count, uint64_t cost, range_function function, void *context) {
    uint64_t least_cost = builder->work->root->thread_pool ? THRESHOLD(2 * RANGE_COST, 1) : PARALLEL_COST;
    if (count < 2 || cost < least_cost || builder->work->in_task) return function(builder, context, 0, count);
    size_t range_count = (size_t)MIN(MIN(cost / RANGE_COST, (uint64_t)count), (uint64_t)THRESHOLD(MOST_RANGES, 3));
    ranges all = {function, context, count, range_count, NEW(&builder->work->scratch, report_builder, range_count)};
    if (!all.builders || !ingot__parallel(builder->work, range_count, run_range, &all)) return false;
    for (size_t i = 0; i < range_count; i++) {
        if (!ingot__report_merge(builder, &all.builders[i])) return false;
    }
    return true;
}
