// Adds to a report that was published before, perhaps by another release with codes that this one does not know. So the
// old entries stay as they are, and the new ones follow those of their severity.
#include <string.h>

#include "model/report/report_builder.h"

// A step that runs again, or a value that is derived again, finds the same things again.
static bool has_entry(const ingot_report *report, const ingot_report_entry *entry) {
    for (uint32_t i = 0; i < report->entry_count; i++) {
        const ingot_report_entry *old = &report->entries[i];
        if (old->count != entry->count || old->worst != entry->worst) continue;
        if (strcmp(old->code, entry->code) == 0 && strcmp(old->subject, entry->subject) == 0) return true;
    }
    return false;
}

bool ingot__report_extend(report_builder *builder, ingot_report *report) {
    ingot_report old = *report, added;
    if (!ingot__report_publish(builder, &added, false)) return false;
    if (added.entry_count == 0) return true;
    ingot_report_entry *entries =
        NEW(&builder->work->result, ingot_report_entry, (uint64_t)old.entry_count + added.entry_count);
    if (!entries) return false;
    *report = (ingot_report){.entries = entries};
    const ingot_severity order[] = {INGOT_SEVERITY_WARNING, INGOT_SEVERITY_INFO};
    for (size_t pass = 0; pass < COUNT_OF(order); pass++) {
        for (uint32_t i = 0; i < old.entry_count + added.entry_count; i++) {
            bool is_old = i < old.entry_count;
            const ingot_report_entry *entry = is_old ? &old.entries[i] : &added.entries[i - old.entry_count];
            if (entry->severity != order[pass] || (!is_old && has_entry(&old, entry))) continue;
            entries[report->entry_count++] = *entry;
            report->warning_count += entry->severity == INGOT_SEVERITY_WARNING;
        }
    }
    return true;
}
