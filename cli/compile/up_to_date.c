// Checks artifacts against their sources, which also finds the files that they depend on. A folder's artifacts are
// checked in parallel.
#include "base/job.h"
#include "clip_libraries.h"
#include "compile.h"

void compile_forget_dependencies(compile_unit *unit) {
    for (size_t i = 0; i < unit->dependency_count; i++) free(unit->dependencies[i].path);
    free(unit->dependencies);
    unit->dependencies = NULL;
    unit->dependency_count = 0;
}

bool compile_reads(const compile_unit *unit, const char *path) {
    if (cli_is_clip_library_file(path)) return true;
    for (size_t i = 0; i < unit->dependency_count; i++) {
        if (cli_is_same_file(path, unit->dependencies[i].path)) return true;
    }
    return false;
}

static void add_dependency(void *user, const char *path, const void *data, size_t size) {
    (void)size;
    compile_unit *unit = user;
    unit->dependencies = cli_resize(unit->dependencies, unit->dependency_count + 1, sizeof *unit->dependencies);
    unit->dependencies[unit->dependency_count++] = (dependency){cli_format("%s", path), data != NULL};
}

ingot_artifact_state compile_check(const compile_settings *settings, compile_unit *unit, const char *path) {
    compile_forget_dependencies(unit);
    ingot_load_options load = settings->load;
    load.observer = (ingot_file_observer){add_dependency, unit};
    load.map_files = false;
    ingot_compile_options options = settings->compile;
    options.load = &load;
    return ingot_check_artifact(path, unit->source, &options, &unit->identity, &unit->error);
}

typedef struct folder_check {
    const compile_settings *settings;
    compile_unit *units;
} folder_check;

static bool check_unit(job *work, void *context, size_t index) {
    (void)work;
    const folder_check *check = context;
    compile_unit *unit = &check->units[index];
    if (unit->status != COMPILE_PENDING) return true;
    ingot_artifact_state state = compile_check(check->settings, unit, unit->output);
    if (state == INGOT_ARTIFACT_CURRENT) unit->status = COMPILE_UP_TO_DATE;
    unit->is_stale = state == INGOT_ARTIFACT_STALE || state == INGOT_ARTIFACT_DAMAGED;
    return true;
}

void compile_find_up_to_date(const compile_settings *settings, compile_unit *units, size_t count) {
    ingot_host host = {.thread_count = settings->worker_count * settings->load.host.thread_count,
                       .progress = cli_progress_hook()};
    job_root root;
    job *work = ingot__job_start(&root, &host, NULL);
    // No task fails and nothing cancels, so only memory can run out, which ends the program as everywhere else.
    if (!ingot__job_stage(work, "checking") ||
        !ingot__parallel(work, count, check_unit, &(folder_check){settings, units}))
        exit(cli_fail("%s", work->error->message));
    ingot__job_finish(work);
}
