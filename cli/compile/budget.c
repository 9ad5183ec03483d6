// Applies --budget: a JSON object of limits, from a file or the built-in preset. It fills in only the limits that the
// command line left open.
#include <string.h>

#include "compile.h"
#include "ingot/extras.h"
#include "system.h"

enum {
    LARGEST_BUDGET_FILE = 1 << 16
};

static const char upload_budget[] =
    "{\"self_contained\": true, \"input_bytes\": 8388608, \"json_bytes\": 1048576, \"accessors\": 1024,"
    " \"buffer_views\": 1024, \"decoded_values\": 2097152, \"vertices\": 131072, \"indices\": 393216,"
    " \"primitives\": 256, \"nodes\": 256, \"materials\": 128, \"scenes\": 16, \"node_depth\": 64,"
    " \"primitive_instances\": 4096, \"instanced_triangles\": 262144, \"output_bytes\": 16777216,"
    " \"image_pixels\": 16777216, \"total_image_pixels\": 67108864, \"morph_work\": 33554432,"
    " \"memory\": 268435456, \"seconds\": 30}";

static const char unknown_key[] = "is no budget";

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

// Returns NULL, or what is wrong with the member.
static const char *apply_member(compile_settings *settings, ingot_json name, ingot_json value) {
    char key[64];
    if (!ingot_json_read_string(name, key, sizeof key)) return unknown_key;
    for (char *dash = key; (dash = strchr(dash, '-'));) *dash = '_';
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
    if (!limit) return unknown_key;
    if (!ingot_json_read_integer(value, &number) || number <= 0) return "must be a whole number above 0";
    if (*limit == 0) *limit = (uint64_t)number;
    return NULL;
}

static bool apply_text(compile_settings *settings, const char *name, const char *text, size_t size) {
    ingot_json root;
    ingot_error error;
    if (!ingot_json_parse(&root, text, size, &error)) return !cli_print_error(name, &error);
    if (root.type != INGOT_JSON_OBJECT) return !cli_fail("%s: a budget must be a JSON object", name);
    for (ingot_json_iterator each = ingot_json_iterate(root); ingot_json_next(&each);) {
        const char *fault = apply_member(settings, each.key, each.value);
        if (!fault) continue;
        cli_fail("%s: %.*s %s", name, (int)each.key.size, each.key.text, fault);
        if (fault == unknown_key) print_keys();
        return false;
    }
    return true;
}

bool compile_apply_budget(compile_settings *settings, const char *budget) {
    if (strcmp(budget, "upload") == 0) return apply_text(settings, budget, upload_budget, strlen(upload_budget));
    FILE *file = cli_open(budget);
    if (!file) return !cli_fail("%s: the budget is neither `upload` nor a file that can be read", budget);
    char *text = cli_allocate(LARGEST_BUDGET_FILE + 2, 1);
    size_t size = fread(text, 1, LARGEST_BUDGET_FILE + 1, file);
    bool is_whole = !ferror(file) && size <= LARGEST_BUDGET_FILE;
    fclose(file);
    if (!is_whole) cli_fail("%s: the budget cannot be read, or is larger than 64 KiB", budget);
    bool applied = is_whole && apply_text(settings, budget, text, size);
    free(text);
    settings->budget_file = budget;
    return applied;
}
