// The parent process of ingot compile. It keeps a number of workers running, checks what each has written, and only
// then publishes it. It has one thread whenever it starts one, and never parses a model.
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "worker.h"

typedef struct slot {
    compile_unit *unit;  // NULL while it is free.
    worker child;
    ingot_output output;
} slot;

typedef struct schedule {
    const compile_settings *settings;
    void (*report)(const compile_settings *settings, const compile_unit *unit);
    slot *slots;
    size_t running, finished, total;
} schedule;

void compile_refuse(compile_unit *unit, ingot_error_code code, const char *format, ...) {
    ingot_error error = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    unit->error = error;
    unit->status = COMPILE_FAILED;
}

// Another compile of the same folder may have published the artifact since this one looked.
static void fail_unless_up_to_date(const compile_settings *settings, compile_unit *unit) {
    ingot_error cause = unit->error;
    bool is_current = settings->is_folder && !settings->force && cause.code == INGOT_ERROR_FILE &&
                      compile_check(settings, unit, unit->output) == INGOT_ARTIFACT_CURRENT;
    unit->status = is_current ? COMPILE_UP_TO_DATE : COMPILE_FAILED;
    unit->error = cause;
}

// Sets the unit's status if there is nothing to wait for.
static void start(const compile_settings *settings, slot *place, compile_unit *unit) {
    uint32_t flags = INGOT_OUTPUT_MAKE_FOLDERS | (settings->force || unit->is_stale ? INGOT_OUTPUT_REPLACE : 0);
    if (!ingot_output_open(&place->output, unit->output, flags, &unit->error)) {
        fail_unless_up_to_date(settings, unit);
    } else if (!worker_start(&place->child, settings, unit, &place->output)) {
        ingot_output_close(&place->output, false, NULL);
    }
}

// The worker has parsed untrusted input, so the parent checks its output against the sources again.
static bool verify(const compile_settings *settings, compile_unit *unit, const char *path) {
    ingot_identity claimed = unit->identity;
    if (compile_check(settings, unit, path) != INGOT_ARTIFACT_CURRENT) {
        compile_refuse(unit, INGOT_ERROR_ALTERED, "the worker's output was not published: %.600s", unit->error.message);
        return false;
    }
    if (compile_reads(unit, unit->output)) {
        compile_refuse(unit, INGOT_ERROR_FILE, "the output is a file that the model reads; choose another name");
        return false;
    }
    if (memcmp(claimed.digest, unit->identity.digest, sizeof claimed.digest) == 0) return true;
    compile_refuse(unit, INGOT_ERROR_ALTERED, "the worker's output was not published: it is not what the worker made");
    return false;
}

static void announce(schedule *plan, const compile_unit *unit) {
    plan->finished++;
    if (!cli_is_interrupted()) plan->report(plan->settings, unit);
}

static void finish(schedule *plan, slot *place) {
    compile_unit *unit = place->unit;
    bool good = worker_finish(&place->child, plan->settings, unit) && !cli_is_interrupted() &&
                verify(plan->settings, unit, place->output.temporary);
    if (ingot_output_close(&place->output, good, &unit->error))
        unit->status = COMPILE_DONE;
    else
        fail_unless_up_to_date(plan->settings, unit);
    place->unit = NULL;
    plan->running--;
    announce(plan, unit);
}

static void show_progress(const schedule *plan) {
    if (!plan->settings->is_folder) return;
    char label[64];
    snprintf(label, sizeof label, "%zu of %zu", plan->finished, plan->total);
    cli_progress(label, (double)plan->finished / (double)plan->total);
}

static void wait_for_workers(schedule *plan) {
    uint32_t count = plan->settings->worker_count;
    double now = cli_seconds(), soonest = now + 0.25;
    worker *running[MOST_RUNNING_WORKERS];
    size_t running_count = 0;
    for (slot *place = plan->slots; place < plan->slots + count; place++) {
        if (!place->unit) continue;
        running[running_count++] = &place->child;
        soonest = fmin(soonest, place->child.deadline);
    }
    if (!cli_is_interrupted()) worker_wait(running, running_count, fmax(soonest - now, 0));
    for (uint32_t i = 0; i < count; i++) {
        slot *place = &plan->slots[i];
        if (place->unit && (place->child.has_ended || cli_is_interrupted() || cli_seconds() >= place->child.deadline)) {
            finish(plan, place);
        }
    }
    show_progress(plan);
}

void compile_units(const compile_settings *settings, compile_unit *units, size_t count,
                   void (*report)(const compile_settings *settings, const compile_unit *unit)) {
    schedule plan = {.settings = settings, .report = report, .total = count};
    plan.slots = cli_allocate(settings->worker_count, sizeof *plan.slots);
    cli_defer_interruptions();

    for (compile_unit *unit = units; unit < units + count && !cli_is_interrupted(); unit++) {
        slot *place = plan.slots;
        while (place->unit) place++;
        if (unit->status == COMPILE_PENDING) start(settings, place, unit);
        if (unit->status == COMPILE_PENDING) {
            place->unit = unit;
            plan.running++;
        } else {
            announce(&plan, unit);
            show_progress(&plan);
        }
        while (plan.running == settings->worker_count) wait_for_workers(&plan);
    }
    while (plan.running) wait_for_workers(&plan);

    free(plan.slots);
    cli_allow_interruptions();
}
