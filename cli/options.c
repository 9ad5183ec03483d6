// Parses a command line against a command's table, and reads the values of its options.
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "frame.h"
#include "system.h"

void cli_usage_error(const cli_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *complaint = cli_format_list(format, arguments);
    va_end(arguments);
    cli_fail("%s", complaint);
    free(complaint);
    if (call)
        cli_line(stderr, CLI_DIM, "See 'ingot %s --help'.", call->command->name);
    else
        cli_line(stderr, CLI_DIM, "See 'ingot --help'.");
    exit(CLI_USAGE);
}

// True if they are equal but for a run of at most two characters.
bool cli_resembles(const char *a, const char *b) {
    size_t a_length = strlen(a), b_length = strlen(b), shared = 0;
    for (; a_length && b_length && *a == *b; a++, b++, a_length--, b_length--) shared += *a != '-';
    for (; a_length && b_length && a[a_length - 1] == b[b_length - 1]; a_length--, b_length--) shared++;
    return shared >= 2 && a_length <= 2 && b_length <= 2;
}

static bool is_spelled(const cli_option *option, const char *word) {
    return strcmp(option->name, word) == 0 || (option->letter && word[1] == option->letter && !word[2]);
}

static bool is_misspelled(const cli_option *option, const char *word) {
    return cli_resembles(option->name, word);
}

const cli_option *cli_option_at(const cli_command *command, size_t index) {
    const cli_option *tables[] = {command->options, command->processes ? cli_process_options : NULL,
                                  command->imports ? cli_import_options : NULL,
                                  command->imports ? cli_limit_options() : NULL};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        for (const cli_option *option = tables[i]; option && option->name; option++)
            if (index-- == 0) return option;
    return NULL;
}

static const cli_option *find_option(const cli_command *command, const char *word,
                                     bool (*matches)(const cli_option *, const char *)) {
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++)
        if (matches(option, word)) return option;
    return NULL;
}

// "-j2", but not "-json", which is a slip for "--json".
static bool has_attached_value(const cli_option *option, const char *word) {
    return option->value && option->letter && word[1] == option->letter && word[2] && word[2] != '=';
}

static bool lacks_a_dash(const cli_option *option, const char *word) {
    return strcmp(option->name + 1, word) == 0;
}

static void add_argument(cli_call *call, const cli_option *option, char *value) {
    static const char *const path_kinds[] = {"FILE", "DIR", "PATH"};
    for (size_t i = 0; value && i < sizeof path_kinds / sizeof *path_kinds; i++) {
        if (strcmp(option->value, path_kinds[i]) == 0) cli_normalize_path(value);
    }
    call->arguments[call->argument_count++] = (cli_argument){option, value ? value : ""};
}

// Takes "--name", "--name=value", "--name value" or "-nvalue". Returns whether it used `next`.
static bool take_option(cli_call *call, char *word, char *next) {
    const cli_option *attached = find_option(call->command, word, has_attached_value);
    if (attached && !find_option(call->command, word, lacks_a_dash)) {
        add_argument(call, attached, word + 2);
        return false;
    }
    char *value = strchr(word, '=');
    if (value) *value++ = '\0';
    const cli_option *option = find_option(call->command, word, is_spelled);
    if (!option) {
        option = find_option(call->command, word, is_misspelled);
        if (option) cli_usage_error(call, "there is no option %s. Did you mean %s?", word, option->name);
        cli_usage_error(call, "%s has no option %s.", call->command->name, word);
    }
    if (!option->value && value) cli_usage_error(call, "%s takes no value.", word);
    if (option->value && !value && !next) cli_usage_error(call, "%s needs a value: %s.", word, option->value);
    bool uses_next = option->value && !value;
    add_argument(call, option, uses_next ? next : value);
    return uses_next;
}

bool cli_parse(cli_call *call, char **words, size_t count) {
    bool only_operands = false;
    for (size_t i = 0; i < count; i++) {
        if (only_operands || words[i][0] != '-' || !words[i][1]) {
            cli_normalize_path(words[i]);
            call->operands[call->operand_count++] = words[i];
        } else if (strcmp(words[i], "--") == 0) {
            only_operands = true;
        } else if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            return false;
        } else {
            i += take_option(call, words[i], i + 1 < count ? words[i + 1] : NULL);
        }
    }
    const cli_command *command = call->command;
    if (call->operand_count < command->min_operands)
        cli_usage_error(call, "an operand is missing: ingot %s %.*s", command->name, (int)strcspn(command->usage, "\n"),
                        command->usage);
    if (call->operand_count > command->max_operands)
        cli_usage_error(call, "'%s' is one operand too many.", call->operands[command->max_operands]);
    return true;
}

static const cli_argument *find_argument(const cli_call *call, const char *name) {
    for (uint32_t i = call->argument_count; i-- > 0;)
        if (strcmp(call->arguments[i].option->name, name) == 0) return &call->arguments[i];
    return NULL;
}

bool cli_flag(const cli_call *call, const char *name) {
    return find_argument(call, name) != NULL;
}

const char *cli_value(const cli_call *call, const char *name) {
    const cli_argument *argument = find_argument(call, name);
    return argument ? argument->value : NULL;
}

const char *cli_required_value(const cli_call *call, const char *name) {
    const char *value = cli_value(call, name);
    if (!value || !*value) cli_usage_error(call, "%s needs %s.", call->command->name, name);
    return value;
}

// Returns what follows the digits, or NULL if there are none or too many.
static const char *read_digits(uint64_t *value, const char *text) {
    if (!isdigit((unsigned char)*text)) return NULL;
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return errno ? NULL : end;
}

uint32_t cli_integer(const cli_call *call, const char *name, uint32_t fallback, uint32_t min, uint32_t max) {
    const char *text = cli_value(call, name);
    if (!text) return fallback;
    uint64_t value;
    const char *end = read_digits(&value, text);
    if (!end || *end || value < min || value > max)
        cli_usage_error(call, "%s takes a whole number from %u to %u, not '%s'.", name, min, max, text);
    return (uint32_t)value;
}

uint64_t cli_limit(const cli_call *call, const char *name) {
    static const char suffixes[] = "KMG";
    const char *text = cli_value(call, name);
    if (!text) return 0;
    if (strcmp(text, "none") == 0) return UINT64_MAX;
    uint64_t value;
    const char *end = read_digits(&value, text);
    const char *suffix = end && *end ? strchr(suffixes, toupper((unsigned char)*end)) : NULL;
    ptrdiff_t shift = suffix ? 10 * (suffix - suffixes + 1) : 0;
    if (!end || end[suffix ? 1 : 0] || value == 0 || value > UINT64_MAX >> shift)
        cli_usage_error(call, "%s takes a whole number above 0 such as 5000 or 256M, or 'none', not '%s'.", name, text);
    return value << shift;
}

bool cli_numbers(const cli_call *call, const char *name, double *values, size_t count) {
    const char *text = cli_value(call, name), *next = text;
    for (size_t i = 0; text && i < count; i++) {
        char *end;
        values[i] = strtod(next, &end);
        if (end == next || *end != (i + 1 < count ? ',' : '\0') || !(fabs(values[i]) <= FLT_MAX)) {
            if (count == 1) cli_usage_error(call, "%s takes a number, not '%s'.", name, text);
            cli_usage_error(call, "%s takes %zu numbers parted by commas, not '%s'.", name, count, text);
        }
        next = end + 1;
    }
    return text != NULL;
}

double cli_number(const cli_call *call, const char *name, double fallback) {
    cli_numbers(call, name, &fallback, 1);
    return fallback;
}

uint32_t cli_choice(const cli_call *call, const char *name, uint32_t fallback) {
    const cli_argument *argument = find_argument(call, name);
    if (!argument) return fallback;
    const char *choice = argument->option->value;
    for (uint32_t index = 0; *choice; index++) {
        size_t length = strcspn(choice, "|");
        if (strncmp(choice, argument->value, length) == 0 && !argument->value[length]) return index;
        choice += length + (choice[length] == '|');
    }
    cli_usage_error(call, "%s takes %s, not '%s'.", name, argument->option->value, argument->value);
}
