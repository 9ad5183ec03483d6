// Prints a report's warnings in full, or collects their codes for a verdict of one line or for JSON.
#include "warnings.h"

#include <string.h>

enum {
    LISTED_CODES = 5
};

static const char *next_text(const char *text) {
    return text + strlen(text) + 1;
}

static void add_to_list(char *list, size_t capacity, const char *text) {
    const char *listed = list;
    while (*listed && strcmp(listed, text) != 0) listed = next_text(listed);
    size_t at = (size_t)(listed - list), size = strlen(text) + 1;
    if (!*listed && size < capacity - at) memcpy(list + at, text, size);
}

void cli_list_warnings(cli_warnings *warnings, const ingot_report *report) {
    *warnings = (cli_warnings){.count = report->warning_count};
    for (uint32_t i = 0; i < report->warning_count; i++) {
        const ingot_report_entry *entry = &report->entries[i];
        add_to_list(warnings->codes, sizeof warnings->codes, entry->code);
        if (strcmp(entry->code, "extension-unsupported") == 0 && entry->detail_count)
            add_to_list(warnings->extensions, sizeof warnings->extensions, entry->details[0]);
        if (strcmp(entry->code, "material-name-shared") == 0 || strcmp(entry->code, "lods-incomplete") == 0)
            add_to_list(warnings->advice, sizeof warnings->advice, entry->message);
    }
}

void cli_terminate_warnings(cli_warnings *warnings) {
    memset(warnings->codes + sizeof warnings->codes - 2, 0, 2);
    memset(warnings->extensions + sizeof warnings->extensions - 2, 0, 2);
    memset(warnings->advice + sizeof warnings->advice - 2, 0, 2);
}

void cli_print_advice(const char *path, const cli_warnings *warnings) {
    for (const char *line = warnings->advice; *line; line = next_text(line)) {
        cli_text(stderr, CLI_YELLOW, "%s: ", path);
        cli_line(stderr, CLI_PLAIN, "%s", line);
    }
}

void cli_print_verdict(FILE *stream, const char *path, const cli_warnings *warnings) {
    cli_text(stream, warnings->count ? CLI_YELLOW : CLI_GREEN, "%-9s", warnings->count ? "warning" : "ok");
    cli_text(stream, CLI_PLAIN, "%s", path);
    uint32_t count = 0;
    for (const char *code = warnings->codes; *code; code = next_text(code), count++) {
        if (count < LISTED_CODES) cli_text(stream, CLI_DIM, "%s%s", count ? ", " : ": ", code);
    }
    if (count > LISTED_CODES) cli_text(stream, CLI_DIM, " and %s more", cli_count(count - LISTED_CODES).text);
    for (const char *name = warnings->extensions; *name; name = next_text(name))
        cli_text(stream, CLI_DIM, "%s%s%s", name == warnings->extensions ? " (" : ", ", name,
                 *next_text(name) ? "" : ")");
    fputc('\n', stream);
}

void cli_write_warnings(ingot_writer *writer, const cli_warnings *warnings) {
    ingot_write_unsigned(writer, "warnings", warnings->count);
    ingot_write_begin_array(writer, "warning_codes");
    for (const char *code = warnings->codes; *code; code = next_text(code)) ingot_write_string(writer, NULL, code);
    ingot_write_end_array(writer);
}

void cli_print_warnings(const char *path, const ingot_report *report) {
    for (uint32_t i = 0; i < report->warning_count; i++) {
        const ingot_report_entry *warning = &report->entries[i];
        cli_text(stderr, CLI_YELLOW, "%s: %s: ", path, warning->code);
        cli_line(stderr, CLI_PLAIN, "%s%s%s", warning->subject, *warning->subject ? ": " : "", warning->message);
    }
}
