// Dependencies in the syntax that Make and Ninja share.
#include <string.h>

#include "compile.h"
#include "ingot/writer.h"

// For a name that the syntax cannot hold. It never exists, so the model is always compiled.
#define UNNAMEABLE "ingot-dependency-with-an-unsafe-name"

static void put(ingot_writer *out, const char *text) {
    ingot_write_bytes(out, text, strlen(text));
}

// Make would take some of these for a recipe, an assignment or a member of an archive, and no escape suits both tools.
static bool can_be_named(const char *path) {
    for (const char *at = path; *at; at++) {
        if ((unsigned char)*at < ' ' || strchr(";=|\\\x7f", *at) || (*at == ')' && !at[1])) return false;
    }
    return true;
}

static void put_name(ingot_writer *out, const char *path) {
    for (const char *at = path; *at; at++) {
        if (strchr(" #:", *at)) put(out, "\\");
        if (*at == '$') put(out, "$");
        ingot_write_bytes(out, at, 1);
    }
}

// A file that is missing is watched through the nearest folder, which changes when the file appears.
static char *watched_path(const dependency *file) {
    char *path = *file->path == '/' ? NULL : realpath(file->path, NULL);
    if (!path) path = cli_format("%s", file->path);
    for (char *slash; !file->exists && !cli_is_folder(path) && (slash = strrchr(path, '/'));) *slash = '\0';
    if (*path && can_be_named(path)) return path;
    free(path);
    return cli_format("%s", UNNAMEABLE);
}

static void put_each(ingot_writer *out, const compile_settings *settings, const compile_unit *unit, const char *before,
                     const char *after) {
    for (size_t i = 0; i < unit->dependency_count + (settings->budget_file != NULL); i++) {
        dependency budget = {i < unit->dependency_count ? NULL : cli_format("%s", settings->budget_file), true};
        char *path = watched_path(budget.path ? &budget : &unit->dependencies[i]);
        put(out, before);
        put_name(out, path);
        put(out, after);
        free(path);
        free(budget.path);
    }
}

static bool write_rules(ingot_sink sink, const compile_settings *settings, const compile_unit *units, size_t count,
                        ingot_error *error) {
    ingot_writer out;
    ingot_writer_start(&out, sink, 0);
    for (const compile_unit *unit = units; unit < units + count; unit++) {
        if (unit->status == COMPILE_FAILED) continue;
        if (!can_be_named(unit->output)) {
            *error = (ingot_error){.code = INGOT_ERROR_ARGUMENT};
            snprintf(error->message, sizeof error->message,
                     "a depfile cannot name \"%.500s\"; avoid ; = | \\ and control characters", unit->output);
            return false;
        }
        put_name(&out, unit->output);
        put(&out, ":");
        put_each(&out, settings, unit, " \\\n  ", "");
        put(&out, "\n");
        // Empty rules, so that Make goes on when a file is deleted.
        put_each(&out, settings, unit, "", ":\n");
    }
    return ingot_writer_finish(&out, error);
}

bool compile_write_depfile(const char *path, const compile_settings *settings, const compile_unit *units,
                           size_t count) {
    for (const compile_unit *unit = units; unit < units + count; unit++) {
        if (compile_reads(unit, path) || cli_is_same_file(path, unit->source) || cli_is_same_file(path, unit->output)) {
            return !cli_fail("%s is one of the files of %s, and would be replaced; choose another depfile", path,
                             unit->source);
        }
    }
    ingot_output output;
    ingot_error error;
    bool written =
        ingot_output_open(&output, path, INGOT_OUTPUT_REPLACE | INGOT_OUTPUT_MAKE_FOLDERS, &error) &&
        ingot_output_close(&output, write_rules(ingot_output_sink(&output), settings, units, count, &error), &error);
    if (!written) cli_print_error(path, &error);
    return written;
}
