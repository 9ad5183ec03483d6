// Reads the --budget of compile and audit: a JSON object, from a file or the built-in preset.
#ifndef INGOT_CLI_BUDGET_FILE_H
#define INGOT_CLI_BUDGET_FILE_H

#include "cli.h"
#include "ingot/extras.h"

typedef struct budget_reader {
    // Takes a member whose key is spelled with underscores. Returns NULL, or what is wrong with it.
    const char *(*take)(void *user, const char *key, ingot_json value);
    // Lists the keys on standard error, after `take` has returned cli_unknown_budget.
    void (*print_keys)(void);
    void *user;
} budget_reader;

extern const char cli_unknown_budget[];

bool cli_is_budget_preset(const char *budget);
// `budget` is a path or the preset's name. False, with a message printed, on failure.
bool cli_read_budget(const char *budget, const budget_reader *reader);

#endif
