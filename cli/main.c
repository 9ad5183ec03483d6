// The ingot program: finds the command, checks its line and runs it.
#include <string.h>

#include "clip_libraries.h"
#include "frame.h"
#include "system.h"

const cli_command *cli_find_command(const char *name) {
    for (const cli_command *const *command = cli_commands; *command; command++)
        if (strcmp((*command)->name, name) == 0) return *command;
    return NULL;
}

static _Noreturn void refuse_command(const char *name) {
    for (const cli_command *const *command = cli_commands; *command; command++)
        if (cli_resembles((*command)->name, name))
            cli_usage_error(NULL, "there is no command '%s'. Did you mean '%s'?", name, (*command)->name);
    if (strchr(name, '.')) cli_usage_error(NULL, "a command comes first, as in 'ingot info %s'.", name);
    cli_usage_error(NULL, "there is no command '%s'.", name);
}

static int run_command(const cli_command *command, char **words, size_t count) {
    cli_call call = {.command = command,
                     .operands = cli_allocate(count, sizeof *call.operands),
                     .arguments = cli_allocate(count, sizeof *call.arguments)};
    const char **claims = cli_allocate(count, sizeof *claims);
    int status = CLI_DONE;
    if (cli_parse(&call, words, count)) {
        if (command->imports) cli_read_import_options(&call, claims);
        if (command->processes) {
            cli_read_process_options(&call);
            cli_prefer_huge_pages();
        }
        status = command->processes ? cli_run_with_clip_libraries(&call) : command->run(&call);
    } else {
        cli_print_help(command);
    }
    free(claims);
    free(call.arguments);
    free(call.operands);
    return status;
}

static int run(char **words, size_t count) {
    if (count == 0) {
        cli_print_overview(stderr);
        return CLI_USAGE;
    }
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0) {
        cli_print_overview(stdout);
        return CLI_DONE;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("ingot %s\n", ingot_version());
        return CLI_DONE;
    }
    const cli_command *command = cli_find_command(words[0]);
    if (!command) refuse_command(words[0]);
    return run_command(command, words + 1, count - 1);
}

int cli_main(char **words, size_t count) {
    cli_seconds();  // Starts the clock.
    int status = run(words, count);
    cli_progress_clear();
    const char *failure = cli_flush();
    return failure ? cli_fail("cannot write to standard output: %s", failure) : status;
}
