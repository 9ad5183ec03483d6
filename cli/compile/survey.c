// Holds artifacts against their sources.
#include <pthread.h>
#include <stdatomic.h>

#include "compile.h"

void compile_forget_dependencies(compile_unit *unit) {
    for (size_t i = 0; i < unit->dependency_count; i++) free(unit->dependencies[i].path);
    free(unit->dependencies);
    unit->dependencies = NULL;
    unit->dependency_count = 0;
}

bool compile_reads(const compile_unit *unit, const char *path) {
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

typedef struct survey {
    const compile_settings *settings;
    compile_unit *units;
    size_t count;
    atomic_size_t next;
} survey;

// False once there is none left.
static bool survey_one(survey *shared) {
    size_t index = atomic_fetch_add(&shared->next, 1);
    if (index >= shared->count) return false;
    compile_unit *unit = &shared->units[index];
    if (unit->status != COMPILE_PENDING) return true;
    ingot_artifact_state state = compile_check(shared->settings, unit, unit->output);
    if (state == INGOT_ARTIFACT_CURRENT) unit->status = COMPILE_UP_TO_DATE;
    unit->is_stale = state == INGOT_ARTIFACT_STALE || state == INGOT_ARTIFACT_DAMAGED;
    return true;
}

static void *help_survey(void *shared) {
    while (survey_one(shared)) continue;
    return NULL;
}

void compile_survey(const compile_settings *settings, compile_unit *units, size_t count) {
    survey shared = {settings, units, count, 0};
    size_t wanted = (size_t)settings->worker_count * settings->load.host.thread_count - 1, started = 0;
    pthread_t *helpers = cli_allocate(wanted + 1, sizeof *helpers);
    while (started < wanted && started + 1 < count &&
           pthread_create(&helpers[started], NULL, help_survey, &shared) == 0) {
        started++;
    }
    do {
        cli_progress("checking", (double)atomic_load(&shared.next) / (double)(count + wanted + 1));
    } while (survey_one(&shared));
    while (started > 0) pthread_join(helpers[--started], NULL);
    free(helpers);
}
