// Writes text that is safe on a terminal, whatever a file's names hold.
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "frame.h"

enum {
    NOT_UTF8 = 0x110000
};

// Reads one character and returns its length. A bad byte is NOT_UTF8, of length 1.
static size_t next_character(uint32_t *character, const char *text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    *character = bytes[0] < 0x80 ? bytes[0] : NOT_UTF8;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4) return 1;
    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 1;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < smallest[length] || value >= NOT_UTF8 || (value >= 0xd800 && value < 0xe000)) return 1;
    *character = value;
    return length;
}

// C0 and C1 controls, line separators, and the marks that reorder the text around them.
static bool is_control(uint32_t c) {
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

static void write_escaped(FILE *stream, const char *text) {
    const char *pending = text;
    for (size_t length; *text; text += length) {
        uint32_t c;
        length = next_character(&c, text);
        if (!is_control(c) && c != NOT_UTF8) continue;
        fwrite(pending, 1, (size_t)(text - pending), stream);
        pending = text + length;
        if (c == NOT_UTF8)
            fprintf(stream, "\\x%02x", (uint8_t)*text);
        else
            fprintf(stream, "\\u%04" PRIx32, c);
    }
    fputs(pending, stream);
}

static void write_styled(FILE *stream, cli_style style, const char *format, va_list arguments) {
    static const char *const codes[] = {"0", "1", "2", "1;31", "32", "33", "36"};
    bool is_styled = style != CLI_PLAIN && cli_has_color(stream);
    char *text = cli_format_list(format, arguments);
    cli_progress_clear();
    if (is_styled) fprintf(stream, "\033[%sm", codes[style]);
    write_escaped(stream, text);
    if (is_styled) fputs("\033[0m", stream);
    free(text);
}

void cli_text(FILE *stream, cli_style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_styled(stream, style, format, arguments);
    va_end(arguments);
}

void cli_line(FILE *stream, cli_style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_styled(stream, style, format, arguments);
    va_end(arguments);
    fputc('\n', stream);
}

int cli_fail(const char *format, ...) {
    cli_text(stderr, CLI_RED, "ingot: ");
    va_list arguments;
    va_start(arguments, format);
    write_styled(stderr, CLI_PLAIN, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return CLI_FAILED;
}

void cli_print_cause(FILE *stream, const ingot_error *error) {
    if (*error->location) cli_text(stream, CLI_CYAN, "%s: ", error->location);
    cli_text(stream, CLI_PLAIN, "%s", error->message);
    if (error->line) cli_text(stream, CLI_DIM, " (line %u, column %u)", error->line, error->column);
    fputc('\n', stream);
}

int cli_print_error(const char *path, const ingot_error *error) {
    cli_text(stderr, CLI_RED, "%s: ", path);
    cli_print_cause(stderr, error);
    return CLI_FAILED;
}

// A stream remembers that it failed, but not why.
static int output_errno;

static bool write_to_stream(void *stream, const void *data, size_t size) {
    if (fwrite(data, 1, size, stream) == size) return true;
    if (stream == stdout && !output_errno) output_errno = errno;
    return false;
}

const char *cli_flush(void) {
    if (fflush(stdout) != 0 && !output_errno) output_errno = errno;
    if (output_errno) return strerror(output_errno);
    return ferror(stdout) ? "an earlier write failed" : NULL;
}

ingot_sink cli_stream_sink(FILE *stream) {
    return (ingot_sink){write_to_stream, stream};
}

cli_label cli_count(uint64_t count) {
    char digits[21];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    cli_label label = {{0}};
    char *out = label.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) *out++ = ',';
        *out++ = digits[i];
    }
    return label;
}

cli_label cli_size(uint64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    double amount = (double)bytes;
    for (; amount >= 1024; unit++) amount /= 1024;
    cli_label label;
    snprintf(label.text, sizeof label.text, "%.*f %s", unit ? 1 : 0, amount, units[unit]);
    return label;
}

const char *cli_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}
