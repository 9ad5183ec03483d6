// A worker process, with a cap on its memory and a deadline. These are resource limits, not a sandbox.
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "compile.h"

enum {
    THREAD_STACK = 8 << 20,
    ALLOCATOR_SLACK = 8 << 20
};

// Small enough to cross a pipe in one piece.
typedef struct result {
    ingot_identity identity;
    ingot_error error;
    cli_warnings warnings;
} result;

static void keep_warnings(void *warnings, const ingot_report *report) {
    cli_list_warnings(warnings, report);
}

// What the process counts against RLIMIT_DATA before it has done anything.
static uint64_t data_in_use(void) {
    char line[128];
    uint64_t size = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status)) {
        if (strncmp(line, "VmData:", 7) == 0) size = 1024 * strtoull(line + 7, NULL, 10);
    }
    if (status) fclose(status);
    return size;
}

static uint64_t memory_cap(const compile_settings *settings) {
    if (settings->load.limits.memory) return settings->load.limits.memory;
    long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : UINT64_MAX;
}

static void lower_limit(int resource, uint64_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || value >= limit.rlim_cur) return;
    limit.rlim_cur = limit.rlim_max = (rlim_t)value;
    setrlimit(resource, &limit);
}

// The library keeps to the memory limit by itself, with a better message. The cap also holds the codecs to it.
static void confine(const compile_settings *settings, pid_t parent) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (getppid() != parent) _exit(CLI_FAILED);
    struct rlimit stack;
    bool stack_is_known = getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur != RLIM_INFINITY;
    uint64_t stacks = (settings->load.host.thread_count - 1ULL) * (stack_is_known ? stack.rlim_cur : THREAD_STACK);
    uint64_t cap = memory_cap(settings);
    if (cap < UINT64_MAX / 2) lower_limit(RLIMIT_DATA, cap + data_in_use() + stacks + ALLOCATOR_SLACK);
    lower_limit(RLIMIT_CORE, 0);

    // The parent enforces the deadline too, but may be busy or gone.
    const int defaults[] = {SIGALRM, SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++) signal(defaults[i], SIG_DFL);
    double seconds = fmin(settings->seconds, 1e8) + 1e-6;
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6)}},
              NULL);
}

_Noreturn static void work(const compile_settings *settings, const char *source, ingot_output *output, int pipe) {
    ingot_load_options load = settings->load;
    if (!settings->is_folder) load.host.progress = cli_progress_hook();
    ingot_compile_options options = settings->compile;
    options.load = &load;
    result outcome = {0};
    options.report = (ingot_report_observer){keep_warnings, &outcome.warnings};
    if (!ingot_compile_file(source, &options, ingot_output_sink(output), &outcome.identity, &outcome.error)) {
        // Only this process knows why a write failed.
        ingot_output_close(output, false, &outcome.error);
    }
    cli_progress_clear();
    _exit(write(pipe, &outcome, sizeof outcome) == sizeof outcome ? CLI_DONE : CLI_FAILED);
}

bool worker_start(worker *child, const compile_settings *settings, compile_unit *unit, ingot_output *output) {
    int ends[2];
    pid_t parent = getpid();
    if (pipe(ends) != 0) {
        compile_refuse(unit, INGOT_ERROR_WORKER, "no worker could be started: %s", strerror(errno));
        return false;
    }
    cli_flush();
    *child = (worker){fork(), ends[0], cli_seconds() + settings->seconds};
    if (child->process == 0) {
        confine(settings, parent);
        work(settings, unit->source, output, ends[1]);
    }
    if (child->process < 0) {
        compile_refuse(unit, INGOT_ERROR_WORKER, "no worker could be started: %s", strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    return child->process > 0;
}

static void explain_death(const compile_settings *settings, compile_unit *unit, int status, bool was_running) {
    if (was_running || (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)) {
        compile_refuse(unit, INGOT_ERROR_LIMIT,
                       "over the limit on seconds: the worker was still running at its deadline, and the limit is %g; "
                       "raise it with --max-seconds",
                       settings->seconds);
    } else if (WIFSIGNALED(status)) {
        compile_refuse(unit, INGOT_ERROR_WORKER,
                       "the worker died of signal %d (%s): it crashed, was killed, or met its memory cap of %s",
                       WTERMSIG(status), strsignal(WTERMSIG(status)), cli_size(memory_cap(settings)).text);
    } else {
        compile_refuse(unit, INGOT_ERROR_WORKER, "the worker exited with status %d and no result", WEXITSTATUS(status));
    }
}

bool worker_finish(worker *child, const compile_settings *settings, compile_unit *unit) {
    result outcome;
    fcntl(child->pipe, F_SETFL, O_NONBLOCK);
    ssize_t size = read(child->pipe, &outcome, sizeof outcome);
    close(child->pipe);
    kill(child->process, SIGKILL);
    int status = 0;
    while (waitpid(child->process, &status, 0) < 0 && errno == EINTR) continue;
    if (size != sizeof outcome) {
        explain_death(settings, unit, status, size < 0);
        return false;
    }
    outcome.error.message[sizeof outcome.error.message - 1] = '\0';
    outcome.error.location[sizeof outcome.error.location - 1] = '\0';
    cli_terminate_warnings(&outcome.warnings);
    unit->warnings = outcome.warnings;
    unit->identity = outcome.identity;
    unit->error = outcome.error;
    if (outcome.error.code == INGOT_ERROR_MEMORY) {
        compile_refuse(unit, INGOT_ERROR_LIMIT,
                       "over the limit on memory: the worker met its cap of %llu bytes; raise it with --max-memory",
                       (unsigned long long)memory_cap(settings));
    }
    return outcome.error.code == INGOT_OK;
}
