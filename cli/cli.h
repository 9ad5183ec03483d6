// The frame of the ingot program. A command is a file cli/command_NAME.c that defines
//
//     const cli_command command_NAME = {.name = "NAME", ...};
//
// The help, the man page, shell completion and docs/command-line.md are all made from these tables.
#ifndef INGOT_CLI_H
#define INGOT_CLI_H

#include <stdio.h>
#include <stdlib.h>

#include "base/compiler.h"
#include "ingot/process.h"
#include "ingot/writer.h"

#define CLI_PRINTF(format_index) PRINTF_LIKE(format_index)

enum {
    CLI_DONE = 0,
    CLI_FAILED = 1,  // The input was refused or the job failed.
    CLI_USAGE = 2
};

typedef struct cli_option {
    const char *name;   // "--output"
    const char *value;  // What it takes, such as "FILE", "DIR", "N" or "a|b|c". NULL for a flag.
    const char *help;   // Whole sentences. They are wrapped when printed.
    char letter;        // Its short form, or 0.
} cli_option;

typedef struct cli_call cli_call;

typedef struct cli_command {
    const char *name;
    const char *usage;          // What follows the name: "FILE -o OUT.obj". A line for each form.
    const char *summary;        // One short line.
    const char *description;    // Paragraphs, parted by one newline.
    const char *examples;       // A command on each line.
    const cli_option *options;  // Its own, ended by {0}; or NULL.
    uint32_t min_operands, max_operands;
    bool imports;    // It takes the import options and the limits as well.
    bool processes;  // And the processing options.
    bool draws;      // So it converts specular-glossiness textures without being asked.
    int (*run)(const cli_call *call);
} cli_command;

typedef struct cli_argument {
    const cli_option *option;
    const char *value;  // Empty for a flag.
} cli_argument;

// A command line that has been checked against its command's table.
struct cli_call {
    const cli_command *command;
    const char **operands;
    cli_argument *arguments;
    uint32_t operand_count, argument_count;
    ingot_load_options load;        // From the import options. Whatever was not given is zero.
    ingot_process_options process;  // Likewise from the processing options.
};

// Sorted by name and ended by NULL.
extern const cli_command *const cli_commands[];

// Options, by their long name. The last of a repeated one wins. A malformed value ends the program as wrong usage.

bool cli_flag(const cli_call *call, const char *name);
// NULL if it was not given.
const char *cli_value(const cli_call *call, const char *name);
const char *cli_required_value(const cli_call *call, const char *name);
uint32_t cli_integer(const cli_call *call, const char *name, uint32_t fallback, uint32_t min, uint32_t max);
// A count above zero with an optional K, M or G (powers of 1024); "none" gives UINT64_MAX. 0 if it was not given.
uint64_t cli_limit(const cli_call *call, const char *name);
// Any number that is finite as a float.
double cli_number(const cli_call *call, const char *name, double fallback);
// Such numbers parted by commas. Returns whether the option was given.
bool cli_numbers(const cli_call *call, const char *name, double *values, size_t count);
// The place of the value among the "a|b|c" of the option's table row.
uint32_t cli_choice(const cli_call *call, const char *name, uint32_t fallback);
// Prints the complaint and where to find help, and exits with CLI_USAGE.
CLI_PRINTF(2) _Noreturn void cli_usage_error(const cli_call *call, const char *format, ...);

// Loads with the import options and runs the processing steps, showing progress. On failure prints the error and
// returns NULL.
const ingot_model *cli_load(const cli_call *call, const char *path);
// The same with other import options, whose observer also sees the files that the steps read.
const ingot_model *cli_load_with(const cli_call *call, const ingot_load_options *options, const char *path);

// Text. Everything formatted here, newlines too, has its control characters escaped, so names from a file are safe
// to print. Styles show only on a terminal, and not under NO_COLOR.

typedef enum cli_style {
    CLI_PLAIN,
    CLI_BOLD,
    CLI_DIM,
    CLI_RED,
    CLI_GREEN,
    CLI_YELLOW,
    CLI_CYAN
} cli_style;

CLI_PRINTF(3) void cli_text(FILE *stream, cli_style style, const char *format, ...);
// The same, then a newline.
CLI_PRINTF(3) void cli_line(FILE *stream, cli_style style, const char *format, ...);
// These two write a line to standard error and return CLI_FAILED: "ingot: message", "path: location: message".
CLI_PRINTF(1) int cli_fail(const char *format, ...);
int cli_print_error(const char *path, const ingot_error *error);
// The "location: message" part, with a newline.
void cli_print_cause(FILE *stream, const ingot_error *error);
// A failed write to standard output fails the program when the command returns.
ingot_sink cli_stream_sink(FILE *stream);
// Flushes standard output. Returns NULL, or why a write to it has failed, now or earlier.
const char *cli_flush(void);

// The JSON that several commands print alike, each as the member `key`.
void cli_write_strings(ingot_writer *writer, const char *key, const char *const *texts, size_t count);
void cli_write_hash(ingot_writer *writer, const char *key, const ingot_model *model);
void cli_write_error(ingot_writer *writer, const char *key, const ingot_error *error);
// Prints the error as cli_print_error does; under --json also as {"file", "ok", "error"} on standard output.
int cli_print_failure(const cli_call *call, const char *path, const ingot_error *error);
void cli_write_report(ingot_writer *writer, const char *key, const ingot_report *report);

typedef struct cli_label {
    char text[32];
} cli_label;

cli_label cli_count(uint64_t count);     // "1,234,567"
cli_label cli_size(uint64_t bytes);      // "1.2 MiB"
const char *cli_plural(uint64_t count);  // "s" or ""

// A bar on standard error, if that is a terminal and the program has run for long enough to need one. One thread at
// a time may call these. Printing text clears the bar.
void cli_progress(const char *label, double fraction);
void cli_progress_clear(void);
// Shows a library call's stages with that bar, and cancels the call once the program is interrupted.
ingot_progress cli_progress_hook(void);
// A monotonic clock.
double cli_seconds(void);

// Between these two, Ctrl-C and other requests to end only make the progress hook cancel, so that a writer can clear
// its hidden files away. The second then ends the program as was asked. Pairs may nest.
void cli_defer_interruptions(void);
void cli_allow_interruptions(void);
bool cli_is_interrupted(void);

// Memory for free(). The program ends if there is none.
void *cli_allocate(size_t count, size_t size);  // Zeroed.
void *cli_resize(void *memory, size_t count, size_t size);
CLI_PRINTF(1) char *cli_format(const char *format, ...);

// Files.

typedef struct cli_file {
    char *path;
    const char *relative;  // The end of `path`: below the folder that was searched, or else the bare name.
} cli_file;

typedef struct cli_files {
    cli_file *items;
    size_t count, capacity;
} cli_files;

typedef enum cli_file_kinds {
    CLI_SOURCES = 0x1,     // .gltf, .glb and .vrm, in any letter case.
    CLI_ARTIFACTS = 0x2,   // .ingot
    CLI_DESCRIPTORS = 0x4  // .cnj: Models and clips.
} cli_file_kinds;

bool cli_is_folder(const char *path);
// Whether both name one file that exists.
bool cli_is_same_file(const char *a, const char *b);
// Whether the file has exactly these bytes.
bool cli_file_holds(const char *path, const void *data, size_t size);
// As strcmp does, with ASCII letters in lower case.
int cli_compare_ignoring_case(const char *a, const char *b);
// Ignores letter case. `extension` has its dot.
bool cli_has_extension(const char *path, const char *extension);
// Appends `path`; or, if it is a folder, the models at any depth below it, sorted. Hidden entries and links to
// folders are passed over. False, with a message printed, if a folder could not be read; the rest is still found.
bool cli_find_files(cli_files *files, const char *path, uint32_t kinds);
// The same for each operand, with every kind of model. A folder that has none is a failure too.
bool cli_find_models(cli_files *files, const cli_call *call);
void cli_free_files(cli_files *files);

#endif
