// The help that --help prints.
#include <string.h>

#include "frame.h"

enum {
    PAGE_WIDTH = 100,
    HELP_COLUMN = 30
};

// Continues a line that already has `column` characters. A newline in `text` starts a paragraph.
static void print_wrapped(const char *text, int column, int indent) {
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > PAGE_WIDTH) column = printf("\n") - 1;
        column += printf("%*s%.*s", column < indent ? indent - column : column > 0, "", length, text);
        text += length;
        if (*text == '\n' && text[1]) column = printf("\n\n") - 2;
        if (*text) text++;
    }
    putchar('\n');
}

static void print_heading(FILE *stream, const char *heading) {
    fputc('\n', stream);
    cli_line(stream, CLI_BOLD, "%s", heading);
}

char *cli_option_synopsis(const cli_option *option) {
    const char letter[] = {option->letter ? '-' : '\0', option->letter, ',', ' ', '\0'};
    return cli_format("%s%s%s%s", letter, option->name, option->value ? " " : "", option->value ? option->value : "");
}

static void print_options(const char *heading, const cli_option *options) {
    if (!options) return;
    print_heading(stdout, heading);
    for (const cli_option *option = options; option->name; option++) {
        char *synopsis = cli_option_synopsis(option);
        cli_text(stdout, CLI_CYAN, "  %s", synopsis);
        int column = 2 + (int)strlen(synopsis);
        if (column + 2 > HELP_COLUMN) column = printf("\n") - 1;
        print_wrapped(option->help, column, HELP_COLUMN);
        free(synopsis);
    }
}

void cli_print_lines(const char *before, const char *lines) {
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        printf("%s%.*s\n", before, (int)length, lines);
        lines += length + (lines[length] == '\n');
    }
}

void cli_print_help(const cli_command *command) {
    cli_text(stdout, CLI_BOLD, "ingot %s", command->name);
    printf(": %s\n", command->summary);
    print_heading(stdout, "Usage");
    char *before = cli_format("  ingot %s ", command->name);
    cli_print_lines(before, command->usage);
    free(before);
    putchar('\n');
    print_wrapped(command->description, 0, 0);
    print_options("Options", command->options);
    if (command->processes) print_options("Processing options", cli_process_options);
    if (command->imports) {
        print_options("Import options", cli_import_options);
        printf("\nLimits such as --max-memory: see 'ingot help limits'.\n");
    }
    if (!command->examples) return;
    print_heading(stdout, "Examples");
    cli_print_lines("  ", command->examples);
}

const char cli_limits_introduction[] =
    "Each limit is checked before the work that it bounds. N is a whole number, with K, M or G for powers of 1024, or "
    "'none'.";

void cli_print_limits_help(void) {
    print_wrapped(cli_limits_introduction, 0, 0);
    print_options("Limits", cli_limit_options());
}

void cli_print_overview(FILE *stream) {
    cli_text(stream, CLI_BOLD, "ingot");
    fputs(": imports, checks, converts and compiles glTF 2.0 models\n", stream);
    print_heading(stream, "Usage");
    fputs("  ingot COMMAND [OPTION...] FILE\n  ingot COMMAND --help\n  ingot --version\n", stream);
    print_heading(stream, "Commands");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        cli_text(stream, CLI_CYAN, "  %-12s", (*command)->name);
        fprintf(stream, "%s\n", (*command)->summary);
    }
    fputs("\nA FILE is .gltf, .glb, .vrm, .cnj or .ingot. Start with 'ingot info FILE'.\n"
          "Exit status: 0 done, 1 the input was refused or the job failed, 2 wrong usage.\n",
          stream);
}
