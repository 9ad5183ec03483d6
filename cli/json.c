// The JSON that several commands print alike.
#include <inttypes.h>

#include "cli.h"

void cli_write_hash(ingot_writer *writer, const char *key, const ingot_model *model) {
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, ingot_model_hash(model));
    ingot_write_string(writer, key, digits);
}

void cli_write_strings(ingot_writer *writer, const char *key, const char *const *texts, size_t count) {
    ingot_write_begin_array(writer, key);
    for (size_t i = 0; i < count; i++) ingot_write_string(writer, NULL, texts[i]);
    ingot_write_end_array(writer);
}

void cli_write_error(ingot_writer *writer, const char *key, const ingot_error *error) {
    ingot_write_begin_object(writer, key);
    ingot_write_string(writer, "code", ingot_error_code_name(error->code));
    ingot_write_string(writer, "location", error->location);
    ingot_write_unsigned(writer, "line", error->line);
    ingot_write_unsigned(writer, "column", error->column);
    ingot_write_string(writer, "message", error->message);
    ingot_write_end_object(writer);
}

int cli_print_failure(const cli_call *call, const char *path, const ingot_error *error) {
    cli_print_error(path, error);
    if (!cli_flag(call, "--json")) return CLI_FAILED;
    ingot_writer writer;
    ingot_writer_start(&writer, cli_stream_sink(stdout), 0);
    ingot_write_begin_object(&writer, NULL);
    ingot_write_string(&writer, "file", path);
    ingot_write_bool(&writer, "ok", false);
    cli_write_error(&writer, "error", error);
    ingot_write_end_object(&writer);
    ingot_writer_finish(&writer, NULL);
    return CLI_FAILED;
}

void cli_write_report(ingot_writer *writer, const char *key, const ingot_report *report) {
    ingot_write_begin_array(writer, key);
    for (uint32_t i = 0; i < report->entry_count; i++) {
        const ingot_report_entry *entry = &report->entries[i];
        ingot_write_begin_object(writer, NULL);
        ingot_write_string(writer, "code", entry->code);
        ingot_write_string(writer, "severity", ingot_severity_name(entry->severity));
        ingot_write_string(writer, "kind", ingot_report_kind_name(entry->kind));
        ingot_write_string(writer, "subject", entry->subject);
        ingot_write_unsigned(writer, "count", entry->count);
        ingot_write_float(writer, "worst", entry->worst);
        ingot_write_string(writer, "message", entry->message);
        cli_write_strings(writer, "subjects", entry->subjects, entry->subject_count);
        cli_write_strings(writer, "details", entry->details, entry->detail_count);
        ingot_write_end_object(writer);
    }
    ingot_write_end_array(writer);
}
