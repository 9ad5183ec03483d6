// What only a terminal gets: colour and the progress bar.
#include <string.h>

#include "frame.h"
#include "system.h"

static const double FIRST_BAR_SECONDS = 0.25, REDRAW_SECONDS = 0.05;

enum {
    BAR_WIDTH = 24,
    LABEL_BYTES = 44  // So that the line fits 80 columns.
};

static bool bar_is_shown;

bool cli_has_color(FILE *stream) {
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && cli_is_terminal(stream);
}

// The end of a long label, which for a path says most.
static const char *shortened(const char *label) {
    size_t length = strlen(label);
    if (length > LABEL_BYTES) label += length - LABEL_BYTES;
    while ((*label & 0xc0) == 0x80) label++;
    return label;
}

void cli_progress(const char *label, double fraction) {
    static double last_drawn;
    double now = cli_seconds();
    if (now < FIRST_BAR_SECONDS || (bar_is_shown && now - last_drawn < REDRAW_SECONDS) || !cli_is_terminal(stderr))
        return;
    last_drawn = now;
    fraction = fraction > 1 ? 1 : fraction > 0 ? fraction : 0;
    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i < (int)(fraction * (double)BAR_WIDTH) ? '=' : ' ';
    cli_text(stderr, CLI_DIM, "[%s] %3.0f%%  %s", bar, fraction * 100, shortened(label));
    bar_is_shown = true;
}

void cli_progress_clear(void) {
    if (!bar_is_shown) return;
    fputs("\r\033[K", stderr);
    bar_is_shown = false;
}

static bool show_stage(void *user, const char *stage, float fraction) {
    (void)user;
    cli_progress(stage, fraction);
    return !cli_is_interrupted();
}

static bool goes_on(void *user, const char *stage, float fraction) {
    (void)user, (void)stage, (void)fraction;
    return !cli_is_interrupted();
}

ingot_progress cli_progress_hook(void) {
    return (ingot_progress){cli_is_terminal(stderr) ? show_stage : goes_on, NULL};
}
