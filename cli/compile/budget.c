// Applies --budget, which fills in only the limits that the command line left open. One file serves audit too, whose
// further keys are accepted with a warning.
#include <string.h>

#include "audit/audit.h"
#include "budget_file.h"
#include "compile.h"

typedef struct budget_state {
    compile_settings *settings;
    char *unchecked;  // The keys that only audit checks, or NULL.
} budget_state;

static void print_keys(void) {
    cli_text(stderr, CLI_DIM, "The budgets are ");
    const ingot_limit_info *limit;
    for (uint32_t i = 0; (limit = ingot_limit_at(i)); i++) cli_text(stderr, CLI_DIM, "%s, ", limit->name);
    cli_line(stderr, CLI_DIM, "output_bytes, seconds and self_contained. 'ingot help audit' has more.");
}

static uint64_t *find_limit(compile_settings *settings, const char *key) {
    if (strcmp(key, "output_bytes") == 0) return &settings->compile.output_bytes;
    const ingot_limit_info *limit;
    for (uint32_t i = 0; (limit = ingot_limit_at(i)); i++) {
        if (strcmp(key, limit->name) == 0) return (void *)((char *)&settings->load.limits + limit->offset);
    }
    return NULL;
}

static const char *leave_to_audit(budget_state *state, const char *key, ingot_json value) {
    int64_t number;
    if (!audit_measures(key)) return cli_unknown_budget;
    if (!ingot_json_read_integer(value, &number) || number < 0) return "must be a whole number, 0 or more";
    char *keys = state->unchecked ? cli_format("%s, %s", state->unchecked, key) : cli_format("%s", key);
    free(state->unchecked);
    state->unchecked = keys;
    return NULL;
}

static const char *apply_member(void *user, const char *key, ingot_json value) {
    compile_settings *settings = ((budget_state *)user)->settings;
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
    if (!limit) return leave_to_audit(user, key, value);
    if (!ingot_json_read_integer(value, &number) || number <= 0) return "must be a whole number above 0";
    if (*limit == 0) *limit = (uint64_t)number;
    return NULL;
}

bool compile_apply_budget(compile_settings *settings, const char *budget) {
    if (!cli_is_budget_preset(budget)) settings->budget_file = budget;
    budget_state state = {settings, NULL};
    bool is_applied = cli_read_budget(budget, &(budget_reader){apply_member, print_keys, &state});
    if (is_applied && state.unchecked) {
        cli_text(stderr, CLI_YELLOW, "warning  ");
        cli_line(stderr, CLI_PLAIN, "%s: compile does not check %s; run 'ingot audit' on the artifacts for that",
                 budget, state.unchecked);
    }
    free(state.unchecked);
    return is_applied;
}
