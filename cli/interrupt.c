// Puts off Ctrl-C and other requests to end while files are being written, so that no hidden file is left behind.
#include <signal.h>

#include "cli.h"

static volatile sig_atomic_t interruption;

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
    signal(SIGXFSZ, SIG_IGN);  // The write fails instead, and says why.
    handle_signals(note_interruption);
}

bool cli_is_interrupted(void) {
    return interruption != 0;
}

void cli_allow_interruptions(void) {
    cli_progress_clear();
    handle_signals(SIG_DFL);
    if (interruption) raise(interruption);
}
