// ingot help: the help, and the manuals that are made from the same tables.
#include <string.h>

#include "manual/manual.h"

static int run(const cli_call *call) {
    static void (*const printers[])(void) = {manual_print_man_page, manual_print_markdown, manual_print_bash_completion,
                                             manual_print_fish_completion};
    const char *topic = call->operand_count ? call->operands[0] : NULL;
    if (cli_flag(call, "--as")) {
        if (topic) cli_usage_error(call, "--as covers all commands, and takes no topic.");
        printers[cli_choice(call, "--as", 0)]();
    } else if (!topic) {
        cli_print_overview(stdout);
    } else if (strcmp(topic, "limits") == 0) {
        cli_print_limits_help();
    } else if (cli_find_command(topic)) {
        cli_print_help(cli_find_command(topic));
    } else {
        cli_usage_error(NULL, "there is no command '%s'.", topic);
    }
    return CLI_DONE;
}

const cli_command command_help = {
    .name = "help",
    .usage = "[COMMAND]\nlimits\n--as FORMAT",
    .summary = "Explain a command or the limits, or write the manual",
    .description = "Without a topic, lists the commands.",
    .examples = "ingot help compile\n"
                "source <(ingot help --as bash)",
    .options =
        (const cli_option[]){{"--as", "man|markdown|bash|fish", "Write the manual, or a shell's completion script.", 0},
                             {0}},
    .max_operands = 1,
    .run = run,
};
