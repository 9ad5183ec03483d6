// system.h, the clock and interruptions for Linux and macOS.
#define _DEFAULT_SOURCE
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

#include "base/platform.h"

int main(int argc, char **argv) {
    return cli_main(argv + 1, argc > 0 ? (size_t)argc - 1 : 0);
}

void cli_normalize_path(char *path) {  // NOLINT(readability-non-const-parameter)
    (void)path;
}

bool cli_is_terminal(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

double cli_seconds(void) {
    static struct timespec start;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!start.tv_sec && !start.tv_nsec) start = now;
    return (double)(now.tv_sec - start.tv_sec) + (double)(now.tv_nsec - start.tv_nsec) * 1e-9;
}

// glibc may otherwise hand the top of its heap back after each model, and every page of the next then faults again.
void cli_keep_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);  // Setting the first stops glibc from raising this one by itself.
#endif
}

// A conversion of a few milliseconds would otherwise spend a sixth of them on the faults of small pages.
void cli_prefer_huge_pages(void) {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
    enum {
        ROOM = 12 * HUGE_PAGE_SIZE
    };
    // What lies before the first huge page stays allocated, so that nothing is put there. The rest is freed for all.
    static void *volatile before_huge_pages;
    cli_keep_freed_memory();
    uint8_t *room = malloc(ROOM + HUGE_PAGE_SIZE);
    if (!room) return;
    size_t gap = HUGE_PAGE_SIZE - (uintptr_t)room % HUGE_PAGE_SIZE;
    (void)madvise(room + gap, ROOM, MADV_HUGEPAGE);
    before_huge_pages = realloc(room, gap);
    (void)before_huge_pages;
#endif
}

const char *cli_system_error(void) {
    return strerror(errno);
}

bool cli_get_status(cli_file_status *status, const char *path, bool follows_links) {
    struct stat found;
    if ((follows_links ? stat(path, &found) : lstat(path, &found)) != 0) return false;
    *status = (cli_file_status){(uint64_t)found.st_dev, found.st_ino, S_ISDIR(found.st_mode), S_ISLNK(found.st_mode)};
    return true;
}

FILE *cli_open(const char *path) {
    return fopen(path, "rb");
}

bool cli_touch(const char *path) {
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

bool cli_make_link(const char *link, const char *target) {
    return symlink(target, link) == 0;
}

static volatile sig_atomic_t interruption;
static uint32_t deferrals;

static void note_interruption(int signal_number) {
    interruption = signal_number;
}

// A signal that was ignored from the start, as under nohup, stays so.
static void handle_signals(void (*handler)(int)) {
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) != 0 || old.sa_handler == SIG_IGN) continue;
        sigaction(signals[i], &(struct sigaction){.sa_handler = handler}, NULL);
    }
}

void cli_defer_interruptions(void) {
    if (deferrals++) return;
    signal(SIGXFSZ, SIG_IGN);  // The write fails instead, and says why.
    handle_signals(note_interruption);
}

bool cli_is_interrupted(void) {
    return interruption != 0;
}

void cli_allow_interruptions(void) {
    if (--deferrals) return;
    cli_progress_clear();
    handle_signals(SIG_DFL);
    if (interruption) raise(interruption);
}
