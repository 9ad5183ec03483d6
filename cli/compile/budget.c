// Applies --budget, which fills in only the limits that the command line left open.
#include <string.h>

#include "budget_file.h"
#include "compile.h"

static void print_keys(void) {
    cli_text(stderr, CLI_DIM, "The budgets are ");
    const ingot_limit_info *limit;
    for (uint32_t i = 0; (limit = ingot_limit_at(i)); i++) cli_text(stderr, CLI_DIM, "%s, ", limit->name);
    cli_line(stderr, CLI_DIM, "output_bytes, seconds and self_contained.");
}

static uint64_t *find_limit(compile_settings *settings, const char *key) {
    if (strcmp(key, "output_bytes") == 0) return &settings->compile.output_bytes;
    const ingot_limit_info *limit;
    for (uint32_t i = 0; (limit = ingot_limit_at(i)); i++) {
        if (strcmp(key, limit->name) == 0) return (void *)((char *)&settings->load.limits + limit->offset);
    }
    return NULL;
}

static const char *apply_member(void *user, const char *key, ingot_json value) {
    compile_settings *settings = user;
    if (strcmp(key, "self_contained") == 0) {
        bool demanded;
        if (!ingot_json_read_bool(value, &demanded)) return "must be true or false";
        settings->load.self_contained |= demanded;
        return NULL;
    }
    if (strcmp(key, "seconds") == 0) {
        double seconds;
        if (!ingot_json_read_double(value, &seconds) || seconds <= 0) return "must be a number above 0";
        if (settings->seconds == 0) settings->seconds = seconds;
        return NULL;
    }
    uint64_t *limit = find_limit(settings, key);
    int64_t number;
    if (!limit) return cli_unknown_budget;
    if (!ingot_json_read_integer(value, &number) || number <= 0) return "must be a whole number above 0";
    if (*limit == 0) *limit = (uint64_t)number;
    return NULL;
}

bool compile_apply_budget(compile_settings *settings, const char *budget) {
    if (!cli_is_budget_preset(budget)) settings->budget_file = budget;
    return cli_read_budget(budget, &(budget_reader){apply_member, print_keys, settings});
}
