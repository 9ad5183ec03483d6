// Finds a budget's text, parses it, and hands each member to the command.
#include "budget_file.h"

#include <string.h>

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

const char cli_unknown_budget[] = "is no budget";

static const char *take_member(const budget_reader *reader, ingot_json name, ingot_json value) {
    char key[64];
    if (!ingot_json_read_string(name, key, sizeof key)) return cli_unknown_budget;
    for (char *dash = key; (dash = strchr(dash, '-'));) *dash = '_';
    return reader->take(reader->user, key, value);
}

static bool read_text(const budget_reader *reader, const char *name, const char *text, size_t size) {
    ingot_json root;
    ingot_error error;
    if (!ingot_json_parse(&root, text, size, &error)) return !cli_print_error(name, &error);
    if (root.type != INGOT_JSON_OBJECT) return !cli_fail("%s: a budget must be a JSON object", name);
    for (ingot_json_iterator each = ingot_json_iterate(root); ingot_json_next(&each);) {
        const char *fault = take_member(reader, each.key, each.value);
        if (!fault) continue;
        cli_fail("%s: %.*s %s", name, (int)each.key.size, each.key.text, fault);
        if (fault == cli_unknown_budget) reader->print_keys();
        return false;
    }
    return true;
}

bool cli_is_budget_preset(const char *budget) {
    return strcmp(budget, "upload") == 0;
}

bool cli_read_budget(const char *budget, const budget_reader *reader) {
    if (cli_is_budget_preset(budget)) return read_text(reader, budget, upload_budget, strlen(upload_budget));
    FILE *file = cli_open(budget);
    if (!file) return !cli_fail("%s: the budget is neither `upload` nor a file that can be read", budget);
    char *text = cli_allocate(LARGEST_BUDGET_FILE + 2, 1);
    size_t size = fread(text, 1, LARGEST_BUDGET_FILE + 1, file);
    bool is_whole = !ferror(file) && size <= LARGEST_BUDGET_FILE;
    fclose(file);
    if (!is_whole) cli_fail("%s: the budget cannot be read, or is larger than 64 KiB", budget);
    bool is_read = is_whole && read_text(reader, budget, text, size);
    free(text);
    return is_read;
}
