// The program's own allocations, which are small enough that running out is fatal.
#include "frame.h"

static void *or_exit(void *memory) {
    if (memory) return memory;
    fputs("ingot: out of memory\n", stderr);
    exit(CLI_FAILED);
}

void *cli_allocate(size_t count, size_t size) {
    return or_exit(calloc(count ? count : 1, size));
}

void *cli_resize(void *memory, size_t count, size_t size) {
    return or_exit(count > SIZE_MAX / size ? NULL : realloc(memory, count ? count * size : 1));
}

char *cli_format_list(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = or_exit(length < 0 ? NULL : malloc((size_t)length + 1));
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *cli_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = cli_format_list(format, arguments);
    va_end(arguments);
    return text;
}
