// What a worker does, and what its parent makes of the outcome, on any system.
#include "worker.h"

#include "system.h"

uint64_t worker_memory_cap(const compile_settings *settings) {
    uint64_t cap = settings->load.limits.memory ? settings->load.limits.memory : worker_machine_memory();
    return cap ? cap : UINT64_MAX;
}

static void keep_report(void *user, const ingot_report *report) {
    worker_result *result = user;
    cli_list_warnings(&result->warnings, report);
    list_step_errors(&result->sizes, report);
}

static void count_source(void *user, const char *path, const void *data, size_t size) {
    (void)path;
    if (data) ((size_table *)user)->source_bytes += size;
}

static void keep_sizes(void *user, const ingot_model *imported, const ingot_artifact_sizes *sizes) {
    size_table *table = user;
    table->loaded = sizes_in_memory(imported);
    table->written = (part_sizes){sizes->geometry_bytes, sizes->key_bytes, sizes->image_bytes};
    table->output_bytes = sizes->file_bytes;
}

void worker_compile(worker_result *result, const compile_settings *settings, const char *source, ingot_output *output) {
    ingot_load_options load = settings->load;
    if (!settings->is_folder) load.host.progress = cli_progress_hook();
    ingot_compile_options options = settings->compile;
    options.load = &load;
    *result = (worker_result){0};
    options.report = (ingot_report_observer){keep_report, result};
    if (options.compress) {
        load.observer = (ingot_file_observer){count_source, &result->sizes};
        options.sizes = (ingot_size_observer){keep_sizes, &result->sizes};
    }
    if (!ingot_compile_file(source, &options, ingot_output_sink(output), &result->identity, &result->error)) {
        // Only this process knows why a write failed.
        ingot_output_close(output, false, &result->error);
    }
    cli_progress_clear();
}

bool worker_accept(worker_result *result, const compile_settings *settings, compile_unit *unit) {
    result->error.message[sizeof result->error.message - 1] = '\0';
    result->error.location[sizeof result->error.location - 1] = '\0';
    cli_terminate_warnings(&result->warnings);
    unit->warnings = result->warnings;
    unit->sizes = result->sizes;
    unit->identity = result->identity;
    unit->error = result->error;
    if (result->error.code == INGOT_ERROR_MEMORY) {
        compile_refuse(unit, INGOT_ERROR_LIMIT,
                       "over the limit on memory: the worker met its cap of %llu bytes; raise it with --max-memory",
                       (unsigned long long)worker_memory_cap(settings));
    }
    return result->error.code == INGOT_OK;
}

bool worker_refuse_start(compile_unit *unit) {
    compile_refuse(unit, INGOT_ERROR_WORKER, "no worker could be started: %s", cli_system_error());
    return false;
}

bool worker_refuse_late(const compile_settings *settings, compile_unit *unit) {
    compile_refuse(unit, INGOT_ERROR_LIMIT,
                   "over the limit on seconds: the worker was still running at its deadline, and the limit is %g; "
                   "raise it with --max-seconds",
                   settings->seconds);
    return false;
}

bool worker_refuse_death(const compile_settings *settings, compile_unit *unit, const char *cause) {
    compile_refuse(unit, INGOT_ERROR_WORKER, "the worker %s: it crashed, was killed, or met its memory cap of %s",
                   cause, cli_size(worker_memory_cap(settings)).text);
    return false;
}
