// Formats places as JSON pointers, and fills in errors. Text that is too long is cut, and is always valid UTF-8.
#include "base/error.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

// Puts '?' for each byte that is not UTF-8. Names come from files, and cutting a message can split a character.
static void replace_bad_bytes(char *text) {
    const char *end = text + strlen(text);
    while (text < end) {
        size_t length = (uint8_t)*text < 0x80 ? 1 : ingot__utf8_sequence(text, end);
        if (length == 0) *text = '?';
        text += MAX(length, 1U);
    }
}

static size_t append_to_pointer(char pointer[POINTER_CAPACITY], size_t length, const char *text) {
    while (*text && length + 1 < POINTER_CAPACITY) pointer[length++] = *text++;
    return length;
}

// Every report entry has a place, and snprintf here would add a fifth to the import of a small file.
static size_t append_index(char pointer[POINTER_CAPACITY], size_t length, uint32_t index) {
    char digits[11] = {0}, *first = digits + 10;
    do {
        *--first = (char)('0' + index % 10);
        index /= 10;
    } while (index);
    return append_to_pointer(pointer, length, first);
}

void ingot__place_format(char pointer[POINTER_CAPACITY], place where) {
    size_t length = where.literal ? append_to_pointer(pointer, 0, where.literal) : 0;
    const uint32_t *index = where.indices;
    for (const char *c = where.pattern; c && *c; c++) {
        assert(*c != '#' || index < where.indices + COUNT_OF(where.indices));
        if (*c == '#') length = append_index(pointer, length, *index++);
        if (*c != '#' && length + 1 < POINTER_CAPACITY) pointer[length++] = *c;
    }
    if (where.key) length = append_to_pointer(pointer, length, "/");
    for (const char *c = where.key; c && *c && length + 1 < POINTER_CAPACITY; c++) {
        length = append_to_pointer(pointer, length, *c == '~' ? "~0" : *c == '/' ? "~1" : (char[]){*c, 0});
    }
    pointer[length] = 0;
    replace_bad_bytes(pointer);
}

void ingot__message_format(char message[MESSAGE_CAPACITY], const char *format, va_list arguments) {
    if (vsnprintf(message, MESSAGE_CAPACITY, format, arguments) < 0) message[0] = 0;
    replace_bad_bytes(message);
}

void ingot__error_clear(ingot_error *error) {
    if (!error) return;
    error->code = INGOT_OK;
    error->line = error->column = 0;
    error->offset = 0;
    error->location[0] = error->message[0] = 0;
}

bool ingot__error_set(ingot_error *error, ingot_error_code code, place where, const char *format, ...) {
    if (!error) return false;
    // Built apart, because the arguments may point into the error that this one replaces.
    ingot_error made = {.code = code};
    ingot__place_format(made.location, where);
    va_list arguments;
    va_start(arguments, format);
    ingot__message_format(made.message, format, arguments);
    va_end(arguments);
    *error = made;
    return false;
}

const char *ingot_error_code_name(ingot_error_code code) {
    static const char *const names[] = {"ok",      "argument",  "file",    "format",      "truncated", "syntax",
                                        "invalid", "strict",    "version", "unsupported", "path",      "limit",
                                        "memory",  "cancelled", "altered", "worker"};
    return (size_t)code < COUNT_OF(names) ? names[code] : "unknown";
}
