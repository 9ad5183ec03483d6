// ingot extensions: the extension registry of this build.
#include "cli.h"

static const char *boolean(bool value) {
    return value ? "true" : "false";
}

static void print_json(void) {
    const ingot_extension_info *row;
    putchar('[');
    for (uint32_t i = 0; (row = ingot_extension_at(i)); i++) {
        printf("%s\n  {\"name\": \"%s\", \"support\": \"%s\", \"claimed\": %s, \"in_model\": %s, \"drawn\": %s, ",
               i ? "," : "", row->name, ingot_support_name(row->support), boolean(row->claimed), boolean(row->in_model),
               boolean(row->drawn));
        printf("\"build_option\": \"%s\", \"note\": ", row->build_option);
        cli_json_string(stdout, row->note);
        putchar('}');
    }
    puts("\n]");
}

static void print_table(void) {
    const ingot_extension_info *row;
    cli_line(stdout, CLI_BOLD, "%-38s%-16s%-9s%-7s%s", "Extension", "Support", "Claimed", "Drawn", "Note");
    for (uint32_t i = 0; (row = ingot_extension_at(i)); i++) {
        cli_style style = row->support == INGOT_SUPPORT_IMPLEMENTED ? CLI_GREEN : row->claimed ? CLI_YELLOW : CLI_DIM;
        printf("%-38s", row->name);
        cli_text(stdout, style, "%-16s", ingot_support_name(row->support));
        printf("%-9s%-7s", row->claimed ? "yes" : "no", row->drawn ? "yes" : "no");
        cli_line(stdout, CLI_DIM, "%s", row->note);
    }
}

static int run(const cli_call *call) {
    if (cli_flag(call, "--json"))
        print_json();
    else
        print_table();
    return CLI_DONE;
}

const cli_command command_extensions = {
    .name = "extensions",
    .usage = "[--json]",
    .summary = "List the glTF extensions that this build knows",
    .description = "A file may require only the extensions that this build claims; any other is refused by name. An "
                   "extension that is merely used, and not implemented, stays available as JSON and is reported. "
                   "'Drawn' says whether render and view show its effect.",
    .options = (const cli_option[]){{"--json", NULL, "Print the list as a JSON array.", 0}, {0}},
    .run = run,
};
