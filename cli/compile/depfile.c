// Dependencies in the syntax that Make and Ninja share.
#include <string.h>

#include "base/output_platform.h"
#include "clip_libraries.h"
#include "compile.h"
#include "system.h"

// For a name that the syntax cannot hold. It never exists, so the model is always compiled.
#define UNNAMEABLE "ingot-dependency-with-an-unsafe-name"

typedef struct depfile {
    const char *path;
    char *text;
    size_t size, capacity, link_count;
} depfile;

// Every tool on Windows knows the colon of "C:/" for what it is.
static size_t drive_length(const char *path) {
#ifdef _WIN32
    if (path[0] && path[1] == ':') return 2;
#endif
    (void)path;
    return 0;
}

static bool is_absolute(const char *path) {
    return path[drive_length(path)] == '/';
}

// Make would take some of these for a recipe, an assignment or a member of an archive, or drop a last space, and no
// escape suits both tools.
static bool can_be_named(const char *path) {
    for (const char *at = path; *at; at++) {
        if ((unsigned char)*at < ' ' || strchr(";=|\\\x7f", *at) || (strchr(") :", *at) && !at[1])) return false;
    }
    return true;
}

// Ninja 1.11 ends a name at the first nine, Make sees patterns in * ? [ %, and CMake 3.25 drops the escapes of # $ :.
static bool suits_every_tool(const char *path) {
    return can_be_named(path) && !strpbrk(path, "\"&'<>^`*?[%#$:");
}

static void put_bytes(depfile *out, const char *bytes, size_t size) {
    if (size > out->capacity - out->size) {
        out->capacity = 2 * (out->size + size);
        out->text = cli_resize(out->text, out->capacity, 1);
    }
    memcpy(out->text + out->size, bytes, size);
    out->size += size;
}

static void put_text(depfile *out, const char *text) {
    put_bytes(out, text, strlen(text));
}

static void put_name(depfile *out, const char *path) {
    for (const char *at = path; *at; at++) {
        if (strchr(" #:", *at) && at >= path + drive_length(path)) put_text(out, "\\");
        if (*at == '$') put_text(out, "$");
        put_bytes(out, at, 1);
    }
}

// A file that is missing is watched through the nearest folder, which changes when the file appears.
static char *watched_path(const char *file, bool exists) {
    char real[PATH_CAPACITY];
    bool is_resolved = !is_absolute(file) && ingot__os_real_path(real, file) == OS_OK;
    char *path = cli_format("%s", is_resolved ? real : file);
    for (char *slash; !exists && !cli_is_folder(path) && (slash = strrchr(path, '/'));) *slash = '\0';
    return path;
}

// Only a link is ever replaced, and only if it leads elsewhere.
static bool make_link(const char *link, const char *target) {
    cli_file_status status;
    if (cli_get_status(&status, link, false) && status.is_link) {
        if (cli_is_same_file(link, target)) return true;
        ingot__os_remove(link);
    }
    return cli_make_link(link, target) || cli_is_same_file(link, target);  // Another compile may have been first.
}

// Both tools follow links, so one beside the depfile stands in for an awkward name.
static char *listed_name(depfile *out, const char *file, bool exists) {
    char *path = watched_path(file, exists);
    if (is_absolute(path) && !suits_every_tool(path) && suits_every_tool(out->path)) {
        char *link = cli_format("%s.link%zu", out->path, out->link_count++);
        if (make_link(link, path)) {
            free(path);
            return link;
        }
        free(link);
    }
    if (*path && can_be_named(path)) return path;
    free(path);
    return cli_format("%s", UNNAMEABLE);
}

static void put_rule(depfile *out, const compile_settings *settings, const compile_unit *unit) {
    size_t count = 0, library_count = 0;
    while (cli_clip_library_file(library_count)) library_count++;
    char **names = cli_allocate(unit->dependency_count + library_count + 1, sizeof *names);
    for (; count < unit->dependency_count; count++) {
        names[count] = listed_name(out, unit->dependencies[count].path, unit->dependencies[count].exists);
    }
    for (size_t i = 0; i < library_count; i++) names[count++] = listed_name(out, cli_clip_library_file(i), true);
    if (settings->budget_file) names[count++] = listed_name(out, settings->budget_file, true);
    put_name(out, unit->output);
    put_text(out, ":");
    for (size_t i = 0; i < count; i++) {
        put_text(out, " \\\n  ");
        put_name(out, names[i]);
    }
    put_text(out, "\n");
    // Empty rules, so that Make goes on when a file is deleted.
    for (size_t i = 0; i < count; i++) {
        put_name(out, names[i]);
        put_text(out, ":\n");
        free(names[i]);
    }
    free((void *)names);
}

static bool check_names(const char *path, const compile_unit *unit) {
    if (compile_reads(unit, path) || cli_is_same_file(path, unit->source) || cli_is_same_file(path, unit->output)) {
        return !cli_fail("%s is one of the files of %s, and would be replaced; choose another depfile", path,
                         unit->source);
    }
    return unit->status == COMPILE_FAILED || can_be_named(unit->output) ||
           !cli_fail(
               "%s: a depfile cannot name \"%s\"; avoid ; = | \\, control characters and a last space, colon or )",
               path, unit->output);
}

static bool publish(const char *path, const char *text, size_t size) {
    ingot_output output;
    ingot_error error;
    cli_defer_interruptions();
    bool is_written = ingot_output_open(&output, path, INGOT_OUTPUT_REPLACE | INGOT_OUTPUT_MAKE_FOLDERS, &error);
    if (is_written) {
        ingot_sink sink = ingot_output_sink(&output);
        is_written = ingot_output_close(&output, sink.write(sink.user, text, size), &error);
    }
    cli_allow_interruptions();
    return is_written || !cli_print_error(path, &error);
}

bool compile_watches_folder(const compile_unit *unit) {
    for (size_t i = 0; i < unit->dependency_count; i++) {
        if (!unit->dependencies[i].exists) return true;
    }
    return false;
}

// An unchanged depfile is left alone, since writing changes a folder that other models may watch.
static bool write_rules(const char *path, const compile_settings *settings, const compile_unit *units, size_t count) {
    // The links need the depfile's folder. An output that is begun and discarded makes it.
    ingot_output probe;
    cli_file_status status;
    if (!cli_get_status(&status, path, true) && ingot_output_open(&probe, path, INGOT_OUTPUT_MAKE_FOLDERS, NULL)) {
        ingot_output_close(&probe, false, NULL);
    }
    depfile out = {.path = path};
    for (const compile_unit *unit = units; unit < units + count; unit++) {
        if (unit->status != COMPILE_FAILED) put_rule(&out, settings, unit);
    }
    bool written = cli_file_holds(path, out.text, out.size) || publish(path, out.text, out.size);
    free(out.text);
    return written;
}

bool compile_write_depfile(const char *path, const compile_settings *settings, const compile_unit *units,
                           size_t count) {
    if (settings->budget_file && cli_is_same_file(path, settings->budget_file))
        return !cli_fail("%s is the budget file, and would be replaced; choose another depfile", path);
    for (size_t i = 0; i < count; i++) {
        if (!check_names(path, &units[i])) return false;
    }
    if (!write_rules(path, settings, units, count)) return false;
    // This run's own files may have changed a watched folder, and the artifact must not be older than that.
    for (const compile_unit *unit = units; unit < units + count; unit++) {
        if (unit->status == COMPILE_FAILED || !compile_watches_folder(unit)) continue;
        if (!cli_touch(unit->output)) {
            return !cli_fail("%s: its time cannot be set: %s", unit->output, cli_system_error());
        }
    }
    return true;
}
