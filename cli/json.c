// The JSON that several commands print alike.
#include <inttypes.h>

#include "cli.h"

void cli_json_error(FILE *stream, const ingot_error *error) {
    fprintf(stream, "{\"code\": \"%s\", \"location\": ", ingot_error_code_name(error->code));
    cli_json_string(stream, error->location);
    fprintf(stream, ", \"line\": %u, \"column\": %u, \"message\": ", error->line, error->column);
    cli_json_string(stream, error->message);
    fputc('}', stream);
}

void cli_json_strings(FILE *stream, const char *const *texts, size_t count) {
    fputc('[', stream);
    for (size_t i = 0; i < count; i++) {
        if (i) fputs(", ", stream);
        cli_json_string(stream, texts[i]);
    }
    fputc(']', stream);
}

void cli_json_report(FILE *stream, const ingot_report *report) {
    fputc('[', stream);
    for (uint32_t i = 0; i < report->entry_count; i++) {
        const ingot_report_entry *entry = &report->entries[i];
        fputs(i ? ", {\"code\": " : "{\"code\": ", stream);
        cli_json_string(stream, entry->code);
        fprintf(stream, ", \"severity\": \"%s\", \"kind\": \"%s\", \"subject\": ", ingot_severity_name(entry->severity),
                ingot_report_kind_name(entry->kind));
        cli_json_string(stream, entry->subject);
        fprintf(stream, ", \"count\": %" PRIu64 ", \"worst\": %.9g, \"message\": ", entry->count, entry->worst);
        cli_json_string(stream, entry->message);
        fputs(", \"subjects\": ", stream);
        cli_json_strings(stream, entry->subjects, entry->subject_count);
        fputs(", \"details\": ", stream);
        cli_json_strings(stream, entry->details, entry->detail_count);
        fputc('}', stream);
    }
    fputc(']', stream);
}
