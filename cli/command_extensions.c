// ingot extensions: the extension registry of this build.
#include "cli.h"

static void print_json(void) {
    ingot_writer writer;
    ingot_writer_start(&writer, cli_stream_sink(stdout), 1);
    ingot_write_begin_array(&writer, NULL);
    const ingot_extension_info *row;
    for (uint32_t i = 0; (row = ingot_extension_at(i)); i++) {
        ingot_write_begin_object(&writer, NULL);
        ingot_write_string(&writer, "name", row->name);
        ingot_write_string(&writer, "support", ingot_support_name(row->support));
        ingot_write_bool(&writer, "claimed", row->claimed);
        ingot_write_bool(&writer, "in_model", row->in_model);
        ingot_write_bool(&writer, "drawn", row->drawn);
        ingot_write_string(&writer, "build_option", row->build_option);
        ingot_write_string(&writer, "note", row->note);
        ingot_write_end_object(&writer);
    }
    ingot_write_end_array(&writer);
    ingot_writer_finish(&writer, NULL);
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
