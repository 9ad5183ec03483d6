// A worker: a process that compiles one file, with a cap on its memory and a deadline. These are resource limits, not a
// sandbox. worker_posix.c and worker_windows.c run the process, and worker.c has what they share.
#ifndef INGOT_CLI_COMPILE_WORKER_H
#define INGOT_CLI_COMPILE_WORKER_H

#include "compile.h"

enum {
#ifdef _WIN32
    MOST_RUNNING_WORKERS = 64  // As many as one call can wait for.
#else
    MOST_RUNNING_WORKERS = 256
#endif
};

typedef struct worker {
    intptr_t process;
    intptr_t channel;  // For its result: a pipe, or shared memory.
    intptr_t job;      // On Windows, what holds it to its cap.
    double deadline;
    bool has_ended;
} worker;

// Starts a process that compiles into `output`, which stays the caller's to close.
bool worker_start(worker *child, const compile_settings *settings, compile_unit *unit, ingot_output *output);
// Waits until one of them has a result or has died, and sets has_ended of each such; but no longer than `seconds`.
void worker_wait(worker *const *children, size_t count, double seconds);
// Ends the process if it still runs. True, with unit->identity set, if it compiled the file; else unit->error says why.
bool worker_finish(worker *child, const compile_settings *settings, compile_unit *unit);
// Where a worker is the same command started afresh, this does its work and exits. In any other process it returns.
void worker_take_over(compile_settings *settings);

// For the two implementations.

// Plain bytes, small enough to cross a pipe in one piece.
typedef struct worker_result {
    ingot_identity identity;
    ingot_error error;
    cli_warnings warnings;
    size_table sizes;
} worker_result;

// 0 if it is not known.
uint64_t worker_machine_memory(void);
uint64_t worker_memory_cap(const compile_settings *settings);
// The worker's whole job.
void worker_compile(worker_result *result, const compile_settings *settings, const char *source, ingot_output *output);
// Copies a worker's result, which is not trusted, into the unit. Returns as worker_finish does.
bool worker_accept(worker_result *result, const compile_settings *settings, compile_unit *unit);
// Each fails the unit and returns false.
bool worker_refuse_start(compile_unit *unit);
bool worker_refuse_late(const compile_settings *settings, compile_unit *unit);
bool worker_refuse_death(const compile_settings *settings, compile_unit *unit, const char *cause);

#endif
