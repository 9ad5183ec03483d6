// The manual, as a man page or as Markdown.
#include <string.h>

#include "manual.h"

typedef struct markup {
    void (*heading)(const char *text, bool is_minor);
    void (*paragraphs)(const char *text);
    void (*code)(const char *before, const char *lines);
    void (*options)(const cli_option *options);
} markup;

static const char introduction[] =
    "ingot imports glTF 2.0 models, reports what it repaired or lost, converts them, and compiles them into artifacts "
    "that an engine maps. Every command takes .gltf, .glb, .vrm, .cnj and .ingot files alike, told apart by content. "
    "CNJ is the model format of the CNA engine: JSON descriptors with binary sidecars.\n"
    "Results go to standard output, and messages to standard error. An error reads 'file: location: message', where "
    "the location is a JSON pointer. Colour and progress show only on a terminal; NO_COLOR turns colour off.\n"
    "The exit status is 0 when done, 1 when the input was refused or the job failed, and 2 for wrong usage.";

static void print_command(const markup *format, const cli_command *command) {
    char *before = cli_format("ingot %s ", command->name);
    const char *shared = command->processes ? "\nIt takes the processing options, the import options and the limits."
                         : command->imports ? "\nIt takes the import options and the limits."
                                            : "";
    char *text = cli_format("%s.\n%s%s", command->summary, command->description, shared);
    format->heading(command->name, true);
    format->code(before, command->usage);
    format->paragraphs(text);
    if (command->options) format->options(command->options);
    if (command->examples) {
        format->paragraphs("Examples:");
        format->code("", command->examples);
    }
    free(text);
    free(before);
}

static void print_manual(const markup *format) {
    format->paragraphs(introduction);
    format->heading("Commands", false);
    for (const cli_command *const *command = cli_commands; *command; command++) print_command(format, *command);
    format->heading("Processing options", false);
    format->paragraphs("Each names a step that runs after the import, on a model of any format.");
    format->options(cli_process_options);
    format->heading("Import options", false);
    format->paragraphs(
        "An artifact is already converted. It accepts the options that it was compiled with, and refuses "
        "those that differ.");
    format->options(cli_import_options);
    format->heading("Limits", false);
    format->paragraphs(cli_limits_introduction);
    format->options(cli_limit_options());
}

static void print_roff(const char *text, const char *line_break) {
    fputs("\\&", stdout);  // So that a leading dot starts no request.
    for (; *text; text++) {
        if (*text == '\n' && text[1]) printf("\n%s\\&", line_break);
        if (*text == '-' || *text == '\\' || *text == '\'')
            fputs(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : "\\(aq", stdout);
        else if (*text != '\n')
            putchar(*text);
    }
    putchar('\n');
}

static void man_heading(const char *text, bool is_minor) {
    fputs(is_minor ? ".SS " : ".SH ", stdout);
    for (; *text; text++) putchar(!is_minor && *text >= 'a' && *text <= 'z' ? *text - 'a' + 'A' : *text);
    putchar('\n');
}

static void man_paragraphs(const char *text) {
    puts(".PP");
    print_roff(text, ".PP\n");
}

static void man_code(const char *before, const char *lines) {
    puts(".IP\n.EX");
    fputs(before, stdout);
    print_roff(lines, before);
    puts(".EE");
}

static void man_options(const cli_option *options) {
    for (; options->name; options++) {
        char *synopsis = cli_option_synopsis(options);
        puts(".TP\n.B");
        print_roff(synopsis, "");
        print_roff(options->help, "");
        free(synopsis);
    }
}

void manual_print_man_page(void) {
    printf(".TH INGOT 1 \"\" \"ingot %s\"\n", ingot_version());
    puts(".SH NAME\ningot \\- import, check, convert and compile glTF 2.0 models\n"
         ".SH SYNOPSIS\n.B ingot\n.I COMMAND\n.RI [ OPTION ...]\n.I FILE\n.SH DESCRIPTION");
    print_manual(&(markup){man_heading, man_paragraphs, man_code, man_options});
}

static void markdown_heading(const char *text, bool is_minor) {
    printf("\n%s %s\n", is_minor ? "###" : "##", text);
}

// Puts a backslash before each character that is in `special`.
static void print_markdown(const char *text, const char *special) {
    for (; *text; text++) {
        if (strchr(special, *text)) putchar('\\');
        if (*text == '\n') putchar('\n');
        putchar(*text);
    }
}

static void markdown_paragraphs(const char *text) {
    putchar('\n');
    print_markdown(text, "*<");
    putchar('\n');
}

static void markdown_code(const char *before, const char *lines) {
    puts("\n```sh");
    cli_print_lines(before, lines);
    puts("```");
}

static void markdown_options(const cli_option *options) {
    puts("\n| Option | Meaning |\n|---|---|");
    for (; options->name; options++) {
        char *synopsis = cli_option_synopsis(options);
        fputs("| `", stdout);
        print_markdown(synopsis, "|");
        fputs("` | ", stdout);
        print_markdown(options->help, "|*<");
        puts(" |");
        free(synopsis);
    }
}

void manual_print_markdown(void) {
    puts("<!-- Made from the tables in cli/ by ./dev docs. -->\n# Command line");
    print_manual(&(markup){markdown_heading, markdown_paragraphs, markdown_code, markdown_options});
}
