// What the files of the frame share. Commands need only cli.h.
#ifndef INGOT_CLI_FRAME_H
#define INGOT_CLI_FRAME_H

#include <stdarg.h>

#include "cli.h"

// The import options, and a --max-NAME for each of the library's limits. Each is ended by {0}.
extern const cli_option cli_import_options[];
const cli_option *cli_limit_options(void);
// Fills in call->load. `claims` needs room for a name for each argument.
void cli_read_import_options(cli_call *call, const char **claims);

// The processing options, ended by {0}; and filling in call->process from them.
extern const cli_option cli_process_options[];
void cli_read_process_options(cli_call *call);
// Takes over `model`, which `load` made of `path` and which may be NULL, and returns what the call's steps make of it.
const ingot_model *cli_process(const cli_call *call, const ingot_model *model, const ingot_load_options *load,
                               const char *path, ingot_error *error);

// Every option that a command takes, for each index from 0, and then NULL.
const cli_option *cli_option_at(const cli_command *command, size_t index);

// Sorts the words that follow the command's name into operands and arguments. Returns false if they ask for help.
bool cli_parse(cli_call *call, char **words, size_t count);
const cli_command *cli_find_command(const char *name);
// Whether two words are near enough for one to be a slip of the other.
bool cli_resembles(const char *a, const char *b);

void cli_print_overview(FILE *stream);
void cli_print_help(const cli_command *command);
void cli_print_limits_help(void);
extern const char cli_limits_introduction[];
// "-o, --output FILE", for free().
char *cli_option_synopsis(const cli_option *option);
void cli_print_lines(const char *before, const char *lines);

char *cli_format_list(const char *format, va_list arguments);
bool cli_has_color(FILE *stream);

#endif
