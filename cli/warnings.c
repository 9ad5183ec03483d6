// Prints a report's warnings in full, or collects their codes for a verdict of one line or for JSON.
#include "warnings.h"

#include <string.h>

enum {
    LISTED_CODES = 5
};

static const char *next_code(const char *code) {
    return code + strlen(code) + 1;
}

void cli_list_warnings(cli_warnings *warnings, const ingot_report *report) {
    *warnings = (cli_warnings){.count = report->warning_count};
    for (uint32_t i = 0; i < report->warning_count; i++) {
        const char *code = report->entries[i].code, *listed = warnings->codes;
        while (*listed && strcmp(listed, code) != 0) listed = next_code(listed);
        size_t at = (size_t)(listed - warnings->codes), size = strlen(code) + 1;
        if (!*listed && size < sizeof warnings->codes - at) memcpy(warnings->codes + at, code, size);
    }
}

void cli_print_verdict(FILE *stream, const char *path, const cli_warnings *warnings) {
    cli_text(stream, warnings->count ? CLI_YELLOW : CLI_GREEN, "%-9s", warnings->count ? "warning" : "ok");
    cli_text(stream, CLI_PLAIN, "%s", path);
    uint32_t count = 0;
    for (const char *code = warnings->codes; *code; code = next_code(code), count++) {
        if (count < LISTED_CODES) cli_text(stream, CLI_DIM, "%s%s", count ? ", " : ": ", code);
    }
    if (count > LISTED_CODES) cli_text(stream, CLI_DIM, " and %s more", cli_count(count - LISTED_CODES).text);
    fputc('\n', stream);
}

void cli_write_warnings(ingot_writer *writer, const cli_warnings *warnings) {
    ingot_write_unsigned(writer, "warnings", warnings->count);
    ingot_write_begin_array(writer, "warning_codes");
    for (const char *code = warnings->codes; *code; code = next_code(code)) ingot_write_string(writer, NULL, code);
    ingot_write_end_array(writer);
}

void cli_print_warnings(const char *path, const ingot_report *report) {
    for (uint32_t i = 0; i < report->warning_count; i++) {
        const ingot_report_entry *warning = &report->entries[i];
        cli_text(stderr, CLI_YELLOW, "%s: %s: ", path, warning->code);
        cli_line(stderr, CLI_PLAIN, "%s%s%s", warning->subject, *warning->subject ? ": " : "", warning->message);
    }
}
