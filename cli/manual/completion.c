// Completion scripts for bash and fish.
#include <string.h>

#include "manual.h"

// A value such as "a|b|c" lists its choices; one in capitals, such as "N|NAME", only describes them.
static bool has_choices(const cli_option *option) {
    return option->value && strchr(option->value, '|') && *option->value >= 'a';
}

static void print_choices(const cli_option *option) {
    for (const char *c = option->value; *c; c++) putchar(*c == '|' ? ' ' : *c);
}

static void for_each_option(const cli_command *command, void (*print)(const cli_command *, const cli_option *)) {
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) print(command, option);
}

static void print_bash_name(const cli_command *command, const cli_option *option) {
    (void)command;
    printf(" %s", option->name);
}

static void print_bash_choices(const cli_command *command, const cli_option *option) {
    if (!has_choices(option)) return;
    printf("    %s:%s:*) words='", command->name, option->name);
    print_choices(option);
    puts("' ;;");
}

void manual_print_bash_completion(void) {
    puts("_ingot() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} words=''\n"
         "    case ${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]}:$word in");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        for_each_option(*command, print_bash_choices);
        printf("    %s:*:-*) words='--help", (*command)->name);
        for_each_option(*command, print_bash_name);
        puts("' ;;");
    }
    fputs("    esac\n    if [[ $COMP_CWORD == 1 || ${COMP_WORDS[COMP_CWORD - 1]} == help && $word != -* ]]; then\n     "
          "   words='",
          stdout);
    for (const cli_command *const *command = cli_commands; *command; command++) printf("%s ", (*command)->name);
    puts("--help --version'\n"
         "    fi\n"
         "    local IFS=$' \\n'\n"
         "    # shellcheck disable=SC2207 # The words hold no spaces or wildcards.\n"
         "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
         "}\n"
         "complete -o default -F _ingot ingot");
}

// The first sentence, quoted.
static void print_fish_description(const char *text) {
    fputs(" -d '", stdout);
    for (; *text && !(text[0] == '.' && (!text[1] || text[1] == ' ')); text++) {
        if (*text == '\'' || *text == '\\') putchar('\\');
        putchar(*text);
    }
    puts("'");
}

static void print_fish_option(const cli_command *command, const cli_option *option) {
    printf("complete -c ingot -n '__fish_seen_subcommand_from %s' -l %s", command->name, option->name + 2);
    if (option->letter) printf(" -s %c", option->letter);
    if (has_choices(option)) {
        fputs(" -x -a '", stdout);
        print_choices(option);
        putchar('\'');
    } else if (option->value) {
        fputs(" -r", stdout);
    }
    print_fish_description(option->help);
}

void manual_print_fish_completion(void) {
    for (const cli_command *const *command = cli_commands; *command; command++) {
        printf("complete -c ingot -f -n __fish_use_subcommand -a %s", (*command)->name);
        print_fish_description((*command)->summary);
        for_each_option(*command, print_fish_option);
    }
}
