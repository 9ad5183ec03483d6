// The parts of `ingot compile`.
#ifndef INGOT_CLI_COMPILE_H
#define INGOT_CLI_COMPILE_H

#include "cli.h"
#include "export/sizes.h"
#include "ingot/compile.h"
#include "ingot/output.h"
#include "warnings.h"

typedef struct compile_settings {
    ingot_load_options load;
    ingot_compile_options compile;  // Its `load` is set where it is used.
    double seconds;                 // For each file; 0 until it is known.
    const char *budget_file;
    uint32_t worker_count;
    bool is_folder, force, json;
} compile_settings;

// Fills in what the command line left open from a preset or a JSON file. False, with a message printed, on failure.
bool compile_apply_budget(compile_settings *settings, const char *budget);

typedef enum compile_status {
    COMPILE_PENDING,
    COMPILE_DONE,
    COMPILE_UP_TO_DATE,
    COMPILE_FAILED
} compile_status;

typedef struct dependency {
    char *path;
    bool exists;
} dependency;

// One file to compile.
typedef struct compile_unit {
    const char *source;
    char *output;
    compile_status status;
    bool is_stale;  // Its output is an artifact that may be replaced.
    ingot_identity identity;
    ingot_error error;
    cli_warnings warnings;  // Known only if it was compiled in this run.
    size_table sizes;       // Likewise, and compressed.
    dependency *dependencies;
    size_t dependency_count;
} compile_unit;

CLI_PRINTF(3) void compile_refuse(compile_unit *unit, ingot_error_code code, const char *format, ...);
void compile_forget_dependencies(compile_unit *unit);
// Whether the file is, under any name, among the unit's dependencies.
bool compile_reads(const compile_unit *unit, const char *path);

// Sets the unit's identity and dependencies, or its error.
ingot_artifact_state compile_check(const compile_settings *settings, compile_unit *unit, const char *path);
// Finds which pending units are up to date and which are stale, on threads that have ended when it returns.
void compile_find_up_to_date(const compile_settings *settings, compile_unit *units, size_t count);

// Compiles every pending unit, and calls `report` for each of them all as its status becomes known.
void compile_units(const compile_settings *settings, compile_unit *units, size_t count,
                   void (*report)(const compile_settings *settings, const compile_unit *unit));

// Whether a file that it depends on is missing, so that its depfile names a folder.
bool compile_watches_folder(const compile_unit *unit);
// A rule for each unit that did not fail. Artifacts that watch a folder get the present time.
// False, with a message printed, on failure.
bool compile_write_depfile(const char *path, const compile_settings *settings, const compile_unit *units, size_t count);

#endif
