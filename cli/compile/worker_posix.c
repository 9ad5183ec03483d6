// worker.h for Linux and macOS. A worker is forked, while its parent has one thread, and sends its result down a pipe.
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "worker.h"

enum {
    THREAD_STACK = 8 << 20,
    ALLOCATOR_SLACK = 8 << 20
};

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

uint64_t worker_machine_memory(void) {
    long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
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
    uint64_t cap = worker_memory_cap(settings);
    if (cap < UINT64_MAX / 2) lower_limit(RLIMIT_DATA, cap + data_in_use() + stacks + ALLOCATOR_SLACK);
    lower_limit(RLIMIT_CORE, 0);

    // The parent enforces the deadline too, but may be busy or gone.
    const int defaults[] = {SIGALRM, SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++) signal(defaults[i], SIG_DFL);
    double seconds = fmin(settings->seconds, 1e8) + 1e-6;
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6)}},
              NULL);
}

void worker_take_over(compile_settings *settings) {
    (void)settings;
}

bool worker_start(worker *child, const compile_settings *settings, compile_unit *unit, ingot_output *output) {
    int ends[2];
    pid_t parent = getpid();
    if (pipe(ends) != 0) return worker_refuse_start(unit);
    cli_flush();
    signal(SIGCHLD, SIG_DFL);  // If it were ignored, a worker would leave no status.
    *child = (worker){fork(), ends[0], .deadline = cli_seconds() + settings->seconds};
    if (child->process == 0) {
        confine(settings, parent);
        worker_result result;
        worker_compile(&result, settings, unit->source, output);
        _exit(write(ends[1], &result, sizeof result) == sizeof result ? CLI_DONE : CLI_FAILED);
    }
    if (child->process < 0) {
        worker_refuse_start(unit);
        close(ends[0]);
    }
    close(ends[1]);
    return child->process > 0;
}

void worker_wait(worker *const *children, size_t count, double seconds) {
    struct pollfd pipes[MOST_RUNNING_WORKERS];
    for (size_t i = 0; i < count; i++) pipes[i] = (struct pollfd){.fd = (int)children[i]->channel, .events = POLLIN};
    poll(pipes, (nfds_t)count, (int)ceil(1000 * seconds));
    for (size_t i = 0; i < count; i++) children[i]->has_ended = pipes[i].revents != 0;
}

bool worker_finish(worker *child, const compile_settings *settings, compile_unit *unit) {
    worker_result result;
    int channel = (int)child->channel, status = 0;
    fcntl(channel, F_SETFL, O_NONBLOCK);
    ssize_t size = read(channel, &result, sizeof result);
    close(channel);
    kill((pid_t)child->process, SIGKILL);
    while (waitpid((pid_t)child->process, &status, 0) < 0 && errno == EINTR) continue;
    if (size == sizeof result) return worker_accept(&result, settings, unit);
    if (size < 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)) return worker_refuse_late(settings, unit);
    char cause[128];
    if (WIFSIGNALED(status))
        snprintf(cause, sizeof cause, "died of signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    else
        snprintf(cause, sizeof cause, "exited with status %d and no result", WEXITSTATUS(status));
    return worker_refuse_death(settings, unit, cause);
}
