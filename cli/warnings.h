// How the commands show an import's warnings.
#ifndef INGOT_CLI_WARNINGS_H
#define INGOT_CLI_WARNINGS_H

#include "cli.h"

// A report's warnings as plain bytes, which can cross a pipe.
typedef struct cli_warnings {
    uint32_t count;  // Of all warnings.
    // Each of these is a list: every text once, terminated, and then an empty one. Those that do not fit are left out.
    char codes[1536];
    char extensions[256];  // Those that are unsupported.
    char advice[1024];     // The messages of warnings that the command line can mend.
} cli_warnings;

void cli_list_warnings(cli_warnings *warnings, const ingot_report *report);
// "ok       path", or "warning  path: code, code (unsupported extensions)".
void cli_print_verdict(FILE *stream, const char *path, const cli_warnings *warnings);
// A line on standard error for each piece of advice.
void cli_print_advice(const char *path, const cli_warnings *warnings);
// Ends the lists of one that came from another process.
void cli_terminate_warnings(cli_warnings *warnings);
// The members "warnings" and "warning_codes".
void cli_write_warnings(ingot_writer *writer, const cli_warnings *warnings);
// A line on standard error for each: "path: code: subject: message".
void cli_print_warnings(const char *path, const ingot_report *report);

#endif
